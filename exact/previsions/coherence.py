"""Coherence: whether each bound is its own natural extension, and what it tightens to if not."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from exact.core.assessments import Assessment, Bound, tightest
from exact.core.certificates import Certificate, Verdict
from exact.core.display import Inline, enumerated
from exact.core.gambles import MassFunction
from exact.core.immutable import Immutable
from exact.models import Query
from exact.previsions.programs import NO_STAKES, Extension
from exact.previsions.singletons import reachable_prices
from polyhedra.progress import progress

if TYPE_CHECKING:
    from exact.previsions.linear import Linear

FEW_BOUNDS, PRODUCTS_PER_PROGRAM = 16, 50
"""Looking for bounds that a vertex attains pays from this many, and at this many tries a find."""

COHERENT = "The model is coherent: every bound is attained."


class Correction(NamedTuple):
    """A bound that is not attained, and the tighter price that the model implies."""

    bound: Bound
    price: Fraction

    def formula(self) -> Inline:
        return [self.bound.formula(), " tightens to ", self.price]


class Extensions(Immutable):
    """The natural extension of each of an engine's own bounds."""

    def __init__(self, engine: Linear, bounds: Sequence[Bound]) -> None:
        self.engine = engine
        self.bounds = bounds

    @cached_property
    def each(self) -> list[Extension]:
        return _extend_bounds(self.engine, self.bounds)

    @cached_property
    def prices(self) -> list[Fraction]:
        """The values alone, which bounds on single outcomes have without any program."""
        is_on_outcomes = self.engine.inference.space is self.engine.space
        if is_on_outcomes and len(self.bounds) >= FEW_BOUNDS:
            prices = reachable_prices(self.bounds)
            if prices is not None:
                return prices
        return [bound.sign * found.value for bound, found in zip(self.bounds, self.each)]


class CoherenceEvidence(Immutable, Mapping[str, object]):
    """It has a mass function or stakes for each bound, so it is made only when it is read."""

    def __init__(self, extensions: Extensions, layers: Sequence[MassFunction]) -> None:
        self._extensions = extensions
        self._layers = layers

    @cached_property
    def _parts(self) -> dict[str, object]:
        bounds, extensions = self._extensions.bounds, self._extensions.each
        tightened = [
            {"bound": place, "value": bound.sign * found.value, **found.forcing()}
            for place, (bound, found) in enumerate(zip(bounds, extensions))
            if bound.sign * found.value != bound.price
        ]
        if tightened:
            return {"consistency": self._layers, "tightened": tightened}
        return {"consistency": self._layers, "attained": [x.attaining() for x in extensions]}

    def __getitem__(self, key: str) -> object:
        return self._parts[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._parts)

    def __len__(self) -> int:
        return len(self._parts)


def coherence(engine: Linear) -> Verdict:
    """The verdict on the bounds among an engine's items."""
    consistent = engine.avoids_partial_loss()
    if not consistent:
        return consistent
    bounds = list(tightest(_bounds(engine)).values())
    extensions = Extensions(engine, bounds)
    corrections = tuple(
        Correction(bound, price)
        for bound, price in zip(bounds, extensions.prices)
        if price != bound.price
    )
    evidence = CoherenceEvidence(extensions, consistent.witness)
    claim = {"kind": "incoherent" if corrections else "coherent", **engine.statement()}
    reason = not_coherent(corrections) if corrections else COHERENT
    return Verdict(not corrections, reason, Certificate(claim, evidence), corrections)


def not_coherent(corrections: Iterable[Correction]) -> Inline:
    """The reason of a verdict that these bounds are loose."""
    listed = enumerated(tuple(corrections), Correction.formula, "; ")
    return ["The model is not coherent: ", listed, "."]


def implied_prices(engine: Linear) -> Sequence[Fraction]:
    """The natural extension of each of an engine's bounds."""
    engine.require_no_loss()
    return Extensions(engine, _bounds(engine)).prices


def corrected(
    implied: Iterable[Fraction], assessments: Iterable[Assessment]
) -> Iterator[Assessment]:
    """The assessments, with these prices for their bounds in turn."""
    prices = iter(implied)
    for old in assessments:
        lower, upper = (None if x is None else next(prices) for x in (old.lower, old.upper))
        yield Assessment(old.gamble, old.given, lower, upper, old.name)


def _bounds(engine: Linear) -> list[Bound]:
    return [item for item in engine.items if isinstance(item, Bound)]


def _extend_bounds(engine: Linear, bounds: Sequence[Bound]) -> list[Extension]:
    positions: dict[Hashable, list[int]] = {}
    for position, bound in enumerate(bounds):
        positions.setdefault(bound.given, []).append(position)
    found = (
        pair
        for group in positions.values()
        for pair in zip(group, _extend_group(engine, [bounds[k] for k in group]))
    )
    extensions = dict(progress(found, "bounds", len(bounds)))
    return [extensions[position] for position in range(len(bounds))]


def _extend_group(engine: Linear, bounds: Sequence[Bound]) -> Iterator[Extension]:
    """For bounds under one condition. One vertex often attains many unconditional ones, which
    then need no program, and get no stakes. While few do, the batches of programs grow."""
    queries = [Query(bound.sign, bound.gamble, bound.given) for bound in bounds]
    if bounds[0].given is not None or len(bounds) < FEW_BOUNDS:
        yield from engine.extend_each(queries)
        return
    gambles = [engine.lift(query.objective()) for query in queries]
    prices = [bound.sign * bound.price for bound in bounds]
    found: dict[int, Extension] = {}
    waiting, size = list(range(len(bounds))), 1
    for position in range(len(bounds)):
        if position not in found:
            batch, rest = waiting[:size], waiting[size:]
            found.update(zip(batch, engine.extend_each([queries[k] for k in batch])))
            mass = found[batch[-1]].mass
            values = mass.dot_each(gambles[k] for k in rest)
            met = [k for k, value in zip(rest, values) if value == prices[k]]
            found.update({k: Extension(prices[k], NO_STAKES, mass) for k in met})
            waiting = [k for k in rest if k not in found]
            size = 1 if PRODUCTS_PER_PROGRAM * len(met) > len(rest) else 2 * size
        yield found[position]
