"""The choice of a method for a square integer system. A singular one raises `ZeroDivisionError`."""

from math import gcd
from typing import NamedTuple, Protocol

import numpy as np

from polyhedra.linear.dense_equations import DenseEquations, Solution
from polyhedra.linear.matrices import Array, Sparse, Stored, largest

FEW = 40
"""So many sparse equations are solved faster as dense ones."""


class Equations(Protocol):
    """A square matrix, prepared for several right-hand sides."""

    def solve(self, right: list[int], transposed: bool = False) -> Solution:
        """The x with A·x = right, or with x·A = right."""

    def determinant(self) -> int:
        """Its absolute value."""


def equations(matrix: Stored) -> Equations:
    """The fastest form for a matrix of this size and these entries."""
    if isinstance(matrix, Sparse) and matrix.shape[0] > FEW:
        from polyhedra.linear.sparse_equations import SparseEquations

        return SparseEquations(matrix)
    array = matrix.dense()
    if len(array) >= 12 and array.dtype != object and len(array) * largest(array) <= FEW:
        return Inverse.guessed(array) or DenseEquations(array)
    return DenseEquations(array)


class Inverse(NamedTuple):
    """The inverse of a matrix of few and tiny entries, such as events give, as multiple / scale."""

    array: Array
    multiple: Array
    scale: int
    greatest: int

    @classmethod
    def guessed(cls, array: Array) -> "Inverse | None":
        """Doubles propose the adjugate, and its product with the matrix confirms it.

        A row's entries sum to at most `FEW` in size, so that product is exact up to 2^53 / `FEW`.
        """
        floats = array.astype(float)
        scale = round(abs(float(np.linalg.det(floats))))
        if not 0 < scale < 2**44:
            return None
        multiple = np.rint(scale * np.linalg.inv(floats))
        greatest, product = np.abs(multiple).max(), floats @ multiple
        product.ravel()[:: len(array) + 1] -= scale
        if not greatest < 2**44 or product.any():
            return None
        return cls(array, multiple.astype(np.int64), scale, int(greatest))

    def solve(self, right: list[int], transposed: bool = False) -> Solution:
        if self.greatest * sum(map(abs, right)) >= 2**63:
            return DenseEquations(self.array).solve(right, transposed)
        multiple = self.multiple.T if transposed else self.multiple
        numerators = (multiple @ np.array(right, np.int64)).tolist()
        common = gcd(self.scale, *numerators)
        return [x // common for x in numerators], self.scale // common

    def determinant(self) -> int:
        return DenseEquations(self.array).determinant()
