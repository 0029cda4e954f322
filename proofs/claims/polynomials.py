"""Polynomials whose unknowns are a claim's terms and gambles."""

from __future__ import annotations

from collections.abc import ItemsView, Iterable, Iterator, Mapping
from fractions import Fraction
from math import gcd, lcm
from typing import Any, TypeAlias

from exact.core.errors import LimitError
from exact.core.gambles import Gamble

Monomial: TypeAlias = tuple[Any, ...]
"""Its factors, in order: terms by their numbers, and gambles by their names."""

Coefficient: TypeAlias = Any
"""A Fraction, or a gamble on the atoms. Which of the two follows from the polynomial's use."""

MAX_MONOMIALS, MAX_DEGREE = 5000, 64

_NOUGHT, _UNIT = Fraction(0), Fraction(1)


class Polynomial(Mapping[Monomial, Coefficient]):
    """A coefficient is a Fraction, or a gamble on the Venn atoms that is not constant.

    >>> x, y = Polynomial.unknown(0), Polynomial.unknown("f")
    >>> dict((x + y) * (x - y))
    {(0, 0): Fraction(1, 1), ('f', 'f'): Fraction(-1, 1)}
    """

    __slots__ = ("_coefficients", "_hash", "_negative", "degree")

    def __init__(self, parts: Iterable[tuple[Monomial, Coefficient]] = ()) -> None:
        self._hash: int | None = None
        self._negative: Polynomial | None = None
        sums: dict[Monomial, Coefficient] = {}
        for monomial, x in parts:
            sums[monomial] = sums[monomial] + x if monomial in sums else x
        self._coefficients: dict[Monomial, Coefficient] = {}
        for monomial, x in sums.items():
            value = x if type(x) is Fraction else _simplest(x)
            if type(value) is not Fraction or value:
                self._coefficients[monomial] = value
        self.degree = max(map(len, self._coefficients), default=0)

    @staticmethod
    def of(coefficient: Coefficient) -> Polynomial:
        """The polynomial without unknowns."""
        return Polynomial([((), coefficient)])

    @staticmethod
    def unknown(symbol: int | str) -> Polynomial:
        """The term of this number, or the gamble of this name."""
        return Polynomial([((symbol,), _UNIT)])

    @staticmethod
    def sum(parts: Iterable[Polynomial]) -> Polynomial:
        """The sum of any number of polynomials."""
        return Polynomial(item for part in parts for item in part._coefficients.items())

    @property
    def constant(self) -> Coefficient:
        """The coefficient of the empty monomial."""
        return self._coefficients.get((), _NOUGHT)

    def is_scalar(self) -> bool:
        """Whether it is the same at every outcome."""
        return all(is_scalar(monomial, x) for monomial, x in self.items())

    def linear_part(self) -> dict[int, Fraction]:
        """The coefficient of each term that is a monomial by itself."""
        return {monomial[0]: x for monomial, x in self.items() if len(monomial) == 1}

    def lone_term(self) -> tuple[int, Fraction]:
        """For c*t + d, the number of the term t, and c. For any other polynomial the c is 0."""
        slopes = self.linear_part() if self.degree == 1 else {}
        return slopes.popitem() if len(slopes) == 1 else (0, _NOUGHT)

    def content(self) -> Fraction:
        """The positive number that leaves the smallest whole coefficients."""
        tops, bottoms = zip(*(x.as_integer_ratio() for x in self.values()))
        return Fraction(gcd(*tops), lcm(*bottoms))

    def __add__(self, other: Polynomial) -> Polynomial:
        return Polynomial.sum([self, other])

    def __neg__(self) -> Polynomial:
        if self._negative is None:  # a case asks for the negation of each fact many times
            self._negative = Polynomial((monomial, -x) for monomial, x in self.items())
        return self._negative

    def __sub__(self, other: Polynomial) -> Polynomial:
        return self + -other

    def __mul__(self, other: Polynomial | Fraction | int) -> Polynomial:
        if not isinstance(other, Polynomial):
            return Polynomial((monomial, x * other) for monomial, x in self.items())
        if self is ONE or other is ONE:
            return other if self is ONE else self
        if len(self) * len(other) > MAX_MONOMIALS or self.degree + other.degree > MAX_DEGREE:
            raise LimitError(
                f"a product in the claim is past the limit of {MAX_MONOMIALS:,} summands"
                f" or degree {MAX_DEGREE}"
            )
        return Polynomial(
            (monomial_of(m + n), x * y) for m, x in self.items() for n, y in other.items()
        )

    def items(self) -> ItemsView[Monomial, Coefficient]:
        return self._coefficients.items()

    def __getitem__(self, monomial: Monomial) -> Coefficient:
        return self._coefficients[monomial]

    def __iter__(self) -> Iterator[Monomial]:
        return iter(self._coefficients)

    def __len__(self) -> int:
        return len(self._coefficients)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Polynomial) and self._coefficients == other._coefficients

    def __hash__(self) -> int:
        if self._hash is None:
            self._hash = hash(frozenset(self._coefficients.items()))
        return self._hash

    def __reduce__(self) -> tuple[object, ...]:
        return Polynomial, (list(self.items()),)  # the hash of a name differs between processes


Ratio: TypeAlias = tuple[Polynomial, Polynomial]
"""A numerator and a denominator."""


def add_ratios(left: Ratio, right: Ratio) -> Ratio:
    """The sum, in which nothing is cancelled but a denominator that both have."""
    (a, b), (c, d) = left, right
    return (a + c, b) if b == d else (a * d + c * b, b * d)


def _simplest(x: Gamble | int) -> Gamble | Fraction:
    if isinstance(x, int):
        return Fraction(x)
    return x if len(set(x.levels)) > 1 else x.min()


def monomial_of(factors: Iterable[int | str]) -> Monomial:
    """The product of these terms and gambles."""
    return tuple(sorted(factors, key=str))


def is_scalar(monomial: Monomial, coefficient: Coefficient) -> bool:
    """Whether a summand is the same at every outcome."""
    return not isinstance(coefficient, Gamble) and str not in map(type, monomial)


def terms_in(polynomials: Iterable[Polynomial]) -> list[int]:
    """The numbers of their terms, in order."""
    return sorted({k for p in polynomials for monomial in p for k in monomial if type(k) is int})


ZERO, ONE = Polynomial(), Polynomial.of(1)
