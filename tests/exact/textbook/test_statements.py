"""The sentences of worked solutions are true where the usual argument does not apply."""

import math
import random
import re
from fractions import Fraction

import pytest
import sympy

import exact
from exact import CredalSet, E, Exchangeable, LowerPrevision, P, Space, decide, explain
from exact.core.display import Table, plain
from exact.textbook.solutions.polynomials import never_negative
from tests.exact.textbook.gallery import (
    COIN,
    DIFFER,
    DRAW,
    FIRST,
    GAME,
    LOSS,
    SECOND,
    WIN,
    H,
    linked_coins,
)
from tests.exact.textbook.test_solutions import BET, EXAMPLES, MATCH, chains, example, text
from tests.support import random_gamble

OPTIONS = {"back": BET, "lay": -BET}


def tables(*results):
    return [block for block in explain(*results).blocks if isinstance(block, Table)]


@pytest.mark.parametrize("rule", ["dempster", "geometric"])
def test_dilation_by_a_ratio_rule_is_not_derived_by_bayes(rule):
    model = exact.LinearVacuous(COIN**2, ["1/4"] * 4, "1/5")
    found = text(model.dilates(SECOND, [FIRST, (~FIRST).named("C")], rule))
    assert "Bayes" not in found and "rule divides" in found
    assert "P(A) P(A | B) P(A | C)" in found and "the partition {B, C}" in found


def test_dilation_of_extended_values_keeps_their_signs():
    priors = LowerPrevision(GAME, [P(WIN) >= "1/2", P(DRAW) >= "1/10", P(LOSS) >= "1/10"])
    found = text(exact.ExtendedCredalSet(priors, actual=WIN).dilates(BET, [~LOSS, LOSS]))
    # At (4/5, 1/10, 1/10) the ratio is 3 * 4/5 over 4/5 - 1/10.
    assert "Vertex" not in found and "(12/5)/(7/10) = 24/7" in found


def test_dilation_of_an_unbounded_extended_value():
    model = exact.ExtendedCredalSet(LowerPrevision(GAME, [P(LOSS) <= "1/2"]), actual=WIN)
    assert re.search(
        r"Lower bound \S+ -inf \S+ Upper bound \S+ inf",
        text(model.dilates(BET, [~LOSS, LOSS], "regular")),
    )


def test_exchangeability_keeps_its_force_given_probability_zero():
    bound = Exchangeable(COIN, 3, [P(H) <= "1/2"]).certify_upper(FIRST & ~SECOND, DIFFER)
    (table,) = tables(bound)
    ratios = {x / y for x, y in zip(*(row[1:] for row in table.rows)) if y}
    assert ratios == {Fraction(1, 2)} and "accepts a price" not in text(bound)


def test_two_gambles_with_one_name_are_told_apart():
    model = LowerPrevision(GAME, [E(GAME.gamble([1, 0, -2], name="f")) >= 0])
    assert "P(f) >= 1/2*(P({win}) - 2*P({loss})) >= 0" in text(model.certify_lower(BET))
    other = GAME.gamble([0, 1, 2], name="f")
    assert text(MATCH.certify_lower(BET), MATCH.certify_lower(other)).count("lower E(f) =") == 2


def test_a_letter_of_the_user_is_not_given_a_second_meaning():
    priors = LowerPrevision(GAME, [P(WIN) >= "1/2", P(DRAW).between("1/10", "1/4")])
    bound = exact.ExtendedCredalSet(priors, actual=WIN).certify_lower(DRAW.named("D"), ~LOSS)
    assert "P^ex(D | {win, draw}) = N/D'" in text(bound)


def test_a_member_is_not_said_to_attain_a_bound_whose_condition_it_excludes():
    found = text(LowerPrevision(GAME, [P(WIN) >= 1, P(DRAW, ~WIN) >= "1/2"]).is_coherent())
    assert "every bound" not in found and "attains lower P({win}) = 1." in found


def test_a_mixture_is_not_called_a_vertex():
    hull = CredalSet.from_vertices(GAME, [[1, 0, 0], [0, 1, 0], ["1/2", "1/2", 0]])
    for result in hull.certify_lower(BET), decide(hull, OPTIONS), hull.certify_lower_variance(BET):
        assert "(0, 1, 0)" in text(result) and "(1/2, 1/2, 0)" not in text(result)


def test_vertices_are_named_again_once_their_symbols_have_been_reused():
    other = CredalSet(GAME, [P(WIN) >= "9/10"]).certify_vertices()
    found = text(decide(MATCH, OPTIONS), other, decide(MATCH, OPTIONS, "e-admissibility"))
    assert found.count("has the vertices p_1") == 2


