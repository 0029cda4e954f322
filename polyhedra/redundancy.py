"""Questions about a cone's own vectors, which linear programs answer without any enumeration.

The vectors are read as generators. By Farkas's lemma the same answers hold of constraints.
"""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import compress
from math import inf

from polyhedra.cones import (
    Cone,
    Vector,
    echelon_form,
    in_order,
    modulo,
    negated,
    products,
    rank,
    separating_shift,
    unit,
)
from polyhedra.errors import ExactError
from polyhedra.linear import Infeasible, LinearProgram, Optimal, Outcome
from polyhedra.progress import progress


def generates(cone: Cone, vectors: Iterable[Vector]) -> bool:
    """Whether all the vectors lie in the cone: nothing that is valid for it separates one."""
    return all(value == 0 for value in polar(cone, 0).minima(vectors))


def pointed(cone: Cone) -> Cone:
    """The same cone with its largest linear space in `linear`, and distinct rows modulo that."""
    while True:
        basis = echelon_form(cone.linear)
        rows = [row for row in dict.fromkeys(modulo(row, basis) for row in cone.rows) if any(row)]
        cone = Cone(rows, list(basis.values()), cone.width)
        if all(row[0] > 0 for row in rows):
            return cone
        # No functional is positive on all the rows exactly if some of them add up to zero.
        outcome = polar(Cone(rows, (), cone.width), 1).minimise({})
        if not isinstance(outcome, Infeasible):
            return cone
        cone = cone._replace(linear=[*cone.linear, *(rows[i] for i in outcome.multipliers.entries)])


def minimal(cone: Cone) -> Cone:
    """The extreme rays and the lines, as the engines would give them.

    >>> minimal(Cone([(1, 0, 5), (1, 1, 0), (1, 2, 0), (0, 0, 1), (0, 0, -1)], [], 3))
    Cone(rows=[(1, 0, 0), (1, 2, 0)], linear=[(0, 0, 1)], width=3)
    """
    return minimal_of_pointed(pointed(cone))


def minimal_of_pointed(cone: Cone) -> Cone:
    """The same for a cone as `pointed` leaves it."""
    rows = cone.rows
    is_simplicial = len(rows) <= cone.width and rank(rows) == len(rows)
    return cone._replace(rows=in_order(rows if is_simplicial else _extreme(rows, cone.width)))


class _Section:
    """The points at which the rays of a pointed cone meet a hyperplane."""

    def __init__(self, rows: Sequence[Vector], width: int) -> None:
        self.normal = unit(0, width)
        if any(row[0] <= 0 for row in rows):
            self.normal = _functional(polar(Cone(rows, (), width), 1).minimise({}))
        self.heights = dict(zip(rows, products(self.normal, rows)))
        self._shift = separating_shift(max(self.heights.values()))

    def lowest(self, functional: Vector) -> Vector:
        """A vertex at which the functional is least: of several points, the first in order."""
        heights, shift = self.heights, self._shift
        values = zip(products(functional, heights), heights.values())
        keys = [(value << shift) // height for value, height in values]
        tied = compress(heights, map(min(keys).__eq__, keys))
        return min(tied, key=lambda row: [(x << shift) // heights[row] for x in row])

    def furthest(self, row: Vector, inner: Vector) -> Vector:
        """A vertex in the direction from an inner point to the row's."""
        height, depth = products(self.normal, (row, inner))
        return self.lowest(tuple([height * x - depth * y for x, y in zip(inner, row)]))


def _extreme(rows: Sequence[Vector], width: int) -> list[Vector]:
    """Clarkson's method (More output-sensitive geometric algorithms): a row is a combination of
    the extreme rays found so far, or a functional separates it and is least at a further one.

    So the linear programs are as small as the answer. Each serves until that has grown by a part.
    """
    section, inner = _Section(rows, width), tuple(map(sum, zip(*rows)))
    found: dict[Vector, None] = {}
    for tried, row in enumerate(progress(rows, "extreme rays", len(rows))):
        if tried - len(found) > len(found) // 4 + 2:  # guesses spare programs only while most hit
            break
        found[section.furthest(row, inner)] = None
    pending, failures = deque(rows), inf
    for row in progress(_drained(pending), "redundancy"):
        if row in found:
            continue
        if failures > len(found) // 4:
            failures, program = 0, cross_section(Cone(list(found), (), width), inner)
            section.heights = {x: y for x, y in section.heights.items() if x not in found}
        outcome = program.minimum(row)
        if isinstance(outcome, Optimal) and outcome.value >= 0:
            del section.heights[row]
        else:
            found[section.lowest(_functional(outcome))] = None
            pending.append(row)
            failures += 1
    return list(found)


def _drained(queue: deque[Vector]) -> Iterator[Vector]:
    while queue:
        yield queue.popleft()


def _functional(outcome: Outcome) -> Vector:
    """The optimum of a feasible program, or else its ray."""
    if isinstance(outcome, Infeasible):
        raise ExactError("a pointed cone has no cross-section; please report this as a bug")
    return (outcome.point if isinstance(outcome, Optimal) else outcome.ray).numerators()


def polar(cone: Cone, least: int) -> LinearProgram:
    """The functionals that are at least this on the rows, and zero on the linear space."""
    return functionals(cone, [least] * len(cone.rows) + [0] * len(cone.linear))


def cross_section(cone: Cone, inner: Vector) -> LinearProgram:
    """The functionals that are valid for the cone, and are 1 at a further vector."""
    zeros = [0] * (len(cone.rows) + len(cone.linear))
    return functionals(cone._replace(linear=[*cone.linear, inner]), [*zeros, 1])


def functionals(cone: Cone, bounds: Sequence[int]) -> LinearProgram:
    """Those that reach the first bounds on the rows, and equal the rest on the linear vectors."""
    rows = [*cone.rows, *cone.linear]
    equalities = range(len(cone.rows), len(rows))
    return LinearProgram(rows, bounds, cone.width, equalities=equalities, free=range(cone.width))


def as_rays(cone: Cone) -> list[Vector]:
    """The rows, and both directions of each linear vector."""
    return [*cone.rows, *cone.linear, *map(negated, cone.linear)]
