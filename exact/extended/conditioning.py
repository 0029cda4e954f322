"""The envelope of the members' conditional values, a ratio whose divisor may have either sign.

Given a mixed event the ratio is minimised by Dinkelbach's method: a few of the priors' own queries.
"""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from functools import partial
from math import inf
from typing import NamedTuple

from exact.core.assessments import LOWER
from exact.core.certificates import Certificate
from exact.core.gambles import Gamble, MassFunction
from exact.models import NATURAL, Query
from exact.previsions.explicit import Explicit
from exact.previsions.linear import linear
from exact.previsions.programs import Stakes
from exact.previsions.ratios import least_ratio

Answer = tuple[Fraction | None, dict[str, object]]
"""An infimum, or None if there is none, and the evidence."""


class Unbounded(Certificate):
    """That the conditional values pass every bound on one side."""

    @property
    def value(self) -> float:
        return -inf if self.claim["kind"] == "extended lower" else inf


class Lowest(NamedTuple):
    """A lower prevision, a prior that attains it, and the evidence for both."""

    value: Fraction
    prior: MassFunction
    mass: MassFunction
    stakes: Stakes

    def dot(self, gamble: Gamble) -> Fraction:
        """The expectation under the prior."""
        return self.prior.dot(gamble)


def over_list(
    priors: Sequence[MassFunction], weighted: Gamble, weights: Gamble, rule: str
) -> Answer | None:
    """The least ratio under some priors; None if every divisor is zero."""
    ratios = [prior.dot(weighted) / prior.dot(weights) for prior in priors if prior.dot(weights)]
    if not ratios:
        return None
    if rule == NATURAL and len(ratios) < len(priors):
        return _vacuous(weighted, weights)
    return min(ratios), {}


def over_credal_set(
    credal: Explicit, weighted: Gamble, weights: Gamble, rule: str
) -> Answer | None:
    """The same over a convex set of priors."""
    ends = _ends(credal, weights)
    least, most = ends[-1].value, -ends[1].value
    if least == most == 0:
        return None
    if rule == NATURAL and least <= 0 <= most:
        lowest, evidence = _vacuous(weighted, weights)
        return lowest, evidence | {"null": [ends[-1].mass, ends[1].mass]}
    lowest, evidence = _infimum(credal, weighted, weights, ends)
    if rule == NATURAL:
        nearest = ends[-1] if least > 0 else ends[1]
        evidence |= {"gap": least if least > 0 else most, "apart": nearest.stakes}
    return lowest, evidence


def _vacuous(weighted: Gamble, weights: Gamble) -> Answer:
    """A member that gives the condition the value zero could lead to any conditional values."""
    credal = linear(weights.space)
    return _infimum(credal, weighted, weights, _ends(credal, weights))


def _ends(credal: Explicit, weights: Gamble) -> dict[int, Lowest]:
    """For each sign, a prior that takes the condition's value furthest that way."""
    return {sign: _lowest(credal, -sign * weights) for sign in (1, -1)}


def _infimum(
    credal: Explicit, weighted: Gamble, weights: Gamble, ends: dict[int, Lowest]
) -> Answer:
    sides: list[dict[str, object]] = []
    for sign, best in ends.items():
        if best.value >= 0:
            sides.append({"excluded": best.stakes})
            continue
        # On this side the divisor has the sign, so both terms of the ratio take it.
        ratio, best, rival = least_ratio(
            partial(_lowest, credal), sign * weighted, sign * weights, best
        )
        if ratio is None:
            return None, {"mass": best.mass, "beyond": rival.mass}
        sides.append({"stakes": rival.stakes})
        attaining = best.mass
    # If both signs occur and the ratio is bounded on each side, then it is constant.
    return ratio, {"mass": attaining, "sides": sides}


def _lowest(credal: Explicit, gamble: Gamble) -> Lowest:
    found = credal.extend(Query(LOWER, gamble))
    return Lowest(found.value, credal.member(found.mass), found.mass, found.stakes)
