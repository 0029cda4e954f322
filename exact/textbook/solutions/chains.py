"""Imprecise Markov chains, by their lower and upper transition operators."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from math import inf

from exact.core import notation
from exact.core.assessments import LOWER, SIDES, UPPER
from exact.core.display import Block, Inline, Math, abridged_table
from exact.core.symbols import math
from exact.textbook.solutions.page import Page, Row, label, values_table
from exact.textbook.solutions.prose import (
    Data,
    in_line,
    number_of,
    power,
    say,
    weighted_sum,
    worked,
)

MOST_STEPS = 5
"""So many steps of a recursion are shown."""

OPERATORS = {LOWER: math("<lower_transition>"), UPPER: math("<upper_transition>")}
SOLUTIONS = {LOWER: Math("lower h", r"\underline{h}"), UPPER: Math("upper h", r"\overline{h}")}

Values = Sequence[Fraction | float]


def after_steps(page: Page, claim: Data, evidence: Data) -> Iterator[Block]:
    """The operators, applied as often as there are steps."""
    states, rows, steps = claim["model"]["states"], claim["model"]["transitions"], claim["steps"]
    payoff = notation.gamble(page.named(claim["gamble"], most_terms=0))
    yield from _operators(page)
    bounds = (_power(sign, steps, payoff) for sign in OPERATORS)
    yield say("The bounds after @ are $@$ and $@$.", number_of(steps, "step"), *bounds)
    if steps:
        start = list(claim["gamble"])
        instance = _expectation(_best(rows[0], start, LOWER), start)
        yield say(
            r"For instance, $@\, @(@) = @$.", OPERATORS[LOWER], payoff, label(states, 0), instance
        )
    table: list[Row] = [([payoff], claim["gamble"])]
    for sign in LOWER, UPPER:
        values = list(claim["gamble"])
        for step in range(1, steps if steps <= MOST_STEPS else 2):
            values = [
                sum(x * values[k] for k, x in _best(row, values, sign).items()) for row in rows
            ]
            table.append(([_power(sign, step, payoff)], states.gamble(values)))
        table.append(([_power(sign, steps, payoff)], states.gamble(claim[SIDES[sign]])))
    yield values_table(["State"], table)


def hitting(page: Page, claim: Data, evidence: Data) -> Iterator[Block]:
    """The equations that the bounds solve, with the transition that is best in each state."""
    states, target = claim["model"]["states"], claim["target"]
    is_time = claim["kind"] == "hitting time"
    yield from _operators(page)
    yield say(
        "The lower @ of $@$ is the least non-negative $@$ that is $@$ there and solves $@ = @@@$"
        " elsewhere (Krak, T’Joens and De Bock); the upper one is found likewise with $@$.",
        *(claim["kind"], notation.event(target), SOLUTIONS[LOWER], 0 if is_time else 1),
        *(SOLUTIONS[LOWER], math("1 + ") if is_time else "", [OPERATORS[LOWER], math(r"\,")]),
        *([math(" "), SOLUTIONS[LOWER]], OPERATORS[UPPER]),
    )
    columns = [_checked(claim, sign, is_time) for sign in (LOWER, UPPER)]
    labels = (label(states, k) for k in range(states.size))
    yield abridged_table(["State", *SOLUTIONS.values()], map(list, zip(labels, *columns)))
    is_reached = "infinity" not in claim["upper"] if is_time else all(claim["lower"])
    reason = "the certificate shows that no smaller ones do"
    if is_reached:
        reason = "no others do, since the target cannot be avoided for ever"
    yield say("These values solve the equations, and @.", reason)


def _operators(page: Page) -> Iterator[Block]:
    if page.is_new("transition operators"):
        yield say(
            r"Let $@\, g(x)$ and $@\, g(x)$ be the lower and upper prevision of $g$ at the next"
            " state, when the present one is $x$.",
            *OPERATORS.values(),
        )


def _power(sign: int, steps: int, payoff: Inline) -> Inline:
    return math(r"@\, @", power(OPERATORS[sign], steps), payoff)


def _best(row: Data, values: Values, sign: int) -> dict[int, Fraction]:
    """The positive masses of a member of a state's model with the least or greatest expectation."""
    successors = row["to"]
    if "vertices" in row:
        members = ({k: x for k, x in zip(successors, vertex) if x} for vertex in row["vertices"])
        return min(members, key=lambda p: sign * sum(x * values[k] for k, x in p.items()))
    masses, upper = dict(zip(successors, row["lower"])), dict(zip(successors, row["upper"]))
    spare = 1 - sum(masses.values())
    for k in sorted(successors, key=lambda k: sign * values[k]):
        added = min(spare, upper[k] - masses[k])
        masses[k], spare = masses[k] + added, spare - added
    return {k: x for k, x in masses.items() if x}


def _expectation(masses: dict[int, Fraction], values: Values, constant: int = 0) -> Inline:
    """Written out if it is short, and then its value."""
    terms = [(x, Fraction(values[k])) for k, x in masses.items()]
    written = weighted_sum(terms, constant)
    return in_line(written, worked(written, constant + sum(x * y for x, y in terms)))


def _checked(claim: Data, sign: int, is_time: bool) -> Iterator[Inline]:
    values: Values = [inf if x == "infinity" else x for x in claim[SIDES[sign]]]
    for row, value, is_target in zip(claim["model"]["transitions"], values, claim["target"]):
        if value == inf:
            yield math(r"\infty")
        elif is_target:
            yield Fraction(value)
        else:
            yield _expectation(_best(row, values, sign), values, constant=int(is_time))
