"""The rays of a cone that only answers questions, found by working in the easy direction.

Enumerate the facets of the rays found so far. An oracle, most often a linear program, shows that
a facet holds for the whole cone, or else gives a ray beyond it. For projections this is the convex
hull method (Lassez and Lassez, "Quantifier elimination for conjunctions of linear constraints via a
convex hull algorithm"). For few rays behind many degenerate rows it is that of Bremner, Fukuda and
Marzetta, "Primal-dual methods for vertex and facet enumeration".
"""

from collections.abc import Callable, Iterable

from polyhedra.cones import Cone, Vector, bit_length, echelon_form, modulo, primitive, products
from polyhedra.enumeration.budget import integer_size
from polyhedra.enumeration.race import Run, Status, as_part
from polyhedra.linear import Optimal
from polyhedra.redundancy import as_rays, cross_section, minimal

Enumerator = Callable[[Cone], Run[Cone]]
"""Gives the rays and lines of a cone of constraints, or the converse."""

Oracle = Callable[[Vector], Vector | None]
"""For a functional, a vector of the cone at which it is negative; None if there is none."""


def generators_by_oracle(
    oracle: Oracle, width: int, facets_of: Enumerator, valid: Iterable[Vector] = ()
) -> Run[list[Vector]]:
    """Vectors that generate the cone. The `valid` functionals need no question.

    The steps that are done are the vectors found.
    """
    rays, settled = list[Vector](), set(valid)
    status = Status(0, 0, 0)
    while True:
        hull = yield from as_part(facets_of(Cone(rays, (), width)), status)
        sides = [side for side in reversed(as_rays(hull)) if side not in settled]
        known, size = len(rays), 150 + width * integer_size(bit_length(sides[-1:]))
        for place, side in enumerate(sides):
            held = (len(settled) + len(sides) + len(rays)) * size
            status = Status(len(rays), len(sides) - place, held)
            yield status
            if min(products(side, rays[known:]), default=0) < 0:
                continue
            if (ray := oracle(side)) is None:
                settled.add(side)
            else:
                rays.append(primitive(ray))
        if len(rays) == known:
            return rays


def probed_rays(cone: Cone, facets_of: Enumerator) -> Run[list[Vector] | None]:
    """The extreme rays of a pointed cone; None if they turn out not to be few."""
    # The sum of the rows is positive on every ray of a pointed cone.
    program = cross_section(cone, tuple(map(sum, zip(*cone.rows))))

    def lowest(functional: Vector) -> Vector | None:
        outcome = program.minimum(functional)
        if isinstance(outcome, Optimal) and outcome.value < 0:
            return outcome.point.numerators()
        return None

    equations = echelon_form(cone.linear)
    valid = [modulo(row, equations) for row in cone.rows]
    run = generators_by_oracle(lowest, cone.width, facets_of, valid)
    handful = min(len(cone.rows) // (4 * cone.width), 20 * cone.width)
    while True:
        try:
            status = next(run)
        except StopIteration as end:
            return list(minimal(Cone(end.value, (), cone.width)).rows)
        if 3 * status.done > len(cone.rows):
            return None
        # It seldom wins once the rays are more than a handful.
        yield status._replace(left=status.done, handicap=1 / 3 if status.done < handful else 8)
