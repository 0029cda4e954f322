"""Gambles, events and mass functions."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence, Set
from fractions import Fraction
from functools import partial
from itertools import accumulate, chain, compress
from math import lcm
from operator import and_, mul, or_
from typing import TYPE_CHECKING, NamedTuple, NoReturn, Self, cast

from exact.core import names
from exact.core.display import (
    MINUS,
    PLUS,
    TIMES,
    Block,
    Deferred,
    Formula,
    Inline,
    Math,
    Paragraph,
    Typeset,
    abridged,
    joined,
)
from exact.core.errors import InputError, NotationError
from exact.core.vectors import Vector, balanced
from polyhedra.numbers import NumberLike, over_one_denominator, rational

if TYPE_CHECKING:
    from exact.core.inputs import EventLike, GambleLike

FEW_RUNS = 64
"""To a gamble with more runs than this, a much shorter one is not added at once."""


class Symbolic:
    """A quantity that is not yet a number. It does its own arithmetic with gambles and terms."""

    __slots__ = ()

    def numbers(self) -> Iterable[object]:
        """The numbers, gambles and expectations that it is made of."""
        return ()

    def expectation(self, given: object) -> object:
        """What `E` makes of it."""
        raise InputError("P and E take an event or gamble")


class Gamble(Vector):
    """A reward for each outcome (Walley, Statistical Reasoning with Imprecise Probabilities).

    Gambles add and multiply pointwise, with each other and with numbers. They iterate as
    Fractions in outcome order, and are indexed by outcome.

    >>> from exact import Space
    >>> bet = Space(["win", "draw", "loss"]).gamble([3, 0, -1])
    >>> bet / 2 + 1
    5/2*win + draw + 1/2*loss
    >>> bet["loss"], bet.max()
    (Fraction(-1, 1), Fraction(3, 1))
    """

    __slots__ = ()

    def min(self, given: Event | None = None) -> Fraction:
        """The least value, within a non-empty event if one is given."""
        if given is None:
            return Fraction(min(self.levels), self.denominator)
        given = self.space.condition(given)
        if given.is_cylinder:
            return (self + ~given * (self.max() - self.min())).min()
        _, levels, inside = self.aligned(given)
        return Fraction(min(compress(levels, inside)), self.denominator)

    def max(self, given: Event | None = None) -> Fraction:
        """The greatest value, within a non-empty event if one is given."""
        if given is None and not (self.is_cylinder or self.is_unscaled):
            return Fraction(max(self.levels), self.denominator)
        return -(-self).min(given)

    def support(self) -> Event:
        """The event that the gamble is not zero."""
        return Event(self.space, tuple(1 if x else 0 for x in self.levels), 1, self.ends)

    def as_masses(self) -> MassFunction:
        """The same values, which are known to be non-negative and to sum to 1."""
        return MassFunction(self.space, self.levels, self.denominator, self.ends)

    def is_mass_function(self) -> bool:
        """Whether no value is negative, and they sum to 1."""
        return min(self.levels) >= 0 and self.total_numerator() == self.denominator

    def is_zero(self) -> bool:
        """Whether every value is zero."""
        return not any(self.levels)

    def is_indicator(self) -> bool:
        """Whether every value is 0 or 1."""
        return self.denominator == 1 and set(self.levels) <= {0, 1}

    def has_values_among(self, values: Set[Fraction | int]) -> bool:
        """Whether the gamble takes no other values than these."""
        return all(Fraction(level, self.denominator) in values for level in set(self.levels))

    def bit_length(self) -> int:
        """The length of the longest integer that holds the gamble."""
        return max(self.denominator, max(self.levels), -min(self.levels)).bit_length()

    def mapped(self, function: Callable[[Fraction], Fraction | int]) -> Gamble:
        """A function of the gamble, outcome by outcome."""
        distinct = set(self.levels)
        values = [function(Fraction(level, self.denominator)) for level in distinct]
        images, denominator = over_one_denominator(values)
        image = dict(zip(distinct, images))
        return Gamble(self.space, tuple([image[x] for x in self.levels]), denominator, self.ends)

    def event_where(self, relation: Callable[[Fraction | int, int], bool]) -> Event:
        """The event that the gamble has a relation to zero, such as `operator.ge`."""
        return Event(self.space, tuple([int(relation(x, 0)) for x in self.levels]), 1, self.ends)

    def __add__(self, other: Gamble | NumberLike) -> Gamble:
        return NotImplemented if isinstance(other, Symbolic) else self._add(other, 1)

    def __sub__(self, other: Gamble | NumberLike) -> Gamble:
        return NotImplemented if isinstance(other, Symbolic) else self._add(other, -1)

    def __rsub__(self, other: NumberLike) -> Gamble:
        return (-self)._add(other, 1)

    def __neg__(self) -> Gamble:
        return Gamble(self.space, tuple([-x for x in self.levels]), self.denominator, self.ends)

    def __pos__(self) -> Gamble:
        return self

    def __mul__(self, other: Gamble | NumberLike) -> Gamble:
        if isinstance(other, Symbolic):
            return NotImplemented
        if isinstance(other, Gamble):
            if other.is_cylinder or other.is_unscaled:
                return other * self
            ends, mine, theirs = self.aligned(other)
            products = tuple(map(mul, mine, theirs))
            return Gamble(self.space, products, self.denominator * other.denominator, ends)
        return self._scaled(*_ratio(other))

    def __truediv__(self, number: NumberLike) -> Gamble:
        top, bottom = _ratio(number)
        if top == 0:
            raise InputError("division by zero")
        return self._scaled(bottom, top) if top > 0 else self._scaled(-bottom, -top)

    __radd__ = __add__
    __rmul__ = __mul__

    def __or__(self, other: object) -> NoReturn:
        raise NotationError(
            "`|` could mean conditioning or union: write P(a, given=b) to condition,"
            " or a.union(b) for the union"
        )

    def __ge__(self, other: object) -> NoReturn:
        raise NotationError(
            "write E(f) >= c to assess a gamble; the event that it reaches c is"
            " space.event(lambda outcome: f[outcome] >= c)"
        )

    __le__ = __gt__ = __lt__ = __ge__

    def __bool__(self) -> NoReturn:
        raise NotationError(
            "a gamble or event is neither true nor false, and Python's `and`, `or` and `not`"
            " do not combine events: write a & b, a.union(b) or ~a"
        )

    def formula(self) -> Inline:
        """The gamble's name, or else a combination of outcomes."""
        if self.name:
            return Typeset(self.name, partial(names.named, self.name))
        return Deferred(self.written_out)

    def written_out(self) -> Inline:
        """The gamble as one would type it, whatever its name."""
        terms = abridged(self.nonzero_items(), self._term)
        return Formula(joined([self._leading_term(), *terms[1:]], " ")) if terms else 0

    def describe(self) -> Iterable[Block]:
        values, equals = self.written_out(), Math(" = ", " = ")
        yield Paragraph(Formula([self.formula(), equals, values]) if self.name else values)

    def _scaled(self, top: int, bottom: int) -> Gamble:
        levels = self.levels if top == 1 else tuple([top * x for x in self.levels])
        return Gamble(self.space, levels, self.denominator * bottom, self.ends)

    def _add(self, other: Gamble | NumberLike, sign: int) -> Gamble:
        if not isinstance(other, Gamble):
            top, bottom = _ratio(other)
            shift = sign * top * self.denominator
            levels = tuple([x * bottom + shift for x in self.levels])
            return Gamble(self.space, levels, self.denominator * bottom, self.ends)
        if other.is_cylinder or other.is_unscaled:
            return sign * other + self
        if len(self.levels) > max(FEW_RUNS, 8 * len(other.levels)):
            return PendingSum.of(self, other, sign)
        return self._plus(other, sign)

    def _plus(self, other: Gamble, sign: int) -> Gamble:
        ends, mine, theirs = self.aligned(other)
        denominator = lcm(self.denominator, other.denominator)
        a, b = denominator // self.denominator, sign * denominator // other.denominator
        levels = tuple([a * x + b * y for x, y in zip(mine, theirs)])
        return Gamble(self.space, levels, denominator, ends)

    def _leading_term(self) -> Inline:
        outcome, value = next(self.nonzero_items())
        return [MINUS if value < 0 else "", self._multiple(outcome, abs(value))]

    def _term(self, item: tuple[Hashable, Fraction]) -> Inline:
        outcome, value = item
        return [MINUS if value < 0 else PLUS, " ", self._multiple(outcome, abs(value))]

    def _multiple(self, outcome: Hashable, value: Fraction) -> Inline:
        label = Typeset(self.space.mention(outcome), partial(names.singleton, self.space, outcome))
        return label if value == 1 else [value, TIMES, label]


