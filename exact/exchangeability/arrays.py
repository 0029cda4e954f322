"""The lift to many count vectors, as a matrix product in NumPy."""

from collections.abc import Iterator, Sequence
from math import comb, prod
from typing import cast

import numpy as np

from exact.core.gambles import Gamble
from exact.core.products import CountSpace
from polyhedra.linear.matrices import Array
from polyhedra.progress import progress

BLOCK = 1 << 17
"""About how many numbers are held at a time, besides the result."""
PRODUCT = 1 << 18
"""A matrix product of more terms wakes the threads of BLAS, which costs more than it gains."""


def lift_together(gambles: Sequence[Gamble], length: int) -> Array:
    """The numerators of the lifts of gambles on one count space, as the rows of an array.

    The ways to draw each sample from an urn sum to C(length, own), which bounds every partial sum.
    Doubles and machine integers are used only where that bound makes them exact.
    """
    space = cast(CountSpace, gambles[0].space)
    own = space.length
    entries = [gamble.entries() for gamble in gambles]
    support = sorted(set().union(*entries))
    samples = [space.outcome(position) for position in support]
    most_ways = comb(length, min(own, length // 2))
    largest = most_ways * max(abs(x) for row in entries for x in row.values())
    kind = np.float64 if largest < 2**53 else np.int64 if largest < 2**63 else object
    values = np.array([[row.get(position, 0) for position in support] for row in entries], kind)
    table = _binomials(length, own, np.int64 if kind is object and most_ways < 2**63 else kind)
    parts = space.categories.size
    size = comb(length + parts - 1, length)
    rows = np.empty((len(gambles), size), object if kind is object else np.int64)
    width = max(BLOCK // (len(samples) + parts), 256)
    stride = max(PRODUCT // values.size - 1, 64)
    starts = [
        np.array([comb(total + later - 1, later) for total in range(length + 1)])
        for later in range(parts - 1, 1, -1)
    ]
    for start in progress(range(0, size, width), "count vectors", -(-size // width)):
        urns = _count_vectors(np.arange(start, min(start + width, size)), starts, length)
        columns = [_Column(table, counts) for counts in urns]
        weights = np.empty((len(samples), len(columns[0].counts)), kind)
        for row, sample in zip(weights, samples):
            row[:] = prod(column[count] for column, count in zip(columns, sample) if count)
        block = rows[:, start : start + width]
        for first in range(0, block.shape[1], stride):
            block[:, first : first + stride] = values @ weights[:, first : first + stride]
    return rows


class _Column(dict[int, Array]):
    """The binomial coefficients of one category's counts, each looked up once."""

    def __init__(self, table: Array, counts: Array) -> None:
        self.table, self.counts = table, counts

    def __missing__(self, drawn: int) -> Array:
        self[drawn] = self.table[drawn].take(self.counts)
        return self[drawn]


def _binomials(length: int, own: int, kind: type) -> Array:
    """C(i, j) at [j, i]."""
    table: Array = np.zeros((own + 1, length + 1), kind)
    table[0] = 1
    for drawn in range(1, own + 1):
        np.cumsum(table[drawn - 1, :-1], out=table[drawn, 1:])
    return table


def _count_vectors(positions: Array, starts: Sequence[Array], length: int) -> Iterator[Array]:
    """The counts of each of two or more categories in turn, at these positions of the count space.

    For each but the last two, `starts` says where the later ones begin to have each total.
    """
    left: int | Array = length
    for below in starts:
        rest = below.searchsorted(positions, "right") - 1
        positions = positions - below.take(rest)
        yield left - rest
        left = rest
    yield left - positions
    yield positions
