"""Bounds on a chain of events: p-boxes and possibility distributions."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import pairwise
from math import lcm
from operator import gt
from typing import TYPE_CHECKING, Any

from exact.capacities.closed_forms import ascending
from exact.capacities.rules import DEMPSTER
from exact.capacities.standard import Restatement, StandardModel, probabilities
from exact.core.assessments import LOWER, UPPER, Bound
from exact.core.display import Inline
from exact.core.errors import InputError, LimitError
from exact.core.gambles import Event, Gamble, MassFunction
from exact.core.set_functions import SetFunction, event_count
from exact.core.spaces import MAX_OUTCOMES, Space
from exact.previsions.programs import Stakes
from exact.previsions.sequences import LazySequence
from polyhedra.errors import shorten
from polyhedra.linear import SparseVector
from polyhedra.numbers import spell

if TYPE_CHECKING:
    from exact.capacities.beliefs import BeliefFunction


class Chain(StandardModel):
    """The first k outcomes in `_order` have from `_floors[k]` to `_ceilings[k]` parts in `_unit`.

    Both sides rise from 0 to 1. The lower probability of the stretch from a up to b is then
    floors[b] - ceilings[a] if that is positive, and those of separate stretches add up (Troffaes
    and Destercke, Probability boxes on totally preordered spaces for multivariate modelling).
    """

    _order: Sequence[int]
    _floors: Sequence[int]
    _ceilings: Sequence[int]
    _unit: int

    def belief_function(self) -> BeliefFunction:
        """The same model as masses on focal sets, which are stretches of the chain.

        >>> list(Possibility(Space(["a", "b"]), [1, "1/4"]).belief_function().masses.items())
        [(a, Fraction(3, 4)), (a or b, Fraction(1, 4))]
        """
        from exact.capacities.beliefs import BeliefFunction

        floors, ceilings = self._floors, self._ceilings
        stretches = [
            (bisect_left(ceilings, high) - 1, bisect_left(floors, high), high - low)
            for low, high in pairwise(sorted({*floors, *ceilings}))
        ]
        self.space.require_listable(sum(end - start for start, end, _ in stretches))
        weights = {frozenset(self._order[start:end]): weight for start, end, weight in stretches}
        return BeliefFunction._of(self.space, weights)

    def lower_probability(self) -> SetFunction:
        event_count(self.space)
        return self.belief_function().lower_probability()

    @cached_property
    def _steps(self) -> tuple[dict[int, int], dict[int, int]]:
        """For each value of the floors and the ceilings, the length at which it says most."""
        size = self.space.size
        first = dict(reversed(list(zip(self._floors, range(size)))))
        last = dict(zip(self._ceilings[1:], range(1, size + 1)))
        return (
            {floor: length for floor, length in reversed(first.items()) if floor > 0},
            {ceiling: length for ceiling, length in last.items() if ceiling < self._unit},
        )

    def _bounds(self) -> Sequence[Bound]:
        floors, ceilings = self._steps
        signed = [(LOWER, k) for k in sorted(floors.values())]
        return LazySequence(self._bound, signed + [(UPPER, k) for k in ceilings.values()])

    def _bound(self, key: tuple[int, int]) -> Bound:
        sign, length = key
        if isinstance(self._order, range):
            event = Event(self.space, (1, 0), 1, (length, self.space.size))
        else:
            event = Event.sparse(self.space, dict.fromkeys(self._order[:length], 1))
        side = self._floors if sign == LOWER else self._ceilings
        return Bound(event, None, sign, Fraction(side[length], self._unit))

    def _stretches(self, values: Sequence[int]) -> Iterator[tuple[int, int, int, int]]:
        """The stretches that make up the level sets, if they have positive lower probability.

        Each has a start, an end, the place of its least value, and the height of that value
        above the neighbours of the stretch.
        """
        floors, ceilings = self._floors, self._ceilings
        bottom = min(values)
        heights = [*(values[position] for position in self._order), bottom - 1]
        rising = [-1]
        for end, height in enumerate(heights):
            while heights[rising[-1]] > height:
                least = rising.pop()
                if floors[end] > ceilings[start := rising[-1] + 1]:
                    yield (
                        start,
                        end,
                        least,
                        heights[least] - max(heights[start - 1], height, bottom),
                    )
            rising.append(end)

    def _minimiser(self, gamble: Gamble) -> MassFunction:
        floors, ceilings = self._floors, self._ceilings
        masses = [0] * self.space.size
        for start, end, least, _ in self._stretches(gamble.numerators):
            before, after = floors[least] - ceilings[start], floors[end] - ceilings[least + 1]
            mass = floors[end] - ceilings[start] - max(before, 0) - max(after, 0)
            masses[self._order[least]] = mass
        return MassFunction(self.space, tuple(masses), self._unit)

    def _stakes(self, gamble: Gamble) -> Stakes:
        floors, ceilings = self._steps
        on_floors, on_ceilings = dict.fromkeys(sorted(floors), 0), dict.fromkeys(ceilings, 0)
        for start, end, _, height in self._stretches(gamble.numerators):
            if (floor := self._floors[end]) in on_floors:
                on_floors[floor] += height
            if (ceiling := self._ceilings[start]) in on_ceilings:
                on_ceilings[ceiling] += height
        stakes = [*on_floors.values(), *on_ceilings.values()]
        entries = {number: stake for number, stake in enumerate(stakes) if stake}
        return SparseVector(entries, gamble.denominator, len(stakes))

    def _updated(self, given: Event, rule: str) -> StandardModel:
        return self.belief_function()._updated(given, rule)


class PBox(Chain):
    """A lower and an upper cumulative distribution function, in the order of the space (Ferson
    and others, Constructing probability boxes and Dempster-Shafer structures).

    >>> box = PBox(Space([1, 2, 3]), lower=["1/5", "1/2", 1], upper=["2/5", "9/10", 1])
    >>> box.interval([1, 2, 3]), box.lower([0, 1, 0])
    ([17/10, 23/10], Fraction(1, 10))
    """

    name = "P-box"

    def __init__(self, space: Space, lower: Any, upper: Any) -> None:
        super().__init__(space)
        self.lows = _distribution(space, lower, "lower")
        self.highs = _distribution(space, upper, "upper")
        self._order = range(space.size)
        self._unit = lcm(self.lows.denominator, self.highs.denominator)
        self._floors = (0, *(self.lows * self._unit).numerators)
        self._ceilings = (0, *(self.highs * self._unit).numerators)
        if (outcome := _first(space, map(gt, self._floors[1:], self._ceilings[1:]))) is not None:
            raise InputError(f"the lower distribution function is above the upper at {outcome}")

    def _parameters(self) -> Hashable:
        return self.lows, self.highs

    def _columns(self) -> dict[str, Iterable[Inline]]:
        return {"lower": self.lows, "upper": self.highs}


class Possibility(Chain):
    """The upper probability of an event is the greatest possibility of its outcomes (Dubois and
    Prade, When upper probabilities are possibility measures). Some outcome has possibility 1.

    >>> Possibility(Space(["a", "b", "c"]), ["1/2", 1, "1/5"]).interval([0, 1, 1])
    [1/2, 1]
    """

    name = "Possibility distribution"

    def __init__(self, space: Space, distribution: Any) -> None:
        super().__init__(space)
        self.distribution = probabilities(space, distribution, "the possibility")
        if (greatest := self.distribution.max()) != 1:
            raise InputError(
                f"some outcome must have possibility 1, but the greatest is"
                f" {shorten(spell(greatest))}"
            )
        degrees = self.distribution.numerators
        order = ascending(degrees)
        self._order = range(space.size) if order == sorted(order) else order
        self._unit = self.distribution.denominator
        self._floors = (0,) * space.size + (self._unit,)
        self._ceilings = (0, *map(degrees.__getitem__, order))

    @cached_property
    def _written_length(self) -> int:
        """How many numbers the events of the bounds list: quadratic, if they are scattered."""
        lengths = self._steps[1].values()
        return len(lengths) if isinstance(self._order, range) else sum(lengths)

    def _bounds(self) -> Sequence[Bound]:
        if self._written_length > MAX_OUTCOMES:
            raise LimitError(
                f"the assessments of this possibility distribution list more than {MAX_OUTCOMES:,}"
                " outcomes; that does not happen if the space is ordered by possibility"
            )
        return super()._bounds()

    @cached_property
    def _restatement(self) -> Restatement | None:
        if self._written_length <= 4 * self.space.size + 10_000:
            return None
        ordered = Space(list(map(self.space.outcome, self._order)))
        degrees = Gamble(ordered, tuple(self._ceilings[1:]), self._unit)
        return Restatement(Possibility(ordered, degrees), self._order)

    def _updated(self, given: Event, rule: str) -> StandardModel:
        degrees = self.distribution
        if rule != DEMPSTER:  # the focal sets inside the event lie above every outcome outside
            outside = degrees.max(~given) * degrees.denominator
            above = tuple([max(x - int(outside), 0) for x in degrees.numerators])
            degrees = Gamble(self.space, above)
        return Possibility(self.space, degrees * given / degrees.max(given))

    def _parameters(self) -> Hashable:
        return self.distribution

    def _columns(self) -> dict[str, Iterable[Inline]]:
        return {"possibility": self.distribution}


def _distribution(space: Space, values: Any, side: str) -> Gamble:
    role = f"the {side} distribution function"
    if isinstance(values, Mapping) and len(set(map(space.index, values))) < space.size:
        raise InputError(f"{role} needs a value at every outcome")
    function = probabilities(space, values, role)
    levels = function.numerators
    if (outcome := _first(space, map(gt, (0, *levels), levels))) is not None:
        raise InputError(f"{role} is cumulative, but decreases at {outcome}")
    if levels[-1] != function.denominator:
        raise InputError(f"{role} must end at 1, not at {shorten(spell(function.max()))}")
    return function


def _first(space: Space, faults: Iterable[bool]) -> str | None:
    """The name of the first outcome at fault."""
    listed = list(faults)
    return space.quoted(space.outcome(listed.index(True))) if True in listed else None
