"""The double description method on arrays, for large degenerate cones.

It carries on from `incidences`, with the same steps: the rays are the columns of an integer matrix,
and `adjacency` finds the edges that a new row crosses.
"""

from collections.abc import Callable, Iterator

import numpy as np

from polyhedra.enumeration.adjacency import neighbours
from polyhedra.enumeration.budget import integer_size
from polyhedra.enumeration.columns import Columns
from polyhedra.enumeration.incidences import Incidences
from polyhedra.enumeration.matrices import (
    combination,
    distinct,
    matrix,
    product,
    rough,
    rough_products,
    signs,
)
from polyhedra.enumeration.race import Run, Status
from polyhedra.linear.matrices import Array, largest
from polyhedra.time_limits import check_time

_SAMPLE = 256
_PRODUCTS = 200_000  # of rows and rays, that one choice of a row may take
_BLOCK = 1 << 16  # entries of new rays, between two pauses


class Rays:
    """The extreme rays of the cone so far, each with the set of rows that are tight at it."""

    def __init__(self, start: Incidences) -> None:
        self.columns = np.ascontiguousarray(matrix(start.rays).T)
        self._dimension, self._inserted = start.dimension, start.inserted
        size = 8 * (start.inserted // 64 + 1)
        words = np.frombuffer(b"".join(t.to_bytes(size, "little") for t in start.tight), "<u8")
        self.tight = np.ascontiguousarray(words.reshape(len(start.tight), -1).T)
        self._directions: Array | None = None
        self._size = self._ray_size()

    def insert(self, row: Array, done: int, left: int) -> Run[None]:
        """Cut off the rays at which the row is negative, as one step among so many."""
        is_long = self.columns.dtype == object
        values = self._signs(row) if is_long else product(row, self.columns)
        is_below, is_above = values < 0, values > 0
        below, above = is_below.nonzero()[0], is_above.nonzero()[0]
        if not len(below):
            yield _status(done + 1, left - 1, len(values) * self._size)
            return
        firsts, is_wanted = (above, is_below) if len(above) < len(below) else (below, is_above)
        count, tried, ends = len(values), 0, [(above[:0], above[:0])]
        for block, i, j in neighbours(self.tight, firsts, is_wanted, self._dimension):
            ends.append((i, j))
            count, tried = count + len(i), tried + block
            part = tried / len(firsts)
            yield _status(done + part, left - part, count * self._size)
        i, j = map(np.concatenate, zip(*ends))
        if is_long:
            used = distinct(np.concatenate([i, j]))
            values = values.astype(object)
            values[used] = product(row, self.columns.take(used, axis=1))
        kept = (~is_below).nonzero()[0]
        columns, heights = [self.columns.take(kept, axis=1)], np.abs(values)
        step = _BLOCK // len(row) + 1
        for start in range(0, len(i), step):
            check_time()
            a, b = i[start : start + step], j[start : start + step]
            pair = self.columns.take(a, axis=1), self.columns.take(b, axis=1)
            columns.append(combination(heights[b], pair[0], heights[a], pair[1]))
        self.columns = np.concatenate(columns, axis=1)
        if self._directions is not None:
            parts = [self._directions.take(kept, axis=1), *map(rough, columns[1:])]
            self._directions = np.concatenate(parts, axis=1)
        shared = self.tight.take(i, axis=1) & self.tight.take(j, axis=1)
        self.tight = np.concatenate([self.tight.take(kept, axis=1), shared], axis=1)
        self._mark(is_tight=~is_above[kept])
        self._size = self._ray_size()

    def are_cut_by(self, rows: Array) -> Array:
        """For each row, whether it may cut off a ray. With long integers, only inserting tells."""
        if object in (rows.dtype, self.columns.dtype):
            return np.ones(len(rows), bool)
        step = _PRODUCTS // self.columns.shape[1] + 1
        blocks = (rows[start : start + step].T for start in range(0, len(rows), step))
        return np.concatenate([product(self.columns.T, block).min(axis=0) < 0 for block in blocks])

    def sample(self, wanted: int) -> Array:
        """The `rough` form of about so many rays, within reason."""
        step = self.columns.shape[1] // min(max(wanted, 8), _SAMPLE) + 1
        if self._directions is None:
            return rough(self.columns[:, ::step])
        return self._directions[:, ::step]

    def _signs(self, row: Array) -> Array:
        """The signs of a row at long rays, whose `rough` form is from now on kept up to date."""
        if self._directions is None:
            self._directions = rough(self.columns)
        return signs(row, self.columns, self._directions)

    def _mark(self, is_tight: Array) -> None:
        """Note the new row, which is tight at these of the old rays and at all the new ones."""
        word, bit = divmod(self._inserted, 64)
        if word == len(self.tight):
            self.tight = np.vstack([self.tight, np.zeros_like(self.tight[0])])
        self.tight[word, : len(is_tight)] |= is_tight.astype(np.uint64) << np.uint64(bit)
        self.tight[word, len(is_tight) :] |= np.uint64(1 << bit)
        self._inserted += 1

    def _ray_size(self) -> int:
        """The bytes of a ray, with its copies and hashes while a row is inserted."""
        entry = 48
        if self.columns.dtype == object:
            entry += integer_size(2 * largest(self.columns[:, -1:]).bit_length())
        return 64 + len(self.columns) * entry + 100 * len(self.tight)


def _status(done: float, left: float, memory: int) -> Status:
    """Early estimates of the time are far too low. Near the end, this makes up for that."""
    return Status(done, left, memory, handicap=min(1, 1 / 8 + 2.5 * left / (done + left)))


Order = Callable[[Array, Rays], Iterator[tuple[Array, int]]]
"""Yields each row to insert, with the number of rows that are left, itself included."""


def degenerate_rays(start: Incidences, order: Order) -> Run[Columns]:
    """The extreme rays, once the rows that wait have been inserted too."""
    rays, rows = Rays(start), matrix(start.waiting[::-1])
    yield Status(0, 0, 0)
    for row, left in order(rows, rays):
        yield from rays.insert(row, len(rows) - left, left)
    return Columns.of(rays.columns)


def as_given(rows: Array, rays: Rays) -> Iterator[tuple[Array, int]]:
    """In lexicographic order, the cones of combinatorial problems swell least."""
    return zip(rows, range(len(rows), 0, -1))


def most_cutting(rows: Array, rays: Rays) -> Iterator[tuple[Array, int]]:
    """Next is the row that seems to cut off most rays, and of those the one that cuts deepest."""
    directions, steps = rough(rows.T).T, 0
    if (directions[:, 0] > 2.0**-100).all():  # between points, the deepest is then a vertex
        directions = directions / directions[:, :1]
    while len(rows) and rays.columns.size:
        steps += 1  # the dearer it is to drop the rows that cut nothing, the more seldom
        if len(rows) * rays.columns.shape[1] <= _PRODUCTS * steps**0.5:
            is_cutting, steps = rays.are_cut_by(rows), 0
            rows, directions = rows[is_cutting], directions[is_cutting]
            if not len(rows):
                return
        values = rough_products(rays.sample(_PRODUCTS // len(rows)).T, directions.T)
        cuts = (values < -1e-12).sum(axis=0, dtype=np.int16)
        tied = (cuts == cuts.max()).nonzero()[0]
        best = tied[values.take(tied, axis=1).min(axis=0).argmin()]
        yield rows[best], len(rows)
        rows, directions = np.delete(rows, best, axis=0), np.delete(directions, best, axis=0)
