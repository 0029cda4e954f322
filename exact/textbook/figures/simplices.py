"""Credal sets in the triangle and in the tetrahedron."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import combinations
from math import atan2, dist, pi

from exact.core import notation
from exact.core.assessments import LOWER, Assessment
from exact.core.display import Inline, plain
from exact.core.gambles import Gamble, MassFunction
from exact.core.spaces import Space
from exact.models import Model
from exact.previsions.credal_sets import CredalSet
from exact.textbook import wording
from exact.textbook.figures.scenes import (
    DASH_DOTTED,
    DASHED,
    DOTTED,
    SOLID,
    Dot,
    Entry,
    Label,
    Paper,
    Patch,
    Point,
    Scene,
    Stroke,
)

TRIANGLE = Paper(7, 0), Paper(3.5, 6.062)
TETRAHEDRON = Paper(5, -1.5), Paper(7.5, 1.25), Paper(3.5, 6)
TO_VIEWER = -183, 325, -282, 140
"""The change of masses that these axes do not show: it moves a point towards the viewer."""
OVERSHOOT = 0.75  # of a constraint's line beyond the triangle, in centimetres
MOST_LINES, MOST_LABELLED, LONGEST_LABEL = 8, 12, 52
"""Past these a figure would be all text, and the constraint lines or the vertex labels go."""

Flat = tuple[Fraction, Fraction]


def triangle(models: Sequence[tuple[Inline, Model]]) -> Scene:
    """The coordinates are the masses of the second and the third outcome."""
    scene = _frame(TRIANGLE, models[0][1].space)
    _add_sets(scene, models)
    assessments = stated_assessments(models[0][1])
    if len(assessments) <= MOST_LINES:
        lines = [line for x in dict.fromkeys(assessments) for line in _lines(x)]
        for k, line in enumerate(lines):
            _add_line(scene, *line, later=[end for ends, *_ in lines[k + 1 :] for end in ends])
    return scene


def tetrahedron(models: Sequence[tuple[Inline, Model]]) -> Scene:
    """The coordinates are the masses of all outcomes but the first."""
    scene = _frame(TETRAHEDRON, models[0][1].space)
    _add_sets(scene, models)
    return scene


def stated_assessments(model: Model) -> Sequence[Assessment]:
    """Those that a user wrote down, as opposed to the facets of a hull."""
    kind, fields = model.definition()
    return fields["assessments"] if kind in ("lower prevision", "credal set") else ()


def outline(points: Iterable[Point], scene: Scene) -> list[Point]:
    """The corners of the points' convex hull on paper, in order (Andrew's monotone chain)."""
    flat: dict[Flat, Point] = {}
    for point in points:
        x, y = (
            sum((c * Fraction(axis[k]) for c, axis in zip(point, scene.axes)), Fraction(0))
            for k in (0, 1)
        )
        flat[x, y] = point

    def chain(places: Iterable[Flat]) -> list[Flat]:
        kept: list[Flat] = []
        for x, y in places:
            while len(kept) > 1:
                (a, b), (c, d) = kept[-2:]
                if (c - a) * (y - b) > (d - b) * (x - a):
                    break
                kept.pop()
            kept.append((x, y))
        return kept[:-1]

    return [flat[place] for place in chain(sorted(flat)) + chain(sorted(flat, reverse=True))]


def _frame(axes: Sequence[Paper], space: Space) -> Scene:
    scene = Scene(axes)
    corners = [_point(space.mass_function(outcome)) for outcome in space.singletons()]
    for (i, start), (j, end) in combinations(enumerate(corners), 2):
        is_hidden = len(corners) == 4 and (i, j) == (0, 2)
        scene.shapes.append(Stroke([start, end], DASHED if is_hidden else SOLID, width=0.6))
    for corner, name in zip(corners, wording.labels(space)):
        scene.labels.append(Label(corner, name, _outwards(scene, corner, corners), goes_first=True))
    return scene


def _add_sets(scene: Scene, models: Sequence[tuple[Inline, Model]]) -> None:
    labelled: dict[MassFunction, float] = {}
    for style, (name, model) in enumerate(models):
        credal = model.credal_set()
        vertices = credal.vertices()
        points = list(map(_point, vertices))
        corners = outline(points, scene)
        if len(corners) > 2:
            scene.shapes.append(Patch(corners, style))
        for i, j in credal.polyhedron.edges():
            width = 0.4 if _is_hidden(credal, vertices[i], vertices[j]) else 1.3
            scene.shapes.append(Stroke([points[i], points[j]], style, width, colour=style))
        scene.shapes += [Dot(point, style) for point in points]
        if len(points) <= MOST_LABELLED:
            labelled |= {v: _outwards(scene, p, points) for v, p in zip(vertices, points)}
        if name:
            dash = style if len(points) > 1 else None
            scene.legend.append(Entry(name, dash, style, is_area=len(corners) > 2))
    if len(labelled) > MOST_LABELLED:
        return
    for vertex, angle in labelled.items():
        text = notation.listed(vertex)
        if vertex.support_size() > 1 and len(plain(text)) <= LONGEST_LABEL:
            scene.labels.append(Label(_point(vertex), text, angle))


def _is_hidden(credal: CredalSet, start: MassFunction, end: MassFunction) -> bool:
    """Whether the set itself lies just in front of the middle of an edge."""
    if credal.space.size < len(TO_VIEWER):
        return False
    nearer = [(a + b) / 2 + Fraction(step, 10**12) for a, b, step in zip(start, end, TO_VIEWER)]
    return min(nearer) >= 0 and bool(credal.contains(nearer))


def _lines(assessment: Assessment) -> Iterator[tuple[Sequence[Point], int, Inline]]:
    """The line on which each bound holds with equality: dashed for a lower bound, dotted for an
    upper one, and both for an equation. A bound that every mass function meets is left out."""
    is_precise = assessment.lower == assessment.upper
    for bound in assessment.bounds():
        gain = bound.pair().gamble
        ends = _zero_set(gain)
        if gain.min() >= 0 or len(ends) != 2:
            continue
        dash = DASH_DOTTED if is_precise else DASHED if bound.sign == LOWER else DOTTED
        text = wording.constraint(assessment if is_precise else bound.assessment())
        yield ends, dash, text
        if is_precise:
            return


def _add_line(
    scene: Scene, ends: Sequence[Point], dash: int, text: Inline, later: Sequence[Point]
) -> None:
    """It runs on past its less crowded end, to its label. `later` are ends of lines yet to come."""
    taken = [scene.on_paper(label.place) for label in scene.labels]
    taken += map(scene.on_paper, later)

    def crowding(end: Point) -> float:
        return sum(1 / (0.5 + dist(scene.on_paper(end), other)) ** 2 for other in taken)

    end, start = sorted(ends, key=crowding)
    first, last = scene.on_paper(start), scene.on_paper(end)
    share = OVERSHOOT / max(dist(first, last), 1e-9)
    tip = Paper(last.x + share * (last.x - first.x), last.y + share * (last.y - first.y))
    scene.shapes.insert(0, Stroke([start, end, tip], dash, width=0.7, grey=0.3))
    scene.labels.append(Label(tip, text, atan2(last.y - first.y, last.x - first.x)))


def _zero_set(gain: Gamble) -> list[Point]:
    """Where the sides of the triangle have expected gain zero."""
    space = gain.space
    values, units = list(gain), space.singletons()
    found = [unit for unit, value in zip(units, values) if value == 0]
    crossings = [
        (first * y - second * x) / (y - x)
        for (first, x), (second, y) in combinations(zip(units, values), 2)
        if x * y < 0
    ]
    return [_point(space.mass_function(masses)) for masses in (*found, *crossings)]


def _point(masses: MassFunction) -> Point:
    return tuple(masses)[1:]


def _outwards(scene: Scene, point: Point, among: Sequence[Point]) -> float:
    xs, ys = zip(*map(scene.on_paper, among))
    x, y = scene.on_paper(point)
    return atan2(y - sum(ys) / len(ys), x - sum(xs) / len(xs)) if len(among) > 1 else pi / 2
