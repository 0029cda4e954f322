"""Definitions written out for a reader, and fractions of polynomials in lowest terms."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from typing import TYPE_CHECKING

from polyhedra.numbers import rational
from proofs.claims import nodes
from proofs.claims.nodes import Call, Node, call
from proofs.claims.polynomials import Polynomial, terms_in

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


def cancelled(top: Polynomial, bottom: Polynomial) -> tuple[Polynomial, Polynomial]:
    """A fraction of polynomials in the terms, without their common factor."""
    numbers = terms_in([top, bottom])
    first, second = _in_flint(top, numbers), _in_flint(bottom, numbers)
    common = first.gcd(second)
    common *= (second / common).leading_coefficient()
    return _from_flint(first / common, numbers), _from_flint(second / common, numbers)


def factors(polynomial: Polynomial) -> tuple[Fraction, list[tuple[Polynomial, int]]]:
    """A coefficient, and the irreducible factors with their multiplicities."""
    numbers = terms_in([polynomial])
    coefficient, found = _in_flint(polynomial, numbers).factor()
    return rational(coefficient), [(_from_flint(x, numbers), int(n)) for x, n in found]


def _in_flint(polynomial: Polynomial, numbers: Sequence[int]) -> fmpq_mpoly:
    from flint import fmpq, fmpq_mpoly_ctx

    ring = fmpq_mpoly_ctx.get(("x", len(numbers)), "deglex")
    return ring.from_dict(
        {tuple(map(m.count, numbers)): fmpq(*x.as_integer_ratio()) for m, x in polynomial.items()}
    )


def _from_flint(polynomial: fmpq_mpoly, numbers: Sequence[int]) -> Polynomial:
    return Polynomial(
        (
            tuple(sorted((k for k, n in zip(numbers, powers) for _ in range(int(n))), key=str)),
            rational(x),
        )
        for powers, x in polynomial.terms()
    )
