"""Countable spaces and the geometric family, against sums, grids and SymPy's calculus."""

import pickle
import random
from fractions import Fraction as F
from math import inf

import pytest
import sympy

from exact import InputError, LimitError
from exact.extended import (
    NATURALS,
    CountableEvent,
    CountableExtendedProbability,
    CountablePrior,
    GeometricFamily,
)

p = sympy.Symbol("p")


def random_event(rng):
    event = CountableEvent.of(rng.sample(range(1, 6), rng.randint(0, 4)))
    return ~event if rng.random() < 0.4 else event


@pytest.mark.parametrize("seed", range(30))
def test_values_against_sums_of_masses(seed):
    rng = random.Random(seed)
    actual, event, other = (random_event(rng) for _ in range(3))
    for k in range(1, 8):
        assert (k in event & other) == (k in event and k in other)
        assert (k in event.union(other)) == (k in event or k in other) != (k in ~event & ~other)
    chance = F(rng.randint(1, 5), 5)
    masses = {k: chance * (1 - chance) ** (k - 1) for k in range(1, 6)}
    masses[6] = 1 - sum(masses.values())  # no event here splits the rest
    value = sum(x if k in actual else -x for k, x in masses.items() if k in event)
    signed = CountableExtendedProbability(CountablePrior.geometric(chance), actual)
    assert signed(event) == GeometricFamily(actual).expression(event).subs(p, chance) == value
    later = signed.observe(other)
    assert signed.distance_to_limit(other) == signed.lumped(5).distance(later.lumped(5))
    apart = CountableExtendedProbability(signed.prior, other)
    assert signed.distance(apart) == signed.lumped(5).distance(apart.lumped(5))


def test_far_tails_and_long_chains():
    signed = CountableExtendedProbability(CountablePrior(lambda n: F(1, n + 1)), range(1, 10**20))
    assert signed.total() == 1 - F(2, 10**20)
    state = CountableExtendedProbability(CountablePrior.geometric("1/2"), 1)
    for outcome in range(2, 5001):
        state = state.observe(outcome)
    assert pickle.loads(pickle.dumps(state)) == state
    assert state.distance_to_limit() == F(2, 2**5000)
    induced = CountableExtendedProbability(state.prior, CountableEvent.above(1)).induced()
    assert (induced(1), induced(2), induced(NATURALS)) == (0, F(1, 2), 1)


@pytest.mark.parametrize("seed", range(25))
def test_extremes_against_sympy(seed):
    rng = random.Random(seed)
    low, high = rng.choice([(F(0), F(1)), (F(1, 10), F(3, 5))])
    likelihood = [rng.randint(0, 4), rng.randint(1, 4), rng.randint(0, 4), rng.randint(0, 4)]
    gamble = [rng.randint(-2, 2) for _ in likelihood]
    weights = [x * (1 - p) ** k for k, x in enumerate(likelihood)]
    formula = sympy.cancel(sum(x * w for x, w in zip(gamble, weights)) / sum(weights))
    slope = sympy.Poly(sympy.numer(sympy.together(formula.diff(p))), p)
    turns = (
        [x.evalf(50) for x in slope.real_roots() if low < x < high] if slope.degree() > 0 else []
    )
    values = [sympy.N(formula.subs(p, x), 50) for x in (low, high, *turns)]
    posterior = GeometricFamily(range(1, 5), (low, high)).induced().posterior(likelihood)
    assert sympy.cancel(posterior.expression(gamble) - formula) == 0
    for found, value in (
        (posterior.infimum(gamble), min(values)),
        (posterior.supremum(gamble), max(values)),
    ):
        assert abs(sympy.N(found.value, 50) - value) < 1e-40
        assert abs(sympy.N(formula.subs(p, sympy.N(found.at, 50)), 50) - value) < 1e-40
        assert found.attained == (found.at != 0 and (found.at != 1 or likelihood[0] > 0))
        assert pickle.loads(pickle.dumps(found)) == found


def test_poles_and_constants():
    family = GeometricFamily(1)  # outcome 1, given everything, has the value p/(2p - 1)
    assert family.interval(1, NATURALS) == (-inf, inf)
    assert family.infimum(1, NATURALS).at == F(1, 2)
    assert GeometricFamily(1, ("1/2", 1)).interval(1, NATURALS) == (1, inf)
    assert GeometricFamily(1, (0, "1/2")).interval(1, NATURALS) == (-inf, 0)
    constant = GeometricFamily(2).induced().infimum([5])
    assert (constant.value, constant.attained) == (5, True) and 0 < constant.at < 1
    assert GeometricFamily(1, ("1/3", "1/3")).interval(2) == (F(-2, 9), F(-2, 9))


def test_bounds_on_the_hausdorff_distance():
    assert GeometricFamily(1, ("1/2", 1)).hausdorff_bounds() == (1, 1)
    assert GeometricFamily(1).hausdorff_bounds([2]) == (F(1, 4), F(1, 2))
    assert GeometricFamily([1, 2]).hausdorff_bounds([2]) == (0, 0)


@pytest.mark.parametrize(
    ("action", "cause"),
    [
        (lambda: GeometricFamily(1).observe("1/2"), "outside the space.*restart"),
        (lambda: GeometricFamily(0), "outside the space"),
        (lambda: GeometricFamily(1, (1, 0)), "range of p"),
        (lambda: GeometricFamily(1).member(0), "never holds 0"),
        (lambda: GeometricFamily(2, (1, 1)).induced(), "have no mass"),
        (lambda: GeometricFamily(NATURALS).induced(), "infinitely many"),
        (lambda: GeometricFamily(1).induced().posterior([0]), "no posterior"),
        (lambda: GeometricFamily(1).induced().posterior([-1]), "never negative"),
        (lambda: GeometricFamily(1, (0.5, 0.5)).lower(1, NATURALS), "value is zero"),
        (lambda: GeometricFamily(1).member(0.5)(1, NATURALS), "value is zero"),
        (lambda: GeometricFamily(5).member(0.5).lumped(2), "both actual and latent"),
        (lambda: CountablePrior(lambda n: 1 + n)(3), "tail rises"),
        (lambda: CountablePrior(lambda n: 0), "1 at n = 0"),
    ],
)
def test_bad_input(action, cause):
    with pytest.raises(InputError, match=cause):
        action()


def test_limits():
    with pytest.raises(LimitError, match="symbolic p"):
        GeometricFamily(1).lower(10**6)
    with pytest.raises(LimitError, match="bits"):
        CountablePrior.geometric("1/3")(10**12)


def test_a_gamble_is_not_read_as_the_event_of_its_keys_or_values():
    family = GeometricFamily(actual=[1, 2])
    for gamble in {2: 5}, family.induced().space.gamble([1, 2]):
        for ask in family.lower, family.member("1/2"):
            with pytest.raises(InputError, match="not a gamble"):
                ask(gamble)


def test_the_stated_number_of_species_is_within_reach():
    """The first species has the mass 1/(1 + q + … + q^99), which falls as q rises."""
    induced = GeometricFamily(range(1, 101)).induced()
    assert induced.interval({1: 1}) == (F(1, 100), 1)
    bound = induced.posterior(lambda k: k * k + 1).supremum({33: 1})
    assert bound.attained and not isinstance(bound.value, F)


def test_a_family_has_the_regular_rule_alone():
    """Given the first two outcomes, the first has the value 1/(2 - p)."""
    family = GeometricFamily(actual=[1, 2])
    assert family.interval(1, [1, 2], "regular") == (F(1, 2), 1)
    with pytest.raises(InputError, match="regular"):
        family.lower(1, [1, 2], "natural")