def test_the_counts_are_explained_again_for_other_categories():
    urn = Space(["red", "blue"])
    bounds = (Exchangeable(x, 3, []).certify_upper((x**2).event([tuple(x)])) for x in (COIN, urn))
    assert re.findall(r"how often (\w+) occurs", text(*bounds)) == ["H", "red"]


def test_a_conditional_decision_names_its_condition():
    assert "given {win, loss}" in text(decide(MATCH, OPTIONS, given=~DRAW))


def test_equal_models_after_two_conditions_are_both_solved():
    belief = exact.BeliefFunction(GAME, {("win", "draw"): 1})
    found = text(*(belief.certify_lower(BET, x, "dempster") for x in (WIN, ~DRAW)))
    assert "P(f | {win}) =" in found and "P(f | {win, loss}) =" in found


def test_strict_desirability_gives_the_reason_that_holds():
    found = text(exact.DesirableGambles(GAME, [BET]).is_strictly_desirable(WIN))
    assert "The second holds here" in found and "lower E" not in found


@pytest.mark.parametrize("seed", range(12))
def test_a_network_is_called_vacuous_just_if_the_condition_can_be_impossible(seed, monkeypatch):
    monkeypatch.setattr("exact.textbook.solutions.networks.MOST_VARIABLES", 0)
    rng = random.Random(seed)

    def row():
        return exact.ProbabilityIntervals([0, 1], [Fraction(rng.randint(0, 1), 5) for _ in "ab"])

    models = {"a": row(), "b": {0: row(), 1: row()}}
    network = exact.CredalNetwork(models, {"b": ["a"]}, independence="strong")
    asked, given = network.space.where(a=1), network.space.where(b=1)
    found = text(network.certify_lower(asked, given))
    is_vacuous = network.lower(given) == 0
    assert ("is vacuous" in found, "is reached by" in found) == (is_vacuous, not is_vacuous)


def test_stakes_that_lose_on_part_of_the_range_are_stated_for_that_part():
    a = exact.Parameter("a", between=(0, 1))
    assessments = [P(DRAW) >= (2 * a - 1) * P(LOSS) + "1/4", P(DRAW) <= 1 - a]
    found = text(exact.ParametricPrevision(GAME, assessments).avoids_sure_loss())
    # The chain needs (1 - 2a) P(loss) <= 0, which fails below a = 1/2.
    assert "If a > 3/4, a member of the credal set would have" in found


@pytest.mark.parametrize("scale", range(1, 7))
def test_a_rounded_inequality_holds_for_all_chances(scale):
    event = (COIN**4).event(map(tuple, ["HHHT", "HTTT", "THTT"]))
    gamble = (event * Fraction(scale, 7)).named("f")
    model = Exchangeable(COIN, math.inf, [P(H) >= "1/3", P(DIFFER) >= "1/5"])
    (chain,) = (x for x in chains(explain(model.certify_bracket_upper(gamble))) if "0." in x)
    side = re.sub(r"Mn\(X1 = H \| θ\)", "*t", chain.split("<=")[1].strip(" ."))
    line = sympy.sympify(side, rational=True)
    for t in (Fraction(k, 300) for k in range(90, 110)):
        mean = sum(x * t ** s.count("H") * (1 - t) ** s.count("T") for s, x in zip(COIN**4, gamble))
        assert mean <= line.subs("t", t)


@pytest.mark.parametrize("seed", range(8))
def test_the_coefficients_of_a_dirichlet_prediction_give_that_prediction(seed):
    rng = random.Random(seed)
    counts, gamble = [rng.randint(0, 4) for _ in GAME], random_gamble(rng, GAME**2).named("f")
    gamble = (gamble + 20 * (GAME**2).event([("win", "win")])).named("f")
    model = exact.ImpreciseDirichlet(GAME, 2).observe(dict(zip(GAME, counts)))
    (table,) = tables(model.certify_bracket_upper(gamble))
    t, n = [Fraction(1, 2), Fraction(1, 3), Fraction(1, 6)], sum(counts) + 2
    alpha = {x: m + 2 * mean for x, m, mean in zip(GAME, counts, t)}
    direct = sum(gamble[x, y] * alpha[x] * (alpha[y] + (x == y)) for x, y in GAME**2) / (
        n * (n + 1)
    )
    powers = [eval(plain(x)) for x in table.header[1:]]
    basis = [(1 if 2 in k else 2) * math.prod(map(pow, t, k)) for k in powers]
    assert sum(x * y for x, y in zip(basis, table.rows[0][1:])) == direct


