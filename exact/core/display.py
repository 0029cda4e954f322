"""Descriptions as data: one description of an object feeds text, Markdown and LaTeX."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial
from itertools import islice
from typing import TypeVar

from exact.core.blocks import TIMES as TIMES
from exact.core.blocks import Aligned as Aligned
from exact.core.blocks import Block as Block
from exact.core.blocks import Deferred as Deferred
from exact.core.blocks import Equation as Equation
from exact.core.blocks import Formula as Formula
from exact.core.blocks import Heading as Heading
from exact.core.blocks import Inline as Inline
from exact.core.blocks import Items as Items
from exact.core.blocks import Math as Math
from exact.core.blocks import Paragraph as Paragraph
from exact.core.blocks import Picture as Picture
from exact.core.blocks import Table as Table
from exact.core.blocks import Typeset as Typeset
from polyhedra.errors import InputError, LimitError

T = TypeVar("T")

MOST_SHOWN = 20
"""On a screen, a list is cut after so many items."""

MOST_WRITTEN = 100_000
"""For a file nothing is cut, and a list that is longer than this is refused."""

_most: ContextVar[int | None] = ContextVar("most", default=MOST_SHOWN)

AT_LEAST, AT_MOST, EQUALS = Math(">=", r"\geq"), Math("<=", r"\leq"), Math("==", "=")
PLUS, MINUS = Math("+", "+"), Math("-", "-")
GIVEN, DOTS = Math("|", r"\mid"), Math("…", r"\dots")


class Displayable:
    """An object that describes itself, and so prints, renders in Jupyter and converts to LaTeX."""

    __slots__ = ()

    def describe(self) -> Iterable[Block]:
        """The paragraphs, lists and tables that show the object."""
        raise NotImplementedError

    def with_decimals(self, digits: int = 6) -> Displayable:
        """The same display with a decimal, of so many significant digits, beside every fraction.

        An irrational number has its decimal in every display.

        >>> from exact import Space
        >>> Space(["a", "b"]).mass_function(["1/3", "2/3"]).with_decimals(3)
        (1/3 (≈ 0.333), 2/3 (≈ 0.667))
        """
        from exact.core.decimals import Decimals

        return _WithDecimals(self, Decimals(digits, for_fractions=True).block)

    def __repr__(self) -> str:
        from exact.core.rendering import TEXT

        return TEXT.document(self._shown())

    def to_markdown(self, most: int | None = None) -> str:
        """The display as Markdown. It is whole, unless lists are cut after `most` items."""
        from exact.core.markdown import MARKDOWN

        with showing(most):
            return MARKDOWN.document(self._shown())

    def to_latex(self, most: int | None = None) -> str:
        """The same as part of a LaTeX document."""
        from exact.core.latex import LATEX

        with showing(most):
            return LATEX.document(self._shown())

    def _repr_markdown_(self) -> str:
        return self.to_markdown(MOST_SHOWN)

    def _shown(self) -> Iterable[Block]:
        from exact.core.decimals import Decimals

        return map(Decimals().block, self.describe())


class _WithDecimals(Displayable):
    """Another object's display, with decimals added to each block."""

    def __init__(self, shown: Displayable, add_decimals: Callable[[Block], Block]) -> None:
        self.shown, self.add_decimals = shown, add_decimals

    def describe(self) -> Iterable[Block]:
        return map(self.add_decimals, self.shown.describe())


@contextmanager
def showing(most: int | None) -> Iterator[None]:
    """Within this, descriptions cut their lists after `most` items, or with None not at all."""
    if most is not None and (type(most) is not int or most < 1):
        raise InputError("`most` is a positive whole number of items, or None for all")
    token = _most.set(most)
    try:
        yield
    finally:
        _most.reset(token)


def most_shown() -> int | None:
    """After how many items a list is cut now, or None if it is not."""
    return _most.get()


def plain(content: Inline) -> str:
    """Inline content as plain text, for a message.

    >>> from fractions import Fraction
    >>> plain(["P(win) ", AT_LEAST, " ", Fraction(2, 5)])
    'P(win) >= 2/5'
    """
    from exact.core.rendering import TEXT

    return TEXT.inline(content)


def joined(parts: Iterable[Inline], separator: Inline = ", ") -> list[Inline]:
    """The parts, with a separator between each two."""
    pieces = [piece for part in parts for piece in (separator, part)]
    return pieces[1:]


def listed(items: Iterable[Inline], last: str = " and ") -> list[Inline]:
    """Items in a sentence, as in "a, b and c"."""
    pieces = joined(items)
    if len(pieces) > 1:
        pieces[-2] = last
    return pieces


def enumerated(items: Sequence[T], show: Callable[[T], Inline], separator: str = ", ") -> Deferred:
    """A list in a text that is kept for later, such as the reason of a verdict. How much of it
    appears is decided when it is shown."""
    return Deferred(partial(_enumeration, items, show, separator))


def _enumeration(items: Sequence[T], show: Callable[[T], Inline], separator: str) -> Inline:
    return joined(abridged(items, show), separator)


def abridged(items: Iterable[T], show: Callable[[T], Inline]) -> list[Inline]:
    """Show the first few items, with dots for the rest.

    >>> plain(joined(abridged(range(10**30), str)[-3:]))
    '18, 19, …'
    """
    first, has_more = _first(items)
    shown = [show(item) for item in first]
    return [*shown, DOTS] if has_more else shown


def abridged_table(header: Sequence[Inline], rows: Iterable[Sequence[Inline]]) -> Table:
    """A table of the first few rows, with a row of dots for the rest."""
    first, has_more = _first(rows)
    return Table(header, [*first, [DOTS] * len(header)] if has_more else first)


def _first(items: Iterable[T]) -> tuple[list[T], bool]:
    """The items to show, and whether there are more."""
    most = most_shown()
    limit = most or MOST_WRITTEN
    first = list(islice(items, limit + 1))
    if most is None and len(first) > limit:
        raise LimitError(
            f"this would list more than {MOST_WRITTEN:,} items; abridge it, as to_latex(most=20)"
            " and the option --abridge do"
        )
    return first[:limit], len(first) > limit


def counted(count: int, noun: str, plural: str = "") -> Inline:
    """A number of things, in the singular or the plural."""
    return [count, " ", noun if count == 1 else plural or f"{noun}s"]
