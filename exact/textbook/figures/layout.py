"""Finding a place for each label, clear of the others and of every line."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import count, pairwise
from math import cos, dist, pi, sin
from typing import NamedTuple

from exact.core.display import Inline
from exact.textbook.figures.lettering import FRACTION_HEIGHT, Line, lines
from exact.textbook.figures.scenes import (
    COLOURS,
    Dot,
    Entry,
    Label,
    Paper,
    Patch,
    Place,
    Scene,
    Shape,
    Stroke,
)

LABEL_WIDTH, LEGEND_WIDTH = 30, 64  # in characters
GAP, NEAR, FAR, STEP, SAMPLE = 0.06, 0.15, 4, 0.12, 0.9  # in centimetres
TURNS = (0, 1, -1, 2, -2, 3, -3, 4, -4, 5, -5, 6, -6, 7, -7, 8)  # in sixteenths of a circle
ATTEMPTS = 12
DEPTHS = {Patch: 0, Stroke: 1, Dot: 2}


class Box(NamedTuple):
    """Lines of text around a centre."""

    lines: Sequence[Line]
    x: float
    y: float
    width: float
    height: float

    def placed_lines(self) -> Iterator[tuple[Line, Paper]]:
        """Each line, with its middle."""
        top = self.y + self.height / 2
        for line in self.lines:
            yield line, Paper(self.x, top - line.height / 2)
            top -= line.height

    def overlaps(self, other: Box) -> bool:
        """Whether the boxes meet, or nearly."""
        apart = abs(self.x - other.x) > (self.width + other.width) / 2 + GAP
        return not apart and abs(self.y - other.y) <= (self.height + other.height) / 2 + GAP

    def crosses(self, start: Paper, end: Paper) -> bool:
        """Whether a segment meets the box: neither axis nor its own line separates them."""
        dx, dy = end.x - start.x, end.y - start.y
        width, height = self.width + GAP, self.height + GAP
        if abs(2 * self.x - start.x - end.x) > width + abs(dx):
            return False
        if abs(2 * self.y - start.y - end.y) > height + abs(dy):
            return False
        offset = abs(dx * (self.y - start.y) - dy * (self.x - start.x))
        return offset <= (abs(dx) * height + abs(dy) * width) / 2

    def lies_in(self, corners: Sequence[Paper]) -> bool:
        """Whether the centre is in a polygon: a ray from it crosses an odd number of sides."""
        crossings = (
            a.x + (self.y - a.y) * (b.x - a.x) / (b.y - a.y) > self.x
            for a, b in pairwise([*corners, corners[0]])
            if (a.y > self.y) != (b.y > self.y)
        )
        return sum(crossings) % 2 == 1

    def nearest(self, place: Paper) -> Paper:
        """The point of the box that is nearest to a place."""
        x = min(max(place.x, self.x - self.width / 2), self.x + self.width / 2)
        return Paper(x, min(max(place.y, self.y - self.height / 2), self.y + self.height / 2))


class Layout:
    """All that is drawn, in the order of drawing, and the corners of the page."""

    def __init__(self, scene: Scene, has_colour: bool = True) -> None:
        self.scene = scene
        self.has_colour = has_colour
        # A label that the others enclose or push far away goes first in the next attempt.
        labels, attempts = list(scene.labels), []
        for _ in range(ATTEMPTS):
            enclosed = self._arrange(labels)
            lengths = {anchor: dist(anchor, end) for anchor, end in self._leaders}
            attempts.append(((len(enclosed), sum(x**2 for x in lengths.values())), labels))
            far = [x for x in labels if lengths.get(scene.on_paper(x.place), 0) > FAR / 5]
            worst = enclosed or far[-1:]
            if not worst or (not enclosed and len(attempts) >= ATTEMPTS // 4):
                break
            labels = [*worst, *(label for label in labels if label not in worst)]
        _, best = min(attempts, key=lambda attempt: attempt[0])
        if best is not attempts[-1][1]:
            self._arrange(best)
        self._add_legend()

    def ink(self, shape: Shape) -> str:
        """The colour of a shape, as six hexadecimal digits."""
        colour = shape.colour if isinstance(shape, Stroke) else shape.style
        if colour is not None and self.has_colour:
            return COLOURS[colour]
        level = round(255 * shape.grey) if isinstance(shape, Stroke) else 0
        return f"{level:02X}" * 3

    def corners(self) -> tuple[Paper, Paper]:
        """The lower left and the upper right corner of the page."""
        places = [self.scene.on_paper(x) for shape in self.shapes for x in _places(shape)]
        for _, x, y, width, height in self.boxes:
            places += [Paper(x - width / 2, y - height / 2), Paper(x + width / 2, y + height / 2)]
        xs, ys = zip(*places)
        return Paper(min(xs) - 0.2, min(ys) - 0.2), Paper(max(xs) + 0.2, max(ys) + 0.2)

    def _arrange(self, labels: Sequence[Label]) -> list[Label]:
        """Start afresh with the labels in this order, and return those that found no place."""
        self.shapes: list[Shape] = []
        self.boxes: list[Box] = []
        self._dots: list[Box] = []
        self._segments: list[tuple[Paper, Paper]] = []
        self._hatched: list[list[Paper]] = []
        self._leaders: list[tuple[Paper, Paper]] = []
        self._shaded: list[list[Paper]] = []
        for shape in sorted(self.scene.shapes, key=lambda shape: DEPTHS[type(shape)]):
            self._add(shape)
        in_order = sorted(labels, key=lambda label: not label.goes_first)
        return [label for label in in_order if not self._place(label)]

    def _add(self, shape: Shape) -> None:
        self.shapes.append(shape)
        places = list(map(self.scene.on_paper, _places(shape)))
        if isinstance(shape, Dot):
            self._dots.append(Box((), *places[0], 0.08, 0.08))
        elif isinstance(shape, Stroke):
            self._segments += pairwise(places)
        else:
            (self._hatched if shape.style else self._shaded).append(places)

    def _place(self, label: Label) -> bool:
        """A label that has had to move away gets a line back to its place. If every such line
        would cross another label, the label is not placed, and the answer is False."""
        anchor = self.scene.on_paper(label.place)
        for reach, box in _candidates(label, anchor):
            end = box.nearest(anchor)
            is_led = label.is_steered and dist(anchor, end) > 2 * NEAR + GAP
            is_blocked = is_led and any(x.crosses(anchor, end) for x in self.boxes)
            if is_blocked and reach > FAR:
                return False
            if is_blocked or not self._is_free(box):
                continue
            if reach > 0.75 * FAR or not label.is_steered or not self._is_ambiguous(box, anchor):
                break
        self.boxes.append(box)
        if is_led:
            self._leaders.append((anchor, end))
            self._add(Stroke([anchor, end], width=0.45, grey=0.2))
        return True

    def _is_ambiguous(self, box: Box, anchor: Paper) -> bool:
        """Whether the label would seem to belong to an area, another label or another dot."""
        end, wider = box.nearest(anchor), box._replace(width=box.width + 3 * NEAR)
        reach = min(dist(anchor, end), 3 * NEAR)
        if reach < 3 * NEAR and any(map(box.lies_in, self._shaded)):
            return True
        for dot in self._dots:
            centre = Paper(dot.x, dot.y)
            is_beside = dist(centre, box.nearest(centre)) < reach + GAP
            if dist(centre, anchor) > NEAR and (is_beside or dot.crosses(anchor, end)):
                return True
        is_tangled = any(_intersect((anchor, end), leader) for leader in self._leaders)
        is_crowded = any(map(wider.overlaps, self.boxes))
        return is_tangled or is_crowded or self._leads_across_area(anchor, end)

    def _leads_across_area(self, anchor: Paper, end: Paper) -> bool:
        """Whether a line from the edge of an area, or from outside it, would run through it."""

        def point(x: float, y: float) -> Box:
            return Box((), x, y, 0, 0)

        dx, dy = (end.x - anchor.x) / 8, (end.y - anchor.y) / 8
        along = [point(anchor.x + k * dx, anchor.y + k * dy) for k in range(1, 9)]
        turns = (k * pi / 4 for k in range(8))
        around = [point(anchor.x + GAP * cos(x), anchor.y + GAP * sin(x)) for x in turns]
        return any(
            any(x.lies_in(area) for x in along) and not all(x.lies_in(area) for x in around)
            for area in (*self._shaded, *self._hatched)
        )

    def _is_free(self, box: Box) -> bool:
        if any(map(box.overlaps, self.boxes)) or any(map(box.overlaps, self._dots)):
            return False
        if any(box.crosses(*segment) for segment in self._segments):
            return False
        return not any(map(box.lies_in, self._hatched))

    def _add_legend(self) -> None:
        """Entries follow each other in rows, as wide as the figure allows."""
        low, high = self.corners()
        start = x = max(low.x + 0.2, 0)
        top, height = low.y, 0.0
        for entry in self.scene.legend:
            box = measured(entry.text, LEGEND_WIDTH)
            sample = 0.3 if entry.dash is None else SAMPLE
            indent = 0 if entry.dash is None and entry.style is None else sample + 0.15
            if x > start and x + indent + box.width > high.x:
                x, top, height = start, top - height - GAP, 0
            y = top - max(box.height, FRACTION_HEIGHT) / 2
            self.shapes += _sample(entry, Paper(x, y))
            self.boxes.append(box._replace(x=x + indent + box.width / 2, y=y))
            x += indent + box.width + 0.5
            height = max(height, box.height, FRACTION_HEIGHT)


def measured(text: Inline, width: int = LABEL_WIDTH) -> Box:
    """The box of a text, in lines of about so many characters."""
    rows = lines(text, width)
    return Box(rows, 0, 0, max(row.width for row in rows), sum(row.height for row in rows))


def _sample(entry: Entry, start: Paper) -> list[Shape]:
    (_, dash, style, is_area), (left, y) = entry, start
    right = left + SAMPLE
    if dash is None:
        return [] if style is None else [Dot(Paper(left + 0.2, y), style)]
    if style is None:
        return [Stroke([start, Paper(right, y)], dash, width=0.7)]
    if not is_area:
        line = Stroke([start, Paper(right, y)], dash, colour=style)
        return [line, Dot(Paper(left + SAMPLE / 2, y), style)]
    low, high = y - 0.14, y + 0.14
    corners = [Paper(left, low), Paper(right, low), Paper(right, high), Paper(left, high)]
    return [Patch(corners, style), Stroke([*corners, corners[0]], dash, colour=style)]


def _candidates(label: Label, anchor: Paper) -> Iterator[tuple[float, Box]]:
    """Boxes ever further from the anchor, each with its near side or corner facing it."""
    box = measured(label.text)
    if label.is_centred:
        yield 0, box._replace(x=anchor.x, y=anchor.y)
    for reach in count(NEAR, STEP):
        for turn in TURNS if label.is_steered else TURNS[:1]:
            angle = label.angle + turn * pi / 8
            dx, dy = cos(angle), sin(angle)
            longer = max(abs(dx), abs(dy))
            x, y = dx * (reach + box.width / 2 / longer), dy * (reach + box.height / 2 / longer)
            yield reach, box._replace(x=anchor.x + x, y=anchor.y + y)


def _intersect(first: tuple[Paper, Paper], second: tuple[Paper, Paper]) -> bool:
    """Whether each segment has the ends of the other on different sides."""

    def side(a: Paper, b: Paper, place: Paper) -> bool:
        return (b.x - a.x) * (place.y - a.y) > (b.y - a.y) * (place.x - a.x)

    pairs = (first, second), (second, first)
    return all(side(*line, start) != side(*line, end) for line, (start, end) in pairs)


def _places(shape: Shape) -> Sequence[Place]:
    return [shape.place] if isinstance(shape, Dot) else shape.places
