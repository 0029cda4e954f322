"""Small programs, solved on a full tableau with no floating point and no library."""

from itertools import chain

from polyhedra.linear.outcomes import Infeasible, Optimal, Outcome, SparseVector, Unbounded
from polyhedra.linear.simplex import Dictionary
from polyhedra.linear.system import Limits, Row, listed
from polyhedra.numbers import LONG, fraction


class Tableau(Dictionary):
    """A dictionary that stores all its rows. Each objective starts where the last one ended."""

    def __init__(self, rows: list[list[int]], limits: Limits) -> None:
        m, n = limits.rows, limits.columns
        self.limits, self.rows, self.determinant = limits, rows.copy(), 1
        self.basic, self.nonbasic, self.flipped = list(range(n, n + m)), list(range(n)), set()
        self.values, self.costs = [-bound for bound in limits.bounds], [0] * n
        if sum(map(abs, chain(self.values, *rows))).bit_length() * min(m, n) >= LONG:
            from gmpy2 import mpz

            self.rows = [list(map(mpz, row)) for row in rows]
        for j in limits.only_upper:
            self.flip_nonbasic(j)
        self._fresh = True

    def minimise(self, objective: Row) -> Outcome:
        """The outcome, with its witnesses read off the final tableau."""
        costs = listed(objective, self.limits.columns)
        self.start(costs)
        if (r := self.make_feasible()) is not None:
            return Infeasible(self._farkas_multipliers(r))
        if (k := self.make_optimal()) is not None:
            return Unbounded(self._point(), self._ray(k))
        n, point = self.limits.columns, self._point()
        value = fraction(sum([costs[j] * x for j, x in point.entries.items()]), point.denominator)
        multipliers = [(v - n, x) for v, x in self._unflipped(self.nonbasic, self.costs) if v >= n]
        return Optimal(
            value,
            point,
            SparseVector.reduced(multipliers, self.determinant, self.limits.rows),
            self.basis(),
        )

    def start(self, costs: list[int]) -> None:
        """Take on an objective."""
        self._express(costs)
        if self._fresh:
            self._crash()
            self._fresh = False

    def row(self, r: int) -> list[int]:
        return self.rows[r]

    def column(self, k: int) -> list[int]:
        return [row[k] for row in self.rows]

    def distance(self, r: int, excess: int) -> int:
        """The violation for the length of its row, as in steepest-edge pricing."""
        return (excess << 16) // sum(map(abs, self.rows[r]), self.determinant)

    def eliminate(self, r: int, k: int, row: list[int]) -> None:
        self.rows[r] = self.costs  # they take the place of the one line that needs no elimination
        self.rows = self.eliminated(self.rows, row, k)
        self.costs, self.rows[r] = self.rows[r], [-x for x in row] if row[k] > 0 else row.copy()
        self.rows[r][k] = self.determinant if row[k] > 0 else -self.determinant

    def flip_basic(self, r: int) -> None:
        super().flip_basic(r)
        self.rows[r] = [-x for x in self.rows[r]]

    def flip_nonbasic(self, k: int) -> None:
        super().flip_nonbasic(k)
        self.rows = [[*row[:k], -row[k], *row[k + 1 :]] for row in self.rows]

    def _express(self, objective: list[int]) -> None:
        """Write the objective in terms of the non-basic variables."""
        n = len(objective)
        if self.flipped:
            objective = [self.sign(j) * cost for j, cost in enumerate(objective)]
        costs = [self.determinant * objective[v] if v < n else 0 for v in self.nonbasic]
        for variable, row in zip(self.basic, self.rows):
            cost = objective[variable] if variable < n else 0
            if cost:
                costs = [x + cost * y for x, y in zip(costs, row)]
        self.costs = costs

    def _crash(self) -> None:
        """Make the equalities tight. On a simplex, this finds the cheapest corner."""
        for r in sorted(self.limits.equalities):
            if self.values[r] > 0:
                self.flip_basic(r)
            if (k := self.dual_ratio_test(self.row(r), self.costs, False)) is not None:
                self.pivot(r, k, self.row(r), self.column(k))

    def _unflipped(self, variables: list[int], numbers: list[int]) -> list[tuple[int, int]]:
        flipped = self.flipped
        return [(v, -x if v in flipped else x) for v, x in zip(variables, numbers)]

    def _point(self) -> SparseVector:
        limits, n = self.limits, self.limits.columns
        point = {v: x for v, x in zip(self.basic, self.values) if v < n}
        for j in self.flipped:
            if j < n:
                point[j] = self.determinant * limits.upper.get(j, 0) - point.get(j, 0)
        return SparseVector.reduced(point.items(), self.determinant * limits.scale, n)

    def _ray(self, k: int) -> SparseVector:
        n = self.limits.columns
        rates = self._unflipped(
            [*self.basic, self.nonbasic[k]], [*self.column(k), self.determinant]
        )
        return SparseVector.reduced([(v, x) for v, x in rates if v < n], self.determinant, n)

    def _farkas_multipliers(self, r: int) -> SparseVector:
        n = self.limits.columns
        terms = self._unflipped([*self.nonbasic, self.basic[r]], [*self.rows[r], -self.determinant])
        multipliers = [(v - n, -x) for v, x in terms if v >= n]
        return SparseVector.reduced(multipliers, self.determinant, self.limits.rows)
