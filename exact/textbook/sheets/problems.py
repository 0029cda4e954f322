"""A problem, and the draft from which every form of question makes one.

A form draws one candidate. It raises `Unsuitable` unless the engine confirms that the candidate is
worth setting, and that a student can work it by hand.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache, partial
from itertools import combinations, pairwise
from typing import NamedTuple

from exact.core import notation
from exact.core.assessments import Assessment
from exact.core.certificates import Certificate, Json, Verdict
from exact.core.display import Block, Displayable, Inline, Paragraph, Picture, joined, plain
from exact.core.gambles import Event, Gamble, MassFunction
from exact.core.rendering import TEXT, leaves
from exact.core.spaces import Space
from exact.core.symbols import math
from exact.decisions import Decision
from exact.models import Model
from exact.previsions.lower_previsions import LowerPrevision
from exact.textbook.figures import Figure
from exact.textbook.search import Dice
from exact.textbook.sheets import phrases
from exact.textbook.sheets.stories import ONE_OUTCOME, Need, Story
from exact.textbook.solutions import answering
from exact.textbook.solutions.prose import paragraphs, say

FIGURE_SCALE = 0.65
WITHOUT_ASSESSMENTS = "belief-functions", "dirichlet"
"""On these topics the symbols are not those that the paragraph on notation explains."""

Result = Certificate | Verdict | Decision


class Unsuitable(Exception):
    """The candidate is not worth setting, so another is drawn."""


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
    """The result alone. A program can mark it if it is one of `choices`, or just `numbers`."""

    words: Inline
    choices: Sequence[tuple[Inline, bool]] = ()  # each with whether it is right
    numbers: Sequence[tuple[Inline, Fraction | int]] = ()  # each with what it is

    @staticmethod
    def yes_or_no(holds: bool | Verdict) -> Answer:
        """The answer to a closed question."""
        return Answer("yes" if holds else "no", [("Yes", bool(holds)), ("No", not holds)])

    @staticmethod
    def among(choices: Iterable[Inline], right: Sequence[Inline]) -> Answer:
        """One or several of the choices."""
        return Answer(joined(right), [(choice, choice in right) for choice in choices])

    @staticmethod
    def of(*numbers: tuple[Inline, Fraction | int]) -> Answer:
        """Numbers, in the order in which they are asked for."""
        return Answer(joined(number for _, number in numbers), numbers=numbers)

    @staticmethod
    def interval(lower: Certificate, upper: Certificate) -> Answer:
        """A lower and an upper bound."""
        numbers = ("Lower", lower.value), ("Upper", upper.value)
        return Answer(math("[@, @]", lower.value, upper.value), numbers=numbers)


@dataclass(repr=False)
class Problem(Displayable):
    """A question with its answer, its solution, and the certificates of the results in that."""

    question: Sequence[Block]
    answer: Answer
    solution: Sequence[Block] = field(compare=False)
    certificates: Sequence[Certificate]
    topic: str = ""

    def __post_init__(self) -> None:
        self.question = list(paragraphs(self.question))
        self.solution = list(paragraphs(self.solution))

    def numbers(self) -> Hashable:
        """Problems of one form that share these differ only in their names."""
        parts = leaves([self.question, self.answer.words])
        found = (part for part in parts if isinstance(part, Fraction | int))
        return *found, *phrases.symbols_in(self.question)

    def symbols(self, with_solution: bool) -> set[str]:
        """Those of its symbols that a paragraph on notation should explain."""
        blocks = [*self.question, *(self.solution if with_solution else ())]
        used = set() if self.topic in WITHOUT_ASSESSMENTS else set(phrases.symbols_in(blocks))
        return used if "space" in used else used - {"mass"}  # which is then in no order of Ω

    def alone(self) -> tuple[list[Block], list[Block]]:
        """The question and the solution, each with the notation that it is the first to use."""
        asked, used = self.symbols(with_solution=False), self.symbols(with_solution=True)
        question = [*self.question, *phrases.glossary(asked)]
        return question, [*phrases.glossary(used, known=asked), *self.solution]

    def as_data(self) -> dict[str, Json]:
        """The problem as JSON holds it."""
        question, solution = map(TEXT.document, self.alone())
        return {
            "topic": self.topic,
            "question": question,
            "answer": plain(self.answer.words),
            "solution": solution,
            "certificates": [certificate.as_data() for certificate in self.certificates],
        }

    def describe(self) -> Iterable[Block]:
        return *self.question, *paragraphs([Paragraph("Solution."), *_running_on(self.solution)])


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

    def opening(self) -> Block:
        """The story, and its outcomes."""
        outcomes = notation.outcomes(self.space.everything())
        return say("@ The possibility space is $<space> = @$.", self.story.text, outcomes)

    def assesses(self, assessments: Iterable[Assessment], *before: Block) -> list[Block]:
        """The person's assessments, after some sentences or else after the opening."""
        lead = before or [self.opening()]
        return [*lead, say("@ assesses", self.person), phrases.displayed(assessments)]

    def letter(self, usual: str) -> str:
        """The name for the event A or B, or the gamble f, g or h, which no outcome has."""
        letters = "ABCDGHKL" if usual.isupper() else "fghuvwxyz"
        return [x for x in letters if x not in self.space.outcomes][letters.index(usual)]

    def event(self, name: str) -> Event:
        """Neither empty nor certain."""
        return self.dice.event(self.space).named(self.letter(name))

    def gamble(self, name: str, low: int = -4, high: int = 6) -> Gamble:
        """A gamble with whole payoffs."""
        return self.dice.gamble(self.space, low, high).named(self.letter(name))

    def events(self, count: int) -> list[Event]:
        """Different events, of which none is the complement of another."""
        events = self.dice.some_of(_halves(self.space), count)
        return [self.dice.one_of([event, ~event]) for event in events]

    def bounds(self, events: Iterable[Event]) -> list[Assessment]:
        """A bound on each event, all in one unit."""
        return [self.dice.bound(event, self.denominator) for event in events]

    def model(self) -> LowerPrevision:
        """Bounds on events, and above the easiest level at times a comparison."""
        assessments = self.bounds(self.events(2 if self.level.step < 2 else 3))
        if self.level.step > 0 and self.dice.one_of([True, False]):
            assessments.append(self.dice.comparison(self.space))
        return LowerPrevision(self.space, assessments)

    def shares(self, count: int) -> list[Fraction]:
        """Positive numbers that sum to 1."""
        total = self.denominator if self.denominator > count else 2 * self.denominator
        cuts = [0, *sorted(self.dice.some_of(range(1, total), count - 1)), total]
        return [Fraction(end - start, total) for start, end in pairwise(cuts)]

    def masses(self) -> MassFunction:
        """A positive mass function."""
        return self.space.mass_function(self.shares(self.space.size))

    def any_bound(
        self, model: Model, gamble: Gamble, given: Event | None = None
    ) -> tuple[str, Certificate]:
        """The "lower" or the "upper" prevision, which must say more than the payoffs do."""
        side = self.dice.one_of(["lower", "upper"])
        bound = (model.certify_lower if side == "lower" else model.certify_upper)(gamble, given)
        require(gamble.min(given) < bound.value < gamble.max(given))
        return side, bound

    def require_simple(self, *numbers: Fraction) -> None:
        """A student at this level must be able to work with these numbers by hand."""
        require(all(x.denominator <= self.level.largest_denominator for x in numbers))

    def require_simple_proof(self, bound: Certificate, fewest_assessments: int) -> None:
        """The bound must take so many assessments, and a simple mass function must attain it."""
        require(assessments_used(bound) >= fewest_assessments)
        self.require_simple(bound.value, *bound.evidence["mass"])


