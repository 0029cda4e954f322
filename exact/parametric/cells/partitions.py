"""Running a task until its results cover a cell."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import islice

from exact.core.errors import OutOfTime
from exact.parametric.algebra import Box
from exact.parametric.cells.cell import Agenda, Cell, Coincidence
from exact.parametric.cells.preparation import prepare
from exact.parametric.cells.steps import Boundaries, Cut, Fact, Leaf, Step
from polyhedra.time_limits import check_time

MOST_SAMPLES, MAX_DEPTH = 12, 100

Task = Callable[[Cell], object]
"""It works at the cell's sample, and returns what holds once the signs that it requires do."""


def whole(box: Box) -> Cell:
    """The box as a cell."""
    cell = Cell(Agenda(box))
    cell.add_sides([Fact(face) for faces in box.faces for face in faces])
    return cell


def partition(start: Cell, task: Task) -> list[Step]:
    """Steps that cover a cell with the task's results. What time does not reach is undecided."""
    agenda = start.agenda
    agenda.cells.append(start)
    while agenda.cells or agenda.boundaries:
        cell = agenda.cells.pop() if agenda.cells else agenda.boundaries.popleft().cell(agenda)
        if cell is not None:
            try:
                check_time()
                cell.steps.append(_last_step(cell, task))
            except OutOfTime:
                cell.steps.append(Leaf(cell))
    return start.steps


def _last_step(cell: Cell, task: Task) -> Step:
    if cell.depth > MAX_DEPTH:
        return Leaf(cell)
    return prepare(cell) or Leaf(cell, _result(cell, task))


def _result(cell: Cell, task: Task) -> object:
    for _ in range(2):  # cuts that were made before a coincidence leave other points
        for point in islice(cell.points(), MOST_SAMPLES):
            if all(side.holds_at(point) for side in cell.inner_sides):
                cell.sample = point
                try:
                    return task(cell)
                except Coincidence:
                    continue
    return None


def flattened(steps: Sequence[Step]) -> Iterator[Step]:
    """The steps, with the cut of each boundary in its place."""
    for step in steps:
        yield from step.steps() if isinstance(step, Boundaries) else [step]


def leaves(steps: Sequence[Step]) -> Iterator[Leaf]:
    """The cells that are not shown to be empty."""
    pending = [steps]
    while pending:
        for step in flattened(pending.pop()):
            if isinstance(step, Cut):
                pending.append(step.other)
            elif isinstance(step, Leaf):
                yield step
