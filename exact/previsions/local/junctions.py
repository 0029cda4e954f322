"""For narrow problems: one sparse linear program on the marginals of a junction tree.

Marginals on the cliques that agree on the separators come from one joint measure (Vorob'ev,
Consistent families of measures and their extensions). So nothing is lost, and the program grows
in step with the number of variables.
"""

from __future__ import annotations

from collections import defaultdict
from fractions import Fraction
from functools import cached_property
from math import prod
from typing import NamedTuple

import numpy as np

from exact.core.errors import ExactError
from exact.elimination.orders import Scope
from exact.elimination.tables import Array, Table
from exact.previsions.local.problems import Mixture, Problem, Solution
from exact.previsions.local.sums import Sum
from polyhedra.linear import Infeasible, LinearProgram, Optimal, SparseVector
from polyhedra.time_limits import check_time

MANY_ROWS, LARGE_CLIQUE = 1_500, 40
"""With more rows, and more cells in an average clique, the simplex method starts badly."""
PENALTY = 10_000


class Clique(NamedTuple):
    """Its cells are the columns from `start` on. It shares the `separator` with its parent."""

    scope: Scope
    shape: tuple[int, ...]
    start: int
    separator: Scope
    parent: int | None

    def columns(self) -> Array:
        """The columns of its cells, with an axis for each variable."""
        return self.start + np.arange(prod(self.shape)).reshape(self.shape)


