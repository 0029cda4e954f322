"""Seeded families of assessments. An assessment is a list of integers and its lower bound."""

import random
from collections.abc import Sequence
from fractions import Fraction
from operator import mul

Assessments = list[tuple[list[int], Fraction]]


def random_weights(rng: random.Random, outcomes: int, count: int = 8) -> list[list[int]]:
    """Unnormalised mass functions."""
    return [[rng.randint(1, 99) for _ in range(outcomes)] for _ in range(count)]


def price(gamble: Sequence[int], weights: Sequence[Sequence[int]], unit: int = 100) -> Fraction:
    """One unit below the lowest expectation, rounded down to a whole number of units."""
    return Fraction(min(unit * sum(map(mul, gamble, w)) // sum(w) for w in weights) - 1, unit)


def dense(outcomes: int, count: int, seed: int, low: int = -99, high: int = 99) -> Assessments:
    rng = random.Random(seed)
    weights = random_weights(rng, outcomes)
    gambles = [[rng.randint(low, high) for _ in range(outcomes)] for _ in range(count)]
    return [(gamble, price(gamble, weights)) for gamble in gambles]


def events(outcomes: int, count: int, seed: int) -> Assessments:
    return dense(outcomes, count, seed, low=0, high=1)


def intervals(outcomes: int, seed: int) -> Assessments:
    weights = random_weights(random.Random(seed), outcomes)
    gambles = [[s * (i == j) for j in range(outcomes)] for i in range(outcomes) for s in (1, -1)]
    return [(gamble, price(gamble, weights)) for gamble in gambles]


def query(outcomes: int, seed: int) -> list[int]:
    rng = random.Random(f"query {seed}")
    return [rng.randint(-99, 99) for _ in range(outcomes)]
