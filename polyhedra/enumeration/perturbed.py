"""The double description method on the edge graph of a symbolically perturbed cone.

A ray on the new hyperplane counts as kept, as if each row were relaxed by far more than all those
before it. The cone then stays simple, so the edges that a row cuts are read off the graph and no
pairs are tested. The price is that a degenerate ray comes in several copies.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import gcd, inf, lcm
from random import Random

from polyhedra.cones import Cone, Vector, simplex_around
from polyhedra.enumeration.arithmetic import Big, Integers
from polyhedra.enumeration.budget import require
from polyhedra.enumeration.coordinates import Coordinates
from polyhedra.enumeration.graph import Graph
from polyhedra.enumeration.ordering import lexicographic_order
from polyhedra.errors import LimitError
from polyhedra.progress import progress

_SAMPLE = 200
_CANDIDATES = 128


@dataclass(frozen=True)
class Columns:
    """The rays as they were computed, with their first coordinate still to be multiplied."""

    rays: Integers
    factor: int

    def __len__(self) -> int:
        return int(self.rays.leading.shape[1])

    def vectors(self, indices: Sequence[int]) -> list[list[int]]:
        block = self.rays.take(indices).objects()
        block[0] *= self.factor
        vectors: list[list[int]] = block.T.tolist()
        return [list(map(int, v)) for v in vectors] if isinstance(self.rays, Big) else vectors


def perturbed_rays(cone: Cone, memory: int, most: float = inf) -> Columns | None:
    """The extreme rays in order, for dimensions from 3.

    None if the copies get out of hand, or if there are ever more than `most`.
    """
    cone, factor = _with_one_denominator(cone)
    rows = sorted(cone.rows, key=lambda row: (row[0] != 0, -row.count(0)))  # a plain start
    start = simplex_around(cone._replace(rows=rows))
    graph, coordinates = Graph(start.basis, len(rows)), Coordinates(rows, start.rays, memory)
    total = len(start.others)
    steps = progress(_most_cutting_first(start.others, graph, coordinates), "Enumerating", total)
    for done, row in enumerate(steps, start=1):
        before = graph.distinct
        try:
            _insert(row, graph, coordinates, memory, last=done == total)
        except LimitError:
            if graph.size < 2 * graph.distinct:
                raise
            return None  # the copies fill the memory, and another method has none
        if done < total and (
            graph.size > most or is_swollen(graph.size, graph.distinct, before, cone.width)
        ):
            return None
    rays = coordinates.rays.take(graph.originals())
    del graph, coordinates, steps
    return Columns(rays.take(lexicographic_order(rays)), factor)


def is_swollen(copies: int, distinct: int, before: int, width: int) -> bool:
    """Whether testing pairs, which is quadratic in the distinct rays, would now be faster."""
    if distinct < before:  # only the copies are still growing
        return copies > 3000 + distinct * (3 + distinct // 1000)
    # On the way to a simple polytope, the rays at infinity alone have a copy for each coordinate.
    return copies > 300 + distinct * (max(8, width) + distinct // 400)


def _insert(row: int, graph: Graph, coordinates: Coordinates, memory: int, last: bool) -> None:
    values = coordinates.values(row, graph.used)
    is_cut = (values.leading < 0) & graph.alive[: graph.used]
    cut = is_cut.nonzero()[0]
    if not len(cut):
        return
    edges = graph.crossings(is_cut, cut)
    count, degree = len(edges.cut), graph.bases.shape[1]
    capacity = graph.capacity_for(count)
    # Growing and sorting copy the coordinates; linking has four words for each end of an edge.
    slot_size = 2 * coordinates.ray_size + 8 * degree + 64
    require(capacity * slot_size + count * (32 * degree + 80), memory)
    slots = graph.allocate(count)
    coordinates.cross(values, edges, slots, capacity)
    graph.replace(cut, edges, slots, touching=values.leading[edges.kept] == 0)
    if count and not last:
        graph.link(row, edges, slots)


def _most_cutting_first(rows: list[int], graph: Graph, coordinates: Coordinates) -> Iterator[int]:
    """Yield next the row that seems to cut off most rays, which keeps the cone small."""
    waiting = list(rows)
    if len(waiting) > _CANDIDATES:
        Random(0).shuffle(waiting)
    while waiting:
        slots = graph.alive.nonzero()[0]
        size = _SAMPLE // 8 if isinstance(coordinates.rays, Big) else _SAMPLE
        sample = coordinates.rough(slots[:: len(slots) // size + 1])
        candidates = waiting[-_CANDIDATES:]
        cuts = (coordinates.rough_rows.take(candidates, axis=0) @ sample < 0).sum(axis=1)
        best = int(cuts.argmax())
        if cuts[best]:
            yield waiting.pop(best - len(candidates))
        else:
            del waiting[-_CANDIDATES:]
            yield from candidates


def _with_one_denominator(cone: Cone) -> tuple[Cone, int]:
    """Rescale the first coordinate, if that makes the cofactors smaller.

    Clearing the denominator of a bound multiplies its whole row, and so every cofactor once for
    each such row. Putting the common denominator in the first column costs it only once.
    """
    divisors = [gcd(*row[1:]) or 1 for row in cone.rows]
    saving = cone.width * sum(d.bit_length() - 1 for d in divisors) // len(divisors)
    factor = 1
    for divisor in set(divisors):
        factor = lcm(factor, divisor)
        if factor.bit_length() > saving:
            return cone, 1

    def rescaled(row: Vector) -> Vector:
        divisor = gcd(row[0] * factor, *row[1:])
        return (row[0] * factor // divisor, *[x // divisor for x in row[1:]])

    return Cone([*map(rescaled, cone.rows)], [*map(rescaled, cone.linear)], cone.width), factor
