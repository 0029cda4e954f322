"""Polynomials in the chances: how they are written, and why one is nowhere negative."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import partial

from flint import fmpq_poly

from exact.core import notation
from exact.core.assessments import LOWER
from exact.core.blocks import Drawing
from exact.core.certificates import Part
from exact.core.display import Block, Inline, Math, Picture, Table, joined
from exact.core.gambles import Gamble
from exact.core.spaces import Space
from exact.core.symbols import math, words
from exact.exchangeability.draws import length_of, lifted
from exact.polynomials.algebraic import to_fmpq
from exact.polynomials.counts import atom_size
from exact.polynomials.counts import terms as nonzero_terms
from exact.polynomials.polynomial import Polynomial
from exact.textbook.solutions.page import FIGURE_SCALE, MOST_COLUMNS, values_table
from exact.textbook.solutions.prose import (
    EQUALS,
    chain,
    equations,
    number_of,
    power,
    say,
    weighted_sum,
)
from exact.textbook.solutions.univariate import (
    HIGHEST_DEGREE,
    VARIABLE,
    Extreme,
    factored,
    is_plainly_never_negative,
    shown,
)

ELEVATION = Math(
    "b^(n+1)_k = k/(n+1)*b^n_(k-1) + (1 - k/(n+1))*b^n_k",
    r"b^{n+1}_k = \frac{k}{n+1} b^n_{k-1} + \bigl(1 - \frac{k}{n+1}\bigr) b^n_k",
)

THETA = math("<chance>")
UNIT_INTERVAL = Fraction(0), Fraction(1)

MOST_TERMS = 10
"""A polynomial with more Bernstein coefficients than this is not written out."""


def chances(categories: Space) -> list[Inline]:
    """The chance of each category. Of two, the second is one less the first."""
    if categories.size == 2:
        return [math("<chance>"), math("(1 - <chance>)")]
    return [math("<chance>_{@}", notation.outcome(categories, x)) for x in categories]


def chances_in_words(categories: Space) -> Inline:
    """What θ is."""
    if categories.size == 2:
        return words("chance $<chance>$ of @", notation.outcome(categories, categories.outcome(0)))
    return words("chances $<chance>$")


def in_chances(categories: Space, coefficients: Gamble) -> list[Inline]:
    """The terms of the polynomial with these Bernstein coefficients."""
    symbols, terms = chances(categories), []
    for counts, _ in nonzero_terms(coefficients):
        factors = [power(symbol, k) for symbol, k in zip(symbols, counts) if k]
        monomial = joined(factors, notation.BESIDE) or None
        terms.append((coefficients[counts] * atom_size(counts), monomial))
    if (
        len(terms) == 1
        and terms[0][0] == 1
        and length_of(coefficients) == 1
        and categories.size == 2
    ):
        return [math("1 - <chance>") if terms[0][1] == symbols[1:] else symbols[0]]
    return notation.summands(terms)


def in_first_chance(coefficients: Gamble) -> fmpq_poly:
    """The polynomial with these Bernstein coefficients, of two categories."""
    powers = Polynomial(coefficients).powers()
    return sum((VARIABLE**k * to_fmpq(x) for (k, _), x in powers.items()), fmpq_poly())


def never_negative(categories: Space, r: Gamble, subdivision: Sequence[Part]) -> Iterator[Block]:
    """By its Bernstein coefficients, at a higher degree if need be; by its factors; or by its
    tangent plane."""
    degree = length_of(r)
    rows = [r]
    while rows[-1].min() < 0 and categories.counts(degree + len(rows)).size <= MOST_COLUMNS:
        rows.append(lifted(r, degree + len(rows)))
    if rows[-1].min() >= 0 and r.space.size <= MOST_TERMS:
        yield from _by_coefficients(categories, rows)
    elif categories.size == 2 and is_plainly_never_negative(in_first_chance(r)):
        yield say("It factorises as")
        factors = factored(in_first_chance(r), THETA)
        yield chain(math("r(<chance>)"), [(EQUALS, [factors])], ",")
        yield say(r"so $r \geq 0$ on $[0, 1]$.")
    elif categories.size == 2 and degree <= HIGHEST_DEGREE:
        least = Extreme(in_first_chance(r), fmpq_poly([1]), UNIT_INTERVAL, LOWER)
        yield from least.blocks(THETA, math("r(<chance>)"))
        yield say(r"So its least value on $[0, 1]$ is $@$, and $r \geq 0$.", shown(least.value))
    elif [len(step) for step in subdivision] == [1]:
        yield say(
            r"It is convex, as the second differences of its Bernstein coefficients show, and so"
            r" lies above its tangent plane at $<chance> = @$. That is nowhere negative.",
            notation.listed(subdivision[0][0]),
        )
    else:
        yield say(
            r"Its Bernstein coefficients on @ were checked to show that $r \geq 0$.",
            parts_in_words(subdivision),
        )


def parts_in_words(subdivision: Sequence[Part]) -> Inline:
    """Where the Bernstein coefficients were checked."""
    cells = sum(len(step) <= 1 for step in subdivision)
    return [number_of(cells, "part"), " of the simplex"] if cells > 1 else "the simplex"


def _by_coefficients(categories: Space, rows: Sequence[Gamble]) -> Iterator[Block]:
    """`rows` are the coefficients at rising degrees, of which only the last has none negative."""
    degree, higher = length_of(rows[0]), length_of(rows[-1])
    if categories.size != 2:
        yield say("Its Bernstein coefficients of degree $@$ are", higher)
        yield values_table([math("k")], [([math("b_k")], rows[-1])])
        yield say(r"None is negative, so $r \geq 0$.")
        return
    yield say(r"Let $b^n_k$ be its coefficients in the Bernstein basis of degree $n$.")
    lists = [list(row)[::-1] for row in rows]
    if higher > degree:
        k = next(k for k, x in enumerate(lists[0]) if x < 0)
        share = Fraction(k, degree + 1)
        instance = weighted_sum([(share, lists[0][k - 1]), (1 - share, lists[0][k])])
        yield say("One is negative, so we raise the degree:")
        example = math("b^{@}_{@} = @ = @", degree + 1, k, instance, lists[1][k])
        yield equations([ELEVATION, ["for instance ", example]], ".")
    table: list[list[Inline]] = [
        [math("b^{@}_k", n), *own, *[""] * (higher - n)] for n, own in enumerate(lists, degree)
    ]
    yield Table([math("k"), *range(higher + 1)], table)
    if higher > degree:
        yield Picture(partial(_figure, rows[0], [degree, higher]))
    yield say(r"No coefficient of degree $@$ is negative, so $r \geq 0$.", higher)


def _figure(coefficients: Gamble, degrees: Sequence[int]) -> Drawing:
    from exact.textbook.figures.curves import bernstein
    from exact.textbook.figures.figure import Figure

    scene = bernstein(Polynomial(coefficients), degrees, math("r(<chance>)"), THETA)
    return Figure("bernstein", scene.scaled(FIGURE_SCALE * 3 / 4))