def test_a_tree_has_the_values_of_its_strategies():
    later = exact.Choice({"x": GAME.gamble([0, 2, -3]), "y": GAME.gamble([0, -2, 1])})
    tree = exact.Choice({"stay": 1, "go": exact.Chance({WIN: 4, ~WIN: later})})
    found = text(exact.optimal_strategies(MATCH, tree))
    # Under (2/5, 7/20, 1/4), the payoffs (4, 2, -3) are worth 8/5 + 7/10 - 3/4.
    assert "s_2 = (4, 2, -3): go" in found and "s_2 31/20" in found


def test_the_species_model_is_solved_by_its_derivative():
    found = " ".join(str(example(next(x for x in EXAMPLES if x.stem == "species"))).split())
    assert "L(k)(1 - p)^(k - 1)" in found
    assert "P({1}) = 1/(1 + 2*(1 - p) + 3*(1 - p)^2)" in found
    assert "lower P({1}) = 1/6 as p -> 0, and upper P({1}) = 1 at p = 1." in found


def test_a_variance_says_what_was_observed():
    model = Exchangeable(COIN, 3, [P(H) >= "1/3"]).observe(["H"])
    assert text(model.certify_upper_variance(H)).startswith("Let D be the observed sequence")


def test_regular_extension_in_a_tree_has_its_recursion():
    def row(first):
        return exact.ProbabilityIntervals([0, 1], [first, 0])

    models = {"a": exact.Precise([0, 1], ["1/2", "1/2"]), "b": {0: row("1/2"), 1: row("1/4")}}
    network = exact.CredalNetwork(models, {"b": ["a"]}, independence="epistemic")
    bound = network.certify_upper("a = 1", "b = 1", "regular")
    assert tables(bound)[0].rows[-1][-1] == 0 and "positive lower probability" not in text(bound)


STANDARD = exact.LinearVacuous(GAME, ["1/2", "1/4", "1/4"], "1/5")


@pytest.mark.parametrize("given", [None, ~DRAW])
@pytest.mark.parametrize("rule", ["natural", "regular", "dempster", "geometric"])
@pytest.mark.parametrize("side", ["certify_lower", "certify_upper"])
def test_a_closed_form_is_printed_only_if_it_reaches_the_certified_value(side, rule, given):
    bound = getattr(STANDARD, side)(BET, given, rule)
    other = exact.LinearVacuous(GAME, ["1/4", "1/4", "1/2"], "1/2")
    assert "ε = 1/5" in text(bound)
    found = text(bound.about(model=other))
    assert "ε" not in found and found.endswith(f"= {bound.value}.")


def test_vertices_that_miss_the_certified_value_are_not_printed(monkeypatch):
    results = MATCH.certify_lower_variance(BET), MATCH.dilates(BET, [~DRAW, DRAW], "regular")
    wrong = [GAME.mass_function(["1/2", "1/4", "1/4"])]
    monkeypatch.setattr("exact.textbook.solutions.settings.Setting.vertices", wrong)
    assert not any("Vertex" in text(result) for result in results)


def test_the_weights_of_a_hull_are_not_taken_for_masses_on_numbered_outcomes():
    space = Space([0, 1, 2])
    hull = CredalSet.from_vertices(space, [["1/2", "1/2", 0], [0, "1/4", "3/4"], ["1/5", 0, "4/5"]])
    gamble = space.gamble([2, 2, -2])
    options = {"a": gamble, "b": -gamble, "c": space.constant("1/10")}
    table = tables(decide(hull, options, "e-admissibility"))[-1]
    first, second, constant = (row[1] for row in table.rows)
    assert constant == Fraction(1, 10) >= max(first, second)


def test_a_decision_given_probability_zero_says_which_credal_set_it_means():
    model, options = LowerPrevision(GAME, [P(WIN) >= 1]), {"a": DRAW, "b": LOSS}
    assert "sets assessments aside" in text(decide(model, options, "e-admissibility", given=~WIN))
    assert "aside" not in text(decide(MATCH, OPTIONS, "e-admissibility", given=~DRAW))


def test_two_trees_with_the_same_names_each_show_their_payoffs():
    trees = (exact.Choice({"stay": 1, "go": BET * k}) for k in (1, 2))
    assert "(6, 0, -2)" in text(*(exact.optimal_strategies(MATCH, tree) for tree in trees))


