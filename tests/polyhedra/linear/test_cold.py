"""The first programs of a process need no library, and nothing in a result shows it."""

import subprocess
import sys
from dataclasses import replace
from itertools import combinations

import pytest

from benchmarks import families
from benchmarks.peers import Program, credal_program
from polyhedra import InputError
from polyhedra.linear import Basis, cold, program
from tests.polyhedra.linear.witnesses import built, random_program, verified


@pytest.fixture
def built_cold(monkeypatch):
    """Builds a program as if NumPy were yet to load. No program counts as small."""
    monkeypatch.setattr(program, "SMALL", 0)
    monkeypatch.setattr(cold, "allowance", 10**12)

    def build(given):
        monkeypatch.setattr(program, "_is_cold", cold.is_affordable)
        return built(given)

    return build


def programs():
    for seed in range(400):
        given, objective = random_program(seed)
        yield replace(given, free=(), upper={}), objective
    for seed in range(10):
        for family in families.dense, families.events:
            given = credal_program(24, family(24, 20, seed))
            yield given, families.query(24, seed)
            yield given, given.rows[1]
            sparse = [{j: x for j, x in enumerate(row) if x} for row in given.rows]
            yield replace(given, rows=sparse), {seed: 1}


def test_witnesses_are_those_of_the_libraries(built_cold, monkeypatch):
    monkeypatch.setattr(program, "_is_cold", lambda _: False)
    expected = [built(given).minimise(objective) for given, objective in programs()]
    without_libraries = 0
    for (given, objective), outcome in zip(programs(), expected):
        lp = built_cold(given)
        assert lp.least_value(objective) == getattr(outcome, "value", None)
        assert repr(lp.minimise(objective)) == repr(outcome)
        without_libraries += lp._system is None and not lp._is_small
    assert 30 < without_libraries < len(expected) - 50


def test_no_wrong_basis_is_confirmed():
    confirmed = refused = 0
    for seed in range(150):
        given, objective = random_program(seed, 4, 4)
        given = replace(given, free=(), upper={})
        m, n, limits = len(given.rows), given.columns, built(given)._limits
        for size in range(min(m, n) + 1):
            for columns in combinations(range(n), size):
                for rows in combinations(range(m), size):
                    basis = Basis(columns, rows)
                    outcome = cold._confirmed(given.rows, limits, objective, basis, False)
                    refused += outcome is None
                    if outcome is not None:
                        verified(given, objective, outcome)
                        confirmed += 1
    assert confirmed > 30 and refused > 300


def test_values_leave_the_warm_start_of_witnesses_alone():
    given = Program([[1, 1, 1]], [1], 3, {0})
    plain, asked = built(given), built(given)
    assert asked.least_value([3, 2, 1]) == 1
    assert asked.minimum([0, 0, 0]) == plain.minimum([0, 0, 0])


def test_the_libraries_take_over_when_the_allowance_runs_out(built_cold, monkeypatch):
    given, objective = credal_program(24, families.dense(24, 20, 1)), families.query(24, 1)
    lp = built_cold(given)
    expected = lp.minimise(objective)
    monkeypatch.setattr(program, "_is_cold", lambda _: True)
    monkeypatch.setattr(cold, "allowance", (cold.OVERHEAD + 2) * 24 * 21)
    assert lp.minimise(objective) == expected and lp._system is not None


def test_rows_are_checked_and_copied_at_once(built_cold):
    for row in [1, 0.5], [1], {2: 1}, {0: 0.5}:
        with pytest.raises(InputError):
            built_cold(Program([row], [1], 2))
    rows = [[1, 2], {0: 1}]
    lp = built_cold(Program(rows, [4, 1], 2))
    rows[0][1] = rows[1][0] = 100
    assert lp.least_value([2, 2]) == 5


def test_a_first_query_loads_no_library_and_a_later_one_no_gmpy2():
    script = """
import sys
from benchmarks import families
from exact import E, LowerPrevision, Space
space = Space(range(48))
model = LowerPrevision(space, [E(space.gamble(f)) >= b for f, b in families.dense(48, 48, 1)])
gamble = space.gamble(families.query(48, 0))
model.certify_lower(gamble), model.lower(gamble, given=space.event(range(40)))
for queries in 1, 40:
    for seed in range(queries):
        model.lower(space.gamble(families.query(48, seed)))
    print(*sorted({"numpy", "highspy", "flint", "gmpy2"}.intersection(sys.modules)))
"""
    output = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert output.splitlines() == ["", "flint highspy numpy"]
