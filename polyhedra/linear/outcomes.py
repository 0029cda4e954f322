"""The three outcomes of a linear program, and their witnesses."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from math import gcd
from typing import NamedTuple, TypeAlias

from polyhedra.numbers import LONG, fraction, spell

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
        cls, entries: Iterable[tuple[int, int]], denominator: int, length: int
    ) -> "SparseVector":
        """The vector in lowest terms, from pairs of a place and an integer of any library."""
        numerators = {i: x for i, x in entries if x}
        if type(denominator) is int and denominator.bit_length() < LONG:
            common = gcd(denominator, *numerators.values())
        else:
            import gmpy2

            common = gmpy2.gcd(denominator, *numerators.values())
        numerators = {i: int(x // common) for i, x in numerators.items()}
        return cls(numerators, int(denominator // common), length)

    def numerators(self) -> tuple[int, ...]:
        """All the numerators, zeros included."""
        return tuple([self.entries.get(i, 0) for i in range(self.length)])

    def __len__(self) -> int:
        return self.length

    def __getitem__(self, index: int) -> Fraction:
        numerator = self.entries.get(range(self.length)[index])
        return fraction(numerator, self.denominator) if numerator else _ZERO

    def __iter__(self) -> Iterator[Fraction]:
        return map(self.__getitem__, range(self.length))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, SparseVector):
            return NotImplemented
        return self.length == other.length and self._support() == other._support()

    def __hash__(self) -> int:
        return hash(frozenset(self._support().items()))

    def __repr__(self) -> str:
        entries = ", ".join(f"{i}: {spell(x)}" for i, x in sorted(self.entries.items()))
        return f"SparseVector({{{entries}}}, {spell(self.denominator)}, {self.length})"

    def __neg__(self) -> "SparseVector":
        return SparseVector({i: -x for i, x in self.entries.items()}, self.denominator, self.length)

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
    """The minimum, a `point` that attains it, and `multipliers` of the rows that force it.

    >>> from polyhedra.linear import LinearProgram
    >>> best = LinearProgram([[1, 2]], [4]).minimise([1, 1])
    >>> print(best.value, *best.point, *best.multipliers)
    2 0 2 1/2
    """

    value: Fraction
    point: SparseVector
    multipliers: SparseVector
    basis: Basis

    def __repr__(self) -> str:
        value = f"Fraction({spell(self.value.numerator)}, {spell(self.value.denominator)})"
        witnesses = f"point={self.point}, multipliers={self.multipliers}, basis={self.basis}"
        return f"Optimal(value={value}, {witnesses})"


class Infeasible(NamedTuple):
    """No point is feasible: the `multipliers` add the rows up to one that none satisfies.

    >>> from polyhedra.linear import LinearProgram
    >>> print(*LinearProgram([[1], [-1]], [2, -1]).minimise([1]).multipliers)  # x >= 2, -x >= -1
    1 1
    """

    multipliers: SparseVector


class Unbounded(NamedTuple):
    """From the feasible `point`, the objective falls without end along the `ray`.

    >>> from polyhedra.linear import LinearProgram
    >>> point, ray = LinearProgram([[1]], [2]).minimise([-1])
    >>> print(*point, *ray)
    2 1
    """

    point: SparseVector
    ray: SparseVector


Outcome: TypeAlias = Optimal | Infeasible | Unbounded


class Proposal(NamedTuple):
    """Where a simplex method stopped: a claim about the outcome, yet to be confirmed.

    The basis is claimed optimal, unless a variable is named: `leaving` is basic and cannot rise
    (`sign` 1) or fall (-1) to its limits; `entering` is not, and can rise or fall for ever.
    """

    basis: Basis
    leaving: int | None = None
    entering: int | None = None
    sign: int = 1
