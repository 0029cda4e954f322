"""Branch and bound: split on the vertices of a row until the recursion closes every case.

Floats close a case only by more than a proved bound on their error, and integers decide the rest.
A better member lowers the level, which leaves closed cases closed, so one tree serves throughout.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Mapping
from fractions import Fraction
from functools import cache, partial
from math import inf, prod
from random import Random

import numpy as np

from exact.elimination.tables import Array
from exact.networks.planning import CHEAP, Planner
from exact.networks.ratios import Ratio, Test
from exact.networks.recursion import FREE, Pass, Plan
from polyhedra.time_limits import check_time

MOST_CASES, MOST_NUMBERS = 512, 1_000_000
"""The size of a batch: its cases, and the numbers that they make."""
HALVINGS = 16
"""How finely a bracket is narrowed once time has run out."""
STEP_WORK = 4_000
"""The fixed cost of a step, in numbers."""


class Search:
    """The proof that no member has a ratio more than `slack` below that of the best one found."""

    def __init__(self, planner: Planner, ratio: Ratio, slack: Fraction = Fraction(0)) -> None:
        self.planner, self.ratio, self.slack, self.rows = planner, ratio, slack, planner.rows
        self.work = 0
        self._chance = Random(0)
        self._tested: tuple[Fraction, Plan, Test] | None = None
        self._error = inf
        self._next_review = 0
        self._restart(ratio.plan)

    @property
    def level(self) -> Fraction:
        """What the closed cases prove, once a member has been found."""
        return self.ratio.least if self.ratio.member is None else self.ratio.least - self.slack

    def run(self, most_work: float = inf) -> bool:
        """Go on until no case is open, which is success, or until the work passes this."""
        while self._open:
            check_time()
            if self.work > most_work:
                return False
            if self._next_review and self.work > self._next_review:
                self._review()
            self._advance(*self._batch())
            self._next_review = self._next_review or 6 * self.work
        return True

    def tree(self) -> list[object]:
        """The cases, each before its parts: 0 for one that is closed, or the row that splits it."""
        return self._listed(self.splits)

    def established(self, floor: Fraction, ceiling: Fraction) -> tuple[Fraction, list[object]]:
        """A level above `floor` that the top of the tree proves, or else `floor`; and that top."""
        splits, leaves = {}, deque([(0, self.rows.free())])
        ends: list[Array] = []
        while leaves and len(leaves) + len(ends) < self._room():
            number, case = leaves.popleft()
            if number not in self.splits:
                ends.append(case)
                continue
            row, first = splits[number] = self.splits[number]
            for vertex in range(self.rows.counts[row]):
                leaves.append((first + vertex, case.copy()))
                leaves[-1][1][row] = vertex
        cases = np.hstack([*ends, *(case for _, case in leaves)])
        low, high = floor, ceiling
        for _ in range(HALVINGS):
            middle = (low + high) / 2
            test = self.ratio.test(middle)
            _, is_open = self._open_among(cases, test, rounding_error(self.plan, test))
            low, high = (low, middle) if is_open.any() else (middle, high)
        return low, self._listed(splits)

    def _listed(self, splits: Mapping[int, tuple[int, int]]) -> list[object]:
        places = cache(self.rows.place)
        entries: list[object] = []
        pending = [0]
        while pending:
            split = splits.get(pending.pop())
            entries.append(0 if split is None else places(split[0]))
            if split is not None:
                pending += reversed(range(split[1], split[1] + self.rows.counts[split[0]]))
        return entries

    def _restart(self, plan: Plan) -> None:
        self.plan = plan
        self.splits: dict[int, tuple[int, int]] = {}
        """For each case that was split: the row, and the number of the first new case."""
        self._open = [(np.zeros(1, int), self.rows.free())]
        self._count = 1

    def _review(self) -> None:
        """Spend a share of the work so far on a better order, and start again if one is found."""
        judge = partial(_difficulty, self._current_test())
        steps = len(self.plan.steps)
        tries = min(8 + self.work // (3 * (STEP_WORK * steps + self.plan.work)), 50 * steps)
        better = self.planner.improved(self.plan, judge, tries, self._chance)
        if judge(better) < 0.8 * judge(self.plan):
            self._restart(better)
        self._next_review = 3 * self.work

    def _room(self) -> int:
        return max(1, min(MOST_CASES, MOST_NUMBERS // self.plan.work))

    def _batch(self) -> tuple[Array, Array]:
        """The numbers and the choices of the latest open cases."""
        room = self._room()
        numbers, cases = [], []
        while self._open and room:
            own_numbers, own_cases = self._open.pop()
            if len(own_numbers) > room:
                self._open.append((own_numbers[:-room], own_cases[:, :-room]))
            numbers.append(own_numbers[-room:])
            cases.append(own_cases[:, -room:])
            room -= len(numbers[-1])
        return np.concatenate(numbers), np.hstack(cases)

    def _advance(self, numbers: Array, cases: Array) -> None:
        """Close some of these cases, and split the others or find a better member."""
        self.work += len(numbers) * self.plan.work + STEP_WORK * len(self.plan.steps)
        test = self._current_test()
        excess, is_open = self._open_among(cases, test, self._error)
        order = np.flatnonzero(is_open)[np.argsort(-excess[is_open], kind="stable")]
        numbers, cases, excess = numbers[order], cases[:, order], excess[order]
        if not len(numbers):
            return
        scores, members = self._advice(test.float_goal, cases, exact=False)
        is_stuck = (excess >= -self._error) | (scores.max(axis=0, initial=0) <= self._error)
        has_improved = self.ratio.try_near(members[:, -16:])
        if not has_improved and is_stuck.any():
            exact_scores, exact_members = self._advice(test.goal, cases[:, is_stuck], exact=True)
            has_improved = self.ratio.offer(exact_members)
            if not has_improved:
                scores[:, is_stuck] = exact_scores == exact_scores.max(axis=0)
        if has_improved:
            self._open.append((numbers, cases))
        else:
            self._split(numbers, cases, scores.argmax(axis=0))

    def _open_among(self, cases: Array, test: Test, error: float) -> tuple[Array, Array]:
        """By about how much each case passes a test, and whether it fails, for certain."""
        excess = self.plan.bounds(test.float_goal, cases, exact=False) - test.float_threshold
        is_open = excess < 0
        is_close = ~(abs(excess) > error)
        if is_close.any():
            bounds = self.plan.bounds(test.goal, cases[:, is_close], exact=True)
            is_open[is_close] = bounds < test.threshold
        return excess, is_open

    def _advice(self, goal: Array, cases: Array, exact: bool) -> tuple[Array, Array]:
        """For each case, how much a split on each row promises, and a member within the case."""
        regrets = Pass(self.plan, goal, cases, exact).regrets()
        count = cases.shape[1]
        least = self.rows.joined((regret.min(axis=1) for regret in regrets), count)
        most = self.rows.joined((regret.max(axis=1) for regret in regrets), count)
        is_free = (cases == FREE) & (self.rows.counts[:, None] > 1)
        # A split gains the least regret in every part, and more in those with greater ones.
        if exact:
            scores = np.where(least > 0, least + most.max(initial=0), most)
        else:
            scores = np.maximum(least, 0) ** 0.9 * np.maximum(most, 0) ** 0.1
        members = np.where(cases == FREE, self.rows.best(regrets, count), cases)
        return np.where(is_free, scores, -1), members

    def _split(self, numbers: Array, cases: Array, rows: Array) -> None:
        counts = self.rows.counts[rows]
        firsts = np.cumsum(counts) - counts
        children = np.arange(counts.sum())
        cases = cases.repeat(counts, axis=1)
        cases[rows.repeat(counts), children] = children - firsts.repeat(counts)
        splits = zip(rows.tolist(), (firsts + self._count).tolist())
        self.splits.update(zip(numbers.tolist(), splits))
        self._open.append((children + self._count, cases))
        self._count += len(children)

    def _current_test(self) -> Test:
        if self._tested is None or self._tested[:2] != (self.level, self.plan):
            self._tested = self.level, self.plan, self.ratio.test(self.level)
            self._error = rounding_error(self.plan, self._tested[2])
        return self._tested[2]


def _difficulty(test: Test, plan: Plan) -> float:
    """A guess at how hard a plan makes the search; the powers in it were found by trial.

    It grows with the gap that the root leaves, and faster with the number of choices that share
    the regret, since the tree is exponential in those.
    """
    root = Pass(plan, test.float_goal, plan.rows.free(), exact=False)
    gap = max(float(test.float_threshold - root.result[0]), 0)
    regrets = plan.rows.joined((regret.min(axis=1) for regret in root.regrets()), 1)[:, 0].clip(0)
    shares = np.sqrt(regrets / (regrets.sum() or 1))
    choices = shares.sum() * (shares @ np.log2(plan.rows.counts)) / 2
    return float(gap * (1 + choices) ** 2 * (plan.work + CHEAP) ** 0.1)


def rounding_error(plan: Plan, test: Test) -> float:
    """More than the error of any case's bound, minus the threshold, in floats.

    Each rounding changes a number by a share of at most 2⁻⁵³ of the same number for the goal
    -|g| with no row fixed, and minima, sums and products add such shares at most. An underflow
    loses under 2⁻¹⁰⁷⁴, and each later sum multiplies that by at most its length.
    """
    sizes = [plan.rows.sizes[variable] for variable in plan.order]
    roundings = 2 * len(plan.rows.factors) + sum(sizes) + 3 * len(sizes) + 8
    largest = -plan.bounds(-abs(test.float_goal), plan.rows.free(), exact=False)[0]
    growth = (4 * roundings * prod(sizes)).bit_length()
    if growth > 1000:
        return inf
    relative = roundings * 2.0**-51 * float(largest + abs(test.float_threshold))
    return relative + 2.0 ** (growth - 1074)