class Form(NamedTuple):
    """A form of question, and the story that it needs, if any."""

    make: Callable[[Draft], Problem]
    need: Need | None = ONE_OUTCOME


def require(condition: object) -> None:
    """Give up the candidate unless the condition holds."""
    if not condition:
        raise Unsuitable


def coherent(model: LowerPrevision) -> Sequence[Assessment]:
    """The assessments, which must be coherent. That costs most to check, so it is checked last."""
    require(model.is_coherent())
    return model.assessments


def explained(
    question: Sequence[Block],
    answer: Answer,
    *results: Result,
    before: Sequence[Block] = (),
    after: Sequence[Block] = (),
) -> Problem:
    """A problem whose solution is that of the results, with any words before and after it."""
    solution = [*before, *_running_on(answering(*results)), *after]
    return Problem(question, answer, solution, certificates_of(*results))


def certificates_of(*results: Result) -> list[Certificate]:
    """The certificates themselves, and those of the other results."""
    found = (x if isinstance(x, Certificate) else x.certificate for x in results)
    return [certificate for certificate in found if certificate is not None]


def assessments_used(bound: Certificate) -> int:
    """How many assessments the proof of a bound combines."""
    return len(bound.evidence["stakes"].entries)


def picture(draw: Callable[[], Figure]) -> Picture:
    """A figure, at a size that leaves room for text on the page."""
    return Picture(partial(_smaller, draw))


def _smaller(draw: Callable[[], Figure]) -> Figure:
    figure = draw()
    return Figure(figure.kind, figure.scene.scaled(FIGURE_SCALE))


def _running_on(blocks: Sequence[Block]) -> list[Block]:
    """The blocks, of which the first continues the paragraph before them."""
    first, *others = blocks
    return [say("@", first.content) if isinstance(first, Paragraph) else first, *others]


@cache
def _halves(space: Space) -> list[Event]:
    """One of each pair of complementary events, neither of which is empty."""
    others = space.outcomes[1:]
    return [space.event(x) for k in range(1, space.size) for x in combinations(others, k)]
