"""The tactic that closes a case by a refutation of its premises."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from functools import cache, partial
from math import comb

from exact.polynomials.positivity.facts import Refutation
from exact.polynomials.positivity.search import BUDGETS, Goal
from proofs.claims.cells import Cells
from proofs.claims.nonlinear.leaves import ByAlgebra
from proofs.claims.nonlinear.premises import Premises
from proofs.claims.nonlinear.relaxations import Relaxation, weakest

MOST_MOMENTS = 600


class Algebra:
    """The attempts to refute the premises of some facts. More effort only adds to their work."""

    def __init__(self, cells: Cells) -> None:
        self.cells = cells
        self._leaf: ByAlgebra | None = None
        self._premises = cache(partial(Premises, cells))
        self._goals: dict[Hashable, _Goals] = {}
        self._efforts: set[int] = set()

    def closing_leaf(self, effort: int, has_witnesses: bool) -> ByAlgebra | None:
        """Premises that contradict each other, with the proof."""
        if self._leaf is None and effort not in self._efforts:
            self._efforts.add(effort)
            relaxations = self._relaxations(effort, has_witnesses)
            self._leaf = next(filter(None, (self._attempt(x, effort) for x in relaxations)), None)
        return self._leaf

    def _attempt(self, relaxation: Relaxation, effort: int) -> ByAlgebra | None:
        key = relaxation.premises.degree, *relaxation.chosen
        return self._goals.setdefault(key, _Goals(relaxation)).leaf(effort)

    def _relaxations(self, effort: int, has_witnesses: bool) -> Iterator[Relaxation]:
        """Those that a floating search does not solve, the smallest first."""
        cells, rounds = self.cells, 1 + effort
        bare = Relaxation(self._premises(cells.degree), [])
        if not bare.seems_solvable(rounds):
            yield bare
        if not has_witnesses:
            return
        degrees = [cells.degree, cells.degree + 1] if cells.names and effort else [cells.degree]
        for degree in degrees:
            premises, products = self._premises(degree), comb(len(cells.names) + degree, degree)
            if len(premises.witnesses) * len(cells) * products > MOST_MOMENTS:
                return
            is_promising = False
            for relaxation in _with_witnesses(premises, effort):
                is_promising = True
                yield relaxation
            if is_promising:
                return


def _with_witnesses(premises: Premises, effort: int) -> Iterator[Relaxation]:
    """With one witness, with as few options as will do, and with all of them."""
    rounds = 1 + effort
    singles = (Relaxation(premises, [x]) for x in reversed(premises.witnesses))
    single = next((x for x in singles if not x.seems_solvable(rounds)), None)
    if single:
        yield single
    if len(premises.optional) < 2 or (single and not effort):
        return
    whole = Relaxation(premises, premises.optional)
    if not whole.seems_solvable(rounds):
        smallest = weakest(whole, premises.optional, rounds)
        if not single or smallest.chosen != single.chosen:
            yield smallest
        if effort and smallest is not whole:
            yield whole


class _Goals:
    """The systems of a relaxation, in the order in which they promise a proof."""

    def __init__(self, relaxation: Relaxation) -> None:
        self._relaxation, self._budgets_tried = relaxation, 0
        self._systems = [relaxation.in_moments, relaxation.in_terms]
        if _has_defining_equations(relaxation.premises.cells):
            self._systems.reverse()
        cells = relaxation.premises.cells
        if relaxation.chosen and cells.names and len(cells) > 1:
            self._systems.insert(0, relaxation.linear_in_moments)
        self._goals: list[Goal] = []

    def leaf(self, effort: int) -> ByAlgebra | None:
        """Try the budgets up to that of this effort."""
        for budget in BUDGETS[self._budgets_tried : effort + 1]:
            self._budgets_tried += 1
            if proof := self._refutation(budget):
                return ByAlgebra(self._relaxation, proof)
        return None

    def _refutation(self, budget: int) -> Refutation | None:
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
