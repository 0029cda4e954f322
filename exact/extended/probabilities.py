"""One extended probability."""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction
from functools import cached_property
from itertools import compress
from operator import mul
from typing import Any, Self

from exact.core.certificates import Verdict, conjunction
from exact.core.display import Block, Paragraph, abridged_table, plain
from exact.core.errors import InputError
from exact.core.gambles import Event, Gamble, MassFunction
from exact.core.set_functions import braced
from exact.core.spaces import Space, as_space
from exact.extended.discovery import Discovered
from exact.extended.errors import zero_condition
from exact.extended.masses import SignedMasses
from exact.extended.models import ExtendedModel
from exact.extended.priors import PriorList
from exact.previsions.models import Query
from polyhedra.errors import shorten
from polyhedra.numbers import spell


class ExtendedProbability(ExtendedModel):
    """Masses that are a prior's on the actual outcomes, and minus the prior's on the others.

    These are equations (7) and (8) of Caprio and Mukherjee, Extended Probabilities and their
    Application to Statistical Inference. Calling one gives the value of an event or a gamble.

    >>> game = Space(["win", "draw", "loss"])
    >>> win, draw, loss = game.singletons()
    >>> signed = ExtendedProbability(game, ["1/2", "1/3", "1/6"], actual=win)
    >>> signed.masses, signed.observe("draw")(~win), signed(win, given=~draw)
    ((1/2, -1/3, -1/6), Fraction(1, 6), Fraction(3, 2))
    """

    _kept = ("space", "priors", "prior")

    def __init__(self, space: Space, prior: Any, actual: Any) -> None:
        self.space = as_space(space)
        self.prior = self.space.mass_function(prior)
        self.priors = PriorList(self.space, [self.prior])
        self._start(actual)

    @classmethod
    def from_masses(cls, space: Space, masses: Any, actual: Any = None) -> Self:
        """From signed masses whose absolute values sum to 1.

        An outcome of mass zero counts as actual, unless `actual` is given and leaves it out.

        >>> ExtendedProbability.from_masses(Space(["a", "b"]), ["1/4", "-3/4"]).prior
        (1/4, 3/4)
        """
        space = as_space(space)
        priors, actual = priors_and_actual(space, [masses], actual)
        return cls(space, priors[0], actual)

    @cached_property
    def masses(self) -> SignedMasses:
        """The value of each outcome."""
        return SignedMasses.of(self._with_signs(self.prior.as_gamble()))

    def __call__(self, gamble: Any, given: Any = None) -> Fraction:
        """The value of an event or gamble. Given an event it is the ratio in equation (2), which
        can lie outside [-1, 1] unless that event is wholly actual or wholly latent."""
        gamble = self.space.gamble(gamble)
        if given is not None:
            if (weight := self(given := self.space.condition(given))) == 0:
                raise zero_condition(braced(given))
            return self(gamble * given) / weight
        if len(self.prior.levels) < self.space.size > len(gamble.levels):
            return self.masses.dot(gamble)
        total = sum(map(mul, gamble.numerators, self._row()))
        return Fraction(total, gamble.denominator * self.prior.denominator)

    def total(self) -> Fraction:
        """The value of the whole space: twice the prior's actual mass, less 1."""
        return Fraction(2 * self._actual_weight - self.prior.denominator, self.prior.denominator)

    def condition(self, event: Any) -> SignedMasses:
        """The value of each outcome given an event. These sum to 1, so they are an extended
        probability only if none is negative.

        >>> ExtendedProbability.from_masses(Space(["a", "b"]), ["2/3", "-1/3"]).condition(None)
        (2, -1)
        """
        if (weight := self(given := self.space.condition(event))) == 0:
            raise zero_condition(braced(given))
        return SignedMasses.of(self.masses * given / weight)

    def independent(self, first: Any, second: Any) -> Verdict:
        """Whether the value of both events is, up to sign, the product of their values.

        >>> coins = Space(["H", "T"]) ** 2
        >>> first, second = coins.where(X1="H"), coins.where(X2="H")
        >>> ExtendedProbability(coins, ["1/4"] * 4, first).independent(first, second)
        The events are not independent: their intersection has the value 1/4, and their values
        have the product 0.
        """
        events = [self.space.event(first), self.space.event(second)]
        proofs = [self.certify_lower(event) for event in (events[0] & events[1], *events)]
        joint, product = proofs[0].value, proofs[1].value * proofs[2].value
        holds = abs(joint) == abs(product)
        reason = ["The events are ", "" if holds else "not ", "independent: their intersection"]
        values = [" has the value ", joint, ", and their values have the product ", product, "."]
        return Verdict(holds, [reason, values], conjunction(proofs), (joint, product))

    def induced(self) -> MassFunction:
        """The ordinary probability on the actual outcomes that keeps the ratios of their masses.

        >>> ExtendedProbability(Space(["a", "b", "c"]), ["1/2", "1/3", "1/6"], ["a", "b"]).induced()
        (3/5, 2/5)
        """
        return restricted(self.prior, self.actual, self._actual_space())

    def restart(self, space: Space, prior: Any) -> ExtendedProbability:
        """Start again on a larger space with a new prior; what is actual stays so (Remark 10).

        >>> small = ExtendedProbability(Space(["a", "b"]), ["1/2", "1/2"], actual="a")
        >>> small.restart(Space(["a", "b", "c"]), ["1/4", "1/4", "1/2"]).observe("c").masses
        (1/4, -1/4, 1/2)
        """
        return ExtendedProbability(space := as_space(space), prior, self._actual_in(space))

    def bettable(self) -> Event:
        """The outcomes that lie in no event of negative value; see `ExtendedModel.bettable`."""
        masses, latent = self.masses, self.prior.denominator - self._actual_weight
        levels = tuple([int(max(x, 0) >= latent) for x in masses.levels])
        return Event(self.space, levels, 1, masses.ends)

    def is_coherent(self, events: Any = "actual") -> Verdict:
        """Whether no stakes of either sign on the open events lose everywhere (Definition 7).

        The `events` are a list, or are named: `"actual"` (the subsets of the actual outcomes, for
        which Theorem 8 holds), `"bettable"`, `"printed"` (the algebra that those generate, as in
        Remark 6) or `"all"`. The witness is a mass function with these prices, or a `DutchBook`.

        >>> signed = ExtendedProbability.from_masses(Space(["a", "b"]), ["1/2", "-1/2"])
        >>> bool(signed.is_coherent())
        True
        >>> signed.is_coherent("printed")
        There is a Dutch book: staking -1 on {a, b} at the price 0 loses at least 1 whatever
        happens.
        """
        from exact.extended.dutch_books import coherence

        return coherence(self, events)

    def describe(self) -> Iterable[Block]:
        yield Paragraph(["Extended probability, of total ", self.total()])
        outcomes = map(self.space.outcome, range(self.space.size))
        rows = (
            [self.space.label(x), "actual" if x in self.actual else "latent", self.masses[x]]
            for x in outcomes
        )
        yield abridged_table(["outcome", "status", "mass"], rows)

    @cached_property
    def _actual_weight(self) -> int:
        """The prior's actual mass, over its denominator."""
        return int(self.prior.dot(self.actual) * self.prior.denominator)

    def _discovering(self, discovered: Discovered, position: int) -> Self:
        state = self._with(discovered)
        state.__dict__["_actual_weight"] = self._actual_weight + self.prior.numerator_at(position)
        return state

    def _signed_vector(self) -> Gamble:
        return self.masses

    def _with_signs(self, gamble: Gamble) -> Gamble:
        return gamble * self.signs

    def _value(self, query: Query) -> Fraction:
        return self(query.gamble, query.given)


def restricted(prior: MassFunction, actual: Event, space: Space) -> MassFunction:
    """A prior given the actual outcomes, on the space of those alone."""
    weights = tuple(compress(prior.numerators, actual.numerators))
    return MassFunction(space, weights, sum(weights))


def priors_and_actual(
    space: Space, members: Iterable[Any], actual: Any
) -> tuple[list[MassFunction], Event]:
    """The absolute values of signed masses, and the actual outcomes, which they must agree on."""
    signed = [SignedMasses.of(space.gamble(getattr(x, "masses", x))) for x in members]
    for masses in signed:
        if (size := masses.total_variation()) != 1:
            raise InputError(
                f"the absolute values of the masses sum to {shorten(spell(size))}, not to 1"
            )
    if actual is None:
        actual = ~space.event([]).union(*[masses.negative() for masses in signed])
    signs = 2 * (actual := space.event(actual)) - 1
    for masses in signed:
        if not (wrong := SignedMasses.of(masses * signs).negative()).is_empty():
            raise InputError(
                f"the masses of {plain(braced(wrong))} have the wrong sign: in every member, no"
                " actual outcome has negative mass and no latent one has positive mass"
            )
    return [MassFunction.proportional_to(masses.absolute()) for masses in signed], actual
