"""The tactic that closes a case by a refutation of its premises."""

from __future__ import annotations

from collections.abc import Iterator
from math import comb

from exact.polynomials.positivity.facts import Refutation
from exact.polynomials.positivity.search import BUDGETS, Goal
from proofs.claims.cells import Cells
from proofs.claims.nonlinear.leaves import ByAlgebra
from proofs.claims.nonlinear.premises import Premises
from proofs.claims.nonlinear.relaxations import Relaxation, weakest

MOST_MOMENTS = 600


def closing_leaf(cells: Cells, effort: int, has_witnesses: bool) -> ByAlgebra | None:
    """Premises of the case that contradict each other, with the proof."""
    for relaxation in _relaxations(cells, effort, has_witnesses):
        goals = _Goals(relaxation)
        for budget in BUDGETS[: effort + 1]:
            if proof := goals.refutation(budget):
                return ByAlgebra(relaxation, proof)
    return None


class _Goals:
    """The systems of a relaxation, in the order in which they promise a proof."""

    def __init__(self, relaxation: Relaxation) -> None:
        self._systems = [relaxation.in_moments, relaxation.in_terms]
        if _has_defining_equations(relaxation.premises.cells):
            self._systems.reverse()
        cells = relaxation.premises.cells
        if relaxation.chosen and cells.names and len(cells) > 1:
            self._systems.insert(0, relaxation.linear_in_moments)
        self._goals: list[Goal] = []

    def refutation(self, budget: int) -> Refutation | None:
        for place, system in enumerate(self._systems):
            if place == len(self._goals):
                self._goals.append(Goal(system()))
            if proof := self._goals[place].refutation(budget):
                return proof
        return None


def _has_defining_equations(cells: Cells) -> bool:
    """Whether there are nonlinear equations, all like P(A and B) == P(A)*P(B)."""
    equations = [x for x in cells.facts if x.polynomial.degree > 1 and x.opposite() in cells.facts]
    return bool(equations) and all(fact.polynomial.linear_part() for fact in equations)


def _relaxations(cells: Cells, effort: int, has_witnesses: bool) -> Iterator[Relaxation]:
    """Those that a floating search does not solve, the smallest first."""
    rounds = 1 + effort
    premises = Premises(cells, cells.degree)
    if not (bare := Relaxation(premises, [])).seems_solvable(rounds):
        yield bare
    degrees = [cells.degree, cells.degree + 1] if cells.names and effort else [cells.degree]
    for degree in degrees if has_witnesses else ():
        premises = Premises(cells, degree)
        moments = len(premises.witnesses) * len(cells) * comb(len(cells.names) + degree, degree)
        if moments > MOST_MOMENTS:
            return
        whole = Relaxation(premises, premises.optional)
        singles = (Relaxation(premises, [x]) for x in reversed(premises.witnesses))
        single = next((x for x in singles if not x.seems_solvable(rounds)), None)
        if single:
            yield single
        if (
            len(premises.optional) > 1
            and (effort or not single)
            and not whole.seems_solvable(rounds)
        ):
            smallest = weakest(whole, premises.optional, rounds)
            if not single or smallest.chosen != single.chosen:
                yield smallest
            if effort and smallest is not whole:
                yield whole
            return
        if single:
            return