class _Summand(NamedTuple):
    """A gamble that waits to be added, with a link to those before it."""

    gamble: Gamble
    sign: int
    earlier: _Summand | None
    room: int  # how many more runs may wait


class PendingSum(Gamble):
    """A long gamble plus short ones, which are added up when its values are first read.

    Python's `sum` adds one term at a time. Each step would copy the long gamble, so that a sum of
    singletons took quadratic time. Here it is copied once for as many runs as it has itself.
    """

    __slots__ = ("_last",)
    _last: _Summand | None

    def __new__(cls, *values: object) -> Self:
        # `type(gamble)(space, levels, …)` has the values, and so makes an ordinary gamble.
        return Gamble(*values)  # type: ignore[arg-type, return-value]

    @classmethod
    def of(cls, first: Gamble | _Summand, second: Gamble, sign: int) -> Gamble:
        """A gamble, or a list of summands, plus or minus another gamble."""
        if isinstance(first, Gamble):
            first = _Summand(first, 1, None, len(first.levels))
        first.gamble.space.require_same(second.space)
        pending = object.__new__(cls)
        pending.space, pending.name = first.gamble.space, ""
        pending._last = _Summand(second, sign, first, first.room - len(second.levels))
        return pending

    def _add(self, other: Gamble | NumberLike, sign: int) -> Gamble:
        last = self._last
        is_listed = isinstance(other, Gamble) and not (other.is_cylinder or other.is_unscaled)
        if last is not None and last.room > 0 and is_listed:
            return PendingSum.of(last, cast(Gamble, other), sign)
        return super()._add(other, sign)

    if not TYPE_CHECKING:  # or the type checker would accept any attribute

        def __getattr__(self, name: str) -> object:
            if name not in ("levels", "denominator", "ends"):
                raise AttributeError(name)
            self._settle()
            return getattr(self, name)

    def _settle(self) -> None:
        last, summands = self._last, []
        while last is not None:
            summands.append((last.gamble, last.sign))
            last = last.earlier
        if summands:  # unless another thread has just done this
            (first, _), others = summands[-1], summands[:-1]
            total = first._plus(_signed_sum(others), 1)
            self.levels, self.denominator, self.ends = total.levels, total.denominator, total.ends
            self._last = None

    def __reduce__(self) -> tuple[object, ...]:
        return self.named(self.name).__reduce__()


