"""Polynomials in the parameters: their box, their factors and values, and equations among them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple, TypeAlias

from flint import fmpq, fmpq_mpoly, fmpz

from exact.polynomials.algebraic import Real, to_fmpq
from exact.polynomials.multivariate import coefficients, ring_of, value_at
from exact.polynomials.reals import sign_of

Polynomial: TypeAlias = fmpq_mpoly
Point: TypeAlias = "tuple[Real, ...]"
"""A value for each parameter. Those that are irrational lie in one field."""


class Box:
    """A closed interval for each parameter, and the polynomials in them."""

    def __init__(self, ranges: Sequence[tuple[Fraction, Fraction]]) -> None:
        self.ranges = ranges
        self.ends = [(to_fmpq(low), to_fmpq(high)) for low, high in ranges]
        self.size = len(ranges)
        self.ring = ring_of(self.size)
        self.variables = self.ring.gens()
        self.zero, self.one = self.ring.constant(0), self.ring.constant(1)

    @cached_property
    def faces(self) -> list[tuple[Polynomial, Polynomial]]:
        """For each parameter, the two polynomials that are not negative on its interval."""
        return [
            (primitive(x - low), primitive(high - x))
            for x, (low, high) in zip(self.variables, self.ends)
        ]

    def on_unit_cube(self, polynomial: Polynomial) -> Polynomial:
        """The polynomial in coordinates that run from 0 to 1."""
        return polynomial if self._is_unit else polynomial.compose(*self._stretches)

    def from_unit_cube(self, shares: Sequence[fmpq]) -> tuple[fmpq, ...]:
        """The point that has those coordinates."""
        return tuple(shares if self._is_unit else (x(*shares) for x in self._stretches))

    def is_plainly_positive(self, polynomial: Polynomial) -> bool:
        """Whether the value at the lowest corner outweighs all that the other terms take away."""
        terms = self.on_unit_cube(polynomial).terms()
        return bool(sum(x for powers, x in terms if x < 0 or not any(powers)) > 0)

    @cached_property
    def _is_unit(self) -> bool:
        return all(low == 0 and high == 1 for low, high in self.ranges)

    @cached_property
    def _stretches(self) -> list[Polynomial]:
        return [low + (high - low) * x for x, (low, high) in zip(self.variables, self.ends)]


class Equation(NamedTuple):
    """The parameter number `variable` is `numerator / denominator`, and the latter is positive."""

    variable: int
    numerator: Polynomial
    denominator: Polynomial

    @property
    def polynomial(self) -> Polynomial:
        """What the equation sets to zero."""
        return self.denominator * self.numerator.context().gen(self.variable) - self.numerator

    def substituted(self, polynomials: Sequence[Polynomial]) -> Sequence[Polynomial]:
        """Polynomials without the variable, all times the one power of the denominator that it
        takes to keep them polynomials."""
        variable, top, bottom = self
        if top.is_constant() and bottom.is_one():
            values = {variable: top.leading_coefficient()}
            return [polynomial.subs(values) for polynomial in polynomials]
        degree = max(int(polynomial.degrees()[variable]) for polynomial in polynomials)
        if degree <= 0:
            return polynomials
        powers = [top**k * bottom ** (degree - k) for k in range(degree + 1)]
        return [inner(coefficients(x, variable), powers) for x in polynomials]


def key(polynomial: Polynomial) -> str:
    """The same text for all positive multiples of a polynomial that is not zero."""
    return str(polynomial / abs(polynomial.leading_coefficient()))


def primitive(polynomial: Polynomial) -> Polynomial:
    """The positive multiple with the smallest whole coefficients."""
    return polynomial / content(polynomial.coeffs()) if polynomial else polynomial


def content(numbers: Iterable[fmpq]) -> fmpq:
    """The greatest number of which all these are whole multiples."""
    top, bottom = fmpz(0), fmpz(1)
    for number in numbers:
        top, bottom = top.gcd(number.p), bottom.lcm(number.q)
    return fmpq(top, bottom)


def factors(polynomial: Polynomial) -> list[tuple[Polynomial, int]]:
    """The irreducible factors, with positive leading coefficients, and their powers."""
    if polynomial.total_degree() == 1:
        return [(primitive(polynomial / polynomial.leading_coefficient()), 1)]
    found = polynomial.factor()[1]
    return [(primitive(x / x.leading_coefficient()), int(power)) for x, power in found]


def without_common_factor(polynomials: Sequence[Polynomial]) -> list[Polynomial]:
    """The polynomials over their greatest common divisor. One of them is not zero."""
    common, *others = sorted(filter(None, polynomials), key=len)
    for other in others:
        if common.is_constant():
            break
        common = common.gcd(other)
    return list(polynomials) if common.is_one() else [x / common for x in polynomials]


def inner(first: Sequence[Polynomial], second: Sequence[Polynomial | int]) -> Polynomial:
    """The sum of the products, as far as both go."""
    total = first[0] * second[0]
    for x, y in zip(first[1:], second[1:]):
        if y:
            total += x * y
    return total


def degrees(polynomial: Polynomial) -> tuple[int, ...]:
    """The degree in each parameter, of a polynomial that is not zero."""
    return tuple(map(int, polynomial.degrees()))


def sign_at(polynomial: Polynomial, point: Point) -> int:
    """The exact sign: -1, 0 or 1."""
    return sign_of(value_at(polynomial, point))
