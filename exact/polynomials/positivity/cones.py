"""The products of facts up to one degree, as the columns of a floating matrix.

A row is a monomial, which is known by a hash that is linear in its exponents. So multiplying
monomials adds their hashes, and no exact product is made until a solution uses it. A collision
could only spoil a solution, since each is confirmed exactly.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from enum import IntEnum
from functools import reduce
from itertools import combinations, combinations_with_replacement, product
from math import comb, prod
from typing import NamedTuple

import numpy as np
from flint import fmpq_mpoly

from exact.polynomials.positivity.facts import Fact, Matrix, Summand, quadratic_form
from exact.polynomials.positivity.systems import System, TooLarge
from polyhedra.linear.matrices import Array, Sparse
from polyhedra.time_limits import check_time

Monomial = tuple[int, ...]
"""Its unknowns, each as often as its exponent."""

ENTRIES_A_COLUMN = 100


class Kind(IntEnum):
    """What a column is: a product of inequalities, of an equation, or in a Gram matrix."""

    STRICT = 0
    WEAK = 1
    EQUATION = 2
    DIAGONAL = 3
    OFF_DIAGONAL = 4


class Hashed(NamedTuple):
    """A polynomial as the hashes of its monomials, and their floating coefficients."""

    hashes: Array
    values: Array

    def times(self, other: Hashed) -> Hashed:
        """The product of two polynomials."""
        hashes = np.add.outer(self.hashes, other.hashes).ravel()
        values = np.multiply.outer(self.values, other.values).ravel()
        if min(len(self.hashes), len(other.hashes)) <= 1:
            return Hashed(hashes, values)
        distinct, places = np.unique(hashes, return_inverse=True)
        sums = np.bincount(places, values)
        is_kept = np.abs(sums) > 1e-13 * np.bincount(places, np.abs(values))
        return Hashed(distinct[is_kept], sums[is_kept])


class Monomials(NamedTuple):
    """Monomials with their hashes. For unknowns of known sign, also their signs and strictness."""

    listed: list[Monomial]
    hashes: Array
    signs: Array
    kinds: list[Kind]


class Block(NamedTuple):
    """The products of some facts and v'Mv, for every v whose entries are sums of `monomials`.

    M is the Kronecker product of the `matrices`. Its Gram matrix has these `columns` of the cone.
    """

    factors: tuple[Fact, ...]
    matrices: tuple[Matrix, ...]
    monomials: Sequence[Monomial]
    columns: Array


class Cone:
    """Products of inequalities and multiples of equations, and with `squares` blocks of those.

    In a homogeneous system they have exactly this degree, and otherwise at most.
    """

    def __init__(self, system: System, degree: int, budget: int, squares: bool) -> None:
        facts, signs = system.active, system.signs
        self.ring = facts[0].polynomial.context()
        self._degree, self._room = degree, budget
        self._entries_left = budget * ENTRIES_A_COLUMN
        self._codes = np.random.default_rng(0).integers(0, 2**63, self.ring.nvars())
        self._hashed: dict[tuple[Fact, ...], Hashed] = {(): self.hashed(self.ring.constant(1))}
        self._is_homogeneous = all(fact.is_homogeneous for fact in facts)
        in_matrices = {k for matrix in system.matrices if squares for k in matrix.unknowns}
        self._unknowns = sorted(in_matrices.union(*(x.unknowns for x in facts)) - system.linear)
        self._exclusive = {x for x in facts if not system.linear.isdisjoint(x.unknowns)}
        """The facts with a linear unknown, of which a product may have only one."""
        self._most_matrices = 1 if system.linear else 2
        self._signs = {k: x for k, x in signs.of_unknowns.items() if k in self._unknowns}
        inequalities = [x for x in facts if not x.is_equation and x not in self._signs.values()]
        self._generators = [
            x for x in inequalities if x in self._exclusive or not signs.evident(x.polynomial)
        ]
        self._parts: list[tuple[Array, Array, Array]] = []
        self._monomial_lists: dict[tuple[tuple[int, ...], int], Monomials] = {}
        self._kinds: list[int] = []
        self._entries: dict[tuple[Matrix, int, int], Hashed] = {}
        self._products: list[tuple[tuple[Fact, ...], Monomial]] = []
        self.blocks: list[Block] = []

        equations = [x for x in facts if x.is_equation and x.degree <= degree]
        self._reserve(sum(self._count(self._unknowns, degree - x.degree) for x in equations))
        products = self._affordable(self._generators, list(self._signs))
        plans = list(self._plans(system.matrices, products)) if squares else []
        for factors in products:
            self._add_products(factors, list(self._signs))
        self._add_positive_sums([x for x in inequalities if x.is_strict])
        for equation in equations:
            monomials = self._monomials(self._unknowns, degree - equation.degree)
            self._add((equation,), monomials, [Kind.EQUATION] * len(monomials.listed), 1)
        for plan in plans:
            self._add_block(*plan)
        self.kinds = np.array(self._kinds)

    def matrix(self) -> Sparse:
        """A row for each monomial, and a column for each product or entry of a Gram matrix."""
        hashes, columns, values = map(np.concatenate, zip(*self._parts))
        distinct, rows = np.unique(hashes, return_inverse=True)
        return Sparse((len(distinct), len(self.kinds)), rows, columns, values)

    def product(self, column: int) -> Summand:
        """The exact product in a column that is outside the blocks."""
        factors, monomial = self._products[column]
        if self.kinds[column] == Kind.EQUATION:
            return Summand(self._exact(monomial), factors)
        return Summand(self._exact(()), (*factors, *(self._signs[k] for k in monomial)))

    def square(self, block: Block, vector: Sequence[int]) -> Summand:
        """The exact product for one vector of a block."""
        monomials = [*map(self._exact, block.monomials)]
        rows = np.reshape(vector, (-1, len(monomials))).tolist()
        entries = [sum(x * monomial for x, monomial in zip(row, monomials)) for row in rows]
        return Summand(self._exact(()), (*block.factors, quadratic_form(block.matrices, entries)))

    def hashed(self, polynomial: fmpq_mpoly, scale: object = 1) -> Hashed:
        """A polynomial, divided by a number, in floating point."""
        exponents = np.array(polynomial.monoms(), np.int64).reshape(-1, len(self._codes))
        values = [float(x / scale) for x in polynomial.coeffs()]
        return Hashed(exponents @ self._codes, np.array(values))

    def _exact(self, monomial: Monomial) -> fmpq_mpoly:
        return prod(map(self.ring.gen, monomial), start=self.ring.constant(1))

    def _product(self, factors: tuple[Fact, ...]) -> Hashed:
        if factors not in self._hashed:
            check_time()
            if len(factors) == 1:
                polynomial = factors[0].polynomial
                self._hashed[factors] = self.hashed(polynomial, max(map(abs, polynomial.coeffs())))
            else:
                first, last = self._product(factors[:-1]), self._product(factors[-1:])
                self._spend_entries(len(first.values) * len(last.values) // 8)
                self._hashed[factors] = first.times(last)
        return self._hashed[factors]

    def _reserve(self, columns: int) -> None:
        self._room -= columns
        if self._room < 0:
            raise TooLarge

    def _spend_entries(self, entries: int) -> None:
        self._entries_left -= entries
        if self._entries_left < 0:
            raise TooLarge

    def _degrees(self, degree: int) -> range:
        return range(degree if self._is_homogeneous else 0, degree + 1)

    def _count(self, unknowns: Sequence[int], degree: int) -> int:
        return sum(comb(len(unknowns) + d - 1, d) if d else 1 for d in self._degrees(degree))

    def _monomials(self, unknowns: Sequence[int], degree: int) -> Monomials:
        key = tuple(unknowns), degree
        if key not in self._monomial_lists:
            degrees = self._degrees(degree)
            listed = [m for d in degrees for m in combinations_with_replacement(unknowns, d)]
            # The last place of each table stands for a missing factor.
            places = np.array([m + (-1,) * (degree - len(m)) for m in listed], int)
            places = places.reshape(len(listed), degree)
            signs, is_strict = np.ones(len(self._codes) + 1), np.ones(len(self._codes) + 1, bool)
            for k, fact in self._signs.items():
                signs[k] = 1 if fact.polynomial.leading_coefficient() > 0 else -1
                is_strict[k] = fact.is_strict
            self._monomial_lists[key] = Monomials(
                listed,
                np.append(self._codes, 0)[places].sum(axis=1),
                signs[places].prod(axis=1),
                np.where(is_strict[places].all(axis=1), Kind.STRICT, Kind.WEAK).tolist(),
            )
        return self._monomial_lists[key]

    def _left(self, factors: Sequence[Fact]) -> int:
        return self._degree - sum(factor.degree for factor in factors)

    def _affordable(self, facts: list[Fact], unknowns: list[int]) -> list[tuple[Fact, ...]]:
        products = []
        for factors in _multisets(facts, self._degree, self._exclusive):
            self._reserve(max(1, self._count(unknowns, self._left(factors))))
            products.append(factors)
        return products

    def _add_products(self, factors: tuple[Fact, ...], unknowns: list[int]) -> None:
        monomials = self._monomials(unknowns, self._left(factors))
        is_strict = all(factor.is_strict for factor in factors)
        kinds = monomials.kinds if is_strict else [Kind.WEAK] * len(monomials.listed)
        self._add(factors, monomials, kinds, monomials.signs)

    def _add_positive_sums(self, strict: list[Fact]) -> None:
        """Sums of monomials add nothing to the cone, but show which of its members are positive."""
        positive = [k for k, sign in self._signs.items() if sign.is_strict]
        self._room += self._room + 50
        try:
            products = self._affordable(strict, positive)
        except TooLarge:
            return
        for factors in products:
            if not set(factors).issubset(self._generators):
                self._add_products(factors, positive)

    def _add(
        self, factors: tuple[Fact, ...], monomials: Monomials, kinds: list[Kind], signs: Array | int
    ) -> None:
        if monomials.listed:
            columns = len(self._kinds) + np.arange(len(kinds))
            self._place(self._product(factors), monomials.hashes, columns, signs)
            self._kinds += kinds
            self._products += [(factors, monomial) for monomial in monomials.listed]

    def _place(
        self, polynomial: Hashed, shifts: Array, columns: Array, scales: Array | int
    ) -> None:
        """Put the polynomial's multiples by some monomials in some columns."""
        self._spend_entries(len(shifts) * len(polynomial.values))
        hashes = np.add.outer(shifts, polynomial.hashes).ravel()
        values = np.multiply.outer(np.ones(len(shifts)) * scales, polynomial.values).ravel()
        self._parts.append((hashes, np.repeat(columns, len(polynomial.values)), values))

    def _plans(
        self, matrices: Sequence[Matrix], products: list[tuple[Fact, ...]]
    ) -> Iterator[tuple[tuple[Fact, ...], tuple[Matrix, ...], Monomials]]:
        """A block has up to two matrices, and facts and monomials for the rest of the degree."""
        counts = range(self._most_matrices + 1)
        choices = (x for n in counts for x in combinations_with_replacement(matrices, n))
        square_free = [factors for factors in products if len(set(factors)) == len(factors)]
        for copies, factors in product(choices, square_free):
            if copies and self._exclusive.intersection(factors):
                continue
            size = prod(len(matrix.entries) for matrix in copies)
            left = self._left(factors) - sum(matrix.degree for matrix in copies)
            for half in range(0 if copies else 1, left // 2 + 1):
                order = size * self._count(self._unknowns, half)
                for length in self._degrees(left - 2 * half)[-2:]:
                    for signed in combinations(self._signs.values(), length):
                        self._reserve(order * (order + 1) // 2)
                        yield (*factors, *signed), copies, self._monomials(self._unknowns, half)

    def _add_block(
        self, factors: tuple[Fact, ...], matrices: tuple[Matrix, ...], monomials: Monomials
    ) -> None:
        places = list(product(*(range(len(matrix.entries)) for matrix in matrices)))
        width, hashes = len(monomials.listed), monomials.hashes
        rows, columns = np.triu_indices(len(places) * width)
        numbers = len(self._kinds) + np.arange(len(rows))
        shifts = hashes[rows % width] + hashes[columns % width]
        for a, b in combinations_with_replacement(range(len(places)), 2):
            parts = (self._entry(m, i, j) for m, i, j in zip(matrices, places[a], places[b]))
            entry = reduce(Hashed.times, parts, self._product(factors))
            here = (rows // width == a) & (columns // width == b)
            self._place(entry, shifts[here], numbers[here], 1)
        gram = np.zeros((len(places) * width,) * 2, int)
        gram[rows, columns] = gram[columns, rows] = numbers
        self._kinds += np.where(rows == columns, Kind.DIAGONAL, Kind.OFF_DIAGONAL).tolist()
        self.blocks.append(Block(factors, matrices, monomials.listed, gram))

    def _entry(self, matrix: Matrix, i: int, j: int) -> Hashed:
        key = matrix, min(i, j), max(i, j)
        if key not in self._entries:
            self._entries[key] = self.hashed(matrix.entries[i][j])
        return self._entries[key]


def _multisets(
    facts: Sequence[Fact], degree: int, exclusive: set[Fact]
) -> Iterator[tuple[Fact, ...]]:
    """The products up to a degree, with at most one factor that is `exclusive`."""
    yield ()
    fitting = [fact for fact in facts if fact.degree <= degree]
    for place, fact in enumerate(fitting):
        rest = [x for x in fitting[place:] if fact not in exclusive or x not in exclusive]
        for others in _multisets(rest, degree - fact.degree, exclusive):
            yield fact, *others
