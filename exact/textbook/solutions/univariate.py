"""Polynomials in one variable: their factors, and their extremes on an interval."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import pairwise
from math import factorial, prod

from flint import fmpq_poly

from exact.core import notation
from exact.core.assessments import LOWER
from exact.core.display import Block, Inline, Math, Table, joined, plain
from exact.core.mathematics import MATHJAX
from exact.core.symbols import math
from exact.polynomials.algebraic import Algebraic, as_fraction, real_roots, to_fmpq
from exact.textbook.solutions.prose import LEAST, decimal, fraction, in_words, power, say

VARIABLE = fmpq_poly([0, 1])
HIGHEST_DEGREE = 6
"""Nobody would work with a polynomial of a higher degree by hand."""


def interpolated(values: Sequence[Fraction]) -> fmpq_poly | None:
    """The polynomial with these values at 0, 1, 2 and so on, if its degree is low."""
    polynomial = fmpq_poly()
    for degree in range(HIGHEST_DEGREE + 1):
        falling = prod((VARIABLE - k for k in range(degree)), start=fmpq_poly([1]))
        polynomial += falling * to_fmpq(values[0] / factorial(degree))
        values = [after - before for before, after in pairwise(values)]
        if not any(values):
            return polynomial
    return None


def expanded(polynomial: fmpq_poly, symbol: Inline) -> Inline:
    """In powers, beginning with a positive term if there is one at either end."""
    coefficients = enumerate(map(as_fraction, polynomial.coeffs()))
    terms = [(x, power(symbol, k) if k else None) for k, x in coefficients if x]
    return notation.combination(terms[::-1] if terms and terms[-1][0] > 0 else terms)


def factored(polynomial: fmpq_poly, symbol: Inline, middle: Fraction = Fraction(1, 2)) -> Inline:
    """As a product over a whole number. Factors are positive at the `middle` of the range, as in
    θ(1 - θ); one that is 0 there takes the sign of the product."""
    content, found = polynomial.factor()
    scale, factors = as_fraction(content), []
    for factor, exponent in sorted(found, key=lambda x: (x[0](to_fmpq(middle)) == 0, abs(x[0][0]))):
        height = factor(to_fmpq(middle))
        if height < 0 or (height == 0 and scale < 0 and exponent % 2):
            factor, scale = -factor, scale * (-1) ** exponent
        factors.append((factor, exponent))
    if not factors:
        return scale
    is_alone = len(factors) == 1 and factors[0][1] == 1 and scale.numerator == 1
    written = [
        power(
            expanded(x, symbol) if is_alone or x == VARIABLE else math("(@)", expanded(x, symbol)),
            k,
        )
        for x, k in sorted(factors, key=lambda x: x[0] != VARIABLE)
    ]
    top = notation.combination([(scale.numerator, joined(written, notation.BESIDE))])
    return top if scale.denominator == 1 else fraction(top, scale.denominator)


def is_plainly_never_negative(polynomial: fmpq_poly) -> bool:
    """Whether its factors show that it has one sign on [0, 1]: each is a square, has degree 1 and
    no root inside, or has degree 2 and no root at all."""

    def keeps_sign(factor: fmpq_poly) -> bool:
        if factor.degree() == 1:
            return bool(factor(0) * factor(1) >= 0)
        return bool(factor.degree() == 2 and factor[1] ** 2 < 4 * factor[0] * factor[2])

    return all(exponent % 2 == 0 or keeps_sign(x) for x, exponent in polynomial.factor()[1])


def with_decimal(number: Algebraic) -> Inline:
    """Exactly if it needs at most a square root, and a page then adds its decimal; or else to four
    places."""
    if number.is_rational():
        return as_fraction(number.polynomial[0])
    if is_shown_exactly(number):
        from sympy import together

        return math("@", [together(number.exact())])
    return decimal(number.bracket("1e-9")[0])


def shown(number: Algebraic) -> Inline:
    """The same without the decimal."""
    written = with_decimal(number)
    return written if number.is_rational() else Math(plain(written), MATHJAX.inline(written))


def is_shown_exactly(number: Algebraic) -> bool:
    """Whether `shown` does not round it."""
    return number.is_rational() or bool(number.root().polynomial.degree() == 2)


class Extreme:
    """The least or greatest value of a ratio on an interval: at an end, or at a stationary point.

    The denominator is positive inside the interval, and at the ends once common factors are gone.
    """

    def __init__(
        self, top: fmpq_poly, bottom: fmpq_poly, ends: Sequence[Fraction], sign: int
    ) -> None:
        common = top.gcd(bottom)
        self.top, self.bottom, self.sign = top // common, bottom // common, sign
        self.slope = self.top.derivative() * self.bottom - self.top * self.bottom.derivative()
        low, high = map(Algebraic.of, sorted(ends))
        roots = real_roots(self.slope) if self.slope.degree() > 0 else []
        self.stationary = [x for x in roots if low < x < high]
        self.values = {x: x.ratio(self.top, self.bottom) for x in (low, *self.stationary, high)}
        self.point = (min if sign == LOWER else max)(self.values, key=self.values.__getitem__)
        self.value = self.values[self.point]

    def blocks(self, symbol: Inline, name: Inline) -> Iterator[Block]:
        """The derivative, and the values to compare, of the function with this name."""
        low, *_, high = self.values
        if self.slope.is_zero():
            yield say("This does not depend on $@$.", symbol)
            return
        is_polynomial = self.bottom.degree() == 0
        slope = self.slope / self.bottom**2 if is_polynomial else self.slope
        lead = "Its derivative is" if is_polynomial else "Its derivative has the sign of"
        interval = math("(@, @)", shown(low), shown(high))
        trend = "positive" if self.values[low] < self.values[high] else "negative"
        if slope.degree() == 0 and not is_polynomial:
            yield say("Its derivative is @ on $@$.", trend, interval)
            return
        yield say("@ $@$,", lead, factored(slope, symbol))
        if not self.stationary:
            yield say("which is @ on $@$.", trend, interval)
            return
        roots = (
            math("@ @ @", symbol, math("=" if is_shown_exactly(x) else r"\approx"), shown(x))
            for x in self.stationary
        )
        yield say("which vanishes in $@$ only at @:", interval, in_words(roots))
        yield Table(
            [symbol, *map(shown, self.values)], [[name, *map(with_decimal, self.values.values())]]
        )

    def conclusion(self, symbol: Inline) -> Block:
        """Where the extreme is."""
        relation = math("=" if is_shown_exactly(self.point) else r"\approx")
        return say("It is @ at $@ @ @$.", LEAST[self.sign], symbol, relation, shown(self.point))
