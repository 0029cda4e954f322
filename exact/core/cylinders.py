"""Gambles and events on a large product space, which stay on the variables that they mention.

A cylinder is a sum of parts, each a decision diagram on its own variables, so the number of
true propositions among 200 is 200 small parts. It lists its values, as other gambles do, only
when something reads `levels`, `ends` or `numerators`.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence, Set
from fractions import Fraction
from functools import cached_property, partial
from itertools import accumulate, chain, islice
from math import lcm
from operator import add, and_, mul, or_
from typing import TYPE_CHECKING, Self, cast

from exact.core.diagrams import Diagram, Value
from exact.core.display import MINUS, PLUS, TIMES, Formula, Inline, Math, abridged, joined
from exact.core.errors import LimitError
from exact.core.fingerprints import fingerprint_of_sum
from exact.core.gambles import Event, Gamble, Symbolic
from exact.core.listings import Runs, diagram_of, listing_of, runs_of
from exact.core.names import mentioned
from exact.core.vectors import MOST_RUNS, Vector, balanced
from polyhedra.numbers import NumberLike, rational

if TYPE_CHECKING:
    from exact.core.products import ProductSpace

MAX_CASES = 100_000


class Cylinder(Gamble):
    """A gamble that knows which variables it is about.

    >>> from exact import Space
    >>> tosses = Space(["H", "T"]) ** 200
    >>> bet = 3 * tosses.where(X7="H") - tosses.where(X200="T")
    >>> bet, bet.min()
    (3*(X7 = H) - (X200 = T), Fraction(-1, 1))
    >>> bet.variables, bet.table()
    (('X7', 'X200'), 3*"H,H" + 2*"H,T" - "T,T")
    """

    space: ProductSpace
    parts: tuple[Diagram, ...]
    is_cylinder = True

    def __new__(cls, *values: object) -> Self:
        # `type(gamble)(space, levels, …)` lists the values, and so makes an ordinary gamble.
        listed = Event if issubclass(cls, Event) else Gamble
        return listed(*values)  # type: ignore[arg-type, return-value]

    @classmethod
    def of(cls, space: ProductSpace, parts: Iterable[Diagram], name: str = "") -> Self:
        """The sum of these diagrams, whose variables are numbered as in the space."""
        cylinder = object.__new__(cls)
        cylinder.space, cylinder.parts, cylinder.name = space, _collected(parts), name
        return cylinder

    @property
    def variables(self) -> tuple[str, ...]:
        """The names of the variables that it mentions, in the order of the space."""
        numbers = {number for part in self.parts for number in part.variables}
        return tuple(self.space.names[number] for number in sorted(numbers))

    def table(self) -> Gamble:
        """The same gamble on `space.subspace(variables)`, with its values listed."""
        subspace = self.space.subspace(self.variables)
        subspace.require_listable()
        levels = listing_of(self.diagram, self._numerators(), self.space.sizes_of(self.variables))
        return type(self)(subspace, levels, self.denominator, None, self.name)

    def terms(self) -> list[Cylinder]:
        """Gambles on fewer variables, whose sum this is."""
        return [Cylinder.of(self.space, [part]) for part in self.parts]

    def at(self, values: Mapping[str, Hashable]) -> Self:
        """The gamble on the other variables, when these have these values."""
        assignment = self.space.assignment(values)
        return self.of(self.space, [part.restricted(assignment) for part in self.parts])

    def fixed(self) -> dict[str, Hashable]:
        """The variables that have one and the same value wherever the gamble is not zero."""
        possible = self.diagram.possible_values()
        return self.space.values_at({x: min(v) for x, v in possible.items() if len(v) == 1})

    def cases(self) -> list[tuple[dict[str, Hashable], Fraction]]:
        """Values of variables with rewards, which add up to the gamble. An event's are disjoint."""
        parts = [self.diagram] if self.is_indicator() else self.parts
        cases = list(islice(chain.from_iterable(part.cases() for part in parts), MAX_CASES + 1))
        if len(cases) > MAX_CASES:
            raise LimitError(f"this gamble takes more than {MAX_CASES:,} cases to write out")
        return [(self.space.values_at(assignment), Fraction(x)) for assignment, x in cases]

    @cached_property
    def diagram(self) -> Diagram:
        """The parts, added up."""
        return _total(self.parts)

    @cached_property
    def denominator(self) -> int:  # type: ignore[override]
        """The least common denominator of the values."""
        return lcm(*(value.denominator for value in self.diagram.values))

    @cached_property
    def levels(self) -> tuple[int, ...]:  # type: ignore[override]
        """All the numerators or, past the listing limit, those of the runs."""
        if self.space.is_listable():
            return listing_of(self.diagram, self._numerators(), dict(enumerate(self.space.sizes)))
        return tuple(level for _, level in self._runs)

    @cached_property
    def ends(self) -> Sequence[int]:  # type: ignore[override]
        """Where the run of each level ends."""
        if self.space.is_listable():
            return range(1, self.space.size + 1)
        return tuple(accumulate(width for width, _ in self._runs))

    def named(self, name: str) -> Self:
        return self.of(self.space, self.parts, name)

    def min(self, given: Event | None = None) -> Fraction:
        if given is None:
            return Fraction(sum(min(_total(group).values) for group in _connected(self.parts)))
        # Outside the event, the gamble is lifted past all its other values.
        return (self + ~self.space.condition(given) * (self.max() - self.min())).min()

    def support(self) -> Event:
        return self.event_where(lambda value, zero: value != zero)

    def support_size(self) -> int:
        return int(self.support().total())

    def total(self) -> Fraction:
        return sum((part.mean() for part in self.parts), Fraction(0)) * self.space.size

    def total_numerator(self) -> int:
        return int(self.total() * self.denominator)

    def dot(self, other: Vector) -> Fraction:
        return (self * self.space.gamble(other)).total()

    def is_zero(self) -> bool:
        return self._fingerprint == 0 and self.diagram.values == (0,)

    def is_indicator(self) -> bool:
        return self.has_values_among({0, 1})

    def has_values_among(self, values: Set[Value]) -> bool:
        # Each group of parts that is not constant adds a value, so a long sum is never added up.
        totals = [_total(group) for group in _connected(self.parts)]
        if sum(len(total.values) - 1 for total in totals) >= len(values):
            return False
        return all(value in values for value in self.diagram.values)

    def bit_length(self) -> int:
        values = chain.from_iterable(part.values for part in self.parts)
        return max(max(abs(x.numerator), x.denominator) for x in values).bit_length()

    def mapped(self, function: Callable[[Fraction], Value]) -> Gamble:
        return Cylinder.of(self.space, [self.diagram.mapped(lambda x: function(Fraction(x)))])

    def event_where(self, relation: Callable[[Value, int], bool]) -> Event:
        return CylinderEvent.of(self.space, [self.diagram.mapped(lambda x: int(relation(x, 0)))])

    def numerator_at(self, position: int) -> int:
        return int(self.diagram.at(self.space.digits(position)) * self.denominator)

    def __getitem__(self, outcome: Hashable) -> Fraction:
        digits = self.space.digits(self.space.index(outcome))
        return Fraction(sum(part.at(digits) for part in self.parts))

    def __neg__(self) -> Gamble:
        return self._scaled(-1, 1)

    def __mul__(self, other: Gamble | NumberLike) -> Gamble:
        if isinstance(other, Symbolic):
            return NotImplemented
        if not isinstance(other, Gamble):
            return self._scaled(*rational(other).as_integer_ratio())
        if (factor := self._partner(other)) is None:
            return self.listed() * other
        few, many = sorted((self, factor), key=lambda cylinder: len(cylinder.parts))
        return Cylinder.of(self.space, [part.combined(mul, few.diagram) for part in many.parts])

    __rmul__ = __mul__

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Vector):
            return NotImplemented
        if self.space != other.space:
            return False
        if not isinstance(other, Cylinder):
            return (self - self.space.gamble(other)).is_zero()
        if self.parts == other.parts:
            return True
        return self._fingerprint == other._fingerprint and (self - other).is_zero()

    def __hash__(self) -> int:
        return self._fingerprint if self.space.is_large else hash(self.listed())

    def __reduce__(self) -> tuple[object, ...]:
        return self.of, (self.space, self.parts, self.name)

    def listed(self) -> Gamble:
        """The same as an ordinary gamble, within the listing limit."""
        return type(self)(self.space, self.levels, self.denominator, self.ends, self.name)

    def written_out(self) -> Inline:
        """A combination of values of its variables."""
        cases = chain.from_iterable(part.cases() for part in self.parts)
        first = next(cases, None)
        if first is None:
            return 0
        later = abridged(
            cases, lambda case: [MINUS if case[1] < 0 else PLUS, " ", self._case(case)]
        )
        return joined([[MINUS if first[1] < 0 else "", self._case(first)], *later], " ")

    def _case(self, case: tuple[dict[int, int], Value]) -> Inline:
        assignment, value = case
        factor = abs(Fraction(value))
        if not assignment:
            return factor
        event: Inline = ["(", self._conjunction(assignment), ")"]
        return event if factor == 1 else [factor, TIMES, event]

    def _conjunction(self, assignment: Mapping[int, int]) -> Inline:
        def equation(item: tuple[str, Hashable]) -> Inline:
            name, value = item
            shown = value if type(value) is int else mentioned(self.space, value)
            return Formula([mentioned(self.space, name), Math(" = ", " = "), shown])

        return joined(abridged(self.space.values_at(assignment).items(), equation), " and ")

    def _scaled(self, top: int, bottom: int) -> Gamble:
        times = partial(mul, top if bottom == 1 else Fraction(top, bottom))
        return Cylinder.of(self.space, [part.mapped(times) for part in self.parts])

    def _add(self, other: Gamble | NumberLike, sign: int) -> Gamble:
        if not isinstance(other, Gamble):
            return Cylinder.of(self.space, [*self.parts, Diagram.constant(sign * rational(other))])
        if (term := self._partner(other)) is None:
            return self.listed() + sign * other
        signed = term.parts if sign == 1 else [part.mapped(lambda x: -x) for part in term.parts]
        return Cylinder.of(self.space, [*self.parts, *signed])

    def _partner(self, other: Gamble) -> Cylinder | None:
        """The other operand as a cylinder, or None if it is quicker to list this one."""
        self.space.require_same(other.space)
        if not other.is_cylinder and len(other.levels) > MOST_RUNS and self.space.is_listable():
            return None
        return as_cylinder(self.space, other)

    def _entries(self) -> Iterator[tuple[int, int]]:
        for assignment, value in self.diagram.cases(dict(enumerate(self.space.sizes))):
            yield self.space.position(assignment.values()), int(value * self.denominator)

    def _numerators(self) -> list[int]:
        return [int(value * self.denominator) for value in self.diagram.values]

    @cached_property
    def _runs(self) -> Runs:
        return runs_of(self.diagram, self._numerators(), self.space)

    @cached_property
    def _fingerprint(self) -> int:
        return fingerprint_of_sum(self.parts, self.space.hashing_weights)


