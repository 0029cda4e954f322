"""The core of a lower extended probability: a union of polytopes, one for each vector of signs."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING

from exact.core.assessments import Assessment
from exact.core.display import Block, Displayable, Items, Paragraph, abridged, counted
from exact.core.errors import InputError, LimitError, LossError, unknown
from exact.core.gambles import Event, Gamble
from exact.core.immutable import Immutable
from exact.core.inputs import GambleLike
from exact.core.set_functions import SetFunction, braced, event_of, mask_of
from exact.core.spaces import Space
from exact.extended.masses import SignedMasses
from exact.models import Interval
from exact.previsions.credal_sets import CredalSet
from exact.previsions.sequences import LazySequence
from polyhedra.bitsets import members
from polyhedra.progress import progress

if TYPE_CHECKING:
    from exact.extended.models import ExtendedCredalSet, ExtendedSetFunction

MAX_CORE_OUTCOMES = 10
FORMS = ("dominating", "sandwiched", "dominated")


class Core(Immutable, Displayable):
    """A union of convex `pieces`, each an `ExtendedCredalSet`, of which none holds another.

    See Caprio and Mukherjee, Extended Probabilities and their Application to Statistical
    Inference, Definition 23.

    >>> from exact import ExtendedSetFunction
    >>> core = ExtendedSetFunction(["a", "b"], [0, -1, -1, 0], 2).core()
    >>> len(core.pieces), core.is_convex(), ["1/2", "-1/2"] in core, [0, 0] in core
    (2, False, True, False)
    """

    def __init__(self, space: Space, pieces: Iterable[ExtendedCredalSet]) -> None:
        self.space = space
        self.pieces = tuple(pieces)

    def is_empty(self) -> bool:
        """Whether no extended probability lies in the core."""
        return not self.pieces

    def is_convex(self) -> bool:
        """Masses of opposite signs cancel in a mixture, so a convex core is a single piece."""
        return len(self.pieces) <= 1

    def vertices(self) -> Sequence[SignedMasses]:
        """The extreme points of the pieces."""
        points = dict.fromkeys(x.masses for piece in self.pieces for x in piece.generators())
        return LazySequence(SignedMasses.of, list(points))

    def lower(self, gamble: GambleLike) -> Fraction:
        """The least value of an event or gamble in the core."""
        return min(piece.lower(gamble) for piece in self._some_pieces())

    def upper(self, gamble: GambleLike) -> Fraction:
        """The greatest value of an event or gamble in the core."""
        return max(piece.upper(gamble) for piece in self._some_pieces())

    def interval(self, gamble: GambleLike) -> Interval:
        """The least and the greatest value."""
        return Interval(self.lower(gamble), self.upper(gamble))

    def lower_probability(self) -> ExtendedSetFunction:
        """The core's own envelope, which can be higher than the values that it came from."""
        tables = [piece.lower_probability() for piece in self._some_pieces()]
        return tables[0].from_values(self.space, lambda event: min(x(event) for x in tables))

    def describe(self) -> Iterable[Block]:
        pieces = counted(len(self.pieces), "convex piece")
        yield Paragraph(["A core of ", pieces] if self.pieces else "The core is empty.")
        if self.pieces:
            yield Items(abridged(self.pieces, lambda x: ["actual outcomes ", braced(x.actual)]))

    def _some_pieces(self) -> Sequence[ExtendedCredalSet]:
        if not self.pieces:
            raise InputError("the core is empty, so it has no lower or upper values")
        return self.pieces

    def __contains__(self, member: object) -> bool:
        return any(member in piece for piece in self.pieces)

    def __eq__(self, other: object) -> bool:
        """As sets: the signs of outcomes that never have mass do not count."""
        if not isinstance(other, Core) or self.space != other.space:
            return False
        mine, theirs = (core._priors_by_support() for core in (self, other))
        return mine == theirs

    def __hash__(self) -> int:
        return hash(frozenset(self._priors_by_support()))

    def _priors_by_support(self) -> dict[tuple[int, int], CredalSet]:
        hulls = [(piece.priors.credal_set(), piece.actual) for piece in self.pieces]
        return {_signed_support(priors, actual): priors for priors, actual in hulls}


