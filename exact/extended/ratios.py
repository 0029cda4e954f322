"""The extremes of a ratio of polynomials in q = 1 - p, for p in an interval without 0."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from math import inf
from typing import TYPE_CHECKING, NamedTuple

from flint import fmpq_poly

from exact.core.display import Block, Displayable, Inline, Paragraph
from exact.models import Real
from exact.polynomials.algebraic import to_fmpq
from exact.polynomials.rational_functions import RationalFunction

if TYPE_CHECKING:
    from sympy import Expr


@dataclass(frozen=True, repr=False)
class Extremum(Displayable):
    """An infimum or supremum over p: its `value`, whether a member has it, and `at` which p.

    If it is not `attained`, it is the limit as p tends to `at`. Each number is a Fraction if it is
    rational, and otherwise SymPy's radical or `CRootOf`; an unbounded value is ±`math.inf`.

    >>> Extremum(Fraction(1, 6), False, Fraction(0))
    1/6, not attained: the limit as p tends to 0
    """

    value: Real | float
    attained: bool
    at: Real

    def formula(self) -> Inline:
        """The value, and where it is attained or approached."""
        where = (
            ", attained at p = " if self.attained else ", not attained: the limit as p tends to "
        )
        return [self.value, where, self.at]

    def describe(self) -> Iterable[Block]:
        yield Paragraph(self.formula())


class ConditionalValue(NamedTuple):
    """The quotient of two polynomials in q. It is defined where the second is not zero, so
    a common factor is kept."""

    top: fmpq_poly
    bottom: fmpq_poly

    def is_defined(self, low: Fraction, high: Fraction) -> bool:
        """Whether it is defined for some p in the interval."""
        return bool(self.bottom(to_fmpq(1 - low)) if low == high else self.bottom)

    def expression(self) -> Expr:
        """As SymPy's expression in p."""
        from sympy import Add, Rational, Symbol

        q = 1 - Symbol("p")
        common = self.top.gcd(self.bottom)
        top, bottom = (
            Add(*(Rational(int(c.p), int(c.q)) * q**k for k, c in enumerate(x.coeffs()) if c))
            for x in (self.top // common, self.bottom // common)
        )
        return top / bottom

    def extremum(self, sign: int, low: Fraction, high: Fraction) -> Extremum:
        """The infimum (`sign` 1) or the supremum (-1), for p from `low` to `high`."""
        function = RationalFunction.of(sign * self.top, self.bottom)
        excluded = self.bottom * fmpq_poly([-1, 1])
        least, is_attained, q = function.infimum(1 - high, 1 - low, excluded)
        value = -sign * inf if least is None else (sign * least).exact()
        return Extremum(value, is_attained, (1 - q).exact())


def polynomial(terms: Iterable[tuple[int, Fraction | int]]) -> fmpq_poly:
    """The sum of the coefficients times q to the exponents."""
    total = fmpq_poly([])
    for exponent, coefficient in terms:
        total[exponent] += to_fmpq(coefficient)
    return total
