"""The derivations in worked solutions, read back from their text and recomputed."""

import math
import pickle
import random
import re
from fractions import Fraction
from itertools import pairwise

import pytest
import sympy

import exact
from exact import Exchangeable, LowerPrevision, P, Space, explain
from exact.core.display import Aligned, Equation, Formula, Paragraph, Picture, Table, plain
from tests.exact.textbook.gallery import COIN, DIFFER, DRAW, GAME, LOSS, WIN, H
from tests.exact.textbook.test_solutions import EXAMPLES, RELATIONS, chains, example, text
from tests.support import random_event, random_gamble

WEATHER = Space(["sun", "cloud", "rain", "snow"])
SIGNS = r" +(>=|<=|=|>|<) +"


def formulas(content):
    """The text of each formula within some blocks or inline content."""
    if isinstance(content, Aligned):
        yield " ".join(" ".join(map(plain, step)) for step in content.steps)
    elif isinstance(content, Formula | Equation):
        yield plain(content.content if isinstance(content, Equation) else content)
    elif isinstance(content, list | Table | Paragraph):
        for part in content:
            yield from formulas(part)


def number(side):
    """The value of one side of a relation, if it is pure arithmetic."""
    side = side.strip(" .,")
    if not re.fullmatch(r"([-+*/(){}, \d]|max|min)+", side):
        return None
    source = re.sub(r"\d+", r"Fraction(\g<0>)", side).replace("{", "(").replace("}", ")")
    try:
        return eval(source)
    except SyntaxError:
        return None


def checked_steps(solution):
    """How many steps of arithmetic a solution has. Each must be right."""
    count = 0
    for formula in formulas(list(solution.blocks)):
        parts = re.split(SIGNS, formula)
        for relation, sides in zip(parts[1::2], pairwise(map(number, parts[::2]))):
            if all(isinstance(side, Fraction) for side in sides):
                assert RELATIONS[relation](*sides), formula
                count += 1
    return count


def test_the_arithmetic_in_the_examples_is_right():
    assert sum(checked_steps(example(path)) for path in EXAMPLES) > 50


def standard_models(rng):
    def shares(count):
        weights = [rng.randint(1, 5) for _ in range(count)]
        return [Fraction(x, sum(weights)) for x in weights]

    masses = shares(4)
    lows = sorted(Fraction(rng.randint(0, 8), 10) for _ in range(3))
    focal = {random_event(rng, WEATHER) for _ in range(4)}
    return [
        exact.Precise(WEATHER, masses),
        exact.LinearVacuous(WEATHER, masses, "1/5"),
        exact.PariMutuel(WEATHER, masses, "1/4"),
        exact.ProbabilityIntervals(WEATHER, [x / 2 for x in masses], [(1 + x) / 3 for x in masses]),
        exact.Possibility(WEATHER, rng.sample([1, *lows], 4)),
        exact.PBox(WEATHER, [*lows, 1], [*(x + Fraction(1, 5) for x in lows), 1]),
        exact.BeliefFunction(WEATHER, dict(zip(focal, shares(len(focal))))),
        exact.TwoMonotone(exact.SetFunction.from_values(WEATHER, lambda x: (x.total() / 4) ** 2)),
    ]


@pytest.mark.parametrize("seed", range(8))
def test_closed_forms_add_up_to_the_bound_of_the_linear_program(seed):
    rng = random.Random(seed)
    gamble = WEATHER.gamble(rng.sample(range(-3, 7), 4), name="f")
    event, given = (WEATHER.event(rng.sample(WEATHER.outcomes, k)) for k in (2, 3))
    for model in standard_models(rng):
        general = LowerPrevision(WEATHER, list(model.assessments))
        solution = explain(model.certify_lower(gamble), model.certify_upper(gamble))
        assert checked_steps(solution) >= 1 and "credal set" not in str(solution)
        assert all(f"= {x}." in str(solution) for x in general.interval(gamble))
        for asked in gamble, event:
            checked_steps(explain(model.certify_upper(asked), model.certify_lower(asked, given)))
            for rule in ("dempster", "geometric") if model.lower(given) else ():
                bounds = (x(asked, given, rule) for x in (model.certify_lower, model.certify_upper))
                checked_steps(explain(*bounds))


def test_a_choquet_integral_sorts_the_gamble():
    model = exact.PariMutuel(WEATHER, ["2/5", "3/10", "1/5", "1/10"], "1/4")
    found = text(model.certify_lower(WEATHER.gamble([6, 2, -1, 3], name="f")))
    assert "3 {sun, snow} max{0, 5/4*1/2 - 1/4} = 3/8" in found
    assert "lower E(f) = -1 + 3*3/4 + 3/8 + 3*1/4 = 19/8." in found


def test_many_outcomes_come_down_to_a_few_cases():
    space = Space(range(100))
    a, b = space.event(range(60), name="A"), space.event(range(30, 100), name="B")
    model = LowerPrevision(space, [P(a) >= "7/10", P(b) >= "3/5"])
    found = text(model.certify_lower(space.event(range(20, 60), name="C")))
    assert "I_A 1 1 0 I_B 1 0 1 Left side, at least 1 0 0 Right side 1 0 0" in found


