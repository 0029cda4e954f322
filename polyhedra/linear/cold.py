"""The first programs of a process, solved in less time than NumPy, HiGHS and FLINT take to load.

The simplex method runs on Python's floats, and its basis is confirmed in Python's integers. This
is some ten times slower than the libraries, so it stops for good once it has cost a good part of
what they would. No result may show which of the two ways it took. A minimum is the same either
way, and so are its witnesses if no other basis is optimal; in any other case the libraries decide.
"""

from collections.abc import Sequence
from math import hypot
from operator import itemgetter, mul
from typing import cast

from polyhedra.cones import bit_length
from polyhedra.linear.outcomes import Basis, Optimal, SparseVector
from polyhedra.linear.system import Limits, Matrix, Row, listed
from polyhedra.linear.tableau import Tableau
from polyhedra.time_limits import check_time

TOLERANCE = 1e-9
"""Smaller floats pass for zero. That may spoil a proposal, and never an answer."""

MOST_BITS = 62
"""Longer numbers mostly hold differences that floats do not see."""

OVERHEAD = 12
"""Reading a program and confirming its basis cost about as much as this many pivots."""

allowance = 1_100_000
"""The entries that pivots may still update in this process. All of them take some 50 ms."""


class _Spent(Exception):
    """The allowance has run out."""


def is_affordable(limits: Limits) -> bool:
    """Whether all the variables are non-negative, and the allowance is likely to be enough."""
    m, n = limits.rows, limits.columns
    return not limits.free and not limits.upper and m * n * (min(m, n) + OVERHEAD) <= allowance


def optimum(matrix: Matrix, limits: Limits, objective: Row, must_be_unique: bool) -> Optimal | None:
    """The outcome of a program that `is_affordable`; None if it cannot show one."""
    costs = listed(objective, limits.columns)
    if must_be_unique and not any(costs):
        return None
    rows = [listed(row, limits.columns) for row in matrix]
    if bit_length([*rows, limits.bounds, costs, [limits.scale]]) > MOST_BITS:
        return None
    try:
        _spend(OVERHEAD * limits.rows * limits.columns)
        basis = _Floating(rows, limits).propose(costs)
    except _Spent:
        return None
    return None if basis is None else _confirmed(rows, limits, costs, basis, must_be_unique)


def _spend(entries: int) -> None:
    global allowance
    allowance -= entries
    if allowance < 0:
        raise _Spent


class _Floating(Tableau):
    """A tableau whose numbers are floats, and whose determinant stays 1."""

    def __init__(self, rows: list[list[int]], limits: Limits) -> None:
        super().__init__([], limits)
        sizes = [hypot(*row) or 1 for row in rows]
        self.rows = [_floats([x / size for x in row]) for row, size in zip(rows, sizes)]
        self.values = _floats([x / size / limits.scale for x, size in zip(self.values, sizes)])

    def propose(self, costs: list[int]) -> Basis | None:
        """The basis that seems optimal, if there seems to be one."""
        self.start(costs)
        is_optimal = self.make_feasible() is None and self.make_optimal() is None
        return self.basis() if is_optimal else None

    def row(self, r: int) -> list[int]:
        return _floats(self.rows[r])

    def column(self, k: int) -> list[int]:
        return _floats(super().column(k))

    def distance(self, r: int, excess: int) -> int:
        return cast(int, excess / hypot(1, *self.rows[r]))

    def eliminated(self, lines: list[list[int]], row: list[int], k: int) -> list[list[int]]:
        rates = _floats([y / row[k] for y in row])
        rates[k] = cast(int, 1 - 1 / row[k])
        return [
            [x - factor * y for x, y in zip(line, rates)] if factor else line
            for line, factor in zip(lines, map(itemgetter(k), lines))
        ]

    def pivot(self, r: int, k: int, row: list[int], column: list[int]) -> None:
        check_time()
        _spend(len(row) * len(column))
        step = self.values[r] / row[k]
        self.values = _floats([x - step * y for x, y in zip(self.values, column)])
        self.values[r] = cast(int, -step)
        costs, *self.rows = self.eliminated([self.costs, *self.rows], row, k)
        self.costs = _floats(costs)
        self.rows[r] = _floats([(1 if j == k else -x) / row[k] for j, x in enumerate(row)])
        self.basic[r], self.nonbasic[k] = self.nonbasic[k], self.basic[r]


def _floats(numbers: Sequence[float]) -> list[int]:
    """Floats without their noise, in the place of a tableau's integers."""
    return cast("list[int]", [x if abs(x) > TOLERANCE else 0.0 for x in numbers])


def _confirmed(
    rows: list[list[int]], limits: Limits, costs: list[int], basis: Basis, must_be_unique: bool
) -> Optimal | None:
    """The outcome at a basis, if its point and its multipliers are both feasible.

    If the basic variables and the reduced costs of the others are all positive, then every optimal
    point is this one, and every optimal basis has the variables that are positive at it.
    """
    part = [[row[j] for j in basis.columns] for row in rows]
    # With its rows as equations and its variables free, the basis is a program of its own.
    places = range(len(basis.rows))
    equations = Limits(len(places), [limits.bounds[i] for i in basis.rows], places, places, {})
    square = Tableau([part[i] for i in basis.rows], equations)
    solved = square.minimise([costs[j] for j in basis.columns])
    if not isinstance(solved, Optimal):
        return None
    x, below_x = solved.point.numerators(), solved.point.denominator
    y, below_y = solved.multipliers.numerators(), solved.multipliers.denominator
    slacks = [sum(map(mul, row, x)) - below_x * b for row, b in zip(part, limits.bounds)]
    columns = zip(costs, *(rows[i] for i in basis.rows))
    prices = [below_y * cost - sum(map(mul, column, y)) for cost, *column in columns]
    margins = [
        *x,
        *(slack for i, slack in enumerate(slacks) if i not in basis.rows),
        *(price for j, price in enumerate(prices) if j not in basis.columns),
        *(weight for i, weight in zip(basis.rows, y) if i not in limits.equalities),
    ]
    least = 1 if must_be_unique else 0
    if any(margin < least for margin in margins) or any(slacks[i] for i in limits.equalities):
        return None
    return Optimal(
        solved.value / limits.scale,
        SparseVector.reduced(zip(basis.columns, x), below_x * limits.scale, limits.columns),
        SparseVector.reduced(zip(basis.rows, y), below_y, limits.rows),
        basis,
    )
