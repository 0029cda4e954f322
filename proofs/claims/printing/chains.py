"""A linear proof as one chain of inequalities, from one side of its goal to the other.

The summands of a `Closed` case add up to zero. So taking them one by one from the greater side of
the goal leads to the lesser, and each step is an inequality.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from fractions import Fraction
from math import prod

from exact.core.display import Inline
from proofs.claims import nodes
from proofs.claims.nodes import Node
from proofs.claims.notation import WITNESS, balanced, summed
from proofs.claims.polynomials import ONE, Polynomial, terms_in
from proofs.claims.printing.arguments import Argument, Goal, Link, listed, reverse
from proofs.claims.printing.lemmas import (
    Premised,
    choice_for,
    count_focal_sets,
    gamble_in,
    head_of,
    name_of,
    needs_of,
    pointwise,
)
from proofs.claims.printing.outline import is_out_of_range
from proofs.claims.printing.typesetting import formula
from proofs.claims.printing.unfolding import unfolded
from proofs.claims.steps import Attained, Closed, Fact


def write_chain(argument: Argument, case: Closed, goal: Goal, is_supposed: bool = False) -> bool:
    """Write the proof of a goal. Fail if it needs the goal's denial, unless that `is_supposed`."""
    weights = {x: weight for weight, x in case.summands if isinstance(x, Fact)}
    unit = weights.pop(goal.refuted, None)
    if unit is None:
        return False
    facts = {fact: weight / unit for fact, weight in weights.items()}
    used = sorted((x for x in argument.grounds if x in case.uses), key=lambda x: x != goal.refuted)
    lemmas = [
        Premised(weight / unit, x, needs_of(argument.translation, x, used))
        for weight, x in case.summands
        if x is not None and not isinstance(x, Fact)
    ]
    if not is_supposed and any(goal.refuted in x.needs for x in lemmas):
        return False
    lemmas = [_with_pointwise_facts(argument, x, facts) for x in lemmas]
    lemmas = [_symmetrised(argument, x, facts) for x in lemmas]
    argument.recall([*facts, *(fact for x in lemmas for fact in x.needs)])
    _write(argument, goal, facts, lemmas)
    return True


def _with_pointwise_facts(
    argument: Argument, premised: Premised, facts: dict[Fact, Fraction]
) -> Premised:
    """Cancel each minimum that the lemma only passes on to a fact, which it takes from `facts`."""
    weight, lemma, needs, _ = premised
    for fact in list(facts) if isinstance(lemma, Attained) else ():
        slopes = fact.polynomial.linear_part()
        kinds = {k: argument.translation.terms[k].kind for k in slopes}
        minima = [k for k in slopes if kinds[k] != "real"]
        if fact.is_strict or len(minima) != 1 or kinds[minima[0]] != "min":
            continue
        share = -lemma.polynomial.linear_part().get(minima[0], 0) / slopes[minima[0]]
        if slopes[minima[0]] > 0 and 0 < share * weight <= facts[fact]:
            reals = Polynomial(((k,), x) for k, x in slopes.items() if kinds[k] == "real")
            if isinstance(lemma, Attained):
                polynomial = lemma.polynomial + fact.polynomial * share
                lemma = replace(lemma, polynomial=polynomial, numbers=lemma.numbers + reals * share)
            needs = (*needs, fact)
            facts[fact] -= share * weight
            if not facts[fact]:
                del facts[fact]
    return Premised(weight, lemma, needs)


def _symmetrised(argument: Argument, premised: Premised, facts: dict[Fact, Fraction]) -> Premised:
    """Cancel the differences between permuted patterns, which vanish on average over the orders."""
    weight, lemma, needs, _ = premised
    exchanges, slopes = argument.notation.exchanges, lemma.polynomial.linear_part()
    shares = {
        fact: -slopes.get(k, Fraction(0)) / x
        for fact in facts
        if fact in exchanges and len(fact.polynomial) == 1
        for k, x in fact.polynomial.linear_part().items()
        if argument.translation.terms[k].kind == "lower"
    }
    shares = {fact: x for fact, x in shares.items() if 0 < x * weight <= facts[fact]}
    predicates = {exchanges[fact] for fact in shares}
    if not isinstance(lemma, Attained) or needs or len(predicates) != 1:
        return premised
    events = predicates.pop().arguments
    if set(events) != set(argument.translation.claim.names):
        return premised
    for fact, share in shares.items():
        facts[fact] -= share * weight
        if not facts[fact]:
            del facts[fact]
    cancelled = Polynomial.sum([lemma.polynomial, *(x.polynomial * y for x, y in shares.items())])
    return Premised(weight, replace(lemma, polynomial=cancelled), needs, events)


