"""The operators against their definitions, by listing sequences and permutations."""

import random
from fractions import Fraction
from itertools import permutations
from math import comb

import pytest
import sympy
from flint import fmpq_mpoly_ctx

from exact import InputError, Space
from exact.exchangeability import (
    SymbolicGamble,
    atom,
    atom_size,
    count_multinomial,
    count_vector,
    cylindrical_extension,
    hypergeometric_mean,
    lift,
    marginalise,
    multinomial,
    on_sequences,
    permute,
)
from exact.exchangeability.draws import lifted
from tests.support import random_gamble

COIN, DIE = Space(["H", "T"]), Space(["a", "b", "c"])


@pytest.mark.parametrize("seed", range(12))
def test_the_mean_over_an_atom_is_the_mean_over_permutations(seed):
    rng = random.Random(seed)
    categories, length = rng.choice([COIN, DIE]), rng.randint(1, 4)
    f = random_gamble(rng, categories**length, 9) / 7
    orders = list(permutations(range(length)))
    for order in orders:
        assert all(x == f[tuple(z[k] for k in order)] for z, x in permute(f, order).items())
    mean = hypergeometric_mean(f)
    assert on_sequences(mean) == sum(permute(f, order) for order in orders) / len(orders)
    assert lift(mean, length + 2) == hypergeometric_mean(cylindrical_extension(f, length + 2))
    for z in f.space:
        counts = count_vector(categories, z)
        assert set(atom(categories, counts).outcomes) == set(permutations(z))
        assert atom_size(counts) == len(set(permutations(z)))


def test_marginalising_is_the_transpose_of_lifting():
    rng = random.Random(0)
    h = random_gamble(rng, DIE.counts(2), 9)
    weights = [rng.randint(0, 3) for _ in DIE.counts(5)]
    masses = DIE.counts(5).mass_function([Fraction(x, sum(weights)) for x in weights])
    assert marginalise(masses, 2)(h) == masses(lift(h, 5))


@pytest.mark.parametrize("library", ["flint", "sympy"])
def test_identities_hold_for_indeterminates(library):
    if library == "flint":
        unknowns, plain = fmpq_mpoly_ctx.get(("x", 29)).gens(), lambda x: x
    else:
        unknowns, plain = sympy.symbols("x:29"), sympy.expand
    f, (p, q) = SymbolicGamble(DIE**3, unknowns[:27]), unknowns[27:]
    theta, mean = (p, q, 1 - p - q), hypergeometric_mean(f)
    assert plain(multinomial(f, theta) - count_multinomial(lift(mean, 4), theta)) == 0
    longer = hypergeometric_mean(permute(cylindrical_extension(f, 5), [4, 2, 0, 1, 3]))
    assert all(plain(x - y) == 0 for x, y in zip(longer, lift(mean, 5)))
    g = (DIE**3).gamble(range(27)) / 2
    mixed = (
        hypergeometric_mean(1 - (g - 2 * f) / 3)
        + hypergeometric_mean(g) / 3
        - mean * Fraction(2, 3)
    )
    assert all(plain(x - 1) == 0 for x in mixed)
    assert plain(mean[2, 1, 0] - (unknowns[1] + unknowns[3] + unknowns[9]) / 3) == 0


@pytest.mark.parametrize(
    ("parts", "own", "length", "size"),
    [
        (3, 3, 40, 99),  # doubles
        (2, 4, 900, 10**7),  # machine integers
        (2, 4, 900, 10**30),  # long values
        (2, 20, 400, 9),  # long binomials
        (2, 30, 90, 9),
        (5, 2, 9, 9),
        (3, 34, 38, 9),  # FLINT
    ],
)
def test_the_quick_routes_are_the_lift(parts, own, length, size):
    rng, counts = random.Random(0), Space(range(parts)).counts(own)
    h = counts.gamble([rng.choice([size, rng.randint(-size, size)]) for _ in counts]) / 7
    assert lifted(h, length) == lift(h, length)


def test_a_sparse_gamble_on_many_variables_is_never_listed():
    mixed = (COIN**100).event([("H", "T") * 50])
    mean = hypergeometric_mean(1 - mixed)
    assert mean[50, 50] == 1 - Fraction(1, comb(100, 50)) and mean[49, 51] == 1


def test_bad_input():
    f = (COIN**2).gamble([1, 2, 3, 4])
    for attempt in (
        lambda: permute(f, [0, 0]),
        lambda: cylindrical_extension(f, 1),
        lambda: lift(f, 3),
        lambda: hypergeometric_mean(hypergeometric_mean(f)),
        lambda: multinomial(f, [1]),
        lambda: SymbolicGamble(COIN, [1]),
        lambda: hypergeometric_mean(Space.product(x=COIN, y=DIE).constant(1)),
    ):
        with pytest.raises(InputError):
            attempt()


def test_a_lift_of_long_numbers_gives_the_hypergeometric_means():
    coin, own, length = Space(["H", "T"]), 600, 1300
    values = {(300, 300): Fraction(2, 3), (301, 299): Fraction(-5, 7)}
    lifted = lift(coin.counts(own).gamble(values), length)
    for heads in 0, 300, 301, 650, 1000, 1001, 1002:
        tails = length - heads
        total = sum(x * comb(heads, h) * comb(tails, t) for (h, t), x in values.items())
        assert lifted[heads, tails] == total / comb(length, own)
