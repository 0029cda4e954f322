"""Each fault that was seen in improb and murasyp, on the input that shows it there."""

from fractions import Fraction

import pytest

from exact import CredalSet, DesirableGambles, InputError, LossError, LowerPrevision, P, Space
from exact.capacities import (
    BeliefFunction,
    LinearVacuous,
    Precise,
    ProbabilityIntervals,
    from_lower_probability,
    outer_linear_vacuous,
)
from tests.support import bound, cases, checked, expected, model_of, points

ABC = Space(["a", "b", "c"])
A, B, C = ABC.singletons()
CASES = {case.id: case.values[0] for case in cases("peers")}


def test_improb_keeps_the_weaker_of_repeated_bounds():
    assert LowerPrevision(ABC, [P(A) >= "1/2", P(A) >= "1/4"]).lower(A) == Fraction(1, 2)
    assert LowerPrevision(ABC, [P(A) <= "3/4", P(A) <= "1/2"]).upper(A) == Fraction(1, 2)


def test_improb_passes_bad_input():
    with pytest.raises(InputError, match="expected 3 values"):
        LowerPrevision(ABC).lower([1, 2, 3, 4])
    with pytest.raises(InputError, match="unknown outcome 'A'"):
        LowerPrevision(ABC).lower({"A": 1})
    with pytest.raises(InputError, match="listed twice"):
        Space(["a", "b", "a"])


def test_improb_reads_decimals_through_floats():
    assert LowerPrevision(ABC, [P(A) >= 0.1]).lower(A) == Fraction(1, 10)
    assert LowerPrevision(ABC).lower(["1/3", 1, 1]) == Fraction(1, 3)


def test_improb_lists_conditional_points_that_are_not_extreme():
    model = ProbabilityIntervals(ABC, ["1/10", "1/5", "3/20"])
    vertices = model.condition(~C).credal_set().vertices()
    assert points(vertices) == points([["2/17", "15/17", 0], ["13/17", "4/17", 0]])


def test_improb_fails_on_a_hull_of_nine_points():
    case = CASES["improb-nine-point-hull-float-breaker"]
    vertices = expected(case, "vertices")[0]["value"]
    hull = CredalSet.from_vertices(Space(case["outcomes"]), vertices)
    assert points(CredalSet(hull.space, hull.facets()).vertices()) == points(vertices)


def test_improb_skips_the_preconditions_of_its_shortcuts():
    lower = model_of(CASES["improb-not-2-monotone"]).lower_probability()
    assert bound(from_lower_probability(lower), "lower", [1, 2, 1, 0]) == Fraction(2, 5)
    coin = Space(["H", "T"])
    with pytest.raises(LossError):
        ProbabilityIntervals(coin, ["7/10", "7/10"]).lower([1, 0])
    with pytest.raises(InputError, match="sum to 7/5"):
        LinearVacuous(coin, ["7/10", "7/10"], 0)


def test_improb_spreads_unassigned_mass_evenly():
    assert LowerPrevision(ABC, [P(A) == "2/5"]).interval(B) == (0, Fraction(3, 5))
    with pytest.raises(InputError, match="sum to 2/5"):
        Precise(ABC, {"a": "2/5"})


def test_improb_tests_one_order_of_monotonicity_only():
    lower = model_of(CASES["improb-not-2-monotone"]).lower_probability()
    assert lower.is_monotone(0) and lower.is_monotone(1)
    assert len(lower.is_monotone(4).witness.events) == 2


def test_improb_crashes():
    precise = Precise(ABC, ["1/2", "1/2", 0])
    assert bound(precise, "lower", [1, 2, 3], given=C) == 3
    assert outer_linear_vacuous(precise).epsilon == 0
    with pytest.raises(InputError, match="empty event"):
        precise.lower(A, given=[])
    assert LowerPrevision(ABC, [P(A) >= "1/4"]).lower_probability().mobius()[A] == Fraction(1, 4)
    belief = BeliefFunction(ABC, {"a": "1/4", ("b", "c"): "3/4"})
    assert bound(belief, "lower", A, given=~C) == Fraction(1, 4)


@pytest.mark.parametrize("name", ["improb-mapping-constructor", "improb-all-keywords"])
def test_improb_documents_models_that_incur_loss(name):
    model = model_of(CASES[name])
    with pytest.raises(LossError) as caught:
        model.lower(model.space.everything())
    checked(caught.value)


def test_murasyp_leaves_the_range_of_a_gamble_given_a_null_event():
    credal = CredalSet.from_vertices(ABC, [[0, 0, 1], ["1/2", "1/2", 0]])
    assert bound(credal, "lower", [3, 5, 0], given=~C) == 3
    assert credal.condition(~C).interval([3, 5, 0]) == (3, 5)


@pytest.mark.parametrize("names", [["a", "b", "c"], ["red", "black", "yellow"]])
def test_murasyp_depends_on_the_names_of_outcomes(names):
    first, second, _ = Space(names).singletons()
    model = DesirableGambles(first.space, [P(first) == "1/3"])
    assert model.interval(second) == (0, Fraction(2, 3))


def test_murasyp_conditions_on_the_keys_of_a_gamble():
    assert DesirableGambles(ABC, [P(ABC.gamble({"a": 1})) >= "1/2"]).lower(A) == Fraction(1, 2)


def test_murasyp_forgets_that_masses_are_not_negative():
    vertices = DesirableGambles(ABC, [P(A) >= "1/2"]).credal_set().vertices()
    assert points(vertices) == points([[1, 0, 0], ["1/2", "1/2", 0], ["1/2", 0, "1/2"]])


@pytest.mark.parametrize(
    ("masses", "cause"),
    [([0.5, 0.6], "sum to 11/10"), ([-1, -3], "negative"), (["half", 0], "not a number")],
)
def test_murasyp_rescales_masses(masses, cause):
    with pytest.raises(InputError, match=cause):
        Space(["H", "T"]).mass_function(masses)


def test_murasyp_fails_on_loss_and_on_empty_models():
    with pytest.raises(LossError, match="sure loss"):
        DesirableGambles(ABC, [P(A) >= "3/5", P(B) >= "3/5"]).lower(A)
    with pytest.raises(InputError, match="at least one mass function"):
        CredalSet.from_vertices(ABC, [])
    assert checked(DesirableGambles(ABC, []).avoids_sure_loss())
