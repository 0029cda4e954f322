"""The parts of a proof: facts, one type for each rule, and the tree of cases.

Each rule is one function of the checker, whose docstring says why it is sound.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING, NamedTuple, Protocol, TypeAlias

from proofs.claims.polynomials import ONE, ZERO, Polynomial

if TYPE_CHECKING:
    from proofs.claims.translation import Known

Evidence: TypeAlias = dict[str, object]


class Fact(NamedTuple):
    """What a case assumes: a polynomial in the terms is at least zero, or above it."""

    polynomial: Polynomial
    is_strict: bool = False

    def negation(self) -> Fact:
        """The fact of the other case."""
        return Fact(-self.polynomial, not self.is_strict)

    def opposite(self) -> Fact:
        """The other half of an equation."""
        return Fact(-self.polynomial, self.is_strict)

    @property
    def comparison(self) -> Polynomial:
        """The fact affirms that this is at least zero or, if it is strict, denies that."""
        return -self.polynomial if self.is_strict else self.polynomial


class Writer(Protocol):
    """How a step refers to terms and facts in a certificate."""

    facts: Sequence[Fact]
    """The facts on the way to this leaf, in the order in which the checker numbers them."""

    def number(self, term: int) -> int:
        """The certificate's number for a term."""

    def polynomial(self, polynomial: Polynomial) -> list[list[Fraction | int]]:
        """A polynomial in the terms, as a list of monomials."""


@dataclass(frozen=True)
class Lemma:
    """A polynomial in the terms that is at least zero in every model with the facts of a case."""

    polynomial: Polynomial

    def evidence(self, writer: Writer) -> Evidence:
        """The lemma in a certificate."""
        return {"inequality": writer.polynomial(self.polynomial)}


@dataclass(frozen=True)
class Attained(Lemma):
    """A linear sum of terms is at least zero, because the same sum of their gambles is.

    One takes expectations under a mass function that is `attaining` some terms, or under P if none
    is listed. The part called `numbers` stays as it is. The gambles may also pay for `stakes`, atom
    by atom, on pointwise facts.
    """

    attaining: tuple[int, ...] = ()
    stakes: tuple[tuple[Fact, tuple[Fraction, ...]], ...] = ()
    numbers: Polynomial = ZERO

    def evidence(self, writer: Writer) -> Evidence:
        data = super().evidence(writer) | {"attaining": [*map(writer.number, self.attaining)]}
        if self.numbers:
            data["numbers"] = writer.polynomial(self.numbers)
        if self.stakes:
            data["stakes"] = [(writer.facts.index(fact), row) for fact, row in self.stakes]
        return data


@dataclass(frozen=True)
class OnFocalSets(Lemma):
    """A linear inequality about a belief function, which holds on each focal set."""


class Summand(NamedTuple):
    """A positive multiple of an inequality, or of 1 > 0 if there is none."""

    weight: Fraction
    inequality: Fact | Lemma | None

    def expanded(self) -> Polynomial:
        """The polynomial that is at least zero."""
        return (ONE if self.inequality is None else self.inequality.polynomial) * self.weight


@dataclass(frozen=True)
class Closed:
    """A case without a counterexample, because of the facts that it `uses`.

    The summands add up to zero though none is negative and one is positive.
    """

    uses: frozenset[Fact]
    summands: tuple[Summand, ...]

    def evidence(self, writer: Writer) -> Evidence:
        """The leaf in a certificate."""
        lemmas = [x for _, x in self.summands if isinstance(x, Lemma)]
        known: list[Fact | Lemma] = [*writer.facts, *lemmas]
        summands = [
            {"weight": [[weight]], "facts": [] if x is None else [known.index(x)]}
            for weight, x in self.summands
        ]
        return {"lemmas": [lemma.evidence(writer) for lemma in lemmas], "sum": summands}


@dataclass(frozen=True)
class ByLogic:
    """By logic alone, the facts contradict something `known`, or else make the claim true."""

    uses: frozenset[Fact]
    known: Known | None = None


class Leaf(Protocol):
    """Any other way to close a case, with a rule of its own in the checker."""

    @property
    def uses(self) -> frozenset[Fact]:
        """The facts of the case that it needs."""

    def evidence(self, writer: Writer) -> Evidence:
        """The leaf in a certificate, with the key that calls for its rule."""


@dataclass(frozen=True)
class Split:
    """The two cases: with a fact, and with its negation."""

    uses: frozenset[Fact]
    cases: Mapping[Fact, Proof]


Proof: TypeAlias = Closed | ByLogic | Leaf | Split


def leaves(proof: Proof) -> Iterator[Closed | ByLogic | Leaf]:
    """From left to right."""
    if isinstance(proof, Split):
        for case in proof.cases.values():
            yield from leaves(case)
    else:
        yield proof
