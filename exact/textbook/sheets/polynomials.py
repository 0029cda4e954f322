"""Problems on Bernstein polynomials in one chance θ."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from functools import partial
from math import comb

from exact.core import notation
from exact.core.certificates import Certificate
from exact.core.display import Block, Equation, Inline, Math, Table, listed
from exact.core.spaces import Space
from exact.core.symbols import math
from exact.exchangeability import Exchangeable
from exact.polynomials.polynomial import Polynomial
from exact.textbook import wording
from exact.textbook.figures import Figure, curves
from exact.textbook.sheets.problems import Answer, Draft, Form, Problem, picture, require
from exact.textbook.sheets.sequences import endless_sequence
from exact.textbook.sheets.stories import TWO_CATEGORIES
from exact.textbook.solutions.prose import say

COIN = Space(["heads", "tails"])
BASIS = Math("C(n, k) θ^k (1 - θ)^(n - k)", r"{n \choose k}<chance>^k(1-<chance>)^{n-k}")
FROM_POWERS = Math(
    "b(n, k) = Σ(j <= k) a(j) C(k, j)/C(n, j)",
    r"b^n_k=\sum_{j\le k}a_j{k \choose j}\Big/{n \choose j}",
)
ELEVATION = Math(
    "b(n, k) = k/n b(n - 1, k - 1) + (1 - k/n) b(n - 1, k)",
    r"b^n_k=\frac{k}{n}\,b^{n-1}_{k-1}+\bigl(1-\frac{k}{n}\bigr)b^{n-1}_k",
)


def from_powers(draft: Draft) -> Problem:
    """The Bernstein coefficients of a polynomial, which bound its range."""
    degree = 2 + draft.level.step
    powers = [draft.dice.between(-6, 6) for _ in range(degree + 1)]
    polynomial = Polynomial.from_powers(COIN, {(j, 0): a for j, a in enumerate(powers)})
    found, k = _coefficients(polynomial, degree), degree - 1
    require(
        powers[1] != 0 and powers[-1] != 0 and found not in (sorted(found), sorted(found)[::-1])
    )
    low, high = _extremes(polynomial, degree)
    ask = say(
        "Write $r(<chance>) = @$ in the Bernstein basis @ of degree $n = @$. What bounds on"
        " $r$ over $[0, 1]$ do the coefficients give?",
        wording.polynomial(powers),
        BASIS,
        degree,
    )
    terms = [(Fraction(powers[j]), Fraction(comb(k, j), comb(degree, j))) for j in range(k + 1)]
    bounds = math(r"@ \leq r(<chance>) \leq @", low.value, high.value)
    solution = [
        say("If $a_j$ is the coefficient of $<chance>^j$, then"),
        _with_instance(FROM_POWERS, _coefficient(degree, k), terms),
        _table(polynomial, [degree]),
        say("The basis polynomials are non-negative and sum to $1$, so @ on $[0, 1]$.", bounds),
    ]
    return Problem([ask], Answer.interval(low, high), solution, [low, high])


def elevation(draft: Draft) -> Problem:
    """The coefficients of the next degree."""
    degree = 3 + draft.level.step
    given = [draft.dice.between(-4, 6) for _ in range(degree)]
    require(len(set(given)) >= 3 and len({0, *given[:2]}) == 3)
    polynomial = _polynomial(given)
    found = _coefficients(polynomial, degree)
    question = [_has_coefficients(given), say("Find its coefficients of degree @.", degree)]
    solution = [
        *_elevating(polynomial, degree - 1),
        say("In this way the coefficients of degree @ come out as @.", degree, listed(found)),
    ]
    answer = Answer.of(*((_coefficient(degree, k), b) for k, b in enumerate(found)))
    return Problem(question, answer, solution, _extremes(polynomial, degree))


def least_degree(draft: Draft) -> Problem:
    """A positive polynomial with a negative coefficient, which elevation removes."""
    degree = 2 if draft.level.step == 0 else 3
    last = degree + draft.dice.between(1, 3)
    given = [draft.dice.between(1, 9) for _ in range(degree + 1)]
    given[draft.dice.between(1, degree - 1)] = -draft.dice.between(1, 4)
    require(given[0] != given[1])
    polynomial = _polynomial(given)
    require(min(_coefficients(polynomial, last - 1)) < 0 <= min(_coefficients(polynomial, last)))
    ask = say(
        r"Show that $r \geq 0$ on $[0, 1]$ by raising the degree. What is the least degree"
        " at which no coefficient is negative?"
    )
    solution = [
        *_elevating(polynomial, degree),
        _table(polynomial, range(degree, last + 1)),
        picture(partial(_figure, polynomial, [degree, last])),
        say("Degree @ is the first with no negative coefficient.", last),
        say(r"The basis polynomials are non-negative, so $r \geq 0$."),
    ]
    certificates = [_extremes(polynomial, n)[0] for n in (last - 1, last)]
    question = [_has_coefficients(given), ask]
    return Problem(question, Answer.of(("Degree", last)), solution, certificates)


def _polynomial(coefficients: Sequence[int]) -> Polynomial:
    counts = COIN.counts(len(coefficients) - 1)
    return Polynomial(counts.gamble([coefficients[heads] for heads, _ in counts]))


def _coefficients(polynomial: Polynomial, degree: int) -> list[Fraction]:
    """By rising power of θ."""
    gamble = polynomial.elevate(degree).coefficients
    return [gamble[k, degree - k] for k in range(degree + 1)]


def _extremes(polynomial: Polynomial, degree: int) -> list[Certificate]:
    """The least and the greatest coefficient are the bounds for so many exchangeable tosses."""
    tosses = Exchangeable(COIN, degree)
    gamble = polynomial.coefficients
    return [tosses.certify_lower(gamble), tosses.certify_upper(gamble)]


def _has_coefficients(coefficients: Sequence[int]) -> Block:
    return say(
        "In the Bernstein basis @ of degree $n = @$, the polynomial $r$ has the"
        r" coefficients @ for $k = 0, \dots, @$.",
        BASIS,
        len(coefficients) - 1,
        listed(coefficients),
        len(coefficients) - 1,
    )


def _elevating(polynomial: Polynomial, degree: int) -> list[Block]:
    before, n = _coefficients(polynomial, degree), degree + 1
    terms = [(before[0], Fraction(1, n)), (before[1], Fraction(degree, n))]
    rule = say("Raising the degree averages neighbouring coefficients:")
    return [rule, _with_instance(ELEVATION, _coefficient(n, 1), terms)]


def _figure(polynomial: Polynomial, degrees: Sequence[int]) -> Figure:
    scene = curves.bernstein(polynomial, degrees, math("r(<chance>)"), math("<chance>"))
    return Figure("bernstein", scene)


def _table(polynomial: Polynomial, degrees: Sequence[int]) -> Table:
    rows: list[list[Inline]] = []
    for n in degrees:
        blanks = ["" for _ in range(n, degrees[-1])]
        rows.append([_coefficient(n, "k"), *_coefficients(polynomial, n), *blanks])
    return Table([math("k"), *range(degrees[-1] + 1)], rows)


def _coefficient(degree: int, index: int | str) -> Inline:
    return Math(f"b({degree}, {index})", f"b^{{{degree}}}_{{{index}}}")


def _with_instance(rule: Inline, name: Inline, terms: Sequence[tuple[Fraction, Fraction]]) -> Block:
    """A rule, and beside it one weighted sum with each product written out after its sign."""
    products = notation.combination(
        (1 if a > 0 else -1, math(r"@ \cdot @", weight, abs(a)) if weight != 1 else abs(a))
        for a, weight in terms
        if a
    )
    total = sum(a * weight for a, weight in terms)
    return Equation(math(r"@,\qquad @@ = @ = @.", rule, "for instance ", name, products, total))


FORMS = [
    Form(from_powers, None),
    Form(elevation, None),
    Form(least_degree, None),
    Form(endless_sequence, TWO_CATEGORIES),
]
