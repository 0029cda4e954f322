"""Dense and sparse matrices on NumPy arrays, of integers of any size or of floats."""

import struct
from collections.abc import Collection
from contextlib import suppress
from itertools import chain, starmap
from operator import index
from typing import Any, TypeAlias

import numpy as np

from polyhedra.errors import InputError
from polyhedra.linear.system import NOT_INTEGERS, Matrix, Row, check_length, check_places, is_sparse
from polyhedra.numbers import LONG

Array: TypeAlias = np.ndarray[Any, np.dtype[Any]]

BLOCK = 1 << 18
"""Python integers are handled this many at a time, which bounds memory and lets Ctrl-C through."""


class Dense:
    """A matrix that stores every entry."""

    def __init__(self, values: Array) -> None:
        self.values, self.shape = values, values.shape

    def transposed(self) -> "Dense":
        """The transpose, which shares the values."""
        return Dense(self.values.T)

    def holding(self, values: Array) -> "Dense":
        """The matrix with other values in the same places."""
        return Dense(values)

    def take(self, rows: Array, columns: Array) -> "Dense":
        """The part in which these rows and columns meet, in their order."""
        return Dense(self.values[rows[:, None], columns])

    def by_row(self, vector: Array) -> Array:
        """For each value, the vector's entry for its row."""
        return vector[:, None]

    def by_column(self, vector: Array) -> Array:
        """For each value, the vector's entry for its column."""
        return vector

    def row_maxima(self, initial: float) -> Array:
        """The greatest value in each row, or `initial` if that is greater."""
        return np.asarray(self.values.max(axis=1, initial=initial))

    def times(self, vector: Array) -> Array:
        """The product with a column vector."""
        return self.values @ vector

    def dense(self) -> Array:
        """All the entries, as an array."""
        return self.values

    def sparse(self) -> "Sparse":
        """The same matrix without its zeros, row by row."""
        flat = self.values.ravel()
        places = (flat != 0).nonzero()[0]
        rows = places // max(1, self.shape[1])
        return Sparse(self.shape, rows, places - rows * self.shape[1], flat[places])


class Sparse:
    """A matrix that stores each non-zero value with its row and column, in any order.

    Its methods are those of `Dense`.
    """

    def __init__(self, shape: tuple[int, ...], rows: Array, columns: Array, values: Array) -> None:
        self.shape, self.rows, self.columns, self.values = shape, rows, columns, values

    def transposed(self) -> "Sparse":
        return Sparse(self.shape[::-1], self.columns, self.rows, self.values)

    def holding(self, values: Array) -> "Sparse":
        return Sparse(self.shape, self.rows, self.columns, values)

    def take(self, rows: Array, columns: Array) -> "Sparse":
        i = _places(rows, self.shape[0])[self.rows]
        j = _places(columns, self.shape[1])[self.columns]
        kept = np.flatnonzero((i >= 0) & (j >= 0))
        return Sparse((len(rows), len(columns)), i[kept], j[kept], self.values[kept])

    def by_row(self, vector: Array) -> Array:
        return vector[self.rows]

    def by_column(self, vector: Array) -> Array:
        return vector[self.columns]

    def row_maxima(self, initial: float) -> Array:
        maxima = np.full(self.shape[0], initial, self.values.dtype)
        np.maximum.at(maxima, self.rows, self.values)
        return maxima

    def times(self, vector: Array) -> Array:
        terms = self.values * vector[self.columns]
        sums = np.zeros(self.shape[0], terms.dtype)
        np.add.at(sums, self.rows, terms)
        return sums

    def dense(self) -> Array:
        array = np.zeros(self.shape, self.values.dtype)
        array[self.rows, self.columns] = self.values
        return array

    def sparse(self) -> "Sparse":
        return self


Stored: TypeAlias = Dense | Sparse


