"""What every set of desirable gambles answers (Couso and Moral, Sets of Desirable Gambles and
Credal Sets)."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import cast

from exact.core.assessments import LOWER, UPPER
from exact.core.certificates import Certificate, Verdict, conjunction
from exact.core.display import Block, Displayable, Inline, Items, Paragraph
from exact.core.gambles import Event, Gamble
from exact.core.inputs import EventLike, GambleLike
from exact.models import (
    NATURAL,
    REGULAR,
    Conditioned,
    Definition,
    Engine,
    Model,
    Query,
    Route,
    View,
)
from exact.previsions.credal_sets import CredalSet, credal_set_of


@dataclass(frozen=True, repr=False)
class Classification(Displayable):
    """Where a gamble stands. Strictly desirable implies desirable, which implies almost so."""

    strictly_desirable: Verdict
    desirable: Verdict
    almost_desirable: Verdict

    def describe(self) -> Iterable[Block]:
        yield Items([verdict.reason for verdict in self])

    def __iter__(self) -> Iterator[Verdict]:
        return iter((self.strictly_desirable, self.desirable, self.almost_desirable))


class DesirableSet(Model):
    """A set of gambles that someone prefers to nothing."""

    has_credal_set = True

    def contains(self, gamble: GambleLike) -> Verdict:
        """Whether a gamble is desirable. The zero gamble never is."""
        return self.contains_given(self.domain.gamble(gamble), None)

    def is_almost_desirable(self, gamble: GambleLike) -> Verdict:
        """Whether a gamble's lower prevision is not negative, so that f + ε is desirable."""
        gamble = self.domain.gamble(gamble)
        lower = self.certify_lower(gamble)
        return judged_by_bounds(lower.value >= 0, "almost", gamble, lower)

    def is_strictly_desirable(self, gamble: GambleLike) -> Verdict:
        """Whether a gamble is worth a positive price, or can gain and cannot lose."""
        gamble = self.domain.gamble(gamble)
        lower = self.certify_lower(gamble)
        return judged_by_bounds(is_positive(gamble) or lower.value > 0, "strictly", gamble, lower)

    def is_coherent(self) -> Verdict:
        """A natural extension obeys the other axioms, so this is to avoid partial loss."""
        return self.avoids_partial_loss().concluding(
            "The other axioms hold by construction, so the set is coherent."
        )

    def classify(self, gamble: GambleLike) -> Classification:
        """The three verdicts on a gamble.

        >>> from exact import DesirableGambles, Space
        >>> win, draw, loss = Space(["win", "draw", "loss"]).singletons()
        >>> DesirableGambles(win.space, [win - loss]).classify(win - loss)
          win - loss is not strictly desirable: its lower prevision is 0.
          win - loss is desirable: it pays at least as much as staking 1 on win - loss.
          win - loss is almost desirable: its lower prevision is 0.
        """
        gamble = self.domain.gamble(gamble)
        return Classification(
            self.is_strictly_desirable(gamble),
            self.contains(gamble),
            self.is_almost_desirable(gamble),
        )

    def contains_given(self, gamble: Gamble, given: Event | None) -> Verdict:
        """Whether the gamble is positive, or desirable when called off outside the event."""
        raise NotImplementedError

    def condition(self, event: EventLike, rule: str | None = None) -> DesirableSet | CredalSet:
        """The gambles that are desirable given an event or, by the regular rule, a credal set."""
        return cast("DesirableSet | CredalSet", super().condition(event, rule))

    def conditioned(self, event: Event, rule: str) -> Model:
        return ConditionedGambles(self, event)

    def __contains__(self, gamble: GambleLike) -> bool:
        return bool(self.contains(gamble))


class ConditionedGambles(DesirableSet):
    """The gambles X for which X·1_B is desirable, and the positive ones."""

    def __init__(self, model: DesirableSet, event: Event) -> None:
        self.model = model
        self.event = event
        self.space = model.space
        self._previsions = Conditioned(model, event, NATURAL)

    def definition(self) -> Definition:
        return self._previsions.definition()

    @cached_property
    def engine(self) -> Engine:
        return self._previsions.engine

    def credal_set_given(self, event: Event) -> CredalSet:
        return self._previsions.credal_set_given(event)

    def describe(self) -> Iterable[Block]:
        return self._previsions.describe()

    def contains_given(self, gamble: Gamble, given: Event | None) -> Verdict:
        if given is None:
            return self.model.contains_given(gamble, self.event)
        return self.contains_given(called_off(gamble, given), None)