def _signed_sum(summands: Sequence[tuple[Gamble, int]]) -> Gamble:
    """The sum of gambles on one space, each with a sign, in time for their runs."""
    space = summands[0][0].space
    denominator = lcm(*{gamble.denominator for gamble, _ in summands})
    jumps: defaultdict[int, int] = defaultdict(int)  # by how much the sum rises at each position
    for gamble, sign in summands:
        scale = sign * denominator // gamble.denominator
        for start, end, level in zip(chain((0,), gamble.ends), gamble.ends, gamble.levels):
            jumps[start] += scale * level
            jumps[end] -= scale * level
    starts = sorted(k for k, jump in jumps.items() if k == 0 or (jump and k < space.size))
    levels = tuple(accumulate(jumps[start] for start in starts))
    return Gamble(space, levels, denominator, (*starts[1:], space.size))


class Event(Gamble):
    """A set of outcomes, which is also the gamble that pays 1 on it and 0 elsewhere.

    >>> from exact import Space
    >>> win, draw, loss = Space(["win", "draw", "loss"]).singletons()
    >>> ~loss == win.union(draw), (~loss & ~win).outcomes, "win" in ~loss
    (True, ('draw',), True)
    """

    __slots__ = ()

    @property
    def outcomes(self) -> tuple[Hashable, ...]:
        """The outcomes in the event, in the order of the space."""
        return tuple(map(self.space.outcome, self.entries()))

    def is_empty(self) -> bool:
        """Whether the event is impossible."""
        return self.is_zero()

    def is_certain(self) -> bool:
        """Whether the event is the whole space."""
        return all(self.levels)

    def union(self, *others: Event) -> Event:
        """The event that this or any of the others occurs."""
        events = [self, *map(self.space.event, others)]
        union: Event = balanced(lambda a, b: a._either(b), events)
        return union

    def _either(self, other: Event) -> Event:
        if other.is_cylinder:
            return other.union(self)
        ends, mine, theirs = self.aligned(other)
        return Event(self.space, tuple(map(or_, mine, theirs)), 1, ends)

    def issubset(self, other: Event) -> bool:
        """Whether this event implies the other."""
        return (self & ~self.space.event(other)).is_empty()

    def __and__(self, other: Event) -> Event:
        other = self.space.event(other)
        if other.is_cylinder:
            return other & self
        ends, mine, theirs = self.aligned(other)
        return Event(self.space, tuple(map(and_, mine, theirs)), 1, ends)

    def __invert__(self) -> Event:
        return Event(self.space, tuple([1 - x for x in self.levels]), 1, self.ends)

    def __contains__(self, outcome: Hashable) -> bool:
        return bool(self.numerator_at(self.space.index(outcome)))

    def written_out(self) -> Inline:
        """The event's outcomes, which a page sets in braces."""
        return Typeset(self._alternatives(), partial(names.outcomes, self))

    def _alternatives(self) -> Inline:
        if self.is_empty():
            return "{}"
        if self.support_size() == self.space.size - 1 > 1:
            return ["not ", (~self).formula()]
        labels = abridged(self.nonzero_items(), lambda item: self.space.mention(item[0]))
        return joined(labels, " or ")


