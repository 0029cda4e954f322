"""Queries about a model's lower probability as a set function, and the rules of conditioning."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from exact import capacities
from exact.core.certificates import conjunction
from exact.core.display import Paragraph, abridged_table
from exact.core.errors import InputError
from exact.core.set_functions import braced
from exact.files.answers import Answer
from exact.files.reports import Finding
from exact.language import Scope, only_argument, tree


def _table_query(title: str, rows: Callable[[Any], Any], scope: Scope, call: tree.Call) -> Answer:
    if call.arguments or call.given is not None:
        raise InputError(f"{call.function}() takes no argument")

    def answer(model: Any) -> Finding:
        items = list(rows(model).items())
        table = abridged_table(["event", title], ([braced(event), x] for event, x in items))
        labels = (list(map(scope.space.label, event.outcomes)) for event, _ in items)
        listed = [{"event": event, "value": x} for event, (_, x) in zip(labels, items)]
        return Finding([table], {"events": listed})

    return answer


def _masses(model: Any) -> Any:
    is_belief = isinstance(model, capacities.BeliefFunction)
    return model.masses if is_belief else model.lower_probability().mobius()


def _monotonicity(scope: Scope, call: tree.Call) -> Answer:
    order = scope.number(only_argument(call))
    if call.given is not None or order < 0 or order.denominator != 1:
        raise InputError("monotone takes a whole number, as in monotone(2)")

    def answer(model: Any) -> Finding:
        """A violation is certified by the lower probabilities in its inequality."""
        verdict = model.lower_probability().is_monotone(int(order))
        if verdict:
            return Finding.of(verdict, "monotone")
        terms = [verdict.witness.event]
        for event in verdict.witness.events:
            terms += [term & event for term in terms]
        proof = conjunction(map(model.certify_lower, terms))
        return Finding.of(replace(verdict, certificate=proof), "monotone")

    return answer


def _choquet(scope: Scope, call: tree.Call) -> Answer:
    gamble = scope.gamble(only_argument(call))
    if call.given is not None:
        raise InputError("choquet(…) takes no condition")

    def answer(model: Any) -> Finding:
        value = model.lower_probability().choquet(gamble)
        words = ["The Choquet integral of ", gamble.formula(), " is ", value, "."]
        return Finding([Paragraph(words)], {"choquet": value})

    return answer


def _rules(scope: Scope, call: tree.Call) -> Answer:
    gamble, given = scope.gamble(only_argument(call)), scope.condition(call)
    if given is None:
        raise InputError("rules needs a condition, as in rules(a | a or b)")

    def answer(model: Any) -> Finding:
        found = capacities.compare_rules(model, gamble, given)
        data = {rule: interval and interval._asdict() for rule, interval in found.items()}
        return Finding(list(found.describe()), data, [found.certificate])

    return answer


READERS: dict[str, Callable[[Scope, tree.Call], Answer]] = {
    "lower_probability": partial(
        _table_query, "lower probability", lambda model: model.lower_probability()
    ),
    "mobius": partial(_table_query, "Möbius mass", _masses),
    "monotone": _monotonicity,
    "choquet": _choquet,
    "rules": _rules,
}
