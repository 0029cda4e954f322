"""Problems on Bernstein polynomials in one chance θ."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from functools import partial
from math import comb, inf

from exact.core import notation
from exact.core.certificates import Certificate
from exact.core.display import Block, Inline, Math, Paragraph, Table, listed
from exact.core.errors import Undecided
from exact.core.spaces import Space
from exact.core.symbols import math, words
from exact.exchangeability import Exchangeable
from exact.polynomials.polynomial import Polynomial
from exact.textbook import wording
from exact.textbook.figures import plot
from exact.textbook.sheets.problems import Answer, Draft, Form, Problem, certified, numbers_of
from exact.textbook.sheets.sequences import introduced, patterns
from exact.textbook.sheets.stories import TWO_CATEGORIES
from exact.textbook.solutions import explain

COIN = Space(["heads", "tails"])
BASIS = Math("C(n, k) θ^k (1 - θ)^(n - k)", r"{n \choose k}<chance>^k(1-<chance>)^{n-k}")
FROM_POWERS = Math(
    "b(n, k) = sum over j <= k of a(j) C(k, j) / C(n, j)",
    r"b^n_k=\sum_{j\le k}a_j{k \choose j}\Big/{n \choose j}",
)
ELEVATION = Math(
    "b(n, k) = k/n b(n - 1, k - 1) + (1 - k/n) b(n - 1, k)",
    r"b^n_k=\frac{k}{n}\,b^{n-1}_{k-1}+\bigl(1-\frac{k}{n}\bigr)b^{n-1}_k",
)


def from_powers(draft: Draft) -> Problem | None:
    """The Bernstein coefficients of a polynomial, which bound its range."""
    degree = 2 + draft.level.step
    powers = [draft.dice.between(-6, 6) for _ in range(degree + 1)]
    if powers[1] == 0 or powers[-1] == 0:
        return None
    polynomial = Polynomial.from_powers(COIN, {(j, 0): a for j, a in enumerate(powers)})
    found, k = _coefficients(polynomial, degree), degree - 1
    low, high = _extremes(polynomial, degree)
    ask = words(
        "Write $r(<chance>) = @$ in the Bernstein basis @ of degree $n = @$. What bounds on"
        " $r$ over $[0, 1]$ do the coefficients give?",
        wording.polynomial(powers),
        BASIS,
        degree,
    )
    terms = [(Fraction(powers[j]), Fraction(comb(k, j), comb(degree, j))) for j in range(k + 1)]
    instance = math("@ = @ = @.", _coefficient(degree, k), _products(terms), found[k])
    conclusion = words(
        r"The basis polynomials are non-negative and sum to $1$, so $@ \leq r(<chance>) \leq"
        " @$ on $[0, 1]$.",
        low.value,
        high.value,
    )
    solution: list[Block] = [
        Paragraph(words("If $a_j$ is the coefficient of $<chance>^j$, then")),
        wording.display(FROM_POWERS, ["for instance ", instance]),
        _table(polynomial, [degree]),
        Paragraph(conclusion),
    ]
    answer = Answer.interval(low.value, high.value)
    return Problem([Paragraph(ask)], answer, solution, [low, high], tuple(powers))


def elevation(draft: Draft) -> Problem | None:
    """The coefficients of the next degree."""
    degree = 2 + draft.level.step
    given = [draft.dice.between(-4, 6) for _ in range(degree + 1)]
    if len(set(given)) < 3:
        return None
    polynomial = _polynomial(given)
    found = _coefficients(polynomial, degree + 1)
    ask = words("@Find its coefficients of degree @.", _has_coefficients(given), degree + 1)
    solution = [
        *_elevating(polynomial, degree, degree + 1),
        Paragraph(words("The last row holds the coefficients of degree @.", degree + 1)),
    ]
    answer = Answer.of(*((_coefficient(degree + 1, k), b) for k, b in enumerate(found)))
    certificates = _extremes(polynomial, degree + 1)
    return Problem([Paragraph(ask)], answer, solution, certificates, tuple(given))


def least_degree(draft: Draft) -> Problem | None:
    """A positive polynomial with a negative coefficient, which elevation removes."""
    degree = 2 if draft.level.step == 0 else 3
    last = degree + draft.dice.between(1, 3)
    given = [draft.dice.between(1, 9) for _ in range(degree + 1)]
    given[draft.dice.between(1, degree - 1)] = -draft.dice.between(1, 4)
    polynomial = _polynomial(given)
    if min(_coefficients(polynomial, last - 1)) >= 0 or min(_coefficients(polynomial, last)) < 0:
        return None
    ask = words(
        r"@Show that $r \geq 0$ on $[0, 1]$ by raising the degree. What is the least degree"
        " at which no coefficient is negative?",
        _has_coefficients(given),
    )
    conclusion = words(
        "Degree @ is the first with no negative coefficient. The basis polynomials are"
        r" non-negative, so $r \geq 0$.",
        last,
    )
    return Problem(
        [Paragraph(ask)],
        Answer.of(("Degree", last)),
        [*_elevating(polynomial, degree, last), Paragraph(conclusion)],
        [_extremes(polynomial, n)[0] for n in (last - 1, last)],
        tuple(given),
        partial(plot, polynomial, sizes=[degree, last]),
    )


def endless_sequence(draft: Draft) -> Problem | None:
    """A bound for infinitely many exchangeable results, which is a question on polynomials."""
    differ, first, *others = patterns(draft)
    asked = draft.dice.one_of([differ, *others])
    assessments, event = draft.bounds([first.event.named("A")]), asked.event.named("B")
    model = Exchangeable(draft.space, inf, assessments)
    side = draft.dice.one_of(["lower", "upper"])
    try:
        bound = certified(model, side, event)
    except Undecided:  # the value is irrational
        return None
    if bound.value in (0, Exchangeable(draft.space, inf).upper(event)):
        return None
    if bound.value.denominator > 5 * draft.level.largest_denominator:
        return None
    term = wording.extension(side, event)
    lead = introduced(draft, "The results form an infinite exchangeable sequence.", first, asked)
    return Problem(
        [Paragraph(lead), wording.displayed(assessments), Paragraph(words("Find @.", term))],
        Answer.of((term, bound.value)),
        explain(bound).blocks,
        [bound],
        (side, numbers_of(assessments, event)),
    )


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


def _has_coefficients(coefficients: Sequence[int]) -> Inline:
    return words(
        "In the Bernstein basis @ of degree $n = @$, the polynomial $r$ has the"
        r" coefficients @ for $k = 0, \dots, @$. ",
        BASIS,
        len(coefficients) - 1,
        listed(coefficients),
        len(coefficients) - 1,
    )


def _elevating(polynomial: Polynomial, degree: int, last: int) -> list[Block]:
    before, n = _coefficients(polynomial, degree), degree + 1
    terms = [(before[0], Fraction(1, n)), (before[1], Fraction(degree, n))]
    value = _coefficients(polynomial, n)[1]
    instance = math("@ = @ = @.", _coefficient(n, 1), _products(terms), value)
    return [
        Paragraph("Raising the degree averages neighbouring coefficients:"),
        wording.display(ELEVATION, ["for instance ", instance]),
        _table(polynomial, range(degree, last + 1)),
    ]


def _table(polynomial: Polynomial, degrees: Sequence[int]) -> Table:
    rows: list[list[Inline]] = []
    for n in degrees:
        blanks = ["" for _ in range(n, degrees[-1])]
        rows.append([_coefficient(n, "k"), *_coefficients(polynomial, n), *blanks])
    return Table([math("k"), *range(degrees[-1] + 1)], rows)


def _coefficient(degree: int, index: int | str) -> Inline:
    return Math(f"b({degree}, {index})", f"b^{{{degree}}}_{{{index}}}")


def _products(terms: Sequence[tuple[Fraction, Fraction]]) -> Inline:
    """A sum in which each product is written out, after its sign."""
    products = [
        (a, math(r"@ \cdot @", weight, abs(a)) if weight != 1 else abs(a)) for a, weight in terms
    ]
    return notation.combination((1 if a > 0 else -1, product) for a, product in products if a)


FORMS = [
    Form(from_powers, None),
    Form(elevation, None),
    Form(least_degree, None),
    Form(endless_sequence, TWO_CATEGORIES),
]
