"""Tables with one entry for each subset; bit i of an entry's index is element i.

The entries are all integers or all Fractions. Long tables of integers are worked on in NumPy,
unless they could overflow there.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import compress
from operator import add, sub
from typing import Any, TypeAlias

from polyhedra.bitsets import bitset, members
from polyhedra.progress import progress

Table: TypeAlias = Any
"""A list of exact numbers, or a NumPy array of machine integers."""

LONGEST_LIST = 1 << 12
"""Up to this length, work on a table takes less time than importing NumPy."""


def subset_sums(weights: Sequence[int]) -> list[int]:
    """The total weight of each subset.

    >>> subset_sums([1, 10])
    [0, 1, 10, 11]
    """
    sums = [0]
    for weight in weights:
        sums += [total + weight for total in sums]
    return sums


def zeta(table: Sequence[int]) -> list[int]:
    """For each set, the sum of the entries of its subsets.

    >>> zeta([0, 1, 10, 100]), mobius([0, 1, 10, 111])
    ([0, 1, 10, 111], [0, 1, 10, 100])
    """
    return _yates(table, 1)


def mobius(table: Sequence[int]) -> list[int]:
    """The inverse of `zeta`."""
    return _yates(table, -1)


def negative_difference(table: Sequence[int], order: int) -> tuple[int, int] | None:
    """Disjoint sets (A, S) such that the difference of the table along A is negative at S.

    A has at most `order` elements, and as few as possible. That difference is the sum of the
    Möbius masses of the sets from A to A + S (Chateauneuf and Jaffray), so only the subsets of a
    set with negative mass need a look.

    >>> negative_difference([0, 2, 2, 3], 1), negative_difference([0, 2, 2, 3], 2)
    (None, (3, 0))
    """
    suspects = zeta([int(mass < 0) for mass in reversed(mobius(table))])[::-1]
    size, fast = _size(table), _fastest(table)
    for depth in range(min(order, size) + 1 if suspects[0] else 0):
        differences = _differences(fast, 0, size, depth, suspects)
        for along, difference in progress(differences, f"order {depth}"):
            place = _first_negative(difference)
            if place is not None:
                others = members(len(table) - 1 - along)
                return along, bitset(others[k] for k in members(place))
    return None


def _size(table: Table) -> int:
    return len(table).bit_length() - 1


def _fastest(table: Sequence[int]) -> Table:
    """GMP's rationals for Fractions; an array for many integers whose signed sums all fit."""
    if not isinstance(table[0], int):
        from gmpy2 import mpq

        return list(map(mpq, table))
    if len(table) <= LONGEST_LIST:
        return list(table)
    import numpy as np

    try:
        array = np.fromiter(table, np.int64, len(table))
    except OverflowError:
        return list(table)
    largest = max(int(array.max()), -int(array.min()))
    fits = largest * len(table) < 2**63 or sum(map(abs, table)) < 2**63
    return array if fits else list(table)


def _yates(entries: Sequence[int], sign: int) -> list[int]:
    """Yates's algorithm: one pass over the table for each element."""
    table = _fastest(entries)
    if isinstance(table, list):
        # Each pass treats the lowest bit and makes it the highest.
        for _ in progress(range(_size(table)), "outcomes", _size(table)):
            without = table[::2]
            table = without + list(map(add if sign > 0 else sub, table[1::2], without))
        return table
    for element in range(_size(table)):
        halves = table.reshape(-1, 2, 1 << element)
        halves[:, 1] += halves[:, 0] if sign > 0 else -halves[:, 0]
    return table.tolist()  # type: ignore[no-any-return]


def _differences(
    table: Table, along: int, below: int, depth: int, suspects: Sequence[int]
) -> Iterator[tuple[int, Table]]:
    """The further differences along `depth` of the elements below a given one."""
    if depth == 0:
        yield along, table
        return
    for element in range(depth - 1, below):
        larger = along | 1 << element
        if suspects[larger]:
            yield from _differences(
                _difference(table, element), larger, element, depth - 1, suspects
            )


def _difference(table: Table, element: int) -> Table:
    width = 1 << element
    if isinstance(table, list):
        without = ([True] * width + [False] * width) * (len(table) // (2 * width))
        return list(map(sub, compress(table[width:], without), compress(table, without)))
    halves = table.reshape(-1, 2, width)
    return (halves[:, 1] - halves[:, 0]).ravel()


def _first_negative(table: Table) -> int | None:
    if (min(table) if isinstance(table, list) else table.min()) >= 0:
        return None
    return next(place for place, entry in enumerate(table) if entry < 0)
