"""What to do with a case whose linear program has a solution. The first tactic to answer counts."""

from __future__ import annotations

from collections.abc import Iterator

from polyhedra.bitsets import bitset
from proofs.claims.case import Assumption, Case, Cut, Refutation, Solution, Tactic
from proofs.claims.nonlinear.tactics import (
    close_core,
    close_whole,
    cut_on_conditions,
    search_numerically,
)
from proofs.claims.polynomials import ONE, Polynomial
from proofs.claims.realisation import atoms_at, stray_cells
from proofs.claims.search import small_counterexamples
from proofs.claims.steps import Fact


def realise(case: Case) -> Refutation | None:
    """The solution may stand for a counterexample."""
    if case.has_assumed and not case.is_linear:
        return None  # it has been tried without the axioms, which did not make the program exact
    world = case.solver.realise(case.solution)
    return Refutation(world, case.facts) if world else None


def realise_unconditionally(case: Case) -> Refutation | None:
    """So may a solution in which the conditions have positive lower probability."""
    stronger = case.solver.unconditional(case.facts)
    if stronger == case.facts or case.has_assumed:
        return None
    solution = case.solver.solve(stronger)
    world = case.solver.realise(solution) if isinstance(solution, Solution) else None
    return Refutation(world, case.facts) if world else None


def sample(case: Case) -> Refutation | None:
    """Try a few small models, once for each claim. Most false claims fail in one of them."""
    solver = case.solver
    if not solver.may_sample:
        return None
    solver.may_sample = False
    for world in small_counterexamples(case.claim):
        if solver.is_regular(world):
            return Refutation(world)
    return None


def assume_axioms(case: Case) -> Assumption | None:
    """Bring in the next group of axioms that the class of models has about these terms."""
    if not case.is_provable and not case.is_linear:
        return None  # they help to refute only by making a linear program exact
    for group in case.translation.models.axioms(case):
        new = [x for x in dict.fromkeys(group) if x not in case.known]
        if usable := tuple(filter(case.translation.can_state, new)):
            return Assumption(usable)
    return None


def cut_on_levels(case: Case) -> Cut | None:
    """If the point puts a minimum above an atom that it uses: is that atom empty, or not?"""
    if not case.is_linear:
        return None
    program, point, _ = case.solution
    atoms = atoms_at(*case.solution)
    for k in dict.fromkeys(program.high + program.low):
        term = program.terms[k]
        if term.kind == "min" and term.is_on_events:
            table, supposed = term.tables[()], point[program.column_of(k)]
            least = min(table[a] for a in atoms)
            if levels := {table[a] for a in program.cells if least <= table[a] < supposed}:
                median = sorted(levels)[(len(levels) - 1) // 2]
                return Cut(Fact(Polynomial.unknown(k) - ONE * median, True))
    return None


def guess(case: Case) -> Cut | None:
    """Give the program more to work with: a null event, or a pointwise fact."""
    is_plain = all(term.is_plain for term in case.solution.program.seen_terms)
    if not (case.guesses and case.is_linear and is_plain):
        return None
    unsettled = (fact for fact in _guesses(case) if not case.is_settled(fact))
    return next((Cut(fact, is_guess=True) for fact in unsettled), None)


def _guesses(case: Case) -> Iterator[Fact]:
    translation, (program, point, _) = case.translation, case.solution
    for block in program.blocks:
        head = block.head
        if head.kind != "min" and not head.is_conditional:
            for cell in stray_cells(block, point):
                event = translation.indicator(bitset(program.cells[cell]))
                loss = -event * translation.signs
                sign = -1 if head.kind == "lower" else 1
                yield Fact(translation.unknown(head.kind, loss, sign=sign, label=head.label))
    for k in program.high:
        if program.terms[k].kind == "min" and not program.terms[k].is_on_events:
            yield Fact(Polynomial.unknown(k) - ONE * point[program.column_of(k)])


TACTICS: list[Tactic] = [
    realise,
    realise_unconditionally,
    cut_on_levels,
    sample,
    search_numerically,
    close_core,
    assume_axioms,
    close_whole,
    cut_on_conditions,
    guess,
]
