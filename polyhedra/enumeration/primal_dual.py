"""Few rays behind many degenerate rows, found by working in the easy direction.

Bremner, Fukuda and Marzetta, "Primal-dual methods for vertex and facet enumeration": enumerate the
facets of the rays found so far. A linear program shows that a facet holds for the whole cone, or
else finds a ray beyond it. The hull of a simple polytope's vertices is the typical case.
"""

from collections.abc import Callable

from polyhedra.cones import Cone, Vector, echelon_form, modulo, primitive, products
from polyhedra.errors import LimitError
from polyhedra.linear import LinearProgram, Optimal
from polyhedra.progress import progress
from polyhedra.redundancy import as_rays, minimal
from polyhedra.rows import IntegerMatrix, Listed

Enumerator = Callable[[Cone, str, int], tuple[IntegerMatrix, Listed]]

BYTES_AN_ENTRY = 2000
"""The budget of the easy direction, for each entry of the rows, which it should reproduce."""


def probed_rays(cone: Cone, memory: int, enumerate_rays: Enumerator) -> Listed | None:
    """The extreme rays of a pointed cone, in order; None if they turn out not to be few."""
    program, rays = _cross_section(cone), list[Vector]()
    memory = min(memory, BYTES_AN_ENTRY * len(cone.rows) * cone.width)
    equations = echelon_form(cone.linear)
    valid = {modulo(row, equations) for row in cone.rows}
    for _ in progress(range(len(cone.rows)), "Probing"):
        try:
            facets, lines = enumerate_rays(Cone(rays, (), cone.width), "tuned", memory)
        except LimitError:
            return None
        known = len(rays)
        hull = Cone([*map(primitive, facets.vectors(range(len(facets))))], lines, cone.width)
        for facet in as_rays(hull):
            if facet in valid or min(products(facet, rays[known:]), default=0) < 0:
                continue
            lowest = program.minimum(facet)
            if isinstance(lowest, Optimal) and lowest.value < 0:
                rays.append(primitive([lowest.point.entries.get(j, 0) for j in range(cone.width)]))
            else:
                valid.add(facet)
            if 3 * len(rays) > len(cone.rows):
                return None
        if len(rays) == known:
            return Listed(minimal(Cone(rays, (), cone.width)).rows)
    return None


def _cross_section(cone: Cone) -> LinearProgram:
    """The sum of the rows is positive on every ray of a pointed cone."""
    rows = [*cone.rows, *cone.linear, tuple(map(sum, zip(*cone.rows)))]
    bounds, equalities = [0] * (len(rows) - 1) + [1], range(len(cone.rows), len(rows))
    return LinearProgram(rows, bounds, equalities=equalities, free=range(cone.width))
