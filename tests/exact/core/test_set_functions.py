import pickle
import random
from fractions import Fraction
from functools import reduce
from itertools import combinations, combinations_with_replacement
from operator import and_, or_

import pytest

from exact import InputError, LimitError, Space
from exact.core import subsets
from exact.core.set_functions import SetFunction, mask_of
from tests.support import cases, expected, model_of

ABC = Space(["a", "b", "c"])


@pytest.fixture(params=["lists", "arrays"])
def either_table(request, monkeypatch):
    if request.param == "arrays":
        monkeypatch.setattr(subsets, "LONGEST_LIST", 0)


def inclusion_exclusion(table, masks):
    groups = (group for k in range(1, len(masks) + 1) for group in combinations(masks, k))
    return sum(-((-1) ** len(group)) * table[reduce(and_, group)] for group in groups)


def is_monotone_by_definition(table, order):
    masks = range(len(table))
    if min(table) < 0 or (order and any(table[a & b] > table[a] for a in masks for b in masks)):
        return False
    families = combinations_with_replacement(masks, order) if order else ()
    return all(table[reduce(or_, x)] >= inclusion_exclusion(table, x) for x in families)


@pytest.mark.parametrize("case", cases("peers", "mobius"))
def test_mobius_masses_of_the_peers(case):
    model = model_of(case)
    lower = model.lower_probability()
    for answer in expected(case, "mobius"):
        masses = {model.space.event(x["event"]): Fraction(x["mass"]) for x in answer["value"]}
        assert lower.mobius() == masses == dict(lower.mobius())
        assert SetFunction.from_mobius(model.space, masses) == lower == lower.mobius().zeta()
    assert all(value == model.upper(event) for event, value in lower.conjugate().items())


@pytest.mark.parametrize("largest", [9, 2**58, 2**62, 2**63, 10**30])
def test_transforms_by_their_definitions_never_overflow(largest, either_table):
    rng = random.Random(largest)
    for table in (
        [rng.randint(-largest, largest) for _ in range(32)],
        [largest * (-1) ** mask.bit_count() for mask in range(32)],
        [-largest] * 32,
    ):
        parts = [[b for b in range(32) if a & b == b] for a in range(32)]
        assert subsets.zeta(table) == [sum(table[b] for b in part) for part in parts]
        assert subsets.mobius(table) == [
            sum((-1) ** (a ^ b).bit_count() * table[b] for b in part)
            for a, part in enumerate(parts)
        ]


def test_monotonicity_by_its_definition(either_table):
    rng, orders = random.Random(0), set()
    for _ in range(60):
        size = rng.choice([2, 3, 3, 4])
        masses = [0] + [rng.choice([1, 1, 2, 3]) for _ in range(2**size - 1)]
        masses[rng.randrange(1, 2**size)] = -rng.choice([0, 1, 1, 2, 6])
        function = SetFunction(Space(range(size)), table := subsets.zeta(masses))
        holds = [is_monotone_by_definition(table, order) for order in range(4)]
        assert [bool(function.is_monotone(order)) for order in range(4)] == holds
        assert bool(function.is_monotone(10**9)) == (min(masses) >= 0)
        assert bool(function.is_completely_monotone()) == (min(masses) >= 0)
        for verdict in (function.is_monotone(3), function.is_completely_monotone()):
            if not verdict:
                event, events, value, bound = verdict.witness
                assert all(part.issubset(event) for part in events)
                assert function(event) == value < bound
                assert bound == inclusion_exclusion(table, list(map(mask_of, events)))
        if not holds[3]:
            assert len(function.is_monotone(3).witness.events) == holds.index(False)
            orders.add(holds.index(False))
    assert orders == {0, 1, 2, 3}


def test_values_with_unrelated_denominators_stay_short(either_table):
    rng, space = random.Random(0), Space(range(6))
    values = [0] + [Fraction(rng.getrandbits(60), rng.getrandbits(60)) for _ in range(63)]
    loose = SetFunction(space, values)
    shared = SetFunction(space, loose.numerators, loose.denominator)
    assert list(loose.values()) == values and len(pickle.dumps(loose)) < 4000
    assert loose == shared == loose.mobius().zeta() and hash(loose) == hash(shared)
    assert loose.mobius() == shared.mobius() and loose.conjugate() == shared.conjugate()
    assert loose.choquet(range(6)) == shared.choquet(range(6))
    assert loose.is_monotone(2) == shared.is_monotone(2)
    assert loose.is_completely_monotone() == shared.is_completely_monotone()
    assert loose.zeta().is_monotone(6) and type(loose.zeta()([0, 1]).numerator) is int


def test_a_violation_in_words():
    assert repr(SetFunction(Space(["a", "b"]), [0, 2, 2, 3], 3).is_monotone(2)) == (
        "The set function is not 2-monotone: {a, b} has the value 1,"
        " less than the inclusion-exclusion sum 4/3 of {a}, {b}."
    )


def test_the_choquet_integral_sums_masses_times_minima():
    rng = random.Random(1)
    for _ in range(20):
        function = SetFunction(ABC, [0] + [rng.randint(-5, 5) for _ in range(7)], 7)
        gamble = ABC.gamble([rng.randint(-3, 3) for _ in ABC]) / 2
        masses = function.mobius().items()
        assert function.choquet(gamble) == sum(m * gamble.min(event) for event, m in masses)


def test_a_mapping_of_masses_holds_only_those_that_are_not_zero():
    masses = SetFunction.from_mobius(ABC, {"a": 1}).mobius()
    assert "a" in masses and ["a", "b"] not in masses and masses.get("b", 0) == 0
    assert pickle.loads(pickle.dumps(masses)) == masses


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: SetFunction(ABC, [0, 1]), "expected 8 values"),
        (lambda: SetFunction(ABC, {"a": 1}), "from_values"),
        (lambda: SetFunction(ABC, [0] * 8, 0), "division by zero"),
        (lambda: SetFunction.from_values(ABC, {"a": 0}), r"\{b\} has no value"),
        (lambda: SetFunction(ABC, [1] * 8).choquet([1, 2, 3]), "empty event"),
        (lambda: SetFunction(ABC, [0] * 8).is_monotone(-1), "whole number"),
    ],
)
def test_bad_input(make, cause):
    with pytest.raises(InputError, match=cause):
        make()


def test_the_limit():
    with pytest.raises(LimitError, match="at most 22 outcomes"):
        SetFunction.from_mobius(Space(range(23)), {})