def _write(
    argument: Argument, goal: Goal, facts: dict[Fact, Fraction], lemmas: Sequence[Premised]
) -> None:
    if not goal.sides and not facts and _is_about_outcomes(argument, goal, lemmas):
        needs = [x for x in lemmas[0].needs if not argument.translation.is_definition(x.comparison)]
        given = [", given ", listed(argument.statements(needs))] if needs else ""
        argument.say(
            "Comparing the two sides on each atom", given, ", shows that ", goal.statement, "."
        )
        return
    sides = goal.sides if goal.divisor == ONE else None
    excess = -goal.refuted.polynomial
    values = [argument.translation.value(side) for side in sides or ()]
    if any(bottom != ONE for _, bottom in values):
        sides = None
    chain = _Chain(argument, values[0][0] if sides else _greater_side(argument, excess), sides)
    end = chain.value - excess
    is_inline = len(lemmas) == 1 and isinstance(lemmas[0].lemma, Attained)
    if not is_inline:
        _write_lemmas(argument, lemmas)
    total = Polynomial.sum(x.lemma.polynomial * x.weight for x in lemmas)
    if lemmas and not is_inline and total == excess and len(lemmas) == 1:
        if goal.divisor != ONE:
            argument.say("Hence ", goal.statement, ".")
        return
    # From a constant, a chain has no term to work on until the slack and the facts have come in.
    is_from_constant = not chain.value.degree and end.degree > 0
    if is_from_constant:
        assumed = Polynomial.sum(x.polynomial * weight for x, weight in facts.items())
        chain.subtract(excess - total - assumed, ">=" if goal.refuted.is_strict else ">", "")
    early = {x: w for x, w in facts.items() if is_from_constant or chain.is_ready_for(x)}
    chain.apply(early)
    if is_inline:
        chain.take_expectations(lemmas[0], WITNESS)
    elif lemmas:
        chain.has_lemmas = len(lemmas) > 1
        chain.subtract(total, ">=", "by the above")
    chain.apply({x: weight for x, weight in facts.items() if x not in early})
    chain.finish(end, sides[1] if sides else None, is_strict=not goal.refuted.is_strict)
    if chain.links:
        chain.display(goal.ascends)
    argument.is_equation = all(link.relation == "==" for link in chain.links)
    if not sides and goal.sides and goal.divisor != ONE:
        divisor = argument.notation.factorised(goal.divisor)
        argument.say("Dividing by ", divisor, " gives ", goal.statement, ".")
    elif not sides or not chain.links:
        argument.say("Hence ", goal.statement, ".")


def _is_about_outcomes(argument: Argument, goal: Goal, lemmas: Sequence[Premised]) -> bool:
    """Whether the goal compares events, and its one lemma says nothing else."""
    if len(lemmas) != 1 or not nodes.is_on_events(goal.statement):
        return False
    numbers = terms_in([lemmas[0].lemma.polynomial, goal.refuted.polynomial])
    return len(numbers) == 1 and argument.translation.terms[numbers[0]].kind == "min"


def _write_lemmas(argument: Argument, lemmas: Sequence[Premised]) -> None:
    """Prove each lemma on its own, but only cite conjugacy and 2-monotonicity."""
    cited: dict[str, list[Node]] = {"By conjugacy, ": [], "By 2-monotonicity, ": []}
    for premised in lemmas:
        lemma = premised.lemma
        summands = argument.notation.summands(lemma.polynomial)
        if not isinstance(lemma, Attained):
            count_focal_sets(argument, lemma, premised.needs)
        elif is_out_of_range(argument.translation, Fact(lemma.polynomial).negation()):
            argument.say("Clearly ", argument.statement(Fact(lemma.polynomial)), ".")
        elif _is_conjugacy(argument, lemma):
            cited["By conjugacy, "].append(balanced(summands, "=="))
        elif len(lemma.attaining) > 1 and not premised.needs and not premised.permuted:
            cited["By 2-monotonicity, "].append(balanced(summands, ">="))
        else:
            chain = _Chain(argument, _greater_side(argument, lemma.polynomial))
            name = f"{WITNESS}{len(argument.choices) + 1}"
            chain.take_expectations(premised._replace(weight=Fraction(1)), name)
            chain.display()
    for opening, statements in cited.items():
        if statements:
            argument.say(opening, listed(statements), ".")


