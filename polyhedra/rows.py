"""Exact integer matrices that read as sequences of Fractions."""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import repeat
from operator import eq
from typing import Literal, Protocol, overload

from polyhedra.cones import Vector, primitive
from polyhedra.numbers import spell

Kind = Literal["points", "directions", "constraints"]

_BLOCK = 256
_SHOWN = 12


class IntegerMatrix(Protocol):
    """Homogeneous vectors, in whatever form an engine left them."""

    def __len__(self) -> int: ...

    def vectors(self, indices: Sequence[int]) -> Iterable[Sequence[int]]:
        """Positive multiples of the vectors at these places, in Python integers."""


class Listed(tuple[Vector, ...]):
    """The plainest `IntegerMatrix`, whose vectors are primitive."""

    def vectors(self, indices: Sequence[int]) -> list[Vector]:
        return [self[index] for index in indices]


class Rows(Sequence[tuple[Fraction, ...]]):
    """An immutable sequence of tuples of Fractions, which are made when they are read.

    >>> rows = Rows(Listed([(2, 1, 3), (1, 0, 1)]), "points")
    >>> rows
    [(1/2, 3/2), (0, 1)]
    >>> rows[0], rows.integers(0)
    ((Fraction(1, 2), Fraction(3, 2)), ((1, 3), 2))
    """

    __slots__ = ("_indices", "_kind", "_matrix")

    def __init__(
        self, matrix: IntegerMatrix, kind: Kind, indices: Sequence[int] | None = None
    ) -> None:
        self._matrix, self._kind = matrix, kind
        self._indices = range(len(matrix)) if indices is None else indices

    def integers(self, index: int) -> tuple[Vector, int]:
        """One row as numerators over their least positive denominator."""
        (vector,) = self._matrix.vectors([self._indices[index]])
        return self._split(primitive(vector))

    def all_integers(self) -> Iterator[tuple[Vector, int]]:
        """Every row as `integers` gives it, and much faster."""
        return map(self._split, self.homogeneous())

    def homogeneous(self) -> Iterator[Vector]:
        """Coprime integers: a point with its denominator in front, a direction with 0 in front."""
        if isinstance(self._matrix, Listed):
            return map(self._matrix.__getitem__, self._indices)
        return map(primitive, self._vectors())

    def _vectors(self) -> Iterator[Sequence[int]]:
        for start in range(0, len(self), _BLOCK):
            yield from self._matrix.vectors(self._indices[start : start + _BLOCK])

    def _split(self, vector: Vector) -> tuple[Vector, int]:
        return (vector, 1) if self._kind == "constraints" else (vector[1:], vector[0] or 1)

    def __len__(self) -> int:
        return len(self._indices)

    @overload
    def __getitem__(self, index: int) -> tuple[Fraction, ...]: ...
    @overload
    def __getitem__(self, index: slice) -> "Rows": ...
    def __getitem__(self, index: int | slice) -> "tuple[Fraction, ...] | Rows":
        if isinstance(index, slice):
            return Rows(self._matrix, self._kind, self._indices[index])
        numerators, denominator = self.integers(index)
        return tuple(map(Fraction, numerators, repeat(denominator)))

    def __iter__(self) -> Iterator[tuple[Fraction, ...]]:
        # Neighbours in a sorted list share many entries, and a Fraction is slow to make.
        fraction = lru_cache(1024)(Fraction) if len(self) > 16 else Fraction
        for numerators, denominator in self.all_integers():
            yield tuple(map(fraction, numerators, repeat(denominator)))

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Rows):
            return len(self) == len(other) and all(
                map(eq, self.all_integers(), other.all_integers())
            )
        if isinstance(other, list | tuple):
            return len(self) == len(other) and all(map(eq, self, other))
        return NotImplemented

    def __hash__(self) -> int:
        return hash(tuple(self))

    def __repr__(self) -> str:
        shown = [f"({', '.join(map(spell, row))})" for row in self[:_SHOWN]]
        if len(self) > _SHOWN:
            shown.append(f"… {len(self) - _SHOWN:,} more")
        return f"[{', '.join(shown)}]"
