"""Python's operators on the values of a statement, with guards against mixed kinds and growth."""

from __future__ import annotations

import operator
from collections.abc import Callable
from fractions import Fraction
from functools import partial
from typing import Protocol, TypeAlias, cast

from exact.core.errors import InputError, LimitError
from exact.core.gambles import Gamble, reciprocal
from exact.core.terms import Symbolic, Term
from polyhedra.numbers import MAX_DIGITS, MAX_EXPONENT

MAX_BITS = (MAX_DIGITS + MAX_EXPONENT) * 10 // 3
"""A computed number may be as long as the longest that can be typed."""


class Signed(Protocol):
    """A theory's own value, such as a polynomial, which overloads the operators that suit it."""

    def __neg__(self) -> Quantity: ...


Quantity: TypeAlias = Fraction | Gamble | Term | Symbolic | Signed
"""Whatever arithmetic applies to."""

RELATIONS: dict[str, Callable[..., bool]] = {
    "<=": operator.le,
    ">=": operator.ge,
    "==": operator.eq,
    "<": operator.lt,
    ">": operator.gt,
    "!=": operator.ne,
}


def add(left: Quantity, right: Quantity) -> Quantity:
    """The sum of two values."""
    return _commute(operator.add, left, right)


def negative(value: Quantity) -> Quantity:
    """Minus a value."""
    return -cast(Signed, value)


def multiply(left: Quantity, right: Quantity) -> Quantity:
    """The product of two values."""
    return _commute(operator.mul, left, right)


def divide(left: Quantity, right: Quantity) -> Quantity:
    """A value over a number."""
    if isinstance(right, Symbolic):
        return multiply(left, operator.truediv(1, right))  # refused if it has a parameter
    if not isinstance(right, Fraction):
        raise InputError("only a number can divide")
    return multiply(left, reciprocal(right))


def power(base: Quantity, exponent: Quantity) -> Quantity:
    """A whole power, unless the result would be too long."""
    if not isinstance(exponent, Fraction) or exponent.denominator != 1:
        raise InputError("an exponent is a whole number")
    if isinstance(base, Term):
        raise InputError("an assessment is linear, so an expectation has no powers")
    count = exponent.numerator
    if abs(count) > MAX_EXPONENT:
        raise LimitError(f"the exponent is past the limit of {MAX_EXPONENT:,}")
    if count < 0:
        base, count = divide(Fraction(1), base), -count
    _require_short((_bits(base) - 1) * count)
    if isinstance(base, Gamble):
        return base.mapped(lambda value: value**count)
    return cast(Quantity, operator.pow(base, count))


def greatest(left: Gamble | Fraction, right: Gamble | Fraction) -> Gamble | Fraction:
    """The greater of two, outcome by outcome."""
    gap = left - right
    zero = Fraction(0)
    return right + (gap.mapped(partial(max, zero)) if isinstance(gap, Gamble) else max(gap, zero))


def least(left: Gamble | Fraction, right: Gamble | Fraction) -> Gamble | Fraction:
    """The lesser of two, outcome by outcome."""
    return -greatest(-left, -right)


def compare(left: Quantity, relation: str, right: Quantity) -> object:
    """An assessment if expectations are compared, and an event if gambles are."""
    _require_compatible(left, right)
    if isinstance(left, Fraction) and isinstance(right, Fraction):
        raise InputError("this compares two numbers, and says nothing about the outcomes")
    holds = RELATIONS[relation]
    if isinstance(left, Gamble | Fraction) and isinstance(right, Gamble | Fraction):
        gap = cast(Gamble, add(left, -right))
        return gap.event_where(holds)
    return holds(left, right)


def _commute(operation: Callable[..., Quantity], left: Quantity, right: Quantity) -> Quantity:
    _require_compatible(left, right)
    result = operation(right, left) if isinstance(right, Symbolic) else operation(left, right)
    _require_short(_bits(result))
    return result


def _require_compatible(left: Quantity, right: Quantity) -> None:
    for one, other in (left, right), (right, left):
        if isinstance(one, Term) and isinstance(other, Gamble):
            raise InputError("an event or gamble stands outside P(…) and E(…)")


def _bits(value: object) -> int:
    if type(value) is Fraction:
        return max(value.numerator.bit_length(), value.denominator.bit_length())
    if isinstance(value, Gamble):
        return value.bit_length()
    if isinstance(value, Term):
        return max(_bits(value.gamble), _bits(value.constant))
    if isinstance(value, Symbolic):
        return max(map(_bits, value.numbers()), default=0)
    return 0


def _require_short(bits: int) -> None:
    if bits > MAX_BITS:
        raise LimitError(f"the result is past the limit of {MAX_DIGITS + MAX_EXPONENT:,} digits")
