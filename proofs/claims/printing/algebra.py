"""A nonlinear proof in words: which identity to print, and why its premises hold.

A refutation multiplies out to g*M + R = 0, where g denies the goal, and M and R are sums of
products of what is known. So -g*M = R, and that is the goal if M is positive. Only if no such
identity is found does the proof go by contradiction, or keep the certificate's cases and lemmas.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence

from exact.polynomials.positivity.facts import Antisymmetry, Fact, Refutation, Split, Square
from proofs.claims import nodes, steps
from proofs.claims.nodes import Comparison, Node
from proofs.claims.nonlinear.leaves import ByAlgebra
from proofs.claims.notation import CONVERSE
from proofs.claims.polynomials import ONE, Monomial, Polynomial, terms_in
from proofs.claims.printing.arguments import Argument, Goal, Link
from proofs.claims.printing.assumptions import EXCHANGEABILITY, Assumptions
from proofs.claims.printing.expansions import Expansion, is_quotient
from proofs.claims.printing.ideals import fewest
from proofs.claims.printing.inequalities import identity, write_chain, write_proof
from proofs.claims.printing.meanings import PRIME
from proofs.claims.printing.parts import case_label
from proofs.claims.printing.pointwise import gathered
from proofs.claims.printing.shortening import Shortener
from proofs.claims.printing.sums import Kind, Premise, divided, multiplied
from proofs.claims.printing.typesetting import width
from proofs.claims.printing.wording import NOUGHT

ENTRIES_A_CASE = 10_000

_VACUITY = "Natural extension is vacuous given an event of lower probability 0, so "
_POSITIVE = "the left side is positive."
_POSITIVE_FACTORS = "the masses add up to 1 and each has a positive factor."


def write_algebra(argument: Argument, leaf: ByAlgebra, goal: Goal | None) -> None:
    """Write the proof of a goal or, if there is none, that the suppositions are contradictory."""
    _Writer(argument, leaf, goal).write(leaf.proof, ())
    printed = (x for assertion in argument.assertions for x in assertion.statement.walk())
    names = {x.name for x in printed if isinstance(x, nodes.Call)}
    if any(PRIME in name for name in names):
        argument.say("A prime marks another, independent draw.")
    if "mean" in names:
        argument.say("A mean given an event of probability 0 is any number.")


class _Writer:
    def __init__(self, argument: Argument, leaf: ByAlgebra, goal: Goal | None) -> None:
        self.argument, self.goal, self.denial = argument, goal, goal.refuted if goal else None
        self.known = Assumptions(argument, leaf, self.denial)
        self.premises, self.symbols = self.known.premises, self.known.symbols
        self.emptying = self.known.cells.emptying
        self.stated: set[Fact | steps.Fact | Comparison | int] = set()
        """What has been said, and holds in the present case. A number is that of a premise."""

    def write(self, proof: Refutation, case: tuple[int, ...]) -> None:
        """The best proof that is found within a case, which has these numbers."""
        if self.goal and self.denial not in self.emptying:
            # The premises of one case may well be enough for all.
            cases = [x for _, x in proof.cases] if isinstance(proof, Split) and not case else []
            if any(self._forwards(x, self.goal) for x in [proof, *cases[:1]]):
                return
        usable, offered = self.known.usable(proof), self.known.multiplied_out(proof)
        shortener = Shortener(self.argument, self.premises, usable, NOUGHT, offered[1])
        if total := shortener.contradiction(self.known.partitions()):
            self._state(total, self._needed(self.premises.node(total), usable))
            self._contradict(total)
        elif isinstance(proof, Split):
            self._by_cases(proof, case)
        else:
            expansion, total = offered
            if self.premises.relation(total) != ">":
                expansion = Expansion(lambda fact: True)
                total = self.known.in_premises(expansion, expansion.derivation(proof)[0])
            self._assume_denial(self.known.facts_behind(proof))
            self._derive(expansion, total)
            self._contradict(total)

    def _forwards(self, proof: Refutation, goal: Goal) -> bool:
        premises, argument = self.premises, self.argument
        denied = argument.premise(premises, goal.refuted)
        k = next((k for k in terms_in([denied]) if premises[k].facts), None)
        if k is None:
            return False
        expansion, total = self.known.multiplied_out(proof)
        multiples = Polynomial((m, x) for m, x in total.items() if k in m)
        multiplier, rest = divided(multiples, Counter([k])), total - multiples
        common = premises.positive_factor(multiplier + rest)
        multiplier, rest = divided(multiplier, common), divided(rest, common)
        usable = [j for j in self.known.usable(proof) if goal.refuted not in premises[j].facts]
        target = self.argument.notation.polynomial(goal.excess)
        offered = [m for m in rest if {*m} <= {*usable}]
        every = [*usable, *self.known.squares(proof, target)]
        shortener = Shortener(argument, premises, every, target, offered)
        found = shortener.forwards(is_strict=not goal.refuted.is_strict)
        is_forwards = self._is_in_case(proof) and self._is_forwards(expansion, multiplier, rest)
        hides_nothing = all(x.degree == 1 and not x.reason for x in expansion.equations)
        if found and is_forwards and hides_nothing:
            is_shorter = self._width(*found) <= self._width(multiplier, rest)
            found = found if is_shorter else None
        if found:
            multiplier, rest = found
            residue = premises.node(multiplier) * target - premises.node(rest)
            self._state(multiplier + rest, self._needed(residue, usable))
            rest = Polynomial((m, x) for m, x in rest.items() if not self._is_attained(m))
        elif is_forwards:
            self._derive(expansion, multiplier + rest)
        else:
            return False
        write_proof(argument, goal, premises, gathered(argument, premises, rest), multiplier)
        return True

    def _width(self, *sums: Polynomial) -> float:
        return sum(width(self.premises.node(x)) for x in sums)

    def _is_in_case(self, proof: Refutation) -> bool:
        """Whether a refutation supposes no more than the present case does."""
        facts = (x for x in proof.assumptions if isinstance(x, Fact))
        return all(x in self.known.sources or x in self.known.signs for x in facts)

    def _is_attained(self, product: Monomial) -> bool:
        """Whether a product is zero just because a term is an expectation."""
        pairs = [{term, value} for term, value, _ in self.argument.attained]
        return any({self.premises[k].greater, self.premises[k].lesser} in pairs for k in product)

    def _is_forwards(self, expansion: Expansion, multiplier: Polynomial, rest: Polynomial) -> bool:
        """Whether the certificate's own identity has the denial only as a factor."""
        behind = [x for k in terms_in([multiplier, rest]) for x in self.premises[k].facts]
        behind += [x for equation in expansion.equations for x in self.known.facts_behind(equation)]
        is_positive = self.premises.relation(multiplier) == ">"
        is_enough = is_positive and self.denial is not None and self.denial.is_strict
        if not multiplier or self.denial in behind:
            return False
        return is_enough or self.premises.relation(rest) == ">"

    def _by_cases(self, proof: Split, case: tuple[int, ...]) -> None:
        argument = self.argument
        cases = [(sign, x) for sign, x in proof.cases if not self.known.is_routine(x, sign)]
        for place, (sign, refutation) in enumerate(cases, start=1):
            before = [*argument.suppositions], [*argument.equations], {*self.stated}
            value = self.symbols.polynomial(sign.polynomial)
            statement = [Comparison(value, NOUGHT, sign.relation)]
            if isinstance(value, nodes.Negative):
                statement = [Comparison(value.operand, NOUGHT, CONVERSE[sign.relation])]
            argument.entries_left = max(argument.entries_left, ENTRIES_A_CASE)
            if len(cases) > 1:
                argument.display()
                argument.suppose(statement, case_label((*argument.case, *case, place)))
            else:
                argument.suppose(statement, "The laws of probability leave only the case ")
            self.known.signs.append(sign)
            self.write(refutation, (*case, place) if len(cases) > 1 else case)
            self.known.signs.pop()
            argument.suppositions, argument.equations, self.stated = before
        argument.is_equation = False
        argument.conclusion = self.goal.statement if self.goal else None

    def _assume_denial(self, behind: Sequence[steps.Fact]) -> None:
        """Suppose that the goal fails, if that is among these facts and has not been supposed."""
        if self.denial in [*behind, *self.emptying] and self.denial not in self.stated:
            self.stated.add(self.denial)
            statement = self.argument.statements([self.denial])
            self.argument.suppose(statement, "Assume, for a contradiction, that ")

    def _contradict(self, total: Polynomial) -> None:
        argument, premises = self.argument, self.premises
        is_strict = premises.relation(total) == ">"
        total = gathered(argument, premises, total) if is_strict else total
        counts = Counter(k for monomial in total for k in monomial)
        alone = [k for k in total.linear_part() if counts[k] == 1 and premises.is_strict((k,))]
        if alone:
            greater, lesser, *_ = premises[alone[-1]]
            rest = total * (1 / total[alone[-1],]) - Polynomial.unknown(alone[-1])
            write_chain(argument, premises, rest, (lesser, greater), ascends=True)
        elif total.degree:
            argument.say("Multiplying out,")
            supposed = argument.suppositions
            if not argument.equations and not self.emptying:  # it holds in every model
                argument.suppositions = []
            argument.chain(premises.node(total * (1 / total.content())), [Link("==", NOUGHT)])
            argument.suppositions = supposed
            argument.say("This is impossible, as ", _POSITIVE if is_strict else _POSITIVE_FACTORS)
        if alone or not total.degree:
            argument.say("This is a contradiction.")
        if self.goal and self.denial in self.stated:
            argument.suppositions.pop()
            argument.say("Hence ", self.goal.statement, ".")

    def _needed(self, residue: Node, usable: Iterable[int]) -> list[int]:
        """Few of the linear equations, by which a number is zero."""
        premises, argument = self.premises, self.argument
        candidates = [k for k in dict.fromkeys(usable) if premises.is_zero((k,))]
        attained = [term - value for term, value, _ in argument.attained]
        needed = fewest(
            argument.meaning, residue, [premises[k].excess for k in candidates], attained
        )
        return [candidates[place] for place in needed]

    def _state(self, total: Polynomial, equations: Sequence[int] = ()) -> None:
        """Say why each premise of a sum holds, unless that is plain, and note some equations."""
        argument = self.argument
        numbers = [
            k for k in dict.fromkeys([*equations, *terms_in([total])]) if k not in self.stated
        ]
        premises = [self.premises[k] for k in numbers]
        facts = [*self.emptying, *(x for premise in premises for x in premise.facts)]
        self._assume_denial(facts)
        halves = [x.opposite() for y in premises if y.relation == "==" for x in y.facts[:1]]
        argument.recall([x for x in facts if x not in self.stated], halves, with_hypotheses=True)
        if vacuities := [x for x in self.known.vacuities(facts) if x not in self.stated]:
            argument.say(_VACUITY, argument.all_of(vacuities), " everywhere.")
        self.stated.update([*numbers, *facts, *vacuities])
        argument.equations += [self.premises[k].excess for k in equations]
        if any(x.reason == EXCHANGEABILITY for x in premises):
            argument.say("By exchangeability, permuting the events changes no probability.")
        bounds = [x for x in premises if x.kind == Kind.BOUND and not _is_plain(x)]
        reasons = [x.reason for x in bounds]
        for place, reason in enumerate(reasons):
            if reason not in reasons[:place]:
                own = [Comparison(*x[:3]) for x in bounds if x.reason == reason]
                first, *others = reason if isinstance(reason, list) else [reason]
                argument.state([str(first)[0].upper() + str(first)[1:], others, ","], own)

    def _derive(self, expansion: Expansion, total: Polynomial) -> None:
        """As `_state`, for a sum from the certificate, after the lemmas that it needs."""
        numbers = terms_in([total])
        lemmas = [x for x in expansion.premises if x.reason and not isinstance(x.reason, Square)]
        lemmas = [x for x in lemmas if {*terms_in([self.known.unknown(x)])} <= {*numbers}]
        derived = [x for x in expansion.equations if x.reason]
        given = [x for x in expansion.equations if not x.reason]
        halves = [x for x in self.known.sources if any(x in y.assumptions for y in derived)]
        unknowns = terms_in([*map(self.known.unknown, [*given, *halves]), *self.known.symmetries()])
        equations = [
            k
            for k in unknowns
            if self.premises.is_zero((k,)) and not self.known.is_exchange(self.premises[k])
            if not self.argument.are_equal(self.premises[k].excess, NOUGHT)
        ]
        self._state(Polynomial(), equations)
        for fact in [*derived, *lemmas]:
            self._prove(fact)
        self._state(total)

    def _prove(self, fact: Fact) -> None:
        """A derived fact, from the identities that its reason gives."""
        argument, value = self.argument, self.symbols.polynomial(fact.polynomial)
        if fact in self.stated:
            return
        self.stated.add(fact)
        if fact.is_equation and fact.degree > 0 and argument.are_equal(value, NOUGHT):
            return
        given = terms_in(self.known.unknown(x) for x in self.known.sources if x in fact.assumptions)
        for k in (k for k in given if self.premises[k].relation == fact.relation):
            if argument.is_zero(value - self.premises[k].excess):
                self._state(Polynomial.unknown(k))
                return
        sides = [*fact.reason] if isinstance(fact.reason, Antisymmetry) else [fact]
        for side in sides:
            expansion = Expansion(is_quotient)
            top, bottom = (self.known.in_premises(expansion, x) for x in expansion.derivation(side))
            self._derive(expansion, top + bottom)
            if bottom == ONE and len(top) == top.degree == 1 and self._is_stated_as(top, side):
                continue
            factors = [self.premises.node(bottom), self.symbols.polynomial(side.polynomial)]
            left = multiplied(*factors)
            argument.say("Then")
            argument.chain(left, identity(left, self.premises, top))
        if fact.is_equation:
            argument.equations.append(value)
        if (len(sides) > 1 or bottom != ONE) and fact.degree > 0:
            argument.say("So ", Comparison(value, NOUGHT, fact.relation), ".")

    def _is_stated_as(self, premise: Polynomial, fact: Fact) -> bool:
        """Whether a fact is no more than a multiple of a premise."""
        value = self.symbols.polynomial(fact.polynomial)
        return self.argument.is_zero(value - self.premises.node(premise))


def _is_plain(bound: Premise) -> bool:
    """Whether it only compares a term with an expectation, which needs no words."""
    return isinstance(bound.greater, nodes.Call) and isinstance(bound.lesser, nodes.Call)
