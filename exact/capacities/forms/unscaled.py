"""The closed forms where numbers have too many denominators to share one.

The least favourable member depends only on the order of a gamble's values. So it is found from
their ranks, and long numbers appear only in a few sums.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from operator import sub

from gmpy2 import mpq

from exact.capacities.forms.closed_form import ClosedForm, ascending
from exact.capacities.forms.intervals import IntervalForm
from exact.core.gambles import Event, Gamble, MassFunction
from exact.core.unscaled import ranks, total
from polyhedra.time_limits import check_time


class UnscaledIntervalForm(IntervalForm):
    """Intervals whose `table` holds fractions. A running sum of those would take quadratic time."""

    @cached_property
    def totals(self) -> tuple[int, int]:
        return total(self.table.lows), total(self.table.highs)

    def fill(self, values: Sequence[int]) -> tuple[list[int], int]:
        """As for integers, but the place where the rest runs out is found by halving."""
        lows, highs, _ = self.table
        order = ascending(values)
        rooms = [highs[position] - lows[position] for position in order]
        rest, start, end = 1 - self.totals[0], 0, len(order)
        while end - start > 1:
            middle = (start + end) // 2
            room = total(rooms[start:middle])
            if room < rest:
                rest, start = rest - room, middle
            else:
                end = middle
        masses = list(lows)
        for position in order[:start]:
            masses[position] = highs[position]
        masses[order[start]] += rest
        return masses, values[order[start]]

    def reachable(self) -> tuple[Sequence[int], Sequence[int]]:
        lows, highs, _ = self.table
        least, most = self.totals
        excess, spare = most - 1, 1 - least
        if max(map(sub, highs, lows)) <= min(excess, spare):
            return lows, highs
        return (
            [high - excess if high - low > excess else low for low, high in zip(lows, highs)],
            [low + spare if high - low > spare else high for low, high in zip(lows, highs)],
        )


def least_conditional(
    form: ClosedForm, gamble: Gamble, given: Event, start: MassFunction
) -> tuple[Fraction, MassFunction]:
    """The least expectation given an event, over the members that allow it, as `start` does.

    This is Dinkelbach's method, as in `least_ratio`. Each step minimises `(gamble - value)*given`,
    whose order is that of the ranks less the rank of the value.
    """
    places, distinct = ranks(gamble)
    best, weighted = start, gamble * given
    value = best.dot(weighted) / best.dot(given)
    while True:
        check_time()
        place = bisect_left(distinct, mpq(value))
        rival = form.minimiser((2 * places + 1 - 2 * place) * given)
        chance = rival.dot(given)
        lower = rival.dot(weighted) / chance if chance else value
        if lower >= value:
            return value, best
        best, value = rival, lower
