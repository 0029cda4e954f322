"""Exact integer matrices: int64 while a guard shows that nothing overflows, and objects beyond."""

from collections.abc import Sequence
from operator import methodcaller

import numpy as np

from polyhedra.linear.matrices import Array, largest

LIMIT = 2**62
"""Entries of int64 matrices stay below this in size."""

_bit_lengths = np.frompyfunc(methodcaller("bit_length"), 1, 1)


def matrix(rows: Sequence[Sequence[int]] | Array) -> Array:
    """An array of these integers, in machine words if they fit."""
    try:
        words = np.array(rows, np.int64)
    except OverflowError:
        return np.array(rows, object)
    return words if largest(words) < LIMIT else words.astype(object)


def distinct(places: Array) -> Array:
    """The different entries, in order. `numpy.unique` would import all of `numpy.ma`."""
    ordered = np.sort(places)
    is_first = np.ones(len(ordered), bool)
    is_first[1:] = ordered[1:] != ordered[:-1]
    return ordered.compress(is_first)


def product(left: Array, right: Array) -> Array:
    """The matrix product."""
    if left.dtype == object or right.dtype == object:
        return np.asarray(left.astype(object, copy=False) @ right.astype(object, copy=False))
    terms = left.shape[-1]
    bound = terms * largest(left) * largest(right)
    if bound < 2**53 and left.ndim == 2:  # every partial sum is an exact double
        return np.asarray(left.astype(float) @ right.astype(float), np.int64)
    # Words are right modulo 2**64. In doubles, the error is below (terms + 2)·bound·2**-53.
    if bound < LIMIT or (
        (terms + 2) * bound < 2**112
        and largest(left.astype(float) @ right.astype(float)) < LIMIT // 2
    ):
        return np.asarray(left @ right)
    return product(left.astype(object), right)


def combination(a: Array, first: Array, b: Array, second: Array) -> Array:
    """The columns a·first + b·second, each divided by the common factor of its entries."""
    common = np.gcd(a, b)
    a, b = a // common, b // common
    if first.dtype != object:
        fits = largest(a) * largest(first) + largest(b) * largest(second) < LIMIT
        a, b = (x.astype(np.int64 if fits else object, copy=False) for x in (a, b))
    columns: Array = a * first + b * second
    divisors = np.gcd(columns[0], columns[-1])
    shared = (divisors != 1).nonzero()[0]
    part = columns.take(shared, axis=1)
    columns[:, shared] = part // np.gcd.reduce(part, axis=0)
    return matrix(columns) if columns.dtype == object and first.dtype != object else columns


def rough(columns: Array) -> Array:
    """Doubles of at most 1 in size: each column over about its largest entry.

    An entry is right to 2**-51 of itself, give or take 2**-998. Long integers are shifted and never
    divided: GMP's would give floats of whatever precision the user has set.
    """
    try:
        doubles = columns.astype(float)
    except OverflowError:
        shifts = np.maximum(_bit_lengths(columns).astype(np.int64).max(axis=0) - 1000, 0)
        doubles = (columns >> shifts.astype(object)).astype(float)
    with np.errstate(under="ignore"):
        scaled: Array = doubles / np.abs(doubles).max(axis=0, initial=1)
    return scaled


def rough_products(rows: Array, columns: Array) -> Array:
    """The product of matrices of doubles, whatever the user has asked of `numpy.seterr`."""
    with np.errstate(under="ignore"):
        return np.asarray(rows @ columns)


def signs(row: Array, columns: Array, directions: Array) -> Array:
    """The signs of the row's products with long columns, whose `rough` form settles most.

    With n entries, the product of the rough forms is off by less than (n + 9)·2**-53 of the sum of
    its terms' sizes, and by n·2**-996. The margin is at least twice that.
    """
    weights = rough(row[:, None])[:, 0]
    with np.errstate(under="ignore"):
        values = np.einsum("i,ij->j", weights, directions)
        sizes = np.einsum("i,ij->j", np.abs(weights), np.abs(directions))
        doubtful = (np.abs(values) <= (len(row) + 9) * 2.0**-52 * sizes + 2.0**-950).nonzero()[0]
    found: Array = np.sign(values).astype(np.int64)
    found[doubtful] = np.sign(product(row, columns.take(doubtful, axis=1)))
    return found
