"""Identities at given sizes: true ones, broken operators, and users' own."""

import pickle
import random
from fractions import Fraction as F
from itertools import product
from math import prod

import pytest
import sympy

from exact import InputError, LimitError, Polynomial, Space
from exact.exchangeability import (
    SymbolicGamble,
    count_multinomial,
    hypergeometric_mean,
    multinomial,
    operators,
    permute,
)
from proofs import Chances, verify
from proofs.identities import exchangeability as identities

COIN = Space(["H", "T"])
SIZES = {
    "representation": (3, 3),
    "multinomial_factorisation": (3, 3),
    "time_consistency": (3, 2, 4),
    "degree_elevation": (3, 2, 4),
    "frequency_moments": (3, 2, 4),
    "atom_sizes": (3, 3),
    "elevation_coefficient": (3,),
}
USES = {
    "permute": ["representation"],
    "on_sequences": ["representation", "time_consistency"],
    "hypergeometric_mean": ["representation", "multinomial_factorisation", "time_consistency"],
    "cylindrical_extension": ["time_consistency"],
    "lift": ["time_consistency", "degree_elevation"],
    "multinomial": ["multinomial_factorisation"],
    "count_multinomial": ["multinomial_factorisation", "degree_elevation", "frequency_moments"],
}


def run(name):
    return getattr(identities, name)(*SIZES[name])


@pytest.mark.parametrize("name", SIZES)
def test_the_identities_hold(name):
    assert run(name)


def swapped(gamble):
    first, *middle, last = gamble
    return SymbolicGamble(gamble.space, [last, *middle, first])


@pytest.mark.parametrize(("operator", "name"), [(x, y) for x in USES for y in USES[x]])
def test_an_operator_that_swaps_two_values_is_caught(monkeypatch, operator, name):
    sound = getattr(operators, operator)
    monkeypatch.setattr(operators, operator, lambda f, *more: sound(swapped(f), *more))
    found = run(name)
    assert found.status == "refuted" and found.sides[0] != found.sides[1]


@pytest.mark.parametrize(
    ("owner", "operator", "broken", "name"),
    [
        (operators, "_binomials", lambda drawn, most, one: [one] * (most + 1), "degree_elevation"),
        (operators, "ways", lambda u, m, choose: choose(u[0], m[0]), "elevation_coefficient"),
        (operators, "count_vector", lambda space, z: (3, 0, 0), "atom_sizes"),
        (identities, "atom_size", max, "atom_sizes"),
    ],
)
def test_wrong_counting_is_caught(monkeypatch, owner, operator, broken, name):
    monkeypatch.setattr(owner, operator, broken)
    assert run(name).status == "refuted"


def test_wrong_moments_fail_the_induction(monkeypatch):
    def of_poisson_counts(powers, draws, chances):
        return prod(sympy.bell(k, draws * x) for k, x in zip(powers, chances))

    monkeypatch.setattr(identities, "count_moment", of_poisson_counts)
    assert identities.moments_for_all_draws(2, 2).status == "refuted"


def test_moments_against_listed_sequences_and_the_bernstein_operator():
    theta, (heads, tails) = [F(1, 3), F(2, 3)], Polynomial.chances(COIN)
    listed = sum(
        prod(theta[x] for x in z) * z.count(0) ** 3 * z.count(1) for z in product([0, 1], repeat=5)
    )
    assert identities.count_moment([3, 1], 5, theta) == listed
    assert (heads**3 * tails).bernstein_approximation(5)(theta) == listed / 5**4


