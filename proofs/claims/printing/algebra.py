"""A nonlinear proof in words: an identity, one side of which is evidently not negative."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction

from exact.core.errors import LimitError
from exact.polynomials.positivity.facts import Antisymmetry, Fact, Refutation, Split, Square
from proofs.claims import nodes, steps
from proofs.claims.nodes import Comparison, Node, number
from proofs.claims.nonlinear.premises import Source
from proofs.claims.nonlinear.relaxations import Relaxation
from proofs.claims.notation import summed
from proofs.claims.polynomials import ONE, Polynomial, terms_in
from proofs.claims.printing.arguments import LINE, Argument, Choice, Goal, Link, listed
from proofs.claims.printing.expansions import Expansion, divided, is_quotient
from proofs.claims.printing.identities import Identities, Solved
from proofs.claims.printing.sums import Part, Sums, times
from proofs.claims.printing.symbols import Symbols
from proofs.claims.printing.typesetting import formula
from proofs.claims.printing.unfolding import cancelled, unfolded

ZERO = number(0)


def write_identities(
    argument: Argument, relaxation: Relaxation, proof: Refutation, goal: Goal | None
) -> None:
    """Write the proof of a goal or, if there is none, that the suppositions are contradictory."""
    writer = _Writer(argument, relaxation, proof, goal)
    writer.introduce(proof)
    writer.write(proof)
    argument.is_equation &= not isinstance(proof, Split)
    if writer.symbols.has_copies:
        argument.say("A prime marks a second, independent draw.")


def _multiplied_out(proof: Fact) -> tuple[Expansion, Polynomial]:
    """The refutation as one positive sum, or else as its last step."""
    with suppress(LimitError):
        expansion = Expansion(lambda fact: False)
        total = expansion.derivation(proof)[0]
        if expansion.is_strict(total):
            return expansion, total
    expansion = Expansion(lambda fact: True)
    return expansion, expansion.derivation(proof)[0]


class _Writer:
    def __init__(
        self, argument: Argument, relaxation: Relaxation, proof: Refutation, goal: Goal | None
    ) -> None:
        self.argument, self.notation, self.goal = argument, argument.notation, goal
        self.cells = relaxation.premises.cells
        self.identities = Identities(relaxation)
        self.sources, self._is_routine = self.identities.sources, self.identities.is_routine
        used = (source for x, source in self.identities.rules.items() if x in proof.assumptions)
        witnesses = dict.fromkeys(x for source in used for x in source.witnesses)
        self.symbols = Symbols(relaxation, self.notation, list(witnesses))
        self.stated: set[object] = set()
        """What has been said, and holds in the present case."""

    def introduce(self, proof: Refutation) -> None:
        for witness, name in self.symbols.names.items():
            terms = tuple(map(self.notation.term, witness.terms))
            self.argument.choose(name, Choice(witness.kind, terms))

    def write(self, proof: Refutation) -> None:
        solved = self.identities.forwards(proof, self.goal.refuted) if self.goal else None
        is_plain = solved and len(solved.multiplier) < 3
        found = None if is_plain else self.identities.contradiction(proof)
        if self.goal and solved and (not found or 2 * solved.length < 3 * len(found[1])):
            self._write_identity(solved, self.goal)
        elif found:
            self._by_contradiction(*found)
        elif isinstance(proof, Split):
            self._by_cases(proof)
        else:
            self._by_contradiction(*_multiplied_out(proof))

    def _by_cases(self, proof: Split) -> None:
        cases = [
            (sign, x) for sign, x in proof.cases if not self._is_routine(x.assumptions - {sign})
        ]
        for sign, case in cases:
            suppositions, stated = list(self.argument.suppositions), set(self.stated)
            statement = self.symbols.statement(sign)
            if len(cases) > 1:
                self.argument.display()
                self.argument.suppose([statement], "Take the case ")
            else:
                self.argument.suppose([statement], "The laws of probability leave only the case ")
            self.write(case)
            self.argument.suppositions, self.stated = suppositions, stated

    def _write_identity(self, solved: Solved, goal: Goal) -> None:
        expansion, multiplier, rest = solved
        argument, relation = self.argument, ">" if expansion.is_strict(rest) else ">="
        self._justify(expansion, terms_in([multiplier, rest]))
        common = expansion.common_strict_factor(multiplier + rest)
        multiplier, rest = divided(multiplier, common), divided(rest, common)
        is_positive = expansion.is_strict(multiplier)
        divisor, rest = self._cancel(expansion, goal.divisor, rest)
        scale = 1 / multiplier.content() / (abs(divisor.constant) if not divisor.degree else 1)
        sums = Sums(self.symbols, expansion.premises, self.sources)
        if goal.sides:
            greater, lesser = goal.sides
            difference = (
                greater
                if lesser == ZERO
                else -lesser
                if greater == ZERO
                else nodes.difference(greater, lesser)
            )
        else:
            difference = self.notation.polynomial(-goal.refuted.polynomial)
        factor = sums.parts(multiplier * (1 / multiplier.content()), is_factor=True)
        if divisor.degree:
            factor = [times(factor, [(Fraction(1), (self.notation.factorised(divisor),))])]
        left = summed([times(factor, [(Fraction(1), (difference,))])])
        right = self._right_side(sums, rest * scale)
        has_variance = any(
            isinstance(x, nodes.Call) and x.name in ("var", "cov") for x in left.walk()
        )
        written_out = (
            [Link("==", unfolded(left), "by definition")] if has_variance and not rest else []
        )
        if not rest:
            argument.say("Multiplying out gives")
            argument.chain(left, [*written_out, Link("==", ZERO)])
            argument.is_equation = True
        elif left == right:
            argument.say("So ", goal.statement, ".")
            return
        else:
            argument.say("Multiplying out shows that")
            argument.chain(left, [Link("==", right), Link(relation, ZERO)])
        if multiplier.degree or divisor.degree:
            sign = Comparison(summed(factor), ZERO, ">" if is_positive else ">=")
            if len(formula(sign).text) < LINE // 2:
                argument.say("As ", sign, ", it follows that ", goal.statement, ".")
            else:
                argument.asserted(sign)
                quality = "positive" if is_positive else "not negative"
                argument.say(f"As the factor of the difference is {quality}, ", goal.statement, ".")
        elif not goal.sides:
            argument.say("Hence ", goal.statement, ".")

    def _cancel(
        self, expansion: Expansion, divisor: Polynomial, rest: Polynomial
    ) -> tuple[Polynomial, Polynomial]:
        """Divide both by each positive fact of the case that is a factor of both."""
        if not rest:
            return ONE, rest
        for k in expansion.common_strict_factor(rest).elements():
            source = self.sources.get(expansion.premises[k])
            if source and source.fact and divisor.degree:
                quotient, remainder = cancelled(divisor, source.fact.polynomial)
                if remainder == ONE:
                    divisor, rest = quotient, divided(rest, Counter([k]))
        return divisor, rest

    def _right_side(self, sums: Sums, polynomial: Polynomial) -> Node:
        """The sum, after a display of each inequality between gambles that is in it."""
        rest, expectations = sums.gathered(polynomial)
        parts: list[Part] = sums.parts(rest)
        for scale, (witness, gamble, written) in expectations:
            node = self.notation.gamble(gamble)
            self.argument.say("At every outcome,")
            self.argument.chain(node, [Link("==", written), Link(">=", ZERO)])
            parts.append((scale, (self.symbols.expectation(witness, node),)))
        return summed(parts)

    def _by_contradiction(self, expansion: Expansion, total: Polynomial) -> None:
        argument = self.argument
        used = [*expansion.equations, *(expansion.premises[k] for k in terms_in([total]))]
        needed = [
            *(x for fact in used for x in self.identities.facts_behind(fact)),
            *self.cells.emptying,
        ]
        if self.goal and self.goal.refuted in needed:
            denial = argument.statement(self.goal.refuted)
            argument.suppose([denial], "Assume, for a contradiction, that ")
        self._justify(expansion, terms_in([total]))
        sums = Sums(self.symbols, expansion.premises, self.sources)
        node = self._right_side(sums, total * (1 / total.content()))
        if not isinstance(node, nodes.Number):
            argument.say("Multiplying out shows that")
            is_conditional = any(map(self._needs_suppositions, expansion.equations))
            if is_conditional or self.cells.emptying or any(map(self._is_lemma, used)):
                argument.chain(node, [Link("==", ZERO)], ",")
            else:
                argument.identity(node, ",")
        if isinstance(node, nodes.Number):
            argument.say("This contradicts the laws of probability.")
        elif expansion.is_strict(total):
            argument.say("which is impossible, as the left side is positive.")
        else:
            argument.say(
                "which is impossible: the masses add up to 1, and each has a positive factor."
            )
        if self.goal and self.goal.refuted in needed:
            argument.suppositions.pop()
            argument.say("Hence ", self.goal.statement, ".")

    def _needs_suppositions(self, equation: Fact) -> bool:
        return equation not in self.sources or bool(self.identities.facts_behind(equation))

    def _justify(self, expansion: Expansion, numbers: Sequence[int]) -> None:
        """Say why each premise holds, unless that is plain."""
        facts = [*expansion.equations, *(expansion.premises[k] for k in numbers)]
        facts = [x for x in facts if x not in self.stated and not self._is_routine(x.assumptions)]
        self.stated.update(facts)
        halves = [x for fact in facts for x in self._halves(fact)]
        given = [
            x
            for fact in facts
            if not self._is_lemma(fact)
            for x in self.identities.facts_behind(fact)
        ]
        given = [x for x in [*self.cells.emptying, *given] if x not in self.stated]
        self.stated.update(given)
        grounded = [x for x in given if x in self.argument.grounds]
        self.argument.recall(grounded, halves, with_hypotheses=True)
        groups: dict[str, list[Node]] = defaultdict(list)
        for fact in facts:
            if fact in self.sources and (found := self._rule(fact, self.sources[fact])):
                groups[found[0]].append(found[1])
        for opening, statements in groups.items():
            self.argument.say(opening, listed(statements), ".")
        lemmas = [x for x in facts if self._is_lemma(x)]
        if symmetries := [x for x in lemmas if self._is_by_exchangeability(x)]:
            self.argument.say("By exchangeability, permuting the events changes no probability.")
        for fact in (x for x in lemmas if x not in symmetries):
            self._prove_lemma(fact)

    def _is_by_exchangeability(self, fact: Fact) -> bool:
        behind = self.identities.facts_behind(fact)
        is_linear_equation = fact.is_equation and fact.degree == 1
        return (
            is_linear_equation
            and bool(behind)
            and all(x in self.notation.exchanges for x in behind)
        )

    def _rule(self, fact: Fact, source: Source) -> tuple[str, Node] | None:
        """The opening of a sentence, and the premise as a statement."""
        if source.rule == "gain" and source.term is not None:
            [witness], term = source.witnesses, self.cells.terms[source.term]
            greater, lesser = self.symbols.gain(witness, source.term)
            if source.term in witness.terms and self.notation.term(source.term) in (
                greater,
                lesser,
            ):
                return None
            if term.sign < 0 or term.kind == "upper_var":
                relation = "==" if fact.is_equation else "<="
                return "By definition, ", Comparison(lesser, greater, relation)
            return "By definition, ", Comparison(greater, lesser, fact.relation)
        openings = {
            "centre": "By the variance envelope theorem, ",
            "condition": "By choice, ",
            "least pair": "By choice, ",
            "pair": "By comonotonicity, for two independent draws, ",
            "vanishing": "By hypothesis, ",
        }
        if source.rule not in openings:
            return None
        if source.rule == "condition":
            return openings[source.rule], Comparison(self.symbols.premise(fact, source), ZERO, ">")
        return openings[source.rule], self.symbols.statement(fact)

    def _halves(self, fact: Fact) -> list[steps.Fact]:
        """The two facts of the case that make an equation, if they do."""
        if not isinstance(fact.reason, Antisymmetry):
            return []
        sides = fact.reason.first, fact.reason.second
        found = [
            self.sources[x].fact
            for side in sides
            for x in side.assumptions
            if x in self.sources and isinstance(x, Fact)
        ]
        return [x for x in found if x is not None and x.opposite() in found]

    def _is_lemma(self, fact: Fact) -> bool:
        if fact.reason is None or isinstance(fact.reason, Square):
            return False
        if not isinstance(fact.reason, Antisymmetry):
            return True
        expansion = Expansion(lambda x: False)
        sides = [expansion.ratio(x) for x in (fact.reason.first, fact.reason.second)]
        is_stated = all(x in self.sources and self.sources[x].fact for x in expansion.premises)
        is_plain = all(len(top) == 1 and top.degree == 1 and bottom == ONE for top, bottom in sides)
        return not (
            is_stated
            and is_plain
            and self._halves(fact)
            and self._is_routine(x for e in expansion.equations for x in e.assumptions)
        )

    def _prove_lemma(self, fact: Fact) -> None:
        """A derived fact, from the identity that its reason gives."""
        statement = self.symbols.statement(fact)
        sides = (
            [fact.reason.first, fact.reason.second]
            if isinstance(fact.reason, Antisymmetry)
            else [fact]
        )
        for side in sides:
            expansion = Expansion(is_quotient)
            top, bottom = expansion.derivation(side)
            self._justify(expansion, terms_in([top, bottom]))
            sums = Sums(self.symbols, expansion.premises, self.sources)
            value = [(Fraction(1), (self.symbols.polynomial(side.polynomial),))]
            left, right = summed([times(sums.parts(bottom), value)]), sums.node(top)
            links = [Link("==", right)] if left != right else []
            if top:
                links.append(Link(">" if expansion.is_strict(top) else ">=", ZERO))
            self.argument.say("Then" if side is sides[0] else "Also")
            self.argument.chain(left, links or [Link("==", ZERO)])
        if (len(sides) > 1 or bottom != ONE) and (fact.degree > 0 or fact.is_equation):
            self.argument.say("So ", statement, ".")
