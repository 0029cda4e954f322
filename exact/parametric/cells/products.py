"""Proofs that a polynomial is not negative on a cell, or that a cell is empty.

A linear program writes the polynomial as a sum of products: of the box's faces, which make its
Bernstein polynomials, and of one more side of the cell each (Handelman, Representing polynomials
by positive linear functions on compact convex polyhedra).
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import product
from math import prod
from operator import le, sub
from typing import NamedTuple, TypeAlias

from exact.parametric.algebra import Box, Polynomial, degrees, key
from exact.parametric.cells.steps import Fact, fewest_sides
from polyhedra.linear import LinearProgram, Optimal

MOST_MONOMIALS = 750
MOST_PARTIAL_PRODUCTS = 260
REWARDS = (10**6, 10**3, 1)
"""What the program gains from a product that is positive once 0, 1 or 2 more sides are opened."""

Degrees: TypeAlias = tuple[int, ...]
Proof: TypeAlias = list[tuple[Fraction, Sequence[str]]]
"""Positive weights, each with the keys of the facts that it multiplies."""


class Column(NamedTuple):
    """A product of facts, by their keys, and the terms of its expansion."""

    keys: tuple[str, ...]
    polynomial: Polynomial
    terms: list[tuple[Hashable, int]]

    @classmethod
    def of(cls, keys: tuple[str, ...], polynomial: Polynomial) -> Column:
        """The column of a polynomial with whole coefficients."""
        return cls(keys, polynomial, [(powers, int(x.p)) for powers, x in polynomial.terms()])


class Prover:
    """Finds such proofs on the cells of one box, and remembers them."""

    def __init__(self, box: Box) -> None:
        self.box = box
        self.faces = [(key(low), key(high)) for low, high in box.faces]
        self._columns: dict[tuple[str, Degrees, bool], list[Column]] = {}
        self._proofs: dict[Hashable, Proof | None] = {}

    def on_box(self, target: Polynomial, known: Mapping[str, Fact], strict: bool) -> Proof | None:
        """A proof from the faces of the box alone. With `strict`, it should show positivity."""
        return self._proof(target, [], degrees(target), known, strict)

    def on_cell(
        self, target: Polynomial, sides: Sequence[Fact], known: Mapping[str, Fact], strict: bool
    ) -> Proof | None:
        """A proof that may use the cell's other sides, and in the end its lemmas."""
        if proof := self.on_box(target, known, strict):
            return proof
        if target.total_degree() == 1:
            return self._proof(target, _linear(sides), None, known, strict)
        most = degrees(target)
        fitting = _within(sides, most)
        if fitting and (proof := self._proof(target, fitting, most, known, strict)):
            return proof
        lemmas = _within([fact for fact in known.values() if fact.products], most)
        return self._proof(target, [*fitting, *lemmas], most, known, strict) if lemmas else None

    def vanishing_sums(
        self, sides: Sequence[Fact], known: Mapping[str, Fact]
    ) -> Iterator[Proof | None]:
        """Ever dearer attempts at products that add up to zero, so that the cell has no inside."""
        yield self._proof(self.box.zero, _linear(sides), None, known, True)
        if len(_linear(sides)) < len(sides):
            each = [degrees(side.polynomial) for side in sides]
            highest = tuple(map(max, zip(*each)))
            for most in each[-1], highest, tuple(x + 1 if x else 0 for x in highest):
                yield self._proof(self.box.zero, _within(sides, most), most, known, True)

    def _proof(
        self,
        target: Polynomial,
        facts: Sequence[Fact],
        most: Degrees | None,
        known: Mapping[str, Fact],
        strict: bool,
    ) -> Proof | None:
        """By products up to the `most` degrees, or without those by the facts themselves."""
        if most and prod(degree + 1 for degree in most) > MOST_MONOMIALS:
            return None
        places = range(self.box.size) if most is None else [k for k, x in enumerate(most) if x]
        faces = [known[name] for k in places for name in self.faces[k] if name in known]
        used = [(fact.key, strict and fact.is_strict) for fact in (*facts, *faces)]
        question = str(target), most, strict, tuple(used)
        if question not in self._proofs:
            if most is None:
                columns = [Column.of((x.key,), x.polynomial) for x in (*facts, *faces)]
                columns.append(Column.of((), self.box.one))
            else:
                columns = [
                    x for fact in (None, *facts) for x in self._multiples(fact, most, strict)
                ]
            self._proofs[question] = _combination(target, columns, known if strict else None)
        return self._proofs[question]

    def _multiples(self, fact: Fact | None, most: Degrees, strict: bool) -> list[Column]:
        """A fact times each Bernstein polynomial that brings it up to these degrees. A strict
        inequality also needs the products that leave some parameters out."""
        question = fact.key if fact else "", most, strict
        if question in self._columns:
            return self._columns[question]
        if fact is None:
            columns = list(self._bernstein(most, strict))
        else:
            rest = tuple(map(sub, most, degrees(fact.polynomial)))
            bernstein = [] if fact.products else self._multiples(None, rest, False)
            columns = [Column.of((fact.key,), fact.polynomial)]
            columns += [
                Column.of((fact.key, *x.keys), fact.polynomial * x.polynomial)
                for x in bernstein
                if x.keys
            ]
        self._columns[question] = columns
        return columns

    def _bernstein(self, most: Degrees, strict: bool) -> Iterator[Column]:
        choices = []
        for (low, high), names, degree in zip(self.box.faces, self.faces, most):
            if degree:
                powers = [(k, degree - k) for k in range(degree + 1)]
                choices.append(
                    [(names[:1] * i + names[1:] * j, low**i * high**j) for i, j in powers]
                )
        if strict and prod(len(x) + 1 for x in choices) <= MOST_PARTIAL_PRODUCTS:
            choices = [[((), self.box.one), *each] for each in choices]
        elif strict:
            yield Column.of((), self.box.one)
            yield from (Column.of(*choice) for each in choices for choice in each)
        for parts in product(*choices):
            keys = tuple(name for names, _ in parts for name in names)
            yield Column.of(keys, prod((x for _, x in parts), start=self.box.one))


