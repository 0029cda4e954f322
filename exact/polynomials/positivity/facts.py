"""Facts about real unknowns, each with the reason why it holds, and proofs that they clash.

A fact works out its reason only when asked, as most facts that a search derives are never used.
The reasons are the rules of `proofs.checker.polynomial`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from math import prod
from typing import Literal, NamedTuple, TypeAlias

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx

Relation: TypeAlias = Literal[">", ">=", "=="]
Entries: TypeAlias = Sequence[Sequence[fmpq_mpoly]]


@dataclass(frozen=True, eq=False)
class Fact:
    """A polynomial is positive, not negative, or zero. Without `derive` it is assumed."""

    polynomial: fmpq_mpoly
    relation: Relation
    derive: Callable[[], Reason] | None = None

    @cached_property
    def reason(self) -> Reason | None:
        """The step that derives this fact, unless it is assumed."""
        return self.derive() if self.derive else None

    @cached_property
    def assumptions(self) -> frozenset[Fact | Matrix]:
        """What is assumed anywhere in the derivation."""
        if self.reason is None:
            return frozenset([self])
        return frozenset().union(*(premise.assumptions for premise in self.reason.premises()))

    @cached_property
    def key(self) -> str:
        """The same for the polynomial's multiples, of either sign."""
        return key_of(self.polynomial)

    @cached_property
    def factors(self) -> list[tuple[fmpq_mpoly, int]]:
        """The irreducible factors, with their multiplicities."""
        return factors_of(self.polynomial)

    @cached_property
    def unknowns(self) -> list[int]:
        """The numbers of the unknowns that occur."""
        return unknowns_in(self.polynomial)

    @cached_property
    def degree(self) -> int:
        """The total degree."""
        return int(self.polynomial.total_degree())

    @cached_property
    def is_homogeneous(self) -> bool:
        """Whether all monomials have one degree."""
        polynomial, gens = self.polynomial, self.polynomial.context().gens()
        euler = sum(gens[k] * polynomial.derivative(k) for k in self.unknowns)
        return bool(euler == self.degree * polynomial)

    @property
    def is_strict(self) -> bool:
        """Whether the polynomial is said to be positive."""
        return self.relation == ">"

    @property
    def is_equation(self) -> bool:
        """Whether the polynomial is said to be zero."""
        return self.relation == "=="


@dataclass(frozen=True, eq=False)
class Matrix:
    """A positive semidefinite matrix: assumed, or what a substitution makes of an `earlier` one."""

    entries: Entries
    earlier: Matrix | None = None
    solved: tuple[tuple[int, Fact], ...] = ()

    @property
    def assumptions(self) -> frozenset[Fact | Matrix]:
        """Only assumed matrices stand in reasons: see `quadratic_form`."""
        return frozenset([self])

    @cached_property
    def degree(self) -> int:
        """The greatest total degree of an entry."""
        return max(int(entry.total_degree()) for row in self.entries for entry in row)

    @cached_property
    def unknowns(self) -> set[int]:
        """The numbers of the unknowns that occur."""
        return {k for row in self.entries for entry in row for k in unknowns_in(entry)}


class Summand(NamedTuple):
    """A product of facts. The weight is a positive number, unless a factor is an equation."""

    weight: fmpq_mpoly
    factors: tuple[Fact, ...]

    def expanded(self) -> fmpq_mpoly:
        """The product, multiplied out."""
        return prod((factor.polynomial for factor in self.factors), start=self.weight)


class Sum(NamedTuple):
    """The polynomial, times the facts of the `multiplier`, is the sum of the summands."""

    summands: Sequence[Summand]
    multiplier: tuple[Fact, ...] = ()

    def premises(self) -> list[Fact | Matrix]:
        """What the step cites."""
        return [*self.multiplier, *(x for summand in self.summands for x in summand.factors)]


class Square(NamedTuple):
    """The polynomial is v'Mv, for the Kronecker product M of the matrices: with none, a square."""

    matrices: tuple[Matrix, ...]
    vector: Sequence[fmpq_mpoly]

    def premises(self) -> list[Fact | Matrix]:
        """What the step cites."""
        return [*self.matrices]


class Antisymmetry(NamedTuple):
    """The polynomial is zero, as a positive and a negative multiple of it are at least zero."""

    first: Fact
    second: Fact

    def premises(self) -> list[Fact | Matrix]:
        """What the step cites."""
        return [self.first, self.second]


