"""The choice of a method. All of them give the same rays in the same order."""

from __future__ import annotations

import math
import sys
from collections.abc import Iterator
from functools import partial
from itertools import compress
from typing import TYPE_CHECKING

from polyhedra.cones import (
    Cone,
    Simplex,
    Vector,
    bit_length,
    in_order,
    primitive,
    rank,
    simplex_around,
    unit,
)
from polyhedra.enumeration.budget import MEMORY, require
from polyhedra.enumeration.incidences import Incidences
from polyhedra.enumeration.race import Entrant, Run, finish, race
from polyhedra.errors import InputError
from polyhedra.numbers import excerpt
from polyhedra.progress import progress
from polyhedra.redundancy import minimal_of_pointed, pointed
from polyhedra.rows import IntegerMatrix, Listed

if TYPE_CHECKING:
    from polyhedra.enumeration.columns import Columns
    from polyhedra.linear.matrices import Array

ENGINES = ("auto", "tuned", "cdd")

# Arrays are faster from about this many rays, and from about the second if NumPy is yet to load.
FEW_RAYS, FEW_RAYS_COLD = 48, 300
TALL = 12  # rows for each coordinate, from which the rays may be far fewer than the rows
VERY_TALL = 40  # from here, it pays to drop the rows that cut nothing in bulk
EASY_SECONDS, SECONDS_A_ROW = 0.02, 0.00002  # what the right method takes on an easy input
MANY_ROWS = 200  # from here, one enumeration is faster than a linear program for each row
_GMP_BITS = 1500  # of a cofactor; from here GMP's arithmetic repays its import


def check_settings(engine: str, memory: int | None) -> None:
    """Refuse an unknown engine, or a budget that is no number of bytes."""
    if not isinstance(engine, str) or engine not in ENGINES:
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
    problem = _Problem(cone, memory)
    if engine == "cdd":
        from polyhedra.enumeration.cddlib import cdd_rays

        rays = cdd_rays(problem.pointed(), len(problem.start.rays), memory)
        return Listed(in_order(rays)), problem.lines
    if problem.is_solved():
        return Listed(in_order(problem.rays())), problem.lines
    return finish(problem.race(), memory).in_order(), problem.lines


def irredundant(cone: Cone, memory: int | None = None) -> Cone:
    """What `redundancy.minimal` gives, also behind very many rows in few dimensions.

    Up to four dimensions, a cone has at most twice as many facets as rays, and a ray is extreme
    exactly if it is on as many facets as a simple one.
    """
    cone = pointed(cone)
    if len(cone.rows) < MANY_ROWS or (dimension := rank(cone.rows)) > 4:
        return minimal_of_pointed(cone)
    import numpy as np

    from polyhedra.enumeration.matrices import matrix, rough, signs

    facets, _ = extreme_rays(cone, memory=memory)
    rays = matrix(cone.rows).T
    directions = rough(rays)
    counts = np.zeros(len(cone.rows), int)
    for normal in progress(matrix(list(facets.vectors(range(len(facets))))), "redundancy"):
        counts += signs(normal, rays, directions) == 0
    return cone._replace(rows=in_order(list(compress(cone.rows, counts >= dimension - 1))))


def generators(cone: Cone, memory: int) -> Run[Cone]:
    """The rays and the lines, as one part of a longer run.

    They are sorted, so that what the run does next does not show which method found them.
    """
    problem = _Problem(cone, memory)
    if problem.is_solved():
        return Cone(sorted(problem.rays()), problem.lines, cone.width)
    found = yield from problem.race()
    rays = map(primitive, found.vectors(range(len(found))))
    return Cone(sorted(rays), problem.lines, cone.width)


def _columns(cone: Cone, memory: int) -> Run[Array]:
    """The rays of a pointed cone, as the columns of a matrix."""
    from polyhedra.enumeration.matrices import matrix

    problem = _Problem(cone, memory)
    if problem.is_solved():
        return matrix(problem.rays()).reshape(-1, cone.width).T
    return (yield from problem.race()).integers()


