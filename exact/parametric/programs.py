"""Linear programs whose entries are polynomials in the parameters.

A program is solved at a cell's sample. By Cramer's rule, the masses and multipliers of that basis
are polynomials up to a common factor, and the basis is optimal wherever they keep their signs.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cached_property
from math import prod
from operator import mul
from typing import NamedTuple, TypeAlias

from flint import fmpq, fmpq_mat, fmpz_mat

from exact.core.errors import ExactError
from exact.parametric.algebra import Polynomial, content, inner, sign_at
from exact.parametric.cells.cell import Cell
from exact.parametric.null_vectors import interpolated_null_vector, null_vector
from exact.polynomials.algebraic import Algebraic, as_fraction
from exact.polynomials.multivariate import value_at
from exact.polynomials.simplex import optimal_basis
from polyhedra.cones import unit
from polyhedra.linear import Basis, Infeasible, LinearProgram, Optimal
from polyhedra.numbers import over_one_denominator

MANY_PRODUCTS = 150
"""From here on, linear combinations of polynomials are quicker as one product of matrices."""

Sparse: TypeAlias = dict[int, Polynomial]
"""A vector of polynomials, by the places of those that are not zero."""


class Expansion(NamedTuple):
    """A positive `unit` times the sum of monomials, by their powers, times vectors of integers."""

    unit: fmpq
    parts: dict[tuple[int, ...], list[int]]
    degree: int


class Row:
    """A vector of polynomials: the sum of each of the `scalars` times its vector of integers."""

    def __init__(self, scalars: Sequence[Polynomial], vectors: Sequence[Sequence[int]]) -> None:
        self.scalars = scalars
        self.vectors = vectors

    @cached_property
    def expansion(self) -> Expansion:
        """The same vector by its monomials."""
        terms = [
            (powers, x, vector)
            for scalar, vector in zip(self.scalars, self.vectors)
            for powers, x in scalar.terms()
        ]
        common, nothing = content(x for _, x, _ in terms) or fmpq(1), [0] * len(self.vectors[0])
        parts: dict[tuple[int, ...], list[int]] = {}
        for powers, x, vector in terms:
            multiple, monomial = int((x / common).p), tuple(map(int, powers))
            parts[monomial] = [
                y + multiple * z for y, z in zip(parts.get(monomial, nothing), vector)
            ]
        return Expansion(common, parts, max(map(sum, parts), default=0))

    def times(self, factor: Polynomial | int) -> Row:
        """A multiple."""
        return Row([x * factor for x in self.scalars], self.vectors)

    def plus(self, other: Row) -> Row:
        """The sum."""
        return Row([*self.scalars, *other.scalars], [*self.vectors, *other.vectors])

    def with_entry(self, entry: int) -> Row:
        """With one more place."""
        vectors = [(*vector, 0) for vector in self.vectors]
        if not entry:
            return Row(self.scalars, vectors)
        last = (0,) * len(self.vectors[0]) + (entry,)
        return Row([*self.scalars, self.scalars[0].context().constant(1)], [*vectors, last])

    def dot(self, masses: Sparse) -> Polynomial:
        """The inner product with a vector that is not zero."""
        return products([self], masses)[0]

    def entries(self, places: Iterable[int]) -> list[Polynomial]:
        """The polynomials at some places."""
        return combinations(self.scalars, [[x[j] for x in self.vectors] for j in places])

    def distinct_entries(self, places: Iterable[int]) -> list[Polynomial]:
        """The same, but only once for places that are alike."""
        columns = list(zip(*self.vectors))
        return combinations(self.scalars, list(dict.fromkeys(columns[j] for j in places)))

    def at(self, tops: Sequence[int], bottom: int, places: Sequence[int]) -> list[int]:
        """A positive multiple of the entries at some places, at the point `tops / bottom`."""
        _, parts, degree = self.expansion
        row = [0] * len(places)
        for powers, vector in parts.items():
            multiple = prod(map(pow, tops, powers), start=bottom ** (degree - sum(powers)))
            row = [x + multiple * vector[j] for x, j in zip(row, places)]
        return row


class Program(NamedTuple):
    """Minimise `objective·x` over the x >= 0 on some `places` with `weights·x = 1` and each
    `row·x >= 0`, or `== 0` for the `equalities`."""

    objective: Row
    rows: Sequence[Row]
    equalities: Sequence[int]
    weights: Row
    places: Sequence[int]

    def solve(self, cell: Cell) -> Optimum | None:
        """The basis that is optimal at the cell's sample, or None if nothing is feasible there."""
        rows = [*self.rows, self.weights]
        equalities = [*self.equalities, len(self.rows)]
        bounds = [0] * len(self.rows) + [1]
        point, places = cell.sample, self.places
        if Algebraic in map(type, point):
            costs, *table = (
                [Algebraic.of(value_at(x, point)) for x in row.entries(places)]
                for row in (self.objective, *rows)
            )
            basis = optimal_basis(table, bounds, equalities, costs)
            return basis and Optimum(self, cell, basis)
        tops, bottom = over_one_denominator(map(as_fraction, point))
        objective, *matrix = (row.at(tops, bottom, places) for row in (self.objective, *rows))
        outcome = LinearProgram(matrix, bounds, equalities=equalities).minimise(objective)
        if isinstance(outcome, Infeasible):
            return None
        if not isinstance(outcome, Optimal):
            raise ExactError("a gamble to be conditioned must vanish wherever the weights do")
        return Optimum(self, cell, outcome.basis)


