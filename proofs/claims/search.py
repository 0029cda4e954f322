"""A seeded search through small exact models. It can refute a claim, and never proves one."""

from __future__ import annotations

from collections.abc import Generator, Sequence
from concurrent.futures import Executor
from functools import partial
from random import Random
from typing import NamedTuple

from exact.core.batches import in_order
from exact.core.subsets import members, mobius, subset_sums
from proofs.claims.syntax import CAPACITIES, PRECISE, TWO_MONOTONE, Claim, is_event, walk
from proofs.claims.worlds import World, allocation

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
    has_condition = any(len(term) > 2 and term[0] in ("lower", "upper") for term in claim.terms)
    shapes: list[tuple[int, int, World | None]] = [
        (size, points, None)
        for size in range(1, MAX_OUTCOMES + 1)
        for points in range(1, 2 if claim.models == PRECISE else min(size, 3) + 1)
    ]
    if near and near.size <= 2 * MAX_OUTCOMES:
        shapes.append((near.size, len(near.points), near))
    return [
        Batch(size, points, height, allow_null, start)
        for allow_null in ((False, True) if has_condition else (False,))
        for size, points, start in shapes
        for height in (1, 2, 3, 8)
    ]


def batch_length(claim: Claim) -> int:
    return max(10, SYMBOLS_A_BATCH // max(sum(1 for _ in walk(claim.statement)), 24))


def search(
    claim: Claim, planned: Sequence[Batch], executor: Executor | None = None
) -> Generator[World | None, None, None]:
    """Each batch's first counterexample, in an order that no executor changes."""
    yield from in_order(partial(_first_counterexample, claim), planned, executor)


def _first_counterexample(claim: Claim, batch: Batch) -> World | None:
    random, events, gambles = Random(repr(batch[:4])), claim.events, claim.gambles
    for _ in range(batch_length(claim)):
        if batch.near:
            world = _variation(random, batch.near, batch.height)
        else:
            world = _random_world(random, batch, claim.models, events, gambles)
        if world.refutes(claim, batch.allow_null):
            return world
    return None


def _random_world(
    random: Random, batch: Batch, models: str, events: Sequence[str], gambles: Sequence[str]
) -> World:
    size, height, atoms = batch.size, batch.height, range(2 ** len(events))
    # Outcomes in different atoms are the likeliest to tell events apart.
    chosen = random.sample(atoms, min(size, len(atoms)))
    chosen += random.choices(atoms, k=size - len(chosen))
    values = {name: [atom >> k & 1 for atom in chosen] for k, name in enumerate(events)}
    for name in gambles:
        values[name] = random.choices(range(random.choice([0, -height]), height + 1), k=size)
    if models not in CAPACITIES:
        return World.of(values, [_weights(random, size, height) for _ in range(batch.points)])
    masses = _mobius_masses(random, batch, models)
    focal = [(frozenset(members(mask)), mass) for mask, mass in masses if mass]
    vertices = [allocation(focal, random.sample(range(size), size)) for _ in range(2)]
    return World.of(values, [[*map(sum, zip(*vertices))]], focal)


def _variation(random: Random, world: World, height: int) -> World:
    """Each outcome is split in two, and most often one name gets new values.

    Terms without that name keep their values, which chance alone would seldom hit.
    """
    values = {name: [*row, *row] for name, row in world.values.items()}
    if values and random.random() < 0.75:
        name = random.choice(list(values))
        payoffs = range(2) if is_event(name) else range(-height, height + 1)
        values[name] = [*random.choices(payoffs, k=2 * world.size)]
    points = []
    for point in world.points:
        shares = [x * random.randint(0, height) for x in point]
        points.append([*shares, *(x * height - share for x, share in zip(point, shares))])
    mobius = [(s | {k + world.size for k in s}, mass) for s, mass in world.mobius]
    return World.of(values, points, mobius)


def _weights(random: Random, size: int, height: int) -> list[int]:
    weights = random.choices(range(height + 1), k=size)
    place = random.randrange(size)
    weights[place] = weights[place] or 1
    return weights


def _mobius_masses(random: Random, batch: Batch, models: str) -> list[tuple[int, int]]:
    weights = _weights(random, 2 * batch.points, batch.height)
    masses = [(random.randrange(1, 2**batch.size), weight) for weight in weights]
    if models == TWO_MONOTONE and random.random() < 0.7:
        # A convex function of an additive one is 2-monotone, and seldom a belief function.
        sums = subset_sums(_weights(random, batch.size, batch.height))
        excess = random.randrange(sums[-1])
        bent = list(enumerate(mobius([max(x - excess, 0) for x in sums])))
        return bent + masses[: random.randrange(2)]
    return masses
