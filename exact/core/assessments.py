"""Assessments: what someone claims about probabilities and expectations."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from fractions import Fraction
from functools import partial
from operator import eq
from typing import NamedTuple, NoReturn, TypeAlias, cast

from exact.core.display import (
    AT_LEAST,
    AT_MOST,
    EQUALS,
    GIVEN,
    TIMES,
    Block,
    Displayable,
    Formula,
    Inline,
    Math,
    Paragraph,
    Typeset,
    enumerated,
    joined,
)
from exact.core.errors import InputError, NotationError
from exact.core.gambles import Event, Gamble, Symbolic
from polyhedra.numbers import excerpt

LOWER, UPPER = 1, -1
SIDES = {LOWER: "lower", UPPER: "upper"}
"""Signs, by conjugacy: the upper prevision of f is minus the lower prevision of -f."""


class Pair(NamedTuple):
    """The gambles `gamble + ε·margin` for all ε > 0; a zero margin gives the gamble itself.

    This is the ε-set of Couso and Moral, Sets of Desirable Gambles and Credal Sets. The margin
    is an event there, and here any non-negative gamble.
    """

    gamble: Gamble
    margin: Gamble

    def pair(self) -> Pair:
        """Itself, as a `Bound` has one too."""
        return self

    def formula(self) -> Inline:
        """The pair as a statement."""
        each = "" if self.margin.is_zero() else [" for all ", Math("ε > 0", r"\varepsilon > 0")]
        return [self.as_bet(), " is desirable", each]

    def as_bet(self) -> Inline:
        """The pair as something to stake on."""
        if self.margin.is_zero():
            return self.gamble.formula()
        where = [TIMES, "(", self.margin.formula(), ")"] if self.margin.min() == 0 else []
        typed = [self.gamble.formula(), " + ε", where]
        return Typeset(typed, partial(Pair.printed, self))

    def printed(self) -> Inline:
        """The gambles as a book writes them, for any positive ε."""
        from exact.core.notation import gamble
        from exact.core.symbols import math

        where: Inline = ""
        if self.margin.min() == 0:
            where = math(r"\,@", gamble(self.margin.support()))
        return math(r"@ + \varepsilon@", gamble(self.gamble), where)

    def as_data(self) -> dict[str, object]:
        """The pair as a certificate states it."""
        return {"gamble": self.gamble, "margin": self.margin}


class Bound(NamedTuple):
    """One side of an assessment: `price` is a lower (`sign` 1) or upper (-1) prevision."""

    gamble: Gamble
    given: Event | None
    sign: int
    price: Fraction
    name: str = ""

    def pair(self) -> Pair:
        """The gain from trading at this price, with the bet called off outside the condition."""
        gain = self.gamble - self.price if self.sign == LOWER else self.price - self.gamble
        if self.given is None:
            return Pair(gain, gain.space.everything())
        return Pair(gain * self.given, self.given)

    def subject(self) -> Hashable:
        """What is bounded from below; two bounds on the same subject compete."""
        gamble = self.gamble if self.sign == LOWER else -self.gamble
        return (gamble if self.given is None else gamble * self.given), self.given

    def assessment(self) -> Assessment:
        """The assessment with this one side."""
        lower, upper = (self.price, None) if self.sign == LOWER else (None, self.price)
        return Assessment(self.gamble, self.given, lower, upper, self.name)

    def formula(self) -> Inline:
        """The bound as a statement."""
        return self.assessment().formula()

    def printed(self) -> Inline:
        """The bound as a book states it: a lower or upper prevision, and its value."""
        from exact.core.notation import prevision
        from exact.core.symbols import math

        return math("@ = @", prevision(self.gamble, self.given, SIDES[self.sign]), self.price)

    def as_bet(self) -> Inline:
        """The bound as something to stake on."""
        return self.formula()

    def as_data(self) -> dict[str, object]:
        """The bound as a certificate states it."""
        return {**query_data(self.gamble, self.given), SIDES[self.sign]: self.price}


class Assessment(Displayable):
    """A lower bound, an upper bound or both, on an expectation that may be conditional.

    Make one by comparing `P` and `E` terms. `given` is None for the whole space.

    >>> from exact import P, Space
    >>> win, draw, loss = Space(["win", "draw", "loss"]).singletons()
    >>> P(win, given=~draw).between("1/4", "1/2")
    1/4 <= P(win | not draw) <= 1/2
    """

    __slots__ = ("gamble", "given", "lower", "name", "upper")

    def __init__(
        self,
        gamble: Gamble,
        given: Event | None,
        lower: Fraction | None,
        upper: Fraction | None,
        name: str = "",
    ) -> None:
        self.gamble = gamble
        self.given = given
        self.lower = lower
        self.upper = upper
        self.name = name

    def bounds(self) -> list[Bound]:
        """Its sides, the lower first."""
        bounds = []
        if self.lower is not None:
            bounds.append(Bound(self.gamble, self.given, LOWER, self.lower, self.name))
        if self.upper is not None:
            bounds.append(Bound(self.gamble, self.given, UPPER, self.upper, self.name))
        return bounds

    def named(self, name: str) -> Assessment:
        """The same assessment under a name, which only displays use."""
        return Assessment(self.gamble, self.given, self.lower, self.upper, name)

    def __and__(self, other: Assessment) -> Assessment:
        """Both assessments of one expectation."""
        if not isinstance(other, Assessment):
            return NotImplemented
        if (self.gamble, self.given) != (other.gamble, other.given):
            raise InputError("`&` joins bounds on one expectation; list other assessments apart")
        lower = max((x for x in (self.lower, other.lower) if x is not None), default=None)
        upper = min((x for x in (self.upper, other.upper) if x is not None), default=None)
        return Assessment(self.gamble, self.given, lower, upper, self.name or other.name)

    def formula(self) -> Inline:
        """The assessment as a statement, after its name."""
        term = expectation_formula(self.gamble, self.given)
        parts: list[Inline]
        if sides := self._compared():
            relation = AT_MOST if self.lower is None else AT_LEAST if self.upper is None else EQUALS
            parts = [sides[0], relation, sides[1]]
        elif self.lower is None:
            parts = [term] if self.upper is None else [term, AT_MOST, self.upper]
        elif self.upper is None:
            parts = [term, AT_LEAST, self.lower]
        elif self.lower == self.upper:
            parts = [term, EQUALS, self.lower]
        else:
            parts = [self.lower, AT_MOST, term, AT_MOST, self.upper]
        return [self.name, ": " if self.name else "", Formula(joined(parts, " "))]

    def describe(self) -> Iterable[Block]:
        yield Paragraph(self.formula())

    def __bool__(self) -> NoReturn:
        raise NotationError(
            "an assessment is neither true nor false, and Python would drop one bound of"
            " low <= P(a) <= high: write P(a).between(low, high)"
        )

    def _compared(self) -> list[Inline]:
        """The two sides, if this compares multiples of the probabilities of two events."""
        gamble = self.gamble
        if gamble.name or self.lower or self.upper or isinstance(gamble, Event):
            return []
        extremes = gamble.max(), gamble.min()
        if not extremes[0] > 0 > extremes[1] or not gamble.has_values_among({0, *extremes}):
            return []
        sides: list[Inline] = []
        for value in extremes:
            event, factor = (gamble - value).event_where(eq), abs(value)
            probability = expectation_formula(event, self.given)
            sides.append(probability if factor == 1 else [factor, TIMES, probability])
        return sides

    def _identity(self) -> Hashable:
        return self.gamble, self.given, self.lower, self.upper

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Assessment) and self._identity() == other._identity()

    def __reduce__(self) -> tuple[object, ...]:
        return Assessment, (self.gamble, self.given, self.lower, self.upper, self.name)

    def __hash__(self) -> int:
        return hash(self._identity())


AssessmentsLike: TypeAlias = Iterable[Assessment | str] | Assessment | str
"""A list of assessments, each perhaps as text such as "P(a) >= 1/2"; or just one."""


def assessments_in(items: Iterable[object]) -> tuple[Assessment, ...]:
    """Check that a user's list holds only assessments."""
    if not isinstance(items, Iterable):
        raise InputError("expected a list of assessments, such as [P(a) >= '1/2']")
    assessments = tuple(items)
    for number, item in enumerate(assessments, start=1):
        if not isinstance(item, Assessment):
            if isinstance(item, Symbolic):
                raise InputError(
                    f"item {number} has a parameter, so it needs a ParametricPrevision"
                )
            raise InputError(
                f"item {number} is not an assessment such as P(a) >= '1/2': {excerpt(item)}"
            )
    return cast("tuple[Assessment, ...]", assessments)


