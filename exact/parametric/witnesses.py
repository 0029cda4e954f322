"""The witnesses of a lower prevision or of a loss, as polynomials that serve a whole cell.

They are those of an ordinary model (Walley, Pelessoni and Vicig, Direct algorithms for checking
consistency and making inferences from conditional probability assessments). A layer is a mass
function that meets the assessments left so far, and rules out those whose conditions it allows.
"""

from __future__ import annotations

from collections.abc import Collection, Hashable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from exact.core.errors import ExactError
from exact.parametric.algebra import Box, Point, Polynomial, sign_at
from exact.parametric.cells.cell import Cell
from exact.parametric.programs import Optimum, Program, Row, Sparse, Stakes, products


class Constraint(NamedTuple):
    """An assessment on the states. Its `gain` is zero outside the states of its `condition`."""

    gain: Row
    condition: frozenset[int]
    is_equality: bool


@dataclass
class Signs:
    """The signs on which some witnesses rest."""

    non_negative: list[Polynomial] = field(default_factory=list)
    positive: list[Polynomial] = field(default_factory=list)
    zero: list[Polynomial] = field(default_factory=list)

    def hold_around(self, point: Point) -> bool:
        """Whether they hold at a point, and none does so only by chance."""
        changing = [*self.positive, *filter(None, self.non_negative)]
        return not any(self.zero) and all(sign_at(x, point) > 0 for x in changing)

    def are_plain_on(self, cell: Cell) -> bool:
        """Whether a glance shows that they hold on the whole cell."""
        return (
            not any(map(cell.reduced, self.zero))
            and all(cell.plainly_has_sign(x, strict=True) for x in self.positive)
            and all(cell.plainly_has_sign(x, strict=False) for x in self.non_negative)
        )

    def require(self, cell: Cell, *others: Signs) -> None:
        """Shrink the cell until these signs and the others hold on it."""
        every = self, *others
        cell.require(
            [x for signs in every for x in signs.non_negative],
            [x for signs in every for x in signs.positive],
            [x for signs in every for x in signs.zero],
        )


class Loss(NamedTuple):
    """The `stakes` lose at least the `amount` on their conditions, or on the query's."""

    stakes: Sparse
    amount: Polynomial
    signs: Signs
    is_on_query: bool = False


class Value(NamedTuple):
    """The `stakes` and the `reserve` force the value; after the `layers`, the `masses` attain it.
    The further layers of `consistency` rule out the other assessments."""

    stakes: Stakes
    reserve: Loss | None
    layers: Sequence[Sparse]
    masses: Sparse
    consistency: Sequence[Sparse]
    at_least: Signs
    at_most: Signs


