"""Standard models by their closed forms.

Each is 2-monotone, so a bound is a Choquet integral: a sum over the sorted values of the gamble.
A family supplies only its formula for an event, or for any gamble if it has a shorter one.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial
from itertools import pairwise
from operator import ge

from exact.capacities import ProbabilityIntervals
from exact.capacities.rules import DEMPSTER, RATIO_RULES
from exact.capacities.standard import StandardModel
from exact.core import notation
from exact.core.assessments import LOWER, SIDES, UPPER
from exact.core.display import Block, Inline, Table
from exact.core.gambles import Gamble
from exact.core.symbols import math
from exact.models import NATURAL
from exact.textbook.solutions.families import family_of
from exact.textbook.solutions.page import Page
from exact.textbook.solutions.prose import (
    LEAST,
    MOST_PRODUCTS,
    Data,
    agrees,
    chain,
    fraction,
    in_line,
    say,
    sign_of,
    stated,
    weighted_sum,
    worked,
)
from exact.textbook.solutions.settings import Quantity, called_off

Method = Callable[[Fraction], Iterator[Block]]
"""An argument, given the value that it must reach."""


def solution(page: Page, claim: Data, origin: Data) -> list[Block]:
    """For a claim about a standard model; or nothing, if the general argument is the shortest."""
    model: StandardModel = origin["model"]
    if "gamble" not in origin:
        may_be_incoherent = type(model) is ProbabilityIntervals
        return [] if may_be_incoherent else [_consistent(page, model, claim["kind"])]
    question = _Question(page, model, origin, sign_of(claim["kind"]))
    method = question.method() if agrees(question.reached(claim["value"]), claim) else None
    return [] if method is None else list(question.solved(method, claim["value"]))


def _consistent(page: Page, model: StandardModel, kind: str) -> Block:
    conclusion = "is coherent" if kind == "coherent" else kind
    if not page.is_new("2-monotone", id(model)):
        return say("As above, the model @.", conclusion)
    return say(
        "Like every @, this one is 2-monotone, and so is the lower envelope of its credal set."
        " Thus it @.",
        *(family_of(model).noun, conclusion),
    )


class _Question:
    """A bound on a gamble, perhaps given an event."""

    def __init__(self, page: Page, model: StandardModel, origin: Data, sign: int) -> None:
        self.page, self.model, self.family, self.sign = page, model, family_of(model), sign
        self.gamble, self.rule = page.named(origin["gamble"], most_terms=0), origin["rule"]
        self.is_conditional = origin["given"] is not None
        everything = model.space.everything()
        self.given = page.event(origin["given"]) if self.is_conditional else everything

    def reached(self, price: Fraction) -> Fraction:
        """The value by the closed form. The generalised Bayes rule can only test a price, and
        returns it unchanged just if it is right. At probability zero this is natural extension."""
        gamble, given = self.gamble, self.given
        if self.is_conditional and self.rule in RATIO_RULES:
            side, flip, floor, part = self._dividend()
            return floor + flip * self._bound(side, part) / self._bound(side, given)
        if self._bound(LOWER, given):
            return price + self._bound(self.sign, (gamble - price) * given)
        return gamble.min(given) if self.sign == LOWER else gamble.max(given)

    def method(self) -> Method | None:
        """The argument that applies. Regular extension at probability zero has no closed form."""
        if not self.is_conditional:
            return self._unconditional
        if self.rule in RATIO_RULES:
            return self._by_ratio
        asked = id(self.model), self.gamble, self.given, self.sign
        if self._bound(LOWER, self.given) and not self.page.is_new("by Bayes", *asked):
            return self._as_above
        if self._bound(LOWER, self.given) and self.family.is_precise():
            return self._by_bayes
        if self._bound(LOWER, self.given):
            return self._by_odds if self.gamble.is_indicator() else self._by_price
        return self._vacuous if self.rule == NATURAL else None

    def solved(self, method: Method, value: Fraction) -> Iterator[Block]:
        """The family's formulas, unless they have just been given, and then the argument."""
        sides = [LOWER, UPPER] if self.is_conditional else [self.sign]
        new = [x for x in sides if self.page.is_new("closed form", id(self.model), x)]
        if self.page.has_changed("p_0", id(self.model)):  # other solutions use that symbol too
            yield from self.family.introduction(self.page, self.model, new or sides)
        elif new and not self.family.is_precise():
            yield say("Likewise @.", self.family.formulas(new))
        elif not self.is_conditional:
            method = partial(self._unconditional, opening="The same formula gives")
        yield from method(value)

    def _unconditional(self, value: Fraction, opening: str = "Hence") -> Iterator[Block]:
        yield from self._derived(self.sign, self.gamble, notation.argument(self.gamble), opening)

    def _vacuous(self, value: Fraction) -> Iterator[Block]:
        yield say(
            "Here $@$, so natural extension is vacuous, and gives the @ value of $@$ on $@$. Hence"
            " $@ = @$.",
            *(self._in_line(LOWER, self.given), LEAST[self.sign], notation.gamble(self.gamble)),
            *(notation.event(self.given), self._term(), value),
        )

    def _as_above(self, value: Fraction) -> Iterator[Block]:
        yield say(
            "Natural and regular extension agree, as $@ > 0$, so $@ = @$.",
            *(self._written(LOWER, self.given), self._term(), value),
        )

    def _by_bayes(self, value: Fraction) -> Iterator[Block]:
        """For a precise model."""
        parts = self.gamble * self.given, self.given
        sums = fraction(*(self.family.numbers(self.model, LOWER, x) for x in parts))
        yield say("By Bayes’ rule,")
        yield chain(notation.prevision(self.gamble, self.given), worked("", sums, value), ".")

    def _by_odds(self, value: Fraction) -> Iterator[Block]:
        """The most that can go against the event, and the least for it, are reached together."""
        event, sign = self.gamble.support(), self.sign
        inside, outside = (self.page.event(x) for x in (event & self.given, ~event & self.given))
        own, rival = self._written(sign, inside), self._written(-sign, outside)
        yield say("Here $@$ and $@$.", self._in_line(sign, inside), self._in_line(-sign, outside))
        yield say(
            "The model is 2-monotone, so one member attains both."
            " As $@ = @ > 0$, Bayes’ rule gives",
            *(self._written(LOWER, self.given), self._bound(LOWER, self.given)),
        )
        top, other = self._bound(sign, inside), self._bound(-sign, outside)
        ratios = fraction(own, math("@ + @", own, rival)), fraction(top, math("@ + @", top, other))
        yield chain(self._term(), worked("", *ratios, value), ".")

    def _by_price(self, value: Fraction) -> Iterator[Block]:
        quantity, condition = Quantity.of(self.gamble), notation.event(self.given)
        unknown = called_off(quantity, condition, math(r"\mu")).payoff
        gain, letter = (self.gamble - value) * self.given, self.page.letter()
        yield say(
            r"As $@ > 0$, the generalised Bayes rule applies: $@$ is the one $\mu$ with $@ = 0$.",
            self._in_line(LOWER, self.given),
            self._term(),
            math(rf"<{SIDES[self.sign]}_natural>\bigl(@\bigr)", unknown),
        )
        yield say(
            r"For $\mu = @$ that gamble is $@ = @$@.",
            *(value, letter, notation.vector(gain), self.page.order(gain.space)),
        )
        yield from self._derived(self.sign, gain, letter, "Indeed")
        yield say("Hence $@ = @$.", self._term(), value)

    def _by_ratio(self, value: Fraction) -> Iterator[Block]:
        """The rule divides one side. The other follows by conjugacy."""
        side, flip, floor, part = self._dividend()
        given, part = self.given, self.page.named(part.named(""), most_terms=0)
        rule = "Dempster’s rule" if self.rule == DEMPSTER else "The geometric rule"
        yield say("@ divides @ previsions by $@$.", rule, SIDES[side], self._in_line(side, given))
        if floor or flip < 0:
            yield say(
                "On $@$ we have $@ = @$.",
                *(notation.event(given), notation.gamble(self.gamble)),
                notation.combination([(floor, None), (flip, notation.gamble(part))]),
            )
        yield from self._derived(side, part, notation.argument(part), "Here")
        ratios = (
            fraction(self._written(side, part), self._written(side, given)),
            fraction(self._bound(side, part), self._bound(side, given)),
        )
        sums = (notation.combination([(floor, None), (flip, x)]) for x in ratios)
        yield say("Hence")
        yield chain(self._term(), worked("", *sums, value), ".")

    def _dividend(self) -> tuple[int, int, Fraction, Gamble]:
        """The side that the rule divides, and the gamble on the condition as floor + flip * part,
        for a part that is nowhere negative."""
        side = RATIO_RULES[self.rule]
        flip = side * self.sign
        floor = self.gamble.min(self.given) if flip > 0 else self.gamble.max(self.given)
        return side, flip, floor, (self.gamble - floor) * self.given * flip

    def _derived(self, sign: int, gamble: Gamble, name: Inline, opening: str) -> Iterator[Block]:
        """An unconditional bound: by the family's formula, or else by the Choquet integral."""
        term, value = notation.applied(f"{SIDES[sign]}_natural", name), self._bound(sign, gamble)
        if self.family.takes_gambles or gamble.is_indicator() or gamble.min() == gamble.max():
            yield from stated(opening, term, worked("", *self._numbers(sign, gamble), value))
            return
        levels = sorted(set(gamble))
        events = [(gamble - x).event_where(ge) for x in levels[1 : MOST_PRODUCTS + 2]]
        if self.page.is_new("Choquet"):
            yield say(
                "The model is 2-monotone, so a bound is a Choquet integral: the least value of the"
                " gamble, plus each step up to a value $x$ times the same bound on reaching $x$."
            )
        reached = math(rf"<{SIDES[sign]}_natural>(@ \geq x)", name)
        rows: Iterator[list[Inline]] = (
            [x, notation.outcomes(event), self._in_line(sign, event, is_named=False)]
            for x, event in zip(levels[1:], events)
        )
        if len(events) > MOST_PRODUCTS or gamble.space.size > notation.MOST_IN_ORDER:
            level, _, probability = next(rows)
            yield say("For instance, $@ = @$ at $x = @$.", reached, probability, level)
        else:
            yield Table([math("x"), math(r"\lbrace @ \geq x\rbrace", name), reached], list(rows))
        sums = []
        if len(events) <= MOST_PRODUCTS:
            steps = [(b - a, self._bound(sign, x)) for (a, b), x in zip(pairwise(levels), events)]
            sums.append(weighted_sum(steps, levels[0]))
        yield from stated("Summing over the steps,", term, worked("", *sums, value))

    def _numbers(self, sign: int, gamble: Gamble) -> list[Inline]:
        if gamble.min() == gamble.max():
            return []
        return [self.family.numbers(self.model, sign, gamble)]

    def _in_line(self, sign: int, event: Gamble, is_named: bool = True) -> Inline:
        """The bound on an event, with the numbers put into the family's formula."""
        sides: list[Inline] = [*self._numbers(sign, event), self._bound(sign, event)]
        if is_named:
            sides.insert(0, self._written(sign, event))
        return in_line(sides[0], worked(*sides))

    def _bound(self, sign: int, gamble: Gamble) -> Fraction:
        return Fraction(self.model.lower(gamble) if sign == LOWER else self.model.upper(gamble))

    def _written(self, sign: int, gamble: Gamble) -> Inline:
        return notation.prevision(gamble, symbol=f"{SIDES[sign]}_natural")

    def _term(self) -> Inline:
        symbol = SIDES[self.sign] + ("" if self.rule in RATIO_RULES else f"_{self.rule}")
        return notation.prevision(self.gamble, self.given, symbol)
