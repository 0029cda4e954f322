"""Problems on sure loss and on coherence."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from math import ceil, floor

from exact.core import notation
from exact.core.assessments import Assessment
from exact.core.certificates import Certificate
from exact.core.display import Block, Inline
from exact.core.gambles import Event
from exact.core.symbols import math, words
from exact.core.terms import E, P
from exact.previsions.lower_previsions import LowerPrevision
from exact.textbook import wording
from exact.textbook.sheets import phrases
from exact.textbook.sheets.problems import (
    Answer,
    Draft,
    Form,
    Problem,
    Unsuitable,
    assessments_used,
    certificates_of,
    coherent,
    explained,
    require,
)
from exact.textbook.sheets.stories import CONTEST, SEVERAL, Need
from exact.textbook.solutions.prose import say

ODDS = [(1, 1), (2, 1), (3, 1), (4, 1), (5, 1), (9, 1), (3, 2), (1, 2), (7, 1), (7, 3), (11, 1)]


def loss_on_events(draft: Draft) -> Problem:
    """Bounds that only just incur sure loss, or only just avoid it."""
    assessments, event, upper = _implied(draft)
    units = floor(upper.value * draft.denominator)
    price = Fraction(units if draft.verdict else units + 1, draft.denominator)
    require(0 < price < 1)
    last = draft.dice.one_of([P(event) >= price, P(~event) <= 1 - price])
    return _loss_problem(draft, [*assessments, last])


def loss_with_gamble(draft: Draft) -> Problem:
    """The same, where one price is for a gamble."""
    assessments = draft.bounds(draft.events(2 if draft.level.step < 2 else 3))
    gamble = draft.gamble("f")
    upper = LowerPrevision(draft.space, assessments).certify_upper(gamble)
    price = floor(upper.value) if draft.verdict else floor(upper.value) + 1
    require(assessments_used(upper) >= 2 and gamble.min() < price < gamble.max())
    return _loss_problem(draft, [E(gamble) >= price, *assessments], phrases.pays(gamble))


def bookmaker(draft: Draft) -> Problem:
    """Odds against each outcome, whose prices sum to nearly 1."""
    odds = [draft.dice.one_of(ODDS) for _ in draft.space]
    prices = [Fraction(stake, gain + stake) for gain, stake in odds]
    total = sum(prices, Fraction(0))
    require((total < 1) == draft.verdict and abs(total - 1) <= Fraction(1, 5))
    draft.require_simple(total)
    assessments = [P(outcome) <= price for outcome, price in zip(draft.space.singletons(), prices)]
    verdict = LowerPrevision(draft.space, assessments).avoids_sure_loss()
    quoted = [words("@ to @", gain, stake) for gain, stake in odds]
    question = [
        draft.opening(),
        say("A bookmaker takes any stake at these odds."),
        phrases.table(["Outcome", *wording.labels(draft.space)], ["Odds against", *quoted]),
        say("Can a gambler place bets that make a profit whatever happens?"),
    ]
    meaning = say(
        "Odds of $a$ to $b$ against an outcome give it the upper probability $b/(a + b)$."
        " So the bookmaker assesses"
    )
    conclusion = "No gambler is sure of a profit." if verdict else "That is the gambler’s profit."
    before, after = [meaning, phrases.displayed(assessments)], [say(conclusion)]
    return explained(question, Answer.yes_or_no(not verdict), verdict, before=before, after=after)


def highest_price(draft: Draft) -> Problem:
    """How high a further lower probability may be."""
    assessments, event, upper = _implied(draft)
    ask = say(
        "What is the largest $x$ for which $@ = x$ can be added without incurring sure loss?",
        notation.prevision(event, symbol="lower"),
    )
    reason = say(
        "Assessments avoid sure loss exactly if some mass function satisfies them all, so the"
        " largest $x$ is @.",
        phrases.extension("upper", event),
    )
    answer = Answer.of((math("x"), upper.value))
    return explained([*draft.assesses(assessments), ask], answer, upper, before=[reason])


def coherent_or_not(draft: Draft) -> Problem:
    """Bounds of which one is at, or just beyond, what the others imply."""
    assessments = _with_last_bound(draft, is_loose=not draft.verdict)
    model = LowerPrevision(draft.space, assessments)
    verdict = model.is_coherent()
    require(bool(verdict) == draft.verdict and model.avoids_sure_loss())
    question = [*draft.assesses(assessments), say("Are these assessments coherent?")]
    return explained(question, Answer.yes_or_no(verdict), verdict)


def correction(draft: Draft) -> Problem:
    """Bounds that avoid sure loss, one of which the others tighten."""
    assessments = _with_last_bound(draft, is_loose=True)
    ask = say("Show that these assessments avoid sure loss but are not coherent, and correct them.")
    return _correction_problem(draft, assessments, [*draft.assesses(assessments), ask])


def unreachable_intervals(draft: Draft) -> Problem:
    """An interval for each outcome, with one end that no mass function reaches."""
    unit, masses = Fraction(1, draft.denominator), list(draft.masses())
    lows = [max(mass - unit * draft.dice.between(0, 1), Fraction(0)) for mass in masses]
    highs = [mass + unit * draft.dice.between(0, 3) for mass in masses]
    widths = [high - low for low, high in zip(lows, highs)]
    require(max(highs) < 1 and min(widths) > 0)
    # An end is out of reach if the other outcomes cannot make up for the width of its interval.
    slacks = 1 - sum(lows), sum(highs) - 1
    require(sum(width > slack for width in widths for slack in slacks) == 1)
    assessments = [P(x).between(*ends) for x, *ends in zip(draft.space.singletons(), lows, highs)]
    rows: list[list[Inline]] = [["Lower probability", *lows], ["Upper probability", *highs]]
    question = [
        draft.opening(),
        say("@ gives an interval for each outcome.", draft.person),
        phrases.table(["Outcome", *wording.labels(draft.space)], *rows),
        say("One of these bounds cannot be attained. Find it, and correct it."),
    ]
    return _correction_problem(draft, assessments, question)


def _implied(draft: Draft) -> tuple[Sequence[Assessment], Event, Certificate]:
    """Coherent assessments, another event, and the upper probability that they imply for it.

    The higher the level, the more assessments it takes to find that bound.
    """
    count = min(2 if draft.level.step < 2 else 3, draft.space.size - 1)
    events = draft.events(min(count + 4, 2 ** (draft.space.size - 1) - 1))
    assessments = draft.bounds(events[:count])
    model = LowerPrevision(draft.space, assessments)
    for event in events[count:]:
        upper = model.certify_upper(event)
        if 0 < upper.value < 1 and assessments_used(upper) >= min(draft.level.step + 1, count):
            draft.require_simple(upper.value)
            return coherent(model), event, upper
    raise Unsuitable


def _with_last_bound(draft: Draft, is_loose: bool) -> list[Assessment]:
    assessments, event, upper = _implied(draft)
    units = ceil(upper.value * draft.denominator)
    units += draft.dice.between(1, 2) if is_loose else -draft.dice.between(0, 1)
    price = Fraction(units, draft.denominator)
    require(0 < price < 1)
    last = draft.dice.one_of([P(event) <= price, P(~event) >= 1 - price])
    return draft.dice.shuffled([*assessments, last])


def _loss_problem(draft: Draft, drawn: Sequence[Assessment], *more: Block) -> Problem:
    assessments = draft.dice.shuffled(drawn)
    verdict = LowerPrevision(draft.space, assessments).avoids_sure_loss()
    require(bool(verdict) == draft.verdict)
    ask = say("Do these assessments avoid sure loss?")
    question = [*draft.assesses(assessments, draft.opening(), *more), ask]
    return explained(question, Answer.yes_or_no(verdict), verdict)


def _correction_problem(
    draft: Draft, assessments: Sequence[Assessment], question: Sequence[Block]
) -> Problem:
    model = LowerPrevision(draft.space, assessments)
    avoids_loss, verdict = model.avoids_sure_loss(), model.is_coherent()
    require(avoids_loss and not verdict and len(verdict.witness) == 1)
    bound, price = verdict.witness[0]
    draft.require_simple(price)
    problem = explained(question, Answer(phrases.bound(bound._replace(price=price))), verdict)
    corrected = model.natural_extension().is_coherent()
    problem.certificates = certificates_of(avoids_loss, verdict, corrected)
    return problem


SURE_LOSS = [
    Form(loss_on_events),
    Form(loss_with_gamble),
    Form(bookmaker, Need((CONTEST,), SEVERAL)),
    Form(highest_price),
]
COHERENCE = [Form(coherent_or_not), Form(correction), Form(unreachable_intervals)]
