"""A task's results on all the cells of a box, as a formula with its proof."""

from __future__ import annotations

from functools import cached_property

from exact.core.errors import ExactError
from exact.parametric.algebra import Box, Polynomial
from exact.parametric.cells.partitions import Task, leaves, partition, whole
from exact.parametric.evidence import written_steps
from exact.parametric.formulas import (
    Formula,
)
from exact.parametric.pieces import Pieces, Segment
from exact.parametric.piecewise import branches, segments_of
from exact.parametric.verification import Reading, Verified, compared, simplified
from exact.parametric.witnesses import Value
from exact.polynomials.multivariate import univariate
from exact.polynomials.rational_functions import RationalFunction
from polyhedra.time_limits import check_time, share_of_time

SHARE_FOR_CELLS = 0.6
"""Under a time limit, the rest is kept for making a formula of the cells that were settled."""


class Derivation:
    """The results of a task on the whole box, as a formula."""

    def __init__(self, box: Box, task: Task, read: Reading) -> None:
        self.box, self._read = box, read
        with share_of_time(SHARE_FOR_CELLS):
            self.steps = partition(whole(box), task)
        self.leaves = list(leaves(self.steps))
        self.is_complete = all(leaf.result is not None for leaf in self.leaves)
        if all(leaf.result is None for leaf in self.leaves):
            check_time()

    @property
    def has_value(self) -> bool:
        """Whether some cell has a value, or may have one."""
        return not self.is_complete or any(self._read(leaf.result) for leaf in self.leaves)

    @property
    def needs_layers(self) -> bool:
        """Whether natural extension may set an assessment aside that regular extension uses."""
        values = (leaf.result for leaf in self.leaves if isinstance(leaf.result, Value))
        return not self.is_complete or any(value.layers for value in values)

    @cached_property
    def formula(self) -> Formula:
        """The shortest formula that was verified. In a sole parameter, it goes piece by piece."""
        if self.box.size == 1 and self.is_complete:
            return branches(self.box, self.pieces())
        return self._simplified.formula

    @property
    def has_value_throughout(self) -> bool:
        """Whether every cell has a value."""
        return all(self._read(leaf.result) for leaf in self.leaves)

    def pieces(self) -> Pieces:
        """The formula in a sole parameter, if it is complete."""
        found: dict[Segment, RationalFunction] = {}
        for leaf in self.leaves:
            if value := self._read(leaf.result):
                function = RationalFunction.of(*map(univariate, value))
                found |= dict.fromkeys(segments_of(leaf.cell), function)
        return sorted(found.items(), key=lambda piece: piece[0])

    def evidence(self) -> dict[str, object]:
        """The steps that prove the formula."""
        if self.box.size > 1 or not self.is_complete:
            return written_steps(self.steps, self._simplified.comparisons)
        comparisons = compared(self.leaves, self.formula, self._read)
        if not all(leaf.result for steps in comparisons.values() for leaf in leaves(steps)):
            check_time()
            raise ExactError("a formula holds on each of its pieces, yet that was not shown")
        return written_steps(self.steps, comparisons)

    @cached_property
    def _simplified(self) -> Verified:
        return simplified(self.box, self.steps, self._read)


def prevision(result: object) -> tuple[Polynomial, Polynomial] | None:
    """The reading of what a `Problem` settles."""
    return result.stakes[1:] if isinstance(result, Value) else None
