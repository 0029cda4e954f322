"""Finite and cofinite sets of the numbers 1, 2, …, and priors that have a closed-form tail."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from itertools import pairwise
from numbers import Integral
from typing import TypeAlias

from exact.core.display import DOTS, Block, Displayable, Inline, Paragraph, abridged, joined
from exact.core.errors import InputError, LimitError
from exact.core.immutable import Immutable
from exact.core.spaces import MAX_OUTCOMES
from exact.core.vectors import Vector
from exact.extended.pooling import MAX_POWER_BITS
from polyhedra.arrays import is_iterable
from polyhedra.errors import shorten
from polyhedra.numbers import NumberLike, excerpt, rational, spell

Naturals: TypeAlias = "CountableEvent | int | Iterable[int]"
"""An event of the outcomes 1, 2, …: one of them, or a list or range."""


@dataclass(frozen=True, repr=False)
class CountableEvent(Displayable):
    """A finite or cofinite set of the outcomes 1, 2, …. Membership changes after each of `cuts`.

    >>> few = CountableEvent.of([1, 2, 3, 7])
    >>> ~few, 7 in few, few & CountableEvent.above(2)
    ({4, …, 6, 8, …}, True, {3, 7})
    """

    cuts: tuple[int, ...] = ()

    @staticmethod
    def of(outcomes: object) -> CountableEvent:
        """From one outcome, or a list or range of them."""
        if isinstance(outcomes, CountableEvent):
            return outcomes
        if isinstance(outcomes, Mapping | Vector) or callable(outcomes):
            raise InputError(
                "on 1, 2, … a query is about an event, such as [1, 3], and not a gamble;"
                " the models from `induced` and `lumped` take gambles"
            )
        if isinstance(outcomes, range) and outcomes.step == 1 and outcomes:
            return CountableEvent((_outcome(outcomes.start) - 1, outcomes.stop - 1))
        if not is_iterable(outcomes):
            outcomes = [outcomes]
        listed = set(map(_outcome, outcomes))
        return CountableEvent(tuple(sorted(listed ^ {outcome - 1 for outcome in listed})))

    @staticmethod
    def above(bound: int) -> CountableEvent:
        """All the outcomes greater than a number; above 0 lies the whole space."""
        return CountableEvent((0 if bound == 0 else _outcome(bound),))

    @property
    def outcomes(self) -> tuple[int, ...]:
        """The outcomes of a finite event, in ascending order."""
        if not self.is_finite():
            raise InputError("a cofinite event has infinitely many outcomes")
        runs = list(zip(self.cuts[::2], self.cuts[1::2]))
        if sum(end - start for start, end in runs) > MAX_OUTCOMES:
            raise LimitError(f"at most {MAX_OUTCOMES:,} outcomes are listed")
        return tuple(k + 1 for start, end in runs for k in range(start, end))

    def is_finite(self) -> bool:
        """Whether the event is finite, and not cofinite."""
        return len(self.cuts) % 2 == 0

    def is_empty(self) -> bool:
        """Whether the event has no outcome."""
        return not self.cuts

    def union(self, *others: Naturals) -> CountableEvent:
        """The event that this or any of the others occurs."""
        return _covered([self, *map(CountableEvent.of, others)], 1)

    def formula(self) -> Inline:
        """The runs of outcomes, in braces."""
        return ["{", joined(abridged(range(0, len(self.cuts), 2), self._run)), "}"]

    def describe(self) -> Iterable[Block]:
        yield Paragraph(self.formula())

    def _run(self, k: int) -> Inline:
        first, last = self.cuts[k] + 1, self.cuts[k + 1 : k + 2]
        if last and last[0] <= first + 1:
            return joined(range(first, last[0] + 1))
        return joined([first, DOTS, *last])

    def __and__(self, other: Naturals) -> CountableEvent:
        return _covered([self, CountableEvent.of(other)], 2)

    def __invert__(self) -> CountableEvent:
        return CountableEvent(self.cuts[1:] if self.cuts[:1] == (0,) else (0, *self.cuts))

    def __contains__(self, outcome: int) -> bool:
        return bisect_left(self.cuts, outcome) % 2 == 1


NATURALS = CountableEvent((0,))
"""The whole space."""


class CountablePrior(Immutable, Displayable):
    """A probability on 1, 2, …, given by its `tail`: the exact mass above each n from 0 up.

    The tail starts at 1 and falls to 0. Calling the prior gives an event's probability.

    >>> harmonic = CountablePrior(lambda n: Fraction(1, n + 1))
    >>> harmonic([1, 2]), harmonic(CountableEvent.above(10**9))
    (Fraction(2, 3), Fraction(1, 1000000001))
    """

    def __init__(self, tail: Callable[[int], NumberLike]) -> None:
        if not callable(tail) or rational(tail(0)) != 1:
            raise InputError("a tail is a function of n that gives the mass above n, so 1 at n = 0")
        self.tail = tail

    @staticmethod
    def geometric(p: NumberLike) -> CountablePrior:
        """The prior that gives k the mass p(1 - p)^(k - 1), for p in (0, 1].

        >>> CountablePrior.geometric("1/3")(2)
        Fraction(2, 9)
        """
        p = rational(p)
        if not 0 < p <= 1:
            raise InputError("a geometric prior has 0 < p <= 1; at p = 0 every mass is zero")
        return CountablePrior(_GeometricTail(1 - p))

    def __call__(self, event: Naturals) -> Fraction:
        cuts = CountableEvent.of(event).cuts
        tails = [rational(self.tail(cut)) for cut in cuts]
        if any(x < y for x, y in pairwise([Fraction(1), *tails, Fraction(0)])):
            raise InputError("the tail rises or is negative, so it is not that of a probability")
        return sum(tails[::2], Fraction(0)) - sum(tails[1::2])

    def given(self, event: Naturals) -> CountablePrior:
        """Bayes' rule."""
        event = CountableEvent.of(event)
        weight = self(event)
        if weight == 0:
            raise InputError("a prior cannot be conditioned on an event of probability zero")
        return CountablePrior(partial(_conditional_tail, self, event, weight))

    def describe(self) -> Iterable[Block]:
        masses = joined([*map(self, range(1, 5)), DOTS])
        yield Paragraph(["Prior on 1, 2, ", DOTS, " with the masses ", masses])

    def __eq__(self, other: object) -> bool:
        return isinstance(other, CountablePrior) and self.tail == other.tail

    def __hash__(self) -> int:
        return hash(self.tail)


