"""Axioms, cores and Dutch books, against their definitions."""

import json
import pickle
import random
from fractions import Fraction
from itertools import product

import pytest

from exact import (
    CredalSet,
    E,
    ExtendedCredalSet,
    ExtendedProbability,
    InputError,
    LimitError,
    Space,
)
from exact.extended import ExtendedSetFunction
from tests.extended_support import by_facets, events_of, random_actual, random_prior
from tests.proofs.alterations import accepted_alterations
from tests.support import checked, random_event, random_space

TWO, THREE = Space(["a", "b"]), Space(["a", "b", "c"])
READINGS = "actual", "bettable", "printed", "all"


def random_table(rng, space):
    return ExtendedSetFunction(space, [0] + [rng.randint(-1, 5) for _ in events_of(space)[1:]], 4)


@pytest.mark.parametrize("seed", range(30))
def test_every_failure_of_an_axiom(seed):
    rng = random.Random(seed)
    space = random_space(rng, 3)
    v, events = random_table(rng, space), events_of(space)
    nested = [(a, b, v(a), v(b), v(b & ~a)) for a in events for b in events if a.issubset(b)]
    wrong = {(e, e) for e in events if abs(v(e)) > 1}
    wrong |= {(a, b) for a, b, x, y, z in nested if min(x, y, z) >= 0 and x > y}
    wrong |= {(a, b) for a, b, x, y, z in nested if max(x, y, z) <= 0 and x < y}
    assert {(x.events[0], x.events[-1]) for x in v.capacity_failures()} == wrong
    assert bool(checked(v.is_capacity())) == (not wrong)
    for sign, failures, verdict in (
        (1, v.superadditivity_failures(), v.is_superadditive()),
        (-1, v.subadditivity_failures(), v.is_subadditive()),
    ):
        pairs = {frozenset([a, b & ~a]) for a, b, x, y, z in nested if sign * (x + z - y) > 0}
        assert {frozenset(x.events[:2]) for x in failures} == pairs
        assert bool(checked(verdict)) == (not pairs)


def test_the_empty_event_must_have_the_value_zero():
    table = ExtendedSetFunction(TWO, [1, 0, 0, 0], 2)
    assert checked(table.is_capacity()).witness.axiom == "EC1"
    assert table.core().is_empty()
    assert not checked(table.avoids_sure_loss())


def test_values_without_a_short_common_denominator():
    values = [0, *(Fraction(1, 10**900 + k) for k in range(7))]
    table = ExtendedSetFunction(THREE, values)
    assert list(table.conjugate().values()) == [values[-1] - x for x in reversed(values)]
    assert not checked(table.is_superadditive()) and checked(table.conjugate().avoids_sure_loss())


GRID = [
    THREE.gamble([Fraction(x, 4) for x in point])
    for point in product(range(-4, 5), repeat=3)
    if sum(map(abs, point)) == 4
]


@pytest.mark.parametrize("seed", range(12))
def test_cores_against_a_grid(seed):
    rng, events = random.Random(seed), events_of(THREE)
    total = rng.choice(GRID).total()
    members = rng.sample([x for x in GRID if seed % 2 or x.total() == total], 2)
    lower = ExtendedSetFunction.lower_envelope(THREE, members)
    upper = ExtendedSetFunction.from_values(THREE, lambda e: max(x.dot(e) for x in members))

    def conditions(x):
        above = all(x.dot(e) >= lower(e) for e in events)
        below = all(x.dot(e) <= upper(e) for e in events)
        level = x.total() == lower(events[-1])
        return {
            "dominating": above and level,
            "sandwiched": above and below,
            "dominated": below and level,
        }

    for form in ("dominating", "sandwiched", "dominated"):
        core = lower.core(form, upper)
        assert [x for x in GRID if x in core] == [x for x in GRID if conditions(x)[form]]
        assert all(conditions(x)[form] and x.total_variation() == 1 for x in core.vertices())
        middles = [(x + y) / 2 for x, y in product(core.vertices(), repeat=2)]
        assert core.is_convex() == all(sum(map(abs, x)) == 1 for x in middles)
        assert set(lower.core(form).vertices()) == set(lower.core().vertices())
    assert checked(lower.avoids_sure_loss("all"))


def open_events(space, value, actual, reading):
    events = events_of(space)
    if reading in ("actual", "all"):
        return [e for e in events if reading == "all" or e.issubset(actual)]
    found = {b for b in events if all((b & c).is_empty() for c in events if value(c) < 0)}
    for _ in range(3 * (reading == "printed")):
        found |= {~a for a in found} | {a.union(b) for a in found for b in found}
    return list(found)


