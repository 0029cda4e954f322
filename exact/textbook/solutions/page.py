"""What the solutions on one page share: what has been said, and the letters given to gambles."""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import chain, count

from exact.core import notation
from exact.core.display import (
    Block,
    Inline,
    Math,
    Table,
    abridged,
    abridged_table,
    joined,
    plain,
    showing,
)
from exact.core.gambles import Event, Gamble
from exact.core.products import CountSpace
from exact.core.rendering import printed_width
from exact.core.spaces import Space
from exact.core.symbols import math, words
from exact.core.vectors import Vector
from exact.textbook.solutions.prose import in_words, say

MOST_COLUMNS, MOST_ROWS = 9, 30
"""A table lists so many outcomes across, or so many downwards. Nobody would check
a longer one by hand, so a solution then says what was checked."""

WIDEST_HEADINGS = 64

MOST_TERMS, LONGEST = 3, 40
"""A gamble or event without a name is written out if it has so few terms and characters, and else
gets a letter."""

FIGURE_SCALE = 0.7
"""A figure leaves room for the text of its solution on a third of a page."""

_CONNECTIVE = re.compile(r"\b(and|or|not) ")

Row = tuple[Sequence[Inline], Vector]
"""The first cells of a row, and its value at each outcome."""


class Page:
    """The state of a solution while it is written. `taken` are the user's own names. A page
    `is_introduced` if its reader knows the order of the outcomes, and what the credal set is."""

    def __init__(self, taken: Iterable[str], is_introduced: bool = False) -> None:
        self._is_introduced = is_introduced
        self._taken = own = set(taken)
        letters = chain("fgh", (f"f{k}" for k in count(1)))
        self._letters = (letter for letter in letters if letter not in own)
        capitals = chain("ABC", (f"A{k}" for k in count(1)))
        self._capitals = (letter for letter in capitals if letter not in own)
        self._lettered: dict[Gamble, Gamble] = {}
        self._bearers: dict[str, Gamble] = {}
        self._undefined: list[Inline] = []
        self.region: object = None
        """The condition on parameters under which the model was last said to avoid loss."""
        self._meanings: dict[str, Hashable] = {}
        self._numbered: dict[int, Vector] = {}
        self._said: set[Hashable] = set()

    def is_new(self, *topic: Hashable) -> bool:
        """True the first time that a topic comes up."""
        is_new = topic not in self._said
        self._said.add(topic)
        return is_new

    def has_changed(self, symbol: str, *meaning: Hashable) -> bool:
        """Whether a symbol last stood for something else, and so must be introduced again."""
        has_changed = self._meanings.get(symbol) != meaning
        self._meanings[symbol] = meaning
        return has_changed

    def learn(self, gambles: Iterable[Gamble | None]) -> None:
        """Keep the user's names for gambles that a claim states without them."""
        for gamble in gambles:
            # A name that was read from a formula says no more than the gamble itself.
            if gamble is not None and gamble.name and not _CONNECTIVE.search(gamble.name):
                self._lettered[gamble] = gamble

    def letter(self) -> Inline:
        """One for a gamble, which nothing else on the page has."""
        return notation.name(next(self._letters))

    def unused(self, letter: str) -> Inline:
        """A customary letter, with a prime if the user has given it to something else."""
        return Math(f"{letter}'", f"{letter}'") if letter in self._taken else math(letter)

    def numbered(self, index: int, masses: Vector) -> Inline:
        """The symbol of a mass function, which stands for it from now on."""
        self._numbered[index] = masses
        return math("<mass>_{@}", index)

    def has_numbered(self, members: Sequence[Vector]) -> bool:
        """Whether p₁, p₂ and so on still stand for these."""
        return all(self._numbered.get(k) == x for k, x in enumerate(members, start=1))

    def free_names(self) -> None:
        """Within one solution a name stands for one gamble. The next may use it for another."""
        self._bearers.clear()

    def _bears_its_name(self, gamble: Gamble) -> bool:
        first = self._bearers.setdefault(gamble.name, gamble)
        return first is gamble or first.space != gamble.space or first == gamble

    def named(self, gamble: Gamble, most_terms: int = MOST_TERMS) -> Gamble:
        """The gamble, under a letter if it has no name of its own and is long to write."""
        if gamble.name and self._bears_its_name(gamble):
            return gamble
        if gamble in self._lettered and self._bears_its_name(self._lettered[gamble]):
            return self._lettered[gamble]
        gamble = gamble.named("") if gamble.name else gamble
        is_event = gamble.is_indicator()
        if is_event:
            gamble = gamble.support()
        if _is_short(gamble) and (is_event or _has_few_terms(gamble, most_terms)):
            return gamble
        lettered = gamble.named(next(self._capitals if is_event else self._letters))
        self._lettered[gamble] = lettered
        self._undefined.append(_definition(self, lettered))
        return lettered

    def event(self, event: Gamble) -> Event:
        """The same for an event."""
        named = self.named(event)
        return named.space.event(named)

    def definitions(self) -> Iterator[Block]:
        """Of the letters that are new since the last call."""
        definitions, self._undefined = self._undefined, []
        if definitions:
            yield say("Write @.", in_words(definitions))

    def order(self, space: Space) -> Inline:
        """To follow the first vector on a space: which outcome each entry is for."""
        if space.size > notation.MOST_IN_ORDER or not self.is_new("order", space):
            return ""
        if self._is_introduced and not isinstance(space, CountSpace):
            return ""
        return words(" on $@$", notation.listed(notation.outcome(space, x) for x in space))

    def in_order(self, space: Space) -> Inline:
        """The same as an aside, for a sentence that comes before the vectors."""
        if not self.order(space):
            return ""
        return [" (in the order ", joined(notation.outcome(space, x) for x in space), ")"]

    def members(self) -> Inline:
        """The mass functions that satisfy the assessments, to follow "every"."""
        if self.is_new("credal set") and not self._is_introduced:
            return words("$<prevision>$ in the credal set $<credal_set>$")
        return math(r"<prevision> \in <credal_set>")


