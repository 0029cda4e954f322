"""A choice among a case's premises, as a system to refute and as a problem to solve in floats."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import count

import numpy as np
from flint import fmpq, fmpq_mpoly

from exact.polynomials.multivariate import ring_of
from exact.polynomials.positivity.facts import Fact, Matrix
from exact.polynomials.positivity.points import Constraint, Problem
from exact.polynomials.positivity.systems import System
from proofs.claims.nonlinear.premises import MomentMatrix, Premise, Premises, Source
from proofs.claims.nonlinear.witnesses import Floor, Witness
from proofs.claims.polynomials import Polynomial, terms_in

SEARCHES = ((0.1, 1), (1e-2, 0.1), (1e-3, 1), (1e-5, 0.1))
"""The margins of the strict facts in a floating search, each with the size that counts as small."""


class Relaxation:
    """The premises that need only these of the optional witnesses and floors."""

    def __init__(self, premises: Premises, chosen: Collection[Witness | Floor]) -> None:
        self.premises, self.chosen = premises, chosen
        missing = {*premises.optional} - {*chosen}

        def is_allowed(source: Source) -> bool:
            return missing.isdisjoint([*source.witnesses, *source.floors])

        self.facts: list[Premise] = list(premises.of_terms)
        self.matrices: list[MomentMatrix] = []
        if chosen:
            self.facts = [x for x in premises.facts if is_allowed(x.source)]
            self.matrices = [x for x in premises.matrices if is_allowed(x.source)]
        entries = [entry for matrix in self.matrices for row in matrix.entries for entry in row]
        polynomials = [premises.unit.polynomial, *(x.polynomial for x in self.facts), *entries]
        self.unknowns = terms_in(polynomials)
        """For each unknown here, its number among those of the premises."""
        self._places = {k: place for place, k in enumerate(self.unknowns)}

    def without(self, option: Witness | Floor) -> Relaxation:
        """The weaker relaxation that lacks one more option."""
        return Relaxation(self.premises, [x for x in self.chosen if x != option])

    def seems_solvable(self, rounds: int) -> bool:
        """Whether a floating search meets the premises, so that no proof can come of them."""
        fresh = count(len(self.unknowns))
        constraints = [
            Constraint(self._renumbered(x.polynomial), x.relation)
            for x in self.facts
            if not x.source.has_square
        ]
        for matrix in self.matrices:
            # A matrix is positive semidefinite if it is LL', for a triangular L.
            factor = [[next(fresh) for _ in range(i + 1)] for i in range(len(matrix.entries))]
            for i, row in enumerate(matrix.entries):
                for j in range(i + 1):
                    products = dict.fromkeys(zip(factor[i], factor[j]), Fraction(-1))
                    constraints.append(Constraint(self._renumbered(row[j]) | products, "=="))
        size, random = next(fresh), np.random.default_rng(0)
        problems = {x: Problem(size, constraints, x) for x in {small for _, small in SEARCHES}}
        for margin, small in SEARCHES * rounds:
            start = random.uniform(-0.2, 0.8, size)
            point = problems[small].solve(start, margin, np.ones(size, bool))
            if point is not None and problems[small].is_credible(point):
                return True
        return False

    @cached_property
    def assumed(self) -> dict[Fact, Premise]:
        """The premises as facts about the unknowns of one ring. The first says what 1 is."""
        premises = [self.premises.unit, *self.facts]
        return {Fact(self._exact(x.polynomial), x.relation): x for x in premises}

    @cached_property
    def assumed_matrices(self) -> dict[Matrix, MomentMatrix]:
        """The matrices of moments, over that ring."""
        return {
            Matrix([[self._exact(entry) for entry in row] for row in matrix.entries]): matrix
            for matrix in self.matrices
        }

    def in_moments(self) -> System:
        """The homogeneous system in which moments take the place of terms."""
        unit, *_ = facts = [
            x for x, premise in self.assumed.items() if not premise.source.has_square
        ]
        return System(facts, list(self.assumed_matrices)).homogenised(unit).with_minors()

    def in_terms(self) -> System:
        """The system in which terms take the place of moments, as suits independence."""
        _, *facts = [x for x, premise in self.assumed.items() if not premise.source.has_square]
        return System(facts, list(self.assumed_matrices), self._terms).with_minors()

    def linear_in_moments(self) -> System:
        """The system for a proof like that of Markov's inequality.

        Such a proof takes expectations of pointwise inequalities, whose coefficients are terms.
        """
        _, *facts = self.assumed
        parameters = self._parameters()
        linear = frozenset(place for k, place in self._places.items() if k not in parameters)
        return System(facts, list(self.assumed_matrices), self._terms, linear)

    def _parameters(self) -> set[int]:
        """Few terms, without which no product of two unknowns has a term in it."""
        terms = self.premises.cells.terms
        parameters = {k for k, term in terms.items() if term.kind == "real"}
        products = {m for premise in self.facts for m in premise.polynomial if len(m) > 1}
        while True:
            others = ([k for k in m if k not in parameters] for m in sorted(products))
            counts = Counter(int(k) for m in others if len(m) > 1 for k in m if k in terms)
            if not counts:
                return parameters
            parameters.add(max(counts, key=lambda k: (counts[k], not terms[k].is_on_events)))

    @property
    def _terms(self) -> frozenset[int]:
        return frozenset(self._places[k] for k in self.unknowns if k < self.premises.first)

    def _renumbered(self, polynomial: Polynomial) -> dict[tuple[int, ...], Fraction]:
        return {tuple(self._places[k] for k in m): x for m, x in polynomial.items()}

    def _exact(self, polynomial: Polynomial) -> fmpq_mpoly:
        ring = ring_of(len(self.unknowns))
        total = ring.constant(0)
        for monomial, x in self._renumbered(polynomial).items():
            part = ring.constant(fmpq(x.numerator, x.denominator))
            for k in monomial:
                part *= ring.gen(k)
            total += part
        return total


def weakest(relaxation: Relaxation, options: Sequence[Witness | Floor], rounds: int) -> Relaxation:
    """Drop each option in turn, unless that leaves the premises solvable."""
    for option in options:
        weaker = relaxation.without(option)
        if weaker.chosen and not weaker.seems_solvable(rounds):
            relaxation = weaker
    return relaxation
