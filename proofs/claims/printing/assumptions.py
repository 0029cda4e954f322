"""What a nonlinear refutation assumes, as premises that can be printed."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from itertools import combinations
from math import prod

from exact.core.errors import LimitError
from exact.polynomials.positivity.facts import Fact, Refutation
from proofs.claims import nodes, steps
from proofs.claims.nodes import Comparison, Node, number
from proofs.claims.nonlinear.leaves import ByAlgebra
from proofs.claims.nonlinear.premises import Source
from proofs.claims.nonlinear.witnesses import Witness
from proofs.claims.polynomials import ONE, Polynomial, terms_in
from proofs.claims.printing.arguments import Argument
from proofs.claims.printing.expansions import Expansion, squares_in
from proofs.claims.printing.lemmas import gamble_in
from proofs.claims.printing.meanings import Choice, leaves_of
from proofs.claims.printing.shortening import evident_premises
from proofs.claims.printing.sums import Kind, Premise, Premises
from proofs.claims.printing.symbols import Symbols
from proofs.claims.printing.wording import NOUGHT

_LAWS = "one", "total", "least", "greatest", "mean", "pointwise", "certain", "moments"

MOST_SQUARED = 6
"""Of how many terms the squares of differences are tried."""

EXCHANGEABILITY = "by exchangeability"


class Assumptions:
    """Introduces the witnesses of a leaf. The `denial` of the goal is one of its facts."""

    def __init__(self, argument: Argument, leaf: ByAlgebra, denial: steps.Fact | None) -> None:
        self.argument, self.leaf, self.denial = argument, leaf, denial
        self.notation, self.cells = argument.notation, leaf.relaxation.premises.cells
        self.sources = {x: premise.source for x, premise in leaf.relaxation.assumed.items()}
        self.witnesses = list(dict.fromkeys(x for source in leaf.sources for x in source.witnesses))
        self.symbols = Symbols(leaf.relaxation, self.notation, self.witnesses)
        self.premises = Premises(self.notation, self.symbols.empty)
        self.signs: list[Fact] = []
        """What the present case supposes."""
        argument.meaning.atoms = [atom for cell in self.cells.atoms for atom in cell]
        self._introduce()
        evident_premises(argument, self.premises, [])

    def _introduce(self) -> None:
        """Choose the witnesses, and note each term that is just an expectation under one."""
        for witness in self.witnesses:
            if witness.kind == "mass":
                self.argument.measure_of(self.cells.terms[witness.terms[0]])
        for witness, name in self.symbols.names.items():
            support = self.leaf.relaxation.premises.support(witness)
            atoms = [atom for cell in support for atom in self.cells.atoms[cell]]
            terms = tuple(map(self.notation.term, witness.terms))
            self.argument.choose(name, Choice(witness.kind, terms, atoms))
            own = [k for k, x in self.cells.terms.items() if x.kind == witness.kind == "P"]
            attained = [k for k in witness.terms if self.cells.terms[k].kind != "comonotone"]
            for k in [*attained, *own]:
                term, sides = self.notation.term(k), self.symbols.gain(witness, k)
                if term in sides:
                    [value] = (side for side in sides if side != term)
                    self.argument.attained.append((term, value, name))

    def unknown(self, fact: Fact) -> Polynomial:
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
        return self.premises.unknown(premise._replace(facts=tuple(self.facts_behind(fact))))

    def in_premises(self, expansion: Expansion, polynomial: Polynomial) -> Polynomial:
        """A polynomial in the premises of an expansion, in those that are printed."""
        unknowns = {k: self.unknown(expansion.premises[k]) for k in terms_in([polynomial])}
        return Polynomial.sum(
            prod((unknowns[k] for k in m), start=ONE * x) for m, x in polynomial.items()
        )

    def multiplied_out(self, proof: Refutation) -> tuple[Expansion, Polynomial]:
        """The refutation as one sum that vanishes, unless it has cases or is too large."""
        expansion = Expansion(lambda fact: False)
        if isinstance(proof, Fact):
            with suppress(LimitError):
                return expansion, self.in_premises(expansion, expansion.derivation(proof)[0])
        return expansion, Polynomial()

    def usable(self, proof: Refutation) -> list[int]:
        """The premises of a refutation, and those that need no proof."""
        given = [x for x in self.sources if x in proof.assumptions]
        given += [x for witness in self.witnesses for x in self._masses(witness)]
        signs = [x for x in self.signs if x in proof.assumptions]
        facts = [*given, *signs, *squares_in(proof)]
        names = [self.symbols.names.get(x, "P") for x in self.witnesses if x.kind != "mass"]
        found = terms_in([*map(self.unknown, facts), *self.symmetries()])
        plain = [k for k in found if not self.is_exchange(self.premises[k])]
        evident = evident_premises(self.argument, self.premises, names)
        return [*plain, *self._positive_chances(plain), *evident]

    def _masses(self, witness: Witness) -> list[Fact]:
        """That the mass of each cell is not negative."""
        found = self.sources.items()
        return [x for x, y in found if y == Source("pointwise", (witness,), y.cells)]

    def _positive_chances(self, numbers: Sequence[int]) -> list[int]:
        """That Q(B) is positive because lower(B) is, so that it can be divided by."""
        some = [self.premises[k] for k in numbers]
        positive = {x.greater: x for x in some if x.relation == ">" and x.lesser == NOUGHT}
        return terms_in(
            self.premises.unknown(Premise(x.greater, relation=">", facts=positive[x.lesser].facts))
            for x in some
            if x.kind == Kind.BOUND and x.lesser in positive
        )

    def is_exchange(self, premise: Premise) -> bool:
        """Whether a premise is part of exchangeability, for which the `symmetries` stand."""
        return any(x in self.notation.exchanges for x in premise.facts)

    def symmetries(self) -> list[Polynomial]:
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

    def squares(self, proof: Refutation, target: Node) -> list[int]:
        """If the search needed squares of numbers, those that a reader would try first."""
        if not squares_in(proof):
            return []
        leaves = leaves_of(target)
        equations = [x.excess for x in self.premises if x.relation == "=="]
        leaves += [x for node in equations for x in leaves_of(node)]
        terms = [x for x in dict.fromkeys(leaves) if not isinstance(x, nodes.Number)][:MOST_SQUARED]
        compared = [{x.greater, x.lesser} for x in self.premises]
        bases = [x - y for x, y in combinations(terms, 2) if {x, y} not in compared]
        bases += [number(2) * x - number(1) for x in terms]
        return terms_in(self.premises.unknown(Premise(nodes.power(x, 2))) for x in bases)

    def partitions(self) -> list[list[int]]:
        """For each witness, the masses of its cells."""
        return [terms_in(map(self.unknown, self._masses(x))) for x in self.witnesses]

    def _sources_of(self, proof: Refutation) -> list[Source]:
        assumed = zip([*self.leaf.facts, *self.leaf.matrices], self.leaf.sources)
        return [source for x, source in assumed if x in proof.assumptions]

    def facts_behind(self, proof: Refutation) -> list[steps.Fact]:
        """The facts of the case on which a derived one rests."""
        sources = self._sources_of(proof)
        found = [x for source in sources for x in (source.fact, *(f.fact for f in source.floors))]
        return [x for x in found if x is not None]

    def vacuities(self, facts: Collection[steps.Fact]) -> Iterator[Comparison]:
        """That a term bounds its gamble on its condition, where these facts make that null."""
        floors = (x for source in self.leaf.sources for x in source.floors if x.fact in facts)
        for k in dict.fromkeys(floor.term for floor in floors):
            term, bound = self.cells.terms[k], self.notation.term(k)
            if term.kind == "lower":
                gamble, given = gamble_in(self.notation, k), self.notation.event(term.given)
                excess = gamble - bound if term.sign > 0 else bound - gamble
                yield Comparison(given * excess, NOUGHT, ">=")

    def is_routine(self, proof: Refutation, sign: Fact) -> bool:
        """Whether a case is refuted by what probabilities and expectations are."""
        sources = self._sources_of(proof)
        if len(sources) < len(proof.assumptions - {sign}):
            return False
        gains = [x for x in sources if x.rule == "gain"]
        kinds = [self.cells.terms[x.term].kind for x in gains if x.term is not None]
        laws = all(x.rule in (*_LAWS, "gain") and not x.floors for x in sources)
        return laws and {*kinds} <= {"P", "mass"}
