"""Rows with one entry, such as probability intervals, given to HiGHS as limits of variables.

Each such row would cost a pivot; limits are passed by the thousand in one ratio test.
"""

import numpy as np

from polyhedra.linear.highs import Highs, Range, proposal
from polyhedra.linear.matrices import Array, Sparse
from polyhedra.linear.outcomes import Proposal

ENOUGH = 64
"""The number of such rows from which this pays."""


def singleton_entries(matrix: Sparse) -> Array:
    """The places of the values that are alone in their rows, and not negligible."""
    alone = np.bincount(matrix.rows, minlength=matrix.shape[0])[matrix.rows] == 1
    return np.flatnonzero(alone & (np.abs(matrix.values) > 2.0**-10))


class Folded:
    """A floating program whose singleton rows have become limits."""

    def __init__(self, matrix: Sparse, entries: Array, columns: Range, rows: Range) -> None:
        self._shape = m, n = matrix.shape
        i, j, factors = matrix.rows[entries], matrix.columns[entries], matrix.values[entries]
        low, high = np.sort([rows[0][i] / factors, rows[1][i] / factors], axis=0)
        self._limits = lower, upper = columns[0].copy(), columns[1].copy()
        np.maximum.at(lower, j, low)
        np.minimum.at(upper, j, high)
        # The row that sets each limit, or -1 where it is the variable's own.
        self._sources = np.full((2, n), -1)
        for source, new, old, limit in zip(self._sources, (low, high), columns, self._limits):
            sets = (new == limit[j]) & (new != old[j])
            source[j[sets]] = i[sets]
        self._rows = kept = np.setdiff1d(np.arange(m), i)
        rest = matrix.take(kept, np.arange(n))
        self._highs = Highs(rest, np.zeros(n), self._limits, (rows[0][kept], rows[1][kept]))

    def propose(self, costs: Array) -> Proposal | None:
        """An optimal basis of the program as it was; nothing if there seems to be none."""
        self._highs.set_costs(costs)
        ending = self._highs.run()
        masks = ending.basis(self._limits)
        if masks is None or ending.dual_ray is not None or ending.primal_ray is not None:
            return None
        (m, n), (columns, tight, at_upper) = self._shape, masks
        sources = np.where(at_upper, self._sources[1], self._sources[0])
        held = ~columns & (sources >= 0)
        basic = np.append(columns | held, np.ones(m, bool))
        basic[n + self._rows[tight]] = basic[n + sources[held]] = False
        return proposal(basic, at_upper & ~held, n, None, None)
