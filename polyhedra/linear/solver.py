"""Programs that are not small: HiGHS proposes, integers confirm, and a wrong basis is repaired."""

from copy import copy

import numpy as np

from polyhedra.errors import ExactError
from polyhedra.linear.matrices import Array, vector
from polyhedra.linear.outcomes import Basis, Outcome, Proposal
from polyhedra.linear.scaling import underflowing
from polyhedra.linear.screen import Target
from polyhedra.linear.sifting import Proposer, renumbered
from polyhedra.linear.system import Row
from polyhedra.linear.vertex import Flaws, System, Vertex, confirm, invertible_part

REFINEMENTS = 16


class Solver:
    """Minimises objectives over one system. Each starts where the last one ended."""

    @underflowing
    def __init__(self, system: System, starts_inside: bool = False) -> None:
        self._system, self._proposer = system, Proposer(system, starts_inside)

    @underflowing
    def minimise(self, objective: Row) -> Outcome:
        """The outcome, once exact arithmetic has confirmed it."""
        system = self._system
        costs = Target.of(vector(objective, system.limits.columns), system.matrix.column_shifts)
        proposal = self._proposer.propose(costs)
        outcome = confirm(system, costs, proposal)
        if not isinstance(outcome, Flaws):
            return outcome
        if self._proposer.sieve.is_whole:
            return _repair(system, costs, proposal.basis)[1]
        return self._repair_by_sifting(costs, proposal.basis, outcome)

    def _repair_by_sifting(self, costs: Target, basis: Basis, flaws: Flaws) -> Outcome:
        """Solve a part exactly, and take in what it violates of the whole, until nothing is."""
        system, sieve = self._system, copy(self._proposer.sieve)
        sieve.admit(flaws, 0)
        while True:
            rows, columns = sieve.rows, sieve.columns
            limits = system.limits.restricted(rows.tolist(), columns.tolist())
            part = System(system.matrix.take(rows, columns), limits)
            part_costs = Target.of(costs.integers[columns], part.matrix.column_shifts)
            start = Basis(*map(_places, basis, (columns, rows, columns)))
            proposal = _repair(part, part_costs, start)[0]
            proposal = renumbered(proposal, rows, columns, system.limits.columns)
            outcome, basis = confirm(system, costs, proposal), proposal.basis
            if not isinstance(outcome, Flaws):
                return outcome
            if not any(map(len, sieve.admit(outcome, 0))):
                raise _unconfirmed()


def _repair(system: System, costs: Target, basis: Basis) -> tuple[Proposal, Outcome]:
    """Go on from a wrong basis: by refinement while that leads anywhere, then by exact pivots."""
    from polyhedra.linear.refinement import refine
    from polyhedra.linear.revised import Revised

    vertex, seen = _vertex(system, basis), {Basis()}
    while vertex.basis not in seen and len(seen) <= REFINEMENTS:
        seen.add(vertex.basis)
        proposal = refine(vertex, costs)
        outcome = confirm(system, costs, proposal)
        if not isinstance(outcome, Flaws):
            return proposal, outcome
        if proposal.basis.columns:
            vertex = _vertex(system, proposal.basis)
    proposal = Revised(vertex, costs).solve()
    outcome = confirm(system, costs, proposal)
    if isinstance(outcome, Flaws):
        raise _unconfirmed()
    return proposal, outcome


def _vertex(system: System, basis: Basis) -> Vertex:
    return Vertex(system, invertible_part(system, basis))


def _places(chosen: tuple[int, ...], among: Array) -> tuple[int, ...]:
    return tuple(np.flatnonzero(np.isin(among, chosen)).tolist())


def _unconfirmed() -> ExactError:
    return ExactError("the result of exact pivoting failed its check; please report this as a bug")
