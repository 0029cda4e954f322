"""Small concrete models with values for a claim's names, and the truth of a claim in them."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from functools import reduce
from itertools import repeat
from math import gcd
from typing import Any, NamedTuple, TypeAlias

from exact.core.subsets import negative_difference, subset_sums, zeta
from polyhedra.numbers import over_one_denominator
from proofs.claims.syntax import ACTUAL, BELIEF, EXTENDED, FUNCTIONS, Claim, Tree

Values: TypeAlias = Sequence[Fraction | int]
Weights: TypeAlias = tuple[int, ...]
Valuation: TypeAlias = Callable[[str, Values, Values | None], Fraction]
"""The lower prevision or the expectation under P, of a gamble, given an event or nothing."""

_OPERATIONS: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "*": operator.mul,
    "/": Fraction,
    "and": min,
    "or": max,
    "implies": operator.le,
}
_RELATIONS = {
    "<=": operator.le,
    ">=": operator.ge,
    "<": operator.lt,
    ">": operator.gt,
    "==": operator.eq,
}


class Undefined(ZeroDivisionError):
    """A condition is empty, or has probability zero where that is not allowed."""


class World(NamedTuple):
    """The model is the hull of `points`, or has the `mobius` masses if there are any.

    P is the first point. Points and Möbius masses are whole numbers, in proportion to the masses.
    """

    values: Mapping[str, Values]
    points: tuple[Weights, ...]
    mobius: tuple[tuple[frozenset[int], int], ...] = ()

    @staticmethod
    def of(
        values: Mapping[str, Iterable[Fraction | int]],
        points: Iterable[Values],
        mobius: Iterable[tuple[frozenset[int], Fraction | int]] = (),
    ) -> World:
        """In lowest terms and without repetition."""
        sums: dict[frozenset[int], Fraction | int] = {}
        for outcomes, mass in mobius:
            sums[outcomes] = sums.get(outcomes, 0) + mass
        focal = sorted((s for s in sums if sums[s]), key=lambda s: (len(s), sorted(s)))
        return World(
            {k: tuple(x if x.denominator > 1 else int(x) for x in v) for k, v in values.items()},
            tuple(dict.fromkeys(map(_lowest_terms, points))),
            tuple(zip(focal, _lowest_terms([sums[s] for s in focal]))),
        )

    @property
    def size(self) -> int:
        return len(self.points[0])

    def refutes(self, claim: Claim, allow_null: bool = True) -> bool:
        """Whether the claim is defined and false here.

        Without `allow_null`, a condition of lower probability zero counts as undefined.
        """
        try:
            return not self.evaluate(claim.statement, claim.models, allow_null)
        except ZeroDivisionError:
            return False

    def evaluate(self, node: Tree, models: str, allow_null: bool = True) -> Any:
        signs = [2 * x - 1 for x in self.values[ACTUAL]] if models == EXTENDED else None

        def valuation(kind: str, gamble: Values, given: Values | None) -> Fraction:
            if kind == "lower" and given is not None:
                return self._conditional(gamble, given, allow_null)
            if given is not None:
                inside = valuation(kind, [*map(operator.mul, gamble, given)], None)
                return inside / valuation(kind, given, None)
            gamble = [*map(operator.mul, gamble, signs)] if signs else gamble
            return _mean(self.points[0] if kind == "P" else self.minimiser(gamble), gamble)

        return evaluate(node, self.values, self.size, valuation)

    def minimiser(self, gamble: Values) -> Sequence[int]:
        if self.mobius:
            return allocation(self.mobius, gamble)
        if len(self.points) == 1:
            return self.points[0]
        return min(self.points, key=lambda point: _mean(point, gamble))

    def is_capacity(self, models: str) -> bool:
        """Whether the Möbius masses make a model of this class, with P as a member."""
        table = [0] * 2**self.size
        for outcomes, mass in self.mobius:
            table[sum(1 << k for k in outcomes)] = mass
        if models == BELIEF and min(table) < 0:
            return False
        lower, chances = zeta(table), subset_sums(self.points[0])
        is_member = all(x * chances[-1] <= y * lower[-1] for x, y in zip(lower, chances))
        return lower[-1] > 0 and is_member and negative_difference(lower, 2) is None

    def _conditional(self, gamble: Values, given: Values, allow_null: bool) -> Fraction:
        """Natural extension: Bayes' rule for each member, or vacuous if one of them forbids it."""
        inside = [x for x, is_inside in zip(gamble, given) if is_inside]
        if not _mean(self.minimiser(given), given):
            if not inside or not allow_null:
                raise Undefined
            return Fraction(min(inside))
        if not self.mobius:
            return min(_mean([*map(operator.mul, p, given)], gamble) for p in self.points)
        price, lowest = None, Fraction(max(inside))
        while price != lowest:
            price = lowest
            point = self.minimiser([(x - price) * b for x, b in zip(gamble, given)])
            lowest = _mean([*map(operator.mul, point, given)], gamble)
        return lowest


def allocation(mobius: Iterable[tuple[frozenset[int], Any]], gamble: Values) -> list[Any]:
    """The member that sends each Möbius mass to the first outcome where the gamble is least."""
    weights = [0] * len(gamble)
    for outcomes, mass in mobius:
        weights[min(outcomes, key=lambda k: (gamble[k], k))] += mass
    return weights


def evaluate(node: Tree, values: Mapping[str, Values], size: int, valuation: Valuation) -> Any:
    """A truth value, a number, or a tuple with the value at each outcome."""

    def spread(value: Any) -> Values:
        return value if type(value) is tuple else (value,) * size

    def apply(operation: Callable[[Any, Any], Any], a: Any, b: Any) -> Any:
        if type(a) is tuple or type(b) is tuple:
            return tuple(map(operation, spread(a), spread(b)))
        return operation(a, b)

    def read(node: Tree) -> Any:
        if type(node) is str:
            return tuple(values[node])
        if type(node) is not tuple:
            return node.numerator if node.denominator == 1 else node
        name, parts = node[0], [read(part) for part in node[1:]]
        if name in FUNCTIONS:
            kind, sign = FUNCTIONS[name]
            gamble = tuple(map(operator.mul, spread(parts[0]), repeat(sign)))
            given = parts[1] if len(parts) > 1 else None
            return sign * (min(gamble) if kind == "min" else valuation(kind, gamble, given))
        if name in _RELATIONS:
            return all(spread(apply(_RELATIONS[name], *parts)))
        if name in ("-", "not"):
            return apply(operator.sub, int(name == "not"), parts[0])
        return reduce(lambda a, b: apply(_OPERATIONS[name], a, b), parts)

    return read(node)


def _mean(weights: Sequence[Any], gamble: Values) -> Fraction:
    return Fraction(sum(map(operator.mul, weights, gamble)), sum(weights))


def _lowest_terms(masses: Iterable[Fraction | int]) -> Weights:
    whole = over_one_denominator(masses)[0]
    common = gcd(*whole)
    return tuple(x // common for x in whole)
