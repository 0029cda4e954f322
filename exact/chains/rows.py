"""The model of the next state, reduced to what the algorithms ask of it, in whole numbers."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from fractions import Fraction
from math import lcm
from operator import mul
from typing import TypeAlias

from exact.capacities.intervals import ProbabilityIntervals
from exact.core.errors import InputError
from exact.models import Model
from exact.previsions.lower_previsions import LowerPrevision

Values: TypeAlias = Sequence[int] | Sequence[float] | Mapping[int, int]
"""A number for each state, or at least for each successor."""
Member: TypeAlias = Sequence[int]
"""The mass of each successor, in parts of the row's scale."""


class Row(ABC):
    """A polytope of mass functions on the `successors`, whose vertices are whole in parts of the
    `scale`. So a vertex that gives an event any mass gives it at least 1 / `scale`."""

    successors: Sequence[int]
    scale: int

    @abstractmethod
    def minimiser(self, values: Values) -> Member:
        """A vertex with the least expectation."""

    @abstractmethod
    def as_data(self) -> dict[str, object]:
        """As a certificate states it."""

    def total(self, member: Member, values: Values) -> int:
        """A member's expectation, times the scale. It is a float if the values are."""
        expectation: int = sum(map(mul, member, map(values.__getitem__, self.successors)))
        return expectation

    def least(self, values: Values) -> int:
        """The lower prevision, times the scale."""
        return self.total(self.minimiser(values), values)

    def reached(self, member: Member) -> list[int]:
        """The states to which a member gives mass."""
        return [state for state, mass in zip(self.successors, member) if mass]

    def _numbers(self, parts: Sequence[int]) -> list[Fraction]:
        return [Fraction(part, self.scale) for part in parts]


class IntervalRow(Row):
    """Each successor gets its lower bound, and the worst get as much of the rest as they can."""

    def __init__(
        self, successors: Sequence[int], lows: Sequence[int], highs: Sequence[int], scale: int
    ) -> None:
        self.successors, self.lows, self.highs, self.scale = successors, lows, highs, scale
        self._spare = scale - sum(lows)
        self._places = {state: place for place, state in enumerate(successors)}
        self._ranges = {x: (low, high - low) for x, low, high in zip(successors, lows, highs)}

    def minimiser(self, values: Values) -> Member:
        masses, spare = list(self.lows), self._spare
        for state in sorted(self.successors, key=values.__getitem__):
            extra = min(spare, self._ranges[state][1])
            masses[self._places[state]] += extra
            spare -= extra
        return masses

    def least(self, values: Values) -> int:
        # The same filling in one pass: a finite horizon spends nearly all its time here.
        total, spare, ranges = 0, self._spare, self._ranges
        for state in sorted(self.successors, key=values.__getitem__):
            low, room = ranges[state]
            if room > spare:
                room = spare
            spare -= room
            total += (low + room) * values[state]  # type: ignore[assignment]
        return total

    def as_data(self) -> dict[str, object]:
        lower, upper = self._numbers(self.lows), self._numbers(self.highs)
        return {"to": self.successors, "lower": lower, "upper": upper}


class VertexRow(Row):
    """The convex hull of listed mass functions."""

    def __init__(self, successors: Sequence[int], vertices: Sequence[Member], scale: int) -> None:
        self.successors, self.vertices, self.scale = successors, vertices, scale

    def minimiser(self, values: Values) -> Member:
        own = list(map(values.__getitem__, self.successors))
        return min(self.vertices, key=lambda vertex: sum(map(mul, vertex, own)))

    def as_data(self) -> dict[str, object]:
        return {"to": self.successors, "vertices": list(map(self._numbers, self.vertices))}


def row_of(model: Model, states: Sequence[int]) -> Row:
    """For a model whose outcomes are the states at these positions."""
    if not model.has_credal_set:
        raise InputError("the model of the next state must have a credal set")
    intervals = _intervals(model)
    if intervals is not None:
        intervals.require_no_loss()
        # The form's own table holds fractions if the bounds have very many denominators.
        sides = intervals.lows, intervals.highs
        scale = lcm(*(side.denominator for side in sides))
        lows, highs = (side.numerators_over(scale) for side in sides)
        kept = sorted((k for k, high in enumerate(highs) if high), key=states.__getitem__)
        successors, least, most = ([column[k] for k in kept] for column in (states, lows, highs))
        return IntervalRow(successors, least, most, scale)
    points = model.credal_set().generators()
    scale = lcm(*(point.denominator for point in points))
    kept = sorted({k for point in points for k in point.entries()}, key=states.__getitem__)
    whole = (point.numerators_over(scale) for point in points)
    vertices = {tuple([masses[k] for k in kept]) for masses in whole}
    return VertexRow([states[k] for k in kept], sorted(vertices), scale)


def _intervals(model: Model) -> ProbabilityIntervals | None:
    """The model as probability intervals, if it only bounds single outcomes. Those can have
    exponentially many vertices."""
    if isinstance(model, ProbabilityIntervals):
        return model
    if type(model) is not LowerPrevision and model.definition().kind != "credal set":
        return None
    lower, upper = [Fraction(0)] * model.space.size, [Fraction(1)] * model.space.size
    for assessment in model.definition().fields["assessments"]:
        event = assessment.gamble
        if assessment.given is not None or not event.is_indicator() or event.support_size() != 1:
            return None
        [position] = event.entries()
        if assessment.lower is not None:
            lower[position] = max(lower[position], assessment.lower)
        if assessment.upper is not None:
            upper[position] = min(upper[position], assessment.upper)
    if sum(lower) > 1 or sum(upper) < 1 or any(x > y for x, y in zip(lower, upper)):
        return None  # the model itself then says how it incurs loss
    return ProbabilityIntervals(model.space, lower, upper)
