"""The closed form of masses on focal sets."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import repeat
from typing import TypeAlias

from exact.capacities.forms.chains import ChainForm
from exact.capacities.forms.closed_form import ClosedForm, Restatement, ascending
from exact.core.assessments import LOWER, Bound
from exact.core.errors import LimitError
from exact.core.gambles import Gamble, MassFunction
from exact.core.set_functions import event_at
from exact.core.spaces import MAX_OUTCOMES, Space
from exact.models import OutcomeMap
from exact.previsions.programs import Stakes
from polyhedra.linear import SparseVector
from polyhedra.numbers import common_factor
from polyhedra.progress import progress

Focal: TypeAlias = frozenset[int]
Weights: TypeAlias = Mapping[Focal, int]
"""Positive integers in proportion to the masses of sets of positions."""

MAX_UNION_WORK = 1 << 22
"""The assessments are listed while their number times that of the focal sets is at most this."""

MOST_DIRECT_BOUNDS, MOST_DIRECT_NUMBERS = 256, 100_000
"""A certificate lists the assessments up to this size, and else is stated by focal set."""


class FocalForm(ClosedForm):
    """Each focal set has `weights[focal]` parts in `unit`. Weight on the empty set is dropped."""

    def __init__(self, space: Space, weights: Weights) -> None:
        focals = sorted((x for x in weights if x and weights[x]), key=_by_size)
        kept = [weights[focal] for focal in focals]
        common = common_factor(sum(kept), kept)
        self.space = space
        self.weights = {focal: weights[focal] // common for focal in focals}
        self.unit = sum(self.weights.values())

    def _unions(self, most: int) -> list[Focal] | None:
        """The unions of overlapping focal sets short of the space, unless there are more than
        `most`. The belief of any event is the sum of theirs over its largest such parts."""
        if len(self.weights) > most + 1:
            return None
        unions, seen = list(self.weights), set(self.weights)
        for union in progress(unions, "unions of focal sets"):
            fresh = {union | x for x in self.weights if not union.isdisjoint(x)} - seen
            unions += fresh
            seen |= fresh
            if len(unions) > most + 1:
                return None
        return sorted((x for x in unions if len(x) < self.space.size), key=_by_size)

    @cached_property
    def _numbered(self) -> dict[Focal, int]:
        """The event of each bound, with its place among them."""
        most = min(MAX_UNION_WORK // len(self.weights), MAX_OUTCOMES // self.space.size)
        unions = self._unions(most)
        if unions is None:
            raise LimitError(
                f"this belief function takes more than {most:,} assessments, too many to list"
            )
        return {union: number for number, union in enumerate(unions)}

    @cached_property
    def bounds(self) -> Sequence[Bound]:
        def belief(union: Focal) -> Fraction:
            return Fraction(sum(w for x, w in self.weights.items() if x <= union), self.unit)

        return tuple(Bound(event_at(self.space, x), None, LOWER, belief(x)) for x in self._numbered)

    def minimiser(self, gamble: Gamble) -> MassFunction:
        order = ascending(gamble.numerators)
        rank = ascending(order).__getitem__
        masses = [0] * len(order)
        for focal, weight in self.weights.items():
            masses[min(focal, key=rank)] += weight
        return MassFunction(self.space, tuple(masses), self.unit)

    def lowest_sparse(self, entries: Mapping[int, int]) -> Fraction:
        """Only the focal sets that hold one of these outcomes count."""
        values: defaultdict[Focal, list[int]] = defaultdict(list)
        for position, value in entries.items():
            for focal in self._holding[position]:
                values[focal].append(value)
        total = 0
        for focal, own in values.items():
            total += self.weights[focal] * (min(own) if len(own) == len(focal) else min(0, *own))
        return Fraction(total, self.unit)

    @cached_property
    def _holding(self) -> list[list[Focal]]:
        """The focal sets that hold each outcome."""
        holding: list[list[Focal]] = [[] for _ in range(self.space.size)]
        for focal in self.weights:
            for position in focal:
                holding[position].append(focal)
        return holding

    def stakes(self, gamble: Gamble) -> Stakes:
        """Lower a level through the gamble, staking on the unions of the focal sets above it."""
        values, numbered = gamble.numerators, self._numbered
        floors = {focal: min(map(values.__getitem__, focal)) for focal in self.weights}
        stakes: Counter[int] = Counter()
        since: dict[Focal, int] = {}  # the present unions, with the level at which each formed

        def close(union: Focal, level: int) -> None:
            height = since.pop(union) - level
            if height and union in numbered:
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
    def restatement(self) -> Restatement | None:
        """Dempster's own picture: a focal set is drawn, and then one of its outcomes. With the
        pairs listed by focal set, the chance of each initial run of focal sets is known."""
        most = min(MOST_DIRECT_BOUNDS, MOST_DIRECT_NUMBERS // self.space.size)
        if self._unions(most) is not None:
            return None
        uncovered = frozenset(range(self.space.size)).difference(*self.weights)
        blocks = list(self.weights.items())
        if uncovered:
            blocks.append((uncovered, 0))
        outcomes: list[tuple[str, Hashable]] = []
        positions, floors, ceilings, total = [], [0], [0], 0
        for number, (focal, weight) in enumerate(blocks, start=1):
            inside = sorted(focal)
            positions += inside
            outcomes += zip(repeat(f"F{number}"), map(self.space.outcome, inside))
            floors += [total] * (len(focal) - 1) + [total + weight]
            total += weight
            ceilings += [total] * len(focal)
        pairs = Space(outcomes)
        form = ChainForm(pairs, range(pairs.size), floors, ceilings, self.unit)
        return Restatement(form, OutcomeMap(pairs, self.space, positions))


def _by_size(focal: Focal) -> tuple[int, list[int]]:
    return len(focal), sorted(focal)
