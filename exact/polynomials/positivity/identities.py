"""Products of facts that add up to zero, found in floating point and then made exact.

A linear program weighs the columns of a `Cone`. Squares enter as cuts: while the sum misses zero,
the dual solution gives each block a matrix, and a vector on which that matrix is negative is a
square worth having (Ahmadi, Dash and Hall, Optimization over structured subsets of positive
semidefinite matrices via column generation). The vectors are rounded to small integers, so the
weights on the support of a solution are found by exact elimination.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import combinations
from math import gcd

import numpy as np
from flint import fmpq, fmpq_mat, fmpq_mpoly

from exact.polynomials.positivity.cones import Block, Cone, Kind
from exact.polynomials.positivity.facts import Fact, Summand
from polyhedra.linear.highs import Highs
from polyhedra.linear.matrices import Array, Sparse
from polyhedra.time_limits import check_time

MOST_ROUNDS, LARGEST_PAIRED, MOST_SUMMANDS = 25, 12, 1500
HEIGHTS = (1, 2, 3, 4, 6, 12)
"""The greatest entries with which an eigenvector is rounded."""
MOST_WORK = 4 * 10**9
"""For one exact elimination, which no time limit can interrupt: about a second."""
NEGLIGIBLE = 1e-9

Cut = tuple[int, tuple[int, ...]]
"""The number of a block, and a vector for it."""


def vanishing_sum(cone: Cone, strict: bool) -> list[Summand] | None:
    """Summands that add up to zero, of which one is a product of inequalities.

    With `strict`, those inequalities are strict, so that the sum is a contradiction.
    """
    if not len(cone.kinds):
        return None
    matrix = cone.matrix()
    is_wanted = cone.kinds <= (Kind.STRICT if strict else Kind.WEAK)
    is_alive = _viable(cone, matrix, is_wanted)
    if not (is_wanted & is_alive).any():
        return None
    return _Program(cone, matrix, is_alive, is_wanted).solve()


def _viable(cone: Cone, matrix: Sparse, is_wanted: Array) -> Array:
    """The columns that are left when those with a monomial that nothing can cancel are struck."""
    height, width = matrix.shape
    is_free = np.isin(cone.kinds, (Kind.EQUATION, Kind.OFF_DIAGONAL))
    left, right = np.arange(width), np.arange(width)
    for block in cone.blocks:
        diagonal = np.diag(block.columns)
        left[block.columns], right[block.columns] = (
            np.minimum.outer(diagonal, diagonal),
            np.maximum.outer(diagonal, diagonal),
        )
    rows, columns, values = matrix.rows, matrix.columns, matrix.values
    is_alive = np.bincount(columns, minlength=width) > 0
    while (is_alive & is_wanted).any():
        check_time()
        free = is_free[columns]
        rising = np.bincount(rows[free | (values > 0)], minlength=height)
        falling = np.bincount(rows[free | (values < 0)], minlength=height)
        is_stuck = (rising == 0) | (falling == 0) | (np.bincount(rows, minlength=height) == 1)
        is_alive[columns[is_stuck[rows]]] = False
        is_alive &= is_alive[left] & is_alive[right]
        if (kept := is_alive[columns]).all():
            break
        rows, columns, values = rows[kept], columns[kept], values[kept]
    return is_alive


class _Program:
    """The wanted weights add up to 1. With blocks, the program minimises what is left over."""

    def __init__(self, cone: Cone, matrix: Sparse, is_alive: Array, is_wanted: Array) -> None:
        self.cone, self.is_wanted = cone, is_wanted
        kept = is_alive[matrix.columns]
        distinct, rows = np.unique(matrix.rows[kept], return_inverse=True)
        self.height = len(distinct)
        order = np.argsort(matrix.columns[kept], kind="stable")
        self.matrix = Sparse(
            (self.height, matrix.shape[1]),
            rows[order],
            matrix.columns[kept][order],
            matrix.values[kept][order],
        )
        self.starts = np.searchsorted(self.matrix.columns, np.arange(matrix.shape[1] + 1))
        self.products = np.flatnonzero(is_alive & (cone.kinds <= Kind.EQUATION))
        places = [np.flatnonzero(is_alive[np.diag(block.columns)]) for block in cone.blocks]
        self.blocks = [(block, live) for block, live in zip(cone.blocks, places) if len(live)]
        self.grams = [block.columns[np.ix_(live, live)] for block, live in self.blocks]
        self.cuts: list[Cut] = []

    def solve(self) -> list[Summand] | None:
        highs, slacks = self._start(), 2 * self.height if self.blocks else 0
        cuts, misses = list(self._first_cuts()), []
        for _ in range(MOST_ROUNDS):
            self._add(highs, cuts)
            ending = highs.run()
            if ending.failed or ending.dual_ray is not None or ending.primal_ray is not None:
                return None
            weights = ending.point()
            left_over = weights[len(self.products) :][:slacks].sum()
            if left_over < NEGLIGIBLE:
                return self._repaired(
                    weights[: len(self.products)], weights[len(self.products) + slacks :]
                )
            misses.append(left_over)
            cuts = list(self._violated(-ending.multipliers()[: self.height]))
            if not cuts or (len(misses) > 5 and left_over > 0.9 * misses[-5]):
                break
        return None

    def _start(self) -> Highs:
        part = self.matrix.take(np.arange(self.height), self.products)
        wanted = np.flatnonzero(self.is_wanted[self.products])
        rows = np.append(part.rows, np.full(len(wanted), self.height))
        values = np.append(part.values, np.ones(len(wanted)))
        matrix = Sparse(
            (self.height + 1, len(self.products)), rows, np.append(part.columns, wanted), values
        )
        lower = np.where(self.cone.kinds[self.products] == Kind.EQUATION, -np.inf, 0)
        totals = np.append(np.zeros(self.height), 1)
        costs = np.zeros(len(lower))
        highs = Highs(matrix, costs, (lower, np.full(len(lower), np.inf)), (totals, totals))
        if self.blocks:
            rows, signs = np.tile(np.arange(self.height), 2), np.repeat([1.0, -1.0], self.height)
            _add_columns(
                highs, Sparse((self.height + 1, len(rows)), rows, np.arange(len(rows)), signs), 1
            )
        return highs

    def _first_cuts(self) -> Iterator[Cut]:
        for number, gram in enumerate(self.grams):
            units = np.eye(len(gram), dtype=int)
            vectors = list(units)
            if len(gram) <= LARGEST_PAIRED:
                vectors += [u + sign * v for u, v in combinations(units, 2) for sign in (1, -1)]
            yield from ((number, tuple(vector.tolist())) for vector in vectors)

    def _violated(self, dual: Array) -> Iterator[Cut]:
        products = self.matrix.values * dual[self.matrix.rows]
        prices = np.bincount(self.matrix.columns, products, self.matrix.shape[1])
        for number, gram in enumerate(self.grams):
            check_time()
            form = prices[gram]
            values, vectors = np.linalg.eigh(form)
            for vector in vectors.T[values < -NEGLIGIBLE][:2]:
                candidates = np.rint(np.outer(HEIGHTS, vector / np.abs(vector).max())).astype(int)
                is_cut = np.einsum("ij,jk,ik->i", candidates, form, candidates) < -NEGLIGIBLE
                rounded = (
                    tuple(x // gcd(*row) for x in row) for row in candidates[is_cut].tolist()
                )
                yield from ((number, row) for row in dict.fromkeys(rounded))

    def _add(self, highs: Highs, cuts: Sequence[Cut]) -> None:
        if not cuts:
            return
        sources, targets, shares = [], [], []
        for target, (number, vector) in enumerate(cuts):
            support = [(i, x) for i, x in enumerate(vector) if x]
            gram, scale = self.grams[number], max(map(abs, vector)) ** 2
            for place, (i, x) in enumerate(support):
                for j, y in support[place:]:
                    sources.append(gram[i, j])
                    targets.append(target)
                    shares.append(x * y * (1 if i == j else 2) / scale)
        starts = self.starts[sources]
        lengths = self.starts[np.add(sources, 1)] - starts
        entries = np.arange(lengths.sum()) + np.repeat(
            starts - np.cumsum(lengths) + lengths, lengths
        )
        cells = np.repeat(targets, lengths) * self.height + self.matrix.rows[entries]
        distinct, places = np.unique(cells, return_inverse=True)
        sums = np.bincount(places, np.repeat(shares, lengths) * self.matrix.values[entries])
        kept = np.abs(sums) > 1e-11
        columns, rows = np.divmod(distinct[kept], self.height)
        _add_columns(highs, Sparse((self.height + 1, len(cuts)), rows, columns, sums[kept]), 0)
        self.cuts += cuts

    def _repaired(self, on_products: Array, on_cuts: Array) -> list[Summand] | None:
        columns = self.products[np.abs(on_products) > 1e-11]
        cuts = [self.cuts[k] for k in np.flatnonzero(on_cuts > 1e-11)]
        # A run that was cut short may leave no weights at all.
        if not 0 < len(columns) + len(cuts) <= MOST_SUMMANDS:
            return None
        summands = [self.cone.product(column) for column in columns]
        summands += [self._square(*self.blocks[number], vector) for number, vector in cuts]
        return _weighted(summands, [*self.is_wanted[columns], *[False] * len(cuts)])

    def _square(self, block: Block, live: Array, vector: Sequence[int]) -> Summand:
        whole = np.zeros(len(block.columns), int)
        whole[live] = vector
        return self.cone.square(block, whole.tolist())


def _add_columns(highs: Highs, matrix: Sparse, cost: float) -> None:
    width = matrix.shape[1]
    highs.add_columns(
        matrix, np.full(width, float(cost)), (np.zeros(width), np.full(width, np.inf))
    )


def _weighted(summands: list[Summand], wanted: list[bool]) -> list[Summand] | None:
    """The exact weights with which these summands cancel, if they have the right signs."""
    rows: dict[tuple[int, ...], int] = {}
    cells = []
    for column, summand in enumerate(summands):
        check_time()
        cells += [(rows.setdefault(m, len(rows)), column, x) for m, x in summand.expanded().terms()]
    width, bits = len(summands), max(x.height_bits() for _, _, x in cells)
    if len(rows) * width**2 * bits > MOST_WORK:
        return None
    matrix = fmpq_mat(len(rows) + 1, width + 1)
    for row, column, x in cells:
        matrix[row, column] = x
    for column in [*(k for k in range(width) if wanted[k]), width]:
        matrix[len(rows), column] = 1
    echelon, rank = matrix.rref()
    weights, pivot = [fmpq(0)] * (width + 1), 0
    for row in range(rank):
        while not echelon[row, pivot]:
            pivot += 1
        weights[pivot] = echelon[row, width]
    if weights[width]:
        return None
    return _collected([(x, summand) for x, summand in zip(weights, summands) if x])


def _collected(weighted: list[tuple[fmpq, Summand]]) -> list[Summand] | None:
    """One summand for each equation, with whole weights where they are short."""
    scale = 1 / min(abs(x) for x, _ in weighted)
    totals: dict[tuple[Fact, ...], fmpq_mpoly] = {}
    for x, (weight, factors) in weighted:
        if x < 0 and not any(factor.is_equation for factor in factors):
            return None
        totals[factors] = totals.get(factors, 0) + x * scale * weight
    return [Summand(weight, factors) for factors, weight in totals.items() if weight]
