"""What logic alone says of a formula, given the facts of a case."""

from __future__ import annotations

from typing import NamedTuple

from proofs.claims.steps import Fact
from proofs.claims.translation import Conjunction, Formula


class Prospect(NamedTuple):
    """In how many ways a formula can still get a truth value, and a fact that helps.

    With no way left, `obstacles` says why. With no fact needed, it has that value already.
    """

    ways: int
    needed: Fact | None = None
    obstacles: frozenset[Fact] = frozenset()

    @property
    def is_met(self) -> bool:
        """Whether the formula has that value already."""
        return self.ways > 0 and self.needed is None


def prospect(formula: Formula, wanted: bool, facts: frozenset[Fact]) -> Prospect:
    """The prospect that a formula has the wanted value, given these facts."""
    if not isinstance(formula, Conjunction):
        if formula.degree == 0:
            return Prospect(int((formula.constant >= 0) == wanted))
        affirmed, denied = Fact(formula), Fact(-formula, True)
        fact, opposite = (affirmed, denied) if wanted else (denied, affirmed)
        if opposite in facts:
            return Prospect(0, None, frozenset([opposite]))
        return Prospect(1, None if fact in facts else fact)
    needs_all = wanted != formula.is_denied
    if len(formula.parts) == 1:
        return prospect(formula.parts[0], needs_all, facts)
    parts = [prospect(part, needs_all, facts) for part in formula.parts]
    if needs_all:
        return min(parts, key=urgency)
    blocked, pending = [x for x in parts if not x.ways], [x for x in parts if x.needed]
    if len(blocked) + len(pending) < len(parts):
        return Prospect(1)
    if pending:
        return Prospect(sum(x.ways for x in pending), pending[0].needed)
    return Prospect(0, None, frozenset().union(*(x.obstacles for x in blocked)))


def urgency(part: Prospect) -> tuple[bool, int, int]:
    """First what is impossible, then what leaves the fewest ways, and last what holds already."""
    return part.is_met, part.ways, len(part.obstacles)
