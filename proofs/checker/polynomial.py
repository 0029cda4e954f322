"""Proofs that polynomial facts about real unknowns cannot all hold.

This module knows only polynomials. A proof is a list of steps, each of which states a new fact and
cites earlier ones by their places. It ends in the fact 0 > 0, or splits on the sign of a
polynomial. The premises are facts, and matrices that are positive semidefinite.
"""

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from itertools import product
from math import prod
from typing import NamedTuple

from .arithmetic import Number, bulk_of, number
from .limits import bulk, require, spend
from .reading import Record, count, item_of, one_of, pairs_in, record, records, sequence

MAX_UNKNOWN = 10**6

Monomial = tuple[int, ...]
"""The numbers of its unknowns, in order, each as often as its exponent."""


class Polynomial:
    """Rational `coefficients`, none of them zero, by monomial."""

    def __init__(self, parts: Iterable[tuple[Monomial, Number]] = ()) -> None:
        sums: dict[Monomial, Number] = {}
        for monomial, x in parts:
            if monomial in sums:
                x += sums[monomial]
                if x.denominator.bit_length() > 512:
                    spend(bulk(x.denominator) ** 2)
            sums[monomial] = x
        spend(20 + 4 * len(sums))
        self.coefficients = {monomial: x for monomial, x in sums.items() if x}

    @staticmethod
    def constant(x: Number) -> "Polynomial":
        """A number."""
        return Polynomial([((), x)])

    @staticmethod
    def unknown(k: int) -> "Polynomial":
        """The unknown of this number."""
        return Polynomial([((k,), 1)])

    @staticmethod
    def sum(parts: Iterable["Polynomial"]) -> "Polynomial":
        """The sum of polynomials."""
        return Polynomial(item for part in parts for item in part.coefficients.items())

    @staticmethod
    def read(data: object) -> "Polynomial":
        """From a list of monomials, each a coefficient followed by the numbers of its unknowns."""
        parts = []
        for item in map(sequence, sequence(data)):
            monomial = tuple(sorted(count(k, 0, MAX_UNKNOWN) for k in item[1:]))
            parts.append((monomial, number(item[0] if item else None)))
        return Polynomial(parts)

    def is_positive_number(self) -> bool:
        """Whether it has no unknown, and is above zero."""
        return set(self.coefficients) == {()} and self.coefficients[()] > 0

    def substituted(self, values: Mapping[int, "Polynomial"]) -> "Polynomial":
        """With these values for some unknowns, all at once, by Horner's scheme."""
        spend(sum(4 + len(monomial) for monomial in self.coefficients))
        untouched: list[tuple[Monomial, Number]] = []
        multiples: dict[int, list[tuple[Monomial, Number]]] = {}
        for monomial, x in self.coefficients.items():
            place = next((i for i, k in enumerate(monomial) if k in values), None)
            if place is None:
                untouched.append((monomial, x))
            else:
                rest = monomial[:place] + monomial[place + 1 :]
                multiples.setdefault(monomial[place], []).append((rest, x))
        parts = (values[k] * Polynomial(rest).substituted(values) for k, rest in multiples.items())
        return Polynomial.sum([Polynomial(untouched), *parts])

    def __add__(self, other: "Polynomial") -> "Polynomial":
        return Polynomial.sum([self, other])

    def __neg__(self) -> "Polynomial":
        return Polynomial((monomial, -x) for monomial, x in self.coefficients.items())

    def __sub__(self, other: "Polynomial") -> "Polynomial":
        return self + -other

    def __mul__(self, other: "Polynomial") -> "Polynomial":
        left, right = self.coefficients, other.coefficients
        degree = max(map(len, left), default=0) + max(map(len, right), default=0)
        lengths = bulk_of(left.values()), bulk_of(right.values())
        spend(len(left) * len(right) * (1 + degree // 8), *lengths)
        return Polynomial(
            (tuple(sorted(m + n)), x * y) for m, x in left.items() for n, y in right.items()
        )

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Polynomial) and self.coefficients == other.coefficients


ZERO, ONE = Polynomial(), Polynomial.constant(1)

Matrix = Sequence[Sequence[Polynomial]]


class Fact(NamedTuple):
    """The polynomial stands in the relation ">", ">=" or "==" to zero."""

    polynomial: Polynomial
    relation: str


def refute(proof: object, premises: Sequence[Fact], matrices: Sequence[Matrix] = ()) -> None:
    """Require a proof that no real numbers satisfy the premises.

    Each matrix must be symmetric and positive semidefinite wherever the premises are meant to hold.
    The steps keep true facts true. They end in 0 > 0, which is false, or else go on in three cases,
    of which one holds as a polynomial is positive, zero or negative.
    """
    data, facts = record(proof), list(premises)
    spend(len(facts))

    for step in records(data["steps"]):
        fact = Fact(Polynomial.read(step["fact"]), one_of(step["is"], "relation", ">", ">=", "=="))
        if "sum" in step:
            by_sum(fact, step, facts)
        elif "square" in step:
            by_square(fact, step, matrices)
        elif "opposites" in step:
            by_antisymmetry(fact, step, facts)
        else:
            by_substitution(fact, step, facts)
        facts.append(fact)
    if "split" not in data:
        require(facts[-1:] == [Fact(ZERO, ">")], "a case does not end in a contradiction")
        return
    p = Polynomial.read(data["split"])
    refute(data["positive"], [*facts, Fact(p, ">")], matrices)
    refute(data["zero"], [*facts, Fact(p, "==")], matrices)
    refute(data["negative"], [*facts, Fact(-p, ">")], matrices)


def by_sum(fact: Fact, step: Record, facts: Sequence[Fact]) -> None:
    """Premises: m * p is a sum of weighted products of facts, where m is a product of inequalities.

    Conclusion: p has the sign of the sum. A product with an equation in it is zero, whatever its
    weight. Any other has a positive number as weight, so it is not negative, and is positive if its
    facts are strict. One may divide by m if it is positive; and if the sum is, then so is m.
    """
    products, relations = [], set()
    for summand in records(step["sum"]):
        weight = Polynomial.read(summand["weight"])
        factors = _product([item_of(facts, place) for place in sequence(summand["facts"])])
        require(factors.relation == "==" or weight.is_positive_number(), "a weight is not positive")
        products.append(weight * factors.polynomial)
        relations.add(factors.relation)
    sign = ">" if ">" in relations else ">=" if ">=" in relations else "=="
    require(fact.relation in (sign, ">="), "a sum does not have the sign that is stated")
    multiplier = _product([item_of(facts, place) for place in sequence(step.get("times", []))])
    can_divide = multiplier.relation == ">" or (multiplier.relation == ">=" and sign == ">")
    require(can_divide, "a step divides by what may be zero")
    is_identity = multiplier.polynomial * fact.polynomial == Polynomial.sum(products)
    require(is_identity, "a sum is not what is stated")


def by_square(fact: Fact, step: Record, matrices: Sequence[Matrix]) -> None:
    """Premises: some positive semidefinite matrices, with the Kronecker product M; a vector v.

    Conclusion: v'Mv >= 0. If each matrix is B'B, then M is C'C for the Kronecker product C of the
    Bs, and v'Mv is the squared length of Cv. With no matrix, M is 1 and v'Mv is a plain square.
    """
    chosen = [item_of(matrices, k) for k in sequence(step.get("matrices", []))]
    spend(len(chosen) ** 2)
    vector = map(Polynomial.read, sequence(step["square"], prod(map(len, chosen))))
    places = product(*(range(len(matrix)) for matrix in chosen))
    support = [(place, x) for place, x in zip(places, vector) if x != ZERO]
    form = Polynomial.sum(
        prod((matrix[i][j] for matrix, i, j in zip(chosen, rows, columns)), start=x * y)
        for rows, x in support
        for columns, y in support
    )
    require(fact == Fact(form, ">="), "a square is not what is stated")


def by_antisymmetry(fact: Fact, step: Record, facts: Sequence[Fact]) -> None:
    """Premises: a * p >= 0 and b * p >= 0, for numbers a > 0 > b. Conclusion: p == 0."""
    first, second = (item_of(facts, place).polynomial for place in sequence(step["opposites"], 2))
    p = fact.polynomial
    are_opposite = _is_positive_multiple(first, p) and _is_positive_multiple(second, -p)
    require(are_opposite and fact.relation == "==", "two facts are not opposite")


def by_substitution(fact: Fact, step: Record, facts: Sequence[Fact]) -> None:
    """Premises: a fact about q; equations e == 0, each with a monomial c * x for its unknown x.

    Conclusion: the same fact about p, if p and q become one polynomial when every x is replaced by
    x - e / c. That has the value of x, so the replacement changes the value of neither.
    """
    source, values = item_of(facts, step["from"]), {}
    for name, place in pairs_in(step["substitute"]):
        k, equation = count(name, 0, MAX_UNKNOWN), item_of(facts, place)
        slope = equation.polynomial.coefficients.get((k,), 0)
        require(equation.relation == "==" and slope != 0, "a substitution has no equation")
        inverse = Polynomial.constant(1 / Fraction(slope))
        values[k] = Polynomial.unknown(k) - inverse * equation.polynomial
    difference = (fact.polynomial - source.polynomial).substituted(values)
    require(fact.relation == source.relation and difference == ZERO, "a substitution is wrong")


def _product(facts: Sequence[Fact]) -> Fact:
    relations = {fact.relation for fact in facts}
    relation = "==" if "==" in relations else ">=" if ">=" in relations else ">"
    return Fact(prod((fact.polynomial for fact in facts), start=ONE), relation)


def _is_positive_multiple(p: Polynomial, q: Polynomial) -> bool:
    if q == ZERO:
        return p == ZERO
    monomial, x = next(iter(q.coefficients.items()))
    factor = p.coefficients.get(monomial, 0) / Fraction(x)
    return factor > 0 and p == Polynomial.constant(factor) * q
