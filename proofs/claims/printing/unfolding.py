"""Definitions written out for a reader, and fractions of polynomials in lowest terms."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING

from polyhedra.numbers import rational
from proofs.claims import nodes
from proofs.claims.nodes import Call, Node, call
from proofs.claims.polynomials import Monomial, Polynomial, monomial_of
from proofs.claims.translation import Translation

if TYPE_CHECKING:
    from flint import fmpq_mpoly


def unfolded(node: Node) -> Node:
    """The same number, without variances, covariances or conditions under P."""
    match node:
        case Call("P" | "E" as name, (gamble,), Node() as given):
            both = nodes.And((gamble, given)) if nodes.is_event(gamble) else given * gamble
            return nodes.Quotient(call(name, both), call("P", given))
        case Call("var", (gamble,), given):
            mean = call("E", gamble, given)
            return unfolded(call("E", _square(gamble), given) - _square(mean))
        case Call("cov", (first, second), given):
            means = call("E", first, given) * call("E", second, given)
            return unfolded(call("E", first * second, given) - means)
        case Call():
            return node
    return nodes.rebuilt(node, unfolded)


def _square(node: Node) -> Node:
    return nodes.Power(node, nodes.number(2))


def constant_of(translation: Translation, symbol: int | str) -> Fraction | None:
    """The value of a term that bounds a constant."""
    if isinstance(symbol, str) or translation.terms[symbol].kind not in ("lower", "regular"):
        return None
    gamble = translation.terms[symbol].signed
    return gamble.constant if gamble.is_scalar() and not gamble.degree else None


def cancelled(top: Polynomial, bottom: Polynomial) -> tuple[Polynomial, Polynomial]:
    """A fraction of polynomials, without their common factor."""
    symbols = symbols_in([top, bottom])
    first, second = in_flint(top, symbols), in_flint(bottom, symbols)
    common = first.gcd(second)
    common *= (second / common).leading_coefficient()
    return _from_flint(first / common, symbols), _from_flint(second / common, symbols)


def factors(polynomial: Polynomial) -> tuple[Fraction, list[tuple[Polynomial, int]]]:
    """A coefficient, and the irreducible factors with their multiplicities."""
    symbols = symbols_in([polynomial])
    coefficient, found = in_flint(polynomial, symbols).factor()
    return rational(coefficient), [(_from_flint(x, symbols), int(n)) for x, n in found]


def symbols_in(polynomials: Iterable[Polynomial]) -> list[int | str]:
    """The gambles, and then the terms."""
    found = {k for polynomial in polynomials for monomial in polynomial for k in monomial}
    return sorted(found, key=lambda k: (isinstance(k, int), k))


def in_flint(polynomial: Polynomial, symbols: Sequence[int | str]) -> fmpq_mpoly:
    """In the ring of these symbols."""
    from flint import fmpq

    from exact.polynomials.multivariate import ring_of

    return ring_of(len(symbols)).from_dict(
        {tuple(map(m.count, symbols)): fmpq(*x.as_integer_ratio()) for m, x in polynomial.items()}
    )


def _from_flint(polynomial: fmpq_mpoly, symbols: Sequence[int | str]) -> Polynomial:
    def monomial(powers: Sequence[int]) -> Monomial:
        return monomial_of((k for k, n in zip(symbols, powers) for _ in range(int(n))))

    return Polynomial((monomial(powers), rational(x)) for powers, x in polynomial.terms())
