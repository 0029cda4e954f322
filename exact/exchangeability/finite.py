"""Exchangeable models of finite length, which reason on count vectors alone."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any

from exact.core.assessments import LOWER, SIDES, Assessment, Bound, Pair
from exact.core.certificates import Certificate
from exact.core.errors import InputError
from exact.core.gambles import Gamble, MassFunction
from exact.core.products import CountSpace
from exact.core.spaces import Space
from exact.exchangeability.models import (
    Assessed,
    Exchangeable,
    checked_categories,
    impossible_condition,
    is_conditional,
)
from exact.exchangeability.operators import marginalise
from exact.exchangeability.reduction import Draws, lifted, lifted_rows
from exact.polynomials.counts import Counts, atom_size, count_space, terms
from exact.previsions.assessed import BoundedModel
from exact.previsions.credal_sets import CredalSet, unconditional
from exact.previsions.inference import Inference
from exact.previsions.models import REGULAR, Query
from exact.previsions.programs import Constraint, CredalProgram, Extension
from polyhedra.numbers import excerpt


class CountInference(Inference):
    """Assessments about the first few draws, moved to the count vectors of all the draws."""

    space: CountSpace
    items: Sequence[Bound]

    def lift(self, gamble: Gamble) -> Gamble:
        return Draws(self.space.categories).lifted(gamble, self.space.length)

    @cached_property
    def pairs(self) -> Sequence[Pair]:
        pairs = [bound.pair() for bound in self.items]
        return [
            Pair(self.lift(gain), self.space.everything() if b.given is None else self.lift(margin))
            for b, (gain, margin) in zip(self.items, pairs)
        ]

    @cached_property
    def program(self) -> CredalProgram:
        # As in any credal program, an unconditional price stays on the right-hand side.
        sides = [
            (b.gamble * b.sign, b.price * b.sign) if b.given is None else (b.pair().gamble, 0)
            for b in self.items
        ]
        counted = [Draws(self.space.categories).counts(gamble) for gamble, _ in sides]
        rows = zip(lifted_rows(counted, self.space.length), sides)
        constraints = [Constraint(row, price * scale, scale) for (row, scale), (_, price) in rows]
        return CredalProgram(self.space, constraints)


class FiniteExchangeable(BoundedModel, Assessed):
    """The exchangeable natural extension for a finite length; `Exchangeable` makes one."""

    def __init__(self, space: Space, length: int, assessments: Iterable[Assessment] = ()) -> None:
        if not hasattr(length, "__index__"):
            raise InputError(f"the length is a whole number or math.inf, not {excerpt(length)}")
        self.counts = count_space(checked_categories(space), length)
        if not self.counts.length:
            raise InputError("the length is at least 1")
        super().__init__(space, self.counts.length, assessments)

    @cached_property
    def inference(self) -> CountInference:
        return CountInference(self.counts, self.items)

    def natural_extension(self) -> Exchangeable:
        """The coherent model with the same consequences: each bound at its implied price."""
        return Exchangeable(self.space, self.length, self._corrected(self.assessments))

    def count_distribution(self) -> CredalSet:
        self.require_no_loss()
        lift = self.inference.lift
        return CredalSet(
            self.counts,
            (
                Assessment(lift(a.gamble), None, a.lower, a.upper, a.name)
                for a in unconditional(self.assessments)
            ),
        )

    statement, describe = Assessed.statement, Assessed.describe
    _certify, _identity = Assessed._certify, Assessed._identity

    def _lift(self, gamble: Gamble) -> Gamble:
        return self.inference.lift(gamble)

    def _answer(self, query: Query, observed: Counts) -> Fraction:
        if not is_conditional(query, observed):
            return self._value(query)
        return query.sign * next(self._extend_each([query], observed)).value

    def _prove(self, query: Query, observed: Counts) -> Certificate:
        extension = next(self._extend_each([query], observed))
        evidence = extension.forcing() | extension.attaining()
        if is_conditional(query, observed) or not self.inference.is_unconditional:
            evidence["consistency"] = self.inference.reduction.layers
        asked = self._stated_query(query, observed)
        value = query.sign * extension.value
        return self._certificate(SIDES[query.sign], evidence, **asked, value=value)

    def _extend_each(self, queries: Sequence[Query], observed: Counts = ()) -> Iterator[Extension]:
        if not queries or not is_conditional(queries[0], observed):
            yield from super()._extend_each(queries)
            return
        self._require_consistency()
        parts = [self._draws.weighed(q.objective(), q.given, observed) for q in queries]
        weights = lifted(parts[0][1], self.length)
        conditioning = self.inference.condition(weights, regular=queries[0].rule == REGULAR)
        for result in conditioning.extend_each([lifted(f, self.length) for f, _ in parts]):
            if result is None:
                self.require_no_loss()
                raise impossible_condition()
            yield result

    def _attaining(self, gamble: Gamble, length: int, observed: Counts, rule: str) -> MassFunction:
        masses = next(self._extend_each([Query(LOWER, gamble, None, rule)], observed)).mass
        return marginalise(_remaining(masses, observed) if any(observed) else masses, length)


def _remaining(masses: Any, observed: Counts) -> MassFunction:
    """Bayes' rule: the distribution of what is left in the urn after the observed draws."""
    space = masses.space.categories.counts(masses.space.length - sum(observed))
    weights = {}
    for urn, mass in terms(masses):
        left = tuple(count - drawn for count, drawn in zip(urn, observed))
        if min(left) >= 0:
            weights[left] = Fraction(mass * atom_size(left), atom_size(urn))
    return MassFunction.proportional_to(space.gamble(weights))
