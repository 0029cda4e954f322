"""Between Bernstein coefficients and FLINT's polynomials with integer coefficients."""

from collections.abc import Mapping
from functools import lru_cache
from math import lcm
from operator import mul
from typing import cast

from flint import fmpz_mpoly, fmpz_mpoly_ctx

from exact.core.gambles import Gamble
from exact.core.products import CountSpace
from exact.core.spaces import Space
from exact.polynomials.counts import (
    SPARSE,
    Counts,
    atom_size,
    atom_sizes,
    count_space,
    locator,
    positions,
    terms,
)


@lru_cache(64)
def ring(parts: int) -> fmpz_mpoly_ctx:
    """Its lexicographic order is that of the count vectors."""
    return fmpz_mpoly_ctx.get(("t", parts), "lex")


@lru_cache(64)
def unit(parts: int) -> fmpz_mpoly:
    """The sum of the chances, which is 1 on the simplex."""
    return sum(ring(parts).gens())


def form_of(coefficients: Gamble) -> fmpz_mpoly:
    """Σ h(m)·ν(m)·θ^m, for the numerators h of a gamble on counts."""
    space = cast(CountSpace, coefficients.space)
    parts = space.categories.size
    if SPARSE * coefficients.support_size() < space.size:
        return ring(parts).from_dict({m: x * atom_size(m) for m, x in terms(coefficients)})
    values = map(mul, coefficients.numerators, atom_sizes(parts, space.length))
    return ring(parts).from_dict(dict(zip(positions(parts, space.length), values)))


def coefficients_of(categories: Space, form: fmpz_mpoly, degree: int, denominator: int) -> Gamble:
    """The Bernstein coefficients of `form / denominator`, which is homogeneous of this degree."""
    space, values = count_space(categories, degree), list(map(int, form.coeffs()))
    if len(values) == space.size:
        sizes = atom_sizes(categories.size, degree)
        common = lcm(*set(sizes))
        levels = tuple([x * (common // size) for x, size in zip(values, sizes)])
        return Gamble(space, levels, denominator * common)
    exponents = [tuple(map(int, monomial)) for monomial in form.monoms()]
    place, sizes = locator(space, len(values)), tuple(map(atom_size, exponents))
    common = lcm(*set(sizes))
    entries = {place(m): x * (common // size) for m, x, size in zip(exponents, values, sizes)}
    return Gamble.sparse(space, entries, denominator * common)


def homogenised(parts: int, powers: Mapping[Counts, int], degree: int) -> fmpz_mpoly:
    """The form of this degree that equals a sum of terms on the simplex."""
    layers: dict[int, dict[Counts, int]] = {}
    for exponents, value in powers.items():
        layers.setdefault(sum(exponents), {})[exponents] = value
    form, reached = ring(parts).constant(0), min(layers, default=0)
    for own in sorted(layers):
        form = form * unit(parts) ** (own - reached) + ring(parts).from_dict(layers[own])
        reached = own
    return form * unit(parts) ** (degree - reached)
