"""A proof is a tree of cases, with no counterexample left at any leaf."""

from collections.abc import Hashable, Mapping, Sequence

from ..arithmetic import Number, Vector
from ..kinds import checks, load
from ..limits import Rejected, require, spend
from ..reading import Record, item_of, one_of, record, records, sequence
from . import lemmas
from .definitions import implication, primitive, provisos
from .lemmas import Fact
from .polynomials import Polynomial, is_table, scalar
from .sentences import quantified
from .translation import Conjunction, Formula, Translation, denial
from .trees import EVENT, NUMBER, STATEMENT, Language, Tree, joined


@checks("proved")
def check_proof(claim: Record, evidence: Record) -> str:
    """Each of the `hints` is proved in turn, with the help of those before it; then the claim."""
    language = Language.of(claim)
    statement = language.read(claim["statement"], STATEMENT)
    hints: list[Tree] = []
    for hint in records(evidence.get("hints", [])):
        lemma = language.read(hint["statement"], STATEMENT)
        Proof(language, lemma, hint, tuple(hints))
        hints.append(lemma)
    where = f"for every {language.models} model on a finite space"
    if Proof(language, statement, evidence, hints).may_be_undefined:
        where += ", wherever its quotients and conditional terms are defined"
    return f"{quantified(statement)} holds {where}"


class Proof(Translation):
    """The check that a statement holds in every model of a class, wherever it is defined.

    Premises: every leaf of `cases` shows that no counterexample has the facts on the way to it.
    Conclusion: there is no counterexample.
    Why: in any model, each cut's polynomial is at least zero or it is not. So a
    counterexample would have the facts of one leaf.

    The `hints` are statements that have been proved already, for the same class.
    """

    def __init__(
        self, language: Language, statement: Tree, evidence: Record, hints: Sequence[Tree]
    ) -> None:
        self.language = Language(language.models, language.kinds, is_evidence=True)
        events = [self.language.read(x, EVENT) for x in sequence(evidence["events"])]
        super().__init__(language.models, events)
        self.hints, statement = hints, primitive(statement)
        failure, needed = denial(self.statement(statement)), provisos(statement)
        self.counterexample = Conjunction([failure, *map(self.statement, needed)])
        bounds = (x for x in statement.walk() if x.operator in ("lower", "upper"))
        self.may_be_undefined = bool(needed) or any(len(x.operands) > 1 for x in bounds)
        self.fix_conditions([*map(self.indicator, _events_with_mass(statement))])
        if "unknowns" in evidence:
            self.named = [self._named_term(x) for x in sequence(evidence["unknowns"])]
        else:
            for item in sequence(evidence.get("terms", [])):
                self._add_listed_term(sequence(item))
            self.named = range(len(self.terms))
        self._known: dict[Tree, Formula] = {}
        self.close(record(evidence["cases"]), [], {})

    def _named_term(self, data: object) -> int:
        """A tree that is one term, or a predicate, which stands for the term that decides it."""
        is_predicate = type(data) is list and data[:1] in (["desirable"], ["comonotone"])
        tree = primitive(self.language.read(data, STATEMENT if is_predicate else NUMBER))
        polynomial = self.deciding_term(tree) if is_predicate else self.value(tree)[0]
        match list(polynomial):
            case [(int() as k,)] if scalar(polynomial[k,]) == 1:
                return k
        raise Rejected("an unknown is not one term")

    def _add_listed_term(self, item: list[object]) -> None:
        """Without `unknowns`, the terms are those of the statement in order, and then these."""
        kind, values = sequence(item[:2], 2)
        parts: list[tuple[Number, Polynomial]] = [(1, {(): Vector.read(values, self.size)})]
        for names, data in (sequence(part, 2) for part in item[2:]):
            require(all(type(name) is str for name in sequence(names)), "a name is not text")
            monomial = tuple(sorted(map(str, sequence(names))))
            parts.append((1, {monomial: Vector.read(data, self.size)}))
        self.unknown(one_of(kind, "kind of term", "P", "lower"), self.add(*parts), self.one)

    def close(self, case: Record, facts: list[Fact], signs: Mapping[Hashable, int]) -> None:
        """No counterexample has these facts. `signs` says how each cut so far has gone."""
        if "cut" in case:
            p = self.polynomial(case["cut"])
            spend(len(facts))
            for key, sign in ("holds", 1), ("fails", -1):
                fact = Fact(self.add((sign, p)), sign < 0)
                self.close(record(case[key]), [*facts, fact], {**signs, self.key(p): sign})
        elif "sum" in case:
            contradictory_sum(self, case, facts)
        elif "algebra" in case:
            load("claims.moments")
            from .moments import contradictory_premises

            contradictory_premises(self, case, facts)
        else:
            require(self._truth(self._supposed(case), signs) < 0, "a case is left open")

    def _supposed(self, case: Record) -> Formula:
        """What the facts of a leaf contradict by logic alone: an axiom, a hint, or else that the
        claim is defined and false."""
        if "axiom" in case:
            load("claims.axioms")
            from .axioms import instance

            known = instance(self.language, case["axiom"], sequence(case["of"]))
        elif "hint" in case:
            known = item_of(self.hints, case["hint"])
        else:
            return self.counterexample
        if known not in self._known:
            statement = primitive(known)
            if needed := provisos(statement):
                statement = implication(joined("and", needed), statement)
            self._known[known] = self.statement(statement)
        return self._known[known]

    def _truth(self, formula: Formula, signs: Mapping[Hashable, int]) -> int:
        """1 is true, -1 is false and 0 is not known."""
        if isinstance(formula, Conjunction):
            spend(len(formula.parts))
            truth = min(self._truth(part, signs) for part in formula.parts)
            return -truth if formula.is_denied else truth
        if is_table(formula):
            return 1 if self.table(formula)[0] >= 0 else -1
        return signs.get(self.key(formula), 0)