def test_the_sides_on_the_simplex_are_not_forgotten():
    assert "or where a mass is 0" in text(CredalSet(GAME, [P(WIN) >= "1/2"]).certify_facets())


def test_conditional_desirability_concludes_with_its_condition():
    model = exact.DesirableGambles(GAME, [WIN - DRAW]).condition(~LOSS)
    assert text(model.contains(BET)).endswith("f is desirable given {win, draw}.")
    assert text(model.is_almost_desirable(BET)).endswith("desirable given {win, draw}.")


def test_a_conditional_variance_is_concave_in_the_conditional_masses():
    assert "concave in the conditional" in text(MATCH.certify_lower_variance(BET, ~DRAW))


def test_a_bound_by_exchangeability_alone_shows_its_urns():
    (table,) = tables(Exchangeable(COIN, 3, []).certify_upper(DIFFER))
    assert list(table.rows[0][1:]) == [0, Fraction(2, 3), Fraction(2, 3), 0]


def test_the_best_independent_draws_must_satisfy_the_assessments():
    gamble = (COIN**3).gamble([0, 3, 0, 1, 0, 0, 0, 0], name="f")  # greatest at 0.6076

    def solution(*assessments):
        return text(Exchangeable(COIN, math.inf, assessments).certify_bracket_upper(gamble))

    assert "Those draws satisfy the assessment" in solution(P(H) <= "9/10")
    assert "sqrt(7)" not in solution(P(H) <= "0.607625")


def test_a_bracket_is_not_said_to_be_attained():
    event = (GAME**3).event([("win", "win", "draw"), ("win", "loss", "loss")], "A")
    found = text(exact.ImpreciseDirichlet(GAME, 2).certify_bracket_upper(event))
    assert "nearly greatest" in found and "than the bracket below allows" in found


def test_a_search_that_was_cut_short_claims_no_extreme():
    row = exact.ProbabilityIntervals([0, 1], ["1/5", "1/5"])
    network = exact.CredalNetwork({"a": row}, {}, independence="strong")
    bound = network.certify_lower("a = 1")
    claim = {key: x for key, x in bound.claim.items() if key != "value"}
    found = text(exact.Certificate({**claim, "between": [0, bound.value]}, bound.evidence))
    assert "that was found" in found and "no other" not in found and "That is" not in found


def test_a_member_on_a_large_space_need_not_satisfy_what_is_set_aside():
    space = Space.product({f"x{k}": [0, 1] for k in range(40)})
    first, second = space.where(x1=1), space.where(x2=1)
    model = LowerPrevision(space, [P(first) <= 0, P(second, first) >= "1/2"])
    assert "that still count" in text(model.is_coherent())


def test_the_cells_of_a_partition_can_be_told_apart():
    model = linked_coins().condition(FIRST.union(SECOND))
    assert "{X1 = H, (X1 = T, X2 = H)}" in text(model.dilates(SECOND, [FIRST, ~FIRST]))


def test_a_derivative_proves_a_sign_only_with_the_least_value(monkeypatch):
    t, _ = exact.Polynomial.chances(COIN)
    r = (t**3 + t + 1).coefficients
    monkeypatch.setattr("exact.textbook.solutions.polynomials.MOST_TERMS", 0)
    found = [plain(x.content) for x in never_negative(COIN, r, []) if hasattr(x, "content")]
    assert "least value on [0, 1] is 1" in found[-1]


@pytest.mark.parametrize("criterion", ["gamma-maximin", "maximality"])
def test_expectations_that_miss_the_certified_bounds_are_not_printed(criterion, monkeypatch):
    assert "where the options have" in text(decide(MATCH, OPTIONS, criterion))
    wrong = [GAME.mass_function(["1/2", "1/4", "1/4"])]
    monkeypatch.setattr("exact.textbook.solutions.settings.Setting.vertices", wrong)
    assert "where the options have" not in text(decide(MATCH, OPTIONS, criterion))


HULL = CredalSet.from_vertices(GAME, [[1, 0, 0], [0, "1/2", "1/2"]])


def test_a_hull_given_probability_zero_is_defended_by_mass_functions():
    result = decide(HULL, {"a": DRAW, "b": LOSS}, "e-admissibility", given=~WIN)
    assert "is vacuous" in text(result) and "(0, 0, 0)" not in text(result)
    assert sorted(list(row[1:]) for row in tables(result)[-1].rows) == [[0, 1], [1, 0]]


