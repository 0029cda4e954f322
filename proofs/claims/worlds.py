"""Small concrete models with values for a claim's names."""

from __future__ import annotations

import operator
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from itertools import combinations, combinations_with_replacement, pairwise
from math import gcd
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from polyhedra.numbers import over_one_denominator
from proofs.claims.claim import ACTUAL, Claim
from proofs.claims.evaluation import Evaluator, Scalar, Undefined, Values

if TYPE_CHECKING:
    from proofs.claims.classes import ModelClass

Weights: TypeAlias = tuple[int, ...]
"""Whole numbers in proportion to a mass function."""


class World(NamedTuple):
    """The model is the hull of `points`, or has the `mobius` masses if there are any.

    P is the first point. Möbius masses are whole numbers too, in proportion. A real has the same
    value at every outcome. If there are `systems`, the model is the set of gambles whose first
    expectation that is not zero is positive in each of them, and the points are their heads.
    """

    values: Mapping[str, Values]
    points: tuple[Weights, ...]
    mobius: tuple[tuple[frozenset[int], int], ...] = ()
    systems: tuple[tuple[Weights, ...], ...] = ()

    @staticmethod
    def of(
        values: Mapping[str, Iterable[Scalar]],
        points: Iterable[Values],
        mobius: Iterable[tuple[frozenset[int], Scalar]] = (),
        systems: Iterable[Iterable[Values]] = (),
    ) -> World:
        """In lowest terms and without repetition."""
        sums: dict[frozenset[int], Scalar] = {}
        for outcomes, mass in mobius:
            sums[outcomes] = sums.get(outcomes, 0) + mass
        focal = sorted((s for s in sums if sums[s]), key=lambda s: (len(s), sorted(s)))
        ordered = tuple(dict.fromkeys(map(_distinct, systems)))
        return World(
            {k: tuple(x if x.denominator > 1 else int(x) for x in v) for k, v in values.items()},
            _distinct([system[0] for system in ordered] or points),
            tuple(zip(focal, _lowest_terms([sums[s] for s in focal]))),
            ordered,
        )

    @property
    def size(self) -> int:
        """The number of outcomes."""
        return len(self.points[0])

    def with_values(self, values: Mapping[str, Iterable[Scalar]]) -> World:
        """The same model, with other values for the names."""
        return self._replace(values=World.of(values, ()).values)

    def refutes(self, claim: Claim, allow_null: bool = True) -> bool:
        """Whether the claim is defined and false here.

        Without `allow_null`, a condition of lower probability zero counts as undefined.
        """
        holds = self.evaluator(claim.models, allow_null).holds
        try:
            return all(map(holds, claim.premises)) and not holds(claim.consequence)
        except ZeroDivisionError:
            return False

    def evaluator(self, models: ModelClass, allow_null: bool = True) -> Evaluator:
        """What gives nodes their values here."""
        signs = [2 * x - 1 for x in self.values[ACTUAL.name]] if models.is_signed else None
        return Evaluator(self.values, self.size, Arithmetic(self, signs, allow_null))

    def minimiser(self, gamble: Values) -> Sequence[int]:
        """A member that gives the gamble its least expectation."""
        if self.mobius:
            return allocation(self.mobius, gamble)
        if len(self.points) == 1:
            return self.points[0]
        return min(self.points, key=lambda point: _mean(point, gamble))


class Arithmetic(NamedTuple):
    """The `Valuation` of a world. An extended model sees each gamble times the `signs`."""

    world: World
    signs: Values | None = None
    allow_null: bool = True

    def expectation(self, gamble: Values) -> Fraction:
        """Under P."""
        return _mean(self.world.points[0], _times(gamble, self.signs))

    def lower(self, gamble: Values, given: Values | None = None) -> Fraction:
        """Natural extension: Bayes' rule for each member, or vacuous if one of them forbids it."""
        world = self.world
        if given is None:
            signed = _times(gamble, self.signs)
            return _mean(world.minimiser(signed), signed)
        if not any(given):
            raise Undefined
        if world.systems:
            deciding = (next(p for p in system if _mean(p, given)) for system in world.systems)
            return min(_mean(_times(p, given), gamble) for p in deciding)
        if _mean(world.minimiser(given), given):
            return self.regular(gamble, given)
        if not self.allow_null:
            raise Undefined
        return Fraction(min(x for x, is_inside in zip(gamble, given) if is_inside))

    def regular(self, gamble: Values, given: Values) -> Fraction:
        """Lower the price until no member expects a loss at it."""
        point = self.world.minimiser([-x for x in given])
        while True:
            price = _mean(_times(point, given), gamble)
            gain = [(x - price) * b for x, b in zip(gamble, given)]
            point = self.world.minimiser(gain)
            if _mean(point, gain) >= 0:
                return price

    def variance(self, gamble: Values, is_upper: bool) -> Fraction:
        """The variance is concave: least at a vertex, and greatest on an edge between two."""
        square = _times(gamble, gamble)
        moments = {(_mean(p, gamble), _mean(p, square)) for p in self._vertices(gamble, is_upper)}
        variances = [y - x * x for x, y in moments]
        if not is_upper:
            return min(variances)
        for (a, b), (c, d) in combinations(sorted(moments), 2):
            if a < c:
                mean = min(max((d - b) / (c - a) / 2, a), c)
                variances.append(b + (d - b) * (mean - a) / (c - a) - mean * mean)
        return max(variances)

    def _vertices(self, gamble: Values, is_upper: bool) -> Iterable[Sequence[int]]:
        """Enough members to attain the lower or the upper prevision of every (gamble - m)^2."""
        if not self.world.mobius:
            return self.world.points
        sums = sorted({x + y for x, y in combinations_with_replacement(gamble, 2)})
        centres = [Fraction(s + t, 4) for s, t in pairwise([sums[0] - 1, *sums, sums[-1] + 1])]
        sign = -1 if is_upper else 1
        return [self.world.minimiser([sign * abs(x - m) for x in gamble]) for m in centres]

    def is_desirable(self, gamble: Values) -> bool:
        """Whether each system's first expectation that is not zero is positive."""
        rows = ((_mean(p, gamble) for p in system) for system in self.world.systems)
        return all(next(filter(None, row), 0) > 0 for row in rows)


def allocation(mobius: Iterable[tuple[frozenset[int], int]], gamble: Values) -> list[int]:
    """The member that sends each Möbius mass to the first outcome where the gamble is least."""
    weights = [0] * len(gamble)
    for outcomes, mass in mobius:
        weights[min(outcomes, key=lambda k: (gamble[k], k))] += mass
    return weights


def _times(gamble: Values, factors: Values | None) -> Values:
    return gamble if factors is None else [*map(operator.mul, gamble, factors)]


def _mean(weights: Values, gamble: Values) -> Fraction:
    return Fraction(sum(map(operator.mul, weights, gamble)), sum(weights))


def _distinct(points: Iterable[Values]) -> tuple[Weights, ...]:
    return tuple(dict.fromkeys(map(_lowest_terms, points)))


def _lowest_terms(masses: Iterable[Scalar]) -> Weights:
    whole = over_one_denominator(masses)[0]
    common = gcd(*whole)
    return tuple(x // common for x in whole)
