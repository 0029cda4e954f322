"""The statements of Caprio and Mukherjee's paper that fail as printed; see docs/errata.md."""

from fractions import Fraction as F

import pytest
from sympy import sqrt

from exact import ExtendedCredalSet, ExtendedProbability, InputError, Space
from exact.extended import (
    NATURALS,
    CountableEvent,
    CountablePrior,
    ExtendedSetFunction,
    GeometricFamily,
    SignedMasses,
    pool,
)
from tests.support import checked

TWO, THREE = Space(["a", "b"]), Space(["a", "b", "c"])
a, b = TWO.singletons()
BOTH, HALF = TWO.everything(), F(1, 2)
EVEN = ExtendedProbability(TWO, [HALF, HALF], actual=a)
SET_10 = ExtendedCredalSet.from_masses(THREE, [[0, 0, -1], [HALF, -HALF, 0]])
SET_12 = ExtendedCredalSet.from_masses(TWO, [[0, -1], [HALF, -HALF]])


def test_e1_only_the_finest_partition_sums_to_one():
    assert (abs(EVEN(BOTH)), abs(EVEN(a)) + abs(EVEN(b))) == (0, 1)


def test_e2_a_conditional_value_leaves_the_range():
    assert ExtendedProbability.from_masses(TWO, ["2/3", "-1/3"])(a, given=BOTH) == 2


def test_e3_the_printed_reading_has_a_dutch_book():
    book = checked(EVEN.is_coherent("printed")).witness
    assert book.bets == ((BOTH, -1, 0),) and list(book.payoff()) == [-1, -1]
    assert checked(EVEN.is_coherent()) and checked(EVEN.is_coherent("bettable"))
    assert checked(EVEN.avoids_sure_loss("all"))


def test_e4_a_signed_distribution_needs_rescaling():
    signed = SignedMasses.of(TWO.gamble([2, -1]))
    assert (signed.total(), signed.is_extended_probability().witness) == (1, 3)
    assert signed.rescaled().is_extended_probability()


def test_e5_the_extended_probabilities_are_not_convex():
    opposite = ExtendedProbability(TWO, [HALF, HALF], actual=b)
    assert not SignedMasses.of((EVEN.masses + opposite.masses) / 2).is_extended_probability()


@pytest.mark.parametrize("time", [1, 5, 50, 500])
def test_e6_the_geometric_family_does_not_converge(time):
    family = GeometricFamily(range(1, time + 1))
    assert 1 - family.member(F(1, 100 * time)).total() >= F(99, 50)
    assert time > 100 or family.hausdorff_bounds() == (2, 2)


def test_e7_the_actual_mass_may_be_one_or_zero():
    assert ExtendedProbability(TWO, [1, 0], a)(a) == 1
    with pytest.raises(InputError, match="have no mass"):
        ExtendedProbability(TWO, [0, 1], a).induced()


def test_e8_the_species_example():
    with pytest.raises(InputError, match="at p = 0"):
        CountablePrior.geometric(0)
    posterior = GeometricFamily(1).observe(2, 3).induced().posterior(lambda k: k)
    ends = [(posterior.infimum({k: 1}), posterior.supremum({k: 1})) for k in (1, 2, 3)]
    assert [(low.value, high.value) for low, high in ends] == [
        (F(1, 6), 1),
        (0, (sqrt(3) - 1) / 2),
        (0, HALF),
    ]
    assert [x.attained for both in ends for x in both] == [False, True, True, True, True, False]
    assert 1 - ends[1][1].at == 1 / sqrt(3)


def test_e9_conjugacy_fails():
    two = ExtendedCredalSet.from_masses(TWO, [[HALF, -HALF], [1, 0]])
    assert (two.upper(BOTH) - two.lower(~b), two.upper(b)) == (HALF, 0)


def test_e10_each_envelope_breaks_half_of_the_third_axiom():
    lower, upper = SET_10.lower_probability(), SET_10.upper_probability()
    assert {x.axiom for x in lower.capacity_failures()} == {"EC3 (negative half)"}
    assert {x.axiom for x in upper.capacity_failures()} == {"EC3 (positive half)"}
    assert checked(lower.is_capacity()).witness.values == (-HALF, 0, 0)
    assert (lower(["a", "b"]), SET_10.singleton_bounds(["a", "b"]).lower) == (0, -HALF)


def test_e11_avoiding_sure_loss_does_not_give_superadditivity():
    lower = ExtendedSetFunction.from_values(TWO, {a: HALF, b: HALF, BOTH: HALF})
    assert lower.is_capacity() and checked(lower.avoids_sure_loss("printed"))
    assert checked(lower.is_superadditive()).witness.events == (a, b, BOTH)


def test_e12_the_three_forms_of_the_core_differ():
    assert SET_12.core().vertices() == [-b]
    assert [HALF, -HALF] in SET_12.core("sandwiched")
    assert [-HALF, -HALF] in SET_12.core("dominated")
    assert [-HALF, -HALF] not in SET_12.core("sandwiched")


def test_e13_the_core_is_neither_convex_nor_compact():
    core = ExtendedSetFunction.lower_envelope(TWO, [[HALF, -HALF], [-HALF, HALF]]).core()
    assert set(core.vertices()) == {(a - b) / 2, (b - a) / 2}
    assert not core.is_convex() and [0, 0] not in core
    # The point masses leave every finite event, and yet each gives the whole space 1.
    far = CountablePrior(lambda n: int(n < 10**9))
    assert (far(~CountableEvent.above(10**9 - 1)), far(NATURALS)) == (0, 1)


def test_e14_the_core_does_not_give_back_the_set():
    assert [HALF, -HALF] in SET_12 and [HALF, -HALF] not in SET_12.core()
    assert (SET_10.lower_probability()("b"), SET_10.core().lower_probability()("b")) == (-HALF, 0)
    two = ExtendedCredalSet.from_masses(THREE, [[HALF, HALF, 0], [0, 0, 1]])
    assert two.core().lower_probability() == two.lower_probability()
    assert [HALF, 0, HALF] in two.core() and [HALF, 0, HALF] not in two.hull()


def test_e15_the_envelope_does_not_determine_its_update():
    one = ExtendedCredalSet.from_masses(TWO, [[HALF, -HALF]])
    two = ExtendedCredalSet.from_masses(TWO, [[HALF, -HALF], [1, 0]])
    assert one.lower_probability() == two.lower_probability()
    assert (one.observe(b).lower(b), two.observe(b).lower(b)) == (HALF, 0)


def test_e16_the_geometric_rule_is_no_lower_bound():
    two = ExtendedCredalSet.from_masses(THREE, [["-1/4", "-1/4", HALF], ["-1/8", "-3/8", HALF]])
    assert two.geometric_rule("a", ["a", "b"]) == HALF
    assert two.conditional_envelope([1, 0, 0], ["a", "b"]).lower == F(1, 4)


def test_e17_a_boomerang_is_no_extended_probability():
    pooled = pool(EVEN.prior, [1, 0], 3)
    assert list(pooled) == [-HALF, F(3, 2)] and not pooled.is_extended_probability()


def test_e18_the_printed_conditions_on_the_weights_do_not_suffice():
    pooled = pool(EVEN, [HALF, HALF], [HALF, "3/2"])
    assert list(pooled) == [HALF, -1] and pooled.is_extended_probability().witness == F(3, 2)
    later = pool(EVEN.observe(b), ["3/4", "1/4"], ["3/4", "1/4"])
    assert list(later) == [F(9, 16), F(5, 16)] and not later.is_probability()