@dataclass
class Problem:
    """The least of `objective·x` over `weights·x`, by natural extension or by regular.

    With `rivals`, it is the least of the greatest of 0 and each `rival·x`.
    """

    box: Box
    constraints: Sequence[Constraint]
    objective: Row
    weights: Row
    is_regular: bool = False
    rivals: Sequence[Row] = ()

    @cached_property
    def states(self) -> range:
        """The places of a mass function."""
        return range(len(self.weights.vectors[0]))

    @cached_property
    def given(self) -> frozenset[int]:
        """The states that allow the query's condition."""
        return frozenset(j for j in self.states if self.weights.vectors[0][j])

    def with_objective(self, objective: Row) -> Problem:
        """The problem for another gamble. The two share the losses that they find."""
        other = replace(self, objective=objective)
        other._losses = self._losses
        return other

    def settle(self, cell: Cell) -> Value | Loss:
        """The task: witnesses that hold throughout what is left of the cell."""
        for value in self._constant_witnesses:
            if value.at_most.are_plain_on(cell) and value.at_least.are_plain_on(cell):
                return value
        found = self.witnesses(cell)
        if isinstance(found, Loss):
            found.signs.require(cell)
            return found
        found.at_least.require(cell, found.at_most)
        if constant := self._with_constant_masses(found, cell):
            self._constant_witnesses.insert(0, constant)
        return found

    def witnesses(self, cell: Cell) -> Value | Loss:
        """The witnesses at the cell's sample, with the signs that they need."""
        usable, at_most = list(range(len(self.constraints))), Signs()
        optimum = self._program(usable).solve(cell)
        if optimum is None and self.is_regular:
            return self._loss(cell, usable, self.weights, self.states)._replace(is_on_query=True)
        stakes = optimum and self._stakes(optimum, usable)
        layers, reserve = list[Sparse](), None
        if not self.is_regular and not (stakes and self._outside(stakes.amounts) == []):
            outside = frozenset(self.states) - self.given
            layers, usable, reserve = self._reduce(cell, usable, outside, at_most)
            if layers:
                optimum = self._program(usable).solve(cell)
                stakes = optimum and self._stakes(optimum, usable)
        masses: Sparse = {}
        if optimum:
            masses = optimum.masses()
            self._add_rival_signs(optimum.program, masses, at_most)
            masses.pop(len(self.states), None)
            at_most.positive.append(self.weights.dot(masses))
            usable = self._survivors(cell, masses, usable, at_most, optimum.tight, self.given)
        consistency, _, loss = self._reduce(cell, usable, frozenset(self.states), at_most)
        if loss:
            return loss
        if not optimum or not stakes:
            raise ExactError("a model that avoids loss has a member, yet none was found")
        at_least = self._forcing(stakes)
        if cell.minimal_polynomial and not self.rivals:  # only then is this no plain identity
            means = self.objective.dot(masses), self.weights.dot(masses)
            at_most.zero.append(means[0] * stakes.denominator - means[1] * stakes.numerator)
        if reserve and self._outside(stakes.amounts):
            at_least.non_negative += reserve.signs.non_negative
            at_least.positive += reserve.signs.positive
        else:
            reserve = None
        return Value(stakes, reserve, layers, masses, consistency, at_least, at_most)

    @cached_property
    def _constant_witnesses(self) -> list[Value]:
        """Where many members attain the value, a basis soon gives way to another, while the member
        that it gave at one sample may serve for whole cells."""
        return []

    @cached_property
    def _losses(self) -> dict[Hashable, list[Loss]]:
        """Those that were found in a sole parameter, by the assessments and the states."""
        return {}

    def _with_constant_masses(self, value: Value, cell: Cell) -> Value | None:
        """The witnesses with the masses that they have at the sample, if those keep the value."""
        # Signs are plain only on intervals, and stakes on a boundary may hold nowhere else.
        if self.box.size > 1 or cell.dimension < 1 or self.rivals:
            return None
        if all(mass.is_constant() for mass in value.masses.values()):
            return None  # then the cell is already all that they serve

        def constant(layer: Sparse) -> Sparse:
            return {j: self.box.one * mass(*cell.sample) for j, mass in layer.items()}

        masses, (_, numerator, denominator) = constant(value.masses), value.stakes
        mean, weight = products([self.objective, self.weights], masses)
        if mean * denominator != weight * numerator:
            return None
        layers = list(map(constant, value.layers))
        consistency = list(map(constant, value.consistency))
        if not all(mass for layer in (*layers, masses, *consistency) for mass in layer.values()):
            return None
        usable, signs = list(range(len(self.constraints))), Signs(positive=[weight])
        for layer in (*layers, masses, *consistency):
            usable = self._survivors(cell, layer, usable, signs)
        return value._replace(layers=layers, masses=masses, consistency=consistency, at_most=signs)

    def _program(self, usable: Sequence[int]) -> Program:
        program = self._assessed(usable, self.objective, self.weights, self.states)
        if not self.rivals:
            return program
        # One more unknown is at least each rival.
        rows = [row.with_entry(0) for row in program.rows]
        rows += [rival.times(-1).with_entry(1) for rival in self.rivals]
        greatest, weights = self.weights.times(0).with_entry(1), self.weights.with_entry(0)
        return Program(greatest, rows, program.equalities, weights, range(len(self.states) + 1))

    def _assessed(
        self, usable: Sequence[int], objective: Row, weights: Row, places: Sequence[int]
    ) -> Program:
        """A program with some of the assessments as its rows."""
        rows = [self.constraints[i].gain for i in usable]
        equalities = [k for k, i in enumerate(usable) if self.constraints[i].is_equality]
        return Program(objective, rows, equalities, weights, places)

    def _stakes(self, optimum: Optimum, usable: Sequence[int]) -> Stakes:
        """The optimum's stakes by the assessments' own positions, and after those the rivals'."""
        stakes, count = optimum.stakes(), len(self.constraints)
        positions = [*usable, *range(count, count + len(self.rivals))]
        return stakes._replace(amounts={positions[k]: x for k, x in stakes.amounts.items()})

    def _add_rival_signs(self, program: Program, masses: Sparse, signs: Signs) -> None:
        if self.rivals:
            signs.non_negative += [row.dot(masses) for row in program.rows[-len(self.rivals) :]]
            signs.non_negative.append(masses.get(len(self.states), self.box.zero))

    def _forcing(self, stakes: Stakes) -> Signs:
        """The stakes never pay more than the objective less its value."""
        program = self._program(range(len(self.constraints)))
        slack = program.objective.times(stakes.denominator)
        slack = slack.plus(program.weights.times(-stakes.numerator))
        signs = _dominance(program, stakes.amounts, slack)
        signs.positive.append(stakes.denominator)
        return signs

    def _outside(self, stakes: Sparse) -> list[int]:
        """The staked assessments whose conditions reach outside the query's."""
        staked = (i for i in stakes if i < len(self.constraints))
        return [i for i in staked if not self.constraints[i].condition <= self.given]

    def _staked(self, usable: Sequence[int], states: frozenset[int]) -> list[int]:
        """Those of some states on which a bet on these assessments is not called off."""
        return sorted(states & set().union(*(self.constraints[i].condition for i in usable)))

    def _reduce(
        self, cell: Cell, usable: list[int], states: frozenset[int], signs: Signs
    ) -> tuple[list[Sparse], list[int], Loss | None]:
        """Layers on some states, the assessments that they leave, and a loss on those there."""
        layers: list[Sparse] = []
        while places := self._staked(usable, states):
            losses = self._losses.setdefault((tuple(usable), states), [])
            for loss in losses:
                if loss.signs.hold_around(cell.sample):
                    return layers, usable, loss
            ones = Row([self.box.one], [(1,) * len(self.states)])
            optimum = self._assessed(usable, ones.times(0), ones, places).solve(cell)
            if optimum is None:
                loss = self._loss(cell, usable, ones, places)
                if self.box.size == 1:
                    losses.append(loss)
                return layers, usable, loss
            layers.append(optimum.masses())
            usable = self._survivors(cell, layers[-1], usable, signs, optimum.tight)
        return layers, usable, None

    def _survivors(
        self,
        cell: Cell,
        layer: Sparse,
        usable: Sequence[int],
        signs: Signs,
        tight: Collection[Row] = (),
        allowed: frozenset[int] | None = None,
    ) -> list[int]:
        """The assessments whose conditions a layer misses. It has mass on the `allowed` states, and
        gives the `tight` gains the mean zero."""
        signs.non_negative += layer.values()
        constraints = (self.constraints[i] for i in usable)
        met = [x for x in constraints if not x.condition.isdisjoint(layer)]
        loose = [x for x in met if x.gain not in tight]
        for constraint, mean in zip(loose, products([x.gain for x in loose], layer)):
            (signs.zero if constraint.is_equality else signs.non_negative).append(mean)
        conditions = dict.fromkeys(x.condition for x in met)
        positive = {j for j, mass in layer.items() if cell.is_known_positive(mass)}
        for condition in conditions:
            if condition.isdisjoint(positive) and not (allowed and allowed <= condition):
                masses = (mass for j, mass in layer.items() if j in condition)
                signs.positive.append(sum(masses, self.box.zero))
        return [i for i in usable if self.constraints[i].condition not in conditions]

    def _loss(self, cell: Cell, usable: Sequence[int], weights: Row, places: Sequence[int]) -> Loss:
        """Stakes that lose a multiple of the weights, by the least subsidy that all bets need."""
        bets = [(i, 1) for i in usable]
        bets += [(i, -1) for i in usable if self.constraints[i].is_equality]
        rows = [self.constraints[i].gain.times(sign).with_entry(1) for i, sign in bets]
        subsidy, last = weights.times(0).with_entry(1), len(self.states)
        optimum = Program(subsidy, rows, (), weights.with_entry(0), [*places, last]).solve(cell)
        if optimum is None:
            raise ExactError("a subsidy makes every bet acceptable, yet none was found")
        amounts, amount, _ = optimum.stakes()
        stakes: Sparse = {}
        for k, stake in amounts.items():
            i, sign = bets[k]
            stakes[i] = stakes.get(i, self.box.zero) + sign * stake
        stakes = {i: stake for i, stake in stakes.items() if stake}
        program = self._assessed(range(len(self.constraints)), weights, weights, places)
        signs = _dominance(program, stakes, weights.times(-amount))
        signs.positive.append(amount)
        return Loss(stakes, amount, signs)


def _dominance(program: Program, stakes: Sparse, ceiling: Row) -> Signs:
    """The signs by which stakes on a program's rows are allowed, and never pay above a ceiling."""
    for i, stake in stakes.items():
        ceiling = ceiling.plus(program.rows[i].times(-stake))
    allowed = [stake for i, stake in stakes.items() if i not in program.equalities]
    return Signs([*allowed, *ceiling.distinct_entries(program.places)])
