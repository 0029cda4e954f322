"""Whether a printed number is zero given some equations, where that is no linear question."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import reduce
from math import prod

from flint import fmpq_mpoly, fmpz_mpoly, fmpz_mpoly_ctx, fmpz_mpoly_vec

from proofs.claims.nodes import Node
from proofs.claims.printing.meanings import Meaning, Unverified, fraction_of, leaves_of
from proofs.claims.printing.unfolding import in_flint, symbols_in

GROEBNER_LIMITS = 80, 3000, 400
"""The most polynomials in a basis, monomials in each, and bits in a coefficient."""


def fractions(meaning: Meaning, numbers: Sequence[Node]) -> list[tuple[fmpq_mpoly, fmpq_mpoly]]:
    """Some numbers in lowest terms, over one ring."""
    leaves = {x: meaning.leaf(x) for node in numbers for x in leaves_of(node)}
    symbols = symbols_in(x for pair in leaves.values() for x in pair)
    values = {x: (in_flint(a, symbols), in_flint(b, symbols)) for x, (a, b) in leaves.items()}
    return [_lowest(*fraction_of(x, values.__getitem__, _lowest)) for x in numbers]


def is_in_ideal(meaning: Meaning, number: Node, equations: Sequence[Node]) -> bool:
    """By substitution, then by division, and at last by a Gröbner basis."""
    value, *zeros = (top for top, _ in fractions(meaning, [number, *equations]))
    reduced = modulo(zeros)
    value, others = reduced(value), [x for x in map(reduced, zeros) if x]
    if not value or not others:
        return not value
    whole = _whole(value)
    basis = fmpz_mpoly_vec([*map(_whole, others)], whole.context())
    if not whole.reduction_primitive_part(basis):
        return True
    return not whole.reduction_primitive_part(basis.buchberger_naive(GROEBNER_LIMITS)[0])


def fewest(
    meaning: Meaning, number: Node, equations: Sequence[Node], free: Sequence[Node]
) -> list[int]:
    """The places of few linear equations by which, with the `free` ones, a number is zero."""
    value, *zeros = (top for top, _ in fractions(meaning, [number, *equations, *free]))
    kept = list(range(len(equations)))
    for place in reversed(range(len(equations))):
        others = [zeros[k] for k in kept if k != place]
        if not modulo([*zeros[len(equations) :], *others])(value):
            kept.remove(place)
    return kept


def modulo(zeros: Sequence[fmpq_mpoly]) -> Callable[[fmpq_mpoly], fmpq_mpoly]:
    """What is left of a polynomial once each linear one of these is solved for an unknown."""
    solved: list[fmpq_mpoly] = []

    def reduced(polynomial: fmpq_mpoly) -> fmpq_mpoly:
        return reduce(lambda rest, zero: rest % zero, solved, polynomial)

    for zero in sorted(zeros, key=lambda x: x.total_degree()):
        if (rest := reduced(zero)).total_degree() == 1:
            solved.append(rest)
    return reduced


def _lowest(top: fmpq_mpoly, bottom: fmpq_mpoly) -> tuple[fmpq_mpoly, fmpq_mpoly]:
    if not bottom:
        raise Unverified
    common = bottom if bottom.is_constant() else top.gcd(bottom)
    return top / common, bottom / common


def _whole(polynomial: fmpq_mpoly) -> fmpz_mpoly:
    """A multiple with whole coefficients."""
    ring = fmpz_mpoly_ctx.get(("x", polynomial.context().nvars()), "deglex")
    scale = prod({int(x.denominator) for x in polynomial.coeffs()})
    return ring.from_dict({powers: (x * scale).numerator for powers, x in polynomial.terms()})
