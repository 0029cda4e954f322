"""Files of extended probabilities, through `solve`, `load` and `save`."""

import json
from pathlib import Path

import pytest

from benchmarks import families
from exact import CredalSet, E, ExtendedCredalSet, ExtendedProbability, InputError, P, Space
from exact.cli import main
from exact.extended import ExtendedSetFunction, GeometricFamily
from exact.files import load, save, solve
from tests.support import checked

EXAMPLES = Path(__file__).parents[3] / "examples"
TWO = Space(["a", "b"])
HEAD = 'outcomes = ["a", "b"]\n'
EVEN = HEAD + 'prior = [0.5, 0.5]\nactual = ["a"]\n'
HALVES = HEAD + 'extended = "set function"\nvalues = { a = 0.5, b = 0.5, "a or b" = 0.5 }\n'


@pytest.fixture
def solved(tmp_path):
    def run(text, *queries):
        (path := tmp_path / "model.toml").write_text(text)
        report = solve(path, queries)
        for certificate in report.certificates:
            checked(certificate)
        assert report.to_latex() and repr(report)
        return json.loads(report.to_json()) | {"status": report.status}

    return run


def ends(data):
    return [(answer["lower"], answer["upper"]) for answer in data["answers"]]


def test_the_species_example(solved):
    data = solved((EXAMPLES / "species.toml").read_text())
    assert ends(data)[:3] == [("1/6", "1"), ("0", "-1/2 + sqrt(3)/2"), ("0", "1/2")]
    assert [x["upper_attained"] for x in data["answers"]] == [True, True, False, False]
    assert data["trajectory"][-1]["total"] == "1 - 2*(1 - p)**3"


def test_the_boomerang_example(solved):
    data = solved((EXAMPLES / "boomerang.toml").read_text())
    assert data["pooling"][0] == {
        "time": 0,
        "masses": ["3/8", "-5/8"],
        "extended_probability": True,
    }
    assert [(x["total"], x["distance_to_limit"]) for x in data["trajectory"]] == [
        ("0", "1"),
        ("1", "0"),
    ]
    assert data["induced"] == {"safe": "1/2", "harmful": "1/2"}


def test_a_discovery_over_assessments(solved):
    data = solved((EXAMPLES / "discovery.toml").read_text())
    assert (data["answers"][0]["lower"], data["answers"][2]["lower"]) == ("0", "8/3")
    assert data["trajectory"][0]["total"] == {"lower": "-1/5", "upper": "1"}
    assert load(EXAMPLES / "discovery.toml").latent.outcomes == ("loss",)


def test_conditioning_on_the_whole_space_and_unbounded_values(solved):
    masses = solved(HEAD + 'masses = ["2/3", "-1/3"]', "P(a | a or b)", "E(a + 3)", "E(3)")
    assert ends(masses) == [("2", "2"), ("5/3", "5/3"), ("1", "1")]
    priors = '[[0.25, 0.75], [0.75, 0.25]]\nactual = "a"'
    assert ends(solved(f"{HEAD}priors = {priors}", "P(a | a or b)")) == [("-1/2", "3/2")]
    assert ends(solved(f"{HEAD}vertices = {priors}", "P(a | a or b)")) == [("-inf", "inf")]


def test_verdicts(solved):
    assert solved(EVEN + 'bets = "printed"')["status"] == 1
    assert solved(EVEN + 'bets = ["a"]')["coherent"]
    answers = solved(EVEN, "critical(a or b)", "independent(a, b)")["answers"]
    assert (answers[0]["critical"], answers[1]["independent"]) == (True, False)
    loss = solved(HEAD + 'assessments = ["P(a) >= 0.6", "P(b) >= 0.6"]\nactual = "a"')
    assert (loss["status"], loss["avoids_sure_loss"]) == (1, False)
    data = solved(HALVES, "core()", "geometric(a | a or b)")
    assert (data["capacity"], data["superadditive"], data["avoids_sure_loss"]) == (
        True,
        False,
        True,
    )
    assert (data["answers"][0]["vertices"], data["answers"][1]["lower"]) == ([], "1")


