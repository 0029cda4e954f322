"""Affine functions of the parameters as vectors, with the constant first, and regions of them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction

from exact.parametric.algebra import Box, Polynomial
from exact.parametric.formulas import NON_NEGATIVE, ZERO, Condition, Sign, all_of
from polyhedra.cones import Cone, Vector, negated, primitive, unit
from polyhedra.polyhedron import Polyhedron


def intersection(box: Box, regions: Iterable[Condition]) -> Condition:
    """What some convex regions have in common, without redundant sides."""
    faces = [_vector(box, face) for faces in box.faces for face in faces]
    atoms = [atom for each in regions for atom in each.atoms()]
    rows = [_vector(box, atom.polynomial) for atom in atoms]
    equations = [row for row, atom in zip(rows, atoms) if atom.signs == ZERO]
    shape = Polyhedron(Cone([*faces, *rows], equations, box.size + 1), False)
    return condition_of(box, *not_implied(box, *short_constraints(shape)))


def short_constraints(shape: Polyhedron) -> tuple[list[Vector], list[Vector]]:
    """The facets, each as short as the equations allow, and those."""
    facets, equations = (list(rows.homogeneous()) for rows in shape.constraints())
    equations = shortened_together(equations)
    return [shortened(facet, equations) for facet in facets], equations


def not_implied(
    box: Box, inequalities: Sequence[Vector], equations: Sequence[Vector]
) -> tuple[list[Vector], list[Vector]]:
    """Those that fail somewhere in the box, the short ones first."""
    kept = [x for x in inequalities if least(box, x) < 0]
    failing = [x for x in equations if min(least(box, x), least(box, negated(x))) < 0]
    return sorted(kept, key=lambda x: (length(x[1:]), x[1:])), failing


def condition_of(
    box: Box, inequalities: Sequence[Vector], equations: Sequence[Vector]
) -> Condition:
    """The condition that these affine functions are not negative, and those are zero."""
    atoms = [Sign(as_polynomial(box, x), NON_NEGATIVE) for x in inequalities]
    return all_of([*atoms, *(Sign(as_polynomial(box, x), ZERO) for x in equations)])


def shortened_together(equations: list[Vector]) -> list[Vector]:
    """Equations with few and small entries that mean the same."""
    for k, equation in enumerate(equations):
        equations[k] = shortened(equation, equations[:k] + equations[k + 1 :])
    return equations


def shortened(row: Vector, equations: Sequence[Vector]) -> Vector:
    """A row with few and small entries that means the same where the equations hold."""
    while equations:
        best = min(_cancelled(row, equations), key=length, default=row)
        if length(best) >= length(row):
            break
        row = best
    return row


def _cancelled(row: Vector, equations: Sequence[Vector]) -> Iterator[Vector]:
    for equation in equations:
        for x, y in zip(row, equation):
            if x and y:
                yield primitive([abs(y) * a - x * (y // abs(y)) * b for a, b in zip(row, equation)])


def length(row: Sequence[int]) -> tuple[int, int]:
    """How many entries are not zero, and their total size."""
    return len(row) - row.count(0), sum(map(abs, row))


def least(box: Box, row: Sequence[int | Fraction]) -> Fraction:
    """The least value of an affine function on the box."""
    ends = (low if slope > 0 else high for slope, (low, high) in zip(row[1:], box.ranges))
    return row[0] + dot(row[1:], list(ends))


def dot(first: Sequence[int | Fraction], second: Sequence[int | Fraction]) -> Fraction:
    """The inner product."""
    return Fraction(sum(x * y for x, y in zip(first, second) if x))


def as_polynomial(box: Box, row: Vector) -> Polynomial:
    """An affine function."""
    return sum((x * variable for x, variable in zip(row[1:], box.variables)), box.one * row[0])


def _vector(box: Box, polynomial: Polynomial) -> Vector:
    """The coefficients of an affine polynomial, which are whole."""
    monomials = [(0,) * box.size, *(unit(k, box.size) for k in range(box.size))]
    return tuple(int(polynomial[powers].p) for powers in monomials)
