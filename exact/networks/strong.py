"""The engine of the strong extension: which searches a query takes, and their evidence."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping
from contextvars import Context
from fractions import Fraction
from functools import cached_property, lru_cache, partial
from math import ceil, floor, inf, prod
from typing import NamedTuple

import numpy as np

from exact.core.assessments import LOWER, SIDES
from exact.core.certificates import Certificate
from exact.core.decimals import Decimals
from exact.core.errors import OutOfTime
from exact.core.gambles import Event, MassFunction
from exact.elimination.orders import Scope
from exact.elimination.tables import Array
from exact.models import NATURAL, Interval, Query
from exact.networks.engines import Bracketed, Graph, NetworkEngine
from exact.networks.factors import Member, connected
from exact.networks.folding import CAREFUL, QUICK, Effort, Folding
from exact.networks.joints import bayesian_network, strong_extension
from exact.networks.planning import Planner
from exact.networks.ratios import Ratio
from exact.networks.recursion import Rows
from exact.networks.search import Search
from exact.networks.sums import Sum
from exact.previsions.credal_sets import CredalSet
from polyhedra.time_limits import default_time_limit

NETWORK_SECONDS = 60
"""The CPU time for one bound, unless the user sets a limit."""
QUICK_WORK = 20_000_000
"""A search that takes more starts again, after more careful folding."""
PARTS_KEPT = 8
"""How many pairs of a scope and evidence keep their work for later queries."""


class Finding(NamedTuple):
    """The lower prevision of an objective lies between two numbers; the evidence is on demand."""

    low: Fraction
    high: Fraction
    member: Callable[[], Member]
    proof: Callable[[], dict[str, object]] = dict


class StrongExtension(NetworkEngine):
    """Branch and bound over the vertices of the rows."""

    independence = "strong"

    @cached_property
    def joint(self) -> CredalSet:
        return strong_extension(self.graph)

    def value(self, query: Query) -> Fraction:
        return query.sign * self._solved(Sum(self.graph.space, query)).low

    def certify(self, query: Query) -> Certificate:
        return self.certify_bracket(query, Fraction(0))

    def bracket(self, query: Query, width: Fraction) -> Interval:
        return _signed(query, self._solved(Sum(self.graph.space, query), width))

    def certify_bracket(self, query: Query, width: Fraction) -> Certificate:
        total = Sum(self.graph.space, query)
        return self._certificate(total, self._solved(total, width))

    def minimiser(self, query: Query) -> MassFunction:
        self.graph.space.require_listable()
        total = Sum(self.graph.space, query)
        member = self._solved(total).member()
        choices = {str(x): self._vertices(str(x), member[x], total.evidence) for x in member}
        return bayesian_network(self.graph, choices)

    def is_likely(self, given: Event) -> bool:
        total = self._certainty(given)
        with default_time_limit(NETWORK_SECONDS, cpu=True):
            part = self._part(total)
            return part.is_positive or part.zero_search(total).ratio.member is None

    def is_possible(self, given: Event) -> bool:
        total = self._certainty(given)
        with default_time_limit(NETWORK_SECONDS, cpu=True):
            return self._part(total).possible_member(total) is not None

    def _certainty(self, given: Event) -> Sum:
        """A query that is about nothing but its condition."""
        return Sum(self.graph.space, Query(LOWER, self.graph.space.everything(), given))

    def _solved(self, total: Sum, width: Fraction = Fraction(0)) -> Finding:
        solver = None
        try:
            with default_time_limit(NETWORK_SECONDS, cpu=True):
                solver = _Solver(self._part(total), total, width)
                return solver.finding()
        except OutOfTime as error:
            found = None if solver is None else solver.so_far()
            raise self._bracketed(error, total, found) from None

    def _bracketed(self, error: OutOfTime, total: Sum, found: Finding | None) -> Bracketed:
        known = found or Finding(*total.extremes, dict)
        low, high = _signed(total.query, known)
        outwards = Fraction(floor(low * 10**6), 10**6), Fraction(ceil(high * 10**6), 10**6)
        left, right = (Decimals(20).nearest(end)[0] for end in outwards)
        words = f"{error}; the {SIDES[total.query.sign]} prevision is between {left} and {right}"
        result = Bracketed(words, (low, high))
        if found is not None:  # in a new context, which has no time limit
            result.certificate = Context().run(self._certificate, total, found)
        return result

    def _certificate(self, total: Sum, found: Finding) -> Certificate:
        part, member = self._part(total), found.member()
        evidence: dict[str, object] = {
            "order": part.planner.narrowest.order,
            "member": [member[label] for label in part.factors],
        }
        return self.about(total, evidence | found.proof(), found.low, found.high)

    @cached_property
    def _parts(self) -> Callable[[Scope, tuple[tuple[str, int], ...]], _Part]:
        return lru_cache(PARTS_KEPT)(partial(_Part, self.graph))

    def _part(self, total: Sum) -> _Part:
        return self._parts(total.scope, tuple(total.evidence.items()))

    def _vertices(self, name: str, choices: list[int], evidence: Mapping[str, int]) -> list[int]:
        """Choices in the rows that the evidence leaves, as vertices of all a variable's rows."""
        factor = self.graph.factor(name)
        rows = factor.rows_at(evidence, self.graph.sizes).values.ravel()
        vertices = np.zeros(len(factor.counts), int)
        vertices[rows] = choices
        if name in evidence:
            likelihoods = factor.vertices[:, :, evidence[name]]
            vertices = np.where(vertices, likelihoods.argmax(axis=1), likelihoods.argmin(axis=1))
        listed: list[int] = vertices.tolist()
        return listed


