"""A proof in words: for each case, the few inequalities that add up to a contradiction."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from exact.core.display import (
    MOST_SHOWN,
    Block,
    Inline,
    Items,
    Math,
    Paragraph,
    abridged,
    counted,
    joined,
    plain,
)
from proofs.claims.notation import MEMBER, PRODUCT, SUM, WITNESS, Notation, balanced, formula
from proofs.claims.polynomials import ONE, Polynomial, terms_in
from proofs.claims.steps import Closed, Fact, Lemma, Proof, Summand, leaves
from proofs.claims.syntax import EXTENDED, Tree
from proofs.claims.translation import Formula, Translation, tables_of

TIMES = Math(" × ", r"\;\times\;")


def explanation(translation: Translation, proof: Proof) -> Iterator[Block]:
    cases = [leaf for leaf in leaves(proof) if leaf.summands]
    if not cases:
        yield Paragraph("It holds by logic and algebra alone, whatever values its terms have.")
    elif len(cases) > 1:
        yield Paragraph(["A counterexample would be in one of ", counted(len(cases), "case"), "."])
    for number, case in enumerate(cases[:MOST_SHOWN], start=1):
        opening = ["In case ", number] if len(cases) > 1 else "In a counterexample"
        yield from _Explainer(translation, case).blocks(opening)
    if len(cases) > MOST_SHOWN:
        yield Paragraph("The certificate has the other cases.")


class _Explainer:
    def __init__(self, translation: Translation, case: Closed) -> None:
        self.translation, self.case = translation, case
        self.notation = Notation(translation)
        self.has_products = any(summand.expanded().degree > 1 for summand in case.summands)
        self.equations = {-lemma.polynomial for lemma in case.spare}
        self.equations |= {x.polynomial for x in case.uses if Fact(-x.polynomial) in case.uses}

    def blocks(self, opening: Inline) -> Iterator[Block]:
        attained = joined((formula(self.notation.term(k)) for k in self.case.member), " and ")
        choice = [", with ", MEMBER, " a member that attains ", attained, ","] if attained else ""
        yield Paragraph([opening, choice, " these would hold:"])
        summands = [summand for summand in self.case.summands if summand.factors]
        yield Items([self._line(summand) for summand in summands])
        shown = {factor.polynomial for summand in summands for factor in summand.factors}
        others = [x for x in self.case.uses if not {x.polynomial, -x.polynomial} & shown]
        if others:
            facts = sorted(
                formula(self.notation.pointwise(x.polynomial, self._relation(x))) for x in others
            )
            yield Paragraph(["They rest on ", joined(facts), "."])
        total = Polynomial.sum(summand.expanded() for summand in summands)
        absurd = self.notation.comparison(total, ">=" if total else ">")
        yield Paragraph(["They add up to ", formula(absurd), ", which is absurd."])

    def _line(self, summand: Summand) -> Inline:
        weight, factors = summand
        is_single = weight == ONE and len(factors) == 1
        parts = [formula(self._inequality(x), 0 if is_single else SUM) for x in factors]
        if weight != ONE:
            parts.insert(0, formula(self.notation.polynomial(weight), PRODUCT))
        reasons = {plain(reason): reason for reason in map(self._reason, factors)}
        return [joined(parts, TIMES), ", ", joined(reasons.values(), "; ")]

    def _inequality(self, fact: Fact | Lemma) -> object:
        return self.notation.comparison(fact.polynomial, self._relation(fact))

    def _relation(self, fact: Fact | Lemma) -> str:
        if isinstance(fact, Fact) and fact.is_strict:
            return ">"
        return "==" if fact.polynomial in self.equations else ">="

    def _reason(self, fact: Fact | Lemma) -> Inline:
        translation = self.translation
        if isinstance(fact, Lemma):
            return self._derivation(fact)
        if _mentions(("and", *translation.hypotheses), fact.comparison):
            return "by hypothesis"
        if _mentions(translation.conclusion, fact.comparison):
            return "as the conclusion fails"
        return "as it is a divisor" if -fact.comparison in translation.divisors else "in this case"

    def _derivation(self, lemma: Lemma) -> Inline:
        terms, numbers = self.translation.terms, terms_in([lemma.polynomial])
        if lemma.gain is not None:
            if lemma.gain in self.case.member:
                return ["by the choice of ", MEMBER]
            is_conditional = terms[lemma.gain].is_conditional
            return ["by Bayes' rule for " if is_conditional else "for the member ", MEMBER]
        if not numbers:
            return "as no outcome is left to carry mass"
        if lemma.attaining is None:
            return "as on each focal set"
        attained = lemma.attaining or [k for k in numbers if terms[k].kind == "P"]
        kind = terms[attained[0]].kind if attained else "lower"
        if len(numbers) == 1 and self.has_products:
            return "by the range of its gamble"
        name = {"P": "E", "lower": WITNESS}.get(kind)
        steps = [self._step(k, name, True) for k in attained if kind != "P"]
        steps += [self._step(k, name, False) for k in numbers if k not in attained]
        if kind == "P":
            opening: Inline = ["by the linearity of ", MEMBER, ", with " * bool(steps)]
        elif kind == "min":
            opening = "as some outcome has "
        else:
            opening = [self._witness(attained), " ", Math(WITNESS, WITNESS), " has "]
        return [opening, joined(abridged(steps, formula)), self._pointwise(lemma)]

    def _witness(self, attained: Sequence[int]) -> str:
        if len(attained) > 1:
            return "as by 2-monotonicity one member"
        if attained and self.translation.terms[attained[0]].is_conditional:
            return "as some conditioned member"
        return "as some member" if attained else "as any member"

    def _step(self, number: int, name: str | None, is_attained: bool) -> Tree:
        """A term beside its gamble's expectation under `name`, or beside the gamble itself."""
        term, sign = self.notation.term(number), self.translation.terms[number].sign
        relation = "==" if is_attained else ">=" if sign > 0 else "<="
        gamble = term[1]
        if name and term[0] in ("min", "max") and self.translation.models == EXTENDED:
            gamble = "*", gamble, self.notation.gamble(self.translation.signs)
        return relation, (name, gamble) if name else gamble, term

    def _pointwise(self, lemma: Lemma) -> Inline:
        """The same inequality among the gambles, unless they just cancel."""
        if not (gamble := self.translation.gamble_of(lemma.polynomial)):
            return ""
        if self.translation.models == EXTENDED:
            return ", and the signed gambles obey the same at each outcome that counts"
        parts = [(x, [t[1] for t in ts]) for x, ts in self.notation.summands(lemma.polynomial)]
        inequality = formula(balanced(parts, self._relation(lemma)))
        is_plain = not gamble.degree and min(tables_of(gamble, self.translation.size)[()]) >= 0
        is_sure = is_plain and lemma.polynomial not in self.equations
        return [", and ", inequality, " everywhere" if is_sure else " at each outcome that counts"]


def _mentions(formula: Formula, comparison: Polynomial) -> bool:
    if isinstance(formula, Polynomial):
        return formula == comparison
    return any(_mentions(part, comparison) for part in formula[1:])
