"""The probability interval of each outcome, as bars."""

from __future__ import annotations

from fractions import Fraction
from math import pi
from typing import Any

from exact.core.errors import LimitError
from exact.textbook.figures.charts import Chart, Scale, number
from exact.textbook.figures.layout import LABEL_WIDTH, LINE_HEIGHT, MOST_LINES
from exact.textbook.figures.scenes import Dot, Label, Scene, caption

MOST_BARS = 200


def intervals(models: dict[str, Any]) -> Scene:
    space = next(iter(models.values())).space
    if space.size * len(models) > MOST_BARS:
        raise LimitError(f"a figure has at most {MOST_BARS} bars: plot a marginal or an image")
    names = [caption(space.label(outcome)) for outcome in space]
    bounds = [[model.interval(event) for event in space.singletons()] for model in models.values()]
    lines = min(max(map(len, names)) // (LABEL_WIDTH - 8) + 1, MOST_LINES)
    row = max(0.55 * len(models), LINE_HEIGHT * lines) + 0.25
    chart = Chart(
        Scale([0, *(x for bars in bounds for bar in bars for x in bar)]), None, row * space.size
    )
    scene = chart.titled("probability").scene
    for k, name in enumerate(names):
        scene.labels.append(Label((0, 1 - Fraction(2 * k + 1, 2 * space.size)), name, pi, False))
    for style, (name, bars) in enumerate(zip(models, bounds)):
        for k, (low, high) in enumerate(bars):
            y = 1 - (k + Fraction(2 * style + 1, 2 * len(models))) / space.size
            chart.curve([(low, y), (high, y)], style, width=2)
            scene.shapes += [Dot(chart.point(x, y), style) for x in (low, high)]
            text = number(low) if low == high else f"[{number(low)}, {number(high)}]"
            scene.labels.append(Label(chart.point(high, y), text, 0))
        if name:
            scene.legend.append((style, False, name))
    return scene
