"""Envelopes of a set of extended probabilities.

A conditional value is a ratio N/D of two signed expectations, and is defined for the members with
D ≠ 0. The questions here have the signs in them, so that their weights, D, may be negative.
"""

from typing import NamedTuple

from ..arithmetic import Number, Vector, combination, constant, number, quotient
from ..kinds import checks
from ..limits import Rejected, require
from ..models.assessments import SIGNS, Accepted, Question, Term, rule_in_words, rule_of, vacuous
from ..models.extended import Extended, extended_model_of
from ..reading import Record, records, sequence
from ..words import number_in_words
from .linear import member, require_dominance, require_value


def require_vanishing(priors: Accepted, divisor: Vector, members: object) -> None:
    """Premises: two members have D ≤ 0 and D ≥ 0.
    Conclusion: some member has D = 0.
    Why: the set is convex, and D is linear.
    """
    low, high = (member(priors, data).scaled_dot(divisor) for data in sequence(members, 2))
    require(low <= 0 <= high, "the condition's value is never zero")


def require_apart(priors: Accepted, divisor: Vector, evidence: Record) -> None:
    """Premises: `gap` is not zero, and the stakes `apart` make D - gap almost desirable, or its
    opposite if the gap is negative.
    Conclusion: no member has D = 0.
    Why: under each, D is at least as far from zero as the gap.
    """
    gap = number(evidence["gap"])
    require(gap != 0, "the gap is zero")
    sign = 1 if gap > 0 else -1
    beyond = combination(priors.size, [(sign, divisor), (-sign * gap, constant(priors.size, 1))])
    require_dominance(priors, beyond, evidence["apart"])


def can_vanish(model: Extended, divisor: Vector, evidence: Record) -> bool:
    """Whether some member has D = 0. For a list, D is given for each of its members."""
    if model.is_list:
        return 0 in divisor.levels()
    if "null" in evidence:
        require_vanishing(model.priors.accepted, divisor, evidence["null"])
        return True
    require_apart(model.priors.accepted, divisor, evidence)
    return False


def require_least_listed(asked: Question, price: Number | None) -> None:
    """Premises: the price is the least N/D among the listed priors with D ≠ 0.
    Conclusion: it is the lower value.
    Why: that is the definition, for a list.
    """
    tops, bottoms = asked.weighted, asked.weights
    pairs = zip(tops.numerators, bottoms.numerators)
    ratios = [quotient(x * bottoms.scale, y * tops.scale) for x, y in pairs if y != 0]
    require(bool(ratios) and min(ratios) == price, "the value is not the least ratio")


def ratio_at(priors: Accepted, asked: Question, mass: object) -> tuple[Number, Number]:
    """N/D and D, under a member with D ≠ 0."""
    masses = member(priors, mass)
    divisor = masses.dot(asked.weights)
    require(divisor != 0, "the mass function gives the condition the value zero")
    return masses.dot(asked.weighted) / divisor, divisor


def require_unbounded(priors: Accepted, asked: Question, evidence: Record) -> None:
    """Premises: the member `mass` has the ratio r. Under the member `beyond`, D is zero or has the
    other sign, and so has N - r·D, which is not zero.
    Conclusion: the ratio has no lower bound.
    Why: on the way from the first to the second D reaches zero, and N - r·D moves away from zero
    with the sign opposite to D's. The ratio is r + (N - r·D)/D.
    """
    ratio, divisor = ratio_at(priors, asked, evidence["mass"])
    other, sign = member(priors, evidence["beyond"]), 1 if divisor > 0 else -1
    crosses = sign * other.scaled_dot(asked.weights) <= 0
    falls = sign * other.scaled_dot(asked.gain(ratio)) < 0
    require(crosses and falls, "the ratio does not diverge between the two mass functions")


def require_least_ratio(priors: Accepted, asked: Question, price: Number, evidence: Record) -> None:
    """Premises: the member `mass` has the price as its ratio. For each sign s of D, its part of
    `sides` makes -s·D almost desirable (`excluded`), or else s·(N - price·D) (`stakes`).
    Conclusion: the price is the least ratio.
    Why: no member's D has the sign s, or else none whose D has it has a lower ratio.
    """
    ratio, _ = ratio_at(priors, asked, evidence["mass"])
    require(ratio == price, "the mass function does not attain the bound")
    gain = asked.gain(price)
    for sign, side in zip((1, -1), records(evidence["sides"], 2)):
        if "excluded" in side:
            gamble, stakes = combination(priors.size, [(-sign, asked.weights)]), side["excluded"]
        else:
            gamble, stakes = combination(priors.size, [(sign, gain)]), side["stakes"]
        require_dominance(priors, gamble, stakes)


class Envelope(NamedTuple):
    """The claim that the lower or upper extended value of a term is a number, or is unbounded."""

    model: Extended
    term: Term
    side: str
    rule: str | None
    value: Number | None


def require_conditional(envelope: Envelope, evidence: Record) -> None:
    """Apply the rule for the model and the value. If D can be zero, the natural rule asks about
    all priors instead."""
    model, asked = envelope.model, envelope.model.signed(envelope.term.question(envelope.side))
    price = None if envelope.value is None else SIGNS[envelope.side] * envelope.value
    priors, lifted = model.priors.accepted, model.priors.lifted(asked)
    if envelope.rule == "natural" and can_vanish(model, lifted.weights, evidence):
        priors, lifted = vacuous(model.priors.outcomes).accepted, asked
    elif model.is_list:
        require_least_listed(lifted, price)
        return
    if price is None:
        require_unbounded(priors, lifted, evidence)
    else:
        require_least_ratio(priors, lifted, price, evidence)


def require_unconditional(envelope: Envelope, evidence: Record) -> None:
    """Premises: `require_value` holds for the gamble times the signs.
    Conclusion: that is the extended value.
    Why: a gamble's extended value is that product's expectation under the prior. It is linear, so
    a list has the same envelope as its hull.
    """
    if envelope.value is None:
        raise Rejected("only a conditional value can be unbounded")
    priors, asked = envelope.model.priors, envelope.term.question(envelope.side)
    lifted = priors.lifted(Question(envelope.model.signed(asked).weighted, asked.weights))
    require_value(priors.accepted, lifted, None, SIGNS[envelope.side] * envelope.value, evidence)


@checks("extended lower", "extended upper")
def check_envelope(claim: Record, evidence: Record) -> str:
    """Read an envelope, and apply the rules for one with or without a condition."""
    model, side = extended_model_of(claim), str(claim["kind"]).removeprefix("extended ")
    term = model.priors.term(claim["gamble"], claim)
    value = None if claim["value"] == "unbounded" else number(claim["value"])
    envelope = Envelope(model, term, side, rule_of(claim), value)
    if term.given is None:
        require_unconditional(envelope, evidence)
    else:
        require_conditional(envelope, evidence)
    subject = f"the {side} extended value of {term.in_words()}{rule_in_words(envelope.rule)}"
    answer = "unbounded" if value is None else number_in_words(value)
    return f"{model.in_words()}: {subject} is {answer}"


@checks("extended avoids sure loss")
def check_no_sure_loss(claim: Record, evidence: Record) -> str:
    """Premises: the `mass` is a prior of the model, or for a list a mixture of its priors.
    Conclusion: no Dutch book buys events at their lower extended values.
    Why: a prior gives each event at least its signed value, so at least its lower one. Under it,
    no such purchase has a negative expectation.
    """
    model = extended_model_of(claim)
    member(model.priors.accepted, evidence["mass"])
    return f"{model.in_words()}: no Dutch book buys events at their lower extended values"
