"""Extended probabilities: queries beside the ordinary ones beneath them, and long discoveries."""

import random
from collections import deque
from collections.abc import Iterator
from fractions import Fraction
from functools import partial

from benchmarks import families
from benchmarks.harness import Case, Timed, measure
from exact import CredalSet, E, ExtendedCredalSet, ExtendedProbability, Space
from exact.extended import GeometricFamily

QUERIES = 20
WITHIN_A_FIFTH = 1 / 1.2


def cases(seed: int) -> Iterator[Case]:
    for outcomes, count in ((5, 5), (20, 20), (100, 50)):
        space, rows = Space(range(outcomes)), families.dense(outcomes, count, seed)
        assessments = [E(space.gamble(gamble)) >= price for gamble, price in rows]
        build = partial(CredalSet, space, assessments)
        yield from _queries(f"dense {outcomes}×{count}", space, build, seed)
    for outcomes, count in ((10, 3), (1000, 8)):
        space = Space(range(outcomes))
        weights = families.random_weights(random.Random(seed), outcomes, count)
        priors = [space.gamble(w) / sum(w) for w in weights]
        build = partial(CredalSet.from_vertices, space, priors)
        yield from _queries(f"{count} priors on {outcomes}", space, build, seed)
    for name, task in (("trajectory", _trajectory), ("chain of observations", _chain)):
        small, large = (partial(task, *_urn(size, seed)) for size in (10_000, 100_000))
        yield Case(f"{name}, 10,000", small)
        yield Case(
            f"{name}, 100,000",
            large,
            {"ten times a tenth": partial(_tenfold, small)},
            target=2 / 3,
            note="1× is linear",
        )
    for size in (10, 100, 10_000):
        yield _first_queries(size, seed)
    for species in (10, 100):
        yield Case(f"posterior bound, {species} species", partial(_posterior, species))


def _queries(name, space, build, seed) -> Iterator[Case]:
    """Queries with and without updates, beside the same signed gambles asked of the priors."""
    gambles = [space.gamble(families.query(space.size, seed + k)) for k in range(QUERIES)]
    seen = random.Random(seed).choices(space.outcomes, k=QUERIES)
    path = ExtendedCredalSet(build(), 0).trajectory(seen)
    signed = [gamble * state.signs for gamble, state in zip(gambles, path[1:])]
    last = [gamble * path.limit.signs for gamble in gambles]

    def at_the_limit():
        return list(map(ExtendedCredalSet(build(), path.limit.actual).lower, gambles))

    def updating():
        state = ExtendedCredalSet(build(), 0)
        return [(state := state.observe(x)).lower(gamble) for x, gamble in zip(seen, gambles)]

    def ordinary(asked):
        return list(map(build().lower, asked))

    for title, ours, asked in (
        ("queries", at_the_limit, last),
        ("updates and queries", updating, signed),
    ):
        peers = {"ordinary queries": partial(ordinary, asked)}
        yield Case(f"{QUERIES} {title}, {name}", ours, peers, WITHIN_A_FIFTH)


def _first_queries(size: int, seed: int) -> Case:
    """Each state of one extended probability is asked once, in turn."""
    prior, seen = _urn(size, seed)
    path = ExtendedProbability(space := Space(range(size)), prior, 0).trajectory(seen[:QUERIES])
    asked = [(x, space.gamble(families.query(size, seed + k))) for k, x in enumerate(path)]
    signed = [(state.prior, gamble * state.signs) for state, gamble in asked]

    def values(pairs):
        return [model(gamble) for model, gamble in pairs]

    name = f"first queries after updates, one prior on {size:,}"
    peers = {"ordinary queries": partial(values, signed)}
    return Case(name, partial(values, asked), peers, WITHIN_A_FIFTH)


def _urn(size: int, seed: int) -> tuple[list[Fraction], list[int]]:
    rng = random.Random(seed)
    weights = families.random_weights(rng, size, 1)[0]
    total = sum(weights)
    return [Fraction(weight, total) for weight in weights], rng.sample(range(size), size)


def _trajectory(prior, seen):
    path = ExtendedProbability(Space(range(len(prior))), prior, 0).trajectory(seen)
    return deque(zip(path.totals, path.distances), maxlen=1), path[-1].total()


def _chain(prior, seen):
    state = ExtendedProbability(Space(range(len(prior))), prior, 0)
    return [(state := state.observe(outcome)).total() for outcome in seen][-1]


def _tenfold(task) -> Timed:
    """A full discovery ends at the total 1 whatever its size, so the answers must agree."""
    run = measure(task)
    return Timed(run.answer, 10 * run.seconds)


def _posterior(species: int):
    family = GeometricFamily(range(1, species + 1)).induced().posterior(lambda k: k * k + 1)
    return family.upper({species // 3: 1})
