"""A pair of axes with exact ticks, on which curves and bars are drawn."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from fractions import Fraction
from math import ceil, floor, log10, pi

from exact.textbook.figures.scenes import Dot, Label, Paper, Point, Scene, Stroke, caption
from polyhedra.errors import shorten

Number = Fraction | int

WIDTH, HEIGHT, TICK = 9, 5.5, 0.1
MOST_TICKS, MOST_DOTS = 7, 40


class Scale:
    """A range of round numbers around some values. It maps them to the unit interval."""

    def __init__(self, values: Iterable[Number], is_whole: bool = False) -> None:
        low, high = min(values := list(values)), max(values)
        if low == high:
            margin = 1 if is_whole else Fraction(1, 2)
            low, high = low - margin, high + margin
        span = Fraction(high - low, MOST_TICKS - 2)
        power = Fraction(10) ** floor(log10(span.numerator) - log10(span.denominator))
        step = next(k * power for k in (1, 2, 5, 10, 20) if k * power >= span)
        step = max(step, Fraction(is_whole))
        self.low, self.high = low, high
        if not is_whole:
            self.low, self.high = floor(low / step) * step, ceil(high / step) * step
        self.ticks = [k * step for k in range(ceil(self.low / step), floor(self.high / step) + 1)]

    def __call__(self, value: Number) -> Fraction:
        return Fraction(value - self.low) / (self.high - self.low)


class Chart:
    """The scene's coordinates run from 0 to 1 along each axis."""

    def __init__(self, across: Scale, up: Scale | None, height: float = HEIGHT) -> None:
        self.across, self.up = across, up
        self.scene = Scene((Paper(WIDTH, 0), Paper(0, height)))
        self.scene.guide((0, 1), (0, 0), (1, 0))
        for value in across.ticks:
            self._tick(value, Paper(WIDTH * float(across(value)), 0), 0, -TICK)
        for value in up.ticks if up else ():
            self._tick(value, Paper(0, height * float(self.point(0, value)[1])), -TICK, 0)
        if up and up.low < 0 < up.high:
            self.scene.guide((0, up(0)), (1, up(0)), style=2)

    def titled(self, across: str, up: str = "") -> Chart:
        self.scene.labels.append(Label(Paper(WIDTH / 2, -0.55), across, -pi / 2, False))
        if up:
            self.scene.labels.append(Label(Paper(WIDTH / 2, HEIGHT + 0.2), up, pi / 2, False))
        return self

    def point(self, x: Number, y: Number) -> Point:
        return self.across(x), self.up(y) if self.up else y

    def curve(
        self, values: Sequence[tuple[Number, Number]], style: int, width: float = 1.1
    ) -> None:
        self.scene.shapes.append(Stroke([self.point(*value) for value in values], style, width))

    def series(self, values: Sequence[tuple[Number, Number]], style: int, name: str) -> None:
        """Values at separate places, joined by a thin line."""
        self.curve(values, style, width=0.7)
        if len(values) <= MOST_DOTS:
            self.scene.shapes += [Dot(self.point(*value), style) for value in values]
        if name:
            self.scene.legend.append((style, False, name))

    def _tick(self, value: Number, place: Paper, dx: float, dy: float) -> None:
        self.scene.guide(place, end := Paper(place.x + dx, place.y + dy))
        self.scene.labels.append(Label(end, number(value), pi if dx else -pi / 2, False))


def number(value: Number) -> str:
    return shorten(caption(value), 24)
