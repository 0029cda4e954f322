"""Linear programs over the measures on the simplex, by column generation.

A linear program on finitely many points gives a measure, and so an upper bound. Its multipliers
give a lower bound once subdivision shows that the residual polynomial is nowhere negative; where
it is negative lie the next points.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from fractions import Fraction
from math import comb
from typing import NamedTuple, TypeAlias

from gmpy2 import mpq

from exact.core.errors import ExactError, LimitError
from exact.core.gambles import Gamble
from exact.polynomials.algebraic import Exact
from exact.polynomials.counts import positions
from exact.polynomials.polynomial import Polynomial
from exact.polynomials.subdivision import Point, Search
from polyhedra.errors import shorten
from polyhedra.linear import Infeasible, LinearProgram, Optimal
from polyhedra.numbers import over_one_denominator, spell
from polyhedra.time_limits import check_time

Mixture: TypeAlias = Sequence[tuple[Exact, Point]]
"""Positive weights on points of the simplex."""

QUERY_LIMITS, ASSESSMENT_LIMITS = (1_000, 50_000), (300, 2_000)
"""The greatest degree of a polynomial, and its most coefficients."""
NEW_POINTS = 4
SPARE_POINTS = 24
"""How many points outside the basis, besides the first ones, stay for the next round."""


class Solution(NamedTuple):
    """The optimum on the points so far. `tight` lists the rows that hold with equality."""

    value: Fraction
    mixture: Mixture
    multipliers: list[Fraction]
    tight: list[int]
    residual: Polynomial


class Unsatisfiable(ExactError):
    """No measure on the points so far meets the rows, as the `multipliers` show."""

    def __init__(self, multipliers: list[Fraction]) -> None:
        super().__init__(multipliers)
        self.multipliers = multipliers


class MomentProblem:
    """Minimise ∫objective over the measures with ∫rows[i] >= bounds[i], and ∫weights = 1 if
    there are weights. Those then make the last row, which is the `normaliser`.

    A solution is nearly optimal once its residual plus a small multiple of the `tolerance` is
    nowhere negative. That is the normaliser, less the rows at any `reserve` stakes.
    """

    def __init__(
        self,
        objective: Polynomial,
        rows: Sequence[Polynomial],
        bounds: Sequence[Fraction],
        weights: Polynomial | None,
        points: Iterable[Point],
        reserve: Sequence[Fraction] = (),
    ) -> None:
        self.equalities = () if weights is None else (len(rows),)
        self.bounds = [*bounds, *[Fraction(1)] * len(self.equalities)]
        normaliser = Polynomial.constant(objective.space, 1) if weights is None else weights
        degree = max(x.degree for x in (objective, normaliser, *rows))
        require_tractable(objective.space.size, degree)
        self.objective, self.normaliser = objective.elevate(degree), normaliser.elevate(degree)
        self.rows = [row.elevate(degree) for row in rows] + [self.normaliser] * len(self.equalities)
        self.reserve = reserve
        self.tolerance = self.normaliser
        for stake, row in zip(reserve, self.rows):
            self.tolerance -= row * stake
        self._columns: dict[Point, tuple[int, list[int]]] = {}
        self.add(points)
        self._lasting = len(self._columns)

    def with_objective(self, objective: Polynomial) -> MomentProblem:
        """The problem for another objective, which starts from the points so far."""
        count = len(self.rows) - len(self.equalities)
        weights = self.normaliser if self.equalities else None
        return MomentProblem(
            objective, self.rows[:count], self.bounds[:count], weights, self._columns, self.reserve
        )

    def add(self, points: Iterable[Point]) -> None:
        """The forms are homogeneous, so a point in integers only scales its column."""
        for point in points:
            if point not in self._columns:
                whole, scale = over_one_denominator(point)
                values = [int(x.form(*whole)) for x in (self.objective, *self.rows)]
                self._columns[point] = scale**self.objective.degree, values

    def solve(self) -> Solution:
        """The optimum on the points so far, or else `Unsatisfiable`."""
        points, columns = list(self._columns), list(self._columns.values())
        costs, *table = zip(*(values for _, values in columns))
        scales = [row.coefficients.denominator for row in self.rows]
        bounds = [bound * scale for bound, scale in zip(self.bounds, scales)]
        program = LinearProgram(table, bounds, len(points), equalities=self.equalities)
        outcome = program.minimise(costs)
        if isinstance(outcome, Infeasible):
            raise Unsatisfiable([y * scale for y, scale in zip(outcome.multipliers, scales)])
        if not isinstance(outcome, Optimal):
            raise ExactError("a polynomial to be conditioned must vanish wherever the weights do")
        masses, whole = outcome.point.entries, outcome.point.denominator
        unit = self.objective.coefficients.denominator
        multipliers = [y * scale / unit for y, scale in zip(outcome.multipliers, scales)]
        totals = (sum(x * row[k] for k, x in masses.items()) for row in table)
        solution = Solution(
            outcome.value / unit,
            [(Fraction(x * columns[k][0], whole), points[k]) for k, x in sorted(masses.items())],
            multipliers,
            [i for i, total in enumerate(totals) if total == bounds[i] * whole],
            self._residual(multipliers),
        )
        self._forget(set(outcome.basis.columns))
        return solution

    def price(self, solution: Solution, slack: Fraction) -> Search | None:
        """A subdivision that shows `residual + slack·tolerance` to be nowhere negative, or else
        None, after adding points at which it is negative."""
        search = Search((solution.residual + self.tolerance * slack).cell())
        while 8 * search.lower() < 9 * min(search.best.value, 0):
            check_time()
            search.step()
        if search.best.value >= 0:
            return search
        self.add(point for value, point in sorted(search.corners)[:NEW_POINTS] if value < 0)
        return None

    def ties(self, solution: Solution) -> list[Point]:
        """The points so far at which the residual vanishes."""
        form = solution.residual.form
        return [point for point in self._columns if not form(*over_one_denominator(point)[0])]

    def _residual(self, multipliers: Sequence[Fraction]) -> Polynomial:
        whole, scale = over_one_denominator(
            y / x.coefficients.denominator
            for y, x in zip([Fraction(-1), *multipliers], [self.objective, *self.rows])
        )
        total = [0] * self.objective.coefficients.space.size
        for y, row in zip(whole, [self.objective, *self.rows]):
            if y:
                total = [x - y * term for x, term in zip(total, row.coefficients.numerators)]
        return Polynomial(Gamble(self.objective.coefficients.space, tuple(total), scale))

    def _forget(self, basis: set[int]) -> None:
        """Old points that carry no weight only slow the program down."""
        recent = len(self._columns) - SPARE_POINTS - 4 * len(self.rows)
        self._columns = {
            point: column
            for k, (point, column) in enumerate(self._columns.items())
            if k < self._lasting or k >= recent or k in basis
        }


def lattice(parts: int, degree: int) -> list[Point]:
    """The points m/degree. Only the zero polynomial of that degree vanishes on them all."""
    degree = max(degree, 1)
    return [tuple(mpq(x, degree) for x in counts) for counts in positions(parts, degree)]


def integral(polynomial: Polynomial, mixture: Mixture) -> Exact:
    """The weighted sum of the values."""
    return sum(weight * polynomial.at(point) for weight, point in mixture)


def require_tractable(parts: int, degree: int, limits: tuple[int, int] = QUERY_LIMITS) -> None:
    """Refuse polynomials that are past the limits."""
    highest, most = limits
    if degree > highest or comb(degree + parts - 1, degree) > most:
        raise LimitError(
            f"this needs polynomials of degree {shorten(spell(degree))} in {parts} chances,"
            f" and the limits at infinite length are degree {highest:,} and {most:,} coefficients"
        )