def test_many_urns_come_down_to_a_product():
    both = (COIN**2).event([("H", "H")])
    found = text(Exchangeable(COIN, 50, [P(H) >= "3/5"]).certify_lower(both))
    assert "= (m*(m - 1))/2450" in found and "by ((m - 29)*(m - 30))/2450," in found


def test_logic_has_propositions_names_and_a_truth_table():
    space = Space.product({x: [0, 1] for x in ["flu", "cough", *(f"s{k}" for k in range(20))]})
    flu, cough = space.where(flu=1), space.where(cough=1)
    model = LowerPrevision(space, [P(flu) >= "4/5", P((flu & cough).named("both")) <= "1/2"])
    found = text(model.certify_upper(cough))
    assert "P(cough) <= P(both) - P(flu) + 1" in found and "I_flu 1 1 0 I_both 1 0 0" in found
    assert "3/10 on flu ∧ ¬cough" in found and "checked" not in found


def test_irrational_bounds_are_derived_exactly():
    both, thrice = (COIN**2).event([("H", "H")]), COIN**3
    model = Exchangeable(COIN, math.inf, [P(DIFFER) >= "2/5"])
    # 2θ(1 - θ) = 2/5 at θ = (5 + √5)/10, whose square is (3 + √5)/10.
    assert ") = (sqrt(5) + 3)/10 (≈ 0.523607)." in text(model.certify_bracket_upper(both))
    gamble = thrice.gamble({tuple("HHT"): 3, tuple("HTT"): 1}, name="f")
    found = text(Exchangeable(COIN, math.inf, []).certify_bracket_upper(gamble))
    assert "Its derivative is 1 + 2*θ - 6*θ^2" in found and "checked" not in found


@pytest.mark.parametrize("seed", range(10))
def test_the_derivative_finds_the_bounds_of_the_dirichlet_model(seed):
    rng = random.Random(seed)
    model = exact.ImpreciseDirichlet(COIN, 2).observe({x: rng.randint(0, 4) for x in "HT"})
    gamble = random_gamble(rng, COIN**3).named("f")
    found = text(model.certify_bracket_lower(gamble), model.certify_bracket_upper(gamble))
    assert "checked" not in found
    for side, value in zip(("lower", "upper"), model.interval(gamble)):
        stated = re.search(rf"{side} E\(f\) = (.*?)( \(≈|\.( |$))", found)[1]
        assert sympy.simplify(sympy.sympify(stated) - value) == 0


@pytest.mark.parametrize("seed", range(12))
def test_the_recursion_ends_at_the_bound_of_a_tree(seed):
    rng = random.Random(seed)

    def row():
        return exact.ProbabilityIntervals([0, 1], [Fraction(rng.randint(1, 4), 10) for _ in "ab"])

    parents = {"b": ["a"], "c": ["b"], "d": ["a"], "e": ["d"]}
    models = {"a": row(), **{x: {0: row(), 1: row()} for x in parents}}
    network = exact.CredalNetwork(models, parents, independence="epistemic")
    asked, *seen = rng.sample("abcde", 3)
    event, given = network.space.where({asked: 1}), network.space.where(dict.fromkeys(seen, 0))
    for bound, end in (
        (network.certify_upper(event), None),
        (network.certify_lower(event, given), 0),
    ):
        (table,) = (x for x in explain(bound).blocks if isinstance(x, Table))
        assert table.rows[-1][-1] == (bound.value if end is None else end)


def test_strong_independence_splits_into_cases():
    def row(low, high):
        return exact.ProbabilityIntervals([0, 1], [1 - Fraction(high), low])

    models = {"a": row("1/10", "3/10"), "b": {0: row("1/20", "1/10"), 1: row("1/2", "7/10")}}
    models["c"] = {0: row("1/10", "1/5"), 1: row("4/5", "9/10")}
    network = exact.CredalNetwork(models, {"b": ["a"], "c": ["b"]}, independence="strong")
    solution = explain(network.certify_lower(network.space.where(a=1), network.space.where(c=1)))
    cases, _ = (x for x in solution.blocks if isinstance(x, Table))
    # By hand: 1/10 * 1/2 against 9/10 * (1/10 * 4/5 + 9/10 * 1/5).
    assert min(row[-1] for row in cases.rows) == 0 and "= 25/142." in str(solution)


