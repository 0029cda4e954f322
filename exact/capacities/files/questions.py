"""Queries about a model's lower probability as a set function, and the rules of conditioning."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import replace
from fractions import Fraction

from exact import capacities
from exact.capacities.standard import StandardModel
from exact.core.certificates import conjunction
from exact.core.display import Paragraph, abridged_table
from exact.core.errors import InputError
from exact.core.gambles import Event
from exact.core.set_functions import braced
from exact.documents.questions import FileModel, Question
from exact.documents.reports import Finding
from exact.language import Scope, only_argument, require_no_condition, tree

Rows = Iterable[tuple[Event, Fraction]]


def lower_probability(scope: Scope, call: tree.Call) -> Question:
    """`lower_probability()`, event by event."""
    return _table_query("lower probability", _lower_probabilities, scope, call)


def mobius(scope: Scope, call: tree.Call) -> Question:
    """`mobius()`: the events with a Möbius mass."""
    return _table_query("Möbius mass", _masses, scope, call)


def _table_query(
    title: str, rows: Callable[[FileModel], Rows], scope: Scope, call: tree.Call
) -> Question:
    if call.arguments or call.given is not None:
        raise InputError(f"{call.function}() takes no argument")

    def answer(model: FileModel) -> Finding:
        items = list(rows(model))
        table = abridged_table(["event", title], ([braced(event), x] for event, x in items))
        label = scope.space.label
        listed = [{"event": list(map(label, event.outcomes)), "value": x} for event, x in items]
        return Finding([table], {"events": listed})

    return answer


def _lower_probabilities(model: FileModel) -> Rows:
    return list(model.lower_probability().items())


def _masses(model: FileModel) -> Rows:
    is_belief = isinstance(model, capacities.BeliefFunction)
    return list((model.masses if is_belief else model.lower_probability().mobius()).items())


def monotonicity(scope: Scope, call: tree.Call) -> Question:
    """`monotone(n)`: whether the lower probability is n-monotone."""
    order = scope.number(only_argument(call))
    if call.given is not None or order < 0 or order.denominator != 1:
        raise InputError("monotone takes a whole number, as in monotone(2)")

    def answer(model: FileModel) -> Finding:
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


def choquet(scope: Scope, call: tree.Call) -> Question:
    """`choquet(f)`: the Choquet integral with respect to the lower probability."""
    gamble = scope.gamble(only_argument(call))
    require_no_condition(call)

    def answer(model: FileModel) -> Finding:
        value = model.lower_probability().choquet(gamble)
        words = ["The Choquet integral of ", gamble.formula(), " is ", value, "."]
        return Finding([Paragraph(words)], {"choquet": value})

    return answer


def rules(scope: Scope, call: tree.Call) -> Question:
    """`rules(f | a)`: the bounds by every rule of conditioning."""
    gamble, given = scope.gamble(only_argument(call)), scope.condition(call)
    if given is None:
        raise InputError("rules needs a condition, as in rules(a | a or b)")

    def answer(model: FileModel) -> Finding:
        found = capacities.compare_rules(model, gamble, given)
        data = {rule: interval and interval._asdict() for rule, interval in found.items()}
        explained = []
        if isinstance(model, StandardModel):  # which certifies each rule as a whole
            sides = model.certify_lower, model.certify_upper
            explained = [side(gamble, given, x) for x in found if found[x] for side in sides]
        return Finding(list(found.describe()), data, [found.certificate], explained=explained)

    return answer
