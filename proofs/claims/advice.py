"""What to tell a user about a claim that is not decided."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import product

from exact.core.errors import OutOfTime
from polyhedra.time_limits import seconds_left, time_limit
from proofs.claims import nodes
from proofs.claims.claim import Claim
from proofs.claims.exploration import Exploration
from proofs.claims.nodes import Comparison, Node, call, number
from proofs.claims.notation import Notation
from proofs.claims.sharpening import is_proved, is_vacuous
from proofs.claims.steps import Fact

MAX_EVENTS, EFFORT = 3, 1


def open_case(exploration: Exploration) -> list[Node]:
    """The facts of the case that stayed open, without those that only define symbols."""
    translation, notation = exploration.translation, Notation(exploration.translation)
    facts = exploration.open_case or exploration.current_case
    shown: dict[Fact, Node] = {}
    for fact in facts:
        if fact.opposite() not in shown and not translation.is_definition(fact.comparison):
            is_equation = not fact.is_strict and fact.opposite() in facts
            relation = ">" if fact.is_strict else "==" if is_equation else ">="
            shown[fact] = notation.pointwise(fact.polynomial, relation)
    return list(shown.values())


def what_would_help(claim: Claim) -> list[Node]:
    """Further hypotheses under which the claim is proved, and not vacuously; or none."""
    options = [x for x in _strengthenings(claim) if x]
    with suppress(OutOfTime):
        for tried, option in enumerate(options):
            stronger = replace(claim, hypotheses=(*claim.hypotheses, *option))
            with time_limit(seconds_left() / min(len(options) - tried, 2)):
                if is_proved(stronger, EFFORT) and not is_vacuous(stronger, 0):
                    return option
    return []


def _strengthenings(claim: Claim) -> Iterator[list[Node]]:
    """Positivity hypotheses that the claim lacks, from the mildest to the strongest."""

    def lacking(quantities: list[Node], relation: str = ">") -> list[Node]:
        statements = (Comparison(x, number(0), relation) for x in dict.fromkeys(quantities))
        return [x for x in statements if x not in claim.hypotheses]

    chance = claim.models.lower_kind
    bounds = [x for x in claim.terms if x.name.endswith(("lower", "upper"))]
    yield lacking([call(chance, x.given) for x in bounds if x.given])
    yield lacking([x for x in claim.names if x.kind == "real"])
    events = [x for x in claim.names if x.kind == "event"]
    if 0 < len(events) <= MAX_EVENTS and not claim.models.is_signed:
        atoms = product(*((event, nodes.Not(event)) for event in events))
        yield lacking([call(chance, nodes.And.of(atom)) for atom in atoms])
    yield lacking([x for x in claim.names if x.kind == "gamble"], ">=")
