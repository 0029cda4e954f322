"""What is known of the signs of polynomials on a cell: a part of a box, cut out by such signs.

Every method keeps one thing true: at each point of the cell, a polynomial's sign is among its
`signs`. The cell may turn out to have no point, and then anything holds throughout it.
"""

from collections.abc import Hashable, Iterable, Sequence
from copy import copy
from fractions import Fraction
from functools import reduce
from math import prod
from typing import NamedTuple

from .arithmetic import Number, direction
from .limits import require, spend
from .polynomial import ONE, Polynomial
from .univariate import Coefficients, sign_at, sign_patterns

Signs = frozenset[int]
POSITIVE, ZERO, NEGATIVE = frozenset([1]), frozenset([0]), frozenset([-1])
NON_NEGATIVE, ANY_SIGN = POSITIVE | ZERO, POSITIVE | ZERO | NEGATIVE
RELATIONS = {
    ">": POSITIVE,
    ">=": NON_NEGATIVE,
    "==": ZERO,
    "<=": ZERO | NEGATIVE,
    "<": NEGATIVE,
    "!=": POSITIVE | NEGATIVE,
}


class Equation(NamedTuple):
    """The unknown is `top / bottom` throughout the cell, where `bottom` is positive."""

    unknown: int
    top: Polynomial
    bottom: Polynomial

    def substituted(self, polynomial: Polynomial) -> Polynomial:
        """Without the unknown, and times a power of `bottom`, which keeps every sign."""
        by_power: dict[int, list[tuple[tuple[int, ...], Number]]] = {}
        for monomial, x in polynomial.coefficients.items():
            rest = tuple(k for k in monomial if k != self.unknown)
            by_power.setdefault(len(monomial) - len(rest), []).append((rest, x))
        degree = max(by_power, default=0)
        if degree == 0:
            return polynomial
        bottoms = 0 if self.bottom == ONE else 1
        return Polynomial.sum(
            prod([self.top] * n + [self.bottom] * (bottoms * (degree - n)), start=Polynomial(terms))
            for n, terms in by_power.items()
        )


class Cell:
    """The points of a box that meet the `sides` that were assumed.

    Polynomials are kept in the unknowns that no equation has eliminated. Once at most one is left,
    the sides alone decide every sign. Until then, signs are looked up among those that are `known`.
    """

    def __init__(self, ranges: Sequence[tuple[Number, Number]]) -> None:
        self.ranges = ranges
        self.equations: list[Equation] = []
        self.sides: list[tuple[Polynomial, Signs]] = []
        self.known: dict[Hashable, tuple[Polynomial, Signs]] = {}
        self._has_clash = False
        self._line: Line | None = None
        for k, (low, high) in enumerate(ranges):
            self.assume(Polynomial.unknown(k) - Polynomial.constant(low), NON_NEGATIVE)
            self.assume(Polynomial.constant(high) - Polynomial.unknown(k), NON_NEGATIVE)

    def where(self, polynomial: Polynomial, signs: Signs) -> "Cell":
        """The part of the cell on which a polynomial has one of these signs."""
        spend(len(self.sides) + len(self.known))
        part = copy(self)
        part.equations, part.sides, part.known = [*self.equations], [*self.sides], {**self.known}
        part.assume(polynomial, signs)
        return part

    def assume(self, polynomial: Polynomial, signs: Signs) -> None:
        """Shrink the cell to that part."""
        self.sides.append((self._reduced(polynomial), signs))
        self._line = None
        self.learn(*self.sides[-1])

    def learn(self, polynomial: Polynomial, signs: Signs) -> None:
        """Note signs that have been shown to hold."""
        polynomial = self._reduced(polynomial)
        signs &= self._looked_up(polynomial)
        self._has_clash |= not signs
        if not _is_constant(polynomial):
            name, sign = _direction(polynomial)
            self.known[name] = polynomial if sign > 0 else -polynomial, _times(signs, [sign])

    def signs(self, polynomial: Polynomial) -> Signs:
        """The signs that a polynomial may have on the cell."""
        polynomial = self._reduced(polynomial)
        if _is_constant(polynomial) or len(self.ranges) - len(self.equations) > 1:
            return self._looked_up(polynomial)
        return self._on_line().signs(_coefficients(polynomial))

    def require(self, polynomial: Polynomial, signs: Signs, complaint: str) -> None:
        """Reject unless the polynomial is known to have one of these signs."""
        require(self.signs(polynomial) <= signs, complaint)

    def is_empty(self) -> bool:
        """Whether the cell is known to have no point."""
        is_line = len(self.ranges) - len(self.equations) == 1
        return self._has_clash or (is_line and not self._on_line().signs([1]))

    def by_sum(self, summands: Iterable[tuple[Number, Sequence[Polynomial]]]) -> None:
        """Premises: positive weights, and products of polynomials that are not negative.
        Conclusion: the weighted sum is not negative, and is positive if one of the products is.
        """
        products, is_positive = [], False
        for weight, factors in summands:
            signs = reduce(_times, map(self.signs, factors), POSITIVE)
            require(weight > 0 and signs <= NON_NEGATIVE, "a summand may be negative")
            is_positive |= signs <= POSITIVE
            products.append(prod(factors, start=Polynomial.constant(weight)))
        self.learn(Polynomial.sum(products), POSITIVE if is_positive else NON_NEGATIVE)

    def by_product(self, factors: Sequence[tuple[Polynomial, int]]) -> None:
        """Premises: what is known of some factors, and of a product of their powers.
        Conclusion: each has only the signs that fit with some signs of all the others.
        Why: the sign of a product is the product of the signs.
        """
        spend(len(factors) ** 2)
        product = prod((x for x, power in factors for _ in range(power)), start=ONE)
        each = [frozenset(sign**power for sign in self.signs(x)) for x, power in factors]
        self.learn(product, reduce(_times, each, POSITIVE))
        whole = self.signs(product)
        for k, (factor, power) in enumerate(factors):
            others = reduce(_times, each[:k] + each[k + 1 :], POSITIVE)
            self.learn(factor, frozenset(s for s in ANY_SIGN if _times(others, [s**power]) & whole))

    def by_equation(self, equation: Equation) -> None:
        """Premises: bottom·x - top is zero and bottom is positive, and neither has x or an unknown
        that was eliminated before.
        Conclusion: x can be eliminated from every polynomial, and no sign changes.
        """
        unknown, top, bottom = equation
        gone = {earlier.unknown for earlier in self.equations}
        used = {k for x in (top, bottom) for monomial in x.coefficients for k in monomial}
        require(unknown not in gone | used and not gone & used, "an equation eliminates nothing")
        self.require(bottom, POSITIVE, "an equation divides by what may not be positive")
        self.require(bottom * Polynomial.unknown(unknown) - top, ZERO, "an equation may not hold")
        known, self.known, self._line = self.known, {}, None
        self.equations.append(equation)
        self.sides = [(equation.substituted(side), signs) for side, signs in self.sides]
        for polynomial, signs in known.values():
            self.learn(equation.substituted(polynomial), signs)

    def _reduced(self, polynomial: Polynomial) -> Polynomial:
        for equation in self.equations:
            spend(len(polynomial.coefficients))
            polynomial = equation.substituted(polynomial)
        return polynomial

    def _looked_up(self, polynomial: Polynomial) -> Signs:
        if _is_constant(polynomial):
            return frozenset([sign_at(_coefficients(polynomial), 0)])
        name, sign = _direction(polynomial)
        return _times(self.known[name][1], [sign]) if name in self.known else ANY_SIGN

    def _on_line(self) -> "Line":
        if self._line is None:
            (free,) = set(range(len(self.ranges))) - {x.unknown for x in self.equations}
            sides = [(_coefficients(side), signs) for side, signs in self.sides]
            self._line = Line(*self.ranges[free], sides)
        return self._line


