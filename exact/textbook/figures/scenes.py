"""A figure as data: shapes at exact coordinates, and the labels that are yet to find a place."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from math import cos, pi, sin
from typing import NamedTuple, TypeAlias

from exact.core.display import Inline

STYLES = 4
"""There are this many dashes and hatchings, and twice as many markers and colours.

Colour only repeats what a dash, a hatching or a marker tells, so a grey print loses nothing.
"""
SOLID, DASHED, DOTTED, DASH_DOTTED = range(STYLES)
DASHES: Sequence[Sequence[float]] = [(), (4, 2.2), (1, 1.8), (5, 1.8, 1, 1.8)]  # in points
COLOURS = "0060A8", "D55E00", "008060", "A8468C", "8A6D00", "3C9AD0", "B0202E", "555555"
TICK = 0.1  # in centimetres
TINT = 0.16
"""The strength of the colour in a shaded area."""

RADIUS = 2.2  # in points

# Of each marker: its corners, the angle of the first in turns, and its radius as a share of RADIUS.
MARKERS = [
    (20, 0, 1),
    (4, 1 / 8, 1.25),
    (3, 1 / 4, 1.45),
    (4, 0, 1.35),
    (3, 3 / 4, 1.45),
    (3, 1 / 2, 1.45),
    (3, 0, 1.45),
    (5, 1 / 4, 1.2),
]


class Paper(NamedTuple):
    """A place on the page, in centimetres."""

    x: float
    y: float


Point: TypeAlias = Sequence[Fraction | int]
"""Exact coordinates along the scene's axes."""

Place: TypeAlias = Point | Paper


class Stroke(NamedTuple):
    """A line through places. Without a colour it is a grey, from black at 0 to white at 1."""

    places: Sequence[Place]
    dash: int = SOLID
    width: float = 1.1  # in points
    grey: float = 0
    colour: int | None = None


class Patch(NamedTuple):
    """A polygon, shaded in style 0 and hatched in the others."""

    places: Sequence[Place]
    style: int = 0


class Dot(NamedTuple):
    """The marker of a style, in its colour."""

    place: Place
    style: int = 0
    is_filled: bool = True

    def corners(self) -> list[tuple[float, float]]:
        """In points from its centre. The marker of style 0 passes for a circle."""
        count, first, share = MARKERS[self.style]
        angles = (2 * pi * (first + k / count) for k in range(count))
        return [(share * RADIUS * cos(angle), share * RADIUS * sin(angle)) for angle in angles]


Shape: TypeAlias = Stroke | Patch | Dot


class Label(NamedTuple):
    """Text near a place, by preference in the direction `angle`, in radians."""

    place: Place
    text: Inline
    angle: float
    is_steered: bool = True  # may it turn away from its direction to find room?
    is_centred: bool = False  # should it stand on the place itself, if there is room?
    goes_first: bool = False  # does it choose its place before the others?


class Entry(NamedTuple):
    """A line of the legend. Its sample is a line if it has a dash, and a marker or an area if it
    has a style."""

    text: Inline
    dash: int | None = None
    style: int | None = None
    is_area: bool = False


@dataclass
class Scene:
    """`axes` are the places on paper of the unit points."""

    axes: Sequence[Paper]
    shapes: list[Shape] = field(default_factory=list)
    labels: list[Label] = field(default_factory=list)
    legend: list[Entry] = field(default_factory=list)

    def on_paper(self, place: Place) -> Paper:
        """Where a place is on the page."""
        if isinstance(place, Paper):
            return place
        x, y = (sum(float(c) * axis[k] for c, axis in zip(place, self.axes)) for k in (0, 1))
        return Paper(x, y)

    def scaled(self, factor: float) -> Scene:
        """The same scene at another size, with labels of the same size."""

        def moved(place: Place) -> Place:
            return Paper(factor * place.x, factor * place.y) if isinstance(place, Paper) else place

        shapes = [
            x._replace(place=moved(x.place))
            if isinstance(x, Dot)
            else x._replace(places=list(map(moved, x.places)))
            for x in self.shapes
        ]
        labels = [label._replace(place=moved(label.place)) for label in self.labels]
        axes = [Paper(factor * x, factor * y) for x, y in self.axes]
        return Scene(axes, shapes, labels, self.legend)

    def guide(self, *places: Place, dash: int = SOLID) -> None:
        """A thin line that is not itself a result."""
        self.shapes.append(Stroke(places, dash, width=0.5, grey=0.35))

    def tick(self, place: Paper, text: Inline, is_upright_axis: bool) -> None:
        """A mark with its label, to the left of an upright axis or below a level one."""
        x, y = place
        end = Paper(x - TICK, y) if is_upright_axis else Paper(x, y - TICK)
        self.guide(place, end)
        self.labels.append(Label(end, text, pi if is_upright_axis else -pi / 2, is_steered=False))
