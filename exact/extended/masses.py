"""Signed masses, and the distance between them."""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction
from itertools import compress
from operator import mul

from exact.core.certificates import Verdict
from exact.core.display import Block, Inline, Paragraph, plain
from exact.core.errors import InputError
from exact.core.gambles import Event, Gamble, MassFunction
from exact.core.inputs import EventLike, GambleLike, rows_in
from exact.core.set_functions import braced
from exact.core.spaces import Space
from exact.core.vectors import Vector, widths
from exact.models import Domain
from polyhedra.errors import shorten
from polyhedra.numbers import spell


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
        """The values of any gamble or mass function, as signed masses."""
        return cls(vector.space, vector.levels, vector.denominator, vector.ends)

    def __call__(self, gamble: GambleLike) -> Fraction:
        return self.dot(self.space.gamble(gamble))

    def absolute(self) -> Gamble:
        """The absolute value of each mass."""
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
        return self.as_masses().formula()  # written as masses are, whatever their signs

    def describe(self) -> Iterable[Block]:
        yield Paragraph(self.formula())


def restricted(prior: MassFunction, actual: Event, space: Space) -> MassFunction:
    """A prior given the actual outcomes, on the space of those alone."""
    weights = tuple(compress(prior.numerators, actual.numerators))
    return MassFunction(space, weights, sum(weights))


def priors_and_actual(
    space: Space, members: Iterable[GambleLike], actual: EventLike | None
) -> tuple[list[MassFunction], Event]:
    """The absolute values of signed masses, and the actual outcomes, which they must agree on."""
    rows = rows_in(space, members, "signed masses")
    signed = [SignedMasses.of(space.gamble(getattr(x, "masses", x))) for x in rows]
    for masses in signed:
        size = masses.total_variation()
        if size != 1:
            raise InputError(
                f"the absolute values of the masses sum to {shorten(spell(size))}, not to 1"
            )
    if actual is None:
        actual = ~space.event([]).union(*[masses.negative() for masses in signed])
    actual = Domain(space).event(actual)
    signs = 2 * actual - 1
    for masses in signed:
        wrong = SignedMasses.of(masses * signs).negative()
        if not wrong.is_empty():
            raise InputError(
                f"the masses of {plain(braced(wrong))} have the wrong sign: in every member, no"
                " actual outcome has negative mass and no latent one has positive mass"
            )
    return [MassFunction.proportional_to(masses.absolute()) for masses in signed], actual
