"""Half of a bound: the chain of inequalities by which the assessments force it.

The stakes of the certificate are the coefficients of the chain.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cached_property

from exact.core import notation
from exact.core.assessments import LOWER, Bound
from exact.core.display import Block, Equation, Inline, Math
from exact.core.gambles import Gamble
from exact.core.symbols import math, words
from exact.core.vectors import Vector
from exact.previsions.inference import Inference
from exact.previsions.programs import Stakes, SureLoss
from exact.textbook.solutions import prose
from exact.textbook.solutions.cases import by_cases, needs_cases
from exact.textbook.solutions.page import is_tabulated, values_table
from exact.textbook.solutions.prose import BEYOND, EQUALS, Step, same_text, say
from exact.textbook.solutions.settings import Goal, Quantity, Setting
from exact.textbook.solutions.simplest import Wager, as_wager, simplest, total_gain

MOST_LINKS = 4
"""A longer path of conditional assessments shows only its first steps."""

MOST_PRINTED = 12
"""A chain with more terms than this is only described, if its numbers are long too."""


class Forcing:
    """The goal's gamble, compared with a combination of the assessed gambles and a constant."""

    def __init__(self, setting: Setting, goal: Goal, wager: Wager) -> None:
        self.setting, self.goal, self.wager = setting, goal, wager
        is_conditional = goal.condition is not None
        self.left = goal.called_off() if is_conditional else goal.quantity
        self.target = Fraction(0) if is_conditional else goal.value
        self.premises = [setting.premise(i) for i in wager]
        self.factors = [goal.sign * x.sign * k for x, k in zip(self.premises, wager.values())]
        self.constant = self.target - sum(k * x.price for k, x in zip(self.factors, self.premises))

    @staticmethod
    def best(setting: Setting, gamble: Gamble, quantity: Quantity, sign: int) -> Forcing | None:
        """For the exact bound on a gamble, which the certificate does not have; unless the
        assessments incur sure loss."""
        found = setting.inference.program.extend(gamble * sign)
        if isinstance(found, SureLoss):
            return None
        goal = Goal.about(gamble, quantity, sign, sign * found.value)
        return Forcing.simplest(setting, goal, found.stakes, found.mass)

    @staticmethod
    def simplest(
        setting: Setting,
        goal: Goal,
        stakes: Stakes,
        attaining: Vector | None = None,
        usable: Sequence[int] | None = None,
    ) -> Forcing:
        """With the fewest terms. Only an assessment that is tight where the bound is attained can
        have a stake."""

        def prove(inference: Inference) -> Stakes | None:
            program = inference.condition(goal.weights, regular=True)
            found = program.extend(goal.weighted * goal.sign)
            return found.stakes if found and found.value == goal.sign * goal.value else None

        wager = as_wager(stakes)
        if setting.is_listed:
            among = range(len(setting.items)) if usable is None else usable
            if attaining is not None:
                among = [i for i in among if not attaining.dot(setting.pairs[i].gamble)]
            wager = simplest(setting, wager, prove, among, goal.gain())
        return Forcing(setting, goal, wager)

    @cached_property
    def slack(self) -> Gamble:
        """By how much the gain exceeds that of the stakes."""
        return self.goal.gain() - total_gain(self.setting, self.wager)

    @cached_property
    def is_identity(self) -> bool:
        """Whether the two gambles are equal."""
        return self.setting.is_listed and self.slack.is_zero()

    @cached_property
    def neglected(self) -> Inline:
        """The slack, if it lies on so few outcomes that the reader needs no table to see it."""
        setting = self.setting
        if not setting.is_listed or setting.heading() or self.is_identity:
            return ""
        if self.slack.support_size() > 2 or self.slack.min() > 0:
            return ""
        terms = ((x, setting.space.event([at])) for at, x in self.slack.nonzero_items())
        return notation.combination((x, notation.prevision(event)) for x, event in terms)

    def combination(self, parts: Sequence[Inline]) -> list[Inline]:
        """The terms of the right side, given the way to write each assessed gamble."""
        is_alone = self.factors == [1]
        terms: list[tuple[Fraction, Inline | None]] = [
            (k, prose.bracketed(part) if x.quantity.is_sum and not is_alone else part)
            for k, x, part in zip(self.factors, self.premises, parts)
        ]
        return notation.summands(self._with_constant(terms))

    def payoff(self) -> Inline:
        """The right side, as a gamble."""
        at = self.setting.at_outcome
        return math("@", self.combination([at(x.quantity) for x in self.premises]))

    def steps(self) -> list[Step]:
        """The chain after its first term, without any line that repeats the one before."""
        beyond = BEYOND[self.goal.sign]
        previsions = self.combination([x.quantity.prevision for x in self.premises])
        steps: list[Step] = []
        if (
            self.wager
            and not same_text(previsions, self.left.prevision)
            and not self._is_assessed()
        ):
            steps.append((EQUALS if self.is_identity else beyond, previsions))
        prices: list[tuple[Fraction, Inline | None]] = [
            (k / abs(k), prose.product(abs(k), x.price))
            for k, x in zip(self.factors, self.premises)
            if x.price
        ]
        numbers = notation.summands(self._with_constant(prices))
        steps.append((beyond, numbers))
        if not same_text(numbers, self.target):
            steps.append((EQUALS, [self.target]))
        return steps

    def blocks(self, ending: str, who: Inline = "", more: Sequence[Step] = ()) -> Iterator[Block]:
        """Why the gambles compare, and then the chain, for every member or for `who`."""
        who = who or self.setting.page.members()
        if links := self._links():
            yield say("By the product rule, every @ has", who)
            yield prose.chain(self.left.prevision, [*links, *more], ending)
            return
        if len(self.wager) > MOST_PRINTED and not prose.are_short(self.factors):
            bound = prose.in_line(
                self.left.prevision, [(BEYOND[self.goal.sign], [self.target]), *more]
            )
            yield say(
                "A combination of @, checked at every outcome, shows that every @ has $@$@",
                prose.number_of(len(self.wager), "assessment"),
                who,
                bound,
                ending,
            )
            return
        yield from self._comparison() if self.wager or self.setting.heading() else ()
        opening: Inline = "Every" if self.is_plain() else "So every"
        if self.wager and not self.is_plain() and self.neglected:
            opening = words(r"Leaving out the term $@ \geq 0$, every", self.neglected)
        if not self.wager:
            at = self.setting.at_outcome(self.left)
            opening_words = words(
                "As $@ @ @$ everywhere, every", at, BEYOND[self.goal.sign], self.target
            )
            yield say("@ @ has $@$@", opening_words, who, self.in_line(more), ending)
            return
        if self._is_assessed():
            yield say("By assessment, every @ has $@$@", who, self.in_line(more), ending)
            return
        yield say("@ @ has", opening, who)
        yield prose.chain(self.left.prevision, [*self.steps(), *more], ending)

    def in_line(self, more: Sequence[Step] = ()) -> Inline:
        """The chain within a sentence."""
        return prose.in_line(self.left.prevision, [*self.steps(), *more])

    def is_plain(self) -> bool:
        """Whether the chain needs no table: its first step is an identity or an inclusion."""
        if self._is_assessed():
            return True
        if self.setting.heading():
            return False
        if self.is_identity or not self.wager:
            return True
        if self.factors != [1] or self.constant or self.goal.condition is not None:
            return False
        item = self.setting.items[next(iter(self.wager))]
        is_on_event = isinstance(item, Bound) and item.given is None and item.gamble.is_indicator()
        return is_on_event and self.goal.weighted.is_indicator()

    def _is_assessed(self) -> bool:
        """Whether the goal is itself the one assessment that is used."""
        is_alone = self.factors == [1] and not self.constant
        return is_alone and same_text(self.premises[0].quantity.payoff, self.left.payoff)

    def _links(self) -> list[Step]:
        """The steps P(C) >= c P(B) >= c b P(A) >= c b a, if lower bounds form such a path."""
        goal, items = self.goal, [self.setting.items[i] for i in self.wager]
        bounds = {x.gamble: x for x in items if isinstance(x, Bound) and x.sign == LOWER}
        if goal.sign != LOWER or goal.condition is not None or self.setting.heading():
            return []
        event, factor = goal.weighted, Fraction(1)
        steps: list[Step] = []
        while event.is_indicator() and (bound := bounds.pop(event, None)):
            if bound.given is None:
                if not steps or factor * bound.price != goal.value:
                    return []
                if len(steps) > MOST_LINKS:  # they are all alike
                    rest = math(r"\cdots"), goal.value
                    return [*steps[:2], *((BEYOND[LOWER], [x]) for x in rest)]
                last = prose.product(factor, bound.price)
                return [*steps, (BEYOND[LOWER], [last]), *prose.worked(last, goal.value)]
            event, factor = bound.given, factor * bound.price
            chance = notation.prevision(self.setting.condition(event))
            steps.append((BEYOND[LOWER], [notation.multiple(factor, chance)]))
        return []

    def _comparison(self) -> Iterator[Block]:
        """Why the first step holds at each outcome."""
        if self.is_plain() or self.neglected:
            return
        setting, sign = self.setting, self.goal.sign
        left, right = setting.at_outcome(self.left), self.payoff()
        own = self.goal.gain() * sign + self.target
        yield from setting.written_out([(self.left, own), *setting.assessed(self.wager)])
        compared = [(left, own), (right, total_gain(setting, self.wager) * sign + self.target)]
        relation = (
            "equals" if self.is_identity else "is never below" if sign == LOWER else "never exceeds"
        )
        if needs_cases(setting):
            worst = "Left side, at least" if sign == LOWER else "Left side, at most"
            sides = [(worst, own), ("Right side", compared[1][1])]
            if rows := by_cases(setting, self.wager, sides, sign):
                yield say("In each of these cases,")
                yield self._pointwise(":")
                yield values_table(["Case"], rows, totals=2)
                return
        elif is_tabulated(rows := [([name], values) for name, values in compared]):
            yield say("In this table the first gamble @ the second:", relation)
            yield values_table([setting.heading()], rows)
            return
        elif factors := setting.by_factors(self.slack):
            yield say("For each urn, the sides of the first step below differ by")
            yield Equation([factors, Math(",", ",")])
            yield say("which is not negative at any of the whole numbers that $m$ can be.")
            return
        yield say("It was checked for @ that", setting.everywhere())
        yield self._pointwise(".")

    def _pointwise(self, ending: str) -> Block:
        at = self.setting.at_outcome
        terms = self.combination([at(x.quantity) for x in self.premises])
        return prose.chain(at(self.left), [(BEYOND[self.goal.sign], terms)], ending)

    def _with_constant(
        self, terms: list[tuple[Fraction, Inline | None]]
    ) -> list[tuple[Fraction, Inline | None]]:
        """In an order that does not begin with a minus sign, if there is one."""
        ordered = sorted(terms, key=lambda term: term[0] < 0)
        if self.constant > 0 and all(factor < 0 for factor, _ in terms):
            return [(self.constant, None), *ordered]
        return [*ordered, (self.constant, None)]
