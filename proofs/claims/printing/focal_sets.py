"""An inequality about a belief function, proved by counting each Möbius mass on both sides."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from exact.core.display import Formula, Inline, Math, Table, joined
from exact.core.symbols import math, words
from proofs.claims.capacities import focal_sets
from proofs.claims.nodes import Comparison
from proofs.claims.polynomials import Polynomial
from proofs.claims.printing.arguments import Argument, Link
from proofs.claims.printing.meanings import Unverified
from proofs.claims.printing.typesetting import LINE, formula, width
from proofs.claims.programs import Program
from proofs.claims.steps import Fact
from proofs.claims.terms import mask_of
from proofs.claims.translation import Translation

_MASSES = r" with Möbius masses $m(F) \geq 0$ that add up to $1$"
_ON_EVENTS = r"Write $<lower>(S) = \sum_{F \subseteq S} m(F)$" + _MASSES
_ON_GAMBLES = r"Write $<lower>(h) = \sum_{F} m(F)\, \min_{F} h$" + _MASSES
_CONJUGACY = r", and $<upper>(S) = 1 - <lower>(S<complement>)$"


class Count(NamedTuple):
    """What one kind of focal set adds to each side of an inequality, and to each term."""

    left: Fraction
    right: Fraction
    values: dict[int, Fraction]


def counts(translation: Translation, polynomial: Polynomial, facts: Sequence[Fact]) -> list[Count]:
    """For each kind of focal set that the facts allow."""
    terms, slopes = translation.terms, polynomial.linear_part()
    lowers, members = ([k for k in slopes if terms[k].kind == kind] for kind in ("lower", "P"))
    program = Program(translation, [*facts, Fact(polynomial)])
    found = []
    for row in focal_sets(program, lowers, members):
        values = dict(zip(lowers + members, map(Fraction, row)))
        parts = [(x * terms[k].sign, values[k] * terms[k].sign) for k, x in slopes.items()]
        parts.append((polynomial.constant, Fraction(1)))
        left = sum((x * y for x, y in parts if x > 0), Fraction(0))
        right = sum((-x * y for x, y in parts if x < 0), Fraction(0))
        found.append(Count(left, right, values))
    return sorted(found, key=lambda x: (x.left, x.right, [*x.values.values()]), reverse=True)


def count_focal_sets(argument: Argument, polynomial: Polynomial, needs: Sequence[Fact]) -> None:
    """Show that a linear polynomial in the terms is not negative."""
    notation, terms = argument.notation, argument.translation.terms
    rows, numbers = (
        counts(argument.translation, polynomial, needs),
        sorted(polynomial.linear_part()),
    )
    if any(row.left < row.right for row in rows):
        raise Unverified
    left, right = notation.sides(polynomial)
    inequality = Comparison(left, right, ">=")
    has_member = any(terms[k].kind == "P" for k in numbers)
    is_on_events = not has_member and all(len({*terms[k].tables[()]}) == 2 for k in numbers)
    is_on_indicators = is_on_events and all(
        {*terms[k].tables[()]} == {0, terms[k].sign} for k in numbers
    )
    sharing = "; a member shares each among the outcomes of its focal set" if has_member else ""
    has_upper = any(terms[k].sign < 0 for k in numbers)
    conjugacy = words(_CONJUGACY) if is_on_indicators and has_upper else ""
    argument.say(words(_ON_EVENTS if is_on_indicators else _ON_GAMBLES), conjugacy, sharing, ".")
    if needs:
        argument.say("Use that ", argument.all_of(argument.statements(needs)), ".")
    is_short = width(inequality) < LINE * 0.6
    if is_short:
        argument.say(words("Count each $m(F)$ on both sides."))
    else:
        argument.say(words("Count each $m(F)$ on both sides of"))
        argument.show(left, [Link(">=", right)])
    sides: list[Inline] = [formula(left), formula(right)] if is_short else ["left", "right"]
    if is_on_events:
        argument.display(_by_events(argument, rows, numbers, sides))
    else:
        header = [formula(notation.term(k)) for k in numbers]
        cells = [[*(x.values[k] * terms[k].sign for k in numbers), x.left, x.right] for x in rows]
        argument.display(Table([*header, *sides], cells))
    statement = argument.asserted(inequality)
    conclusion = [", so ", statement, "."] if is_short else ", and the inequality follows."
    argument.say("No mass counts for less on the left than on the right", conclusion)


def _by_events(
    argument: Argument, rows: Sequence[Count], numbers: Sequence[int], sides: Sequence[Inline]
) -> Table:
    """Each term only tells whether the focal set lies in the event where its gamble is greatest."""
    tables = {k: argument.translation.terms[k].tables[()] for k in numbers}
    tops = {k: max(table) for k, table in tables.items()}
    masks = {k: mask_of(x == tops[k] for x in table) for k, table in tables.items()}
    merged: dict[tuple[Fraction, Fraction], list[Inline]] = {}
    for left, right, values in rows:
        around = dict.fromkeys(masks[k] for k in numbers if values[k] == tops[k])
        least = [x for x in around if not any(y != x and y | x == x for y in around)]
        events = joined((formula(argument.notation.atoms(x)) for x in least), Math(", ", ", "))
        described = math(r"\lbrace @\rbrace", events) if len(least) > 1 else Formula(events)
        merged.setdefault((left, right), []).append(described if least else "none")
    header = words("Least events that contain $F$")
    return Table([header, *sides], [[joined(x, "; "), *pair] for pair, x in merged.items()])