@pytest.mark.parametrize("seed", range(30))
def test_named_readings_agree_with_their_lists_of_events(seed):
    rng = random.Random(seed)
    space = random_space(rng)
    actual, table = space.event(random_actual(rng, space)), random_table(rng, space)
    signed = ExtendedProbability(space, random_prior(rng, space), actual)
    for reading in READINGS:
        listed = signed.is_coherent(open_events(space, signed, actual, reading))
        assert bool(checked(signed.is_coherent(reading))) == bool(checked(listed))
        listed = table.avoids_sure_loss(open_events(space, table, actual, reading))
        assert bool(checked(table.avoids_sure_loss(reading, actual))) == bool(checked(listed))
    assert signed.is_coherent()
    assert bool(signed.is_coherent("printed")) == (signed.masses.min() >= 0)
    event = random_event(rng, space)
    is_fair = signed(event) == 1 if event.is_certain() else signed(event) >= 0
    assert bool(checked(signed.is_coherent([event]))) == is_fair


def test_limits_and_bad_input():
    wide = ExtendedSetFunction(Space(range(15)), [0] * 2**15)
    for action in (wide.is_capacity, wide.is_superadditive, wide.core):
        with pytest.raises(LimitError, match="at most"):
            action()
    with pytest.raises(InputError, match="whole space needs a value"):
        ExtendedSetFunction.from_values(TWO, {"a": 0, "b": 0})
    with pytest.raises(InputError, match="core is empty"):
        ExtendedSetFunction(TWO, [0, 1, 1, 1]).core().lower([1, 0])
    with pytest.raises(InputError, match="lower value is zero"):
        ExtendedSetFunction(TWO, [0, 1, -1, 0]).geometric_rule("a", ["a", "b"])


def certificates():
    listed = ExtendedCredalSet.from_priors(
        THREE, [["1/2", "1/4", "1/4"], ["1/7", "2/7", "4/7"]], "a"
    )
    signed, table = listed.generators()[0], ExtendedSetFunction(TWO, [0, 3, 3, 5], 5)
    for model in (listed, listed.hull(), by_facets(listed)):
        yield model.certify_lower([3, 1, -2])
        yield model.certify_upper([3, 1, -2], ["b", "c"])
        yield model.certify_lower([3, 1, -2], ["a", "b"], "regular")
    yield ExtendedCredalSet(CredalSet(THREE), "a").certify_lower([3, 1, -2], ["b", "c"])
    yield from (signed.is_coherent(reading).certificate for reading in READINGS)
    yield from (table.avoids_sure_loss(x).certificate for x in ("all", ["a"]))
    yield from (table.is_capacity().certificate, table.is_superadditive().certificate)


def is_true(claim):
    """Decide an altered claim afresh."""
    space, kind = Space([f"x{k}" for k in range(len(claim["outcomes"]))]), claim["kind"]

    def event(key):
        return space.event(space.gamble(key))

    events = claim.get("events")
    events = list(map(event, events)) if isinstance(events, list) else events
    if "values" in claim:
        table = ExtendedSetFunction(space, claim["values"])
        if "property" in claim:
            holds = (
                table.is_superadditive() if "super" in claim["property"] else table.is_capacity()
            )
            return bool(holds) == (kind == "extended axioms")
        return bool(table.avoids_sure_loss(events, event(claim["actual"]))) == (
            kind != "Dutch book"
        )
    if "prior" in claim:
        signed = ExtendedProbability(space, claim["prior"], event(claim["actual"]))
        return bool(signed.is_coherent(events)) == (kind != "Dutch book")
    if "assessments" in claim:
        terms = [(E(space.gamble(x["gamble"])), x) for x in claim["assessments"]]
        priors = CredalSet(
            space, [t >= x["lower"] if "lower" in x else t <= x["upper"] for t, x in terms]
        )
    elif "vertices" in claim:
        priors = CredalSet.from_vertices(space, claim["vertices"])
    else:
        priors = list(map(space.mass_function, claim["priors"]))
    ask = getattr(ExtendedCredalSet(priors, event(claim["actual"])), kind.split()[1])
    given = event(claim["given"]) if "given" in claim else None
    value = ask(claim["gamble"], given, claim.get("rule", "natural"))
    return (
        isinstance(value, float)
        if claim["value"] == "unbounded"
        else value == Fraction(claim["value"])
    )


@pytest.mark.parametrize("number", range(18))
def test_no_altered_certificate_proves_a_falsehood(number):
    certificate = list(certificates())[number]
    for altered in accepted_alterations(certificate):
        assert is_true(altered["claim"]), json.dumps(altered)


def test_cores_compare_as_sets():
    core = ExtendedSetFunction(["a", "b"], [0, -1, -1, 0], 2).core()
    assert {pickle.loads(pickle.dumps(core))} == {core}
    assert core == core.lower_probability().core() and core.interval([2, 0]) == (-1, 1)
    assert core != ExtendedSetFunction(["a", "b"], [0, 1, -1, 0], 2).core()
    assert "frac" in core.vertices().to_latex()