class MassFunction(Vector):
    """Non-negative masses that sum to 1. Calling one gives a probability or an expectation.

    >>> from exact import Space
    >>> game = Space(["win", "draw", "loss"])
    >>> p = game.mass_function(["1/2", "1/3", "1/6"])
    >>> p(game.gamble([3, 0, -1])), p.given(["win", "loss"])
    (Fraction(4, 3), (3/4, 0, 1/4))
    """

    __slots__ = ()

    @classmethod
    def proportional_to(cls, weights: Vector) -> MassFunction:
        """Normalise non-negative weights, not all zero."""
        return cls(weights.space, weights.levels, weights.total_numerator(), weights.ends)

    def __call__(self, gamble: GambleLike, given: EventLike | None = None) -> Fraction:
        masses = self if given is None else self.given(given)
        return masses.dot(self.space.gamble(gamble))

    def given(self, event: EventLike) -> MassFunction:
        """Bayes' rule."""
        weights = self.as_gamble() * self.space.condition(event)
        if weights.is_zero():
            raise InputError(
                "a mass function cannot be conditioned on an event of probability zero"
            )
        return MassFunction.proportional_to(weights)

    def support(self) -> Event:
        """The outcomes of positive mass."""
        return self.as_gamble().support()

    def as_gamble(self) -> Gamble:
        """The masses, as values to compute with."""
        return Gamble(self.space, self.levels, self.denominator, self.ends)

    def formula(self) -> Inline:
        """All the masses of a small space, or else the positive ones by outcome."""
        if self.space.size <= 12:
            return Formula([Math("(", "("), joined(self, Math(", ", ", ")), Math(")", ")")])
        return ["{", Deferred(self._by_outcome), "}"]

    def _by_outcome(self) -> Inline:
        items = self.nonzero_items()
        return joined(abridged(items, lambda x: [names.mentioned(self.space, x[0]), ": ", x[1]]))

    def describe(self) -> Iterator[Block]:
        yield Paragraph(self.formula())


def _ratio(number: NumberLike) -> tuple[int, int]:
    return (number, 1) if type(number) is int else rational(number).as_integer_ratio()


def reciprocal(number: NumberLike) -> Fraction:
    """One over a number that is not zero."""
    divisor = rational(number)
    if divisor == 0:
        raise InputError("division by zero")
    return 1 / divisor