def stored(rows: Matrix, columns: int) -> Stored:
    """The rows of a program as a matrix: sparse if they arrive so, or are long and mostly zero."""
    matrix = _as_given(rows, columns)
    large = min(matrix.shape) >= 128 and isinstance(matrix, Dense)
    if large and 16 * np.count_nonzero(matrix.values) < matrix.values.size:
        return matrix.sparse()
    return matrix


def _as_given(rows: Matrix, columns: int) -> Stored:
    if isinstance(rows, np.ndarray):
        check_length(rows.T, columns)
        return Dense(integers(rows))
    if set(map(type, rows)) <= {list, tuple}:
        # The usual case, in one pass; what does not fit, or is malformed, is looked at below.
        with suppress(struct.error, TypeError):
            packed = b"".join(starmap(struct.Struct(f"{columns}q").pack, rows))
            return Dense(np.frombuffer(packed, np.int64).reshape(len(rows), columns))
    if 4 * sum(map(len, rows)) >= len(rows) * columns:
        return Dense(np.array([vector(row, columns) for row in rows]).reshape(len(rows), columns))
    maps = [
        row if is_sparse(row) else dict(enumerate(vector(row, columns).tolist())) for row in rows
    ]
    i = np.repeat(np.arange(len(rows)), list(map(len, maps)))
    j = integers(list(chain.from_iterable(maps)))
    check_places([j.min(), j.max()] if len(j) else [], columns, "column")
    values = integers(list(chain.from_iterable(row.values() for row in maps)))
    kept = np.flatnonzero(values)
    return Sparse((len(rows), columns), i[kept], j[kept], values[kept])


def vector(row: Row, length: int) -> Array:
    """A row of any kind as an array of integers."""
    if not is_sparse(row):
        check_length(row, length)
        return integers(row)
    check_places(row, length, "column")
    values = integers(list(row.values()))
    array = np.zeros(length, values.dtype)
    array[integers(list(row))] = values
    return array


def integers(numbers: Row) -> Array:
    """An array of int64 if the numbers fit, else of Python integers. Nothing is ever rounded."""
    if isinstance(numbers, np.ndarray):
        if np.can_cast(numbers.dtype, np.int64):
            return numbers.astype(np.int64, copy=False)
        flat = numbers.ravel()
        blocks = [integers(flat[i : i + BLOCK].tolist()) for i in range(0, len(flat) + 1, BLOCK)]
        return np.concatenate(blocks).reshape(numbers.shape)
    try:
        return np.frombuffer(struct.pack(f"{len(numbers)}q", *numbers), np.int64)
    except (struct.error, TypeError):
        try:
            return np.fromiter(map(index, numbers), object, len(numbers))
        except TypeError:
            raise InputError(NOT_INTEGERS) from None


def indices(places: Collection[int]) -> Array:
    """Positions, as an array that selects them."""
    return np.fromiter(places, np.intp, len(places))


def product(matrix: Stored, rows: Array, entries: dict[int, int]) -> Array:
    """Some entries of the exact product of an integer matrix and a sparse vector."""
    columns, weight = indices(entries), sum(map(abs, entries.values()))
    factors = np.fromiter(entries.values(), object, len(entries))
    if weight.bit_length() >= LONG:
        from gmpy2 import mpz

        factors = np.fromiter(map(mpz, factors), object, len(entries))
    step = max(1, BLOCK // (1 + len(columns) * (1 + weight.bit_length() // LONG)))
    if isinstance(matrix, Sparse):
        step = max(1, len(rows))
    parts = []
    for start in range(0, max(1, len(rows)), step):
        block = matrix.take(rows[start : start + step], columns)
        are_words = weight < 2**63 and block.values.dtype != object
        fits = are_words and weight * largest(block.values) < 2**63
        parts.append(block.times(factors.astype(np.int64) if fits else factors))
    return np.concatenate(parts)


def largest(entries: Array) -> int:
    """The greatest absolute value of some integers."""
    return max(int(entries.max(initial=0)), -int(entries.min(initial=0)))


def _places(chosen: Array, count: int) -> Array:
    places = np.full(count, -1)
    places[chosen] = np.arange(len(chosen))
    return places
