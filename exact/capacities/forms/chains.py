"""The closed form of bounds on a chain of events."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property, partial
from itertools import pairwise
from typing import TypeAlias

from exact.capacities.forms.closed_form import ClosedForm, Restatement, ascending, from_parts, share
from exact.core.assessments import LOWER, UPPER, Bound
from exact.core.errors import LimitError
from exact.core.gambles import Event, Gamble, MassFunction
from exact.core.spaces import MAX_OUTCOMES, Space
from exact.models import OutcomeMap
from exact.previsions.programs import Stakes
from exact.previsions.sequences import LazySequence
from polyhedra.linear import SparseVector
from polyhedra.numbers import over_one_denominator

Stretch: TypeAlias = tuple[int, int, int, int]
"""A start, an end, the place of the least value between them, and the height of that value above
the neighbours of the stretch."""


class ChainForm(ClosedForm):
    """The first k outcomes in `order` have from `floors[k]` to `ceilings[k]` parts in `unit`.

    Both sides rise from 0 to 1. The lower probability of the stretch from a up to b is then
    floors[b] - ceilings[a] if that is positive, and those of separate stretches add up (Troffaes
    and Destercke, Probability boxes on totally preordered spaces for multivariate modelling).
    """

    def __init__(
        self,
        space: Space,
        order: Sequence[int],
        floors: Sequence[int],
        ceilings: Sequence[int],
        unit: int,
    ) -> None:
        self.space = space
        self.order = order
        self.floors = floors
        self.ceilings = ceilings
        self.unit = unit

    def focal_weights(self) -> dict[frozenset[int], int]:
        """The same model as weights on focal sets, which are stretches of the chain."""
        floors, ceilings = self.floors, self.ceilings
        stretches = [
            (bisect_left(ceilings, high) - 1, bisect_left(floors, high), high - low)
            for low, high in pairwise(sorted({*floors, *ceilings}))
        ]
        self.space.require_listable(sum(end - start for start, end, _ in stretches))
        weights, _ = over_one_denominator(weight for _, _, weight in stretches)
        focals = (frozenset(self.order[start:end]) for start, end, _ in stretches)
        return dict(zip(focals, weights))

    @cached_property
    def restatement(self) -> Restatement | None:
        if self._written_length <= 4 * self.space.size + 10_000:
            return None
        ordered = Space(list(map(self.space.outcome, self.order)))
        form = ChainForm(ordered, range(ordered.size), self.floors, self.ceilings, self.unit)
        return Restatement(form, OutcomeMap(ordered, self.space, self.order))

    @cached_property
    def _written_length(self) -> int:
        """How many numbers the events of the bounds list: quadratic, if they are scattered."""
        if isinstance(self.order, range):
            return self.space.size
        return sum(length for side in self._steps for length in side.values())

    @cached_property
    def _steps(self) -> tuple[dict[int, int], dict[int, int]]:
        """For each value of the floors and the ceilings, the length at which it says most."""
        floors, ceilings, size = self.floors, self.ceilings, self.space.size
        return (
            {floors[k]: k for k in range(1, size) if floors[k] > floors[k - 1]},
            {ceilings[k]: k for k in range(1, bisect_left(ceilings, self.unit))},
        )

    @cached_property
    def bounds(self) -> Sequence[Bound]:
        if self._written_length > MAX_OUTCOMES:
            raise LimitError(
                f"the assessments of this possibility distribution list more than {MAX_OUTCOMES:,}"
                " outcomes; that does not happen if the space is ordered by possibility"
            )
        floors, ceilings = self._steps
        lengths = [*floors.values(), *ceilings.values()]
        return LazySequence(partial(self._bound, lengths), range(len(lengths)))

    def _bound(self, lengths: Sequence[int], number: int) -> Bound:
        sign, length = LOWER if number < len(self._steps[0]) else UPPER, lengths[number]
        if isinstance(self.order, range):
            event = Event(self.space, (1, 0), 1, (length, self.space.size))
        else:
            event = Event.sparse(self.space, dict.fromkeys(self.order[:length], 1))
        side = self.floors if sign == LOWER else self.ceilings
        return Bound(event, None, sign, share(side[length], self.unit))

    def minimiser(self, gamble: Gamble) -> MassFunction:
        return self._masses(self._stretches(gamble.numerators))

    def lowest_sparse(self, entries: Mapping[int, int]) -> Fraction:
        """Each run of equal values along the chain counts as one outcome."""
        along = Gamble.sparse(self.space, {self._places[k]: x for k, x in entries.items()})
        ends = 0, *along.ends
        floors, ceilings = [self.floors[k] for k in ends], [self.ceilings[k] for k in ends]
        runs = range(len(along.levels))
        coarse = ChainForm(Space(runs), runs, floors, ceilings, self.unit)
        gamble = Gamble(coarse.space, along.levels)
        return coarse.minimiser(gamble).dot(gamble)

    @cached_property
    def _places(self) -> Sequence[int]:
        """Where each outcome stands in the chain."""
        return ascending(self.order)

    def stakes(self, gamble: Gamble) -> Stakes:
        return self._stakes(self._stretches(gamble.numerators), gamble.denominator)

    def witnesses(self, gamble: Gamble) -> tuple[MassFunction, Stakes]:
        stretches = list(self._stretches(gamble.numerators))
        return self._masses(stretches), self._stakes(stretches, gamble.denominator)

    def _stretches(self, values: Sequence[int]) -> Iterator[Stretch]:
        """Those that make up the level sets, if they have positive lower probability."""
        floors, ceilings = self.floors, self.ceilings
        bottom = min(values)
        heights = [*map(values.__getitem__, self.order), bottom - 1]
        rising = [-1]
        for end, height in enumerate(heights):
            while heights[rising[-1]] > height:
                least = rising.pop()
                start = rising[-1] + 1
                if floors[end] > ceilings[start]:
                    neighbour = max(heights[start - 1], height, bottom)
                    yield start, end, least, heights[least] - neighbour
            rising.append(end)

    def _masses(self, stretches: Iterable[Stretch]) -> MassFunction:
        floors, ceilings = self.floors, self.ceilings
        masses = [0] * self.space.size
        for start, end, least, _ in stretches:
            before, after = floors[least] - ceilings[start], floors[end] - ceilings[least + 1]
            mass = floors[end] - ceilings[start] - max(before, 0) - max(after, 0)
            masses[self.order[least]] = mass
        return from_parts(self.space, masses, self.unit).as_masses()

    def _stakes(self, stretches: Iterable[Stretch], denominator: int) -> Stakes:
        floors, ceilings = self._steps
        on_floors, on_ceilings = dict.fromkeys(floors, 0), dict.fromkeys(ceilings, 0)
        for start, end, _, height in stretches:
            floor, ceiling = self.floors[end], self.ceilings[start]
            if floor in on_floors:
                on_floors[floor] += height
            if ceiling in on_ceilings:
                on_ceilings[ceiling] += height
        stakes = [*on_floors.values(), *on_ceilings.values()]
        entries = {number: stake for number, stake in enumerate(stakes) if stake}
        return SparseVector(entries, denominator, len(stakes))
