"""One conditional query on a cold model, against the same reduction on bare cdd.gmp."""

import random
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import partial

from benchmarks import families, peers
from benchmarks.harness import Case
from exact import E, LowerPrevision, Space

Conditional = tuple[list[int], list[int], Fraction]  # a gamble, an indicator, a lower bound


def layered(outcomes: int, count: int, layers: int, seed: int) -> list[Conditional]:
    """Blocks of outcomes, each of probability zero beside the one before it. A dense gamble is
    assessed given a random half of the outcomes from some block on."""
    rng, width = random.Random(seed), outcomes // layers
    weights = families.random_weights(rng, outcomes)
    tails = [[int(i >= k * width) for i in range(outcomes)] for k in range(layers)]
    assessments = [([-x for x in tails[k]], tails[k - 1], Fraction(0)) for k in range(1, layers)]
    while len(assessments) < count:
        k = rng.randrange(layers)
        given = [x * rng.randint(0, 1) for x in tails[k]]
        given[k * width] = 1
        end = (k + 1) * width if k + 1 < layers else outcomes
        seen = [[x * given[i] * (i < end) for i, x in enumerate(w)] for w in weights]
        gamble = [rng.randint(-99, 99) for _ in range(outcomes)]
        assessments.append((gamble, given, families.price(gamble, seen)))
    return assessments


def ours(assessments: list[Conditional], query: list[int], given: list[int] | None) -> Fraction:
    space = Space(range(len(query)))
    terms = [E(space.gamble(f), space.gamble(event)) >= price for f, event, price in assessments]
    return LowerPrevision(space, terms).lower(query, given and space.gamble(given))


def cdd_reduce(pairs: Sequence[tuple[list[int], list[int]]], outcomes: Sequence[int]) -> list[int]:
    import cdd.gmp

    usable = list(range(len(pairs)))
    while count := len(usable):
        unit = [[int(i == j) for j in range(2 * count)] for i in range(2 * count)]
        rows = [[0, *row] for row in unit] + [[1, *(-x for x in row)] for row in unit[count:]]
        for w in outcomes:
            gains = [pairs[i][0][w] for i in usable]
            rows.append(
                [0, *(-x for x in gains), *(-x - pairs[i][1][w] for x, i in zip(gains, usable))]
            )
        objective = [0] * (count + 1) + [1] * count
        program = cdd.gmp.linprog_from_array([*rows, objective], cdd.LPObjType.MAX)
        cdd.gmp.linprog_solve(program)
        kept = [i for i, bonus in zip(usable, program.primal_solution[count:]) if bonus]
        if kept == usable:
            break
        usable = kept
    return usable


def cdd_lower(
    assessments: list[Conditional], query: list[int], given: list[int]
) -> Fraction | None:
    pairs = [
        ([(x * c.denominator - c.numerator) * b for x, b in zip(f, B)], B)
        for f, B, c in assessments
    ]
    if cdd_reduce(pairs, range(len(query))):
        return None
    usable = cdd_reduce(pairs, [w for w, inside in enumerate(given) if not inside])
    rows = [given, *(pairs[i][0] for i in usable)]
    program = peers.Program(rows, [1] + [0] * len(usable), len(query), equalities={0})
    return peers.cdd_minimum(program, [x * b for x, b in zip(query, given)])


def cases(seed: int) -> Iterator[Case]:
    for size, layers, target in (
        (6, 2, None),
        (24, 3, 2),
        (64, 1, 100),
        (64, 2, 100),
        (64, 4, 100),
        (64, 8, 100),
    ):
        assessments, query = layered(size, size, layers, seed), families.query(size, seed)
        deepest = size - size // layers
        given = [int(i >= deepest and i % 8 != 7) for i in range(size)]
        zeros = "positive" if layers == 1 else f"{layers} layers"
        peer = peers.if_installed(peers.CDD, partial(cdd_lower, assessments, query, given))
        yield Case(
            f"conditional {size}×{size}, {zeros}",
            partial(ours, assessments, query, given),
            peer,
            target,
        )
    query, given = families.query(64, seed), [int(i % 8 != 7) for i in range(64)]
    plain = [(f, [1] * 64, price) for f, price in families.dense(64, 64, seed)]
    for name, assessments in ("conditional", layered(64, 64, 1, seed)), ("dense", plain):
        yield Case(
            f"{name} 64×64, positive, beside no condition",
            partial(ours, assessments, query, given),
            {"our unconditional query": partial(ours, assessments, query, None)},
            target=1 / 3,
            agree=lambda *_: True,  # two different questions
        )
