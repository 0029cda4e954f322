"""A system of linear constraints in integers."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

Row: TypeAlias = Sequence[int] | Mapping[int, int] | Any
"""Python integers, a NumPy array of integers, or a mapping from column to integer."""

Matrix: TypeAlias = Sequence[Row] | Any
"""A sequence of rows, or a two-dimensional NumPy array of integers."""


def dense(row: Any, length: int) -> list[int]:
    if isinstance(row, Mapping):
        return [int(row.get(j, 0)) for j in range(length)]
    return [int(x) for x in row]
