"""All events, the Möbius transform, closed forms, and the long counts of extreme models."""

import random
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial
from itertools import accumulate
from typing import Any

from benchmarks import families, peers
from benchmarks.families import Assessments
from benchmarks.harness import Case
from benchmarks.peers import CDD, QSOPT
from benchmarks.topics.previsions import model
from exact import (
    BeliefFunction,
    LinearVacuous,
    PariMutuel,
    PBox,
    Possibility,
    ProbabilityIntervals,
    SetFunction,
    Space,
)
from tests.exact.capacities.test_extremes import COUNTS, LONG, counted


def all_events(family: str, assessments: Assessments, target: float) -> Case:
    size = len(assessments[0][0])
    events = [[mask >> i & 1 for i in range(size)] for mask in range(1 << size)]
    peer = partial(peers.cdd_minima, peers.credal_program(size, assessments), events)
    return Case(
        f"all events of {family} {size}×{len(assessments)}",
        lambda: model(size, assessments)[1].lower_probability(),
        peers.if_installed(CDD, peer),
        target,
        agree=lambda ours, theirs: ours == SetFunction(ours.space, theirs),
        note="one LP an event",
    )


def mobius(size: int, seed: int) -> Case:
    rng, space = random.Random(seed), Space(range(size))
    table = [rng.randrange(10**6) for _ in range(1 << size)]
    return Case(f"Möbius transform on {size}", lambda: SetFunction(space, table).mobius())


def standard_models(size: int, seed: int) -> dict[str, Callable[[Space], Any]]:
    rng = random.Random(seed)
    (weights,) = families.random_weights(rng, size, 1)
    total = sum(weights)
    masses = [Fraction(weight, total) for weight in weights]
    lows, highs = [p / 2 for p in masses], [2 * p for p in masses]
    below = list(accumulate(masses))
    degrees = [Fraction(k, size) for k in rng.sample(range(1, size + 1), size)]
    focal = {(k, (k + 1) % size, (k + 7) % size): p for k, p in enumerate(masses)}
    return {
        "linear-vacuous": lambda space: LinearVacuous(space, masses, "1/10"),
        "pari-mutuel": lambda space: PariMutuel(space, masses, "1/10"),
        "intervals": lambda space: ProbabilityIntervals(space, lows, highs),
        "p-box": lambda space: PBox(space, [0] * 3 + below[:-4] + [1], below[3:] + [1] * 3),
        "possibility": lambda space: Possibility(space, degrees),
        "belief function": lambda space: BeliefFunction(space, focal),
    }


def certified(make: Callable[[Space], Any], gamble: list[int], given: Any = None) -> Fraction:
    value: Fraction = make(Space(range(len(gamble)))).certify_lower(gamble, given).value
    return value


def closed_forms(size: int, seed: int) -> Iterator[Case]:
    gamble = families.query(size, seed)
    for name, make in standard_models(size, seed).items():
        ours = partial(certified, make, gamble)
        if size <= 1000 and name != "belief function":
            bounds = make(Space(range(size))).items
            stated = [((b.sign * b.gamble).numerators, b.sign * b.price) for b in bounds]
            others = peers.minimum_by([QSOPT], peers.credal_program(size, stated), gamble)
            yield Case(f"{name} on {size}", ours, others, 2)
        elif size > 1000:
            given = [k for k in range(size) if k % 5]
            yield Case(f"{name} on {size}", ours, note="built and certified")
            yield Case(f"{name} on {size}, conditional", partial(ours, given))


def count(name: str) -> int:
    if (found := len(counted(COUNTS[name]))) != COUNTS[name]["count"]:
        raise SystemExit(f"{name}: we count {found}, and the source {COUNTS[name]['count']}")
    return found


def cases(seed: int) -> Iterator[Case]:
    for size, target in (7, 10), (12, 20):
        yield all_events("dense", families.dense(size, 2 * size, seed), target)
        yield all_events("events", families.events(size, 2 * size, seed), target)
        yield all_events("intervals", families.intervals(size, seed), target)
    yield from (mobius(size, seed) for size in (12, 16, 20))
    for size in (200, 10_000, 100_000):
        yield from closed_forms(size, seed)
    for name in ["coherent-4", *LONG]:
        yield Case(f"extremes {name}", partial(count, name), note=f"{COUNTS[name]['count']:,}")
