"""The premises of a relaxation, and polynomials in its unknowns, as formulas."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import product

from flint import fmpq_mpoly

from exact.polynomials.positivity.facts import Fact, Square
from polyhedra.numbers import rational
from proofs.claims import nodes
from proofs.claims.cells import VARIANCES, Names
from proofs.claims.nodes import Call, Name, Node, Number, Product, call, number, power
from proofs.claims.nonlinear.premises import Source, Unknown
from proofs.claims.nonlinear.relaxations import Relaxation
from proofs.claims.nonlinear.witnesses import MEMBER, Witness
from proofs.claims.notation import balanced, summed
from proofs.claims.printing.lemmas import bound_reason, expectation_of, gamble_in
from proofs.claims.printing.meanings import PRIME
from proofs.claims.printing.sums import Kind, Premise, multiplied
from proofs.claims.printing.wording import NOUGHT, Wording

REASONS = {
    "centre": "by the variance envelope theorem",
    "least pair": "by the choice of the pair",
    "pair": "by comonotonicity",
    "vanishing": "by hypothesis",
}
"""For the rules that a reader does not take for granted."""


class Symbols:
    """Writes premises and polynomials, with a name for each witness that is `used`."""

    def __init__(self, relaxation: Relaxation, notation: Wording, used: Sequence[Witness]) -> None:
        self.relaxation, self.notation = relaxation, notation
        self.premises, self.cells = relaxation.premises, relaxation.premises.cells
        is_signed = notation.translation.models.is_signed
        others = [x for x in used if x.kind != "mass" and (x != MEMBER or is_signed)]
        self.names = {x: notation.witness(k if others[1:] else 0) for k, x in enumerate(others, 1)}
        self._ones = [place for place, k in enumerate(relaxation.unknowns) if self._is_one(k)]
        possible = self._atoms(range(len(self.cells)))
        self.empty = notation.translation.everything - possible

    def _is_one(self, k: int) -> bool:
        if k < self.premises.first:
            return False
        kind, _, _, names = self.premises.unknowns[k - self.premises.first]
        return kind == "one" or (kind == "moment" and not names and len(self.cells) == 1)

    def expectation(self, witness: Witness, gamble: Node, copy: int = 0) -> Node:
        """Under a witness."""
        if witness.kind == "mass":
            return expectation_of(self.cells.terms[witness.terms[0]], gamble)
        name = self.names.get(witness, "P" if nodes.is_event(gamble) else "E")
        return call(name + PRIME * copy, gamble)

    def premise(self, fact: Fact, source: Source | None) -> Premise:
        """What is no fact of the case, in the form that shows why it holds."""
        if isinstance(fact.reason, Square):
            return Premise(self._square(fact.reason), is_expectation=len(fact.reason.matrices) == 1)
        if source is None:
            node = self.polynomial(fact.polynomial)
            pair = (NOUGHT, node.operand) if isinstance(node, nodes.Negative) else (node, NOUGHT)
            return Premise(pair[0], pair[1], fact.relation, Kind.FACT, "by the above")
        if source.rule == "gain" and source.term is not None:
            [witness], term = source.witnesses, self.cells.terms[source.term]
            name = self.names.get(witness, "P")
            reason = bound_reason(term, name, source.term in witness.terms)
            return Premise(*self.gain(witness, source.term), fact.relation, Kind.BOUND, reason)
        if source.rule == "pointwise":
            [witness], weights = source.witnesses, self._weights(source)
            node = self.expectation(witness, Product.of(weights)) if weights else number(1)
            return Premise(node, is_expectation=bool(weights))
        if source.rule == "condition":
            [witness] = source.witnesses
            given = self.notation.event(self.cells.terms[witness.terms[0]].given)
            return Premise(self.expectation(witness, given), relation=">")
        sides = balanced(list(self._monomials(fact.polynomial)), fact.relation)
        if source.rule not in REASONS:
            return Premise(sides.left, sides.right, fact.relation)
        return Premise(sides.left, sides.right, fact.relation, Kind.BOUND, REASONS[source.rule])

    def gain(self, witness: Witness, k: int) -> tuple[Node, Node]:
        """The greater and the lesser side of what a term's definition says about a witness."""
        term, node = self.cells.terms[k], self.notation.term(k)
        gamble, inside = gamble_in(self.notation, k), self.cells.inside(term)
        value = self.expectation(witness, gamble)
        if term.kind in VARIANCES:
            value = self.expectation(witness, power(gamble, 2)) - power(value, 2)
            return (value, node) if term.kind == "lower_var" else (node, value)
        if len(inside) < len(self.premises.support(witness)):
            given = self.notation.event(term.given)
            both = given * gamble
            if nodes.is_event(gamble):
                both = self.notation.event(term.gamble * term.given)
            value, node = self.expectation(witness, both), node * self.expectation(witness, given)
        return (value, node) if term.sign > 0 else (node, value)

    def plain(self, polynomial: fmpq_mpoly) -> fmpq_mpoly:
        """Without the unknowns that stand for 1."""
        return polynomial.subs(dict.fromkeys(self._ones, 1))

    def polynomial(self, polynomial: fmpq_mpoly) -> Node:
        """As a product, if it is one."""
        coefficient, factors = self.plain(polynomial).factor()
        if sum(n for _, n in factors) < 2:
            return _sum(self._monomials(polynomial))
        powers = [power(_sum(self._monomials(x)), int(n)) for x, n in factors]
        return summed([(rational(coefficient), powers)])

    def _square(self, square: Square) -> Node:
        """A square, or the expectation of one."""
        sources = [self.relaxation.assumed_matrices[matrix].source for matrix in square.matrices]
        if not sources:
            return power(_sum(self._monomials(square.vector[0])), 2)
        if variance := self._variance(sources, square):
            return variance
        node = self._squared(sources, square)
        for copy, source in reversed(list(enumerate(sources))):
            weights = [_copied(x, copy) for x in self._weights(source)]
            node = self.expectation(source.witnesses[0], multiplied(*weights, node), copy)
        return node

    def _squared(self, sources: Sequence[Source], square: Square) -> Node:
        parts = []
        for products, entry in zip(product(*(x.products for x in sources)), square.vector):
            gambles = [x for copy, names in enumerate(products) for x in _gambles(names, copy)]
            parts += [(x, [*factors, *gambles]) for x, factors in self._monomials(entry)]
        if all(x < 0 for x, _ in parts):
            parts = [(-x, factors) for x, factors in parts]
        return power(_sum(sorted(parts, key=lambda part: not part[1])), 2)

    def _variance(self, sources: Sequence[Source], square: Square) -> Node | None:
        """The expected square of the difference between two draws is twice a variance."""
        source = sources[0]
        if sources != [source] * 2 or self._weights(source):
            return None
        entries = dict(zip(product(source.products, repeat=2), square.vector))
        if any(x != -entries[b, a] or (x and a and b) for (a, b), x in entries.items()):
            return None
        parts = [
            (x, [*factors, *_gambles(names)])
            for names in source.products
            for x, factors in self._monomials(entries[names, ()])
        ]
        sign, [witness] = 1 if parts[0][0] > 0 else -1, source.witnesses
        gamble = _sum((sign * x, factors) for x, factors in parts)
        deviation = gamble - self.expectation(witness, gamble)
        return number(2) * self.expectation(witness, power(deviation, 2))

    def _weights(self, source: Source) -> list[Node]:
        """The indicator of a premise's cell, and the gambles that are not negative there."""
        bounds = self.premises.bounds[source.cells[0]]
        floors = Counter(source.floors).items()
        excesses = [power(self.notation.gamble(bounds[floor]), n) for floor, n in floors]
        return [*self._event(source.cells), *excesses]

    def _monomials(self, polynomial: fmpq_mpoly) -> Iterator[tuple[Fraction, list[Node]]]:
        for exponents, x in self.plain(polynomial).terms():
            coefficient, factors = rational(x), []
            for place, exponent in enumerate(map(int, exponents)):
                if exponent:
                    sign, node = self._unknown(self.relaxation.unknowns[place])
                    coefficient *= sign**exponent
                    factors.append(power(node, exponent))
            yield coefficient, factors

    def _unknown(self, k: int) -> tuple[int, Node]:
        if k < self.premises.first:
            return self.cells.terms[k].sign, self.notation.term(k)
        return 1, self._moment(self.premises.unknowns[k - self.premises.first])

    def _moment(self, unknown: Unknown) -> Node:
        kind, witness, cell, names = unknown
        events = [] if cell is None else self._event([cell])
        gambles = _gambles(names)
        if kind == "mean" and events:
            # Under P, a bar would make a quotient, which a null event leaves undefined.
            name = self.names.get(witness or MEMBER, "mean")
            return Call(name, (Product.of(gambles),), *events)
        return self.expectation(witness or MEMBER, Product.of([*events, *gambles] or [number(1)]))

    def _atoms(self, cells: Iterable[int]) -> int:
        return sum(1 << atom for cell in cells for atom in self.cells.atoms[cell])

    def _event(self, cells: Iterable[int]) -> list[Node]:
        event = self.notation.event_on(self._atoms(cells), self.empty)
        return [] if event == nodes.Certain() else [event]


def _sum(parts: Iterable[tuple[Fraction, Sequence[Node]]]) -> Node:
    return summed(sorted(parts, key=lambda part: part[0] < 0))


def _gambles(names: Names, copy: int = 0) -> list[Node]:
    return [power(Name(name + PRIME * copy, "gamble"), n) for name, n in Counter(names).items()]


def _copied(node: Node, copy: int) -> Node:
    """The same gamble at an independent draw."""
    if not copy or isinstance(node, Number | Call):
        return node
    if isinstance(node, Name):
        return node if node.kind == "real" else Name(node.name + PRIME * copy, node.kind)
    return nodes.rebuilt(node, lambda part: _copied(part, copy))
