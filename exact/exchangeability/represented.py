"""Engines of infinite length, as lower previsions on polynomials (De Cooman, Quaeghebeur and
Miranda, Representing and assessing exchangeable lower previsions, Theorem 3)."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import NamedTuple, cast

from exact.core.assessments import LOWER, SIDES
from exact.core.certificates import Certificate
from exact.core.display import plain
from exact.core.errors import InputError, OutOfTime, Undecided
from exact.core.gambles import Gamble, MassFunction
from exact.core.inputs import WIDTH
from exact.core.spaces import Space
from exact.exchangeability.draws import Draws, impossible_condition
from exact.models import REGULAR, Engine, Interval, Query, Real
from exact.polynomials.algebraic import Algebraic
from exact.polynomials.moments.mixtures import Bounds, Mixtures, coefficient_ratios
from exact.polynomials.moments.problems import Mixture, integral, require_tractable
from exact.polynomials.moments.ratios import (
    LeastRatio,
    forcing,
    no_certificate,
    outwards,
    positivity,
    rational_points,
    stated,
)
from exact.polynomials.polynomial import Polynomial
from exact.polynomials.searches import limited_search, mirrored
from polyhedra.numbers import rational


class Piece(NamedTuple):
    """Part of a model: some measures on a simplex, and the expectation of a polynomial in the
    chances as a polynomial on that simplex."""

    mixtures: Mixtures
    pulled: Callable[[Polynomial], Polynomial]


class Plan(NamedTuple):
    """A query as a ratio for each piece that counts, by its position.

    Natural extension needs the weights shown to be `positive` in every piece, or else a `null`
    mixture in one, after which it is vacuous.
    """

    ratios: dict[int, LeastRatio]
    positive: Sequence[tuple[LeastRatio, Bounds]] = ()
    null: tuple[int, Mixture] | None = None


class Represented(Engine):
    """The lower envelope of its `pieces`."""

    def __init__(self, space: Space) -> None:
        self.space = space
        self.draws = Draws(space)

    @property
    @abstractmethod
    def pieces(self) -> Sequence[Piece]:
        """The parts of the model."""

    def polynomial(self, gamble: Gamble) -> Polynomial:
        """Mn(f|·), whose lower prevision is that of the gamble."""
        return self._polynomial(self.draws.counts(gamble))

    def minimiser(self, query: Query) -> MassFunction:
        raise InputError(
            "the count distribution of an infinite sequence need not be a polytope:"
            " ask for the lower previsions of gambles on counts"
        )

    def value(self, query: Query) -> Real:
        found = self._least(query, LeastRatio.exactly)[0]
        return (query.sign * Algebraic.of(found.low)).exact()

    def bracket(self, query: Query, width: Fraction) -> Interval:
        found = self._least(query, lambda x: x.roughly(width / 2))[0]
        return Interval(*sorted(query.sign * x for x in outwards(found, width / 4)))

    def certify(self, query: Query) -> Certificate:
        value = Algebraic.of(self._least(query, LeastRatio.exactly)[0].low)
        reason = "no rational points and multipliers were found to attain it"
        try:
            if value.is_rational():
                return self.witnessed(query, None, value.exact())
        except Undecided as error:
            reason = "the time ran out" if isinstance(error, OutOfTime) else reason
        side, (low, high) = SIDES[query.sign], (query.sign * value).bracket(WIDTH)
        raise Undecided(
            f"the {side} prevision is {plain((query.sign * value).formula())}, but it has no"
            f" certificate, as {reason}; try certify_bracket_{side}",
            (low, high),
        )

    def certify_bracket(self, query: Query, width: Fraction) -> Certificate:
        return self.witnessed(query, width)

    def witnessed(
        self, query: Query, width: Fraction | None, known: Fraction | None = None
    ) -> Certificate:
        """A certificate of a bracket of this width or, for None, of the value itself."""

        def solve(ratio: LeastRatio) -> Bounds:
            if ratio.mixtures.gains and not ratio.points:
                raise no_certificate()
            return ratio.witnessed(width and width / 2, known)

        least, plan, each = self._least(query, solve)
        position = min(each, key=lambda k: Algebraic.of(each[k].high))
        evidence: dict[str, object] = {
            "forcing": [forcing(bounds) for bounds in each.values()],
            "mixture": stated(each[position].mixture, position),
        }
        if plan.null:
            evidence["null"] = stated(plan.null[1], plan.null[0])
        if plan.positive:
            evidence["positive"] = [forcing(positivity(*part)) for part in plan.positive]
        between = sorted(query.sign * x for x in outwards(least, (width or 1) / Fraction(4)))
        asked = self.draws.stated_query(query)
        asked |= {"between": between} if width else {"value": between[0]}
        return self.certificate(
            f"{SIDES[query.sign]} bracket", evidence | self.consistency(), **asked
        )

    def _least(
        self, query: Query, solve: Callable[[LeastRatio], Bounds]
    ) -> tuple[Bounds, Plan, dict[int, Bounds]]:
        """The bounds on the whole envelope, and how they came about."""
        require_tractable(self.space.size, sum(query.observed))
        parts = self.draws.weighed(query.objective(), query.given, query.observed)
        weighted, weights = map(self._polynomial, parts)

        def vacuous() -> tuple[Fraction, Fraction]:
            return coefficient_ratios(*map(Polynomial, parts))

        try:
            self.require_no_loss()
            with limited_search():
                plan = self._plan(weighted, weights, query)
        except Undecided as error:
            raise _undecided(query, error, Bounds(*vacuous())) from None
        each, failure = {}, None
        with limited_search():
            for position, ratio in plan.ratios.items():
                try:
                    each[position] = solve(ratio)
                except Undecided as error:
                    each[position], failure = Bounds(*(error.bracket or vacuous())), error
        low, high = (min(map(Algebraic.of, ends)) for ends in zip(*(x[:2] for x in each.values())))
        if failure and low != high:
            raise _undecided(query, failure, Bounds(low, high))
        return Bounds(low, high), plan, each

    def _plan(self, weighted: Polynomial, weights: Polynomial, query: Query) -> Plan:
        is_plain, ratios, positive = not query.is_conditional(), {}, []
        for position, (mixtures, pulled) in enumerate(self.pieces):
            member = cast(Mixture, mixtures.member)
            chance, points = pulled(weights), rational_points(member)
            if not is_plain:
                side = -1 if query.rule == REGULAR else 1
                question = LeastRatio(mixtures, side * chance, mixtures.one, points)
                found = question.sign()
                if found.high == 0 and query.rule == REGULAR:
                    continue
                if found.high == 0:
                    self.require_vacuous(found.mixture)
                    vacuous = LeastRatio(Mixtures(self.space), weighted, weights, ())
                    return Plan({0: vacuous}, null=(position, found.mixture))
                if query.rule != REGULAR:
                    positive.append((question, found))
                more = rational_points(found.mixture)
                points = [*points, *more] if more or integral(chance, member) else []
            ratios[position] = LeastRatio(mixtures, pulled(weighted), chance, points)
        if not ratios:
            raise impossible_condition()
        return Plan(ratios, positive)

    def _polynomial(self, coefficients: Gamble) -> Polynomial:
        polynomial = Polynomial(coefficients)
        require_tractable(self.space.size, polynomial.degree)
        return polynomial.reduced()

    def require_vacuous(self, null: Mixture) -> None:
        """Refuse if an assessment may still speak, although this member misses the condition."""

    def consistency(self) -> dict[str, object]:
        """Any further evidence that the model avoids partial loss."""
        return {}


def _undecided(query: Query, cause: Undecided, bounds: Bounds) -> Undecided:
    message = f"the {SIDES[query.sign]} prevision is undecided: {cause}"
    error = type(cause)(message, outwards(bounds, rational(WIDTH) / 4))
    return error if query.sign == LOWER else mirrored(error)
