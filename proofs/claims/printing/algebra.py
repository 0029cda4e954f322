"""A nonlinear proof in words: which identity to print, and why its premises hold.

A refutation multiplies out to g*M + R = 0, where g denies the goal, and M and R are sums of
products of what is known. So -g*M = R, and that is the goal if M is positive. Only if no such
identity is found does the proof go by contradiction, or keep the certificate's cases and lemmas.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import combinations
from math import prod

from exact.core.display import Inline
from exact.core.errors import LimitError
from exact.polynomials.positivity.facts import Antisymmetry, Fact, Refutation, Split, Square
from proofs.claims import nodes, steps
from proofs.claims.nodes import Comparison, Node, number
from proofs.claims.nonlinear.leaves import ByAlgebra
from proofs.claims.nonlinear.premises import Source
from proofs.claims.notation import CONVERSE
from proofs.claims.polynomials import ONE, Monomial, Polynomial, terms_in
from proofs.claims.printing.arguments import Argument, Goal, Link
from proofs.claims.printing.chains import identity, write_chain, write_proof
from proofs.claims.printing.expansions import Expansion, is_quotient, squares_in
from proofs.claims.printing.ideals import fewest
from proofs.claims.printing.meanings import PRIME, Choice, leaves_of
from proofs.claims.printing.parts import case_label
from proofs.claims.printing.pointwise import gathered
from proofs.claims.printing.shortening import Shortener, evident_premises
from proofs.claims.printing.sums import Kind, Premise, Premises, divided, multiplied
from proofs.claims.printing.symbols import Symbols
from proofs.claims.printing.typesetting import width
from proofs.claims.printing.wording import NOUGHT

_LAWS = "one", "total", "least", "greatest", "mean", "pointwise", "certain", "moments"

MOST_SQUARED, ENTRIES_A_CASE = 6, 10_000

_POSITIVE = "the left side is positive"
_POSITIVE_FACTORS = "the masses add up to 1 and each has a positive factor"

EXCHANGEABILITY = "by exchangeability"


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
        self.argument, self.leaf, self.goal = argument, leaf, goal
        self.notation, self.cells = argument.notation, leaf.relaxation.premises.cells
        self.denial = goal.refuted if goal else None
        self.sources = {x: premise.source for x, premise in leaf.relaxation.assumed.items()}
        self.witnesses = list(dict.fromkeys(x for source in leaf.sources for x in source.witnesses))
        self.symbols = Symbols(leaf.relaxation, self.notation, self.witnesses)
        self.premises = Premises(self.notation, self.symbols.empty)
        self.signs: list[Fact] = []
        """What the present case supposes."""
        self.stated: set[Fact | steps.Fact | int] = set()
        """What has been said, and holds in the present case. A number is that of a premise."""
        argument.meaning.atoms = [atom for cell in self.cells.atoms for atom in cell]
        self._introduce()

    def _introduce(self) -> None:
        """Choose the witnesses, and note each term that is just an expectation under one."""
        for witness, name in self.symbols.names.items():
            support = self.leaf.relaxation.premises.support(witness)
            atoms = [atom for cell in support for atom in self.cells.atoms[cell]]
            terms = tuple(map(self.notation.term, witness.terms))
            self.argument.choose(name, Choice(witness.kind, terms, atoms))
            own = [k for k, x in self.cells.terms.items() if x.kind == witness.kind == "P"]
            for k in (
                k for k in [*witness.terms, *own] if self.cells.terms[k].kind != "comonotone"
            ):
                term, sides = self.notation.term(k), self.symbols.gain(witness, k)
                if term in sides:
                    self.argument.attained.append((term, sides[sides[0] == term], name))

    def write(self, proof: Refutation, case: tuple[int, ...]) -> None:
        """The best proof that is found within a case, which has these numbers."""
        if self.goal and self.denial not in self.cells.emptying:
            # The premises of one case may well be enough for all.
            cases = [x for _, x in proof.cases] if isinstance(proof, Split) and not case else []
            if any(self._forwards(x, self.goal) for x in [*cases[:1], proof]):
                return
        usable, offered = self._usable(proof), self._multiplied_out(proof)
        shortener = Shortener(self.argument, self.premises, usable, NOUGHT, offered[1])
        if total := shortener.contradiction(self._partitions()):
            self._state(total, self._needed(self.premises.node(total), usable))
            self._contradict(total)
        elif isinstance(proof, Split):
            self._by_cases(proof, case)
        else:
            expansion, total = offered
            if self.premises.relation(total) != ">":
                expansion = Expansion(lambda fact: True)
                total = self._in_premises(expansion, expansion.derivation(proof)[0])
            self._assume_denial(proof)
            self._derive(expansion, total)
            self._contradict(total)

    def _forwards(self, proof: Refutation, goal: Goal) -> bool:
        premises, argument = self.premises, self.argument
        denied = argument.premise(premises, goal.refuted)
        [k] = (k for k in terms_in([denied]) if premises[k].facts)
        expansion, total = self._multiplied_out(proof)
        multiples = Polynomial((m, x) for m, x in total.items() if k in m)
        multiplier, rest = divided(multiples, Counter([k])), total - multiples
        common = premises.positive_factor(multiplier + rest)
        multiplier, rest = divided(multiplier, common), divided(rest, common)
        usable = [j for j in self._usable(proof) if goal.refuted not in premises[j].facts]
        target = self.notation.polynomial(goal.excess)
        offered = [m for m in rest if {*m} <= {*usable}]
        shortener = Shortener(argument, premises, [*usable, *self._squares(proof)], target, offered)
        found = shortener.forwards(is_strict=not goal.refuted.is_strict)
        is_in_case = all(
            x in self.sources or x in self.signs for x in proof.assumptions if isinstance(x, Fact)
        )
        is_forwards = is_in_case and self._is_forwards(expansion, multiplier, rest)
        if (
            found
            and is_forwards
            and all(x.degree == 1 and not x.reason for x in expansion.equations)
        ):
            lengths = [
                sum(width(premises.node(x)) for x in pair) for pair in (found, (multiplier, rest))
            ]
            found = found if lengths[0] <= lengths[1] else None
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

    def _is_attained(self, product: Monomial) -> bool:
        """Whether a product is zero just because a term is an expectation."""
        pairs = [{term, value} for term, value, _ in self.argument.attained]
        return any({self.premises[k].greater, self.premises[k].lesser} in pairs for k in product)

    def _is_forwards(self, expansion: Expansion, multiplier: Polynomial, rest: Polynomial) -> bool:
        """Whether the certificate's own identity has the denial only as a factor."""
        behind = [x for k in terms_in([multiplier, rest]) for x in self.premises[k].facts]
        behind += [x for equation in expansion.equations for x in self._facts_behind(equation)]
        is_positive = self.premises.relation(multiplier) == ">"
        is_enough = is_positive and self.denial is not None and self.denial.is_strict
        if not multiplier or self.denial in behind:
            return False
        return is_enough or self.premises.relation(rest) == ">"

    def _by_cases(self, proof: Split, case: tuple[int, ...]) -> None:
        argument = self.argument
        cases = [(sign, x) for sign, x in proof.cases if not self._is_routine(x, sign)]
        for place, (sign, refutation) in enumerate(cases, start=1):
            before = [*argument.suppositions], [*argument.equations], {*self.stated}
            value = self.symbols.polynomial(sign.polynomial)
            statement = [Comparison(value, NOUGHT, sign.relation)]
            if isinstance(value, nodes.Negative):
                statement = [Comparison(value.operand, NOUGHT, CONVERSE[sign.relation])]
            argument.entries_left = max(argument.entries_left, ENTRIES_A_CASE)
            if len(cases) > 1:
                argument.display()
                argument.suppose(statement, case_label((*case, place)))
            else:
                argument.suppose(statement, "The laws of probability leave only the case ")
            self.signs.append(sign)
            self.write(refutation, (*case, place) if len(cases) > 1 else case)
            self.signs.pop()
            argument.suppositions, argument.equations, self.stated = before
        argument.is_equation = False
        argument.conclusion = self.goal.statement if self.goal else None

    def _assume_denial(self, proof: Refutation | Polynomial) -> None:
        if isinstance(proof, Polynomial):
            behind = [x for k in terms_in([proof]) for x in self.premises[k].facts]
        else:
            behind = self._facts_behind(proof)
        if self.denial in [*behind, *self.cells.emptying] and self.denial not in self.stated:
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
            argument.say("This is a contradiction.")
        else:
            if total.degree:
                argument.say("Multiplying out,")
                supposed = argument.suppositions
                if not argument.equations and not self.cells.emptying:  # it holds in every model
                    argument.suppositions = []
                argument.chain(premises.node(total * (1 / total.content())), [Link("==", NOUGHT)])
                argument.suppositions = supposed
            reason = _POSITIVE if is_strict else _POSITIVE_FACTORS
            argument.say("This is impossible, as ", reason, ".")
        if self.goal and self.denial in self.stated:
            argument.suppositions.pop()
            argument.say("Hence ", self.goal.statement, ".")

    def _unknown(self, fact: Fact) -> Polynomial:
        """A fact of the refutation, as a product of premises."""
        source = self.sources.get(fact)
        if source and source.fact:
            halves = source.fact, source.fact.opposite()
            is_equation = not fact.is_strict and self.leaf.uses.issuperset(halves)
            is_equation = is_equation and self.denial not in halves
            return self.argument.premise(self.premises, source.fact, is_equation)
        premise = self.symbols.premise(fact, source)
        if isinstance(premise.excess, nodes.Number) and not fact.is_equation:
            return Polynomial.of(premise.excess.value)
        return self.premises.unknown(premise._replace(facts=tuple(self._facts_behind(fact))))

    def _in_premises(self, expansion: Expansion, polynomial: Polynomial) -> Polynomial:
        unknowns = {k: self._unknown(expansion.premises[k]) for k in terms_in([polynomial])}
        return Polynomial.sum(
            prod((unknowns[k] for k in m), start=ONE * x) for m, x in polynomial.items()
        )

    def _multiplied_out(self, proof: Refutation) -> tuple[Expansion, Polynomial]:
        """The refutation as one sum that vanishes, unless it has cases or is too large."""
        expansion = Expansion(lambda fact: False)
        if isinstance(proof, Fact):
            with suppress(LimitError):
                return expansion, self._in_premises(expansion, expansion.derivation(proof)[0])
        return expansion, Polynomial()

    def _usable(self, proof: Refutation) -> list[int]:
        """The premises of a refutation, and those that need no proof."""
        given = [
            x
            for x, source in self.sources.items()
            if x in proof.assumptions
            or (
                (source.rule == "pointwise" and not source.floors)
                and source.witnesses[0] in self.witnesses
            )
        ]
        signs = [x for x in self.signs if x in proof.assumptions]
        facts = [*given, *signs, *squares_in(proof)]
        names = [self.symbols.names.get(x, "P") for x in self.witnesses if x.kind != "mass"]
        found = terms_in([*map(self._unknown, facts), *self._symmetries()])
        plain = [k for k in found if not self._is_exchange(self.premises[k])]
        return (
            plain
            + self._positive_chances(plain)
            + evident_premises(self.argument, self.premises, names)
        )

    def _positive_chances(self, numbers: Sequence[int]) -> list[int]:
        """That Q(B) is positive because lower(B) is, so that it can be divided by."""
        some = [self.premises[k] for k in numbers]
        positive = {x.greater: x for x in some if x.relation == ">" and x.lesser == NOUGHT}
        return terms_in(
            self.premises.unknown(Premise(x.greater, relation=">", facts=positive[x.lesser].facts))
            for x in some
            if x.kind == Kind.BOUND and x.lesser in positive
        )

    def _is_exchange(self, premise: Premise) -> bool:
        return any(x in self.notation.exchanges for x in premise.facts)

    def _symmetries(self) -> list[Polynomial]:
        """That a member gives permuted patterns of exchangeable events the same probability."""
        exchanges = self.notation.exchanges
        used = {exchanges[x] for x in self.leaf.uses if x in exchanges and x != self.denial}
        numbers = terms_in(x.polynomial for x, node in exchanges.items() if node in used)
        members = [x for x in self.witnesses if x.kind in ("P", "member")]
        zeros = (self.symbols.gain(x, k) for x in members for k in numbers)
        differences = (x for pair in zeros for x in pair if x.operator not in ("lower", "upper"))
        return [
            self.premises.unknown(Premise(x, NOUGHT, "==", Kind.FACT, EXCHANGEABILITY))
            for x in differences
        ]

    def _squares(self, proof: Refutation) -> list[int]:
        """If the search needed squares of numbers, those that a reader would try first."""
        if not self.goal or not squares_in(proof):
            return []
        leaves = leaves_of(self.notation.polynomial(self.goal.excess))
        equations = [x.excess for x in self.premises if x.relation == "=="]
        leaves += [x for node in equations for x in leaves_of(node)]
        terms = [x for x in dict.fromkeys(leaves) if not isinstance(x, nodes.Number)][:MOST_SQUARED]
        compared = [{x.greater, x.lesser} for x in self.premises]
        bases = [x - y for x, y in combinations(terms, 2) if {x, y} not in compared]
        bases += [number(2) * x - number(1) for x in terms]
        return terms_in(self.premises.unknown(Premise(nodes.power(x, 2))) for x in bases)

    def _partitions(self) -> list[list[int]]:
        """For each witness, the masses of its cells."""
        masses = {x: source for x, source in self.sources.items() if source.rule == "pointwise"}
        return [
            terms_in(
                self._unknown(x) for x, y in masses.items() if y.witnesses == (w,) and not y.floors
            )
            for w in self.witnesses
        ]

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
        self._assume_denial(Polynomial(((k,), 1) for k in numbers))
        premises = [self.premises[k] for k in numbers]
        facts = [*self.cells.emptying, *(x for premise in premises for x in premise.facts)]
        halves = [x.opposite() for y in premises if y.relation == "==" for x in y.facts[:1]]
        argument.recall([x for x in facts if x not in self.stated], halves, with_hypotheses=True)
        self.stated.update([*numbers, *facts])
        argument.equations += [self.premises[k].excess for k in equations]
        if any(x.reason == EXCHANGEABILITY for x in premises):
            argument.say("By exchangeability, permuting the events changes no probability.")
        groups: list[tuple[Inline, list[Node]]] = []
        for premise in premises:
            is_plain = all(isinstance(x, nodes.Call) for x in premise[:2])
            if premise.kind == Kind.BOUND and not is_plain:
                if premise.reason not in (reason for reason, _ in groups):
                    groups.append((premise.reason, []))
                statements = next(x for reason, x in groups if reason == premise.reason)
                statements.append(Comparison(premise.greater, premise.lesser, premise.relation))
        for reason, statements in groups:
            first, *others = reason if isinstance(reason, list) else [reason]
            opening = str(first)[0].upper() + str(first)[1:]
            argument.say(opening, others, ", ", argument.all_of(statements), ".")

    def _derive(self, expansion: Expansion, total: Polynomial) -> None:
        """As `_state`, for a sum from the certificate, after the lemmas that it needs."""
        numbers = terms_in([total])
        lemmas = [x for x in expansion.premises if x.reason and not isinstance(x.reason, Square)]
        lemmas = [x for x in lemmas if {*terms_in([self._unknown(x)])} <= {*numbers}]
        derived = [x for x in expansion.equations if x.reason]
        given = [x for x in expansion.equations if not x.reason]
        halves = [x for x in self.sources if any(x in y.assumptions for y in derived)]
        unknowns = terms_in([*map(self._unknown, [*given, *halves]), *self._symmetries()])
        equations = [
            k
            for k in unknowns
            if self.premises.is_zero((k,)) and not self._is_exchange(self.premises[k])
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
        given = terms_in(self._unknown(x) for x in self.sources if x in fact.assumptions)
        for k in (k for k in given if self.premises[k].relation == fact.relation):
            if argument.is_zero(value - self.premises[k].excess):
                self._state(Polynomial.unknown(k))
                return
        sides = [*fact.reason] if isinstance(fact.reason, Antisymmetry) else [fact]
        for side in sides:
            expansion = Expansion(is_quotient)
            top, bottom = (self._in_premises(expansion, x) for x in expansion.derivation(side))
            self._derive(expansion, top + bottom)
            factors = [self.premises.node(bottom), self.symbols.polynomial(side.polynomial)]
            left = multiplied(*factors)
            argument.say("Then" if side is sides[0] else "Also")
            argument.chain(left, identity(left, self.premises, top))
        if fact.is_equation:
            argument.equations.append(value)
        if (len(sides) > 1 or bottom != ONE) and fact.degree > 0:
            argument.say("So ", Comparison(value, NOUGHT, fact.relation), ".")

    def _sources_of(self, proof: Refutation) -> list[Source]:
        assumed = zip([*self.leaf.facts, *self.leaf.matrices], self.leaf.sources)
        return [source for x, source in assumed if x in proof.assumptions]

    def _facts_behind(self, proof: Refutation) -> list[steps.Fact]:
        """The facts of the case on which a derived one rests."""
        sources = self._sources_of(proof)
        found = [x for source in sources for x in (source.fact, *(f.fact for f in source.floors))]
        return [x for x in found if x is not None]

    def _is_routine(self, proof: Refutation, sign: Fact) -> bool:
        """Whether a case is refuted by what probabilities and expectations are."""
        sources = self._sources_of(proof)
        if len(sources) < len(proof.assumptions - {sign}):
            return False
        gains = [x for x in sources if x.rule == "gain"]
        kinds = [self.cells.terms[x.term].kind for x in gains if x.term is not None]
        laws = all(x.rule in (*_LAWS, "gain") and not x.floors for x in sources)
        return laws and {*kinds} <= {"P", "mass"}
