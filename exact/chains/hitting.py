"""Hitting probabilities and expected hitting times, by policy iteration.

Each is the least non-negative solution of a system with the lower or upper transition operator
(Krak, T'Joens and De Bock, Hitting times and probabilities for imprecise Markov chains). The graph
settles where it is zero or infinite. On the other states, floats propose a member for each row,
and the choice is then solved and improved exactly until it is optimal.
"""

from __future__ import annotations

import math
from collections.abc import Sequence, Set
from fractions import Fraction
from typing import TYPE_CHECKING, NamedTuple, TypeVar

import numpy as np

from exact.chains.graphs import Graph
from exact.chains.rows import Member, Values
from exact.core.assessments import LOWER
from polyhedra.linear.equations import equations
from polyhedra.linear.matrices import Sparse, integers
from polyhedra.numbers import fraction
from polyhedra.time_limits import check_time

if TYPE_CHECKING:
    from exact.chains.lifting import Factors

N = TypeVar("N", int, float)

FEW_STATES = 30
"""With no more open states than this, floats do not pay."""
LARGEST_FLOATING_SCALE = 2**400
FLOATING_ROUNDS = 50
LEAST_GAIN = 1e-11
"""Floats change a member only for a gain of this share."""

Policy = dict[int, Member]
"""A member for each state whose value is open."""


class Side(NamedTuple):
    """A lower or upper bound for each state, and what a certificate needs besides them."""

    values: Sequence[Fraction | float]
    evidence: Sequence[object]


def hitting_probability(graph: Graph, target: Set[int], sign: int) -> Side:
    """The evidence orders the states of positive probability by their way to the target."""
    policy = (graph.forced if sign == LOWER else graph.enabled)(target, graph.states)
    order = list(policy)
    values = _Iteration(graph, target, sign, policy, is_time=False).values()
    return Side(values, order if sign == LOWER else graph.ordered(sorted(target), policy))


def hitting_time(graph: Graph, target: Set[int], sign: int) -> Side:
    """The evidence has the states of infinite time in layers. Every member of such a state (or for
    the upper time, some member) stays in its layer or gives mass to an earlier one."""
    if sign == LOWER:
        policy, layers = graph.almost_surely_enabled(target)
    else:
        policy = graph.forced(target, graph.states)
        trap = sorted(graph.states - target - policy.keys())
        exposed = graph.enabled(trap, graph.states - target)
        layers = [trap, *([state] for state in exposed)] if trap else []
        policy = {state: member for state, member in policy.items() if state not in exposed}
    return Side(_Iteration(graph, target, sign, policy, is_time=True).values(), layers)


class _Iteration:
    """It improves a policy in place. Under that policy the chain must leave the open states, and
    a change of members only where they gain keeps it so."""

    def __init__(
        self, graph: Graph, target: Set[int], sign: int, policy: Policy, is_time: bool
    ) -> None:
        self.rows, self.target, self.sign = graph.rows, target, sign
        self.policy, self.is_time = policy, is_time
        self.places = {state: place for place, state in enumerate(sorted(policy))}
        self.infinite = graph.states - target - policy.keys() if is_time else frozenset()
        self.largest_scale = max(row.scale for row in self.rows)

    def values(self) -> list[Fraction | float]:
        """The exact optimum in every state."""
        if len(self.places) > FEW_STATES:
            self._propose()
        numerators, denominator = self._solved()
        while self._improve(numerators, 0):
            numerators, denominator = self._solved()
        return [
            math.inf if state in self.infinite else fraction(numerator, denominator)
            for state, numerator in enumerate(numerators)
        ]

    def _propose(self) -> None:
        """Improve the policy in floats. A change that may have closed a cycle is taken back."""
        earlier = dict(self.policy)
        for _ in range(FLOATING_ROUNDS):
            matrix, right = self._system()
            factors = self._factors(matrix)
            if factors is None:
                break
            earlier = dict(self.policy)
            if not self._improve(self._filled(factors.estimate(right), 1), LEAST_GAIN):
                return
        self.policy.update(earlier)

    def _factors(self, matrix: Sparse) -> Factors | None:
        if len(self.places) <= FEW_STATES or self.largest_scale > LARGEST_FLOATING_SCALE:
            return None
        from exact.chains.lifting import Factors

        try:
            return Factors(matrix, [self.rows[state].scale for state in self.places])
        except ZeroDivisionError:
            return None

    def _solved(self) -> tuple[list[int], int]:
        """The value of the policy in every state, as numerators over one denominator."""
        if not self.places:
            return self._filled([], 1), 1
        matrix, right = self._system()
        factors = self._factors(matrix)
        lifted = None if factors is None else factors.solve(right)
        numerators, denominator = lifted or equations(matrix).solve(right)
        return self._filled(numerators, denominator), denominator

    def _system(self) -> tuple[Sparse, list[int]]:
        """h - P·h on the open states is 1 for a time, and the mass of the target otherwise."""
        check_time()
        entries, right = {}, []
        for state, place in self.places.items():
            row, hit = self.rows[state], 0
            entries[place, place] = row.scale
            for successor, mass in zip(row.successors, self.policy[state]):
                if successor in self.places:
                    key = place, self.places[successor]
                    entries[key] = entries.get(key, 0) - mass
                elif successor in self.target:
                    hit += mass
            right.append(row.scale if self.is_time else hit)
        kept = {key: entry for key, entry in entries.items() if entry}
        rows, columns = np.array(list(kept), np.intp).reshape(-1, 2).T
        return Sparse((len(right), len(right)), rows, columns, integers([*kept.values()])), right

    def _filled(self, solution: Sequence[N], one: N) -> list[N]:
        """Values on all states. For infinity stands a number that the least mass makes dearest."""
        values = [0 * one] * len(self.rows)
        for state, value in zip(self.places, solution):
            values[state] = value
        infinity = 2 * self.largest_scale * (max(values) + one)
        for state in self.infinite:
            values[state] = infinity
        for state in () if self.is_time else self.target:
            values[state] = one
        return values

    def _improve(self, values: Sequence[N], least_gain: float) -> bool:
        """Take better members, and say whether there were any."""
        signed: Values = values if self.sign == LOWER else [-value for value in values]
        is_changed = False
        for state, member in self.policy.items():
            check_time()
            row = self.rows[state]
            best = row.minimiser(signed)
            if best != member:
                current = row.total(member, signed)
                margin = least_gain * abs(current) if least_gain else 0
                if row.total(best, signed) < current - margin:
                    self.policy[state], is_changed = best, True
        return is_changed
