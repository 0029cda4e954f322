"""A claim's model and question, each with the way in which a solution writes it."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple, cast

from exact.core import notation
from exact.core.assessments import LOWER, SIDES, Assessment, Bound, Pair
from exact.core.display import Block, Inline, plain
from exact.core.gambles import Event, Gamble, MassFunction
from exact.core.products import ProductSpace
from exact.core.spaces import Space
from exact.core.symbols import math, words
from exact.core.vectors import Vector
from exact.models import NATURAL
from exact.previsions.credal_sets import CredalSet
from exact.previsions.inference import Inference
from exact.textbook.solutions.page import MOST_COLUMNS, MOST_ROWS, Page
from exact.textbook.solutions.prose import Data, divided, in_words, number_of, sign_of

MOST_LISTED = 100_000

MOST_VERTICES, MOST_ENUMERATED = 6, 8
"""A table lists so many vertices, which are sought for so many outcomes."""


class Quantity(NamedTuple):
    """A gamble and its prevision, as they are written. A sum needs brackets after a factor."""

    payoff: Inline
    prevision: Inline
    is_sum: bool = False
    event: Inline | None = None
    """If the gamble is an indicator, its event."""

    @staticmethod
    def of(gamble: Gamble) -> Quantity:
        """A gamble that is written as a whole."""
        if gamble.is_indicator() and (isinstance(gamble, Event) or not gamble.name):
            event = notation.argument(gamble)
            return Quantity(notation.indicator_of(event), notation.prevision(gamble), event=event)
        return Quantity(notation.gamble(gamble), notation.prevision(gamble), not gamble.name)

    @staticmethod
    def compound(payoff: Inline, is_sum: bool = False) -> Quantity:
        """A formula that may have brackets of its own."""
        return Quantity(payoff, math(r"<prevision>\bigl(@\bigr)", payoff), is_sum)


class Premise(NamedTuple):
    """An assessment: the `quantity` has `price` as its lower or upper bound, by the `sign`."""

    quantity: Quantity
    sign: int
    price: Fraction
    statement: Inline
    transaction: Inline
    gambles: Sequence[Gamble] = ()
    """Its gamble and any condition, by their names on the page."""


class Goal(NamedTuple):
    """A claimed bound. `weighted` is the gamble times the `weights` of its condition."""

    sign: int
    value: Fraction
    weighted: Gamble
    weights: Gamble
    rule: str
    argument: Inline
    """The event or gamble, as it stands in P(…)."""
    quantity: Quantity
    condition: Inline | None

    @staticmethod
    def about(gamble: Gamble, quantity: Quantity, sign: int, value: Fraction) -> Goal:
        """An unconditional bound that is a step in a longer solution."""
        certain = gamble.space.everything()
        return Goal(sign, value, gamble, certain, NATURAL, quantity.payoff, quantity, None)

    def gain(self) -> Gamble:
        """The payoff of trading at the claimed price."""
        return (self.weighted - self.weights * self.value) * self.sign

    def term(self) -> Inline:
        """The prevision of a member."""
        return notation.applied("prevision", self.argument, self.condition)

    def bound(self) -> Inline:
        """The lower or upper prevision, by natural or by regular extension."""
        rule = NATURAL if self.condition is None else self.rule
        return notation.applied(f"{SIDES[self.sign]}_{rule}", self.argument, self.condition)

    def assessed(self) -> Inline:
        """The same bound of the given model."""
        return notation.applied(SIDES[self.sign], self.argument, self.condition)

    def called_off(self, price: Inline | None = None) -> Quantity:
        """The gamble less the price, where the condition holds."""
        return called_off(
            self.quantity, self.condition or "", self.value if price is None else price
        )

    def parts(self) -> list[tuple[Quantity, Gamble]]:
        """The gamble, or the two whose expectations Bayes' rule divides."""
        if self.condition is None:
            return [(self.quantity, self.weighted)]
        return [(self.called_off(Fraction(0)), self.weighted), (self.given(), self.weights)]

    def given(self) -> Quantity:
        """The condition, and its probability."""
        event = self.condition or ""
        chance = notation.applied("prevision", event)
        return Quantity(notation.indicator_of(event), chance, event=event)

    def worked(self, masses: Vector) -> Inline:
        """The value for a mass function, as a division."""
        chance = masses.dot(self.weights)
        return divided(masses.dot(self.weighted), chance) if chance else "undefined"

    def under(self, masses: Vector) -> Fraction | None:
        """The value for a mass function, unless that makes the condition impossible."""
        chance = masses.dot(self.weights)
        return masses.dot(self.weighted) / chance if chance else None


