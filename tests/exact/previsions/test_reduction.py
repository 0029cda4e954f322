"""Desirability and conditioning on small models rich in zeros, against the slow method."""

import random
from fractions import Fraction
from itertools import combinations, pairwise, product

import pytest

from exact import (
    CredalSet,
    DesirableGambles,
    E,
    InputError,
    Lexicographic,
    LossError,
    LowerPrevision,
    P,
    RegularGambles,
    Space,
)
from tests import oracle
from tests.support import (
    bound,
    checked,
    random_assessment,
    random_event,
    random_gamble,
    random_space,
)

SEEDS = pytest.mark.parametrize("seed", range(150))
URN = Space(["red", "blue", "white"])
RED, BLUE, WHITE = URN.singletons()


def random_model(rng):
    space = random_space(rng)
    makers = [
        lambda: random_gamble(rng, space),
        lambda: (random_gamble(rng, space), random_event(rng, space)),
        lambda: random_assessment(rng, space, conditional=True),
        lambda: P(rng.choice(space.singletons())) <= 0,
    ]
    return DesirableGambles(space, [rng.choice(makers)() for _ in range(rng.randint(1, 3))])


def consistent_model(seed):
    rng = random.Random(seed)
    while not (model := random_model(rng)).avoids_partial_loss():
        pass
    return model, random_gamble(rng, model.space), random_event(rng, model.space), rng


@SEEDS
def test_loss(seed):
    model = random_model(random.Random(seed))
    pairs = oracle.pairs_of(model)
    assert bool(checked(model.avoids_sure_loss())) == oracle.avoids_sure_loss(pairs)
    assert bool(checked(model.avoids_partial_loss())) == oracle.avoids_partial_loss(pairs)
    if not model.avoids_partial_loss():
        everything = model.space.everything()
        for ask in model.lower, model.contains, model.condition, model.maximal_superset:
            with pytest.raises(LossError) as error:
                ask(everything)
            checked(error.value)


@SEEDS
def test_membership_and_conditional_bounds(seed):
    model, gamble, given, _ = consistent_model(seed)
    pairs = oracle.pairs_of(model)
    for candidate in gamble, *(item.pair().gamble for item in model.items):
        assert bool(checked(model.contains(candidate))) == oracle.is_desirable(pairs, [*candidate])
    assert bound(model, "lower", gamble, given) == oracle.lower(pairs, [*gamble], [*given])
    if (regular := oracle.lower(pairs, [*gamble], [*given], "regular")) is None:
        with pytest.raises(InputError, match="upper probability zero"):
            model.lower(gamble, given, "regular")
    else:
        assert bound(model, "lower", gamble, given, "regular") == regular


@SEEDS
def test_conditioning_as_a_model(seed):
    model, gamble, given, rng = consistent_model(seed)
    later, more = model.condition(given), random_event(rng, model.space)
    pairs = oracle.pairs_of(model)
    called_off = oracle.is_desirable(pairs, [*gamble * given]) or oracle.is_desirable([], [*gamble])
    assert bool(checked(later.contains(gamble))) == called_off
    value = oracle.lower(pairs, [*gamble], [*given])
    assert bound(later, "lower", gamble) == value
    assert min(p(gamble) for p in later.credal_set().vertices()) == value
    both = given & more
    twice = gamble.min(more) if both.is_empty() else oracle.lower(pairs, [*gamble], [*both])
    assert bound(later, "lower", gamble, more) == later.condition(more).lower(gamble) == twice
    assert later.condition(more).credal_set().lower(gamble) == twice
    strict, plain, almost = map(checked, vars(later.classify(gamble)).values())
    assert bool(strict) <= bool(plain) <= bool(almost) == (value >= 0)


@SEEDS
def test_the_strict_and_the_regular_set(seed):
    model, gamble, given, _ = consistent_model(seed)
    credal = model.credal_set()
    strict, regular = DesirableGambles.strict(credal), RegularGambles(credal)
    assert strict.credal_set() == regular.credal_set() == credal
    means = [p(gamble) for p in credal.vertices()]
    positive = oracle.is_desirable([], [*gamble])
    assert bool(checked(strict.contains(gamble))) == (positive or min(means) > 0)
    assert bool(checked(regular.contains(gamble))) == (positive or min(means) >= 0 < max(means))
    bayes = [p(gamble, given) for p in credal.vertices() if p(given)]
    value = bound(regular, "lower", gamble, given)
    assert value == min(bayes, default=gamble.min(given))
    nudge = Fraction(1, 10**9)
    assert (gamble - value + nudge) * given in regular
    assert (gamble - value - nudge) * given not in regular


