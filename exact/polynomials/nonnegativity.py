"""Proofs by subdivision that a polynomial is nowhere negative, even where it has zeros."""

from collections.abc import Sequence
from itertools import combinations, repeat

from gmpy2 import mpq

from exact.polynomials.algebraic import Algebraic, Exact
from exact.polynomials.convexity import is_convex, newton_step, tangent
from exact.polynomials.counts import positions
from exact.polynomials.subdivision import FEWEST_TANGENT_VERTICES, Cell, Drop, Point, Split, Tangent
from polyhedra.time_limits import check_time


def prove_nonnegative(
    root: Cell, zeros: Sequence[Point], most: int, shortcuts: bool = True
) -> bool:
    """Subdivide until no coefficient is negative, or give up after so many cells.

    No cell with a zero inside can succeed, so the suspected `zeros` are made vertices first.
    """
    pending = [(root, zeros, 0)]
    for cell, inside, depth in pending:
        check_time()
        if all(x >= 0 for x in cell.coefficients):
            continue
        if len(pending) > most or any(x < 0 for x in cell.corners()):
            return False
        if shortcuts and (point := _support_point(cell, inside)):
            cell.step = Tangent(point)
            continue
        if shortcuts and (drop := cell.drop()):
            pending.append((cell.children[0], _projected(inside, drop), depth + 1))
            continue
        # A small cell around a zero is often convex, which spares the many cones at a vertex.
        parts = len(cell.vertices)
        may_wait = shortcuts and parts >= FEWEST_TANGENT_VERTICES and depth < 3 * parts
        aimed = None if may_wait else _towards(inside) or _wide_angle(cell)
        split = aimed or cell.halving()
        pending += zip(cell.split(split), _distributed(inside, split), repeat(depth + 1))
    return True


def isolated_zeros(root: Cell) -> list[Point] | None:
    """All the zeros of a polynomial that was proved non-negative by splits alone, if they are
    finitely many. In each cell they fill the faces whose coefficients are all zero."""
    zeros: list[Point] = []
    for cell in (cell for cell in root.walk() if not cell.children):
        places = [k for k, x in enumerate(cell.corners()) if not x]
        if not all(any(cell.on_edge(i, j)) for i, j in combinations(places, 2)):
            return None
        zeros += [cell.vertices[k] for k in places if cell.vertices[k] not in zeros]
    return zeros


def _support_point(cell: Cell, zeros: Sequence[Point]) -> Point:
    """A point whose tangent plane shows a convex cell to be nowhere negative, if one is found."""
    parts = len(cell.vertices)
    # A quadratic may vanish along a whole line, which no subdivision would follow.
    may_be_square = bool(zeros) and cell.degree == 2 and parts == 3
    if not (cell.may_use_tangents() or (may_be_square and is_convex(cell.coefficients, parts, 2))):
        return ()
    point = zeros[0] if zeros else (mpq(1, parts),) * parts
    if not zeros and not any(isinstance(x, Algebraic) for x in cell.coefficients):
        for _ in range(2):
            point = newton_step(cell.coefficients, cell.degree, point, 32)
    return point if tangent(cell.coefficients, cell.degree, point)[1] >= 0 else ()


def _towards(points: Sequence[Point]) -> Split | None:
    """A split that leaves one of the points in a smaller face, unless all are vertices."""
    for point in points:
        if len(places := [k for k, x in enumerate(point) if x]) > 1:
            i, j = places[:2]
            return Split(i, j, point[j] / (point[i] + point[j]))
    return None


def _wide_angle(cell: Cell) -> Split | None:
    """An edge that a flat zero sees under too wide an angle, which no shrinking would mend."""
    parts, degree = len(cell.vertices), cell.degree
    places = positions(parts, degree)

    def near(zero: int, *others: int) -> Exact:
        counts = [others.count(k) for k in range(parts)]
        counts[zero] += degree - len(others)
        return cell.coefficients[places[tuple(counts)]]

    for zero in (k for k, x in enumerate(cell.corners()) if not x and degree > 1):
        flat = [k for k in range(parts) if k != zero and not near(zero, k)]
        for i, j in combinations(flat, 2):
            if near(zero, i, j) < 0:
                return Split(i, j)
    return None


def _projected(points: Sequence[Point], step: Drop) -> list[Point]:
    """The points on the facet that is left, moved there along the edge that was dropped."""
    i, j = step
    return [tuple(x + p[j] if k == i else x for k, x in enumerate(p) if k != j) for p in points]


def _distributed(points: Sequence[Point], step: Split) -> list[list[Point]]:
    """The points in each part of a cell, in that part's own barycentric coordinates."""
    i, j, t = step
    parts = []
    for kept, replaced, share in (i, j, t), (j, i, 1 - t):
        moved = [list(point) for point in points]
        for point in moved:
            point[replaced] /= share
            point[kept] -= point[replaced] * (1 - share)
        parts.append([tuple(point) for point in moved if point[kept] >= 0])
    return parts
