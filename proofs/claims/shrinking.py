"""Making a counterexample small: in outcomes, then in mass functions, then in its numbers."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import partial
from itertools import combinations, islice, permutations
from math import lcm

from exact.core.errors import LimitError
from polyhedra.time_limits import check_time
from proofs.claims.capacity_classes import MAX_CHECKED_OUTCOMES
from proofs.claims.case import Refutation, Solution, Solver
from proofs.claims.claim import Claim
from proofs.claims.polynomials import terms_in
from proofs.claims.realisation import atoms_of
from proofs.claims.search import batches, search
from proofs.claims.translation import Translation
from proofs.claims.worlds import World, allocation

MAX_TRIES = 3000
DENOMINATORS = (*range(1, 13), 16, 20, 24, 30, 50, 100, 1000)


def smallest(claim: Claim, refutation: Refutation) -> World:
    """As small a counterexample as bounded work finds; it need not be the smallest there is."""
    best = refutation.world
    with suppress(TimeoutError):
        for world in _simpler_worlds(claim, refutation):
            best = min(best, world, key=partial(_cost, claim))
    return best


def _simpler_worlds(claim: Claim, refutation: Refutation) -> Iterator[World]:
    world = refutation.world
    allow_null = not world.refutes(claim, allow_null=False)
    with suppress(LimitError):
        for found in _on_fewer_atoms(Solver(Translation(claim)), refutation):
            world = min(world, found, key=partial(_cost, claim))
            yield world
    for found in _descent(claim, world, allow_null):
        world = found
        yield world
    shape = world.size, len(world.points)
    planned = [b for b in batches(claim) if (b.size, b.points) <= shape and b.height <= 2]
    for start in search(claim, [b for b in planned if allow_null or not b.allow_null]):
        check_time()
        if start:
            yield from _descent(claim, start, allow_null)
            return


def _cost(claim: Claim, world: World) -> tuple[int, ...]:
    payoffs = [x for name in claim.names if name.kind != "event" for x in world.values[name.name]]
    return (
        world.size,
        len(world.points) + len(world.mobius) + sum(map(len, world.systems)),
        sum(map(sum, world.points)) + sum(abs(mass) for _, mass in world.mobius),
        sum(abs(x.numerator) + 2 * x.denominator + (x < 0) for x in payoffs),
    )


def _on_fewer_atoms(solver: Solver, refutation: Refutation) -> Iterator[World]:
    """Solve the case again without each atom in turn."""
    translation = solver.translation
    stated = translation.stated
    facts = tuple(x for x in refutation.facts if all(k < stated for k in terms_in([x.polynomial])))
    if not facts:
        return
    atoms = set(atoms_of(refutation.world, translation))
    for atom in sorted(atoms):
        if atom in atoms and len(atoms) > 1:
            solution = solver.solve(solver.unconditional(facts), sorted(atoms - {atom}))
            found = solver.realise(solution) if isinstance(solution, Solution) else None
            if found:
                atoms = set(atoms_of(found, translation))
                yield found


def _descent(claim: Claim, world: World, allow_null: bool) -> Iterator[World]:
    """This counterexample, and then ever simpler ones."""
    tries = MAX_TRIES
    while True:
        yield world
        cost = _cost(claim, world)
        for simpler in islice(_neighbours(claim, world), tries):
            tries -= 1
            check_time()
            if _cost(claim, simpler) < cost and simpler.refutes(claim, allow_null):
                world = simpler
                break
        else:
            return


def _neighbours(claim: Claim, world: World) -> Iterator[World]:
    if world.systems:
        yield from _with_fewer_layers(world)
    elif not world.mobius:
        yield from _with_fewer_points(world)
    yield from _with_fewer_outcomes(world)
    if not world.mobius and not world.systems:
        yield from _with_rounded_points(world)
    elif world.mobius and world.size <= MAX_CHECKED_OUTCOMES:
        yield from filter(claim.models.contains, _with_simpler_masses(world))
    yield from _with_simpler_values(claim, world)


def _with_fewer_layers(world: World) -> Iterator[World]:
    """Without one system, or without one of its mass functions if the others reach all outcomes."""
    for k, system in enumerate(world.systems):
        others = world.systems[:k] + world.systems[k + 1 :]
        if others:
            yield World.of(world.values, (), (), others)
        for shorter in combinations(system, len(system) - 1):
            if shorter and all(map(any, zip(*shorter))):
                yield World.of(world.values, (), (), [shorter, *others])


def _with_fewer_points(world: World) -> Iterator[World]:
    points = world.points
    if len(points) == 1:
        return
    for k in range(len(points)):
        yield world._replace(points=points[:k] + points[k + 1 :])
    for p, q in combinations(points, 2):
        middle = [x * sum(q) + y * sum(p) for x, y in zip(p, q)]
        yield World.of(world.values, [middle if x in (p, q) else x for x in points])


def _with_fewer_outcomes(world: World) -> Iterator[World]:
    """One outcome becomes another, which keeps a model in its class."""
    for gone, heir in permutations(range(world.size), 2):
        kept = [k for k in range(world.size) if k != gone]
        place = {k: new for new, k in enumerate(kept)} | {gone: kept.index(heir)}
        values = {name: [row[k] for k in kept] for name, row in world.values.items()}
        merged = partial(_merged, gone, heir)
        mobius = [(frozenset(place[k] for k in s), mass) for s, mass in world.mobius]
        systems = [[*map(merged, system)] for system in world.systems]
        yield World.of(values, map(merged, world.points), mobius, systems)


def _merged(gone: int, heir: int, point: Sequence[int]) -> list[int]:
    return [x + point[gone] if k == heir else x for k, x in enumerate(point) if k != gone]


def _with_rounded_points(world: World) -> Iterator[World]:
    for total in DENOMINATORS:
        rounded = [_rounded(point, total) for point in world.points]
        yield World.of(world.values, rounded)
        for k, point in enumerate(world.points):
            if total < sum(point):
                yield World.of(
                    world.values, [*world.points[:k], rounded[k], *world.points[k + 1 :]]
                )


def _with_simpler_masses(world: World) -> Iterator[World]:
    sets, masses = zip(*world.mobius)
    choices = [(*masses[:k], 0, *masses[k + 1 :]) for k in range(len(masses))]
    for total in DENOMINATORS:
        yield World.of(world.values, [_rounded(world.points[0], total)], world.mobius)
        choices.append(tuple(_rounded(masses, total)))
    for choice in choices:
        if sum(choice) > 0:
            mobius = list(zip(sets, choice))
            vertex = allocation(mobius, [-x for x in world.points[0]])
            for member in vertex, world.points[0]:
                yield World.of(world.values, [member], mobius)


def _with_simpler_values(claim: Claim, world: World) -> Iterator[World]:
    names = [x.name for x in claim.names if x.kind != "event"]
    gambles = {name: [*map(Fraction, world.values[name])] for name in names}
    payoffs = [x for row in gambles.values() for x in row if x]
    if not payoffs:
        return
    scales: list[Fraction | int] = [
        lcm(*(x.denominator for x in payoffs)),
        1 / min(abs(x) for x in payoffs),
    ]
    scales += [top / max(abs(x) for x in payoffs) for top in (1, 2, 3, 5, 10)]
    changes: list[dict[str, Sequence[Fraction | int]]] = [
        {name: [round(x * scale) for x in row] for name, row in gambles.items()} for scale in scales
    ]
    for name, row in gambles.items():
        changes.append({name: [x - min(row) for x in row]})
        for k, x in enumerate(row):
            nearby: list[Fraction | int] = [0, 1, -1, int(x), int(x / 2), x.limit_denominator(6)]
            for y in (y for y in dict.fromkeys(nearby) if y != x):
                is_real = name in claim.names_of("real")
                changes.append({name: [y] * len(row) if is_real else [*row[:k], y, *row[k + 1 :]]})
    for change in changes:
        yield world.with_values({**world.values, **change})


def _rounded(weights: Sequence[int], total: int) -> list[int]:
    """Nearly the same proportions with this total, by largest remainders."""
    parts = [divmod(x * total, sum(weights)) for x in weights]
    missing = total - sum(whole for whole, _ in parts)
    raised = sorted(range(len(parts)), key=lambda k: -parts[k][1])[:missing]
    return [whole + 1 if k in raised else whole for k, (whole, _) in enumerate(parts)]
