"""Credal sets as polytopes, against Bayes' rule and sums on their vertices."""

import random
from fractions import Fraction

import pytest

from benchmarks import families
from exact import CredalSet, E, InputError, LossError, P, Space
from tests.support import bound, checked, points, random_event, random_gamble, random_space

SEEDS = pytest.mark.parametrize("seed", range(50))
ABC = Space(["a", "b", "c"])
A, B, C = ABC.singletons()


def random_hull(rng, space):
    weights = [random_gamble(rng, space) for _ in range(rng.randint(1, 5))]
    weights = [w * w + rng.choice(space.singletons()) for w in weights]
    return CredalSet.from_vertices(space, [w / w.total() for w in weights])


def both_forms(seed):
    rng = random.Random(seed)
    hull = random_hull(rng, random_space(rng, 5))
    return hull, CredalSet(hull.space, hull.facets()), rng


@SEEDS
def test_facets_are_minimal_and_give_the_same_set(seed):
    hull, assessed, _ = both_forms(seed)
    assert hull == assessed
    assert hull.vertices() == assessed.vertices()
    facets = list(hull.facets())
    assert facets == assessed.facets()
    for k in range(len(facets)):
        assert not checked(CredalSet(hull.space, facets[:k] + facets[k + 1 :]).issubset(hull))


@SEEDS
def test_queries_and_conditioning_in_both_forms(seed):
    hull, assessed, rng = both_forms(seed)
    gamble, given = random_gamble(rng, hull.space), random_event(rng, hull.space)
    more = random_event(rng, hull.space)
    posteriors = [p.given(given) for p in hull.points if p(given)]
    vacuous = [x for x in hull.space.singletons() if x.issubset(given)]
    rules = {"natural": posteriors if len(posteriors) == len(hull.points) else vacuous}
    for rule, members in (rules | ({"regular": posteriors} if posteriors else {})).items():
        truth = CredalSet.from_vertices(hull.space, members)
        for credal in hull, assessed:
            assert bound(credal, "upper", gamble, given, rule) == max(map(gamble.dot, members))
            later = credal.condition(given, rule)
            assert later == truth
            assert bound(later, "lower", gamble, more) == truth.lower(gamble, more)


def test_a_hull_answers_without_its_facets():
    space = Space(range(40))
    weights = families.random_weights(random.Random(1), 40, count=80)
    hull = CredalSet.from_vertices(space, [space.gamble(w) / sum(w) for w in weights])
    bound(hull, "lower", families.query(40, 1), range(20))
    assert checked(hull.contains(sum(p.as_gamble() for p in hull.points) / 80))
    assert checked(hull.is_coherent())
    assert "polyhedron" not in vars(hull)


@SEEDS
def test_inclusion_comes_with_a_separating_gamble(seed):
    hull, assessed, rng = both_forms(seed)
    other = random_hull(rng, hull.space)
    truth = all(min(b.pair().gamble.dot(p) for p in other.points) >= 0 for b in assessed.items)
    for inner in other, CredalSet(hull.space, other.facets()):
        for outer in hull, assessed:
            verdict = inner.issubset(outer)
            assert bool(verdict) == truth
            assert truth or inner.lower(checked(verdict).witness) < outer.lower(verdict.witness)
    assert checked(other.issubset(assessed.hull(other)))
    assert all(checked(assessed.contains(p)) for p in hull.points)


@SEEDS
def test_hull_mixture_and_conjunction(seed):
    hull, assessed, rng = both_forms(seed)
    other, f = random_hull(rng, hull.space), random_gamble(rng, hull.space)
    assert assessed.hull(other).lower(f) == min(hull.lower(f), other.lower(f))
    assert assessed.mixture(other, "1/4").lower(f) == (3 * hull.lower(f) + other.lower(f)) / 4
    assert hull.hull(other) & assessed == hull


@pytest.mark.parametrize("seed", range(4))
def test_marginals_by_probing_and_by_vertices(seed):
    space = Space.product(x=[0, 1, 2], y=["u", "v"])
    joint = CredalSet(space, [E(space.gamble(f)) >= c for f, c in families.dense(6, 7, seed)])
    images = [[p(space.where(x=k)) for k in range(3)] for p in joint.vertices()]
    truth = CredalSet.from_vertices(space.variables["x"], images)
    assert joint.marginal("x").vertices() == truth.vertices()
    assert joint.hull().marginal("x") == joint.image(lambda xy: xy[0]) == truth
    assert bound(joint.marginal("x"), "lower", [3, -1, 2]) == truth.lower([3, -1, 2])
    assert joint.marginal(["y", "x"]).marginal("x") == truth


def test_an_image_that_misses_an_outcome():
    image = CredalSet(ABC, [P(A) <= "1/2"]).image({"a": "x", "b": "y", "c": "y"}, ["x", "y", "z"])
    assert points(image.vertices()) == points([[0, 1, 0], ["1/2", "1/2", 0]])
    assert bound(image, "lower", [5, 0, 1], given=["x", "z"]) == 1
    assert bound(image, "lower", [5, 0, 1], given=["x", "z"], rule="regular") == 5


def test_conditional_assessments_constrain_members_only():
    credal = CredalSet(ABC, [P(B, given=~A).between("1/3", "1/2")])
    assert credal.interval(B, ~A) == (0, 1)
    assert credal.interval(B, ~A, "regular") == (Fraction(1, 3), Fraction(1, 2))


def test_too_many_outcomes_to_enumerate_are_refused_at_once():
    space = Space(range(100_000))
    for credal in CredalSet(space), CredalSet.from_vertices(space, [{0: 1}, {1: 1}]):
        for enumerate_ in credal.vertices, credal.facets:
            with pytest.raises(InputError, match="10,000 coordinates"):
                enumerate_()


def test_a_credal_set_is_never_empty():
    with pytest.raises(LossError) as error:
        CredalSet(ABC, [P(A) >= "3/5"]) & CredalSet(ABC, [P(B) >= "3/5"])
    checked(error.value)


@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        (lambda: CredalSet.from_vertices(ABC, []), "at least one"),
        (lambda: CredalSet.from_vertices(ABC, [A, [0.5, 0.6, 0]]), "2: the masses sum to 11/10"),
        (lambda: CredalSet(ABC).contains([2, -1, 0]), "mass of b is negative"),
        (lambda: CredalSet(ABC).mixture(CredalSet(ABC), 2), "between 0 and 1"),
        (lambda: CredalSet(ABC).marginal("x"), "product space"),
        (lambda: CredalSet(ABC).image({"a": 1}), "no value for b"),
        (lambda: CredalSet(ABC).hull(CredalSet(Space([1]))), "another space"),
    ],
)
def test_bad_input(mistake, cause):
    with pytest.raises(InputError, match=cause):
        mistake()
