"""Dilation: the bounds on one gamble, before and after each observation of a partition."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from exact.core import notation
from exact.core.blocks import Drawing
from exact.core.display import Block, Inline, Picture, Table, plain
from exact.core.gambles import Gamble
from exact.core.symbols import math
from exact.core.vectors import Vector
from exact.models import Interval
from exact.textbook.solutions.page import FIGURE_SCALE, MOST_COLUMNS, Page
from exact.textbook.solutions.prose import in_words, say
from exact.textbook.solutions.settings import Goal

Bounds = tuple[Fraction | float, Fraction | float]
"""A lower and an upper bound. An extended value may be infinite."""


class Question(NamedTuple):
    """What a bound is about, as the user asked it, and as it is written."""

    gamble: Gamble | None
    argument: Inline
    condition: Inline | None
    term: Inline


class Vertices(NamedTuple):
    """Those of a credal set under which every condition is possible, with a goal for each."""

    points: Sequence[Vector]
    goals: Sequence[Goal]


def dilation(
    page: Page,
    questions: Sequence[Question],
    bounds: Sequence[Bounds],
    derived: Vertices | Iterable[Block],
) -> Iterator[Block]:
    """The bounds in a table and a figure, and whether the partition dilates the gamble.

    The first question is the one before any observation.
    """
    terms = [question.term for question in questions]
    sides = zip(["Lower bound", "Upper bound"], zip(*bounds))
    ends: list[list[Inline]] = [[name, *map(_number, values)] for name, values in sides]
    conditions = [question.condition or "" for question in questions[1:]]
    if isinstance(derived, Vertices):
        yield say(
            "As @ have positive lower probability, Bayes’ rule need only be applied at the vertices"
            " of the credal set@:",
            *(in_words(map(_apart, conditions)), page.in_order(derived.points[0].space)),
        )
        rows = [[notation.vector(p), *(x.worked(p) for x in derived.goals)] for p in derived.points]
        yield Table(["Vertex", *terms], [*rows, *ends], totals=2)
    else:
        yield from derived
        yield say("The other bounds are found likewise:")
        yield Table(["", *terms], ends)
    gamble = questions[0].gamble
    if gamble is not None and len(bounds) <= MOST_COLUMNS and _are_within(bounds, gamble):
        yield Picture(partial(_figure, terms, bounds, gamble))
    (low, high), cells = bounds[0], bounds[1:]
    partition, subject = notation.braces(map(_apart, conditions)), questions[0].argument
    kept = [(x, own) for x, own in zip(conditions, cells) if own[0] >= low or own[1] <= high]
    if kept:
        condition, (lower, _) = kept[0]
        change = (
            "lower bound does not fall below" if lower >= low else "upper bound does not exceed"
        )
        yield say(
            "Given $@$ the @ $@$, so the partition $@$ does not dilate $@$.",
            *(condition, change, _number(low if lower >= low else high), partition, subject),
        )
    else:
        yield say(
            "@ observation moves both bounds strictly outwards. This is dilation: the partition $@$"
            " dilates $@$.",
            *("Either" if len(cells) == 2 else "Every", partition, subject),
        )


def _apart(condition: Inline) -> Inline:
    """In brackets, if a list of conditions could take its commas for its own."""
    text = plain(condition)
    return math("(@)", condition) if "," in text and not text.startswith("{") else condition


def _are_within(bounds: Sequence[Bounds], gamble: Gamble) -> bool:
    """Extended values may leave the range of the gamble, which is the axis of the figure."""
    return all(gamble.min() <= low and high <= gamble.max() for low, high in bounds)


def _number(value: Fraction | float) -> Inline:
    return math(r"\infty" if value > 0 else r"-\infty") if isinstance(value, float) else value


def _figure(terms: Sequence[Inline], bounds: Sequence[Bounds], gamble: Gamble) -> Drawing:
    from exact.textbook.figures.bars import nested
    from exact.textbook.figures.figure import Figure

    bars = [Interval(Fraction(low), Fraction(high)) for low, high in bounds]
    return Figure(
        "dilation", nested(terms, bars, [gamble.min(), gamble.max()]).scaled(FIGURE_SCALE)
    )
