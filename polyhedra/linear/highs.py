"""HiGHS, the floating-point simplex solver whose bases are proposed for exact confirmation."""

import weakref
from collections import deque

import highspy
import numpy as np

from polyhedra.linear.matrices import Array, Stored
from polyhedra.linear.outcomes import Basis, Proposal
from polyhedra.time_limits import check_time, seconds_left

TOLERANCE = 1e-9
CEILING = 40
"""The largest exponent of a bound or cost; HiGHS takes 1e20 for infinity."""

STINT = 2 * 10**8
"""The work between two looks at Ctrl-C, in iterations times entries."""

OPTIONS = {
    "output_flag": False,
    "presolve": "off",  # it would leave an infeasible program without a basis
    "simplex_scale_strategy": 0,
    "simplex_strategy": 0,  # primal from a feasible basis, and otherwise dual
    "primal_feasibility_tolerance": TOLERANCE,
    "dual_feasibility_tolerance": TOLERANCE,
    "small_matrix_value": 1e-12,
}

_Status, _Place = highspy.HighsModelStatus, highspy.HighsBasisStatus
Range = tuple[Array, Array]
"""Lower and upper limits."""


class _Lease(weakref.ref["Highs"]):
    """Hands a solver on when its user is gone. A `__del__` could swallow Ctrl-C."""

    solver: highspy.Highs


_IDLE: deque[_Lease] = deque(maxlen=4)
"""Making a solver takes a tenth of a small solve, and a new model resets an old one."""

SMALL_MODEL = 256
"""The most rows and columns of a model whose solver is kept, with all its memory."""