class _Problem:
    """A cone, on which the double description method has gone as far as it should unaided."""

    def __init__(self, cone: Cone, memory: int) -> None:
        require(16 * cone.width**2, memory)
        # Degenerate systems swell least when their rows come in lexicographic order.
        self._cone = working = Cone(sorted(cone.rows), cone.linear, cone.width)
        self._memory, gcd = memory, math.gcd
        self._is_long = cone.width * bit_length([*cone.rows, *cone.linear]) > _GMP_BITS
        if self._is_long:
            from gmpy2 import gcd, mpz  # type: ignore[no-redef]

            working = cone._replace(rows=[tuple(map(mpz, row)) for row in working.rows])
        self.start: Simplex = simplex_around(working)
        self.lines = Listed(self._native([primitive(line, gcd) for line in self.start.lines]))
        self._plain = Incidences(working, self.start, memory, gcd)

    def pointed(self) -> Cone:
        """Fixing the free coordinate of each line leaves a pointed cone, whose rays are unique."""
        free = [max(j for j, x in enumerate(line) if x) for line in self.lines]
        fixed = [unit(j, self._cone.width) for j in free]
        return self._cone._replace(linear=[*self._cone.linear, *fixed])

    def is_solved(self) -> bool:
        """Go on in Python's integers while there are few rays, and say if that was all."""
        few = FEW_RAYS if "numpy" in sys.modules else FEW_RAYS_COLD
        self._plain.advance(few if self._plain.dimension >= 3 else math.inf)
        return not self._plain.waiting

    def rays(self) -> list[Vector]:
        """The rays so far."""
        return self._native(self._plain.rays)

    def race(self) -> Run[Columns]:
        """The rest of the work, on arrays."""
        return race(self._entrants(), self._memory)

    def _entrants(self) -> Iterator[Entrant[Columns]]:
        """The methods. The likeliest starts at once, and the others wait for an easy win."""
        from polyhedra.enumeration.degenerate import as_given, degenerate_rays, most_cutting
        from polyhedra.enumeration.orbits import symmetric_rays
        from polyhedra.enumeration.perturbed import perturbed_rays

        cone, plain, memory = self.pointed(), self._plain, self._memory
        height = len(cone.rows) / cone.width
        is_tall, is_very_tall = height >= TALL, height >= VERY_TALL
        # A perturbation that swells soon gives way, but costs a small input too much.
        starts_perturbed = not is_very_tall and (is_tall or plain.excess() < 1 / 8)
        easy = EASY_SECONDS + SECONDS_A_ROW * len(plain.waiting)
        orders = (most_cutting, as_given) if is_tall else (as_given, most_cutting)
        yield Entrant(degenerate_rays(plain, orders[0]), easy if starts_perturbed else 0)
        yield Entrant(degenerate_rays(plain, orders[1]), 1.5 * easy, handicap=1.3)
        # Behind many rows, even a simple cone may swell far beyond its final size.
        handicap = 1 / 2 if is_tall else 1 / 16
        yield Entrant(perturbed_rays(cone, memory, handicap), 0 if starts_perturbed else easy)
        # Where there is no symmetry, that shows in a small part of the time of an easy input.
        smaller = partial(_columns, memory=memory)
        yield Entrant(symmetric_rays(cone, self.start, smaller), 2 * EASY_SECONDS + easy / 8)
        if is_tall:
            yield Entrant(self._probed(), 2 * easy)

    def _probed(self) -> Run[Columns | None]:
        from polyhedra.enumeration.columns import Columns
        from polyhedra.enumeration.matrices import matrix
        from polyhedra.enumeration.primal_dual import probed_rays

        rays = yield from probed_rays(self.pointed(), partial(generators, memory=self._memory))
        return None if rays is None else Columns.of(matrix(rays).reshape(-1, self._cone.width).T)

    def _native(self, vectors: list[Vector]) -> list[Vector]:
        return [tuple(map(int, vector)) for vector in vectors] if self._is_long else vectors
