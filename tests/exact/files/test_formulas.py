"""The language of claims in a file's queries, against direct computation on mass functions."""

import json
import pickle
import random
import re
from fractions import Fraction
from itertools import combinations, product

import pytest

from exact import CredalSet, InputError, LowerPrevision, Space
from exact.core.certificates import if_any, to_json
from exact.core.errors import OutOfTime, Undecided
from exact.files import solve
from exact.models.dependence import Members, opposed
from proofs.checker import check

COINS = """
variables = { x = [0, 1], y = [0, 1], z = [0, 1] }
events = { A = "x = 1", B = "y = 1", C = "z = 1" }
"""
# Bernstein's example: two fair coins, and whether they differ.
BERNSTEIN = f'{COINS}vertices = [["1/4", 0, 0, "1/4", 0, "1/4", "1/4", 0]]'
FRECHET = f'{COINS}assessments = ["P(A) = 1/2", "P(B) ∈ [1/4, 1/2]", "P(C) = 0"]'
URN = 'outcomes = ["H", "T"]\nlength = 2\nassessments = ["P(X1 = H) = 1/2"]'
DESIRABLE = 'outcomes = ["a", "b"]\ndesirable = ["a - b"]'


@pytest.fixture
def ask(tmp_path):
    def answer(model, query):
        path = tmp_path / "model.toml"
        path.write_text(f"queries = [{json.dumps(query)}]\n{model}", encoding="utf-8")
        report = pickle.loads(pickle.dumps(solve(path)))  # as from a worker
        assert check(to_json(report.certificates))
        (found,) = report.as_data()["answers"]
        return {key: value for key, value in found.items() if key != "query"}

    return answer


@pytest.mark.parametrize(
    ("model", "query", "expected"),
    [
        (BERNSTEIN, "independent(A, B) and independent(x, z)", {"holds": True}),
        (BERNSTEIN, "independent(A, B, C)", {"holds": False}),
        (BERNSTEIN, "not independent(A, B | C)", {"holds": True}),
        (BERNSTEIN, "exchangeable(x, y, z)", {"holds": True}),
        (BERNSTEIN, "P(A and B)/(P(A)*P(B | C))", {"value": "1"}),
        (BERNSTEIN, "P(|x + y - E(x + y)| >= 1) <= var(x + y)", {"holds": True}),
        (BERNSTEIN, "cov(A, B | C)", {"lower": "-1/4", "upper": "-1/4"}),
        (FRECHET, "var(y)", {"lower": "3/16", "upper": "1/4"}),
        (FRECHET, "lower_var(y) + upper_var(y)", {"value": "7/16"}),
        (FRECHET, "cov(A, B)", {"lower": "-1/4", "upper": "1/4"}),
        (FRECHET, "E(max(x, y))", {"lower": "1/2", "upper": "1"}),
        (FRECHET, "upper(min(x, y, 1/2) > 0)", {"upper": "1/2"}),
        (FRECHET, "P(A iff B)", {"lower": "0", "upper": "1"}),
        (FRECHET, "max(x - 2y) - min(x)", {"value": "1"}),
        (FRECHET, "regular_upper(C | A and B)", {"upper": "0"}),
        (FRECHET, "regular_lower(A | C)", {"undefined": True}),
        (FRECHET, "P(B) <= P(A)", {"holds": True}),
        (FRECHET, "P(B) < P(A)", {"holds": False}),
        (FRECHET, "lower(B) > 0 implies upper(A and B) = 1/2", {"holds": True}),
        (FRECHET, "independent(A, B)", {"holds": False}),
        (FRECHET, "comonotone(A and B, x + y) and not comonotone(x, y)", {"holds": True}),
        (URN, "exchangeable(X1, X2) and exchangeable(X1 = H, X2 = H)", {"holds": True}),
        (URN, "cov(X1 = H, X2 = H)", {"lower": "-1/4", "upper": "1/4"}),
        (URN, "var(count(H))", {"lower": "0", "upper": "1"}),
        (URN, "E(max(X1 = H, X2 = H))", {"lower": "1/2", "upper": "1"}),
        (DESIRABLE, "desirable(a - b) and not desirable(b - a)", {"holds": True}),
    ],
)
def test_queries(ask, model, query, expected):
    assert ask(model, query) == expected


@pytest.mark.parametrize(
    ("model", "query", "words"),
    [
        (FRECHET, "P(B)^2", "P(B) differs between the members"),
        (FRECHET, "E(y - E(y))", "E(y) differs between the members"),
        (FRECHET, "P(B) > 1/3 or P(B) < 1/2", "depend on the member"),
        (FRECHET, "exchangeable(A, y)", "events, or variables"),
        (FRECHET, "1 + independent(A, B)", "a statement, not a number"),
        (URN, "var(theta(H))", "not on their chances"),
    ],
)
def test_refusals(ask, model, query, words):
    with pytest.raises(InputError, match=re.escape(words)):
        ask(model, query)


def test_convex_bounds_on_several_expectations():
    def model(*statements):
        return LowerPrevision(["a", "b", "c"], statements)

    assert model("|P(a) − P(b)| ≤ 0.1") == model("-0.1 <= P(a) - P(b) <= 0.1")
    assert model("0.2 <= min(P(a), P(b))") == model("P(a) >= 0.2", "P(b) >= 0.2")
    with pytest.raises(InputError, match="convex"):
        model("max(P(a), P(b)) >= 0.2")


@pytest.mark.parametrize("seed", range(6))
def test_covariances_enclose_a_grid_of_members_closely(seed):
    rng, space, steps = random.Random(seed), Space(range(5)), 24
    weights = [[rng.randint(0, 5) + (k == 0) for k in space] for _ in range(3)]
    points = [space.gamble(row) / sum(row) for row in weights]
    f, g = (space.gamble([rng.randint(-1, 1) for _ in space]) for _ in range(2))
    given = None if seed % 2 else space.event(range(4))
    grid = [
        space.mass_function((i * points[0] + j * points[1] + (steps - i - j) * points[2]) / steps)
        for i in range(steps + 1)
        for j in range(steps + 1 - i)
    ]
    values = [p(f * g, given) - p(f, given) * p(g, given) for p in grid]
    hull = CredalSet.from_vertices(space, points)
    for model in hull, LowerPrevision(space, hull.facets()):
        low, high = Members(model).covariance(f, g, given)
        assert 0 <= min(values) - low < Fraction(1, 500) > high - max(values) >= 0


def test_comonotonicity_by_all_pairs():
    space = Space(range(3))
    for f, g in product(map(space.gamble, product(range(3), repeat=3)), repeat=2):
        pairs = [x for x in combinations(space, 2) if (f[x[0]] - f[x[1]]) * (g[x[0]] - g[x[1]]) < 0]
        found = opposed(f, g)
        assert tuple(sorted(found)) in pairs if found else not pairs


def test_a_certificate_that_runs_out_of_time_is_not_taken_for_none():
    def fail(error):
        raise error

    assert if_any(lambda: fail(Undecided("only a limit"))) is None
    with pytest.raises(OutOfTime):
        if_any(lambda: fail(OutOfTime("too slow")))
