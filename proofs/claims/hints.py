"""Hints: lemmas that a user offers, which are proved before they are used."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from exact.core.errors import InputError
from proofs.claims.case import Refutation
from proofs.claims.certificates import Theorem
from proofs.claims.claim import Claim
from proofs.claims.nodes import Call, Node
from proofs.claims.notation import source


class Hint(NamedTuple):
    """A statement, with its `theorem` if it was proved from the claim's hypotheses."""

    statement: Node
    theorem: Theorem | None
    is_refuted: bool

    @staticmethod
    def of(statement: Node, finding: Theorem | Refutation | None) -> Hint:
        """A hint, after the attempt to prove it."""
        theorem = finding if isinstance(finding, Theorem) else None
        return Hint(statement, theorem, isinstance(finding, Refutation))


def usable(hints: Sequence[Hint], claim: Claim) -> list[Node]:
    """What has been proved, and has no condition that might be empty where the claim is defined."""
    proved = (hint.theorem.statement for hint in hints if hint.theorem)
    return [statement for statement in proved if not _foreign_terms(statement, claim)]


def require_same_conditions(statement: Node, claim: Claim) -> None:
    """Refuse a hint that could never be used."""
    for term in _foreign_terms(statement, claim):
        raise InputError(
            f"the hint has {source(term)}, but the claim has no such term with that condition"
        )


def _foreign_terms(statement: Node, claim: Claim) -> list[Call]:
    natural = {term.given for term in claim.terms} | {None}
    regular = {term.given for term in claim.terms if term.name.startswith("regular")}
    return [
        term
        for term in statement.walk()
        if isinstance(term, Call) and term.name.endswith(("lower", "upper"))
        if term.given not in (regular if term.name.startswith("regular") else natural)
    ]