def fits_across(space: Space) -> bool:
    """Whether the outcomes can head the columns of a table."""
    if space.size > MOST_COLUMNS:
        return False
    return printed_width([label(space, k) for k in range(space.size)]) <= WIDEST_HEADINGS


def is_tabulated(rows: Sequence[Row]) -> bool:
    """Whether these values make a table that a reader can check."""
    size = rows[0][1].space.size
    return size <= MOST_COLUMNS or (size <= MOST_ROWS and len(rows) <= MOST_COLUMNS)


def values_table(header: Sequence[Inline], rows: Sequence[Row], totals: int = 0) -> Table:
    """Values by outcome: across, or else downwards with the outcomes that are alike together."""
    space = rows[0][1].space
    if fits_across(space):
        step = -1 if _is_one_count(space) else 1  # so that the count rises
        labels = [label(space, position) for position in range(space.size)][::step]
        across = ([*cells, *list(values)[::step]] for cells, values in rows)
        return table([*header, *labels], across, totals)
    lines = (
        [in_words(abridged(positions, lambda k: label(space, k))), *values]
        for values, positions in _alike(rows).items()
    )
    return abridged_table([header[-1], *(cells[-1] for cells, _ in rows)], lines)


def table(header: Sequence[Inline], rows: Iterable[Sequence[Inline]], totals: int = 0) -> Table:
    """A table whose last rows are totals, which stay even if a screen cuts the others."""
    rows = list(rows)
    count = len(rows) - totals
    return Table(header, [*abridged_table(header, rows[:count]).rows, *rows[count:]], totals)


def label(space: Space, position: int) -> Inline:
    """An outcome in a table. Of two counts, the first says all."""
    outcome = space.outcome(position)
    if _is_one_count(space) and isinstance(outcome, tuple):
        return int(outcome[0])
    formula = notation.outcome(space, outcome)
    return formula.parts if isinstance(formula.parts, str) else formula


def _is_one_count(space: Space) -> bool:
    return isinstance(space, CountSpace) and space.categories.size == 2


def _alike(rows: Sequence[Row]) -> dict[tuple[Fraction, ...], list[int]]:
    groups: dict[tuple[Fraction, ...], list[int]] = {}
    for position, column in enumerate(zip(*(values for _, values in rows))):
        groups.setdefault(column, []).append(position)
    return groups


def _is_short(gamble: Gamble) -> bool:
    if not _has_few_terms(gamble, MOST_TERMS):
        return False
    with showing(LONGEST):
        return len(plain(notation.argument(gamble))) <= LONGEST


def _has_few_terms(gamble: Gamble, most: int) -> bool:
    if gamble.is_cylinder:
        return len(notation.levels(gamble)) <= most
    return len(set(gamble.levels) - {0}) <= most


def _definition(page: Page, gamble: Gamble) -> Inline:
    values = gamble.named("")
    if isinstance(values, Event):
        written = notation.event(values)
        is_set = plain(written).startswith("{")
        return words(
            "$@ = @$" if is_set else "$@$ for the event $@$", notation.argument(gamble), written
        )
    if gamble.is_cylinder or (_has_few_terms(values, 2) and _is_short(values)):
        return math("@ = @", notation.gamble(gamble), notation.gamble(values))
    defined = math("@ = @", notation.gamble(gamble), notation.vector(values))
    return [defined, page.order(gamble.space)]
