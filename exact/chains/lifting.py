"""The exact solution of a large sparse system of a chain, from its floating factors.

Each floating solve gives some more bits of the solution, and leaves a small residual that is known
exactly (Wan, An algorithm to solve integer linear systems exactly using numerical methods).
Continued fractions then find the rational numbers, which are checked in the equations.
"""

from __future__ import annotations

from collections.abc import Sequence
from math import ceil, log2

import numpy as np
from gmpy2 import mpz
from scipy.sparse import csc_array
from scipy.sparse.linalg import splu

from polyhedra.linear.dense_equations import Solution
from polyhedra.linear.matrices import Array, Sparse
from polyhedra.time_limits import check_time

TRUSTED_BITS = 46
"""Of a double's 53, after the rounding errors of a solve."""
FEWEST_BITS = 6
LARGEST_SCALE = 2**58


class Factors:
    """Of the matrix I - P of a chain on its open states, each row times its whole scale.

    The constructor raises `ZeroDivisionError` if the matrix is singular as far as floats can tell.
    """

    def __init__(self, matrix: Sparse, scales: Sequence[int]) -> None:
        self.matrix, self.scales = matrix, np.array(scales, object)
        entries = (matrix.values / self.scales[matrix.rows]).astype(float)
        try:
            self._factors = splu(csc_array((entries, (matrix.rows, matrix.columns)), matrix.shape))
        except RuntimeError:
            raise ZeroDivisionError("singular matrix") from None
        times = self._factors.solve(np.ones(len(scales)))
        if not 0.5 < times.min() <= times.max() < 2.0 ** (TRUSTED_BITS - FEWEST_BITS):
            raise ZeroDivisionError("nearly singular matrix")
        self.lost_bits = ceil(log2(2 * times.max()))
        """The inverse is positive, and its norm is the longest expected stay."""

    def estimate(self, right: Sequence[int]) -> list[float]:
        """The solution in floats."""
        return list(self._factors.solve((np.array(right, object) / self.scales).astype(float)))

    def solve(self, right: Sequence[int]) -> Solution | None:
        """The exact solution for a right side within the scales, or None if floats fall short."""
        if max(self.scales) > LARGEST_SCALE:
            return None
        matrix, scales = self.matrix, self.scales.astype(np.int64)
        integers = csc_array((matrix.values.astype(np.int64), (matrix.rows, matrix.columns)))
        shift = TRUSTED_BITS - self.lost_bits
        # The determinant of such a matrix is at most the product of its diagonal.
        enough = 2 * sum(map(log2, self.scales)) + self.lost_bits + 8
        residual, known, bits = np.array(right, np.int64), np.zeros(len(right), object), 0
        while bits < enough:
            digits = []
            for _ in range(ceil(min(bits + 256, enough - bits) / shift)):
                check_time()
                digit = np.rint(np.ldexp(self._factors.solve(residual / scales), shift))
                digits.append(digit.astype(np.int64))
                # The terms may wrap around, but their difference is small, and so is right.
                residual = (residual << shift) - integers @ digits[-1]
                if (abs(residual) > 2 * scales).any():
                    return None
            known = (known << shift * len(digits)) + _number(digits, shift)
            bits += shift * len(digits)
            solution = _fractions(known, bits, self.lost_bits + 1)
            if solution is not None and self._holds(solution, right):
                return solution
        return None

    def _holds(self, solution: Solution, right: Sequence[int]) -> bool:
        numerators, denominator = solution
        matrix, left = self.matrix, np.zeros(len(right), object)
        terms = matrix.values.astype(object) * np.array(numerators, object)[matrix.columns]
        np.add.at(left, matrix.rows, terms)
        return all(x == denominator * y for x, y in zip(left, right))


def _number(digits: Sequence[Array], shift: int) -> Array:
    """The numbers with these digits in the base 2^shift, the leading digit first."""
    if len(digits) == 1:
        return digits[0].astype(object)
    half = len(digits) // 2
    high, low = _number(digits[:-half], shift), _number(digits[-half:], shift)
    return np.asarray((high << shift * half) + low)


def _fractions(known: Array, bits: int, doubtful: int) -> Solution | None:
    """Fractions with a short common denominator, near these multiples of 2^-bits, whose last few
    bits are `doubtful`."""
    one, denominator = mpz(1) << bits, mpz(1)
    numbers = list(map(mpz, known))
    for number in numbers:
        check_time()
        error = denominator << doubtful
        denominator *= _denominator(number * denominator % one, one, error)
        if 2 * denominator.bit_length() + doubtful > bits:
            return None
    half = one >> 1
    return [int((number * denominator + half) >> bits) for number in numbers], int(denominator)


def _denominator(top: mpz, bottom: mpz, error: mpz) -> mpz:
    """That of the first convergent of top / bottom that is within error / bottom of it."""
    earlier, current = mpz(0), mpz(1)
    larger, smaller = bottom, top
    while smaller > current * error:
        quotient, rest = divmod(larger, smaller)
        larger, smaller = smaller, rest
        earlier, current = current, earlier + quotient * current
    return current
