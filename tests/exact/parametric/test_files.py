"""Options and the parameter in model files."""

import json
from fractions import Fraction

import pytest
import sympy

from exact import InputError, P, Parameter, Space, load, save
from exact.documents.reports import Status
from exact.files import solve
from exact.parametric import ParametricPrevision
from tests.support import checked

HEAD = 'outcomes = ["win", "draw", "loss"]\n'
EPS = 'parameter = { name = "eps", between = [0, 1] }\n'


@pytest.fixture
def solved(tmp_path):
    def report(text, *queries):
        (path := tmp_path / "model.toml").write_text(HEAD + text, encoding="utf-8")
        found = solve(path, queries)
        for certificate in found.certificates:
            checked(certificate)
        assert repr(found) and found.to_latex()
        return found.status, json.loads(found.to_json())

    return report


def test_the_examples():
    decisions = solve("examples/machinery.toml").as_data()["decisions"]
    assert [x["optimal"] for x in decisions[:3]] == [["status quo"], ["machinery"], ["overtime"]]
    decisions = solve("examples/lake-district.toml").as_data()["decisions"]
    followed = [x["optimal_for"]["buy the forecast and follow it"] for x in decisions]
    assert followed == ["Interval(0, 29/50)", "Interval(0, 79/50)"]
    assert solve("examples/contamination.toml").as_data()["coherent_for"] == "Interval(1/6, 1)"


@pytest.mark.parametrize("name", ["eps", "E", "P", "S", "N", "lambda", "beta", "gamma", "ε"])
def test_answers_are_formulas_that_sympy_reads(solved, name):
    status, data = solved(
        f'parameter = {{ name = "{name}", between = ["0", 1.0] }}\n'
        f'assessments = ["{name}/2 <= P(win) <= 2*{name}", "P(loss) >= 1/4"]\n',
        "P(win)",
        f"lower(win - {name} | not draw)",
    )
    first, second = data["answers"]
    assert status == Status.ANSWERED and data["avoids_sure_loss"] and not data["coherent"]
    for value in map(sympy.Rational, ("0", "1/5", "3/8", "1")):
        found = [
            sympy.sympify(text).subs(sympy.Symbol(name), value)
            for text in (first["lower"], first["upper"], second["lower"])
        ]
        assert found == [value / 2, min(2 * value, Fraction(3, 4)), -value / 2]


def test_the_regular_rule_is_reported_where_it_differs(solved):
    text = EPS + 'assessments = ["P(win) >= eps/2", "P(win) >= P(loss)"]\n'
    (answer,) = solved(text, "lower(win | not draw)")[1]["answers"]
    assert answer["lower"] == "Piecewise((0, Eq(eps, 0)), (1/2, True))"
    assert answer["regular"] == {"lower": "1/2"}


def test_loss_at_every_value_is_a_negative_verdict(solved):
    status, data = solved(EPS + 'assessments = ["P(win) >= 2 + eps"]\n', "P(win)")
    assert status == Status.NEGATIVE and data["answers"] == []
    assert (data["avoids_sure_loss"], data["avoids_sure_loss_for"]) == (False, "EmptySet")


def test_options_under_a_hull_given_an_event(solved):
    text = 'vertices = [[0.5, 0.25, 0.25], [0.25, 0, 0.75]]\noptions = ["win", "loss", "{}"]\n'
    text += 'decision = {{ criteria = "gamma-maximin", given = "not draw" }}\n'
    assert solved(text.format("draw"))[1]["decisions"][0]["optimal"] == ["loss"]
    sets = solved(EPS + text.format("eps"))[1]["decisions"][0]["optimal_for"]
    assert sets == {"win": "EmptySet", "loss": "Interval(0, 1/3)", "eps": "Interval(1/3, 1)"}


@pytest.mark.parametrize(("epsilon", "threshold"), [("0.2", "2/5"), ('"eps"', "1/3")])
def test_a_standard_model(solved, epsilon, threshold):
    """The lower probability of a win is (1 - epsilon) / 2."""
    table = '[standard]\nkind = "linear-vacuous"\nmasses = [0.5, 0.25, 0.25]\nepsilon = '
    maximin = solved(EPS + 'options = ["win", "eps"]\n' + table + epsilon)[1]["decisions"][0]
    assert maximin["optimal_for"]["win"] == f"Interval(0, {threshold})"


def test_a_parametric_bound_beside_a_standard_model(solved):
    table = '[standard]\nkind = "linear-vacuous"\nmasses = [0.5, 0.25, 0.25]\nepsilon = 0.2'
    data = solved(EPS + 'assessments = ["P(win) >= eps"]\n' + table)[1]
    assert data["avoids_sure_loss_for"] == "Interval(0, 3/5)"


