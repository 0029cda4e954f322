"""The choice of a method. All of them give the same rays in the same order."""

import math
import sys

from polyhedra.cones import (
    Cone,
    Vector,
    bit_length,
    echelon_form,
    in_order,
    primitive,
    simplex_around,
    unit,
)
from polyhedra.enumeration.budget import MEMORY, require
from polyhedra.enumeration.incidences import Incidences
from polyhedra.errors import InputError
from polyhedra.numbers import excerpt
from polyhedra.rows import IntegerMatrix, Listed

ENGINES = ("auto", "tuned", "cdd")

# Arrays are faster from about this many rays, and from about the second if NumPy is yet to load.
FEW_RAYS, FEW_RAYS_COLD = 48, 300
TALL = 12  # rows for each coordinate, from which the rays may be far fewer than the rows
WORTH_PROBING = 20_000  # rays on the way, by when a failed probe adds little to the time spent
_MANY_ROWS = 2000
_GMP_BITS = 1500  # of a cofactor; from here GMP's arithmetic repays its import


def check_settings(engine: str, memory: int | None) -> None:
    """Refuse an unknown engine, or a budget that is no number of bytes."""
    if engine not in ENGINES:
        raise InputError(f"the engine is 'auto', 'tuned' or 'cdd', not {excerpt(engine)}")
    if memory is not None and (type(memory) not in (int, float) or not 1 <= memory < 2**63):
        raise InputError("the memory budget must be a positive number of bytes")


def extreme_rays(
    cone: Cone, engine: str = "auto", memory: int | None = None
) -> tuple[IntegerMatrix, Listed]:
    """The extreme rays and the lines of a cone whose rows are distinct, primitive constraints.

    The answer depends on the cone alone: see `Simplex` for the lines, `in_order` for the rays.

    >>> extreme_rays(Cone([(1, 0, 0), (1, -2, 0), (0, 1, 0)], [], 3))
    (((1, 0, 0), (2, 1, 0)), ((0, 0, 1),))
    """
    memory = MEMORY if memory is None else int(memory)
    require(16 * cone.width**2, memory)
    # Degenerate systems swell least when their rows come in lexicographic order.
    cone = working = Cone(sorted(cone.rows), cone.linear, cone.width)
    gcd = math.gcd
    if cone.width * bit_length([*cone.rows, *cone.linear]) > _GMP_BITS:
        from gmpy2 import gcd, mpz  # type: ignore[no-redef]

        working = cone._replace(rows=[tuple(map(mpz, row)) for row in cone.rows])
    start = simplex_around(working)
    lines = _listed([primitive(line, gcd) for line in start.lines], working is cone)
    if engine == "cdd":
        from polyhedra.enumeration.cddlib import cdd_rays

        return Listed(in_order(cdd_rays(cone, start, memory))), lines
    plain = Incidences(working, start, memory, gcd)
    if len(start.rays) >= 3:
        if len(plain.waiting) < _MANY_ROWS:
            plain.advance(FEW_RAYS if "numpy" in sys.modules else FEW_RAYS_COLD)
        if plain.waiting and (rays := _at_scale(cone, lines, memory)) is not None:
            return rays, lines
    if plain.waiting:
        plain.advance()
    return _listed(in_order(plain.rays), working is cone), lines


def _at_scale(cone: Cone, lines: Listed, memory: int) -> IntegerMatrix | None:
    """None if the cone is too degenerate to perturb, and has too many rays to probe for."""
    from polyhedra.enumeration.perturbed import perturbed_rays
    from polyhedra.enumeration.primal_dual import probed_rays

    if len(cone.rows) >= TALL * cone.width:
        pointed = cone._replace(
            linear=[*cone.linear, *(unit(j, cone.width) for j in echelon_form(lines))]
        )
        if (rays := perturbed_rays(cone, memory, WORTH_PROBING)) is not None:
            return rays
        if (few := probed_rays(pointed, memory, extreme_rays)) is not None:
            return few
    return perturbed_rays(cone, memory)


def _listed(vectors: list[Vector], native: bool) -> Listed:
    return Listed(vectors if native else [tuple(map(int, vector)) for vector in vectors])
