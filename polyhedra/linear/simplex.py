"""The simplex method with bounded variables, in fraction-free integer arithmetic.

The terms are those of Chvátal, "Linear Programming". Every number is a minor of the program's
matrix, so each division is exact (Edmonds, "Systems of distinct representatives and linear
algebra"). When pivots stall, the least-index rule takes over, which cannot cycle (Bland, "New
finite pivoting rules for the simplex method").
"""

from abc import ABC, abstractmethod
from operator import itemgetter

from polyhedra.linear.outcomes import Basis
from polyhedra.linear.system import Limits
from polyhedra.time_limits import check_time


class Dictionary(ABC):
    """The basic variables and the objective, written in terms of the non-basic variables.

        determinant · x[basic[r]] = values[r] + Σ row(r)[k] · x[nonbasic[k]]
        determinant · objective   = constant  + Σ costs[k]  · x[nonbasic[k]]

    A variable in `flipped` stands for its upper limit less itself, or for its negative if it has
    no limit. Thus every non-basic variable is zero. Subclasses supply the rows and columns.
    """

    limits: Limits
    basic: list[int]
    nonbasic: list[int]
    flipped: set[int]
    determinant: int  # positive
    values: list[int]
    costs: list[int]

    @abstractmethod
    def row(self, r: int) -> list[int]:
        """The rates of basic variable number r, times the determinant."""

    @abstractmethod
    def column(self, k: int) -> list[int]:
        """The rates of the basic variables in non-basic variable number k, likewise."""

    def distance(self, r: int, excess: int) -> int:
        """A measure of how far row r is violated, by which the dual simplex method ranks rows."""
        return excess

    def basis(self) -> Basis:
        """The present basis, in the numbers of the rows and columns."""
        n, upper = self.limits.columns, self.limits.upper
        return Basis(
            tuple(sorted([v for v in self.basic if v < n])),
            tuple(sorted([v - n for v in self.nonbasic if v >= n])),
            tuple(sorted(self.flipped.intersection(self.nonbasic, upper))) if upper else (),
        )

    def sign(self, variable: int) -> int:
        """-1 for a variable that is flipped, and else 1."""
        return -1 if variable in self.flipped else 1

    def make_feasible(self) -> int | None:
        """The dual simplex method. Return the row that shows there is no feasible point, if any."""
        guide, stalls = None, 0
        while (r := self._leaving(self._stalled(stalls))) is not None:
            if self.values[r] > 0:
                self.flip_basic(r)
            if guide is None:
                guide = self._dual_feasible_costs()
            row, costs = self.row(r), guide or self.costs
            k = self.dual_ratio_test(row, costs, self._stalled(stalls))
            if k is None:
                return r
            stalls = 0 if costs[k] else stalls + 1
            guide = guide and self.eliminated([guide], row, k)[0]
            self.pivot(r, k, row, self.column(k))
        return None

    def make_optimal(self) -> int | None:
        """The primal simplex method. Return the column that shows there is no minimum, if any."""
        stalls = 0
        while (k := self._entering(self._stalled(stalls))) is not None:
            if self.costs[k] > 0:
                self.flip_nonbasic(k)
            column = self.column(k)
            r, room, rate = self._primal_ratio_test(column, self._stalled(stalls))
            width = self.limits.widths.get(self.nonbasic[k])
            if width is not None and width * rate <= room:
                self.flip_nonbasic(k)
                stalls = 0
            elif r is None:
                return k
            else:
                if column[r] > 0:
                    self.flip_basic(r)
                    column[r] = -rate
                self.pivot(r, k, self.row(r), column)
                stalls = 0 if room else stalls + 1
        return None

    def pivot(self, r: int, k: int, row: list[int], column: list[int]) -> None:
        """Exchange basic variable number r for non-basic variable number k."""
        check_time()
        old, new = self.determinant, abs(row[k])
        step = self.values[r] if row[k] > 0 else -self.values[r]
        self.values = [(new * x - step * y) // old for x, y in zip(self.values, column)]
        self.values[r] = -step
        self.eliminate(r, k, row)
        self.basic[r], self.nonbasic[k], self.determinant = self.nonbasic[k], self.basic[r], new

    def eliminate(self, r: int, k: int, row: list[int]) -> None:
        """Take non-basic variable number k out of the lines that are stored."""
        (self.costs,) = self.eliminated([self.costs], row, k)

    def eliminated(self, lines: list[list[int]], row: list[int], k: int) -> list[list[int]]:
        """What some lines of the dictionary become by the pivot on entry k of the row."""
        old, new = self.determinant, abs(row[k])
        sign = 1 if row[k] > 0 else -1
        row = row.copy() if sign > 0 else [-y for y in row]
        row[k] -= sign * old  # so that one formula serves for the column of the pivot too
        return [
            [(new * x - factor * y) // old for x, y in zip(line, row)]
            if factor or new != old
            else line
            for line, factor in zip(lines, map(itemgetter(k), lines))
        ]

    def flip_basic(self, r: int) -> None:
        """Count basic variable number r from its other limit."""
        self.values[r] = self.determinant * self.limits.widths[self.basic[r]] - self.values[r]
        self.flipped ^= {self.basic[r]}

    def flip_nonbasic(self, k: int) -> None:
        """Move non-basic variable number k to its other limit, or turn it round if it has none."""
        if limit := self.limits.upper.get(self.nonbasic[k]):
            self.values = [x + limit * y for x, y in zip(self.values, self.column(k))]
        self.costs[k] = -self.costs[k]
        self.flipped ^= {self.nonbasic[k]}

    def dual_ratio_test(self, row: list[int], costs: list[int], least_index: bool) -> int | None:
        """The column that raises the row at the least cost; among equals, the steepest."""
        fixed, unlimited, nonbasic = self.limits.fixed, self.limits.unlimited, self.nonbasic
        best, best_cost, best_rate = None, 1, 0
        for k, rate in enumerate(row):
            if rate < 0 and nonbasic[k] in unlimited:
                rate = -rate
            if rate > 0 and nonbasic[k] not in fixed:
                gain = best_cost * rate - costs[k] * best_rate
                if (
                    best is None
                    or gain > 0
                    or (
                        not gain
                        and (nonbasic[k] < nonbasic[best] if least_index else rate > best_rate)
                    )
                ):
                    best, best_cost, best_rate = k, costs[k], rate
        return best

    def _primal_ratio_test(
        self, column: list[int], least_index: bool
    ) -> tuple[int | None, int, int]:
        """The row that first meets a limit, its distance from it, and its rate of approach."""
        widths, unlimited, basic = self.limits.widths, self.limits.unlimited, self.basic
        best, best_room, best_rate = None, 1, 0
        for r, rate in enumerate(column):
            if rate < 0 and basic[r] not in unlimited:
                room, rate = self.values[r], -rate
            elif rate > 0 and basic[r] in widths:
                room = self.determinant * widths[basic[r]] - self.values[r]
            else:
                continue
            gain = best_room * rate - room * best_rate
            if (
                best is None
                or gain > 0
                or (not gain and (basic[r] < basic[best] if least_index else rate > best_rate))
            ):
                best, best_room, best_rate = r, room, rate
        return best, best_room, best_rate

    def _leaving(self, least_index: bool) -> int | None:
        """A row whose variable is outside its limits: the farthest, or that of least index."""
        widths, unlimited = self.limits.widths, self.limits.unlimited
        best, worst = None, 0
        for r, (variable, excess) in enumerate(zip(self.basic, self.values)):
            if excess > 0 and variable in widths:
                excess = self.determinant * widths[variable] - excess
            if excess < 0 and variable not in unlimited:
                rank = variable if least_index else self.distance(r, excess)
                if best is None or rank < worst:
                    best, worst = r, rank
        return best

    def _entering(self, least_index: bool) -> int | None:
        """A column that improves the objective: the steepest, or that of least index."""
        fixed, unlimited = self.limits.fixed, self.limits.unlimited
        best, steepest = None, 0
        for k, (variable, cost) in enumerate(zip(self.nonbasic, self.costs)):
            if cost > 0 and variable in unlimited:
                cost = -cost
            if cost < 0 and variable not in fixed:
                rank = variable if least_index else cost
                if best is None or rank < steepest:
                    best, steepest = k, rank
        return best

    def _stalled(self, stalls: int) -> bool:
        return stalls > len(self.basic) + len(self.nonbasic)

    def _dual_feasible_costs(self) -> list[int]:
        """Nearby costs under which the basis is optimal; none if the true costs will do."""
        if self._entering(least_index=False) is None:
            return []
        # Uneven offsets break ties, and the factor keeps the divisions of later pivots exact.
        nearby = [
            max(cost, 0) * 512 + 1 + 37 * v % 101 for v, cost in zip(self.nonbasic, self.costs)
        ]
        return [
            0 if v in self.limits.unlimited else self.determinant * cost
            for v, cost in zip(self.nonbasic, nearby)
        ]
