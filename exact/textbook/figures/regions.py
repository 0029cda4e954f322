"""Formulas in two parameters: the regions in which each term of the lower and upper bound applies.

The box is cut at every place where two boundaries meet or one turns back. Between such cuts the
boundaries keep their order, so each strip between two of them has one term throughout.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations, pairwise
from math import pi
from typing import NamedTuple

from exact.core.display import Inline, Math
from exact.core.errors import InputError, LimitError
from exact.parametric.algebra import Point, Polynomial, factors, key
from exact.parametric.answers import Answer
from exact.parametric.displays import math
from exact.parametric.expressions import Notation
from exact.parametric.formulas import Missing, Quotient
from exact.polynomials.algebraic import real_roots, to_fmpq
from exact.polynomials.multivariate import univariate
from exact.textbook import wording
from exact.textbook.figures.charts import Scale, number
from exact.textbook.figures.scenes import SOLID, Entry, Label, Paper, Patch, Scene, Stroke
from polyhedra.progress import progress

SIDE, GAP, SAMPLES, MOST_BOUNDARIES, LONGEST_LABEL = 6, 1.6, 16, 60, 22
MISSING = {Missing.NO_VALUE: (1, "no value"), Missing.UNDECIDED: (3, "undecided")}
"""The style of hatching, and the words in the legend."""
NEARLY_NOTHING = Fraction(1, 10**9)

Curve = list[tuple[Fraction, Fraction]]


class Strip(NamedTuple):
    """The part between two curves over one interval, in coordinates that run from 0 to 1."""

    below: Curve
    above: Curve
    term: Quotient | Missing

    def area(self) -> Fraction:
        """Roughly."""
        heights = [top - bottom for (_, bottom), (_, top) in zip(self.below, self.above)]
        return (self.below[-1][0] - self.below[0][0]) * sum(heights) / len(heights)

    def centre(self) -> tuple[Fraction, Fraction]:
        """A point well inside, near the centre of gravity."""
        columns = [(x, low, high) for (x, low), (_, high) in zip(self.below, self.above)]
        between = [[(a + b) / 2 for a, b in zip(*pair)] for pair in pairwise(columns)]
        weights = [high - low + NEARLY_NOTHING for _, low, high in between]
        x = sum(w * x for w, (x, _, _) in zip(weights, between))
        y = sum(w * (low + high) / 2 for w, (_, low, high) in zip(weights, between))
        return Fraction(x, sum(weights)), Fraction(y, sum(weights))


def regions(lower: Answer, upper: Answer, titles: Sequence[Inline]) -> Scene:
    """Two panels, for the parameters that have more than one value."""
    free = [k for k, (low, high) in enumerate(lower.variables.box.ranges) if low < high]
    if len(free) != 2:
        raise InputError(
            "a figure shows one parameter or two: fix each other by an interval such as [0.5, 0.5]"
        )
    scene = Scene((Paper(SIDE, 0), Paper(0, SIDE)))
    names: dict[Math, str] = {}
    for place, (answer, title) in enumerate(zip((lower, upper), titles)):
        panel = _Panel(scene, answer, free, place * (1 + Fraction(str(GAP)) / SIDE))
        panel.draw(list(panel.strips()), names)
        panel.frame(title)
    scene.legend += [Entry([mark, " ", term]) for term, mark in names.items()]
    return scene


class _Panel:
    """One formula, drawn so far to the right."""

    def __init__(self, scene: Scene, answer: Answer, free: Sequence[int], shift: Fraction) -> None:
        self.scene, self.answer, self.free, self.shift = scene, answer, free, shift
        self.box = answer.variables.box

    def strips(self) -> Iterator[Strip]:
        """All of them, from left to right."""
        boundaries, (_, up) = self._boundaries(), self.free
        edges = [self.box.variables[up], self.box.variables[up] - 1]
        meetings = [p.resultant(q, up) for p, q in combinations([*boundaries, *edges], 2)]
        turns = [p.resultant(p.derivative(up), up) for p in boundaries]
        cuts = _roots([*filter(None, meetings + turns)])
        is_straight = all(boundary.total_degree() == 1 for boundary in boundaries)
        for left, right in progress(pairwise(cuts), "strips", len(cuts) - 1):
            # Samples crowd towards the ends, where a curve may be steep.
            steps = [Fraction(k, SAMPLES) for k in range(SAMPLES + 1)]
            shares = (
                [Fraction(0), Fraction(1, 2), Fraction(1)]
                if is_straight
                else [3 * t**2 - 2 * t**3 for t in steps]
            )
            xs = [
                left + (right - left) * min(max(t, NEARLY_NOTHING**2), 1 - NEARLY_NOTHING**2)
                for t in shares
            ]
            columns = [(x, self._heights(boundaries, x)) for x in xs]
            middle, heights = columns[len(columns) // 2]
            curves = [
                [(x, ys[k]) for x, ys in columns if len(ys) == len(heights)]
                for k in range(len(heights))
            ]
            for (below, above), ends in zip(pairwise(curves), pairwise(heights)):
                yield Strip(below, above, self._term_at(middle, Fraction(sum(ends), 2)))

    def draw(self, strips: Sequence[Strip], names: dict[Math, str]) -> None:
        """Fill the strips, rule those edges that part two terms, and name each term once."""
        for below, above, term in strips:
            if isinstance(term, Missing):
                style, words = MISSING[term]
                self.scene.shapes.append(Patch(self._placed([*below, *reversed(above)]), style))
                entry = Entry(words, SOLID, style, True)
                if entry not in self.scene.legend:
                    self.scene.legend.append(entry)
        for first, second in combinations(strips, 2):
            if first.term != second.term and (edge := _common_edge(first, second)):
                self.scene.shapes.append(Stroke(self._placed(edge)))
        largest = {str(x.term): x for x in sorted(strips, key=Strip.area)}
        for strip in largest.values():
            if isinstance(strip.term, Quotient):
                formula = math(Notation(self.answer.variables).expression(strip.term))
                text: Inline = formula
                if len(formula.text) > LONGEST_LABEL or len(formula.text) > 250 * strip.area():
                    text = names.setdefault(formula, f"({len(names) + 1})")
                (place,) = self._placed([strip.centre()])
                self.scene.labels.append(Label(place, text, 0, is_centred=True))

    def frame(self, title: Inline) -> None:
        """The axes, with their ticks and names."""
        scene, left = self.scene, SIDE * float(self.shift)
        scene.guide(*self._placed([(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)]))
        across, up = (self.answer.variables.parameters[k] for k in self.free)
        for parameter, is_upright in (across, False), (up, True):
            low, high = parameter.range
            for value in (x for x in Scale(parameter.range).ticks if low <= x <= high):
                share = SIDE * float((value - low) / (high - low))
                place = Paper(left, share) if is_upright else Paper(left + share, 0)
                scene.tick(place, number(value), is_upright)
        scene.labels += [
            Label(Paper(left + SIDE / 2, -0.8), wording.parameter(across.name), -pi / 2, False),
            Label(Paper(left, SIDE + 0.15), wording.parameter(up.name), pi / 2, False),
            Label(Paper(left + SIDE / 2, SIDE + 0.15), title, pi / 2, False),
        ]

    def _boundaries(self) -> list[Polynomial]:
        """The irreducible curves at which the term may change, on the unit square."""
        polynomials = []
        for value, condition in self.answer.formula:
            polynomials += [atom.polynomial for atom in condition.atoms()]
            terms = [] if isinstance(value, Missing) else list(value.terms())
            polynomials += [
                p.numerator * q.denominator - q.numerator * p.denominator
                for p, q in combinations(terms, 2)
            ]
        scaled = filter(None, map(self.box.on_unit_cube, polynomials))
        found = {key(x): x for polynomial in scaled for x, _ in factors(polynomial)}
        if len(found) > MOST_BOUNDARIES:
            raise LimitError(f"a formula is drawn with at most {MOST_BOUNDARIES} boundaries")
        return list(found.values())

    def _heights(self, boundaries: Sequence[Polynomial], x: Fraction) -> list[Fraction]:
        return _roots([boundary.subs({self.free[0]: to_fmpq(x)}) for boundary in boundaries])

    def _term_at(self, x: Fraction, y: Fraction) -> Quotient | Missing:
        shares = dict(zip(self.free, (x, y)))
        ranges = enumerate(self.box.ranges)
        point: Point = tuple(
            to_fmpq(low + (high - low) * shares.get(k, 0)) for k, (low, high) in ranges
        )
        for value, condition in self.answer.formula:
            if condition.holds_at(point):
                if isinstance(value, Missing):
                    return value
                return next(term for term in value.terms() if term.at(point) == value.at(point))
        return Missing.NO_VALUE

    def _placed(
        self, curve: Sequence[tuple[Fraction | int, Fraction | int]]
    ) -> list[tuple[Fraction, Fraction]]:
        return [(self.shift + _short(x), _short(y)) for x, y in curve]


def _common_edge(first: Strip, second: Strip) -> Curve:
    """Where a strip touches a later one: along its top, or at its right end."""
    if first.above is second.below:
        return first.above
    (x, bottom), (start, floor) = first.below[-1], second.below[0]
    low, high = max(bottom, floor), min(first.above[-1][1], second.above[0][1])
    is_touching = 0 <= start - x < NEARLY_NOTHING and high - low > Fraction(1, 1000)
    return [(x, low), (x, high)] if is_touching else []


def _roots(polynomials: Sequence[Polynomial]) -> list[Fraction]:
    """0, 1, and rationals next to the roots between them."""
    roots = {root for x in polynomials if x for root in real_roots(univariate(x)) if 0 < root < 1}
    return [Fraction(0), *(root.bracket("1e-40")[0] for root in sorted(roots)), Fraction(1)]


def _short(coordinate: Fraction | int) -> Fraction:
    return Fraction(coordinate).limit_denominator(10_000)
