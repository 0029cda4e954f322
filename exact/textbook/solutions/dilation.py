"""Dilation: the bounds on one gamble, before and after each observation of a partition."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from functools import partial

from exact.core import notation
from exact.core.assessments import LOWER
from exact.core.blocks import Drawing
from exact.core.display import Block, Inline, Picture, Table
from exact.core.gambles import Gamble
from exact.core.symbols import math, words
from exact.models import Interval
from exact.textbook.solutions.page import FIGURE_SCALE, MOST_COLUMNS
from exact.textbook.solutions.prose import Data, divided, in_words, say
from exact.textbook.solutions.settings import Goal, Setting

Bounds = tuple[Data, Data]
"""The claims of a lower and an upper bound."""


def widens(before: Bounds, after: Bounds) -> bool:
    """Whether both bounds move strictly outwards."""
    low, high = (claim["value"] for claim in before)
    return bool(after[0]["value"] < low and high < after[1]["value"])


def dilation(
    setting: Setting,
    before: Bounds,
    cells: Sequence[Bounds],
    solution: Callable[[int], Iterable[Block]],
) -> Iterator[Block]:
    """The bounds in a table and a figure, and whether the partition dilates the gamble.

    `solution` derives one of the bounds, by its position among them all.
    """
    pairs = [before, *cells]
    goals = [setting.goal(low, LOWER, low["value"]) for low, _ in pairs]
    is_ordinary = setting.is_listed and not setting.heading()
    vertices = setting.vertices if is_ordinary else ()
    ends = [
        [name, *(pair[side]["value"] for pair in pairs)]
        for side, name in enumerate(["Lower bound", "Upper bound"])
    ]
    terms = list(map(Goal.term, goals))
    if vertices and all(goal.under(point) is not None for goal in goals for point in vertices):
        conditions = in_words(goal.condition or "" for goal in goals[1:])
        yield say(
            "As @ have positive lower probability, Bayes’ rule need only be applied at the vertices"
            " of the credal set@:",
            *(conditions, setting.page.in_order(setting.space)),
        )
        rows = [
            [notation.vector(p), *(divided(p.dot(x.weighted), p.dot(x.weights)) for x in goals)]
            for p in vertices
        ]
        yield Table(["Vertex", *terms], [*rows, *ends], totals=2)
    else:
        yield from solution(2)
        yield say("The other bounds are found in the same way:")
        yield Table(["", *terms], ends)
    if len(pairs) <= MOST_COLUMNS and isinstance(before[0]["gamble"], Gamble):
        bars = [Interval(low["value"], high["value"]) for low, high in pairs]
        yield Picture(partial(_figure, terms, bars, before[0]["gamble"]))
    partition = notation.braces(goal.condition or "" for goal in goals[1:])
    subject = goals[0].argument
    kept = [(goal, pair) for goal, pair in zip(goals[1:], cells) if not widens(before, pair)]
    if kept:
        reason = _not_widened(kept[0][0], before, kept[0][1])
        yield say("@, so the partition $@$ does not dilate $@$.", reason, partition, subject)
    else:
        yield say(
            "@ observation moves both bounds strictly outwards. This is dilation: the partition $@$"
            " dilates $@$.",
            *("Either" if len(cells) == 2 else "Every", partition, subject),
        )


def _not_widened(goal: Goal, before: Bounds, after: Bounds) -> Inline:
    is_lower = after[0]["value"] >= before[0]["value"]
    value: Fraction = before[0 if is_lower else 1]["value"]
    change = "lower bound does not fall below" if is_lower else "upper bound does not rise above"
    return words("Given $@$ the @ @", goal.condition or "", change, math("@", value))


def _figure(terms: Sequence[Inline], bars: Sequence[Interval], gamble: Gamble) -> Drawing:
    from exact.textbook.figures.bars import nested
    from exact.textbook.figures.figure import Figure

    return Figure(
        "dilation", nested(terms, bars, [gamble.min(), gamble.max()]).scaled(FIGURE_SCALE)
    )