class Line:
    """The points of an interval that meet some sides in one unknown."""

    def __init__(
        self, low: Number, high: Number, sides: Sequence[tuple[Coefficients, Signs]]
    ) -> None:
        """A linear side that excludes one sign moves an end. The others are tested inside."""
        self._inner = []
        for side, signs in sides:
            if len(side) == 2 and not signs >= POSITIVE | NEGATIVE:
                root, slope = Fraction(-side[0]) / side[1], 1 if side[1] > 0 else -1
                low = low if -slope in signs else max(low, root)
                high = high if slope in signs else min(high, root)
            elif len(side) >= 2:
                self._inner.append((side, signs))
        self._low, self._high = low, high
        self._ends = [x for x in {low, high} if all(sign_at(p, x) in signs for p, signs in sides)]

    def signs(self, polynomial: Coefficients) -> Signs:
        """The signs that a polynomial, which is not zero, takes there."""
        found = {sign_at(polynomial, end) for end in self._ends}
        if self._low < self._high and not self._inner and len(polynomial) <= 2:
            at_ends = {sign_at(polynomial, end) for end in (self._low, self._high)} - {0}
            found |= ANY_SIGN if len(at_ends) == 2 else at_ends
        elif self._low < self._high:
            polynomials = [polynomial, *(side for side, _ in self._inner)]
            for own, *others in sign_patterns(polynomials, self._low, self._high):
                if all(sign in signs for sign, (_, signs) in zip(others, self._inner)):
                    found.add(own)
        return frozenset(found)


def _times(first: Iterable[int], second: Iterable[int]) -> Signs:
    return frozenset(x * y for y in second for x in first)


def _is_constant(polynomial: Polynomial) -> bool:
    return not any(polynomial.coefficients)


def _direction(polynomial: Polynomial) -> tuple[Hashable, int]:
    """What all multiples of a polynomial have in common, and the sign of this one among them."""
    monomials, coefficients = zip(*sorted(polynomial.coefficients.items()))
    sign = 1 if coefficients[0] > 0 else -1
    return (monomials, tuple(sign * x for x in direction(coefficients))), sign


def _coefficients(polynomial: Polynomial) -> Coefficients:
    """Of a polynomial that has at most one unknown."""
    by_degree = {len(monomial): x for monomial, x in polynomial.coefficients.items()}
    return [by_degree.get(degree, 0) for degree in range(max(by_degree, default=-1) + 1)]
