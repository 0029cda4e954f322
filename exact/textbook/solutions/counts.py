"""The reduction of an exchangeable model to count vectors."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cached_property

from exact.core import notation
from exact.core.assessments import Bound, Pair
from exact.core.display import Block, Inline, plain
from exact.core.gambles import Gamble
from exact.core.products import CountSpace
from exact.core.spaces import Space
from exact.core.symbols import math
from exact.core.vectors import Vector
from exact.exchangeability.draws import Draws, lifted
from exact.exchangeability.finite import CountInference
from exact.textbook.solutions.page import MOST_COLUMNS, Page, label
from exact.textbook.solutions.prose import Data, equations, in_words, say
from exact.textbook.solutions.settings import Goal, Quantity, Setting, bound_of
from exact.textbook.solutions.univariate import factored, interpolated


class OnCounts(Setting):
    """A claim about exchangeable variables, read as one about an urn of `length` balls."""

    mass_name = "distribution"

    def __init__(self, page: Page, claim: Data, length: int) -> None:
        self.page, self.length, self.points = page, length, ()
        self.categories: Space = claim["outcomes"]
        self.draws = Draws(self.categories)
        self.space = self.categories.counts(length)
        self._variables: dict[int, list[int]] = {}
        self._bounds = [self._bound(item) for item in claim.get("assessments", ())]
        self.items = self._bounds

    @cached_property
    def pairs(self) -> Sequence[Pair]:
        return CountInference(self.categories.counts(self.length), self._bounds).pairs

    def introduction(self) -> Iterator[Block]:
        if not self.page.has_changed("m", self.length, self.categories):
            return
        if not self.page.is_new("urns"):
            yield say("Now let $m$ be @ $@$ results.", self._counts_in_words(), self.length)
            return
        yield say(
            "Let $m$ be @ the $@$ results. By the finite representation theorem, given $m$ they are"
            " draws without replacement from an urn, so $<prevision>(f)$ is the mean of the"
            " hypergeometric expectation $<hypergeometric>(f <given> m)$.",
            self._counts_in_words(),
            self.length,
        )

    def written_out(self, named: Sequence[tuple[Quantity, Gamble]]) -> Iterator[Block]:
        """The formula of each gamble, unless it is long or known."""
        formulas = []
        for quantity, values in named:
            formula = self.formula(values)
            if formula is not None and self.page.has_changed(
                plain(quantity.payoff) + " on counts", plain(formula), self.categories
            ):
                formulas.append(math("@ = @", self.at_outcome(quantity), formula))
        if formulas:
            yield say("Here")
            yield equations(formulas, ".")

    def formula(self, values: Gamble) -> Inline | None:
        """A gamble on the counts of two categories, as a polynomial in the first."""
        polynomial = interpolated(list(values)[::-1]) if self.categories.size == 2 else None
        if polynomial is None:
            return None
        return factored(polynomial, math("m"), Fraction(self.length))

    def by_factors(self, slack: Gamble) -> Inline | None:
        """Linear factors, whose signs a reader can follow."""
        polynomial = interpolated(list(slack)[::-1]) if self.categories.size == 2 else None
        if polynomial is None or any(x.degree() > 1 for x, _ in polynomial.factor()[1]):
            return None
        return self.formula(slack)

    def shown(self, gamble: Gamble) -> Gamble:
        """On sequences, whose variables have the numbers that the user gave them."""
        if isinstance(gamble.space, CountSpace):
            return gamble
        is_category = gamble.space == self.categories and gamble.name in self.categories
        shown = self.draws.sequences(gamble.named("") if is_category else gamble)
        if numbers := self._variables.get(id(gamble)):
            space = Space.product({f"X{k}": self.categories for k in numbers})
            return type(shown)(space, shown.levels, shown.denominator, shown.ends, shown.name)
        return shown

    def heading(self) -> Inline:
        return math("m")

    def at_outcome(self, quantity: Quantity) -> Inline:
        return math("<hypergeometric>(@ <given> m)", quantity.event or quantity.payoff)

    def goal(self, claim: Data, sign: int, value: Fraction, most_terms: int = 0) -> Goal:
        self._note_variables(claim)
        return super().goal(claim, sign, value, most_terms)

    def weighed(self, claim: Data) -> tuple[Gamble, Gamble]:
        both = self.draws.weighed(claim["gamble"], claim.get("given"), claim.get("observed", ()))
        return lifted(both[0], self.length), lifted(both[1], self.length)

    def stated_condition(self, claim: Data) -> Inline | None:
        given = super().stated_condition(claim)
        if "observed" not in claim:
            return given
        data = self.page.unused("D")
        return data if given is None else math("@, @", data, given)

    def observation(self, claim: Data) -> Iterator[Block]:
        """What D stands for, if the claim is about the variables after some that were seen."""
        if "observed" in claim and self.page.has_changed("D", self.categories, *claim["observed"]):
            yield say(
                "Let $@$ be the observed sequence, with the counts $@$@. The question is about the"
                " variables that follow it.",
                self.page.unused("D"),
                *(notation.listed(claim["observed"]), self.page.order(self.categories)),
            )

    def places(self, masses: Vector) -> Sequence[tuple[Fraction, Inline]] | None:
        if masses.support_size() > MOST_COLUMNS:
            return None
        positions = list(masses.entries())[::-1]
        return [
            (masses[self.space.outcome(k)], math("m = @", label(self.space, k))) for k in positions
        ]

    def _counts_in_words(self) -> Inline:
        names = [notation.outcome(self.categories, x) for x in self.categories]
        if len(names) == 2:
            return ["how often ", names[0], " occurs in"]
        return ["the counts of ", in_words(names), " in"]

    def _bound(self, stated: Data) -> Bound:
        self._note_variables(stated)
        return bound_of(stated)

    def _note_variables(self, stated: Data) -> None:
        """A gamble on a few of many variables is stated on those alone, with their numbers."""
        for key, space in ("gamble", "on"), ("given", "given on"):
            if len(stated.get(space, ())) == 4:
                self._variables[id(stated[key])] = stated[space][3]