@pytest.mark.parametrize("seed", range(6))
def test_the_chains_of_a_formula_hold_at_sample_parameters(seed):
    rng, a = random.Random(seed), exact.Parameter("a", between=(0, 1))
    gamble = GAME.gamble(rng.sample(range(-3, 7), 3), name="f")
    model = exact.ParametricPrevision(GAME, [P(WIN) >= a / 2, P(LOSS) <= 1 - a, P(DRAW) <= "1/2"])
    solution = explain(model.certify_lower(gamble), model.certify_upper(gamble))
    assert "checked" not in str(solution)
    for value in Fraction(0), Fraction(2, 7), Fraction(1):
        fixed = LowerPrevision(GAME, [P(WIN) >= value / 2, P(LOSS) <= 1 - value, P(DRAW) <= "1/2"])
        for masses in fixed.credal_set().vertices():
            names = {
                "a": value,
                "f": gamble,
                "P": masses,
                "Fraction": Fraction,
                "event": GAME.event,
            }
            for chain in (x for x in chains(solution) if x.startswith("P(")):
                source = re.sub(
                    r"\{(\w+)\}", r"event(['\1'])", re.sub(r"\d+", r"Fraction(\g<0>)", chain)
                )
                assert eval(source.strip(" .,").replace(" = ", " == "), names), chain
    for table in (x for x in solution.blocks if isinstance(x, Table)):
        for at, masses in zip(table.header[1:], table.rows[0][1:]):
            fixed = LowerPrevision(GAME, [P(WIN) >= at / 2, P(LOSS) <= 1 - at, P(DRAW) <= "1/2"])
            assert GAME.mass_function(number(plain(masses)))(gamble) in tuple(
                fixed.interval(gamble)
            )


def test_a_conditional_extended_bound_is_two_linear_ones():
    priors = LowerPrevision(GAME, [P(WIN) >= "1/2", P(DRAW).between("1/10", "1/4")])
    found = text(exact.ExtendedCredalSet(priors, actual=WIN).certify_lower(DRAW, ~LOSS))
    assert "D = P({win}) - P({draw}) >= 1/2 - 1/4 = 1/4." in found
    assert "N + D = P({win}) - 2*P({draw}) >= 1/2 - 2*1/4 = 0." in found


def test_the_neighbours_of_a_vertex_are_those_of_the_polytope():
    square = exact.CredalSet(GAME, [P(WIN).between("1/4", "1/3"), P(DRAW).between("1/4", "1/3")])
    (table,) = (x for x in explain(square.certify_vertices()).blocks if isinstance(x, Table))
    points = [number(plain(row[0]).split(" = ")[1]) for row in table.rows]
    for point, row in zip(points, table.rows):
        beside = [k for k, x in enumerate(points, 1) if (x[0] == point[0]) != (x[1] == point[1])]
        assert plain(row[-1]) == ", ".join(f"p_{k}" for k in beside)


def test_dilation_has_its_figure_in_every_format_that_can_show_it():
    first, second = (COIN**2).where(X1="H"), (COIN**2).where(X2="H")
    fair = LowerPrevision(first.space, [P(first) == "1/2", P(second) == "1/2"])
    solution = explain(fair.dilates(second, [first, ~first]))
    assert sum(isinstance(block, Picture) for block in solution.blocks) == 1
    assert "tikzpicture" in solution.to_latex() and "image/svg" in solution.to_markdown()


def test_the_reason_of_a_verdict_is_whole_in_a_file():
    space = Space([f"way{k}" for k in range(30)])
    losing = LowerPrevision(space, [P(x) >= "1/29" for x in space.singletons()])
    loose = LowerPrevision(space, [P(x) <= 2 for x in space.singletons()])
    for verdict in losing.avoids_sure_loss(), loose.is_coherent():
        copy = pickle.loads(pickle.dumps(verdict))
        assert "way27" in copy.to_latex() and "way27" not in repr(copy)
        assert copy.reason == verdict.reason


def test_an_event_without_a_name_is_typeset_everywhere():
    differ = DIFFER.named("")
    assert differ.to_markdown() == r"$\lbrace HT, TH\rbrace$" and '"H,T"' in repr(differ)


def test_a_solution_keeps_the_question_about_the_second_category():
    model = exact.ImpreciseDirichlet(COIN, 2).observe({"H": 1, "T": 5})
    found = text(model.certify_lower("T"))
    assert "m = 5 gave T" in found and "(5 + 2*t)/8. This is least as t -> 0" in found


def test_a_table_stays_with_its_sentence_and_rules_off_its_total():
    model = LowerPrevision(GAME, [P(WIN) >= "3/5", P(LOSS) >= "1/2"])
    latex = explain(model.avoids_sure_loss()).to_latex()
    assert r"\nopagebreak" in latex and r"{lrlrrr}" in latex
    assert "hrule" in latex.split("\nTotal")[0].splitlines()[-1]


def test_markdown_has_whole_sets_and_only_commands_that_mathjax_knows():
    assert GAME.to_markdown().count("$") == 2
    rate = exact.Parameter("rate", between=(0, 1))
    bound = exact.ParametricPrevision(GAME, [P(WIN) >= rate]).certify_lower(WIN)
    assert r"= \textit{rate}" in explain(bound).to_markdown()


def test_a_long_path_of_rules_shows_its_first_steps():
    space = Space.product({f"x{k}": [0, 1] for k in range(20)})
    x = [space.where({name: 1}) for name in space.names]
    rules = [P(x[0]) == 1, *(P(after, given=before) >= "1/2" for before, after in pairwise(x))]
    found = text(LowerPrevision(space, rules).certify_lower(x[10]))
    assert "P(x10) >= 1/2*P(x9) >= 1/4*P(x8) >= … >= 1/1024," in found