@dataclass(frozen=True)
class _GeometricTail:
    ratio: Fraction

    def __call__(self, bound: int) -> Fraction:
        if bound * (self.ratio.denominator.bit_length() - 1) > MAX_POWER_BITS:
            raise LimitError(
                f"the mass above {shorten(spell(bound))} has more than {MAX_POWER_BITS:,} bits"
            )
        return self.ratio**bound


def _conditional_tail(
    prior: CountablePrior, event: CountableEvent, weight: Fraction, bound: int
) -> Fraction:
    return prior(event & CountableEvent.above(bound)) / weight


def _covered(events: Iterable[CountableEvent], times: int) -> CountableEvent:
    """The outcomes that lie in at least so many of the events."""
    changes: dict[int, int] = {}
    for event in events:
        for k, cut in enumerate(event.cuts):
            changes[cut] = changes.get(cut, 0) + (-1 if k % 2 else 1)
    cuts: list[int] = []
    depth = 0
    for cut in sorted(changes):
        depth += changes[cut]
        if (depth >= times) != (len(cuts) % 2 == 1):
            cuts.append(cut)
    return CountableEvent(tuple(cuts))


def _outcome(item: object) -> int:
    if isinstance(item, bool) or not isinstance(item, Integral) or int(item) < 1:
        raise InputError(
            f"{excerpt(item)} lies outside the space 1, 2, …: number the outcomes of a"
            " larger space from 1, and restart on that"
        )
    return int(item)
