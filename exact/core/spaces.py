"""Possibility spaces, and the one door through which gambles, events and mass functions enter."""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterable, Iterator, KeysView, Mapping, Sequence, Set
from fractions import Fraction
from functools import cached_property, partial
from itertools import islice, starmap
from operator import countOf, index
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar, cast
from unicodedata import normalize

from exact.core.display import Block, Displayable, Inline, Paragraph, abridged, plain
from exact.core.errors import InputError, LimitError, unknown
from exact.core.gambles import Event, Gamble, MassFunction
from exact.core.inputs import (
    EventLike,
    GambleLike,
    applied,
    members,
    natural_number,
    values_by_position,
    values_in_order,
)
from exact.core.names import braces, mentioned
from exact.core.vectors import Vector
from polyhedra.arrays import is_array, is_frame, is_iterable, is_keyed, unpacked
from polyhedra.errors import shorten
from polyhedra.numbers import (
    NumberLike,
    excerpt,
    over_one_denominator,
    ratio,
    short_common_multiple,
    spell,
)

if TYPE_CHECKING:
    from exact.core.products import CountSpace, ProductSpace

T = TypeVar("T")

Outcome: TypeAlias = Any
"""Whatever a user lists in a space: a name, a number, a tuple, or any other hashable object."""

MAX_OUTCOMES = 10_000_000
"""The most outcomes that are ever listed; on a larger product space, gambles stay unlisted."""

MAX_VARIABLES = 100_000

MANY_VALUES, SPARE_BITS = 500, 4096
"""So many values keep their own denominators if a common one is longer by so many bits."""

KEYWORDS = frozenset({"and", "or", "not", "implies"})

_KINDS: dict[str, type[Space]] = {}
"""The subclasses that methods of `Space` make. They build on it, so it cannot import them."""


