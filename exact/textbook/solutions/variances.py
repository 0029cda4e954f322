"""Lower and upper variances, as the least bound on a squared deviation."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction

from exact.core import notation
from exact.core.assessments import LOWER, SIDES, UPPER, Pair
from exact.core.display import Block, Inline, Table
from exact.core.symbols import math
from exact.core.vectors import Vector
from exact.previsions.inference import Inference
from exact.previsions.programs import SureLoss
from exact.textbook.solutions.bounds import proof
from exact.textbook.solutions.prose import Data, is_reached, number_of, say, sign_of
from exact.textbook.solutions.settings import Goal, Quantity, Setting


def variance(setting: Setting, claim: Data, evidence: Data) -> Iterator[Block]:
    """The best centre, the bound for it, and the centres that show that none is better."""
    sign, value, centres = sign_of(claim["kind"]), claim["value"], evidence["centres"]
    asked = setting.goal(claim, sign, value)
    yield from setting.observation(claim)
    best = next(x for x in centres if x["value"] == value)
    bound = notation.applied(f"{SIDES[sign]}_variance", asked.argument, asked.condition)
    is_ordinary = setting.is_listed and not setting.heading() and "lexicographic" not in claim
    vertices = setting.vertices if sign == LOWER and "lexicographic" not in claim else ()
    second = _squared(setting, claim, asked, Fraction(0))
    if is_reached([_variance(point, asked, second) for point in vertices], claim):
        yield from _at_vertices(setting, asked, second)
        yield say("Hence $@ = @$.", bound, value)
        return
    square = math(r"(@ - \mu)^2", asked.quantity.payoff)
    deviation = asked._replace(argument=square).bound()
    yield say(r"By Walley’s variance envelope theorem, $@ = \min_\mu @$.", bound, deviation)
    yield say(r"Take $\mu = @$.", best["centre"])
    goal = _squared(setting, claim, asked, best["centre"])
    centred = (
        _centred(setting, asked, goal, best["centre"]) if is_ordinary and sign == UPPER else None
    )
    if evidence["by"] == SIDES[sign] and "lexicographic" not in claim:
        yield from setting.introduction()
        own = best["evidence"] if centred is None else {**best["evidence"], "mass": centred}
        yield from proof(setting, goal, own)
    if centred is not None:
        yield say(r"Its mean is $\mu$, so that is its variance, and no other $\mu$ gives less.")
    elif value:
        shape = "concave" if sign == LOWER else "convex"
        yield say(
            r"Less $\mu^2$, the bound is a @ function of $\mu$, and its values at @ were checked to"
            r" show that no other $\mu$ gives less.",
            *(shape, number_of(len(centres), "point")),
        )
    yield say("Hence $@ = @$.", bound, value)


def _squared(setting: Setting, claim: Data, asked: Goal, centre: Fraction) -> Goal:
    """The same question about the squared deviation from a centre."""
    gap = claim["gamble"] - centre
    net = notation.combination([(1, asked.quantity.payoff), (-centre, None)])
    square = math("(@)^2" if centre else "{@}^2", net)
    weighted, weights = setting.weighed({**claim, "gamble": gap * gap})
    quantity = Quantity.compound(square)
    return asked._replace(weighted=weighted, weights=weights, argument=square, quantity=quantity)


def _variance(point: Vector, asked: Goal, second: Goal) -> Fraction | None:
    mean, moment = asked.under(point), second.under(point)
    return None if mean is None or moment is None else moment - mean**2


def _at_vertices(setting: Setting, asked: Goal, second: Goal) -> Iterator[Block]:
    def row(point: Vector) -> list[Inline]:
        mean, moment = (point.dot(x.weighted) / point.dot(x.weights) for x in (asked, second))
        return [notation.vector(point), mean, moment, moment - mean**2]

    yield say(
        "A variance is concave in the @, so it is least at a vertex@:",
        "mass function"
        if asked.condition is None
        else "conditional mass function, which is a mixture of those at the vertices",
        setting.page.in_order(setting.space),
    )
    yield Table(
        ["Vertex", asked.term(), second.term(), "Variance"], list(map(row, setting.vertices))
    )


def _centred(setting: Setting, asked: Goal, squared: Goal, centre: Fraction) -> Vector | None:
    """A member that attains the bound on the squared deviation, and has the centre as its mean."""
    if setting.points or asked.condition is not None:
        return None
    certain = setting.space.everything()
    mean = [Pair((asked.weighted - centre) * sign, certain) for sign in SIDES]
    found = Inference(setting.space, [*setting.pairs, *mean]).program.extend(-squared.weighted)
    return None if isinstance(found, SureLoss) or -found.value != squared.value else found.mass
