"""Belief functions, given by masses on focal sets (Shafer, A Mathematical Theory of Evidence)."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from fractions import Fraction
from functools import cached_property, reduce
from math import gcd
from types import MappingProxyType
from typing import Any, TypeAlias

from exact.capacities.chains import PBox
from exact.capacities.closed_forms import ascending
from exact.capacities.rules import DEMPSTER
from exact.capacities.standard import Restatement, StandardModel
from exact.core import subsets
from exact.core.assessments import LOWER, Bound
from exact.core.display import Block, abridged_table, plain
from exact.core.errors import InputError, LimitError
from exact.core.gambles import Event, Gamble, MassFunction
from exact.core.set_functions import (
    MAX_SET_FUNCTION_OUTCOMES,
    SetFunction,
    braced,
    event_count,
    read_event_values,
)
from exact.core.spaces import MAX_OUTCOMES, Space
from exact.previsions.programs import Stakes
from polyhedra.errors import shorten
from polyhedra.linear import SparseVector
from polyhedra.numbers import Number, over_one_denominator, rational, spell
from polyhedra.progress import progress

Focal: TypeAlias = frozenset[int]
Weights: TypeAlias = Mapping[Focal, int]
"""Positive integers in proportion to the masses of sets of positions."""

MAX_UNION_WORK = 1 << 22
"""The assessments are listed while their number times that of the focal sets is at most this."""

MOST_DIRECT_BOUNDS, MOST_DIRECT_NUMBERS = 256, 100_000
"""A certificate lists the assessments up to this size, and else is stated by focal set."""


class BeliefFunction(StandardModel):
    """Each focal set has a mass, which may be spread over its outcomes in any way.

    The keys of `masses` are events, outcomes or tuples of outcomes. `lower` is belief and `upper`
    plausibility.

    >>> clue = BeliefFunction(Space(["a", "b", "c"]), {"a": "1/2", ("b", "c"): "1/2"})
    >>> clue.interval([0, 1, 0])
    [0, 1/2]
    """

    name = "Belief function"

    def __init__(self, space: Space, masses: Mapping[Any, Number]) -> None:
        super().__init__(space)
        listed = read_event_values(space, masses)
        levels, denominator = over_one_denominator(mass for _, mass in listed)
        for (event, _), level in zip(listed, levels):
            if level < 0:
                raise InputError(
                    f"a belief function has no negative mass, but {plain(braced(event))} has"
                    f" {shorten(spell(Fraction(level, denominator)))}"
                )
            if level and event.is_empty():
                raise InputError("a belief function has no mass on the empty event")
        if (total := Fraction(sum(levels), denominator)) != 1:
            raise InputError(f"the masses sum to {shorten(spell(total))}, not to 1")
        space.require_listable(sum(event.support_size() for event, _ in listed))
        self._weigh({frozenset(event.entries()): x for (event, _), x in zip(listed, levels)})

    @property
    def masses(self) -> Mapping[Event, Fraction]:
        """The mass of each focal set, from small sets to large."""
        return MappingProxyType(self._masses)

    def combine(self, *others: BeliefFunction) -> BeliefFunction:
        """Dempster's rule for independent evidence: intersect the focal sets, multiply the
        masses, and rescale what does not conflict.

        >>> illness = Space(["meningitis", "tumour", "concussion"])
        >>> first = BeliefFunction(illness, {"meningitis": "0.99", "tumour": "0.01"})
        >>> second = BeliefFunction(illness, {"concussion": "0.99", "tumour": "0.01"})
        >>> first.combine(second).masses[illness.event("tumour")], first.conflict(second)
        (Fraction(1, 1), Fraction(9999, 10000))
        """
        weights = self._conjoined(others)
        if not any(weights):
            raise InputError(
                "Dempster's rule is undefined, because the evidence is in total conflict:"
                " no focal sets have an outcome in common"
            )
        return self._of(self.space, weights)

    def conflict(self, *others: BeliefFunction) -> Fraction:
        """The mass that Dempster's rule finds on the empty event."""
        weights = self._conjoined(others)
        return Fraction(weights.get(frozenset(), 0), sum(weights.values()))

    def discount(self, rate: Number) -> BeliefFunction:
        """Move this share of every mass to the whole space, for a source that may be wrong.

        >>> BeliefFunction(Space(["a", "b"]), {"a": 1}).discount("1/10").lower([1, 0])
        Fraction(9, 10)
        """
        if not 0 <= (rate := rational(rate)) <= 1:
            raise InputError(f"the discount rate is {shorten(spell(rate))}, not between 0 and 1")
        kept = rate.denominator - rate.numerator
        weights = Counter({focal: kept * x for focal, x in self._weights.items()})
        weights[frozenset(range(self.space.size))] += rate.numerator * self._unit
        return self._of(self.space, weights)

    def lower_probability(self) -> SetFunction:
        table = _table(self._weights, event_count(self.space))
        return SetFunction(self.space, subsets.zeta(table), self._unit)

    def describe(self) -> Iterable[Block]:
        yield from super().describe()
        rows = ([braced(self._event(x)), Fraction(w, self._unit)] for x, w in self._weights.items())
        yield abridged_table(["focal set", "mass"], rows)

    @staticmethod
    def _of(space: Space, weights: Weights) -> BeliefFunction:
        """The belief function in proportion to these weights, less that of the empty set."""
        model = BeliefFunction.__new__(BeliefFunction)
        StandardModel.__init__(model, space)
        model._weigh(weights)
        return model

    def _weigh(self, weights: Weights) -> None:
        focals = sorted((x for x in weights if x and weights[x]), key=_by_size)
        common = gcd(*(weights[focal] for focal in focals))
        self._weights = {focal: weights[focal] // common for focal in focals}
        self._unit = sum(self._weights.values())

    @cached_property
    def _masses(self) -> dict[Event, Fraction]:
        return {self._event(x): Fraction(w, self._unit) for x, w in self._weights.items()}

    def _event(self, focal: Focal) -> Event:
        return Event.sparse(self.space, dict.fromkeys(focal, 1))

    def _conjoined(self, others: Sequence[BeliefFunction]) -> Weights:
        for other in others:
            if not isinstance(other, BeliefFunction):
                raise InputError("Dempster's rule combines belief functions")
            self.space.require_same(other.space)
        sources: list[Weights] = [model._weights for model in (self, *others)]
        return reduce(lambda first, second: _conjoin(first, second, self.space.size), sources)

    def _unions(self, most: int) -> list[Focal] | None:
        """The unions of overlapping focal sets short of the space, unless there are more than
        `most`. The belief of any event is the sum of theirs over its largest such parts."""
        if len(self._weights) > most + 1:
            return None
        unions, seen = list(self._weights), set(self._weights)
        for union in progress(unions, "unions of focal sets"):
            fresh = {union | x for x in self._weights if not union.isdisjoint(x)} - seen
            unions += fresh
            seen |= fresh
            if len(unions) > most + 1:
                return None
        return sorted((x for x in unions if len(x) < self.space.size), key=_by_size)

    @cached_property
    def _numbered(self) -> dict[Focal, int]:
        """The event of each bound, with its place among them."""
        most = min(MAX_UNION_WORK // len(self._weights), MAX_OUTCOMES // self.space.size)
        if (unions := self._unions(most)) is None:
            raise LimitError(
                f"this belief function takes more than {most:,} assessments, too many to list"
            )
        return {union: number for number, union in enumerate(unions)}

    def _bounds(self) -> Sequence[Bound]:
        def belief(union: Focal) -> Fraction:
            return Fraction(sum(w for x, w in self._weights.items() if x <= union), self._unit)

        return tuple(Bound(self._event(x), None, LOWER, belief(x)) for x in self._numbered)

    def _minimiser(self, gamble: Gamble) -> MassFunction:
        order = ascending(gamble.numerators)
        rank = ascending(order).__getitem__
        masses = [0] * len(order)
        for focal, weight in self._weights.items():
            masses[min(focal, key=rank)] += weight
        return MassFunction(self.space, tuple(masses), self._unit)

    def _stakes(self, gamble: Gamble) -> Stakes:
        """Lower a level through the gamble, staking on the unions of the focal sets above it."""
        values, numbered = gamble.numerators, self._numbered
        floors = {focal: min(map(values.__getitem__, focal)) for focal in self._weights}
        stakes: Counter[int] = Counter()
        since: dict[Focal, int] = {}  # the present unions, with the level at which each formed

        def close(union: Focal, level: int) -> None:
            if (height := since.pop(union) - level) and union in numbered:
                stakes[numbered[union]] += height

        for focal in sorted(floors, key=floors.__getitem__, reverse=True):
            met = [union for union in since if not union.isdisjoint(focal)]
            for union in met:
                close(union, floors[focal])
            since[focal.union(*met)] = floors[focal]
        for union in list(since):
            close(union, min(values))
        return SparseVector(dict(stakes), gamble.denominator, len(numbered))

    @cached_property
    def _restatement(self) -> Restatement | None:
        """Dempster's own picture: a focal set is drawn, and then one of its outcomes. With the
        pairs listed by focal set, the chance of each initial run of focal sets is known."""
        most = min(MOST_DIRECT_BOUNDS, MOST_DIRECT_NUMBERS // self.space.size)
        if self._unions(most) is not None:
            return None
        uncovered = frozenset(range(self.space.size)).difference(*self._weights)
        blocks = [*self._weights.items(), *[(uncovered, 0)] * bool(uncovered)]
        outcomes, positions, lows, highs, total = [], [], [], [], 0
        for number, (focal, weight) in enumerate(blocks, start=1):
            positions += (inside := sorted(focal))
            outcomes += [(f"F{number}", self.space.outcome(position)) for position in inside]
            lows += [total] * (len(focal) - 1) + [total := total + weight]
            highs += [total] * len(focal)
        pairs = Space(outcomes)
        sides = (Gamble(pairs, tuple(side), self._unit) for side in (lows, highs))
        return Restatement(PBox(pairs, *sides), positions)

    def _updated(self, given: Event, rule: str) -> StandardModel:
        inside = frozenset(given.entries())
        if rule == DEMPSTER:
            return self.combine(self._of(self.space, {inside: 1}))
        return self._of(self.space, {x: w for x, w in self._weights.items() if x <= inside})

    def _parameters(self) -> Hashable:
        return tuple(self._weights.items())


def _by_size(focal: Focal) -> tuple[int, list[int]]:
    return len(focal), sorted(focal)


def _table(weights: Weights, count: int) -> list[int]:
    table = [0] * count
    for focal, weight in weights.items():
        table[sum(1 << position for position in focal)] = weight
    return table


def _conjoin(first: Weights, second: Weights, size: int) -> Weights:
    """Dempster's rule before rescaling: pair by pair, or as a product of commonalities."""
    if size <= MAX_SET_FUNCTION_OUTCOMES and len(first) * len(second) > 4 << size:
        # Reversing a table complements its sets, and so turns sums over subsets to supersets.
        mine, theirs = (subsets.zeta(_table(x, 1 << size)[::-1]) for x in (first, second))
        table = subsets.mobius([x * y for x, y in zip(mine, theirs)])[::-1]
        return {frozenset(subsets.members(mask)): x for mask, x in enumerate(table) if x}
    weights: Counter[Focal] = Counter()
    for focal, weight in progress(first.items(), "focal sets", len(first)):
        for other, factor in second.items():
            weights[focal & other] += weight * factor
    return weights
