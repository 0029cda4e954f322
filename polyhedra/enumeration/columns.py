"""Many rays, as the columns of an array."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TypeVar

import numpy as np

from polyhedra.cones import primitive
from polyhedra.enumeration.arithmetic import Big, Doubles, Integers, OutOfRange, Residues
from polyhedra.enumeration.matrices import LIMIT
from polyhedra.enumeration.ordering import lexicographic_order
from polyhedra.linear.matrices import Array, largest
from polyhedra.numbers import spell
from polyhedra.rows import Kind, Listed, as_fractions

T = TypeVar("T")

_FORMS = np.array(["0", "%d%.0s", "%d/%d"], object)  # the second leaves out the denominator 1
_SHORT = 1000  # bits, which Python writes under every setting


@dataclass(frozen=True)
class Columns:
    """The rays as they were computed, with their first coordinate still to be multiplied."""

    rays: Integers
    factor: int = 1

    @classmethod
    def of(cls, integers: Array) -> "Columns":
        """From an integer matrix, in the narrowest width that holds it."""
        try:
            return cls(Doubles.of(integers))
        except OutOfRange:
            objects = integers.astype(object)
        try:
            return cls(Residues.of(objects))
        except OutOfRange:
            return cls(Big(objects))

    def __len__(self) -> int:
        return int(self.rays.leading.shape[1])

    def in_order(self) -> "Columns":
        """The same rays, sorted as by `polyhedra.cones.in_order`."""
        return Columns(self.rays.take(lexicographic_order(self.rays)), self.factor)

    def integers(self, indices: Sequence[int] | None = None) -> Array:
        """These columns or all, as int64 or as objects."""
        rays = self.rays if indices is None else self.rays.take(indices)
        if (
            isinstance(rays, Doubles)
            and np.abs(rays.leading[0]).max(initial=1) < 2**61 // self.factor
        ):
            block = rays.leading.astype(np.int64)
        else:
            block = rays.objects().copy()
        block[0] *= self.factor
        return block

    def vectors(self, indices: Sequence[int]) -> list[list[int]]:
        """These rays, in Python's integers."""
        vectors: list[list[int]] = self.integers(indices).T.tolist()
        return [list(map(int, v)) for v in vectors] if isinstance(self.rays, Big) else vectors

    def fractions(self, indices: Sequence[int], kind: Kind) -> Iterable[tuple[Fraction, ...]]:
        """The rows that these rays stand for."""
        if isinstance(self.rays, Doubles):
            table = _shared(*self._ratios(indices, kind), Fraction)
            if table is not None:
                return map(tuple, table)
        if kind == "points":
            return [as_fractions(vector[1:], vector[0]) for vector in self.vectors(indices)]
        return self._listed(indices).fractions(range(len(indices)), kind)

    def lines(self, indices: Sequence[int], kind: Kind) -> Iterable[str]:
        """The same rows as text, with a space between two numbers."""
        if isinstance(self.rays, Big) or self.factor.bit_length() > _SHORT:
            return self._listed(indices).lines(range(len(indices)), kind)
        numerators, denominators = self._ratios(indices, kind)
        table = _shared(numerators, denominators, lambda *ratio: spell(Fraction(*ratio)))
        if table is not None:
            return map(" ".join, table)
        return _formatted(numerators, denominators).split("\n")

    def _listed(self, indices: Sequence[int]) -> Listed:
        return Listed(map(primitive, self.vectors(indices)))

    def _ratios(self, indices: Sequence[int], kind: Kind) -> tuple[Array, Array]:
        """A row of numerators for each ray, and its denominator."""
        block = self.integers(indices)
        if kind == "points":
            return block[1:].T, block[0]
        block //= np.gcd.reduce(block, axis=0)
        return (block if kind == "constraints" else block[1:]).T, np.ones_like(block[0])


def _shared(
    numerators: Array, denominators: Array, convert: Callable[[int, int], T]
) -> list[list[T]] | None:
    """The rows, if their entries are short and few. Each different one is converted once."""
    if numerators.dtype == object:
        return None
    common = np.gcd(numerators, denominators[:, None])
    tops, bottoms = numerators // common, denominators[:, None] // common
    base = largest(bottoms) + 1
    if (largest(tops) + 1) * base >= LIMIT:
        return None
    keys, places = np.unique(tops * base + bottoms, return_inverse=True)
    if 2 * len(keys) > tops.size:
        return None
    entries = np.fromiter((convert(*divmod(key, base)) for key in keys.tolist()), object, len(keys))
    rows: list[list[T]] = entries[places.reshape(tops.shape)].tolist()
    return rows


def _formatted(numerators: Array, denominators: Array) -> str:
    """The lines of text, by whole arrays and one call of `%`: a loop over the entries is slower."""
    is_present = numerators != 0
    rows, tops = is_present.nonzero()[0], numerators[is_present]
    factors = denominators
    if tops.dtype == object:  # one long gcd finds all the factors that cancel anywhere in a row
        products = np.multiply.reduce(numerators, axis=1, where=is_present, initial=1)
        factors = np.gcd(products, denominators)
    common = np.gcd(tops, factors[rows])
    pairs = np.stack([tops // common, denominators[rows] // common], axis=1)
    forms = np.zeros(numerators.shape, np.intp)
    forms[is_present] = np.where(pairs[:, 1] == 1, 1, 2)
    template = "\n".join(map(" ".join, _FORMS[forms].tolist()))
    return template % tuple(pairs.ravel().tolist())
