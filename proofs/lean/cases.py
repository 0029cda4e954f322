"""A proved claim: suppose that it fails, and close each case of its certificate."""

from collections.abc import Sequence

from proofs.checker.claims import axioms
from proofs.checker.claims.lemmas import Fact
from proofs.checker.claims.proofs import Proof
from proofs.checker.claims.trees import NUMBER, STATEMENT, Language, Tree
from proofs.checker.reading import Record, record, records, sequence

from .algebra import contradictory_premises
from .lemmas import Case, contradictory_sum
from .logic import Logic, Signs, Verdict
from .meaning import BY_CASES, Meaning, placeholders
from .script import Script, restated
from .source import NotExported, Theorem, position
from .statements import (
    Printer,
    hypotheses,
    mentions_member,
    names_in,
    require_class,
    universal,
)
from .terms import Terms
from .witnesses import Witnesses

CONDITIONING = {
    "Bayes' rule": ("bayes_rule", "natural"),
    "vacuity": ("vacuity", "natural"),
    "regular Bayes rule": ("regular_bayes_rule", "regular"),
    "regular price": ("regular_price", "regular"),
    "regular extension": ("regular_extension", "regular"),
}
"""For each of these axioms, its theorem in `Axioms.lean` and its rule of conditioning."""


def proved(claim: Record, evidence: Record) -> Theorem:
    """Each hint is proved in turn, and then the claim."""
    language = Language.of(claim)
    require_class(language.models)
    hints: list[Tree] = []
    lines = []
    for k, hint in enumerate(records(evidence.get("hints", []))):
        lemma = language.read(hint["statement"], STATEMENT)
        stated = " ".join(universal(language.models, lemma).split("\n  "))
        lines.append(f"have hint{k} : {stated} := by")
        lines += [f"  {line}" for line in Cases(language, lemma, hint, tuple(hints)).tactics()]
        hints.append(lemma)
    statement = language.read(claim["statement"], STATEMENT)
    lines += Cases(language, statement, evidence, hints).tactics()
    return Theorem("Claims", [], universal(language.models, statement), lines)


