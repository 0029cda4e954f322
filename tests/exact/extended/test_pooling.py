"""Opinion pooling, against equations (38) to (40) written out."""

import pickle
import random
from fractions import Fraction as F

import pytest

from exact import ExtendedProbability, InputError, LimitError, Space
from exact.extended import ByStatus, Pooling, pool, pooling_formula
from tests.extended_support import random_actual, random_prior
from tests.support import random_space

EVEN = ExtendedProbability(Space(["a", "b"]), ["1/2", "1/2"], "a")


@pytest.mark.parametrize("seed", range(15))
def test_against_the_recursions(seed):
    rng = random.Random(seed)
    space = random_space(rng)
    signed = ExtendedProbability(space, random_prior(rng, space), random_actual(rng, space))
    theirs, path = random_prior(rng, space), signed.trajectory(rng.choices(space.outcomes, k=3))
    weights = [[F(rng.randint(0, 6), 4) for _ in space] for _ in path]

    def step(masses, shares):
        return [e * x + (1 - e) * q for e, x, q in zip(shares, masses, theirs)]

    during, repeated = (
        Pooling.during(path, theirs, weights),
        Pooling.repeated(signed, theirs, weights, 3),
    )
    assert during == Pooling.during(path, theirs, lambda x, t: weights[t][space.index(x)])
    varying = constant = list(signed.masses)
    formula = pooling_formula(signed, theirs, weights[0])
    for time, state in enumerate(path):
        assert list(during[time]) == step(state.masses, weights[time])
        assert bool(during.verdicts()[time]) == (sum(map(abs, during[time])) == 1)
        assert list(repeated[time]) == varying
        assert list(pool(signed, theirs, weights[0], time)) == constant
        assert [x.subs("t", time) for x in formula] == constant
        varying, constant = step(varying, weights[time]), step(constant, weights[0])
    assert pickle.loads(pickle.dumps(during)) == during


@pytest.mark.parametrize(
    ("weights", "cause"),
    [(-1, "negative"), ({"a": 1}, "every outcome"), ([[1, 1]], "no row"), ([1], "2 values")],
)
def test_bad_weights(weights, cause):
    with pytest.raises(InputError, match=cause):
        Pooling.during(EVEN.trajectory(["b"]), [1, 0], weights)


def test_other_refusals():
    with pytest.raises(InputError, match="by status"):
        pool(EVEN.prior, [1, 0], ByStatus(1, 2))
    with pytest.raises(InputError, match="change with time"):
        pool(EVEN, [1, 0], [[1, 1]])
    with pytest.raises(LimitError, match="bits"):
        pool(EVEN, [1, 0], 3, steps=10**12)
    with pytest.raises(LimitError, match="steps"):
        Pooling.repeated(EVEN, [1, 0], 3, steps=10**12)
