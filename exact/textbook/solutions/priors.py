"""Infinite exchangeable sequences that are given by priors, such as Dirichlet ones."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from math import prod
from operator import mul

from flint import fmpq_poly

from exact.core import notation
from exact.core.assessments import LOWER
from exact.core.display import TIMES, Block, Formula, Inline, abridged_table, joined, plain
from exact.core.gambles import Gamble
from exact.core.spaces import Space
from exact.core.symbols import math
from exact.exchangeability.draws import length_of
from exact.polynomials.algebraic import as_fraction, to_fmpq
from exact.polynomials.counts import atom_size
from exact.polynomials.counts import terms as nonzero_terms
from exact.polynomials.polynomial import Polynomial
from exact.textbook.solutions import polynomials
from exact.textbook.solutions.infinite import OnChances, concluded, goal_of, is_exact
from exact.textbook.solutions.page import Page, values_table
from exact.textbook.solutions.prose import (
    EQUALS,
    LEAST,
    LESS,
    Data,
    agrees,
    are_short,
    chain,
    decimal,
    divided,
    fraction,
    in_line,
    in_words,
    say,
    weighted_sum,
    worked,
)
from exact.textbook.solutions.settings import Goal
from exact.textbook.solutions.univariate import HIGHEST_DEGREE, VARIABLE, Extreme

MOST_TERMS, MOST_DRAWS = 4, 3
"""A predictive probability is written out if it has so few terms, of so few factors."""

Point = Sequence[Fraction]


def bracket(page: Page, claim: Data, evidence: Data) -> Iterator[Block]:
    """A bound: the prediction under one prior, and the prior at which that is extreme."""
    setting = OnChances(page, claim)
    goal = goal_of(setting, claim)
    prior = claim["priors"][evidence.get("prior", 0)]
    yield from setting.observation(claim)
    extreme = None
    if "null" in evidence:
        yield say(
            "One prior gives $@$ probability $0$. So natural extension ignores the priors, and"
            " gives the @ value over all chances that make it possible.",
            *(goal.condition or "", LEAST[goal.sign]),
        )
    elif len(claim["priors"]) == len(prior) == 1 and (sample := _sample(prior[0])):
        is_linear = setting.length == 1 and goal.condition is None
        subject = 1 if is_linear and list(goal.weighted) == [0, 1] else 0
        yield from _dirichlet_rule(setting, subject, *sample)
        if is_linear and agrees(_at_best_corner(goal, *sample), claim):
            yield from _next_draw(setting, goal, subject, *sample)
            return
        yield from _next_draws(setting, goal, *sample)
        extreme = _extreme(setting, goal, claim, _parameters(*sample), polynomials.UNIT_INTERVAL)
        chances = evidence["mixture"][0]["chances"]
        at_corner = [] if extreme else _at_corner(setting, goal, *sample)
        yield from at_corner or _located(setting, goal, claim, extreme, math("t"), chances)
    else:
        yield from _draws_in_words(setting, goal, prior)
        if all(len(x["vertices"]) == 1 for own in claim["priors"] for x in own):
            yield from _listed_priors(setting, goal, claim["priors"])
        else:
            component, weights = prior[0], evidence["mixture"][0]["chances"]
            columns = list(zip(*component["vertices"]))
            point = [Fraction(sum(map(mul, weights, column))) for column in columns]
            if component["draws"] == "independent" and len(claim["priors"]) == len(prior) == 1:
                extreme = _extreme(setting, goal, claim, None, [min(columns[0]), max(columns[0])])
            yield from _located(setting, goal, claim, extreme, _symbol(component), point)
    yield concluded(goal, claim, None if extreme is None else extreme.value)


def _sample(component: Data) -> tuple[list[Fraction], Fraction] | None:
    """The counts and the strength, if these are the posteriors of an imprecise Dirichlet model."""
    vertices = component["vertices"]
    counts = [min(column) for column in zip(*vertices)]
    strength = Fraction(sum(vertices[0]) - sum(counts))
    corners = [[m + strength * (j == k) for k, m in enumerate(counts)] for j in range(len(counts))]
    is_model = component["draws"] == "Dirichlet" and list(map(list, vertices)) == corners
    return (counts, strength) if is_model and strength else None


def _dirichlet_rule(
    setting: OnChances, subject: int, counts: Point, strength: Fraction
) -> Iterator[Block]:
    """Of two categories, t is the mean for the `subject`."""
    categories, page = setting.categories, setting.page
    if not page.has_changed("counts", categories, tuple(counts), strength, subject):
        return
    total = sum(counts, Fraction(0))
    if categories.size == 2:
        name = notation.outcome(categories, categories.outcome(subject))
        yield say(
            "Of $n = @$ draws, $m = @$ gave @. The Dirichlet prior with strength $s = @$ and mean"
            " $t$ for @ then gives it the probability $(m + st)/(n + s)$ at the next draw.",
            *(total, counts[subject], name, strength, name),
        )
        return
    yield say(
        "After the counts $m = @$@, in $n = @$ draws, the Dirichlet prior with strength $s = @$"
        " and mean $t$ gives the next draw the probabilities $(m + st)/(n + s)$.",
        *(notation.listed(counts), page.order(categories), total, strength),
    )


def _means(categories: Space, subject: int = 0) -> list[Inline]:
    if categories.size == 2:
        return [math("t" if k == subject else "(1 - t)") for k in range(2)]
    return [math("t_{@}", notation.outcome(categories, x)) for x in categories]


def _predicted(goal: Goal) -> Inline:
    inside = (
        goal.argument
        if goal.condition is None
        else math("@ <given> @", goal.argument, goal.condition)
    )
    return math("<prevision>_t(@)", inside)


def _at_best_corner(goal: Goal, counts: Point, strength: Fraction) -> Fraction:
    """The prediction for one draw, if the prior puts its mass where the gamble is extreme."""
    extreme = goal.weighted.min() if goal.sign == LOWER else goal.weighted.max()
    seen = sum(map(mul, counts, goal.weighted), Fraction(0))
    return (seen + strength * extreme) / (sum(counts) + strength)


def _next_draw(
    setting: OnChances, goal: Goal, subject: int, counts: Point, strength: Fraction
) -> Iterator[Block]:
    """The prediction is linear in the mean, and so is extreme as that tends to a corner."""
    categories, values = setting.categories, list(goal.weighted)
    if setting.page.has_changed("prediction", tuple(counts), strength, goal.weighted):
        unseen = notation.summands(
            (strength * x, t) for x, t in zip(values, _means(categories, subject))
        )
        seen = weighted_sum(zip(counts, values))
        is_negative = plain(unseen).startswith("-")
        top = (
            math("@ @" if is_negative else "@ + @", seen, unseen) if plain(seen) != "0" else unseen
        )
        yield say("So")
        yield chain(_predicted(goal), [(EQUALS, [fraction(top, sum(counts) + strength)])], ".")
    corner = values.index(min(values) if goal.sign == LOWER else max(values))
    limit = math(r"@ \to 1", _means(categories)[corner])
    if categories.size == 2:
        limit = math(r"t \to @", int(corner == subject))
    yield say("This is @ as $@$, so $@ = @$.", LEAST[goal.sign], limit, goal.bound(), goal.value)


def _next_draws(
    setting: OnChances, goal: Goal, counts: Point, strength: Fraction
) -> Iterator[Block]:
    """Each draw adds one to its count, so a sequence has a product of rising factors."""
    means, draws = _means(setting.categories), setting.length
    parts = [goal.weighted] if goal.condition is None else [goal.weighted, goal.weights]
    if not setting.page.has_changed("prediction", tuple(counts), strength, *parts):
        return
    if draws > MOST_DRAWS or any(x.support_size() > MOST_TERMS for x in parts):
        yield say("Each draw adds one to its count, so $@$ is a function of $t$.", _predicted(goal))
        return

    def rising(times: Sequence[int]) -> Inline:
        sums = (
            notation.combination([(m + k, None), (strength, t)])
            for m, t, own in zip(counts, means, times)
            for k in range(own)
        )
        return joined((math("(@)", x) for x in sums), notation.BESIDE)

    sums = [
        notation.combination((x[own] * atom_size(own), rising(own)) for own, _ in nonzero_terms(x))
        for x in parts
    ]
    if goal.condition is None:
        sums.append(Formula(joined((sum(counts) + strength + k for k in range(draws)), TIMES)))
    yield say("Each draw adds one to its count, so")
    yield chain(_predicted(goal), [(EQUALS, [fraction(*sums)])], ".")


def _at_corner(setting: OnChances, goal: Goal, counts: Point, strength: Fraction) -> list[Block]:
    """If the Bernstein coefficients of the prediction are few, and extreme at a corner."""
    if goal.condition is not None or setting.space.size > polynomials.MOST_TERMS:
        return []
    means, draws = Polynomial.chances(setting.categories), setting.length
    total = Polynomial.constant(setting.categories, 0)
    for own, _ in nonzero_terms(goal.weighted):
        factors = (
            t * strength + m + k for m, t, times in zip(counts, means, own) for k in range(times)
        )
        scale = Polynomial.constant(setting.categories, goal.weighted[own] * atom_size(own))
        total += prod(factors, start=scale)
    divisor = prod(sum(counts) + strength + k for k in range(draws))
    coefficients = (total / divisor).elevate(draws).coefficients
    best = coefficients.min() if goal.sign == LOWER else coefficients.max()
    corners = [k.index(draws) for k in setting.space if draws in k and coefficients[k] == best]
    if not corners or best != goal.value:
        return []
    blocks: list[Block] = []
    if setting.page.has_changed("coefficients", coefficients):
        blocks.append(
            say(
                "That is a weighted mean of its Bernstein coefficients in $t$, of degree $@$:",
                draws,
            )
        )
        blocks.append(values_table([math("k")], [([math("b_k")], coefficients)]))
    limit = _means(setting.categories)[corners[0]]
    return [*blocks, say(r"The @ coefficient is its limit as $@ \to 1$.", LEAST[goal.sign], limit)]


def _parameters(counts: Point, strength: Fraction) -> list[fmpq_poly]:
    """Those of the posterior of two categories, in the prior mean of the first."""
    means = VARIABLE, 1 - VARIABLE
    return [t * to_fmpq(strength) + to_fmpq(m) for m, t in zip(counts, means)]


def _expectation(coefficients: Gamble, parameters: Sequence[fmpq_poly], step: int) -> fmpq_poly:
    """Of a gamble on counts, if each draw adds a `step` to its own parameter: 1 under a Dirichlet
    prior, and 0 for independent draws."""

    def rising(start: fmpq_poly, times: int) -> fmpq_poly:
        return prod((start + k * step for k in range(times)), start=fmpq_poly([1]))

    total = fmpq_poly()
    for counts, _ in nonzero_terms(coefficients):
        weight = to_fmpq(coefficients[counts] * atom_size(counts))
        total += prod(map(rising, parameters, counts), start=fmpq_poly([weight]))
    return total / rising(sum(parameters, fmpq_poly()), length_of(coefficients))


def _extreme(
    setting: OnChances, goal: Goal, claim: Data, dirichlet: Sequence[fmpq_poly] | None, ends: Point
) -> Extreme | None:
    """The bound by calculus, for two categories: in the mean of a Dirichlet prior, or else in the
    chance itself."""
    if setting.categories.size != 2 or setting.length > HIGHEST_DEGREE or ends[0] == ends[1]:
        return None
    parameters, step = ([VARIABLE, 1 - VARIABLE], 0) if dirichlet is None else (dirichlet, 1)
    top, bottom = (_expectation(x, parameters, step) for x in (goal.weighted, goal.weights))
    extreme = Extreme(top, bottom, ends, goal.sign)
    return extreme if agrees(extreme.value, claim) else None


def _located(
    setting: OnChances,
    goal: Goal,
    claim: Data,
    extreme: Extreme | None,
    symbol: Inline,
    point: Point,
) -> Iterator[Block]:
    """Where the bound is reached: by calculus if there is one variable."""
    if extreme is not None:
        if setting.page.has_changed(
            "derivative", str(extreme.top), str(extreme.bottom), *extreme.values
        ):
            yield from extreme.blocks(symbol, goal.term())
        yield extreme.conclusion(symbol)
        return
    is_short = are_short(point)
    nearly, limit = ("", "") if is_exact(claim) else ("nearly ", " than the bracket below allows")
    yield say(
        "The value of $@$ is @@ at $@ @ @$@. That no prior gives @@ was checked through Bernstein"
        " coefficients.",
        *(goal.term(), nearly, LEAST[goal.sign], symbol, math("=" if is_short else r"\approx")),
        notation.listed(point if is_short else map(decimal, point)),
        *(setting.page.order(setting.categories), LESS[goal.sign], limit),
    )


def _draws_in_words(setting: OnChances, goal: Goal, prior: Sequence[Data]) -> Iterator[Block]:
    if all(component["draws"] == "independent" for component in prior):
        if setting.page.has_changed("independent draws", setting.categories):
            chances = polynomials.chances_in_words(setting.categories)
            yield say("The draws are independent given the @.", chances)
        yield from setting.written_out(goal.parts())
    elif setting.page.is_new("Dirichlet priors"):
        yield say(
            r"A Dirichlet prior with parameters $\alpha$ gives the next draw probabilities in"
            r" proportion to $\alpha$, and each draw adds one to its own parameter."
        )


def _symbol(component: Data) -> Inline:
    return math(r"\alpha" if component["draws"] == "Dirichlet" else "<chance>")


def _listed_priors(
    setting: OnChances, goal: Goal, priors: Sequence[Sequence[Data]]
) -> Iterator[Block]:
    """The value under each prior, which may be a mixture."""

    def terms(prior: Sequence[Data], coefficients: Gamble) -> Iterator[tuple[Fraction, Fraction]]:
        for part in prior:
            parameters = [fmpq_poly([to_fmpq(x)]) for x in part["vertices"][0]]
            mean = _expectation(coefficients, parameters, int(part["draws"] == "Dirichlet"))
            yield part["weight"], as_fraction(mean[0])

    def row(prior: Sequence[Data]) -> list[Inline]:
        stated = (
            [
                math("@ = @", _symbol(x), notation.listed(x["vertices"][0])),
                [" with weight ", x["weight"]] if len(prior) > 1 else "",
            ]
            for x in prior
        )
        top, bottom = (
            sum((w * x for w, x in terms(prior, own)), Fraction(0))
            for own in (goal.weighted, goal.weights)
        )
        if goal.condition is not None:
            return [in_words(stated), divided(top, bottom) if bottom else "undefined"]
        written = weighted_sum(terms(prior, goal.weighted))
        return [in_words(stated), in_line(written, worked(written, top))]

    heading = ["Prior", setting.page.order(setting.categories)]
    yield abridged_table([heading, goal.term()], map(row, priors))