class Cases:
    """The proof of one statement. It has names of its own, so none of the user's can clash."""

    def __init__(
        self, language: Language, statement: Tree, evidence: Record, hints: Sequence[Tree]
    ) -> None:
        self.statement, self.evidence, self.hints = statement, evidence, hints
        self.proof, self.script = Proof(language, statement, evidence, hints), Script()
        self.names = {name: self.script.fresh("u") for name in names_in(statement)}
        self.supposed = {item: self.script.fresh("given") for item in hypotheses(statement)}
        self.printer = Printer(language.models, self.names)
        self.terms = Terms(self.proof, self.printer, self.script)
        self.witnesses = Witnesses(self.terms, self.supposed)
        self.meaning = Meaning(self.witnesses)

    def tactics(self) -> list[str]:
        """The whole proof."""
        self._close(record(self.evidence["cases"]), [], [], {})
        names = " ".join([*self.names.values(), *self.supposed.values()])
        if self.terms.is_precise:
            opening = [f"intro K _ n P mass {names}", "have credal := only_credal mass"]
            opening.append("have member : only P P := rfl")
        elif mentions_member(self.statement):
            opening = [f"intro K _ n M credal P member {names}", "have mass := credal.1.1 P member"]
        else:
            opening = [f"intro K _ n M credal {names}"]
            opening.append("obtain ⟨P, member, _⟩ := credal.1.2 fun _ => 0")
            opening.append("have mass := credal.1.1 P member")
        opening.append("obtain ⟨o⟩ := some_outcome mass")
        opening.append("refine Classical.byContradiction fun failure => ?_")
        return [*opening, *self.script.lines()]

    def _close(self, case: Record, facts: list[Fact], names: list[str], signs: Signs) -> None:
        if "cut" in case:
            self._cut(case, facts, names, signs)
        elif "sum" in case:
            contradictory_sum(Case(self.witnesses, facts, names), case)
        elif "algebra" in case:
            contradictory_premises(Case(self.witnesses, facts, names), case)
        else:
            self.script.steps.append(f"exact {self._by_logic(case, Logic(self.meaning, signs))}")

    def _cut(self, case: Record, facts: list[Fact], names: list[str], signs: Signs) -> None:
        proof, script = self.proof, self.script
        p, name = proof.polynomial(case["cut"]), script.fresh("h")
        cut = f"(Is.cut Γ {self.terms.formula(p)})"
        script.steps.append(f"refine {cut}.elim (fun {name} => ?_) fun {name} => ?_")
        holds = {**signs, proof.key(p): Verdict(True, name)}
        self._close(record(case["holds"]), [*facts, Fact(p, False)], [*names, name], holds)
        opposite = proof.negated(p)
        name = script.here(restated(name, "pos", self.terms.formula(opposite)))
        fails = {**signs, proof.key(p): Verdict(False, name)}
        self._close(record(case["fails"]), [*facts, Fact(opposite, True)], [*names, name], fails)

    def _by_logic(self, case: Record, logic: Logic) -> str:
        """The cuts make the claim true, or else make something false that is known."""
        if "axiom" in case:
            known = [self._axiom(str(case["axiom"]), sequence(case["of"]))]
        elif "hint" in case:
            known = [self._hint(position(case["hint"]))]
        else:
            verdict = logic.verdict(self.statement)
            if verdict and verdict.is_true:
                return f"failure {verdict.proof}"
            known = [(x.tree, name) for x, name in self.supposed.items() if x.kind == "statement"]
        for statement, name in known:
            verdict = logic.verdict(statement)
            if verdict and not verdict.is_true:
                return f"absurd {name} {verdict.proof}"
        raise NotExported("a case of the proof is closed by a rule that is not exported")

    def _axiom(self, name: str, data: list[object]) -> tuple[Tree, str]:
        """The instance of an axiom, and its proof."""
        language, printer = self.proof.language, self.printer
        statement = axioms.instance(language, name, data)
        parts = language.operands(data, axioms.AXIOMS[name].signature)
        values = [f"({printer.value(part)})" for part in parts]
        gambles = [f"(fun ω : Fin n => ({value} : K))" for value in values]
        if name in ("least", "greatest"):
            reals, general, quantifier = placeholders(len(parts), NUMBER)
            law = general.proposition(axioms.AXIOMS[name].statement(*reals))
            fact = f"({BY_CASES} : {quantifier}, {law}) {' '.join(values)}"
        elif name in ("level set", "strict level set", "nested level sets"):
            fact = " ".join([name.replace(" ", "_"), *gambles[:2], *values[2:]])
        elif name == "variance envelope":
            supposed = " ".join(map(self.witnesses.given, ["variances", "convex"]))
            fact = f"variance_envelope {gambles[0]} credal {supposed}"
        elif name in CONDITIONING:
            theorem, rule = CONDITIONING[name]
            operands = [gambles[0], printer.event(parts[1]), *values[2:]]
            fact = f"{theorem} {' '.join(operands)} credal {self.meaning.attains(rule, parts[1])}"
            if name == "vacuity" and parts[0].sort == NUMBER:
                fact = f"fun h => {fact} ⟨h.1, fun _ => h.2⟩"
        else:
            raise NotExported(f"the proof uses the axiom '{name}', which is not exported")
        return statement, self.script.always(fact, printer.proposition(statement))

    def _hint(self, k: int) -> tuple[Tree, str]:
        """A hint, at the claim's own model and names."""
        hint = self.hints[k]
        if not set(hypotheses(hint)) <= set(self.supposed):
            raise NotExported("a lemma of the proof may be undefined where the claim is defined")
        model = "P mass" if self.terms.is_precise else "M credal"
        member = ["P member"] if mentions_member(hint) and not self.terms.is_precise else []
        names = map(self.printer.name, names_in(hint))
        arguments = [model, *member, *names, *(self.supposed[x] for x in hypotheses(hint))]
        return hint, self.script.always(f"hint{k} K n {' '.join(arguments)}")
