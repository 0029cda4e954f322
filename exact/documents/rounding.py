"""The key `rounded`, for numbers that were floats before they were written down."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from exact.core.decimals import Decimals
from exact.core.errors import InputError
from exact.core.gambles import Gamble, MassFunction
from exact.core.rounding import MAX_ROUNDING_DIGITS, rounded
from exact.documents.errors import UnroundedError
from exact.language import tree
from polyhedra.numbers import excerpt, spell

DEFAULT_DIGITS = 9


def read_digits(setting: object) -> int | None:
    """The decimal places that a value of `rounded` asks for, if any."""
    if setting is None or isinstance(setting, bool):
        return DEFAULT_DIGITS if setting else None
    if not isinstance(setting, int) or not 0 <= setting <= MAX_ROUNDING_DIGITS:
        raise InputError(
            f"'rounded' is true, or a number of decimal places up to {MAX_ROUNDING_DIGITS:,},"
            f" but got {excerpt(setting)}"
        )
    return setting


def round_decimal(number: Fraction, text: str, digits: int | None) -> Fraction:
    """A number to so many places, unless its text is a fraction, which no float has left."""
    return number if digits is None or "/" in text else round(number, digits)


def round_decimals(node: tree.Node, digits: int | None) -> tree.Node:
    """A statement or an expression with each of its decimals rounded."""
    if digits is None:
        return node
    if isinstance(node, tree.Number):
        return replace(node, value=round_decimal(node.value, node.text, digits))
    return node.mapped(lambda part: round_decimals(part, digits))


def mass_function(masses: Gamble, digits: int | None) -> MassFunction:
    """The masses as they are, or rounded so that they sum to 1."""
    if digits is not None:
        return masses.space.mass_function(shares(list(masses), digits))
    _require_one(masses.total())
    return masses.space.mass_function(masses)


def shares(masses: Sequence[Fraction], digits: int | None) -> Sequence[Fraction]:
    """The same for masses that are not by outcome."""
    total = sum(masses, Fraction(0))
    if digits is None:
        _require_one(total)
        return masses
    try:
        return rounded(list(map(_as_typed, masses)), digits, total=1)
    except InputError:
        shown, _ = Decimals(12).nearest(total)
        raise UnroundedError(
            f"the masses sum to {shown}, which is further from 1 than rounding to"
            f" {digits} places explains"
        ) from None


def _require_one(total: Fraction) -> None:
    if total != 1:
        shown = spell(total) if total.denominator < 10**6 else Decimals(20).nearest(total)[0]
        raise UnroundedError(f"the masses sum to {shown}, not to 1")


def _as_typed(number: Fraction) -> Fraction | str:
    """From its digits, `rounded` can tell that a decimal was a float of single precision."""
    text, is_exact = Decimals(20).nearest(number)
    return text if is_exact else number
