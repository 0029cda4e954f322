"""The parts of a proof: facts, lemmas, contradictions, and the tree of cases."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import NamedTuple, TypeAlias

from proofs.claims.polynomials import ONE, Polynomial


class Fact(NamedTuple):
    """What a case assumes: a polynomial in the terms is at least zero, or above it."""

    polynomial: Polynomial
    is_strict: bool = False

    def negation(self) -> Fact:
        return Fact(-self.polynomial, not self.is_strict)

    @property
    def comparison(self) -> Polynomial:
        """The fact affirms that this is at least zero or, if it is strict, denies that."""
        return -self.polynomial if self.is_strict else self.polynomial


class Lemma(NamedTuple):
    """A linear sum of terms is at least zero, because the same sum of their gambles is.

    One takes expectations under a mass function that is `attaining` some terms, or under P if
    none is listed. None stands for an inequality that holds on each focal set of a belief function.
    The gambles may also pay for `stakes`, atom by atom, on pointwise facts.

    Or it is the `gain` of a term, which P does not expect to be negative: see `Translation.gain`.
    """

    polynomial: Polynomial
    attaining: tuple[int, ...] | None = ()
    stakes: tuple[tuple[Fact, tuple[Fraction, ...]], ...] = ()
    gain: int | None = None

    def divided(self, divisor: Fraction) -> Lemma:
        stakes = tuple((fact, tuple(x / divisor for x in row)) for fact, row in self.stakes)
        return Lemma(self.polynomial * (1 / divisor), self.attaining, stakes)


class Summand(NamedTuple):
    """A product of inequalities. Its weight is a positive number, unless one is an equation."""

    weight: Polynomial
    factors: tuple[Fact | Lemma, ...]

    def expanded(self) -> Polynomial:
        product = ONE
        for factor in self.factors:
            product *= factor.polynomial
        return product * self.weight


class Closed(NamedTuple):
    """A case without a counterexample, for the reasons in `uses`.

    The summands add up to zero though none is negative and one is positive. If there are none, the
    claim is true by logic alone.
    """

    uses: frozenset[Fact]
    summands: tuple[Summand, ...] = ()
    spare: tuple[Lemma, ...] = ()
    """The other halves of the lemmas that are used as equations."""
    member: tuple[int, ...] = ()
    """The terms that P is chosen to attain, which is allowed if the case says nothing of P."""

    @property
    def lemmas(self) -> list[Lemma]:
        factors = [x for summand in self.summands for x in summand.factors if isinstance(x, Lemma)]
        return list(dict.fromkeys([*factors, *self.spare]))


class Split(NamedTuple):
    """The two cases: with a fact, and with its negation."""

    uses: frozenset[Fact]
    cases: Mapping[Fact, Closed | Split]


Proof: TypeAlias = Closed | Split


def leaves(proof: Proof) -> Iterator[Closed]:
    if isinstance(proof, Closed):
        yield proof
    else:
        for case in proof.cases.values():
            yield from leaves(case)
