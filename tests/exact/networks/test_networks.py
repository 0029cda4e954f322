"""Credal networks as users make and ask them."""

import pickle
from concurrent.futures import ProcessPoolExecutor
from fractions import Fraction
from itertools import count, product
from multiprocessing import get_context

import pytest

import exact
from exact import (
    CredalNetwork,
    InputError,
    LimitError,
    LinearVacuous,
    LossError,
    LowerPrevision,
    P,
    Precise,
    ProbabilityIntervals,
    Space,
    Undecided,
    Vacuous,
)
from exact.core.certificates import to_json
from exact.networks import search
from polyhedra.time_limits import out_of_time
from proofs.checker import check
from proofs.cli import main

BIT = Space([0, 1])
COIN = ProbabilityIntervals(BIT, {0: "2/5"}, {0: "1/2"})
STICKY = {0: LinearVacuous(BIT, [1, 0], "1/4"), 1: LinearVacuous(BIT, ["1/3", "2/3"], "1/4")}


def chain(length, independence):
    models = {"X0": COIN} | {f"X{k}": STICKY for k in range(1, length)}
    parents = {f"X{k}": f"X{k - 1}" for k in range(1, length)}
    return CredalNetwork(models, parents, independence=independence)


def grid(side, **options):
    def row(values):
        mass = Fraction(1 + (3 * sum(values) + 4 * values[0]) % 9, 11)
        return LinearVacuous(BIT, [mass, 1 - mass], "1/5")

    cells = list(product(range(side), repeat=2))
    parents = {f"x{i}_{j}": [f"x{i - 1}_{j}", f"x{i}_{j - 1}"] for i, j in cells if i and j}
    models = {f"x{i}_{j}": row if i and j else COIN for i, j in cells}
    return CredalNetwork(models, parents, independence="strong", **options)


@pytest.mark.parametrize("independence", ["strong", "epistemic"])
def test_a_long_chain(independence):
    network, least = chain(300, independence), Fraction(1, 2)
    for _ in range(299):  # the chance of 1 is least if every step makes it so
        least /= 2
    last = network.space.where(X299=1)
    assert network.lower(last) == network.marginal("X299").lower([0, 1]) == least
    ones = network.space.where(dict.fromkeys(network.space.names, 1))
    assert network.interval(ones) == (least, Fraction(3, 5) * Fraction(3, 4) ** 299)
    assert network.condition("X297 = 1", "regular").lower(last) == Fraction(1, 4)
    assert check(network.certify_upper("X0 = 1", last).to_json())


def test_the_products_are_networks_without_arrows():
    bet = (BIT**3).gamble([3, -1, 0, 2, -2, 1, 4, 0])
    coins = dict.fromkeys(["X1", "X2", "X3"], COIN)
    joins = {"strong": exact.strong_product, "epistemic": exact.independent_natural_extension}
    for independence, join in joins.items():
        network = CredalNetwork(coins, independence=independence)
        assert network.interval(bet) == join(coins).interval(bet)
        assert network.credal_set().lower(bet) == network.lower(bet)


def test_the_certificate_of_a_large_strong_product_states_the_independence(tmp_path, capsys):
    coins = exact.strong_product({f"X{k}": COIN for k in range(1, 9)})
    same, given = coins.space.event(lambda x: x[0] == x[7]), coins.space.event(lambda x: sum(x) > 5)
    certificate = coins.certify_lower(same, given)
    assert certificate.value == min(vertex(same, given) for vertex in coins.vertices())
    assert "strong independence" in str(check(certificate.to_json()))
    assert len(certificate.to_json()) < 20_000
    model, proof = tmp_path / "coins.toml", tmp_path / "proof.json"
    exact.save(coins, model)
    proof.write_text(to_json([certificate, coins.avoids_sure_loss().certificate]))
    assert main(["check", str(proof), "--model", str(model)]) == 0


