"""Floating proposals. Of a wide or tall program, HiGHS sees only the columns or rows that matter.

This is sifting: Bixby, Gregory, Lustig, Marsten and Shanno, "Very large-scale linear programming".
"""

import numpy as np

from polyhedra.linear import singletons
from polyhedra.linear.highs import CEILING, TOLERANCE, Ending, Highs, proposal
from polyhedra.linear.matrices import Array, Sparse, indices
from polyhedra.linear.outcomes import Basis, Proposal
from polyhedra.linear.scaling import NO_EXPONENT, Floats
from polyhedra.linear.screen import Target
from polyhedra.linear.vertex import Flaws, System


class Sieve:
    """The rows and columns of a system that are in use. The other variables are zero."""

    def __init__(self, system: System) -> None:
        m, n = system.limits.rows, system.limits.columns
        lopsided = 64 if isinstance(system.matrix.floats, Sparse) else 8
        self.rows = _sample(m, n, lopsided, system.equalities)
        self.columns = _sample(n, m, lopsided, system.free)
        self.is_whole = len(self.rows) == m and len(self.columns) == n
        self._batch = max(16, min(m, n) // 2)

    def admit(self, flaws: Flaws, tolerance: float) -> tuple[Array, Array]:
        """Take in the most flawed of the other rows and columns, and return them."""
        rows = self._worst(flaws.rows, self.rows, tolerance)
        columns = self._worst(flaws.columns, self.columns, tolerance)
        self.rows, self.columns = np.append(self.rows, rows), np.append(self.columns, columns)
        return rows, columns

    def _worst(self, flaws: Array, present: Array, tolerance: float) -> Array:
        if len(flaws) <= len(present):
            return indices(())
        flaws[present] = 0
        flawed = np.flatnonzero(flaws > tolerance)
        if len(flawed) <= self._batch:
            return flawed
        # The worst are often neighbours, so others from all over join them.
        worst = flawed[np.argpartition(flaws[flawed], -self._batch)[-self._batch :]]
        return np.union1d(worst, flawed[:: 1 + 2 * len(flawed) // self._batch])


def renumbered(part: Proposal, rows: Array, columns: Array, n: int) -> Proposal:
    """A proposal under new numbers for its rows and columns, of which there are then n."""

    def variable(v: int | None) -> int | None:
        if v is None:
            return None
        return int(columns[v] if v < len(columns) else n + rows[v - len(columns)])

    places = zip((columns, rows, columns), part.basis)
    basis = Basis(*(tuple(sorted(numbers[list(old)].tolist())) for numbers, old in places))
    return Proposal(basis, variable(part.leaving), variable(part.entering), part.sign)


class Proposer:
    """HiGHS on a sieve of a system. Each objective starts where the last one ended."""

    def __init__(self, system: System, starts_inside: bool = False) -> None:
        self.system, self.sieve = system, Sieve(system)
        self._starts_inside = starts_inside
        self._highs: Highs | None = None
        limits, bounds = system.limits, system.bounds.floats
        self._lower, self._upper = np.zeros(limits.columns), np.full(limits.columns, np.inf)
        self._lower[system.free] = -np.inf
        # The unit is the largest bound that the origin violates: a far bound may be idle.
        violated = bounds.mantissas > 0
        violated[system.equalities] = bounds.mantissas[system.equalities] != 0
        unit = bounds.top(violated)
        upper = Floats.of_each(limits.upper.values())
        upper = upper.shifted(system.matrix.column_shifts[system.limited])
        if unit == NO_EXPONENT:
            sizes = np.concatenate([x.exponents[x.mantissas != 0] for x in (bounds, upper)])
            unit = int(np.sort(sizes)[len(sizes) // 2]) if len(sizes) else 0
        self._upper[system.limited] = upper.over(unit, CEILING)
        self._bounds, self._tops = bounds.over(unit, CEILING), np.full(limits.rows, np.inf)
        self._tops[system.equalities] = self._bounds[system.equalities]
        self._total, self._folded = _total(system), None
        floats = system.matrix.floats
        if isinstance(floats, Sparse):
            entries = singletons.singleton_entries(floats)
            if len(entries) >= singletons.ENOUGH and self.sieve.is_whole:
                ranges = (self._lower, self._upper), (self._bounds, self._tops)
                self._folded = singletons.Folded(floats, entries, *ranges)

    def propose(self, objective: Target) -> Proposal:
        """Solve on the sieve, and widen it until nothing outside it is flawed."""
        floats, sieve = self.system.matrix.floats, self.sieve
        costs = objective.floats.over(objective.floats.top())
        if self._total is not None:
            # Costs that are not negative spare the dual simplex method its first phase.
            costs -= (costs / self._total).min() * self._total
        shortcut = self._folded.propose(costs) if self._folded else None
        if shortcut:
            return shortcut
        if self._highs is None:
            part = floats if sieve.is_whole else floats.take(sieve.rows, sieve.columns)
            ranges = self._column_range(sieve.columns), self._row_range(sieve.rows)
            self._highs = Highs(part, costs[sieve.columns], *ranges)
            if self._starts_inside and sieve.is_whole:
                self._highs.start_inside()
        else:
            self._highs.set_costs(costs[sieve.columns])
        ending = self._highs.run()
        while not ending.failed and not sieve.is_whole:
            rows, columns = sieve.admit(self._flaws(ending, costs), 2 * TOLERANCE)
            if len(rows):
                self._highs.add_rows(floats.take(rows, sieve.columns), self._row_range(rows))
            elif len(columns):
                part = floats.take(sieve.rows, columns)
                self._highs.add_columns(part, costs[columns], self._column_range(columns))
            else:
                break
            ending = self._highs.run()
        return self._proposal(ending)

    def _column_range(self, columns: Array) -> tuple[Array, Array]:
        return self._lower[columns], self._upper[columns]

    def _row_range(self, rows: Array) -> tuple[Array, Array]:
        return self._bounds[rows], self._tops[rows]

    def _flaws(self, ending: Ending, costs: Array) -> Flaws:
        """The violations of all rows of a tall program, or the gains of all columns of a wide."""
        system, rows, columns = self.system, np.zeros(0), np.zeros(0)
        if len(self.sieve.rows) < system.limits.rows:
            if ending.dual_ray is None:
                rows = self._bounds - system.matrix.floats.times(ending.point())
            if ending.primal_ray is not None:
                rows = np.maximum(rows, -system.matrix.floats.times(ending.primal_ray))
        elif len(self.sieve.columns) < system.limits.columns:
            if ending.dual_ray is not None:
                columns = system.transposed.floats.times(ending.dual_ray)
            elif ending.primal_ray is None:
                columns = system.transposed.floats.times(ending.multipliers())
                columns -= costs
        return Flaws(rows, columns)

    def _proposal(self, ending: Ending) -> Proposal:
        sieve, floats = self.sieve, self.system.matrix.floats
        masks = ending.basis(self._column_range(sieve.columns))
        if masks is None:
            return Proposal(Basis())
        columns, tight, at_upper = masks
        row = edge = None
        if (y := ending.dual_ray) is not None:
            row = np.append(-floats.take(sieve.rows, sieve.columns).transposed().times(y), y)
        if (x := ending.primal_ray) is not None:
            edge = np.append(x, floats.take(sieve.rows, sieve.columns).times(x))
        part = proposal(np.concatenate([columns, ~tight]), at_upper, len(columns), row, edge)
        if sieve.is_whole:
            return part
        return renumbered(part, sieve.rows, sieve.columns, self.system.limits.columns)


def _total(system: System) -> Array | None:
    """The only equality, if all its entries are well above zero: it can be taken from the costs."""
    if len(system.equalities) != 1:
        return None
    row = system.matrix.floats.take(system.equalities, np.arange(system.limits.columns)).dense()[0]
    return row if row.min() > 2.0**-10 else None


def _sample(count: int, across: int, lopsided: int, required: Array) -> Array:
    """All of the rows or columns, or an even sample if they far outnumber those across them."""
    if count <= max(400, lopsided * across):
        return np.arange(count)
    return np.union1d(np.linspace(0, count - 1, max(48, 2 * across)).astype(np.intp), required)