def test_repeated_pooling(solved):
    data = solved(
        EVEN + 'observations = ["b"]\npooling = { persuader = [1, 0], weights = 3, steps = 1 }'
    )
    assert data["pooling"][1] == {
        "time": 1,
        "masses": ["-1/2", "3/2"],
        "extended_probability": False,
    }


def test_many_vertices_do_not_hold_up_the_report(tmp_path):
    space = Space([f"x{k}" for k in range(25)])
    credal = CredalSet(space, [E(space.gamble(g)) >= x for g, x in families.dense(25, 25, 0)])
    save(ExtendedCredalSet(credal, "x0"), path := tmp_path / "wide.toml")
    path.write_text('observations = ["x1"]\n' + path.read_text())
    first, last = (x["distance_to_limit"] for x in solve(path).as_data()["trajectory"])
    assert (set(first), last) == ({"lower", "upper"}, "0")


LISTED = ExtendedCredalSet.from_priors(TWO, [[1, 0], ["1/3", "2/3"]], [])


@pytest.mark.parametrize(
    "model",
    [
        ExtendedProbability(TWO, [1, 0], "a"),
        ExtendedProbability(TWO**2, ["1/4"] * 4, []).observe(("a", "b")),
        LISTED,
        LISTED.hull().observe("b"),
        ExtendedCredalSet(CredalSet(TWO, [P(TWO.event("a")) >= "1/3"]), "b"),
        LISTED.lower_probability(),
        ExtendedSetFunction(Space([1, 2]), [1, 2, 3, -4], 5),
        ExtendedSetFunction(TWO**2, range(16), 16),
        GeometricFamily([1, 4], ("1/3", 1)).observe(2),
    ],
)
def test_saved_models_load_back_equal(model, tmp_path):
    save(model, tmp_path / "model.toml")
    assert load(tmp_path / "model.toml") == model


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (HEAD + "masses = [1, -1]", "masses: the absolute values"),
        (HEAD + "prior = [1, 0]", "'actual' is missing"),
        (EVEN + 'observations = ["c"]', "observation 1.*restart"),
        (EVEN + "masses = [1, 0]", "does not go with"),
        (EVEN + 'then = ["credal_set()"]', "does not go with"),
        (EVEN + 'parameter = { name = "t", between = [0, 1] }', "does not go with"),
        (EVEN + 'queries = ["P(a | a or b)"]', "value is zero"),
        (EVEN + 'queries = ["P(a) + 1"]', "expected a query"),
        (EVEN + 'bets = "some"', "unknown reading"),
        (EVEN + "[pooling]\nweights = 1", "'persuader' is missing"),
        (EVEN + "[pooling]\npersuader = [1, 0]", "give 'weights'"),
        (HEAD + 'extended = ["species"]', "unknown value"),
        (HEAD + 'extended = "species"\nactual = [1]', "not wanted"),
        ('extended = "species"\nactual = [1]\nobservations = [0]', "outside the space"),
        ('extended = "species"\nactual = [1]\nlikelihood = [1, 2]', "likelihood: expected 1"),
        (HALVES.replace("b = 0.5,", '"not b" = 0.5,'), "listed twice"),
    ],
)
def test_bad_files(solved, text, cause):
    with pytest.raises(InputError, match=cause):
        solved(text)


def test_plotting_the_geometric_family_is_refused(tmp_path):
    command = ["plot", str(EXAMPLES / "species.toml"), "-o", str(tmp_path / "birds.svg")]
    assert main(command) == 2


def test_a_decision_is_about_the_last_state(tmp_path):
    text = 'outcomes = ["a", "b"]\nprior = ["1/4", "3/4"]\nactual = "a"\noptions = ["a", "b"]\n'
    for seen, best in ("[]", "a"), ('["b"]', "b"):
        (path := tmp_path / "model.toml").write_text(f"{text}observations = {seen}")
        assert [x["optimal"] for x in solve(path).as_data()["decisions"]] == [[best]] * 6


def test_listed_priors_need_brackets_of_their_own(tmp_path):
    (path := tmp_path / "model.toml").write_text(
        'outcomes = ["a", "b"]\nactual = "a"\npriors = [0.5, 0.5]'
    )
    with pytest.raises(InputError, match="brackets of its own"):
        solve(path)
