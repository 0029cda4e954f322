"""A saved decision or tree is solved again with the same result."""

from fractions import Fraction
from random import Random

import pytest

import exact
from exact import Chance, Choice, Exchangeable, InputError, LinearVacuous, LowerPrevision, P, Space
from exact.decisions import CRITERIA
from exact.files import solve

SPACES = [
    Space(["rain", "light snow", "sun", "fog"]),
    Space([0, 1, 2, 3]),
    Space(["H", "T"]) ** 3,
    Space(range(12)),
]


def solved_again(result, model, folder):
    path = folder / "decision.toml"
    exact.save(result, path)
    assert exact.load(path) == model
    report = solve(path)
    (data,) = report.as_data()["decisions"]
    return data, report.certificates[-1].as_data()["claim"]


def reward(space, chance):
    if chance.random() < 0.4:
        return space.constant(Fraction(chance.randint(-2, 3), chance.randint(1, 2)))
    return space.gamble([chance.choice([0, 0, 1, 2, Fraction(-1, 3)]) for _ in space])


def tree(space, outcomes, depth, chance):
    if depth == 0:
        return reward(space, chance)
    if depth % 2 or len(outcomes) < 2:
        options = {name: tree(space, outcomes, depth - 1, chance) for name in ("go on", 2)}
        return Choice(options) - chance.randint(0, 1)
    parts = outcomes[:1], outcomes[1:]
    return Chance({space.event(part): tree(space, part, depth - 1, chance) for part in parts})


@pytest.mark.parametrize("criterion", CRITERIA)
@pytest.mark.parametrize("space", SPACES, ids=lambda space: str(space.size))
def test_the_file_states_the_same_problem(space, criterion, tmp_path):
    chance = Random(f"{space.size} {criterion}")
    model = LinearVacuous(space, [Fraction(1, space.size)] * space.size, "1/5")
    given = chance.choice([None, space.event(list(space)[1:])])
    asked = criterion, given, "regular", "1/3" if criterion == "hurwicz" else None

    options = {name: reward(space, chance) for name in ("a", "stay in", "3")}
    decision = exact.decide(model, options, *asked)
    data, claim = solved_again(decision, model, tmp_path)
    assert data["optimal"] == decision.optimal
    assert claim == decision.certificate.as_data()["claim"]

    strategies = exact.optimal_strategies(model, tree(space, list(space), 3, chance), *asked)
    _, claim = solved_again(strategies, model, tmp_path)
    assert claim == strategies.certificate.as_data()["claim"]


def test_options_on_several_draws(tmp_path):
    coin = Space(["H", "T"])
    model = Exchangeable(coin, 4, [P(coin.event("H")) >= "3/5"])
    decision = exact.decide(model, [(coin**2).gamble([3, 1, 1, 0]), coin.gamble([0, 1])])
    data, claim = solved_again(decision, model, tmp_path)
    assert data["optimal"] == ["option 0"]
    assert claim == decision.certificate.as_data()["claim"]


@pytest.mark.parametrize("names", [(1, "1"), ("a", "queries")])
def test_names_that_a_file_cannot_hold_are_refused(names, tmp_path):
    decision = exact.decide(LowerPrevision(["x", "y"]), dict(zip(names, ([1, 0], [0, 1]))))
    with pytest.raises(InputError, match="option"):
        exact.save(decision, tmp_path / "decision.toml")
