import pickle
import random
from fractions import Fraction
from itertools import product
from math import prod

import pytest

from exact import CredalSet, E, InputError, LimitError, LossError, LowerPrevision, P, Space
from exact.capacities import (
    Precise,
    ProbabilityIntervals,
    Vacuous,
    independent_natural_extension,
    marginal_extension,
    strong_product,
    unknown_dependence,
)
from tests.support import bound, checked, points, random_assessment, random_event, random_gamble

COIN = Space(["H", "T"])
PRODUCTS = [unknown_dependence, independent_natural_extension, strong_product]


def random_model(rng, size, conditional=False):
    space = Space(list("abc"[:size]))
    while True:
        stated = [random_assessment(rng, space, conditional) for _ in range(2)]
        if (model := LowerPrevision(space, stated)).avoids_partial_loss():
            return model


def random_marginals(rng, conditional=False):
    sizes = rng.choice([(2, 3), (3, 2), (2, 1, 2), (2, 2, 2), (3,)])
    return {name: random_model(rng, size, conditional) for name, size in zip("XYZ", sizes)}


@pytest.mark.parametrize(
    ("join", "low", "high"), list(zip(PRODUCTS, ["0", "5/11", "1/2"], ["1", "5/9", "13/25"]))
)
def test_two_coins_agree(join, low, high):
    heads = COIN.event("H")
    for coin in (
        LowerPrevision(COIN, [P(heads).between("2/5", "1/2")]),
        CredalSet.from_vertices(COIN, [["2/5", "3/5"], ["1/2", "1/2"]]),
    ):
        both = join(first=coin, second=coin)
        agree = both.space.event(lambda outcome: outcome[0] == outcome[1])
        assert bound(both, "lower", agree) == Fraction(low)
        assert bound(both, "upper", agree) == Fraction(high)
        assert pickle.loads(pickle.dumps(both)) == both


@pytest.mark.parametrize("seed", range(12))
def test_the_products_are_nested_and_keep_the_marginals(seed):
    rng = random.Random(seed)
    marginals = random_marginals(rng, conditional=seed % 2)
    joints = [join(marginals) for join in PRODUCTS]
    space = joints[0].space
    gamble = random_gamble(rng, space, 5)
    lows = [bound(joint, "lower", gamble) for joint in joints]
    assert lows == sorted(lows)
    for name, marginal in marginals.items():
        own = random_gamble(rng, marginal.space, 5)
        assert {joint.upper(space.extend(own, name)) for joint in joints} == {marginal.upper(own)}


@pytest.mark.parametrize("seed", range(12))
def test_products_by_their_definitions(seed):
    rng = random.Random(seed)
    marginals = random_marginals(rng)
    strong = strong_product(marginals)
    space, vertices = strong.space, [m.credal_set().vertices() for m in marginals.values()]
    members = [list(map(prod, product(*factors))) for factors in product(*vertices)]
    hull = CredalSet.from_vertices(space, members)
    assert points(strong.vertices()) == points(hull.vertices())
    gamble, given = random_gamble(rng, space, 5), random_event(rng, space)
    assert bound(strong, "upper", gamble) == hull.upper(gamble)
    assert bound(strong, "lower", gamble, given) == hull.lower(gamble, given)

    stated = []
    for name, marginal in marginals.items():
        others = space.subspace([other for other in marginals if other != name])
        for values, side in product(others, marginal.items):
            cell = space.where(dict(zip(others.variables, values)))
            stated.append(
                E(side.sign * space.extend(side.gamble, name), cell) >= side.sign * side.price
            )
    assert independent_natural_extension(marginals) == LowerPrevision(space, stated)


@pytest.mark.parametrize("seed", range(8))
def test_marginal_extension_is_the_natural_extension_of_its_parts(seed):
    rng = random.Random(seed)
    first = random_model(rng, 2, True)
    second = {x: random_model(rng, 3, True) for x in first.space}
    joint = marginal_extension(X=first, Y=second, Z=lambda past: random_model(rng, 2))
    space, gamble = joint.space, random_gamble(rng, joint.space, 5)
    plain = LowerPrevision(space, joint.assessments)
    assert bound(joint, "lower", gamble) == plain.lower(gamble) == joint.lower_each([gamble])[0]
    assert checked(joint.avoids_partial_loss())
    for x, model in second.items():
        own = random_gamble(rng, model.space, 5)
        assert bound(joint, "upper", space.extend(own, "Y"), space.where(X=x)) == model.upper(own)
    assert pickle.loads(pickle.dumps(joint)) == plain


@pytest.mark.parametrize("join", [*PRODUCTS, marginal_extension])
def test_bad_marginals(join):
    fair = Precise(COIN, ["1/2", "1/2"])
    with pytest.raises(InputError, match="name each variable"):
        join([fair, fair])
    with pytest.raises(InputError, match="'second' needs a model"):
        join(first=fair, second=["1/2", "1/2"])
    with pytest.raises(InputError, match="given twice"):
        join({"first": fair}, first=fair)
    with pytest.raises(LossError):
        join(first=fair, second=ProbabilityIntervals(COIN, "3/5"))
    with pytest.raises(LimitError):
        join({f"X{k}": fair for k in range(40)})


def test_bad_conditional_models():
    with pytest.raises(InputError, match="no value for T"):
        marginal_extension(X=Vacuous(COIN), Y={"H": Vacuous(COIN)})
    with pytest.raises(InputError, match="not all on one space"):
        marginal_extension(X=Vacuous(COIN), Y={"H": Vacuous(COIN), "T": Vacuous(Space([1]))})
