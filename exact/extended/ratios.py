"""The extremes of a ratio of polynomials in q = 1 - p, for p in an interval without 0."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from math import inf
from typing import Any, NamedTuple

from flint import fmpq_poly

from exact.core.display import Block, Displayable, Inline, Paragraph
from exact.polynomials.algebraic import Algebraic, real_roots, to_fmpq


@dataclass(frozen=True, repr=False)
class Extremum(Displayable):
    """An infimum or supremum over p: its `value`, whether a member has it, and `at` which p.

    If it is not `attained`, it is the limit as p tends to `at`. Each number is a Fraction if it is
    rational, and otherwise SymPy's radical or `CRootOf`; an unbounded value is ±`math.inf`.

    >>> Extremum(Fraction(1, 6), False, Fraction(0))
    1/6, not attained: the limit as p tends to 0
    """

    value: Any
    attained: bool
    at: Any

    def formula(self) -> Inline:
        where = (
            ", attained at p = " if self.attained else ", not attained: the limit as p tends to "
        )
        return [self.value, where, self.at]

    def describe(self) -> Iterable[Block]:
        yield Paragraph(self.formula())


class Ratio(NamedTuple):
    """Two of FLINT's polynomials in q. It is defined where the second is not zero."""

    top: Any
    bottom: Any

    def is_defined(self, low: Fraction, high: Fraction) -> bool:
        """Whether it is defined for some p in the interval."""
        return bool(self.bottom(to_fmpq(1 - low)) if low == high else self.bottom)

    def expression(self) -> Any:
        """As SymPy's expression in p."""
        from sympy import Add, Rational, Symbol

        q = 1 - Symbol("p")
        top, bottom = (
            Add(*(Rational(int(c.p), int(c.q)) * q**k for k, c in enumerate(x.coeffs()) if c))
            for x in self._reduced()
        )
        return top / bottom

    def extremum(self, sign: int, low: Fraction, high: Fraction) -> Extremum:
        """The infimum (`sign` 1) or the supremum (-1), for p from `low` to `high`."""
        top, bottom = self._reduced()
        top, ends = sign * top, [Algebraic.of(1 - high), Algebraic.of(1 - low)]
        for pole in _roots_between(bottom, ends):
            if _falls_at(top * bottom, pole, ends):
                return Extremum(-sign * inf, False, (1 - pole).exact())
        slope = top.derivative() * bottom - top * bottom.derivative()
        inner = _roots_between(slope, ends) if slope else self._grid(ends)
        found = [
            (q.value_of(top) / divisor, q == 1 or not q.value_of(self.bottom), q)
            for q in (*ends, *inner)
            if (divisor := q.value_of(bottom))
        ]
        _, is_limit, q = min(found, key=lambda candidate: candidate[:2])
        return Extremum(q.ratio(sign * top, bottom).exact(), not is_limit, (1 - q).exact())

    def _reduced(self) -> tuple[Any, Any]:
        common = self.top.gcd(self.bottom)
        return self.top // common, self.bottom // common

    def _grid(self, ends: list[Algebraic]) -> Iterator[Algebraic]:
        """More points than the divisor has roots, so that a constant is attained at one."""
        parts = self.bottom.degree() + 2
        return (ends[0] + (ends[1] - ends[0]) * Fraction(k, parts) for k in range(1, parts))


def polynomial(terms: Iterable[tuple[int, Any]]) -> Any:
    """The sum of the coefficients times q to the exponents."""
    total = fmpq_poly([])
    for exponent, coefficient in terms:
        total[exponent] += to_fmpq(coefficient)
    return total


def _roots_between(function: Any, ends: list[Algebraic]) -> list[Algebraic]:
    return [root for root in real_roots(function) if ends[0] <= root <= ends[1]]


def _falls_at(signs: Any, pole: Algebraic, ends: list[Algebraic]) -> bool:
    """Whether a polynomial is negative just beside one of its roots, inside the interval."""
    order = 0
    while not (leading := pole.value_of(signs).sign()):
        signs, order = signs.derivative(), order + 1
    return (leading < 0 and pole < ends[1]) or (leading * (-1) ** order < 0 and pole > ends[0])
