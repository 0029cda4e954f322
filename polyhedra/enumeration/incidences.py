"""The double description method on Python integers, for small and for degenerate cones.

Motzkin, Raiffa, Thompson and Thrall, "The double description method": insert the rows one by one;
the rays that a row cuts off give way to the points where it crosses their edges.
"""

import math
from collections.abc import Callable

from polyhedra.cones import Cone, Simplex, Vector, bit_length, primitive, products
from polyhedra.enumeration.adjacency import neighbours
from polyhedra.enumeration.budget import integer_size, require
from polyhedra.progress import progress


class Incidences:
    """The extreme rays of the cone so far, each with the set of rows that are tight at it."""

    def __init__(
        self, cone: Cone, start: Simplex, memory: int, gcd: Callable[..., int] = math.gcd
    ) -> None:
        self.rays = [primitive(ray, gcd) for ray in start.rays]
        self.waiting = [cone.rows[index] for index in reversed(start.others)]
        self._dimension = self._inserted = len(self.rays)
        self._tight = [(1 << self._dimension) - 1 - (1 << i) for i in range(self._dimension)]
        self._memory, self._gcd = memory, gcd

    def advance(self, most: float = math.inf) -> None:
        """Insert rows until none is left, or there are more than `most` rays."""
        for _ in progress(range(len(self.waiting)), "Enumerating", len(self.waiting)):
            if len(self.rays) > most:
                return
            self._insert(self.waiting.pop())

    def _insert(self, row: Vector) -> None:
        rays, tight, values = self.rays, self._tight, products(row, self.rays)
        below = [i for i, value in enumerate(values) if value < 0]
        if not below:
            return
        above = [i for i, value in enumerate(values) if value > 0]
        bit, self._inserted = 1 << self._inserted, self._inserted + 1
        new_rays = [ray for ray, value in zip(rays, values) if value >= 0]
        new_tight = [t if value else t | bit for t, value in zip(tight, values) if value >= 0]
        size = self._ray_size(row)
        fewer, more = (above, below) if len(above) < len(below) else (below, above)
        for i, near in neighbours(tight, fewer, more, self._dimension):
            require((len(below) + len(new_rays) + len(near)) * size, self._memory)
            for j in near:
                a, b = abs(values[i]), abs(values[j])
                crossing = [a * y + b * x for x, y in zip(rays[i], rays[j])]
                new_rays.append(primitive(crossing, self._gcd))
                new_tight.append(tight[i] & tight[j] | bit)
        self.rays, self._tight = new_rays, new_tight

    def _ray_size(self, row: Vector) -> int:
        """The bytes of a new ray, with its share of the lists and of the final sort."""
        entry = integer_size(bit_length((self.rays[-1],)) + bit_length((row,)))
        return 300 + self._inserted // 2 + len(row) * (2 * entry + 32)
