"""The exact signs of A·x - t, from floating point wherever its error bound decides them."""

from typing import NamedTuple

import numpy as np

from polyhedra.linear.matrices import Array, indices, largest, product
from polyhedra.linear.outcomes import SparseVector
from polyhedra.linear.scaling import Floats, Scaled, underflowing


class Target(NamedTuple):
    """Integers t, one for each row of a scaled matrix, and their floats under the rows' shifts."""

    integers: Array
    floats: Floats

    @classmethod
    def of(cls, integers: Array, shifts: Array) -> "Target":
        """For a matrix whose rows have these shifts."""
        return cls(integers, Floats.of(integers).shifted(-shifts))


@underflowing
def excess(matrix: Scaled, x: SparseVector, target: Target | None, solved: Array) -> Array:
    """Floats with exactly the signs of A·x - t, and roughly its sizes under the rows' shifts.

    The rows in `solved` are known to give zero.

    The error bound. Scale x so that its largest float is at least 1/2 and at most 1, let s be the
    sum of its k floats' absolute values, and u = 2^-52. No entry of F exceeds 1, and each entry of
    F and of x is off by at most u times its size, or by 2^-1074 if it underflows. A floating dot
    product, in any order, adds at most k·u·s. So F·x is off by at most (k + 3)·u·s, underflow
    included as s >= 1/2. The term t takes two conversions and a product, so it is off by at most
    3u·|t|. If |t| <= 2s, the errors add up to at most (k + 9)·u·s; otherwise t outweighs F·x and
    gives the right sign, also when it was cut off. The last subtraction keeps the sign.
    """
    columns = indices(x.entries)
    mantissas, exponents = Floats.of_each([*x.entries.values(), x.denominator])
    numerators = Floats(mantissas[:-1], exponents[:-1] + matrix.column_shifts[columns])
    top = numerators.top() if x.entries else 0
    floats = np.zeros(x.length)
    floats[columns] = numerators.over(top)
    estimates = matrix.floats.times(floats)
    if target is not None:
        estimates -= target.floats.over(top - int(exponents[-1]), ceiling=900) * mantissas[-1]
    doubtful = np.abs(estimates) <= (len(columns) + 16) * 2.0**-51 * np.abs(floats[columns]).sum()
    doubtful[solved], estimates[solved] = False, 0
    rows = doubtful.nonzero()[0]
    if len(rows):
        estimates[rows] = _faint(exact_excess(matrix, x, target, rows), matrix.row_shifts[rows])
    return estimates


def exact_excess(matrix: Scaled, x: SparseVector, target: Target | None, rows: Array) -> Array:
    """Some entries of A·x - t, times the denominator of x."""
    products = product(matrix.integers, rows, x.entries)
    if target is None:
        return products
    terms = target.integers[rows]
    are_words = products.dtype != object and terms.dtype != object
    if are_words and x.denominator * (1 + largest(terms)) + largest(products) < 2**63:
        return np.asarray(products - x.denominator * terms)
    return np.asarray(products - np.array(x.denominator, object) * terms.astype(object))


def _faint(integers: Array, shifts: Array) -> Array | float:
    """Floats in the same order and with the same signs, smaller than any that the bound decides."""
    if not integers.any():
        return 0.0
    floats = Floats.of(integers).shifted(-shifts)
    return np.asarray(
        np.ldexp(floats.mantissas, (floats.exponents - floats.top()).clip(-900, 0) - 60)
    )
