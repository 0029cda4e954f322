"""Infinite exchangeable sequences that are given by assessments, by de Finetti's theorem."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction
from math import ceil, floor
from typing import NamedTuple

from exact.core import notation
from exact.core.assessments import LOWER
from exact.core.display import Block, Inline, plain
from exact.core.gambles import Gamble
from exact.core.symbols import math, words
from exact.exchangeability.draws import lifted
from exact.polynomials.algebraic import Algebraic, as_fraction, real_roots
from exact.polynomials.polynomial import Polynomial
from exact.textbook.solutions import polynomials
from exact.textbook.solutions.bounds import statements
from exact.textbook.solutions.counts import OnCounts
from exact.textbook.solutions.forcing import Forcing
from exact.textbook.solutions.page import Page
from exact.textbook.solutions.polynomials import THETA
from exact.textbook.solutions.prose import (
    BEYOND,
    EQUALS,
    LEAST,
    LESS,
    Data,
    agrees,
    are_short,
    bracketed,
    chain,
    decimal,
    in_words,
    say,
    sign_of,
)
from exact.textbook.solutions.settings import Goal, Quantity
from exact.textbook.solutions.simplest import Wager
from exact.textbook.solutions.univariate import (
    HIGHEST_DEGREE,
    Extreme,
    is_shown_exactly,
    shown,
    with_decimal,
)


class OnChances(OnCounts):
    """The gambles of a claim as polynomials, by their Bernstein coefficients of one degree."""

    def __init__(self, page: Page, claim: Data) -> None:
        lengths = [
            stated[key][1]
            for stated in claim.get("assessments", ())
            for key in ("on", "given on")
            if key in stated
        ]
        asked = max(claim[key][1] if key in claim else 0 for key in ("on", "given on"))
        super().__init__(page, claim, max([1, asked + sum(claim.get("observed", ())), *lengths]))

    def introduction(self) -> Iterator[Block]:
        if self.page.has_changed("de Finetti", self.categories):
            yield say(
                "By de Finetti’s theorem, each $<prevision>$ is a mixture of independent draws with"
                " @, so $<prevision>(f)$ is the mean of the polynomial"
                " $<multinomial>(f <given> <chance>)$.",
                polynomials.chances_in_words(self.categories),
            )

    def at_outcome(self, quantity: Quantity) -> Inline:
        return math("<multinomial>(@ <given> <chance>)", quantity.event or quantity.payoff)

    def formula(self, values: Gamble) -> Inline | None:
        """The polynomial with these coefficients, unless it is long."""
        if values.space.size > polynomials.MOST_TERMS * 5:
            return None
        shortest = Polynomial(values).reduced().coefficients
        if shortest.support_size() > polynomials.MOST_TERMS:
            return None
        return polynomials.in_chances(self.categories, shortest)

    def mixture(self, parts: Sequence[Data]) -> Inline:
        """A mixture of independent draws, in words. Long numbers are rounded, and chances that
        then look alike are taken together."""
        is_short = are_short(x for part in parts for x in (part["weight"], *part["chances"]))
        weights: defaultdict[tuple[Inline, ...], Fraction] = defaultdict(Fraction)
        for part in parts:
            chances = part["chances"][:1] if self.categories.size == 2 else part["chances"]
            weights[tuple(x if is_short else decimal(x, places=3) for x in chances)] += part[
                "weight"
            ]
        relation = math("=" if is_short else r"\approx")
        points = [
            math("<chance> @ @", relation, x[0] if len(x) == 1 else notation.listed(x))
            for x in weights
        ]
        if len(points) == 1:
            return ["independent draws with ", points[0]]
        shares = (x if is_short else decimal(x, places=3) for x in weights.values())
        return [
            "the mixture that gives weight ",
            in_words([x, " to ", y] for x, y in zip(shares, points)),
        ]


def is_exact(claim: Data) -> bool:
    """Whether a bracket is a single number."""
    return bool("value" in claim or claim["between"][0] == claim["between"][1])


def concluded(goal: Goal, claim: Data, value: Algebraic | None = None) -> Block:
    """The last sentence, for a value or a bracket. A solution may have found the exact `value`."""
    if is_exact(claim):
        return say("Hence $@ = @$.", goal.bound(), goal.value)
    if value is not None and is_shown_exactly(value):
        return say("Hence $@ = @$.", goal.bound(), with_decimal(value))
    low, high = (
        x if are_short([x]) else decimal(x, rounding, places=9)
        for x, rounding in zip(claim["between"], (floor, ceil))
    )
    return say(r"Hence $@ \leq @ \leq @$.", low, goal.bound(), high)


def goal_of(setting: OnCounts, claim: Data) -> Goal:
    """The question, with the value or with the end of the bracket that is forced."""
    sign = sign_of(claim["kind"])
    value = claim["value"] if "value" in claim else claim["between"][0 if sign == LOWER else 1]
    return setting.goal(claim, sign, value)


def bracket(page: Page, claim: Data, evidence: Data) -> Iterator[Block]:
    """A bound: a polynomial that is nowhere negative, and a mixture that reaches it."""
    setting = OnChances(page, claim)
    goal = goal_of(setting, claim)
    yield from setting.introduction()
    yield from setting.observation(claim)
    if "null" in evidence:
        yield say(
            "The assessments are satisfied by @, where $<prevision>(@) = 0$. So natural extension"
            " ignores them, and gives the @ value over all chances that make $@$ possible.",
            *(
                setting.mixture(evidence["null"]),
                goal.condition or "",
                LEAST[goal.sign],
                goal.condition or "",
            ),
        )
    elif goal.condition is not None and page.is_new("Bayes", plain(goal.condition), goal.rule):
        has = "Every member has" if "positive" in evidence else "We keep the members with"
        yield say("@ $<prevision>(@) > 0$, and Bayes’ rule applies.", has, goal.condition)
    proof = evidence["forcing"][0]
    wager = _wager(proof)
    forcing = Forcing(setting, goal, wager)
    if (
        is_exact(claim)
        and are_short([goal.value, *wager.values()])
        and proof["price"] == goal.sign * goal.value
    ):
        yield from _forced(setting, forcing, proof)
        possible = (
            "" if goal.condition is None else words(", where $@ > 0$", goal.given().prevision)
        )
        yield say("Equality holds for @@.", setting.mixture(evidence["mixture"]), possible)
        yield concluded(goal, claim)
        return
    yield from setting.written_out([*goal.parts(), *setting.assessed(wager)])
    is_small = setting.categories.size == 2 and setting.length <= HIGHEST_DEGREE
    extreme = _extreme(goal) if is_small and not wager else None
    if extreme is not None and agrees(extreme.value, claim) and _is_member(setting, extreme.point):
        yield say(
            "No mixture is more extreme than its parts, so we seek the @ value of $@$ for"
            " independent draws.",
            LEAST[goal.sign],
            goal.term(),
        )
        yield from extreme.blocks(THETA, goal.term())
        if setting.items:
            yield extreme.conclusion(THETA)
            yield say("Those draws satisfy @.", setting.assessments())
        yield concluded(goal, claim, extreme.value)
    elif is_small and len(wager) == 1 and (tangent := _tangent(setting, forcing, claim)):
        yield from _by_tangent(setting, forcing, tangent)
        yield concluded(goal, claim, tangent.value)
    else:
        yield from _in_decimals(setting, forcing, proof)
        yield say(
            "That is reached, within the bracket below, by @.", setting.mixture(evidence["mixture"])
        )
        yield concluded(goal, claim)


def avoids_loss(page: Page, claim: Data, evidence: Data) -> Iterator[Block]:
    """A mixture that satisfies the assessments."""
    loss = claim["kind"].removeprefix("infinite avoids ")
    if "priors" in claim:
        yield say("The model is the lower envelope of its priors, so it avoids @.", loss)
        return
    setting = OnChances(page, claim)
    yield from setting.introduction()
    yield from setting.written_out(setting.assessed(range(len(setting.items))))
    mixture = setting.mixture(evidence["mixture"])
    is_partial = loss == "partial loss" and not setting.is_unconditional()
    possible = ", and every condition is possible" if is_partial else ""
    yield say("Under @ the assessments hold@, so they avoid @.", mixture, possible, loss)


def sure_loss(page: Page, claim: Data, evidence: Data) -> Iterator[Block]:
    """Stakes whose gain is a polynomial that is negative everywhere."""
    setting, wager = OnChances(page, claim), _wager(evidence)
    yield from setting.introduction()
    if not are_short([evidence["price"], *wager.values()]):
        yield say(
            "A positive combination of @ has an expected loss at every $<chance>$, as was checked"
            " through its Bernstein coefficients.",
            statements(setting, list(wager)),
        )
    else:
        goal = Goal.about(setting.space.constant(0), Quantity(0, 0), LOWER, evidence["price"])
        forcing = Forcing(setting, goal, wager)
        if not forcing.is_identity or len(wager) > 2:
            yield from setting.written_out(setting.assessed(wager))
            yield from _remainder(setting, forcing, evidence)
        yield say("A member of the credal set would have")
        yield chain(0, forcing.steps(), ",")
        yield say("which is impossible.")
    yield say("So the assessments incur sure loss.")


def _wager(proof: Data) -> Wager:
    return {i: stake for i, stake in enumerate(proof["stakes"]) if stake}


def _extreme(goal: Goal) -> Extreme:
    top, bottom = map(polynomials.in_first_chance, (goal.weighted, goal.weights))
    return Extreme(top, bottom, polynomials.UNIT_INTERVAL, goal.sign)


def _is_member(setting: OnChances, chance: Algebraic) -> bool:
    """Whether independent draws with this chance satisfy the assessments."""
    gains = (polynomials.in_first_chance(pair.gamble) for pair in setting.pairs)
    return not any(chance.value_of(gain) < 0 for gain in gains)


class _Tangent(NamedTuple):
    """The goal's gain at the `value`, less the `stake` times the gain of an assessment, is
    (θ - point)² times the line with these coefficients."""

    point: Algebraic
    value: Algebraic
    stake: Algebraic
    line: tuple[Algebraic, Algebraic]


def _tangent(setting: OnChances, forcing: Forcing, claim: Data) -> _Tangent | None:
    """The exact argument, if the bound is reached where the one assessment is just met."""
    goal, (position,) = forcing.goal, forcing.wager
    own, gain = map(polynomials.in_first_chance, (goal.weighted, setting.pairs[position].gamble))
    if goal.condition is not None or not setting.is_unconditional():
        return None
    if gain.degree() < 1 or max(own.degree(), gain.degree()) > 3:
        return None
    for point in real_roots(gain):
        value, slope = point.value_of(own), point.value_of(gain.derivative())
        if not (0 < point < 1 and slope and agrees(value, claim) and is_shown_exactly(point)):
            continue
        if not _is_member(setting, point):
            continue
        stake = point.value_of(own.derivative()) * goal.sign / slope
        square, cube = (
            -(stake * as_fraction(gain[k])) + as_fraction(own[k]) * goal.sign for k in (2, 3)
        )
        constant = square + cube * point * 2
        if not any(x < 0 for x in (stake, constant, constant + cube)):
            return _Tangent(point, value, stake, (constant, cube))
    return None


def _by_tangent(setting: OnChances, forcing: Forcing, tangent: _Tangent) -> Iterator[Block]:
    goal, (premise,) = forcing.goal, forcing.premises
    yield say(
        r"Independent draws with the chance $<chance>_0 = @$ just meet @, and give $@$ the value"
        r" $\mu = @$. No"
        " member gives @, because",
        *(
            shown(tangent.point),
            premise.statement,
            goal.term(),
            shown(tangent.value),
            LESS[goal.sign],
        ),
    )

    def gain(sign: int, payoff: Inline, price: Inline) -> Inline:
        return math("@ - @", payoff, price) if sign == LOWER else math("@ - @", price, payoff)

    own = gain(goal.sign, setting.at_outcome(goal.quantity), math(r"\mu"))
    staked = gain(premise.sign, setting.at_outcome(premise.quantity), premise.price)
    constant, slope = tangent.line
    line = math("(@ + (@)<chance>)", shown(constant), shown(slope)) if slope else math("c")
    square = math("@(<chance> - <chance>_0)^2", line)
    yield chain(
        math(r"@ - \lambda@", own, bracketed(staked)),
        [(EQUALS, [square]), (BEYOND[LOWER], [0])],
        ",",
    )
    constants = [math(r"\lambda = @", shown(tangent.stake))]
    constants += [] if slope else [math("c = @", shown(constant))]
    yield say(
        r"with @. The mean of the large bracket is at least $0$, so $@ @ \mu$.",
        *(in_words(constants), goal.term(), BEYOND[goal.sign]),
    )


def _in_decimals(setting: OnChances, forcing: Forcing, proof: Data) -> Iterator[Block]:
    """The usual chain, whose coefficients come from a numerical search. They are rounded, and the
    constant gives way by as much as that can cost."""
    sign = forcing.goal.sign
    beyond, outwards = BEYOND[sign], floor if sign == LOWER else ceil
    factors, constant = [round(x, 4) for x in forcing.factors], forcing.constant
    for exact, near, (_, values) in zip(forcing.factors, factors, setting.assessed(forcing.wager)):
        constant += sign * (values * (exact - near) * sign).min()
    constant = Fraction(outwards(constant * 10**4), 10**4)
    parts = (math(r"\,@", setting.at_outcome(x.quantity)) for x in forcing.premises)
    polynomial = notation.summands(
        (1 if x > 0 else -1, [decimal(abs(x)), part])
        for x, part in [*zip(factors, parts), (constant, "")]
        if x
    )
    yield say("A numerical search gives, to four places,")
    goal = forcing.goal
    left = forcing.left if goal.condition is None else goal.called_off(math(r"\mu"))
    price = "" if goal.condition is None else words(r"with $\mu \approx @$ ", decimal(goal.value))
    yield chain(setting.at_outcome(left), [(beyond, polynomial)], ".")
    yield say(
        "The Bernstein coefficients on @ show that this holds @for all $<chance>$. So every @ has"
        " $@ @ @$, by the unrounded coefficients.",
        *(polynomials.parts_in_words(proof["subdivision"]), price, setting.page.members()),
        *(goal.term(), beyond, decimal(goal.value, outwards)),
    )


def _forced(setting: OnChances, forcing: Forcing, proof: Data) -> Iterator[Block]:
    goal = forcing.goal
    if not forcing.is_plain():
        own = lifted(goal.gain() * goal.sign + forcing.target, setting.length)
        assessed = setting.assessed(forcing.wager)
        yield from setting.written_out([(forcing.left, own), *assessed])
        yield from _remainder(setting, forcing, proof)
    yield say("@ @ has", "Every" if forcing.is_plain() else "Thus every", setting.page.members())
    yield chain(forcing.left.prevision, forcing.steps(), ".")


def _remainder(setting: OnChances, forcing: Forcing, proof: Data) -> Iterator[Block]:
    """The difference of the two sides of the chain, and why it is nowhere negative."""
    at, sign = setting.at_outcome, forcing.goal.sign
    own = [] if forcing.left.payoff == 0 else [(Fraction(sign), at(forcing.left))]
    assessed = [(-sign * k, at(x.quantity)) for k, x in zip(forcing.factors, forcing.premises)]
    terms: list[tuple[Fraction, Inline | None]] = [
        *own,
        *assessed,
        (-sign * forcing.constant, None),
    ]
    difference = notation.combination(sorted(terms, key=lambda term: term[0] <= 0))
    if forcing.is_identity:
        yield say("So $@ = 0$ for all $<chance>$.", difference)
        return
    yield say("Let $r(<chance>) = @$.", difference)
    yield from polynomials.never_negative(setting.categories, forcing.slack, proof["subdivision"])
