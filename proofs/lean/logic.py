"""Proofs that a statement is true, or false, by the signs of the cuts on the way to a leaf."""

from collections.abc import Hashable, Mapping, Sequence
from functools import reduce
from typing import NamedTuple

from proofs.checker.claims.definitions import primitive
from proofs.checker.claims.polynomials import Polynomial, is_table
from proofs.checker.claims.trees import NUMBER, Tree, apply

from .meaning import Meaning, only_term
from .script import evidently
from .statements import cycles, is_written_out, unfolded


class Verdict(NamedTuple):
    """A truth value, with a proof of the statement or of its negation."""

    is_true: bool
    proof: str


Signs = Mapping[Hashable, Verdict]
"""For each cut p, by its key: a proof of p >= 0, or else of -p > 0."""


def _negation(x: Verdict | None) -> Verdict | None:
    if x is None:
        return None
    return Verdict(False, f"(not_not_intro {x.proof})") if x.is_true else Verdict(True, x.proof)


def _conjunction(x: Verdict | None, y: Verdict | None) -> Verdict | None:
    for part, side in (x, "left"), (y, "right"):
        if part and not part.is_true:
            return Verdict(False, f"(mt And.{side} {part.proof})")
    return Verdict(True, f"(And.intro {x.proof} {y.proof})") if x and y else None


def _disjunction(x: Verdict | None, y: Verdict | None) -> Verdict | None:
    for part, side in (x, "inl"), (y, "inr"):
        if part and part.is_true:
            return Verdict(True, f"(Or.{side} {part.proof})")
    return Verdict(False, f"(not_or_intro {x.proof} {y.proof})") if x and y else None


def _implication(x: Verdict | None, y: Verdict | None) -> Verdict | None:
    if x and not x.is_true:
        return Verdict(True, f"(Not.elim {x.proof})")
    if y and y.is_true:
        return Verdict(True, f"(fun _ => {y.proof})")
    return Verdict(False, f"(not_imp_of_and_not ⟨{x.proof}, {y.proof}⟩)") if x and y else None


def _equivalence(x: Verdict | None, y: Verdict | None) -> Verdict | None:
    both = _conjunction(_implication(x, y), _implication(y, x))
    return _carried("iff_iff_implies_and_implies", both)


def _carried(equivalence: str, x: Verdict | None) -> Verdict | None:
    """From the right side of an equivalence to its left."""
    if x is None:
        return None
    way = f"{equivalence}.mpr" if x.is_true else f"mt {equivalence}.mp"
    return Verdict(x.is_true, f"({way} {x.proof})")


CONNECTIVES = {
    "and": _conjunction,
    "or": _disjunction,
    "implies": _implication,
    "iff": _equivalence,
}


class Logic:
    """Decides statements at one leaf. The verdict is None if its cuts do not settle it."""

    def __init__(self, meaning: Meaning, signs: Signs) -> None:
        self.meaning, self.signs = meaning, signs
        self.proof, self.terms, self.script = meaning.proof, meaning.terms, meaning.script

    def verdict(self, statement: Tree) -> Verdict | None:
        """Connectives with several operands are grouped to the right, as in Lean."""
        operator, parts = statement.operator, statement.operands
        if is_written_out(statement):
            return self.verdict(unfolded(statement))
        if operator == "not":
            return _negation(self.verdict(parts[0]))
        if operator in CONNECTIVES:
            verdicts = [self.verdict(part) for part in reversed(parts)]
            return reduce(lambda right, left: CONNECTIVES[operator](left, right), verdicts)
        if operator == "exchangeable":
            verdicts = [self._equally_likely(cycle) for cycle in cycles(statement)]
            return reduce(lambda right, left: _conjunction(left, right), reversed(verdicts))
        if operator == "comonotone":
            return self._comonotone(statement)
        return self._comparison(operator, *parts)

    def _comparison(self, relation: str, left: Tree, right: Tree) -> Verdict | None:
        if relation in ("<=", "<"):
            left, right = right, left
        least, opposite = apply("min", left - right), apply("min", right - left)
        is_strict = relation in ("<", ">")
        verdict = self._sign(self.meaning.value(least)[0], is_strict)
        if relation == "==":
            verdict = _conjunction(verdict, self._sign(self.meaning.value(opposite)[0], False))
        if verdict is None:
            return None
        equivalence = f"{self.meaning.ratio(least)}.{'above' if is_strict else 'atLeast'}"
        if relation == "==":
            equivalence = f"(equal_iff {equivalence} {self.meaning.ratio(opposite)}.atLeast)"
        if left.sort == right.sort == NUMBER:
            equivalence = f"of_numbers Γ {equivalence}"
        return _carried(self.script.always(equivalence), verdict)

    def _equally_likely(self, cycle: Sequence[Tree]) -> Verdict | None:
        printer, inequalities = self.meaning.printer, apply("and", *cycle)
        left = f"EquallyLikely {printer.model} {printer.patterns(cycle)}"
        statement = f"{left} ↔ {printer.proposition(inequalities)}"
        equivalence = self.script.always("equally_likely credal.1 _ _", statement)
        return _carried(equivalence, self.verdict(inequalities))

    def _comonotone(self, statement: Tree) -> Verdict | None:
        term = self.proof.deciding_term(primitive(statement))
        first, second = map(self.meaning.ratio, statement.operands)
        place = self.terms.variable(only_term(term)).place
        equivalence = self.script.always(f"{first}.ofComonotone {second} {place} rfl")
        return _carried(equivalence, self._sign(term, is_strict=False))

    def _sign(self, p: Polynomial, is_strict: bool) -> Verdict | None:
        """Whether p >= 0, or p > 0. The second is the failure of the cut -p."""
        proof, formula = self.proof, self.terms.formula
        sign, other_sign = ("pos", "nonneg") if is_strict else ("nonneg", "pos")
        opposite = proof.negated(p)
        if is_table(p):
            value = proof.table(p)[0]
            is_true = value > 0 if is_strict else value >= 0
            fact = evidently(sign, formula(p)) if is_true else evidently(other_sign, -formula(p))
        elif cut := self.signs.get(proof.key(opposite if is_strict else p)):
            is_true, fact = cut.is_true != is_strict, cut.proof
        else:
            return None
        return Verdict(is_true, fact if is_true else f"({fact}.excludes {sign} {formula(p)})")
