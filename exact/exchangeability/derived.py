"""Marginal and updated models, which pass their queries back to the model they come from."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from fractions import Fraction
from itertools import zip_longest
from typing import Any

from exact.core.assessments import LOWER
from exact.core.certificates import Certificate, Verdict
from exact.core.display import Block, Paragraph, joined
from exact.core.errors import InputError
from exact.core.gambles import Gamble, MassFunction
from exact.exchangeability.models import Exchangeable, is_infinite
from exact.exchangeability.reduction import after
from exact.polynomials.counts import Counts, count_space
from exact.previsions.credal_sets import CredalSet
from exact.previsions.images import Image
from exact.previsions.models import NATURAL, REGULAR, Interval, Query


class Derived(Exchangeable):
    """A view of `model`. Its certificates speak of that model."""

    model: Exchangeable

    def avoids_sure_loss(self) -> Verdict:
        return self.model.avoids_sure_loss()

    def avoids_partial_loss(self) -> Verdict:
        return self.model.avoids_partial_loss()

    def is_coherent(self) -> Verdict:
        """The certificate shows that `model` avoids partial loss, which is all that it takes."""
        if not (consistent := self.avoids_partial_loss()):
            return consistent
        words = "The model is coherent, as it derives from one that avoids partial loss."
        note = " This has no certificate." * (consistent.certificate is None)
        return Verdict(True, words + note, consistent.certificate, ())

    def require_no_loss(self) -> None:
        self.model.require_no_loss()

    def _has_conditional_assessments(self) -> bool:
        return self.model._has_conditional_assessments()

    def _passed(self, query: Query, observed: Counts) -> tuple[Query, Counts]:
        """The same question, as `model` sees it."""
        return query, observed

    def _answer(self, query: Query, observed: Counts) -> Any:
        return self.model._answer(*self._passed(query, observed))

    def _prove(self, query: Query, observed: Counts) -> Certificate:
        return self.model._prove(*self._passed(query, observed))

    def _bracket(self, query: Query, observed: Counts, width: Fraction) -> Interval:
        return self.model._bracket(*self._passed(query, observed), width)

    def _prove_bracket(self, query: Query, observed: Counts, width: Fraction) -> Certificate:
        return self.model._prove_bracket(*self._passed(query, observed), width)

    def _attaining(self, gamble: Gamble, length: int, observed: Counts, rule: str) -> MassFunction:
        query, observed = self._passed(Query(LOWER, gamble, None, rule), observed)
        return self.model._attaining(gamble, length, observed, query.rule)

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and vars(other) == vars(self)

    def __hash__(self) -> int:
        return hash((self.model, self.length))


class Marginal(Derived):
    """The first `length` variables of a model."""

    def __init__(self, model: Exchangeable, length: int) -> None:
        if not length:
            raise InputError("the length is at least 1")
        self.model = model
        self.space = model.space
        self.length = length

    def describe(self) -> Iterable[Block]:
        yield Paragraph([self._heading("Marginal"), ", derived from:"])
        yield from self.model.describe()


class Posterior(Derived):
    """The variables that follow a sequence with the `observed` counts."""

    def __init__(self, model: Exchangeable, observed: Counts, rule: str) -> None:
        self.model = model
        self.space = model.space
        self.observed = observed
        self.rule = rule
        self.length = model.length if is_infinite(model.length) else model.length - sum(observed)

    def describe(self) -> Iterable[Block]:
        seen: Iterable[tuple[Hashable, int]] = zip(self.space, self.observed)
        counts = joined([count, " × ", self.space.quoted(x)] for x, count in seen if count)
        yield Paragraph(["After ", counts or "no observations", f", by {self.rule} extension:"])
        yield from self.model.describe()

    def _passed(self, query: Query, observed: Counts) -> tuple[Query, Counts]:
        both = tuple(x + y for x, y in zip_longest(self.observed, observed, fillvalue=0))
        if query.rule == self.rule or self._is_sure_to_be_possible(query, observed):
            return query._replace(rule=self.rule), both
        # The later condition has lower probability zero, and so then have both together.
        if self.rule == REGULAR:
            return query, both
        seen = after(self.observed, self.space.counts(0).everything())
        if self.model._answer(Query(LOWER, seen), ()) != 0:
            return query, both
        if self._has_conditional_assessments():
            raise InputError(
                "both the observation and the later condition have lower probability zero, where"
                " conditional assessments may still speak: use one rule for both"
            )
        return query._replace(rule=NATURAL), both  # the rules agree on a vacuous model

    def _is_sure_to_be_possible(self, query: Query, observed: Counts) -> bool:
        """Whether a further condition has positive lower probability, so its rule is immaterial."""
        if query.given is None and not any(observed):
            return True
        weights = self._draws.weighed(query.gamble, query.given, observed)[1]
        return bool(self._answer(Query(LOWER, weights, None, self.rule), ()) != 0)


def count_distribution(model: Exchangeable) -> CredalSet:
    """The count distribution of any model of finite length, found by queries."""
    if is_infinite(model.length):
        raise InputError("a count distribution needs a finite length: take a marginal first")
    projection = _Projection(model)
    return CredalSet.from_vertices(projection.space, projection._probe())


class _Projection(Image):
    def __init__(self, model: Exchangeable) -> None:
        self.model = model
        self.space = count_space(model.space, model.length)

    def minimiser(self, gamble: Any, given: Any = None) -> MassFunction:
        return self.model._attaining(gamble, self.model.length, (), NATURAL)