class JunctionProgram:
    """A parent comes before its children among the `cliques`."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.cliques, self.homes = _cliques(problem)
        last = self.cliques[-1]
        self.size = last.start + prod(last.shape)
        rows = [self._row(term) for term in (*problem.rows, problem.weights)]
        for clique in self.cliques[1:]:
            check_time()
            rows += self._agreements(clique)
        self._rows = rows
        self._is_hard = len(rows) > MANY_ROWS and self.size > LARGE_CLIQUE * len(self.cliques)

    def minimise(self, goal: Sum, is_warm: bool = False) -> Solution:
        """If it `is_warm`, it starts where the last such call ended."""
        costs, count = self._row(goal), len(self.problem.rows)
        outcome = self._by_relaxing(costs, is_warm) if self._is_hard else None
        outcome = outcome or _solved(self._strict, costs, is_warm)
        multipliers: list[Fraction] = [outcome.multipliers[i] for i in range(count + 1)]
        mixture = self._glued(outcome.point) if isinstance(outcome, Optimal) else None
        return self.problem.solution(goal, multipliers[-1], multipliers, mixture)

    def _by_relaxing(self, costs: dict[int, int], is_warm: bool) -> Optimal | Infeasible | None:
        """The interior point method gives no reason why rows conflict. So one more column makes up
        for what they lack, at a penalty. The result is None if that penalty is too small."""
        penalty = PENALTY * max(map(abs, costs.values()), default=1)
        outcome = _solved(self._relaxed, costs | {self.size: penalty}, is_warm)
        if isinstance(outcome, Infeasible) or self.size not in outcome.point.entries:
            return outcome
        least = _solved(self._relaxed, {self.size: 1}, is_warm=False)
        return (
            Infeasible(least.multipliers) if least.multipliers[len(self.problem.rows)] > 0 else None
        )

    @cached_property
    def _strict(self) -> LinearProgram:
        return self._program(self._rows, self.size)

    @cached_property
    def _relaxed(self) -> LinearProgram:
        count = len(self.problem.rows)
        rows = [
            row | {self.size: max(map(abs, row.values()), default=1)} for row in self._rows[:count]
        ]
        return self._program(rows + self._rows[count:], self.size + 1)

    def _program(self, rows: list[dict[int, int]], columns: int) -> LinearProgram:
        count = len(self.problem.rows)
        bounds, equalities = [int(i == count) for i in range(len(rows))], range(count, len(rows))
        return LinearProgram(
            rows, bounds, columns, equalities=equalities, starts_inside=self._is_hard
        )

    def _row(self, term: Sum) -> dict[int, int]:
        by_home: dict[int, Array] = {}
        for table in term.tables:
            home = self.homes[self.problem.in_order(table.variables)[0]] if table.variables else 0
            by_home[home] = by_home.get(home, 0) + table.spread(self.cliques[home].scope)
        row: dict[int, int] = {}
        for home, values in by_home.items():
            clique = self.cliques[home]
            cells = np.broadcast_to(np.asarray(values, object), clique.shape).ravel().tolist()
            row.update({j: x for j, x in enumerate(cells, clique.start) if x})
        return row

    def _agreements(self, clique: Clique) -> list[dict[int, int]]:
        """For each value of the separator, the clique and its parent give it the same mass."""
        count = prod(self.problem.sizes[x] for x in clique.separator)

        def by_value(side: Clique) -> list[list[int]]:
            others = (x for x in side.scope if x not in clique.separator)
            columns = Table(side.scope, side.columns()).spread((*clique.separator, *others))
            return list(columns.reshape(count, -1).tolist())

        sides = zip(by_value(clique), by_value(self.cliques[clique.parent or 0]))
        return [dict.fromkeys(own, 1) | dict.fromkeys(other, -1) for own, other in sides]

    def _glued(self, point: SparseVector) -> Mixture:
        """Worlds with these marginals. Each clique in turn shares its cells among the worlds so
        far that agree with them on its separator, and splits a world where it must."""
        columns = np.array(sorted(point.entries))
        ends = np.searchsorted(columns, [*(x.start for x in self.cliques), self.size])
        total = sum(point.entries[j] for j in columns[: ends[1]].tolist())
        worlds = [([0] * len(self.problem.sizes), total)]
        for number, clique in enumerate(self.cliques):
            check_time()
            own = columns[ends[number] : ends[number + 1]].tolist()
            digits = np.indices(clique.shape).reshape(len(clique.shape), prod(clique.shape)).T
            cells = {tuple(digits[j - clique.start].tolist()): point.entries[j] for j in own}
            worlds = _extended(worlds, clique, cells)
        rows, weights = zip(*worlds)
        return Mixture(np.array(rows, np.intp), np.array(weights, object))


def _solved(program: LinearProgram, costs: dict[int, int], is_warm: bool) -> Optimal | Infeasible:
    outcome = program.minimum(costs) if is_warm else program.minimise(costs)
    if not isinstance(outcome, Optimal | Infeasible):
        raise ExactError("a goal must be bounded from below where the weights vanish")
    return outcome


World = tuple[list[int], int]


def _extended(
    worlds: list[World], clique: Clique, cells: dict[tuple[int, ...], int]
) -> list[World]:
    variables = list(map(int, clique.scope))
    shared = [clique.scope.index(x) for x in clique.separator]
    waiting = defaultdict(list)
    for cell, mass in cells.items():
        waiting[tuple([cell[k] for k in shared])].append((cell, mass))
    extended = []
    for world, weight in worlds:
        fitting = waiting[tuple([world[variables[k]] for k in shared])]
        while weight:
            cell, mass = fitting.pop()
            taken = min(mass, weight)
            if taken < mass:
                fitting.append((cell, mass - taken))
            weight -= taken
            part = list(world) if weight else world
            for variable, value in zip(variables, cell):
                part[variable] = value
            extended.append((part, taken))
    return extended


def _cliques(problem: Problem) -> tuple[list[Clique], dict[str, int]]:
    """The largest cliques, and for each variable the one that holds its bucket."""
    scopes: list[Scope] = [()]
    links: list[tuple[Scope, int | None]] = [((), None)]
    homes: dict[str, int] = {}
    for step in reversed(problem.steps[:-1]):
        variable = str(step.variable)
        # A tree with nothing in common with the rest hangs from the last clique, to stay sparse.
        parent = homes[step.scope[0]] if step.scope else len(scopes) - 1
        if len(scopes[parent]) == len(step.scope):
            scopes[parent], homes[variable] = (variable, *step.scope), parent
        else:
            homes[variable] = len(scopes)
            scopes.append((variable, *step.scope))
            links.append((step.scope, parent))
    cliques, start = [], 0
    for scope, link in zip(scopes, links):
        shape = tuple(problem.sizes[x] for x in scope)
        cliques.append(Clique(scope, shape, start, *link))
        start += prod(shape)
    return cliques, homes
