"""Set functions: a number for each event."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property, partial
from itertools import compress, islice
from math import gcd
from operator import eq
from typing import NamedTuple, TypeAlias, cast

from exact.core import subsets
from exact.core.certificates import Verdict
from exact.core.display import (
    Block,
    Displayable,
    Inline,
    Typeset,
    abridged,
    abridged_table,
    joined,
    plain,
)
from exact.core.errors import InputError, LimitError
from exact.core.gambles import Event
from exact.core.immutable import Immutable
from exact.core.inputs import EventLike, GambleLike, applied, members, natural_number
from exact.core.names import outcomes
from exact.core.spaces import Space, SpaceLike, as_space
from exact.core.vectors import Vector
from polyhedra import bitsets
from polyhedra.arrays import Keyed, is_frame, is_iterable, is_keyed, keyed_items, unpacked
from polyhedra.errors import shorten
from polyhedra.numbers import (
    NumberLike,
    excerpt,
    over_one_denominator,
    rational,
    short_common_multiple,
    spell,
)
from polyhedra.progress import progress

MAX_SET_FUNCTION_OUTCOMES = 22

SPARE_BITS = 512
"""Values share a denominator unless it would be this much longer than twice their longest."""

ByEvent: TypeAlias = Keyed
"""Numbers in a mapping or series whose keys are events, outcomes or tuples of outcomes."""


def event_count(space: Space) -> int:
    """How many events the space has, unless that is too many to list."""
    if space.size > MAX_SET_FUNCTION_OUTCOMES:
        raise LimitError(
            f"a set function lists all events, so it has at most {MAX_SET_FUNCTION_OUTCOMES}"
            f" outcomes, but this space has {shorten(spell(space.size))}"
        )
    return 1 << space.size


def mask_of(event: Event) -> int:
    """The integer whose bit i says whether outcome i is in the event."""
    return bitsets.bitset(event.entries())


def event_of(space: Space, mask: int) -> Event:
    """The inverse of `mask_of`."""
    return Event(space, tuple([mask >> position & 1 for position in range(space.size)]))


def braced(event: Event) -> Inline:
    """An event as a set of outcomes, such as {a, b}."""
    space = event.space
    typed = ["{", joined(abridged(event.nonzero_items(), lambda x: space.quoted(x[0]))), "}"]
    return Typeset(typed, partial(outcomes, event))


def event_at(space: Space, positions: Iterable[int]) -> Event:
    """The event of the outcomes at these positions."""
    return Event.sparse(space, dict.fromkeys(positions, 1))


def read_event_values(space: Space, values: object) -> dict[frozenset[int], NumberLike]:
    """A mapping from events, outcomes or tuples of outcomes, by the positions in each event."""
    if not is_keyed(values) or is_frame(values):
        raise InputError(
            "expected a mapping from events to numbers, such as {('a', 'b'): '1/2'},"
            f" but got {excerpt(values)}"
        )
    read: dict[frozenset[int], NumberLike] = {}
    for key, value in keyed_items(values):
        if isinstance(key, Vector) or callable(key):
            positions = frozenset(space.event(key).entries())
        else:
            is_outcome = isinstance(key, tuple) and key in space
            positions = frozenset(members(space, [key] if is_outcome else key))
        if positions in read:
            event = event_at(space, positions)
            raise InputError(f"the event {plain(braced(event))} is listed twice")
        read[positions] = cast(NumberLike, value)
    return read


def _by_mask(space: Space, values: object) -> dict[int, NumberLike]:
    listed = read_event_values(space, values).items()
    return {bitsets.bitset(event): value for event, value in listed}


class Violation(NamedTuple):
    """Subsets of `event` whose inclusion-exclusion sum, `bound`, exceeds the event's `value`.

    With two or more subsets, `event` is their union. Their number is the order that fails.
    """

    event: Event
    events: tuple[Event, ...]
    value: Fraction
    bound: Fraction


class SetFunction(Immutable, Displayable):
    """A number for each event, such as a lower probability. Calling it gives an event's value.

    The values are `numerators` over `denominator`, by bit mask: bit i stands for outcome i.

    >>> coin = Space(["heads", "tails"])
    >>> lower = SetFunction(coin, [0, 2, 1, 5], 5)
    >>> lower("heads"), lower.conjugate()("heads"), lower.choquet([10, 0])
    (Fraction(2, 5), Fraction(4, 5), Fraction(4, 1))
    >>> lower.mobius()
    event           value
    --------------  -------
    {heads}         2/5
    {tails}         1/5
    {heads, tails}  2/5
    """

    def __init__(
        self, space: SpaceLike, numerators: Sequence[NumberLike], denominator: int = 1
    ) -> None:
        self.space = space = as_space(space)
        count = event_count(space)
        if isinstance(numerators, Mapping | str) or not is_iterable(numerators):
            raise InputError("expected a list of values; for a mapping, use `from_values`")
        levels, scale = _scaled(tuple(cast("list[NumberLike]", unpacked(numerators))))
        if len(levels) != count:
            raise InputError(f"expected {count} values, one for each event, but got {len(levels)}")
        scale *= natural_number(denominator, "the denominator")
        if scale == 0:
            raise InputError("division by zero")
        common = gcd(scale, *levels) if denominator != 1 and type(levels[0]) is int else 1
        if common != 1:
            levels, scale = tuple([x // common for x in levels]), scale // common
        self._levels = levels
        self._scale = scale

    @property
    def numerators(self) -> tuple[int, ...]:
        """The values times `denominator`, by bit mask."""
        return self._integers[0]

    @property
    def denominator(self) -> int:
        """The least common denominator of the values."""
        return self._integers[1]

    @cached_property
    def _integers(self) -> tuple[tuple[int, ...], int]:
        if type(self._levels[0]) is int:
            return self._levels, self._scale
        return over_one_denominator(self.values())

    @classmethod
    def from_values(
        cls, space: SpaceLike, values: ByEvent | Callable[[Event], NumberLike]
    ) -> SetFunction:
        """The set function with these values, as a function of events or a mapping.

        A mapping lists every event, except that the empty one is 0 and the space 1 by default.

        >>> SetFunction.from_values(Space(["a", "b"]), {"a": "1/4", "b": "1/2"}).numerators
        (0, 1, 2, 4)
        """
        space = as_space(space)
        count = event_count(space)
        if callable(values):
            masks = progress(range(count), "events", count)
            return cls(space, applied(values, (event_of(space, mask) for mask in masks), "event"))
        listed = {0: 0, count - 1: 1} | _by_mask(space, values)
        if len(listed) < count:
            missing = event_of(space, next(mask for mask in range(count) if mask not in listed))
            raise InputError(
                f"the event {plain(braced(missing))} has no value; to extend bounds on some"
                " events to all, use LowerPrevision(...).lower_probability()"
            )
        return cls(space, [listed[mask] for mask in range(count)])

    @classmethod
    def from_mobius(cls, space: SpaceLike, masses: ByEvent) -> SetFunction:
        """The zeta transform of masses of any sign; an event that is not listed has none.

        >>> SetFunction.from_mobius(Space(["a", "b"]), {"a": "1/4", ("a", "b"): "3/4"}).numerators
        (0, 1, 0, 4)
        """
        space = as_space(space)
        table = [0] * event_count(space)
        if isinstance(masses, MobiusMasses):
            space.require_same(masses.inverse.space)
            return masses.zeta()
        listed = _by_mask(space, masses)
        levels, denominator = over_one_denominator(listed.values())
        for mask, level in zip(listed, levels):
            table[mask] = level
        return cls(space, subsets.zeta(table), denominator)

    def __call__(self, event: EventLike) -> Fraction:
        return self.at_mask(mask_of(self.space.event(event)))

    def values(self) -> Iterator[Fraction]:
        """The value of every event, by bit mask."""
        return map(self.at_mask, range(len(self._levels)))

    def items(self) -> Iterator[tuple[Event, Fraction]]:
        """Every event with its value, by bit mask."""
        return ((event_of(self.space, mask), value) for mask, value in enumerate(self.values()))

    def conjugate(self) -> SetFunction:
        """The value of the space less that of the complement: upper from lower probability."""
        total = self._levels[-1]
        return self._with([total - x for x in reversed(self._levels)])

    def mobius(self) -> MobiusMasses:
        """The masses whose sum over the subsets of each event is its value."""
        return MobiusMasses(self._with(subsets.mobius(self._levels)))

    def zeta(self) -> SetFunction:
        """For each event, the sum of the values of its subsets."""
        return self._with(subsets.zeta(self._levels))

    def choquet(self, gamble: GambleLike) -> Fraction:
        """The Choquet integral (Choquet, Theory of Capacities).

        It equals the natural extension of a lower probability, for every gamble, only if that
        is 2-monotone; otherwise it can be smaller.
        """
        gamble = self.space.gamble(gamble)
        if self._levels[0]:
            raise InputError("the Choquet integral needs the value 0 on the empty event")
        values, table = gamble.numerators, self._levels
        total = above = 0
        for position in sorted(range(len(values)), key=values.__getitem__, reverse=True):
            total += values[position] * (table[above | 1 << position] - table[above])
            above |= 1 << position
        return Fraction(self._value(total), gamble.denominator)

    def is_monotone(self, order: int = 1) -> Verdict:
        """Whether it is k-monotone for every k up to `order`; if not, a `Violation` shows why.

        Order 0 is non-negativity, 1 monotonicity and 2 supermodularity.

        >>> three = SetFunction(Space(["a", "b", "c"]), [0, 0, 0, 1, 0, 1, 1, 2], 2)
        >>> bool(three.is_monotone(2)), three.is_monotone(3).witness.bound
        (True, Fraction(3, 2))
        """
        order = natural_number(order, "the order")
        found = subsets.negative_difference(self._levels, order)
        if found is None:
            return Verdict(True, ["The set function is ", order, "-monotone."])
        return self._violated(*found)

    def is_completely_monotone(self) -> Verdict:
        """Whether it is monotone of every order, which is when no Möbius mass is negative."""
        masses = subsets.mobius(self._levels)
        negative = [mask for mask, mass in enumerate(masses) if mass < 0]
        if not negative:
            return Verdict(True, "The set function is completely monotone.")
        return self._violated(min(negative, key=int.bit_count), 0)

    def describe(self) -> Iterable[Block]:
        yield _table(self.items())

    def at_mask(self, mask: int) -> Fraction:
        """The value of the event with this bit mask."""
        return self._value(self._levels[mask])

    def _value(self, level: int | Fraction) -> Fraction:
        if type(level) is int:
            return Fraction(level, self._scale)
        return rational(level) / self._scale

    def _with(self, levels: Sequence[int]) -> SetFunction:
        """Other levels on our scale; they are exact already, so need no reading."""
        other = SetFunction.__new__(SetFunction)
        other.space, other._levels, other._scale = self.space, tuple(levels), self._scale
        return other

    def _violated(self, along: int, base: int) -> Verdict:
        """The verdict when the difference along some outcomes is negative at an event."""
        bits, union = [1 << x for x in bitsets.members(along)], along | base
        corners = [self._levels[base + mask] for mask in subsets.subset_sums(bits)]
        bound = self.at_mask(union) - self._value(subsets.mobius(corners)[-1])
        events = tuple(event_of(self.space, union - bit) for bit in reversed(bits))
        witness = Violation(event_of(self.space, union), events, self.at_mask(union), bound)
        reason: list[Inline] = ["The set function is not ", len(bits), "-monotone: "]
        reason += [braced(witness.event), " has the value ", witness.value, ", less than "]
        if len(events) > 1:
            reason += ["the inclusion-exclusion sum ", bound, " of ", joined(map(braced, events))]
        else:
            reason += [bound, [[", the value of ", braced(event)] for event in events]]
        return Verdict(False, [reason, "."], witness=witness)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, SetFunction):
            return NotImplemented
        if self._scale == other._scale:
            return self.space == other.space and self._levels == other._levels
        return self.space == other.space and all(map(eq, self.values(), other.values()))

    def __hash__(self) -> int:
        return hash(tuple(islice(self.values(), 256)))


class MobiusMasses(Immutable, Displayable, Mapping[Event, Fraction]):
    """The non-zero Möbius masses, by event. `inverse` has the zeros too, as a set function.

    >>> masses = SetFunction(Space(["a", "b"]), [0, 1, 0, 4], 4).mobius()
    >>> len(masses), masses[["a", "b"]], masses.zeta().numerators
    (2, Fraction(3, 4), (0, 1, 0, 4))
    """

    def __init__(self, inverse: SetFunction) -> None:
        self.inverse = inverse

    def zeta(self) -> SetFunction:
        """The set function that has these masses."""
        return self.inverse.zeta()

    def describe(self) -> Iterable[Block]:
        yield _table(self.items())

    @cached_property
    def _masks(self) -> list[int]:
        table = self.inverse._levels
        return list(compress(range(len(table)), table))

    def __getitem__(self, event: EventLike) -> Fraction:
        if mass := self.inverse(event):
            return mass
        raise KeyError(event)

    def __iter__(self) -> Iterator[Event]:
        return (event_of(self.inverse.space, mask) for mask in self._masks)

    def __len__(self) -> int:
        return len(self._masks)


def _scaled(values: tuple[NumberLike, ...]) -> tuple[tuple[int, ...], int]:
    """Integers and their denominator or, where that would dwarf the values, Fractions and 1.

    The lower probabilities of a general model have nearly as many denominators as events.
    """
    kinds = set(map(type, values))
    if kinds <= {int}:
        return cast("tuple[int, ...]", values), 1
    are_read = kinds == {Fraction}
    fractions = cast("tuple[Fraction, ...]", values if are_read else tuple(map(rational, values)))
    ratios = list(map(Fraction.as_integer_ratio, fractions))
    scale = short_common_multiple({bottom for _, bottom in ratios}, SPARE_BITS)
    if scale is None:
        return cast("tuple[int, ...]", fractions), 1  # which add and compare as integers do
    return tuple([top * (scale // bottom) for top, bottom in ratios]), scale


def _table(items: Iterable[tuple[Event, Fraction]]) -> Block:
    return abridged_table(["event", "value"], ([braced(event), value] for event, value in items))
