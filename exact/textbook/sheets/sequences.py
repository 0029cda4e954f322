"""Problems on exchangeable sequences of two kinds of result."""

from __future__ import annotations

from fractions import Fraction
from math import floor, inf
from typing import NamedTuple

from exact.core.assessments import Assessment
from exact.core.display import Block, Inline, listed
from exact.core.errors import Undecided
from exact.core.gambles import Event
from exact.core.symbols import math, words
from exact.core.terms import P
from exact.exchangeability import Exchangeable
from exact.textbook import wording
from exact.textbook.sheets import phrases
from exact.textbook.sheets.problems import (
    Answer,
    Draft,
    Form,
    Problem,
    Unsuitable,
    explained,
    require,
)
from exact.textbook.sheets.stories import TWO_CATEGORIES
from exact.textbook.solutions.prose import say


class Pattern(NamedTuple):
    """An event about the first few results, and a clause that describes it."""

    event: Event
    words: Inline


def finite_sequence(draft: Draft) -> Problem:
    """A bound on one event, from a bound on another."""
    length = 3 + draft.level.step + draft.dice.between(0, 1)
    judgement = words("There are @ results, and they are exchangeable.", length)
    return _bound_problem(draft, length, judgement, *draft.dice.some_of(_patterns(draft), 2))


def endless_sequence(draft: Draft) -> Problem:
    """The same for infinitely many results, which is a question on polynomials."""
    differ, first, *others = _patterns(draft)
    judgement = "The results form an infinite exchangeable sequence."
    try:
        return _bound_problem(draft, inf, judgement, first, draft.dice.one_of([differ, *others]))
    except Undecided:  # the value is irrational
        raise Unsuitable from None


def longest_sequence(draft: Draft) -> Problem:
    """Assessments that N exchangeable results can satisfy, and N + 1 cannot."""
    length = draft.dice.between(2 + min(draft.level.step, 1), 4 + draft.level.step)
    assessments, question = _reaching(draft, length)
    lengths = length, length + 1
    verdicts = [Exchangeable(draft.space, n, assessments).avoids_sure_loss() for n in lengths]
    ask = say("For how many exchangeable results, at most, do these assessments avoid sure loss?")
    conclusion = say(
        "Any longer sequence begins with @ exchangeable results, so the answer is @.",
        length + 1,
        length,
    )
    answer = Answer.of(("Number of results", length))
    return explained([*question, ask], answer, *verdicts, after=[conclusion])


def extendable(draft: Draft) -> Problem:
    """The same, asked of one length."""
    length = draft.dice.between(3, max(5, 4 + draft.level.step))
    assessments, question = _reaching(draft, length if draft.verdict else length - 1)
    verdict = Exchangeable(draft.space, length, assessments).avoids_sure_loss()
    ask = say("Do these assessments avoid sure loss if there are @ exchangeable results?", length)
    return explained([*question, ask], Answer.yes_or_no(verdict), verdict)


def _patterns(draft: Draft) -> list[Pattern]:
    """That the first two results differ comes first, and then the first result."""
    a, b = draft.space.outcomes
    two, three = draft.space**2, draft.space**3
    found = [
        Pattern(two.event([(a, b), (b, a)]), "the first two results differ"),
        Pattern(two.where(X1=a), ["the first result is ", str(a)]),
        Pattern(two.event([(a, a)]), ["the first two results are both ", str(a)]),
    ]
    if draft.level.step > 0:
        once = three.event([(a, b, b), (b, a, b), (b, b, a)])
        found.append(Pattern(once, ["exactly one of the first three results is ", str(a)]))
        found.append(Pattern(three.event([(a, a, a)]), ["the first three results are ", str(a)]))
    return found


def _setting(draft: Draft, judgement: Inline, first: Pattern, second: Pattern) -> list[Block]:
    """The story, the judgement of exchangeability, and the events A and B."""
    a, b = (math(draft.letter(usual)) for usual in "AB")
    results = listed(wording.labels(draft.space), " or ")
    return [
        say("@ Each result is @. @", draft.story.text, results, judgement),
        say("Let @ be the event that @, and @ that @.", a, first.words, b, second.words),
    ]


def _bound_problem(
    draft: Draft, length: float, judgement: Inline, assessed: Pattern, asked: Pattern
) -> Problem:
    """The bound must need both the assessment and exchangeability."""
    (assessment,), event = (
        draft.bounds([assessed.event.named(draft.letter("A"))]),
        asked.event.named(draft.letter("B")),
    )
    side, bound = draft.any_bound(Exchangeable(draft.space, length, [assessment]), event)
    price = assessment.bounds()[0].price
    require(bound.value not in (price, 1 - price, Exchangeable(draft.space, length).upper(event)))
    require(bound.value.denominator <= 5 * draft.level.largest_denominator)
    term = phrases.extension(side, event)
    question = draft.assesses([assessment], *_setting(draft, judgement, assessed, asked))
    return explained([*question, say("Find @.", term)], Answer.of((term, bound.value)), bound)


def _reaching(draft: Draft, length: int) -> tuple[list[Assessment], list[Block]]:
    """A price between the upper probabilities at two lengths can be met at the shorter alone."""
    differ, *others = _patterns(draft)
    other, event = draft.dice.one_of(others[:2]), differ.event.named(draft.letter("A"))
    (bound,) = draft.bounds([other.event.named(draft.letter("B"))])
    high, low = (Exchangeable(draft.space, n, [bound]).upper(event) for n in (length, length + 1))
    below = (Fraction(floor(high * n), n) for n in range(2, draft.level.largest_denominator + 1))
    prices = [price for price in dict.fromkeys(below) if low < price < 1]
    require(prices)
    assessments = [P(event) >= draft.dice.one_of(prices[:4]), bound]
    setting = _setting(draft, "The results are exchangeable.", differ, other)
    return assessments, draft.assesses(assessments, *setting)


FORMS = [Form(make, TWO_CATEGORIES) for make in (finite_sequence, longest_sequence, extendable)]
