"""Answers against a degree, a length, the time or a parameter.

A lower bound is a solid line, and an upper bound a dashed one.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from fractions import Fraction
from typing import TYPE_CHECKING

from exact.core import notation
from exact.core.assessments import LOWER, SIDES, UPPER
from exact.core.display import Inline
from exact.core.errors import InputError, LimitError, LossError, Undecided
from exact.core.gambles import Gamble
from exact.core.inputs import EventLike, GambleLike, natural_number, several
from exact.core.symbols import math
from exact.exchangeability.draws import Draws, is_infinite
from exact.exchangeability.models import Assessed, Exchangeable
from exact.extended.models import ExtendedModel
from exact.extended.trajectories import Trajectory
from exact.models.queries import Interval, Query
from exact.polynomials.algebraic import Algebraic, as_fraction, to_fmpq
from exact.polynomials.polynomial import Polynomial
from exact.textbook import wording
from exact.textbook.figures.charts import Chart, Scale
from exact.textbook.figures.scenes import DASHED, DOTTED, SOLID, STYLES, Dot, Entry, Scene
from polyhedra.progress import progress

if TYPE_CHECKING:
    from exact.parametric.models import ParametricPrevision
    from exact.parametric.pieces import Span

SAMPLES, MOST_TIMES, MOST_CURVES, LENGTHS = 60, 200, 8, 16
DASH_OF = {LOWER: SOLID, UPPER: DASHED}


def bernstein(
    polynomial: Polynomial,
    degrees: Iterable[int] | None = None,
    title: Inline = "",
    across: Inline = "",
) -> Scene:
    """A polynomial in the first of two chances, and its coefficients at rising degrees.

    By default its formula is the title, and the level axis says whose chance it is.
    """
    own = max(polynomial.degree, 1)
    polygons = {
        n: [(Fraction(k, n), coefficients[k, n - k]) for k in range(n + 1)]
        for n in _whole_numbers((own, 2 * own, 4 * own) if degrees is None else degrees, "degrees")
        for coefficients in [polynomial.elevate(n).coefficients]
    }
    graph = [(x, polynomial([x, 1 - x])) for x in _samples(Fraction(0), Fraction(1))]
    chart = Chart(Scale([0, 1]), Scale(y for line in (graph, *polygons.values()) for _, y in line))
    chart.curve(graph, 0, SOLID, width=1.8)
    for k, (degree, polygon) in enumerate(polygons.items()):
        style, dash = 1 + k % (2 * STYLES - 1), 1 + k % (STYLES - 1)
        chart.series(polygon, style, dash)
        chart.scene.legend.append(Entry(["degree ", degree], dash, style))
    space, powers = polynomial.space, polynomial.powers()
    chance = [math("<chance>"), ", the chance of ", space.label(space.outcome(0))]
    in_powers = [powers.get((j, 0), Fraction(0)) for j in range(own + 1)]
    return chart.titled(across or chance, title or wording.polynomial(in_powers)).scene


def against_length(
    model: Assessed,
    gamble: GambleLike,
    given: EventLike | None,
    rule: str | None,
    lengths: Iterable[int] | None = None,
) -> Scene:
    """The bounds that the same assessments give for each length, as far as they avoid loss."""
    query = model.domain.query(LOWER, gamble, given, rule)
    assessed = (
        x for assessment in model.assessments for x in (assessment.gamble, assessment.given)
    )
    mentioned = [x for x in (query.gamble, query.given, *assessed) if x is not None]
    least = max(1, *map(Draws(model.space).length, mentioned))
    bounds: dict[int, Interval] = {}
    lengths = range(least, least + LENGTHS) if lengths is None else lengths
    for length in progress(_whole_numbers(lengths, "lengths"), "lengths"):
        try:
            shorter = Exchangeable(model.space, length, model.assessments)
            bounds[length] = shorter.interval(gamble, given, rule)
        except LossError:
            if not bounds:
                raise
            break
    limits = list(_limits(model, gamble, given, rule)) if is_infinite(model.length) else []
    heights = [*limits, *(x for pair in bounds.values() for x in pair)]
    chart = Chart(Scale(bounds, is_whole=True), Scale(heights))
    for style, sign in enumerate((LOWER, UPPER)):
        chart.series([(n, pair[style]) for n, pair in bounds.items()], style, DASH_OF[sign])
        chart.scene.legend.append(Entry(SIDES[sign], DASH_OF[sign], style))
    for limit in limits:
        ends = (chart.point(n, limit) for n in (min(bounds), max(bounds)))
        chart.scene.guide(*ends, dash=DOTTED)
    if limits:
        chart.scene.legend.append(Entry("infinite length", DOTTED))
    return chart.titled(["length ", math("N")], _title(query)).scene


def discovery(trajectory: Trajectory[ExtendedModel]) -> Scene:
    """Each outcome's signed mass over time; for a set of them, its lower and upper value."""
    space, last = trajectory.start.space, len(trajectory) - 1
    if space.size > MOST_CURVES:
        raise LimitError(f"a discovery is drawn for at most {MOST_CURVES} outcomes")
    times = sorted({last * k // MOST_TIMES for k in range(MOST_TIMES + 1)})
    values = [[trajectory[t].interval(event) for t in times] for event in space.singletons()]
    bounds = [pair for row in values for pair in row]
    chart = Chart(Scale(times, is_whole=True), Scale([0, *(x for pair in bounds for x in pair)]))
    for style, (outcome, row) in enumerate(zip(space, values)):
        lows, highs = (list(zip(times, side)) for side in zip(*row))
        chart.series(lows, style, DASH_OF[LOWER])
        if highs != lows:
            chart.series(highs, style, DASH_OF[UPPER])
        chart.scene.legend.append(Entry(space.label(outcome), SOLID, style))
    if any(low != high for low, high in bounds):
        chart.scene.legend[:0] = [Entry(SIDES[sign], dash) for sign, dash in DASH_OF.items()]
    return chart.titled("time", "signed mass").scene


def against_parameter(
    model: ParametricPrevision, gamble: GambleLike, given: EventLike | None, rule: str | None
) -> Scene:
    """Each piece of the two formulas, with a hollow dot at an end that is not part of it; or for
    two parameters, the region of each term."""
    from exact.parametric.pieces import spans
    from exact.textbook.figures.regions import regions

    query = model.domain.query(LOWER, gamble, given, rule)
    lower, upper = (model.engine.answer(query._replace(sign=sign)) for sign in (LOWER, UPPER))
    if len(lower.variables.parameters) > 1:
        return regions(lower, upper, [_title(query, side) for side in ("lower", "upper")])
    if not lower.is_piece_by_piece or not upper.is_piece_by_piece:
        raise Undecided("the formulas were not settled at every value in the time allowed")
    pieces = {LOWER: spans(lower.pieces), UPPER: spans(upper.pieces)}
    lines = {sign: list(map(_graph, pieces[sign])) for sign in pieces}
    heights = (y for graphs in lines.values() for graph in graphs for _, y in graph)
    chart = Chart(Scale(model.parameter.range), Scale(heights))
    for style, sign in enumerate(pieces):
        is_closed: dict[tuple[Fraction, Fraction], bool] = {}
        for span, graph in zip(pieces[sign], lines[sign]):
            chart.curve(graph, style, DASH_OF[sign])
            for end, has_end in (graph[0], span.has_low), (graph[-1], span.has_high):
                is_closed[end] = has_end or is_closed.get(end, False)
        chart.scene.shapes += [Dot(chart.point(*x), style, is_closed[x]) for x in is_closed]
        chart.scene.legend.append(Entry(SIDES[sign], DASH_OF[sign], style))
    return chart.titled(wording.parameter(model.parameter.name), _title(query)).scene


def _title(query: Query, side: str = "") -> Inline:
    if not isinstance(query.gamble, Gamble):  # its payoffs depend on a parameter
        return f"{side} prevision".lstrip()
    return notation.prevision(query.gamble, query.given, side or "prevision")


def _graph(span: Span) -> list[tuple[Fraction, Fraction]]:
    """Points of one ratio. An irrational end is drawn at a rational beside it."""
    top, bottom = span.value
    low, high = (Algebraic.of(x).bracket("1e-9")[0] for x in span[:2])
    xs = [low, high] if top.degree() <= 1 and bottom.degree() == 0 else _samples(low, high)
    ys = (top(x) / bottom(x) for x in map(to_fmpq, xs))
    return [(x, as_fraction(y)) for x, y in zip(xs, ys)]


def _limits(
    model: Assessed, gamble: GambleLike, given: EventLike | None, rule: str | None
) -> Iterator[Fraction]:
    """The bounds for infinite length, closer than the eye can tell, if they can be settled."""
    for bracket in model.bracket_lower, model.bracket_upper:
        try:
            yield bracket(gamble, "1e-5", given, rule).lower
        except Undecided:
            continue


def _samples(low: Fraction, high: Fraction) -> list[Fraction]:
    return [low + (high - low) * Fraction(k, SAMPLES) for k in range(SAMPLES + 1)]


def _whole_numbers(numbers: Iterable[int], role: str) -> list[int]:
    found = {natural_number(n, f"each of the {role}") for n in several(numbers, role)}
    if not found or 0 in found:
        raise InputError(f"the {role} are whole numbers from 1 up")
    return sorted(found)
