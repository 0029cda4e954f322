"""Proofs that the parts of a statement are what the checker's translation makes of them.

For a gamble that is the fact `Ratio`, for an event `Means`, and for a comparison an equivalence
with the sign of a polynomial; see `Terms.lean`.
"""

from functools import cache, partial, reduce

from proofs.checker.arithmetic import number
from proofs.checker.claims.definitions import primitive
from proofs.checker.claims.polynomials import (
    Polynomial,
    by_terms,
    is_scalar,
    is_table,
    scalar_terms,
)
from proofs.checker.claims.translation import FUNCTIONS
from proofs.checker.claims.trees import EVENT, GAMBLE, NUMBER, Tree, apply, is_term, joined, where

from .formulas import ALL, Event, constant
from .script import added, evidently, multiple, multiplied, restated
from .source import NotExported
from .statements import Hypothesis, Printer, substituted, summands, unfolded
from .witnesses import Witnesses

CONNECTIVES = {
    "and": "conjunction",
    "or": "disjunction",
    "implies": "implication",
    "iff": "equivalence",
}
BY_CASES = "by intros; simp only [abs, greater, lesser, ind]; grind"
"""Proves a statement about the greater and the lesser of arbitrary numbers."""


def placeholders(count: int, sort: str) -> tuple[list[Tree], Printer, str]:
    """Names in increasing order, a printer that has them as numbers, and their quantifier."""
    names = [Tree("name", (), sort, f"x{k:03}") for k in range(count)]
    reals = {Tree("name", (), NUMBER, name.text): name.text for name in names}
    return names, Printer("coherent", reals), f"∀ {' '.join(reals.values())} : K"


def only_term(p: Polynomial) -> int:
    """The number of the term that a polynomial is."""
    [[k]] = p
    return int(k)