def core_pieces(lower: SetFunction, form: str, upper: SetFunction) -> list[tuple[CredalSet, Event]]:
    """The priors and the actual outcomes of each convex piece of a core."""
    space = lower.space
    if form not in FORMS:
        raise unknown("form of the core", form, FORMS)
    if not isinstance(upper, SetFunction) or upper.space != space:
        raise InputError("the upper values are a set function on the same space")
    require_small_core(space)
    floor, ceiling = list(lower.values()), list(upper.values())
    if form == "dominating":
        ceiling = [*[Fraction(1)] * (len(floor) - 1), floor[-1]]
    elif form == "dominated":
        floor = [*[Fraction(-1)] * (len(floor) - 1), floor[-1]]
        ceiling[-1] = min(ceiling[-1], floor[-1])
    pieces: dict[tuple[int, int], tuple[CredalSet, Event]] = {}
    for piece in _pieces(space, floor, ceiling):
        pieces.setdefault(_signed_support(*piece), piece)
    return [
        piece
        for support, piece in pieces.items()
        if not any(_lies_in(support, other) for other in pieces if other != support)
    ]


def _lies_in(support: tuple[int, int], other: tuple[int, int]) -> bool:
    """A piece lies in another exactly if its members never need a sign that the other lacks."""
    return all(mine & ~theirs == 0 for mine, theirs in zip(support, other))


def require_small_core(space: Space) -> None:
    """Refuse a space with too many vectors of signs."""
    if space.size > MAX_CORE_OUTCOMES:
        raise LimitError(f"a core is computed for at most {MAX_CORE_OUTCOMES} outcomes")


def _pieces(
    space: Space, floor: Sequence[Fraction], ceiling: Sequence[Fraction]
) -> Iterator[tuple[CredalSet, Event]]:
    """For each vector of signs, the extended probabilities between two tables, if there are any."""
    full = len(floor) - 1
    # With the whole space's value in range, each event's bounds also bound its complement.
    low = [max(floor[x], floor[full] - ceiling[full - x]) for x in range(full + 1)]
    high = [min(ceiling[x], ceiling[full] - floor[full - x]) for x in range(full + 1)]
    if not low[0] <= 0 <= high[0]:
        return
    forced = sum(1 << k for k in range(space.size) if low[1 << k] >= 0)
    barred = sum(1 << k for k in range(space.size) if high[1 << k] <= 0) & ~forced
    least, most = (1 + low[full]) / 2, (1 + high[full]) / 2  # the actual outcomes' mass
    for actual in progress(range(full + 1), "signs", full + 1):
        if actual & forced != forced or actual & barred:
            continue
        latent = full - actual
        if max(least, low[actual], 1 + low[latent]) > min(most, high[actual], 1 + high[latent]):
            continue
        try:
            priors = CredalSet(space, _assessments(space, actual, floor, ceiling))
        except LossError:
            continue
        yield priors, event_of(space, actual)


def _assessments(
    space: Space, actual: int, floor: Sequence[Fraction], ceiling: Sequence[Fraction]
) -> Iterator[Assessment]:
    """What the tables ask of a prior, without the bounds that every prior meets."""
    for mask in range(1, len(floor)):
        levels = [0] * space.size
        for position in members(mask):
            levels[position] = 1 if actual >> position & 1 else -1
        low = floor[mask] if floor[mask] > min(levels) else None
        high = ceiling[mask] if ceiling[mask] < max(levels) else None
        if (low, high) != (None, None):
            yield Assessment(Gamble(space, tuple(levels)), None, low, high)


def _signed_support(priors: CredalSet, actual: Event) -> tuple[int, int]:
    """The masks of the outcomes whose mass some member makes positive, and negative."""
    null = priors.space.everything()
    while True:
        support = priors.minimiser(-null).support()
        if (null & support).is_empty():
            return mask_of(actual & ~null), mask_of(~actual & ~null)
        null &= ~support
