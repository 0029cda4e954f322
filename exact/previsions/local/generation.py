"""For wide problems: column generation, with the best new world found by bucket elimination.

This is the method of Jaumard, Hansen and Poggi de Aragão (Column generation methods for
probabilistic logic). Floats propose the worlds and a basis, and integers decide.
"""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import accumulate
from math import prod

import numpy as np

from exact.core.errors import ExactError
from exact.elimination.tables import Array, Table, least_sum
from exact.previsions.local.problems import Mixture, Problem, Solution
from exact.previsions.local.sums import Sum
from polyhedra.linear import Infeasible, LinearProgram, Optimal
from polyhedra.linear.dense_equations import DenseEquations
from polyhedra.linear.highs import Ending, Highs
from polyhedra.linear.matrices import Dense
from polyhedra.time_limits import check_time

SMOOTHING = 0.8
"""New worlds are first sought at prices that lean this far towards the best so far (Wentges)."""
PENALTIES = 10.0, 1e3, 1e6
"""What it costs to break a row, in one attempt after another."""
GAIN = 1e-8
"""The floating search goes on while a world gains this much."""
BATCH = 8
"""The most worlds that join in one round."""


class Pricing:
    """The tables of some sums, arranged to evaluate worlds and to search all of them."""

    def __init__(self, problem: Problem, sums: Sequence[Sum]) -> None:
        self.problem, self.count = problem, len(sums)
        self.scopes = [problem.in_order(scope) for scope in problem.scopes]
        self.shapes = [[problem.sizes[x] for x in scope] for scope in self.scopes]
        self.starts = list(accumulate(map(prod, self.shapes), initial=0))
        numbers = {scope: number for number, scope in enumerate(problem.scopes)}
        owned = [
            (owner, numbers[table.variables], table)
            for owner, term in enumerate(sums)
            for table in term.tables
        ]
        # One entry for each cell of each table: whose it is, where it lies, and its number.
        flat = [table.spread(self.scopes[k]).ravel() for _, k, table in owned]
        self.owners = np.repeat([owner for owner, _, _ in owned], list(map(len, flat)))
        self.cells = np.concatenate([np.arange(*self.starts[k : k + 2]) for _, k, _ in owned])
        self.integers = np.concatenate(flat)
        self.units = np.ones(len(sums), object)
        np.maximum.at(self.units, self.owners, abs(self.integers))
        self.floats = (self.integers / self.units[self.owners]).astype(float)
        self.firsts = np.array(list(accumulate(map(len, flat), initial=0))[:-1])
        self.strides = np.zeros((len(problem.sizes), len(owned)))
        for place, (_, k, _) in enumerate(owned):
            for axis, variable in enumerate(self.scopes[k]):
                self.strides[int(variable), place] = prod(self.shapes[k][axis + 1 :])

    def columns(self, worlds: Array, is_exact: bool = False) -> Array:
        """Each sum in each world: its numerator, or a float in the sum's own unit."""
        entries = self.integers if is_exact else self.floats
        values = entries[(worlds @ self.strides).astype(np.intp) + self.firsts]
        columns = np.zeros((self.count, len(worlds)), entries.dtype)
        np.add.at(columns, self.owners[self.firsts], values.T)
        return columns

    def least(self, factors: Array) -> tuple[float | int, Array]:
        """The least value of a combination of the sums, and a world that has it."""
        entries = self.integers if factors.dtype == object else self.floats
        cells = np.zeros(self.starts[-1], entries.dtype)
        np.add.at(cells, self.cells, entries * factors[self.owners])
        tables = [
            Table(scope, cells[start:end].reshape(shape))
            for scope, shape, start, end in zip(
                self.scopes, self.shapes, self.starts, self.starts[1:]
            )
        ]
        value, assignment = least_sum(tables, self.problem.steps)
        return value, np.array([assignment.get(x, 0) for x in self.problem.sizes], np.intp)

    def around(self, world: Array) -> Array:
        """A world, and those that differ from it by a step in one variable."""
        sizes = np.array(list(self.problem.sizes.values()))
        varied = (world + np.eye(len(world), dtype=np.intp)) % sizes
        return np.vstack([world, varied[list(map(int, self.problem.order))]])


