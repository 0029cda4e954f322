"""Maximal sets of desirable gambles, and their layered probabilities."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import chain, islice
from operator import eq

from exact.core.assessments import query_data
from exact.core.certificates import Certificate, Verdict
from exact.core.display import Block, Inline, Items, Paragraph, abridged, joined
from exact.core.errors import InputError
from exact.core.gambles import Event, Gamble, MassFunction
from exact.core.inputs import EventLike, GambleLike, rows_in
from exact.core.spaces import Space, SpaceLike, as_space
from exact.models import REGULAR, Definition, Engine, Query
from exact.models.queries import no_regular_extension
from exact.previsions.credal_sets import CredalSet
from exact.previsions.desirability import DesirableSet, called_off, membership_kind
from polyhedra.time_limits import check_time


class Lexicographic(DesirableSet):
    """The maximal set that accepts a gamble when its first non-zero product with a vector is
    positive. The outcomes, in order, break any ties that the given vectors leave.

    Every maximal set gives a layered probability, but two can give the same one (Couso and Moral,
    Sets of Desirable Gambles and Credal Sets), so membership uses the vectors.

    >>> coin = Space(["heads", "tails", "edge"])
    >>> fair = Lexicographic(coin, [["1/2", "1/2", 0], [0, 1, 0]])
    >>> [-1, 1, -5] in fair, fair.layers, fair.layer(["edge"])
    (True, ((1/2, 1/2, 0), (0, 0, 1)), 1)
    """

    def __init__(self, space: SpaceLike, vectors: Iterable[GambleLike] = ()) -> None:
        space = as_space(space)
        self.space = space
        gambles = map(self.domain.gamble, rows_in(space, vectors, "vectors"))
        self.vectors = tuple(vector for vector in gambles if not vector.is_zero())
        for weights in _fresh_weights(space, self.vectors):
            if weights.min() < 0:
                raise InputError(
                    "the first vector that is not zero on an outcome must be positive there,"
                    " or else a bet on that outcome would be refused"
                )

    def definition(self) -> Definition:
        return Definition("lexicographic", {"space": self.space, "vectors": self.vectors})

    @cached_property
    def engine(self) -> Layers:
        return Layers(self.space, self.vectors)

    @property
    def layers(self) -> tuple[MassFunction, ...]:
        """Mass functions with disjoint supports that cover the space, most plausible first."""
        return self.engine.layers

    def layer(self, event: EventLike) -> int:
        """The position of the first layer that meets a non-empty event."""
        return self.engine.depth(self.space.condition(self.domain.event(event)))

    def describe(self) -> Iterable[Block]:
        yield Paragraph(["Maximal set of gambles on ", self.space.formula(), ", by the vectors"])
        shown = abridged(self.vectors, lambda v: ["(", joined(abridged(v, Fraction)), ")"])
        yield Items([*shown, "and then by the outcomes in order"])

    def contains_given(self, gamble: Gamble, given: Event | None) -> Verdict:
        judged = called_off(gamble, given)
        products = chain(map(judged.dot, self.vectors), judged)
        first = next(filter(None, products), Fraction(0))
        kind = membership_kind(first > 0)
        why: Inline = (
            ["its first non-zero product is ", first] if first else "it never pays anything"
        )
        certificate = self.engine.certificate(kind, {}, **query_data(gamble, given))
        return Verdict(first > 0, [gamble.formula(), f" is {kind}: ", why, "."], certificate)

    def credal_set_given(self, event: Event) -> CredalSet:
        return CredalSet.from_vertices(self.space, [self.layers[self.layer(event)].given(event)])

    def identity(self) -> Hashable:
        """Two orders with the same layers may still differ, which `==` decides."""
        return "lexicographic", self.layers

    def _reduced_vectors(self) -> Iterator[Gamble]:
        """Each vector and then each outcome, less multiples of those before it, and scaled.

        Neither step changes the order, and all lists that give one order come out the same.
        """
        pivots: dict[Hashable, Gamble] = {}
        for vector in chain(self.vectors, self.space.singletons()):
            check_time()
            for outcome, earlier in pivots.items():
                vector -= earlier * (vector[outcome] / earlier[outcome])
            if not vector.is_zero():
                outcome, value = next(vector.nonzero_items())
                pivots[outcome] = vector / abs(value)
                yield pivots[outcome]

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Lexicographic):
            return NotImplemented
        if self.identity() != other.identity():
            return False
        if self.vectors == other.vectors:
            return True
        # Past their own vectors, two orders that agree so far break their ties alike.
        count = max(len(self.vectors), len(other.vectors))
        return all(islice(map(eq, self._reduced_vectors(), other._reduced_vectors()), count))

    __hash__ = DesirableSet.__hash__


class Layers(Engine):
    """Given an event, the prevision is the expectation under the first layer that meets it."""

    def __init__(self, space: Space, vectors: Sequence[Gamble]) -> None:
        self.space = space
        self.vectors = vectors

    @cached_property
    def layers(self) -> tuple[MassFunction, ...]:
        weights = list(_fresh_weights(self.space, self.vectors))
        uncovered = ~self.space.event(()).union(*(x.support() for x in weights))
        alone = (MassFunction.sparse(self.space, {k: 1}) for k in uncovered.entries())
        return (*map(MassFunction.proportional_to, weights), *alone)

    def statement(self) -> dict[str, object]:
        return {"outcomes": self.space, "lexicographic": self.vectors}

    def depth(self, event: Event) -> int:
        """The position of the first layer that meets a non-empty event."""
        return min(map(self._depths.__getitem__, event.entries()))

    def minimiser(self, query: Query) -> MassFunction:
        if query.given is None:
            return self.layers[0]
        depth = self.depth(query.given)
        if depth and query.rule == REGULAR:
            raise no_regular_extension(query.given)
        return self.layers[depth]

    def certify(self, query: Query) -> Certificate:
        layer = self.minimiser(query)
        return self.bound_certificate(query, layer(query.objective(), query.given), {})

    def avoids_sure_loss(self) -> Verdict:
        return self._consistent("avoids sure loss")

    def avoids_partial_loss(self) -> Verdict:
        return self._consistent("avoids partial loss")

    @cached_property
    def _depths(self) -> dict[int, int]:
        return {k: depth for depth, layer in enumerate(self.layers) for k in layer.entries()}

    def _consistent(self, kind: str) -> Verdict:
        reason = f"The model {kind}, as a lexicographic order always does."
        return Verdict(True, reason, self.certificate(kind, {}))


def _fresh_weights(space: Space, vectors: Iterable[Gamble]) -> Iterable[Gamble]:
    """Each vector on the outcomes that no earlier one covers, if it is not zero there."""
    uncovered = space.everything()
    for vector in vectors:
        weights = vector * uncovered
        if not weights.is_zero():
            yield weights
            uncovered = uncovered & ~weights.support()
            if uncovered.is_empty():
                return
