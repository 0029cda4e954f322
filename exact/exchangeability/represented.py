"""Models of infinite length, as lower previsions on polynomials (De Cooman, Quaeghebeur and
Miranda, Representing and assessing exchangeable lower previsions, Theorem 3)."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from exact.core.assessments import LOWER, SIDES
from exact.core.certificates import Certificate
from exact.core.display import plain
from exact.core.errors import Undecided
from exact.core.gambles import Gamble
from exact.exchangeability.mixtures import Bounds, Mixtures, coefficient_bounds
from exact.exchangeability.models import Exchangeable, impossible_condition, is_conditional
from exact.exchangeability.moments import Mixture, require_tractable
from exact.polynomials import extrema
from exact.polynomials.algebraic import Algebraic
from exact.polynomials.budget import WIDTH, Budget, mirrored
from exact.polynomials.counts import Counts
from exact.polynomials.forms import coefficients_of
from exact.polynomials.polynomial import Polynomial
from exact.polynomials.subdivision import Point
from exact.previsions.models import REGULAR, Interval, Query
from polyhedra.numbers import rational


class Piece(NamedTuple):
    """Part of a model: some measures on a simplex, and the expectation of a polynomial in the
    chances as a polynomial on that simplex."""

    mixtures: Mixtures
    pulled: Callable[[Polynomial], Polynomial]


class Ratio(NamedTuple):
    """The least ∫weighted / ∫weights over the members with positive weights. The `points` carry a
    rational one, if there are any."""

    mixtures: Mixtures
    weighted: Polynomial
    weights: Polynomial
    points: Sequence[Point]

    def exactly(self, budget: Budget) -> Bounds:
        """The value by the surest route, which may leave no witnesses."""
        if self.mixtures.extremes:
            return self.mixtures.among_extremes(self.weighted, self.weights) or self._vacuous()
        ratio = self._simplest()
        if ratio.weights.degree or ratio.mixtures.gains:
            return ratio.witnessed(budget)
        value = extrema.minimum(ratio.weighted / ratio.weights.coefficients.min(), budget)
        return Bounds(value, value)

    def roughly(self, budget: Budget, width: Fraction) -> Bounds:
        return (
            self.exactly(budget)
            if self.mixtures.extremes
            else self._simplest().witnessed(budget, width)
        )

    def witnessed(
        self, budget: Budget, width: Fraction | None = None, enough: Fraction | None = None
    ) -> Bounds:
        """Bounds within a width, or else the exact value, with their witnesses. A low end above
        `enough` will also do."""
        best = self._vacuous()
        try:
            for best in self.stages(budget, width):
                if enough is not None and best.low > enough:
                    return best
        except Undecided as error:
            raise Undecided(str(error), _outwards(best, rational(WIDTH) / 4)) from None
        if width is None and best.low != best.high:
            reason = "no algebraic points and multipliers that attain the value were found"
            raise Undecided(reason, _outwards(best, (best.high - best.low) / 4))
        return best

    def stages(self, budget: Budget, width: Fraction | None = None) -> Iterator[Bounds]:
        if self.mixtures.gains and not self.points:
            raise Undecided("only irrational mixtures were found to meet the assessments")
        return self.mixtures.bounds(self.weighted, self.weights, budget, width, self.points)

    def sign(self, budget: Budget) -> Bounds:
        """Bounds that are above zero, below it, or both zero."""
        if self.mixtures.extremes:
            return self.exactly(budget)
        least = self.weighted.coefficients.min()
        for width in None, Fraction(1, 2**4096):
            for bounds in self.stages(budget, width):
                if bounds.low > 0 or bounds.high < 0 or bounds.low == bounds.high:
                    return bounds
                if bounds.high == 0 <= least:
                    return Bounds(bounds.high, bounds.high, bounds.mixture)
        raise Undecided("it is open whether a probability is zero")

    def _simplest(self) -> Ratio:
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
        return Ratio(Mixtures(space), weighted, weights, ())

    def _vacuous(self) -> Bounds:
        return Bounds(*coefficient_bounds(self.weighted, self.weights))


class Plan(NamedTuple):
    """A query as a ratio for each piece that counts, by its position.

    Natural extension needs the weights shown to be `positive` in every piece, or else a `null`
    mixture in one, after which it is vacuous.
    """

    ratios: dict[int, Ratio]
    positive: Sequence[tuple[Ratio, Bounds]] = ()
    null: tuple[int, Mixture] | None = None


class Represented(Exchangeable):
    """The lower envelope of its `pieces`."""

    length = math.inf

    @property
    def pieces(self) -> Sequence[Piece]:
        raise NotImplementedError

    def polynomial(self, gamble: Any) -> Polynomial:
        """Mn(f|·), whose lower prevision is that of the gamble."""
        return self._polynomial(self._draws.counts(self._gamble(gamble)))

    def _answer(self, query: Query, observed: Counts) -> Any:
        found = self._least(query, observed, Ratio.exactly)[0]
        return (query.sign * Algebraic.of(found.low)).exact()

    def _bracket(self, query: Query, observed: Counts, width: Fraction) -> Interval:
        found = self._least(query, observed, lambda x, budget: x.roughly(budget, width / 2))[0]
        return Interval(*sorted(query.sign * x for x in _outwards(found, width / 4)))

    def _prove(self, query: Query, observed: Counts) -> Certificate:
        value = Algebraic.of(self._least(query, observed, Ratio.exactly)[0].low)
        try:
            if value.is_rational():
                return self._witnessed(query, observed, None, value.exact())
        except Undecided:
            pass
        side, (low, high) = SIDES[query.sign], (query.sign * value).bracket(WIDTH)
        raise Undecided(
            f"the {side} prevision is {plain((query.sign * value).formula())}, but it has no"
            " certificate, as no rational points and multipliers were found to attain it;"
            f" try certify_bracket_{side}",
            (low, high),
        )

    def _prove_bracket(self, query: Query, observed: Counts, width: Fraction) -> Certificate:
        return self._witnessed(query, observed, width)

    def _witnessed(
        self, query: Query, observed: Counts, width: Fraction | None, known: Fraction | None = None
    ) -> Certificate:
        def solve(ratio: Ratio, budget: Budget) -> Bounds:
            if ratio.mixtures.gains and not ratio.points:
                raise no_certificate()
            return ratio.witnessed(budget, width and width / 2, known)

        least, plan, each = self._least(query, observed, solve)
        position = min(each, key=lambda k: Algebraic.of(each[k].high))
        evidence: dict[str, Any] = {
            "forcing": [forcing(bounds) for bounds in each.values()],
            "mixture": stated(each[position].mixture, position),
        }
        if plan.null:
            evidence["null"] = stated(plan.null[1], plan.null[0])
        if plan.positive:
            evidence["positive"] = [forcing(_positive(*part)) for part in plan.positive]
        between = sorted(query.sign * x for x in _outwards(least, (width or 1) / Fraction(4)))
        asked = self._stated_query(query, observed)
        asked |= {"between": between} if width else {"value": between[0]}
        return self._certificate(
            f"{SIDES[query.sign]} bracket", evidence | self._consistency(), **asked
        )

    def _least(
        self, query: Query, observed: Counts, solve: Callable[[Ratio, Budget], Bounds]
    ) -> tuple[Bounds, Plan, dict[int, Bounds]]:
        """The bounds on the whole envelope, and how they came about."""
        self.require_no_loss()
        budget = Budget()
        plan, each, failure = self._plan(query, observed, budget), {}, None
        for position, ratio in plan.ratios.items():
            try:
                each[position] = solve(ratio, budget)
            except Undecided as error:
                if error.bracket is None:
                    raise
                each[position], failure = Bounds(*error.bracket), error
        low, high = (min(map(Algebraic.of, ends)) for ends in zip(*(x[:2] for x in each.values())))
        if failure and low != high:
            doubt = Undecided(
                f"the {SIDES[query.sign]} prevision is undecided: {failure}",
                _outwards(Bounds(low, high), rational(WIDTH) / 4),
            )
            raise doubt if query.sign == LOWER else mirrored(doubt)
        return Bounds(low, high), plan, each

    def _plan(self, query: Query, observed: Counts, budget: Budget) -> Plan:
        require_tractable(self.space.size, sum(observed))
        weighted, weights = map(
            self._polynomial, self._draws.weighed(query.objective(), query.given, observed)
        )
        is_plain, ratios, positive = not is_conditional(query, observed), {}, []
        for position, (mixtures, pulled) in enumerate(self.pieces):
            chance, points = pulled(weights), rational_points(mixtures.member)
            if not is_plain:
                side = -1 if query.rule == REGULAR else 1
                question = Ratio(mixtures, side * chance, mixtures.one, points)
                found = question.sign(budget)
                if found.high == 0 and query.rule == REGULAR:
                    continue
                if found.high == 0:
                    self._require_vacuous(found.mixture)
                    vacuous = Ratio(Mixtures(self.space), weighted, weights, ())
                    return Plan({0: vacuous}, null=(position, found.mixture))
                positive += [(question, found)] * (side > 0)
                more = rational_points(found.mixture)
                points = [*points, *more] if more or side > 0 else []
            ratios[position] = Ratio(mixtures, pulled(weighted), chance, points)
        if not ratios:
            raise impossible_condition()
        return Plan(ratios, positive)

    def _polynomial(self, coefficients: Gamble) -> Polynomial:
        polynomial = Polynomial(coefficients)
        require_tractable(self.space.size, polynomial.degree)
        return polynomial.reduced()

    def _require_vacuous(self, null: Mixture) -> None:
        """Refuse if an assessment may still speak, although this member misses the condition."""

    def _consistency(self) -> dict[str, Any]:
        """Any further evidence that the model avoids partial loss."""
        return {}


def no_certificate() -> Undecided:
    return Undecided("the answer has no certificate, as its only known witnesses are irrational")


def rational_points(mixture: Any) -> list[Point]:
    """The points of a mixture, or none if it is irrational."""
    numbers = [x for weight, point in mixture for x in (weight, *point)]
    is_rational = not any(isinstance(x, Algebraic) for x in numbers)
    return [point for _, point in mixture] if is_rational else []


def stated(mixture: Mixture, prior: int = 0) -> list[dict[str, Any]]:
    """A mixture with total weight 1, as a certificate states it."""
    total = sum(weight for weight, _ in mixture)
    return [
        {"weight": _fraction(weight / total), "chances": list(map(_fraction, point))}
        | ({"prior": prior} if prior else {})
        for weight, point in mixture
    ]


def forcing(bounds: Bounds) -> dict[str, Any]:
    """The evidence for the low end."""
    cell = bounds.subdivision
    if cell is None or any(isinstance(x, Algebraic) for part in cell.walk() for x in part.step):
        raise no_certificate()
    stakes = list(map(_fraction, bounds.stakes))
    return {"price": _fraction(bounds.low), "stakes": stakes, "subdivision": cell.steps()}


def _positive(question: Ratio, found: Bounds) -> Bounds:
    """Rational witnesses that a lower prevision, known to be positive, is so."""
    if found.subdivision and not isinstance(found.low, Algebraic):
        return found
    return question.witnessed(Budget(), rational(Algebraic.of(found.low).enclosure(4096)[0]) / 2)


def _fraction(number: Any) -> Fraction:
    if not (number := Algebraic.of(number)).is_rational():
        raise no_certificate()
    return rational(number.exact())


def _outwards(bounds: Bounds, step: Fraction) -> tuple[Fraction, Fraction]:
    """Short rationals around the bounds, each at most a step further out."""
    low, high = Algebraic.of(bounds.low), Algebraic.of(bounds.high)
    if low == high:
        return low.bracket(step)
    scale = 10 ** math.ceil(math.ceil(1 / step).bit_length() * 0.302)
    return Fraction(math.floor(low * scale), scale), -Fraction(math.floor(-high * scale), scale)
