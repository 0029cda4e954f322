"""The engine for a list of assessments: natural extension by linear programs."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from math import lcm
from typing import NoReturn

from exact.core.assessments import LOWER, staked
from exact.core.certificates import Certificate, Verdict
from exact.core.display import Inline, enumerated, plain
from exact.core.errors import LossError
from exact.core.gambles import Event, Gamble, MassFunction
from exact.core.spaces import Space
from exact.models import REGULAR, Polytope, Query
from exact.models.queries import no_regular_extension
from exact.previsions.explicit import Explicit
from exact.previsions.inference import Inference, Item
from exact.previsions.programs import CredalProgram, Extension, Stakes, SureLoss
from polyhedra.linear import Row

MOST_ROUNDINGS = 12


class Linear(Explicit):
    """It puts the witnesses that an `Inference` finds into verdicts and certificates.

    The inference reasons on states, which are the outcomes of `space` unless a theory overrides
    `lift` and `weigh`. If the items `are_consistent`, no loss is looked for before a query.
    """

    def __init__(self, space: Space, inference: Inference, are_consistent: bool = False) -> None:
        self.space = space
        self.inference = inference
        self.are_consistent = are_consistent

    @property
    def items(self) -> Sequence[Item]:
        return self.inference.items

    def statement(self) -> dict[str, object]:
        return {"outcomes": self.space, "assessments": self.items}

    def lift(self, gamble: Gamble) -> Gamble:
        """The expectation of a gamble in each state."""
        return gamble

    def weigh(self, gamble: Gamble | None, query: Query) -> Gamble:
        """The same for a gamble, or for None the constant 1, called off outside the condition."""
        if query.given is None:
            return self.space.everything() if gamble is None else gamble
        return query.given if gamble is None else gamble * query.given

    # Bounds

    def value(self, query: Query) -> Fraction:
        if query.gamble.is_unscaled and self._has_program_on(query.gamble.space):
            found = _from_below(self, query)
            if found is not None:
                return found
        if query.given is not None or query.observed:
            return query.sign * self.extend(query).value
        self._require_consistency()
        lowest = self.inference.program.lowest(self.lift(query.objective()))
        if lowest is None:
            self.refuse(query)
        return lowest if query.sign == LOWER else -lowest

    def values(self, queries: Sequence[Query]) -> Iterator[Fraction]:
        if any(query.gamble.is_unscaled for query in queries):
            return map(self.value, queries)
        if not queries or queries[0].is_conditional():
            return (q.sign * found.value for q, found in zip(queries, self.extend_each(queries)))
        gambles = [self.lift(query.objective()) for query in queries]
        minima = zip(queries, gambles, self._minima(gamble.row() for gamble in gambles))
        return (
            x if q.sign == f.denominator == 1 else x / (q.sign * f.denominator)
            for q, f, x in minima
        )

    def lowest(self, space: Space, rows: Iterable[tuple[int, ...]]) -> Iterator[Fraction]:
        return self._minima(rows) if self.inference.space is space else super().lowest(space, rows)

    def certify(self, query: Query) -> Certificate:
        extension = self.extend(query)
        evidence = extension.forcing() | extension.attaining()
        if query.is_conditional() or not self.inference.is_unconditional:
            evidence["consistency"] = self.inference.reduction.layers
        return self.bound_certificate(query, extension.value, evidence)

    def extend(self, query: Query) -> Extension:
        return next(self.extend_each([query]))

    def extend_each(self, queries: Sequence[Query]) -> Iterator[Extension]:
        """The extensions for queries that share their condition and rule."""
        if not queries:
            return
        self._require_consistency()
        results: Iterator[Extension | SureLoss | None]
        if queries[0].is_conditional():
            weights = self.weigh(None, queries[0])
            conditioning = self.inference.condition(weights, regular=queries[0].rule == REGULAR)
            results = conditioning.extend_each([self.weigh(q.objective(), q) for q in queries])
        else:
            gambles = [self.lift(query.objective()) for query in queries]
            results = self.inference.program.extend_each(gambles)
        for query, result in zip(queries, results):
            if not isinstance(result, Extension):
                self.refuse(query)
            yield result

    def polytope(self, query: Query) -> Polytope | None:
        return AssessedPolytope(self, query)

    def refuse(self, query: Query) -> NoReturn:
        """Say why a query's program has no member."""
        self.require_no_loss()
        given: Event = self.space.everything() if query.given is None else query.given
        raise no_regular_extension(given)

    # Verdicts

    def avoids_sure_loss(self) -> Verdict:
        found = self.inference.member
        if isinstance(found, SureLoss):
            loses = [" loses at least ", found.amount, " whatever happens."]
            return self._loss("sure loss", found.stakes, loses)
        reason = ["The model avoids sure loss: ", found.formula(), " meets every assessment."]
        return Verdict(True, reason, self.certificate("avoids sure loss", {"mass": found}), found)

    def avoids_partial_loss(self) -> Verdict:
        stakes, layers = self.inference.reduction
        if not stakes.entries:
            reason = ["The model avoids partial loss", shown_by(layers), "."]
            certificate = self.certificate("avoids partial loss", {"consistency": layers})
            return Verdict(True, reason, certificate, layers)
        if isinstance(self.inference.member, SureLoss):
            return self.avoids_sure_loss()
        return self._loss("partial loss", stakes, " never gains, even at slightly better prices.")

    def is_coherent(self) -> Verdict:
        from exact.previsions.coherence import coherence

        return coherence(self)

    def require_no_loss(self) -> None:
        if not self.are_consistent and self.inference.reduction.stakes.entries:
            verdict = self.avoids_partial_loss()
            raise LossError(plain(verdict.reason), verdict.certificate)

    def bets(self, stakes: Iterable[Fraction]) -> Inline:
        """The items that have a stake, in words."""
        return staked(zip(stakes, self.items))

    def _has_program_on(self, space: Space) -> bool:
        is_on_outcomes = self.inference.space is self.space and self.space == space
        return is_on_outcomes and isinstance(self.inference.program, CredalProgram)

    def _minima(self, rows: Iterable[Row]) -> Iterator[Fraction]:
        self._require_consistency()
        for minimum in self.inference.program.lowest_each(rows):
            if minimum is None:
                self.refuse(Query(LOWER, self.space.everything()))
            yield minimum

    def _require_consistency(self) -> None:
        # A sure loss shows in the query's own program, so only a partial one is looked for first.
        if not self.inference.is_unconditional:
            self.require_no_loss()

    def _loss(self, kind: str, stakes: Stakes, outcome: Inline) -> Verdict:
        reason = [f"The model incurs {kind}: staking ", self.bets(stakes), outcome]
        return Verdict(False, reason, self.certificate(kind, {"stakes": stakes}), tuple(stakes))


