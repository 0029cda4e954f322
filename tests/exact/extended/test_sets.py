"""Sets of extended probabilities, against their members taken one by one."""

import pickle
import random
from fractions import Fraction
from itertools import permutations
from math import inf

import pytest

from exact import (
    CredalSet,
    ExtendedCredalSet,
    ExtendedProbability,
    InputError,
    LimitError,
    LowerPrevision,
    P,
    Space,
    capacities,
)
from exact.extended import PriorList, distances
from polyhedra.linear import LinearProgram
from polyhedra.numbers import over_one_denominator
from tests.extended_support import by_facets, events_of, random_actual, random_list
from tests.support import bound, checked, random_event, random_gamble, random_space

TWO, THREE = Space(["a", "b"]), Space(["a", "b", "c"])


@pytest.mark.parametrize("seed", range(25))
def test_unconditional_notions(seed):
    rng = random.Random(seed)
    space = random_space(rng)
    listed = random_list(rng, space)
    members, gamble, events = listed.generators(), random_gamble(rng, space), events_of(space)
    for model in (listed, listed.hull(), by_facets(listed)):
        assert bound(model, "lower", gamble) == min(x(gamble) for x in members)
        assert bound(model, "upper", gamble) == max(x(gamble) for x in members)
        lower, upper = model.lower_probability(), model.upper_probability()
        assert [lower(e) for e in events] == [min(x(e) for x in members) for e in events]
        assert [upper(e) for e in events] == [max(x(e) for x in members) for e in events]
        assert model.critical_events() == [e for e in events if not any(x(e) for x in members)]
        ends = [[x.masses[outcome] for x in members] for outcome in space]
        assert model.singleton_bounds(events[-1]) == (sum(map(min, ends)), sum(map(max, ends)))
        assert checked(model.avoids_sure_loss("all"))
        assert all(member in model for member in members)
        assert pickle.loads(pickle.dumps(model)) == model
        if induced := [x.induced() for x in members if x(x.actual)]:
            hull = CredalSet.from_vertices(induced[0].space, induced)
            assert model.induced().credal_set() == hull
            assert model is not listed or list(model.induced()) == induced
        else:
            with pytest.raises(InputError, match="have no mass"):
                model.induced()


def envelope_of_hull(pairs):
    """The infimum of x/y over the hull of some points, from the slopes of points close to y = 0."""
    tiny = Fraction(1, 10**30)
    ratios = [x / y for x, y in pairs if y]
    for (x, y), (u, v) in permutations(pairs, 2):
        if y and y * v <= 0:
            share = y / (y - v) - tiny
            ratios.append((x + share * (u - x)) / (y + share * (v - y)))
    return min(ratios) if min(ratios) > -(10**20) else -inf


@pytest.mark.parametrize("seed", range(150))
def test_conditional_envelopes(seed):
    rng = random.Random(seed)
    space = random_space(rng)
    listed, gamble = random_list(rng, space), random_gamble(rng, space)
    given = random_event(rng, space)
    pairs = [(x(gamble * given), x(given)) for x in listed.generators()]
    divisors = [y for _, y in pairs]
    is_mixed = len({x in listed.actual for x in given.outcomes}) == 2
    vacuous = -inf if is_mixed and gamble.min(given) < gamble.max(given) else gamble.min(given)
    for model in (listed, listed.hull(), by_facets(listed)):
        if not any(divisors):
            for rule in ("natural", "regular"):
                with pytest.raises(InputError, match="value is zero"):
                    model.lower(gamble, given, rule)
            continue
        if model is listed:
            least, vanishes = min(x / y for x, y in pairs if y), 0 in divisors
        else:
            least, vanishes = envelope_of_hull(pairs), min(divisors) <= 0 <= max(divisors)
        assert bound(model, "lower", gamble, given, "regular") == least
        assert bound(model, "upper", -gamble, given, "regular") == -least
        assert bound(model, "lower", gamble, given) == (vacuous if vanishes else least)


def test_a_sign_change_is_unbounded_for_a_hull_only():
    listed = ExtendedCredalSet.from_priors(TWO, [["1/4", "3/4"], ["3/4", "1/4"]], "a")
    a, both = TWO.event("a"), TWO.everything()
    assert listed.conditional_envelope(a, both) == (Fraction(-1, 2), Fraction(3, 2))
    assert listed.hull().conditional_envelope(a, both) == (-inf, inf)
    assert listed.hull().conditional_envelope(both, both) == (1, 1)
    assert ["1/2", "-1/2"] in listed.hull() and ["1/2", "-1/2"] not in listed
    assert listed != listed.hull()


def test_updates_share_the_priors_and_derived_sets_certify():
    a, b, c = THREE.singletons()
    model = LowerPrevision(THREE, [P(a) >= "2/5", P(c) <= "1/4", P(b) >= P(c)])
    signed = ExtendedCredalSet(model, a)
    assert signed.observe("b").priors is signed.priors
    assert signed.observe(~a).lower(a, ~b) == model.lower(a, ~b) == Fraction(8, 13)
    derived = ExtendedCredalSet(model.credal_set().condition(~b), a)
    assert bound(derived, "lower", THREE.everything()) == Fraction(3, 13)
    assert isinstance(signed.restart(THREE, [THREE.mass_function([1, 0, 0])]).priors, PriorList)


