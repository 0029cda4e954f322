"""Claims, terms and polynomials as nodes, and nodes as formulas."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import cached_property, reduce
from operator import and_, or_

from exact.language import tree, written
from proofs.claims import nodes
from proofs.claims.claim import Claim
from proofs.claims.nodes import MAX_EXPONENT, Call, Comparison, Name, Node, Number, number
from proofs.claims.polynomials import Monomial, Polynomial
from proofs.claims.terms import FUNCTIONS, mask_of, tables_of
from proofs.claims.translation import Translation

WITNESS = "Q"
"""The expectation under a mass function that attains a term."""

SEPARATOR = "R"
"""The expectation under a mass function that separates a gamble from the desirable ones."""


CONVERSE = {">=": "<=", ">": "<", "==": "==", "<=": ">=", "<": ">"}


def source(node: Node) -> str:
    """A node as text that reads back to the same meaning, if its names keep their kinds.

    >>> source(Comparison(Name("f", "gamble") - Name("A", "event"), number(Fraction(-1, 2)), ">="))
    'f - A >= -1/2'
    """
    return written(_tree(node))


def quantified(claim: Claim) -> str:
    """A claim, after the kind of each of its names. It reads back to the same claim."""
    kinds: Sequence[tree.Kind] = "event", "gamble", "real"
    groups = [
        f"{kind}s {', '.join(written(tree.Name(x)) for x in claim.names_of(kind))}"
        for kind in kinds
        if claim.names_of(kind)
    ]
    text = source(claim.statement)
    return f"for all {', '.join(groups)}: {text}" if groups else text


def _tree(node: Node) -> tree.Node:
    match node:
        case Number(value):
            return tree.Number(value)
        case Name(name):
            return tree.Name(name)
        case nodes.Sum((first, *others)):
            parts = [_tree(_subtracted(x) or x) for x in others]
            signs = tuple("-" if _subtracted(x) else "+" for x in others)
            return tree.Sum((_tree(first), *parts), signs)
        case Call("epsilon"):
            return tree.Name("epsilon")
        case Call("separator", (gamble, *_)):
            return tree.Call(SEPARATOR, (_tree(gamble),))
        case nodes.Function(name, arguments, given):
            condition = None if given is None else _tree(given)
            return tree.Call(name, tuple(map(_tree, arguments)), condition)
    return _operation(node, tuple(map(_tree, node.children)))


def _operation(node: Node, parts: tuple[tree.Node, ...]) -> tree.Node:
    match node:
        case nodes.Relation():
            return tree.Comparison(parts, (node.relation,))
        case nodes.Product() | nodes.Quotient():
            first, *others = parts
            marks = (node.operator,) * len(others)
            if isinstance(first, tree.Product):  # a*b/c needs no brackets
                return tree.Product((*first.operands, *others), first.operators + marks)
            return tree.Product(parts, marks)
        case nodes.Negative() if isinstance(parts[0], tree.Product):
            first, *others = parts[0].operands
            return tree.Product((tree.Negative(first), *others), parts[0].operators)
        case nodes.And() | nodes.Or():
            return (tree.And if isinstance(node, nodes.And) else tree.Or)(parts)
        case nodes.Negative() | nodes.Not():
            return (tree.Not if isinstance(node, nodes.Not) else tree.Negative)(parts[0])
        case nodes.Binary():
            return {"^": tree.Power, "implies": tree.Implies, "iff": tree.Iff}[node.operator](
                *parts
            )
    return tree.Certain()


def _subtracted(node: Node) -> Node | None:
    if isinstance(node, Number):
        return Number(-node.value) if node.value < 0 else None
    return node.operand if isinstance(node, nodes.Negative) else None


def summed(parts: Iterable[tuple[Fraction, Sequence[Node]]]) -> Node:
    """A sum of products, each with a coefficient."""
    summands = []
    for x, factors in parts:
        is_shown = abs(x) != 1 or not factors
        product = nodes.Product.of([Number(abs(x)), *factors] if is_shown else factors)
        summands.append(product if x > 0 else -product)
    return nodes.Sum.of(summands or [number(0)])


def balanced(parts: Sequence[tuple[Fraction, Sequence[Node]]], relation: str) -> Comparison:
    """A sum compared with zero, with its negative summands on the right."""
    right = [(-x, factors) for x, factors in parts if x < 0]
    return Comparison(summed(part for part in parts if part[0] > 0), summed(right), relation)


class Notation:
    """Writes polynomials in the words of the claim: upper(f), and not minus lower(-f)."""

    def __init__(self, translation: Translation) -> None:
        self.translation = translation

    def term(self, number: int) -> Node:
        """The term times its sign."""
        term = self.translation.terms[number]
        if term.source and term.kind in ("real", "comonotone"):
            return term.source
        gamble = self.gamble_of(number)
        if term.kind == "P":
            return nodes.call("P" if term.is_on_events else "E", gamble)
        if isinstance(term.label, tuple):
            return Call("separator" if term.label else "P0", (gamble, *term.label))
        names = (x for x, meaning in FUNCTIONS.items() if meaning == (term.kind, term.sign))
        # In a precise model, lower(f) without a condition is another term, namely P(f).
        is_precise_bound = term.kind == "lower" and self.translation.models.is_precise
        has_condition = term.is_conditional or term.kind == "regular" or is_precise_bound
        given = self.event(term.given) if has_condition else None
        return nodes.call(next(names, term.kind), gamble, given)

    def gamble_of(self, number: int) -> Node:
        """What stands between the brackets of a term."""
        term = self.translation.terms[number]
        if term.source is None or (isinstance(term.source, nodes.Product) and term.is_on_events):
            return self.gamble(term.gamble * term.sign)
        return term.source

    def unknown(self, number: int) -> Node:
        """The term itself."""
        return self.term(number) if self.translation.terms[number].sign > 0 else -self.term(number)

    def argument(self, number: int) -> Node:
        """The gamble of a term."""
        gamble = self.term(number).children[0]
        return gamble if self.translation.terms[number].sign > 0 else -gamble

    def polynomial(self, polynomial: Polynomial) -> Node:
        """A polynomial in the terms, with its positive summands first."""
        return summed(sorted(self.summands(polynomial), key=lambda part: part[0] < 0))

    def comparison(self, polynomial: Polynomial, relation: str) -> Node:
        """A polynomial in the terms, compared with zero."""
        match comparison := balanced(self.summands(polynomial), relation):
            case Comparison(nodes.Predicate() as predicate, Number()):
                return predicate
            case Comparison(Number(), nodes.Predicate() as predicate):
                return nodes.Not(predicate)
        return comparison

    def pointwise(self, polynomial: Polynomial, relation: str) -> Node:
        """As `comparison`, but min(f - g) >= 0 is written f >= g."""
        match comparison := self.comparison(polynomial, relation):
            case Comparison(Call("min", (gamble,)), right, ">=" | ">"):
                match gamble:
                    case nodes.Sum((left, nodes.Negative(other))) if right == number(0):
                        return Comparison(left, other, relation)
                return Comparison(gamble, right, relation)
        return comparison

    def gamble(self, gamble: Polynomial) -> Node:
        """A polynomial whose coefficients vary from atom to atom."""
        parts = []
        for monomial, table in tables_of(gamble, self.translation.size).items():
            base = 0 if 0 in table else min(table, key=lambda x: x * x)
            for level in sorted(set(table) - {base}, reverse=True):
                atoms = mask_of(x == level for x in table)
                x, factors = self._summand(monomial, Fraction(level - base))
                parts.append((x, [self.atoms(atoms), *factors]))
            if base:
                parts.append(self._summand(monomial, Fraction(base)))
        return summed(sorted(parts, key=lambda part: (part[0] < 0, not part[1])))

    def summands(self, polynomial: Polynomial) -> list[tuple[Fraction, list[Node]]]:
        """The coefficient and the factors of each monomial, from the highest degree down."""
        ordered = sorted(polynomial, key=lambda m: (-len(m), [(type(k) is str, k) for k in m]))
        return [self._summand(monomial, polynomial[monomial]) for monomial in ordered]

    def _summand(self, monomial: Monomial, x: Fraction) -> tuple[Fraction, list[Node]]:
        for k in monomial:
            x *= 1 if isinstance(k, str) else self.translation.terms[k].sign
        factors: list[Node] = []
        for k, times in Counter(monomial).items():
            base = Name(k, "gamble") if isinstance(k, str) else self.term(k)
            whole, rest = divmod(times, MAX_EXPONENT)
            exponents = [MAX_EXPONENT] * whole + ([rest] if rest else [])
            factors += [nodes.Power(base, number(n)) if n > 1 else base for n in exponents]
        return x, factors

    def event(self, indicator: Polynomial) -> Node:
        """The event with this indicator."""
        table = tables_of(indicator, self.translation.size)[()]
        return self.atoms(mask_of(table))

    def atoms(self, atoms: int) -> Node:
        """The event whose atoms are the bits of this number."""
        parts = [node for node, _ in self._intersections(atoms, atoms)]
        return nodes.Or.of(parts or [nodes.Not(nodes.Certain())])

    def widened(self, atoms: int, empty: int) -> int:
        """These atoms, and those of the `empty` ones that make the event shorter to write."""
        return reduce(or_, (mask for _, mask in self._intersections(atoms, atoms | empty)), 0)

    def complement(self, event: Node) -> Node:
        """That of an event of the diagram."""
        return nodes.Not(event)

    def diagram(self) -> dict[Node, int]:
        """The events of the diagram, each with its atoms as bits."""
        return self.translation.masks

    @cached_property
    def _masks(self) -> dict[Node, int]:
        return self.diagram()

    def _intersections(self, atoms: int, room: int) -> Iterator[tuple[Node, int]]:
        """Cover a set of atoms by intersections, each of as few events as keep it in its room."""
        everything, left = self.translation.everything, atoms
        while left:
            atom = left & -left
            kept: dict[Node, int] = {}
            for event, mask in self._masks.items():
                kept |= (
                    {event: mask} if mask & atom else {self.complement(event): everything - mask}
                )
            for literal in list(kept):
                others = (mask for x, mask in kept.items() if x is not literal)
                if not reduce(and_, others, everything) & ~room:
                    del kept[literal]
            covered = reduce(and_, kept.values(), everything)
            left &= ~covered
            yield nodes.And.of(kept or [nodes.Certain()]), covered
