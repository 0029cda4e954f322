"""A problem, and the draft from which every form of question makes one.

A form draws one candidate. It returns None unless the engine confirms that the candidate is worth
setting, and that a student can work it by hand.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache
from itertools import combinations, pairwise
from typing import NamedTuple

from exact.core.assessments import Assessment
from exact.core.certificates import Certificate, Json, Verdict
from exact.core.display import Block, Displayable, Inline, Paragraph, joined, listed, plain
from exact.core.gambles import Event, Gamble, MassFunction
from exact.core.rendering import TEXT
from exact.core.spaces import Space
from exact.core.symbols import math
from exact.models import Model
from exact.textbook import wording
from exact.textbook.figures import Figure
from exact.textbook.search import Dice
from exact.textbook.sheets.stories import ONE_OUTCOME, Need, Story

FIGURE_SCALE = 0.7


class Level(NamedTuple):
    """A difficulty. With each `step` a problem has more assessments, or a higher degree."""

    step: int
    sizes: Sequence[int]
    denominators: Sequence[int]
    largest_denominator: int


LEVELS = {
    "easy": Level(0, [2, 3], [4, 5, 6, 10], 12),
    "medium": Level(1, [2, 3, 4], [5, 6, 8, 10], 20),
    "hard": Level(2, [4, 5], [8, 10, 12, 20], 60),
}


class Answer(NamedTuple):
    """The result alone. A program can mark it if it is just a `verdict`, or just `numbers`."""

    words: Inline
    verdict: bool | None = None
    numbers: Sequence[tuple[Inline, Fraction | int]] = ()  # each with what it is

    @staticmethod
    def yes_or_no(holds: bool | Verdict) -> Answer:
        """The answer to a closed question."""
        return Answer("yes" if holds else "no", verdict=bool(holds))

    @staticmethod
    def of(*numbers: tuple[Inline, Fraction | int]) -> Answer:
        """Numbers, in the order in which they are asked for."""
        return Answer(joined(number for _, number in numbers), numbers=numbers)

    @staticmethod
    def interval(lower: Fraction, upper: Fraction) -> Answer:
        """A lower and an upper bound."""
        numbers = ("Lower", lower), ("Upper", upper)
        return Answer(math("[@, @]", lower, upper), numbers=numbers)


@dataclass(frozen=True, repr=False)
class Problem(Displayable):
    """A question with its answer, its solution, and the certificates of the results in that.

    Problems of one form with the same `numbers` differ only in their story.
    """

    question: Sequence[Block]
    answer: Answer
    solution: Sequence[Block]
    certificates: Sequence[Certificate]
    numbers: Hashable
    draw: Callable[[], Figure] | None = field(default=None, compare=False)
    """Makes the figure of the solution, if it has one."""
    topic: str = ""

    def as_data(self) -> dict[str, Json]:
        """The problem as JSON holds it."""
        return {
            "topic": self.topic,
            "question": TEXT.document(self.question),
            "answer": plain(self.answer.words),
            "solution": TEXT.document(self.solution),
            "certificates": [certificate.as_data() for certificate in self.certificates],
        }

    def figure(self) -> Figure | None:
        """That of the solution, at a size that leaves room for text on the page."""
        if self.draw is None:
            return None
        drawn = self.draw()
        return Figure(drawn.kind, drawn.scene.scaled(FIGURE_SCALE))

    def key(self) -> list[Block]:
        """The answer, and then the solution."""
        return [Paragraph(["Answer: ", self.answer.words, "."]), *self.solution]

    def describe(self) -> Iterable[Block]:
        return *self.question, *self.key()


@dataclass(frozen=True)
class Draft:
    """What is settled before a problem's numbers are drawn.

    A closed question is to have the answer `verdict`. That is drawn first, so that yes and no are
    equally likely however rare either is among the candidates.
    """

    dice: Dice
    level: Level
    story: Story
    person: str
    verdict: bool
    denominator: int

    @property
    def space(self) -> Space:
        """The outcomes of the story."""
        return self.story.space

    def opening(self) -> Inline:
        """The story, and its outcomes."""
        outcomes = listed(wording.labels(self.space))
        return [self.story.text, " The possible outcomes are ", outcomes, ". "]

    def assesses(self, assessments: Iterable[Assessment], *more: Inline) -> list[Block]:
        """The story, any more sentences, and the person's assessments."""
        lead = [self.opening(), *more, self.person, " assesses"]
        return [Paragraph(lead), wording.displayed(assessments)]

    def events(self, count: int) -> list[Event]:
        """Different events, of which none is the complement of another."""
        events = self.dice.some_of(_halves(self.space), count)
        return [self.dice.one_of([event, ~event]) for event in events]

    def bounds(self, events: Iterable[Event]) -> list[Assessment]:
        """A bound on each event, all in one unit."""
        return [self.dice.bound(event, self.denominator) for event in events]

    def shares(self, count: int) -> list[Fraction]:
        """Positive numbers that sum to 1."""
        total = self.denominator if self.denominator > count else 2 * self.denominator
        cuts = [0, *sorted(self.dice.some_of(range(1, total), count - 1)), total]
        return [Fraction(end - start, total) for start, end in pairwise(cuts)]

    def masses(self) -> MassFunction:
        """A positive mass function."""
        return self.space.mass_function(self.shares(self.space.size))

    def is_simple(self, *numbers: Fraction) -> bool:
        """Whether a student at this level can work with these numbers by hand."""
        return all(x.denominator <= self.level.largest_denominator for x in numbers)


class Form(NamedTuple):
    """A form of question, and the story that it needs, if any."""

    make: Callable[[Draft], Problem | None]
    need: Need | None = ONE_OUTCOME


def certified(model: Model, side: str, gamble: Gamble, given: Event | None = None) -> Certificate:
    """The "lower" or the "upper" prevision."""
    certify = model.certify_lower if side == "lower" else model.certify_upper
    return certify(gamble, given)


def certificates_of(*results: Verdict | Certificate) -> list[Certificate]:
    """The certificates themselves, and those of the verdicts."""
    found = (x.certificate if isinstance(x, Verdict) else x for x in results)
    return [certificate for certificate in found if certificate is not None]


def numbers_of(assessments: Iterable[Assessment], *vectors: Iterable[Fraction | int]) -> Hashable:
    """The data of a problem, without any names."""
    bounds = frozenset((*x.gamble, x.lower, x.upper) for x in assessments)
    return bounds, tuple(map(tuple, vectors))


def assessments_used(bound: Certificate) -> int:
    """How many assessments the proof of a bound combines."""
    return len(bound.evidence["stakes"].entries)


def is_informative(bound: Certificate, gamble: Gamble, given: Event | None = None) -> bool:
    """Whether the bound is tighter than the range of the gamble."""
    return bool(gamble.min(given) < bound.value < gamble.max(given))


@cache
def _halves(space: Space) -> list[Event]:
    """One of each pair of complementary events, neither of which is empty."""
    others = space.outcomes[1:]
    return [space.event(x) for k in range(1, space.size) for x in combinations(others, k)]
