"""Gambles and mass functions with too many denominators to share one.

The gamble 1/i on 50,000 outcomes takes a megabyte as fractions, but 450 over their common
denominator. Such a vector keeps its fractions, and is scaled only when something reads `levels`.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import compress
from operator import add, mul, sub
from typing import TYPE_CHECKING, Self

from gmpy2 import divexact, lcm, mpq, mpz

from exact.core.gambles import Event, Gamble, MassFunction, Symbolic
from exact.core.vectors import Vector, balanced
from polyhedra.numbers import NumberLike, fraction, rational

if TYPE_CHECKING:
    from exact.core.spaces import Space


class Unscaled(Vector):
    """A vector that holds one of GMP's rationals for each outcome."""

    values: Sequence[mpq]
    is_unscaled = True

    def __new__(cls, *scaled: object) -> Self:
        # `type(gamble)(space, levels, …)` has a common denominator, so makes an ordinary vector.
        ordinary = MassFunction if issubclass(cls, MassFunction) else Gamble
        return ordinary(*scaled)  # type: ignore[arg-type, return-value]

    @classmethod
    def of(cls, space: Space, values: Iterable[mpq], name: str = "") -> Self:
        """The vector with these values, one for each outcome."""
        vector = object.__new__(cls)
        vector.space, vector.values, vector.name = space, tuple(map(mpq, values)), name
        vector.ends = range(1, space.size + 1)
        return vector

    @cached_property
    def denominator(self) -> int:  # type: ignore[override]
        """The least common denominator of the values."""
        return int(balanced(lcm, list({value.denominator for value in self.values})))

    @cached_property
    def levels(self) -> tuple[int, ...]:  # type: ignore[override]
        """The numerators over that."""
        unit = mpz(self.denominator)
        return tuple([int(divexact(unit, x.denominator) * x.numerator) for x in self.values])

    def named(self, name: str) -> Self:
        return self.of(self.space, self.values, name)

    def support_size(self) -> int:
        return sum(map(bool, self.values))

    def total(self) -> Fraction:
        return as_fraction(total(self.values))

    def dot(self, other: Vector) -> Fraction:
        self.space.require_same(other.space)
        return as_fraction(total(map(mul, self.values, values_of(other))))

    def nonzero_items(self) -> Iterator[tuple[Hashable, Fraction]]:
        return compress(self.items(), self.values)

    def __getitem__(self, outcome: Hashable) -> Fraction:
        return as_fraction(self.values[self.space.index(outcome)])

    def __iter__(self) -> Iterator[Fraction]:
        return map(as_fraction, self.values)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Vector):
            return NotImplemented
        return self.space == other.space and self.values == values_of(other)

    def __hash__(self) -> int:
        return self.space.hash_of(self)

    def __reduce__(self) -> tuple[object, ...]:
        return self.of, (self.space, self.values, self.name)


class UnscaledGamble(Unscaled, Gamble):
    """A gamble that keeps its values as separate fractions.

    >>> from exact import Space
    >>> harmonic = Space(range(1, 50_001)).gamble(lambda i: Fraction(1, i))
    >>> harmonic.is_unscaled, (1 - 2 * harmonic).max()
    (True, Fraction(24999, 25000))
    """

    def min(self, given: Event | None = None) -> Fraction:
        inside = self.space.condition(given).numerators
        return as_fraction(min(compress(self.values, inside)))

    def support(self) -> Event:
        return Event(self.space, tuple([1 if value else 0 for value in self.values]))

    def mapped(self, function: Callable[[Fraction], Fraction | int]) -> Gamble:
        return self.of(self.space, map(function, self))

    def event_where(self, relation: Callable[[Fraction | int, int], bool]) -> Event:
        return Event(self.space, tuple([int(relation(value, 0)) for value in self.values]))

    def bit_length(self) -> int:
        return int(max(max(abs(x.numerator), x.denominator) for x in self.values).bit_length())

    def as_masses(self) -> MassFunction:
        return UnscaledMasses.of(self.space, self.values)

    def is_mass_function(self) -> bool:
        return self.min() >= 0 and self.total() == 1

    def is_zero(self) -> bool:
        return not any(self.values)

    def is_indicator(self) -> bool:
        return all(value in (0, 1) for value in self.values)

    def __neg__(self) -> Gamble:
        return self.of(self.space, [-value for value in self.values])

    def __mul__(self, other: Gamble | NumberLike) -> Gamble:
        if isinstance(other, Symbolic):
            return NotImplemented
        return self.of(self.space, map(mul, self.values, self._partner(other)))

    __rmul__ = __mul__

    def _scaled(self, top: int, bottom: int) -> Gamble:
        return self * Fraction(top, bottom)

    def _add(self, other: Gamble | NumberLike, sign: int) -> Gamble:
        return self.of(self.space, map(add if sign > 0 else sub, self.values, self._partner(other)))

    def _partner(self, other: Gamble | NumberLike) -> Sequence[mpq]:
        if isinstance(other, Gamble):
            return values_of(self.space.gamble(other))
        return [mpq(rational(other))] * self.space.size


class UnscaledMasses(Unscaled, MassFunction):
    """A mass function that keeps its masses as separate fractions."""

    def as_gamble(self) -> Gamble:
        return UnscaledGamble.of(self.space, self.values)


def values_of(vector: Vector) -> Sequence[mpq]:
    """The values of any vector, as GMP's rationals."""
    if isinstance(vector, Unscaled):
        return vector.values
    by_level = {level: mpq(level, vector.denominator) for level in set(vector.levels)}
    return tuple(map(by_level.__getitem__, vector.numerators))


def total(values: Iterable[mpq]) -> mpq:
    """A sum in which only the last few additions have long numbers."""
    return balanced(add, [mpq(0), *filter(None, values)])


def ranks(gamble: Gamble) -> tuple[Gamble, list[mpq]]:
    """The place of each value among the distinct values, from 0; and those in ascending order.

    >>> from exact import Space
    >>> list(map(int, ranks(Space(["a", "b", "c"]).gamble(["1/2", "1/3", "1/2"]))[0]))
    [1, 0, 1]
    """
    values = values_of(gamble)
    places = [0] * len(values)
    distinct: list[mpq] = []
    for position in sorted(range(len(values)), key=values.__getitem__):
        if not distinct or distinct[-1] != values[position]:
            distinct.append(values[position])
        places[position] = len(distinct) - 1
    return Gamble(gamble.space, tuple(places)), distinct


def as_fraction(value: mpq) -> Fraction:
    """One of GMP's rationals as one of Python's."""
    return fraction(int(value.numerator), int(value.denominator))
