"""Bounds and loss for exchangeable models of infinite length.

A mixture of finitely many points is a member, and bounds a lower prevision from above. A forcing
holds at every point, and bounds it from below.
"""

from collections.abc import Sequence
from typing import NamedTuple

from ..arithmetic import Number, Vector, combination, mass_function, non_negative, number, times
from ..bernstein import basis_at
from ..counting import Counts
from ..kinds import checks
from ..limits import require
from ..models.assessments import bracket_in_words, bracket_of, rule_in_words, rule_of
from ..models.draws import Drawn, DrawnQuestion, read_term
from ..models.infinite import MAX_DEGREE, Infinite, Prior, infinite_model_of, require_mixture
from ..reading import Record, count, records
from .subdivisions import require_nowhere_negative


def expectations(model: Infinite, mixture: object, gambles: Sequence[Drawn]) -> Sequence[Number]:
    """Under a mixture of points, each with its `weight`, its `prior` and its `chances` there."""
    points = records(mixture)
    weights = [number(point["weight"]) for point in points]
    require_mixture(weights)
    by_prior: dict[int, tuple[list[Counts], list[Vector]]] = {}
    tables = []
    for point in points:
        k = count(point.get("prior", 0), 0, len(model.priors) - 1)
        if k not in by_prior:
            by_prior[k] = model.priors[k].expectations(gambles)
        places, polynomials = by_prior[k]
        basis = basis_at(places, mass_function(point["chances"], model.priors[k].parts))
        tables.append(Vector.of([polynomial.dot(basis) for polynomial in polynomials]))
    return combination(len(gambles), zip(weights, tables)).values


class Member(NamedTuple):
    """What a member expects of both halves of a question, and of each assessment's condition."""

    weighted: Number
    weight: Number
    conditions: Sequence[Number]


def member(model: Infinite, mixture: object, asked: DrawnQuestion) -> Member:
    """Read a member of the model.

    Premises: under the mixture, no assessment's gain has a negative expectation.
    Conclusion: the mixture is a member, so the model avoids sure loss.
    Why: a mixture of exchangeable distributions is exchangeable.
    """
    values = expectations(model, mixture, model.gambles(asked))
    for item, weighted, weight in zip(model.assessed, values[2::2], values[3::2]):
        require(weighted >= times(item.bound.price, weight), "a mixture breaks an assessment")
    return Member(values[0], values[1], values[3::2])


def require_consistency(found: Member) -> None:
    """Premises: a member gives the condition of every assessment a positive probability.
    Conclusion: the model avoids partial loss.
    Why: under that member, every gamble that an assessment accepts has a positive expectation.
    """
    is_met = all(chance > 0 for chance in found.conditions)
    require(is_met, "a mixture misses the condition of an assessment")


def forced_price(model: Infinite, prior: Prior, asked: DrawnQuestion, forcing: Record) -> Number:
    """Read a forcing.

    Premises: the question's gain at the `price`, less the gain of the `stakes` on the assessments,
    has a polynomial that the `subdivision` shows to be nowhere negative.
    Conclusion: no member that mixes points of this prior gives that gain a negative expectation.
    Why: none gives one to the stakes, and the difference is a mixture of the polynomial's values.
    """
    price = number(forcing["price"])
    stakes = non_negative(forcing["stakes"], len(model.assessed)).values
    factors = [1, -price]
    for stake, item in zip(stakes, model.assessed):
        factors += [-stake, times(stake, item.bound.price)]
    places, polynomials = prior.expectations(model.gambles(asked))
    slack = combination(len(places), zip(factors, polynomials))
    require_nowhere_negative(dict(zip(places, slack.numerators)), forcing["subdivision"])
    return price


def require_null(model: Infinite, asked: DrawnQuestion, mixture: object) -> None:
    """Natural extension is vacuous.

    Premises: a member gives the question's condition no chance, and every assessment's some.
    Conclusion: the natural extension is that of the model that assesses only exchangeability.
    Why: under that member the question's gain has expectation zero at any price, and every
    combination of assessments a positive one. So no combination lies below that gain.
    """
    found = member(model, mixture, asked)
    require_consistency(found)
    require(found.weight == 0, "the condition may happen")


