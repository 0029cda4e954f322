"""The exact minimum of a polynomial on the simplex.

It is a critical value on some face. Those are finitely many even where the critical points fill
whole curves, so a narrow enough bracket holds just one of them.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import combinations
from operator import sub
from typing import TYPE_CHECKING

from flint import fmpq_mat, fmpq_mpoly, fmpq_mpoly_ctx, fmpq_poly

from exact.core.errors import Undecided
from exact.polynomials.algebraic import Algebraic, real_roots, simplified
from exact.polynomials.multivariate import univariate
from exact.polynomials.recognition import PRECISIONS, recognised
from exact.polynomials.searches import limited_search, steps
from exact.polynomials.subdivision import Point, Search
from polyhedra.time_limits import check_time

if TYPE_CHECKING:
    from exact.polynomials.polynomial import Polynomial

MOST_FACES = 5_000
FIRST_STEPS = 60
"""This much subdivision comes first, and rules out most faces."""


def minimum(polynomial: Polynomial) -> Algebraic:
    """The least value on the simplex; or else `Undecided`, with a bracket."""
    polynomial = polynomial.reduced()
    search = Search(polynomial.cell())
    try:
        with limited_search():
            return _identified(polynomial, search)
    except Undecided as error:
        raise type(error)(
            f"the exact extreme value was not found: {error}", search.bracket()
        ) from None


def roots_on_edge(polynomial: Polynomial) -> list[Point]:
    """Points of one field at which a polynomial in two chances seems to touch zero."""
    function = univariate(_on_face(polynomial, (0, 1)))
    roots = [x for x in real_roots(function.gcd(function.derivative())) if 0 < x < 1]
    for bits in PRECISIONS:
        if (found := recognised([x.enclosure(bits + 16)[0] for x in roots], bits)) is not None:
            return [(x, 1 - x) for x in map(simplified, found) if 0 < x < 1]
    return []


def _identified(polynomial: Polynomial, search: Search) -> Algebraic:
    narrow = (search.best.value - search.lower()) / 2**200
    # Without faces to rule out, a few steps only serve to find a minimum at an end.
    most = FIRST_STEPS * (polynomial.space.size - 1) if polynomial.space.size > 2 else 4
    for step in steps("cells"):
        is_narrow = search.best.value - search.lower() <= narrow
        if is_narrow or step >= most:
            break
        search.step()
    attained, others = [Algebraic.of(search.best.value)], []
    for face in _faces(search):
        restricted = _on_face(polynomial, face)
        if len(face) == 2:
            attained += _values_on_edge(restricted)
        else:
            others += real_roots(_critical_values(restricted))
    least = min(attained)
    candidates = [least]
    for value in others:
        if search.lower() <= value < least and value not in candidates:
            candidates.append(value)
    for _ in steps("cells"):
        low, high = search.bracket()
        candidates = [x for x in candidates if low <= x <= high]
        if len(candidates) == 1:
            break
        for _ in range(16):
            if not search.is_closed():
                search.step()
    return candidates[0]


def _faces(search: Search) -> list[list[int]]:
    """The faces whose insides meet a cell that may still hold something below the best corner."""
    faces: set[frozenset[int]] = set()
    for cell in search.leaves(below=search.best.value):
        unions: set[frozenset[int]] = set()
        for vertex in cell.vertices:
            support = frozenset(k for k, x in enumerate(vertex) if x)
            unions |= {support, *(union | support for union in unions)}
            if len(unions) > MOST_FACES:
                raise Undecided("the minimum may lie on too many faces")
        faces |= unions
    return sorted(sorted(face) for face in faces if len(face) > 1)


def _on_face(polynomial: Polynomial, face: Sequence[int]) -> fmpq_mpoly:
    """The polynomial in all but the last coordinate of a face."""
    ring = fmpq_mpoly_ctx.get(("x", len(face) - 1), "degrevlex")
    chances = dict(zip(face, [*ring.gens(), 1 - sum(ring.gens())]))
    point = [chances.get(k, ring.constant(0)) for k in range(polynomial.space.size)]
    return polynomial.rational_form().compose(*point, ctx=ring)


def _values_on_edge(restricted: fmpq_mpoly) -> Iterator[Algebraic]:
    function = univariate(restricted)
    for root in real_roots(function.derivative()):
        if 0 < root < 1:
            yield root.value_of(function)


def _critical_values(function: fmpq_mpoly) -> fmpq_poly:
    """A polynomial that vanishes at every critical value: the first linear dependence among the
    powers of the function, modulo its gradient."""
    gradient = [function.derivative(k) for k in range(function.context().nvars())]
    basis = _groebner_basis(gradient)
    function = _remainder(function, basis)
    powers = [_remainder(function.context().constant(1), basis)]
    while True:
        monomials = sorted({monomial for power in powers for monomial in power.monoms()})
        if not monomials:
            return fmpq_poly([1])
        if len(powers) > len(monomials) or len(powers) % 8 == 0:
            echelon, rank = fmpq_mat([[power[m] for power in powers] for m in monomials]).rref()
            if rank < len(powers):
                return fmpq_poly([*(-echelon[k, rank] for k in range(rank)), 1])
        powers.append(_remainder(powers[-1] * function, basis))


def _groebner_basis(generators: Sequence[fmpq_mpoly]) -> list[fmpq_mpoly]:
    """Buchberger's algorithm, with his two criteria. FLINT's own cannot be interrupted."""
    basis = [g / g.leading_coefficient() for g in generators if not g.is_zero()]
    pairs = set(combinations(range(len(basis)), 2))

    def common(pair: tuple[int, int]) -> tuple[int, ...]:
        return tuple(map(max, *(basis[k].monomial(0) for k in pair)))

    def is_needless(pair: tuple[int, int]) -> bool:
        multiple = common(pair)
        return sum(multiple) == sum(basis[k].total_degree() for k in pair) or any(
            min(map(sub, multiple, third.monomial(0))) >= 0
            and pairs.isdisjoint((min(k, x), max(k, x)) for x in pair)
            for k, third in enumerate(basis)
            if k not in pair
        )

    while pairs:
        pair = min(pairs, key=lambda pair: (sum(common(pair)), pair))
        pairs.remove(pair)
        if is_needless(pair):
            continue
        first, second = (
            g * g.context().term(1, tuple(map(sub, common(pair), g.monomial(0))))
            for g in (basis[k] for k in pair)
        )
        if rest := _remainder(first - second, basis):
            pairs |= {(k, len(basis)) for k in range(len(basis))}
            basis.append(rest / rest.leading_coefficient())
    return basis


def _remainder(polynomial: fmpq_mpoly, basis: Sequence[fmpq_mpoly]) -> fmpq_mpoly:
    while True:
        before = polynomial
        for divisor in basis:
            check_time()
            polynomial %= divisor
        if polynomial == before:
            return polynomial
