"""The least and the greatest variance of a gamble, from the bounds of any engine.

A variance is the least expectation of (f - μ)² over the centres μ. So the lower variance is the
least lower prevision of those squares and, by the minimax theorem, the upper variance is their
least upper prevision (Walley, Statistical Reasoning with Imprecise Probabilities).
Less μ², the first is concave in μ and the second convex. For a polytope both are piecewise linear,
and three values in line prove a piece.
"""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction
from heapq import heappop, heappush
from typing import NamedTuple

from exact.core.assessments import LOWER, SIDES
from exact.core.certificates import Certificate
from exact.core.errors import Undecided
from exact.core.gambles import Gamble
from exact.models.engines import Engine
from exact.models.queries import Query
from polyhedra.time_limits import check_time

MOST_CENTRES = 2_000
SMALLEST_STEP = Fraction(1, 2**4096)
"""A search gives up at these limits, which only a curved credal set reaches."""


class Variance(NamedTuple):
    """A variance, the centre that attains it, and all the centres whose bounds prove it."""

    value: Fraction
    centre: Fraction
    centres: Iterable[Fraction]


class Line(NamedTuple):
    """An affine function of the centre."""

    slope: Fraction
    intercept: Fraction

    def __call__(self, centre: Fraction) -> Fraction:
        return self.slope * centre + self.intercept

    def with_square(self, centre: Fraction) -> Fraction:
        return centre**2 + self(centre)

    def best_centre(self) -> Fraction:
        """Where `with_square` is least."""
        return -self.slope / 2


class Squares:
    """The lower or upper prevision of (f - μ)², as a function of the centre μ."""

    def __init__(self, engine: Engine, query: Query) -> None:
        self._engine = engine
        self._query = query
        self.known: dict[Fraction, Fraction] = {}

    def query(self, centre: Fraction) -> Query:
        deviation = self._query.gamble - centre
        return self._query._replace(gamble=deviation * deviation)

    def __call__(self, centre: Fraction) -> Fraction:
        if centre not in self.known:
            check_time()
            value = self._engine.value(self.query(centre))
            if not isinstance(value, Fraction):
                raise Undecided("a variance is found only where the bounds are rational numbers")
            self.known[centre] = value
        return self.known[centre]

    def chord(self, start: Fraction, end: Fraction) -> Line:
        """Through the values at two centres, less their squares."""
        first, last = self(start) - start**2, self(end) - end**2
        slope = (last - first) / (end - start)
        return Line(slope, first - slope * start)

    def is_straight(self, start: Fraction, end: Fraction) -> bool:
        middle = (start + end) / 2
        return self(middle) == self.chord(start, end).with_square(middle)

    def variance(self) -> Variance:
        """The variance on the query's side, of its gamble under its condition."""
        low, high = self._query.gamble.min(), self._query.gamble.max()
        if self(low) == 0:
            return Variance(Fraction(0), low, [low])
        return _least(self, low, high) if self._query.sign == LOWER else _greatest(self, low, high)

    def certify_variance(self) -> Certificate:
        """Its claim is that of a bound on the gamble itself, with another kind and value."""
        found, stated = self.variance(), self._engine.certify(self._query).claim
        if not isinstance(stated["gamble"], Gamble):
            raise Undecided("a variance that is found by local computation has no certificate")
        evidence = []
        for centre in sorted(found.centres):
            bound = self._engine.certify(self.query(centre))
            evidence.append({"centre": centre, "value": bound.value, "evidence": bound.evidence})
        claim = {**stated, "kind": f"{SIDES[self._query.sign]} variance", "value": found.value}
        certificate = Certificate(claim, {"by": stated["kind"], "centres": evidence})
        return certificate.about(given=self._query.given, rule=self._query.rule)


def _least(squares: Squares, low: Fraction, high: Fraction) -> Variance:
    """Halve the stretch with the lowest chord, until no chord is below the best value."""
    stretches: list[tuple[Fraction, Fraction, Fraction, Fraction]] = []

    def add(start: Fraction, end: Fraction) -> None:
        chord = squares.chord(start, end)
        centre = min(max(chord.best_centre(), start), end)
        heappush(stretches, (chord.with_square(centre), centre, start, end))

    add(low, high)
    while True:
        best = min(squares.known, key=squares)
        bound, centre, start, end = heappop(stretches)
        if squares(best) == 0:
            return Variance(Fraction(0), best, [best])
        if bound >= squares(best):
            return Variance(squares(best), best, squares.known)
        if len(squares.known) > MOST_CENTRES:
            raise _curved(max(bound, Fraction(0)), squares(best))
        if not squares.is_straight(start, end):
            centre = (start + end) / 2
        add(start, centre)
        add(centre, end)


def _greatest(squares: Squares, low: Fraction, high: Fraction) -> Variance:
    """Keep a piece on each side of the best centre, and look where those two would put it."""
    step = (high - low) / 16
    left, right = _piece(squares, low, -step)[0], _piece(squares, high, step)[0]
    while len(squares.known) <= MOST_CENTRES:
        centre = right.best_centre()
        if left.slope != right.slope:
            crossing = (left.intercept - right.intercept) / (right.slope - left.slope)
            centre = min(max(crossing, right.best_centre()), left.best_centre())
        before, start = _piece(squares, centre, -step)
        after, end = _piece(squares, centre, step)
        if after.best_centre() > centre:
            left = after
        elif before.best_centre() < centre:
            right = before
        else:
            centres = start, (start + centre) / 2, centre, (centre + end) / 2, end
            return Variance(squares(centre), centre, centres)
    raise _curved(Fraction(0), min(squares.known.values()))


def _piece(squares: Squares, centre: Fraction, step: Fraction) -> tuple[Line, Fraction]:
    """The piece that starts at a centre in the direction of the step, and a point on it."""
    share = Fraction(1)
    while share >= SMALLEST_STEP:
        end = centre + share * step
        if squares.is_straight(centre, end):
            return squares.chord(centre, end), end
        share = share * share / 16
    raise _curved(Fraction(0), min(squares.known.values()))


def _curved(low: Fraction, high: Fraction) -> Undecided:
    return Undecided(
        "the variance could not be settled, because this model's credal set does not behave as a"
        " polytope",
        (low, high),
    )
