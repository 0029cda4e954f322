"""Floating copies of integer data, scaled by powers of two so that nothing overflows."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from polyhedra.linear.matrices import BLOCK, Array, Sparse, Stored, largest

NO_EXPONENT = -(1 << 29)
"""The exponent of zero: below every other, and far from wrapping around."""

NEGLIGIBLE = -26
"""The exponent below which an entry of a scaled matrix hardly counts for HiGHS."""

underflowing = np.errstate(under="ignore")
"""For the entries to floating-point work. Its error bounds allow for underflow, whatever the user
has asked of `numpy.seterr`."""


class Floats(NamedTuple):
    """Numbers as mantissa · 2^exponent. A mantissa is 0, or from 1/2 to 1 in absolute value."""

    mantissas: Array
    exponents: Array

    @classmethod
    def of(cls, integers: Array) -> "Floats":
        """Integers of any size, each with a relative error of at most 2^-52."""
        if integers.dtype == object and integers.size > BLOCK:
            blocks = map(cls.of, np.array_split(integers.ravel(), 1 + integers.size // BLOCK))
            return cls(*(np.concatenate(part).reshape(integers.shape) for part in zip(*blocks)))
        try:
            return cls(*np.frexp(integers.astype(float)))
        except OverflowError:
            shifts = [max(0, x.bit_length() - 64) for x in integers.flat]
            mantissas, exponents = np.frexp([float(x >> s) for x, s in zip(integers.flat, shifts)])
            exponents += shifts
            return cls(mantissas.reshape(integers.shape), exponents.reshape(integers.shape))

    @classmethod
    def of_each(cls, integers: Iterable[int]) -> "Floats":
        """As `of`, for integers that are not in an array."""
        return cls.of(np.fromiter(integers, object))

    def shifted(self, shifts: Array | int) -> "Floats":
        """The numbers times 2^shifts."""
        return Floats(self.mantissas, self.exponents + shifts)

    def top(self, among: Array | None = None) -> int:
        """The largest exponent of a non-zero number, or `NO_EXPONENT`."""
        where = self.mantissas != 0 if among is None else among
        return int(self.exponents.max(where=where, initial=NO_EXPONENT))

    def over(self, exponent: int, ceiling: int = 0) -> Array:
        """The numbers divided by 2^exponent, with their exponents cut off at the ceiling."""
        return np.asarray(np.ldexp(self.mantissas, np.minimum(self.exponents - exponent, ceiling)))


class Scaled(NamedTuple):
    """An integer matrix A, and floats F[i, j] ≈ A[i, j] / 2^(row_shifts[i] + column_shifts[j]).

    No float exceeds 1 in absolute value, and so none is off by more than 2^-52.
    """

    integers: Stored
    floats: Stored
    row_shifts: Array
    column_shifts: Array

    @classmethod
    @underflowing
    def of(cls, matrix: Stored) -> "Scaled":
        """Rows alone are scaled where that leaves no entry negligible, and else columns too."""
        if matrix.values.dtype != object and largest(matrix.values) < 2**-NEGLIGIBLE:
            return cls._by_rows(matrix, matrix.values.astype(float))
        if matrix.values.size > BLOCK and max(matrix.shape) > 100 * min(matrix.shape):
            # Millions of columns are worth no more than one pass, if that will do.
            try:
                return cls._by_rows(matrix, _in_blocks(matrix.values))
            except OverflowError:
                pass
        mantissas, exponents = Floats.of(matrix.values)
        exponents[mantissas == 0] = NO_EXPONENT
        rows, columns = _balance(matrix.holding(exponents))
        floats = np.ldexp(mantissas, exponents - matrix.by_row(rows) - matrix.by_column(columns))
        return cls(matrix, matrix.holding(floats), rows, columns)

    @classmethod
    def _by_rows(cls, matrix: Stored, values: Array) -> "Scaled":
        shifts = np.frexp(matrix.holding(np.abs(values)).row_maxima(0))[1]
        values *= matrix.by_row(np.ldexp(1.0, -shifts))
        return cls(matrix, matrix.holding(values), shifts, np.zeros(matrix.shape[1], shifts.dtype))

    def transposed(self) -> "Scaled":
        """The transpose, under the same shifts."""
        integers, floats = self.integers.transposed(), self.floats.transposed()
        return Scaled(integers, floats, self.column_shifts, self.row_shifts)

    def take(self, rows: Array, columns: Array) -> "Scaled":
        """The part in which these rows and columns meet, under the same shifts."""
        integers, floats = self.integers.take(rows, columns), self.floats.take(rows, columns)
        return Scaled(integers, floats, self.row_shifts[rows], self.column_shifts[columns])


def _in_blocks(integers: Array) -> Array:
    floats = np.empty(integers.shape)
    for start in range(0, integers.shape[-1], BLOCK):
        floats[..., start : start + BLOCK] = integers[..., start : start + BLOCK]
    return floats


def _balance(exponents: Stored) -> tuple[Array, Array]:
    """Shifts of the rows and of the columns that leave the fewest entries negligible."""
    m, n = exponents.shape
    present = exponents.values > NO_EXPONENT

    def equilibrate(columns: Array) -> tuple[int, Array, Array]:
        rows = _tops(exponents, columns)
        columns = _tops(exponents.transposed(), rows)
        left = exponents.values - exponents.by_row(rows) - exponents.by_column(columns)
        return int(np.count_nonzero(present & (left < NEGLIGIBLE))), rows, columns

    best = equilibrate(np.zeros(n, np.int32))
    if best[0]:
        starts = _tops(exponents.transposed(), np.zeros(m, np.int32)), _means(exponents.sparse())
        best = min(best, *map(equilibrate, starts), key=lambda trial: trial[0])
    return best[1:]


def _tops(exponents: Stored, columns: Array) -> Array:
    """The largest exponent in each row, once the columns are shifted; 0 for an empty row."""
    tops = exponents.holding(exponents.values - exponents.by_column(columns)).row_maxima(
        NO_EXPONENT
    )
    return np.where(tops > NO_EXPONENT // 2, tops, 0).astype(np.int32)


def _means(exponents: Sparse) -> Array:
    """The columns' shifts of geometric scaling, which undoes scales of rows and columns at once."""
    present = exponents.values > NO_EXPONENT
    i, j, values = exponents.rows[present], exponents.columns[present], exponents.values[present]
    m, n = exponents.shape
    in_row, in_column = np.bincount(i, minlength=m).clip(1), np.bincount(j, minlength=n).clip(1)
    columns = np.zeros(n)
    for _ in range(12):
        rows = np.bincount(i, values - columns[j], m) / in_row
        columns = np.bincount(j, values - rows[i], n) / in_column
    return columns.round().astype(np.int32)