class Highs:
    """A floating program that can grow and be solved again. Nothing that it says is trusted."""

    def __init__(self, matrix: Stored, costs: Array, columns: Range, rows: Range) -> None:
        self._failed = False
        try:
            self._highs = highs = _IDLE.pop().solver
        except IndexError:
            self._highs = highs = highspy.Highs()
            highs.disableCallbacks()
            for name, value in OPTIONS.items():
                self._check(highs.setOptionValue(name, value))
        if sum(matrix.shape) <= SMALL_MODEL and not self._failed:
            self._lease = _Lease(self, _IDLE.append)
            self._lease.solver = highs
        (m, n), (count, starts, places, values) = matrix.shape, _compressed(matrix.transposed())
        by_column, minimise, continuous = 1, 1, np.zeros(n, np.int32)
        self._check(
            highs.passModel(
                *(n, m, count, by_column, minimise, 0.0, costs, *columns, *rows),
                *(starts, places, values, continuous),
            )
        )

    def add_columns(self, matrix: Stored, costs: Array, limits: Range) -> None:
        """Add variables, given by their entries in the present rows."""
        compressed = _compressed(matrix.transposed())
        self._check(self._highs.addCols(len(costs), costs, *limits, *compressed))

    def add_rows(self, matrix: Stored, limits: Range) -> None:
        """Add constraints on the present variables."""
        self._check(self._highs.addRows(matrix.shape[0], *limits, *_compressed(matrix)))

    def set_costs(self, costs: Array) -> None:
        """Change the objective, and keep the basis."""
        self._check(self._highs.changeColsCost(len(costs), np.arange(len(costs)), costs))

    def start_from(self, basic: Array, at_upper: Array, unlimited: Array) -> None:
        """Start from a basis of columns alone, given masks over the columns."""
        codes = np.select([basic, at_upper, unlimited], [1, 2, 3])
        places = [_Place.kLower, _Place.kBasic, _Place.kUpper, _Place.kZero]
        basis = highspy.HighsBasis()
        basis.col_status = [places[code] for code in codes.tolist()]
        basis.row_status = [_Place.kLower] * self._highs.getNumRow()
        self._check(self._highs.setBasis(basis))

    def start_inside(self) -> None:
        """Start from where the interior point method, and its crossover to a basis, end."""
        highs = self._highs
        self._check(highs.setOptionValue("time_limit", highs.getRunTime() + seconds_left()))
        self._check(highs.setOptionValue("solver", "ipm"))
        try:
            highs.run()
        finally:
            self._check(highs.setOptionValue("solver", "choose"))
        if highs.getModelStatus() != _Status.kOptimal:
            highs.clearSolver()

    def run(self) -> "Ending":
        """Solve from the present basis."""
        highs = self._highs
        if self._failed or not highs.getNumNz():
            return Ending(None)
        status = self._run_in_stints()
        if status == _Status.kInfeasible:
            _, found, ray = highs.getDualRay()
            return Ending(highs, dual_ray=ray) if found else Ending(None)
        if status == _Status.kUnbounded:
            _, found, ray = highs.getPrimalRay()
            return Ending(highs, primal_ray=ray if found else None)
        return Ending(highs)

    def _run_in_stints(self) -> highspy.HighsModelStatus:
        """Come back to Python often, to hear Ctrl-C: HiGHS swallows what its callbacks raise.

        A stint is counted in iterations, as a clock would make the basis depend on the machine.
        """
        highs = self._highs
        size = highs.getNumRow() + highs.getNumCol()
        stint = max(50, STINT // (highs.getNumNz() + 50 * size))
        self._check(highs.setOptionValue("simplex_iteration_limit", stint))
        for _ in range(1 + 50 * size // stint):
            # HiGHS holds all runs of one object against its time limit.
            self._check(highs.setOptionValue("time_limit", highs.getRunTime() + seconds_left()))
            highs.run()
            if (status := highs.getModelStatus()) != _Status.kIterationLimit:
                break
        check_time()
        return status

    def _check(self, status: highspy.HighsStatus) -> None:
        self._failed |= status == highspy.HighsStatus.kError


class Ending:
    """Where a run of HiGHS stopped; valid until the program changes."""

    def __init__(
        self,
        highs: highspy.Highs | None,
        dual_ray: Array | None = None,
        primal_ray: Array | None = None,
    ) -> None:
        self._highs: highspy.Highs = highs
        self.dual_ray, self.primal_ray = dual_ray, primal_ray
        self.failed = highs is None

    def point(self) -> Array:
        """The values of the variables."""
        return np.resize(self._highs.getSolution().col_value, self._highs.getNumCol())

    def multipliers(self) -> Array:
        """The dual values of the rows."""
        return np.resize(self._highs.getSolution().row_dual, self._highs.getNumRow())

    def basis(self, limits: Range) -> tuple[Array, Array, Array] | None:
        """Masks of the basic columns, of the tight rows, and of the columns at an upper limit."""
        if self.failed:
            return None
        status, codes = self._highs.getBasicVariables()
        if status == highspy.HighsStatus.kError:
            return None
        lower, upper = limits
        # Row i has the code -1 - i, which counts from the end.
        basic = np.zeros(len(upper) + len(codes), bool)
        basic[codes] = True
        columns, tight = basic[: len(upper)], ~basic[len(upper) :][::-1]
        at_upper = ~columns & (upper < np.inf)
        if at_upper.any():
            solution = self._highs.getSolution()
            if len(solution.col_value) != len(upper) or len(solution.col_dual) != len(upper):
                return None
            at_upper &= solution.col_value == upper
            at_upper &= (lower < upper) | np.less(solution.col_dual, 0)
        return columns, tight, at_upper


def _strongest(rates: Array, among: Array) -> tuple[int, int]:
    """The place of the largest rate in absolute value, within a mask, and its sign."""
    place = int(np.argmax(np.where(among, np.abs(rates), -1)))
    return place, 1 if rates[place] > 0 else -1


def proposal(
    basic: Array, at_upper: Array, n: int, row: Array | None, edge: Array | None
) -> Proposal:
    """What HiGHS claims, from masks and rays over all variables: n columns and then the slacks."""
    columns, rows, raised = (mask.nonzero()[0] for mask in (basic[:n], ~basic[n:], at_upper[:n]))
    if len(columns) != len(rows):
        return Proposal(Basis())
    basis = Basis(*(tuple(x.tolist()) for x in (columns, rows, raised)))
    if row is not None:
        leaving, sign = _strongest(row, basic)
        return Proposal(basis, leaving=leaving, sign=sign)
    if edge is not None:
        entering, sign = _strongest(edge, ~basic)
        return Proposal(basis, entering=entering, sign=sign)
    return Proposal(basis)


def _compressed(matrix: Stored) -> tuple[int, Array, Array, Array]:
    """The number of entries, where each row starts, and the entries' columns and values."""
    sparse = matrix.sparse()
    rows, columns, values = sparse.rows, sparse.columns, sparse.values
    if sparse is matrix:
        order = np.argsort(rows, kind="stable")
        rows, columns, values = rows[order], columns[order], values[order]
    return len(values), np.searchsorted(rows, np.arange(matrix.shape[0])), columns, values
