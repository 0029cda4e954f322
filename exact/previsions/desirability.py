"""What every set of desirable gambles answers (Couso and Moral, Sets of Desirable Gambles and
Credal Sets)."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from exact.core.assessments import LOWER, UPPER
from exact.core.certificates import Certificate, Verdict, conjunction
from exact.core.display import Block, Displayable, Inline, Items, Paragraph
from exact.core.gambles import Event, Gamble
from exact.previsions.conditioning import Conditionable, Conditioned
from exact.previsions.credal_sets import CredalSet, credal_set_of
from exact.previsions.models import NATURAL, REGULAR, Query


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


class DesirableSet(Conditionable):
    """A set of gambles that someone prefers to nothing."""

    def contains(self, gamble: Any) -> Verdict:
        """Whether a gamble is desirable. The zero gamble never is."""
        return self._contains(self.space.gamble(gamble), None)

    def is_almost_desirable(self, gamble: Any) -> Verdict:
        """Whether any bonus makes a gamble desirable: its lower prevision is not negative."""
        gamble = self.space.gamble(gamble)
        lower = self.certify_lower(gamble)
        return judged_by_bounds(lower.value >= 0, "almost", gamble, lower)

    def is_strictly_desirable(self, gamble: Any) -> Verdict:
        """Whether a gamble is worth a positive price, or can gain and cannot lose."""
        gamble = self.space.gamble(gamble)
        lower = self.certify_lower(gamble)
        return judged_by_bounds(is_positive(gamble) or lower.value > 0, "strictly", gamble, lower)

    def is_coherent(self) -> Verdict:
        """A natural extension obeys the other axioms, so this is to avoid partial loss."""
        return self.avoids_partial_loss()

    def classify(self, gamble: Any) -> Classification:
        """The three verdicts on a gamble.

        >>> from exact import DesirableGambles, Space
        >>> win, draw, loss = Space(["win", "draw", "loss"]).singletons()
        >>> DesirableGambles(win.space, [win - loss]).classify(win - loss)
          win - loss is not strictly desirable: its lower prevision is 0.
          win - loss is desirable: it pays at least as much as staking 1 on win - loss.
          win - loss is almost desirable: its lower prevision is 0.
        """
        gamble = self.space.gamble(gamble)
        return Classification(
            self.is_strictly_desirable(gamble),
            self.contains(gamble),
            self.is_almost_desirable(gamble),
        )

    def _contains(self, gamble: Gamble, given: Event | None) -> Verdict:
        """Whether the gamble is positive, or desirable when called off outside the event."""
        raise NotImplementedError

    def _conditioned(self, given: Event) -> Conditionable:
        return ConditionedGambles(self, given)

    def __contains__(self, gamble: Any) -> bool:
        return bool(self.contains(gamble))


class ConditionedGambles(DesirableSet, Conditioned):
    """The gambles X for which X·1_B is desirable, and the positive ones."""

    model: DesirableSet

    def _contains(self, gamble: Gamble, given: Event | None) -> Verdict:
        if given is None:
            return self.model._contains(gamble, self.event)
        return self._contains(gamble if is_positive(gamble) else gamble * given, None)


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

    def __init__(self, model: CredalSet | Conditionable) -> None:
        self.credal = credal_set_of(model)
        self.space = self.credal.space

    def avoids_sure_loss(self) -> Verdict:
        return self.credal.avoids_sure_loss()

    def avoids_partial_loss(self) -> Verdict:
        return self.credal.avoids_partial_loss()

    def describe(self) -> Iterable[Block]:
        yield Paragraph("The regular set of desirable gambles of:")
        yield from self.credal.describe()

    def _certify(self, query: Query) -> Certificate:
        if query.given is not None and query.rule == NATURAL:
            query = query._replace(rule=self._rule_given(query.given))
        return self.credal._certify(query)

    def _contains(self, gamble: Gamble, given: Event | None) -> Verdict:
        called_off = gamble if given is None or is_positive(gamble) else gamble * given
        lower, upper = (self.credal._certify(Query(sign, called_off)) for sign in (LOWER, UPPER))
        holds = is_positive(called_off) or lower.value >= 0 < upper.value
        return judged_by_bounds(holds, "regularly", called_off, lower, upper)

    def _credal_set_given(self, given: Event) -> CredalSet:
        return self.credal.condition(given, self._rule_given(given))

    def _rule_given(self, given: Event) -> str:
        return REGULAR if self.credal.upper(given) > 0 else NATURAL

    def __eq__(self, other: object) -> bool:
        return isinstance(other, RegularGambles) and self.credal == other.credal

    def __hash__(self) -> int:
        return hash(self.credal)


def is_positive(gamble: Gamble) -> bool:
    """Whether a gamble can gain and cannot lose."""
    return min(gamble.levels) >= 0 and not gamble.is_zero()


def membership_kind(holds: bool) -> str:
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
