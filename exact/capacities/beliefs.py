"""Belief functions, given by masses on focal sets (Shafer, A Mathematical Theory of Evidence)."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from types import MappingProxyType
from typing import Any

from exact.capacities.combination import COMBINATIONS, EMPTY, conjunctive, table_of
from exact.capacities.forms.focal_sets import FocalForm, Weights
from exact.capacities.rules import DEMPSTER
from exact.capacities.standard import StandardModel, listable
from exact.core import subsets
from exact.core.display import Block, abridged_table, plain
from exact.core.errors import InputError, unknown
from exact.core.gambles import Event
from exact.core.set_functions import SetFunction, braced, event_at, event_count, read_event_values
from exact.core.spaces import Space, SpaceLike
from exact.models import Definition
from polyhedra.errors import shorten
from polyhedra.numbers import NumberLike, over_one_denominator, rational, spell


class BeliefFunction(StandardModel):
    """Each focal set has a mass, which may be spread over its outcomes in any way.

    The keys of `masses` are events, outcomes or tuples of outcomes. `lower` is belief and `upper`
    plausibility.

    >>> clue = BeliefFunction(Space(["a", "b", "c"]), {"a": "1/2", ("b", "c"): "1/2"})
    >>> clue.interval([0, 1, 0])
    [0, 1/2]
    """

    name = "Belief function"
    form: FocalForm

    def __init__(self, space: SpaceLike, masses: Mapping[Any, NumberLike]) -> None:
        self.space = space = listable(space)
        listed = read_event_values(space, masses)
        levels, denominator = over_one_denominator(listed.values())
        weights = dict(zip(listed, levels))
        for focal, weight in weights.items():
            if weight < 0:
                raise InputError(
                    f"a belief function has no negative mass, but"
                    f" {plain(braced(event_at(space, focal)))} has"
                    f" {shorten(spell(Fraction(weight, denominator)))}"
                )
        if weights.get(EMPTY):
            raise InputError("a belief function has no mass on the empty event")
        total = Fraction(sum(levels), denominator)
        if total != 1:
            raise InputError(f"the masses sum to {shorten(spell(total))}, not to 1")
        space.require_listable(sum(map(len, weights)))
        self.form = FocalForm(space, weights)

    @staticmethod
    def proportional_to(space: Space, weights: Weights) -> BeliefFunction:
        """From whole weights on sets of positions, less that of the empty set, unchecked."""
        model = BeliefFunction.__new__(BeliefFunction)
        model.space = space
        model.form = FocalForm(space, weights)
        return model

    def definition(self) -> Definition:
        return Definition("belief-function", {"space": self.space, "masses": self.masses})

    @property
    def masses(self) -> Mapping[Event, Fraction]:
        """The mass of each focal set, from small sets to large."""
        return MappingProxyType(self._masses)

    def combine(self, *others: BeliefFunction, rule: str = DEMPSTER) -> BeliefFunction:
        """Combine independent evidence: multiply the masses of one focal set from each source.

        The product goes to their intersection. If that is empty, `"dempster"` drops it and
        rescales the rest, `"yager"` gives it to the whole space, and `"dubois-prade"` to their
        union. `"disjunctive"` always gives it to the union. Yager's and Dubois and Prade's rules
        are not associative, so pass all the sources at once.

        >>> illness = Space(["meningitis", "tumour", "concussion"])
        >>> first = BeliefFunction(illness, {"meningitis": "0.99", "tumour": "0.01"})
        >>> second = BeliefFunction(illness, {"concussion": "0.99", "tumour": "0.01"})
        >>> first.combine(second).masses[illness.event("tumour")], first.conflict(second)
        (Fraction(1, 1), Fraction(9999, 10000))
        >>> first.combine(second, rule="yager").masses[illness.event("tumour")]
        Fraction(1, 10000)
        """
        if not isinstance(rule, str) or rule not in COMBINATIONS:
            raise unknown("rule of combination", rule, COMBINATIONS)
        weights = COMBINATIONS[rule](self._sources(others), self.space.size)
        return self.proportional_to(self.space, weights)

    def conflict(self, *others: BeliefFunction) -> Fraction:
        """The mass that Dempster's rule finds on the empty event."""
        weights = conjunctive(self._sources(others), self.space.size)
        return Fraction(weights.get(EMPTY, 0), sum(weights.values()))

    def discount(self, rate: NumberLike) -> BeliefFunction:
        """Move this share of every mass to the whole space, for a source that may be wrong.

        >>> BeliefFunction(Space(["a", "b"]), {"a": 1}).discount("1/10").lower([1, 0])
        Fraction(9, 10)
        """
        rate = rational(rate)
        if not 0 <= rate <= 1:
            raise InputError(f"the discount rate is {shorten(spell(rate))}, not between 0 and 1")
        kept = rate.denominator - rate.numerator
        weights = Counter({focal: kept * x for focal, x in self.form.weights.items()})
        weights[frozenset(range(self.space.size))] += rate.numerator * self.form.unit
        return self.proportional_to(self.space, weights)

    def lower_probability(self) -> SetFunction:
        table = table_of(self.form.weights, event_count(self.space))
        return SetFunction(self.space, subsets.zeta(table), self.form.unit)

    def describe(self) -> Iterable[Block]:
        yield from super().describe()
        rows = ([braced(event_at(self.space, x)), self._mass(x)] for x in self.form.weights)
        yield abridged_table(["focal set", "mass"], rows)

    @cached_property
    def _masses(self) -> dict[Event, Fraction]:
        return {event_at(self.space, focal): self._mass(focal) for focal in self.form.weights}

    def _mass(self, focal: frozenset[int]) -> Fraction:
        return Fraction(self.form.weights[focal], self.form.unit)

    def _sources(self, others: Sequence[BeliefFunction]) -> list[Weights]:
        for other in others:
            if not isinstance(other, BeliefFunction):
                raise InputError("a rule of combination combines belief functions")
            self.space.require_same(other.space)
        return [model.form.weights for model in (self, *others)]

    def updated(self, given: Event, rule: str) -> StandardModel:
        inside = frozenset(given.entries())
        if rule == DEMPSTER:
            return self.combine(self.proportional_to(self.space, {inside: 1}))
        return self.proportional_to(
            self.space, {x: w for x, w in self.form.weights.items() if x <= inside}
        )

    def _parameters(self) -> Hashable:
        return tuple(self.form.weights.items())
