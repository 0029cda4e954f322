"""Species sampling with the whole family of geometric priors.

This is Example 18 of Caprio and Mukherjee, Extended Probabilities and their Application to
Statistical Inference. Every value is a ratio of polynomials in q = 1 - p.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, Generic, TypeVar

from exact.core.assessments import LOWER, UPPER
from exact.core.display import Block, Displayable, Inline, Paragraph
from exact.core.errors import InputError, LimitError
from exact.core.gambles import Gamble, MassFunction
from exact.core.immutable import Immutable
from exact.core.inputs import GambleLike
from exact.core.set_functions import braced
from exact.core.spaces import Space
from exact.extended.countable import CountableExtendedProbability, CountableModel
from exact.extended.errors import no_actual_mass, zero_condition
from exact.extended.masses import SignedMasses
from exact.extended.naturals import NATURALS, CountableEvent, CountablePrior, Naturals
from exact.extended.ratios import ConditionalValue, Extremum, polynomial
from exact.models import REGULAR, Interval, Real
from polyhedra.numbers import NumberLike, rational

if TYPE_CHECKING:
    from flint import fmpq_poly
    from sympy import Expr

Asked = TypeVar("Asked")
"""What a family's queries and conditions are about."""

MAX_SPECIES = 100
"""The largest outcome that a symbolic query may single out, which bounds the degree."""


class Family(Immutable, Displayable, Generic[Asked]):
    """Members indexed by p, from `low` to `high` and without 0. Conditioning keeps those members
    under which the condition's value is not zero."""

    low: Fraction
    high: Fraction

    def expression(self, gamble: Asked, given: Asked | None = None) -> Expr:
        """The value of an event or gamble, as a SymPy expression in p."""
        return self._ratio(gamble, given).expression()

    def infimum(self, gamble: Asked, given: Asked | None = None) -> Extremum:
        """The lower value, with whether it is attained and where."""
        return self._ratio(gamble, given).extremum(LOWER, self.low, self.high)

    def supremum(self, gamble: Asked, given: Asked | None = None) -> Extremum:
        """The upper value, with whether it is attained and where."""
        return self._ratio(gamble, given).extremum(UPPER, self.low, self.high)

    def lower(self, gamble: Asked, given: Asked | None = None, rule: str = REGULAR) -> Real:
        """The value of the `infimum`."""
        return self.infimum(gamble, _regularly(given, rule)).value

    def upper(self, gamble: Asked, given: Asked | None = None, rule: str = REGULAR) -> Real:
        """The value of the `supremum`."""
        return self.supremum(gamble, _regularly(given, rule)).value

    def interval(self, gamble: Asked, given: Asked | None = None, rule: str = REGULAR) -> Interval:
        """The lower and the upper value."""
        return Interval(self.lower(gamble, given, rule), self.upper(gamble, given, rule))

    def _ratio(self, gamble: Asked, given: Asked | None) -> ConditionalValue:
        raise NotImplementedError

    def _parameter(self, p: NumberLike) -> Fraction:
        p = rational(p)
        if not self.low <= p <= self.high or p == 0:
            raise InputError("this p lies outside the family's interval, which never holds 0")
        return p

    def _range(self) -> Inline:
        return ["p in ", "[" if self.low else "(", self.low, ", ", self.high, "]"]


