"""Intervals as bars: that of each outcome, or those of one gamble before and after observing."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from fractions import Fraction
from math import pi

from exact.core import notation
from exact.core.assessments import LOWER
from exact.core.display import Inline
from exact.core.errors import LimitError
from exact.core.gambles import Gamble
from exact.core.inputs import EventLike, several
from exact.core.symbols import math
from exact.extended.cores import Core
from exact.models import Model
from exact.models.dilation import checked_partition
from exact.models.queries import Interval, Real
from exact.textbook import wording
from exact.textbook.figures.charts import Chart, Scale, drawn_at, number
from exact.textbook.figures.layout import measured
from exact.textbook.figures.scenes import DASHED, SOLID, Dot, Entry, Label, Scene

MOST_BARS = 200
NUMBER_ROOM = Fraction(1, 11)  # of the axis, beside each end of a bar


def intervals(models: Sequence[tuple[Inline, Model | Core]]) -> Scene:
    """A row for each outcome, and in it a bar for each model."""
    space = models[0][1].space
    _require_few(space.size * len(models))
    names = wording.labels(space)
    bounds = [[model.interval(event) for event in space.singletons()] for _, model in models]
    chart = _rows(
        names, [0, *(x for bars in bounds for bar in bars for x in bar)], 0.7 * len(models)
    )
    for style, ((name, _), bars) in enumerate(zip(models, bounds)):
        for row, bar in enumerate(bars):
            y = 1 - (row + Fraction(2 * style + 1, 2 * len(models))) / space.size
            _add_bar(chart, bar, y, style, style)
            low, high = map(number, bar)
            text = low if bar.lower == bar.upper else math("[@, @]", low, high)
            chart.scene.labels.append(Label(chart.point(drawn_at(bar.upper), y), text, 0))
        if name:
            chart.scene.legend.append(Entry(name, style, style))
    return chart.titled("probability").scene


def dilation(
    model: Model, gamble: Gamble, partition: Iterable[EventLike], rule: str | None
) -> Scene:
    """The interval of a gamble, and below it that given each event."""
    queries = (model.domain.query(LOWER, gamble, x, rule) for x in several(partition, "events"))
    events = checked_partition([query.given for query in queries])
    _require_few(len(events) + 1)
    found = {given: model.interval(gamble, given, rule) for given in (None, *events)}
    names = [notation.prevision(gamble, given) for given in found]
    return nested(names, list(found.values()), [gamble.min(), gamble.max()])


def nested(names: Sequence[Inline], bars: Sequence[Interval], ends: Iterable[Real]) -> Scene:
    """Named bars, on an axis that reaches to the ends. Dashed lines carry the first bar down, so
    there is dilation where every later one sticks out on both sides."""
    chart = _rows(names, [*ends, *(x for bar in bars for x in bar)], row_height=1)
    heights = [1 - Fraction(2 * row + 1, 2 * len(bars)) for row in range(len(bars))]
    half = heights[-1]
    for end in sorted(set(map(drawn_at, bars[0]))):
        x, top = chart.across(end), heights[0]
        for bar, y in zip(bars[1:], heights[1:]):
            start, stop = (chart.across(drawn_at(value)) for value in bar)
            if start - NUMBER_ROOM < x < start or stop < x < stop + NUMBER_ROOM:
                chart.scene.guide((x, top), (x, y + half), dash=DASHED)  # and on below the number
                top = y - half
        chart.scene.guide((x, top), (x, 0), dash=DASHED)
    for row, (bar, y) in enumerate(zip(bars, heights)):
        _add_bar(chart, bar, y, 1 if row else 0, SOLID)
        low, high = (chart.point(drawn_at(end), y) for end in bar)
        if bar.lower != bar.upper:
            chart.scene.labels.append(Label(low, number(bar.lower), pi))
        chart.scene.labels.append(Label(high, number(bar.upper), 0))
    return chart.scene


def _require_few(bars: int) -> None:
    if bars > MOST_BARS:
        raise LimitError(f"a figure has at most {MOST_BARS} bars: plot a marginal or an image")


def _rows(names: Sequence[Inline], values: Iterable[Real], row_height: float) -> Chart:
    """A chart with a row for each name. A number has room left of any bar."""
    height = max(row_height, *(measured(name).height for name in names)) + 0.15
    chart = Chart(Scale(map(drawn_at, values)), None, height * len(names))
    for row, name in enumerate(names):
        place = Fraction(-1, 12), 1 - Fraction(2 * row + 1, 2 * len(names))
        chart.scene.labels.append(Label(place, name, pi, is_steered=False))
    return chart


def _add_bar(chart: Chart, bar: Interval, y: Fraction, style: int, dash: int) -> None:
    ends = [(drawn_at(end), y) for end in bar]
    chart.curve(ends, style, dash, width=1.8)
    chart.scene.shapes += [Dot(chart.point(*end), style) for end in ends]