class Stakes(NamedTuple):
    """Multipliers of a program's rows that force its minimum to be at least the quotient."""

    amounts: Sparse
    numerator: Polynomial
    denominator: Polynomial


class Optimum:
    """A basis of a program, solved for all the points of a cell at once."""

    def __init__(self, program: Program, cell: Cell, basis: Basis) -> None:
        self.program = program
        self._cell = cell
        self._columns = [program.places[j] for j in basis.columns]
        self._positions = [i for i in basis.rows if i < len(program.rows)]
        self._rows = [
            *(program.rows[i] for i in self._positions),
            program.weights,
            program.objective,
        ]
        # On a surface, the checker must be shown even that these rows give zero.
        self.tight = set() if cell.minimal_polynomial else set(self._rows[:-2])
        self._is_on_line = cell.box.size == 1 and not cell.equations

    def masses(self) -> Sparse:
        """A positive multiple of the optimal point."""
        cell = self._cell
        if self._is_on_line:
            vector = interpolated_null_vector([x[:-1] for x in self._by_degree], cell.box)
        else:
            rows = [entries for entries, _ in self._reduced[:-2]]
            vector = null_vector(rows, len(self._columns), cell.box)
        sign = next(filter(None, (sign_at(x, cell.sample) for x in vector)))
        masses = zip(self._columns, cell.reduced_together(vector))
        return {j: sign * mass for j, mass in masses if mass}

    def stakes(self) -> Stakes:
        """The optimal multipliers, with the minimum."""
        cell, size = self._cell, len(self._rows)
        if self._is_on_line:
            last = unit(size - 1, size)
            parts = [[*zip(*x), (0,) * size if k else last] for k, x in enumerate(self._by_degree)]
            vector = interpolated_null_vector(parts, cell.box)
            factors = [1 / row.expansion.unit for row in self._rows]
        else:
            vector = null_vector([*zip(*(entries for entries, _ in self._reduced))], size, cell.box)
            factors = [factor for _, factor in self._reduced]
        sign = -sign_at(vector[-1], cell.sample)
        scaled = [x * (sign * factor) for x, factor in zip(vector, factors)]
        *amounts, numerator, denominator = cell.reduced_together(scaled)
        return Stakes(
            {i: x for i, x in zip(self._positions, amounts) if x}, numerator, -denominator
        )

    @cached_property
    def _reduced(self) -> list[tuple[list[Polynomial], Polynomial]]:
        """Each row's basic entries in the free parameters, and the factor that this brings in."""
        reduced = []
        for row in self._rows:
            *scalars, factor = self._cell.reduced_together([*row.scalars, self._cell.box.one])
            reduced.append((Row(scalars, row.vectors).entries(self._columns), factor))
        return reduced

    @cached_property
    def _by_degree(self) -> list[list[list[int]]]:
        """For each power of a sole parameter, the matrix of the rows' basic entries."""
        expansions, nothing = [row.expansion for row in self._rows], [0] * len(self._columns)
        return [
            [
                [x.parts[k,][j] for j in self._columns] if (k,) in x.parts else nothing
                for x in expansions
            ]
            for k in range(max(x.degree for x in expansions) + 1)
        ]


def products(rows: Sequence[Row], masses: Sparse) -> list[Polynomial]:
    """The inner product of each row with a vector that is not zero. Rows share many vectors."""
    columns = [[tuple([vector[j] for j in masses]) for vector in row.vectors] for row in rows]
    distinct = list(dict.fromkeys(column for each in columns for column in each))
    means = dict(zip(distinct, combinations(list(masses.values()), distinct)))
    return [inner(row.scalars, [means[x] for x in each]) for row, each in zip(rows, columns)]


def combinations(
    polynomials: Sequence[Polynomial], coefficients: Sequence[Sequence[int]]
) -> list[Polynomial]:
    """The combination of the polynomials with each list of coefficients."""
    if len(coefficients) > 2 and all(x.is_constant() for x in polynomials):
        numbers = [x.leading_coefficient() for x in polynomials]
        common = content(numbers) or fmpq(1)
        wholes = [int((x / common).p) for x in numbers]
        scale = polynomials[0].context().constant(common)
        return [scale * sum(map(mul, wholes, each)) for each in coefficients]
    if len(polynomials) * len(coefficients) < MANY_PRODUCTS or len(polynomials) < 4:
        return [inner(polynomials, each) for each in coefficients]
    ring, terms = polynomials[0].context(), [x.to_dict() for x in polynomials]
    monomials = list({powers: None for each in terms for powers in each})
    table = [each.get(powers, fmpq(0)) for each in terms for powers in monomials]
    product = fmpz_mat(list(map(list, coefficients))) * fmpq_mat(len(terms), len(monomials), table)
    return [ring.from_dict(dict(zip(monomials, row))) for row in product.tolist()]
