"""The engine of extended models: the priors' own query, about the gamble times the signs."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from operator import mul

from exact.core.assessments import SIDES, query_data
from exact.core.certificates import Certificate
from exact.core.errors import InputError
from exact.core.gambles import Event, Gamble
from exact.core.set_functions import braced
from exact.extended.conditioning import Unbounded, over_credal_set, over_list
from exact.extended.discovery import Discovered, SignedRows
from exact.extended.errors import zero_condition
from exact.extended.priors import PriorList, listed_values
from exact.models import Engine, Query, Real
from exact.previsions.credal_sets import CredalSet
from exact.previsions.explicit import Explicit


class Signed(Engine):
    """The masses of the `priors` count positively on the actual outcomes, and else negatively."""

    priors: CredalSet | PriorList
    state: Discovered
    rows: SignedRows

    def __init__(self, priors: CredalSet | PriorList, state: Discovered, signs: SignedRows) -> None:
        # Every state of a discovery makes one of these, so it skips the check on each attribute.
        vars(self).update(priors=priors, state=state, rows=signs)

    @cached_property
    def signs(self) -> Gamble:
        """1 on the actual outcomes and -1 on the latent ones."""
        return self.state.signs()

    @property
    def explicit(self) -> Explicit:
        """The engine of the priors' hull, whose certificates speak of it and not of its source."""
        return self.priors.credal_set().explicit

    def statement(self) -> dict[str, object]:
        priors = self.priors if isinstance(self.priors, PriorList) else self.explicit
        return {**priors.statement(), "actual": self.state.event()}

    def value(self, query: Query) -> Real:
        if query.given is None:
            return self.priors.engine.value(self._ordinary(query))
        cancelled = self._where_signs_cancel(query, query.given)
        return self.certify(query).value if cancelled is None else cancelled

    def values(self, queries: Sequence[Query]) -> Iterator[Real]:
        if queries and queries[0].given is None:
            return self.priors.engine.values(list(map(self._ordinary, queries)))
        return map(self.value, queries)

    def listed(self, queries: Sequence[Query]) -> list[list[Fraction]] | None:
        if isinstance(self.priors, PriorList):
            return listed_values(self.priors, queries, self.signs)
        return None

    def certify(self, query: Query) -> Certificate:
        kind, asked = f"extended {SIDES[query.sign]}", query_data(query.gamble, query.given)
        if query.given is None:
            ordinary = self.explicit.certify(Query(query.sign, query.gamble * self.signs))
            return self.certificate(kind, dict(ordinary.evidence), **asked, value=ordinary.value)
        weights = query.given * self.signs
        weighted = query.objective() * weights
        if isinstance(self.priors, PriorList):
            answer = over_list(self.priors, weighted, weights, query.rule)
        else:
            answer = over_credal_set(self.explicit, weighted, weights, query.rule)
        if answer is None:
            raise zero_condition(braced(query.given))
        lowest, evidence = answer
        claim = {"kind": kind, **self.statement(), **asked, "rule": query.rule}
        if lowest is None:
            return Unbounded(claim | {"value": "unbounded"}, evidence)
        return Certificate(claim | {"value": query.sign * lowest}, evidence)

    def _ordinary(self, query: Query) -> Query:
        gamble = query.gamble
        if len(gamble.levels) < gamble.space.size:
            return Query(query.sign, gamble * self._signs_on(gamble.row()))
        signed = tuple(map(mul, gamble.levels, self.rows.at(self.state)))
        return Query(query.sign, Gamble(gamble.space, signed, gamble.denominator, gamble.ends))

    def _signs_on(self, row: Sequence[int] | Mapping[int, int]) -> Gamble:
        """The signs, or for a sparse row just those that it needs."""
        if not isinstance(row, Mapping):
            return self.signs
        return Gamble.sparse(self.signs.space, {k: self.signs.numerator_at(k) for k in row})

    def _where_signs_cancel(self, query: Query, given: Event) -> Fraction | None:
        """The priors' own answer, if the condition is wholly actual or wholly latent. Only a
        vacuous answer, or none, can hide a condition of value zero."""
        actual = self.state.event()
        if not (given & actual).is_empty() and not given.issubset(actual):
            return None
        try:
            value: Fraction = self.priors.engine.value(query)
        except InputError:
            return None
        return None if query.sign * value == query.objective().min(given) else value


class OneMember(Signed):
    """A single extended probability needs no search for a value."""

    def __init__(
        self,
        priors: PriorList,
        state: Discovered,
        signs: SignedRows,
        member: Callable[[Gamble, Event | None], Fraction],
    ) -> None:
        super().__init__(priors, state, signs)
        self._member = member

    def value(self, query: Query) -> Real:
        return self._member(query.gamble, query.given)

    def values(self, queries: Sequence[Query]) -> Iterator[Real]:
        return map(self.value, queries)
