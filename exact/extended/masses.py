"""Signed masses, and the distance between them."""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction
from operator import mul
from typing import Any

from exact.core.certificates import Verdict
from exact.core.display import Block, Inline, Paragraph
from exact.core.gambles import Event, Gamble, MassFunction
from exact.core.vectors import Vector, widths


class SignedMasses(Gamble):
    """A mass of either sign for each outcome. Calling it gives the value of an event or gamble.

    >>> from exact import Space
    >>> masses = SignedMasses.of(Space(["a", "b"]).gamble([2, -1]))
    >>> masses.total(), masses.total_variation()
    (Fraction(1, 1), Fraction(3, 1))
    >>> masses.is_extended_probability()
    The absolute values of the masses sum to 3, not to 1.
    >>> masses.rescaled()
    (2/3, -1/3)
    """

    __slots__ = ()

    @classmethod
    def of(cls, vector: Vector) -> SignedMasses:
        return cls(vector.space, vector.levels, vector.denominator, vector.ends)

    def __call__(self, gamble: Any) -> Fraction:
        return self.dot(self.space.gamble(gamble))

    def absolute(self) -> Gamble:
        return Gamble(self.space, tuple(map(abs, self.levels)), self.denominator, self.ends)

    def negative(self) -> Event:
        """The outcomes whose mass is below zero."""
        return Event(self.space, tuple([int(x < 0) for x in self.levels]), 1, self.ends)

    def total_variation(self) -> Fraction:
        """The sum of the absolute values of the masses."""
        return Fraction(sum(map(mul, map(abs, self.levels), widths(self.ends))), self.denominator)

    def rescaled(self) -> SignedMasses:
        """The masses over their total variation, which makes them an extended probability."""
        return SignedMasses.of(self / self.total_variation())

    def distance(self, other: Vector) -> Fraction:
        """The largest difference between the values that the two give to an event."""
        difference = SignedMasses.of(self - self.space.gamble(other))
        return (difference.total_variation() + abs(difference.total())) / 2

    def is_extended_probability(self) -> Verdict:
        """Whether the absolute values sum to 1. The witness is their sum."""
        size = self.total_variation()
        ending = "." if size == 1 else ", not to 1."
        reason = ["The absolute values of the masses sum to ", size, ending]
        return Verdict(size == 1, reason, witness=size)

    def is_probability(self) -> bool:
        """Whether these are the masses of an ordinary probability."""
        return self.min() >= 0 and self.total() == 1

    def formula(self) -> Inline:
        return MassFunction.formula(self)  # type: ignore[arg-type]

    def describe(self) -> Iterable[Block]:
        yield Paragraph(self.formula())
