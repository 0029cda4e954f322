"""Iterative refinement: HiGHS looks at a wrong basis again, with its errors magnified.

After Gleixner, Steffy and Wolter, "Iterative refinement for linear programming". The origin moves
to the exact point of the basis, and the exact reduced costs become the objective. That is the same
program, but differences of 1e-40 are now whole entries, which can be scaled up.
"""

import numpy as np

from polyhedra.linear.highs import CEILING, Highs, proposal
from polyhedra.linear.matrices import Array, Sparse, indices
from polyhedra.linear.outcomes import Basis, Proposal
from polyhedra.linear.scaling import NO_EXPONENT, Floats
from polyhedra.linear.screen import Target
from polyhedra.linear.vertex import Vertex

GAP = 16
"""Sizes that are further apart than this many bits are drawn together to this distance."""


def refine(vertex: Vertex, objective: Target) -> Proposal:
    """A better proposal, as a rule."""
    system, limits, basis = vertex.system, vertex.system.limits, vertex.basis
    m, n = limits.rows, limits.columns
    shifts = np.append(system.matrix.column_shifts, -system.matrix.row_shifts)
    basic, at_upper, unlimited, fixed = np.zeros((4, n + m), bool)
    basic[n:], basic[n + vertex.rows], basic[vertex.columns] = True, False, True
    at_upper[list(basis.at_upper)], unlimited[list(limits.unlimited)] = True, True
    fixed[list(limits.fixed)] = True

    costs = Floats.of(vertex.reduced_costs(objective)[0]).shifted(-shifts)
    gains = np.where(at_upper, costs.mantissas, -costs.mantissas)
    costs.mantissas[fixed] = gains[fixed] = 0
    magnified = _magnified(costs, (gains > 0) | (unlimited & (gains < 0)))

    ranges = _ranges(vertex, shifts)
    matrix = _with_slacks(system.matrix.floats.sparse())
    highs = Highs(matrix, magnified, ranges, (np.zeros(m), np.zeros(m)))
    highs.start_from(basic, at_upper, unlimited)
    ending = highs.run()
    if (masks := ending.basis(ranges)) is None:
        return Proposal(Basis())
    basic, tight, at_upper = masks
    basic[n:] |= ~tight
    row = None if ending.dual_ray is None else -matrix.transposed().times(ending.dual_ray)
    return proposal(basic, at_upper, n, row, ending.primal_ray)


def _ranges(vertex: Vertex, shifts: Array) -> tuple[Array, Array]:
    """How far each variable may fall and rise from the vertex, magnified."""
    system, limits = vertex.system, vertex.system.limits
    values, denominator = vertex.values()
    tops = limits.widths | limits.upper
    limited = indices(tops)
    above = np.fromiter((denominator * top for top in tops.values()), object) - values[limited]
    values[system.free] = 0
    rooms = Floats.of(np.append(values, above)).shifted(np.append(shifts, shifts[limited]))
    magnified = _magnified(rooms, rooms.mantissas < 0)
    lower, upper = -magnified[: len(values)], np.full(len(values), np.inf)
    lower[system.free], upper[limited] = -np.inf, magnified[len(values) :]
    return np.minimum(lower, upper), upper


def _magnified(numbers: Floats, wrong: Array) -> Array:
    """Floats in which the largest wrong number is about 1, and larger numbers keep their order."""
    levels = np.unique(numbers.exponents[numbers.mantissas != 0])
    if not len(levels):
        return numbers.mantissas
    gaps = np.diff(levels)
    unit = numbers.top(wrong)
    if unit == NO_EXPONENT:
        # Nothing is wrong, and for it to stay so the finer level has to remain in sight.
        unit = levels[np.flatnonzero(gaps > GAP)[-1] if (gaps > GAP).any() else -1]
    drawn = np.append(0, np.cumsum(np.minimum(gaps, GAP)))
    drawn -= drawn[np.searchsorted(levels, unit)]
    exponents = drawn[np.searchsorted(levels, numbers.exponents).clip(max=len(levels) - 1)]
    return Floats(numbers.mantissas, exponents).over(0, CEILING)


def _with_slacks(matrix: Sparse) -> Sparse:
    """The matrix (A, -I). As columns, the slacks can have costs."""
    m, n = matrix.shape
    rows = np.append(matrix.rows, np.arange(m))
    columns = np.append(matrix.columns, n + np.arange(m))
    return Sparse((m, n + m), rows, columns, np.append(matrix.values, -np.ones(m)))
