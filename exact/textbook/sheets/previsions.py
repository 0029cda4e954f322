"""Problems on natural extension and on conditioning."""

from __future__ import annotations

from dataclasses import replace
from fractions import Fraction
from math import floor
from typing import cast

from exact.core import notation
from exact.core.display import Block, Inline, listed
from exact.core.gambles import Gamble
from exact.core.products import ProductSpace
from exact.core.symbols import math, words
from exact.core.terms import P
from exact.models import RULES
from exact.previsions.lower_previsions import LowerPrevision
from exact.textbook import wording
from exact.textbook.sheets import phrases
from exact.textbook.sheets.problems import (
    Answer,
    Draft,
    Form,
    Problem,
    assessments_used,
    coherent,
    explained,
    require,
)
from exact.textbook.sheets.stories import PAIR, Need
from exact.textbook.solutions.prose import say


def one_prevision(draft: Draft) -> Problem:
    """The lower or the upper prevision of a gamble, which takes several assessments."""
    model, gamble = draft.model(), draft.gamble("f")
    side, bound = draft.any_bound(model, gamble)
    draft.require_simple_proof(bound, fewest_assessments=2)
    asked = phrases.extension(side, gamble)
    ask = say("Find the natural extension @.", asked)
    question = [*draft.assesses(coherent(model)), phrases.pays(gamble), ask]
    return explained(question, Answer.of((asked, bound.value)), bound)


def two_prices(draft: Draft) -> Problem:
    """The buying and the selling price of a gamble."""
    gamble = draft.gamble("f")
    ask = "By natural extension, up to what price should @ buy it, and down to what price sell it?"
    problem = _both_bounds(draft, gamble, phrases.pays(gamble), say(ask, draft.person))
    prices = say("These are the limits of the buying and of the selling prices.")
    return replace(problem, solution=[*problem.solution, prices])


def another_event(draft: Draft) -> Problem:
    """The lower and the upper probability of an event that is not assessed."""
    event = draft.event("A")
    ask = "Find the lower and upper probability of @ by natural extension."
    return _both_bounds(draft, event, say(ask, phrases.defined(event)))


def worth_buying(draft: Draft) -> Problem:
    """Whether a price close to the lower prevision is below it."""
    model, gamble = draft.model(), draft.gamble("f", 0, 12)
    bound = model.certify_lower(gamble)
    draft.require_simple_proof(bound, fewest_assessments=2)
    price = floor(bound.value) if draft.verdict else floor(bound.value) + 1
    require(price != bound.value and gamble.min() < price < gamble.max())
    ask = say("Do the assessments commit @ to buying it for @?", draft.person, price)
    question = [*draft.assesses(coherent(model)), phrases.pays(gamble), ask]
    ending = ("below", "commit") if draft.verdict else ("above", "do not commit")
    conclusion = say(
        "The price @ is @ that, so the assessments @ @ to buying.", price, *ending, draft.person
    )
    return explained(question, Answer.yes_or_no(draft.verdict), bound, after=[conclusion])


def conditional_probability(draft: Draft) -> Problem:
    """The generalised Bayes rule, for an event."""
    event = draft.event("A")
    return _generalised_bayes(draft, event, words("probability of @", phrases.defined(event)))


def conditional_prevision(draft: Draft) -> Problem:
    """The generalised Bayes rule, for a gamble."""
    gamble = draft.gamble("f")
    return _generalised_bayes(
        draft, gamble, words("prevision of @", notation.gamble(gamble)), phrases.pays(gamble)
    )