@SEEDS
def test_maximal_supersets(seed):
    model, gamble, given, _ = consistent_model(seed)
    if gamble in model:
        with pytest.raises(InputError, match="every superset"):
            model.maximal_superset(excluding=gamble)
    maximal = model.maximal_superset(None if gamble in model else gamble)
    assert bool(checked(maximal.contains(gamble))) == (gamble in model)
    assert gamble.is_zero() or (gamble in maximal) != (-gamble in maximal)
    for X, B in (item.pair() for item in model.items):
        assert X + B / 10**9 in maximal
    value = bound(maximal, "lower", gamble, given)
    assert value == bound(maximal, "upper", gamble, given) >= model.lower(gamble, given)
    assert (gamble - value + Fraction(1, 10**9)) * given in maximal.condition(given)
    assert sum(layer.support() for layer in maximal.layers) == model.space.everything()


@SEEDS
def test_correction_of_conditional_bounds(seed):
    rng = random.Random(seed)
    space = random_space(rng)
    model = LowerPrevision(space, [random_assessment(rng, space, True) for _ in range(3)])
    if checked(model.avoids_partial_loss()):
        corrected = model.natural_extension()
        assert checked(corrected.is_coherent())
        assert bool(checked(model.is_coherent())) == (corrected == model)
        gamble, given = random_gamble(rng, space), random_event(rng, space)
        assert corrected.lower(gamble, given) == model.lower(gamble, given)


def test_a_plain_gamble_is_not_a_loss():
    """The printed algorithm calls every model with a plain gamble inconsistent."""
    assert DesirableGambles(Space(["a"]), [[1]]).avoids_partial_loss()


def test_conditioning_on_a_likelihood():
    """Weights act as an event on a finer space does."""
    model = LowerPrevision(URN, [P(RED).between("1/5", "1/2"), P(BLUE) >= P(WHITE)])
    likelihood = URN.gamble(["1/2", "1/3", 0])
    posterior = model.inference.condition(likelihood).extend(RED * likelihood)
    vertices = model.credal_set().vertices()
    assert posterior.value == min(p(RED * likelihood) / p(likelihood) for p in vertices)


def test_many_layers_of_zeros():
    space = Space(range(12))
    tails = [space.event(range(k, 12)) for k in range(0, 12, 2)]
    nested = [P(inner, outer) <= 0 for outer, inner in pairwise(tails)]
    model = LowerPrevision(space, [*nested, P(space.event([10]), tails[-1]) >= "1/3"])
    assert len(checked(model.avoids_partial_loss()).witness) == 6
    assert bound(model, "upper", space.event([11]), tails[-1]) == Fraction(2, 3)


def test_dilation_of_two_fair_coins():
    coins = Space(["H", "T"]) ** 2
    first, second = coins.where(X1="H"), coins.where(X2="H")
    fair = [P(first) == "1/2", P(second) == "1/2"]
    verdict = checked(LowerPrevision(coins, fair).dilates(second, [first, ~first]))
    assert verdict
    assert verdict.witness == {None: (0.5, 0.5), first: (0, 1), ~first: (0, 1)}
    independent = LowerPrevision(coins, [*fair, P(first & second) == "1/4"])
    assert not checked(independent.dilates(second, [first, ~first]))
    for cells in [], [first], [first, second], [first, ~first, coins.everything()]:
        with pytest.raises(InputError, match="exactly once"):
            independent.dilates(second, cells)


def test_two_maximal_sets_share_a_fair_coin():
    coin = Space(["heads", "tails"])
    first, second = (Lexicographic(coin, [[1, 1], tie]) for tie in ([1, 0], [0, 1]))
    assert first.layers == second.layers
    assert [1, -1] in first and [-1, 1] in second
    assert second != first == Lexicographic(coin, [[3, 3], [6, 6], [1, -1]])


@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        (lambda: LowerPrevision(URN).lower(RED, given=[]), "empty event"),
        (lambda: E(RED, given=RED & BLUE), "empty event"),
        (lambda: LowerPrevision(URN).lower(RED, rule="regulr"), "did you mean 'regular'"),
        (lambda: DesirableGambles(URN, [Space(["a"]).gamble([1])]), "another space"),
        (lambda: DesirableGambles(URN, RED), "expected a list"),
        (lambda: DesirableGambles(URN, [(RED, RED - BLUE)]), "expected an event"),
        (lambda: Lexicographic(URN, [[1, 0, 0], [5, -1, 1]]), "must be positive"),
        (lambda: CredalSet(URN, [P(RED) == 0]).condition(RED, "regular"), "probability zero"),
    ],
)
def test_bad_input(mistake, cause):
    with pytest.raises(InputError, match=cause):
        mistake()


def test_two_orders_are_equal_exactly_if_they_accept_the_same_gambles():
    rng, space = random.Random(5), Space(["a", "b", "c"])
    gambles = [space.gamble(list(values)) for values in product(range(-3, 4), repeat=3)]

    def order():
        later = [[rng.randint(-1, 1) for _ in space] for _ in range(rng.randint(0, 2))]
        return Lexicographic(space, [[rng.randint(1, 2)] * 3, *later])

    orders = [(x, [f in x for f in gambles]) for x in (order() for _ in range(30))]
    answers = {(x == y, mine == theirs) for (x, mine), (y, theirs) in combinations(orders, 2)}
    assert answers == {(True, True), (False, False)}
