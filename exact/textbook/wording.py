"""The phrases in which exercises and figures state things, in the notation of `exact.core`."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from fractions import Fraction

from exact.core import notation
from exact.core.assessments import Assessment, Bound
from exact.core.display import (
    EQUALS,
    TIMES,
    Aligned,
    Block,
    Equation,
    Formula,
    Inline,
    Math,
    Table,
    joined,
    listed,
    plain,
)
from exact.core.gambles import Event, Gamble
from exact.core.rendering import leaves
from exact.core.spaces import Space
from exact.core.symbols import math, words

LINE = 120
"""So many characters of plain text fill a line of a page, when they are set as mathematics."""

APART = Math(", ", r",\qquad ")
AS_PRINTED: dict[Inline, Inline] = {EQUALS: Math("=", "="), TIMES: notation.BESIDE}


def over(top: Inline, bottom: Inline) -> Formula:
    """A quotient, at full size even within a line."""
    (a, b), (c, d) = (
        ("(", ")") if re.search("[ /]", plain(x)) else ("", "") for x in (top, bottom)
    )
    opening, bar = Math(a, r"{\displaystyle\frac{"), Math(f"{b}/{c}", "}{")
    return Formula([opening, top, bar, bottom, Math(d, "}}")])


def added(terms: Iterable[Inline]) -> Formula:
    """A sum."""
    return notation.combination((1, term) for term in terms)


def polynomial(coefficients: Sequence[Fraction | int]) -> Formula:
    """The polynomial in one chance with these coefficients, from the constant up."""
    powers = [
        math("<chance>@", notation.raised(k) if k > 1 else "") for k in range(1, len(coefficients))
    ]
    return notation.combination(zip(coefficients, [None, *powers]))


def parameter(name: str) -> Inline:
    """The name of a parameter, as its formulas have it."""
    from sympy import Symbol

    from exact.parametric import displays

    return displays.math(Symbol(name))


def labels(space: Space) -> list[Inline]:
    """The outcomes, for a sentence or the head of a table."""
    return [notation.name(space.label(outcome)) for outcome in space]


def complement(event: Event) -> Event:
    """The complement, named after the event if that has a letter."""
    return (~event).named(f"not {event.name}") if len(event.name) == 1 else ~event


def defined(event: Event) -> Formula:
    """A named event, with its outcomes."""
    return math("@ = @", notation.event(event), notation.outcomes(event))


def extension(side: str, gamble: Gamble, given: Event | None = None) -> Formula:
    """The "lower" or "upper" prevision by natural extension."""
    return notation.prevision(gamble, given, f"{side}_natural")


def constraint(assessment: Assessment) -> Formula:
    """What an assessment requires of P, as a book has it even in plain text."""
    return Formula([AS_PRINTED.get(part, part) for part in leaves(assessment.formula())])


def equality(assessment: Assessment) -> Formula:
    """That an assessment with one price is met exactly."""
    price = assessment.bounds()[0].price
    return constraint(Assessment(assessment.gamble, assessment.given, price, price))


def bound(side: Bound) -> Inline:
    """A bound as a lower or upper prevision, unless it compares two probabilities."""
    is_comparison = not side.gamble.name and side.gamble.min() < 0
    return constraint(side.assessment()) if is_comparison else side.printed()


def display(*formulas: Inline) -> Block:
    """Formulas side by side, on as many lines of their own as they need."""
    lines: list[list[Inline]] = [[]]
    for formula in formulas:
        if lines[-1] and len(plain(joined([*lines[-1], formula]))) > LINE:
            lines.append([])
        lines[-1].append(formula)
    *earlier, last = (joined(line, APART) for line in lines)
    if not earlier:
        return Equation(last)
    punctuated: list[Inline] = [*(math("@,", line) for line in earlier), last]
    return Aligned([("", "", line, "") for line in punctuated])


def displayed(assessments: Iterable[Assessment]) -> Block:
    """Assessments, as the end of a sentence."""
    formulas: list[Inline] = []
    for assessment in assessments:
        is_precise = assessment.lower == assessment.upper
        formulas += [constraint(assessment)] if is_precise else map(bound, assessment.bounds())
    return display(*formulas[:-1], math("@.", formulas[-1]))


def pays(gamble: Gamble, when: str = "") -> Inline:
    """A sentence that defines a named gamble."""
    return words(
        "The gamble @@ pays @ respectively. ", notation.gamble(gamble), when, listed(gamble)
    )


def payoffs(*gambles: Gamble) -> Table:
    """Named gambles, a row each."""
    return Table(["", *labels(gambles[0].space)], [[notation.gamble(x), *x] for x in gambles])