class GeneratedProgram:
    """A problem that is solved on the few worlds that turn out to matter."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self._last: list[Array] = []

    def minimise(self, goal: Sum, is_warm: bool = False) -> Solution:
        """If it `is_warm`, it starts from the worlds of the last such call."""
        solution = _Search(self.problem, goal, self._last if is_warm else []).solution()
        if is_warm and solution.mixture is not None:
            self._last = list(solution.mixture.worlds)
        return solution


class _Search:
    """The rows of the program are those of the problem and then the weights. Its first columns
    make up for what each row lacks, at a penalty, and the others are worlds."""

    def __init__(self, problem: Problem, goal: Sum, worlds: Sequence[Array]) -> None:
        self.problem, self.goal = problem, goal
        self.pricing = Pricing(problem, [*problem.rows, problem.weights, goal])
        self.height = height = len(problem.rows) + 1
        self.bounds = [0] * (height - 1) + [1]
        lower = np.array(self.bounds, float)
        ranges = (lower, np.where(lower, 1, np.inf))
        self.highs = Highs(Dense(np.eye(height)), np.ones(height), _positive(height), ranges)
        self.worlds: list[Array] = []
        self.costs: list[float] = []
        self.known: set[bytes] = set()
        self._admit(np.array([*worlds] or [np.zeros(len(problem.sizes), np.intp)]), 1)

    def solution(self) -> Solution:
        for penalty in PENALTIES:
            ending = self._generate(1, penalty)
            if self._is_feasible(ending):
                return self._confirmed(ending, 1) or self._exactly()
            ending = self._generate(0, 1)
            if not self._is_feasible(ending):
                return self._confirmed(ending, 0) or self._exactly()
        return self._exactly()

    def _is_feasible(self, ending: Ending) -> bool:
        return not ending.failed and bool(ending.point()[: self.height].max() < GAIN)

    def _generate(self, share: int, penalty: float) -> Ending:
        """Add worlds until none gains. With a `share` 0 of the goal, this is the first phase."""
        self.highs.set_costs(np.append([penalty] * self.height, share * np.array(self.costs)))
        centre, best = np.zeros(self.height), -np.inf
        while not (ending := self.highs.run()).failed:
            prices = ending.multipliers()
            for lean in (SMOOTHING, 0):
                trial = lean * centre + (1 - lean) * prices
                least, world = self.pricing.least(np.append(-trial, share))
                if trial[-1] + least > best:
                    centre, best = trial, trial[-1] + least
                near = self.pricing.around(world)
                losses = np.append(-prices, share) @ self.pricing.columns(near)
                chosen = np.union1d([0], np.argsort(losses, kind="stable")[:BATCH])
                if self._admit(near[chosen[losses[chosen] < -GAIN]], share):
                    break
            else:
                break
        return ending

    def _admit(self, worlds: Array, share: int) -> bool:
        """Add those that are new, and say whether there were any."""
        new = {x.tobytes(): x for x in worlds if x.tobytes() not in self.known}
        if new:
            columns = self.pricing.columns(np.array(list(new.values())))
            self.highs.add_columns(Dense(columns[:-1]), share * columns[-1], _positive(len(new)))
            self.worlds += new.values()
            self.costs += columns[-1].tolist()
            self.known.update(new)
        return bool(new)

    def _confirmed(self, ending: Ending, share: int) -> Solution | None:
        """The solution at the floating basis, if exact arithmetic bears it out."""
        masks = ending.basis(_positive(self.height + len(self.worlds)))
        if masks is None:
            return None
        penalised, rows = np.flatnonzero(masks[0][: self.height]), np.flatnonzero(masks[1])
        worlds = np.array(self.worlds)[masks[0][self.height :]]
        columns = self.pricing.columns(worlds, is_exact=True)
        matrix = np.hstack([np.eye(self.height, dtype=object)[:, penalised], columns[:-1]])
        units = self.pricing.units
        # An exact cost need not be the penalty's very value: any multipliers that pass will do.
        unit = max(units)
        costs = [*(unit // units[penalised]), *(share * columns[-1])]
        with suppress(ZeroDivisionError):
            equations = DenseEquations(matrix[rows])
            multipliers = np.zeros(self.height, object)
            multipliers[rows], scale = equations.solve(costs, transposed=True)
            if min(multipliers[:-1], default=0) < 0:
                return None
            if not share:
                is_conflict = multipliers[-1] > 0 and self._better(multipliers, 0) is None
                return self._solution(multipliers, scale, None) if is_conflict else None
            masses = np.array(equations.solve([self.bounds[i] for i in rows])[0], object)
            if masses[: len(penalised)].any() or masses.min() < 0 or matrix.dot(masses).min() < 0:
                return None
            masses = masses[len(penalised) :]
            if self._better(multipliers, scale) is None:
                mixture = Mixture(worlds[masses > 0], masses[masses > 0])
                return self._solution(multipliers, scale, mixture)
        return None

    def _exactly(self) -> Solution:
        """Column generation in exact arithmetic, which needs nothing from the floats."""
        worlds = np.array(self.worlds)
        columns = self.pricing.columns(worlds, is_exact=True)
        while True:
            check_time()
            *rows, costs = columns.tolist()
            program = LinearProgram(rows, self.bounds, equalities=[self.height - 1])
            outcome = program.minimise(costs)
            if not isinstance(outcome, Optimal | Infeasible):
                raise ExactError("a goal must be bounded from below where the weights vanish")
            multipliers = np.array(outcome.multipliers.numerators(), object)
            scale, mixture = outcome.multipliers.denominator, None
            if isinstance(outcome, Optimal):
                used = outcome.point.entries
                mixture = Mixture(worlds[list(used)], np.array(list(used.values()), object))
            world = self._better(multipliers, 0 if mixture is None else scale)
            if world is None:
                return self._solution(multipliers, scale, mixture)
            worlds = np.vstack([worlds, world])
            columns = np.hstack([columns, self.pricing.columns(world[None], is_exact=True)])

    def _better(self, multipliers: Array, share: int) -> Array | None:
        """A world where this multiple of the goal is below the multiples of the rows, if any."""
        factors = np.array([*-multipliers, share], object)
        scaled = factors * self.pricing.units
        _, guess = self.pricing.least((scaled / (abs(scaled).max() or 1)).astype(float))
        if factors.dot(self.pricing.columns(guess[None], is_exact=True)[:, 0]) < 0:
            return guess
        least, world = self.pricing.least(factors)
        return world if least < 0 else None

    def _solution(self, multipliers: Array, scale: int, mixture: Mixture | None) -> Solution:
        exact = [Fraction(y, scale) for y in multipliers]
        return self.problem.solution(self.goal, exact[-1], exact, mixture)


def _positive(count: int) -> tuple[Array, Array]:
    return np.zeros(count), np.full(count, np.inf)
