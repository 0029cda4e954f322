"""The polytopes of coherent and of k-monotone models, and their extreme points.

See Quaeghebeur and de Cooman, Extreme lower probabilities, and Quaeghebeur, Characterizing the set
of coherent lower previsions with a finite number of constraints or vertices.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from fractions import Fraction
from functools import cached_property, partial
from itertools import combinations
from typing import TypeVar, overload

from exact.core.assessments import Assessment
from exact.core.display import Block, Displayable, Inline, Paragraph, abridged_table, counted
from exact.core.errors import InputError, LimitError, unknown
from exact.core.gambles import Gamble
from exact.core.immutable import Immutable
from exact.core.inputs import GambleLike, natural_number, rows_in
from exact.core.set_functions import SetFunction, braced, event_count, event_of
from exact.core.spaces import Space, as_space
from exact.core.subsets import subset_sums
from exact.models import Domain
from exact.previsions.lower_previsions import LowerPrevision
from polyhedra.bitsets import members
from polyhedra.cones import Cone, negated, unit
from polyhedra.numbers import over_one_denominator
from polyhedra.polyhedron import Polyhedron
from polyhedra.progress import progress
from polyhedra.redundancy import as_rays, minimal

T = TypeVar("T")
Row = tuple[Fraction | int, ...]

COHERENT = "coherent"
KINDS = COHERENT, "avoiding sure loss"
MAX_OUTCOMES, MAX_SYMMETRIC_OUTCOMES, MAX_GAMBLES = 5, 16, 64


class Extremes(Immutable, Displayable, Sequence[T]):
    """The extreme points of a polytope of models, which are enumerated when first read.

    The `labels` name the events or gambles, and each of the `points` has a value for each label. A
    row (c, a1, …, an) of the `inequalities` says that c + a1·x1 + … + an·xn >= 0.

    >>> extremes = extreme_lower_probabilities(Space(["a", "b", "c"]))
    >>> len(extremes), len(extremes.inequalities)
    (8, 9)
    """

    def __init__(
        self,
        identity: Hashable,
        conditions: Callable[[], Iterable[Row]],
        labels: Sequence[Inline],
        make: Callable[[Row], T],
        is_listable: bool = True,
    ) -> None:
        self._conditions = conditions
        self._identity = identity
        self.labels = labels
        self._make = make
        self._is_listable = is_listable

    @cached_property
    def inequalities(self) -> Sequence[Row]:
        """A minimal list that characterises the class of models."""
        if not self.labels:
            return ()
        rows = dict.fromkeys(over_one_denominator(row)[0] for row in self._conditions())
        # A row beside its opposite is an equation; saying so spares the search for it.
        equations = [row for row in rows if negated(row) in rows]
        return tuple(sorted(as_rays(minimal(Cone(list(rows), equations, len(self.labels) + 1)))))

    @cached_property
    def polyhedron(self) -> Polyhedron:
        """The polytope of all the models in the class."""
        return Polyhedron.from_inequalities(self.inequalities, ambient_dimension=len(self.labels))

    @cached_property
    def points(self) -> Sequence[Row]:
        """The coordinates of the extreme points."""
        if not self._is_listable:
            raise LimitError(
                f"the extreme points of this class are listed for at most {MAX_OUTCOMES - 1}"
                " outcomes; its `inequalities` are known"
            )
        return self.polyhedron.vertices() if self.labels else [()]

    def describe(self) -> Iterable[Block]:
        if not self._is_listable:
            yield Paragraph("Too many extreme points to list; see `inequalities`.")
            return
        yield Paragraph(counted(len(self), "extreme point"))
        if self.labels:
            yield abridged_table(self.labels, self.points)

    def __len__(self) -> int:
        return len(self.points)

    @overload
    def __getitem__(self, index: int) -> T: ...
    @overload
    def __getitem__(self, index: slice) -> list[T]: ...
    def __getitem__(self, index: int | slice) -> T | list[T]:
        if isinstance(index, slice):
            return list(map(self._make, self.points[index]))
        return self._make(self.points[index])

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Extremes) and self._identity == other._identity

    def __hash__(self) -> int:
        return hash(self._identity)


def extreme_lower_previsions(
    space: Space, gambles: Iterable[GambleLike]
) -> Extremes[LowerPrevision]:
    """The coherent lower previsions on these gambles that are no mixture of others.

    >>> extreme_lower_previsions(Space(["a", "b", "c"]), [[2, 1, 0], [0, 2, 3]])
    4 extreme points
    2*a + b  2*b + 3*c
    ---------  -----------
    0        0
    0        3
    1        2
    2        0
    """
    space = as_space(space)
    distinct = list(dict.fromkeys(map(Domain(space).gamble, rows_in(space, gambles, "gambles"))))
    if len(distinct) > MAX_GAMBLES:
        raise LimitError(f"extreme lower previsions are listed for at most {MAX_GAMBLES} gambles")
    labels = [gamble.formula() for gamble in distinct]
    make = partial(_lower_prevision, space, distinct)
    return Extremes((space, tuple(distinct)), partial(_coherence, distinct), labels, make)


def extreme_lower_probabilities(
    space: Space, kind: str | int = COHERENT, symmetric: bool = False
) -> Extremes[SetFunction]:
    """The extreme points of a class of set functions that are 0 on the empty event and 1 on the
    space: `"coherent"`, non-negative and `"avoiding sure loss"`, or k-monotone for a number k.

    With `symmetric`, the class holds only those whose value depends on the event's size alone.

    >>> three = Space(["a", "b", "c"])
    >>> [len(extreme_lower_probabilities(three, kind)) for kind in (1, 2, 3, "coherent")]
    [18, 8, 7, 8]
    """
    if not isinstance(space, Space):
        raise InputError("the first argument is a Space, such as Space(['a', 'b'])")
    if isinstance(kind, str) and kind not in KINDS:
        raise unknown("kind", kind, KINDS)
    if not isinstance(kind, str) and natural_number(kind, "the order of monotonicity") == 0:
        raise InputError("the order of monotonicity is at least 1")
    most = MAX_SYMMETRIC_OUTCOMES if symmetric else MAX_OUTCOMES
    if space.size > most:
        raise LimitError(
            f"these extreme lower probabilities are listed for at most {most} outcomes"
        )
    size, count = space.size, event_count(space)
    events = [event_of(space, mask) for mask in range(1, count - 1)] if not symmetric else []
    # For each event, its place in the list (0, the coordinates, 1).
    places = [mask.bit_count() for mask in range(count)] if symmetric else list(range(count))
    if not isinstance(kind, str):
        rows = partial(_monotonicity, size, kind, places, symmetric)
    elif symmetric:
        rows = partial(_symmetric_coherence, size, kind == COHERENT)
    else:
        rows = partial(_coherence if kind == COHERENT else _no_sure_loss, events)
    labels = [["size ", k] for k in range(1, size)] if symmetric else list(map(braced, events))
    is_listable = symmetric or size < MAX_OUTCOMES or kind not in KINDS
    make = partial(_set_function, space, places)
    return Extremes((space, kind, symmetric), rows, labels, make, is_listable)


def _coherence(gambles: Sequence[Gamble]) -> Iterator[Row]:
    """For each gamble, some mass function attains its price and is at least the other prices."""
    for attained in progress(range(len(gambles)), "gambles", len(gambles)):
        yield from _dominated(gambles, attained)


def _no_sure_loss(events: Sequence[Gamble]) -> Iterator[Row]:
    yield from (unit(k + 1, len(events) + 1) for k in range(len(events)))
    yield from _dominated(events, None) if events else ()


def _dominated(gambles: Sequence[Gamble], attained: int | None) -> Iterator[Row]:
    """The inequalities of the prices that are at most the expectations under one mass function,
    with equality at the position `attained`."""
    count = len(gambles)
    lowering = [negated(unit(k, count)) for k in range(count) if k != attained]
    prices = Polyhedron.from_generators(list(dict.fromkeys(zip(*gambles))), lowering)
    yield from prices.inequalities()
    for row in prices.equalities():
        yield from (row, tuple(-x for x in row))


def _monotonicity(size: int, order: int, places: Sequence[int], symmetric: bool) -> Iterator[Row]:
    """The differences along 1 to `order` outcomes are not negative."""
    for depth in range(1, min(order, size) + 1):
        for along in [tuple(range(depth))] if symmetric else combinations(range(size), depth):
            corners = subset_sums([1 << position for position in along])
            others = [1 << position for position in members(len(places) - 1 - corners[-1])]
            bases = [sum(others[:k]) for k in range(len(others) + 1)]
            for base in bases if symmetric else subset_sums(others):
                signs = ((places[base + x], (-1) ** (depth - x.bit_count())) for x in corners)
                yield _row(signs, places[-1])


def _symmetric_coherence(size: int, is_coherent: bool) -> Iterator[Row]:
    """By symmetry, the mass function that attains an event's price is uniform on the event and
    on its complement; and the uniform one meets all the prices if any does."""
    for k in range(1, size):
        yield _row([(k, 1)], size)
        yield _row([(size, k), (k, -size)], size)
        for j in range(1, size) if is_coherent else ():
            inside = min(j, k)  # the least likely event of size j overlaps most
            outside = (j - inside) * k
            terms = [(k, inside * (size - k) - outside), (size, outside), (j, -k * (size - k))]
            yield _row(terms, size)


def _row(terms: Iterable[tuple[int, int]], last: int) -> Row:
    """An inequality from coefficients of the list (0, the coordinates, 1), by place."""
    row = [0] * (last + 1)
    for place, coefficient in terms:
        row[place] += coefficient
    return (row[-1], *row[1:-1])


def _lower_prevision(space: Space, gambles: Sequence[Gamble], prices: Row) -> LowerPrevision:
    bounds = (Assessment(f, None, Fraction(price), None) for f, price in zip(gambles, prices))
    return LowerPrevision(space, bounds)


def _set_function(space: Space, places: Sequence[int], point: Row) -> SetFunction:
    values = (0, *point, 1)
    return SetFunction(space, [values[place] for place in places])
