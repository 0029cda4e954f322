"""The unknowns of a claim: terms, each a number that depends on a whole gamble."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import TypeAlias

from exact.core.gambles import Gamble
from proofs.claims.nodes import Node
from proofs.claims.polynomials import ONE, ZERO, Monomial, Polynomial

Table: TypeAlias = Sequence[Fraction | int]
"""A value for each atom."""

FUNCTIONS = {
    "lower": ("lower", 1),
    "upper": ("lower", -1),
    "P": ("P", 1),
    "E": ("P", 1),
    "min": ("min", 1),
    "max": ("min", -1),
    "regular_lower": ("regular", 1),
    "regular_upper": ("regular", -1),
}
"""Each function is `sign` times a kind of term, taken of `sign` times its gamble."""


@dataclass(frozen=True)
class Term:
    """An unknown, of one of these kinds.

    "lower", "regular"         the lower prevision of the gamble, by natural or regular extension
    "P"                        its expectation under P
    "mass"                     its expectation under the mass function that `label` names, which
                               need not be a member of the model
    "min"                      its least value
    "lower_var", "upper_var"   its least and its greatest variance over the model
    "comonotone"               the least product of its change and that of `other`, over all pairs
                               of outcomes
    "real"                     any number; its gamble is the term itself

    An extended model is an ordinary one that sees the `signed` gamble, negated outside `Actual`.
    `source` is `sign` times the gamble as it was written, if it was. For the last two kinds it is
    the whole term.
    """

    kind: str
    gamble: Polynomial
    given: Polynomial
    signed: Polynomial
    size: int
    source: Node | None = None
    sign: int = 1
    other: Polynomial = ZERO
    label: Hashable = None

    @cached_property
    def tables(self) -> dict[Monomial, Table]:
        """The `tables_of` the signed gamble."""
        return tables_of(self.signed, self.size)

    @property
    def is_on_events(self) -> bool:
        """Whether the gamble has no unknowns."""
        return self.signed.degree == 0

    @property
    def is_conditional(self) -> bool:
        """Whether the term has a condition other than the certain event."""
        return self.given != ONE

    @property
    def is_linear(self) -> bool:
        """Whether some mass function attains the term as the expectation of its gamble."""
        return self.kind in ("lower", "P", "mass", "min")

    @property
    def is_plain(self) -> bool:
        """Whether it is a real, or is linear and has no condition."""
        return self.kind == "real" or (self.is_linear and not self.is_conditional)

    def shares_measure(self, other: Term) -> bool:
        """Whether both are expectations under one mass function."""
        return self.kind in ("P", "mass") and (self.kind, self.label) == (other.kind, other.label)

    def attains(self, other: Term) -> bool:
        """Whether a mass function that attains this term is sure to attain the other."""
        return other is self or self.shares_measure(other)

    def respects(self, other: Term) -> bool:
        """Whether a mass function that attains this term keeps the other as a lower bound."""
        if other.kind == "lower":
            return self.kind in ("lower", "P") and self.given == other.given
        return other.kind == "min" or self.shares_measure(other)


def tables_of(gamble: Polynomial, size: int) -> dict[Monomial, Table]:
    """The coefficient of each monomial at each atom; that of the empty monomial is always there."""
    return {m: _table(x, size) for m, x in {(): Fraction(0), **gamble}.items()}


def mask_of(table: Iterable[object]) -> int:
    """The atoms at which a table is not zero, as the bits of a number."""
    return sum(1 << atom for atom, x in enumerate(table) if x)


def _table(x: Gamble | Fraction, size: int) -> Table:
    if isinstance(x, Gamble):
        return x.numerators if x.denominator == 1 else tuple(x)
    return (x.numerator if x.denominator == 1 else x,) * size