def _is_conjugacy(argument: Argument, lemma: Attained) -> bool:
    """Whether the lemma is about two bounds on gambles that are the same but for a constant."""
    translation, slopes = argument.translation, lemma.polynomial.linear_part()
    terms = [translation.terms[k] for k in slopes]
    if len(terms) != 2 or any(x.kind != "lower" or x.is_conditional for x in terms):
        return False
    is_opposed = prod(slopes.values()) < 0 and terms[0].sign != terms[1].sign
    return is_opposed and not translation.gamble_of(lemma.polynomial)


def _greater_side(argument: Argument, polynomial: Polynomial) -> Polynomial:
    """The summands that are written with a plus."""
    parts = (Polynomial([item]) for item in polynomial.items())
    return Polynomial.sum(x for x in parts if argument.notation.summands(x)[0][0] > 0)


class _Chain:
    """A descending chain. In its `value`, a term's number plus `offset` is for Q of its gamble."""

    def __init__(
        self, argument: Argument, value: Polynomial, sides: tuple[Node, Node] | None = None
    ) -> None:
        self.argument, self.notation, self.value = argument, argument.notation, value
        self.terms, self.offset = argument.translation.terms, len(argument.translation.terms)
        self.name, self.has_lemmas = WITNESS, False
        self.start = sides[0] if sides else self._node(value)
        self.links: list[Link] = []
        if unfolded(self.start) != self.start:
            self.links.append(Link("==", self._node(value), "by definition"))

    def subtract(self, amount: Polynomial, relation: str, reason: Inline) -> None:
        if amount:
            self.value -= amount
            node = self._node(self.value)
            if node != (self.links[-1].value if self.links else self.start):
                self.links.append(Link(relation, node, reason))

    def is_ready_for(self, fact: Fact) -> bool:
        """Whether the fact replaces a term that is there now."""
        slopes = self.value.linear_part()
        return any(x * slopes.get(k, 0) > 0 for k, x in fact.polynomial.linear_part().items())

    def apply(self, facts: dict[Fact, Fraction]) -> None:
        """Use some facts in one step. Bounds that they put in for terms are written out."""
        if not facts:
            return
        relation = ">" if any(x.is_strict for x in facts) else ">="
        if all(map(self._is_half_of_equation, facts)):
            relation = "=="
        reason, before = self.argument.reason(facts), self.value
        self.value -= Polynomial.sum(x.polynomial * weight for x, weight in facts.items())
        after = self._node(self.value)
        if written := self._with_bounds(before, facts):
            self.links += [Link(relation, written, reason), Link("==", after)]
        elif written := self._with_bounds(self.value, {x: -w for x, w in facts.items()}):
            self.links += [Link("==", written), Link(relation, after, reason)]
        else:
            self.links.append(Link(relation, after, reason))

    def _is_half_of_equation(self, fact: Fact) -> bool:
        is_given = self.argument.grounds[fact].kind == "hypothesis"
        return is_given and self.notation.is_given_as_equation(fact)

    def _with_bounds(self, value: Polynomial, facts: dict[Fact, Fraction]) -> Node | None:
        """A value with a number for each term, if subtracting the facts does just that."""
        slopes, bounds = value.linear_part(), {}
        for fact, weight in facts.items():
            [(k, x), *others] = fact.polynomial.linear_part().items()
            if others or x * weight != slopes.get(k) or k in bounds:
                return None
            bounds[k] = -fact.polynomial.constant / x * self.terms[k].sign
        if bounds.keys() != slopes.keys() or not any(bounds.values()):
            return None
        parts = [(x * self.terms[k].sign, [nodes.number(bounds[k])]) for k, x in slopes.items()]
        return _sum([*parts, (value.constant, [])])

    def take_expectations(self, premised: Premised, name: str) -> None:
        """Pass from terms to expectations, compare the gambles, and pass back."""
        weight, lemma = premised.weight, premised.lemma
        if not isinstance(lemma, Attained):
            raise TypeError("a lemma on focal sets has no mass function")
        choice = choice_for(self.notation, lemma, premised.needs)
        self.name = name if choice else name_of(head_of(self.argument.translation, lemma))
        if choice:
            self.argument.choose(name, choice)
        if sentence := pointwise(self.argument, lemma, premised, self.name):
            self.argument.say(sentence)
        slopes = ((lemma.polynomial - lemma.numbers) * weight).linear_part()
        moved = [k for k in slopes if choice or self.terms[k].kind not in ("P", "mass")]
        gaps = {
            k: (Polynomial.unknown(k) - Polynomial.unknown(k + self.offset)) * slopes[k]
            for k in moved
        }
        present = self.value.linear_part()
        entering = [k for k in moved if present.get(k, 0) * slopes[k] > 0]
        self._exchange({k: gaps[k] for k in entering}, lemma)
        comparison = lemma.polynomial * weight - Polynomial.sum(gaps.values())
        if premised.permuted:
            self.subtract(comparison, ">=", "by exchangeability")
        elif sentence:
            self.subtract(comparison, ">=", "by monotonicity")
        else:
            self.subtract(comparison, "==", "by linearity")
        self._exchange({k: gaps[k] for k in moved if k not in entering}, lemma)

    def _exchange(self, gaps: dict[int, Polynomial], lemma: Attained) -> None:
        symbol = formula(nodes.Name("P" if self.name == "E" else self.name, "real"))
        bounded = [
            k for k in gaps if k not in lemma.attaining and self.terms[k].kind not in ("P", "mass")
        ]
        if not bounded:
            self.subtract(Polynomial.sum(gaps.values()), "==", ["by the choice of ", symbol])
        else:
            is_envelope = all(self.terms[k].kind == "lower" for k in bounded)
            reason: Inline = ["as ", symbol, " is a member"] if is_envelope else "by the bounds"
            self.subtract(Polynomial.sum(gaps.values()), ">=", reason)

    def finish(self, end: Polynomial, written: Node | None, is_strict: bool) -> None:
        """Give up any slack, and end on the side as the claim writes it."""
        self.subtract(self.value - end, ">" if is_strict else ">=", "")
        if written is None or not self.links:
            return
        is_rewritten = terms_in([end]) and _has_other_terms(self.links[-1].value, written)
        if is_rewritten or unfolded(written) != written:
            self.links.append(Link("==", written, "by definition"))
        elif terms_in([end]) or self.links[-1].value == self._node(end):
            self.links[-1] = self.links[-1]._replace(value=written)

    def display(self, ascends: bool = False) -> None:
        is_first = not self.argument.has_begun
        is_linear = any(link.reason == "by linearity" for link in self.links)
        if self.has_lemmas:
            self.argument.say("Together these give")
        elif any(link.reason == "by exchangeability" for link in self.links):
            self.argument.say("By exchangeability, then,")
        elif any(link.reason == "by monotonicity" for link in self.links):
            self.argument.say("Taking expectations,")
        elif is_linear:
            self.argument.say("By linearity,")
        else:
            self.argument.say("We have" if is_first else "Then")
        chain = reverse(self.start, self.links) if ascends else (self.start, self.links)
        self.argument.chain(*chain)

    def _node(self, value: Polynomial) -> Node:
        parts: list[tuple[Fraction, list[Node]]] = []
        slopes = value.linear_part()
        for k in sorted(slopes, key=lambda k: k % self.offset):
            term = k % self.offset
            node = self.notation.term(term)
            if k != term:
                gamble = gamble_in(self.notation, term)
                node = nodes.call(
                    "P" if self.name == "E" and nodes.is_event(gamble) else self.name, gamble
                )
            parts.append((slopes[k] * self.terms[term].sign, [node]))
        return _sum([*parts, (value.constant, [])])


def _has_other_terms(first: Node, second: Node) -> bool:
    terms = [{x for x in node.walk() if isinstance(x, nodes.Call)} for node in (first, second)]
    return terms[0] != terms[1]


def _sum(parts: Iterable[tuple[Fraction, Sequence[Node]]]) -> Node:
    """With the positive summands first."""
    return summed(sorted((part for part in parts if part[0]), key=lambda part: part[0] < 0))