def require_positive(model: Infinite, asked: DrawnQuestion, forcings: object) -> None:
    """Natural extension is regular extension.

    Premises: for each prior, a forcing gives the condition a positive price.
    Conclusion: both rules give the least conditional expectation under the members.
    Why: they agree where the condition has a positive lower probability.
    """
    chance = DrawnQuestion(asked.weights, model.constant(1).weights)
    for prior, forcing in zip(model.priors, records(forcings, len(model.priors))):
        least = forced_price(model, prior, chance, forcing)
        require(least > 0, "the condition may have probability zero")


def require_between(
    model: Infinite, asked: DrawnQuestion, low: Number, high: Number, evidence: Record
) -> None:
    """The least conditional expectation under the members lies in a bracket.

    Premises: each prior that allows the condition has a `forcing` of at least the low end. The
    member `mixture` gives the condition a chance, and has at most the high end as its value.
    Conclusion: the infimum over the members that give the condition a chance lies between the ends.
    Why: at the low end the gain has no negative expectation; under the other priors it is zero.
    """
    priors = [prior for prior in model.priors if prior.allows(asked.weights)]
    for prior, forcing in zip(priors, records(evidence["forcing"], len(priors))):
        price = forced_price(model, prior, asked, forcing)
        require(price >= low, "the stakes do not force the bracket")
    found = member(model, evidence["mixture"], asked)
    is_reached = found.weight > 0 and found.weighted <= times(high, found.weight)
    require(is_reached, "the mixture does not reach the bracket")


@checks("lower bracket", "upper bracket")
def check_bracket(claim: Record, evidence: Record) -> str:
    """Require consistency, reduce natural extension to regular, and apply `require_between`."""
    model, side = infinite_model_of(claim), str(claim["kind"]).removesuffix(" bracket")
    term = read_term(claim["gamble"], claim, len(model.outcomes), MAX_DEGREE)
    (low, high), rule, asked = bracket_of(claim), rule_of(claim), term.drawn_question(side)
    if model.has_conditions():  # otherwise any member shows it
        require_consistency(member(model, evidence["consistency"], asked))
    answering = model
    if rule == "natural" and "null" in evidence:
        require_null(model, asked, evidence["null"])
        answering = model.vacuous()
    elif rule == "natural":
        require_positive(model, asked, evidence["positive"])
    if side == "lower":
        require_between(answering, asked, low, high, evidence)
    else:
        require_between(answering, asked, -high, -low, evidence)
    subject = f"the {side} prevision of {term.in_words()}{rule_in_words(rule)}"
    return f"{model.in_words()}: {subject} is {bracket_in_words(low, high)}"


@checks("infinite avoids sure loss")
def check_no_sure_loss(claim: Record, evidence: Record) -> str:
    """Apply `member` to the `mixture`."""
    model = infinite_model_of(claim)
    member(model, evidence["mixture"], model.constant(0))
    return f"{model.in_words()}: the model avoids sure loss"


@checks("infinite avoids partial loss")
def check_no_partial_loss(claim: Record, evidence: Record) -> str:
    """Apply `require_consistency` to the `mixture`."""
    model = infinite_model_of(claim)
    require_consistency(member(model, evidence["mixture"], model.constant(0)))
    return f"{model.in_words()}: the model avoids partial loss"


@checks("infinite sure loss")
def check_sure_loss(claim: Record, evidence: Record) -> str:
    """Premises: a forcing, over all chances, gives the zero gamble a positive price.
    Conclusion: the model incurs sure loss.
    Why: whatever the chances, the stakes then expect to lose at least that price.
    """
    model = infinite_model_of(claim)
    price = forced_price(model, Prior(len(model.outcomes)), model.constant(0), evidence)
    require(price > 0, "the stakes do not always lose")
    return f"{model.in_words()}: the model incurs sure loss"
