"""Events, gambles, mass functions and previsions as the literature prints them.

Each function returns one piece of mathematics, and uses the user's name if there is one.
"""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterable, Mapping
from fractions import Fraction
from itertools import islice
from operator import eq

from exact.core.cylinders import Cylinder
from exact.core.display import DOTS, Formula, Inline, Math, abridged, joined, plain
from exact.core.gambles import Event, Gamble
from exact.core.names import COMMA as COMMA
from exact.core.names import braces as braces
from exact.core.names import listed as listed
from exact.core.names import name as name
from exact.core.names import named
from exact.core.names import outcome as outcome
from exact.core.names import outcomes as outcomes
from exact.core.products import CountSpace, ProductSpace
from exact.core.spaces import Space
from exact.core.symbols import math
from exact.core.vectors import Vector

BESIDE = Math("*", "")
"""Multiplication, which a page leaves unwritten."""

MOST_IN_ORDER = 12
"""On more outcomes than this, a vector names the outcomes at which it is not zero."""

MOST_LEVELS = 4
"""A gamble with more values than this is written as a vector."""


def raised(exponent: int) -> Math:
    """An exponent, to follow its base."""
    return Math(f"^{exponent}", f"^{{{exponent}}}")


def event(subset: Event) -> Formula:
    """An event by its name, by what it says of variables, or as a set.

    >>> from exact.core.display import plain
    >>> from exact import Space
    >>> tosses = Space(["H", "T"]) ** 2
    >>> plain(event(tosses.where(X2="H"))), plain(event(tosses.event(lambda x: x[0] != x[1])))
    ('X2 = H', 'X1 != X2')
    """
    space = subset.space
    if subset.name:
        return named(subset.name)
    if subset.is_certain():
        return math("<space>")
    if isinstance(space, ProductSpace) and not subset.is_empty():
        return _about_variables(space, subset)
    if isinstance(space, CountSpace) and subset.support_size() == 1:
        return math("@ = @", "counts", outcome(space, subset.outcomes[0]))
    if isinstance(space, CountSpace) and (stretch := _range_of_counts(space, subset)):
        return stretch
    if subset.support_size() > max(4, 2 * (space.size - subset.support_size())):
        return math("@<complement>", outcomes(~subset))
    return outcomes(subset)


def indicator(subset: Event) -> Formula:
    """The gamble that pays 1 on an event."""
    return indicator_of(event(subset))


def indicator_of(written: Inline) -> Formula:
    """The same, of an event that is written already."""
    text = plain(written)
    if " " not in text or text.startswith("{"):
        return math("<indicator>_{@}", written)
    return math("<indicator>_{@@@}", Math("{", r"\lbrace"), written, Math("}", r"\rbrace"))


def gamble(payoff: Gamble) -> Formula:
    """A gamble by its name, or as a combination of indicators."""
    if isinstance(payoff, Event):
        return indicator(payoff)
    if payoff.name:
        return named(payoff.name)
    if not payoff.is_cylinder and len(set(payoff.levels)) > MOST_LEVELS:
        return vector(payoff)
    return combination((x, None if at is None else indicator(at)) for x, at in levels(payoff))


def levels(payoff: Gamble) -> list[tuple[Fraction, Event | None]]:
    """A gamble as a sum of multiples of events, the greatest first; None is the whole space."""
    found: list[tuple[Fraction, Event | None]] = []
    for term in payoff.terms() if isinstance(payoff, Cylinder) else [payoff]:
        if isinstance(term, Cylinder):
            values = {Fraction(x) for x in term.diagram.values}
        else:
            values = {Fraction(x, term.denominator) for x in set(term.levels)}
        for value in sorted(values - {0}, reverse=True):
            found.append((value, (term - value).event_where(eq) if len(values) > 1 else None))
    return found


def argument(payoff: Gamble) -> Formula:
    """What stands between the brackets of a prevision: an event needs no indicator there."""
    if isinstance(payoff, Event) or (not payoff.name and payoff.is_indicator()):
        return event(payoff if isinstance(payoff, Event) else payoff.support())
    return gamble(payoff)


def prevision(payoff: Gamble, given: Event | None = None, symbol: str = "prevision") -> Formula:
    """P(f | B), or the same with another symbol, such as "lower" or "upper_natural"."""
    return applied(symbol, argument(payoff), None if given is None else event(given))


def applied(symbol: str, subject: Inline, given: Inline | None = None) -> Formula:
    """The same, of what is written already."""
    if given is None:
        return math(f"<{symbol}>(@)", subject)
    return math(f"<{symbol}>(@ <given> @)", subject, given)


def vector(values: Vector) -> Formula:
    """A mass function or gamble by its values, in order or else by outcome."""
    space = values.space
    if space.size <= MOST_IN_ORDER:
        return listed(values)
    items = values.nonzero_items()
    return braces(abridged(items, lambda x: math(r"@{:}\, @", outcome(space, x[0]), x[1])))


def multiple(factor: Fraction | int, term: Inline) -> Inline:
    """A number before a term, with a thin space if that is a word."""
    if factor == 1:
        return term
    return [factor, Math("*", r"\,") if re.match("[A-Za-z]{2}", plain(term)) else BESIDE, term]