class AssessedPolytope(Polytope):
    """The gains are those of the items that may be staked under a query's condition and rule."""

    def __init__(self, engine: Linear, query: Query) -> None:
        self._engine = engine
        self._query = query

    @property
    def has_closed_form(self) -> bool:
        return not isinstance(self._engine.inference.program, CredalProgram)

    @cached_property
    def weights(self) -> Gamble:
        return self._engine.weigh(None, self._query)

    @cached_property
    def gains(self) -> Sequence[Gamble]:
        inference = self._engine.inference
        if self._query.given is None:
            return [pair.gamble for pair in inference.pairs]
        usable = inference.condition(self.weights, self._query.rule == REGULAR).usable
        return [inference.pairs[i].gamble for i in usable]

    def lift(self, gamble: Gamble) -> Gamble:
        return self._engine.weigh(gamble, self._query)

    def least(self, gamble: Gamble) -> tuple[Fraction, MassFunction]:
        extension = self._engine.extend(self._query._replace(sign=LOWER, gamble=gamble))
        return extension.value, extension.mass

    def push(self, masses: MassFunction) -> MassFunction:
        return MassFunction.proportional_to(masses.as_gamble() * self.weights)


def _from_below(engine: Linear, query: Query) -> Fraction | None:
    """The answer for an unscaled gamble, unless it depends on many of its values.

    The gamble is rounded down, except at a few values. If a member that attains the rounded
    gamble's lower prevision has its mass on those, it attains the gamble's too, which is no less.
    """
    values = list(query.objective())
    bits = 2 * max(value.denominator for value in values).bit_length()
    floors = [(value.numerator << bits) // value.denominator for value in values]
    kept: dict[int, Fraction] = {}  # by their floors, which so many bits tell apart
    for _ in range(MOST_ROUNDINGS):
        unit = lcm(*(value.denominator for value in kept.values())) << bits
        exact = {floor: int(value * unit) for floor, value in kept.items()}
        levels = tuple([exact.get(floor, floor * (unit >> bits)) for floor in floors])
        found = engine.extend(query._replace(sign=LOWER, gamble=Gamble(engine.space, levels, unit)))
        needed = {floors[position]: values[position] for position in found.mass.entries()}
        if needed.keys() <= kept.keys():
            return query.sign * found.value
        kept |= needed
        if 8 * len(kept) > len(values):
            break
    return None


def linear(space: Space, items: Sequence[Item] = ()) -> Linear:
    """The engine for some bounds and pairs on the outcomes of a space; without any, vacuous."""
    return Linear(space, Inference(space, items))


def shown_by(layers: Sequence[MassFunction]) -> Inline:
    """The end of a sentence that names its layers, if there are any."""
    if not layers:
        return ""
    listed = enumerated(layers, MassFunction.formula, " then ")
    return [", as ", listed, " shows" if len(layers) == 1 else " show"]
