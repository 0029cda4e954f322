"""A gamble that is mostly zero takes a short cut, which must agree with the linear program."""

from fractions import Fraction
from itertools import accumulate
from random import Random

import pytest

from exact import (
    BeliefFunction,
    ExtendedCredalSet,
    LowerPrevision,
    PariMutuel,
    PBox,
    Possibility,
    ProbabilityIntervals,
    Space,
)

SIZE = 60
SPACE = Space(range(SIZE))


def masses(chance, count=SIZE):
    weights = [chance.choice([0, 1, 2, 50]) for _ in range(count - 1)] + [1]
    return [Fraction(weight, sum(weights)) for weight in weights]


def p_box(chance):
    below = list(accumulate(masses(chance)))
    return PBox(SPACE, [0, *below[:-2], 1], below)


def possibility(chance):
    degrees = [Fraction(chance.randint(0, 9), 10) for _ in range(SIZE)]
    degrees[chance.randrange(5)] = 1
    return Possibility(SPACE, degrees)


def belief_function(chance):
    focal = {frozenset(chance.sample(range(8), chance.randint(1, 3))) for _ in range(6)}
    return BeliefFunction(SPACE, dict(zip(focal, masses(chance, len(focal)))))


def intervals(chance):
    return ProbabilityIntervals(SPACE, [mass / 2 for mass in masses(chance)], "1/2")


def pari_mutuel(chance):
    return PariMutuel(SPACE, masses(chance), "1/50")


@pytest.mark.parametrize("make", [p_box, possibility, belief_function, intervals, pari_mutuel])
@pytest.mark.parametrize("seed", range(4))
def test_a_sparse_gamble_has_the_bounds_of_the_linear_program(make, seed):
    chance = Random(seed)
    model = make(chance)
    program = LowerPrevision(SPACE, list(model.assessments))
    signs = [chance.choice([-1, 1]) for _ in range(SIZE)]
    signed = ExtendedCredalSet(model, [k for k in range(SIZE) if signs[k] == 1])
    for _ in range(15):
        support = chance.sample([*range(8), SIZE - 2, SIZE - 1], chance.randint(0, 7))
        gamble = SPACE.gamble({k: Fraction(chance.randint(-4, 6), 3) for k in support})
        assert model.interval(gamble) == program.interval(gamble)
        assert signed.interval(gamble) == program.interval(gamble * SPACE.gamble(signs))