def test_any_model_may_be_a_row():
    three = Space(["a", "b", "c"])
    rows = [
        exact.BeliefFunction(three, {("a", "b"): "1/2", ("c",): "1/2"}),
        exact.Possibility(three, [1, "1/2", "1/4"]),
        exact.PBox(three, ["1/4", "1/2", 1], ["1/2", "3/4", 1]),
        exact.PariMutuel(three, ["1/2", "1/4", "1/4"], "1/5"),
        exact.DesirableGambles(three, [[1, -1, 0]]),
        LowerPrevision(three, ["P(a | not c) >= 2/3"]),
    ]
    models = {"k": Vacuous(Space(range(len(rows)))), "x": dict(enumerate(rows))}
    network = CredalNetwork(models, {"x": ["k"]}, independence="strong")
    bet = network.space.extend([5, 1, 2], "x")
    for k, row in enumerate(rows):
        assert network.interval(bet, network.space.where(k=k), "regular") == row.interval([5, 1, 2])


def test_a_contamination_mixes_each_row_with_the_vacuous_model():
    for row in COIN, STICKY[1], Precise(BIT, ["1/3", "2/3"]):
        network = CredalNetwork({"x": row}, independence="strong").contaminated("1/10")
        assert network.rows("x")[()].credal_set() == row.credal_set().mixture(Vacuous(BIT), "1/10")


@pytest.mark.parametrize("calls", [0, 3, 6])
def test_when_time_runs_out_the_bracket_is_certified(calls, monkeypatch):
    network = grid(4)
    asked = network.space.where(x1_1=1), network.space.where(x3_3=1, x3_1=0)
    value, numbers = network.upper(*asked), count()

    def check_time():
        if next(numbers) >= calls:
            raise out_of_time(1)

    monkeypatch.setattr(search, "check_time", check_time)
    with pytest.raises(Undecided, match="the upper prevision is between") as caught:
        network.upper(*asked)
    error = pickle.loads(pickle.dumps(caught.value))
    assert error.bracket[0] <= value <= error.bracket[1]
    if calls:
        assert tuple(error.certificate.claim["between"]) == error.bracket != (0, 1)
        assert "is between" in str(check(error.certificate.to_json()))


def test_the_time_limit_holds():
    network = grid(6)
    with exact.time_limit(0), pytest.raises(Undecided) as caught:
        network.lower("x1_1 = 1", "x5_5 = 1")
    assert caught.value.bracket == (0, 1)


def test_numbers_far_beyond_floats():
    tiny = Fraction(1, 10**400)
    rare = {k: ProbabilityIntervals(BIT, {1: (k + 1) * tiny}, {1: (k + 2) * tiny}) for k in BIT}
    both = {x: rare[min(x)] for x in BIT**2}
    parents = {"b": ["a"], "c": ["a", "b"]}
    network = CredalNetwork({"a": COIN, "b": rare, "c": both}, parents, independence="strong")
    certificate = network.certify_lower("a = 1", "b = 1 and c = 1")
    assert certificate.value == Fraction(1, 2) and check(certificate.to_json())
    assert network.interval("b = 1 and c = 1") == (Fraction(5, 2) * tiny**2, 7 * tiny**2)


def test_queries_share_out_over_processes():
    network = grid(3)
    events = [network.space.where({name: 1}) for name in network.space.names]
    with ProcessPoolExecutor(2, get_context("spawn")) as pool:
        assert network.upper_each(events, "x2_2 = 0", executor=pool) == [
            network.upper(event, "x2_2 = 0") for event in events
        ]


