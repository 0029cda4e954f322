"""Refutations as numbered steps, and those as the data that `proofs.checker.polynomial` reads."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from flint import fmpq_mpoly

from exact.polynomials.multivariate import written_polynomial
from exact.polynomials.positivity.facts import (
    Antisymmetry,
    Fact,
    Matrix,
    Refutation,
    Split,
    Square,
    Substitution,
    Sum,
)

Data = dict[str, object]


class Steps(NamedTuple):
    """Facts in an order of derivation. They end in 0 > 0, or else go on in three cases."""

    facts: list[Fact]
    cases: list[tuple[Fact, Steps]]


def steps_of(proof: Refutation, premises: frozenset[Fact | Matrix]) -> Steps:
    """Each fact is derived once, as soon as all that it assumes is there."""
    facts: dict[Fact, None] = {}
    seen = set(premises)

    def visit(fact: Fact | Matrix) -> None:
        if fact in seen or isinstance(fact, Matrix) or not fact.reason:
            return
        seen.add(fact)
        for premise in fact.reason.premises():
            visit(premise)
        if fact.assumptions <= premises:
            facts[fact] = None

    for leaf in _leaves(proof):
        visit(leaf)
    if not isinstance(proof, Split):
        return Steps(list(facts), [])
    known = premises.union(facts)
    return Steps(list(facts), [(sign, steps_of(x, known | {sign})) for sign, x in proof.cases])


def _leaves(proof: Refutation) -> Iterator[Fact]:
    if isinstance(proof, Split):
        for _, case in proof.cases:
            yield from _leaves(case)
    else:
        yield proof


class Writer:
    """Writes polynomials and proofs. An unknown is written as its entry in `names`."""

    def __init__(self, names: Mapping[int, int] | Sequence[int]) -> None:
        self._names = names

    def polynomial(self, polynomial: fmpq_mpoly) -> list[list[Fraction | int]]:
        """A list of monomials, each a coefficient followed by the names of its unknowns."""
        return [
            [coefficient, *(self._names[int(k)] for k in unknowns)]
            for coefficient, *unknowns in written_polynomial(polynomial)
        ]

    def proof(
        self, proof: Refutation, facts: Sequence[Fact], matrices: Sequence[Matrix] = ()
    ) -> Data:
        """The refutation of these facts and matrices, which it cites by their places."""
        places: dict[Fact | Matrix, int] = {matrix: k for k, matrix in enumerate(matrices)}
        return self._steps(steps_of(proof, frozenset([*facts, *matrices])), [*facts], places)

    def _steps(self, steps: Steps, earlier: list[Fact], places: dict[Fact | Matrix, int]) -> Data:
        facts = [*earlier, *steps.facts]
        places = places | {fact: k for k, fact in enumerate(facts)}
        data: Data = {"steps": [self._step(fact, places) for fact in steps.facts]}
        if steps.cases:
            data["split"] = self.polynomial(steps.cases[0][0].polynomial)
            for name, (sign, case) in zip(("positive", "zero", "negative"), steps.cases):
                data[name] = self._steps(case, [*facts, sign], places)
        return data

    def _step(self, fact: Fact, places: Mapping[Fact | Matrix, int]) -> Data:
        data: Data = {"fact": self.polynomial(fact.polynomial), "is": fact.relation}
        match fact.reason:
            case Sum(summands, multiplier):
                if multiplier:
                    data["times"] = [places[x] for x in multiplier]
                data["sum"] = [
                    {"weight": self.polynomial(weight), "facts": [places[x] for x in factors]}
                    for weight, factors in summands
                ]
            case Square(matrices, vector):
                data["square"] = [self.polynomial(x) for x in vector]
                if matrices:
                    data["matrices"] = [places[x] for x in matrices]
            case Antisymmetry(first, second):
                data["opposites"] = [places[first], places[second]]
            case Substitution(source, solved):
                data["from"] = places[source]
                data["substitute"] = [[self._names[k], places[x]] for k, x in solved]
        return data
