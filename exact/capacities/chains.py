"""Bounds on a chain of events: p-boxes and possibility distributions."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from operator import gt, le

from exact.capacities.beliefs import BeliefFunction
from exact.capacities.forms.chains import ChainForm
from exact.capacities.forms.closed_form import ascending, in_parts
from exact.capacities.rules import DEMPSTER
from exact.capacities.standard import StandardModel, listable, probabilities
from exact.core.display import Inline
from exact.core.errors import InputError
from exact.core.gambles import Event, Gamble
from exact.core.inputs import GambleLike, leaves_out_outcomes
from exact.core.set_functions import SetFunction, event_count
from exact.core.spaces import Space, SpaceLike
from exact.models import Definition
from polyhedra.errors import shorten
from polyhedra.numbers import spell


class Chain(StandardModel):
    """Bounds on the probabilities of nested events."""

    form: ChainForm

    def belief_function(self) -> BeliefFunction:
        """The same model as masses on focal sets, which are stretches of the chain.

        >>> list(Possibility(Space(["a", "b"]), [1, "1/4"]).belief_function().masses.items())
        [(a, Fraction(3, 4)), (a or b, Fraction(1, 4))]
        """
        return BeliefFunction.proportional_to(self.space, self.form.focal_weights())

    def lower_probability(self) -> SetFunction:
        event_count(self.space)  # which refuses too many
        return self.belief_function().lower_probability()

    def updated(self, given: Event, rule: str) -> StandardModel:
        return self.belief_function().updated(given, rule)


class PBox(Chain):
    """A lower and an upper cumulative distribution function, in the order of the space (Ferson
    and others, Constructing probability boxes and Dempster-Shafer structures).

    >>> box = PBox(Space([1, 2, 3]), lower=["1/5", "1/2", 1], upper=["2/5", "9/10", 1])
    >>> box.interval([1, 2, 3]), box.lower([0, 1, 0])
    ([17/10, 23/10], Fraction(1, 10))
    """

    name = "P-box"

    def __init__(self, space: SpaceLike, lower: GambleLike, upper: GambleLike) -> None:
        self.space = space = listable(space)
        self.lows = _distribution(space, lower, "lower")
        self.highs = _distribution(space, upper, "upper")
        (floors, ceilings), unit = in_parts(self.lows, self.highs)
        self.form = ChainForm(space, range(space.size), (0, *floors), (0, *ceilings), unit)
        outcome = _first(space, map(gt, floors, ceilings))
        if outcome is not None:
            raise InputError(f"the lower distribution function is above the upper at {outcome}")

    def definition(self) -> Definition:
        return Definition("p-box", {"space": self.space, "lower": self.lows, "upper": self.highs})

    def _parameters(self) -> Hashable:
        return self.lows, self.highs

    def _columns(self) -> dict[str, Iterable[Inline]]:
        return {"lower": self.lows, "upper": self.highs}


class Possibility(Chain):
    """The upper probability of an event is the greatest possibility of its outcomes (Dubois and
    Prade, When upper probabilities are possibility measures). Some outcome has possibility 1.

    >>> Possibility(Space(["a", "b", "c"]), ["1/2", 1, "1/5"]).interval([0, 1, 1])
    [1/2, 1]
    """

    name = "Possibility distribution"

    def __init__(self, space: SpaceLike, distribution: GambleLike) -> None:
        self.space = space = listable(space)
        self.distribution = probabilities(space, distribution, "the possibility")
        greatest = self.distribution.max()
        if greatest != 1:
            raise InputError(
                f"some outcome must have possibility 1, but the greatest is"
                f" {shorten(spell(greatest))}"
            )
        (degrees,), unit = in_parts(self.distribution)
        order = ascending(degrees)
        floors, ceilings = (0,) * space.size + (unit,), (0, *map(degrees.__getitem__, order))
        is_in_order = all(map(le, degrees, degrees[1:]))
        chain = range(space.size) if is_in_order else order
        self.form = ChainForm(space, chain, floors, ceilings, unit)

    def definition(self) -> Definition:
        return Definition("possibility", {"space": self.space, "distribution": self.distribution})

    def updated(self, given: Event, rule: str) -> StandardModel:
        degrees = self.distribution
        if rule != DEMPSTER:  # the focal sets inside the event lie above every outcome outside
            outside = degrees.max(~given) * degrees.denominator
            above = tuple([max(x - int(outside), 0) for x in degrees.numerators])
            degrees = Gamble(self.space, above)
        return Possibility(self.space, degrees * given / degrees.max(given))

    def _parameters(self) -> Hashable:
        return self.distribution

    def _columns(self) -> dict[str, Iterable[Inline]]:
        return {"possibility": self.distribution}


def _distribution(space: Space, values: GambleLike, side: str) -> Gamble:
    role = f"the {side} distribution function"
    if leaves_out_outcomes(space, values):
        raise InputError(f"{role} needs a value at every outcome")
    function = probabilities(space, values, role)
    (levels,), unit = in_parts(function)
    outcome = _first(space, map(gt, (0, *levels), levels))
    if outcome is not None:
        raise InputError(f"{role} is cumulative, but decreases at {outcome}")
    if levels[-1] != unit:
        raise InputError(f"{role} must end at 1, not at {shorten(spell(function.max()))}")
    return function


def _first(space: Space, faults: Iterable[bool]) -> str | None:
    """The name of the first outcome at fault."""
    listed = list(faults)
    return space.quoted(space.outcome(listed.index(True))) if True in listed else None
