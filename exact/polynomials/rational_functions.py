"""Quotients of polynomials in one variable: their arithmetic, their signs and their infima."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from flint import fmpq_poly

from exact.polynomials.algebraic import Algebraic, Real, real_roots, to_fmpq
from exact.polynomials.reals import sign_at


class Infimum(NamedTuple):
    """The `value` is taken `at` a point, or else is the limit there. None is minus infinity."""

    value: Algebraic | None
    is_attained: bool
    at: Algebraic


class RationalFunction(NamedTuple):
    """A quotient of polynomials in lowest terms, with a monic denominator. Make one with `of`.

    >>> RationalFunction.of(fmpq_poly([-1, 0, 1]), fmpq_poly([2, 2]))
    RationalFunction(numerator=1/2*x + (-1/2), denominator=1)
    """

    numerator: fmpq_poly
    denominator: fmpq_poly

    @classmethod
    def of(cls, numerator: fmpq_poly, denominator: fmpq_poly) -> RationalFunction:
        """The quotient, with common factors cancelled."""
        common = numerator.gcd(denominator) * denominator.leading_coefficient()
        return cls(numerator // common, denominator // common)

    def scaled(self, factor: Fraction | int) -> RationalFunction:
        """A multiple."""
        numerator = self.numerator * to_fmpq(factor)
        return RationalFunction(numerator, self.denominator if factor else fmpq_poly([1]))

    def plus(self, other: RationalFunction) -> RationalFunction:
        """The sum."""
        numerator = self.numerator * other.denominator + other.numerator * self.denominator
        return self.of(numerator, self.denominator * other.denominator)

    def sign_at(self, point: Real) -> int:
        """The sign at a point, which is 0 at a pole too."""
        return sign_at(self.numerator, point) * sign_at(self.denominator, point)

    def agrees(self, other: RationalFunction, point: Real) -> bool:
        """Whether the other is defined at this point, and equal to this one there."""
        is_defined = sign_at(other.denominator, point) != 0
        return is_defined and sign_at(self.plus(other.scaled(-1)).numerator, point) == 0

    def infimum(self, low: Fraction, high: Fraction, excluded: fmpq_poly) -> Infimum:
        """The infimum on a closed interval without the roots of `excluded`, which leave a point.

        >>> x = fmpq_poly([0, 1])
        >>> RationalFunction.of(x * x, x).infimum(Fraction(0), Fraction(1), excluded=x)
        Infimum(value=0, is_attained=False, at=0)
        """
        top, bottom = self
        ends = Algebraic.of(low), Algebraic.of(high)
        for pole in _roots_between(bottom, *ends):
            if _is_negative_beside(top * bottom, pole, *ends):
                return Infimum(None, False, pole)
        slope = top.derivative() * bottom - top * bottom.derivative()
        # A constant is attained at one of more points than are excluded.
        inner = _roots_between(slope, *ends) if slope else _grid(*ends, excluded.degree() + 1)
        candidates = [
            (x.value_of(top) / x.value_of(bottom), not x.value_of(excluded), x)
            for x in (*ends, *inner)
            if x.value_of(bottom)
        ]
        _, is_limit, point = min(candidates, key=lambda candidate: candidate[:2])
        return Infimum(point.ratio(top, bottom), not is_limit, point)


def _grid(low: Algebraic, high: Algebraic, count: int) -> Iterator[Algebraic]:
    return (low + (high - low) * Fraction(k + 1, count + 1) for k in range(count))


def _roots_between(polynomial: fmpq_poly, low: Algebraic, high: Algebraic) -> list[Algebraic]:
    return [root for root in real_roots(polynomial) if low <= root <= high]


def _is_negative_beside(
    polynomial: fmpq_poly, root: Algebraic, low: Algebraic, high: Algebraic
) -> bool:
    """Whether a polynomial is negative just beside one of its roots, inside the interval."""
    order = 0
    while root.value_of(polynomial).sign() == 0:
        polynomial, order = polynomial.derivative(), order + 1
    on_the_right = root.value_of(polynomial).sign()
    on_the_left = on_the_right * (-1) ** order
    return (on_the_right < 0 and root < high) or (on_the_left < 0 and root > low)
