"""Decimals beside exact numbers, for the reader's eye. Nothing is ever computed from them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal, Inexact
from fractions import Fraction
from functools import partial
from itertools import zip_longest

from exact.core.blocks import (
    TIMES,
    Aligned,
    Block,
    Deferred,
    Equation,
    Formula,
    Inline,
    Items,
    Math,
    Paragraph,
    Table,
    Typeset,
)
from polyhedra.errors import InputError

MAX_DIGITS = 1000
ABOUT = Math("≈", r"{\approx}\,")


class _WithDecimal(list[object]):
    """A number and its decimal, which needs no second one."""


@dataclass(frozen=True)
class Decimals:
    """Which numbers get a decimal: the algebraic ones always, and fractions on request.

    >>> from exact.core.display import plain
    >>> plain(Decimals(3, for_fractions=True).inline([Fraction(2, 3), " and ", Fraction(1, 4)]))
    '2/3 (≈ 0.667) and 1/4 (0.25)'
    """

    digits: int = 6
    """How many significant ones."""
    for_fractions: bool = False

    def __post_init__(self) -> None:
        if type(self.digits) is not int or not 1 <= self.digits <= MAX_DIGITS:
            raise InputError(f"the number of digits is between 1 and {MAX_DIGITS:,}")

    def block(self, block: Block) -> Block:
        """A block with its decimals."""
        match block:
            case Paragraph(content):
                return Paragraph(self.inline(content))
            case Equation(content):
                return Equation(self.inline(content))
            case Items(items):
                return Items(list(map(self.inline, items)))
            case Table(header, rows, totals):
                return Table(header, [list(map(self.inline, row)) for row in rows], totals)
            case Aligned(steps):
                return Aligned([(a, b, self.inline(right), why) for a, b, right, why in steps])
        return block

    def inline(self, content: object) -> Inline:
        """Inline content with its decimals. A coefficient gets none, to keep its formula whole."""
        if isinstance(content, str | int | Math | _WithDecimal):
            return content
        if isinstance(content, Formula):
            return Formula(self.inline(content.parts))
        if isinstance(content, Deferred):
            return Deferred(partial(self._later, content.make))
        if isinstance(content, Typeset):
            return Typeset(self.inline(content.typed), partial(self._later, content.printed))
        if isinstance(content, list | tuple):
            neighbours = zip_longest(content, content[1:])
            return [x if _is_times(after) else self.inline(x) for x, after in neighbours]
        if not self._is_wanted(content):
            return [content]
        text, is_exact = self.nearest(content)
        mantissa, _, exponent = text.partition("e")
        decimal = Math(text, rf"{mantissa}\cdot 10^{{{int(exponent)}}}" if exponent else text)
        return _WithDecimal([content, " (", decimal if is_exact else [ABOUT, " ", decimal], ")"])

    def _later(self, make: Callable[[], Inline]) -> Inline:
        return self.inline(make())

    def data(self, value: object) -> str | Sequence[object] | None:
        """The decimal to put beside a number, or a list of numbers, in JSON; or None."""
        if isinstance(value, str | int | Mapping) or value is None:
            return None
        if not isinstance(value, Iterable):
            is_number = self.for_fractions and isinstance(value, Fraction)
            return self.nearest(value)[0] if is_number or self._is_wanted(value) else None
        found = list(map(self.data, value)) if self.for_fractions else []
        return found if found and None not in found else None

    def _is_wanted(self, number: object) -> bool:
        if isinstance(number, Fraction):
            return self.for_fractions and number.denominator > 1
        if not getattr(number, "is_number", False) or not getattr(number, "is_real", False):
            return False  # not one of SymPy's real numbers
        if getattr(number, "is_Rational", False):
            return self.for_fractions and not getattr(number, "is_Integer", False)
        return True

    def nearest(self, number: object) -> tuple[str, bool]:
        """The nearest decimal, and whether it is the number itself."""
        context = Context(self.digits, Emin=MIN_EMIN, Emax=MAX_EMAX)
        if isinstance(number, Fraction):
            decimal = context.divide(number.numerator, number.denominator)
            return _written(decimal), not context.flags[Inexact]
        from sympy import N, Rational

        if isinstance(number, Rational):
            return self.nearest(Fraction(int(number.p), int(number.q)))
        close = N(number, self.digits + 20, maxn=100 * MAX_DIGITS)
        return _written(context.create_decimal(str(close))), False


def _is_times(part: object) -> bool:
    return isinstance(part, Math) and part.text == TIMES.text


def _written(decimal: Decimal) -> str:
    return format(decimal, "g")
