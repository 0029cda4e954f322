"""Problems on the imprecise Dirichlet model."""

from __future__ import annotations

from fractions import Fraction

from exact.core import notation
from exact.core.certificates import Certificate
from exact.core.display import Block
from exact.core.gambles import Gamble
from exact.core.symbols import math
from exact.exchangeability import ImpreciseDirichlet
from exact.textbook import wording
from exact.textbook.sheets import phrases
from exact.textbook.sheets.problems import Answer, Draft, Form, Problem, explained, require
from exact.textbook.sheets.stories import MAX_NAMES, TRIALS, Need
from exact.textbook.solutions.prose import equations, fraction, say


class Sample:
    """The counts that are observed, the strength of the model, and one category to ask about."""

    def __init__(self, draft: Draft, strongest: int = 2) -> None:
        dice, space = draft.dice, draft.space
        self.draft, self.strength = draft, dice.between(1, strongest + draft.level.step)
        self.counts = {x: dice.between(0, 6 + 3 * draft.level.step) for x in space}
        self.category = dice.one_of(space.outcomes)
        self.event, self.name = space.event([self.category]), str(self.category)
        require(any(self.counts.values()))

    def numbers(self) -> tuple[int, int, int]:
        """The count m of the category, the number n of results, and the strength s."""
        return self.counts[self.category], sum(self.counts.values()), self.strength

    def bounds(self, gamble: Gamble, more: int = 0) -> list[Certificate]:
        """The lower and upper prevision, after so many more results in the category."""
        counts = self.counts | {self.category: self.counts[self.category] + more}
        model = ImpreciseDirichlet(self.draft.space, self.strength).observe(counts)
        return [model.certify_lower(gamble), model.certify_upper(gamble)]

    def question(self, *ask: Block, shows_strength: bool = True) -> list[Block]:
        """The story and the counts, and then what is asked."""
        strength = [" with ", math("s = @", self.strength)] if shows_strength else ""
        return [
            say("@ These are the results so far.", self.draft.story.text),
            phrases.table(
                ["Result", *wording.labels(self.draft.space)], ["Count", *self.counts.values()]
            ),
            say("@ uses the imprecise Dirichlet model@.", self.draft.person, strength),
            *ask,
        ]


def next_result(draft: Draft) -> Problem:
    """The predictive bounds of a category."""
    sample = Sample(draft)
    bounds = sample.bounds(sample.event)
    ask = say("Find the lower and upper probability that the next result is @.", sample.name)
    return explained(sample.question(ask), Answer.interval(*bounds), *bounds)


def next_gamble(draft: Draft) -> Problem:
    """The predictive bounds of a gamble."""
    sample, gamble = Sample(draft), draft.gamble("f")
    require(gamble.min() < gamble.max())
    bounds, ask = sample.bounds(gamble), say("Find its lower and upper prevision.")
    question = sample.question(phrases.pays(gamble, " on the next result"), ask)
    return explained(question, Answer.interval(*bounds), *bounds)


def next_two(draft: Draft) -> Problem:
    """The predictive bounds of a category twice in a row."""
    sample = Sample(draft)
    m, n, s = sample.numbers()
    require(n + s <= 9 + 5 * draft.level.step)
    low, high = sample.bounds((draft.space**2).event([(sample.category, sample.category)]))
    ask = "Find the lower and upper probability that the next two results are both @."
    prior = "After $m = @$ such results in $n = @$, the Dirichlet prior with mean $t$ for @ gives"
    general = [fraction(math(f"m{k} + st"), math(f"n{k} + s")) for k in ("", " + 1")]
    tops = (notation.combination([(m + k, None), (s, math("t"))]) for k in (0, 1))
    here = [fraction(top, n + k + s) for k, top in enumerate(tops)]
    limits = (
        "This increases with $t$, so the bounds are its limits at $0$ and $1$, which are @ and @."
    )
    solution = [
        say(prior, m, n, sample.name),
        equations([math(r"@ \cdot @ = @ \cdot @", *general, *here)], "."),
        say(limits, low.value, high.value),
    ]
    question = sample.question(say(ask, sample.name))
    return Problem(question, Answer.interval(low, high), solution, [low, high])


def unknown_strength(draft: Draft) -> Problem:
    """The strength, from one predictive bound."""
    sample = Sample(draft, strongest=5)
    m, n, s = sample.numbers()
    low, high = sample.bounds(sample.event)
    side, bound, more = ("lower", low, "") if 2 * m > n else ("upper", high, " + s")
    ask = "The @ probability that the next result is @ comes out as @. Find the strength $s$."
    general = fraction(math(f"m{more}"), math("n + s"))
    here = fraction(math(f"@{more}", m), math("@ + s", n))
    solution = [
        say("After $m$ such results in $n$, the @ probability is", side),
        equations([math("@ = @ = @", general, here, bound.value)], "."),
        say("Hence $s = @$.", s),
    ]
    question = sample.question(say(ask, side, sample.name, bound.value), shows_strength=False)
    return Problem(question, Answer.of((math("s"), s)), solution, [bound])


def further_results(draft: Draft) -> Problem:
    """How many more results it takes for the imprecision to fall below a limit."""
    sample, limit = Sample(draft), Fraction(1, draft.dice.one_of([5, 8, 10, 12, 20, 25, 50]))
    _, n, s = sample.numbers()
    more = s * limit.denominator - s - n
    require(more >= 2)
    ask = say(
        "How many more results are needed before the lower and upper probability that the"
        " next is @ differ by at most @?",
        sample.name,
        limit,
    )
    solution = [
        say("After $n$ results, whatever they are, the two bounds differ by $s/(n + s)$."),
        say(r"With $s = @$ this is at most @ exactly if $n \geq @$.", s, limit, n + more),
        say("There are @ so far, so it takes @ more.", n, more),
    ]
    certificates = [x for k in (more - 1, more) for x in sample.bounds(sample.event, k)]
    answer = Answer.of(("Further results", more))
    return Problem(sample.question(ask), answer, solution, certificates)


FORMS = [
    Form(make, Need((TRIALS,), range(2, MAX_NAMES + 1)))
    for make in (next_result, next_gamble, next_two, unknown_strength, further_results)
]
