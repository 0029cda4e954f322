"""Markov chains, against reference cases and against the enumeration of all policies."""

import json
import math
import pickle
from concurrent.futures import ProcessPoolExecutor
from fractions import Fraction
from itertools import product
from multiprocessing import get_context
from pathlib import Path
from random import Random

import flint
import numpy as np
import pytest

import exact
from benchmarks.topics.chains import chain as random_rows
from exact import (
    CredalSet,
    InputError,
    LimitError,
    LossError,
    LowerPrevision,
    MarkovChain,
    P,
    ProbabilityIntervals,
    Space,
    Undecided,
)
from exact.chains import hitting
from exact.core.certificates import to_json
from exact.files import solve
from proofs.checker import Rejected, check
from proofs.cli import main
from tests.proofs.alterations import accepted_alterations
from tests.support import checked

CASES = json.loads((Path(__file__).parents[2] / "data" / "chains.json").read_text())


def chain_of(rows):
    return MarkovChain(range(len(rows)), [ProbabilityIntervals(*zip(*row)) for row in rows])


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_reference_cases(case):
    chain = chain_of(case["rows"])
    target = chain.space.event(case["target"])
    if "steps" in case:
        result = chain.after(case["steps"], target)
    else:
        result = getattr(chain, case["question"].replace(" ", "_"))(target)
    for side in ("lower", "upper"):
        wanted = [math.inf if x == "infinity" else Fraction(x) for x in case[side]]
        assert list(getattr(checked(result), side).values()) == wanted


def precise_answers(matrix, target):
    """The hitting probabilities and times of an ordinary chain, by dense linear algebra."""
    states = range(len(matrix))

    def reaching(goal):
        found = set(goal)
        for _ in states:
            found |= {x for x in states if x not in target and any(matrix[x][y] for y in found)}
        return found

    def solved(unknown, right):
        rational = lambda x: flint.fmpq(*Fraction(x).as_integer_ratio())  # noqa: E731
        entries = [rational((x == y) - matrix[x][y]) for x in unknown for y in unknown]
        system = flint.fmpq_mat(len(unknown), len(unknown), entries)
        column = system.solve(
            flint.fmpq_mat(len(unknown), 1, [rational(right(x)) for x in unknown])
        )
        return {x: Fraction(str(value)) for x, value in zip(unknown, column.entries())}

    hopeful = reaching(target)
    endless = reaching(set(states) - hopeful)
    chances = solved(sorted(hopeful - target), lambda x: sum(matrix[x][y] for y in target))
    times = solved(sorted(set(states) - endless - target), lambda x: 1)
    return (
        [chances.get(x, int(x in target)) for x in states],
        [math.inf if x in endless else times.get(x, 0) for x in states],
    )


def random_model(rng, space):
    def masses():
        weights = [rng.choice([0, 0, 0, 1, 2]) for _ in space]
        weights[rng.randrange(space.size)] += 1
        return [Fraction(weight, sum(weights)) for weight in weights]

    points = [masses() for _ in range(rng.randint(1, 2))]
    if rng.random() < 0.6:
        return CredalSet.from_vertices(space, points)
    columns = list(zip(*points))
    intervals = ProbabilityIntervals(space, list(map(min, columns)), list(map(max, columns)))
    return rng.choice([intervals, LowerPrevision(space, intervals.assessments)])


def compare_with_enumeration(seed):
    rng = Random(seed)
    space = Space(range(rng.randint(1, 4)))
    models = [random_model(rng, space) for _ in space]
    chain, target = MarkovChain(space, models), {x for x in space if rng.random() < 0.3}
    choices = ([list(vertex) for vertex in model.credal_set().vertices()] for model in models)
    answers = zip(*(precise_answers(matrix, target) for matrix in product(*choices)))
    for ask, each in zip((chain.hitting_probability, chain.hitting_time), answers):
        assert list(checked(ask(target)).values()) == [(min(x), max(x)) for x in zip(*each)]
    lower = upper = gamble = [Fraction(rng.randint(-3, 3), 2) for _ in space]
    for _ in range(3):
        lower, upper = [x.lower(lower) for x in models], [x.upper(upper) for x in models]
    assert list(checked(chain.after(3, gamble)).values()) == list(zip(lower, upper))


