"""The engines of the two derived models that every theory has: given an event, and under a map."""

from __future__ import annotations

from typing import TYPE_CHECKING

from exact.core.certificates import Verdict
from exact.core.errors import InputError
from exact.core.gambles import Event
from exact.models.engines import Engine, Route, View
from exact.models.maps import OutcomeMap
from exact.models.queries import NATURAL, REGULAR, Query

if TYPE_CHECKING:
    from exact.models.model import Model


class GivenEvent(View):
    """Every query is the model's own, given the event too."""

    def __init__(self, model: Model, event: Event, rule: str) -> None:
        self.model = model
        self.event = event
        self.rule = rule

    @property
    def source(self) -> Engine:
        return self.model.engine

    def route(self, query: Query) -> Route:
        domain = self.model.domain
        if query.given is None:
            return self._given(self.event, self.rule, query)
        if domain.is_signed:
            raise InputError("condition the extended model itself on both events at once")
        first, second = domain.align([self.event, query.given])
        both = first.space.event(first) & second.space.event(second)
        if query.rule == self.rule and not both.is_empty():
            return self._given(both, self.rule, query)
        if self.model.has_credal_set:
            # Regular extension looks at the credal set alone. So does natural extension outside
            # the event, where only what cannot lose is desirable.
            return Route(self.model.credal_set_given(self.event).engine, query.given, query.rule)
        if both.is_empty():
            raise InputError("the two conditions have no outcome in common")
        return self._given(both, self._joint_rule(query.given), query)

    def avoids_sure_loss(self) -> Verdict:
        """A consistent model conditions to a coherent one, so one verdict answers all three."""
        return self.avoids_partial_loss().concluding("So the conditioned model avoids sure loss.")

    def is_coherent(self) -> Verdict:
        return self.avoids_partial_loss().concluding(
            "Conditioning a model that avoids partial loss gives a coherent one."
        )

    def _joint_rule(self, second: Event) -> str:
        """For two conditions with different rules. That of a condition with positive lower
        probability is immaterial."""
        if self.obeys_bayes_rule(second, NATURAL):
            return self.rule
        if self.rule == NATURAL and self.source.obeys_bayes_rule(self.event, NATURAL):
            return REGULAR
        raise InputError(
            "given the first condition, the second has lower probability zero: use a single rule"
        )

    def _given(self, event: Event, rule: str, query: Query) -> Route:
        return Route(self.source, event, rule, query.observed)


class UnderMap(View):
    """Every query is the model's own, about the gamble composed with the map."""

    def __init__(self, model: Model, function: OutcomeMap) -> None:
        self.model = model
        self.function = function

    @property
    def source(self) -> Engine:
        return self.model.engine

    def route(self, query: Query) -> Route:
        function = self.function
        given = None if query.given is None else function.pull(query.given)
        if given is not None and given.is_empty():
            image = self.model.credal_set().under(function)
            return Route(image.engine, query.given, query.rule)
        asked = self.model.domain.query(query.sign, function.source.everything(), given, query.rule)
        rule = NATURAL if asked.given is None else asked.rule
        return Route(self.source, asked.given, rule, (), function.pull, function.push)
