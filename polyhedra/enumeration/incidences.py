"""The double description method on Python integers, for small cones and the start of large ones.

Motzkin, Raiffa, Thompson and Thrall, "The double description method": insert the rows one by one;
the rays that a row cuts off give way to the points where it crosses their edges. A set of rows is
the bits of an integer, and `adjacency` explains the test for an edge.
"""

import math
from collections.abc import Callable, Iterator, Sequence

from polyhedra.cones import Cone, Simplex, Vector, primitive, products
from polyhedra.enumeration.budget import integer_size, require
from polyhedra.time_limits import check_time


class Incidences:
    """The extreme rays of the cone so far, each with the set of rows that are tight at it."""

    def __init__(
        self, cone: Cone, start: Simplex, memory: int, gcd: Callable[..., int] = math.gcd
    ) -> None:
        self.rays = [primitive(ray, gcd) for ray in start.rays]
        self.waiting = [cone.rows[index] for index in reversed(start.others)]
        self.dimension = self.inserted = len(self.rays)
        self.tight = [(1 << self.dimension) - 1 - (1 << i) for i in range(self.dimension)]
        self._memory, self._gcd = memory, gcd

    def advance(self, most: float = math.inf) -> None:
        """Insert rows until none is left, or the rays are more than `most`.

        Behind very many rows, fewer rays are already too much work.
        """
        while self.waiting and len(self.rays) * max(1, len(self.waiting) / 200) <= most:
            check_time()
            self._insert(self.waiting.pop())

    def excess(self) -> float:
        """The mean number of tight rows at a ray, beyond those that fix it."""
        return sum(rows.bit_count() for rows in self.tight) / len(self.tight) - self.dimension + 1

    def _insert(self, row: Vector) -> None:
        rays, tight, values = self.rays, self.tight, products(row, self.rays)
        below = [i for i, value in enumerate(values) if value < 0]
        if not below:
            return
        above = [i for i, value in enumerate(values) if value > 0]
        bit, self.inserted = 1 << self.inserted, self.inserted + 1
        new_rays = [ray for ray, value in zip(rays, values) if value >= 0]
        new_tight = [t if value else t | bit for t, value in zip(tight, values) if value >= 0]
        size = self._ray_size(len(row), min(values).bit_length())
        fewer, more = (above, below) if len(above) < len(below) else (below, above)
        for i, near in self._neighbours(fewer, more):
            require((len(below) + len(new_rays) + len(near)) * size, self._memory)
            for j in near:
                a, b = abs(values[i]), abs(values[j])
                crossing = [a * y + b * x for x, y in zip(rays[i], rays[j])]
                new_rays.append(primitive(crossing, self._gcd))
                new_tight.append(tight[i] & tight[j] | bit)
        self.rays, self.tight = new_rays, new_tight

    def _neighbours(
        self, firsts: Sequence[int], seconds: Sequence[int]
    ) -> Iterator[tuple[int, list[int]]]:
        """Yield rays of `firsts`, each with the rays of `seconds` that are adjacent to it."""
        tight, least = self.tight, self.dimension - 2
        for first in firsts:
            own = tight[first]
            near = [i for i in seconds if (own & tight[i]).bit_count() >= least]
            if near and own.bit_count() >= self.dimension:
                # No two rays have the same tight rows, so only `first` shares all of its own.
                shared = [own & t for t in tight if (own & t).bit_count() >= least and t != own]
                shared.sort(key=int.bit_count, reverse=True)
                near = [i for i in near if _is_maximal(own & tight[i], shared)]
            yield first, near

    def _ray_size(self, width: int, bits: int) -> int:
        """The bytes of a new ray, with its share of the lists and of the final sort.

        Its entries have about as many bits as the row's values at the old rays.
        """
        return 300 + self.inserted // 2 + width * (2 * integer_size(bits) + 32)


def _is_maximal(rows: int, largest_first: Sequence[int]) -> bool:
    """Whether no set strictly contains these rows.

    A face above an edge has an edge at the first ray, whose other end shares strictly more rows.
    """
    for other in largest_first:
        if other & rows == rows:
            return other == rows
    return True
