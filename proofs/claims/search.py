"""A seeded search through small exact models. It can refute a claim, and never proves one."""

from __future__ import annotations

from collections.abc import Generator, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import partial
from random import Random
from typing import TYPE_CHECKING, NamedTuple

from exact.core.batches import in_order
from polyhedra.time_limits import check_time
from proofs.claims.claim import Claim
from proofs.claims.evaluation import Values
from proofs.claims.nodes import Name
from proofs.claims.worlds import World

if TYPE_CHECKING:
    from concurrent.futures import Executor

SYMBOLS_A_BATCH, MAX_OUTCOMES = 6000, 6


class Batch(NamedTuple):
    """Random worlds with weights and payoffs up to `height`: of one shape, or `near` a world."""

    size: int
    points: int
    height: int
    allow_null: bool
    near: World | None = None


def batches(claim: Claim, near: World | None = None) -> list[Batch]:
    """Small worlds come first, and conditions of lower probability zero last."""
    shapes: list[tuple[int, int, World | None]] = [
        (size, points, None)
        for size in range(1, MAX_OUTCOMES + 1)
        for points in range(1, 2 if claim.models.is_precise else min(size, 3) + 1)
    ]
    if near and near.size <= 2 * MAX_OUTCOMES:
        shapes.append((near.size, len(near.points), near))
    return [
        Batch(size, points, height, allow_null, start)
        for allow_null in ((False, True) if claim.has_conditions else (False,))
        for size, points, start in shapes
        for height in (1, 2, 3, 8)
    ]


def batch_length(claim: Claim) -> int:
    """How many worlds a batch has."""
    return max(10, SYMBOLS_A_BATCH // max(len(claim.nodes), 24))


def search(
    claim: Claim, planned: Sequence[Batch], executor: Executor | None = None
) -> Generator[World | None, None, None]:
    """Each batch's first counterexample, in an order that no executor changes."""
    yield from in_order(partial(_first_counterexample, claim), planned, executor)


def small_counterexamples(claim: Claim) -> Iterator[World]:
    """Those among as few random worlds as take some milliseconds."""
    random = Random(0)
    for _ in range(batch_length(claim) // 4):
        size, points, height = (random.randint(1, most) for most in (4, 2, 3))
        world = _random_world(random, claim, Batch(size, points, height, True))
        if world.refutes(claim):
            yield world


def _first_counterexample(claim: Claim, batch: Batch) -> World | None:
    random = Random(repr(batch[:4]))
    for _ in range(batch_length(claim)):
        check_time()
        if batch.near:
            world = _variation(random, claim, batch.near, batch.height)
        else:
            world = _random_world(random, claim, batch)
        if world.refutes(claim, batch.allow_null):
            return world
    return None


def _random_world(random: Random, claim: Claim, batch: Batch) -> World:
    size, height, events = batch.size, batch.height, claim.names_of("event")
    atoms = range(2 ** len(events))
    # Outcomes in different atoms are the likeliest to tell events apart.
    chosen = random.sample(atoms, min(size, len(atoms)))
    chosen += random.choices(atoms, k=size - len(chosen))
    values: dict[str, Values] = {
        name: [a >> k & 1 for a in chosen] for k, name in enumerate(events)
    }
    values |= {x.name: _row(random, x, size, height) for x in claim.names if x.kind != "event"}
    world = claim.models.sample(random, size, batch.points, height)._replace(values=values)
    for name in claim.names_of("real"):
        # A real often stands for the value of a term, which chance alone would seldom hit.
        if claim.terms and random.random() < 0.5:
            with suppress(ZeroDivisionError):
                values[name] = world.evaluator(claim.models).row(random.choice(claim.terms))
    return world


def _row(random: Random, name: Name, size: int, height: int) -> Values:
    if name.kind == "event":
        return random.choices(range(2), k=size)
    payoffs = range(random.choice([0, -height]), height + 1)
    if name.kind == "real":
        return [Fraction(random.choice(payoffs), random.randint(1, height))] * size
    return random.choices(payoffs, k=size)


def _variation(random: Random, claim: Claim, world: World, height: int) -> World:
    """Each outcome is split in two, and most often one name gets new values.

    Terms without that name keep their values, which chance alone would seldom hit.
    """

    def split(point: Sequence[int]) -> list[int]:
        shares = [x * random.randint(0, height) for x in point]
        return [*shares, *(x * height - share for x, share in zip(point, shares))]

    values: dict[str, Values] = {name: [*row, *row] for name, row in world.values.items()}
    if claim.names and random.random() < 0.75:
        name = random.choice(claim.names)
        values[name.name] = _row(random, name, 2 * world.size, height)
    if not claim.models.allows_splitting:
        return world.with_values({name: row[: world.size] for name, row in values.items()})
    mobius = [(s | {k + world.size for k in s}, mass) for s, mass in world.mobius]
    return World.of(values, [*map(split, world.points)], mobius)
