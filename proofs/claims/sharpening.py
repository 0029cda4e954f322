"""How much more a proof could show: the best constant, and the hypotheses it can do without."""

from __future__ import annotations

from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple

from exact.core.errors import LimitError, Undecided
from proofs.claims.cases import Cases, Refutation
from proofs.claims.certificates import certify_proof
from proofs.claims.polynomials import ONE, Polynomial
from proofs.claims.programs import Program
from proofs.claims.realisation import atoms_of
from proofs.claims.steps import Closed, Fact, Split
from proofs.claims.syntax import COHERENT, PRECISE, Claim, Tree, combined, provisos

FALSEHOOD = ">", Fraction(0), Fraction(0)
MAX_DOUBTS = 8
"""How many steps may rest on a relaxation; those need not come to an end."""


class BestBound(NamedTuple):
    constant: Fraction
    conclusion: Tree


def is_proved(claim: Claim) -> bool:
    with suppress(TimeoutError, Undecided, LimitError):
        cases = Cases(claim)
        if isinstance(finding := cases.explore(), Closed | Split):
            certify_proof(cases.translation, finding)
            return True
    return False


def is_vacuous(claim: Claim) -> bool:
    """Whether no model satisfies the hypotheses."""
    return is_proved(_denied(claim))


def is_never_defined(claim: Claim) -> bool:
    """Whether hypotheses that can be met leave some quotient or conditional term undefined."""
    if not (zeros := [("==", x, Fraction(0)) for x in provisos(claim.statement)]):
        return False
    total = tuple(x for x in claim.hypotheses if not provisos(x))
    return any(
        is_proved(Claim(hypotheses, combined("or", zeros), claim.models))
        and not is_proved(Claim(hypotheses, FALSEHOOD, claim.models))
        for hypotheses in dict.fromkeys([total, claim.hypotheses])
    )


def unneeded(claim: Claim) -> list[Tree]:
    """Hypotheses that a proved claim can lose all together; the later ones go first."""
    kept = dict(enumerate(claim.hypotheses))
    for place in reversed(range(len(kept))):
        others = {k: hypothesis for k, hypothesis in kept.items() if k != place}
        if is_proved(claim._replace(hypotheses=tuple(others.values()))):
            kept = others
    return [hypothesis for k, hypothesis in enumerate(claim.hypotheses) if k not in kept]


def best_bound(claim: Claim) -> BestBound | None:
    """The conclusion with its constant moved as far as it can go, if it is one inequality.

    The constant is the number added on the right, or on the left if only that side has one.
    """
    if claim.conclusion[0] not in ("<=", ">=", "<", ">") or not claim.names:
        return None
    relation, *sides = claim.conclusion
    moved = 0 if _split(sides[0])[1] and not _split(sides[1])[1] else 1
    rest, fixed = _split(sides[moved])[0], sides[1 - moved]
    sign = 1 if (relation[0] == ">") == (moved == 1) else -1
    gap = "*", Fraction(sign), ("+", fixed, *(("-", part) for part in rest), Fraction(0))
    with suppress(TimeoutError, Undecided, LimitError):
        if found := _infimum(claim, gap):
            constant, is_attained = sign * found[0], found[1]
            sides[moved] = combined("+", rest + [constant] * (bool(constant) or not rest))
            sharpest = relation[0] + "=" * is_attained, *sides
            if is_proved(claim._replace(conclusion=sharpest)):
                return BestBound(constant, sharpest)
    return None


def _denied(claim: Claim) -> Claim:
    return claim._replace(conclusion=("and", claim.conclusion, FALSEHOOD))


def _split(side: Tree) -> tuple[list[Tree], list[Fraction]]:
    parts = side[1:] if isinstance(side, tuple) and side[0] == "+" else [side]
    numbers = [part for part in parts if isinstance(part, Fraction)]
    return [part for part in parts if not isinstance(part, Fraction)], numbers


def _infimum(claim: Claim, gap: Tree) -> tuple[Fraction, bool] | None:
    """The infimum and whether it is attained: go to the bottom of each case that gets lower.

    For a quotient these are the steps of Dinkelbach, On nonlinear fractional programming.
    """
    cases = Cases(_denied(claim))
    if any(part.degree > 1 for part in cases.translation.value(("min", gap))):
        return None
    if not isinstance(finding := cases.explore(), Refutation):
        return None
    least, is_exact = Fraction(finding.world.evaluate(("min", gap), claim.models)), True
    doubts = 0
    while True:
        cases = Cases(claim._replace(conclusion=(">=", gap, least)))
        if not isinstance(finding := cases.explore(), Refutation):
            break
        excess, bottom = cases.translation.value(("min", ("+", gap, -least)))
        facts = finding.facts
        if not any(cases.translation.terms[k].is_conditional for k in excess.linear_part()):
            facts = cases.unconditional(facts)
        *_, (program, _) = cases.programs_of([*facts, *_minima(cases, finding)])
        is_exact = _is_exact(program, facts)
        doubts += not is_exact
        point = program.lowest(excess)
        if point is None or doubts > MAX_DOUBTS or not (scale := program.value_at(point, bottom)):
            return None
        least += program.value_at(point, excess) / scale
    attempt = Cases(claim._replace(conclusion=(">", gap, least))).explore()
    is_attained = isinstance(attempt, Refutation)
    return (least, is_attained) if finding and (is_attained or is_exact) else None


def _minima(cases: Cases, refutation: Refutation) -> list[Fact]:
    """Facts that keep the minima over events at their values in this world."""
    atoms, facts = atoms_of(refutation.world, cases.translation.events), []
    for k, term in enumerate(cases.translation.terms):
        if term.kind == "min" and term.is_on_events:
            difference = Polynomial.unknown(k) - ONE * min(term.tables[()][a] for a in atoms)
            facts += [Fact(difference), Fact(-difference)]
    return facts


def _is_exact(program: Program, facts: tuple[Fact, ...]) -> bool:
    """Whether every point of the program at which the strict facts hold is a real model."""
    terms, translation = [program.terms[k] for k in program.seen], program.translation
    if any(x.polynomial.degree > 1 for x in facts):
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
    is_mixed = translation.models in (COHERENT, PRECISE) and is_uniform and not has_minimum
    return translation.size == 1 or is_mixed
