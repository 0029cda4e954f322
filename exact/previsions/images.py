"""Credal sets derived from another by conditioning or by a map; they pass their queries back."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any

from exact.core.assessments import LOWER, Assessment
from exact.core.certificates import Certificate
from exact.core.display import Block, Paragraph
from exact.core.errors import InputError
from exact.core.gambles import Event, Gamble, MassFunction
from exact.core.spaces import Space, is_keyed
from exact.previsions.credal_sets import CredalSet
from exact.previsions.hulls import Hull
from exact.previsions.models import REGULAR, Query, no_regular_extension

FEW_OUTCOMES = 6
"""Up to this many, probing with queries beats listing the vertices of a larger set."""


class Image(Hull):
    """The members of `source`, conditioned on `given` where they can be, then mapped to `space`.

    The map sends the outcome at position i to the one at `positions[i]`.
    """

    def __init__(
        self, source: CredalSet, space: Space, positions: Sequence[int], given: Event | None = None
    ) -> None:
        self.source = source
        self.space = space
        self.positions = positions
        self.given = source.space.everything() if given is None else given

    @cached_property
    def points(self) -> Sequence[MassFunction]:  # type: ignore[override]
        reached = {self.positions[i] for i in self.given.entries()}
        is_listed = type(self.source) is Hull
        if not is_listed and len(reached) <= min(FEW_OUTCOMES, self.source.space.size // 2):
            return self._probe()
        members = (p for p in self.source.generators() if p.dot(self.given))
        return tuple(dict.fromkeys(map(self._push, members)))

    def minimiser(self, gamble: Any, given: Any = None) -> MassFunction:
        query = self._pull(self._query(LOWER, gamble, given, REGULAR))
        return self._push(self.source.minimiser(query.gamble, query.given))

    def describe(self) -> Iterable[Block]:
        condition = "" if self.given.is_certain() else [", given ", self.given.formula()]
        yield Paragraph([self.title, " on ", self.space.formula(), condition, ", derived from:"])
        yield from self.source.describe()

    def _value(self, query: Query) -> Fraction:
        if query.given is None or self.obeys_bayes_rule(query.given, query.rule):
            return self.source._value(self._pull(query))
        return query.sign * query.objective().min(query.given)

    def _certify(self, query: Query) -> Certificate:
        if query.given is None or self.obeys_bayes_rule(query.given, query.rule):
            return self.source._certify(self._pull(query))
        return super()._certify(query)

    def _pull(self, query: Query) -> Query:
        """The same query, by Bayes' rule, as the source sees it."""
        given = self.given
        if query.given is not None and (given := given & self._compose(query.given)).is_empty():
            raise no_regular_extension(query.given)
        return self.source._query(query.sign, self._compose(query.gamble), given, REGULAR)

    def _compose(self, gamble: Gamble) -> Any:
        levels = tuple(map(gamble.numerators.__getitem__, self.positions))
        return type(gamble)(self.source.space, levels, gamble.denominator, None, gamble.name)

    def _push(self, masses: MassFunction) -> MassFunction:
        totals: Counter[int] = Counter()
        for position, mass in (masses.as_gamble() * self.given).entries().items():
            totals[self.positions[position]] += mass
        return MassFunction.sparse(self.space, totals, totals.total())

    def _probe(self) -> Sequence[MassFunction]:
        """Grow a hull until each of its facets holds for the whole set (the convex hull method)."""
        points = dict.fromkeys([self.minimiser(self.space.everything())])
        asked: set[Assessment] = set()
        while fresh := [f for f in Hull(self.space, points).facets() if f not in asked]:
            asked.update(fresh)
            for bound in (bound for facet in fresh for bound in facet.bounds()):
                gain = bound.pair().gamble
                if (point := self.minimiser(gain)).dot(gain) < 0:
                    points[point] = None
        return tuple(points)


def values_of(function: Any, space: Space) -> list[Hashable]:
    """What a mapping, a gamble or a function gives on each outcome in turn."""
    if isinstance(function, Gamble):
        return list(space.gamble(function))
    if not is_keyed(function):
        if not callable(function):
            raise InputError("an image is under a function of the outcome, a mapping or a gamble")
        return [function(outcome) for outcome in space.outcomes]
    values = {space.index(outcome): value for outcome, value in function.items()}
    for position in range(space.size):
        if position not in values:
            raise InputError(f"the map has no value for {space.quoted(space.outcome(position))}")
    return [values[position] for position in range(space.size)]
