"""A pair of axes with exact ticks, on which curves and bars are drawn."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from fractions import Fraction
from math import ceil, floor, log10, pi

from exact.core import notation
from exact.core.display import Inline, Math, plain
from exact.models.queries import Real
from exact.textbook.figures.scenes import DOTTED, Dot, Label, Paper, Point, Scene, Stroke

Number = Fraction | int

WIDTH, HEIGHT = 9, 5.5
MOST_TICKS, MOST_DOTS, LONGEST_NUMBER = 7, 40, 24


class Scale:
    """A range of round numbers around some values. It maps them to the unit interval."""

    def __init__(self, values: Iterable[Number], is_whole: bool = False) -> None:
        values = list(values)
        low, high = min(values), max(values)
        if low == high:
            margin = 1 if is_whole else Fraction(1, 2)
            low, high = low - margin, high + margin
        span = Fraction(high - low, MOST_TICKS - 2)
        power = Fraction(10) ** floor(log10(span.numerator) - log10(span.denominator))
        step = next(k * power for k in (1, 2, 5, 10, 20) if k * power >= span)
        if step == Fraction(1, 5):  # quarters read more easily
            step = Fraction(1, 4)
        self.low, self.high = low, high
        if is_whole:
            step = max(step, Fraction(1))
        else:
            self.low, self.high = floor(low / step) * step, ceil(high / step) * step
        self.ticks = [k * step for k in range(ceil(self.low / step), floor(self.high / step) + 1)]

    def __call__(self, value: Number) -> Fraction:
        return Fraction(value - self.low) / (self.high - self.low)


class Chart:
    """The scene's coordinates run from 0 to 1 along each axis. Bars have no upright axis."""

    def __init__(self, across: Scale, up: Scale | None, height: float = HEIGHT) -> None:
        self.across, self.up = across, up
        self.scene = Scene((Paper(WIDTH, 0), Paper(0, height)))
        self.scene.guide((0, 0), (1, 0))
        for value in across.ticks:
            self.scene.tick(Paper(WIDTH * float(across(value)), 0), number(value), False)
        if up is None:
            return
        self.scene.guide((0, 0), (0, 1))
        for value in up.ticks:
            self.scene.tick(Paper(0, height * float(up(value))), number(value), True)
        if up.low < 0 < up.high:
            self.scene.guide((0, up(0)), (1, up(0)), dash=DOTTED)

    def titled(self, across: Inline, up: Inline = "") -> Chart:
        """The chart, with a title below it and one above."""
        self.scene.labels.append(Label(Paper(WIDTH / 2, -0.8), across, -pi / 2, False))
        if up:
            self.scene.labels.append(Label(Paper(WIDTH / 2, HEIGHT + 0.2), up, pi / 2, False))
        return self

    def point(self, x: Number, y: Number) -> Point:
        """The scene's coordinates for two values."""
        return self.across(x), self.up(y) if self.up else y

    def curve(
        self, values: Sequence[tuple[Number, Number]], style: int, dash: int, width: float = 1.2
    ) -> None:
        """A line in the colour of a style."""
        points = [self.point(*value) for value in values]
        self.scene.shapes.append(Stroke(points, dash, width, colour=style))

    def series(self, values: Sequence[tuple[Number, Number]], style: int, dash: int) -> None:
        """Values at separate places, joined by a thin line. Of many, only some get a marker."""
        self.curve(values, style, dash, width=0.8)
        step = 1 if len(values) <= MOST_DOTS else len(values) // 10
        self.scene.shapes += [Dot(self.point(*value), style) for value in values[::step]]


def drawn_at(value: Real | int) -> Number:
    """The value itself, or a rational beside it if it is irrational."""
    return value if isinstance(value, Fraction | int) else Fraction(float(value))


def number(value: Real | int) -> Inline:
    """A value as a label: exact if it is a fraction that fits, and else a decimal marked ≈."""
    if isinstance(value, Fraction | int) and len(plain(value)) <= LONGEST_NUMBER:
        return value
    from decimal import Context

    near = drawn_at(value)
    digits = Context(prec=6).divide(near.numerator, near.denominator)
    mantissa, _, exponent = f"{digits:g}".partition("e")
    if not exponent:
        return Math(f"≈ {mantissa}", rf"\approx {mantissa}")
    rounded = Math(f"≈ {mantissa}·10", rf"\approx {mantissa} \cdot 10")
    return [rounded, notation.raised(int(exponent))]
