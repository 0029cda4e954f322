"""Solving polynomial equations exactly, near a solution that is known to many digits.

Pseudo-division removes one unknown after another, and the digits say which factor to keep. Like a
guess from the digits alone, the result proves nothing until it is verified.
"""

from collections.abc import Sequence

from flint import fmpq, fmpq_mpoly

from exact.core.errors import LimitError
from exact.polynomials.algebraic import MAX_DEGREE, Algebraic, real_roots
from exact.polynomials.multivariate import coefficients, univariate
from polyhedra.time_limits import check_time

MOST_FIELD_BITS = 2_500_000
"""About the length of a number in the largest field that is of use: the square of the degree
times the bits of a coefficient of the minimal polynomial."""
MOST_POLYNOMIAL_BITS = 1_000_000
"""A longer polynomial would stall a single call to FLINT."""


def solved(
    equations: Sequence[fmpq_mpoly], near: Sequence[fmpq], count: int, bits: int
) -> list[Algebraic] | None:
    """The first `count` unknowns, one or two, if the first generates the field of the second.

    A `LimitError` says that the field is too large to compute in.
    """
    pivots = _triangular(equations, near, bits)
    if any(unknown not in pivots for unknown in range(count)):
        return None
    minimal = univariate(pivots[0])
    degree, height = minimal.degree(), minimal.numer().height_bits()
    if degree > MAX_DEGREE or degree**2 * height > MOST_FIELD_BITS:
        raise LimitError(f"the solution lies in a field of degree {degree}")
    roots = sorted(real_roots(minimal), key=lambda x: abs(x.enclosure(bits)[0] - near[0]))
    if not roots or count == 1:
        return roots[:1] or None
    if pivots[1].degrees()[1] > 1:
        return None
    level, slope = (roots[0].value_of(univariate(x)) for x in coefficients(pivots[1], 1))
    return [roots[0], -level / slope] if slope else None


def _triangular(
    equations: Sequence[fmpq_mpoly], near: Sequence[fmpq], bits: int
) -> dict[int, fmpq_mpoly]:
    """For each unknown, an equation that has no later ones; none at all if the work is too much."""
    pending, pivots = [_vanishing_factor(x, near, bits) for x in equations], {}
    for unknown in reversed(range(len(near))):
        while None not in pending:
            check_time()
            having = _having(pending, unknown)
            if len(having) <= 1:
                break
            pending.remove(having[1])
            if rest := _pseudo_remainder(having[1], having[0], unknown):
                pending.append(_vanishing_factor(rest, near, bits))
        if None in pending:
            return {}
        if having:
            pending.remove(having[0])
            pivots[unknown] = having[0]
    return pivots


def _having(polynomials: Sequence[fmpq_mpoly], unknown: int) -> list[fmpq_mpoly]:
    """Those in which an unknown occurs, simplest first."""
    having = (x for x in polynomials if x.degrees()[unknown] > 0)
    return sorted(having, key=lambda x: (x.degrees()[unknown], len(x)))


def _pseudo_remainder(dividend: fmpq_mpoly, divisor: fmpq_mpoly, unknown: int) -> fmpq_mpoly:
    x, lows = divisor.context().gen(unknown), coefficients(divisor, unknown)
    while dividend.degrees()[unknown] >= divisor.degrees()[unknown]:
        highs = coefficients(dividend, unknown)
        dividend = lows[-1] * dividend - highs[-1] * x ** (len(highs) - len(lows)) * divisor
    return dividend


def _vanishing_factor(polynomial: fmpq_mpoly, near: Sequence[fmpq], bits: int) -> fmpq_mpoly | None:
    """The irreducible factor that seems to vanish at the solution, or None."""
    if sum(x.height_bits() for x in polynomial.coeffs()) > MOST_POLYNOMIAL_BITS:
        return None
    for factor, _ in polynomial.factor()[1]:
        if abs(factor(*near)) * 2 ** (bits // 2) < max(map(abs, factor.coeffs())):
            return factor
    return None
