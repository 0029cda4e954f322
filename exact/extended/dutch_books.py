"""Dutch books: stakes on the open events that lose whatever happens.

There is none exactly if an ordinary mass function agrees with the prices, or, for stakes of at
least zero, dominates them.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from exact.core.assessments import LOWER, Assessment
from exact.core.certificates import Certificate, Verdict
from exact.core.display import Inline, enumerated
from exact.core.errors import InputError, LimitError, unknown
from exact.core.gambles import Event, Gamble, MassFunction
from exact.core.inputs import EventLike
from exact.core.set_functions import braced, event_of, mask_of
from exact.core.spaces import Space
from exact.core.subsets import subset_sums
from exact.models import Query
from exact.previsions.assessed import bounds_on
from exact.previsions.inference import Inference
from exact.previsions.programs import SureLoss

if TYPE_CHECKING:
    from exact.extended.discovering import Discovering
    from exact.extended.models import ExtendedProbability
    from exact.extended.set_functions import SignedValues

READINGS = ("actual", "bettable", "printed", "all")

OpenEvents: TypeAlias = "str | Iterable[EventLike]"
"""The events that are open to bets: a list, or the name of one of the `READINGS`."""

MAX_AXIOM_OUTCOMES = 14
"""An axiom on two events is tried on every pair of disjoint ones, of which there are 3^n."""


class Bet(NamedTuple):
    """It pays `stake` if the event occurs, and costs `stake` times `price`."""

    event: Event
    stake: Fraction
    price: Fraction

    def formula(self) -> Inline:
        """The bet in words."""
        return [self.stake, " on ", braced(self.event), " at the price ", self.price]


class DutchBook(NamedTuple):
    """Bets whose payoff is negative at every outcome (Caprio and Mukherjee, Extended Probabilities
    and their Application to Statistical Inference, Remark 6).

    >>> from exact import ExtendedProbability
    >>> signed = ExtendedProbability.from_masses(Space(["a", "b"]), ["3/4", "-1/4"])
    >>> signed.is_coherent("printed").witness.payoff()
    -1/2*a - 1/2*b
    """

    bets: tuple[Bet, ...]

    def payoff(self) -> Gamble:
        """What the bets gain together at each outcome."""
        gains = [bet.stake * (bet.event - bet.price) for bet in self.bets]
        return sum(gains[1:], gains[0])


def coherence(model: ExtendedProbability, events: OpenEvents) -> Verdict:
    """Whether no stakes of either sign, at the values of the open events, lose everywhere."""
    space, events = model.space, _reading(model.space, events)
    found: MassFunction | DutchBook = model.prior
    if not isinstance(events, str):
        prices = {event: model(event) for event in events}
        found = _search(space, [Assessment(x, None, prices[x], prices[x]) for x in events])
    elif events in ("printed", "all") and model.total() != 1:
        # Every algebra holds the whole space, which is certain and yet is priced below 1.
        found = DutchBook((Bet(space.everything(), Fraction(-1), model.total()),))
    return _verdict(
        {"outcomes": space, "prior": model.prior, "actual": model.actual}, events, found
    )


def envelope_avoids_sure_loss(model: Discovering, events: OpenEvents) -> Verdict:
    """A prior is at least its own signed values, so it dominates the lower ones on all events."""
    _reading(model.space, events)
    priors = model.engine.explicit
    masses = priors.extend(Query(LOWER, model.space.constant(0))).mass
    certificate = model.engine.certificate("extended avoids sure loss", {"mass": masses})
    prior = priors.member(masses)
    reason = ["There is no Dutch book: the prior ", prior.formula(), " is at least every price."]
    return Verdict(True, reason, certificate, prior)


def table_avoids_sure_loss(table: SignedValues, events: OpenEvents, actual: Event) -> Verdict:
    """Whether no stakes of at least zero, at the values in the table, lose everywhere."""
    space, events = table.space, _reading(table.space, events)
    masks = _masks(table, events, actual) if isinstance(events, str) else map(mask_of, events)
    priced = [mask for mask in masks if table.numerators[mask] > 0]  # a free bet cannot lose
    if len(priced) > 1 << MAX_AXIOM_OUTCOMES:
        raise LimitError(f"a Dutch book is sought among at most {1 << MAX_AXIOM_OUTCOMES:,} events")
    open_events = (event_of(space, mask) for mask in priced)
    prices = [Assessment(event, None, table(event), None) for event in open_events]
    return _verdict({**table.statement(), "actual": actual}, events, _search(space, prices))


def _reading(space: Space, events: OpenEvents) -> str | list[Event]:
    if isinstance(events, str):
        if events not in READINGS:
            raise unknown("reading of the open events", events, READINGS)
        return events
    if isinstance(events, Gamble) or not isinstance(events, Iterable):
        raise InputError("the events open to bets are a list of events, or a name such as 'actual'")
    return [space.event(event) for event in events]


def _masks(table: SignedValues, reading: str, actual: Event) -> list[int]:
    """The events of a reading, from the atoms whose unions they are."""
    free = table.space.everything() if reading == "all" else actual
    if reading in ("bettable", "printed"):
        free = table.bettable()
    atoms = [1 << position for position in free.entries()]
    if reading == "printed" and not free.is_certain():
        atoms.append(mask_of(~free))
    return subset_sums(atoms)


def _search(space: Space, prices: Sequence[Assessment]) -> MassFunction | DutchBook:
    bounds = bounds_on(space, prices)
    found = Inference(space, bounds).member
    if not isinstance(found, SureLoss):
        return found
    staked = [(bounds[k], found.stakes[k]) for k in sorted(found.stakes.entries)]
    return DutchBook(tuple(Bet(space.event(b.gamble), b.sign * x, b.price) for b, x in staked))


def _verdict(
    statement: Mapping[str, object], events: OpenEvents, found: MassFunction | DutchBook
) -> Verdict:
    claim = {**statement, "events": events}
    if isinstance(found, MassFunction):
        certificate = Certificate({"kind": "no Dutch book", **claim}, {"mass": found})
        reason = ["There is no Dutch book: under ", found.formula(), " no bet expects a loss."]
        return Verdict(True, reason, certificate, found)
    bets = [{"event": bet.event, "stake": bet.stake} for bet in found.bets]
    shown = ["There is a Dutch book: staking ", enumerated(found.bets, Bet.formula, "; ")]
    loss = [" loses at least ", -found.payoff().max(), " whatever happens."]
    certificate = Certificate({"kind": "Dutch book", **claim}, {"bets": bets})
    return Verdict(False, [shown, loss], certificate, found)
