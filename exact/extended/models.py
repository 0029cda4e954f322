"""Extended probabilities, sets of them, and their lower values.

The three stand together because each leads to the others: a set has members and lower values, and
the core of lower values is a union of sets.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import accumulate
from operator import mul
from typing import Self, cast

from exact.core.certificates import Verdict, conjunction
from exact.core.display import Block, Paragraph, abridged_table
from exact.core.errors import InputError
from exact.core.gambles import Event, MassFunction
from exact.core.inputs import EventLike, GambleLike
from exact.core.set_functions import SetFunction, braced
from exact.core.spaces import Space, SpaceLike, as_space
from exact.extended.cores import Core, core_pieces, require_small_core
from exact.extended.discovering import Discovering
from exact.extended.discovery import Discovered, SignedRows
from exact.extended.dutch_books import OpenEvents, coherence
from exact.extended.errors import zero_condition
from exact.extended.masses import SignedMasses, priors_and_actual, restricted
from exact.extended.priors import PriorList, as_priors
from exact.extended.set_functions import SignedValues, envelope, geometric_rule
from exact.extended.signed import OneMember, Signed
from exact.models import REGULAR, Definition, Interval, Model, OutcomeMap
from exact.previsions.credal_sets import CredalSet, Image


class ExtendedSetFunction(SignedValues):
    """A value of either sign for each event, such as a lower extended probability.

    See Caprio and Mukherjee, Extended Probabilities and their Application to Statistical
    Inference, section 4. It need not be the envelope of any set.

    >>> half = ExtendedSetFunction.from_values(["a", "b"], {"a": 0.5, "b": 0.5, ("a", "b"): 0.5})
    >>> bool(half.is_capacity()), bool(half.avoids_sure_loss()), half.core().is_empty()
    (True, True, True)
    >>> half.is_superadditive()
    The set function is not superadditive: {a, b} has the value 1/2, less than the sum of the values
    1/2 and 1/2 of its parts {a} and {b}.
    """

    def core(self, form: str = "dominating", upper: SetFunction | None = None) -> Core:
        """The extended probabilities that dominate these values and share their total.

        That is Definition 23. The two forms printed after it are `"sandwiched"` (between these
        values and `upper`) and `"dominated"` (below `upper`, with this total). All three agree if
        `upper` is the conjugate, as it is by default.

        >>> ExtendedSetFunction(["a", "b"], [0, -1, -1, 0], 2).core().vertices()
        [(1/2, -1/2), (-1/2, 1/2)]
        """
        pieces = core_pieces(self, form, self.conjugate() if upper is None else upper)
        return Core(self.space, (ExtendedCredalSet(priors, actual) for priors, actual in pieces))


class ExtendedModel(Discovering):
    """One extended probability, or a set of them."""

    def lower_probability(self) -> ExtendedSetFunction:
        """The lower value of every event, equation (15)."""
        return ExtendedSetFunction(self.space, *envelope(self, 1))

    def upper_probability(self) -> ExtendedSetFunction:
        """The upper value of every event: the supremum, and not the conjugate in equation (16)."""
        return ExtendedSetFunction(self.space, *envelope(self, -1))

    def _condition(self, given: EventLike | None) -> Event:
        """A user's condition, checked. None stands for the whole space."""
        return self.space.condition(self.domain.condition(given))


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
    is_precise = True
    priors: PriorList

    def __init__(self, space: SpaceLike, prior: GambleLike, actual: EventLike) -> None:
        self.prior = as_space(space).mass_function(prior)
        super().__init__(PriorList(self.prior.space, [self.prior]), actual)

    @classmethod
    def from_masses(
        cls, space: SpaceLike, masses: GambleLike, actual: EventLike | None = None
    ) -> Self:
        """From signed masses whose absolute values sum to 1.

        An outcome of mass zero counts as actual, unless `actual` is given and leaves it out.

        >>> ExtendedProbability.from_masses(Space(["a", "b"]), ["1/4", "-3/4"]).prior
        (1/4, 3/4)
        """
        space = as_space(space)
        priors, actual = priors_and_actual(space, [masses], actual)
        return cls(space, priors[0], actual)

    def definition(self) -> Definition:
        fields = {"space": self.space, "prior": self.prior, "actual": self.actual}
        return Definition("extended probability", fields)

    @cached_property
    def engine(self) -> Signed:
        return OneMember(self.priors, self.discovered, self._rows, self)

    @cached_property
    def masses(self) -> SignedMasses:
        """The value of each outcome."""
        return SignedMasses.of(self.prior.as_gamble() * self.signs)

    def __call__(self, gamble: GambleLike, given: EventLike | None = None) -> Fraction:
        """The value of an event or gamble. Given an event it is the ratio in equation (2), which
        can lie outside [-1, 1] unless that event is wholly actual or wholly latent."""
        gamble = self.domain.gamble(gamble)
        if given is not None:
            event = self._condition(given)
            return self(gamble * event) / self._divisor(event)
        if len(self.prior.levels) < self.space.size and len(gamble.levels) < self.space.size:
            return self.masses.dot(gamble)
        total = sum(map(mul, gamble.numerators, self._rows.at(self.discovered)))
        return Fraction(total, gamble.denominator * self.prior.denominator)

    def total(self) -> Fraction:
        """The value of the whole space: twice the prior's actual mass, less 1."""
        return Fraction(2 * self._actual_weight - self.prior.denominator, self.prior.denominator)

    def condition(self, event: EventLike, rule: str | None = None) -> SignedMasses:  # type: ignore[override]
        """The value of each outcome given an event. These sum to 1, so they are an extended
        probability only if none is negative.

        >>> ExtendedProbability.from_masses(Space(["a", "b"]), ["2/3", "-1/3"]).condition(None)
        (2, -1)
        """
        self.domain.rule(rule)  # the rules agree on a single member
        given = self._condition(event)
        return SignedMasses.of(self.masses * given / self._divisor(given))

    def independent(self, first: EventLike, second: EventLike) -> Verdict:
        """Whether the value of both events is, up to sign, the product of their values.

        >>> coins = Space(["H", "T"]) ** 2
        >>> first, second = coins.where(X1="H"), coins.where(X2="H")
        >>> ExtendedProbability(coins, ["1/4"] * 4, first).independent(first, second)
        The events are not independent: their intersection has the value 1/4, and their values
        have the product 0.
        """
        events = [self.domain.event(first), self.domain.event(second)]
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
        return restricted(self.prior, self.actual, self.actual_space())

    def restart(self, space: Space, prior: GambleLike) -> ExtendedProbability:
        """Start again on a larger space with a new prior; what is actual stays so (Remark 10).

        >>> small = ExtendedProbability(Space(["a", "b"]), ["1/2", "1/2"], actual="a")
        >>> small.restart(Space(["a", "b", "c"]), ["1/4", "1/4", "1/2"]).observe("c").masses
        (1/4, -1/4, 1/2)
        """
        space = as_space(space)
        return ExtendedProbability(space, prior, self.actual_in(space))

    def bettable(self) -> Event:
        """The outcomes that lie in no event of negative value; Remark 6 opens those to bets."""
        masses, latent = self.masses, self.prior.denominator - self._actual_weight
        levels = tuple([int(max(x, 0) >= latent) for x in masses.levels])
        return Event(self.space, levels, 1, masses.ends)

    def is_coherent(self, events: OpenEvents = "actual") -> Verdict:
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

    def knowing_total(self, discovered: Discovered, actual_weight: int) -> Self:
        """As `knowing`, given the prior's actual mass there over its denominator."""
        state = self.knowing(discovered)
        state.__dict__["_actual_weight"] = actual_weight
        return state

    def _discovering(self, discovered: Discovered, position: int) -> Self:
        weight = self._actual_weight + self.prior.numerator_at(position)
        return self.knowing_total(discovered, weight)

    @cached_property
    def _rows(self) -> SignedRows:
        return SignedRows(self.prior.as_gamble())

    def _divisor(self, given: Event) -> Fraction:
        value = self(given)
        if value == 0:
            raise zero_condition(braced(given))
        return value


