"""Arrays of exact integers in three widths. Vectors are columns.

In the proofs, u = 2**-53 is the relative error of one rounding. The guards are themselves computed
in doubles, and each leaves more slack than that can use up.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Self

import numpy as np

from polyhedra.enumeration.budget import integer_size
from polyhedra.linear.matrices import Array


class OutOfRange(ArithmeticError):
    """The result might not be exact at this width."""


class Integers(ABC):
    """An array of integers, held as one or more NumPy arrays of its shape."""

    def __init__(self, *parts: Array) -> None:
        self.parts = parts

    @classmethod
    @abstractmethod
    def of(cls, objects: Array) -> Self:
        """From an array of Python's or GMP's integers."""

    @abstractmethod
    def objects(self) -> Array:
        """As an array of Python's or GMP's integers."""

    @abstractmethod
    def dot(self, other: Self) -> Self:
        """The inner products of columns; exact if `check_products` has passed."""

    @abstractmethod
    def check_products(self, rows: Self) -> None:
        """Make sure of products with all columns whose entries are no larger than `rows`."""

    @abstractmethod
    def cross(self, a: Self, other: Self, b: Self, divisor: Self) -> Self:
        """The columns (a·other - b·self) / divisor, if the divisor is positive and divides."""

    @abstractmethod
    def entry_size(self) -> int:
        """The bytes that an entry takes."""

    @property
    def leading(self) -> Array:
        """Numbers with exactly the integers' signs; in machine widths, within 3u of them."""
        return self.parts[0]

    def take(self, columns: Array | Sequence[int]) -> Self:
        """These columns."""
        return type(self)(*[part.take(columns, axis=-1) for part in self.parts])

    def __getitem__(self, index: int | tuple[Array | slice, Array | slice]) -> Self:
        return type(self)(*[part[index] for part in self.parts])

    def put(self, columns: Array | slice, source: Self) -> None:
        """Overwrite these columns."""
        for part, new in zip(self.parts, source.parts):
            part[:, columns] = new

    def grown(self, columns: int) -> Self:
        """With zeros added, up to so many columns."""
        width, present = self.leading.shape
        if columns == present:
            return self
        parts = [np.zeros((width, columns), part.dtype) for part in self.parts]
        for part, old in zip(parts, self.parts):
            part[:, :present] = old
        return type(self)(*parts)


class Doubles(Integers):
    """Integers of about 49 bits, as doubles."""

    # Products and partial sums are integers no larger than Σ|row||ray|; up to 2**53 all are exact.
    PRODUCTS = 2.0**52
    # Each of the two terms of a crossing takes two roundings, and their difference one more. If
    # their sizes sum to T, the error is below 4uT <= 1/4, and the nearest integer is the answer.
    TERMS = 2.0**49

    @classmethod
    def of(cls, objects: Array) -> Self:
        return cls(_floats(objects, cls.PRODUCTS))

    def objects(self) -> Array:
        return self.leading.astype(np.int64).astype(object)

    def dot(self, other: Self) -> Self:
        return type(self)(_dot(self.leading, other.leading))

    def check_products(self, rows: Self) -> None:
        if _largest_product(self, rows) > self.PRODUCTS:
            raise OutOfRange

    def cross(self, a: Self, other: Self, b: Self, divisor: Self) -> Self:
        estimate, terms = _estimate(self, a, other, b, divisor)
        if terms.max() > self.TERMS:
            raise OutOfRange
        return type(self)(np.rint(estimate, out=estimate))

    def entry_size(self) -> int:
        return 8


