"""Conditioning as an operation that returns a model."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from exact.core.assessments import LOWER
from exact.core.certificates import Certificate, Verdict
from exact.core.display import Block, Paragraph
from exact.core.gambles import Event
from exact.previsions.assessed import AssessedModel
from exact.previsions.credal_sets import CredalSet
from exact.previsions.models import NATURAL, REGULAR, Model, Query


class Conditionable(Model):
    """A model that knows more than its credal set: what to believe after the unexpected."""

    def avoids_sure_loss(self) -> Verdict:
        raise NotImplementedError

    def avoids_partial_loss(self) -> Verdict:
        raise NotImplementedError

    def credal_set(self) -> CredalSet:
        """The mass functions under which no accepted bet has an expected loss."""
        return self._credal_set_given(self.space.everything())

    def condition(self, event: Any, rule: str = NATURAL) -> Any:
        """The model after observing an event, on the same space; `lower` explains the rules.

        Natural extension keeps the model and the event. Regular extension depends on the credal
        set alone, and gives a credal set.

        >>> from exact import LowerPrevision, P, Space
        >>> a, b, c = Space(["a", "b", "c"]).singletons()
        >>> model = LowerPrevision(a.space, [P(a) == 1, P(b, given=~a) >= "1/3"])
        >>> model.condition(~a).upper(c)
        Fraction(2, 3)
        """
        given = self._query(LOWER, self.space.everything(), event, rule).given
        self.require_no_loss()
        if rule == REGULAR:
            return self.credal_set().condition(given, REGULAR)
        return self if given is None else self._conditioned(given)

    def _conditioned(self, given: Event) -> Conditionable:
        return Conditioned(self, given)

    def _credal_set_given(self, given: Event) -> CredalSet:
        """The credal set of the natural extension given an event."""
        raise NotImplementedError


class ConditionableAssessments(AssessedModel, Conditionable):
    def _credal_set_given(self, given: Event) -> CredalSet:
        self.require_no_loss()
        if given.is_certain():
            return CredalSet.of(self.space, self.items)
        usable = [self.items[i] for i in self.inference.condition(given).usable]
        return CredalSet.of(self.space, usable).condition(given, REGULAR)


class Conditioned(Conditionable):
    """A model and the event that has been observed."""

    def __init__(self, model: Conditionable, event: Event) -> None:
        self.model = model
        self.event = event
        self.space = model.space

    def avoids_partial_loss(self) -> Verdict:
        """A consistent model conditions to a coherent one, so its verdict answers all three."""
        return self.model.avoids_partial_loss()

    avoids_sure_loss = is_coherent = avoids_partial_loss

    def describe(self) -> Iterable[Block]:
        yield Paragraph(["Given ", self.event.formula(), ":"])
        yield from self.model.describe()

    def _certify(self, query: Query) -> Certificate:
        if query.given is None:
            return self.model._certify(query._replace(given=self.event))
        if query.rule == REGULAR:
            return self.credal_set()._certify(query)
        if (both := query.given & self.event).is_empty():
            # What lies outside the observation is desirable only if it cannot lose.
            return CredalSet(self.space)._certify(query)
        return self.model._certify(query._replace(given=both))

    def _credal_set_given(self, given: Event) -> CredalSet:
        if (both := given & self.event).is_empty():
            return CredalSet(self.space).condition(given)
        return self.model._credal_set_given(both)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Conditioned):
            return NotImplemented
        return (self.model, self.event) == (other.model, other.event)

    def __hash__(self) -> int:
        return hash((self.model, self.event))
