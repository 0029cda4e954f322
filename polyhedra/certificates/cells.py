"""A triangulation of the boundary of the dual cone, from the incidences alone.

The rows that are tight at a ray are a facet of the dual cone. Each facet is triangulated by
*pulling*: its first row is joined to the cells of those of its own facets that lack that row (De
Loera, Rambau and Santos, "Triangulations", section 4.3). Faces agree where they meet, since they
share the order of the rows. A set of rows is the bits of an integer.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np

from polyhedra.enumeration.adjacency import as_integers, neighbours, sizes
from polyhedra.linear.matrices import Array
from polyhedra.progress import progress
from polyhedra.time_limits import check_time

MOST_CELLS = 2_000_000


class _TooMuchWork(Exception):
    """The triangulation is more work than was allowed."""


def flag(tight: Sequence[int], rows: int) -> list[int]:
    """Rays, each of which leaves a facet of the face that those before it are tight on."""
    rays = []
    while rows:
        shared = [(rows & t).bit_count() if rows & ~t else -1 for t in tight]
        rays.append(shared.index(max(shared)))
        rows &= tight[rays[-1]]
    return rays


def cells(sets: Array, rays: Array, dimension: int, most: int) -> list[tuple[int, int]] | None:
    """The cells of these rays, each after its ray; None if that is more work than allowed."""
    tight, pulling = as_integers(sets), _Pulling(most)
    is_simple = sizes(sets)[rays] < dimension
    found = [(ray, tight[ray]) for ray in rays[is_simple].tolist()]
    # The largest faces come first, and a few at a time, so that a hopeless task ends soon.
    degenerate = sorted(rays[~is_simple].tolist(), key=lambda ray: -tight[ray].bit_count())
    start, step, everywhere = 0, 1, np.ones(len(tight), bool)
    while block := degenerate[start : start + step]:
        facets = defaultdict(list)
        for _, i, j in neighbours(sets, np.array(block), everywhere, dimension):
            for ray, other in zip(i.tolist(), j.tolist()):
                facets[ray].append(tight[ray] & tight[other])
        try:
            for ray in progress(block, "Triangulating"):
                found += [(ray, x) for x in pulling.of(tight[ray], dimension - 1, facets[ray])]
        except _TooMuchWork:
            return None
        start, step = start + step, min(4 * step, 1024)
    return sorted(found) if len(found) <= MOST_CELLS else None


class _Pulling:
    """The triangulations of faces, which are kept because faces are shared."""

    def __init__(self, most: int) -> None:
        self._known: dict[int, list[int]] = {}
        self._work_left = most

    def of(self, face: int, rank: int, facets: Sequence[int]) -> list[int]:
        """The cells of a face of this rank, given its facets."""
        first, found = face & -face, []
        for facet in facets:
            if facet & first:
                continue
            if facet.bit_count() == rank - 1:
                found.append(facet | first)
                continue
            if facet not in self._known:
                meets = {facet & other for other in facets} - {facet}
                ridges = maximal(rows for rows in meets if rows.bit_count() >= rank - 2)
                self._spend(10 + len(facets) + len(meets) * len(ridges) // 8)
                self._known[facet] = self.of(facet, rank - 1, ridges)
            found += [cell | first for cell in self._known[facet]]
        self._spend(len(found))
        return found

    def _spend(self, work: int) -> None:
        check_time()
        self._work_left -= work
        if self._work_left < 0:
            raise _TooMuchWork


def maximal(sets: Iterable[int]) -> list[int]:
    """Of distinct sets, those that lie in no other."""
    found: list[int] = []
    for rows in sorted(sets, key=int.bit_count, reverse=True):
        for larger in found:
            if rows & larger == rows:
                break
        else:
            found.append(rows)
    return found
