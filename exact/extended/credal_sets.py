"""Sets of extended probabilities that share their actual outcomes."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import accumulate
from typing import TYPE_CHECKING, Any, Self

from exact.core.certificates import Verdict
from exact.core.display import Block, Paragraph, plain
from exact.core.errors import InputError
from exact.core.gambles import Event, MassFunction
from exact.core.set_functions import braced
from exact.core.spaces import Space, as_space
from exact.core.vectors import Vector
from exact.extended.masses import SignedMasses
from exact.extended.models import ExtendedModel
from exact.extended.priors import PriorList
from exact.extended.probabilities import ExtendedProbability, priors_and_actual, restricted
from exact.previsions.credal_sets import CredalSet
from exact.previsions.images import Image
from exact.previsions.models import REGULAR, Interval

if TYPE_CHECKING:
    from exact.extended.cores import Core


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

    def __init__(self, priors: Any, actual: Any) -> None:
        if not isinstance(priors, PriorList):
            is_model = hasattr(priors, "credal_set")
            priors = priors.credal_set() if is_model else _listed(priors, actual)
        self.priors = priors
        self.space = priors.space
        self._start(actual)

    @classmethod
    def from_priors(cls, space: Space, priors: Iterable[Any], actual: Any) -> Self:
        """From a finite list of ordinary mass functions.

        >>> two = ExtendedCredalSet.from_priors(Space(["a", "b"]), [[1, 0], ["1/2", "1/2"]], "a")
        >>> two.total()
        [0, 1]
        """
        return cls(PriorList(as_space(space), priors), actual)

    @classmethod
    def from_masses(cls, space: Space, members: Iterable[Any], actual: Any = None) -> Self:
        """From a finite list of signed masses. By default an outcome is latent if one of them
        makes it negative.

        >>> ExtendedCredalSet.from_masses(Space(["a", "b"]), [[1, 0], ["1/2", "-1/2"]]).latent
        b
        """
        if not isinstance(members, Iterable):
            raise InputError("expected a list of members, each a list of signed masses")
        return cls.from_priors(space := as_space(space), *priors_and_actual(space, members, actual))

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

    def singleton_bounds(self, event: Any) -> Interval:
        """The sums of the lower and of the upper values of the event's outcomes, which enclose
        the event's own values (the end of section 4).

        >>> two = ExtendedCredalSet.from_priors(Space(["a", "b"]), [[1, 0], [0, 1]], ["a", "b"])
        >>> two.singleton_bounds(["a", "b"])
        [0, 2]
        """
        outcomes = [Event.sparse(self.space, {i: 1}) for i in self.space.event(event).entries()]
        lower, negated = self.lower_each(outcomes), self.lower_each([-x for x in outcomes])
        return Interval(sum(lower, Fraction(0)), -sum(negated, Fraction(0)))

    def geometric_rule(self, event: Any, given: Any) -> Fraction:
        """The lower value of both events over that of the condition, equation (22).

        This is no bound on the members' conditionals: for those, see `conditional_envelope`.

        >>> members = [["-1/4", "-1/4", "1/2"], ["-1/8", "-3/8", "1/2"]]
        >>> two = ExtendedCredalSet.from_masses(Space(["a", "b", "c"]), members)
        >>> two.geometric_rule("a", ["a", "b"]), two.conditional_envelope([1, 0, 0], ["a", "b"])
        (Fraction(1, 2), [1/4, 1/2])
        """
        return geometric_rule(self.lower, self.space.event(event), self.space.condition(given))

    def conditional_envelope(self, gamble: Any, given: Any) -> Interval:
        """The infimum and supremum of the conditional values, over the members that give the
        condition a value other than zero. An end that is unbounded is `math.inf` or its negative.

        >>> vacuous = ExtendedCredalSet(CredalSet(Space(["a", "b"])), actual="a")
        >>> vacuous.conditional_envelope([1, 0], given=["a", "b"])
        [-inf, inf]
        """
        return self.interval(gamble, self.space.condition(given), REGULAR)

    def induced(self) -> CredalSet | PriorList:
        """The ordinary probabilities on the actual outcomes, one for each member that gives those
        some mass. A list gives a list.

        >>> priors = [["1/2", "1/4", "1/4"], [0, 0, 1]]
        >>> two = ExtendedCredalSet.from_priors(Space(["a", "b", "c"]), priors, ["a", "b"])
        >>> list(two.induced())
        [(2/3, 1/3)]
        """
        space, actual = self._actual_space(), self.actual
        if isinstance(self.priors, PriorList):
            inducing = (prior for prior in self.priors if prior.dot(actual))
            return PriorList(space, [restricted(prior, actual, space) for prior in inducing])
        if actual.is_certain():
            return self.priors
        positions = [max(rank - 1, 0) for rank in accumulate(actual.numerators)]
        return Image(self.priors, space, positions, actual)

    def restart(self, space: Space, priors: Any) -> ExtendedCredalSet:
        """Start again on a larger space with new priors; what is actual stays so (Remark 10)."""
        return ExtendedCredalSet(priors, self._actual_in(as_space(space)))

    def core(self, form: str = "dominating") -> Core:
        """The core of the lower values; `ExtendedSetFunction.core` explains the forms.

        >>> two = ExtendedCredalSet.from_masses(Space(["a", "b"]), [[0, -1], ["1/2", "-1/2"]])
        >>> two.core().vertices()
        [(0, -1)]
        """
        from exact.extended.cores import require_small_core

        require_small_core(self.space)
        upper = None if form == "dominating" else self.upper_probability()
        return self.lower_probability().core(form, upper)

    def is_coherent(self, events: Any = "actual") -> Verdict:
        """Whether the lower values admit no Dutch book. Each is attained by a member, and one can
        only buy at them, so this is `avoids_sure_loss`."""
        return self.avoids_sure_loss(events)

    def describe(self) -> Iterable[Block]:
        actual = braced(self.actual)
        yield Paragraph(["Extended credal set with the actual outcomes ", actual, ". Its priors:"])
        yield from self.priors.describe()

    def __contains__(self, member: Any) -> bool:
        masses = self.space.gamble(getattr(member, "masses", member))
        prior = SignedMasses.of(masses * self.signs)
        return prior.is_probability() and MassFunction.proportional_to(prior) in self.priors


def geometric_rule(lower: Any, event: Event, given: Event) -> Fraction:
    if (weight := lower(given)) == 0:
        raise InputError(
            f"the geometric rule cannot condition on {plain(braced(given))},"
            " because its lower value is zero"
        )
    return Fraction(lower(event & given) / weight)


def _listed(priors: Any, actual: Any) -> PriorList:
    """A list of priors, on the space that one of them or the actual event carries."""
    if isinstance(priors, Iterable):
        priors = list(priors)
        for item in (*priors, actual):
            if isinstance(item, Vector):
                return PriorList(item.space, priors)
    raise InputError(
        "expected a credal set or a list of mass functions; for plain lists of numbers,"
        " use ExtendedCredalSet.from_priors(space, priors, actual)"
    )
