"""What one extended probability and a set of them share: ordinary priors and actual outcomes."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from operator import mul
from typing import TYPE_CHECKING, Any, ClassVar, Self

from exact.core.assessments import SIDES, query_data
from exact.core.certificates import Certificate, Verdict, conjunction
from exact.core.errors import InputError, unknown
from exact.core.gambles import Event, Gamble
from exact.core.set_functions import braced
from exact.core.spaces import Space
from exact.extended.discovery import Discovered, Order, observed_outcomes, positions_of
from exact.extended.errors import no_actual_mass
from exact.extended.priors import PriorList
from exact.previsions.credal_sets import CredalSet
from exact.previsions.models import RULES, Interval, Model, Query

if TYPE_CHECKING:
    from exact.extended.set_functions import ExtendedSetFunction
    from exact.extended.trajectories import Trajectory


class ExtendedModel(Model):
    """Ordinary `priors`, whose masses count positively on the actual outcomes and negatively on
    the latent ones. A query is the priors' own query about the gamble times those signs."""

    priors: CredalSet | PriorList
    _discovered: Discovered
    _kept: ClassVar[tuple[str, ...]] = ("space", "priors")
    """The attributes that an observation leaves as they are."""

    @cached_property
    def actual(self) -> Event:
        """The outcomes that are known to be possible."""
        return self._discovered.event()

    @property
    def latent(self) -> Event:
        """The outcomes that are yet to be observed."""
        return ~self.actual

    @cached_property
    def signs(self) -> Gamble:
        """1 on the actual outcomes and -1 on the latent ones."""
        actual = self.actual
        return Gamble(self.space, tuple([2 * x - 1 for x in actual.levels]), 1, actual.ends)

    def observe(self, *observations: Any) -> Self:
        """The model in which these outcomes are actual: equations (10) and (13).

        Observing an actual outcome changes nothing, so draws may be with or without replacement.

        >>> from exact import ExtendedProbability
        >>> signed = ExtendedProbability(Space(["a", "b", "c"]), ["1/2", "1/3", "1/6"], "a")
        >>> signed.observe("b").masses, signed.observe("a") == signed
        ((1/2, 1/3, -1/6), True)
        """
        state, space = self, self.space
        for observation in observations:
            for position in positions_of(space, observed_outcomes(space, observation)):
                if discovered := state._discovered.adding(position):
                    state = state._discovering(discovered, position)
        return state

    def trajectory(self, observations: Iterable[Any]) -> Trajectory[Self]:
        """Every state of a discovery that makes these observations in turn; see `Trajectory`."""
        from exact.extended.trajectories import Trajectory

        return Trajectory(self, observations)

    def distance(self, other: ExtendedModel) -> Fraction:
        """The extended total variation distance: the largest difference on any event.

        Between sets it is the Hausdorff distance in that metric, equation (14).

        >>> from exact import ExtendedProbability
        >>> signed = ExtendedProbability(Space(["a", "b"]), ["1/2", "1/2"], actual="a")
        >>> signed.distance(signed.observe("b"))
        Fraction(1, 1)
        """
        from exact.extended.distances import hausdorff_distance

        if not isinstance(other, ExtendedModel):
            raise InputError("a distance is to an ExtendedProbability or an ExtendedCredalSet")
        if other.space != self.space:
            raise InputError("a distance is between models on the same space")
        return hausdorff_distance(self, other)

    def is_critical(self, event: Any) -> Verdict:
        """Whether the event's actual and latent parts cancel, under every member.

        >>> from exact import ExtendedProbability
        >>> signed = ExtendedProbability(Space(["a", "b", "c"]), ["1/4", "1/4", "1/2"], "a")
        >>> signed.is_critical(["a", "b"])
        The event {a, b} is critical: its value is 0.
        """
        event = self.space.event(event)
        proofs = self.certify_lower(event), self.certify_upper(event)
        values = Interval(proofs[0].value, proofs[1].value)
        holds = not any(values)
        shown = values.lower if values.lower == values.upper else ["in ", values.formula()]
        reason = ["The event ", braced(event), " is ", "" if holds else "not ", "critical"]
        return Verdict(holds, [reason, ": its value is ", shown, "."], conjunction(proofs), values)

    def critical_events(self) -> Sequence[Event]:
        """All the events that are critical under every member, the empty one included.

        >>> from exact import ExtendedProbability
        >>> signed = ExtendedProbability(Space(["a", "b", "c"]), ["1/4", "1/4", "1/2"], "a")
        >>> [event.outcomes for event in signed.critical_events()]
        [(), ('a', 'b')]
        """
        from exact.extended.critical import critical_events

        return critical_events(self.priors.credal_set(), self.signs)

    def avoids_sure_loss(self, events: Any = "actual") -> Verdict:
        """Whether no stakes of at least zero, at the lower values, lose everywhere (Definition
        20). That is true whichever events are open (Theorem 21); the witness is a prior."""
        from exact.extended.dutch_books import envelope_avoids_sure_loss

        return envelope_avoids_sure_loss(self, events)

    def avoids_partial_loss(self, events: Any = "actual") -> Verdict:
        """The same as `avoids_sure_loss`, since no bet is conditional."""
        return self.avoids_sure_loss(events)

    def bettable(self) -> Event:
        """The outcomes that lie in no event of negative lower value. Their subsets are the events
        that Remark 6 opens to bets.

        >>> from exact import ExtendedProbability
        >>> ExtendedProbability.from_masses(Space(["a", "b"]), ["2/3", "-1/3"]).bettable()
        a
        """
        worst = [self.latent.union(outcome) for outcome in self.space.singletons()]
        return Event(self.space, tuple([int(value >= 0) for value in self.lower_each(worst)]))

    def lower_probability(self) -> ExtendedSetFunction:
        """The lower value of every event, equation (15)."""
        from exact.extended.set_functions import envelope

        return envelope(self, 1)

    def upper_probability(self) -> ExtendedSetFunction:
        """The upper value of every event: the supremum, and not the conjugate in equation (16)."""
        from exact.extended.set_functions import envelope

        return envelope(self, -1)

    def statement(self) -> dict[str, Any]:
        priors = self.priors if isinstance(self.priors, PriorList) else self._stated
        return {**priors.statement(), "actual": self.actual}

    @cached_property
    def _stated(self) -> CredalSet:
        """The priors' hull in a form whose certificates speak of it, and not of its source."""
        return self.priors.credal_set()._explicit()

    def _start(self, actual: Any) -> None:
        self._discovered = Discovered(self.space.event(actual), Order())

    def _with(self, discovered: Discovered) -> Self:
        state = object.__new__(type(self))
        mine, theirs = self.__dict__, state.__dict__
        for name in self._kept:
            theirs[name] = mine[name]
        theirs["_discovered"], theirs["_latest"] = discovered, self._latest
        return state

    def _discovering(self, discovered: Discovered, position: int) -> Self:
        return self._with(discovered)

    @cached_property
    def _latest(self) -> list[Any]:
        """The last state that was asked, with its row. The states of a discovery share this."""
        return [(None, None)]

    def _row(self) -> Sequence[int]:
        """The numerators of `_signed_vector`, from the last row by changing a few signs."""
        discovered, latest = self._discovered, self._latest
        known, row = latest[0]
        if known is not discovered:
            if known and known.order is discovered.order:
                row = row.copy()
                for position in discovered.changes(known):
                    row[position] = -row[position]
            else:
                row = list(self._signed_vector().numerators)
            latest[0] = discovered, row
        return row  # type: ignore[no-any-return]

    def _signed_vector(self) -> Gamble:
        """What a query multiplies its gamble by."""
        return self.signs

    def _actual_in(self, larger: Space) -> Event:
        for outcome in self.space:
            if outcome not in larger:
                raise InputError(f"the larger space lacks {self.space.quoted(outcome)}")
        return larger.event(list(self.actual.outcomes))

    def _actual_space(self) -> Space:
        if self.priors.upper(self.actual) == 0:
            raise no_actual_mass(braced(self.actual))
        return self.space if self.actual.is_certain() else Space(list(self.actual.outcomes))

    def _query(self, sign: int, gamble: Any, given: Any, rule: str) -> Query:
        # The whole space is a condition like any other, since its value need not be 1.
        if rule not in RULES:
            raise unknown("rule", rule, RULES)
        if given is None:
            return Query(sign, self.space.gamble(gamble))
        return Query(sign, self.space.gamble(gamble), self.space.condition(given), rule)

    def _signed(self, query: Query) -> Query:
        return Query(query.sign, self._with_signs(query.gamble))

    def _with_signs(self, gamble: Gamble) -> Gamble:
        if len(gamble.levels) < self.space.size:
            return gamble * self.signs
        signed = tuple(map(mul, gamble.levels, self._row()))
        return Gamble(self.space, signed, gamble.denominator, gamble.ends)

    def _value(self, query: Query) -> Fraction:
        if query.given is None:
            return self.priors._value(self._signed(query))
        from exact.extended.conditioning import conditional_value

        return conditional_value(self, query, query.given)

    def _values(self, queries: Sequence[Query]) -> Iterator[Fraction]:
        if queries and queries[0].given is None:
            return self.priors._values(list(map(self._signed, queries)))
        return super()._values(queries)

    def _listed_values(self, queries: Sequence[Query]) -> list[list[Fraction]] | None:
        is_listed = isinstance(self.priors, PriorList)
        return self.priors._listed_values(queries, self.signs) if is_listed else None  # type: ignore[union-attr]

    def _certify(self, query: Query) -> Certificate:
        if query.given is not None:
            from exact.extended.conditioning import certify_conditional

            return certify_conditional(self, query, query.given)
        ordinary = self._stated._certify(self._signed(query))
        asked = query_data(query.gamble, None)
        kind = f"extended {SIDES[query.sign]}"
        return self._certificate(kind, dict(ordinary.evidence), **asked, value=ordinary.value)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, ExtendedModel):
            return NotImplemented
        is_alike = type(self) is type(other) and self.actual == other.actual
        return is_alike and self.priors == other.priors

    def __hash__(self) -> int:
        return hash((self.actual, self.priors))
