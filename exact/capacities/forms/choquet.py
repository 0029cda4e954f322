"""The closed form of a 2-monotone lower probability on all events: the Choquet integral."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property, partial
from itertools import pairwise

from exact.capacities.forms.closed_form import ClosedForm, ascending
from exact.core.assessments import LOWER, Bound
from exact.core.gambles import Gamble, MassFunction
from exact.core.set_functions import SetFunction, event_count, event_of
from exact.previsions.programs import Stakes
from exact.previsions.sequences import LazySequence
from polyhedra.linear import SparseVector


class ChoquetForm(ClosedForm):
    """The level sets of a gamble form a chain, on which one member attains the lower values."""

    def __init__(self, lower: SetFunction) -> None:
        self.space = lower.space
        self.lower = lower

    @cached_property
    def bounds(self) -> Sequence[Bound]:
        return event_bounds(self.lower)

    def minimiser(self, gamble: Gamble) -> MassFunction:
        table, masses = self.lower.numerators, [0] * self.space.size
        above = len(table) - 1
        for position in ascending(gamble.numerators):
            rest = above - (1 << position)
            masses[position] = table[above] - table[rest]
            above = rest
        return MassFunction(self.space, tuple(masses), self.lower.denominator)

    def stakes(self, gamble: Gamble) -> Stakes:
        values, above = gamble.numerators, len(self.lower.numerators) - 1
        stakes = {}
        for lower, higher in pairwise(ascending(values)):
            above -= 1 << lower
            if step := values[higher] - values[lower]:
                stakes[above - 1] = step
        return SparseVector(stakes, gamble.denominator, len(self.bounds))


def event_bounds(lower: SetFunction) -> Sequence[Bound]:
    """The values of a set function as lower bounds, on all but the two trivial events."""
    return LazySequence(partial(_bound, lower), range(1, event_count(lower.space) - 1))


def _bound(lower: SetFunction, mask: int) -> Bound:
    event = event_of(lower.space, mask)
    return Bound(event, None, LOWER, lower(event))
