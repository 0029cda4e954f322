"""Gambles with symbolic values."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator
from fractions import Fraction
from typing import TYPE_CHECKING, Any, TypeAlias

from exact.core.display import Block, Displayable, abridged_table
from exact.core.errors import InputError
from exact.core.gambles import Gamble, Symbolic, reciprocal
from exact.core.spaces import Space
from polyhedra.numbers import NumberLike

if TYPE_CHECKING:
    from sympy import Expr

Value: TypeAlias = Any
"""An element of some ring over the rationals; those of SymPy and FLINT share no type."""


class SymbolicGamble(Symbolic, Displayable):
    """A gamble whose values lie in any ring over the rationals, such as SymPy's or FLINT's.

    It adds and multiplies pointwise. Its values are never compared or tested for zero.

    >>> from sympy import symbols
    >>> from exact.exchangeability import hypergeometric_mean
    >>> f = SymbolicGamble(Space(["a", "b"]) ** 2, symbols("w x y z"))
    >>> hypergeometric_mean(f).values
    (w, x/2 + y/2, z)
    """

    denominator = 1

    def __init__(self, space: Space, values: Iterable[NumberLike | Expr]) -> None:
        self.space = space
        self.values = tuple(values)
        if len(self.values) != space.size:
            raise InputError(f"expected one value for each outcome, but got {len(self.values)}")

    def entries(self) -> dict[int, Value]:
        """All the values by position, since none is tested for zero."""
        return dict(enumerate(self.values))

    def __getitem__(self, outcome: Hashable) -> Value:
        return self.values[self.space.index(outcome)]

    def __iter__(self) -> Iterator[Value]:
        return iter(self.values)

    def __add__(self, other: Value) -> SymbolicGamble:
        return self._pointwise(_shifted, other)

    def __mul__(self, other: Value) -> SymbolicGamble:
        return self._pointwise(_scaled, other)

    __radd__ = __add__
    __rmul__ = __mul__

    def __neg__(self) -> SymbolicGamble:
        return SymbolicGamble(self.space, (-value for value in self))

    def __sub__(self, other: Value) -> SymbolicGamble:
        return self.__add__(-other)

    def __rsub__(self, other: Value) -> SymbolicGamble:
        return (-self).__add__(other)

    def __truediv__(self, number: NumberLike) -> SymbolicGamble:
        return self.__mul__(reciprocal(number))

    def _pointwise(
        self, operation: Callable[[Value, Value], Value], other: Value
    ) -> SymbolicGamble:
        if not isinstance(other, Gamble | SymbolicGamble):
            return SymbolicGamble(self.space, (operation(value, other) for value in self))
        self.space.require_same(other.space)
        return SymbolicGamble(self.space, map(operation, self, other))

    def describe(self) -> Iterable[Block]:
        rows = ([self.space.label(x), str(value)] for x, value in zip(self.space, self.values))
        yield abridged_table(["outcome", "value"], rows)


def divided(value: Value, divisor: int) -> Value:
    """The exact quotient of a value of any ring, where an integer gives a Fraction."""
    if isinstance(value, int):
        return Fraction(value, divisor)
    return value if divisor == 1 else value / divisor


def _shifted(value: Value, other: Value) -> Value:
    """The sum, in a way that also suits FLINT's values, which do not mix with Fractions."""
    if isinstance(value, Fraction):
        value, other = other, value
    if not isinstance(other, Fraction):
        return value + other
    return divided(value * other.denominator + other.numerator, other.denominator)


def _scaled(value: Value, other: Value) -> Value:
    if isinstance(value, Fraction):
        value, other = other, value
    if not isinstance(other, Fraction):
        return value * other
    return divided(value * other.numerator, other.denominator)
