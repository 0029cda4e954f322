"""Exact solution of dense square integer systems. A singular one raises `ZeroDivisionError`."""

from collections.abc import Iterator
from itertools import count
from math import lcm

from flint import fmpz, fmpz_mat, nmod_mat

from polyhedra.cones import Cone, simplex_around
from polyhedra.linear.matrices import Array, Stored
from polyhedra.time_limits import check_time

Solution = tuple[list[int], int]
"""Numerators over a positive denominator."""

_Residues = tuple[fmpz, list[fmpz | int]]
"""A modulus, and some numbers modulo that."""

PATIENCE = 10**8
"""The largest k³·w² for k equations in numbers of w words that FLINT solves in one call."""

PIECE = 4096
"""The bits of a right-hand side that FLINT always gets whole; its time is quadratic in them."""


def independent(matrix: Stored) -> tuple[list[int], list[int]]:
    """Rows and columns that meet in an invertible matrix, almost always a largest one."""
    prime = next(_primes())
    residues = nmod_mat(_to_flint(matrix.dense()), prime)
    return _pivot_columns(residues.transpose()), _pivot_columns(residues)


class DenseEquations:
    """A square matrix in FLINT."""

    def __init__(self, array: Array) -> None:
        self._matrix, self._long, self._bits = _to_flint(array), False, 0
        if array.dtype == object:
            bits = [max(map(abs, row)).bit_length() for row in array.tolist()]
            self._bits = sum(bits) + len(bits) * len(bits).bit_length() // 2 + 1  # Hadamard
            self._long = len(bits) * (sum(bits) // 64) ** 2 > PATIENCE

    def solve(self, right: list[int], transposed: bool = False) -> Solution:
        """The x with A·x = right, or with x·A = right."""
        bits = sum(map(abs, right)).bit_length()
        if bits > PIECE and bits > 2 * (self._bits or 32 * len(right)):
            return self._solve_in_halves(right, bits // 2, transposed)
        matrix, column = self._matrix, fmpz_mat(len(right), 1, right)
        matrix = matrix.transpose() if transposed else matrix
        if self._long and len(right) <= 12:
            return _bareiss(matrix, right)
        if self._long:
            return _cramer(matrix, column, self._bits + bits)
        numerators, denominator = matrix.solve(column).numer_denom()
        return list(map(int, numerators.entries())), int(denominator)

    def determinant(self) -> int:
        """Its absolute value."""
        if self._long:
            return self.solve([0] * self._matrix.nrows())[1]
        return abs(int(self._matrix.det()))

    def _solve_in_halves(self, right: list[int], shift: int, transposed: bool) -> Solution:
        check_time()
        high, p = self.solve([b >> shift for b in right], transposed)
        low, q = self.solve([b & (1 << shift) - 1 for b in right], transposed)
        common = lcm(p, q)
        return [(common // p * x << shift) + common // q * y for x, y in zip(high, low)], common


def _to_flint(array: Array) -> fmpz_mat:
    return fmpz_mat(*array.shape, array.ravel().tolist())


def _pivot_columns(matrix: nmod_mat) -> list[int]:
    echelon, rank = matrix.rref()
    return [next(j for j, x in enumerate(row) if int(x)) for row in echelon.tolist()[:rank]]


def _primes() -> Iterator[int]:
    return (odd for odd in count(2**61 - 1, 2) if fmpz(odd).is_prime())


def _bareiss(matrix: fmpz_mat, right: list[int]) -> Solution:
    """Few equations in very long numbers, in short steps: the solution spans the line A·x = t·b."""
    from gmpy2 import mpz

    rows = [tuple([mpz(int(x)) for x in (*row, -b)]) for row, b in zip(matrix.tolist(), right)]
    *others, (*numerators, determinant) = simplex_around(Cone((), rows, len(rows) + 1)).lines
    if others or not determinant:
        raise ZeroDivisionError("singular matrix")
    return list(map(int, numerators)), int(determinant)


def _cramer(matrix: fmpz_mat, column: fmpz_mat, bits: int) -> Solution:
    """Cramer's rule modulo many primes, for determinants below 2^bits.

    FLINT cannot be interrupted, so a system in very long numbers is solved in these short steps.
    """
    images: list[_Residues] = []
    for tried, prime in enumerate(_primes()):
        if 60 * len(images) > bits:
            break
        if not images and 60 * tried > bits:
            raise ZeroDivisionError("singular matrix")
        check_time()
        residues = nmod_mat(matrix, prime)
        if determinant := residues.det():
            solution = residues.solve(nmod_mat(column, prime)) * determinant
            images.append((fmpz(prime), [int(x) for x in (*solution.entries(), determinant)]))
    modulus, numbers = _chinese_remainders(images)
    *numerators, denominator = [int(x - modulus if 2 * x > modulus else x) for x in numbers]
    return (
        (numerators, denominator) if denominator > 0 else ([-x for x in numerators], -denominator)
    )


def _chinese_remainders(images: list[_Residues]) -> _Residues:
    if len(images) == 1:
        return images[0]
    half = len(images) // 2
    (p, first), (q, second) = _chinese_remainders(images[:half]), _chinese_remainders(images[half:])
    inverse = pow(p, -1, q)
    return p * q, [x + p * ((y - x) * inverse % q) for x, y in zip(first, second)]
