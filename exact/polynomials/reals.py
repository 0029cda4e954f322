"""Signs and roots in one variable, where a number is `Algebraic` only if it is irrational."""

from __future__ import annotations

from flint import fmpq, fmpq_poly

from exact.polynomials.algebraic import Algebraic, Real, real_roots


def sign_of(number: Real) -> int:
    """-1, 0 or 1."""
    if isinstance(number, Algebraic):
        return number.sign()
    return 1 if number > 0 else -1 if number else 0


def sign_at(polynomial: fmpq_poly, point: Real) -> int:
    """The sign of a polynomial at a point."""
    return sign_of(
        point.value_of(polynomial) if isinstance(point, Algebraic) else polynomial(point)
    )


def roots_of(polynomial: fmpq_poly) -> list[Real]:
    """The distinct real roots in increasing order; none for a constant, even zero."""
    if polynomial.degree() <= 1:
        return [-polynomial[0] / polynomial[1]] if polynomial[1] else []
    return [x.polynomial[0] if x.is_rational() else x for x in real_roots(polynomial)]


def enclosure(number: Real, bits: int = 32) -> tuple[fmpq, fmpq]:
    """An interval around a number, at most 2^-bits wide."""
    return number.enclosure(bits) if isinstance(number, Algebraic) else (number, number)


def inner_rationals(low: Real, high: Real) -> tuple[fmpq, fmpq]:
    """The ends of a rational interval of positive length within one from `low` up to `high`."""
    bits = 32
    while enclosure(low, bits)[1] >= enclosure(high, bits)[0]:
        bits *= 2
    return enclosure(low, bits)[1], enclosure(high, bits)[0]


def between(low: Real, high: Real) -> fmpq:
    """A rational with a short denominator, strictly between a number and a greater one."""
    start, end = inner_rationals(low, high)
    scale = 2 ** (4 / (end - start)).floor().bit_length()
    return fmpq(((start + end) / 2 * scale).floor(), scale)