def summands(terms: Iterable[tuple[Fraction | int, Inline | None]]) -> list[Inline]:
    """The terms of a linear combination, each with its sign. None is the constant 1."""
    written: list[Inline] = []
    for factor, term in terms:
        if not factor:
            continue
        size = -factor if factor < 0 else factor
        product = size if term is None else multiple(size, term)
        if written:
            written.append(math(" - @" if factor < 0 else " + @", product))
        else:
            written.append(math("-@", product) if factor < 0 else product)
    shown = abridged(written or [0], lambda term: term)
    return [math(r" + \dots") if term is DOTS else term for term in shown]


def combination(terms: Iterable[tuple[Fraction | int, Inline | None]]) -> Formula:
    """A linear combination, such as 3 P(A) - P(B) + 1."""
    return Formula(summands(terms))


def is_propositional(space: Space) -> bool:
    """Whether every variable is false or true. One named like X or Y1 is taken for a number."""
    if not isinstance(space, ProductSpace):
        return False
    if any(re.fullmatch(r"[XYZ]\d*", variable) for variable in space.names):
        return False
    return all(own.size == 2 and tuple(own) == (0, 1) for own in space.variables.values())


def assignment(space: ProductSpace, values: Mapping[str, Hashable]) -> Formula:
    """That some variables have these values."""
    if is_propositional(space):
        return _propositions(values, " and ")
    equations = abridged(values.items(), lambda x: math("@ = @", name(x[0]), outcome(space, x[1])))
    return Formula(joined(equations, COMMA))


def _propositions(truths: Mapping[str, Hashable], connective: str) -> Formula:
    """Capital letters are sets, and other propositions are joined by the signs of logic."""
    if all(re.fullmatch("[A-Z]", x) for x in truths):
        return named(connective.join(x if true else f"not {x}" for x, true in truths.items()))
    literals = abridged(truths.items(), lambda x: math("@" if x[1] else r"\neg{}@", name(x[0])))
    return Formula(joined(literals, math(r" \vee " if connective == " or " else r" \wedge ")))


def _range_of_counts(space: CountSpace, subset: Event) -> Formula | None:
    """That the first of two categories occurs between so many times, if the event is that."""
    if space.categories.size != 2 or subset.is_empty():
        return None
    positions = list(subset.entries())
    if positions[-1] - positions[0] >= len(positions):
        return None
    count = ["count of ", outcome(space.categories, space.categories.outcome(0))]
    most, least = (space.size - 1 - k for k in (positions[0], positions[-1]))
    if positions[0] == 0:
        return math(r"@ \geq @", count, least)
    return math(r"@@ \leq @", math(r"@ \leq ", least) if least else "", count, most)


def _about_variables(space: ProductSpace, subset: Event) -> Formula:
    """Values of variables, a comparison of two, a few outcomes, or else cases."""
    cylinder = space.cylinder(subset)
    cases = cylinder.diagram.cases()
    first, second = next(cases), next(cases, None)
    if second is None:
        return assignment(space, space.values_at(first[0]))
    variables = cylinder.variables
    if len(variables) == 1:
        values = (x[0] for x, _ in cylinder.table().nonzero_items() if isinstance(x, tuple))
        return math(
            r"@ \in @", name(variables[0]), braces(abridged(values, lambda x: outcome(space, x)))
        )
    if comparison := _comparison(cylinder):
        return comparison
    opposite = list(islice(space.cylinder(~subset).diagram.cases(), 2))
    if len(opposite) == 1 and is_propositional(space):
        falsities = space.values_at(opposite[0][0])
        return _propositions({x: not true for x, true in falsities.items()}, " or ")
    if len(opposite) == 1 and (space.is_large or len(variables) < len(space.names)):
        excluded = space.values_at(opposite[0][0]).items()
        return Formula(joined(abridged(excluded, lambda x: _other_than(space, *x)), " or "))
    if not space.is_large and len(variables) == len(space.names) and not is_propositional(space):
        return outcomes(subset)
    alternatives = abridged(cylinder.diagram.cases(), lambda case: _alternative(space, case[0]))
    return Formula(joined(alternatives, " or "))


def _alternative(space: ProductSpace, case: dict[int, int]) -> Formula:
    written = assignment(space, space.values_at(case))
    return math("(@)", written) if len(case) > 1 else written


def _other_than(space: ProductSpace, variable: str, value: Hashable) -> Formula:
    others = [x for x in space.variable(variable) if x != value]
    if len(others) == 1:
        return math("@ = @", name(variable), outcome(space, others[0]))
    return math(r"@ \neq @", name(variable), outcome(space, value))


def _comparison(cylinder: Cylinder) -> Formula | None:
    """X = Y or X ≠ Y, if the event is that."""
    if len(cylinder.variables) != 2:
        return None
    table = cylinder.table()
    agree = [int(x == y) for x, y in table.space]
    for relation, truths in ("=", agree), (r"\neq", [1 - x for x in agree]):
        if list(table) == truths:
            return math(f"@ {relation} @", *map(name, cylinder.variables))
    return None