class Space(Displayable):
    """The outcomes that are possible, in an order that is kept everywhere.

    >>> game = Space(["win", "draw", "loss"])
    >>> win, draw, loss = game.singletons()
    >>> game.gamble([3, 0, -1]) == game.gamble({"win": 3, "loss": -1}) == 3 * win - loss
    True
    >>> game.event(["win", "drew"])
    Traceback (most recent call last):
    polyhedra.errors.InputError: unknown outcome 'drew'; did you mean 'draw'?
    """

    size: int
    _matched: Hashable = None

    def __init_subclass__(cls, made_by: str = "") -> None:
        if made_by:
            _KINDS[made_by] = cls

    def __init__(self, outcomes: Iterable[Hashable]) -> None:
        if type(outcomes) is not list:
            outcomes = _listed(outcomes)
        self._outcomes = tuple([normalize("NFC", x) if type(x) is str else x for x in outcomes])
        self.size = len(self._outcomes)
        try:
            self._positions = dict(zip(self._outcomes, range(self.size)))
        except TypeError:
            raise InputError("an outcome is a name, a number or a tuple of those") from None
        if not self._outcomes:
            raise InputError("a space needs at least one outcome")
        if len(self._positions) < self.size:
            twice = next(x for i, x in enumerate(self._outcomes) if self._positions[x] != i)
            raise InputError(f"the outcome {excerpt(twice)} is listed twice")

    @staticmethod
    def product(
        variables: Mapping[str, SpaceLike] | None = None, /, **named: SpaceLike
    ) -> ProductSpace:
        """The joint space of named variables, each given by its space or its outcomes.

        >>> day = Space.product(sky=["sun", "rain"], wind=["calm", "gale"])
        >>> day.where(sky="rain").outcomes
        (('rain', 'calm'), ('rain', 'gale'))
        """
        return cast("type[ProductSpace]", _KINDS["product"])(by_variable(variables, named))

    def __pow__(self, length: int) -> ProductSpace:
        """The sequences of this length, whose variables are named X1, X2, …"""
        if natural_number(length, "the length") > MAX_VARIABLES:
            raise LimitError(f"a product space has at most {MAX_VARIABLES:,} variables")
        return Space.product({f"X{k + 1}": self for k in range(length)})

    def counts(self, length: int) -> CountSpace:
        """The count vectors of sequences of this length.

        >>> Space(["H", "T"]).counts(2).outcomes
        ((2, 0), (1, 1), (0, 2))
        """
        return cast("type[CountSpace]", _KINDS["counts"])(self, length)

    @cached_property
    def outcomes(self) -> tuple[Hashable, ...]:
        """All the outcomes, in order."""
        self.require_listable()
        return tuple(self)

    def outcome(self, position: int) -> Hashable:
        """The outcome at a position, counted from 0."""
        is_inside = type(position) is int and 0 <= position < self.size
        return self._outcomes[position if is_inside else self.checked_position(position)]

    def checked_position(self, position: int) -> int:
        """A position in the space; a negative one counts from the end."""
        try:
            return range(self.size)[index(position)]
        except (IndexError, TypeError):
            last, given = shorten(spell(self.size - 1)), excerpt(position)
            raise InputError(f"a position here is from 0 to {last}, not {given}") from None

    def index(self, outcome: Hashable) -> int:
        """The position of an outcome, or an error that names the nearest one."""
        position = self._find(outcome)
        if position is None:
            raise unknown("outcome", outcome, self)
        return position

    def label(self, outcome: Hashable) -> str:
        """An outcome as text; the parts of a tuple are separated by commas."""
        if isinstance(outcome, tuple):
            return ",".join(map(self.label, outcome))
        return spell(outcome) if type(outcome) is int or type(outcome) is Fraction else str(outcome)

    def mention(self, outcome: Hashable) -> str:
        """An outcome within a formula: in quotes unless it is an identifier."""
        label = self.label(outcome)
        is_word = label.isidentifier() and not label.startswith("ᶜ")
        return label if is_word and label not in KEYWORDS else f'"{label}"'

    def quoted(self, outcome: Hashable) -> str:
        """The same as a statement spells it, with quotes and backslashes escaped."""
        return re.sub(r'(?<=.)["\\](?=.)', r"\\\g<0>", self.mention(outcome), flags=re.DOTALL)

    def gamble(self, values: GambleLike, name: str = "") -> Gamble:
        """A gamble from its values in order, a mapping or series (zero elsewhere) or a function.

        The name of an outcome gives its indicator, and True and False count as 1 and 0.
        """
        if type(values) is list or type(values) is tuple:
            if len(values) != self.size:
                raise InputError(
                    f"expected {spell(self.size)} values, one for each outcome,"
                    f" but got {len(values)}"
                )
            if self.size >= MANY_VALUES:
                return self._long_gamble(values, name)
            levels, denominator = over_one_denominator(values)
            return Gamble(self, levels, denominator, None, name)
        if isinstance(values, (Gamble, MassFunction)):
            self.require_same(values.space)
            gamble = values if isinstance(values, Gamble) else values.as_gamble()
            return gamble.named(name) if name else gamble
        if isinstance(values, str):
            return self.event(values, name)
        if is_keyed(values) and not is_frame(values):
            gamble = self.gamble_at(values_by_position(self, values))
            return gamble.named(name) if name else gamble
        if callable(values):
            self.require_listable()
            return self.gamble(applied(values, self, "outcome"), name)
        return self.gamble(values_in_order(self, values), name)

    def gamble_at(self, values: Mapping[int, object]) -> Gamble:
        """The gamble with these values at these positions, and zero elsewhere."""
        if len(values) >= MANY_VALUES and self.size <= 8 * len(values):
            return self.gamble([values.get(position, 0) for position in range(self.size)])
        levels, denominator = over_one_denominator(values.values())
        return Gamble.sparse(self, dict(zip(values, levels)), denominator)

    def constant(self, value: NumberLike) -> Gamble:
        """The gamble with one value everywhere."""
        levels, denominator = over_one_denominator([value])
        return Gamble(self, levels, denominator, (self.size,))

    def event(self, outcomes: EventLike, name: str = "") -> Event:
        """An event from its outcomes, one outcome, a mask, or a predicate on outcomes."""
        if isinstance(outcomes, Gamble):
            self.require_same(outcomes.space)
            if isinstance(outcomes, Event) and not name:
                return outcomes
            if not outcomes.is_indicator():
                raise InputError(f"expected an event, but {plain(outcomes.formula())} is a gamble")
            return outcomes.support().named(name or outcomes.name)
        if isinstance(outcomes, Vector):
            raise InputError("expected an event, but got a mass function")
        if callable(outcomes):
            self.require_listable()
            truths = applied(outcomes, self, "outcome")
            return Event(self, tuple([1 if x else 0 for x in truths]), 1, None, name)
        event = Event.sparse(self, dict.fromkeys(members(self, outcomes), 1))
        return event.named(name) if name else event

    def condition(self, outcomes: EventLike) -> Event:
        """An event to condition on, so not empty. None stands for the whole space."""
        event = self.everything() if outcomes is None else self.event(outcomes)
        if event.is_empty():
            raise InputError("cannot condition on the empty event")
        return event

    def everything(self) -> Event:
        """The certain event."""
        return Event(self, (1,), 1, (self.size,))

    def singletons(self) -> tuple[Event, ...]:
        """For each outcome in turn, the event that it occurs."""
        self.require_listable()
        return tuple(Event.sparse(self, {position: 1}) for position in range(self.size))

    def mass_function(self, masses: GambleLike) -> MassFunction:
        """A mass function, given as a gamble is. A sum other than 1 is refused, never rescaled."""
        vector = self.gamble(masses)
        if not vector.is_mass_function():
            raise _wrong_masses(vector)
        return vector.as_masses()

    def require_same(self, other: Space) -> None:
        """Refuse what is on another space."""
        if other is not self and other != self:
            raise InputError(
                f"expected a gamble or event on {plain(self.formula())},"
                f" but got one on another space, {plain(other.formula())}"
            )

    def hash_of(self, vector: Vector) -> int:
        """A hash that equal vectors on this space share."""
        return hash((vector.denominator, vector.runs()))

    def is_listable(self, count: int | None = None) -> bool:
        """Whether the outcomes, or this many of them, are few enough to list."""
        return (self.size if count is None else count) <= MAX_OUTCOMES

    def require_listable(self, count: int | None = None) -> None:
        """Refuse to list the outcomes, or this many of them, if that is past the limit."""
        count = self.size if count is None else count
        if count > MAX_OUTCOMES:
            raise LimitError(
                f"this needs a list of {shorten(spell(count))} outcomes,"
                f" and the limit is {MAX_OUTCOMES:,}"
            )

    def formula(self) -> Inline:
        """The outcomes, between braces."""
        return braces(abridged(self, partial(mentioned, self)))

    def describe(self) -> Iterable[Block]:
        yield Paragraph(["Space ", self.formula()])

    def _long_gamble(self, values: Sequence[object], name: str) -> Gamble:
        """Many values. Fractions keep their own denominators if a common one would dwarf them."""
        if countOf(map(type, values), int) == self.size:
            return Gamble(self, cast("tuple[int, ...]", tuple(values)), 1, None, name)
        ratios = list(map(ratio, values))
        unit = short_common_multiple({bottom for _, bottom in ratios}, SPARE_BITS)
        if unit is not None:
            levels = tuple([top * (unit // bottom) for top, bottom in ratios])
            return Gamble(self, levels, unit, None, name)
        from gmpy2 import mpq

        from exact.core.unscaled import UnscaledGamble

        return UnscaledGamble.of(self, starmap(mpq, ratios), name)

    def _find(self, outcome: Hashable) -> int | None:
        try:
            return self._positions[normalize("NFC", outcome) if type(outcome) is str else outcome]
        except (KeyError, TypeError):
            return None

    def _identity(self) -> Hashable:
        return self._outcomes

    def __iter__(self) -> Iterator[Outcome]:
        return iter(self._outcomes)

    def __len__(self) -> int:
        return self.size

    def __contains__(self, outcome: Hashable) -> bool:
        return self._find(outcome) is not None

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Space):
            return NotImplemented
        if other is self or type(other) is not type(self):
            return other is self
        # Each of many gambles asks this, so a long list that has matched is remembered.
        theirs = other._identity()
        if theirs is not self._matched and theirs != self._identity():
            return False
        self._matched = theirs
        return True

    def __getstate__(self) -> dict[str, object]:
        return {
            key: x for key, x in dict(vars(self)).items() if key not in ("_matched", "outcomes")
        }

    def __hash__(self) -> int:
        return hash(self.size)


SpaceLike: TypeAlias = Space | Iterable[Hashable]
"""A space, or its outcomes in order."""


def by_variable(given: Mapping[str, T] | None, named: Mapping[str, T]) -> dict[str, T]:
    """A mapping and keyword arguments, as one."""
    if given is None:
        return dict(named)
    if not isinstance(given, Mapping):
        raise InputError(f"expected a mapping from names of variables, not {excerpt(given)}")
    if twice := given.keys() & named.keys():
        raise InputError(f"the variable {excerpt(min(twice))} is given twice")
    return {**given, **named}


def as_space(outcomes: SpaceLike) -> Space:
    """A user's space, or the space of a user's list of outcomes."""
    if isinstance(outcomes, Space):
        return outcomes
    if isinstance(outcomes, Mapping):
        raise InputError("expected a space or a list of outcomes; for variables, use Space.product")
    space = Space(outcomes)
    if isinstance(outcomes, Displayable) or isinstance(space.outcome(0), Displayable):
        raise InputError("expected a space or a list of outcomes first, such as ['a', 'b']")
    return space


def _wrong_masses(masses: Gamble) -> InputError:
    """The error for a negative mass or a sum other than 1, with the way out if they are rounded."""
    if masses.min() < 0:
        outcome, mass = next(item for item in masses.nonzero_items() if item[1] < 0)
        shown = masses.space.quoted(outcome)
        return InputError(f"the mass of {shown} is negative: {shorten(spell(mass))}")
    problem = f"the masses sum to {shorten(spell(masses.total()))}, not to 1"
    digits = next((k for k in range(18) if 10**k % masses.denominator == 0), 0)
    if digits < 2 or 2 * abs(masses.total() - 1) * 10**digits >= masses.support_size():
        return InputError(problem)
    mend = f"exact.rounded(data, digits={digits}, total=1)"
    return InputError(f"{problem}; if they are rounded decimals, {mend} mends that")


def _listed(outcomes: Iterable[Hashable]) -> list[Hashable]:
    is_unordered = isinstance(outcomes, Set) and not isinstance(outcomes, KeysView)
    if not is_iterable(outcomes) or is_unordered or is_frame(outcomes):
        raise InputError(
            f"expected a list of outcomes, such as ['a', 'b'], but got {excerpt(outcomes)}"
        )
    entries = unpacked(outcomes) if is_array(outcomes) else outcomes
    listed = list(islice(entries, MAX_OUTCOMES + 1))
    if len(listed) > MAX_OUTCOMES:
        raise LimitError(f"a space lists at most {MAX_OUTCOMES:,} outcomes")
    return listed
