"""From the model that was asked to the one that holds the answers."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from exact.core.gambles import Event, Gamble
from exact.decisions.outlooks import (
    HullOutlook,
    LinearOutlook,
    ListOutlook,
    Member,
    Outlook,
    VacuousOutlook,
)
from exact.previsions.assessed import AssessedModel
from exact.previsions.conditioning import Conditionable, Conditioned
from exact.previsions.desirability import RegularGambles
from exact.previsions.hulls import Hull
from exact.previsions.images import Image
from exact.previsions.models import NATURAL, REGULAR, RULES, Model, Query


def outlook_of(model: Model, queries: Sequence[Query], images: Sequence[Image] = ()) -> Outlook:
    """The outlook on the gambles of queries that share their condition and rule.

    A derived model hands the decision to its source, as it does its bounds.
    """
    given, rule = queries[0].given, queries[0].rule
    if isinstance(model, Image) and (given is None or model.obeys_bayes_rule(given, rule)):
        return outlook_of(model.source, [model._pull(q) for q in queries], [*images, model])
    if isinstance(model, Conditioned | RegularGambles):
        source, given, rule = _source(model, given, rule)
        return outlook_of(source, [q._replace(given=given, rule=rule) for q in queries], images)
    if rule not in RULES and isinstance(model, Conditionable):  # Dempster's or the geometric rule
        updated = model.condition(given, rule)
        return outlook_of(updated, [Query(q.sign, q.gamble) for q in queries], images)
    if (other := getattr(model, "_restatement", None)) is not None:
        model._value(queries[0])  # any refusal must name the model's own outcomes
        event = None if given is None else other.pull(given)
        pulled = [q._replace(gamble=other.pull(q.gamble), given=event) for q in queries]
        image = Image(other.model.credal_set(), model.space, other.positions)
        return outlook_of(other.model, pulled, [*images, image])
    options = [query.gamble for query in queries]
    if hasattr(model, "_listed_values") and (values := model._listed_values(queries)):
        listed = ListOutlook(model, options, given, rule)
        listed.members = list(map(Member, values))
        return listed
    if not isinstance(model, AssessedModel) or (
        given is not None and given.space != options[0].space
    ):
        return Outlook(model, options, given, rule)
    kind = LinearOutlook
    if isinstance(model, Hull):
        is_vacuous = given is not None and not model.obeys_bayes_rule(given, rule)
        kind = VacuousOutlook if is_vacuous else HullOutlook
    outlook = kind(model, options, given, rule)
    outlook.images = images
    return outlook


def comparable(model: Any, gambles: Sequence[Gamble]) -> Sequence[Gamble]:
    """Gambles on one space. Only those of an exchangeable model can start on several."""
    if all(f.space == gambles[0].space for f in gambles):
        return gambles
    draws = model._draws
    longest = draws.sequences(max(gambles, key=draws.length))
    return [draws.aligned(draws.sequences(f), longest)[0].named(f.name) for f in gambles]


def _source(
    model: Conditioned | RegularGambles, given: Event | None, rule: str
) -> tuple[Model, Event | None, str]:
    if isinstance(model, RegularGambles):
        if given is not None and rule == NATURAL:
            rule = model._rule_given(given)
        return model.credal, given, rule
    if given is None:
        return model.model, model.event, NATURAL
    if rule == REGULAR or (given & model.event).is_empty():
        return model.credal_set(), given, rule
    return model.model, given & model.event, rule
