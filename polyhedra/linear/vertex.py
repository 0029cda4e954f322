"""The exact point, multipliers and edges of a basis, and the confirmation of proposals."""

from typing import NamedTuple

import numpy as np

from polyhedra.linear.dense_equations import independent
from polyhedra.linear.equations import equations
from polyhedra.linear.matrices import Array, indices, integers, product
from polyhedra.linear.outcomes import (
    Basis,
    Infeasible,
    Optimal,
    Outcome,
    Proposal,
    SparseVector,
    Unbounded,
)
from polyhedra.linear.scaling import Scaled
from polyhedra.linear.screen import Target, exact_excess, excess
from polyhedra.linear.system import Limits
from polyhedra.numbers import fraction


class System:
    """The constraints of a program, as arrays."""

    def __init__(self, matrix: Scaled, limits: Limits) -> None:
        self.matrix, self.transposed, self.limits = matrix, matrix.transposed(), limits
        self.bounds = Target.of(integers(limits.bounds), matrix.row_shifts)
        self.equalities = indices(sorted(limits.equalities))
        self.free = indices(sorted(limits.free))
        self.limited = indices(limits.upper)

    def with_slacks(self, x: SparseVector, bounds: Target | None) -> tuple[Array, int]:
        """A point or direction over all variables: x, then A·x - b."""
        slacks = exact_excess(self.matrix, x, bounds, np.arange(self.limits.rows))
        return np.append(_numerators(x), slacks), x.denominator

    def prices(self, y: SparseVector, objective: Target | None) -> tuple[Array, int]:
        """The objective over all variables, once the rows are taken from it: c - y·A, then y."""
        gains = exact_excess(self.transposed, y, objective, np.arange(self.limits.columns))
        return np.append(-gains, _numerators(y)), y.denominator


class Flaws(NamedTuple):
    """Why a proposal failed: how far each row is from holding, and each column from its price."""

    rows: Array
    columns: Array


class Vertex:
    """A basis of a system. Its vectors raise `ZeroDivisionError` if the basis is singular."""

    def __init__(self, system: System, basis: Basis) -> None:
        if pinned := system.limits.only_upper.difference(basis.columns):
            basis = basis._replace(at_upper=tuple(sorted(pinned.union(basis.at_upper))))
        self.system, self.basis = system, basis
        self.rows, self.columns = indices(basis.rows), indices(basis.columns)
        self.equations = equations(system.matrix.integers.take(self.rows, self.columns))

    def point(self) -> SparseVector:
        """The basic solution, times the scale of the limits."""
        limits = self.system.limits
        known = {j: limits.upper[j] for j in self.basis.at_upper if limits.upper[j]}
        right = [limits.bounds[i] for i in self.basis.rows]
        return self._complete(known, right, transposed=False)

    def multipliers(self, costs: Array) -> SparseVector:
        """The multipliers of the tight rows that give the basic columns no reduced cost."""
        return self._complete({}, costs[self.columns].tolist(), transposed=True)

    def edge(self, entering: int) -> SparseVector:
        """How the point moves as a non-basic variable rises by one."""
        row = entering - self.system.limits.columns
        right = [int(i == row) for i in self.basis.rows]
        return self._complete({entering: 1} if row < 0 else {}, right, transposed=False)

    def combination(self, leaving: int) -> SparseVector:
        """The multipliers whose sum of rows writes a basic variable in the non-basic ones."""
        row = leaving - self.system.limits.columns
        right = [-int(j == leaving) for j in self.basis.columns]
        return self._complete({row: 1} if row >= 0 else {}, right, transposed=True)

    def values(self) -> tuple[Array, int]:
        """The value of every variable, as numerators and their denominator."""
        return self.system.with_slacks(self.point(), self.system.bounds)

    def reduced_costs(self, objective: Target) -> tuple[Array, int]:
        """The reduced cost of every variable, as numerators and their denominator."""
        return self.system.prices(self.multipliers(objective.integers), objective)

    def _complete(self, known: dict[int, int], right: list[int], transposed: bool) -> SparseVector:
        """The vector with these entries outside the basis that meets the basis's equations."""
        matrix, rows, unknown = self.system.matrix, self.rows, self.basis.columns
        if transposed:
            matrix, rows, unknown = self.system.transposed, self.columns, self.basis.rows
        if known:
            taken = product(matrix.integers, rows, known).tolist()
            right = [b - int(x) for b, x in zip(right, taken)]
        numerators, denominator = self.equations.solve(right, transposed)
        entries = {j: x for j, x in zip(unknown, numerators) if x}
        entries.update({j: x * denominator for j, x in known.items()})
        return SparseVector(entries, denominator, matrix.integers.shape[1])


