"""The engine for assessments at a finite length, which reasons on count vectors alone."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from typing import NoReturn

from exact.core.assessments import SIDES, Bound, Pair
from exact.core.certificates import Certificate
from exact.core.gambles import Gamble, MassFunction
from exact.core.products import CountSpace
from exact.exchangeability.draws import Draws, after, impossible_condition, lifted, lifted_rows
from exact.exchangeability.operators import marginalise, shape
from exact.models import Query
from exact.polynomials.counts import Counts, atom_size, terms
from exact.previsions.inference import Inference
from exact.previsions.linear import Linear
from exact.previsions.programs import Constraint, CredalProgram


class CountInference(Inference):
    """Assessments about the first few draws, moved to the count vectors of all the draws."""

    space: CountSpace
    items: Sequence[Bound]

    def lift(self, gamble: Gamble) -> Gamble:
        """A gamble on the first few draws, as one on the counts of all."""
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


class Counting(Linear):
    """The states are the count vectors of all the draws (De Cooman, Quaeghebeur and Miranda,
    Representing and assessing exchangeable lower previsions, Theorem 2)."""

    inference: CountInference

    def __init__(self, counts: CountSpace, bounds: Sequence[Bound]) -> None:
        super().__init__(counts.categories, CountInference(counts, bounds))
        self.length = counts.length
        self.draws = Draws(counts.categories)

    def statement(self) -> dict[str, object]:
        return self.draws.statement(self.length, self.inference.items)

    def lift(self, gamble: Gamble) -> Gamble:
        return self.inference.lift(gamble)

    def weigh(self, gamble: Gamble | None, query: Query) -> Gamble:
        if gamble is None and not query.is_conditional():
            return self.inference.space.everything()
        counted = self.draws.called_off(gamble, query.given)
        return lifted(after(query.observed, counted), self.length)

    def minimiser(self, query: Query) -> MassFunction:
        """The distribution of the counts of those draws that the query is about."""
        masses = self.extend(query).mass
        if any(query.observed):
            masses = _remaining(masses, query.observed)
        about = (x for x in (query.gamble, query.given) if x is not None)
        return marginalise(masses, max(map(self.draws.length, about)))

    def bound_certificate(
        self, query: Query, lowest: Fraction, evidence: dict[str, object]
    ) -> Certificate:
        asked = self.draws.stated_query(query)
        return self.certificate(SIDES[query.sign], evidence, **asked, value=query.sign * lowest)

    def refuse(self, query: Query) -> NoReturn:
        self.require_no_loss()
        raise impossible_condition()


def _remaining(masses: MassFunction, observed: Counts) -> MassFunction:
    """Bayes' rule: the distribution of what is left in the urn after the observed draws."""
    categories, length = shape(masses.space)
    space = categories.counts(length - sum(observed))
    weights = {}
    for urn, mass in terms(masses):
        left = tuple(count - drawn for count, drawn in zip(urn, observed))
        if min(left) >= 0:
            weights[left] = Fraction(mass * atom_size(left), atom_size(urn))
    return MassFunction.proportional_to(space.gamble(weights))
