"""One question to the mixtures: the least ratio of two expectations, and the evidence for it."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple, cast

from exact.core.certificates import Part
from exact.core.errors import InputError, OutOfTime, Undecided
from exact.core.inputs import WIDTH
from exact.polynomials import extrema
from exact.polynomials.algebraic import Algebraic, Exact, simplified
from exact.polynomials.counts import Counts
from exact.polynomials.forms import coefficients_of
from exact.polynomials.moments.mixtures import Bounds, Mixtures
from exact.polynomials.moments.optimality import MOST_CELLS
from exact.polynomials.moments.problems import Mixture
from exact.polynomials.nonnegativity import prove_nonnegative
from exact.polynomials.polynomial import Polynomial
from exact.polynomials.searches import limited_search
from exact.polynomials.subdivision import Point
from polyhedra.linear import LinearProgram, Optimal
from polyhedra.numbers import rational
from polyhedra.time_limits import check_time


class LeastRatio(NamedTuple):
    """The least ∫weighted / ∫weights over the members with positive weights. The `points` carry a
    rational one, if there are any."""

    mixtures: Mixtures
    weighted: Polynomial
    weights: Polynomial
    points: Sequence[Point]

    def exactly(self) -> Bounds:
        """The value by the surest route, which may leave no witnesses."""
        if self.mixtures.extremes:
            return self.mixtures.among_extremes(self.weighted, self.weights)
        ratio = self._simplest()
        if ratio.mixtures.gains:
            return ratio.witnessed()
        if not ratio.weights.degree:
            value = extrema.minimum(ratio.weighted / ratio.weights.coefficients.min())
            return Bounds(value, value)
        try:
            return ratio.witnessed()
        except Undecided as error:
            has_ended = not isinstance(error, OutOfTime)
            if has_ended and error.bracket and (limit := ratio._limit(*error.bracket)):
                return limit
            raise

    def roughly(self, width: Fraction) -> Bounds:
        """Bounds within a width, which may leave no witnesses."""
        return self.exactly() if self.mixtures.extremes else self._simplest().witnessed(width)

    def witnessed(self, width: Fraction | None = None, enough: Fraction | None = None) -> Bounds:
        """Bounds within a width, or else the exact value, with their witnesses. A low end above
        `enough` will also do."""
        best = None
        try:
            for best in self.stages(width):
                if enough is not None and best.low > enough:
                    return best
        except Undecided as error:
            raise type(error)(str(error), best and outwards(best, rational(WIDTH) / 4)) from None
        if best and (width or best.low == best.high):
            return best
        reason = "no algebraic points and multipliers that attain the value were found"
        raise Undecided(reason, best and outwards(best, rational(best.high - best.low) / 4))

    def stages(self, width: Fraction | None = None) -> Iterator[Bounds]:
        """Ever narrower bounds with their witnesses, down to a width if one is given."""
        if self.mixtures.gains and not self.points:
            raise Undecided("only irrational mixtures were found to meet the assessments")
        return self.mixtures.bounds(self.weighted, self.weights, width, self.points)

    def sign(self) -> Bounds:
        """Bounds that are above zero, below it, or both zero."""
        if self.mixtures.extremes:
            return self.exactly()
        least = self.weighted.coefficients.min()
        for width in None, Fraction(1, 2**4096):
            for bounds in self.stages(width):
                if bounds.low > 0 or bounds.high < 0 or bounds.low == bounds.high:
                    return bounds
                if bounds.high == 0 <= least:
                    return Bounds(bounds.high, bounds.high, bounds.mixture)
        raise Undecided("it is open whether a probability is zero")

    def _simplest(self) -> LeastRatio:
        """Where the assessments say nothing, do without them and cancel common factors, so that a
        limit at the boundary becomes a value there."""
        if self.mixtures.gains and not (
            self.weights.degree and self.mixtures.is_idle_given(self.weights)
        ):
            return self
        space, common = self.mixtures.space, self.weighted.form.gcd(self.weights.form)
        common *= 1 if common(*[1] * space.size) > 0 else -1
        weighted, weights = (
            Polynomial(
                coefficients_of(
                    space,
                    x.form / common,
                    max(x.degree - int(common.total_degree()), 0),
                    x.coefficients.denominator,
                )
            ).reduced()
            for x in (self.weighted, self.weights)
        )
        return LeastRatio(Mixtures(space), weighted, weights, ())

    def _limit(self, low: Fraction, high: Fraction) -> Bounds | None:
        """The least ratio at any chances, if a term of the weights gives it in the limit.

        A vertex of their Newton polytope outweighs all other terms along some curve.
        """
        degree = max(self.weighted.degree, self.weights.degree)
        top, bottom = (x.elevate(degree).coefficients for x in (self.weighted, self.weights))
        ratios = {cast(Counts, m): top[m] / x for m, x in bottom.nonzero_items()}
        for counts in sorted(
            (m for m, x in ratios.items() if low <= x <= high), key=ratios.__getitem__
        ):
            check_time()
            if _is_vertex(counts, ratios):
                value = ratios[counts]
                gain = (self.weighted - self.weights * value).cell()
                return Bounds(value, value) if prove_nonnegative(gain, (), MOST_CELLS) else None
        return None


def _is_vertex(point: Counts, points: Iterable[Counts]) -> bool:
    """Count vectors have one total, so any combination that gives this one is a mixture."""
    others = [x for x in points if x != point]
    rows = [[x[k] for x in others] for k in range(len(point))]
    program = LinearProgram(rows, point, len(others), equalities=range(len(point)))
    return not isinstance(program.minimise({}), Optimal)


def no_certificate() -> Undecided:
    """The error for an answer that is known, but cannot be written for the checker."""
    return Undecided("the answer has no certificate, as its only known witnesses are irrational")


def rational_points(mixture: Mixture) -> list[Point]:
    """The points of a mixture, or none if it is irrational."""
    numbers = (x for weight, point in mixture for x in (weight, *point))
    if not all(Algebraic.of(x).is_rational() for x in numbers):
        return []
    return [tuple(map(simplified, point)) for _, point in mixture]


def stated(mixture: Mixture, prior: int = 0) -> list[dict[str, Part]]:
    """A mixture with total weight 1, as a certificate states it."""
    total = sum(weight for weight, _ in mixture)
    return [
        {"weight": _fraction(weight / total), "chances": list(map(_fraction, point))}
        | ({"prior": prior} if prior else {})
        for weight, point in mixture
    ]


def forcing(bounds: Bounds) -> dict[str, Part]:
    """The evidence for the low end."""
    cell = bounds.subdivision
    if cell is None:
        raise no_certificate()
    try:
        steps = cell.steps()
    except InputError:  # a split or a tangent at an irrational point
        raise no_certificate() from None
    stakes = list(map(_fraction, bounds.stakes))
    return {"price": _fraction(bounds.low), "stakes": stakes, "subdivision": steps}


def positivity(question: LeastRatio, found: Bounds) -> Bounds:
    """Rational witnesses that a lower prevision, known to be positive, is so."""
    if found.subdivision and not isinstance(found.low, Algebraic):
        return found
    width = Fraction(1, 2)
    while found.low <= width:
        width *= width
    with limited_search():
        return question.witnessed(width)


def _fraction(number: Exact) -> Fraction:
    number = Algebraic.of(number)
    if not number.is_rational():
        raise no_certificate()
    return rational(number.exact())


def outwards(bounds: Bounds, step: Fraction) -> tuple[Fraction, Fraction]:
    """Short rationals around the bounds, each at most a step further out."""
    low, high = Algebraic.of(bounds.low), Algebraic.of(bounds.high)
    if low == high:
        return low.bracket(step)
    scale = 10 ** math.ceil(math.ceil(1 / step).bit_length() * 0.302)
    return Fraction(math.floor(low * scale), scale), -Fraction(math.floor(-high * scale), scale)
