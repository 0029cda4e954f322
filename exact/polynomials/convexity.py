"""Where a polynomial is convex, a tangent plane bounds it far better than its coefficients do.

A polynomial comes as its Bernstein coefficients on a simplex of so many `parts`, and a point in
barycentric coordinates.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from math import prod
from operator import mul

from flint import fmpq_mat
from gmpy2 import mpq

from exact.polynomials.algebraic import Exact, simplified, to_fmpq
from exact.polynomials.counts import atom_sizes, positions

Matrix = list[list[mpq]]


def is_convex(coefficients: Sequence[Exact], parts: int, degree: int) -> bool:
    """A sufficient test: the Hessian is everywhere a mixture of these matrices."""
    return degree > 1 and all(
        _is_semidefinite(
            [
                [x - row[-1] - y + block[-1][-1] for x, y in zip(row[:-1], block[-1])]
                for row in block[:-1]
            ]
        )
        for block in _blocks(coefficients, parts, degree)
    )


def tangent(coefficients: Sequence[Exact], degree: int, point: Sequence[mpq]) -> tuple[mpq, mpq]:
    """The value at a point, and the least value at a vertex of the tangent plane there."""
    slopes = _times(_blossom(coefficients, degree, point), point)
    value = sum(map(mul, slopes, point))
    return value, value + degree * (min(slopes) - value)


def newton_step(
    coefficients: Sequence[Exact], degree: int, point: Sequence[mpq], bits: int
) -> tuple[mpq, ...]:
    """Where the quadratic model at a point is least on the simplex, to about so many bits."""
    matrix = _blossom(coefficients, degree, point)
    shift = [x * mpq(2 - degree, degree - 1) for x in _times(matrix, point)]
    best, face = list(point), [k for k, x in enumerate(point) if x]
    for _ in range(3 * len(point)):  # the active set method
        slopes = [x + y for x, y in zip(_times(matrix, best), shift)]
        moves = dict(zip(face, _descent(matrix, slopes, face)))
        reach = min([mpq(1), *(-best[k] / move for k, move in moves.items() if move < 0)])
        best = [x + reach * moves.get(k, 0) for k, x in enumerate(best)]
        face = [k for k in face if best[k]]
        if reach == 1:
            slopes = [x + y for x, y in zip(_times(matrix, best), shift)]
            if (steepest := slopes.index(min(slopes))) in face:
                break
            face.append(steepest)
    if all(x.denominator.bit_length() <= bits for x in best):
        return tuple(best)
    rounded = [mpq(int(x * 2**bits), 2**bits) for x in best]
    rounded[best.index(max(best))] += 1 - sum(rounded)
    return tuple(rounded)


def _descent(matrix: Matrix, slopes: Sequence[mpq], face: Sequence[int]) -> list[mpq]:
    """The move within a face to the least value of the model; a flat one is bent a little."""
    bend = max(mpq(1), *(abs(matrix[k][k]) for k in face)) / 2**40
    for extra in 0, bend:
        rows = [[*(matrix[i][j] + (extra if i == j else 0) for j in face), 1] for i in face]
        system = fmpq_mat([list(map(to_fmpq, row)) for row in [*rows, [1] * len(face) + [0]]])
        right = fmpq_mat([[to_fmpq(x)] for x in [*(-slopes[k] for k in face), 0]])
        try:
            return [simplified(x) for x in system.solve(right).entries()[:-1]]
        except ZeroDivisionError:
            continue
    return [0] * len(face)


def _blossom(coefficients: Sequence[Exact], degree: int, point: Sequence[mpq]) -> Matrix:
    """The matrix M with value x·Mx, gradient n·Mx and Hessian n(n - 1)·M at the point x."""
    parts = len(point)
    basis = zip(positions(parts, degree - 2), atom_sizes(parts, degree - 2))
    weights = [size * prod(map(pow, point, counts)) for counts, size in basis]
    blocks = list(_blocks(coefficients, parts, degree))
    return [
        [sum(weight * block[i][j] for weight, block in zip(weights, blocks)) for j in range(parts)]
        for i in range(parts)
    ]


def _blocks(coefficients: Sequence[Exact], parts: int, degree: int) -> Iterator[Matrix]:
    """For each count vector m of degree n - 2, the coefficients at m + e_i + e_j."""
    return ([[coefficients[k] for k in row] for row in x] for x in _block_positions(parts, degree))


@lru_cache(64)
def _block_positions(parts: int, degree: int) -> list[list[list[int]]]:
    places, each = positions(parts, degree), range(parts)
    return [
        [
            [places[tuple(x + (k == i) + (k == j) for k, x in enumerate(m))] for j in each]
            for i in each
        ]
        for m in positions(parts, degree - 2)
    ]


def _is_semidefinite(matrix: Matrix) -> bool:
    while matrix:
        (pivot, *top), *rest = matrix
        if pivot < 0 or (not pivot and any(top)):
            return False
        inverse = mpq(1) / pivot if pivot else 0
        matrix = [[x - row[0] * inverse * y for x, y in zip(row[1:], top)] for row in rest]
    return True


def _times(matrix: Matrix, point: Sequence[mpq]) -> list[mpq]:
    return [sum(map(mul, row, point)) for row in matrix]
