"""The set of desirable gambles in a counterexample."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cached_property

from exact.core.certificates import Certificate
from exact.core.display import Block, Inline, Paragraph, Table
from exact.core.gambles import MassFunction
from exact.core.inputs import GambleLike
from exact.core.spaces import Space
from exact.models import Definition, Engine, Model
from exact.models.queries import Query
from exact.previsions import CredalSet
from exact.previsions.lexicographic import Lexicographic

RULE = "A gamble is desirable if, in each system, its first expectation that is not 0 is positive."


class Systems(Model):
    """The gambles whose first expectation that is not zero is positive, in each of some systems.

    A system is a list of mass functions, which together give some mass to every outcome.

    >>> fair = Systems(Space(["heads", "tails"]), [[[1, 1]]])
    >>> [2, -1] in fair, [1, -1] in fair, [-1, 1] in fair, fair.lower([1, 0])
    (True, False, False, Fraction(1, 2))
    """

    has_credal_set = True

    def __init__(self, space: Space, systems: Iterable[Iterable[Sequence[int]]]) -> None:
        self.space = space
        self.systems = tuple(
            tuple(MassFunction(space, tuple(weights), sum(weights)) for weights in system)
            for system in systems
        )

    def definition(self) -> Definition:
        return Definition("lexicographic systems", {"systems": self.systems})

    @cached_property
    def engine(self) -> Engine:
        vectors = ([masses.as_gamble() for masses in system] for system in self.systems)
        return _LowerEnvelope([Lexicographic(self.space, x).engine for x in vectors])

    def credal_set(self) -> CredalSet:
        """The mass functions under which no desirable gamble is expected to lose."""
        return CredalSet.from_vertices(self.space, [system[0] for system in self.systems])

    def __contains__(self, gamble: GambleLike) -> bool:
        payoffs = self.space.gamble(gamble)
        rows = ((masses(payoffs) for masses in system) for system in self.systems)
        return all(next(filter(None, row), 0) > 0 for row in rows)

    def describe(self) -> Iterable[Block]:
        rows: list[list[Inline]] = [
            [f"system {k}, layer {j}", *masses]
            for k, system in enumerate(self.systems, start=1)
            for j, masses in enumerate(system, start=1)
        ]
        yield Table(["", *self.space], rows)
        yield Paragraph(RULE)


class _LowerEnvelope(Engine):
    """An answer is that of the most cautious system, and its certificate is about that one."""

    def __init__(self, engines: Sequence[Engine]) -> None:
        self.engines = engines

    def certify(self, query: Query) -> Certificate:
        answers = (engine.certify(query) for engine in self.engines)
        return min(answers, key=lambda answer: query.sign * answer.value)
