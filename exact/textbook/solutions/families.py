"""The closed form of each standard model: in symbols, and with a question's numbers put in."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from itertools import groupby
from typing import Generic, TypeVar

from exact.capacities import (
    BeliefFunction,
    LinearVacuous,
    PariMutuel,
    PBox,
    Possibility,
    Precise,
    ProbabilityIntervals,
    TwoMonotone,
    Vacuous,
)
from exact.capacities.standard import StandardModel
from exact.core import notation
from exact.core.assessments import LOWER, SIDES, UPPER
from exact.core.certificates import Part
from exact.core.display import Block, Inline
from exact.core.gambles import Event, Gamble
from exact.core.symbols import math, words
from exact.core.vectors import Vector
from exact.textbook.solutions.page import MOST_COLUMNS, Page
from exact.textbook.solutions.prose import (
    MINIMUM,
    MOST_PRODUCTS,
    bracketed,
    in_words,
    product,
    say,
    weighted_sum,
)

Model = TypeVar("Model", bound=StandardModel)


@dataclass(frozen=True)
class Family(Generic[Model]):
    """`lower` and `upper` are formulas about a gamble f if it `takes_gambles`, and else an event A.

    `parameters` says what their letters stand for, and `numbers` puts one question into them.
    """

    noun: str
    lower: str
    upper: str
    parameters: Callable[[Page, Model], Inline]
    numbers: Callable[[Model, int, Gamble], Inline]
    takes_gambles: bool = False
    remark: str = ""

    def is_precise(self) -> bool:
        """Whether one formula serves both sides."""
        return self.lower == self.upper

    def formulas(self, signs: Iterable[int]) -> Inline:
        """Those of these sides."""
        if self.is_precise():
            return math(f"<prevision>(f) = {self.lower}")
        subject = "f" if self.takes_gambles else "A"
        sides = {LOWER: self.lower, UPPER: self.upper}
        return in_words(math(f"<{SIDES[x]}_natural>({subject}) = {sides[x]}") for x in signs)

    def introduction(self, page: Page, model: Model, signs: Iterable[int]) -> Iterator[Block]:
        """The sentence that a solution begins with."""
        # The remark explains the lower formula, on which the upper one then rests.
        formulas = self.formulas([LOWER, UPPER] if self.remark and signs == [UPPER] else signs)
        yield say("The @@ has @.", self.noun, self.parameters(page, model), formulas)
        if self.remark:
            yield say(self.remark)


def _worst(sign: int, gamble: Gamble, event: Event | None = None) -> Fraction:
    return gamble.min(event) if sign == LOWER else gamble.max(event)


def _extreme(sign: int, *parts: Inline) -> Inline:
    return math("@@", MINIMUM[sign], notation.braces(parts))


def _total(values: Gamble, event: Gamble) -> Inline:
    """The sum of some values over an event, in brackets if it has several terms."""
    inside = values * event
    written = weighted_sum([(x, Fraction(1)) for _, x in inside.nonzero_items()])
    return bracketed(written) if 1 < inside.support_size() <= MOST_COLUMNS else written


def _vectors(page: Page, vectors: Mapping[str, Vector], *others: Inline) -> Inline:
    """Parameters by their symbols. Long ones are not repeated."""
    space = next(iter(vectors.values())).space
    if space.size > notation.MOST_IN_ORDER:
        return [" with ", in_words([*others, *(["the given ", math(x)] for x in vectors)])]
    stated = [math(f"{symbol} = @", notation.vector(x)) for symbol, x in vectors.items()]
    return [" with ", in_words([*others, *stated]), page.order(space)]


def _precise(model: Precise, sign: int, gamble: Gamble) -> Inline:
    return weighted_sum(list(zip(model.masses, gamble)))


def _contaminated(model: LinearVacuous, sign: int, gamble: Gamble) -> Inline:
    mean = weighted_sum(zip(model.masses, gamble))
    is_number = gamble.support_size() == 1 or gamble.support_size() > MOST_PRODUCTS
    trusted: Inline = [1 - model.epsilon, notation.BESIDE, bracketed(mean)]
    if is_number:
        trusted = product(1 - model.epsilon, model.masses.dot(gamble))
    return math("@ + @", trusted, product(model.epsilon, _worst(sign, gamble)))


def _focal(model: BeliefFunction, sign: int, gamble: Gamble) -> Inline:
    return weighted_sum([(x, _worst(sign, gamble, focal)) for focal, x in model.masses.items()])


def _pari_mutuel(model: PariMutuel, sign: int, event: Gamble) -> Inline:
    inflated = product(1 + model.delta, model.masses.dot(event))
    if sign == UPPER:
        return _extreme(LOWER, 1, inflated)
    return _extreme(UPPER, 0, math("@ - @", inflated, model.delta))


def _intervals(model: ProbabilityIntervals, sign: int, event: Gamble) -> Inline:
    own, other = (model.lows, model.highs) if sign == LOWER else (model.highs, model.lows)
    inside = weighted_sum(list(zip(own, event)))
    return _extreme(-sign, inside, math("1 - @", _total(other, 1 - event)))


def _possibility(model: Possibility, sign: int, event: Gamble) -> Inline:
    outcomes = (event if sign == UPPER else 1 - event).support()
    greatest: Inline = model.distribution.max(outcomes)
    if 1 < outcomes.support_size() <= MOST_PRODUCTS:
        greatest = _extreme(UPPER, *(model.distribution[x] for x in outcomes.outcomes))
    return greatest if sign == UPPER else math("1 - @", greatest)


def _p_box(model: PBox, sign: int, event: Gamble) -> Inline:
    """Each run of neighbouring outcomes gets what the two distribution functions force into it."""
    lows, before = list(model.lows), [Fraction(0), *model.highs]
    terms: list[tuple[Fraction, None]] = [(Fraction(sign == UPPER), None)]
    for is_inside, run in groupby(enumerate(event if sign == LOWER else 1 - event), lambda x: x[1]):
        positions = [position for position, _ in run]
        end, start = lows[positions[-1]], before[positions[0]]
        if is_inside and end > start:
            terms += [(sign * end, None), (-sign * start, None)]
    return notation.combination(terms)


def _focal_sets(page: Page, model: BeliefFunction) -> Inline:
    if len(model.masses) > MOST_COLUMNS:
        return words(" with masses $m$")
    masses = (math("m(@) = @", notation.event(x), mass) for x, mass in model.masses.items())
    return [" with ", in_words(masses)]


def family_of(model: StandardModel) -> Family[StandardModel]:
    """That of the model's class, or of the nearest class that it derives from."""
    return next(FAMILIES[kind] for kind in type(model).__mro__ if kind in FAMILIES)


