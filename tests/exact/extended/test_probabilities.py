"""One extended probability and its discovery, against stored cases and the paper's recursion."""

import pickle
import random
from fractions import Fraction
from itertools import combinations

import pytest

from exact import CredalSet, ExtendedCredalSet, ExtendedProbability, InputError, LimitError, Space
from tests.extended_support import events_of, random_actual, random_prior
from tests.support import bound, cases, checked, random_space

GAME = Space(["win", "draw", "loss"])
SIGNED = ExtendedProbability(GAME, ["1/2", "1/3", "1/6"], actual="win")


@pytest.mark.parametrize("case", cases("papers", topic="extended"))
def test_stored_cases(case):
    space, seen = Space(case["outcomes"]), case["observations"]
    paths = [ExtendedProbability(space, p, case["actual"]).trajectory(seen) for p in case["priors"]]
    listed = ExtendedCredalSet.from_priors(space, case["priors"], case["actual"])
    for answer in case["expect"]:
        query, time, value = answer["query"], answer["time"], answer["value"]
        if query in ("lower", "upper"):
            for model in (listed, listed.hull()):
                state = model.observe(*seen[:time])
                assert bound(state, query, space.event(answer["event"])) == Fraction(value)
            continue
        path = paths[answer["prior"]]
        if query == "masses":
            assert list(path[time].masses) == list(map(Fraction, value))
        elif query == "induced":
            induced = dict(path[time].induced().items())
            assert [induced.get(x, 0) for x in space] == list(map(Fraction, value))
        else:
            assert path.distances[time] == path[time].distance(path.limit) == Fraction(value)


def test_the_interface():
    win, later = GAME.event("win"), SIGNED.observe("draw")
    assert list(SIGNED.masses) == [Fraction(1, 2), Fraction(-1, 3), Fraction(-1, 6)]
    assert later(~win) == Fraction(1, 6)
    assert list(later.induced()) == [Fraction(3, 5), Fraction(2, 5)]
    assert later.distance(later.observe("loss")) == Fraction(1, 3)
    assert SIGNED([3, 0, -1]) == Fraction(5, 3)
    assert later.observe("draw", win) is later
    assert SIGNED.observe(~win) == SIGNED.observe(["loss", "draw"]) == later.observe("loss")


def updated(table, space, actual):
    """Equations (10), (13) and then (11), on the table of all events."""
    atoms = {x: abs(table[(x,)]) if x in actual else table[(x,)] for x in space}
    return {
        event: sum((mass * (x in event) / mass) * mass for x, mass in atoms.items() if mass)
        for event in table
    }


@pytest.mark.parametrize("seed", range(40))
def test_against_the_recursion_on_all_events(seed):
    rng = random.Random(seed)
    space = random_space(rng, 5)
    prior, actual = random_prior(rng, space), set(random_actual(rng, space))
    seen = rng.choices(space.outcomes, k=4)
    path = ExtendedProbability(space, prior, list(actual)).trajectory(seen)
    events = [x for k in range(len(space) + 1) for x in combinations(space, k)]
    tables = [{e: sum(prior[x] if x in actual else -prior[x] for x in e) for e in events}]
    for outcome in seen:
        actual.add(outcome)
        tables.append(updated(tables[-1], space, actual))
    for time, (state, table) in enumerate(zip(path, tables, strict=True)):
        assert {e: state(space.event(e)) for e in events} == table
        assert state.total() == path.totals[time] == table[events[-1]]
        assert path.distances[time] == max(abs(table[e] - tables[-1][e]) for e in events)
        assert {e.outcomes for e in state.critical_events()} == {e for e in events if not table[e]}
        assert state.observe(*seen[time:]) == path.limit
        assert state.observe(*seen).total() == path.totals[-1]
        barred = {x for e in events if table[e] < 0 for x in e}
        assert set(state.bettable().outcomes) == set(space) - barred
        assert ExtendedCredalSet(state.priors, state.actual).bettable() == state.bettable()


@pytest.mark.parametrize("seed", range(15))
def test_distance_and_conditioning_by_their_definitions(seed):
    rng = random.Random(seed)
    space = random_space(rng)
    first, second = (
        ExtendedProbability(space, random_prior(rng, space), random_actual(rng, space))
        for _ in range(2)
    )
    events = events_of(space)
    assert first.distance(second) == max(abs(first(e) - second(e)) for e in events)
    part = rng.choice(events)
    for given in (e for e in events if first(e)):
        ratio = first(part & given) / first(given)
        assert bound(first, "upper", part, given) == first.condition(given)(part) == ratio
        verdict = checked(first.independent(part, given))
        assert bool(verdict) == (abs(ratio) == abs(first(part)))
        assert not checked(first.is_critical(given))


def test_independence_is_not_inherited_from_the_prior():
    coins = Space(["H", "T"]) ** 2
    signed = ExtendedProbability.from_masses(coins, [Fraction(x, 9) for x in (1, -2, -2, -4)])
    events = coins.where(X1="H"), coins.where(X2="H")
    assert signed.independent(*events).witness == (Fraction(1, 9), Fraction(1, 81))
    assert signed.observe(coins.everything()).independent(*events)