class RegularGambles(DesirableSet):
    """The largest set that a credal set suggests, Couso and Moral's D″.

    It holds the positive gambles, and those with lower prevision at least zero and upper prevision
    above zero. Conditioning it gives the regular extension wherever that is defined.

    >>> from exact import P, Space
    >>> red, blue, white = Space(["red", "blue", "white"]).singletons()
    >>> urn = RegularGambles(CredalSet(red.space, [P(blue) == P(white)]))
    >>> 2 * blue - white in urn, blue - white in urn, urn.lower(blue, given=~red)
    (True, False, Fraction(1, 2))
    """

    def __init__(self, model: Model) -> None:
        self.credal = credal_set_of(model)
        self.space = self.credal.space

    def definition(self) -> Definition:
        return Definition("regular gambles", {"model": self.credal})

    @cached_property
    def engine(self) -> Engine:
        return RegularView(self.credal.engine)

    def describe(self) -> Iterable[Block]:
        yield Paragraph("The regular set of desirable gambles of:")
        yield from self.credal.describe()

    def contains_given(self, gamble: Gamble, given: Event | None) -> Verdict:
        judged = called_off(gamble, given)
        lower, upper = (self.engine.certify(Query(sign, judged)) for sign in (LOWER, UPPER))
        holds = is_positive(judged) or (lower.value >= 0 and upper.value > 0)
        return judged_by_bounds(holds, "regularly", judged, lower, upper)

    def credal_set_given(self, event: Event) -> CredalSet:
        return self.credal.condition(event, _regular_if_defined(self.credal.engine, event))


class RegularView(View):
    """Natural extension is the regular extension of the credal set, wherever that is defined."""

    def __init__(self, credal: Engine) -> None:
        self._credal = credal

    @property
    def source(self) -> Engine:
        return self._credal

    def route(self, query: Query) -> Route:
        if query.given is not None and query.rule == NATURAL:
            return Route(self.source, query.given, _regular_if_defined(self.source, query.given))
        return Route(self.source, query.given, query.rule)


def _regular_if_defined(credal: Engine, given: Event) -> str:
    return REGULAR if credal.value(Query(UPPER, given)) > 0 else NATURAL


def is_positive(gamble: Gamble) -> bool:
    """Whether a gamble can gain and cannot lose."""
    return gamble.min() >= 0 and not gamble.is_zero()


def called_off(gamble: Gamble, given: Event | None) -> Gamble:
    """The gamble that is desirable exactly if this one is so given the event."""
    return gamble if given is None or is_positive(gamble) else gamble * given


def membership_kind(holds: bool) -> str:
    """The kind of certificate for a verdict on desirability."""
    return "desirable" if holds else "not desirable"


def judged_by_bounds(holds: bool, sense: str, gamble: Gamble, *bounds: Certificate) -> Verdict:
    """A verdict on desirability in a sense that the lower and upper previsions settle."""
    claim = {key: part for key, part in bounds[0].claim.items() if key != "value"}
    claim |= {"kind": membership_kind(holds), "sense": sense}
    evidence = {bound.claim["kind"]: {"value": bound.value, **bound.evidence} for bound in bounds}
    values: list[Fraction] = [bound.value for bound in bounds]
    why: Inline = [
        "its lower prevision is ",
        values[0],
        [[" and its upper ", x] for x in values[1:]],
    ]
    if sense != "almost" and is_positive(gamble):
        why = "it can gain and cannot lose"
    reason = [gamble.formula(), " is ", "" if holds else "not ", sense, " desirable: ", why, "."]
    # The bounds of a derived credal set are stated about its source, and so prove only themselves.
    is_direct = claim["gamble"] == gamble
    return Verdict(
        holds, reason, Certificate(claim, evidence) if is_direct else conjunction(bounds)
    )