@pytest.mark.parametrize("floats", [True, False])
def test_random_chains_agree_with_all_their_policies(floats, monkeypatch):
    monkeypatch.setattr(hitting, "FEW_STATES", 0 if floats else 10)
    for seed in range(40):
        compare_with_enumeration(seed)


def test_a_long_walk_meets_the_formula_of_the_gamblers_ruin():
    size, step = 300, lambda k: ProbabilityIntervals([k - 1, k + 1], ["1/3", "1/2"])
    chain = MarkovChain(range(size + 1), [{0: 1}, *map(step, range(1, size)), {size: 1}])
    biased = (1 - Fraction(1, 2) ** 7) / (1 - Fraction(1, 2) ** size)
    assert checked(chain.hitting_probability([size]))[7] == (Fraction(7, size), biased)


def test_a_large_system_is_solved_from_floats_as_it_is_by_elimination(monkeypatch):
    chain = chain_of(random_rows("random", 60, 0))
    lifted = checked(chain.hitting_time([0]))
    monkeypatch.setattr(hitting, "equations", None)
    assert chain.hitting_time([0]) == lifted
    monkeypatch.undo()
    monkeypatch.setattr(hitting, "FEW_STATES", 60)
    assert chain.hitting_time([0]) == lifted


def test_differences_that_floats_cannot_see():
    tiny = Fraction(1, 10**400)
    stay = ProbabilityIntervals(["a", "b"], {"b": tiny}, {"b": 3 * tiny})
    chain = MarkovChain(["a", "b"], [stay, {"b": 1}])
    assert checked(chain.hitting_time("b"))["a"] == (1 / (3 * tiny), 1 / tiny)


def test_no_alteration_changes_an_answer():
    chain = chain_of(CASES[4]["rows"])
    hull = MarkovChain(
        ["a", "c"], [CredalSet.from_vertices(["a", "c"], np.eye(2, dtype=int)), {"c": 1}]
    )
    results = chain.hitting_time([0]), chain.hitting_probability([0]), chain.after(2, [1, 0, 0, 2])
    for result in (*results, hull.hitting_probability("c"), hull.hitting_time("c")):
        original = result.certificate.as_data()["claim"]
        for altered in accepted_alterations(result.certificate):
            changed = {key for key in original if altered["claim"][key] != original[key]}
            assert changed.isdisjoint({"lower", "upper", "kind"})


def test_another_fixed_point_is_rejected():
    chain = MarkovChain(["a", "b"], [{"a": 1}, {"b": 1}])
    for side, order in product(("lower", "upper"), ([], [0])):
        data = chain.hitting_probability("b").certificate.as_data()
        data["claim"][side], data["evidence"][side] = ["1", "1"], order
        with pytest.raises(Rejected):
            check(json.dumps(data))


@pytest.mark.parametrize(
    ("transitions", "complaint"),
    [
        ({"a": [1, 0]}, "state b has no model"),
        ({"a": [1, 0], "b": [1, 0], "c": [1, 0]}, "c"),
        ({"a": [1, 0], "b": ["1/2", "1/3"]}, "from the state b.*5/6"),
        ({"a": [1, 0], "b": exact.Vacuous(["a", "z"])}, "from the state b.*z"),
        ([[1, 0]] * 3, "3 rows for 2 states"),
        (7, "map each state"),
    ],
)
def test_bad_transitions_are_named(transitions, complaint):
    with pytest.raises(InputError, match=complaint):
        MarkovChain(["a", "b"], transitions)


