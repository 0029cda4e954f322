"""A case that is closed by a refutation of its premises, and its place in a certificate."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property

from exact.polynomials.positivity import evidence
from exact.polynomials.positivity.facts import Refutation
from proofs.claims.nonlinear.premises import Source
from proofs.claims.nonlinear.relaxations import Relaxation
from proofs.claims.nonlinear.witnesses import Witness
from proofs.claims.polynomials import terms_in
from proofs.claims.steps import Evidence, Fact, Writer


class ByAlgebra:
    """A `Leaf` that `proofs.checker.claims.moments` checks. It keeps only the premises it needs."""

    def __init__(self, relaxation: Relaxation, proof: Refutation) -> None:
        self.relaxation, self.proof = relaxation, proof
        needed = proof.assumptions
        self.facts = {x: premise for x, premise in relaxation.assumed.items() if x in needed}
        self.matrices = {x: m for x, m in relaxation.assumed_matrices.items() if x in needed}

    @cached_property
    def sources(self) -> list[Source]:
        """The rules that give the premises: those of the facts, and then those of the matrices."""
        return [x.source for x in self.facts.values()] + [x.source for x in self.matrices.values()]

    @cached_property
    def uses(self) -> frozenset[Fact]:
        """The facts of the case that the premises rest on."""
        cited = [source.fact for source in self.sources]
        cited += [floor.fact for source in self.sources for floor in source.floors]
        return frozenset([*filter(None, cited), *self.relaxation.premises.cells.emptying])

    def evidence(self, writer: Writer) -> Evidence:
        """The leaf in a certificate."""
        witnesses = list(dict.fromkeys(x for source in self.sources for x in source.witnesses))
        sources = [_source(source, writer, witnesses) for source in self.sources]
        names = _Numbering(self._stated_unknowns())
        proof = evidence.Writer(names).proof(self.proof, list(self.facts), list(self.matrices))
        algebra = {
            "cells": self.relaxation.premises.cells.atoms,
            "witnesses": [
                {"kind": x.kind, "terms": [*map(writer.number, x.terms)]} for x in witnesses
            ],
            "unknowns": [self._unknown(k, writer, witnesses) for k in self._stated_unknowns()],
            "premises": sources[: len(self.facts)],
            "matrices": sources[len(self.facts) :],
            "proof": proof,
        }
        return {"algebra": algebra}

    def _stated_unknowns(self) -> list[int]:
        """Those that the checker meets in building the premises, by their places in the ring."""
        entries = (x for matrix in self.matrices.values() for row in matrix.entries for x in row)
        numbers = terms_in([*(x.polynomial for x in self.facts.values()), *entries])
        return [self.relaxation.unknowns.index(k) for k in numbers]

    def _unknown(self, place: int, writer: Writer, witnesses: list[Witness]) -> Evidence:
        premises, k = self.relaxation.premises, self.relaxation.unknowns[place]
        if k < premises.first:
            return {"kind": "term", "term": writer.number(k)}
        kind, witness, cell, names = premises.unknowns[k - premises.first]
        data: Evidence = {"kind": kind}
        if witness:
            data |= {"witness": witnesses.index(witness), "gambles": names}
        return data if cell is None else data | {"cell": cell}


class _Numbering(dict[int, int]):
    """Numbers some unknowns in order, and any others as they come."""

    def __init__(self, first: Iterable[int]) -> None:
        super().__init__((k, place) for place, k in enumerate(first))

    def __missing__(self, k: int) -> int:
        return self.setdefault(k, len(self))


def _source(source: Source, writer: Writer, witnesses: list[Witness]) -> Evidence:
    data: Evidence = {
        "witnesses": [witnesses.index(witness) for witness in source.witnesses],
        "cells": source.cells,
        "floors": [_reference(floor.term, floor.fact, writer) for floor in source.floors],
        "products": source.products,
    }
    rule: Evidence = {} if source.rule == "moments" else {"rule": source.rule}
    lists = {key: items for key, items in data.items() if items}
    return rule | lists | _reference(source.term, source.fact, writer)


def _reference(term: int | None, fact: Fact | None, writer: Writer) -> Evidence:
    data: Evidence = {} if term is None else {"term": writer.number(term)}
    return data if fact is None else data | {"fact": writer.facts.index(fact)}