def _combination(
    target: Polynomial, columns: Sequence[Column], known: Mapping[str, Fact] | None
) -> Proof | None:
    """Weights that add the columns up to the target; for a zero target, weights with the sum 1.

    Given the `known` facts, it favours the products that are nearest to being strict.
    """
    rows: dict[Hashable, dict[int, int]] = {}
    for place, column in enumerate(columns):
        for powers, coefficient in column.terms:
            rows.setdefault(powers, {})[place] = coefficient
    wanted: dict[Hashable, int] = dict(Column.of((), target).terms)
    if not wanted.keys() <= rows.keys():
        return None
    if not wanted:
        rows["total"], wanted["total"] = dict.fromkeys(range(len(columns)), 1), 1
    costs = {}
    if known:
        opened = (len(fewest_sides([[known[name] for name in x.keys]])) for x in columns)
        costs = {place: -REWARDS[n] for place, n in enumerate(opened) if n < len(REWARDS)}
    bounds = [wanted.get(powers, 0) for powers in rows]
    program = LinearProgram(list(rows.values()), bounds, len(columns), equalities=range(len(rows)))
    outcome = program.minimise(costs)
    if not isinstance(outcome, Optimal):
        return None
    return [(outcome.point[place], columns[place].keys) for place in sorted(outcome.point.entries)]


def _linear(facts: Sequence[Fact]) -> list[Fact]:
    return [fact for fact in facts if fact.polynomial.total_degree() == 1]


def _within(facts: Sequence[Fact], most: Degrees) -> list[Fact]:
    return [fact for fact in facts if all(map(le, degrees(fact.polynomial), most))]