def two_rules(draft: Draft) -> Problem:
    """A condition of lower probability zero, on which natural and regular extension differ."""
    dice, space = draft.dice, draft.space
    *inside, outside = dice.some_of(space.singletons(), dice.between(3, space.size))
    given = inside[0].union(*inside[1:]).named(draft.letter("B"))
    assessments = [
        P(inside[0]) >= dice.between(1, 4) * P(inside[1]),
        P(outside) >= dice.chance(draft.denominator),
    ]
    if draft.level.step == 2:
        assessments.append(dice.comparison(space))
    model, gamble = LowerPrevision(space, assessments), draft.gamble("f")
    null = model.certify_lower(given)
    require(null.value == 0 and model.upper(given) > 0)
    natural, regular = (model.certify_lower(gamble, given, rule) for rule in RULES)
    require(natural.value != regular.value)
    draft.require_simple(regular.value)
    ask = say(
        "Find its lower prevision given @ by natural extension and by regular extension."
        " Why do they differ?",
        phrases.defined(given),
    )
    question = [*draft.assesses(assessments), phrases.pays(gamble), ask]
    answer = Answer.of(("Natural extension", natural.value), ("Regular extension", regular.value))
    problem = explained(question, answer, natural, regular)
    problem.certificates = [null, natural, regular]
    return problem


def dilation(draft: Draft) -> Problem:
    """Two events of known probability, whose dependence is known only within bounds."""
    space = cast(ProductSpace, draft.space)
    (first, (seen_value, _)), (second, (value, _)) = space.variables.items()
    seen, event = space.where({first: seen_value}), space.where({second: value})
    seen, event, both = seen.named("B"), event.named("A"), (seen & event).named("A and B")
    chances = [draft.dice.chance(draft.denominator) for _ in range(2)]
    least, most = max(sum(chances) - 1, 0), min(chances)
    joints = [Fraction(k, 2 * draft.denominator) for k in range(2 * draft.denominator)]
    low, high = sorted(draft.dice.some_of([x for x in joints if least <= x <= most], 2))
    require(low > 0 and (low < chances[0] * chances[1] < high) == draft.verdict)
    assessments = [P(event) == chances[0], P(seen) == chances[1], P(both).between(low, high)]
    verdict = LowerPrevision(space, assessments).dilates(event, [seen, wording.complement(seen)])
    draft.require_simple(*(x for interval in verdict.witness.values() for x in interval))
    names = second, str(value), first, str(seen_value)
    story = say(
        "@ Let $A$ be the event that @ is @, and $B$ that @ is @.", draft.story.text, *names
    )
    ask = say(
        "Does the partition @ dilate $A$?", notation.braces([math("B"), math("B<complement>")])
    )
    cells = [math(f"{a} \\cap {b}") for b in ("B", "B<complement>") for a in ("A", "A<complement>")]
    order = say(
        "We list the masses of @, which $<prevision>(@)$ determines.", listed(cells), cells[0]
    )
    question = [*draft.assesses(assessments, story), ask]
    return explained(question, Answer.yes_or_no(verdict), verdict, before=[order])


def _both_bounds(draft: Draft, gamble: Gamble, *ask: Block) -> Problem:
    """On three outcomes, two assessments seldom bound anything else on both sides."""
    model = draft.model()
    require(all(x.gamble not in (gamble, 1 - gamble) for x in model.assessments))
    fewest = 1 if draft.space.size > 3 else 0
    low = model.certify_lower(gamble)
    draft.require_simple_proof(low, fewest)
    high = model.certify_upper(gamble)
    draft.require_simple_proof(high, fewest if assessments_used(low) >= 2 else 2)
    require(low.value < high.value)
    question = [*draft.assesses(coherent(model)), *ask]
    return explained(question, Answer.interval(low, high), low, high)


def _generalised_bayes(draft: Draft, gamble: Gamble, subject: Inline, *before: Block) -> Problem:
    given = draft.event("B")
    require(gamble.min(given) < gamble.max(given))
    model = draft.model()
    require(model.lower(given) > 0)
    side, bound = draft.any_bound(model, gamble, given)
    draft.require_simple(bound.value)
    ask = say("Find the @ @ given @.", side, subject, phrases.defined(given))
    answer = Answer.of((phrases.extension(side, gamble, given), bound.value))
    return explained([*draft.assesses(coherent(model)), *before, ask], answer, bound)


NATURAL_EXTENSION = [Form(one_prevision), Form(two_prices), Form(another_event), Form(worth_buying)]
CONDITIONING = [
    Form(conditional_probability),
    Form(conditional_prevision),
    Form(two_rules),
    Form(dilation, Need((PAIR,), (4,))),
]
