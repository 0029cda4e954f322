"""Lower and upper extended probabilities, given event by event."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from math import lcm
from typing import TYPE_CHECKING, NamedTuple, Self

from exact.core.certificates import Certificate, Verdict
from exact.core.display import Inline, plain
from exact.core.errors import InputError, LimitError
from exact.core.gambles import Event, Gamble
from exact.core.inputs import EventLike, GambleLike
from exact.core.set_functions import (
    ByEvent,
    SetFunction,
    braced,
    event_count,
    event_of,
    read_event_values,
)
from exact.core.spaces import Space, SpaceLike, as_space
from exact.core.subsets import subset_sums
from exact.extended.dutch_books import MAX_AXIOM_OUTCOMES, OpenEvents, table_avoids_sure_loss
from exact.extended.masses import priors_and_actual
from exact.previsions.credal_sets import Hull
from polyhedra.numbers import NumberLike
from polyhedra.progress import progress

if TYPE_CHECKING:
    from exact.extended.discovering import Discovering

CAPACITY, SUPERADDITIVE, SUBADDITIVE = "an extended capacity", "superadditive", "subadditive"


class Failure(NamedTuple):
    """An axiom, and events with their values that break it.

    EC1 and EC2 fail on one event. The others fail on two disjoint events and their union.
    """

    axiom: str
    events: tuple[Event, ...]
    values: tuple[Fraction, ...]

    def formula(self) -> Inline:
        """The failure in words."""
        events, values = list(map(braced, self.events)), self.values
        whole = [events[-1], " has the value ", values[-1]]
        if len(events) == 1:
            wanted = ", not 0" if self.axiom == "EC1" else ", outside [-1, 1]"
            return [self.axiom, " fails, as ", whole, wanted]
        parts = [values[0], " and ", values[1], " of its parts ", events[0], " and ", events[1]]
        if self.axiom.startswith("EC3"):
            nearer = [", nearer to 0 than the first of the values ", parts]
            return [self.axiom, " fails, as ", whole, nearer]
        relation = ", less" if values[2] < values[0] + values[1] else ", more"
        return [whole, relation, " than the sum of the values ", parts]


class SignedValues(SetFunction):
    """All that an `ExtendedSetFunction` answers from its own values: the axioms, and sure loss."""

    @classmethod
    def from_values(cls, space: SpaceLike, values: ByEvent | Callable[[Event], NumberLike]) -> Self:
        """From a function of events, or a mapping that lists all but the empty one."""
        space = as_space(space)
        event_count(space)  # which refuses too many
        whole = frozenset(range(space.size))
        if not callable(values) and whole not in read_event_values(space, values):
            raise InputError("the whole space needs a value too, since that need not be 1")
        return cls(space, list(SetFunction.from_values(space, values).values()))

    @classmethod
    def lower_envelope(cls, space: Space, members: Iterable[GambleLike]) -> Self:
        """The least value of each event under extended probabilities, whose signs may differ.

        >>> members = [["1/2", "-1/2"], ["-1/2", "1/2"]]
        >>> from exact import ExtendedSetFunction
        >>> ExtendedSetFunction.lower_envelope(["a", "b"], members).numerators
        (0, -1, -1, 0)
        """
        space = as_space(space)
        pairs = (priors_and_actual(space, [member], None) for member in members)
        masses = [(2 * actual - 1) * prior.as_gamble() for (prior,), actual in pairs]
        if not masses:
            raise InputError("an envelope needs at least one extended probability")
        return cls(space, *_extreme(masses, min))

    def is_capacity(self) -> Verdict:
        """Whether the axioms EC1 to EC3 hold. If not, the witness is the first `Failure`."""
        return self._verdict(CAPACITY, self.capacity_failures())

    def is_superadditive(self) -> Verdict:
        """Whether a disjoint union has at least the sum of the values, as in equation (17)."""
        return self._verdict(SUPERADDITIVE, self.superadditivity_failures())

    def is_subadditive(self) -> Verdict:
        """Whether a disjoint union has at most the sum of the values, as in equation (18)."""
        return self._verdict(SUBADDITIVE, self.subadditivity_failures())

    def capacity_failures(self) -> Iterator[Failure]:
        """Every failure of EC1 (zero on the empty event), EC2 (values in [-1, 1]) and the two
        halves of EC3 (among values of one sign, a part is no further from zero than the whole).

        >>> from exact import ExtendedSetFunction
        >>> [failure.axiom for failure in ExtendedSetFunction(["a"], [0, 2]).capacity_failures()]
        ['EC2']
        """
        table = self.numerators
        if table[0]:
            yield self._failure("EC1", 0)
        for mask, value in enumerate(table):
            if abs(value) > self.denominator:
                yield self._failure("EC2", mask)
        for whole, parts in self._subsets():
            top = table[whole]
            for part in parts:
                value, rest = table[part], whole - part
                if 0 <= top < value and table[rest] >= 0:
                    yield self._failure("EC3 (positive half)", part, rest, whole)
                elif value < top <= 0 and table[rest] <= 0:
                    yield self._failure("EC3 (negative half)", part, rest, whole)

    def superadditivity_failures(self) -> Iterator[Failure]:
        """Every pair of disjoint events whose union has less than the sum of their values."""
        return self._excesses("superadditivity", self.numerators)

    def subadditivity_failures(self) -> Iterator[Failure]:
        """Every pair of disjoint events whose union has more than the sum of their values."""
        return self._excesses("subadditivity", [-value for value in self.numerators])

    def conjugate(self) -> Self:
        """The value of the space less that of the complement. For an envelope this is the upper
        envelope only if all members share their total."""
        return type(self)(self.space, list(super().conjugate().values()))

    def geometric_rule(self, event: EventLike, given: EventLike) -> Fraction:
        """The value of both events over that of the condition, equation (22)."""
        return geometric_rule(self, self.space.event(event), self.space.condition(given))

    def bettable(self) -> Event:
        """The outcomes that lie in no event of negative value (Definition 20)."""
        barred = 0
        for mask, value in enumerate(self.numerators):
            barred |= mask if value < 0 else 0
        return ~event_of(self.space, barred)

    def avoids_sure_loss(
        self, events: OpenEvents = "actual", actual: EventLike | None = None
    ) -> Verdict:
        """Whether no stakes of at least zero on the open events lose everywhere (Definition 20).

        `ExtendedProbability.is_coherent` explains the `events` and the witness. By default an
        outcome is `actual` if its own value is not negative.

        >>> from exact import ExtendedSetFunction
        >>> ExtendedSetFunction(["a", "b"], [0, 3, 3, 5], 5).avoids_sure_loss()
        There is a Dutch book: staking 1 on {a} at the price 3/5; 1 on {b} at the price 3/5 loses
        at least 1/5 whatever happens.
        """
        if actual is None:
            actual = [outcome for outcome in self.space if self([outcome]) >= 0]
        return table_avoids_sure_loss(self, events, self.space.event(actual))

    def statement(self) -> dict[str, object]:
        """The keys by which a certificate's claim states this function."""
        return {"outcomes": self.space, "values": list(self.values())}

    def _subsets(self) -> Iterator[tuple[int, list[int]]]:
        """Each event's mask, with those of its subsets in increasing order."""
        if self.space.size > MAX_AXIOM_OUTCOMES:
            raise LimitError(f"these axioms are tried on at most {MAX_AXIOM_OUTCOMES} outcomes")
        bits, count = [1 << k for k in range(self.space.size)], len(self.numerators)
        for whole in progress(range(count), "events", count):
            yield whole, subset_sums([bit for bit in bits if bit & whole])

    def _excesses(self, axiom: str, table: Sequence[int]) -> Iterator[Failure]:
        for whole, parts in self._subsets():
            for part in parts[: (len(parts) + 1) // 2]:
                if table[part] + table[whole - part] > table[whole]:
                    yield self._failure(axiom, part, whole - part, whole)

    def _failure(self, axiom: str, *masks: int) -> Failure:
        events = tuple(event_of(self.space, mask) for mask in masks)
        return Failure(axiom, events, tuple(map(self.at_mask, masks)))

    def _verdict(self, quality: str, failures: Iterator[Failure]) -> Verdict:
        failure = next(failures, None)
        kind = "extended axioms" if failure is None else "extended axioms fail"
        claim = {"kind": kind, **self.statement(), "property": quality}
        if failure is None:
            return Verdict(True, f"The set function is {quality}.", Certificate(claim, {}))
        part, whole = failure.events[0], failure.events[-1]
        certificate = Certificate(claim, {"part": part, "whole": whole})
        reason = [f"The set function is not {quality}: ", failure.formula(), "."]
        return Verdict(False, reason, certificate, failure)


Table = tuple[Sequence[Fraction | int], int]
"""The value of every event, by its bit mask, over a denominator."""


def geometric_rule(lower: Callable[[Event], Fraction], event: Event, given: Event) -> Fraction:
    """The lower value of both events over that of the condition, which must not be zero."""
    weight = lower(given)
    if weight == 0:
        raise InputError(
            f"the geometric rule cannot condition on {plain(braced(given))},"
            " because its lower value is zero"
        )
    return Fraction(lower(event & given) / weight)


def envelope(model: Discovering, sign: int) -> Table:
    """The lower (`sign` 1) or upper (-1) value of every event."""
    space, credal = model.space, model.priors.credal_set()
    count = event_count(space)
    if isinstance(credal, Hull):
        members = [model.signs * prior.as_gamble() for prior in credal.generators()]
        return _extreme(members, min if sign > 0 else max)
    values = model.lower_each(sign * event_of(space, mask) for mask in range(count))
    return [sign * value for value in values], 1


def _extreme(members: Sequence[Gamble], choose: Callable[[int, int], int]) -> Table:
    space, scale = members[0].space, lcm(*(masses.denominator for masses in members))
    event_count(space)
    tables = (subset_sums(masses.numerators_over(scale)) for masses in members)
    table = next(tables)
    for other in tables:
        table = list(map(choose, table, other))
    return table, scale
