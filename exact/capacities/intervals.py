"""Bounds on single outcomes, and the standard models that are special cases of them."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from fractions import Fraction
from operator import gt
from typing import TypeAlias

from exact.capacities.forms.closed_form import from_parts
from exact.capacities.forms.intervals import IntervalForm, Side
from exact.capacities.rules import RATIO_RULES
from exact.capacities.standard import StandardModel, listable, probabilities
from exact.core.assessments import LOWER, UPPER
from exact.core.display import Inline
from exact.core.errors import InputError
from exact.core.gambles import Event, Gamble
from exact.core.inputs import EventLike, GambleLike, values_by_position, values_in_order
from exact.core.set_functions import SetFunction, event_count
from exact.core.spaces import Space, SpaceLike
from exact.core.subsets import subset_sums
from exact.models import Definition, Query
from polyhedra.arrays import is_array, is_frame, is_iterable, is_keyed
from polyhedra.errors import shorten
from polyhedra.numbers import NumberLike, rational, spell

Bounds: TypeAlias = "GambleLike | NumberLike | None"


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
    form: IntervalForm

    def __init__(self, space: SpaceLike, lower: Bounds = None, upper: Bounds = None) -> None:
        self.space = space = listable(space)
        self.form = _form(_side(space, lower, 0, "lower"), _side(space, upper, 1, "upper"))
        crossed = list(map(gt, self.form.table.lows, self.form.table.highs))
        if any(crossed):
            outcome = space.outcome(crossed.index(True))
            raise InputError(
                f"the lower probability of {space.quoted(outcome)} is above its upper probability"
            )

    def definition(self) -> Definition:
        sides = {"lower": self.assessed(LOWER), "upper": self.assessed(UPPER)}
        return Definition("intervals", {"space": self.space, **sides})

    @property
    def lows(self) -> Gamble:
        """The lower bound of each outcome, or 0."""
        return self.form.lows

    @property
    def highs(self) -> Gamble:
        """The upper bound of each outcome, or 1."""
        return self.form.highs

    def assessed(self, sign: int) -> list[Fraction | None]:
        """The lower (`sign` 1) or upper (-1) bounds in order, with None where there is none."""
        form = self.form
        bounds, chosen = (form.lows, form.below) if sign == LOWER else (form.highs, form.above)
        places = set(chosen)
        return [x if position in places else None for position, x in enumerate(bounds)]

    def natural_extension(self) -> ProbabilityIntervals:
        self.require_no_loss()
        form = self.form
        if next(form.corrections(), None) is None:
            return self
        lows, highs = (from_parts(self.space, x, form.table.unit) for x in form.reachable())
        return _intervals(Side(lows, form.below), Side(highs, form.above))

    def lower_probability(self) -> SetFunction:
        event_count(self.space)  # which refuses too many
        self.require_no_loss()
        lows, highs, unit = self.form.table
        left = [unit - outside for outside in reversed(subset_sums(highs))]
        return SetFunction(self.space, list(map(max, subset_sums(lows), left)), unit)

    def updated(self, given: Event, rule: str) -> StandardModel:
        whole = self.engine.value(Query(RATIO_RULES[rule], given))
        lows, highs = (_capped(side * given / whole) for side in (self.lows, self.highs))
        everywhere = range(self.space.size)
        return _intervals(Side(lows, everywhere), Side(highs, everywhere)).natural_extension()

    def _parameters(self) -> Hashable:
        return self.lows, self.highs, tuple(self.form.below), tuple(self.form.above)

    def _columns(self) -> dict[str, Iterable[Inline]]:
        return {"lower": self.lows, "upper": self.highs}


class Vacuous(ProbabilityIntervals):
    """No knowledge at all, or only that an event occurs.

    >>> die = Space([1, 2, 3, 4, 5, 6])
    >>> Vacuous(die).lower(die.outcomes), Vacuous(die, [2, 4, 6]).lower(die.outcomes)
    (Fraction(1, 1), Fraction(2, 1))
    """

    name = "Vacuous model"

    def __init__(self, space: SpaceLike, event: EventLike | None = None) -> None:
        self.space = space = listable(space)
        self.event = space.everything() if event is None else self.domain.event(event)
        if self.event.is_empty():
            raise InputError("a model cannot be vacuous on the empty event")
        impossible = tuple((~self.event).entries())
        self.form = _form(Side(space.constant(0), ()), Side(self.event, impossible))

    def definition(self) -> Definition:
        return Definition("vacuous", {"space": self.space, "event": self.event})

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

    def __init__(self, space: SpaceLike, masses: GambleLike) -> None:
        self.space = space = listable(space)
        self.masses = space.mass_function(masses)
        side = Side(self.masses.as_gamble(), range(space.size))
        self.form = _form(side, side)

    def definition(self) -> Definition:
        return Definition("precise", {"space": self.space, "masses": self.masses})

    def _columns(self) -> dict[str, Iterable[Inline]]:
        return {"mass": self.masses}


class LinearVacuous(ProbabilityIntervals):
    """A mass function, of which a share `epsilon` may be replaced by any other: ε-contamination
    (Walley, Statistical Reasoning with Imprecise Probabilities).

    >>> LinearVacuous(Space(["a", "b"]), ["1/2", "1/2"], "1/5").interval([10, 0])
    [4, 6]
    """

    name = "Linear-vacuous model"

    def __init__(self, space: SpaceLike, masses: GambleLike, epsilon: NumberLike) -> None:
        self.space = space = listable(space)
        self.masses = space.mass_function(masses)
        self.epsilon = rational(epsilon)
        if not 0 <= self.epsilon <= 1:
            raise InputError(f"epsilon is {shorten(spell(self.epsilon))}, not between 0 and 1")
        # The only outcome of a space is certain, whatever the contamination.
        lows = self.masses.as_gamble() * (1 - self.epsilon if space.size > 1 else 1)
        self.form = _form(Side(lows, range(space.size)), Side(space.constant(1), ()))

    def definition(self) -> Definition:
        fields = {"space": self.space, "masses": self.masses, "epsilon": self.epsilon}
        return Definition("linear-vacuous", fields)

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

    def __init__(self, space: SpaceLike, masses: GambleLike, delta: NumberLike) -> None:
        self.space = space = listable(space)
        self.masses = space.mass_function(masses)
        self.delta = rational(delta)
        if self.delta < 0:
            raise InputError(f"delta is {shorten(spell(self.delta))}, but cannot be negative")
        highs = _capped(self.masses.as_gamble() * (1 + self.delta))
        self.form = _form(Side(space.constant(0), ()), Side(highs, range(space.size)))

    def definition(self) -> Definition:
        fields = {"space": self.space, "masses": self.masses, "delta": self.delta}
        return Definition("pari-mutuel", fields)

    def _summary(self) -> Inline:
        return [", with delta ", self.delta]

    def _columns(self) -> dict[str, Iterable[Inline]]:
        return {"mass": self.masses}


def _form(lower: Side, upper: Side) -> IntervalForm:
    if not lower.bounds.is_unscaled and not upper.bounds.is_unscaled:
        return IntervalForm(lower, upper)
    from exact.capacities.forms.unscaled import UnscaledIntervalForm

    return UnscaledIntervalForm(lower, upper)


def _intervals(lower: Side, upper: Side) -> ProbabilityIntervals:
    """Intervals from sides that need no checking."""
    model = ProbabilityIntervals.__new__(ProbabilityIntervals)
    model.space = lower.bounds.space
    model.form = _form(lower, upper)
    return model


def _side(space: Space, bounds: Bounds, trivial: int, name: str) -> Side:
    role, everywhere = f"the {name} probability", range(space.size)
    if bounds is None:
        return Side(space.constant(trivial), ())
    if not isinstance(bounds, list | tuple) and not is_frame(bounds):
        if is_keyed(bounds):
            bounds = list(map(values_by_position(space, bounds).get, everywhere))
        elif is_array(bounds):
            bounds = values_in_order(space, bounds)
    if isinstance(bounds, list | tuple):
        chosen = [position for position, bound in enumerate(bounds) if bound is not None]
        filled = [trivial if x is None else x for x in bounds]
        return Side(probabilities(space, filled, role), chosen)
    if isinstance(bounds, str) or not (is_iterable(bounds) or callable(bounds)):
        bounds = space.constant(rational(bounds))
    return Side(probabilities(space, bounds, role), everywhere)


def _capped(gamble: Gamble) -> Gamble:
    """At most 1."""
    if gamble.is_unscaled:
        return gamble.mapped(lambda value: min(value, Fraction(1)))
    one = gamble.denominator
    return Gamble(
        gamble.space, tuple([x if x < one else one for x in gamble.levels]), one, gamble.ends
    )