def to_hull(member, others):
    """The least t for which some mixture is within t on every event."""
    rows = []
    for event in events_of(member.space):
        gaps = [other(event) - member(event) for other in others]
        rows += [over_one_denominator([*(s * x for x in gaps), 1])[0] for s in (1, -1)]
    size = len(others)
    program = LinearProgram([[1] * size + [0], *rows], [1] + [0] * len(rows), equalities=[0])
    return program.minimise([0] * size + [1]).value


def to_list(member, others):
    events = events_of(member.space)
    return min(max(abs(member(e) - other(e)) for e in events) for other in others)


def hausdorff(first, second, to):
    ours, theirs = first.generators(), second.generators()
    return max(*(to(x, theirs) for x in ours), *(to(y, ours) for y in theirs))


@pytest.mark.parametrize("seed", range(40))
def test_hausdorff_distances_and_trajectories(seed):
    rng = random.Random(seed)
    space = random_space(rng)
    first, other = random_list(rng, space), random_list(rng, space)
    for second in (other, ExtendedCredalSet(first.priors, random_actual(rng, space))):
        assert first.distance(second) == hausdorff(first, second, to_list)
        convex = hausdorff(first, second, to_hull)
        assert first.hull().distance(second.hull()) == convex
        assert by_facets(first).distance(by_facets(second)) == convex
    seen = rng.choices(space.outcomes, k=2)
    for model, to in ((first, to_list), (by_facets(first), to_hull)):
        path = model.trajectory(seen)
        assert list(path.distances) == [hausdorff(state, path.limit, to) for state in path]
        assert list(path.totals) == [state.total() for state in path]


def test_the_distance_can_be_below_twice_the_upper_mass():
    rng, found = random.Random(0), set()
    for _ in range(60):
        listed = random_list(rng, THREE)
        for model in (listed, listed.hull()):
            most = 2 * listed.priors.upper(THREE.event("a") & listed.latent)
            if model.distance(model.observe("a")) < most:
                found.add(type(model.priors))
    assert len(found) == 2


@pytest.mark.parametrize("seed", range(20))
def test_from_a_segment_to_a_list(seed):
    """On a segment each distance is a maximum of lines, so their crossings hold the answer."""
    rng = random.Random(seed)
    space = random_space(rng, 3)
    segment, listed = random_list(rng, space, 2), random_list(rng, space)
    ends, others = segment.generators(), listed.generators()
    lines = [
        [
            (s * (ends[0](e) - y(e)), s * (ends[-1](e) - ends[0](e)))
            for e in events_of(space)
            for s in (1, -1)
        ]
        for y in others
    ]
    pairs = permutations({line for group in lines for line in group}, 2)
    shares = {0, 1, *((c - a) / (b - d) for (a, b), (c, d) in pairs if b != d)}
    furthest = max(
        min(max(a + b * t for a, b in group) for group in lines) for t in shares if 0 <= t <= 1
    )
    expected = max(furthest, *(to_hull(y, ends) for y in others))
    assert segment.hull().distance(listed) == listed.distance(by_facets(segment)) == expected


def test_a_list_is_apart_from_its_hull(monkeypatch):
    corners = ExtendedCredalSet.from_priors(THREE, THREE.singletons(), "a")
    assert corners.observe("b", "c").distance(corners.hull().observe("b", "c")) == Fraction(2, 3)
    monkeypatch.setattr(distances, "MAX_BRANCHES", 1)
    with pytest.raises(LimitError, match="linear programs"):
        corners.distance(corners.hull())


def test_every_extended_model_gives_the_common_verdicts():
    listed = ExtendedCredalSet.from_priors(Space(["a", "b"]), [[1, 0], ["1/2", "1/2"]], "a")
    for model in listed, listed.hull(), listed.priors, listed.generators()[1]:
        for verdict in model.avoids_sure_loss(), model.avoids_partial_loss(), model.is_coherent():
            assert checked(verdict)


def test_signed_values_are_not_taken_for_lower_probabilities():
    signed = ExtendedProbability(Space(["a", "b", "c"]), ["1/2", "1/3", "1/6"], "a")
    for ask in (
        capacities.outer_linear_vacuous,
        capacities.outer_belief_function,
        lambda x: capacities.compare_rules(x, [1, 0, 0], ["a", "b"]),
        lambda x: capacities.conditional_lower_probability(x, ["a", "b"], "dempster"),
    ):
        with pytest.raises(InputError, match="ordinary probabilities"):
            ask(signed)
    with pytest.raises(InputError, match="between 0 and 1"):
        capacities.conditional_lower_probability(signed.lower_probability(), "a", "geometric")
