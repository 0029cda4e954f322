"""A seeded search for small examples, which gives the same ones on every machine."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from fractions import Fraction
from functools import partial
from inspect import signature
from random import Random
from typing import TypeVar

from exact.core.assessments import Assessment
from exact.core.batches import in_order
from exact.core.errors import InputError, LossError, Undecided
from exact.core.gambles import Event, Gamble
from exact.core.inputs import natural_number
from exact.core.spaces import Space
from exact.core.terms import E, P
from exact.previsions.lower_previsions import LowerPrevision

T = TypeVar("T")

DENOMINATORS = 2, 3, 4, 5, 6, 8, 10


class Dice:
    """Draws small things. It uses only `random()`, whose sequence Python promises to keep."""

    def __init__(self, *seed: object) -> None:
        self._random = Random(repr(seed)).random

    def between(self, low: int, high: int) -> int:
        """A whole number; both ends are included."""
        return low + int(self._random() * (high - low + 1))

    def one_of(self, items: Sequence[T]) -> T:
        """Any of the items."""
        return items[self.between(0, len(items) - 1)]

    def some_of(self, items: Sequence[T], count: int) -> list[T]:
        """Different items, in any order."""
        left = list(items)
        return [left.pop(self.between(0, len(left) - 1)) for _ in range(count)]

    def shuffled(self, items: Sequence[T]) -> list[T]:
        """All the items, in any order."""
        return self.some_of(items, len(items))

    def chance(self, denominator: int) -> Fraction:
        """Strictly between 0 and 1."""
        return Fraction(self.between(1, denominator - 1), denominator)

    def event(self, space: Space) -> Event:
        """Neither empty nor certain."""
        return space.event(self.some_of(space.outcomes, self.between(1, space.size - 1)))

    def gamble(self, space: Space, low: int = -4, high: int = 6) -> Gamble:
        """A gamble with whole payoffs."""
        return space.gamble([self.between(low, high) for _ in space])

    def bound(self, event: Event, denominator: int, given: Event | None = None) -> Assessment:
        """A lower or, less often, an upper bound on a probability."""
        term, price = P(event, given), self.chance(denominator)
        return term >= price if self.between(0, 2) else term <= price

    def comparison(self, space: Space) -> Assessment:
        """One outcome is at least so many times as likely as another."""
        first, second = self.some_of(space.singletons(), 2)
        return P(first) >= self.between(1, 3) * P(second)

    def assessment(self, space: Space, denominator: int, conditional: bool = False) -> Assessment:
        """One that excludes some mass functions, but not all."""
        while True:
            drawn = self._any_assessment(space, denominator, conditional)
            gain = drawn.bounds()[0].pair().gamble
            if gain.min(drawn.given) < 0 <= gain.max(drawn.given):
                return drawn

    def _any_assessment(self, space: Space, denominator: int, conditional: bool) -> Assessment:
        """Mostly a bound on an event; at times a comparison, a null event or a gamble."""
        given = self.event(space) if conditional and self.between(0, 1) else None
        match self.between(0, 7):
            case 0:
                return self.comparison(space)
            case 1:
                return P(self.event(space), given) <= 0
            case 2:
                return E(self.gamble(space, -2, 2), given) >= 0
            case _:
                return self.bound(self.event(space), denominator, given)


def find_example(
    property: Callable[[LowerPrevision], object],
    outcomes: int = 4,
    assessments: int = 4,
    *,
    conditional: bool = False,
    seed: int = 0,
    attempts: int = 300,
    executor: Executor | None = None,
) -> LowerPrevision:
    """A lower prevision with a property, on the outcomes a, b, …

    Sizes are tried from the smallest up to those given, each with some attempts, and the smallest
    denominators first. A model on which the property raises `LossError` does not have it. Finding
    nothing proves nothing, so that raises `Undecided`.

    >>> model = find_example(lambda model: not model.lower_probability().is_monotone(2))
    >>> model.space.size, bool(model.lower_probability().is_monotone(2))
    (4, False)
    """
    _require_one_argument(property)
    if not isinstance(conditional, bool):
        raise InputError("conditional is True or False")
    largest = min(natural_number(outcomes, "the number of outcomes"), 26)
    counts = range(1, natural_number(assessments, "the number of assessments") + 1)
    sizes = [(size, count) for size in range(2, largest + 1) for count in counts]
    seed = natural_number(seed, "the seed")
    search = partial(_search, property, conditional, seed, natural_number(attempts, "attempts"))
    for model in in_order(search, sizes, executor):
        if model is not None:
            return model
    raise Undecided(
        f"none of {attempts * len(sizes):,} models with up to {largest} outcomes and"
        f" {assessments} assessments has the property"
    )


def _require_one_argument(property: Callable[[LowerPrevision], object]) -> None:
    try:
        signature(property).bind("model")
    except TypeError:
        raise InputError("the property is a function of one argument, a lower prevision") from None
    except ValueError:
        pass  # a built-in function need not have a signature


def _search(
    property: Callable[[LowerPrevision], object],
    conditional: bool,
    seed: int,
    attempts: int,
    size: tuple[int, int],
) -> LowerPrevision | None:
    dice, space = Dice(seed, *size), Space([chr(ord("a") + k) for k in range(size[0])])
    for attempt in range(attempts):
        denominator = DENOMINATORS[attempt * len(DENOMINATORS) // attempts]
        drawn = [dice.assessment(space, denominator, conditional) for _ in range(size[1])]
        try:
            if property(model := LowerPrevision(space, drawn)):
                return model
        except LossError:
            continue
    return None
