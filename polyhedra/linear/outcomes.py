"""The three outcomes of a linear program, and their witnesses."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from math import gcd
from typing import Any, NamedTuple, TypeAlias

_ZERO = Fraction(0)


class SparseVector:
    """A rational vector, as its non-zero numerators over one positive denominator.

    >>> vector = SparseVector({2: 3}, 6, 3)
    >>> vector[2], list(vector)
    (Fraction(1, 2), [Fraction(0, 1), Fraction(0, 1), Fraction(1, 2)])
    """

    __slots__ = ("denominator", "entries", "length")

    def __init__(self, entries: dict[int, int], denominator: int, length: int) -> None:
        self.entries, self.denominator, self.length = entries, denominator, length

    @classmethod
    def reduced(
        cls, entries: Iterable[tuple[int, Any]], denominator: Any, length: int
    ) -> "SparseVector":
        """The vector in lowest terms, from pairs of a place and an integer of any library."""
        numerators, denominator = {i: int(x) for i, x in entries if x}, int(denominator)
        common = gcd(denominator, *numerators.values())
        if common > 1:
            numerators = {i: x // common for i, x in numerators.items()}
        return cls(numerators, denominator // common, length)

    def __len__(self) -> int:
        return self.length

    def __getitem__(self, index: int) -> Fraction:
        numerator = self.entries.get(range(self.length)[index])
        return Fraction(numerator, self.denominator) if numerator else _ZERO

    def __iter__(self) -> Iterator[Fraction]:
        return map(self.__getitem__, range(self.length))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, SparseVector):
            return NotImplemented
        return self.length == other.length and self._support() == other._support()

    def __hash__(self) -> int:
        return hash(frozenset(self._support().items()))

    def __repr__(self) -> str:
        return f"SparseVector({self.entries}, {self.denominator}, {self.length})"

    def _support(self) -> dict[int, Fraction]:
        return {i: self[i] for i in self.entries}


class Basis(NamedTuple):
    """Equally many columns and rows, which meet in an invertible matrix.

    The `rows` hold with equality, and that fixes the variables in `columns`. The variables in
    `at_upper` are at their upper limits, and all others are zero.
    """

    columns: tuple[int, ...] = ()
    rows: tuple[int, ...] = ()
    at_upper: tuple[int, ...] = ()


class Optimal(NamedTuple):
    """The minimum, a `point` that attains it, and `multipliers` of the rows that force it."""

    value: Fraction
    point: SparseVector
    multipliers: SparseVector
    basis: Basis


class Infeasible(NamedTuple):
    """No point is feasible: the `multipliers` add the rows up to one that none satisfies."""

    multipliers: SparseVector


class Unbounded(NamedTuple):
    """From the feasible `point`, the objective falls without end along the `ray`."""

    point: SparseVector
    ray: SparseVector


Outcome: TypeAlias = Optimal | Infeasible | Unbounded
