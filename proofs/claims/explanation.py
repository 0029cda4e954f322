"""A proof in words: for each case, the few inequalities that add up to a contradiction."""

from __future__ import annotations

from collections.abc import Iterator

from exact.core.display import MOST_SHOWN, Block, Inline, Items, Math, Paragraph, counted, joined
from proofs.claims.notation import MEMBER, Notation, formula
from proofs.claims.polynomials import ONE, Polynomial
from proofs.claims.steps import Closed, Fact, Lemma, Proof, Summand, leaves
from proofs.claims.translation import Formula, Translation

TIMES = Math(" × ", r"\;\times\;")


def explanation(translation: Translation, proof: Proof) -> Iterator[Block]:
    cases = [leaf for leaf in leaves(proof) if leaf.summands]
    if not cases:
        yield Paragraph("It holds by logic and algebra alone, whatever values its terms have.")
    elif len(cases) > 1:
        yield Paragraph(["A counterexample would be in one of ", counted(len(cases), "case"), "."])
    for number, case in enumerate(cases[:MOST_SHOWN], start=1):
        opening = ["In case ", number] if len(cases) > 1 else "In a counterexample"
        yield Paragraph([opening, " these would hold:"])
        yield from _Explainer(translation, case).blocks()
    if len(cases) > MOST_SHOWN:
        yield Paragraph("The certificate has the other cases.")


class _Explainer:
    def __init__(self, translation: Translation, case: Closed) -> None:
        self.translation, self.case = translation, case
        self.notation = Notation(translation)
        self.equations = {-lemma.polynomial for lemma in case.spare}
        self.equations |= {x.polynomial for x in case.uses if Fact(-x.polynomial) in case.uses}

    def blocks(self) -> Iterator[Block]:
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
        parts = [formula(self._inequality(x), 0 if is_single else 5) for x in factors]
        if weight != ONE:
            parts.insert(0, formula(self.notation.polynomial(weight), 6))
        return [joined(parts, TIMES), ", ", joined(map(self._reason, factors), "; ")]

    def _inequality(self, fact: Fact | Lemma) -> object:
        return self.notation.comparison(fact.polynomial, self._relation(fact))

    def _relation(self, fact: Fact | Lemma) -> str:
        if isinstance(fact, Fact) and fact.is_strict:
            return ">"
        return "==" if fact.polynomial in self.equations else ">="

    def _reason(self, fact: Fact | Lemma) -> Inline:
        translation = self.translation
        if isinstance(fact, Fact):
            if _mentions(("and", *translation.hypotheses), fact.comparison):
                return "by hypothesis"
            if _mentions(translation.conclusion, fact.comparison):
                return "as the conclusion fails"
            return (
                "as it is a divisor" if -fact.comparison in translation.divisors else "in this case"
            )
        if fact.polynomial.degree == 0:
            return "as no outcome is left to carry mass"
        if fact.attaining is None:
            return "as on each focal set"
        kinds = {translation.terms[k].kind for k in fact.attaining}
        if kinds <= {"P"}:
            is_about_member = any(
                translation.terms[k].kind == "P" for k in fact.polynomial.linear_part()
            )
            return ["by the linearity of ", MEMBER] if is_about_member else "as for any member"
        attained = joined((formula(self.notation.term(k)) for k in fact.attaining), " and ")
        if len(fact.attaining) > 1:
            return ["by 2-monotonicity, as one member attains ", attained]
        return [
            "from ",
            "an outcome" if kinds == {"min"} else "a member",
            " that attains ",
            attained,
        ]


def _mentions(formula: Formula, comparison: Polynomial) -> bool:
    if isinstance(formula, Polynomial):
        return formula == comparison
    return any(_mentions(part, comparison) for part in formula[1:])