class _Part:
    """The factors that queries on one scope and evidence need, and the work that they share."""

    def __init__(self, graph: Graph, scope: Scope, evidence: tuple[tuple[str, int], ...]) -> None:
        self.graph, self.scope = graph, scope
        self.factors = graph.factors(scope, dict(evidence))
        self.planner = Planner(Rows(self.factors, graph.sizes), scope, graph.memory)
        self.is_positive = all(factor.is_positive for factor in self.factors.values())
        self._folded: dict[Effort, tuple[Folding, Planner]] = {}
        self._searches: dict[Hashable, Search] = {}

    def folded(self, effort: Effort) -> tuple[Folding, Planner]:
        """The factors that are linked to the scope, with the hanging parts folded."""
        if effort not in self._folded:
            sizes = self.graph.sizes
            folding = Folding(connected(self.factors, self.scope), sizes, self.scope, effort)
            planner = Planner(Rows(folding.factors, sizes), self.scope, self.graph.memory)
            self._folded[effort] = folding, planner
        return self._folded[effort]

    def zero_search(self, total: Sum) -> Search:
        """The search for a member that gives the condition probability zero. Sums are integers."""
        return self._finished(np.asarray(total.weights), None)

    def possible_member(self, total: Sum) -> Member | None:
        """A member that gives the condition a positive probability, if there is one."""
        rows, weights = self.planner.rows, np.asarray(total.weights)
        if self.is_positive:
            return rows.member(np.zeros(len(rows.counts), int))
        found = self._finished(np.zeros(weights.shape, object), weights).ratio.member
        return None if found is None else rows.member(found)

    def _finished(self, gains: Array, weights: Array | None) -> Search:
        """The search for a ratio below 1, which all the queries under a condition share."""
        key = tuple(gains.flat), None if weights is None else tuple(weights.flat)
        if key not in self._searches:
            search = Search(self.planner, Ratio(self.planner.first, gains, weights, 1))
            search.run()
            self._searches[key] = search
        return self._searches[key]


class _Solver:
    """The searches for one query, kept so that they can be read if time runs out."""

    def __init__(self, part: _Part, total: Sum, width: Fraction) -> None:
        self.part, self.total = part, total
        self.unit = total.denominator
        """The ratio that stands for 1."""
        if total.weights is None:
            self.unit *= prod(factor.denominator for factor in part.factors.values())
        self.slack = width * self.unit
        self.search: Search | None = None
        self.folding: Folding | None = None
        self.others: Member = {}
        """Choices for the factors that the search leaves out."""
        self.positive: Search | None = None

    def finding(self) -> Finding:
        """The bound, by the query's rule."""
        part, total = self.part, self.total
        if total.weights is None:
            return self._finished(self._begin(part.planner, None))
        if total.query.rule == NATURAL and not part.is_positive:
            self.positive = part.zero_search(total)
            if self.positive.ratio.member is not None:
                member = partial(part.planner.rows.member, self.positive.ratio.member)
                return Finding(total.extremes[0], total.extremes[0], member)
        others = part.possible_member(total)
        if others is None:
            raise total.impossible()
        self.others = others
        folding, planner = part.folded(QUICK)
        search = self._begin(planner, folding)
        if not search.run(QUICK_WORK if folding.could_improve else inf):
            folding, planner = part.folded(CAREFUL)
            search = self._begin(planner, folding)
        return self._finished(search)

    def so_far(self) -> Finding | None:
        """What an unfinished search has established."""
        search = self.search
        if search is None or search.ratio.member is None:
            return None
        level, tree = search.established(*(end * self.unit for end in self.total.extremes))
        return self._finding(search, level / self.unit, lambda: tree)

    def _begin(self, planner: Planner, folding: Folding | None) -> Search:
        above = (self.total.extremes[1] + 1) * self.unit
        ratio = Ratio(planner.first, self.total.gains, self.total.weights, above)
        self.search, self.folding = Search(planner, ratio, self.slack), folding
        return self.search

    def _finished(self, search: Search) -> Finding:
        search.run()
        return self._finding(search, search.level / self.unit, search.tree)

    def _finding(self, search: Search, low: Fraction, tree: Callable[[], list[object]]) -> Finding:
        least, folding = self.total.extremes[0], self.folding

        def member() -> Member:
            own = search.rows.member(np.asarray(search.ratio.member))
            return self.others | (own if folding is None else folding.unfolded(own))

        def proof() -> dict[str, object]:
            parts: dict[str, object] = {}
            if self.positive is not None:
                parts["positive"] = {
                    "order": self.positive.plan.order,
                    "tree": self.positive.tree(),
                }
            if low > least:
                folds = [] if folding is None else [fold.as_data() for fold in folding.folds]
                parts["cases"] = {"folds": folds, "order": search.plan.order, "tree": tree()}
            return parts

        return Finding(max(low, least), search.ratio.least / self.unit, member, proof)


def _signed(query: Query, found: Finding) -> Interval:
    return Interval(*sorted([query.sign * found.low, query.sign * found.high]))