def _events_with_mass(statement: Tree) -> list[Tree]:
    """The events B of the divisors P(B), which cannot be empty where the statement is defined."""
    divisors = [part.operands[1] for part in statement.walk() if part.operator == "/"]
    return [x.operands[0] for x in divisors if x.operator == "P" and x.operands[0].sort == EVENT]


def contradictory_sum(proof: Proof, leaf: Record, facts: list[Fact]) -> None:
    """A leaf with `lemmas` and a `sum`.

    Premises: the summands are weights times products of facts and lemmas, and add up to the zero
    polynomial. Each weight is a positive number, unless one of its factors is zero because its
    opposite is also a fact or a lemma. One summand has a positive weight and only strict factors.
    Conclusion: no model has these facts.
    Why: in such a model no summand would be negative and one would be positive.
    """
    case = lemmas.Case(proof, facts)
    chosen = lemmas.chosen_terms(case, leaf.get("member", []))
    known = facts + [Fact(_lemma(case, data, chosen), False) for data in records(leaf["lemmas"])]
    keys = {proof.key(fact.polynomial) for fact in known}
    parts: list[tuple[Number, Polynomial]] = []
    is_strict = False
    for summand in records(leaf["sum"]):
        factors = [item_of(known, k) for k in sequence(summand["facts"])]
        product = proof.polynomial(summand["weight"])
        if set(product) == {()} and scalar(product[()]) > 0:
            is_strict |= all(factor.is_strict for factor in factors)
        else:
            is_zero = any(proof.key(proof.negated(p)) in keys for p, _ in factors)
            require(is_zero, "a weight is not positive, and its facts are not zero")
        for factor in factors:
            product = proof.times(product, factor.polynomial)
        parts.append((1, product))
    require(is_strict and not proof.add(*parts), "the sum is no contradiction")


def _lemma(case: lemmas.Case, data: Record, chosen: set[int]) -> Polynomial:
    if "gain" in data:
        return lemmas.gain(case, data, chosen)
    return lemmas.attained(case, data) if "attaining" in data else lemmas.on_focal_sets(case, data)
