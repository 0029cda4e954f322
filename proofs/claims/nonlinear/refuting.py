"""The search for a counterexample in floating point, which then becomes exact."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from math import lcm
from random import Random

import numpy as np

from exact.core.errors import Undecided
from exact.polynomials.positivity.rounding import Exact, exact_solution
from polyhedra.errors import giving_up_on
from proofs.claims.cells import Cells
from proofs.claims.nonlinear.irrational import IrrationalCounterexample
from proofs.claims.nonlinear.sketches import Sketch, evaluated
from proofs.claims.worlds import World

ATTEMPTS = (0, 1, 8, 110, 330)
"""Each level of effort tries the random shapes from one of these numbers to the next.

Most false claims fail in the first shape, and a true one pays for all that come before its proof.
"""
MISSES = 4
"""It gives up sooner if so many floating solutions, times the effort, lead to no fractions."""
MOST_OUTCOMES = 64
SIMPLE, RETRIES = 200, 4
"""If a world takes larger numbers than this to write, so many more shapes are tried."""


class Search:
    """Looks for a model with the facts of a case. It is seeded, so it always runs the same way."""

    def __init__(self, cells: Cells, effort: int) -> None:
        self.cells, self.effort = cells, effort
        self.irrational: IrrationalCounterexample | None = None
        """The first counterexample met that is not in fractions."""
        self._misses = 0

    def world(self) -> World | None:
        """A counterexample in fractions."""
        for attempt in range(ATTEMPTS[self.effort], ATTEMPTS[self.effort + 1]):
            if first := next(self._worlds(attempt), None):
                return self._simpler(first, attempt)
            if self._misses > MISSES * (1 + self.effort):
                break
        return None

    def _simpler(self, best: World, attempt: int) -> World:
        others = (x for later in range(attempt, attempt + RETRIES) for x in self._worlds(later))
        while _height(best) > SIMPLE and (other := next(others, None)):
            best = min(best, other, key=_height)
        return best

    def _worlds(self, attempt: int) -> Iterator[World]:
        random = Random(attempt)
        outcomes = _outcomes(self.cells, attempt, random)
        sketch = Sketch(self.cells, outcomes, random, allows_null=attempt % 4 == 3)
        for numbers in self._solutions(sketch, 10 ** -random.uniform(0.7, 3.5 + self.effort)):
            fractions = [x for x in numbers if isinstance(x, Fraction)]
            if len(fractions) < len(numbers):
                self.irrational = self.irrational or _confirmed(sketch, numbers)
                continue
            world = _world(sketch, fractions)
            if world.refutes(self.cells.translation.claim):
                yield world

    def _solutions(self, sketch: Sketch, margin: float) -> Iterator[Sequence[Exact]]:
        start = sketch.start()
        for problem in sketch.problems(start):
            point = problem.solve(start, margin, np.ones(len(start), bool), steps=100)
            if point is not None and problem.is_credible(point):
                self._misses += 1
                roundings = (exact_solution(problem, point, margin, x) for x in sketch.orders())
                yield from filter(None, roundings)
                return


def _world(sketch: Sketch, numbers: Sequence[Fraction]) -> World:
    members = sketch.members[:1] if sketch.mobius else sketch.members
    return World.of(
        {name: evaluated(row, numbers) for name, row in sketch.rows().items()},
        [evaluated(member, numbers) for member in members],
        zip(sketch.mobius, evaluated(sketch.mobius.values(), numbers)),
    )


def _confirmed(sketch: Sketch, numbers: Sequence[Exact]) -> IrrationalCounterexample | None:
    if sketch.cells.translation.models.name not in ("coherent", "precise"):
        return None
    with giving_up_on(Undecided):
        return IrrationalCounterexample(sketch, numbers)
    return None


def _outcomes(cells: Cells, attempt: int, random: Random) -> list[int]:
    """The cell of each outcome: all cells once, or a few of them with some repeated."""
    count, terms = len(cells), cells.terms.values()
    needs_empty_cells = any(term.kind in ("min", "comonotone") for term in terms)
    if cells.names:
        size = random.randint(2, min(max(count + 1, 4), 3 + attempt // 2))
    elif attempt % 5 == 4 or (needs_empty_cells and attempt % 2):
        size = random.randint(min(2, count), count + 1)
    else:
        size = min(count, MOST_OUTCOMES)
    if cells.translation.models.is_two_monotone:
        # A capacity has a parameter for each event, and a vertex for each order of the outcomes.
        is_on_events = all(term.is_on_events or term.kind == "real" for term in terms)
        size = min(size, 5 if is_on_events else 4)
    chosen = random.sample(range(count), min(size, count, MOST_OUTCOMES))
    return sorted(chosen + random.choices(range(count), k=max(size - count, 0)))


def _height(world: World) -> int:
    """The greatest whole number that it takes to write a world."""
    totals = [*map(sum, world.points), sum(abs(mass) for _, mass in world.mobius)]
    for row in world.values.values():
        totals += [lcm(*(x.denominator for x in row)), *(abs(x.numerator) for x in row)]
    return max(totals)
