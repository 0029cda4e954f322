"""The envelope of the members' conditional values, a ratio whose divisor may have either sign.

Given a mixed event the ratio is minimised by Dinkelbach's method: a few of the priors' own queries.
"""

from __future__ import annotations

from fractions import Fraction
from math import inf
from typing import Any, NamedTuple

from exact.core.assessments import SIDES, query_data
from exact.core.certificates import Certificate
from exact.core.errors import InputError
from exact.core.gambles import Event, Gamble, MassFunction
from exact.core.set_functions import braced
from exact.extended.errors import zero_condition
from exact.extended.models import ExtendedModel
from exact.extended.priors import PriorList
from exact.previsions.credal_sets import CredalSet
from exact.previsions.models import NATURAL, Query

Answer = tuple[Fraction | None, dict[str, Any]]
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
    mass: Any
    stakes: Any


def conditional_value(model: ExtendedModel, query: Query, given: Event) -> Fraction:
    if (given & model.actual).is_empty() or given.issubset(model.actual):
        # The signs cancel. Only a vacuous answer, or none, can hide a condition of value zero.
        try:
            value = model.priors._value(query)
        except InputError:
            pass
        else:
            if query.sign * value != query.objective().min(given):
                return value
    return certify_conditional(model, query, given).value  # type: ignore[no-any-return]


def certify_conditional(model: ExtendedModel, query: Query, given: Event) -> Certificate:
    weights = given * model.signs
    weighted = query.objective() * weights
    if isinstance(model.priors, PriorList):
        answer = _over_list(model.priors, weighted, weights, query.rule)
    else:
        answer = _over_credal_set(model._stated, weighted, weights, query.rule)
    if answer is None:
        raise zero_condition(braced(given))
    lowest, evidence = answer
    claim = {"kind": f"extended {SIDES[query.sign]}", **model.statement()}
    claim |= {**query_data(query.gamble, given), "rule": query.rule}
    if lowest is None:
        return Unbounded(claim | {"value": "unbounded"}, evidence)
    return Certificate(claim | {"value": query.sign * lowest}, evidence)


def _over_list(priors: PriorList, weighted: Gamble, weights: Gamble, rule: str) -> Answer | None:
    ratios = [p.dot(weighted) / weight for p in priors if (weight := p.dot(weights))]
    if not ratios:
        return None
    if rule == NATURAL and len(ratios) < len(priors):
        return _vacuous(weighted, weights)
    return min(ratios), {}


def _over_credal_set(
    credal: CredalSet, weighted: Gamble, weights: Gamble, rule: str
) -> Answer | None:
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
    credal = CredalSet(weights.space)
    return _infimum(credal, weighted, weights, _ends(credal, weights))


def _ends(credal: CredalSet, weights: Gamble) -> dict[int, Lowest]:
    """For each sign, a prior that takes the condition's value furthest that way."""
    return {sign: _lowest(credal, -sign * weights) for sign in (1, -1)}


def _infimum(
    credal: CredalSet, weighted: Gamble, weights: Gamble, ends: dict[int, Lowest]
) -> Answer:
    sides: list[dict[str, Any]] = []
    for sign, best in ends.items():
        if best.value >= 0:
            sides.append({"excluded": best.stakes})
            continue
        while True:
            ratio = best.prior.dot(weighted) / best.prior.dot(weights)
            rival = _lowest(credal, sign * (weighted - ratio * weights))
            if rival.value >= 0:
                break
            if sign * rival.prior.dot(weights) <= 0:
                # On the way to the rival the divisor vanishes, and the dividend does not.
                return None, {"mass": best.mass, "beyond": rival.mass}
            best = rival
        sides.append({"stakes": rival.stakes})
        attaining = best.mass
    # If both signs occur and the ratio is bounded on each side, then it is constant.
    return ratio, {"mass": attaining, "sides": sides}


def _lowest(credal: CredalSet, gamble: Gamble) -> Lowest:
    proof = credal.certify_lower(gamble)
    prior = mass = proof.evidence["mass"]
    if not isinstance(mass, MassFunction):  # a hull's evidence picks one of its points
        prior = credal.generators()[min(mass.entries)]
    return Lowest(proof.value, prior, mass, proof.evidence["stakes"])