class CylinderEvent(Cylinder, Event):
    """An event that knows which variables it is about.

    >>> from exact import Space
    >>> tosses = Space(["H", "T"]) ** 200
    >>> tosses.where(X1="H").union(tosses.where(X9="H", X200="T"))
    X1 = H or (X1 = T and X9 = H and X200 = T)
    """

    def is_certain(self) -> bool:
        return self.diagram.values == (1,)

    def is_zero(self) -> bool:
        return self.diagram.values == (0,)

    def is_indicator(self) -> bool:
        return True

    def __and__(self, other: Event) -> Event:
        return self._logical(and_, self.space.event(other))

    def _either(self, other: Event) -> Event:
        return self._logical(or_, other)

    def __invert__(self) -> Event:
        return CylinderEvent.of(self.space, [self.diagram.mapped(lambda x: 1 - x)])

    def written_out(self) -> Inline:
        """The event's cases, or those of its complement if they are fewer."""
        if self.is_empty():
            return "{}"
        if self.is_certain():
            return "everything"
        cases = abridged(self.diagram.cases(), lambda case: self._conjunction(case[0]))
        if len(cases) == 1:
            return cases[0]
        opposite = abridged(cast(Cylinder, ~self).diagram.cases(), lambda case: "")
        if len(opposite) == 1 and len(cases) > 2:
            return ["not (", (~self).formula(), ")"]
        return joined(abridged(self.diagram.cases(), self._alternative), " or ")

    def _alternative(self, case: tuple[dict[int, int], Value]) -> Inline:
        conjunction = self._conjunction(case[0])
        return conjunction if len(case[0]) == 1 else ["(", conjunction, ")"]

    def _logical(self, operation: Callable[[int, int], int], other: Event) -> Event:
        if (event := self._partner(other)) is None:
            return Event(self.space, tuple(map(operation, self.numerators, other.numerators)))
        both = self.diagram.combined(lambda x, y: operation(int(x), int(y)), event.diagram)
        return CylinderEvent.of(self.space, [both])


