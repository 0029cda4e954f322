"""Problems on choosing among options."""

from __future__ import annotations

from collections.abc import Hashable, Sequence

from exact.core import notation
from exact.core.display import Block
from exact.core.gambles import Gamble
from exact.core.terms import P
from exact.decisions import decide, optimal
from exact.previsions.lower_previsions import LowerPrevision
from exact.textbook import wording
from exact.textbook.sheets import phrases
from exact.textbook.sheets.problems import Answer, Draft, Form, Problem, explained, require
from exact.textbook.sheets.stories import DECISION, MAX_NAMES, Need
from exact.textbook.solutions.prose import say

NAMES = {
    "gamma-maximin": "Γ-maximin",
    "gamma-maximax": "Γ-maximax",
    "interval-dominance": "interval dominance",
    "maximality": "maximality",
    "e-admissibility": "E-admissibility",
}


class Choice:
    """A model, and options whose first payoff falls as the second rises, so that none is better
    than another at every outcome."""

    def __init__(self, draft: Draft) -> None:
        dice, space, names = draft.dice, draft.space, draft.story.options
        columns = [dice.some_of(range(13), len(names)) for _ in space]
        columns[:2] = sorted(columns[0], reverse=True), sorted(columns[1])
        rows = zip(names, dice.shuffled(list(zip(*columns))))
        self.options: dict[Hashable, Gamble] = {x: space.gamble(row, x) for x, row in rows}
        if space.size == 2:
            low, high = sorted(dice.chance(draft.denominator) for _ in range(2))
            require(low < high)
            assessments = [P(space.singletons()[0]).between(low, high)]
        else:
            *lows, _ = draft.shares(space.size + 1)
            assessments = [P(outcome) >= low for outcome, low in zip(space.singletons(), lows)]
        self.draft, self.model = draft, LowerPrevision(space, assessments)

    def kept(self, criterion: str) -> list[Hashable]:
        """The optimal options."""
        return optimal(self.model, self.options, criterion)

    def answer(self, kept: list[Hashable]) -> Answer:
        """Some of the options."""
        return Answer.among(self.draft.story.options, list(map(str, kept)))

    def problem(
        self, ask: str, answer: Answer, *criteria: str, after: Sequence[Block] = ()
    ) -> Problem:
        """The problem that these criteria solve."""
        labels = wording.labels(self.model.space)
        rows = zip(labels, *self.options.values())
        question = [
            *self.draft.assesses(self.model.assessments),
            say("The options have these payoffs."),
            phrases.table(["Outcome", *map(notation.name, self.draft.story.options)], *rows),
            say("@", ask),
        ]
        decisions = (decide(self.model, self.options, criterion) for criterion in criteria)
        return explained(question, answer, *decisions, after=after)


def best_option(draft: Draft) -> Problem:
    """The one best option of a pessimist or of an optimist, who disagree."""
    choice = Choice(draft)
    criterion, other = draft.dice.shuffled(["gamma-maximin", "gamma-maximax"])
    kept = choice.kept(criterion)
    require(len(kept) == 1 and kept != choice.kept(other))
    ask = f"Which option is optimal by {NAMES[criterion]}?"
    return choice.problem(ask, choice.answer(kept), criterion)


def optimal_options(draft: Draft) -> Problem:
    """A criterion that keeps several options, and not all."""
    choice = Choice(draft)
    criterion = draft.dice.one_of(["interval-dominance", "maximality", "e-admissibility"])
    kept = choice.kept(criterion)
    require(1 < len(kept) < len(choice.options))
    ask = f"Which options are optimal by {NAMES[criterion]}?"
    return choice.problem(ask, choice.answer(kept), criterion)


def two_criteria(draft: Draft) -> Problem:
    """Whether some maximal option is not E-admissible."""
    choice = Choice(draft)
    maximal = choice.kept("maximality")
    require(len(maximal) >= 3 and (maximal == choice.kept("e-admissibility")) == draft.verdict)
    ask = "Is every maximal option also E-admissible?"
    ending = "So every" if draft.verdict else "So not every"
    answer, after = (
        Answer.yes_or_no(draft.verdict),
        [say("@ maximal option is E-admissible.", ending)],
    )
    return choice.problem(ask, answer, "maximality", "e-admissibility", after=after)


FORMS = [
    Form(make, Need((DECISION,), range(2, MAX_NAMES + 1)))
    for make in (best_option, optimal_options, two_criteria)
]