class GeometricFamily(Family[Naturals], CountableModel):
    """The extended probabilities of the priors p(1 - p)^(k - 1), for p in an interval.

    An interval that starts at 0 leaves 0 out, where the masses are not a probability.

    >>> birds = GeometricFamily(actual=[1, 2])
    >>> birds.expression(NATURALS), birds.infimum(3)
    (1 - 2*(1 - p)**2, -4/27, attained at p = 1/3)
    >>> birds.observe(3).induced().posterior([1, 2, 3]).supremum({2: 1})
    -1/2 + sqrt(3)/2 (≈ 0.366025), attained at p = 1 - sqrt(3)/3 (≈ 0.422650)
    """

    def __init__(self, actual: Naturals, between: Sequence[NumberLike] = (0, 1)) -> None:
        if not isinstance(between, list | tuple) or len(between) != 2:
            raise InputError("the range of p is two numbers, such as (0, 1) or ('1/10', '1/2')")
        self.low, self.high = map(rational, between)
        if not 0 <= self.low <= self.high <= 1 or self.high == 0:
            raise InputError("the range of p runs upwards within [0, 1], and holds more than 0")
        self._seen = CountableEvent.of(actual), None

    def member(self, p: NumberLike) -> CountableExtendedProbability:
        """The extended probability whose prior is geometric with the parameter `p`."""
        prior = CountablePrior.geometric(self._parameter(p))
        return CountableExtendedProbability(prior, self.actual)

    def distance_to_limit(self, discovered: Naturals = NATURALS) -> Expr:
        """Each member's distance to its own limit, in which these outcomes are actual too, as a
        SymPy expression in p (Proposition 15).

        >>> GeometricFamily(actual=[1, 2]).distance_to_limit(range(1, 6))
        -2*(1 - p)**5 + 2*(1 - p)**2
        """
        return 2 * self.observe(discovered).expression(self.still_latent(discovered))

    def hausdorff_bounds(self, discovered: Naturals = NATURALS) -> Interval:
        """Two numbers around the Hausdorff distance to the family of those limits.

        They are equal if everything is discovered. Then the distance need not tend to 0:

        >>> GeometricFamily(actual=range(1, 51)).hausdorff_bounds()
        [2, 2]
        """
        limit, rest = self.observe(discovered), self.still_latent(discovered)
        least, most = limit.interval(rest)
        # On any event, two sets' lower values differ by no more than their distance.
        return Interval(2 * most if limit.latent.is_empty() else least + most, 2 * most)

    def induced(self) -> InducedFamily:
        """The ordinary probabilities on the actual outcomes, which must be finitely many."""
        if not self.actual.is_finite():
            raise InputError("infinitely many outcomes are actual: use given=family.actual")
        if not ConditionalValue(0, _probability(self.actual)).is_defined(self.low, self.high):
            raise no_actual_mass(self.actual.formula())
        return InducedFamily(Space(list(self.actual.outcomes)).constant(1), self.low, self.high)

    def describe(self) -> Iterable[Block]:
        actual = [", with the actual outcomes ", self.actual.formula()]
        yield Paragraph(["Geometric priors for ", self._range(), actual])

    def _ratio(self, gamble: Naturals, given: Naturals | None) -> ConditionalValue:
        event = CountableEvent.of(gamble)
        if given is None:
            return ConditionalValue(self._signed(event), polynomial([(0, 1)]))
        given = CountableEvent.of(given)
        ratio = ConditionalValue(self._signed(event & given), self._signed(given))
        if not ratio.is_defined(self.low, self.high):
            raise zero_condition(given.formula())
        return ratio

    def _signed(self, event: CountableEvent) -> fmpq_poly:
        return _probability(event & self.actual) - _probability(event & self.latent)


class InducedFamily(Family[GambleLike]):
    """On a finite `space` of numbers k, the masses in proportion to likelihood(k)·(1 - p)^(k - 1).

    Its queries take gambles on that space, and its posteriors are robust Bayesian ones.

    >>> posterior = GeometricFamily(actual=[1, 2, 3]).induced().posterior([1, 2, 3])
    >>> posterior.infimum({1: 1}), posterior.member("1/2")
    (1/6, not attained: the limit as p tends to 0, (4/11, 4/11, 3/11))
    """

    def __init__(self, likelihood: Gamble, low: Fraction, high: Fraction) -> None:
        self.space = likelihood.space
        self.likelihood = likelihood
        self.low, self.high = low, high

    def posterior(self, likelihood: GambleLike) -> InducedFamily:
        """Bayes' rule for each member, given the data's likelihood under each outcome."""
        likelihood = self.space.gamble(likelihood)
        if likelihood.min() < 0:
            raise InputError("a likelihood is never negative")
        weights = self.likelihood * likelihood
        if not ConditionalValue(0, _weighted(weights)).is_defined(self.low, self.high):
            raise InputError("there is no posterior, because every member gives the data no mass")
        return InducedFamily(weights, self.low, self.high)

    def member(self, p: NumberLike) -> MassFunction:
        """The mass function for the parameter `p`."""
        q = 1 - self._parameter(p)
        weights = self.likelihood * self.space.gamble(lambda k: q ** (k - 1))
        if weights.is_zero():
            raise InputError("this p gives the actual outcomes, or the data, no mass")
        return MassFunction.proportional_to(weights)

    def describe(self) -> Iterable[Block]:
        weights = SignedMasses.of(self.likelihood).formula()
        title = ["Geometric priors on ", self.space.formula(), " for ", self._range()]
        yield Paragraph([title, ", times the likelihood ", weights])

    def _ratio(self, gamble: GambleLike, given: GambleLike | None) -> ConditionalValue:
        event = self.space.condition(given)
        weights = self.likelihood * event
        ratio = ConditionalValue(_weighted(weights * self.space.gamble(gamble)), _weighted(weights))
        if not ratio.is_defined(self.low, self.high):
            raise zero_condition(braced(event))
        return ratio

    def __eq__(self, other: object) -> bool:
        return isinstance(other, InducedFamily) and vars(self) == vars(other)

    def __hash__(self) -> int:
        return hash(self.likelihood)


def _regularly(given: Asked | None, rule: str) -> Asked | None:
    if given is not None and rule != REGULAR:
        raise InputError("a family is conditioned member by member, which is the rule 'regular'")
    return given


def _probability(event: CountableEvent) -> fmpq_poly:
    """The mass above n is qⁿ."""
    if event.cuts and event.cuts[-1] > MAX_SPECIES:
        raise LimitError(
            f"with a symbolic p, outcomes up to {MAX_SPECIES} are told apart;"
            " family.member(p) goes further"
        )
    return polynomial((cut, -1 if k % 2 else 1) for k, cut in enumerate(event.cuts))


def _weighted(weights: Gamble) -> fmpq_poly:
    return polynomial((k - 1, weight) for k, weight in zip(weights.space, weights))
