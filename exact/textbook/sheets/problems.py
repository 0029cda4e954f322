"""A problem, and what all topics use to make one."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from exact.core.assessments import Assessment
from exact.core.certificates import Certificate
from exact.core.display import Block, Displayable, Heading, Inline, Items, Paragraph, Table
from exact.core.gambles import Gamble
from exact.core.rendering import TEXT
from exact.textbook.sheets.stories import Story
from exact.textbook.solutions import explain

LARGEST_DENOMINATOR = 20


@dataclass(frozen=True, repr=False)
class Problem(Displayable):
    """A question with its solution, and the certificates of the answers in it.

    Problems with the same `essence` differ only in their story.
    """

    question: Sequence[Block]
    solution: Sequence[Block]
    certificates: Sequence[Certificate]
    essence: Hashable

    def as_data(self) -> dict[str, Any]:
        return {
            "question": TEXT.document(self.question),
            "solution": TEXT.document(self.solution),
            "certificates": [certificate.as_data() for certificate in self.certificates],
        }

    def describe(self) -> Iterable[Block]:
        yield from (*self.question, Heading("Solution"), *self.solution)


def solved(
    question: Sequence[Block], answer: Inline, results: Sequence[Any], essence: Hashable
) -> Problem:
    """The problem whose solution is a short answer, and then the results worked out."""
    certificates = [getattr(result, "certificate", result) for result in results]
    solution = [Paragraph(["Answer: ", answer]), *explain(*results).blocks]
    return Problem(question, solution, certificates, essence)


def beliefs(
    story: Story, assessments: Iterable[Assessment], lead: str = "believes:"
) -> list[Block]:
    listed = Items([assessment.formula() for assessment in assessments])
    return [Paragraph([story.opening, story.person, " ", lead]), listed]


def payoffs(*gambles: Gamble) -> Table:
    space = gambles[0].space
    return Table(["", *map(space.label, space)], [[gamble.name, *gamble] for gamble in gambles])


def essence_of(assessments: Iterable[Assessment], *gambles: Gamble) -> Hashable:
    """The numbers alone."""
    bounds = frozenset((*a.gamble, a.lower, a.upper) for a in assessments)
    return bounds, tuple(map(tuple, gambles))


def are_small(*numbers: Fraction | Iterable[Fraction]) -> bool:
    """Whether a student can work with these numbers by hand."""
    return all(
        x.denominator <= LARGEST_DENOMINATOR if isinstance(x, Fraction) else are_small(*x)
        for x in numbers
    )