class Residues(Integers):
    """Integers of about 105 bits, each as a double within 3u of it and its residue modulo 2**64.

    An estimate within 2**62 and the residue fix the integer, so errors never build up.
    """

    # With n entries a column, the estimate of a product is off by less than (n + 7)u·Σ|row||ray|:
    # 3u for each factor, and n roundings. So (n + 8)·Σ|row||ray| <= 2**114 keeps it within 2**62.
    PRODUCTS = 2.0**114
    # Each term of a crossing has three inputs (9u) and two roundings, and their difference one
    # more. If their sizes sum to T, the error is below 13uT, which T <= 2**111 keeps within 2**62.
    TERMS = 2.0**111

    @classmethod
    def of(cls, objects: Array) -> Self:
        floats = _floats(objects, cls.TERMS)
        return cls(floats, (objects & (2**64 - 1)).astype(np.uint64).view(np.int64))

    def objects(self) -> Array:
        estimate, residue = self.parts
        high = _recover(estimate, residue)[1].astype(np.int64)
        whole: Array = (high.astype(object) << 64) + residue.astype(object)
        return whole

    def dot(self, other: Self) -> Self:
        estimate, residue = map(_dot, self.parts, other.parts)
        return type(self)(_recover(estimate, residue)[0], residue)

    def check_products(self, rows: Self) -> None:
        if (len(self.leading) + 8) * _largest_product(self, rows) > self.PRODUCTS:
            raise OutOfRange

    def cross(self, a: Self, other: Self, b: Self, divisor: Self) -> Self:
        estimate, terms = _estimate(self, a, other, b, divisor)
        terms = terms.max(axis=0)
        if terms.max() > self.TERMS:
            raise OutOfRange
        # Only the odd part of the divisor has an inverse modulo 2**64. So find the answer times
        # the divisor's power of two, where that is in range too, and shift.
        residue = divisor.parts[1]
        twos = np.bitwise_count(((residue & -residue) - 1).view(np.uint64)).astype(np.int64)
        power = np.ldexp(1.0, twos)
        doubtful = ((terms * power > self.TERMS) | (twos == 64)).nonzero()[0]
        twos[doubtful], power[doubtful] = 0, 1
        inverse = _inverse(residue >> twos)
        low = other.parts[1] * (a.parts[1] * inverse)
        low -= self.parts[1] * (b.parts[1] * inverse)
        estimate, high = _recover(np.multiply(estimate, power, out=estimate), low)
        low >>= twos
        low += high.astype(np.int64) << (64 - twos)  # NumPy defines a shift by 64 to give 0
        crossings = type(self)(np.divide(estimate, power, out=estimate), low)
        if len(doubtful):
            first, *rest = (Big(x.take(doubtful).objects()) for x in (self, a, other, b, divisor))
            crossings.put(doubtful, self.of(first.cross(*rest).objects()))
        return crossings

    def entry_size(self) -> int:
        return 16


class Big(Integers):
    """Integers of any size, as objects."""

    @classmethod
    def of(cls, objects: Array) -> Self:
        from gmpy2 import mpz

        return cls(np.frompyfunc(mpz, 1, 1)(objects))

    def objects(self) -> Array:
        return self.leading

    def dot(self, other: Self) -> Self:
        return type(self)((self.leading * other.leading).sum(axis=0))

    def check_products(self, rows: Self) -> None:
        pass

    def cross(self, a: Self, other: Self, b: Self, divisor: Self) -> Self:
        return type(self)((a.leading * other.leading - b.leading * self.leading) // divisor.leading)

    def entry_size(self) -> int:
        # GMP's integers, unlike Python's, are never shared because they are small.
        return integer_size(max(64, *[x.bit_length() for x in self.leading.flat]))


WIDTHS: Sequence[type[Integers]] = (Doubles, Residues, Big)


def _floats(objects: Array, limit: float) -> Array:
    if np.abs(objects).max(initial=0) > int(limit):
        raise OutOfRange
    return objects.astype(float)


def _dot(first: Array, second: Array) -> Array:
    # Not a matrix product, for which BLAS would start threads that cost more than they save.
    products: Array = np.einsum("ij,ij->j", first, second)
    return products


def _largest_product(rays: Integers, rows: Integers) -> float:
    return float(np.abs(rays.leading).max(axis=1) @ rows.leading)


def _estimate(
    first: Integers, a: Integers, second: Integers, b: Integers, divisor: Integers
) -> tuple[Array, Array]:
    """(a·second - b·first) / divisor in doubles, and the summed sizes of its two terms."""
    left = second.leading * (a.leading / divisor.leading)
    right = first.leading * (b.leading / divisor.leading)
    estimate = left - right
    return estimate, np.add(np.abs(left, out=left), np.abs(right, out=right), out=left)


def _recover(estimate: Array, residue: Array) -> tuple[Array, Array]:
    """For x = residue + high·2**64, within 2**62 of the estimate and below 2**112: x and high.

    Converting and subtracting the residue adds less than 2**61 to the error, so high is exact.
    Then x is the residue, rounded once, or is no smaller than the residue and rounded twice.
    """
    low = residue.astype(float)
    high = estimate - low
    high *= 2.0**-64
    np.rint(high, out=high)
    low += high * 2.0**64
    return low, high


def _inverse(odd: Array) -> Array:
    """Inverses modulo 2**64. The first guess has 5 right bits, and Newton's step doubles them."""
    inverse: Array = 3 * odd ^ 2
    for _ in range(4):
        inverse *= 2 - odd * inverse
    return inverse
