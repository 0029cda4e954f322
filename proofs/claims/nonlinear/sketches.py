"""A counterexample of one random shape, as polynomial constraints on its numbers.

The shape is the cell of each outcome and the number of members. The unknowns are the values of
the gambles, the parameters of the model, and the terms, which their definitions tie to the rest.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import combinations_with_replacement, pairwise, permutations
from math import prod
from random import Random
from typing import TypeVar

import numpy as np

from exact.polynomials.algebraic import Algebraic
from exact.polynomials.positivity.facts import Relation
from exact.polynomials.positivity.points import Problem
from polyhedra.linear.matrices import Array
from polyhedra.time_limits import check_time
from proofs.claims.cells import Cells
from proofs.claims.nodes import Name
from proofs.claims.nonlinear import shapes
from proofs.claims.nonlinear.shapes import Masses, Mobius, Unknowns
from proofs.claims.nonlinear.witnesses import OF_MEMBERS
from proofs.claims.polynomials import ONE, ZERO, Polynomial, monomial_of, terms_in
from proofs.claims.terms import Term

Gamble = Sequence[Polynomial]
Number = TypeVar("Number", Fraction, Algebraic)

SMALLEST_MASS = 1e-5


class Sketch:
    """Outcome k lies in the cell `outcomes[k]`. Some conditions may be null if `allows_null`."""

    def __init__(
        self, cells: Cells, outcomes: Sequence[int], random: Random, allows_null: bool
    ) -> None:
        self.cells, self.outcomes, self._random = cells, outcomes, random
        self.unknowns = unknowns = Unknowns(random)
        self.values = {
            name: [unknowns.new(random.gauss(0, 1.5)) for _ in outcomes] for name in cells.names
        }
        self.terms = {k: unknowns.new(random.gauss(0.3, 1)) for k in cells.terms}
        self.places = {k: x.lone_term()[0] for k, x in self.terms.items()}
        """The number of each term among the unknowns."""
        self._first_parameter = len(unknowns.start)
        self.mobius: Mobius = {}
        self.members: list[Masses] = []
        self._choose_model()
        self._masses: dict[object, Masses] = {}
        self._nulls = {
            term.given: allows_null and random.random() < 0.5 for term in cells.terms.values()
        }
        self._definitions = {}
        for k, term in cells.terms.items():
            check_time()
            first = len(unknowns.constraints)
            self._define(term, self.terms[k])
            self._definitions[k] = slice(first, len(unknowns.constraints))
        for fact in cells.facts:
            relation: Relation = ">" if fact.is_strict else ">="
            if not fact.is_strict and fact.opposite() in cells.facts:
                relation = "=="
            unknowns.require(self._at(fact.polynomial, 0), relation)
        self.problem = Problem(len(unknowns.start), unknowns.constraints)

    def problems(self, start: Array) -> Iterator[Problem]:
        """The problem as it is, and then for a search in which probabilities stay positive."""
        yield self.problem
        chances = [k for k, term in self.cells.terms.items() if _is_chance(term)]
        numbers = [*self.unknowns.mass_numbers, *terms_in(self.terms[k] for k in chances)]
        positive = [k for k in numbers if start[k] > 0]
        yield Problem(len(start), self.unknowns.constraints, SMALLEST_MASS, positive)

    def start(self) -> Array:
        """The random first values, but with each term near the value that they give it."""
        point = np.array(self.unknowns.start)
        for k, rows in self._definitions.items():
            place = self.places[k]
            ends = []
            for value in 0, 1:
                point[place] = value
                at = self.problem.at(point)
                ends.append((at.values * at.sizes)[rows])
            slopes = ends[0] - ends[1]
            roots = ends[0][slopes > 1e-9] / slopes[slopes > 1e-9]
            point[place] = roots.min() if len(roots) else self.unknowns.start[place]
        return point

    def orders(self) -> Iterator[list[int]]:
        """Orders in which to fix the unknowns. Fixing terms first makes equations linear."""
        values = terms_in(x for row in self.values.values() for x in row)
        terms = self.places
        reals = [terms[k] for k, term in self.cells.terms.items() if term.kind == "real"]
        parameters = list(range(self._first_parameter, self.problem.size))
        facts = {fact.polynomial for fact in self.cells.facts}
        equations = [x for x in facts if x.degree > 1 and -x in facts]
        multiplied = sorted({k for x in equations for m in x if len(m) > 1 for k in m})
        yield [*values, *reals, *(terms[k] for k in multiplied), *parameters]
        yield [*self._random.sample(list(terms.values()), len(terms)), *values, *parameters]
        yield [*parameters, *reals, *values]

    def rows(self) -> dict[str, Gamble]:
        """The value of each name of the claim at each outcome."""
        translation, size = self.cells.translation, len(self.outcomes)
        rows = {name: [ZERO] * size for name in [*translation.gambles, *translation.reals]}
        for bit, name in enumerate(translation.claim.names_of("event")):
            rows[name] = [ONE * (self.cells.atoms[cell][0] >> bit & 1) for cell in self.outcomes]
        for k, term in self.cells.terms.items():
            if isinstance(term.label, Name):
                rows[term.label.name] = [self.terms[k]] * size
        return {**rows, **self.values}

    def _choose_model(self) -> None:
        models, size = self.cells.translation.models, len(self.outcomes)
        kinds = [term.kind for term in self.cells.terms.values()]
        if models.is_two_monotone:
            self.mobius = shapes.capacity(self.unknowns, models.name, size)
            self.members = [
                self._new_member() if "P" in kinds else shapes.vertex(self.mobius, [0] * size)
            ]
        else:
            needed = sum(kind in OF_MEMBERS for kind in kinds) + int("P" in kinds)
            most = 1 if models.is_precise else needed
            count = self._random.randint(min(2, most), min(most, 6))
            self.members = [self._new_member() for _ in range(max(count, 1))]
        if not models.is_precise:
            self.members += [self._new_member() for _ in range(kinds.count("upper_var"))]
        self._spare = self.members[::-1]

    def _new_member(self) -> Masses:
        if self.mobius:
            return shapes.member_of(self.unknowns, self.mobius, len(self.outcomes))
        return self.unknowns.masses(len(self.outcomes))

    def _at(self, polynomial: Polynomial, outcome: int) -> Polynomial:
        """A polynomial in terms and names, in the unknowns."""

        def place(factor: int | str) -> int:
            if isinstance(factor, str):
                return self.values[factor][outcome].lone_term()[0]
            return self.places[factor]

        return Polynomial((monomial_of(map(place, m)), x) for m, x in polynomial.items())

    def _gamble(self, gamble: Polynomial) -> Gamble:
        return [self._at(self.cells.on(gamble, c), k) for k, c in enumerate(self.outcomes)]

    def _define(self, term: Term, value: Polynomial) -> None:
        if term.kind == "real":
            return
        unknowns, gamble = self.unknowns, self._gamble(term.signed)
        if term.kind == "mass" and term.label not in self._masses:
            self._masses[term.label] = unknowns.masses(len(gamble))
        if term.kind in ("P", "mass"):
            masses = self.members[0] if term.kind == "P" else self._masses[term.label]
            unknowns.require(_expectation(masses, gamble) - value, "==")
        elif term.kind == "min":
            unknowns.require_least_zero(x - value for x in gamble)
        elif term.kind == "comonotone":
            pairs = combinations_with_replacement(zip(gamble, self._gamble(term.other)), 2)
            unknowns.require_least_zero((f - u) * (g - v) - value for (f, g), (u, v) in pairs)
        elif term.kind == "lower_var":
            unknowns.require_least_zero(
                _variance(x, gamble) - value for x in self._extremes(gamble)
            )
        elif term.kind == "upper_var":
            self._define_upper_variance(gamble, value)
        elif term.is_conditional:
            self._define_conditional(term, gamble, value)
        else:
            unknowns.require_least_zero(
                _expectation(x, gamble) - value for x in self._extremes(gamble)
            )

    def _define_upper_variance(self, gamble: Gamble, value: Polynomial) -> None:
        """A member has the greatest variance if none expects a larger deviation from its mean."""
        best = self._spare.pop(0) if len(self._spare) > 1 else self._spare[0]
        mean = self.unknowns.new(0)
        deviations = [(x - mean) * (x - mean) for x in gamble]
        self.unknowns.require(_expectation(best, gamble) - mean, "==")
        self.unknowns.require(_expectation(best, deviations) - value, "==")
        for member in self._extremes(deviations):
            self.unknowns.require(value - _expectation(member, deviations))

    def _define_conditional(self, term: Term, gamble: Gamble, value: Polynomial) -> None:
        unknowns, given = self.unknowns, self._gamble(term.given)
        chances = [_expectation(member, given) for member in self._extremes(given)]
        if term.kind == "lower" and self._nulls[term.given]:
            unknowns.require_least_zero(chances)
            unknowns.require_least_zero(x - value for x, inside in zip(gamble, given) if inside)
            return
        members = self._extremes(gamble, given)
        gains = [_expectation(x, [(y - value) * b for y, b in zip(gamble, given)]) for x in members]
        if term.kind == "regular" and self._nulls[term.given]:
            best = self._random.randrange(len(members))
            for gain in gains:
                unknowns.require(gain)
            gains, chances = [gains[best]], [_expectation(members[best], given)]
        for chance in chances:
            unknowns.require(chance, ">")
        unknowns.require_least_zero(gains)

    def _extremes(self, gamble: Gamble, given: Gamble | None = None) -> list[Masses]:
        """Members among which one gives the gamble its least expectation, given an event."""
        if not self.mobius:
            return self.members
        rankings: Iterable[Sequence[int]] = permutations(range(len(gamble)))
        if not any(x.degree for x in gamble):
            levels = sorted({x.constant for x in gamble})
            prices = [(a + b) / 2 for a, b in pairwise(levels)] if given else []
            inside = [b.constant for b in given] if given else [1] * len(gamble)
            rankings = [
                [(x.constant - price) * b for x, b in zip(gamble, inside)]
                for price in prices or [levels[0] - 1]
            ]
        return list(dict.fromkeys(shapes.vertex(self.mobius, ranks) for ranks in rankings))


def evaluated(polynomials: Iterable[Polynomial], numbers: Sequence[Number]) -> list[Number]:
    """The values of polynomials in the unknowns of a sketch."""
    zero = numbers[0] * 0
    return [
        sum((prod((numbers[int(k)] for k in m), start=zero + x) for m, x in p.items()), zero)
        for p in polynomials
    ]


def _is_chance(term: Term) -> bool:
    return term.kind == "P" and term.is_on_events and min(term.tables[()]) >= 0


def _expectation(masses: Masses, gamble: Gamble) -> Polynomial:
    return Polynomial.sum(mass * x for mass, x in zip(masses, gamble) if x)


def _variance(masses: Masses, gamble: Gamble) -> Polynomial:
    mean = _expectation(masses, gamble)
    return _expectation(masses, [x * x for x in gamble]) - mean * mean
