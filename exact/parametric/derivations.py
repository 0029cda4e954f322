"""A task's results on all the cells of a box, as a formula with its proof."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from functools import cached_property, partial

from exact.core.errors import ExactError, Undecided
from exact.parametric.algebra import Box, Polynomial
from exact.parametric.cells.cell import Cell
from exact.parametric.cells.partitions import Task, leaves, partition, whole
from exact.parametric.evidence import written_steps
from exact.parametric.formulas import (
    Branch,
    Condition,
    Formula,
    Quotient,
    any_of,
)
from exact.parametric.linear import Projection
from exact.parametric.pieces import Pieces, Segment
from exact.parametric.piecewise import branches, segments_of
from exact.parametric.verification import Reading, Verified, agrees, compared, simplified
from exact.parametric.witnesses import Value
from exact.polynomials.algebraic import as_fraction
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
        self._decided = [leaf for leaf in self.leaves if leaf.result is not None]
        if not self._decided:
            check_time()

    @classmethod
    def of_truth(cls, box: Box, task: Callable[[Cell], bool]) -> Derivation:
        """The derivation that has a value just where the task says yes."""
        return cls(box, task, lambda holds: (box.zero, box.one) if holds else None)

    @property
    def has_value(self) -> bool:
        """Whether some cell has a value, or may have one."""
        return not self.is_complete or any(self._read(leaf.result) for leaf in self.leaves)

    @property
    def needs_layers(self) -> bool:
        """Whether natural extension may set an assessment aside that regular extension uses."""
        values = (leaf.result for leaf in self.leaves if isinstance(leaf.result, Value))
        return not self.is_complete or any(value.layers for value in values)

    @property
    def formula(self) -> Formula:
        """The shortest formula that was verified. In a sole parameter, it goes piece by piece."""
        return self._verified.formula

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
        return written_steps(self.steps, self._verified.comparisons)

    @cached_property
    def _verified(self) -> Verified:
        if self.box.size > 1 or not self.is_complete:
            return simplified(self.box, self.steps, self._read)
        formula = branches(self.box, self.pieces())
        comparisons = compared(self._decided, formula, self._read)
        if not all(leaf.result for steps in comparisons.values() for leaf in leaves(steps)):
            check_time()
            raise ExactError("a formula holds on each of its pieces, yet that was not shown")
        return Verified(formula, comparisons)


def prevision(result: object) -> tuple[Polynomial, Polynomial] | None:
    """The reading of what a `Problem` settles."""
    return result.stakes[1:] if isinstance(result, Value) else None


def region_of(solution: Derivation | Projection) -> Condition:
    """Where a solution that is 0 or has no value is the former."""
    if not solution.is_complete:
        check_time()
        raise Undecided("the region was not settled on some part of the parameters' box")
    return any_of(branch.condition for branch in solution.formula)


def point_outside(box: Box, condition: Condition) -> list[Fraction] | None:
    """A rational point of the box at which a condition fails, if one is found."""
    one = box.one, box.one
    task = partial(agrees, [Branch(Quotient(*one), condition)], one)
    for leaf in leaves(partition(whole(box), task)):
        if leaf.result is False and not leaf.cell.minimal_polynomial:
            return list(map(as_fraction, leaf.cell.sample))
    return None
