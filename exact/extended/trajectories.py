"""A discovery from start to end."""

from __future__ import annotations

from array import array
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from fractions import Fraction
from functools import cached_property, partial
from itertools import accumulate
from math import lcm
from operator import mul, sub
from typing import TYPE_CHECKING, Generic, TypeVar, cast

from exact.core.display import Block, Displayable, Inline, abridged_table, joined
from exact.core.errors import InputError
from exact.core.gambles import Event
from exact.core.immutable import Immutable
from exact.core.inputs import EventLike
from exact.extended.discovery import Discovered, Order, observed_outcomes, positions_of
from exact.extended.distances import has_few_vertices, quick_bounds
from exact.extended.priors import PriorList
from exact.models import Interval
from exact.previsions.sequences import LazySequence

if TYPE_CHECKING:
    from exact.extended.discovering import Discovering
    from exact.extended.models import ExtendedProbability

T = TypeVar("T")
State = TypeVar("State", bound="Discovering")

MOST_COLUMNS = 8
"""Up to this many outcomes, the table of an extended probability shows their masses."""


class Trajectory(Immutable, Displayable, Sequence[State], Generic[State]):
    """The states at the times 0, 1, …, with their `totals` and their `distances` to the `limit`.

    The limit is the last state: what is never observed stays latent (Caprio and Mukherjee,
    Extended Probabilities and their Application to Statistical Inference, Proposition 15).

    >>> from exact import ExtendedProbability, Space
    >>> signed = ExtendedProbability(Space(["a", "b", "c"]), ["1/2", "1/3", "1/6"], actual="a")
    >>> signed.trajectory(["b", "b", "c"])
    time    observed    a    b     c     total    distance to limit
    ------  ----------  ---  ----  ----  -------  -------------------
    0                   1/2  -1/3  -1/6  0        1
    1       b           1/2  1/3   -1/6  2/3      1/3
    2       b           1/2  1/3   -1/6  2/3      1/3
    3       c           1/2  1/3   1/6   1        0
    """

    def __init__(self, start: State, observations: Iterable[EventLike]) -> None:
        if isinstance(observations, str | Event | set) or not isinstance(observations, Iterable):
            raise InputError("expected a list of observations, in the order in which they are made")
        self.start = start
        self.observations = tuple(observations)
        observed: list[Hashable] = []
        ends = [0]
        for observation in self.observations:
            observed += observed_outcomes(start.space, observation)
            ends.append(len(observed))
        # Scattered reads are far quicker in a pass of their own, and from a compact table.
        is_latent, found, counts = bytearray(start.latent.numerators), array("q"), [0]
        for position in array("q", positions_of(start.space, observed)):
            if is_latent[position]:
                is_latent[position] = 0
                found.append(position)
            counts.append(len(found))
        self._order = Order(found)
        self._counts = list(map(counts.__getitem__, ends))  # of the discoveries by each time

    @cached_property
    def limit(self) -> State:
        """The state after all the observations."""
        return self._state(len(self._order.positions))

    @cached_property
    def totals(self) -> Sequence[Fraction | Interval]:
        """The value of the whole space at each time; for a set, its lower and upper value."""
        if not isinstance(self.start.priors, PriorList):
            return self._lazily(partial(_once, _total, self._state, {}))
        if self.start.is_precise:
            return self._lazily(partial(_fraction, self._totals[0], self._scale))
        return self._lazily(partial(_interval, self._totals, self._scale))

    @cached_property
    def distances(self) -> Sequence[Fraction]:
        """The distance to the limit at each time; for a set, the Hausdorff distance."""
        if not isinstance(self.start.priors, PriorList):
            return self._lazily(partial(_once, self.limit.distance, self._state, {}))
        if len(self._totals) == 1:  # Proposition 15: twice the mass that is still to be found
            (totals,) = self._totals
            return self._lazily(partial(_fraction, [totals[-1] - x for x in totals], self._scale))
        members, times = range(len(self._weights)), len(self._order.positions) + 1
        furthest, from_limits = [0] * times, [[4 * self._scale] * times for _ in members]
        for i in members:
            to_limits = [self._doubled_distances(i, j) for j in members]
            furthest = list(map(max, furthest, map(min, zip(*to_limits))))
            from_limits = [list(map(min, *both)) for both in zip(from_limits, to_limits)]
        doubled = list(map(max, furthest, *from_limits))
        return self._lazily(partial(_fraction, doubled, 2 * self._scale))

    def distance_or_bounds(self, time: int) -> Fraction | Interval:
        """What the table shows: the distance to the limit, or two bounds on it where the exact
        value in `distances` could take a long enumeration of the priors' vertices."""
        if has_few_vertices(self.start.priors.credal_set()):
            return self.distances[time]
        bounds = quick_bounds(self[time], self.limit)
        return bounds.lower if bounds.lower == bounds.upper else bounds

    def describe(self) -> Iterable[Block]:
        header = ["time", "observed", *map(self.start.space.label, self._columns), "total"]
        yield abridged_table([*header, "distance to limit"], self._rows())

    def _rows(self) -> Iterator[list[Inline]]:
        space = self.start.space
        for time, state in enumerate(self):
            outcomes = observed_outcomes(space, self.observations[time - 1]) if time else ()
            masses = [state.lower(space.event([outcome])) for outcome in self._columns]
            figures = self.totals[time], self.distance_or_bounds(time)
            shown = [x.formula() if isinstance(x, Interval) else x for x in figures]
            yield [time, joined(map(space.label, outcomes)), *masses, *shown]

    @property
    def _columns(self) -> Sequence[Hashable]:
        is_small = self.start.space.size <= MOST_COLUMNS
        return self.start.space.outcomes if is_small and self.start.is_precise else ()

    def _state(self, count: int) -> State:
        """The state after so many discoveries, in constant time."""
        discovered = Discovered(self.start.actual, self._order, count)
        if not self.start.is_precise:
            return self.start.knowing(discovered)
        weight = (self._totals[0][count] + self._scale) // 2
        precise = cast("ExtendedProbability", self.start)
        return cast("State", precise.knowing_total(discovered, weight))

    @cached_property
    def _scale(self) -> int:
        return lcm(*(prior.denominator for prior in self.start.priors.credal_set().generators()))

    @cached_property
    def _weights(self) -> list[Sequence[int]]:
        """The listed priors, over one denominator."""
        priors = self.start.priors.credal_set().generators()
        return [(p.as_gamble() * self._scale).numerators for p in priors]

    @cached_property
    def _totals(self) -> list[list[int]]:
        """Under each prior, the total after each discovery."""
        signs = self.start.signs.numerators
        return [
            list(accumulate(gains, initial=sum(map(mul, signs, p))))
            for p, gains in zip(self._weights, self._gains)
        ]

    @cached_property
    def _gains(self) -> list[list[int]]:
        """Under each prior, what each discovery adds to the total."""
        found = self._order.positions
        return [[2 * x for x in list(map(p.__getitem__, found))] for p in self._weights]

    def _doubled_distances(self, i: int, j: int) -> list[int]:
        """From member i after each discovery to the limit of member j: the sum of the absolute
        differences, plus the absolute value of their sum."""
        p, q, end = self._weights[i], self._weights[j], self._totals[j][-1]
        steps = list(map(min, self._gains[i], self._gains[j]))
        norms = accumulate(steps, sub, initial=sum(map(abs, map(sub, p, q))) + sum(steps))
        return [norm + abs(total - end) for norm, total in zip(norms, self._totals[i])]

    def _lazily(self, by_discovery: Callable[[int], T]) -> Sequence[T]:
        return LazySequence(by_discovery, self._counts)

    def __len__(self) -> int:
        return len(self._counts)

    def __getitem__(self, time: int) -> State:  # type: ignore[override]
        return self._lazily(self._state)[time]

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Trajectory):
            return NotImplemented
        return (self.start, self.observations) == (other.start, other.observations)

    def __hash__(self) -> int:
        return hash((self.start, len(self)))


def _fraction(numerators: Sequence[int], scale: int, count: int) -> Fraction:
    return Fraction(numerators[count], scale)


def _interval(rows: Sequence[Sequence[int]], scale: int, count: int) -> Interval:
    column = [row[count] for row in rows]
    return Interval(Fraction(min(column), scale), Fraction(max(column), scale))


def _total(state: Discovering) -> Interval:
    return state.interval(state.space.everything())


def _once(
    ask: Callable[[State], T], state: Callable[[int], State], known: dict[int, T], count: int
) -> T:
    """The answer about the state after so many discoveries, which repeated observations share."""
    if count not in known:
        known[count] = ask(state(count))
    return known[count]
