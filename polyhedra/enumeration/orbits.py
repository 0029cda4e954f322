"""The rays of a symmetric cone, an orbit at a time.

This is the adjacency decomposition method (Christof and Reinelt, "Decomposition and parallelization
techniques for enumerating the facets of combinatorial polytopes"). The graph of a pointed cone is
connected, so it is enough to find the neighbours of one ray of each orbit. They come from the rays
of a smaller cone, that of the rows which are tight at the ray.

A ray is held as its *slacks*, the values of the rows at it. A symmetry permutes those.
"""

from collections.abc import Callable, Sequence
from heapq import heappop, heappush
from math import gcd

import numpy as np

from polyhedra.cones import Cone, Simplex, separating_shift, unit
from polyhedra.enumeration.budget import integer_size
from polyhedra.enumeration.columns import Columns
from polyhedra.enumeration.matrices import combination, distinct, matrix, product
from polyhedra.enumeration.race import Run, Status, as_part
from polyhedra.enumeration.symmetry import symmetries
from polyhedra.linear import LinearProgram, Optimal
from polyhedra.linear.matrices import Array, largest

LEAST_ORDER = 6
"""A smaller group does not repay the smaller cones."""

LARGE_ORBIT = 50
"""While orbits have so many rays on average, no other method is likely to be faster."""

_BLOCK = 1 << 18  # slacks between two pauses


def symmetric_rays(
    cone: Cone, start: Simplex, rays_of: Callable[[Cone], Run[Array]]
) -> Run[Columns | None]:
    """The extreme rays of a pointed cone; None if it has too little symmetry."""
    common = gcd(*(x for ray in start.rays for x in ray))
    axes = matrix([[int(x) // common for x in ray] for ray in start.rays]).T
    rows = matrix(cone.rows)
    on_axes = product(rows, axes)
    group, order = yield from symmetries(on_axes, start.basis)
    first = _any_ray(on_axes) if group and order >= LEAST_ORDER else None
    if first is None:
        return None
    orbits = _Orbits(group, order, start.basis)
    yield from orbits.add(first[:, None])
    while orbits.waiting:
        slacks = orbits.next()
        # Fixing a coordinate that the ray changes leaves the directions in which to go from it.
        moving = int(product(axes, slacks[start.basis]).nonzero()[0][0])
        tight = [cone.rows[k] for k in (slacks == 0).nonzero()[0]]
        around = Cone(tight, [*cone.linear, unit(moving, cone.width)], cone.width)
        directions = yield from as_part(rays_of(around), orbits.status())
        step = _BLOCK // len(rows) + 1
        for place in range(0, directions.shape[1], step):
            yield from orbits.add(
                _turned(slacks, product(rows, directions[:, place : place + step]))
            )
    return Columns.of(product(axes, orbits.coordinates()))


class _Orbits:
    """The rays so far, and one of each orbit whose neighbours are yet to be found."""

    def __init__(self, group: Sequence[Array], order: int, basis: Sequence[int]) -> None:
        self.waiting: list[tuple[int, int, Array]] = []
        self._group, self._basis = group, basis
        self._credit = min(order, 20 * LARGE_ORBIT)  # a large group may have a few small orbits
        self._seen: set[bytes] = set()
        self._found: list[Array] = []
        self._count, self._ray_size, self._is_degenerate = 0, 0, False

    def add(self, columns: Array) -> Run[None]:
        """Take in the orbits of these rays."""
        yield self.status()
        for place, key in enumerate(_keys(columns.T)):
            if key not in self._seen:
                slacks = columns[:, place]
                self._count += 1
                tight = int(np.count_nonzero(slacks == 0))
                heappush(self.waiting, (tight, self._count, slacks.copy()))
                self._is_degenerate |= tight >= len(self._basis)
                self._seen.add(key)
                yield from self._spread(slacks)

    def next(self) -> Array:
        """The waiting ray with the fewest tight rows."""
        return heappop(self.waiting)[2]

    def coordinates(self) -> Array:
        """The slacks of all the rays at the rows of the basis, as columns."""
        return np.concatenate(self._found).T

    def status(self) -> Status:
        """The orbits that are done, those that are known to be left, and the memory of all."""
        done, memory = self._count - len(self.waiting), len(self._seen) * self._ray_size
        if len(self._seen) + self._credit >= LARGE_ORBIT * self._count:
            # Simple rays come no faster from a group than from the edge graph.
            return Status(done, 0, memory, handicap=1 / 6 if self._is_degenerate else 1)
        return Status(done, len(self.waiting), memory, handicap=2)

    def _spread(self, slacks: Array) -> Run[None]:
        """Apply the generators until nothing new comes."""
        # Only the places of the slacks among their different values are permuted. Zero is first.
        levels = distinct(np.append(slacks, 0))
        ranks = levels.searchsorted(slacks).astype(np.min_scalar_type(len(levels)))
        entry = integer_size(largest(levels).bit_length()) if levels.dtype == object else 32
        self._ray_size = max(self._ray_size, 150 + 3 * len(slacks) + entry * len(self._basis))
        pending, step = [ranks[None]], _BLOCK // (len(slacks) * len(self._group)) + 1
        while pending:
            block = pending.pop()
            if len(block) > step:
                pending.append(block[step:])
                block = block[:step]
            self._found.append(levels[block.take(self._basis, axis=1)])
            images = np.concatenate([block.take(p, axis=1) for p in self._group])
            places = {key: k for k, key in enumerate(_keys(images)) if key not in self._seen}
            if places:
                self._seen.update(places)
                pending.append(images.take(list(places.values()), axis=0))
            yield self.status()


def _keys(rays: Array) -> list[bytes]:
    """An extreme ray is known by the rows that are tight at it."""
    octets = np.ascontiguousarray(np.packbits(rays == 0, axis=1))
    keys: list[bytes] = octets.view(f"V{octets.shape[1]}").ravel().tolist()
    return keys


def _any_ray(rows: Array) -> Array | None:
    """The slacks of one extreme ray, in coordinates that the rows keep non-negative.

    It is a basic solution of a linear program without free variables, and so a vertex.
    """
    count, dimension = rows.shape
    program = LinearProgram(
        [*rows.tolist(), [1] * dimension], [0] * count + [1], equalities=[count]
    )
    outcome = program.minimise({})
    if not isinstance(outcome, Optimal):
        return None
    slacks = product(rows, matrix([outcome.point.numerators()]).T)[:, 0]
    return matrix(slacks // np.gcd.reduce(slacks))


def _turned(slacks: Array, directions: Array) -> Array:
    """The neighbours of a ray: each direction, less as much of the ray as the rows allow."""
    loose = slacks.nonzero()[0]
    heights, rates = slacks[loose], directions[loose]
    if object not in (heights.dtype, rates.dtype) and largest(heights) * largest(rates) < 2**50:
        # Unequal ratios of such integers differ by more than a double's rounding.
        stops = (rates / heights[:, None]).argmin(axis=0)
    else:
        shift = separating_shift(largest(heights))
        stops = ((rates.astype(object) << shift) // heights.astype(object)[:, None]).argmin(axis=0)
    at_stop = rates[stops, np.arange(len(stops))]
    if slacks.dtype == object:
        directions = directions.astype(object)
    return combination(heights[stops], directions, -at_stop, slacks[:, None])
