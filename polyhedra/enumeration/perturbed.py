"""The double description method on the edge graph of a symbolically perturbed cone.

A ray on the new hyperplane counts as kept, as if each row were relaxed by far more than all those
before it. The cone then stays simple, so the edges that a row cuts are read off the graph and no
pairs are tested. The price is that a degenerate ray comes in several copies.
"""

from collections.abc import Iterator
from math import gcd, lcm
from random import Random

from polyhedra.cones import Cone, Vector, simplex_around
from polyhedra.enumeration.columns import Columns
from polyhedra.enumeration.coordinates import Coordinates
from polyhedra.enumeration.graph import Graph
from polyhedra.enumeration.matrices import rough_products
from polyhedra.enumeration.race import Run, Status

_SAMPLE = 200
_CANDIDATES = 128


def perturbed_rays(cone: Cone, memory: int, least_handicap: float = 1) -> Run[Columns | None]:
    """The extreme rays, for dimensions from 3; None if their copies fill the memory.

    In a race, the method has the `least_handicap` while it has no copies and no long integers.
    """
    cone, factor = _with_one_denominator(cone)
    rows = sorted(cone.rows, key=lambda row: (row[0] != 0, -row.count(0)))  # a plain start
    start = simplex_around(cone._replace(rows=rows))
    graph, coordinates = Graph(start.basis, len(rows)), Coordinates(rows, start.rays, memory)
    yield Status(0, 0, 0)
    for done, row in enumerate(_most_cutting_first(start.others, graph, coordinates), start=1):
        left = len(start.others) - done
        values = coordinates.values(row, graph.used)
        is_cut = (values.leading < 0) & graph.alive[: graph.used]
        cut = is_cut.nonzero()[0]
        if not len(cut):
            continue
        edges = graph.crossings(is_cut, cut)
        count = len(edges.cut)
        needed = _bytes_needed(graph, coordinates, count)
        if needed > memory and graph.size >= 2 * graph.distinct:
            return None  # another method has no copies
        # Without copies or long integers, no method does less work for each ray.
        copies = graph.size / graph.distinct
        handicap = copies if coordinates.is_long() else copies**2 * least_handicap
        status = Status(done, left, needed, handicap)
        yield status
        slots = graph.allocate(count)
        for _ in coordinates.cross(row, values, edges, slots, len(graph.alive)):
            yield status
        graph.replace(cut, edges, slots, touching=values.leading[edges.kept] == 0)
        if count and left:
            graph.link(row, edges, slots)
    return Columns(coordinates.rays.take(graph.originals()), factor)


def _bytes_needed(graph: Graph, coordinates: Coordinates, count: int) -> int:
    """Growing and sorting copy the coordinates; linking has four words for each end of an edge."""
    degree = graph.bases.shape[1]
    slot_size = 2 * coordinates.ray_size + 8 * degree + 64
    return int(graph.capacity_for(count) * slot_size + count * (32 * degree + 80))


def _most_cutting_first(rows: list[int], graph: Graph, coordinates: Coordinates) -> Iterator[int]:
    """Yield next the row that seems to cut off most rays, which keeps the cone small."""
    waiting = list(rows)
    if len(waiting) > _CANDIDATES:
        Random(0).shuffle(waiting)
    while waiting:
        slots = graph.alive.nonzero()[0]
        sample = coordinates.rough(slots[:: len(slots) // _SAMPLE + 1])
        candidates = waiting[-_CANDIDATES:]
        values = rough_products(coordinates.rough_rows.take(candidates, axis=0), sample)
        cuts = (values < 0).sum(axis=1)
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