def test_an_outcome_of_mass_zero_keeps_its_status():
    masses = [1, 0, 0]
    assert ExtendedProbability.from_masses(GAME, masses).latent.is_empty()
    signed = ExtendedProbability.from_masses(GAME, masses, actual="win")
    assert signed.observe("draw") != signed
    assert signed.observe("draw").induced().space == Space(["win", "draw"])


@pytest.mark.parametrize("size", [1, 127, 128, 512, 513, 2047, 2048, 9000, 40_000])
def test_chains_and_branches_on_every_depth_of_the_trie(size):
    rng, space = random.Random(size), Space(range(size))
    seen = [size - 1, 0, *(rng.randrange(size) for _ in range(60))]
    states = [ExtendedProbability(space, space.constant(Fraction(1, size)), [])]
    for outcome in seen:
        states[-1].observe(rng.randrange(size))  # a branch leaves the chain alone
        states.append(states[-1].observe(outcome))
    for time in (0, 1, 30, len(seen)):
        assert set(states[time].actual.outcomes) == set(seen[:time])
        assert states[time].total() == Fraction(2 * len(set(seen[:time])), size) - 1


def test_long_chains_pickle_after_use():
    space = Space(range(3000))
    state = ExtendedProbability(space, space.constant("1/3000"), 0).observe(*range(0, 3000, 2))
    path = state.trajectory(range(50))
    repr((state, path))
    for item in (state, path, path.totals, state.masses, state.is_coherent("printed").witness):
        assert pickle.loads(pickle.dumps(item)) == item
    assert pickle.loads(pickle.dumps(state)).observe(1).total() == Fraction(2, 3000)


def test_numbers_of_five_thousand_digits():
    tiny = Fraction(1, 10**5000)
    signed = ExtendedProbability(Space(["a", "b"]), [1 - tiny, tiny], "a")
    assert checked(signed.is_coherent("printed")).witness.payoff().max() == -2 * tiny
    assert len(repr(signed.trajectory(["b"]))) > 5000
    with pytest.raises(InputError, match="absolute values"):
        ExtendedProbability.from_masses(signed.space, [1, tiny])


def test_critical_events_of_thirty_outcomes():
    space = Space(range(30))
    weights = [2**k for k in range(29)] + [2**29 - 1]
    signed = ExtendedProbability(space, [Fraction(x, sum(weights)) for x in weights], [29])
    assert list(signed.critical_events()) == [space.event([]), space.everything()]
    with pytest.raises(LimitError, match="at most 40"):
        ExtendedCredalSet(CredalSet(Space(range(41))), 0).critical_events()


@pytest.mark.parametrize(
    ("action", "cause"),
    [
        (lambda: ExtendedProbability.from_masses(GAME, [2, -1, 0]), "absolute values.*sum to 3"),
        (lambda: ExtendedProbability.from_masses(GAME, [0, -1, 0], "draw"), "wrong sign"),
        (lambda: ExtendedProbability(GAME, [0, -1, 0], "win"), "negative"),
        (lambda: SIGNED([1, 0, 0], given=GAME.everything()), "value is zero"),
        (lambda: SIGNED.condition(GAME.everything()), "value is zero"),
        (lambda: SIGNED.certify_lower([1, 0, 0], GAME.everything()), "value is zero"),
        (lambda: ExtendedProbability(GAME, [0, 1, 0], "win").induced(), "have no mass"),
        (lambda: SIGNED.observe("rain"), "outside the space.*restart on a larger"),
        (lambda: SIGNED.trajectory(["draw", "rain"]), "outside the space"),
        (lambda: SIGNED.trajectory("draw"), "list of observations"),
        (lambda: SIGNED.restart(Space(["win", "rain"]), [1, 0]), "lacks draw"),
        (lambda: SIGNED.distance([1, 0, 0]), "a distance is to"),
        (lambda: SIGNED.is_coherent("print"), "did you mean 'printed'"),
        (lambda: SIGNED.lower([1, 0, 0], rule="geometric"), "unknown rule"),
        (lambda: ExtendedCredalSet([[1, 0, 0]], "win"), "from_priors"),
        (lambda: ExtendedCredalSet.from_priors(GAME, [], "win"), "at least one"),
    ],
)
def test_bad_input(action, cause):
    with pytest.raises(InputError, match=cause):
        action()


def test_states_answer_alike_in_whatever_order_they_are_asked():
    """The states of a discovery share one row of signed masses, which follows the last query."""
    rng, space = random.Random(5), Space(range(1200))
    weights = [rng.choice([0, 1, 7]) for _ in space]
    prior, gamble = space.gamble(weights) / sum(weights), [rng.randint(-9, 9) for _ in space]
    listed = ExtendedCredalSet.from_priors(space, [prior], 0)
    for start in ExtendedProbability(space, prior, 0), listed:
        states = [(start, {0})]
        for _ in range(25):
            (state, actual), seen = rng.choice(states), rng.choices(range(480, 540), k=6)
            path = state.trajectory(seen)
            states += [(path[k], actual | set(seen[:k])) for k in (2, 6)]
            states.append((state.observe(*seen[1:4]), actual | set(seen[1:4])))
        for state, actual in rng.sample(states, len(states)):
            total = sum(weights[k] * gamble[k] * (1 if k in actual else -1) for k in space)
            assert state.lower(gamble) == Fraction(total, sum(weights))
            assert set(state.actual.outcomes) == actual
