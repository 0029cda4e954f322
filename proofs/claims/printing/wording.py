"""The notation of printed proofs, which keeps to the claim's own words wherever it can."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from functools import cached_property
from itertools import count, islice
from math import prod

from proofs.claims import nodes
from proofs.claims.definitions import primitive_statement
from proofs.claims.nodes import Call, Comparison, Node, Number, number
from proofs.claims.notation import CONVERSE, WITNESS, Notation, balanced, summed
from proofs.claims.polynomials import ONE, Polynomial
from proofs.claims.printing.outline import is_evident, sides_of
from proofs.claims.printing.typesetting import is_statement, width
from proofs.claims.printing.unfolding import constant_of, unfolded
from proofs.claims.printing.unfolding import factors as factors_of
from proofs.claims.prospects import prospect
from proofs.claims.steps import Fact
from proofs.claims.terms import FUNCTIONS, mask_of, tables_of
from proofs.claims.translation import Conjunction

DENIED = {">=": "<", ">": "<=", "<=": ">", "<": ">="}

NOUGHT = number(0)


def difference(greater: Node, lesser: Node) -> Node:
    """One side less the other, with no zero in it."""
    if lesser == NOUGHT:
        return greater
    if isinstance(lesser, nodes.Negative) and isinstance(lesser.operand, nodes.Sum):
        first = greater.operands if isinstance(greater, nodes.Sum) else (greater,)
        return nodes.Sum.of(x for x in (*first, *lesser.operand.operands) if x != NOUGHT)
    if greater == NOUGHT:
        return lesser.operand if isinstance(lesser, nodes.Negative) else -lesser
    return nodes.difference(greater, lesser)


class Wording(Notation):
    """Finds terms, events and facts in the claim. Certificates do without this work."""

    def gamble_of(self, number: int) -> Node:
        node = self._arguments.get(number) or super().gamble_of(number)
        match node:
            case nodes.Product((first, second)) if (
                first == second and number not in self._arguments
            ):
                return nodes.power(first, 2)
        return node

    @cached_property
    def _arguments(self) -> dict[int, Node]:
        """The gambles of the terms that the claim writes, as it first writes them."""
        translation, found = self.translation, {}
        for node in reversed(translation.claim.terms):
            value, divisor = translation.value(node)
            if len(value) == value.degree == 1 and divisor == ONE:
                [(k, x)] = value.linear_part().items()
                term = translation.terms[k]
                is_alone = FUNCTIONS.get(node.name) == (term.kind, term.sign) and x == term.sign
                gamble = translation.value(node.arguments[0])
                if is_alone and gamble == (term.gamble * term.sign, ONE):
                    found[k] = node.arguments[0]
        return found

    def complement(self, event: Node) -> Node:
        if isinstance(event, nodes.LevelSet) and event.relation in DENIED:
            return nodes.LevelSet(event.left, event.right, DENIED[event.relation])
        return super().complement(event)

    def diagram(self) -> dict[Node, int]:
        names = {mask: _with_expectations(x) for x, mask in super().diagram().items()}
        # The diagram has level sets with their definitions written out, unlike the claim.
        for node in self.translation.written if self.translation.level_sets else ():
            if isinstance(node, nodes.LevelSet) and node.relation in DENIED:
                mask = self.mask(node)
                if mask in names:
                    names[mask] = node
                elif self.translation.everything - mask in names:
                    names[self.translation.everything - mask] = self.complement(node)
        return {node: mask for mask, node in names.items()}

    def atoms(self, atoms: int) -> Node:
        return self.event_on(atoms)

    def event_on(self, atoms: int, empty: int = 0) -> Node:
        """The shortest way found to write an event, which may take in any of the `empty` atoms."""
        outside = self.translation.everything - (atoms | empty)
        options = [x for x, mask in self._events.items() if mask | empty == atoms | empty]
        options.append(super().atoms(self.widened(atoms, empty)))
        if outside and isinstance(options[-1], nodes.Or):
            rest = super().atoms(self.widened(outside, empty))
            options += [nodes.Not(rest)] if isinstance(rest, nodes.And) else []
        return min(options, key=width)

    @cached_property
    def _events(self) -> dict[Node, int]:
        """The events of the claim's terms, each with its atoms as bits."""
        parts = (x for term in self.translation.claim.terms for x in term.children)
        return {x: self.mask(x) for x in parts if nodes.is_event(x)}

    def witness(self, place: int = 0) -> str:
        """The letter for the only mass function, or for one of several. No name has it."""
        taken = {x.name for x in self.translation.claim.names}
        letters = (f"{WITNESS}{k or ''}" for k in count(min(place, 1)))
        return next(islice((x for x in letters if x not in taken), max(place - 1, 0), None))

    def named_events(self) -> list[int]:
        """Those of the claim's terms, and those of the diagram with their complements, as bits."""
        drawn = list(self.diagram().values())
        arguments = [x.arguments[0] for x in self.translation.claim.terms if x.given]
        conditions = [x.given for x in self.translation.claim.terms if x.given]
        joint = [
            self._events[x] & self._events[y]
            for x, y in zip(arguments, conditions)
            if x in self._events
        ]
        complements = [self.translation.everything - x for x in drawn]
        return list(dict.fromkeys([*self._events.values(), *joint, *drawn, *complements]))

    def mask(self, event: Node) -> int:
        """The atoms of an event, as bits."""
        table = tables_of(self.translation.value(event)[0], self.translation.size)[()]
        return mask_of(table)

    def summands(self, polynomial: Polynomial) -> list[tuple[Fraction, list[Node]]]:
        """With a number for each bound on a constant, such as lower(0)."""
        parts = []
        for monomial, x in polynomial.items():
            values = [constant_of(self.translation, k) for k in monomial]
            varying = tuple(k for k, value in zip(monomial, values) if value is None)
            parts.append((varying, prod((y for y in values if y is not None), start=x)))
        return super().summands(Polynomial(parts))

    def sides(self, polynomial: Polynomial) -> tuple[Node, Node]:
        """The summands with a plus, and those with a minus."""
        comparison = balanced(self.summands(polynomial), ">=")
        return comparison.left, comparison.right

    def is_evident(self, fact: Fact) -> bool:
        """Whether a fact only says that probabilities, squares and variances are not negative."""
        return is_evident(self.translation, fact)

    def is_conjugacy(self, polynomial: Polynomial) -> bool:
        """Whether it is about two bounds on gambles that are the same but for a constant."""
        slopes = polynomial.linear_part()
        terms = [self.translation.terms[k] for k in slopes]
        if polynomial.degree > 1 or [(x.kind, x.given) for x in terms] != [("lower", ONE)] * 2:
            return False
        is_opposed = prod(slopes.values()) < 0 and terms[0].sign != terms[1].sign
        return is_opposed and not self.translation.gamble_of(polynomial)

    def factorised(self, polynomial: Polynomial) -> Node:
        """The same as a product, with squares as squares."""
        if polynomial.degree < 2:
            return self.polynomial(polynomial)
        coefficient, found = factors_of(polynomial)
        if sum(n for _, n in found) < 2:
            return self.polynomial(polynomial)
        bases = list(found)
        for place, (factor, n) in enumerate(bases):
            if all(x < 0 for x, _ in self.summands(factor)):
                bases[place], coefficient = (-factor, n), coefficient * (-1) ** n
        for place, (factor, n) in enumerate(bases):
            if coefficient < 0 and n % 2 and any(x < 0 for x, _ in self.summands(factor)):
                bases[place], coefficient = (-factor, n), -coefficient
        bases.sort(key=lambda item: len(item[0]))
        return summed([(coefficient, [nodes.power(self.polynomial(x), n) for x, n in bases])])

    def statement(
        self, fact: Fact, is_equation: bool = False, cancelled: Polynomial | None = None
    ) -> Node:
        """A fact, or the equation of which it is half: in the claim's words, if these are plain."""
        if self.is_as_written(fact):
            written, _ = self._written[fact]
            if not is_equation:
                return written
            if nodes.is_number(written.left - written.right):  # min(f) == 0 is not f == 0
                return Comparison(written.left, written.right, "==")
        denied = self.statement(fact.negation()) if fact.is_strict else None
        if isinstance(denied, Comparison) and not nodes.is_number(denied.left - denied.right):
            return nodes.Not(denied)
        relation = "==" if is_equation else ">" if fact.is_strict else ">="
        match node := self.pointwise(cancelled or fact.polynomial, relation):
            case Comparison(nodes.Negative(event), Number(0), ">=") if nodes.is_event(event):
                return Comparison(event, nodes.Not(nodes.Certain()), "==")
            case Comparison(Number() as left, right):
                return Comparison(right, left, CONVERSE[relation])
        return node

    def as_written(self, fact: Fact) -> tuple[Node, Polynomial] | None:
        """The claim's comparison that says this, and the divisor that the fact has cleared."""
        return self._written.get(fact)

    def is_as_written(self, fact: Fact) -> bool:
        """Whether the claim says this with no definition to unfold and no divisor to clear."""
        if fact not in self._written:
            return False
        node, divisor = self._written[fact]
        return divisor == ONE and unfolded(node) == node

    def is_given_as_equation(self, fact: Fact) -> bool:
        """Whether every model that meets the hypotheses meets this fact with equality."""
        given = Conjunction(sides_of(self.translation)[0])
        denied = frozenset([fact.opposite().negation()])
        return bool(given.parts) and not prospect(given, True, denied).ways

    @cached_property
    def _written(self) -> dict[Fact, tuple[Comparison, Polynomial]]:
        """The facts that the claim's comparisons affirm, and those that they deny."""
        found: dict[Fact, tuple[Comparison, Polynomial]] = {}
        for fact, node, divisor in self._readings(self.translation.claim.statement):
            found[fact] = node, divisor
            if nodes.is_number(node.left - node.right):
                denial = Comparison(node.left, node.right, DENIED[node.relation])
                found.setdefault(fact.negation(), (denial, divisor))
        return found

    @cached_property
    def exchanges(self) -> dict[Fact, nodes.Predicate]:
        """The facts that say that no member tells two patterns of exchangeable events apart."""
        translation, found = self.translation, {}
        for node in translation.claim.nodes:
            if isinstance(node, nodes.Predicate) and node.name == "exchangeable":
                statement, _ = primitive_statement(node, translation.models.name)
                for fact, _, _ in self._readings(statement):
                    found[fact] = node
        given = Conjunction(sides_of(translation)[0])
        return {
            fact: node
            for fact, node in found.items()
            if given.parts and not prospect(given, True, frozenset([fact.negation()])).ways
        }

    def synonyms(self) -> dict[Fact, list[Node]]:
        """The facts that the claim writes in more than one way."""
        found: dict[Fact, dict[Node, None]] = {}
        for fact, node, _ in reversed([*self._readings(self.translation.claim.statement)]):
            found.setdefault(fact, {})[node] = None
        return {fact: list(ways) for fact, ways in found.items() if len(ways) > 1}

    def _readings(self, statement: Node) -> Iterator[tuple[Fact, Comparison, Polynomial]]:
        """Each inequality of a statement, with its fact and the divisor that this has cleared."""
        for node in _comparisons(statement):
            left, right = node.left, node.right
            for relation in (">=", "<=") if node.relation == "==" else (node.relation,):
                greater, lesser = (left, right) if relation[0] == ">" else (right, left)
                difference = greater if lesser == number(0) else greater - lesser
                polynomial, divisor = self.translation.value(nodes.call("min", difference))
                yield (
                    Fact(polynomial, "=" not in relation),
                    Comparison(left, right, relation),
                    divisor,
                )


def _comparisons(statement: Node) -> Iterator[Comparison]:
    """From right to left, so that the words of a hypothesis replace those of the conclusion."""
    if isinstance(statement, Comparison):
        yield statement
    elif is_statement(statement):
        for part in reversed(statement.children):
            yield from _comparisons(part)


def _with_expectations(node: Node) -> Node:
    """With E for the P of a gamble, which is how definitions write it."""
    node = nodes.rebuilt(node, _with_expectations)
    if isinstance(node, Call) and node.name == "P" and not nodes.is_event(node.arguments[0]):
        return Call("E", node.arguments, node.given)
    return node
