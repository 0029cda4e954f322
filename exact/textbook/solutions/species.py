"""Species sampling: a posterior expectation is a ratio of polynomials in the parameter p."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import cast

from flint import fmpq_poly

from exact.core import notation
from exact.core.assessments import LOWER
from exact.core.display import Block, Heading, Inline
from exact.core.gambles import Gamble
from exact.core.symbols import math, words
from exact.extended.files.species import Extrema
from exact.extended.ratios import Extremum
from exact.extended.species import InducedFamily
from exact.polynomials.algebraic import to_fmpq
from exact.textbook.solutions.page import Page
from exact.textbook.solutions.prose import (
    EQUALS,
    chain,
    fraction,
    in_words,
    paragraphs,
    power,
    say,
)
from exact.textbook.solutions.univariate import HIGHEST_DEGREE, VARIABLE, Extreme


def species(page: Page, family: InducedFamily, query: Extrema) -> Iterator[Block]:
    """Bayes' rule for each member, and then its extremes by the derivative."""
    gamble = page.named(query.gamble, most_terms=0)
    given = None if query.given is None else page.event(query.given)
    term = notation.prevision(gamble, given)
    yield Heading(["Bounds on ", term])
    blocks = list(page.definitions())
    if page.has_changed("likelihood", family):
        blocks.append(
            say(
                "With the likelihood $L = @$@, Bayes’ rule gives the outcome $k$ a mass in"
                " proportion to $L(k)(1 - p)^{k - 1}$.",
                *(notation.vector(family.likelihood), page.order(family.space)),
            )
        )
    weights = family.likelihood if given is None else family.likelihood * given
    blocks += _derived(family, term, [weights * gamble, weights])
    found = {"lower": family.infimum, "upper": family.supremum}
    bounds = (
        _stated(notation.prevision(gamble, given, side), found[side](gamble, given))
        for side in query.sides
    )
    yield from paragraphs([*blocks, say("Hence @.", in_words(bounds, ", and "))])


def _derived(family: InducedFamily, term: Inline, sums: list[Gamble]) -> Iterator[Block]:
    """The ratio of two sums over the outcomes, and where it is extreme."""
    outcomes = cast("Sequence[int]", family.space.outcomes)
    if max(outcomes) > HIGHEST_DEGREE + 1:
        yield say("Here $@$ is a ratio of polynomials in $p$, whose extremes were computed.", term)
        return
    terms = [[(x, k - 1) for k, x in zip(outcomes, own) if x] for own in sums]
    yield say("Here")
    yield chain(term, [(EQUALS, [fraction(*map(_written, terms))])], ".")
    if family.low < family.high:
        top, bottom = (
            sum(((1 - VARIABLE) ** k * to_fmpq(x) for x, k in own), fmpq_poly()) for own in terms
        )
        yield from Extreme(top, bottom, [family.low, family.high], LOWER).blocks(math("p"), term)


def _written(terms: list[tuple[Fraction, int]]) -> Inline:
    return notation.combination((x, power(math("(1 - p)"), k) if k else None) for x, k in terms)


def _stated(bound: Inline, found: Extremum) -> Inline:
    where = "at $p = @$" if found.attained else r"as $p \to @$"
    return words(f"$@ = @$ {where}", bound, [found.value], [found.at])
