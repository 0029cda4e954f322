"""counts.json names the source of each count: mostly Erik Quaeghebeur's published result files."""

import json
import pickle
from fractions import Fraction
from itertools import product
from pathlib import Path

import pytest

from exact import InputError, LimitError, LowerPrevision, Space
from exact.capacities import (
    PBox,
    Possibility,
    ProbabilityIntervals,
    SetFunction,
    TwoMonotone,
    extreme_lower_previsions,
    extreme_lower_probabilities,
    from_lower_probability,
)
from polyhedra.polyhedron import Polyhedron
from tests.support import checked

COUNTS = {x["id"]: x for x in json.loads(Path(__file__).with_name("counts.json").read_text())}
LONG = [
    *(f"monotone-5-{order}" for order in (1, 2)),
    "coherent-5-facets",
    *(f"intervals-{size}" for size in range(8, 11)),
    *(f"grid-3-{steps}" for steps in range(4, 7)),
]
"""These are left to the benchmark."""


def counted(case):
    """What a stored case counts."""
    name, size = case["id"], case["outcomes"]
    space = Space(range(size))
    singletons = space.singletons()
    match name.split("-"):
        case ["credal", *_]:
            return standard_model(case, space).credal_set().vertices()
        case ["coherent", _, "facets"]:
            return extreme_lower_probabilities(space).inequalities
        case ["coherent" | "monotone", *_]:
            return extreme_lower_probabilities(space, case.get("monotonicity", "coherent"))
        case ["symmetric", kind, *_]:
            return extreme_lower_probabilities(space, 2 if kind == "2" else kind, symmetric=True)
        case ["avoiding", *_]:
            return extreme_lower_probabilities(space, "avoiding sure loss")
        case ["singletons", _]:
            return extreme_lower_previsions(space, singletons)
        case ["intervals", _]:
            return extreme_lower_previsions(space, [*singletons, *(~x for x in singletons)])
        case ["grid", _, steps]:
            grid = product(range(int(steps) + 1), repeat=size)
            return extreme_lower_previsions(space, [x for x in grid if {0, int(steps)} <= set(x)])
    return extreme_lower_previsions(space, case["gambles"])


def standard_model(case, space):
    size = space.size
    match case["id"].split("-")[1]:
        case "intervals":
            return ProbabilityIntervals(space, case["lower"], case["upper"])
        case "possibility":
            return Possibility(space, [Fraction(k + 1, size) for k in space])
        case "pbox":
            lows = [Fraction(k, 2 * size) for k in range(1, size)]
            return PBox(space, [*lows, 1], [*(low + Fraction(1, 2) for low in lows), 1])
    return TwoMonotone(SetFunction.from_values(space, lambda event: (event.total() / size) ** 2))


@pytest.mark.parametrize("name", [name for name in COUNTS if name not in LONG])
def test_published_counts(name):
    case = COUNTS[name]
    found = counted(case)
    assert len(found) == case["count"]
    if "facets" in case:
        assert len(found.inequalities) == case["facets"]


def test_extreme_models_are_in_their_class():
    four = Space(list("abcd"))
    for lower in extreme_lower_probabilities(four)[::20]:
        assert checked(from_lower_probability(lower).is_coherent())
    for model in counted(COUNTS["gambles-3on4"]):
        assert checked(model.is_coherent())
    assert all(lower.is_monotone(3) for lower in extreme_lower_probabilities(four, 3))
    for lower in extreme_lower_probabilities(Space(range(5)), symmetric=True):
        assert from_lower_probability(lower).lower_probability() == lower


@pytest.mark.parametrize("kind", [1, 2, 3, "coherent", "avoiding sure loss"])
def test_the_symmetric_class_is_a_slice_of_the_whole(kind):
    four = Space(range(4))
    rows = extreme_lower_probabilities(four, kind).inequalities
    slices = [
        [row[0], *(sum(row[x] for x in range(15) if x.bit_count() == k) for k in (1, 2, 3))]
        for row in rows
    ]
    symmetric = extreme_lower_probabilities(four, kind, symmetric=True)
    assert set(Polyhedron.from_inequalities(slices).vertices()) == {*symmetric.points}


def test_gambles_that_determine_each_other():
    coin = Space(["H", "T"])
    found = extreme_lower_previsions(coin, [[1, 0], [3, 1], [1, 0], [5, 5]])
    assert sorted(found.points) == [(0, 1, 5), (1, 3, 5)]
    copy = pickle.loads(pickle.dumps(found))
    assert list(copy) == list(found) and {copy} == {found}
    assert found != extreme_lower_previsions(coin, [[1, 0]])


def test_classes_with_one_member():
    one = Space(["sure"])
    assert list(extreme_lower_previsions(one, [])) == [LowerPrevision(one)]
    for kind, symmetric in product([1, "coherent", "avoiding sure loss"], [False, True]):
        assert list(extreme_lower_probabilities(one, kind, symmetric)) == [SetFunction(one, [0, 1])]


def test_too_many_extreme_points_are_refused():
    found = extreme_lower_probabilities(Space(range(5)), "avoiding sure loss")
    assert "Too many" in repr(found)
    with pytest.raises(LimitError, match="at most 4 outcomes"):
        len(found)


def test_bad_input():
    three = Space(["a", "b", "c"])
    with pytest.raises(InputError, match="did you mean 'coherent'"):
        extreme_lower_probabilities(three, "coherence")
    with pytest.raises(InputError, match="at least 1"):
        extreme_lower_probabilities(three, 0)
    with pytest.raises(LimitError, match="at most 5 outcomes"):
        extreme_lower_probabilities(Space(range(6)), 2)
    with pytest.raises(LimitError, match="at most 64 gambles"):
        extreme_lower_previsions(three, [[0, 1, k] for k in range(65)])
