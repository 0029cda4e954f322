"""Extended probabilities on the outcomes 1, 2, …, with nothing truncated."""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction
from functools import cached_property
from typing import Self, TypeAlias

from exact.core.display import Block, Displayable, Paragraph, plain
from exact.core.errors import InputError, unknown
from exact.core.gambles import MassFunction
from exact.core.immutable import Immutable
from exact.core.inputs import natural_number
from exact.core.spaces import Space
from exact.extended.errors import no_actual_mass, zero_condition
from exact.extended.models import ExtendedProbability
from exact.extended.naturals import NATURALS, CountableEvent, CountablePrior, Naturals
from exact.models import RULES

Seen: TypeAlias = "tuple[CountableEvent, Seen] | None"
"""The latest observation and those before it, or None for none."""


class CountableModel(Immutable, Displayable):
    """A discovery on 1, 2, …. Observations are merged only when a query needs them."""

    _seen: Seen

    @cached_property
    def actual(self) -> CountableEvent:
        """The outcomes that are known to be possible."""
        events, seen = [], self._seen
        while seen is not None:
            event, seen = seen
            events.append(event)
        return CountableEvent().union(*events)

    @property
    def latent(self) -> CountableEvent:
        """The outcomes that are not actual."""
        return ~self.actual

    def observe(self, *observations: Naturals, rule: str | None = None) -> Self:
        """The model in which these outcomes, or all those of these events, are actual. No member is
        conditioned, so the rule makes no difference."""
        if rule not in (None, *RULES):
            raise unknown("rule", rule, RULES)
        seen = (self.actual, None) if "actual" in vars(self) else self._seen
        for observation in observations:
            seen = CountableEvent.of(observation), seen
        state = object.__new__(type(self))
        vars(state).update(Immutable.__getstate__(self), _seen=seen)
        return state

    def still_latent(self, discovered: Naturals) -> CountableEvent:
        """Those of these outcomes that are not yet actual."""
        return CountableEvent.of(discovered) & self.latent

    def __getstate__(self) -> dict[str, object]:
        return super().__getstate__() | {"_seen": (self.actual, None)}

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and self.__getstate__() == other.__getstate__()

    def __hash__(self) -> int:
        return hash(self.actual)


class CountableExtendedProbability(CountableModel):
    """An extended probability of the finite and cofinite sets of 1, 2, ….

    See Caprio and Mukherjee, Extended Probabilities and their Application to Statistical
    Inference, section 3. Calling it gives an event's value, given another if that is named.

    >>> birds = CountableExtendedProbability(CountablePrior.geometric("1/2"), actual=[1, 2])
    >>> birds.total(), birds(~CountableEvent.of(1)), birds.observe(3).distance_to_limit()
    (Fraction(1, 2), Fraction(0, 1), Fraction(1, 4))
    """

    def __init__(self, prior: CountablePrior, actual: Naturals) -> None:
        if not isinstance(prior, CountablePrior):
            raise InputError("expected a CountablePrior, such as CountablePrior.geometric('1/2')")
        self.prior = prior
        self._seen = CountableEvent.of(actual), None

    def __call__(self, event: Naturals, given: Naturals | None = None) -> Fraction:
        event = CountableEvent.of(event)
        if given is None:
            return self.prior(event & self.actual) - self.prior(event & self.latent)
        weight = self(given)
        if weight == 0:
            raise zero_condition(CountableEvent.of(given).formula())
        return self(event & given) / weight

    def total(self) -> Fraction:
        """The value of the whole space."""
        return self(NATURALS)

    def distance(self, other: CountableExtendedProbability) -> Fraction:
        """The extended total variation distance to another state of the same prior."""
        if not isinstance(other, CountableExtendedProbability) or other.prior != self.prior:
            raise InputError("on a countable space, a distance is between states of one prior")
        return 2 * max(map(self.prior, (self.actual & other.latent, other.actual & self.latent)))

    def distance_to_limit(self, discovered: Naturals = NATURALS) -> Fraction:
        """The distance to the state in which these outcomes are actual too (Proposition 15)."""
        return 2 * self.prior(self.still_latent(discovered))

    def induced(self) -> MassFunction | CountablePrior:
        """The prior given the actual outcomes: a mass function on them if they are finitely many.

        >>> CountableExtendedProbability(CountablePrior.geometric("1/2"), [1, 3]).induced()
        (4/5, 1/5)
        """
        weight = self.prior(self.actual)
        if weight == 0:
            raise no_actual_mass(self.actual.formula())
        if not self.actual.is_finite():
            return self.prior.given(self.actual)
        return Space(list(self.actual.outcomes)).mass_function(lambda k: self.prior(k) / weight)

    def lumped(self, last: int) -> ExtendedProbability:
        """The model on 1, …, `last` and one outcome "more" for the rest, which must share a
        status. It gives every event that does not split the rest its exact value.

        >>> CountableExtendedProbability(CountablePrior.geometric("1/2"), actual=1).lumped(2).masses
        (1/2, -1/4, -1/4)
        """
        rest = CountableEvent.above(natural_number(last, "the last outcome"))
        if not (rest & self.actual).is_empty() and not (rest & self.latent).is_empty():
            raise InputError(f"{plain(rest.formula())} holds both actual and latent outcomes")
        space = Space([*(~rest).outcomes, "more"])
        masses = [*map(self.prior, (~rest).outcomes), self.prior(rest)]
        actual = space.event(lambda k: (last + 1 if k == "more" else k) in self.actual)
        return ExtendedProbability(space, masses, actual)

    def describe(self) -> Iterable[Block]:
        yield Paragraph(["Extended probability with the actual outcomes ", self.actual.formula()])
        yield from self.prior.describe()
