"""Solving homogeneous linear equations whose coefficients are polynomials."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import count

from flint import fmpq_mat, fmpz_mat

from exact.parametric.algebra import Box, Polynomial, without_common_factor
from polyhedra.time_limits import check_time

Equation = dict[int, Polynomial]
"""The coefficients that are not zero, by their unknowns."""


def null_vector(rows: Sequence[Sequence[Polynomial]], size: int, box: Box) -> list[Polynomial]:
    """The solution without a common factor, of independent equations in one unknown more."""
    equations = [{j: x for j, x in enumerate(row) if x} for row in rows]
    solved = []
    while equations:
        check_time()
        unknown, equation = _take_pivot(equations)
        solved.append((unknown, equation))
        equations = [_eliminated(other, unknown, equation) for other in equations]
    (free,) = set(range(size)) - {unknown for unknown, _ in solved}
    values = {free: box.one}
    for unknown, equation in reversed(solved):
        total = sum((x * values[j] for j, x in equation.items() if j != unknown), box.zero)
        total, pivot = without_common_factor([total, equation[unknown]])
        if pivot.is_constant():
            values[unknown] = -total / pivot
        else:
            values = {j: x * pivot for j, x in values.items()} | {unknown: -total}
    return [values[j] for j in range(size)]


def interpolated_null_vector(
    parts: Sequence[Sequence[Sequence[int]]], box: Box
) -> list[Polynomial]:
    """The same in a sole parameter, from a square matrix for each of its powers. The last row is
    no equation, and only makes their sum invertible at some value.

    The solution is a column of the adjugate, whose degree the ranks of the matrices bound.
    """
    matrices, size = [fmpz_mat(list(map(list, part))) for part in parts], len(parts[0])
    degree = sum(k * matrix.rank() for k, matrix in enumerate(matrices) if k)
    powers: list[list[int]] = []
    columns = []
    for node in count():
        check_time()
        matrix = sum((x * node**k for k, x in enumerate(matrices) if k), matrices[0])
        if determinant := matrix.det():
            powers.append([node**k for k in range(degree + 1)])
            columns += matrix.solve(fmpz_mat(size, 1, [0] * (size - 1) + [determinant])).entries()
        if len(powers) > degree:
            break
    solution = fmpq_mat(powers).solve(fmpq_mat(degree + 1, size, columns)).transpose().tolist()
    monomials = [(k,) for k in range(degree + 1)]
    return without_common_factor([box.ring.from_dict(dict(zip(monomials, x))) for x in solution])


def _take_pivot(equations: list[Equation]) -> tuple[int, Equation]:
    """Remove the equation with the simplest coefficient. A constant one brings in no factors."""
    *_, place, unknown = min(
        (x.total_degree() if len(equation) > 1 else -1, len(equation), len(x), place, j)
        for place, equation in enumerate(equations)
        for j, x in equation.items()
    )
    return unknown, equations.pop(place)


def _eliminated(equation: Equation, unknown: int, by: Equation) -> Equation:
    """An equivalent equation without the unknown."""
    if unknown not in equation:
        return equation
    pivot, entry = without_common_factor([by[unknown], equation.pop(unknown)])
    if pivot.is_constant():
        entry = entry / pivot
    else:
        equation = {j: x * pivot for j, x in equation.items()}
    for j, x in by.items():
        if j != unknown:
            equation[j] = equation[j] - entry * x if j in equation else -entry * x
    equation = {j: x for j, x in equation.items() if x}
    return dict(zip(equation, without_common_factor(list(equation.values()))))
