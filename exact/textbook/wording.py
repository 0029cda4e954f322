"""Formulas that both figures and exercises use, in the notation of `exact.core`."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction

from exact.core import notation
from exact.core.assessments import Assessment
from exact.core.display import EQUALS, TIMES, Formula, Inline, Math
from exact.core.gambles import Event
from exact.core.rendering import leaves
from exact.core.spaces import Space
from exact.core.symbols import math

AS_PRINTED: dict[Inline, Inline] = {EQUALS: Math("=", "="), TIMES: notation.BESIDE}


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
    return [
        notation.outcome(space, x) if isinstance(x, tuple) else notation.name(space.label(x))
        for x in space
    ]


def complement(event: Event) -> Event:
    """The complement, named after the event if that has a letter."""
    return (~event).named(f"not {event.name}") if len(event.name) == 1 else ~event


def constraint(assessment: Assessment) -> Formula:
    """What an assessment requires of P, as a book has it even in plain text."""
    return Formula([AS_PRINTED.get(part, part) for part in leaves(assessment.formula())])
