"""What FLINT leaves to do for its polynomials in several variables, with rational coefficients."""

from collections.abc import Sequence
from fractions import Fraction
from math import prod

from flint import fmpq_mpoly, fmpq_mpoly_ctx, fmpq_poly

from exact.polynomials.algebraic import Algebraic, Real, as_fraction


def ring_of(variables: int) -> fmpq_mpoly_ctx:
    """The polynomials in so many variables, with monomials in the order of their degrees."""
    return fmpq_mpoly_ctx.get(("x", variables), "deglex")


def coefficients(polynomial: fmpq_mpoly, variable: int) -> list[fmpq_mpoly]:
    """The coefficients of the powers of one variable, from the constant up."""
    x = polynomial.context().gen(variable)
    rest, constant = divmod(polynomial, x)
    found = [constant]
    while rest:
        rest, constant = divmod(rest, x)
        found.append(constant)
    return found


def univariate(polynomial: fmpq_mpoly) -> fmpq_poly:
    """A polynomial in which at most one variable occurs."""
    result = fmpq_poly()
    for powers, coefficient in zip(polynomial.monoms(), polynomial.coeffs()):
        result[max(powers)] = coefficient
    return result


def value_at(polynomial: fmpq_mpoly, point: Sequence[Real]) -> Real:
    """The exact value, at a point whose irrational coordinates lie in one field."""
    if Algebraic not in map(type, point):
        return polynomial(*point)
    terms = (
        prod((x ** int(k) for x, k in zip(point, powers) if k), start=Algebraic.of(coefficient))
        for powers, coefficient in polynomial.terms()
    )
    return sum(terms, Algebraic.of(0))


def written_polynomial(polynomial: fmpq_mpoly) -> list[list[Fraction | int]]:
    """For a certificate: a list of monomials, each a coefficient followed by its variables."""
    return [
        [as_fraction(x), *(k for k, power in enumerate(powers) if power for _ in range(power))]
        for powers, x in polynomial.terms()
    ]
