"""Proofs and counterexamples as the checker reads them; see docs/certificate-format.md."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from exact.core.certificates import Certificate
from exact.core.errors import Undecided
from proofs import checker
from proofs.claims.polynomials import Polynomial
from proofs.claims.steps import Closed, Fact, Lemma, Proof
from proofs.claims.syntax import Claim
from proofs.claims.translation import Term, Translation, tables_of
from proofs.claims.worlds import Values, World


def certify_proof(translation: Translation, proof: Proof) -> Certificate:
    writer = _ProofWriter(translation)
    evidence = {"events": translation.events, "cases": writer.case(proof, [])}
    added = [translation.terms[k] for k in writer.numbers if k >= translation.stated]
    terms = [*map(_added_term, added)]
    return _checked("proved", translation.claim, evidence | ({"terms": terms} if terms else {}))


def certify_world(claim: Claim, world: World) -> Certificate:
    points = [[Fraction(x, sum(point)) for x in point] for point in world.points]
    model: dict[str, Any] = {"vertices": points}
    if world.mobius:
        total = sum(mass for _, mass in world.mobius)
        masses = [
            (_vector([k in outcomes for k in range(world.size)]), Fraction(mass, total))
            for outcomes, mass in world.mobius
        ]
        model = {"mobius": masses, "member": points[0]}
    values = {name: _vector(row) for name, row in world.values.items()}
    evidence = {"size": world.size, "values": values} if values else {"size": world.size}
    return _checked("refuted", claim, evidence | model)


def _checked(kind: str, claim: Claim, evidence: dict[str, Any]) -> Certificate:
    """No verdict is given on the prover's word alone."""
    stated = {"kind": kind, "models": claim.models, "statement": claim.statement}
    certificate = Certificate(stated, evidence)
    try:
        checker.check(certificate.to_json())
    except checker.Rejected as complaint:
        raise Undecided(f"the checker did not accept the evidence: {complaint}") from None
    return certificate


def _added_term(term: Term) -> list[Any]:
    tables = {names: _vector(x) for names, x in tables_of(term.gamble, term.size).items()}
    return [term.kind, tables.pop(()), *tables.items()]


def _vector(values: Values) -> list[Fraction]:
    return [*map(Fraction, values)]


class _ProofWriter:
    """Numbers the facts along each branch, and the added terms that the proof turns out to use."""

    def __init__(self, translation: Translation) -> None:
        self.numbers = {k: k for k in range(translation.stated)}

    def number(self, term: int) -> int:
        return self.numbers.setdefault(term, len(self.numbers))

    def polynomial(self, polynomial: Polynomial) -> list[Any]:
        return [[x, *map(self.number, monomial)] for monomial, x in polynomial.items()]

    def case(self, proof: Proof, facts: Sequence[Fact]) -> dict[str, Any]:
        if not isinstance(proof, Closed):
            holds, fails = sorted(proof.cases, key=lambda fact: fact.is_strict)
            return {
                "cut": self.polynomial(holds.polynomial),
                "holds": self.case(proof.cases[holds], [*facts, holds]),
                "fails": self.case(proof.cases[fails], [*facts, fails]),
            }
        if not proof.summands:
            return {}
        places = {fact: k for k, fact in enumerate([*facts, *proof.lemmas])}
        return ({"member": [*map(self.number, proof.member)]} if proof.member else {}) | {
            "lemmas": [self.lemma(lemma, facts) for lemma in proof.lemmas],
            "sum": [
                {"weight": self.polynomial(weight), "facts": [places[x] for x in factors]}
                for weight, factors in proof.summands
            ],
        }

    def lemma(self, lemma: Lemma, facts: Sequence[Fact]) -> dict[str, Any]:
        data: dict[str, Any] = {"inequality": self.polynomial(lemma.polynomial)}
        if lemma.gain is not None:
            data["gain"] = self.number(lemma.gain)
        elif lemma.attaining is not None:
            data["attaining"] = [*map(self.number, lemma.attaining)]
        if lemma.stakes:
            data["stakes"] = [(facts.index(fact), stakes) for fact, stakes in lemma.stakes]
        return data
