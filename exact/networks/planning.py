"""Orders of elimination that make the recursion's bound tight.

Every order gives a sound bound, but they differ widely in how many rows must be fixed before it
is exact. A search scores an order, and this module improves it by moving variables.
"""

from __future__ import annotations

from collections.abc import Callable
from random import Random

from exact.elimination.orders import Scope, elimination_order, fits, require_room
from exact.networks.recursion import Plan, Rows
from polyhedra.time_limits import check_time

CHEAP = 3_000
"""Work below this costs little more than the calls that do it."""


class Planner:
    """Plans for a goal on some factors, within a budget of memory."""

    def __init__(self, rows: Rows, goal: Scope, memory: int) -> None:
        self.rows, self.goal, self.memory = rows, goal, memory
        self.scopes = [goal, *(factor.scope for factor in rows.factors)]
        self.children: dict[str, list[str]] = {}
        for factor in rows.factors:
            for parent in factor.parents if factor.subject is not None else ():
                self.children.setdefault(parent, []).append(str(factor.subject))
        self.narrowest = self._greedy(is_backward=False)
        require_room(self.narrowest.buckets, rows.sizes, memory)
        backward = self._greedy(is_backward=True)
        self.first = backward if self._is_affordable(backward) else self.narrowest

    def improved(
        self, plan: Plan, score: Callable[[Plan], float], tries: int, chance: Random
    ) -> Plan:
        """The plan of least score, of this one and so many others."""
        best, seen = score(plan), {tuple(plan.order)}
        for attempt in range(tries):
            check_time()
            if best <= 0:
                break
            if attempt % 4 == 0:
                other = self._greedy(attempt % 8 == 0, chance)
            else:
                other = Plan(self.rows, self.goal, self._moved(plan, chance))
            if tuple(other.order) not in seen and self._is_affordable(other):
                seen.add(tuple(other.order))
                own = score(other)
                if own <= best:
                    plan, best = other, own
        return plan

    def _greedy(self, is_backward: bool, chance: Random | None = None) -> Plan:
        """Backwards, each child goes before its parents, so that its rows sum to 1."""
        after = self.children if is_backward else None
        order = elimination_order(self.scopes, self.rows.sizes, after=after, chance=chance)
        return Plan(self.rows, self.goal, order)

    def _moved(self, plan: Plan, chance: Random) -> list[str]:
        """The order with one variable put on the other side of one that its bucket meets."""
        order = list(plan.order)
        tied = [bucket for bucket in plan.buckets if bucket.scope]
        if tied:
            bucket = chance.choice(tied)
            early = order.index(str(bucket.variable))
            late = order.index(chance.choice(bucket.scope))
            source, target = (early, late) if chance.random() < 0.5 else (late, early)
            order.insert(target, order.pop(source))
        return order

    def _is_affordable(self, plan: Plan) -> bool:
        is_quick = plan.work <= 30 * (self.narrowest.work + CHEAP)
        return is_quick and fits(plan.buckets, self.rows.sizes, self.memory)