@pytest.mark.parametrize(
    "sides",
    [
        lambda f, theta: (multinomial(f, theta), multinomial(f * f, theta)),
        lambda f, theta: (multinomial(f, theta), multinomial(f, list(theta)[::-1])),
        lambda f, theta: (count_multinomial(hypergeometric_mean(f), theta), sum(f) / 4),
        lambda f, theta: (prod(theta) * (2 * theta["H"] - 1) * (3 * theta["T"] - 1), 0),
        lambda f, theta: (sum(theta), 0),
    ],
)
def test_a_witness_fails_on_ordinary_gambles(sides):
    found = verify(sides, f=COIN**2, theta=Chances(COIN))
    assert not found and sides(**found.witness) == found.sides
    assert found.sides[0] != found.sides[1]
    assert pickle.loads(pickle.dumps(found)) == found


@pytest.mark.parametrize("seed", range(40))
def test_random_polynomials_against_sympy(seed):
    rng = random.Random(seed)
    terms = [[rng.randint(-1, 1), *(rng.randint(0, 2) for _ in range(3))] for _ in range(3)]
    shift = rng.choice([0, 0, F(1, 3)])

    def sides(x, p):
        a, b = p
        left = sum(c * x**i * a**j * b**k for c, i, j, k in terms)
        return left, sum(c * x**i * (1 - b) ** j * (1 - a + shift) ** k for c, i, j, k in terms)

    x, a = sympy.symbols("x a")
    left, right = sides(x, [a, 1 - a])
    found = verify(sides, x=F, p=Chances(COIN))
    assert bool(found) == (sympy.expand(left - right) == 0)
    assert found or sides(**found.witness) == found.sides


def test_long_sums_keep_every_term():
    def sides(f, skipped=0):
        total = sum(x * x for x in f)
        return total + total * total - 1, sum(x * x * (total + 1) for x in f.values[skipped:]) - 1

    assert verify(sides, f=Space(range(70)))
    assert not verify(lambda f: sides(f, 1), f=Space(range(70)))


def test_unknowns_mix_with_gambles_and_numbers():
    bet = (COIN**2).gamble([1, "1/2", 0, 3])

    def sides(f, c):
        mixed = hypergeometric_mean(c * f + bet * c - bet / 3 + (bet - c))
        return mixed, c * hypergeometric_mean(f + bet) + F(2, 3) * hypergeometric_mean(bet) - c

    assert verify(sides, f=COIN**2, c=F)
    assert verify(lambda f: (hypergeometric_mean(permute(f, [1, 0]) - f), 0), f=COIN**2)
    assert verify(lambda x: (x * F(1, 10**5000), 0), x=F).residual.startswith("1/1000")


@pytest.mark.parametrize(
    ("sides", "cause"),
    [
        (lambda f: (max(f), f["H"]), "not compare"),
        (lambda f: (f["H"] if f["T"] else 0, f["H"]), "not compare"),
        (lambda f: f["H"] == f["T"], "as a pair"),
        (lambda f: (len(set(f)), 2), "not compare"),
        (lambda f: (f == f, True), "truth value"),
        (lambda f: (1 / f["H"], 1), "divisor"),
        (lambda f: (f["H"] / 0, 1), "zero"),
        (lambda f: (f["H"] ** -1, 1), "exponent"),
        (lambda f: (f["H"] * (1 / 3), 1), "1/3"),
        (lambda f: f, "two sides"),
        (lambda f: (f, [1, 2, 3]), "2 and 3 entries"),
        (lambda f: ([], []), "0 and 0 entries"),
        (lambda f: (f, (COIN**2).constant(1)), "space"),
        (lambda g: (g, g), "one argument for each unknown"),
        ("f == f", "expected a function"),
    ],
)
def test_bad_identities(sides, cause):
    with pytest.raises(InputError, match=cause):
        verify(sides, f=COIN)


def test_limits():
    with pytest.raises(InputError, match="ranges over"):
        verify(lambda f: (f, f), f=3)
    with pytest.raises(LimitError, match="10,000 values"):
        verify(lambda f: (f, f), f=COIN**100)
    with pytest.raises(LimitError, match="too many terms"):
        verify(lambda f: (sum(f) ** 8, 0), f=Space(range(200)))
    with pytest.raises(LimitError, match="permuted"):
        identities.representation(2, 30)
