"""Polyhedral cones as rows of integers, and the elimination that every method starts from."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import chain
from operator import itemgetter, mul
from typing import NamedTuple

from polyhedra.time_limits import check_time

Vector = tuple[int, ...]

FEW_OPERATIONS = 100_000
"""An elimination of this many operations takes less time than FLINT does to load."""


class Cone(NamedTuple):
    """Two lists of vectors, which describe a pair of dual cones.

    As constraints they are the x with row·x >= 0 and linear·x = 0. As generators they are the
    non-negative combinations of `rows` plus any combination of `linear`.
    """

    rows: Sequence[Vector]
    linear: Sequence[Vector]
    width: int


class Simplex(NamedTuple):
    """The cone of the equations and of as many independent rows as there are.

    Each ray is tight at all of these rows but the one at its own place in `basis`. Up to sign,
    the rays and lines are the cofactors of that system. The lines have one free coordinate each,
    the latest possible, at which the other lines and all the rays vanish; so their directions
    depend on the space that they span and not on the rows.
    """

    rays: list[Vector]
    lines: list[Vector]
    basis: list[int]
    others: list[int]


def simplex_around(cone: Cone) -> Simplex:
    """Cut the whole space down to a simplicial cone, by Bareiss's fraction-free elimination.

    >>> simplex_around(Cone([(1, 0, 0), (2, 0, 0), (1, 2, 0)], [], 3))
    Simplex(rays=[(2, -1, 0), (0, 1, 0)], lines=[(0, 0, 2)], basis=[0, 2], others=[1])
    """
    vectors = [unit(j, cone.width) for j in range(cone.width)]  # the lines, then the rays
    lines, determinant, basis, others = cone.width, 1, list[int](), list[int]()
    for index, row in enumerate([*cone.linear, *cone.rows], start=-len(cone.linear)):
        if not lines:
            others += range(max(index, 0), len(cone.rows))
            break
        check_time()
        values = products(row, vectors[:lines])
        if not any(values):
            if index >= 0:
                others.append(index)
            continue
        values += products(row, vectors[lines:])
        place = next(j for j, value in enumerate(values) if value)
        pivot, height = vectors.pop(place), values.pop(place)
        if height < 0:
            pivot, height = negated(pivot), -height
        vectors = [
            tuple(
                [
                    (height * x - value * y) // determinant if x or y else 0
                    for x, y in zip(vector, pivot)
                ]
            )
            if value or height != determinant
            else vector
            for vector, value in zip(vectors, values)
        ]
        lines, determinant = lines - 1, height
        if index >= 0:
            vectors.append(pivot)
            basis.append(index)
    return Simplex(vectors[lines:], vectors[:lines], basis, others)


def unit(place: int, width: int) -> Vector:
    """A unit vector."""
    return (0,) * place + (1,) + (0,) * (width - place - 1)


def negated(vector: Vector) -> Vector:
    """The opposite vector."""
    return tuple([-x for x in vector])


def primitive(vector: Sequence[int], gcd: Callable[..., int] = math.gcd) -> Vector:
    """The shortest integer vector in the same direction.

    >>> primitive([4, -6, 0])
    (2, -3, 0)
    """
    divisor = gcd(*vector)
    return tuple(vector) if divisor <= 1 else tuple([x // divisor for x in vector])


def products(row: Vector, vectors: Iterable[Sequence[int]]) -> list[int]:
    """The inner product of the row with each vector, skipping the zeros of a sparse row."""
    if len(row) < 8 or 2 * row.count(0) < len(row) or not any(row):
        return [sum(map(mul, row, vector)) for vector in vectors]
    support = [j for j, x in enumerate(row) if x]
    if len(support) <= 2:
        i, j = support[0], support[-1]
        a, b = row[i], 0 if i == j else row[j]
        return [a * vector[i] + b * vector[j] for vector in vectors]
    pick = itemgetter(*support)
    entries = pick(row)
    return [sum(map(mul, entries, pick(vector))) for vector in vectors]


def bit_length(vectors: Iterable[Sequence[int]]) -> int:
    """The number of bits in the largest entry."""
    return max(map(abs, chain.from_iterable(vectors)), default=0).bit_length()


def in_order(vectors: Sequence[Vector]) -> list[Vector]:
    """Sort directions lexicographically, each scaled so that its first non-zero entry is ±1.

    >>> in_order([(2, 1), (0, -7), (3, 1)])
    [(0, -7), (3, 1), (2, 1)]
    """
    leads = [abs(vector[0] or next(filter(None, vector))) for vector in vectors]
    shift = separating_shift(max(leads, default=1))
    keys = [[(x << shift) // lead for x in vector] for vector, lead in zip(vectors, leads)]
    return [vector for _, vector in sorted(zip(keys, vectors))]


def separating_shift(denominator: int) -> int:
    """So many binary places tell apart any two fractions whose denominators are no larger."""
    return 2 * denominator.bit_length()


def echelon_form(vectors: Iterable[Vector]) -> dict[int, Vector]:
    """The basis of the span that `Simplex` has as lines, each under its free coordinate.

    >>> echelon_form([(1, 1, 1), (2, 0, 2), (0, -3, 0)])
    {1: (0, 1, 0), 2: (1, 0, 1)}
    """
    basis: dict[int, Vector] = {}
    for vector in vectors:
        check_time()
        vector = modulo(vector, basis)
        if any(vector):
            free = max(j for j, x in enumerate(vector) if x)
            new = {free: vector if vector[free] > 0 else negated(vector)}
            basis |= {j: modulo(old, new) for j, old in basis.items() if old[free]} | new
    return dict(sorted(basis.items()))


def rank(vectors: Sequence[Vector]) -> int:
    """The dimension of the span.

    >>> rank([(1, 1, 1), (2, 0, 2), (0, -3, 0)])
    2
    """
    fewer, more = sorted([len(vectors), len(vectors[0]) if vectors else 0])
    if more * fewer**2 <= FEW_OPERATIONS:
        return len(echelon_form(vectors))
    from flint import fmpz_mat

    matrix = fmpz_mat([list(vector) for vector in vectors])
    # FLINT finds the echelon form, which for a tall matrix is mostly zero.
    return int((matrix if len(vectors) == more else matrix.transpose()).rank())


def modulo(vector: Vector, basis: Mapping[int, Vector]) -> Vector:
    """The one primitive vector that stands for a direction, up to the span of an echelon form."""
    for j, line in basis.items():
        if factor := vector[j]:
            vector = primitive([line[j] * x - factor * y for x, y in zip(vector, line)])
    return primitive(vector)