class Substitution(NamedTuple):
    """The polynomial is that of `source`, once each equation is solved for its unknown."""

    source: Fact
    solved: tuple[tuple[int, Fact], ...]

    def premises(self) -> list[Fact | Matrix]:
        """What the step cites."""
        return [self.source, *(equation for _, equation in self.solved)]


Reason: TypeAlias = Sum | Square | Antisymmetry | Substitution


@dataclass(frozen=True, eq=False)
class Split:
    """A polynomial is positive, zero or negative: each case's assumption, and its refutation."""

    polynomial: fmpq_mpoly
    cases: Sequence[tuple[Fact, Refutation]]

    @cached_property
    def assumptions(self) -> frozenset[Fact | Matrix]:
        """What the cases assume besides their own signs."""
        return frozenset().union(*(proof.assumptions - {sign} for sign, proof in self.cases))


Refutation: TypeAlias = Fact | Split
"""The fact 0 > 0, or cases that all lead to it."""


def truth(ring: fmpq_mpoly_ctx) -> Fact:
    """The fact 1 > 0, which is the empty product."""
    one = ring.constant(1)
    return Fact(one, ">", lambda: Sum([Summand(one, ())]))


def key_of(polynomial: fmpq_mpoly) -> str:
    """The same text for all multiples of a polynomial, which itself has no hash."""
    return str(polynomial / polynomial.leading_coefficient()) if polynomial else "0"


def unknowns_in(polynomial: fmpq_mpoly) -> list[int]:
    """The numbers of the unknowns that occur in a polynomial."""
    return [k for k, degree in enumerate(polynomial.degrees()) if degree > 0]


def factors_of(polynomial: fmpq_mpoly) -> list[tuple[fmpq_mpoly, int]]:
    """The irreducible factors of a polynomial, with their multiplicities."""
    if polynomial.total_degree() == 1:
        return [(polynomial, 1)]
    return [(factor, int(power)) for factor, power in polynomial.factor()[1]]


def ratio(top: fmpq_mpoly, factors: Sequence[Fact]) -> fmpq:
    """The number by which a polynomial differs from a product of facts, if it is a multiple."""
    return top.leading_coefficient() / prod(x.polynomial.leading_coefficient() for x in factors)


def as_product(polynomial: fmpq_mpoly, factors: Sequence[Fact]) -> Summand:
    """The polynomial as a multiple of these facts' product."""
    return Summand(polynomial.context().constant(ratio(polynomial, factors)), tuple(factors))


def absurdity(summands: Sequence[Summand]) -> Fact:
    """The fact 0 > 0, from summands that cancel."""
    return Fact(0 * summands[0].weight, ">", lambda: Sum(summands))


def square(polynomial: fmpq_mpoly) -> Fact:
    """The square of a polynomial is not negative."""
    return Fact(polynomial**2, ">=", lambda: Square((), [polynomial]))


def quadratic_form(matrices: Sequence[Matrix], vector: Sequence[fmpq_mpoly]) -> Fact:
    """v'Mv is not negative, for the Kronecker product M of matrices that share their history."""
    polynomial = sum(_products(matrices, vector), 0 * vector[0])
    earlier = [matrix.earlier for matrix in matrices if matrix.earlier]
    if not earlier:
        return Fact(polynomial, ">=", lambda: Square(tuple(matrices), vector))

    def derive() -> Reason:
        source = quadratic_form(earlier, vector)
        if source.polynomial == polynomial and source.reason:
            return source.reason
        return substitution(source, polynomial, matrices[0].solved)

    return Fact(polynomial, ">=", derive)


def substitution(
    source: Fact, polynomial: fmpq_mpoly, solved: Sequence[tuple[int, Fact]]
) -> Substitution:
    """The step from a fact to a polynomial, which cites only the equations that matter."""
    present = {*source.unknowns, *unknowns_in(polynomial)}
    return Substitution(source, tuple((k, equation) for k, equation in solved if k in present))


def _products(matrices: Sequence[Matrix], vector: Sequence[fmpq_mpoly]) -> Iterator[fmpq_mpoly]:
    places = product(*(range(len(matrix.entries)) for matrix in matrices))
    support = [(place, x) for place, x in zip(places, vector) if x]
    for (rows, x), (columns, y) in product(support, repeat=2):
        entries = (matrix.entries[i][j] for matrix, i, j in zip(matrices, rows, columns))
        yield prod(entries, start=x * y)
