"""The bets of a claim, and the tables in which a reader adds them up."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from exact.core.assessments import Pair
from exact.core.display import (
    MINUS,
    MOST_SHOWN,
    PLUS,
    TIMES,
    Block,
    Inline,
    Items,
    Math,
    Paragraph,
    Table,
    abridged,
    abridged_table,
    counted,
    joined,
)
from exact.core.gambles import Gamble
from exact.core.set_functions import braced
from exact.core.spaces import Space
from exact.core.vectors import Vector

MOST_COLUMNS = 8
"""Beyond this many outcomes, a table lists them downwards and merges those that are alike."""

Wager = Mapping[int, Fraction | int]
"""The positive stakes, by the position of the bet."""


class Reminder(Paragraph):
    """A paragraph that a solution prints only the first time that it is needed."""

    __slots__ = ()


@dataclass(frozen=True)
class Worksheet:
    """The pairs that a model accepts, and the assessment that each comes from."""

    space: Space
    pairs: Sequence[Pair]
    sources: Sequence[Inline]

    @staticmethod
    def of(claim: Mapping[str, Any]) -> Worksheet:
        items = claim["assessments"]
        return Worksheet(claim["outcomes"], [x.pair() for x in items], [x.formula() for x in items])

    def introduction(self) -> Iterator[Block]:
        if not self.pairs:
            yield Paragraph("Nothing is assessed, so every mass function is possible.")
            return
        yield Reminder(
            "Each assessment is a bet that we accept: a lower bound is a price at which to buy, an"
            " upper bound a price at which to sell, and a conditional bet is called off outside its"
            " condition."
        )
        yield abridged_table(
            ["bet", "assessment"], ([bet(i), x] for i, x in enumerate(self.sources))
        )
        if len(self.pairs) <= MOST_SHOWN:
            yield Paragraph("The bets pay:")
            yield self.table([(bet(i), pair.gamble) for i, pair in enumerate(self.pairs)])

    def bonuses(self) -> Block:
        """What the bonuses are, and where each bet is owed one."""
        owed: dict[Gamble, list[int]] = {}
        for position, pair in enumerate(self.pairs):
            owed.setdefault(pair.margin.support(), []).append(position)
        places = abridged(owed, lambda x: [_where(x), " for ", joined(abridged(owed[x], bet))])
        return Reminder(
            [
                "A bound is the limit of acceptable prices, so its bet is known to be desirable",
                " only with a bonus, however small. A gamble that is desirable as it stands needs",
                [" none. Here a bonus is owed ", joined(places, "; "), "."],
            ]
        )

    def total(self, wager: Wager) -> Gamble:
        return sum((self.pairs[i].gamble * x for i, x in wager.items()), self.space.constant(0))

    def payoffs(self, wager: Wager, *more: tuple[Inline, Vector]) -> Iterator[Block]:
        """What each staked bet pays, their total, and any gambles to compare with that."""
        rows: list[tuple[Inline, Vector]] = []
        if len(wager) <= MOST_SHOWN:
            if unlisted := [i for i in wager if i >= MOST_SHOWN]:
                yield Items([[bet(i), " is the bet for ", self.sources[i]] for i in unlisted])
            rows += [(multiple(x, bet(i)), self.pairs[i].gamble * x) for i, x in wager.items()]
        yield self.table([*rows, *[("total", self.total(wager))] * (len(wager) != 1), *more])

    def table(self, rows: Sequence[tuple[Inline, Vector]]) -> Block:
        space = self.space
        if space.size <= MOST_COLUMNS:
            return Table(["", *map(space.label, space)], [[name, *values] for name, values in rows])
        alike: dict[tuple[int, ...], list[int]] = {}
        for position, column in enumerate(zip(*(values.numerators for _, values in rows))):
            alike.setdefault(column, []).append(position)
        scales = [values.denominator for _, values in rows]
        lines = ([self._group(x), *map(Fraction, column, scales)] for column, x in alike.items())
        return abridged_table(["outcomes", *(name for name, _ in rows)], lines)

    def expectations(self, masses: Vector, positions: Iterable[int]) -> Inline:
        """What each of some bets is worth under a mass function."""
        return joined(
            abridged(positions, lambda i: [bet(i), ": ", masses.dot(self.pairs[i].gamble)])
        )

    def _group(self, positions: Sequence[int]) -> Inline:
        first = self.space.label(self.space.outcome(positions[0]))
        return [first, " and ", counted(len(positions) - 1, "other")] if positions[1:] else first


def bet(position: int) -> Math:
    return Math(f"G{position + 1}", f"G_{{{position + 1}}}")


def _where(event: Gamble) -> Inline:
    if event.is_zero():
        return "nowhere"
    return "everywhere" if event.min() else ["on ", braced(event.support())]


def multiple(factor: Fraction | int, thing: Inline) -> Inline:
    return thing if factor == 1 else [factor, TIMES, thing]


def combination(wager: Wager) -> Inline:
    terms = abridged(wager, lambda i: multiple(wager[i], bet(i)))
    return joined(terms, [" ", PLUS, " "]) if terms else 0


def bracketed(number: Fraction) -> Inline:
    return ["(", number, ")"] if number < 0 else number


def weighted_sum(masses: Vector, gamble: Gamble) -> Inline:
    """An expectation written out, term by term."""
    terms = abridged(masses.nonzero_items(), lambda x: [x[1], TIMES, bracketed(gamble[x[0]])])
    return joined(terms, [" ", PLUS, " "])


def difference(first: Inline, second: Inline) -> Inline:
    return [first, " ", MINUS, " ", second]