def staked(bets: Iterable[tuple[Fraction | int, Bound | Pair]]) -> Inline:
    """The bets that have a stake, in words."""
    return enumerated([bet for bet in bets if bet[0]], _bet, "; ")


def _bet(bet: tuple[Fraction | int, Bound | Pair]) -> Inline:
    stake, item = bet
    return [stake, " on ", item.as_bet()]


def tightest(bounds: Iterable[Bound]) -> dict[Hashable, Bound]:
    """Of several bounds on the same gamble and condition, the one that counts, by its subject."""
    kept: dict[Hashable, Bound] = {}
    for bound in bounds:
        subject = bound.subject()
        rival = kept.setdefault(subject, bound)
        if bound.sign * bound.price > rival.sign * rival.price:
            kept[subject] = bound
    return kept


def expectation_formula(gamble: Gamble, given: Event | None) -> Inline:
    """`P(a | b)` of an event, and `E(f | b)` of any other gamble."""
    condition: Inline = "" if given is None else [" ", GIVEN, " ", given.formula()]
    typed = ["P(" if isinstance(gamble, Event) else "E(", gamble.formula(), condition, ")"]
    return Typeset(typed, partial(_printed_expectation, gamble, given))


def _printed_expectation(gamble: Gamble, given: Event | None) -> Inline:
    from exact.core.notation import prevision

    return prevision(gamble, given)


def query_data(gamble: Gamble, given: Gamble | None) -> dict[str, object]:
    """The keys by which a certificate states a gamble and its condition."""
    return {"gamble": gamble} if given is None else {"gamble": gamble, "given": given}
