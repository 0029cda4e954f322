"""The constraints of a linear program, in integers."""

from collections.abc import Collection, Mapping, Sequence
from operator import index
from typing import TYPE_CHECKING, TypeAlias, TypeGuard

from polyhedra.errors import InputError

if TYPE_CHECKING:
    from polyhedra.linear.matrices import Array

Row: TypeAlias = "Sequence[int] | Mapping[int, int] | Array"
"""Python integers, a NumPy array of integers, or a mapping from column to integer."""

Matrix: TypeAlias = "Sequence[Row] | Array"
"""A sequence of rows, or a two-dimensional NumPy array of integers."""

NOT_INTEGERS = "the rows and the objective of a linear program must hold integers"


class Limits:
    """All of a program but its matrix A: the bounds b, and the range of each variable.

    Of n columns, number j is variable j, and the slack A[i]·x - b[i] is variable n + i. The bounds
    and upper limits are multiplied by `scale` to make them integers, and so is every point.
    """

    def __init__(
        self,
        columns: int,
        bounds: Sequence[int],
        equalities: Collection[int],
        free: Collection[int],
        upper: dict[int, int],
        scale: int = 1,
    ) -> None:
        self.rows, self.columns, self.bounds, self.scale = len(bounds), columns, bounds, scale
        self.equalities, self.free, self.upper = frozenset(equalities), frozenset(free), upper
        self.unlimited = self.free.difference(upper)
        self.only_upper = self.free.intersection(upper)
        self.widths = {columns + i: 0 for i in self.equalities}
        """The upper limits of the variables that are also non-negative."""
        if upper:
            self.widths.update((j, limit) for j, limit in upper.items() if j not in self.free)
        self.fixed = {variable for variable, width in self.widths.items() if not width}

    def restricted(self, rows: Sequence[int], columns: Sequence[int]) -> "Limits":
        """The limits of the program that has only these rows and columns."""
        return Limits(
            len(columns),
            [self.bounds[i] for i in rows],
            [place for place, i in enumerate(rows) if i in self.equalities],
            [place for place, j in enumerate(columns) if j in self.free],
            {place: self.upper[j] for place, j in enumerate(columns) if j in self.upper},
        )


def is_sparse(row: Row) -> TypeGuard[Mapping[int, int]]:
    """Whether a row maps columns to its entries."""
    return hasattr(row, "keys")


def listed(row: Row, length: int) -> list[int]:
    """A row of any kind as a list of Python integers."""
    if is_sparse(row):
        check_places(row, length, "column")
        row = [row.get(j, 0) for j in range(length)]
    check_length(row, length)
    try:
        return list(map(index, row))
    except TypeError:
        raise InputError(NOT_INTEGERS) from None


def copied(row: Row, length: int) -> Row:
    """A row of any kind in Python integers, which stays sparse if it is."""
    entries = listed(row, length)
    return {j: entries[j] for j in row} if is_sparse(row) else entries


def check_length(row: Row, length: int) -> None:
    """Refuse a row that does not have an entry for each column."""
    if len(row) != length:
        raise InputError(f"a row has {len(row)} entries, but the program has {length} columns")


def check_places(places: Collection[int], count: int, kind: str) -> None:
    """Refuse the number of a row or column that the program does not have."""
    if len(places) and not 0 <= min(places) <= max(places) < count:
        stray = min(places) if min(places) < 0 else max(places)
        raise InputError(f"there is no {kind} {stray} in a program of {count} {kind}s")
