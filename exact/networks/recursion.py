"""Elimination with local lower expectations, for a batch of cases at once.

A case fixes the vertices of some rows. Each free row may then choose anew for every value of the
other variables in its bucket, so the result is a lower bound on the sum of the goal times all the
factors, and it is exact when all rows are fixed. Tables that the goal has not entered are not
negative, and carry both ends of an interval; those that it has entered carry the lower end.

Every array has the axes of its variables, then one for the ends, and last one for the cases.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from functools import reduce
from itertools import accumulate
from math import prod
from operator import mul
from typing import NamedTuple

import numpy as np

from exact.elimination.orders import Bucket, Scope, Sizes, buckets
from exact.elimination.tables import Array, Table
from exact.networks.factors import Factor, Label, Member

FREE = -1
"""In a case, the choice of a row that is not fixed."""

SIGNS = np.array([[1], [-1]])
"""The upper end is minus the lower end of the negative."""


class Rows:
    """The rows of some factors, numbered in turn. A batch of cases is an array by row and case."""

    def __init__(self, factors: Mapping[Label, Factor], sizes: Sizes) -> None:
        self.labels, self.factors, self.sizes = list(factors), list(factors.values()), sizes
        ends = list(accumulate((len(factor.counts) for factor in self.factors), initial=0))
        self.starts = np.array(ends[:-1], int)
        self.spans = list(map(slice, ends, ends[1:]))
        self.counts = np.concatenate([np.zeros(0, int), *(x.counts for x in self.factors)])

    def free(self) -> Array:
        """The batch of the one case that fixes nothing."""
        return np.full((len(self.counts), 1), FREE, np.int32)

    def member(self, choices: Array) -> Member:
        """A case in which every row is fixed, by the labels of the factors."""
        return {label: choices[span].tolist() for label, span in zip(self.labels, self.spans)}

    def joined(self, parts: Iterable[Array], cases: int) -> Array:
        """An array by row and case, from one for each factor."""
        return np.concatenate([np.zeros((0, cases), np.int32), *parts])

    def best(self, regrets: Sequence[Array], cases: int = 1) -> Array:
        """The vertex of least regret, by row and case."""
        best = self.joined((regret.argmin(axis=1) for regret in regrets), cases)
        return np.where(best < self.counts[:, None], best, 0).astype(np.int32)

    def place(self, row: int) -> tuple[Label, int]:
        """A row's factor, and its number there."""
        number = int(np.searchsorted(self.starts, row, side="right")) - 1
        return self.labels[number], row - int(self.starts[number])


class Step(NamedTuple):
    """A bucket, with its inputs by role. `whole` starts with the own factor's scope, if any."""

    variable: str | None
    own: int | None
    signed: int | None
    positive: list[int]
    whole: Scope
    scope: Scope


