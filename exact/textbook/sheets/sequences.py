"""Problems on finite exchangeability and on the imprecise Dirichlet model."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from exact.core import notation
from exact.core.assessments import Assessment
from exact.core.certificates import Certificate
from exact.core.display import Block, Inline, Paragraph, Table, listed
from exact.core.gambles import Event, Gamble
from exact.core.symbols import math, words
from exact.core.terms import P
from exact.exchangeability import Exchangeable, ImpreciseDirichlet
from exact.models import Model
from exact.textbook import wording
from exact.textbook.sheets.problems import (
    Answer,
    Draft,
    Form,
    Problem,
    certificates_of,
    certified,
    is_informative,
    numbers_of,
)
from exact.textbook.sheets.stories import MAX_NAMES, TRIALS, TWO_CATEGORIES, Need
from exact.textbook.solutions import explain

CATEGORIES = Need((TRIALS,), range(2, MAX_NAMES + 1))


class Pattern(NamedTuple):
    """An event about the first few results, and a clause that describes it."""

    event: Event
    words: Inline


def patterns(draft: Draft) -> list[Pattern]:
    """Events on two categories. That the first two results differ comes first."""
    space = draft.space
    a, b = draft.dice.shuffled(space.outcomes)
    two, three = space**2, space**3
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


def introduced(draft: Draft, length: Inline, first: Pattern, second: Pattern) -> Inline:
    """The story, the judgement of exchangeability, and the events A and B."""
    return words(
        "@@ Let $A$ be the event that @, and $B$ that @. @ assesses",
        _each_result(draft),
        length,
        first.words,
        second.words,
        draft.person,
    )


def exchangeable_bound(draft: Draft) -> Problem | None:
    """A bound on one event, from a bound on another."""
    assessed, asked = draft.dice.some_of(patterns(draft), 2)
    length, event = 3 + draft.level.step + draft.dice.between(0, 1), asked.event.named("B")
    assessments = draft.bounds([assessed.event.named("A")])
    model = Exchangeable(draft.space, length, assessments)
    if not model.avoids_sure_loss():
        return None
    side = draft.dice.one_of(["lower", "upper"])
    bound = certified(model, side, event)
    if not is_informative(bound, event) or not draft.is_simple(bound.value):
        return None
    if bound.value == Exchangeable(draft.space, length).upper(event):
        return None
    term = wording.extension(side, event)
    lead = introduced(draft, words("There are @ exchangeable results.", length), assessed, asked)
    return Problem(
        [Paragraph(lead), wording.displayed(assessments), Paragraph(words("Find @.", term))],
        Answer.of((term, bound.value)),
        explain(bound).blocks,
        [bound],
        (side, numbers_of(assessments, event, [length])),
    )


def longest_sequence(draft: Draft) -> Problem | None:
    """Assessments that N exchangeable results can satisfy, and N + 1 cannot."""
    length = draft.dice.between(2 + min(draft.level.step, 1), 4 + draft.level.step)
    found = _reaching(draft, length)
    if found is None:
        return None
    assessments, question = found
    lengths = length, length + 1
    verdicts = [Exchangeable(draft.space, n, assessments).avoids_sure_loss() for n in lengths]
    ask = ["For how many exchangeable results, at most, do these assessments avoid sure loss?"]
    longer = (
        "Any longer exchangeable sequence would begin with one of length @, so the answer is @."
    )
    solution = [
        *explain(*verdicts).blocks,
        Paragraph(words(longer, length + 1, length)),
    ]
    return Problem(
        [*question, Paragraph(ask)],
        Answer.of(("Number of results", length)),
        solution,
        certificates_of(*verdicts),
        numbers_of(assessments),
    )


def extendable(draft: Draft) -> Problem | None:
    """The same, asked of one length."""
    length = draft.dice.between(3, 4 + draft.level.step)
    found = _reaching(draft, length if draft.verdict else length - 1)
    if found is None:
        return None
    assessments, question = found
    verdict = Exchangeable(draft.space, length, assessments).avoids_sure_loss()
    ask = words("Do these assessments avoid sure loss if there are @ exchangeable results?", length)
    return Problem(
        [*question, Paragraph(ask)],
        Answer.yes_or_no(verdict),
        explain(verdict).blocks,
        certificates_of(verdict),
        numbers_of(assessments, [length]),
    )


def _reaching(draft: Draft, length: int) -> tuple[list[Assessment], list[Block]] | None:
    """A price between the upper probabilities at two lengths can be met at the shorter alone."""
    differ, *others = patterns(draft)
    other, event = draft.dice.one_of(others[:2]), differ.event.named("A")
    (bound,) = draft.bounds([other.event.named("B")])
    high, low = (Exchangeable(draft.space, n, [bound]).upper(event) for n in (length, length + 1))
    denominators = range(2, draft.level.largest_denominator + 1)
    prices = [Fraction(high * n // 1, n) for n in denominators]
    prices = sorted({price for price in prices if low < price < 1}, key=lambda x: x.denominator)
    if not prices:
        return None
    assessments = [P(event) >= draft.dice.one_of(prices[:4]), bound]
    lead = introduced(draft, "The results are exchangeable.", differ, other)
    return assessments, [Paragraph(lead), wording.displayed(assessments)]


class Sample(NamedTuple):
    """The counts that are observed, and the strength of the imprecise Dirichlet model."""

    draft: Draft
    counts: Sequence[int]
    strength: int

    @staticmethod
    def drawn(draft: Draft) -> Sample:
        """Larger at higher levels."""
        counts = [draft.dice.between(0, 6 + 3 * draft.level.step) for _ in draft.space]
        counts[draft.dice.between(0, len(counts) - 1)] += 1
        return Sample(draft, counts, draft.dice.between(1, 2 + draft.level.step))

    def bounds(self, gamble: Gamble) -> list[Certificate]:
        """The lower and upper prevision of a gamble on the next results."""
        space = self.draft.space
        model: Model = ImpreciseDirichlet(space, self.strength).observe(
            dict(zip(space, self.counts))
        )
        return [model.certify_lower(gamble), model.certify_upper(gamble)]

    def question(self, ask: Inline, shows_strength: bool = True) -> list[Block]:
        """The story and the counts, and then what is asked."""
        uses = [self.draft.person, " uses the imprecise Dirichlet model"]
        strength = [" with ", math("s = @", self.strength)] if shows_strength else ""
        return [
            Paragraph([self.draft.story.text, " These are the results so far."]),
            Table(["Result", *wording.labels(self.draft.space)], [["Count", *self.counts]]),
            Paragraph([uses, strength, ". ", ask]),
        ]

    def category(self) -> tuple[Event, str, int]:
        """Any one category: its event, its name and its count."""
        k = self.draft.dice.between(0, len(self.counts) - 1)
        space = self.draft.space
        return space.singletons()[k], str(space.outcome(k)), self.counts[k]


def next_result(draft: Draft) -> Problem:
    """The predictive bounds of a category."""
    sample = Sample.drawn(draft)
    event, name, _ = sample.category()
    low, high = sample.bounds(event)
    ask = words("Find the lower and upper probability that the next result is @.", name)
    return Problem(
        sample.question(ask),
        Answer.interval(low.value, high.value),
        explain(low, high).blocks,
        [low, high],
        numbers_of((), sample.counts, event, [sample.strength]),
    )


def next_gamble(draft: Draft) -> Problem | None:
    """The predictive bounds of a gamble."""
    sample, gamble = Sample.drawn(draft), draft.dice.gamble(draft.space).named("f")
    if gamble.min() == gamble.max():
        return None
    low, high = sample.bounds(gamble)
    ask = [wording.pays(gamble, " on the next result"), "Find its lower and upper prevision."]
    return Problem(
        sample.question(ask),
        Answer.interval(low.value, high.value),
        explain(low, high).blocks,
        [low, high],
        numbers_of((), sample.counts, gamble, [sample.strength]),
    )


def next_two(draft: Draft) -> Problem | None:
    """The predictive bounds of a category twice in a row."""
    sample = Sample.drawn(draft)
    event, name, m = sample.category()
    n, s = sum(sample.counts), sample.strength
    if n + s > 9 + 5 * draft.level.step:
        return None
    low, high = sample.bounds((draft.space**2).event([event.outcomes * 2]))
    ask = words("Find the lower and upper probability that the next two results are both @.", name)
    prior = words(
        "The Dirichlet prior with mean $t$ for @ gives, after $m = @$ such results in $n ="
        " @$, the probability",
        name,
        m,
        n,
    )
    general = [wording.over(math(f"m{k} + st"), math(f"n{k} + s")) for k in ("", " + 1")]
    tops = (notation.combination([(m + k, None), (s, math("t"))]) for k in (0, 1))
    here = [wording.over(top, n + k + s) for k, top in enumerate(tops)]
    limits = words(
        "This increases with $t$, so the bounds are its limits at $0$ and $1$, which are @ and @.",
        low.value,
        high.value,
    )
    product = wording.display(math(r"@ \cdot @ = @ \cdot @.", *general, *here))
    return Problem(
        sample.question(ask),
        Answer.interval(low.value, high.value),
        [Paragraph(prior), product, Paragraph(limits)],
        [low, high],
        (m, n, s),
    )


def unknown_strength(draft: Draft) -> Problem:
    """The strength, from one predictive bound."""
    sample = Sample.drawn(draft)
    sample = sample._replace(strength=draft.dice.between(1, 4 + 2 * draft.level.step))
    event, name, m = sample.category()
    n, s = sum(sample.counts), sample.strength
    low, high = sample.bounds(event)
    side, bound, top = ("lower", low, "m") if 2 * m > n else ("upper", high, "m + s")
    ask = words(
        "The @ probability that the next result is @ comes out as @", side, name, bound.value
    )
    general = wording.over(math(top), math("n + s"))
    here = wording.over(math(top.replace("m", "@"), m), math("@ + s", n))
    solution: list[Block] = [
        Paragraph(words("After $m$ such results in $n$, the @ probability is", side)),
        wording.display(math("@ = @ = @.", general, here, bound.value)),
        Paragraph(words("Hence $s = @$.", s)),
    ]
    question = sample.question(words("@. Find the strength $s$.", ask), shows_strength=False)
    return Problem(question, Answer.of((math("s"), s)), solution, [bound], (m, n, s))


def further_results(draft: Draft) -> Problem | None:
    """How many more results it takes for the imprecision to fall below a limit."""
    sample, limit = Sample.drawn(draft), Fraction(1, draft.dice.one_of([5, 8, 10, 12, 20, 25, 50]))
    event, name, _ = sample.category()
    n, s = sum(sample.counts), sample.strength
    more = int(s / limit) - s - n
    if more < 2:
        return None
    longer = (
        sample._replace(counts=[sample.counts[0] + k, *sample.counts[1:]]) for k in (more - 1, more)
    )
    ask = words(
        "How many more results are needed before the lower and upper probability that the"
        " next is @ differ by at most @?",
        name,
        limit,
    )
    gap = wording.over(math("s"), math("n + s"))
    text = words(
        "After $n$ results, whatever they are, the two bounds differ by @. With $s = @$"
        r" this is at most @ exactly if $n \geq @$. There are @ so far, so it takes @ more.",
        gap,
        s,
        limit,
        n + more,
        n,
        more,
    )
    return Problem(
        sample.question(ask),
        Answer.of(("Further results", more)),
        [Paragraph(text)],
        [bound for later in longer for bound in later.bounds(event)],
        (n, s, limit),
    )


def _each_result(draft: Draft) -> Inline:
    names = listed(wording.labels(draft.space), " or ")
    return words("@ Each result is @. ", draft.story.text, names)


EXCHANGEABILITY = [
    Form(make, TWO_CATEGORIES) for make in (exchangeable_bound, longest_sequence, extendable)
]
DIRICHLET = [
    Form(make, CATEGORIES)
    for make in (next_result, next_gamble, next_two, unknown_strength, further_results)
]