class ExtendedCredalSet(ExtendedModel):
    """The extended probabilities of a credal set of priors, or of a finite list of them.

    See Caprio and Mukherjee, Extended Probabilities and their Application to Statistical
    Inference, sections 3 and 4. A list stays a list: no mixture of its priors is a member.

    >>> from exact import P
    >>> game = Space(["win", "draw", "loss"])
    >>> win, draw, loss = game.singletons()
    >>> credal = CredalSet(game, [P(win) >= "2/5", P(loss) <= "1/4", P(draw) >= P(loss)])
    >>> signed = ExtendedCredalSet(credal, actual=win)
    >>> signed.lower(~win), signed.observe("draw").lower(~win)
    (Fraction(-3, 5), Fraction(0, 1))
    """

    def __init__(self, priors: Model | Iterable[GambleLike], actual: EventLike) -> None:
        super().__init__(as_priors(priors, actual), actual)

    def definition(self) -> Definition:
        return Definition("extended credal set", {"priors": self.priors, "actual": self.actual})

    @classmethod
    def from_priors(cls, space: SpaceLike, priors: Iterable[GambleLike], actual: EventLike) -> Self:
        """From a finite list of ordinary mass functions.

        >>> two = ExtendedCredalSet.from_priors(Space(["a", "b"]), [[1, 0], ["1/2", "1/2"]], "a")
        >>> two.total()
        [0, 1]
        """
        return cls(PriorList(as_space(space), priors), actual)

    @classmethod
    def from_masses(
        cls, space: SpaceLike, members: Iterable[GambleLike], actual: EventLike | None = None
    ) -> Self:
        """From a finite list of signed masses. By default an outcome is latent if one of them
        makes it negative.

        >>> ExtendedCredalSet.from_masses(Space(["a", "b"]), [[1, 0], ["1/2", "-1/2"]]).latent
        b
        """
        if not isinstance(members, Iterable):
            raise InputError("expected a list of members, each a list of signed masses")
        space = as_space(space)
        return cls.from_priors(space, *priors_and_actual(space, members, actual))

    def generators(self) -> Sequence[ExtendedProbability]:
        """The members of a list, or members whose hull is a convex set."""
        priors = self.priors.credal_set().generators()
        return [ExtendedProbability(self.space, prior, self.actual) for prior in priors]

    def hull(self) -> ExtendedCredalSet:
        """The convex hull, which has the same lower and upper values."""
        return ExtendedCredalSet(self.priors.credal_set(), self.actual)

    def total(self) -> Interval:
        """The lower and the upper value of the whole space."""
        return self.interval(self.space.everything())

    def singleton_bounds(self, event: EventLike) -> Interval:
        """The sums of the lower and of the upper values of the event's outcomes, which enclose
        the event's own values (the end of section 4).

        >>> two = ExtendedCredalSet.from_priors(Space(["a", "b"]), [[1, 0], [0, 1]], ["a", "b"])
        >>> two.singleton_bounds(["a", "b"])
        [0, 2]
        """
        outcomes = [Event.sparse(self.space, {i: 1}) for i in self.domain.event(event).entries()]
        lower, upper = self.lower_each(outcomes), self.upper_each(outcomes)
        return Interval(sum(lower, Fraction(0)), sum(upper, Fraction(0)))

    def geometric_rule(self, event: EventLike, given: EventLike) -> Fraction:
        """The lower value of both events over that of the condition, equation (22).

        This is no bound on the members' conditionals: for those, see `conditional_envelope`.

        >>> members = [["-1/4", "-1/4", "1/2"], ["-1/8", "-3/8", "1/2"]]
        >>> two = ExtendedCredalSet.from_masses(Space(["a", "b", "c"]), members)
        >>> two.geometric_rule("a", ["a", "b"]), two.conditional_envelope([1, 0, 0], ["a", "b"])
        (Fraction(1, 2), [1/4, 1/2])
        """
        return geometric_rule(self.lower, self.domain.event(event), self._condition(given))

    def conditional_envelope(self, gamble: GambleLike, given: EventLike) -> Interval:
        """The infimum and supremum of the conditional values, over the members that give the
        condition a value other than zero. An end that is unbounded is `math.inf` or its negative.

        >>> vacuous = ExtendedCredalSet(CredalSet(Space(["a", "b"])), actual="a")
        >>> vacuous.conditional_envelope([1, 0], given=["a", "b"])
        [-inf, inf]
        """
        return self.interval(gamble, self._condition(given), REGULAR)

    def induced(self) -> CredalSet | PriorList:
        """The ordinary probabilities on the actual outcomes, one for each member that gives those
        some mass. A list gives a list.

        >>> priors = [["1/2", "1/4", "1/4"], [0, 0, 1]]
        >>> two = ExtendedCredalSet.from_priors(Space(["a", "b", "c"]), priors, ["a", "b"])
        >>> list(two.induced())
        [(2/3, 1/3)]
        """
        space, actual = self.actual_space(), self.actual
        if isinstance(self.priors, PriorList):
            inducing = (prior for prior in self.priors if prior.dot(actual))
            return PriorList(space, [restricted(prior, actual, space) for prior in inducing])
        if actual.is_certain():
            return self.priors
        positions = [max(rank - 1, 0) for rank in accumulate(actual.numerators)]
        return Image(self.priors, OutcomeMap(self.space, space, positions), actual)

    def restart(self, space: Space, priors: Model | Iterable[GambleLike]) -> ExtendedCredalSet:
        """Start again on a larger space with new priors; what is actual stays so (Remark 10)."""
        return ExtendedCredalSet(priors, self.actual_in(as_space(space)))

    def core(self, form: str = "dominating") -> Core:
        """The core of the lower values; `ExtendedSetFunction.core` explains the forms.

        >>> two = ExtendedCredalSet.from_masses(Space(["a", "b"]), [[0, -1], ["1/2", "-1/2"]])
        >>> two.core().vertices()
        [(0, -1)]
        """
        require_small_core(self.space)
        upper = None if form == "dominating" else self.upper_probability()
        return self.lower_probability().core(form, upper)

    def is_coherent(self, events: OpenEvents = "actual") -> Verdict:
        """Whether the lower values admit no Dutch book. Each is attained by a member, and one can
        only buy at them, so this is `avoids_sure_loss`."""
        return self.avoids_sure_loss(events).concluding(
            "Each lower value is attained by a member, so the model is coherent."
        )

    def describe(self) -> Iterable[Block]:
        actual = braced(self.actual)
        yield Paragraph(["Extended credal set with the actual outcomes ", actual, ". Its priors:"])
        yield from self.priors.describe()

    def __contains__(self, member: object) -> bool:
        masses = self.space.gamble(cast(GambleLike, getattr(member, "masses", member)))
        prior = SignedMasses.of(masses * self.signs)
        return prior.is_probability() and MassFunction.proportional_to(prior) in self.priors
