import random
from collections import Counter
from fractions import Fraction

import pytest

from exact import InputError, LimitError, LowerPrevision, P, Space
from exact.capacities import (
    BeliefFunction,
    PariMutuel,
    Possibility,
    SetFunction,
    TwoMonotone,
    Vacuous,
    compare_rules,
    conditional_lower_probability,
    from_lower_probability,
    outer_belief_function,
    outer_linear_vacuous,
)
from tests.support import bound, cases, checked, model_of, random_event

ABC = Space(["a", "b", "c"])
CASES = {case.id: case.values[0] for case in cases("peers")}


def random_belief(rng, space, count):
    weights = {random_event(rng, space): rng.randint(1, 9) for _ in range(count)}
    total = sum(weights.values())
    return BeliefFunction(space, {focal: Fraction(x, total) for focal, x in weights.items()})


@pytest.mark.parametrize("count", [3, 60])  # pair by pair, and through commonalities
def test_dempsters_rule_by_its_definition(count):
    rng, space = random.Random(count), Space(list("abcd"))
    for _ in range(10):
        first, second, third = (random_belief(rng, space, count) for _ in range(3))
        products = Counter()
        for a, x in first.masses.items():
            for b, y in second.masses.items():
                products[a & b] += x * y
        conflict = products.pop(space.event([]), 0)
        assert first.conflict(second) == conflict
        assert first.combine(second).masses == {a: x / (1 - conflict) for a, x in products.items()}
        assert first.combine(second, third) == third.combine(second).combine(first)


def test_total_conflict_and_other_bad_evidence():
    sure = BeliefFunction(ABC, {"a": 1})
    with pytest.raises(InputError, match="total conflict"):
        sure.combine(BeliefFunction(ABC, {("b", "c"): 1}))
    with pytest.raises(InputError, match="combines belief functions"):
        sure.combine(Vacuous(ABC))
    with pytest.raises(InputError, match="another space"):
        sure.combine(BeliefFunction(Space(["a"]), {"a": 1}))
    with pytest.raises(InputError, match="discount rate is 2"):
        sure.discount(2)
    assert sure.discount(0) == sure and sure.discount(1) == Vacuous(ABC)


def test_a_tuple_that_is_an_outcome_is_that_outcome():
    pairs = Space(["H", "T"]) ** 2
    model = BeliefFunction(pairs, {("H", "T"): "1/2", (("H", "H"), ("T", "T")): "1/2"})
    assert model.interval(pairs.where(X1="H")) == (Fraction(1, 2), 1)


def test_masses_come_back_from_the_mobius_transform():
    model = random_belief(random.Random(0), Space(list("abcde")), 9)
    masses = LowerPrevision(model.space, model.assessments).lower_probability().mobius()
    assert masses == model.masses and BeliefFunction(model.space, masses) == model


def test_nested_and_separate_focal_sets_need_one_assessment_each():
    space = Space(range(40))
    nested = Possibility(space, [Fraction(k + 1, 40) for k in space]).belief_function()
    separate = BeliefFunction(space, {(k, k + 20): "1/20" for k in range(20)})
    assert (len(nested.assessments), len(separate.assessments)) == (39, 20)


def test_the_choquet_integral_is_used_only_when_it_is_the_natural_extension():
    lower = model_of(CASES["improb-not-2-monotone"]).lower_probability()
    assert lower.choquet([1, 2, 1, 0]) == Fraction(3, 10)
    assert bound(from_lower_probability(lower), "lower", [1, 2, 1, 0]) == Fraction(2, 5)
    with pytest.raises(InputError, match="not 2-monotone"):
        TwoMonotone(lower)
    with pytest.raises(InputError, match="negative mass"):
        BeliefFunction(lower.space, lower.mobius())
    with pytest.raises(InputError, match="1 on the whole space"):
        from_lower_probability(SetFunction(lower.space, [0] * 16))


def test_the_four_rules_on_a_general_model():
    a, b, c = ABC.singletons()
    model = LowerPrevision(ABC, [P(a) >= "1/10", P(b) >= "1/5", P(c) >= "3/20"])
    found = checked(compare_rules(model, a, ~c))
    assert found["natural"] == found["regular"] == (Fraction(2, 17), Fraction(13, 17))
    assert found["dempster"] == (1 - Fraction(15, 17), Fraction(13, 17))
    assert found["geometric"] == (Fraction(1, 3), Fraction(1, 3))
    for rule, interval in found.items():
        lower = conditional_lower_probability(model, ~c, rule)
        assert (lower(a), lower.conjugate()(a)) == interval
    with pytest.raises(InputError, match="only for a 2-monotone"):
        compare_rules(model, 2 * a, ~c)
    with pytest.raises(InputError, match="did you mean 'dempster'"):
        conditional_lower_probability(model, ~c, "Dempster")


def test_rules_that_are_undefined():
    model = Vacuous(ABC, ["a", "b"])
    found = checked(compare_rules(model, {"c": 1}, "c"))
    assert dict(found) == {"natural": (1, 1), "regular": None, "dempster": None, "geometric": None}
    assert "undefined" in repr(found)
    with pytest.raises(InputError, match="lower probability zero"):
        conditional_lower_probability(model.lower_probability(), "a", "geometric")


@pytest.mark.parametrize("case", cases("peers", "mobius"))
def test_outer_approximations_say_no_more_than_the_model(case):
    model = model_of(case)
    belief, linear = outer_belief_function(model), outer_linear_vacuous(model)
    assert checked(model.credal_set().issubset(belief))
    assert checked(model.credal_set().issubset(linear))
    singletons = model.space.singletons()
    assert linear.lower_each(singletons) == model.lower_each(singletons)
    assert total(linear) <= total(belief)


def total(model):
    return sum(value for _, value in model.lower_probability().items())


def test_the_outer_belief_function_of_hall_and_lawry():
    """The optimum is that in improb's documentation of its 'lpbelfunc' approximation."""
    optimum = "0.0895 0.2743 0.2668 0.1063 0.3638 0.4079 0.28835 0.5837 0.44035 0.37355"
    optimum += " 0.7248 0.6224 0.6072 0.7502 1"
    outer = outer_belief_function(model_of(CASES["improb-hall-lawry-outer-belief"]))
    assert total(outer) == sum(map(Fraction, optimum.split()))


def test_the_limit_on_outer_belief_functions():
    space = Space(range(13))
    with pytest.raises(LimitError, match="at most"):
        outer_belief_function(PariMutuel(space, ["1/13"] * 13, 1))
    assert outer_belief_function(Vacuous(space)) == Vacuous(space)