def taking(space: ProductSpace, values: Mapping[str, Hashable]) -> Event:
    """The event that some variables take these values."""
    return CylinderEvent.of(space, [Diagram.of_assignment(space.sizes, space.assignment(values))])


def extension(space: ProductSpace, marginal: Gamble, variables: str | Sequence[str]) -> Cylinder:
    """A gamble on one variable, or on a list of them, as a gamble on the space."""
    sizes = space.sizes_of([variables] if isinstance(variables, str) else variables)
    if isinstance(marginal, Cylinder) and not isinstance(variables, str):
        numbers = list(sizes)
        parts = [part.renumbered(numbers) for part in marginal.parts]
    else:
        parts = [diagram_of(marginal, sizes)]
    kind = CylinderEvent if isinstance(marginal, Event) else Cylinder
    return kind.of(space, parts, marginal.name)


def as_cylinder(space: ProductSpace, gamble: Gamble) -> Cylinder:
    """A gamble on the space as a cylinder. Listed values are searched for their variables."""
    if isinstance(gamble, Cylinder):
        return gamble
    kind = CylinderEvent if isinstance(gamble, Event) else Cylinder
    return kind.of(space, [diagram_of(gamble, dict(enumerate(space.sizes)))], gamble.name)


def _collected(parts: Iterable[Diagram]) -> tuple[Diagram, ...]:
    """Add up the parts that have the same variables, and add the constant to another part."""
    by_variables: dict[tuple[int, ...], Diagram] = {}
    for part in parts:
        while part.variables in by_variables:
            part = by_variables.pop(part.variables).combined(add, part)
        by_variables[part.variables] = part
    constant = by_variables.pop((), Diagram.constant(0))
    if not by_variables:
        return (constant,)
    first, *others = by_variables.values()
    return (first.combined(add, constant) if constant.values[0] else first, *others)


def _total(parts: Sequence[Diagram]) -> Diagram:
    total: Diagram = balanced(lambda left, right: left.combined(add, right), sorted(parts))
    return total


def _connected(parts: Iterable[Diagram]) -> list[list[Diagram]]:
    """The parts in groups that share no variable."""
    groups: list[tuple[set[int], list[Diagram]]] = []
    for part in parts:
        variables, members, apart = set(part.variables), [part], []
        for group in groups:
            if variables.isdisjoint(group[0]):
                apart.append(group)
            else:
                variables, members = variables | group[0], members + group[1]
        groups = [*apart, (variables, members)]
    return [members for _, members in groups]