_MEAN = r"\sum_{x} <mass>(x)\, f(x)"

FAMILIES: dict[type[StandardModel], Family[Part]] = {
    Precise: Family[Precise](
        "precise model",
        _MEAN,
        _MEAN,
        lambda page, model: _vectors(page, {"<mass>": model.masses}),
        _precise,
        takes_gambles=True,
    ),
    Vacuous: Family[Vacuous](
        "vacuous model",
        r"\min_{S} f",
        r"\max_{S} f",
        lambda page, model: words(" on $S = @$", notation.event(model.event)),
        lambda model, sign, gamble: _worst(sign, gamble, model.event),
        takes_gambles=True,
    ),
    LinearVacuous: Family[LinearVacuous](
        "linear-vacuous model",
        r"(1 - \varepsilon) <prevision>_0(f) + \varepsilon \min f",
        r"(1 - \varepsilon) <prevision>_0(f) + \varepsilon \max f",
        lambda page, model: _vectors(
            page, {"<mass>_0": model.masses}, math(r"\varepsilon = @", model.epsilon)
        ),
        _contaminated,
        takes_gambles=True,
    ),
    BeliefFunction: Family[BeliefFunction](
        "belief function",
        r"\sum_{F} m(F) \min_{F} f",
        r"\sum_{F} m(F) \max_{F} f",
        _focal_sets,
        _focal,
        takes_gambles=True,
    ),
    PariMutuel: Family[PariMutuel](
        "pari-mutuel model",
        r"\max\lbrace 0, (1 + \delta) <prevision>_0(A) - \delta\rbrace",
        r"\min\lbrace 1, (1 + \delta) <prevision>_0(A)\rbrace",
        lambda page, model: _vectors(
            page, {"<mass>_0": model.masses}, math(r"\delta = @", model.delta)
        ),
        _pari_mutuel,
    ),
    ProbabilityIntervals: Family[ProbabilityIntervals](
        "model of probability intervals",
        r"\max\lbrace \sum_{A} l, 1 - \sum_{A<complement>} u\rbrace",
        r"\min\lbrace \sum_{A} u, 1 - \sum_{A<complement>} l\rbrace",
        lambda page, model: _vectors(page, {"l": model.lows, "u": model.highs}),
        _intervals,
    ),
    Possibility: Family[Possibility](
        "possibility measure",
        r"1 - \max_{A<complement>} \pi",
        r"\max_{A} \pi",
        lambda page, model: _vectors(page, {r"\pi": model.distribution}),
        _possibility,
    ),
    PBox: Family[PBox](
        "p-box",
        r"\sum_{[a, b]} \max\lbrace 0, \underline{F}(b) - \overline{F}(a^-)\rbrace",
        r"1 - <lower_natural>(A<complement>)",
        lambda page, model: _vectors(
            page, {r"\underline{F}": model.lows, r"\overline{F}": model.highs}
        ),
        _p_box,
        remark="The sum is over the longest runs $[a, b]$ of neighbours in $A$, and"
        " $a^-$ is the outcome before $a$.",
    ),
    TwoMonotone: Family[TwoMonotone](
        "2-monotone lower probability",
        "<lower>(A)",
        "1 - <lower>(A<complement>)",
        lambda page, model: "",
        lambda model, sign, event: (
            model.lower(event) if sign == LOWER else math("1 - @", model.lower(1 - event))
        ),
    ),
}
