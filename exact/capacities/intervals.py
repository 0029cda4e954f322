"""Bounds on single outcomes, and the standard models that are special cases of them."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import compress
from math import lcm
from operator import gt, sub
from typing import Any

from exact.capacities.closed_forms import ascending
from exact.capacities.rules import RATIO_RULES
from exact.capacities.standard import StandardModel, probabilities
from exact.core.assessments import LOWER, UPPER, Bound
from exact.core.display import Inline
from exact.core.errors import InputError
from exact.core.gambles import Event, Gamble, MassFunction
from exact.core.set_functions import SetFunction, event_count
from exact.core.spaces import Space
from exact.core.subsets import subset_sums
from exact.previsions.assessed import Correction
from exact.previsions.models import Query
from exact.previsions.programs import Stakes, SureLoss
from exact.previsions.sequences import LazySequence
from polyhedra.errors import shorten
from polyhedra.linear import SparseVector
from polyhedra.numbers import Number, rational, spell

Side = tuple[Gamble, Sequence[int]]
"""A bound for every outcome, and the positions at which it is assessed rather than trivial."""


class ProbabilityIntervals(StandardModel):
    """A lower and an upper probability for each outcome (de Campos, Huete and Moral,
    Probability intervals: a tool for uncertain reasoning).

    Each side is a list, a mapping or one number for all; None or a missing key assesses nothing.
    Like any assessments, the bounds may be incoherent or incur sure loss.

    >>> model = ProbabilityIntervals(Space(["a", "b", "c"]), "1/10", "9/10")
    >>> model.upper([5, 3, 1]), bool(model.is_coherent()), model.natural_extension().highs["a"]
    (Fraction(22, 5), False, Fraction(4, 5))
    """

    name = "Probability intervals"

    def __init__(self, space: Space, lower: Any = None, upper: Any = None) -> None:
        super().__init__(space)
        self._assess(_side(space, lower, 0, "lower"), _side(space, upper, 1, "upper"))
        if any(map(gt, *self._table[:2])):
            outcome = space.outcome(list(map(gt, *self._table[:2])).index(True))
            raise InputError(
                f"the lower probability of {space.quoted(outcome)} is above its upper probability"
            )

    def assessed(self, sign: int) -> list[Fraction | None]:
        """The lower (`sign` 1) or upper (-1) bounds in order, with None where there is none."""
        bounds, chosen = (self.lows, self._below) if sign == LOWER else (self.highs, self._above)
        places = set(chosen)
        return [x if position in places else None for position, x in enumerate(bounds)]

    def natural_extension(self) -> ProbabilityIntervals:
        self.require_no_loss()
        if next(self._corrections(), None) is None:
            return self
        lows, highs = (Gamble(self.space, tuple(x), self._table[2]) for x in self._reachable())
        return _intervals((lows, self._below), (highs, self._above))

    def lower_probability(self) -> SetFunction:
        event_count(self.space)
        self.require_no_loss()
        lows, highs, unit = self._table
        left = [unit - outside for outside in reversed(subset_sums(highs))]
        return SetFunction(self.space, list(map(max, subset_sums(lows), left)), unit)

    def _assess(self, lower: Side, upper: Side) -> None:
        self.lows, self._below = lower
        self.highs, self._above = upper

    @cached_property
    def _table(self) -> tuple[Sequence[int], Sequence[int], int]:
        """Both sides as integers over one denominator."""
        unit = lcm(self.lows.denominator, self.highs.denominator)
        return (self.lows * unit).numerators, (self.highs * unit).numerators, unit

    def _bounds(self) -> Sequence[Bound]:
        return LazySequence(self._bound, range(len(self._below) + len(self._above)))

    def _bound(self, number: int) -> Bound:
        if number < len(self._below):
            sign, position, side = LOWER, self._below[number], self.lows
        else:
            sign, position, side = UPPER, self._above[number - len(self._below)], self.highs
        price = Fraction(side.numerator_at(position), side.denominator)
        return Bound(Event.sparse(self.space, {position: 1}), None, sign, price)

    @cached_property
    def _sure_loss(self) -> SureLoss | None:
        count, below = len(self.items), len(self._below)
        for excess, numbers in [
            (self.lows.total() - 1, range(below)),
            (1 - self.highs.total(), range(below, count)),
        ]:
            if excess > 0:
                return SureLoss(SparseVector(dict.fromkeys(numbers, 1), 1, count), excess)
        return None

    def _fill(self, values: Sequence[int]) -> tuple[list[int], int]:
        """Start at the lower bounds, and give the rest to the worst outcomes as far as they take
        it. Returns the masses, and the value at which the rest ran out."""
        lows, highs, unit = self._table
        masses, rest = list(lows), unit - sum(lows)
        worst = values.index(min(values))
        for position in [worst] if highs[worst] - lows[worst] >= rest else ascending(values):
            if (room := highs[position] - lows[position]) >= rest:
                break
            masses[position] = highs[position]
            rest -= room
        masses[position] += rest
        return masses, values[position]

    def _minimiser(self, gamble: Gamble) -> MassFunction:
        return MassFunction(self.space, tuple(self._fill(gamble.numerators)[0]), self._table[2])

    def _stakes(self, gamble: Gamble) -> Stakes:
        values = gamble.numerators
        level = self._fill(values)[1]
        gaps = [values[i] - level for i in self._below] + [level - values[i] for i in self._above]
        stakes = {number: gap for number, gap in enumerate(gaps) if gap > 0}
        return SparseVector(stakes, gamble.denominator, len(gaps))

    def _reachable(self) -> tuple[list[int], list[int]]:
        """The bounds that are attained: an outcome gets what the others cannot take or leave."""
        lows, highs, unit = self._table
        shortfall, spare = unit - sum(highs), unit - sum(lows)
        return (
            [max(low, high + shortfall) for low, high in zip(lows, highs)],
            [min(high, low + spare) for low, high in zip(lows, highs)],
        )

    def _corrections(self) -> Iterator[Correction]:
        stated, implied = (
            [lows[i] for i in self._below] + [highs[i] for i in self._above]
            for lows, highs in (self._table[:2], self._reachable())
        )
        for number in compress(range(len(stated)), map(sub, stated, implied)):
            yield Correction(self._bound(number), Fraction(implied[number], self._table[2]))

    def _updated(self, given: Event, rule: str) -> StandardModel:
        whole = self._value(Query(RATIO_RULES[rule], given))
        lows, highs = (_capped(side * given / whole) for side in (self.lows, self.highs))
        everywhere = range(self.space.size)
        return _intervals((lows, everywhere), (highs, everywhere)).natural_extension()

    def _parameters(self) -> Hashable:
        return self.lows, self.highs, tuple(self._below), tuple(self._above)

    def _columns(self) -> dict[str, Iterable[Inline]]:
        return {"lower": self.lows, "upper": self.highs}


class Vacuous(ProbabilityIntervals):
    """No knowledge at all, or only that an event occurs.

    >>> die = Space([1, 2, 3, 4, 5, 6])
    >>> Vacuous(die).lower(die.outcomes), Vacuous(die, [2, 4, 6]).lower(die.outcomes)
    (Fraction(1, 1), Fraction(2, 1))
    """

    name = "Vacuous model"

    def __init__(self, space: Space, event: Any = None) -> None:
        StandardModel.__init__(self, space)
        self.event = space.everything() if event is None else space.event(event)
        if self.event.is_empty():
            raise InputError("a model cannot be vacuous on the empty event")
        self._assess((space.constant(0), ()), (self.event, tuple((~self.event).entries())))

    def _summary(self) -> Inline:
        return "" if self.event.is_certain() else [", within ", self.event.formula()]

    def _columns(self) -> dict[str, Iterable[Inline]]:
        return {}


class Precise(ProbabilityIntervals):
    """One mass function.

    >>> Precise(Space(["a", "b", "c"]), ["1/2", "1/3", "1/6"]).upper([3, 0, -1])
    Fraction(4, 3)
    """

    name = "Precise model"

    def __init__(self, space: Space, masses: Any) -> None:
        StandardModel.__init__(self, space)
        self.masses = space.mass_function(masses)
        side = self.masses.as_gamble(), range(space.size)
        self._assess(side, side)

    def _columns(self) -> dict[str, Iterable[Inline]]:
        return {"mass": self.masses}


class LinearVacuous(ProbabilityIntervals):
    """A mass function, of which a share `epsilon` may be replaced by any other: ε-contamination
    (Walley, Statistical Reasoning with Imprecise Probabilities).

    >>> LinearVacuous(Space(["a", "b"]), ["1/2", "1/2"], "1/5").interval([10, 0])
    [4, 6]
    """

    name = "Linear-vacuous model"

    def __init__(self, space: Space, masses: Any, epsilon: Number) -> None:
        StandardModel.__init__(self, space)
        self.masses = space.mass_function(masses)
        self.epsilon = rational(epsilon)
        if not 0 <= self.epsilon <= 1:
            raise InputError(f"epsilon is {shorten(spell(self.epsilon))}, not between 0 and 1")
        # The only outcome of a space is certain, whatever the contamination.
        lows = self.masses.as_gamble() * (1 - self.epsilon if space.size > 1 else 1)
        self._assess((lows, range(space.size)), (space.constant(1), ()))

    def _summary(self) -> Inline:
        return [", with epsilon ", self.epsilon]

    def _columns(self) -> dict[str, Iterable[Inline]]:
        return {"mass": self.masses}


class PariMutuel(ProbabilityIntervals):
    """A bookmaker's model: the upper probability of an event is 1 + `delta` times its
    probability, up to 1 (Walley, Statistical Reasoning with Imprecise Probabilities).

    >>> PariMutuel(Space(["a", "b", "c"]), ["1/2", "1/4", "1/4"], "1/5").interval([1, 0, 0])
    [2/5, 3/5]
    """

    name = "Pari-mutuel model"

    def __init__(self, space: Space, masses: Any, delta: Number) -> None:
        StandardModel.__init__(self, space)
        self.masses = space.mass_function(masses)
        self.delta = rational(delta)
        if self.delta < 0:
            raise InputError(f"delta is {shorten(spell(self.delta))}, but cannot be negative")
        highs = _capped(self.masses.as_gamble() * (1 + self.delta))
        self._assess((space.constant(0), ()), (highs, range(space.size)))

    def _summary(self) -> Inline:
        return [", with delta ", self.delta]

    def _columns(self) -> dict[str, Iterable[Inline]]:
        return {"mass": self.masses}


def _intervals(lower: Side, upper: Side) -> ProbabilityIntervals:
    """Intervals from sides that need no checking."""
    model = ProbabilityIntervals.__new__(ProbabilityIntervals)
    StandardModel.__init__(model, lower[0].space)
    model._assess(lower, upper)
    return model


def _side(space: Space, bounds: Any, trivial: int, name: str) -> Side:
    role, everywhere = f"the {name} probability", range(space.size)
    if bounds is None:
        return space.constant(trivial), ()
    if isinstance(bounds, Mapping):
        given = {space.index(outcome): bound for outcome, bound in bounds.items()}
        if len(given) < len(bounds):
            raise InputError(f"two keys of the {name} probabilities name the same outcome")
        bounds = list(map(given.get, everywhere))
    if isinstance(bounds, list | tuple):
        chosen = [position for position, bound in enumerate(bounds) if bound is not None]
        return probabilities(space, [trivial if x is None else x for x in bounds], role), chosen
    if isinstance(bounds, str) or not (isinstance(bounds, Iterable) or callable(bounds)):
        bounds = space.constant(bounds)
    return probabilities(space, bounds, role), everywhere


def _capped(gamble: Gamble) -> Gamble:
    """At most 1."""
    one = gamble.denominator
    return Gamble(gamble.space, tuple([min(x, one) for x in gamble.levels]), one, gamble.ends)
