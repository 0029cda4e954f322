"""The coordinates of a cone's rays, in the narrowest arithmetic that is exact for them."""

from collections.abc import Iterator, Sequence

import numpy as np

from polyhedra.cones import Vector
from polyhedra.enumeration.arithmetic import WIDTHS, Big, Doubles, Integers, OutOfRange
from polyhedra.enumeration.budget import require
from polyhedra.enumeration.graph import Crossings
from polyhedra.enumeration.matrices import distinct, rough, signs
from polyhedra.linear.matrices import Array
from polyhedra.time_limits import check_time

_BLOCK_BYTES = 1 << 18  # for each operand: small enough for the cache, and for a prompt Ctrl-C


class Coordinates:
    """The rows of a cone, and one vector of cofactors in each slot of its graph."""

    def __init__(self, rows: Sequence[Vector], rays: Sequence[Vector], memory: int) -> None:
        self._exact_rows = np.array(rows, object).T.copy()
        self._largest = np.abs(self._exact_rows).max(axis=1)
        self.rough_rows = rough(self._exact_rows).T.copy()
        self._directions: Array | None = None  # the rough form of the rays, once they are long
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
            self._directions = rough(self.rays.leading) if width is Big else None
            return

    def is_long(self) -> bool:
        """Whether the integers have outgrown the machine's words."""
        return self._directions is not None

    def rough(self, slots: Array) -> Array:
        """Doubles whose products with `rough_rows` suggest the signs of the exact products."""
        directions = self.rays.leading if self._directions is None else self._directions
        return directions.take(slots, axis=1)

    def values(self, row: int, count: int) -> Integers:
        """The value of a row at each of the first slots. For long integers, only its sign."""
        rays = self.rays[:, :count]
        if self._directions is None:
            return self.rows[:, row : row + 1].dot(rays)
        return Big(signs(self.rows.leading[:, row], rays.leading, self._directions[:, :count]))

    def cross(
        self, row: int, values: Integers, edges: Crossings, slots: Array, capacity: int
    ) -> Iterator[None]:
        """Put in the slots the rays where the row, with these `values`, crosses the edges.

        It pauses between blocks of them.

        By the Grassmann-Plücker relation, the usual combination of the two ends is the new ray's
        vector of cofactors times the value, at the kept end, of the row that the edge leaves.
        """
        self.rays = self.rays.grown(capacity)
        if self._directions is not None:
            self._directions = Doubles(self._directions).grown(capacity).leading
            used = distinct(np.concatenate([edges.kept, edges.cut]))
            values = Big(values.leading.astype(object))
            for block in self._blocks(len(used)):
                exact = self.rows[:, row : row + 1].dot(self.rays.take(used[block]))
                values.leading[used[block]] = exact.leading
        for block in self._blocks(len(slots)):
            if block.start:
                yield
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
            if self._directions is not None:
                self._directions[:, slots[block]] = rough(new.leading)
            self.ray_size = max(self.ray_size, len(new.leading) * new[:, :1].entry_size())

    def _blocks(self, count: int) -> Iterator[slice]:
        step = _BLOCK_BYTES // self.ray_size + 1
        for start in range(0, count, step):
            check_time()
            yield slice(start, start + step)