@pytest.mark.parametrize(
    ("models", "parents", "message"),
    [
        (dict.fromkeys("abc", COIN), {"a": "b", "b": "c", "c": "a"}, "cycle: a -> c -> b -> a"),
        ({"a": COIN}, {"a": "a"}, "cycle: a -> a"),
        ({"a": COIN, "b": {0: COIN}}, {"b": "a"}, "a row is missing: 'b' given a = 1"),
        ({"a": COIN, "b": {0: COIN, 2: COIN}}, {"b": "a"}, "the rows of 'b' go by a: unknown"),
        ({"a": COIN, "b": {0: COIN, (0,): COIN}}, {"b": "a"}, "'b' given a = 0 has two models"),
        ({"a": COIN, "b": STICKY}, {}, "'b' has no parents"),
        ({"a": COIN, "b": STICKY}, {"b": ["aa"]}, "of 'b': unknown variable 'aa'; did you mean"),
        ({"a": COIN}, {"b": ["a"]}, "unknown variable 'b'"),
        ({"a": COIN, "b": COIN}, {"b": ["a", "a"]}, "listed twice"),
        ({"a": COIN, "b": {0: COIN, 1: Vacuous([1, 0])}}, {"b": "a"}, "given a = 1 is on"),
        ({"a": COIN, "b": {0: COIN, 1: [0.5, 0.5]}}, {"b": "a"}, "given a = 1 needs a model"),
        ({"a": [0.5, 0.5]}, {}, "'a' needs a model"),
        ({}, {}, "name each variable"),
        ({"a": COIN}, [("a", "a")], "the parents are a mapping"),
    ],
)
def test_bad_structure_is_named(models, parents, message):
    with pytest.raises(InputError, match=message):
        CredalNetwork(models, parents, independence="strong")


def test_other_bad_input_is_named():
    with pytest.raises(TypeError, match="independence"):
        CredalNetwork({"a": COIN})
    with pytest.raises(InputError, match="did you mean 'strong'"):
        CredalNetwork({"a": COIN}, independence="Strong")
    with pytest.raises(InputError, match="needs a tree, but 'c' has 2 parents"):
        CredalNetwork(dict.fromkeys("abc", COIN), {"c": ["a", "b"]}, independence="epistemic")
    losing = LowerPrevision(BIT, [P(event) >= "2/3" for event in BIT.singletons()])
    with pytest.raises(LossError, match="'b' given a = 1: The model incurs sure loss"):
        CredalNetwork({"a": COIN, "b": {0: COIN, 1: losing}}, {"b": "a"}, independence="strong")
    many = [f"x{k}" for k in range(40)]
    with pytest.raises(LimitError, match="'y' has 1099511627776 rows"):
        CredalNetwork(dict.fromkeys([*many, "y"], COIN), {"y": many}, independence="strong")


@pytest.mark.parametrize("independence", ["strong", "epistemic"])
def test_an_impossible_observation_is_named(independence):
    models = {"a": COIN, "b": Precise(BIT, [1, 0]), "c": COIN}
    network = CredalNetwork(models, {"b": "a"}, independence=independence)
    with pytest.raises(InputError, match="the observation b = 1 is impossible"):
        network.lower(network.space.where(c=1), network.space.where(b=1), "regular")


def test_a_wide_network_is_refused_with_its_width():
    with pytest.raises(LimitError, match=r"too wide .* 2,000 MB.* width \d\d"):
        grid(30).lower("x29_29 = 1")
    with pytest.raises(LimitError, match=r"5,000 bytes.* width \d"):
        grid(4, memory=5000).lower("x3_3 = 1")
    assert 0 < grid(30).lower("x1_1 = 1") < 1
    long = chain(100, "strong")
    with pytest.raises(LimitError, match="width"):
        long.lower(sum(long.space.where({name: 1}) for name in long.space.names))


def test_the_figure_has_every_variable():
    network = exact.load("examples/wet-grass.toml")
    picture = exact.plot(network, given="grass = wet")
    assert picture.kind == "network"
    assert all(text in picture.to_tikz() for text in ("season", "sprinkler", "grass = wet"))
    with pytest.raises(InputError, match="given values of variables"):
        exact.plot(network, given="grass = wet or sky = sun")


@pytest.mark.parametrize("independence", ["strong", "epistemic"])
def test_a_decision_on_a_network_comes_back_from_a_pickle(independence):
    fair, biased = (LinearVacuous([0, 1], [p, 1 - p], "1/10") for p in (Fraction(1, 2), 1))
    models = {"a": fair, "b": {0: biased, 1: fair}}
    network = CredalNetwork(models, {"b": ["a"]}, independence=independence)
    decision = exact.decide(network, [network.space.where(a=1), network.space.where(b=1)])
    copy = pickle.loads(pickle.dumps(decision))
    assert copy == decision
    assert copy.certificate.to_json() == decision.certificate.to_json()