@pytest.mark.parametrize("rule", ["dempster", "geometric"])
def test_a_ratio_rule_is_not_passed_over(rule):
    tree = exact.Choice({"stay": 1, "go": BET})
    for result in (
        STANDARD.certify_lower_variance(BET, ~DRAW, rule),
        decide(STANDARD, OPTIONS, given=~DRAW, rule=rule),
        exact.optimal_strategies(STANDARD, tree, given=~DRAW, rule=rule),
    ):
        assert "rule gives on observing {win, loss}" in text(result)
    assert "observing" not in text(STANDARD.certify_lower_variance(BET, None, rule))


def test_a_bound_that_is_outdone_is_not_said_to_be_tight():
    twice = [P(WIN) >= "1/2", P(WIN) >= "1/4"]
    space = Space.product({f"x{k}": [0, 1] for k in range(40)})
    for model in (
        LowerPrevision(GAME, twice),
        LowerPrevision(GAME, [*twice, P(~LOSS) >= "1/3"]),
        LowerPrevision(space, [P(space.where(x1=1)) >= x for x in ("1/2", "1/4")]),
    ):
        assert "only the tightest counts" in text(model.is_coherent())
    assert "tightest" not in text(MATCH.is_coherent())


def test_a_conditional_correction_has_both_halves():
    found = text(LowerPrevision(GAME, [P(WIN) >= "1/2", P(WIN, ~LOSS) >= "1/4"]).is_coherent())
    # Only (1/2, 1/2, 0) has P(win) >= 1/2 and P(win) = P(draw).
    assert "p = (1/2, 1/2, 0)" in found and "P({win, draw}) >= P({win}) >= 1/2 > 0" in found
    assert "p attains 1/2" in found and found.endswith("makes them coherent.")


def test_a_correction_that_no_member_attains_is_only_said_to_be_justified():
    model = LowerPrevision(GAME, [P(WIN) >= 1, P(DRAW, ~WIN) >= "1/2", P(LOSS, ~WIN) <= "3/4"])
    assert "they justify lowering" in text(model.is_coherent())


def test_a_question_of_coherence_is_answered():
    for model in (
        MATCH.condition(~DRAW),
        linked_coins().marginal("X1"),
        exact.DesirableGambles(GAME, [BET]),
        exact.ImpreciseDirichlet(COIN, 2),
        Exchangeable(COIN, math.inf, []),
        exact.ExtendedCredalSet(LowerPrevision(GAME, [P(WIN) >= 1]), actual=WIN),
    ):
        assert "coherent" in text(model.is_coherent())
        assert "coherent" not in text(model.avoids_sure_loss())
    assert text(MATCH.condition(~DRAW).avoids_sure_loss()).endswith("avoids sure loss.")
    assert "coherent" not in text(exact.DesirableGambles(GAME, [BET, -BET]).is_coherent())


def test_p_0_is_named_again_once_it_has_been_reused():
    null = LowerPrevision(GAME, [P(WIN) >= "1/2"])
    sides = "certify_lower", "certify_upper"
    found = text(*(getattr(x, side)(BET, ~WIN) for side in sides for x in (null, STANDARD)))
    assert found.count("p_0 = (1, 0, 0)") == found.count("p_0 = (1/2, 1/4, 1/4)") == 2


def test_a_table_is_not_confused_with_a_later_one():
    found = text(HULL.certify_lower(BET), HULL.certify_lower_variance(WIN), HULL.certify_upper(BET))
    assert "in the last table of P(f)." in found


def test_a_loss_under_exchangeability_is_one_on_average():
    sure = Exchangeable(COIN, 3, [P(DIFFER) >= "3/4"])  # the bet gains 1/4 on HT
    assert "on average" in text(sure.avoids_sure_loss())
    partial = Exchangeable(COIN, 3, [P(SECOND, FIRST) >= "1/2", P(SECOND, FIRST) <= "1/3"])
    assert "On average" in text(partial.avoids_partial_loss())


def test_odds_are_used_only_after_the_condition_is_shown_to_be_possible():
    assert "As lower E({win, loss}) = 3/5 > 0" in text(STANDARD.certify_lower(WIN, ~DRAW))


def test_regular_extension_at_probability_zero_ignores_impossible_outcomes():
    bound = exact.Possibility(GAME, [1, "2/5", 0]).certify_lower(BET, ~WIN, "regular")
    assert bound.value == 0 and "vacuous" not in text(bound) and text(bound).endswith("= 0.")


def test_nothing_is_said_to_satisfy_no_assessments():
    assert "satisfies" not in text(LowerPrevision(GAME, []).certify_lower(BET, ~WIN))