class Meaning:
    """Writes these proofs, each once."""

    def __init__(self, witnesses: Witnesses) -> None:
        self.witnesses, self.terms = witnesses, witnesses.terms
        self.proof, self.script = witnesses.proof, witnesses.script
        self.printer = witnesses.terms.printer
        self.ratio, self.means = cache(self._ratio), cache(self._means)
        self._divisors: dict[Tree, tuple[Tree, str]] = {}
        for hypothesis, name in witnesses.supposed.items():
            self._suppose(hypothesis, name)

    def _suppose(self, hypothesis: Hypothesis, name: str) -> None:
        kind, tree = hypothesis
        if kind == "statement" and tree.operator == "not":
            divisor = tree.operands[0].operands[0]
            self._divisors[primitive(divisor)] = divisor, name
            if primitive(divisor).operator == "P" and divisor.operands[0].sort == EVENT:
                self._allow("natural", divisor.operands[0], f"(possible {name})")
        elif kind == "possible":
            self._allow("natural", tree, name)
        elif kind == "attained":
            self._allow("natural", tree, f"(possible_above {name})")
            self._allow("regular", tree, name)

    def _allow(self, rule: str, event: Tree, reason: str) -> None:
        fact = f"(natural_attains credal {reason})" if rule == "natural" else reason
        key = rule, self.proof.key(self.proof.indicator(primitive(event)))
        self.terms.conditions.setdefault(key, partial(self._transferred, rule, event, "mp", fact))

    def _transferred(self, rule: str, event: Tree, way: str, fact: str) -> str:
        attains = f"(fun B => Attains ({rule} {self.terms.model} B))"
        return self.script.always(f"(congrArg {attains} {self._identity(event)}).{way} {fact}")

    def attains(self, rule: str, event: Tree) -> str:
        """That the model, given the event as it is written, attains every bound."""
        fact = self.terms.attains(rule, self.proof.indicator(primitive(event)))
        return self._transferred(rule, event, "mpr", fact)

    def _identity(self, event: Tree) -> str:
        normal = self._normal(event)
        return self.script.always(f"{self.means(event)}.identity {normal}")

    def value(self, tree: Tree) -> tuple[Polynomial, Polynomial]:
        """The checker's numerator and denominator."""
        return self.proof.value(primitive(tree))

    # Events

    def _means(self, event: Tree) -> str:
        operator, parts = event.operator, event.operands
        if operator in CONNECTIVES:
            *others, fact = map(self.means, parts)
            for other in reversed(others):
                fact = f"({other}.{CONNECTIVES[operator]} {fact})"
            return fact
        match operator, parts:
            case "not", [part]:
                return f"{self.means(part)}.negation"
            case ">=", [left, right]:
                return self._level_set(left, right)
            case "<=", [left, right]:
                return self._level_set(right, left)
            case "<", [left, right]:
                return f"{self._level_set(left, right)}.strictly"
            case ">", [left, right]:
                return f"{self._level_set(right, left)}.strictly"
            case "==", [left, right]:
                return f"({self._level_set(left, right)}.equality {self._level_set(right, left)})"
        normal = ALL if operator == "True" else self._normal(event)
        return self.script.always(f"Means.named Γ {normal} {self.printer.event(event)}")

    def _normal(self, event: Tree) -> Event:
        return self.terms.event(self.proof.indicator(primitive(event)))

    def _level_set(self, left: Tree, right: Tree) -> str:
        event = where(left, right)
        normal, reason = self._normal(event), "fun _ => Iff.rfl"
        if primitive(event).is_fixed:
            reason = (
                f"(fixed_level_set Γ {self.terms.formula(self.value(left - right)[0])} {normal})"
            )
        return self.script.always(f"{self.ratio(left - right)}.levelSet {normal} {reason}")

    # Gambles

    def _ratio(self, tree: Tree) -> str:
        """With the checker's numerator and denominator."""
        top, bottom = map(self.terms.formula, self.value(tree))
        positive = restated(multiplied(self._factors(primitive(tree))), "pos", bottom)
        return self.script.always(f"{self._raw(tree)}.reduce {top} {self.script.always(positive)}")

    def _raw(self, tree: Tree) -> str:
        """With any numerator and denominator."""
        if tree.sort == EVENT:
            return f"{self.means(tree)}.indicator"
        match tree.operator, tree.operands:
            case "constant", _:
                return self._plain(str(constant(number(tree.text))), tree)
            case "name", _:
                return self._plain(str(self.terms.formula(self.value(tree)[0])), tree)
            case "-", [part]:
                return f"{self._part(part)}.neg"
            case "+", [first, *_]:
                fact = self._part(first)
                for sign, part in summands(tree):
                    fact = f"({fact}.{'add' if sign == '+' else 'sub'} {self._part(part)})"
                return fact
            case "*", parts:
                return reduce(lambda x, y: f"({x}.mul {y})", map(self._part, parts))
            case "^", [base, exponent]:
                return f"({self._part(base)}.power {exponent.text})"
            case "/", [top, bottom]:
                return f"({self._part(top)}.div {self.ratio(bottom)} {self._nonzero(bottom)})"
            case "abs", [part] if tree.sort == NUMBER:
                return self._raw(apply("max", part, -part))
            case ("abs", _) | ("min" | "max", [_, _, *_]):
                return self._real(tree) if tree.sort == NUMBER else self._choice(tree)
            case "centre", _:
                return self._real(tree)
            case "P" | "E", [gamble]:
                return self._expectation(gamble)
            case "P" | "E" | "var" | "cov", _:
                return self._raw(unfolded(tree))
            case "lower_var" | "upper_var", [gamble]:
                place = self.terms.variable(only_term(self.value(tree)[0])).place
                side = "Lower" if tree.operator == "lower_var" else "Upper"
                attained = self.witnesses.given("variances")
                return f"({self.ratio(gamble)}.of{side}Var {attained} {place} rfl)"
        return self._bound(tree)

    def _part(self, tree: Tree) -> str:
        """Terms come again and again, and quotients grow, so those are reduced."""
        return self.ratio(tree) if is_term(tree) or tree.operator == "/" else self._raw(tree)

    def _plain(self, formula: str, tree: Tree) -> str:
        function = f"(fun ω : Fin n => ({self.printer.value(tree)} : K))"
        return self.script.always(f"Ratio.plain Γ {formula} {function}")

    def _real(self, tree: Tree) -> str:
        """A centre, or the least or greatest of some numbers, is a number of the context."""
        name = "lesser" if tree.operator == "min" else "greater"
        *others, same = (f"({self.ratio(part)}.quotient ω)" for part in tree.operands)
        if tree.operator == "centre":
            same = f"congrArg (centre {self.terms.model}) (funext fun ω => {same})"
        for other in reversed(others):
            same = f"(congr (congrArg {name} {other}) {same})"
        formula = self.terms.formula(self.value(tree)[0])
        function = f"(fun _ : Fin n => ({self.printer.value(tree)} : K))"
        return f"(Ratio.plain Γ {formula} {function} (fun ω => {same}))"

    def _choice(self, tree: Tree) -> str:
        """A pointwise extreme is the sum of its operands, each on the event where it is taken."""
        order = _order_of_choice(tree)
        names, printer, quantifier = placeholders(len(order), GAMBLE)
        place_of = dict(zip(order, names))
        general = apply(tree.operator, *(place_of[k] for k in range(len(order))))
        reals = {name: Tree("name", (), NUMBER, name.text) for name in names}
        sides = (printer.value(substituted(x, reals)) for x in (general, primitive(general)))
        law = self.script.always(f"({BY_CASES} : {quantifier}, {' = '.join(sides)})")
        operands = [tree.operands[k] for k in order]
        choice = self._raw(substituted(primitive(general), dict(zip(names, operands))))
        arguments = " ".join(f"({self.printer.value(part)})" for part in operands)
        return f"({choice}.equally fun ω => {law} {arguments})"

    def _expectation(self, gamble: Tree) -> str:
        """The numbers inside an expectation leave it as factors."""
        proof, top = self.proof, self.value(gamble)[0]
        member = self.witnesses.member
        equations = [member.start]
        for factor, part in by_terms(top).items():
            gain = self.witnesses.gain(member, only_term(proof.unknown("P", part, proof.one)))
            equations.append(multiple(gain, self.terms.formula(proof.monomial(*factor))))
        mean = self.terms.formula(proof.term("P", top, proof.one))
        equation = f"{added(equations)}.derive {member.null} zero"
        return (
            f"({self.ratio(gamble)}.ofExpectation"
            f" ({equation} ({self.terms.formula(top)} ⊖ Formula.fixed {mean})))"
        )

    def _bound(self, tree: Tree) -> str:
        """A least expectation, or the conjugate of one."""
        proof, (gamble, *given) = self.proof, tree.operands
        if tree.operator not in FUNCTIONS:
            raise NotExported(f"the term {tree.operator} is not exported")
        kind, sign = FUNCTIONS[tree.operator]
        if kind == "lower" and self.terms.is_precise and not given:
            return f"({self._expectation(gamble)}.equally fun _ => {tree.operator}_only P _)"
        gamble, conjugate = (gamble, "") if sign > 0 else (-gamble, ".neg")
        top = self.value(gamble)[0]
        if kind == "min" and is_scalar(top):
            return f"({self.ratio(gamble)}.ofConstant){conjugate}"
        condition = proof.indicator(primitive(given[0])) if given else proof.one
        shift = scalar_terms(top)
        k = only_term(proof.add((1, proof.term(kind, top, condition)), (-1, shift)))
        same = "rfl"
        if given:
            same = (
                f"(congrArg ({self.terms.rule(k)} {self.terms.model}) {self._identity(given[0])})"
            )
        if given and not self.terms.is_conditional(k):
            same = f"({same}.trans (natural_certain credal))"
        parts = f"{self.terms.definition(k)} {self.terms.formula(shift)} {same}"
        return f"({self.ratio(gamble)}.ofLower {parts}){conjugate}"

    # Denominators

    def _nonzero(self, divisor: Tree) -> str:
        """The square of the divisor's numerator is positive."""
        top = self.value(divisor)[0]
        if is_table(top):
            return evidently("pos", self.terms.formula(top) * self.terms.formula(top))
        if primitive(divisor) not in self._divisors:
            raise NotExported("the proof divides by a number that the claim does not")
        written, name = self._divisors[primitive(divisor)]
        return self.script.always(f"{self.ratio(written)}.nonzero fun _ => {name}")

    def _factors(self, tree: Tree) -> list[str]:
        """Facts that the factors of a primitive tree's denominator are positive."""
        proof, parts = self.proof, tree.operands
        if is_table(proof.value(tree)[1]):
            return []
        if tree.operator == "/":
            return self._factors(parts[0]) + self._divisor(tree)
        if tree.operator in ("lower_var", "upper_var"):
            return [*self._factors(parts[0]), *self._factors(parts[0])]
        factors = self._factors(parts[0])
        if tree.operator in ("+", "*"):
            for k in range(1, len(parts)):
                bottoms = (proof.value(x)[1] for x in (joined("+", parts[:k]), parts[k]))
                if tree.operator == "*" or len(set(map(proof.key, bottoms))) > 1:
                    factors += self._factors(parts[k])
        return factors

    def _divisor(self, quotient: Tree) -> list[str]:
        """The checker squares a divisor, unless it is a sum of products of terms on events."""
        proof, (dividend, divisor) = self.proof, quotient.operands
        top, square = proof.value(divisor)[0], self._nonzero(divisor)
        if is_table(top):
            return []
        unsquared = proof.times(proof.value(dividend)[1], top)
        if proof.key(unsquared) != proof.key(proof.value(quotient)[1]):
            return [square]
        summed = added(self.witnesses.nonnegative_product(m, x) for m, x in top.items())
        nonnegative = restated(summed, "nonneg", self.terms.formula(top))
        return [self.script.always(f"{square}.factor {nonnegative}")]


def _order_of_choice(tree: Tree) -> list[int]:
    """The places of the operands of a pointwise extreme, as the checker's definition takes them."""
    rest, taken = primitive(tree), []
    for _ in tree.operands[1:]:
        inside, outside = rest.operands
        taken.append(inside.operands[1])
        rest = outside.operands[1]
    taken += [rest] if taken else [primitive(tree.operands[0])]
    places = range(len(tree.operands))
    return sorted(places, key=lambda k: taken.index(primitive(tree.operands[k])))
