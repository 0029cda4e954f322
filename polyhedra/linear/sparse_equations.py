"""Exact solution of sparse square integer systems. A singular one raises `ZeroDivisionError`."""

from collections.abc import Collection, Iterator, Mapping
from heapq import heapify, heappop, heappush
from math import prod
from typing import NamedTuple

import gmpy2
import numpy as np
from gmpy2 import mpq

from polyhedra.linear.dense_equations import DenseEquations, Solution
from polyhedra.linear.matrices import Sparse


class _Step(NamedTuple):
    """A pivot of Gaussian elimination, with the rest of its row and of its column."""

    row: int
    column: int
    pivot: mpq
    across: dict[int, mpq]
    down: dict[int, mpq]

    def transposed(self) -> "_Step":
        return _Step(self.column, self.row, self.pivot, self.down, self.across)


class SparseEquations:
    """Gaussian elimination for as long as it fills in little; FLINT takes the dense rest."""

    FILL = 200

    def __init__(self, matrix: Sparse) -> None:
        rows: dict[int, dict[int, mpq]] = {i: {} for i in range(matrix.shape[0])}
        columns: dict[int, set[int]] = {j: set() for j in rows}
        for i, j, x in zip(matrix.rows.tolist(), matrix.columns.tolist(), matrix.values.tolist()):
            rows[i][j] = mpq(x)
            columns[j].add(i)
        self._steps = list(self._eliminate(rows, columns))
        self._rows, self._columns = list(rows), list(columns)
        # Each row has a scale of its own: rows that lie far apart share few factors.
        self._scales = [
            gmpy2.lcm(1, *{x.denominator for x in row.values()}) for row in rows.values()
        ]
        rest = [
            [int(row.get(j, 0) * scale) for j in columns]
            for row, scale in zip(rows.values(), self._scales)
        ]
        self._rest = DenseEquations(np.array(rest, object).reshape(len(rows), len(rows)))

    def _eliminate(
        self, rows: dict[int, dict[int, mpq]], columns: dict[int, set[int]]
    ) -> Iterator[_Step]:
        """Pivot in the shortest row or column, after Markowitz, and remove what is done."""
        lines: list[Mapping[int, Collection[int]]] = [rows, columns]
        queue = [(len(line), side, i) for side in (0, 1) for i, line in lines[side].items()]
        heapify(queue)
        while queue:
            length, side, own = heappop(queue)
            if own not in lines[side] or len(lines[side][own]) != length:
                continue
            if not length:
                raise ZeroDivisionError("singular matrix")
            crossing, other = min((len(lines[1 - side][k]), k) for k in lines[side][own])
            if (length - 1) * (crossing - 1) > max(self.FILL, len(rows) * 2):
                return
            r, c = (other, own) if side else (own, other)
            across = rows.pop(r)
            pivot, down = across.pop(c), {i: rows[i].pop(c) for i in columns.pop(c) if i != r}
            for j, x in across.items():
                columns[j].remove(r)
                for i, y in down.items():
                    entry = rows[i].get(j, 0) - x * y / pivot
                    if entry:
                        rows[i][j] = entry
                        columns[j].add(i)
                    else:
                        del rows[i][j]
                        columns[j].remove(i)
                heappush(queue, (len(columns[j]), 1, j))
            for i in down:
                heappush(queue, (len(rows[i]), 0, i))
            yield _Step(r, c, pivot, across, down)

    def solve(self, right: list[int], transposed: bool = False) -> Solution:
        steps, rows, columns = self._steps, self._rows, self._columns
        if transposed:
            steps, rows, columns = [step.transposed() for step in steps], columns, rows
        b, x = list(map(mpq, right)), [mpq()] * len(right)
        for r, _, pivot, _, down in steps:
            if b[r]:
                for i, entry in down.items():
                    b[i] -= entry * b[r] / pivot
        ones = [1] * len(rows)
        before, after = (ones, self._scales) if transposed else (self._scales, ones)
        rest, scale = _over_one_denominator([b[i] * factor for i, factor in zip(rows, before)])
        numerators, denominator = self._rest.solve(rest, transposed)
        for j, numerator, factor in zip(columns, numerators, after):
            x[j] = mpq(numerator * factor, denominator * scale)
        for r, c, pivot, across, _ in reversed(steps):
            x[c] = (b[r] - sum([entry * x[j] for j, entry in across.items()])) / pivot
        return _over_one_denominator(x)

    def determinant(self) -> int:
        pivots = abs(prod((step.pivot for step in self._steps), start=mpq(1)))
        return int(pivots * self._rest.determinant() / prod(self._scales))


def _over_one_denominator(numbers: list[mpq]) -> Solution:
    denominator = gmpy2.lcm(1, *{x.denominator for x in numbers})
    return [int(x * denominator) for x in numbers], int(denominator)