def test_a_saved_model_loads_back(tmp_path):
    win, draw, loss = Space(["win", "draw", "loss"]).singletons()
    eps = Parameter("eps", between=("-1/3", 1))
    bounds = [P(win).between(-eps, "1/2").named("odds"), P(loss, ~draw) >= "1/4"]
    for assessments in (bounds, bounds[1:]):
        save(model := ParametricPrevision(win.space, assessments, eps), tmp_path / "model.toml")
        assert load(tmp_path / "model.toml") == model


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (EPS + 'assessments = ["P(win) >= 1/eps"]', "in a divisor"),
        (EPS + 'assessments = ["P(win) >= 2^eps"]', "exponent"),
        (EPS + 'assessments = ["P(win | eps) >= 0"]', "event"),
        (EPS + 'assessments = ["P(win or eps) >= 0"]', "event"),
        (EPS + 'assessments = ["P(eps or win) >= 0"]', "event"),
        (EPS + 'assessments = ["P(not eps) >= 0"]', "event"),
        (EPS + 'assessments = ["P(win) >= eps + loss"]', "outside P"),
        (EPS + 'assessments = ["eps >= 0"]', "compares a probability"),
        (EPS + 'assessments = ["P(win) != eps"]', "uses >="),
        (EPS + 'assessments = ["P(win) >= eps"]\nqueries = ["desirable(win)"]', "a query is P"),
        (EPS + 'assessments = ["P(win) >= eps"]\nthen = ["credal_set()"]', "only options"),
        (EPS + 'desirable = ["win - eps"]', "expected a gamble"),
        (EPS + 'vertices = [["eps", "1 - eps", 0]]', "expected a gamble"),
        (EPS + '[events]\nA = "eps"', "event"),
        (EPS + 'options = ["win"]\ndecision = { given = "eps" }', "event"),
        ('parameter = { name = "win", between = [0, 1] }', "taken by an outcome"),
        ('parameter = { name = "eps" }', "write it as"),
        ('parameter = { name = "eps", between = [0, inf] }', "parameter"),
        ('parameter = { name = "f()", between = [0, 1] }', "one word"),
        ("parameters = [0, 1]", "write them as"),
        ("parameters = { a = 1 }", "as in a = "),
        ("parameters = { a = [1, 0] }", "no value of a"),
        ("parameters = { win = [0, 1] }", "taken by an outcome"),
        ("parameter = { a = [0, 1], b = [0, 1] }", "or several as"),
        (EPS + "parameters = { a = [0, 1] }", "either"),
        ("options = []", "at least one option"),
        ("options = [[1, 2, 3]]", "make .options. a table"),
        ('options = ["win"]\ndecision = { criteria = ["maximum"] }', "unknown criterion"),
        ('options = ["win"]\ndecision = { pessimism = 2 }', "between 0 and 1"),
        ('[options]\na = [1, 2, 3]\ndecision = { rule = "regular" }', "stands below"),
        ('decision = { rule = "regular" }', "options"),
    ],
)
def test_bad_input(solved, text, words):
    with pytest.raises(InputError, match=f"model.toml: .*{words}"):
        solved(text)


def test_the_bounds_of_an_exchangeable_model_may_have_the_parameter(tmp_path):
    """Two of four tosses agree with chance 1/3 if two show heads, 1/2 if three, and 1 if four."""
    text = 'outcomes = ["H", "T"]\nassessments = ["P(X1 == H) >= eps"]\n' + EPS
    (path := tmp_path / "coin.toml").write_text(text + "length = 4")
    report = solve(path, ["lower(X1 == X2)"])
    formula = sympy.sympify(report.as_data()["answers"][0]["lower"])
    found = [formula.subs("eps", sympy.Rational(k, 8)) for k in (0, 4, 6, 7, 8)]
    assert list(map(str, found)) == ["1/3", "1/3", "1/2", "3/4", "1"]
    assert all(map(checked, report.certificates))
    save(model := load(path), path)
    assert load(path) == model and model.at("1/2").length == 4
    for rest in 'length = "infinite"', 'length = 4\nobserved = ["H"]':
        path.write_text(text + rest)
        with pytest.raises(InputError, match=r"toml: here only options may use the parameter"):
            solve(path, ["P(X1 == H)"])


@pytest.mark.parametrize("divisor", ["(eps - eps + 4)", "(4*eps^0)", "(0*eps + 4)"])
def test_a_divisor_from_which_the_parameter_cancels(solved, divisor):
    cancelled = solved(f'{EPS}assessments = ["P(win) >= 3*eps/{divisor}"]', "P(win)")
    plain = solved(f'{EPS}assessments = ["P(win) >= 3*eps/4"]', "P(win)")
    assert cancelled[1]["answers"] == plain[1]["answers"]
