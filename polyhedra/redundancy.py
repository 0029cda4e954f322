"""Questions about a cone's own vectors, which linear programs answer without any enumeration.

The vectors are read as generators. By Farkas's lemma the same answers hold of constraints.
"""

from collections.abc import Iterable, Sequence

from polyhedra.cones import (
    Cone,
    Vector,
    echelon_form,
    in_order,
    modulo,
    negated,
    products,
    simplex_around,
)
from polyhedra.linear import Infeasible, LinearProgram, Optimal
from polyhedra.progress import progress


def generates(cone: Cone, vectors: Iterable[Vector]) -> bool:
    """Whether all the vectors lie in the cone: nothing that is valid for it separates one."""
    return all(value == 0 for value in _polar(cone, 0).minima(vectors))


def pointed(cone: Cone) -> Cone:
    """The same cone with its largest linear space in `linear`, and distinct rows modulo that."""
    while True:
        basis = echelon_form(cone.linear)
        rows = [row for row in dict.fromkeys(modulo(row, basis) for row in cone.rows) if any(row)]
        cone = Cone(rows, list(basis.values()), cone.width)
        if all(row[0] > 0 for row in rows):
            return cone
        # No functional is positive on all the rows exactly if some of them add up to zero.
        outcome = _polar(Cone(rows, (), cone.width), 1).minimise({})
        if not isinstance(outcome, Infeasible):
            return cone
        cone = cone._replace(linear=[*cone.linear, *(rows[i] for i in outcome.multipliers.entries)])


def minimal(cone: Cone) -> Cone:
    """The extreme rays and the lines, as the engines would give them.

    >>> minimal(Cone([(1, 0, 5), (1, 1, 0), (1, 2, 0), (0, 0, 1), (0, 0, -1)], [], 3))
    Cone(rows=[(1, 0, 0), (1, 2, 0)], linear=[(0, 0, 1)], width=3)
    """
    cone = pointed(cone)
    is_extreme: dict[Vector, bool] = {}
    _settle(cone.rows, is_extreme, show_progress=True)
    return cone._replace(rows=in_order([row for row in cone.rows if is_extreme[row]]))


def _settle(face: Sequence[Vector], is_extreme: dict[Vector, bool], show_progress: bool) -> None:
    """A vector is inside the face, or lies in a smaller one that is settled in turn.

    One program serves the whole face, and each smaller face settles many vectors at once.
    """
    if len(face) <= 2 or (len(face) <= len(face[0]) and _are_independent(face)):
        is_extreme.update(dict.fromkeys(face, True))
        return
    width, centre = len(face[0]), tuple(map(sum, zip(*face)))
    supports = LinearProgram(
        [*face, centre], [0] * len(face) + [1], equalities=[len(face)], free=range(width)
    )
    for vector in progress(face, "redundancy", len(face)) if show_progress else face:
        if vector in is_extreme:
            continue
        nearest = supports.minimum(vector)
        if isinstance(nearest, Optimal) and nearest.value == 0:
            normal = tuple(nearest.point.entries.get(j, 0) for j in range(width))
            smaller = [x for x, value in zip(face, products(normal, face)) if value == 0]
            _settle(smaller, is_extreme, show_progress=False)
        else:
            is_extreme[vector] = False


def _are_independent(vectors: Sequence[Vector]) -> bool:
    return not simplex_around(Cone(vectors, (), len(vectors[0]))).others


def _polar(cone: Cone, least: int) -> LinearProgram:
    """The functionals that are at least this on the rows, and zero on the linear space."""
    count, rows = len(cone.rows), [*cone.rows, *cone.linear]
    bounds = [least] * count + [0] * len(cone.linear)
    equalities = range(count, len(rows))
    return LinearProgram(rows, bounds, cone.width, equalities=equalities, free=range(cone.width))


def as_rays(cone: Cone) -> list[Vector]:
    """The rows, and both directions of each linear vector."""
    return [*cone.rows, *cone.linear, *map(negated, cone.linear)]
