"""What a description is made of: formulas and text, in paragraphs, lists and tables."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple, Protocol, TypeAlias


class Math(NamedTuple):
    """A symbol or formula of our own, in plain text and in LaTeX. It holds no user's text."""

    text: str
    latex: str


@dataclass(frozen=True)
class Formula:
    """One piece of mathematics. A string among its parts is text, such as a user's name."""

    parts: Inline


@dataclass(frozen=True)
class Typeset:
    """What plain text spells as a user would type it, and a page sets as a book would."""

    typed: Inline
    printed: Callable[[], Inline] = field(compare=False)


@dataclass(eq=False)
class Deferred:
    """Content that is made each time it is shown, so that a screen cuts its lists and a file does
    not. `make` must be something that can be pickled."""

    make: Callable[[], Inline]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Deferred) and self.make() == other.make()


Inline: TypeAlias = str | int | Fraction | Math | Formula | Typeset | Deferred | Sequence[object]
"""A string is literal text in every format, and a list is its inline parts run together."""

TIMES = Math("*", r"\cdot")


class Heading(NamedTuple):
    content: Inline


class Paragraph(NamedTuple):
    content: Inline


class Items(NamedTuple):
    """A bulleted list."""

    items: Sequence[Inline]


class Table(NamedTuple):
    """The last few rows may be `totals`, which a page rules off."""

    header: Sequence[Inline]
    rows: Sequence[Sequence[Inline]]
    totals: int = 0


class Equation(NamedTuple):
    """A formula on a line of its own, with its punctuation."""

    content: Inline


class Aligned(NamedTuple):
    """A derivation, set as one formula: each step has a left side, a relation, a right side and
    a reason. Any of them may be empty."""

    steps: Sequence[tuple[Inline, Inline, Inline, Inline]]


class Drawing(Protocol):
    """What a page needs of a figure."""

    def to_svg(self) -> str:
        """The text of an SVG file."""

    def to_tikz(self) -> str:
        """A `tikzpicture`."""


class Picture(NamedTuple):
    """A figure, which is drawn only for a format that shows it."""

    draw: Callable[[], Drawing]


Block: TypeAlias = Heading | Paragraph | Items | Table | Equation | Aligned | Picture
