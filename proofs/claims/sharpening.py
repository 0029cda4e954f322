"""How much more a proof could show: the best constant, and the hypotheses it can do without."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from exact.core.errors import LimitError, Undecided
from proofs.claims import nodes
from proofs.claims.case import Refutation
from proofs.claims.certificates import Theorem, certify_proof
from proofs.claims.claim import Claim, provisos
from proofs.claims.exploration import Exploration
from proofs.claims.nodes import Comparison, Node, Number, call, number
from proofs.claims.polynomials import ONE, Polynomial
from proofs.claims.programs import Program
from proofs.claims.realisation import atoms_of
from proofs.claims.steps import Fact
from proofs.claims.translation import Translation

FALSEHOOD = Comparison(number(0), number(0), ">")
MAX_RELAXED_STEPS = 8
"""How many steps may rest on a relaxation; those need not come to an end."""


class BestBound(NamedTuple):
    """The sharpest constant, and the conclusion that has it."""

    constant: Fraction
    conclusion: Node


def is_proved(claim: Claim, effort: int = 0) -> bool:
    """Whether a checked proof is found with no more than this effort, and in time."""
    with suppress(Undecided, LimitError):
        exploration = Exploration(claim)
        if proof := exploration.proof(effort):
            certify_proof(Theorem(exploration.translation, proof))
            return True
    return False


def is_vacuous(claim: Claim, effort: int) -> bool:
    """Whether no model satisfies the hypotheses."""
    return bool(claim.hypotheses) and is_proved(_denied(claim), effort)


def is_never_defined(claim: Claim) -> bool:
    """Whether hypotheses that can be met leave some quotient or conditional term undefined."""
    total = tuple(x for x in claim.hypotheses if not provisos(x))
    for hypotheses in dict.fromkeys([total, claim.hypotheses]):
        granted = {x for hypothesis in hypotheses for x in provisos(hypothesis)}
        doubtful = [x for x in provisos(claim.statement) if x not in granted]
        zeros = [Comparison(x, number(0), "==") for x in doubtful]
        if zeros and is_proved(Claim(hypotheses, nodes.Or.of(zeros), claim.models)):
            return not is_proved(Claim(hypotheses, FALSEHOOD, claim.models))
    return False


def unneeded(claim: Claim, effort: int) -> list[Node]:
    """Hypotheses that a proved claim can lose all together; the later ones go first."""
    kept = dict(enumerate(claim.hypotheses))
    for place in reversed(range(len(kept))):
        others = {k: hypothesis for k, hypothesis in kept.items() if k != place}
        if is_proved(replace(claim, hypotheses=tuple(others.values())), effort):
            kept = others
    return [hypothesis for k, hypothesis in enumerate(claim.hypotheses) if k not in kept]


def best_bound(claim: Claim) -> BestBound | None:
    """The conclusion with its constant moved as far as it can go, if it is one inequality.

    The constant is the number added on the right, or on the left if only that side has one.
    """
    conclusion = claim.conclusion
    if not isinstance(conclusion, Comparison) or conclusion.relation == "==" or not claim.names:
        return None
    sides, direction = [*conclusion.children], conclusion.relation[0]
    moved = 0 if _has_constant(sides[0]) and not _has_constant(sides[1]) else 1
    rest = [part for part in _summands(sides[moved]) if not isinstance(part, Number)]
    sign = 1 if (direction == ">") == (moved == 1) else -1
    gap = number(sign) * nodes.Sum.of([sides[1 - moved], *(-part for part in rest)])
    with suppress(Undecided, LimitError):
        if found := _infimum(claim, gap):
            constant, is_attained = sign * found[0], found[1]
            sides[moved] = nodes.Sum.of([*rest, Number(constant)] if constant or not rest else rest)
            sharpest = Comparison(sides[0], sides[1], f"{direction}=" if is_attained else direction)
            if is_proved(replace(claim, conclusion=sharpest)):
                return BestBound(constant, sharpest)
    return None


def _denied(claim: Claim) -> Claim:
    """The claim that its hypotheses are never met, where the whole of it is defined."""
    return replace(claim, conclusion=nodes.And((claim.conclusion, FALSEHOOD)))


def _summands(side: Node) -> tuple[Node, ...]:
    return side.operands if isinstance(side, nodes.Sum) else (side,)


def _has_constant(side: Node) -> bool:
    return any(isinstance(part, Number) for part in _summands(side))


def _infimum(claim: Claim, gap: Node) -> tuple[Fraction, bool] | None:
    """The infimum and whether it is attained: go to the bottom of each case that gets lower.

    For a quotient these are the steps of Dinkelbach, On nonlinear fractional programming.
    """

    def at_least(bound: Fraction, relation: str = ">=") -> Exploration:
        exploration = Exploration(
            replace(claim, conclusion=Comparison(gap, Number(bound), relation))
        )
        exploration.solver.may_sample = False  # a step needs the facts of its counterexample's case
        return exploration

    exploration = Exploration(_denied(claim))
    if any(part.degree > 1 for part in exploration.translation.value(call("min", gap))):
        return None
    finding = exploration.attempt(0)
    if not isinstance(finding, Refutation):
        return None
    least = finding.world.evaluator(claim.models).number(call("min", gap))
    is_exact, relaxed_steps = True, 0
    while True:
        exploration = at_least(least)
        translation, solver = exploration.translation, exploration.solver
        finding = exploration.attempt(0)
        if not isinstance(finding, Refutation):
            break
        excess, bottom = translation.value(call("min", gap - Number(least)))
        facts = finding.facts
        if not any(translation.terms[k].is_conditional for k in excess.linear_part()):
            facts = solver.unconditional(facts)
        *_, (program, _) = solver.programs_of([*facts, *_minima(translation, finding)])
        is_exact = _is_exact(program, facts)
        relaxed_steps += 0 if is_exact else 1
        point = program.lowest(excess)
        if (
            point is None
            or relaxed_steps > MAX_RELAXED_STEPS
            or not program.value_at(point, bottom)
        ):
            return None
        least += program.value_at(point, excess) / program.value_at(point, bottom)
    is_attained = isinstance(at_least(least, ">").attempt(0), Refutation)
    return (least, is_attained) if finding and (is_attained or is_exact) else None


def _minima(translation: Translation, refutation: Refutation) -> list[Fact]:
    """Facts that keep the minima over events at their values in this world."""
    atoms, facts = atoms_of(refutation.world, translation), []
    for k, term in enumerate(translation.terms):
        if term.kind == "min" and term.is_on_events:
            difference = Polynomial.unknown(k) - ONE * min(term.tables[()][a] for a in atoms)
            facts += [Fact(difference), Fact(-difference)]
    return facts


def _is_exact(program: Program, facts: tuple[Fact, ...]) -> bool:
    """Whether every point of the program at which the strict facts hold is a real model."""
    terms, translation = program.seen_terms, program.translation
    models = translation.models
    if any(x.polynomial.degree > 1 for x in facts) or translation.level_sets:
        return False
    if not models.has_exact_programs or not all(term.is_linear for term in terms):
        return False
    if any(term.signed.degree > 1 or term.is_conditional for term in terms):
        return False
    if all(term.is_on_events for term in terms):
        return True
    if any(int in map(type, m) for term in terms for m in term.signed):
        return False
    hypotheses = {bound.fact for bound in program.bounds if not bound.fact.is_strict}
    bounded = [program.terms[k] for x in {*facts} - hypotheses for k in x.polynomial.linear_part()]
    is_uniform = all(len(set(x)) == 1 for term in terms for m, x in term.tables.items() if m)
    has_minimum = any(term.kind == "min" for term in bounded)
    is_credal = not models.is_two_monotone and not models.is_signed
    return translation.size == 1 or (is_credal and is_uniform and not has_minimum)