def invertible_part(system: System, basis: Basis) -> Basis:
    """What is left of a basis without its dependent rows and columns."""
    block = system.matrix.integers.take(indices(basis.rows), indices(basis.columns))
    rows, columns = independent(block)
    return Basis(
        tuple(basis.columns[k] for k in columns), tuple(basis.rows[r] for r in rows), basis.at_upper
    )


def confirm(system: System, costs: Target, proposal: Proposal) -> Outcome | Flaws:
    """The proposed outcome if exact arithmetic bears it out, and otherwise its flaws."""
    try:
        vertex = Vertex(system, proposal.basis)
        if proposal.leaving is not None:
            y = vertex.combination(proposal.leaving)
            return _confirm_infeasible(system, y if proposal.sign > 0 else -y)
        if proposal.entering is not None:
            ray = vertex.edge(proposal.entering)
            return _confirm_unbounded(vertex, costs, ray if proposal.sign > 0 else -ray)
        return _confirm_optimal(vertex, costs)
    except ZeroDivisionError:
        return _flaws(system)


def _confirm_optimal(vertex: Vertex, costs: Target) -> Optimal | Flaws:
    system, limits, basis = vertex.system, vertex.system.limits, vertex.basis
    x, y = vertex.point(), vertex.multipliers(costs.integers)
    rows = _violations(system, x, system.bounds, vertex.rows)
    # A column is flawed if its variable could move so as to lower the objective.
    gains = excess(system.transposed, y, costs, vertex.columns)
    if limits.free:
        gains[list(limits.unlimited)] = np.abs(gains[list(limits.unlimited)])
    if limits.upper:
        gains[list(basis.at_upper)] *= -1
        gains[[j for j in limits.fixed if j < limits.columns]] = 0
    if _any(rows) or _any(gains) or not _in_range(limits, x, 1) or not _signed(limits, y):
        return Flaws(rows, gains)
    point = _unscaled(x, limits)
    return Optimal(fraction(_dot(costs.integers, point), point.denominator), point, y, basis)


def _confirm_infeasible(system: System, y: SparseVector) -> Infeasible | Flaws:
    """The sum of the rows must be out of reach for all values that the variables can take."""
    limits = system.limits
    gains = excess(system.transposed, y, None, indices(()))
    rising = system.limited[gains[system.limited] > 0]
    rates = exact_excess(system.transposed, y, None, rising).tolist() if len(rising) else []
    reach = sum(rate * limits.upper[j] for j, rate in zip(rising.tolist(), rates))
    gains[system.free] = np.abs(gains[system.free])
    endless = np.count_nonzero(gains > 0) > len(rising)
    if endless or not _signed(limits, y) or reach >= _dot(system.bounds.integers, y):
        return _flaws(system)._replace(columns=gains)
    return Infeasible(y)


def _confirm_unbounded(vertex: Vertex, costs: Target, ray: SparseVector) -> Unbounded | Flaws:
    system, limits, x = vertex.system, vertex.system.limits, vertex.point()
    rows = np.maximum(
        _violations(system, x, system.bounds, vertex.rows),
        _violations(system, ray, None, indices(())),
    )
    inside = _in_range(limits, x, 1) and _in_range(limits, ray, 0)
    if _any(rows) or not inside or _dot(costs.integers, ray) >= 0:
        return _flaws(system)._replace(rows=rows)
    return Unbounded(_unscaled(x, limits), ray)


def _violations(system: System, x: SparseVector, bounds: Target | None, tight: Array) -> Array:
    shortfalls = -excess(system.matrix, x, bounds, tight)
    shortfalls[system.equalities] = np.abs(shortfalls[system.equalities])
    return shortfalls


def _in_range(limits: Limits, x: SparseVector, times: int) -> bool:
    """Whether the variables keep to their signs, and to a multiple of their upper limits."""
    return all(entry > 0 or j in limits.free for j, entry in x.entries.items()) and all(
        x.entries.get(j, 0) <= times * x.denominator * limit for j, limit in limits.upper.items()
    )


def _signed(limits: Limits, y: SparseVector) -> bool:
    return all(entry > 0 or i in limits.equalities for i, entry in y.entries.items())


def _any(flaws: Array) -> bool:
    return bool(flaws.max(initial=0) > 0)


def _flaws(system: System) -> Flaws:
    return Flaws(np.zeros(system.limits.rows), np.zeros(system.limits.columns))


def _dot(numbers: Array, x: SparseVector) -> int:
    factors: list[int] = numbers[list(x.entries)].tolist()
    return sum([a * b for a, b in zip(factors, x.entries.values())])


def _unscaled(x: SparseVector, limits: Limits) -> SparseVector:
    return SparseVector.reduced(x.entries.items(), x.denominator * limits.scale, x.length)


def _numerators(x: SparseVector) -> Array:
    return np.fromiter((x.entries.get(j, 0) for j in range(x.length)), object, x.length)