class Setting:
    """A model given by assessments on its own outcomes, or by the points of a hull."""

    mass_name = "mass function"
    is_listed = True
    """Whether its programs may be solved again, in search of a shorter proof."""

    def __init__(self, page: Page, claim: Data) -> None:
        self.page = page
        self.space: Space = claim["outcomes"]
        self.items: Sequence[Bound | Pair] = claim.get("assessments", ())
        if isinstance(self.space, ProductSpace) and not self.space.is_large:
            self.items = [_plainest(self.space, item) for item in self.items]
        self.points: Sequence[MassFunction] = claim.get("vertices", claim.get("priors", ()))

    @cached_property
    def pairs(self) -> Sequence[Pair]:
        """What each assessment accepts, on `space`."""
        return [item.pair() for item in self.items]

    @cached_property
    def inference(self) -> Inference:
        """The solver, for what the certificate leaves out."""
        return Inference(self.space, self.pairs)

    @cached_property
    def hull(self) -> Sequence[MassFunction]:
        """The points of a hull, without any that is a mixture of others, if they are few."""
        if not 2 < len(self.points) <= MOST_ROWS:
            return list(dict.fromkeys(self.points))
        extreme = set(CredalSet.from_vertices(self.space, self.points).vertices())
        return [point for point in dict.fromkeys(self.points) if point in extreme]

    @cached_property
    def vertices(self) -> Sequence[MassFunction]:
        """The extreme points of the credal set if they are few, and else none."""
        if not self.is_listed or self.heading():
            return ()
        found = self.hull
        if not found and self.space.size <= MOST_ENUMERATED and len(self.pairs) <= MOST_ROWS:
            gains = [Assessment(pair.gamble, None, Fraction(0), None) for pair in self.pairs]
            found = list(CredalSet(self.space, gains).vertices())
        return found if len(found) <= MOST_VERTICES else ()

    def introduction(self) -> Iterator[Block]:
        """The theorem that reduces the problem to one about `space`, if it needs one."""
        return iter(())

    def observation(self, claim: Data) -> Iterator[Block]:
        """What has been observed, if a claim has more of a condition than an event."""
        return iter(())

    def shown(self, gamble: Gamble) -> Gamble:
        """A gamble of the claim as the reader knows it."""
        return gamble

    def written_out(self, named: Sequence[tuple[Quantity, Gamble]]) -> Iterator[Block]:
        """Formulas for gambles on `space`, if that is not the space on which they were given."""
        return iter(())

    def by_factors(self, slack: Gamble) -> Inline | None:
        """A gamble that is nowhere negative, as a product that shows it."""
        return None

    def heading(self) -> Inline:
        """What stands above the names of gambles in a table of their values."""
        return ""

    def everywhere(self) -> Inline:
        """All the outcomes, at which something was checked."""
        if self.heading():
            return "every urn"
        if self.space.size > 10**4:
            return "every outcome"
        return ["each of the ", number_of(self.space.size, "outcome")]

    def at_outcome(self, quantity: Quantity) -> Inline:
        """A gamble, as such a table names it."""
        return quantity.payoff

    def quantity(self, gamble: Gamble) -> Quantity:
        """A gamble by its name, or else as a sum, with its prevision written out likewise."""
        gamble = self.page.named(self.shown(gamble))
        if gamble.name or gamble.is_indicator():
            return Quantity.of(gamble)
        terms = [
            (x, None if at is None else notation.prevision(at)) for x, at in notation.levels(gamble)
        ]
        return Quantity(notation.gamble(gamble), notation.combination(terms), is_sum=True)

    def assessed(self, positions: Iterable[int]) -> list[tuple[Quantity, Gamble]]:
        """What these assessments are about, as it is written and on `space`."""
        premises = {i: self.premise(i) for i in positions}
        return [(x.quantity, self.pairs[i].gamble * x.sign + x.price) for i, x in premises.items()]

    def premise(self, position: int) -> Premise:
        """An assessment, by its position."""
        item = self.items[position]
        quantity = self.quantity(item.gamble)
        if isinstance(item, Pair):
            gamble = self.page.named(item.gamble)
            accepted = (
                quantity.payoff if item.margin.is_zero() else Pair(gamble, item.margin).printed()
            )
            return Premise(
                quantity, LOWER, Fraction(0), accepted, ["accept ", quantity.payoff], [gamble]
            )
        gamble = self.page.named(self.shown(item.gamble))
        given = None if item.given is None else self.condition(item.given)
        statement = item._replace(gamble=gamble, given=given).printed()
        verb = "buy" if item.sign == LOWER else "sell"
        transaction = words("@ $@$ for $@$", verb, quantity.payoff, item.price)
        if given is None:
            return Premise(quantity, item.sign, item.price, statement, transaction, [gamble])
        condition = notation.event(given)
        quantity = called_off(quantity, condition, item.price)
        transaction = [transaction, " if ", condition]
        return Premise(quantity, item.sign, Fraction(0), statement, transaction, [given, gamble])

    def condition(self, given: Gamble) -> Event:
        """An event of the claim as the reader knows it."""
        return self.page.event(self.shown(given))

    def goal(self, claim: Data, sign: int, value: Fraction, most_terms: int = 0) -> Goal:
        """The question of a claim, with a bound on it."""
        gamble = self.page.named(self.shown(claim["gamble"]), most_terms)
        quantity = Quantity.of(gamble)
        rule, condition = claim.get("rule", NATURAL), self.stated_condition(claim)
        argument = notation.argument(gamble)
        return Goal(sign, value, *self.weighed(claim), rule, argument, quantity, condition)

    def weighed(self, claim: Data) -> tuple[Gamble, Gamble]:
        """The gamble times the indicator of the condition, and that indicator, on `space`."""
        given = claim.get("given")
        if given is None:
            return claim["gamble"], self.space.everything()
        return claim["gamble"] * given, given

    def stated_condition(self, claim: Data) -> Inline | None:
        """What a claim conditions on."""
        return notation.event(self.condition(claim["given"])) if "given" in claim else None

    def member(self, masses: Vector) -> Vector:
        """The mass function that evidence stands for: of a hull, it has the weights."""
        if not self.points:
            return masses
        parts = (point.as_gamble() * weight for point, weight in zip(self.points, masses))
        return sum(parts, self.space.constant(0)).as_masses()

    def mass(self, masses: Vector, index: int | None = None, article: str = "") -> Inline:
        """A mass function with its symbol. At the start of a sentence it has the `article`."""
        symbol = math("<mass>") if index is None else self.page.numbered(index, masses)
        places = self.places(masses)
        if places is None:
            noun: Inline = [article, " ", self.mass_name, " "] if article else ""
            stated = math("@ = @", symbol, notation.vector(masses))
            return [noun, stated, self.page.order(masses.space)]
        noun = [article or "the", " ", self.mass_name, " ", symbol]
        if not places:
            return [noun, " that the certificate lists"]
        shares = ([x if len(places) > 1 else "all mass", " on ", place] for x, place in places)
        return [noun, " that puts ", in_words(shares)]

    def places(self, masses: Vector) -> Sequence[tuple[Fraction, Inline]] | None:
        """The positive masses and where they lie, if that is shorter than all of them in order."""
        space = masses.space
        if space.size <= MOST_COLUMNS and not notation.is_propositional(space):
            return None
        if masses.support_size() > MOST_COLUMNS:
            return None
        return [(x, self.place(outcome)) for outcome, x in masses.nonzero_items()]

    def place(self, outcome: Hashable) -> Inline:
        """An outcome within a sentence."""
        space = self.space
        if isinstance(space, ProductSpace) and notation.is_propositional(space):
            return self.assigned(space, dict(zip(space.names, cast("Sequence[int]", outcome))))
        return notation.outcome(space, outcome)

    @staticmethod
    def assigned(space: ProductSpace, values: Mapping[str, Hashable]) -> Inline:
        """Values of variables, in brackets if a sentence could take their commas for its own."""
        written = notation.assignment(space, values)
        return math("(@)", written) if "," in plain(written) else written

    def listed(self, gambles: Sequence[Gamble]) -> Sequence[Gamble]:
        """The same gambles on a space that can be gone through, or else none."""
        return gambles if self.space.size <= MOST_LISTED else ()

    def assessments(self) -> Inline:
        """All of them, as in "satisfies both assessments"."""
        count = len(self.items)
        if count > MOST_COLUMNS:
            return "all the assessments"
        subjects = {id(item.gamble) for item in self.items}
        if len(subjects) < count:  # the user may well think of two bounds as one assessment
            return "the assessments"
        if count in (1, 2):
            return "the assessment" if count == 1 else "both assessments"
        return ["all ", number_of(count, "assessment")]

    def is_unconditional(self) -> bool:
        """Whether every assessment is a price that holds whatever happens."""
        return all(isinstance(item, Bound) and item.given is None for item in self.items)


def bound_of(stated: Data) -> Bound:
    """An assessment, as a claim states it."""
    sign = sign_of(stated)
    return Bound(stated["gamble"], stated.get("given"), sign, stated[SIDES[sign]])


def called_off(quantity: Quantity, condition: Inline, price: Inline) -> Quantity:
    """The gamble less a price on a condition, and zero elsewhere."""
    if isinstance(price, Fraction):
        net: Inline = notation.combination([(1, quantity.payoff), (-price, None)])
    else:
        net = math("@ - @", quantity.payoff, price)
    factor = [notation.BESIDE, net] if price == 0 and not quantity.is_sum else math("(@)", net)
    return Quantity.compound(math("@@", notation.indicator_of(condition), factor))


def _plainest(space: ProductSpace, item: Bound | Pair) -> Bound | Pair:
    """P(X = x, Y = y | Y = y) as P(X = x | Y = y). Products state their assessments so."""
    if isinstance(item, Pair) or item.given is None or item.gamble.name:
        return item
    rest = space.gamble(list(space.cylinder(item.gamble).at(space.cylinder(item.given).fixed())))
    return item._replace(gamble=rest.support() if rest.is_indicator() else rest)
