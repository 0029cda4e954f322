"""The closed form of bounds on single outcomes."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import compress
from operator import ne
from typing import NamedTuple

from exact.capacities.forms.closed_form import ClosedForm, ascending, from_parts, in_parts, share
from exact.core.assessments import LOWER, UPPER, Bound
from exact.core.gambles import Event, Gamble, MassFunction
from exact.previsions.coherence import Correction
from exact.previsions.programs import Stakes, SureLoss
from exact.previsions.sequences import LazySequence
from polyhedra.linear import SparseVector


class Side(NamedTuple):
    """A bound for every outcome, and the positions at which it is assessed rather than trivial."""

    bounds: Gamble
    assessed: Sequence[int]


class Parts(NamedTuple):
    """The lower and the upper bound of each outcome, as `in_parts` gives them."""

    lows: Sequence[int]
    highs: Sequence[int]
    unit: int


class IntervalForm(ClosedForm):
    """Each outcome has from `lows` to `highs`, as assessed at the positions `below` and `above`."""

    def __init__(self, lower: Side, upper: Side) -> None:
        self.space = lower.bounds.space
        self.lows, self.below = lower
        self.highs, self.above = upper

    @cached_property
    def table(self) -> Parts:
        """Both sides as parts of one unit."""
        (lows, highs), unit = in_parts(self.lows, self.highs)
        return Parts(lows, highs, unit)

    @cached_property
    def totals(self) -> tuple[int, int]:
        """The sum of each side of the table."""
        return sum(self.table.lows), sum(self.table.highs)

    @cached_property
    def bounds(self) -> Sequence[Bound]:
        return LazySequence(self._bound, range(len(self.below) + len(self.above)))

    def _bound(self, number: int) -> Bound:
        if number < len(self.below):
            sign, position, side = LOWER, self.below[number], self.table.lows
        else:
            sign, position, side = UPPER, self.above[number - len(self.below)], self.table.highs
        price = share(side[position], self.table.unit)
        return Bound(Event.sparse(self.space, {position: 1}), None, sign, price)

    @cached_property
    def sure_loss(self) -> SureLoss | None:
        below = len(self.below)
        count = below + len(self.above)
        least, most = self.totals
        unit = self.table.unit
        for excess, numbers in (least - unit, range(below)), (unit - most, range(below, count)):
            if excess > 0:
                stakes = SparseVector(dict.fromkeys(numbers, 1), 1, count)
                return SureLoss(stakes, share(excess, unit))
        return None

    def fill(self, values: Sequence[int]) -> tuple[list[int], int]:
        """Start at the lower bounds, and give the rest to the worst outcomes as far as they take
        it. Returns the masses, and the value at which the rest ran out."""
        lows, highs, unit = self.table
        masses, rest = list(lows), unit - self.totals[0]
        worst = values.index(min(values))
        for position in [worst] if highs[worst] - lows[worst] >= rest else ascending(values):
            room = highs[position] - lows[position]
            if room >= rest:
                break
            masses[position] = highs[position]
            rest -= room
        masses[position] += rest
        return masses, values[position]

    def minimiser(self, gamble: Gamble) -> MassFunction:
        return from_parts(self.space, self.fill(gamble.numerators)[0], self.table.unit).as_masses()

    def lowest_sparse(self, entries: Mapping[int, int]) -> Fraction:
        """The outcomes where the gamble is zero count as one."""
        lows, highs, unit = self.table
        all_lows, all_highs = self.totals
        rooms = [(value, highs[k] - lows[k]) for k, value in entries.items()]
        rooms.append((0, all_highs - all_lows - sum(room for _, room in rooms)))
        expectation, rest = sum(value * lows[k] for k, value in entries.items()), unit - all_lows
        for value, room in sorted(rooms):
            taken = min(room, rest)
            expectation, rest = expectation + value * taken, rest - taken
        return share(expectation, unit)

    def stakes(self, gamble: Gamble) -> Stakes:
        return self._stakes(gamble, self.fill(gamble.numerators)[1])

    def witnesses(self, gamble: Gamble) -> tuple[MassFunction, Stakes]:
        masses, level = self.fill(gamble.numerators)
        return from_parts(self.space, masses, self.table.unit).as_masses(), self._stakes(
            gamble, level
        )

    def _stakes(self, gamble: Gamble, level: int) -> Stakes:
        """On the lower bounds of the values above a level, and the upper bounds of those below."""
        values = gamble.numerators
        stakes = {k: values[i] - level for k, i in enumerate(self.below) if values[i] > level}
        above = enumerate(self.above, start=len(self.below))
        stakes |= {k: level - values[i] for k, i in above if values[i] < level}
        return SparseVector(stakes, gamble.denominator, len(self.below) + len(self.above))

    def reachable(self) -> tuple[Sequence[int], Sequence[int]]:
        """The bounds that are attained: an outcome gets what the others cannot take or leave."""
        lows, highs, unit = self.table
        least, most = self.totals
        shortfall, spare = unit - most, unit - least
        return (
            [max(low, high + shortfall) for low, high in zip(lows, highs)],
            [min(high, low + spare) for low, high in zip(lows, highs)],
        )

    def corrections(self) -> Iterator[Correction]:
        stated, implied = (
            [lows[i] for i in self.below] + [highs[i] for i in self.above]
            for lows, highs in (self.table[:2], self.reachable())
        )
        for number in compress(range(len(stated)), map(ne, stated, implied)):
            yield Correction(self._bound(number), share(implied[number], self.table.unit))
