"""Polynomials in indeterminates, which do arithmetic and nothing else."""

from __future__ import annotations

from typing import NoReturn

from flint import fmpq, fmpq_mpoly

from exact.core.errors import InputError, LimitError
from exact.core.gambles import Gamble, Symbolic
from exact.exchangeability import SymbolicGamble
from exact.polynomials.algebraic import to_fmpq

LONG = 64
"""From this many terms on, additions are put off."""

MAX_EXPONENT = 1_000
MAX_WORK = 2 * 10**9
"""The most pairs of terms in one product, times the indeterminates that each term lists."""


class Expression(Symbolic):
    """A FLINT polynomial that mixes with every rational, and refuses to be compared.

    Code that branched on a value would take one branch for all values, and prove nothing.
    """

    __slots__ = ("polynomial",)

    def __init__(self, polynomial: fmpq_mpoly) -> None:
        self.polynomial = polynomial

    def __add__(self, other: object) -> Expression | SymbolicGamble:
        if isinstance(other, Expression):
            mine = self.polynomial
            if len(mine) < LONG:
                return Expression(mine + other.polynomial)
            return _Sum([mine, other.polynomial])
        if isinstance(other, SymbolicGamble):
            return NotImplemented
        if isinstance(other, Gamble):
            return SymbolicGamble(other.space, (self + value for value in other))
        return Expression(self.polynomial + operand(other))

    def __mul__(self, other: object) -> Expression | SymbolicGamble:
        if type(other) is int:
            return self if other == 1 else Expression(self.polynomial * other)
        if isinstance(other, Expression):
            return self._times(other)
        if isinstance(other, SymbolicGamble):
            return NotImplemented
        if isinstance(other, Gamble):
            return SymbolicGamble(other.space, (self * value for value in other))
        return Expression(self.polynomial * operand(other))

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> Expression:
        return Expression(-self.polynomial)

    def __sub__(self, other: object) -> Expression | SymbolicGamble:
        return -(-self + other)

    def __rsub__(self, other: object) -> Expression | SymbolicGamble:
        return -self + other

    def __truediv__(self, other: object) -> Expression:
        if isinstance(other, Expression):
            self.__rtruediv__(other)
        divisor = operand(other)
        if not divisor:
            raise InputError("the identity divides by zero")
        return Expression(self.polynomial / divisor)

    def __rtruediv__(self, other: object) -> NoReturn:
        raise InputError("an unknown cannot be a divisor: multiply both sides by it")

    def __pow__(self, exponent: int) -> Expression | int:
        if not isinstance(exponent, int) or not 0 <= exponent <= MAX_EXPONENT:
            raise InputError(f"an exponent is a whole number from 0 to {MAX_EXPONENT:,}")
        return self._power(exponent) if exponent else 1

    def _power(self, exponent: int) -> Expression:
        """By squaring, so that each product is held to the limit."""
        if exponent == 1:
            return self
        if len(self.polynomial) < 2:
            return Expression(self.polynomial**exponent)
        half = self._power(exponent // 2)
        square = half._times(half)
        return square._times(self) if exponent % 2 else square

    def _times(self, other: Expression) -> Expression:
        mine, theirs = self.polynomial, other.polynomial
        pairs = len(mine) * len(theirs)
        if pairs > 1000 and pairs * (mine.context().nvars() + 32) > MAX_WORK:
            raise LimitError("a product in this identity has too many terms to expand")
        return Expression(mine * theirs)

    def _refuse(self, other: object = None) -> NoReturn:
        raise InputError(
            "an identity may only add, subtract and multiply its unknowns, not compare them:"
            " return the two sides as a pair, and use `prove` for min, max and lower previsions"
        )

    __bool__ = __abs__ = __eq__ = __ne__ = __lt__ = __le__ = __gt__ = __ge__ = _refuse

    def __hash__(self) -> NoReturn:
        self._refuse()

    def __repr__(self) -> str:
        return str(self.polynomial)


class _Sum(Expression):
    """Parts of falling lengths. Adding to the shortest keeps a long `sum` from quadratic time."""

    __slots__ = ("parts",)

    def __init__(self, parts: list[fmpq_mpoly]) -> None:
        while len(parts) > 1 and 4 * len(parts[-1]) > len(parts[-2]):
            parts[-2:] = [parts[-2] + parts[-1]]
        self.parts = parts

    @property
    def polynomial(self) -> fmpq_mpoly:
        if len(self.parts) > 1:
            self.parts = [sum(self.parts[-2::-1], self.parts[-1])]
        return self.parts[0]

    def __add__(self, other: object) -> Expression | SymbolicGamble:
        if isinstance(other, Expression):
            return _Sum([*self.parts, other.polynomial])
        return super().__add__(other)


def operand(value: object) -> fmpq_mpoly | fmpq | int:
    """An expression or a number, as FLINT takes it."""
    if isinstance(value, Expression):
        return value.polynomial
    return value if type(value) is int else to_fmpq(value)
