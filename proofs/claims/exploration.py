"""The tree of cases, which grows only where a linear program leaves room for a counterexample."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import count
from typing import NamedTuple, TypeAlias

from exact.core.errors import Undecided
from polyhedra.progress import progress
from proofs.claims.case import GUESSES, Assumption, Case, Cut, Refutation, Solution, Solver
from proofs.claims.claim import Claim
from proofs.claims.instances import meanings
from proofs.claims.nodes import Node
from proofs.claims.prospects import Prospect, prospect, urgency
from proofs.claims.steps import ByLogic, Closed, Fact, Proof, Split
from proofs.claims.tactics import TACTICS
from proofs.claims.translation import Formula, Known, Translation

MAX_DEPTH = 250
EFFORTS = range(4)
OPEN_CASES = 12
"""One open case rules out a proof. So many more are tried for a counterexample, at each effort."""

Finding: TypeAlias = Proof | Refutation | None


class Requirement(NamedTuple):
    """A formula that holds in a counterexample: something `known`, or else that the claim fails."""

    known: Known | None
    formula: Formula


class Branch(NamedTuple):
    """The way to a case."""

    facts: tuple[Fact, ...]
    known: tuple[Known, ...]
    unmet: tuple[Requirement, ...]
    """What a counterexample must obey, and the facts so far may not yet imply."""
    guesses: int
    has_assumed: bool = False
    solution: Solution | None = None
    """That of an earlier case on the way, if it meets the later facts too."""

    def with_fact(self, fact: Fact) -> Branch:
        """The way to one of the two cases of a cut."""
        solution = self.solution
        if solution and fact.polynomial.degree == 1:
            solution = solution if solution.program.is_met(solution.point, fact) else None
        return self._replace(facts=(*self.facts, fact), solution=solution)


class Exploration:
    """Looks for a counterexample case by case, and so finds one, a proof, or neither."""

    def __init__(self, claim: Claim, hints: Sequence[Node] = ()) -> None:
        self.claim, self.translation = claim, Translation(claim, hints)
        self.solver = Solver(self.translation)
        self.open_case: tuple[Fact, ...] | None = None
        """The facts of the first case that the latest attempt could not settle."""
        self.current_case: tuple[Fact, ...] = ()
        self.effort = 0
        self._proofs: dict[tuple[Fact, ...], Proof] = {}
        self._clashes: dict[tuple[Fact, ...], Proof] = {}
        """Facts that cannot hold together, in the order in which their leaf met them."""
        self._solutions: dict[tuple[Fact, ...], Solution | Closed] = {}

    def proof(self, most: int) -> Proof | None:
        """One that takes no more than this effort. A counterexample only ends the search sooner."""
        for effort in range(most + 1):
            if finding := self.attempt(effort, refutes=effort < most):
                return None if isinstance(finding, Refutation) else finding
        return None

    def attempt(self, effort: int, proves: bool = True, refutes: bool = True) -> Finding:
        """Go through the cases that are still open. The effort is spent only on what is wanted."""
        self.effort, self.open_case, self._refutes = effort, None if proves else (), refutes
        self._patience = OPEN_CASES * (1 + effort) if refutes else 1
        self._steps = progress(count(), "cases")
        known: tuple[Known, ...] = (*self.translation.hints, *meanings(self.translation))
        try:
            unmet = Requirement(None, self.translation.counterexample), *self._requirements(known)
            finding = self._explore(Branch((), known, unmet, GUESSES))
        finally:
            del self._steps  # which takes the progress bar away
        if finding is None and self.solver.reserve:
            return Refutation(self.solver.reserve)
        return finding

    def _explore(self, branch: Branch) -> Finding:
        if branch.facts in self._proofs:
            return self._proofs[branch.facts]
        if self._patience <= 0:
            return None
        next(self._steps)
        self.current_case = branch.facts
        finding = self._advance(branch)
        if finding and not isinstance(finding, Refutation):
            self._proofs[branch.facts] = finding
            if not isinstance(finding, Split | ByLogic):
                self._clashes[tuple(x for x in branch.facts if x in finding.uses)] = finding
        return finding

    def _advance(self, branch: Branch) -> Finding:
        facts = frozenset(branch.facts)
        prospects = ((x, prospect(x.formula, True, facts)) for x in branch.unmet)
        unmet = [(x, found) for x, found in prospects if not found.is_met]
        source, (ways, needed, obstacles) = min(
            ((x.known, found) for x, found in unmet),
            key=lambda item: urgency(item[1]),
            default=(None, Prospect(1)),
        )
        if not ways:
            return ByLogic(obstacles, source)
        branch = branch._replace(unmet=tuple(x for x, _ in unmet))
        if needed and (ways == 1 or branch.solution):
            return self._split(branch, needed)
        solution = self._solution(branch.facts)
        if not isinstance(solution, Solution):
            return solution
        if needed:
            return self._split(branch._replace(solution=solution), needed)
        return self._settle(branch._replace(solution=None), solution)

    def _solution(self, facts: tuple[Fact, ...]) -> Solution | Proof:
        """Of the linear facts, unless they have none or some earlier leaf closes this case too."""
        present = frozenset(facts)
        for clash, leaf in self._clashes.items():
            # The checker takes the facts that exclude atoms in turn, so their order matters.
            if leaf.uses <= present and tuple(x for x in facts if x in leaf.uses) == clash:
                return leaf
        if facts not in self._solutions:
            self._solutions[facts] = self.solver.solve(facts)
        return self._solutions[facts]

    def _requirements(self, known: Iterable[Known]) -> tuple[Requirement, ...]:
        return tuple(Requirement(x, self.translation.formula_of(x)) for x in known)

    def _split(self, branch: Branch, fact: Fact) -> Finding:
        if len(branch.facts) >= MAX_DEPTH:
            raise Undecided(f"the cases are nested more than {MAX_DEPTH} deep")
        proofs = {}
        for side in fact, fact.negation():
            finding = self._explore(branch.with_fact(side))
            if isinstance(finding, Refutation) or (finding and side not in finding.uses):
                return finding  # a proof that does without the fact serves for both cases
            if finding:
                proofs[side] = finding
        if len(proofs) < 2:
            return None
        return Split(frozenset().union(*(x.uses - {side} for side, x in proofs.items())), proofs)

    def _settle(self, branch: Branch, solution: Solution) -> Finding:
        """These facts make the claim false, and their linear program has a point."""
        facts, known, _, guesses, has_assumed, _ = branch
        is_provable = self.open_case is None
        aims = is_provable, self._refutes
        case = Case(self.solver, facts, solution, known, has_assumed, self.effort, guesses, *aims)
        for tactic in TACTICS:
            move = tactic(case)
            if isinstance(move, Cut):
                left = guesses - 1 if move.is_guess else guesses
                return self._split(branch._replace(guesses=left), move.fact)
            if isinstance(move, Assumption):
                unmet = self._requirements(move.axioms)
                return self._explore(Branch(facts, (*known, *move.axioms), unmet, guesses, True))
            if move is not None:
                return move
        if is_provable:
            self.open_case = facts
        self._patience -= 1
        return None