def test_a_row_that_incurs_loss_is_named():
    a, b = Space(["a", "b"]).singletons()
    chain = MarkovChain(a.space, [[1, 0], LowerPrevision(a.space, [P(a) >= 0.6, P(b) >= 0.6])])
    with pytest.raises(LossError, match=r"from the state b.*sure loss") as caught:
        chain.after(1, a)
    checked(caught.value)


def test_horizons_at_the_extremes():
    chain = exact.load("examples/repairs.toml")
    assert chain.after(0, "good").upper == {"good": 1, "worn": 0, "failed": 0, "scrapped": 0}
    settling = MarkovChain(["a", "b", "c"], [[0, "1/3", "2/3"], [0, 1, 0], [0, 0, 1]])
    assert checked(settling.after(10**12, "b"))["a"] == (Fraction(1, 3), Fraction(1, 3))
    with pytest.raises(LimitError, match="digits"):
        chain.after(10**12, "good")
    for steps in (-1, 1.5, "many"):
        with pytest.raises(InputError, match="steps"):
            chain.after(steps, "good")
    for ask in (chain.hitting_time, chain.hitting_probability, lambda x: chain.after(5, x)):
        with pytest.raises(Undecided), exact.time_limit(1e-9):
            ask("failed")


def test_chains_travel_and_share_out():
    chain = exact.load("examples/repairs.toml")
    copy = pickle.loads(pickle.dumps(chain))
    assert copy == chain and hash(copy) == hash(chain)
    with ProcessPoolExecutor(1, get_context("spawn")) as executor:
        assert chain.hitting_time("failed", executor) == chain.hitting_time("failed")
        assert chain.after(4, "good", executor) == chain.after(4, "good")
        assert solve("examples/repairs.toml", executor=executor) == solve("examples/repairs.toml")


def test_files_of_chains(tmp_path):
    path, other, proof = Path("examples/repairs.toml"), tmp_path / "b.toml", tmp_path / "proof.json"
    report = solve(path)
    times = report.as_data()["answers"][1]["from"]
    assert times["good"] == {"lower": "7", "upper": "14"}
    assert times["scrapped"] == {"lower": "infinity", "upper": "infinity"}
    proof.write_text(to_json(report.certificates))
    other.write_text(path.read_text().replace("0.9", "0.8"))
    assert main(["check", str(proof), "--model", str(path)]) == 0
    assert main(["check", str(proof), "--model", str(other)]) == 1
    for chain in (exact.load(path), chain_of(CASES[0]["rows"])):
        exact.save(chain, other)
        assert exact.load(other) == chain


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("scrapped = { scrapped = 1 }", "", "scrapped has no model"),
        ("{ scrapped = 1 }", "{ scraped = 1 }", "from scrapped.*scraped"),
        ('to = ["good", "worn"]', 'to = ["good", "worm"]', "from good.*worm"),
        ("after(3, good)", "after(1/2, good)", "whole number"),
        ("after(3, good)", "P(good)", "ask a chain"),
    ],
)
def test_bad_files(old, new, complaint, tmp_path):
    (tmp_path / "chain.toml").write_text(
        Path("examples/repairs.toml").read_text().replace(old, new)
    )
    with pytest.raises(InputError, match=complaint):
        solve(tmp_path / "chain.toml")


def test_a_row_with_very_many_denominators():
    size = 3000
    lower = [Fraction(1, 10 * size + k) for k in range(size)]
    row = ProbabilityIntervals(range(size), lower)
    assert row.lows.is_unscaled
    chain = MarkovChain(range(size), [row, *({k: 1} for k in range(1, size))])
    # The least chance leaves all the spare mass to other absorbing states.
    assert chain.hitting_probability([1])[0].lower == lower[1] / (1 - lower[0])


def test_a_page_shows_every_state_unless_it_is_abridged():
    chain = MarkovChain(range(15), [{0: 1}] * 15)
    assert chain.to_markdown().count("From ") == 15
    assert chain.to_markdown(most=4).count("From ") == 2
    assert repr(chain).endswith("And so on, for 15 states in all.")
