"""Linear programs whose entries are polynomials in the parameters.

A program is solved at a cell's sample. By Cramer's rule, the masses and multipliers of that basis
are polynomials up to a common factor, and the basis is optimal wherever they keep their signs.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from operator import mul
from typing import NamedTuple, TypeAlias

from flint import fmpq, fmpq_mat, fmpz_mat

from exact.core.errors import ExactError
from exact.parametric.algebra import Point, Polynomial, content, inner, sign_at
from exact.parametric.cells.cell import Cell
from exact.parametric.null_vectors import null_vector
from exact.polynomials.algebraic import Algebraic
from exact.polynomials.multivariate import value_at
from exact.polynomials.simplex import optimal_basis
from polyhedra.linear import Basis, Infeasible, LinearProgram, Optimal

MANY_PRODUCTS = 600
"""From here on, linear combinations of polynomials are quicker as one product of matrices."""

Sparse: TypeAlias = dict[int, Polynomial]
"""A vector of polynomials, by the places of those that are not zero."""


class Row(NamedTuple):
    """A vector of polynomials: the sum of each of the `scalars` times its vector of integers."""

    scalars: Sequence[Polynomial]
    vectors: Sequence[Sequence[int]]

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

    def at(self, point: Point, places: Sequence[int]) -> list[int]:
        """A positive multiple of the entries at some places, at a rational point."""
        values = [x(*point) for x in self.scalars]
        unit, row = content(values), [0] * len(places)
        for value, vector in zip(values, self.vectors):
            if value:
                multiple = int((value / unit).p)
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
        program = LinearProgram([x.at(point, places) for x in rows], bounds, equalities=equalities)
        outcome = program.minimise(self.objective.at(point, places))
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
        self._tight = [i for i in basis.rows if i < len(program.rows)]
        self._rows = [self._reduced(program.rows[i]) for i in self._tight]

    def masses(self) -> Sparse:
        """A positive multiple of the optimal point."""
        box = self._cell.box
        vector = null_vector([entries for entries, _ in self._rows], len(self._columns), box)
        sign = next(filter(None, (sign_at(x, self._cell.sample) for x in vector)))
        masses = zip(self._columns, self._cell.reduced_together(vector))
        return {j: sign * mass for j, mass in masses if mass}

    def stakes(self) -> Stakes:
        """The optimal multipliers, with the minimum."""
        program, cell = self.program, self._cell
        rows = [*self._rows, self._reduced(program.weights), self._reduced(program.objective)]
        vector = null_vector(list(zip(*(entries for entries, _ in rows))), len(rows), cell.box)
        sign = -sign_at(vector[-1], cell.sample)
        scaled = [sign * x * factor for x, (_, factor) in zip(vector, rows)]
        *amounts, numerator, denominator = cell.reduced_together(scaled)
        return Stakes({i: x for i, x in zip(self._tight, amounts) if x}, numerator, -denominator)

    def _reduced(self, row: Row) -> tuple[list[Polynomial], Polynomial]:
        """The basic entries in the cell's free parameters, and the factor that this brings in."""
        *scalars, factor = self._cell.reduced_together([*row.scalars, self._cell.box.one])
        return Row(scalars, row.vectors).entries(self._columns), factor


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
        unit = polynomials[0].context().constant(common)
        return [unit * sum(map(mul, wholes, each)) for each in coefficients]
    if len(polynomials) * len(coefficients) < MANY_PRODUCTS or len(polynomials) < 4:
        return [inner(polynomials, each) for each in coefficients]
    ring, terms = polynomials[0].context(), [x.to_dict() for x in polynomials]
    monomials = list({powers: None for each in terms for powers in each})
    table = [each.get(powers, fmpq(0)) for each in terms for powers in monomials]
    product = fmpz_mat(list(map(list, coefficients))) * fmpq_mat(len(terms), len(monomials), table)
    return [ring.from_dict(dict(zip(monomials, row))) for row in product.tolist()]
