"""The coordinates of a cone's rays, in the narrowest arithmetic that is exact for them."""

from collections.abc import Iterator, Sequence

import numpy as np

from polyhedra.cones import Vector
from polyhedra.enumeration.arithmetic import WIDTHS, Array, Big, Integers, OutOfRange
from polyhedra.enumeration.budget import require
from polyhedra.enumeration.graph import Crossings

_BLOCK_BYTES = 1 << 18  # for each operand: small enough for the cache, and for a prompt Ctrl-C


class Coordinates:
    """The rows of a cone, and one vector of cofactors in each slot of its graph."""

    def __init__(self, rows: Sequence[Vector], rays: Sequence[Vector], memory: int) -> None:
        self._exact_rows = np.array(rows, object).T.copy()
        self._largest = np.abs(self._exact_rows).max(axis=1)
        self._scales = np.array([int(x).bit_length() for x in self._largest], object)
        self._widths, self._memory = iter(WIDTHS), memory
        self._widen(Big(np.array(rays, object).T.copy()))

    def _widen(self, rays: Integers) -> None:
        """Move the rays to the next width that holds them, through objects a block at a time."""
        length, count = rays.leading.shape
        for width in self._widths:
            try:
                self.rows, self._bounds = width.of(self._exact_rows), width.of(self._largest)
                self.rays = width.of(rays[:, :length].objects())
                self.ray_size = length * max(self.rays.entry_size(), self._bounds.entry_size())
                require(2 * count * self.ray_size, self._memory)
                self.rays = self.rays.grown(count)
                for block in self._blocks(count):
                    widened = width.of(rays[:, block].objects())
                    widened.check_products(self._bounds)
                    self.rays.put(block, widened)
            except OutOfRange:
                continue
            self.rough_rows = self._rough(self.rows, -self._scales).T.copy()
            return

    def rough(self, slots: Array) -> Array:
        """Doubles whose products with `rough_rows` suggest the signs of the exact products."""
        return self._rough(self.rays.take(slots), self._scales)

    @staticmethod
    def _rough(vectors: Integers, scales: Array) -> Array:
        if not isinstance(vectors, Big):
            return vectors.leading
        balanced = vectors.leading << (scales - scales.min())[:, None]
        shifts = [max(x.bit_length() - 300, 0) for x in np.abs(balanced).max(axis=0)]
        return np.asarray(balanced >> np.array(shifts, object), float)

    def values(self, row: int, count: int) -> Integers:
        """The value of a row at each of the first slots."""
        column, rays = self.rows[:, row : row + 1], self.rays[:, :count]
        if not isinstance(rays, Big):
            return column.dot(rays)
        return Big(np.concatenate([column.dot(rays[:, b]).leading for b in self._blocks(count)]))

    def cross(self, values: Integers, edges: Crossings, slots: Array, capacity: int) -> None:
        """Put in the slots the rays where the row with these values crosses the edges.

        By the Grassmann-Plücker relation, the usual combination of the two ends is the new ray's
        vector of cofactors times the value, at the kept end, of the row that the edge leaves.
        """
        self.rays = self.rays.grown(capacity)
        for block in self._blocks(len(slots)):
            kept, cut, left = edges.kept[block], edges.cut[block], edges.left[block]
            while True:
                try:
                    ends = self.rays.take(kept)
                    divisor = self.rows.take(left).dot(ends)
                    new = ends.cross(
                        values.take(kept), self.rays.take(cut), values.take(cut), divisor
                    )
                    new.check_products(self._bounds)
                    break
                except OutOfRange:
                    self._widen(self.rays)
                    values = self.rays.of(values.objects())
            self.rays.put(slots[block], new)
            self.ray_size = max(self.ray_size, len(new.leading) * new[:, :1].entry_size())

    def _blocks(self, count: int) -> Iterator[slice]:
        step = _BLOCK_BYTES // self.ray_size + 1
        return (slice(start, start + step) for start in range(0, count, step))
