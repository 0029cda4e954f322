"""The second half of the proof of a bound: a model that attains it."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace

from exact.core.errors import LimitError, Undecided
from proofs.claims import nodes
from proofs.claims.case import Refutation
from proofs.claims.certificates import certify_world
from proofs.claims.claim import Claim
from proofs.claims.exploration import Exploration
from proofs.claims.nodes import Comparison, Node, Number
from proofs.claims.printing.layout import summands_of
from proofs.claims.sharpening import BestBound
from proofs.claims.worlds import World


def attaining(claim: Claim, best: BestBound | None, effort: int) -> World | None:
    """A small, checked counterexample to the strict form of a proved numerical bound."""
    bound = best.conclusion if best else claim.consequence
    if not isinstance(bound, Comparison) or bound.relation not in ("<=", ">="):
        return None
    if not is_numerical_bound(bound) or not claim.names:
        return None
    from proofs.claims.shrinking import smallest

    strict = Claim(tuple(claim.premises), replace(bound, relation=bound.relation[0]), claim.models)
    with suppress(Undecided, LimitError):
        exploration = Exploration(strict)
        found = exploration.attempt(0) or (effort and exploration.attempt(1))
        if isinstance(found, Refutation) and strict.names == claim.names:
            values = {x.name: found.world.values[x.name] for x in claim.names}
            world = smallest(strict, found._replace(world=found.world._replace(values=values)))
            certify_world(strict, world)
            return world
    return None


def is_numerical_bound(statement: Node) -> bool:
    """Whether a statement compares numbers, and has a constant summand other than zero."""
    if not isinstance(statement, Comparison) or not nodes.is_number(
        statement.left - statement.right
    ):
        return False
    parts = [x for side in statement.children for x in summands_of(side)]
    constants = (x.operand if isinstance(x, nodes.Negative) else x for x in parts)
    return any(isinstance(x, Number) and x.value for x in constants)