class Plan:
    """The steps for one order. Factors are numbered first, then the goal, then the results."""

    def __init__(self, rows: Rows, goal: Scope | None, order: Sequence[str]) -> None:
        self.rows, self.goal, self.order = rows, goal, order
        scopes = [factor.scope for factor in rows.factors]
        self.buckets = buckets([*scopes, goal or ()], order)
        self.steps: list[Step] = []
        signed = len(scopes)
        for number, bucket in enumerate(self.buckets, start=len(scopes) + 1):
            self.steps.append(self._step(bucket, signed))
            if self.steps[-1].signed is not None:
                signed = number
        self.work = sum(map(self._work, self.steps))

    def bounds(self, goal: Array | None, cases: Array, exact: bool) -> Array:
        """The bound of each case or, without a goal, both ends on the variables that are left."""
        return Pass(self, goal, cases, exact, remembers=False).result

    def _step(self, bucket: Bucket, signed: int) -> Step:
        factors, variable = self.rows.factors, bucket.variable
        alone = () if variable is None else (variable,)
        owners = (k for k in bucket.inputs if k < len(factors) and factors[k].subject in alone)
        own = next(owners, None)
        first = alone if own is None else factors[own].scope
        whole = (*first, *(x for x in bucket.scope if x not in first))
        has_goal = self.goal is not None and signed in bucket.inputs
        positive = [k for k in bucket.inputs if k not in (own, signed)]
        scope = tuple(x for x in whole if x != variable)
        return Step(variable, own, signed if has_goal else None, positive, whole, scope)

    def _work(self, step: Step) -> int:
        """About how many numbers the step makes for one case."""
        cells = prod(self.rows.sizes[x] for x in step.whole)
        vertices, size = 0, 1
        if step.own is not None:
            _, vertices, size = self.rows.factors[step.own].vertices.shape
        ends = 2 if step.signed is None else 1
        return ends * cells * (1 + len(step.positive) + max(min(vertices, 8), vertices // size))


class _Trace(NamedTuple):
    """What the way back needs of a step."""

    parts: list[Array]
    weight: Array | None
    combined: Array
    picks: Array | None


class Pass:
    """One elimination, in integers if it is `exact`. If it `remembers`, it can be retraced."""

    def __init__(
        self, plan: Plan, goal: Array | None, cases: Array, exact: bool, remembers: bool = True
    ) -> None:
        self.plan, self.rows, self.cases, self.remembers = plan, plan.rows, cases, remembers
        factors = self.rows.factors
        self.vertices = [factor.vertices if exact else factor.floats for factor in factors]
        self.one = np.ones((1, 1), object if exact else float)
        is_fixed = cases != FREE
        self.has_fixed = np.logical_or.reduceat(is_fixed.any(axis=1), self.rows.starts).tolist()
        self.all_fixed = np.logical_and.reduceat(is_fixed.all(axis=1), self.rows.starts).tolist()
        self.tables: dict[int, Table] = {}
        self.traces: list[_Trace] = []
        if goal is not None:
            self.tables[len(factors)] = Table(plan.goal or (), goal[..., None, :])
        for number, step in enumerate(plan.steps, start=len(factors) + 1):
            values = self._forward(step)
            self.tables[number] = Table(step.scope, values)
        self.result = values if goal is None else values[0]
        if self.result.shape[-1] < cases.shape[1]:
            self.result = self.result.repeat(cases.shape[1], axis=-1)

    def regrets(self, seed: Array | None = None) -> list[Array]:
        """For each factor, by row, vertex and case: how the result changes, to first order, if
        the row is fixed at that vertex. `seed` weighs the entries of a result without a goal."""
        count, size = len(self.rows.factors), self.result.shape[-1]
        last = count + len(self.plan.steps)
        slopes = {last: self.one.repeat(size, axis=1) if seed is None else seed}
        regrets: dict[int, Array] = {}
        for number in range(last, count, -1):
            step, trace = self.plan.steps[number - count - 1], self.traces[number - count - 1]
            if step.own is None:
                slope = Table(step.scope, slopes.pop(number)).spread(step.whole)
            else:
                slope, regrets[step.own] = self._back_through_own(step, trace, slopes.pop(number))
            slopes.update(self._back_through_product(step, trace, slope))
        for number in range(count):
            if number not in regrets:
                regrets[number] = self._back_through_ends(number, slopes[number])
        return [regrets[number] for number in range(count)]

    def _forward(self, step: Step) -> Array:
        parts = [self._table(number).spread(step.whole) for number in step.positive]
        combined = weight = reduce(mul, parts) if parts else None
        if step.signed is not None:
            combined = self._table(step.signed).spread(step.whole)
            if weight is not None:
                weight = np.where(combined >= 0, weight[..., :1, :], weight[..., 1:, :])
                combined = combined * weight
        if combined is None:
            combined = Table((), self.one.repeat(2, axis=0)).spread(step.whole)
        picks = None
        if step.own is not None:
            combined = self._by_row(step.own, step.whole, combined)
            values, picks = self._expectation(step.own, combined)
            values = values.reshape(self._shape(step.scope, values))
        else:
            values = combined if step.variable is None else combined.sum(axis=0)
        if self.remembers:
            self.traces.append(_Trace(parts, weight, combined, picks))
        return values

    def _table(self, number: int) -> Table:
        if number < len(self.vertices):
            self.tables[number] = self._ends(number)
        return self.tables[number] if self.remembers else self.tables.pop(number)

    def _ends(self, number: int) -> Table:
        """A factor as an interval for each entry, where its subject is not the one eliminated."""
        vertices, scope = self.vertices[number], self.rows.factors[number].scope
        if self.all_fixed[number]:
            ends = self._chosen(number)[:, :, None].repeat(2, axis=2)
        else:
            ends = np.stack([vertices.min(axis=1), vertices.max(axis=1)], axis=2)[..., None]
            if self.has_fixed[number]:
                is_free = self.cases[self.rows.spans[number], None, None] == FREE
                ends = np.where(is_free, ends, self._chosen(number)[:, :, None])
        return Table(scope, ends.reshape(self._shape(scope, ends)))

    def _chosen(self, number: int) -> Array:
        """The fixed vertices, by row, value and case."""
        choices = self.cases[self.rows.spans[number]]
        rows = np.arange(len(choices))[:, None]
        return self.vertices[number][rows, choices].transpose(0, 2, 1)

    def _by_row(self, number: int, whole: Scope, values: Array) -> Array:
        """A table by the factor's row, its subject's value, all other variables, end and case."""
        rows, _, size = self.vertices[number].shape
        shape = self._shape(whole, values)
        if values.shape != shape:
            values = np.broadcast_to(values, shape)
        return values.reshape(rows, size, -1, *shape[-2:])

    def _expectation(self, number: int, table: Array) -> tuple[Array, Array | None]:
        """The ends of the expectation in each row, and the vertices that give them."""
        choices = self.cases[self.rows.spans[number], None, None]
        if self.has_fixed[number]:
            fixed = (self._chosen(number)[:, :, None, None] * table).sum(axis=1)
            if self.all_fixed[number]:
                return fixed, choices
        rows, size, *others = table.shape
        signs = SIGNS if others[1] == 2 else None
        signed = table if signs is None else table * signs
        each = (self.vertices[number] @ signed.reshape(rows, size, -1)).reshape(rows, -1, *others)
        least = each.min(axis=1) if signs is None else each.min(axis=1) * signs
        picks = each.argmin(axis=1) if self.remembers else None
        if not self.has_fixed[number]:
            return least, picks
        is_free = choices == FREE
        picks = None if picks is None else np.where(is_free, picks, choices)
        return np.where(is_free, least, fixed), picks

    def _back_through_own(self, step: Step, trace: _Trace, slope: Array) -> tuple[Array, Array]:
        """The slopes by the combined table, and the regrets of the step's own factor."""
        vertices, table = self.vertices[step.own or 0], trace.combined
        slope = slope.reshape(len(vertices), 1, -1, *slope.shape[-2:])
        rows = np.arange(len(vertices))[:, None, None, None]
        by_table = vertices[rows, trace.picks].transpose(0, 4, 1, 2, 3) * slope
        gradient = (table * slope).sum(axis=(2, 3))
        regrets = vertices @ gradient - (by_table * table).sum(axis=(1, 2, 3))[:, None]
        return by_table.reshape(self._shape(step.whole, by_table)), regrets

    def _back_through_product(self, step: Step, trace: _Trace, slope: Array) -> dict[int, Array]:
        """The slopes by each input, from those by the combined table."""
        slopes = {}
        if step.signed is not None:
            by_goal = slope if trace.weight is None else slope * trace.weight
            slopes[step.signed] = self._gathered(step.signed, step.whole, by_goal)
            if trace.parts:
                slope = slope * self.tables[step.signed].spread(step.whole)
                slope = np.concatenate([np.maximum(slope, 0), np.minimum(slope, 0)], axis=-2)
        before = accumulate(trace.parts[:-1], mul, initial=slope)
        after = [*accumulate(trace.parts[:0:-1], mul)][::-1]
        for place, (number, product) in enumerate(zip(step.positive, before)):
            others = product * after[place] if place < len(after) else product
            slopes[number] = self._gathered(number, step.whole, others)
        return slopes

    def _back_through_ends(self, number: int, slope: Array) -> Array:
        vertices = self.vertices[number]
        rows, _, size = vertices.shape
        used = (slope * self.tables[number].values).reshape(rows, 2 * size, -1).sum(axis=1)
        regrets: Array = vertices @ slope.sum(axis=-2).reshape(rows, size, -1) - used[:, None]
        return regrets

    def _gathered(self, number: int, whole: Scope, slope: Array) -> Array:
        """Slopes on a larger scope, summed down to that of a table."""
        scope, shape = self.tables[number].variables, self._shape(whole, slope)
        if slope.shape != shape:
            slope = np.broadcast_to(slope, shape)
        if len(scope) < len(whole):
            slope = slope.sum(axis=tuple(k for k, x in enumerate(whole) if x not in scope))
        return Table(tuple(x for x in whole if x in scope), slope).spread(scope)

    def _shape(self, scope: Scope, like: Array) -> tuple[int, ...]:
        return (*(self.rows.sizes[x] for x in scope), *like.shape[-2:])
