"""What the definitions of a case's terms say about the moments of their witnesses.

Each premise has a rule of the same name in `proofs.checker.claims.witnesses`. None depends on the
number of outcomes, so a contradiction among them holds for every finite space.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property, reduce
from itertools import combinations, combinations_with_replacement, permutations, product
from operator import mul
from typing import Literal, NamedTuple

from exact.polynomials.positivity.facts import Relation
from polyhedra.time_limits import check_time
from proofs.claims.cells import VARIANCES, Cells, Names, degree_in_names, names_in
from proofs.claims.nonlinear.witnesses import MEMBER, OF_MEMBERS, Floor, Witness, floors, witnesses
from proofs.claims.polynomials import ONE, Polynomial, monomial_of
from proofs.claims.steps import Fact
from proofs.claims.terms import Term

MOST_BOUNDS = 4


class Unknown(NamedTuple):
    """An unknown that is no term: the number 1, or a number that belongs to a witness.

    A "moment" is its expectation of a product of gambles on a cell, and a "mean" is that given the
    cell. A "value" is that of one gamble at a witness that is an outcome.
    """

    kind: Literal["one", "moment", "mean", "value"]
    witness: Witness | None = None
    cell: int | None = None
    names: Names = ()


class Source(NamedTuple):
    """A rule of the checker, with what it is applied to."""

    rule: str
    witnesses: tuple[Witness, ...] = ()
    cells: tuple[int, ...] = ()
    floors: tuple[Floor, ...] = ()
    term: int | None = None
    fact: Fact | None = None
    products: tuple[Names, ...] = ()

    @property
    def has_square(self) -> bool:
        """Whether a floor is a factor twice, so that a matrix of moments says as much."""
        return len(set(self.floors)) < len(self.floors)


class Premise(NamedTuple):
    """A polynomial in the terms and the other unknowns, and its relation to zero."""

    source: Source
    polynomial: Polynomial
    relation: Relation


class MomentMatrix(NamedTuple):
    """The expectations on a cell of some floors times each pair of `products` of gambles."""

    source: Source
    entries: list[list[Polynomial]]


class Premises:
    """All that is known of a case through moments up to a degree.

    The terms keep their numbers, and the other `unknowns` are numbered after them. A proof may do
    without any of the `optional` witnesses and floors.
    """

    def __init__(self, cells: Cells, degree: int) -> None:
        self.cells, self.degree = cells, degree
        self.first = len(cells.translation.terms)
        self.unknowns: list[Unknown] = []
        self._numbers: dict[Unknown, Polynomial] = {}
        self.unit = Premise(Source("one"), self._unknown(Unknown("one")) - ONE, "==")
        self.witnesses = witnesses(cells)
        self._floors = dict(floors(cells))
        self.optional: list[Witness | Floor] = [
            x for x, is_extra in self._floors.items() if is_extra
        ]
        self.optional += self.witnesses
        self.of_terms = [
            *(Premise(Source("fact", fact=x), x.polynomial, _relation(x)) for x in cells.facts),
            *self._ranges(),
        ]

    @cached_property
    def facts(self) -> list[Premise]:
        """The premises that are single polynomials."""
        found = list(self.of_terms)
        for witness in self.witnesses:
            found += self._of_witness(witness)
        return [*found, *self._of_pairs(), *self._of_centres()]

    @cached_property
    def matrices(self) -> list[MomentMatrix]:
        """The premises that are positive semidefinite matrices."""
        spread = (witness for witness in self.witnesses if not witness.is_outcome)
        return [
            x
            for witness in spread
            for cell in self.support(witness)
            for x in self._moments(witness, cell)
        ]

    def _unknown(self, unknown: Unknown) -> Polynomial:
        if unknown not in self._numbers:
            self._numbers[unknown] = Polynomial.unknown(self.first + len(self.unknowns))
            self.unknowns.append(unknown)
        return self._numbers[unknown]

    def support(self, witness: Witness) -> Sequence[int]:
        """The cells on which a witness can have mass."""
        if witness.kind == "conditioned":
            return self.cells.inside(self.cells.terms[witness.terms[0]])
        return range(len(self.cells))

    def _moment(self, witness: Witness, cell: int, names: Names = ()) -> Polynomial:
        if witness.is_outcome and names:
            values = (self._unknown(Unknown("value", witness, None, (name,))) for name in names)
            return reduce(mul, values, self._moment(witness, cell))
        return self._unknown(Unknown("moment", witness, cell, names))

    def _on_cell(self, witness: Witness, cell: int, gamble: Polynomial) -> Polynomial:
        """The expectation of a gamble that is called off outside a cell."""
        check_time()
        return Polynomial(
            (monomial_of([*(k for k in m if isinstance(k, int)), *n]), x)
            for m, x in gamble.items()
            for n in self._moment(witness, cell, names_in(m))
        )

    def _ranges(self) -> Iterator[Premise]:
        for k, term in self.cells.terms.items():
            if term.kind in ("lower", "regular", "P", "mass", "min") and term.is_on_events:
                values = [self.cells.on(term.signed, c).constant for c in self.cells.inside(term)]
                if values:
                    unknown = Polynomial.unknown(k)
                    yield Premise(Source("least", term=k), unknown - ONE * min(values), ">=")
                    yield Premise(Source("greatest", term=k), ONE * max(values) - unknown, ">=")

    def _of_witness(self, witness: Witness) -> Iterator[Premise]:
        support = self.support(witness)
        total = Polynomial.sum(self._moment(witness, cell) for cell in support)
        yield Premise(Source("total", (witness,)), total - ONE, "==")
        for k, term in self.cells.terms.items():
            if relation := self._bearing(witness, k):
                yield Premise(Source("gain", (witness,), term=k), self._gain(witness, k), relation)
            if term.kind == "regular" and k in witness.terms:
                chance = Polynomial.sum(self._moment(witness, c) for c in self.cells.inside(term))
                yield Premise(Source("condition", (witness,)), chance, ">")
        for cell in support:
            yield from self._of_cell(witness, cell)

    def _bearing(self, witness: Witness, k: int) -> Relation | None:
        """How the gain of a term stands to zero under a witness, if that is known."""
        terms, term = self.cells.terms, self.cells.terms[k]
        if witness.kind == "mass":
            is_own = term.kind == "mass" and term.label == terms[witness.terms[0]].label
            return "==" if is_own else None
        if k in witness.terms:
            return None if term.kind == "comonotone" else "=="
        if witness == MEMBER and term.kind == "P":
            return "=="
        if witness.kind in ("P", "member") and term.kind in OF_MEMBERS:
            return "==" if self.cells.translation.models.is_precise else ">="
        if witness.kind == "conditioned" and term.kind == "lower":
            return ">=" if {*self.cells.inside(term)} <= {*self.support(witness)} else None
        return None

    def _gain(self, witness: Witness, k: int) -> Polynomial:
        term, support = self.cells.terms[k], self.support(witness)
        inside = self.cells.inside(term)
        value = self._powers(witness, k, 1)
        if term.kind in VARIANCES:
            excess = self._powers(witness, k, 2) - value * value - Polynomial.unknown(k)
            return excess if term.kind == "lower_var" else -excess
        if len(inside) == len(support):
            return value - Polynomial.unknown(k)
        chance = Polynomial.sum(self._moment(witness, cell) for cell in inside)
        return value - Polynomial.unknown(k) * chance

    def _of_cell(self, witness: Witness, cell: int) -> Iterator[Premise]:
        def source(rule: str, *floors: Floor, names: Names = ()) -> Source:
            products = (names,) if rule in ("mean", "vanishing") else ()
            return Source(rule, (witness,), (cell,), floors, products=products)

        mass, bounds = self._moment(witness, cell), self.bounds[cell]
        yield Premise(source("pointwise"), mass, ">=")
        for chosen, weight in self._weights(cell)[1:]:
            if len(chosen) == 1 or not witness.is_outcome:
                yield Premise(
                    source("pointwise", *chosen), self._on_cell(witness, cell, weight), ">="
                )
        if witness.is_outcome:
            if self.cells.names:
                yield Premise(source("certain"), mass * mass - mass, "==")
            return
        for names in self._products(self.degree)[1:]:
            mean = self._unknown(Unknown("mean", witness, cell, names))
            moment = self._moment(witness, cell, names)
            yield Premise(source("mean", names=names), moment - mean * mass, "==")
        for (first, bound), (second, opposite) in combinations(bounds.items(), 2):
            if bound == -opposite:
                for names in self._products(self.degree - degree_in_names(bound))[1:]:
                    zero = self._on_cell(witness, cell, bound * Polynomial([(names, 1)]))
                    yield Premise(source("vanishing", first, second, names=names), zero, "==")

    def _level(self, floor: Floor) -> Polynomial:
        """What the floor's gamble is nowhere below."""
        term = Polynomial.unknown(floor.term)
        if floor.fact is None or self.cells.terms[floor.term].kind == "lower":
            return term
        slope = floor.fact.polynomial.linear_part()[floor.term]
        return term - floor.fact.polynomial * (1 / slope)

    @cached_property
    def bounds(self) -> list[dict[Floor, Polynomial]]:
        """For each cell, the distinct gambles that are not negative there, unless evidently so."""
        found: list[dict[Polynomial, Floor]] = [{} for _ in range(len(self.cells))]
        for floor in self._floors:
            term = self.cells.terms[floor.term]
            if term.kind == "comonotone":
                continue
            for cell in self.cells.inside(term):
                bound = self.cells.on(term.signed, cell) - self._level(floor)
                if bound.degree or bound.constant < 0:
                    found[cell].setdefault(bound, floor)
        return [{floor: bound for bound, floor in bounds.items()} for bounds in found]

    def _weights(self, cell: int) -> list[tuple[tuple[Floor, ...], Polynomial]]:
        """The products of a cell's bounds that stay within the degree, the empty one first."""
        bounds = self.bounds[cell]
        weights = [((), ONE), *(((floor,), bound) for floor, bound in bounds.items())]
        varying = [x for x, bound in bounds.items() if degree_in_names(bound)]
        for size in range(2, min(self.degree, MOST_BOUNDS) + 1):
            for chosen in combinations_with_replacement(varying, size):
                has_twins = len({floor.term for floor in chosen}) < len(set(chosen))
                if not has_twins and sum(degree_in_names(bounds[x]) for x in chosen) <= self.degree:
                    check_time()
                    weights.append((chosen, reduce(mul, (bounds[x] for x in chosen))))
        return weights

    def _products(self, degree: int) -> list[Names]:
        names = self.cells.names
        return [x for d in range(degree + 1) for x in combinations_with_replacement(names, d)]

    def _moments(self, witness: Witness, cell: int) -> Iterator[MomentMatrix]:
        for chosen, weight in self._weights(cell):
            basis = self._products((self.degree - degree_in_names(weight)) // 2)
            is_new = len(set(chosen)) == len(chosen) and (not chosen or degree_in_names(weight))
            if len(basis) > 1 and is_new:
                gambles = [Polynomial([(names, 1)]) for names in basis]
                entries = [
                    [self._on_cell(witness, cell, weight * u * v) for v in gambles] for u in gambles
                ]
                source = Source("moments", (witness,), (cell,), chosen, products=tuple(basis))
                yield MomentMatrix(source, entries)

    def _of_centres(self) -> Iterator[Premise]:
        """No member expects more than an upper variance of the squares about its witness's mean."""
        members = [witness for witness in self.witnesses if witness.kind in ("P", "member")]
        for best, other in permutations(members, 2):
            for k in (k for k in best.terms if self.cells.terms[k].kind == "upper_var"):
                centre, mean = self._powers(best, k, 1), self._powers(other, k, 1)
                deviation = self._powers(other, k, 2) - centre * mean * 2 + centre * centre
                gain = Polynomial.unknown(k) - deviation
                yield Premise(Source("centre", (best, other)), gain, ">=")

    def _powers(self, witness: Witness, k: int, exponent: int) -> Polynomial:
        """The expectation of a power of a term's gamble, called off outside its condition."""
        term = self.cells.terms[k]
        return Polynomial.sum(
            self._on_cell(witness, cell, reduce(mul, [self.cells.on(term.signed, cell)] * exponent))
            for cell in self.cells.inside(term)
        )

    def _of_pairs(self) -> Iterator[Premise]:
        """Comonotonicity bounds the product of two gambles' changes between any two outcomes."""
        cells = range(len(self.cells))
        for floor in self._floors:
            term = self.cells.terms[floor.term]
            if term.kind != "comonotone":
                continue
            outcomes = [x for x in self.witnesses if x.is_outcome]
            for pair in [
                *((x, x) for x in self.witnesses if not x.is_outcome),
                *combinations(outcomes, 2),
            ]:
                for a, b in product(*map(self.support, pair)):
                    if pair[0] != pair[1] or a <= b:
                        masses = self._moment(pair[0], a) * self._moment(pair[1], b)
                        bound = self._changes(term, pair, a, b) - self._level(floor) * masses
                        yield Premise(Source("pair", pair, (a, b), (floor,)), bound, ">=")
        for witness in self.witnesses:
            if witness.kind == "second outcome":
                [k], pair = witness.terms, (Witness("outcome", witness.terms), witness)
                parts = (
                    self._changes(self.cells.terms[k], pair, a, b) for a in cells for b in cells
                )
                gain = Polynomial.sum(parts) - Polynomial.unknown(k)
                yield Premise(Source("least pair", pair), gain, "==")

    def _changes(self, term: Term, pair: tuple[Witness, Witness], a: int, b: int) -> Polynomial:
        """The expectation of (f - f')(g - g') on two cells, for independent copies."""
        f, g = self.cells.on(term.signed, a), self.cells.on(term.other, a)
        u, v = self.cells.on(term.signed, b), self.cells.on(term.other, b)
        parts = [(f * g, ONE), (ONE, u * v), (-f, v), (-g, u)]
        return Polynomial.sum(
            self._on_cell(pair[0], a, x) * self._on_cell(pair[1], b, y) for x, y in parts
        )


def _relation(fact: Fact) -> Relation:
    return ">" if fact.is_strict else ">="
