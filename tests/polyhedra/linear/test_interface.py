"""What callers may pass, and what they can rely on."""

import pickle
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import gmpy2
import numpy as np
import pytest

from benchmarks import families
from benchmarks.peers import Program, credal_program
from polyhedra import InputError
from polyhedra.linear import Infeasible, LinearProgram, SparseVector, deadline
from tests.polyhedra.linear.witnesses import built, solved, verified

both_sizes = pytest.mark.parametrize("n", [4, 30])


@both_sizes
def test_every_kind_of_row_gives_the_same_result(n):
    given, objective = credal_program(n, families.events(n, n, 1)), families.query(n, 1)
    expected, array = solved(given, objective), np.array(given.rows)
    mappings = [{j: x for j, x in enumerate(row) if x} for row in given.rows]
    for rows in (
        *(array.astype(kind) for kind in (np.int64, np.uint64, np.int8, object)),
        list(array),
        mappings,
        mappings[:2] + given.rows[2:],
        [list(map(gmpy2.mpz, row)) for row in given.rows],
    ):
        for costs in (np.array(objective), dict(enumerate(objective))):
            assert verified(given, objective, built(given, rows).minimise(costs)) == expected


@both_sizes
def test_numpy_integers_do_not_wrap_around(n):
    rows = [[np.int64(2**62)] * n] * n
    outcome = LinearProgram(rows, [np.int64(2**62)] * n).minimise([np.int64(2**62)] * n)
    assert outcome.value * 4 == 2**64
    assert type(outcome.value.numerator) is int


@both_sizes
@pytest.mark.parametrize("entry", [0.5, float("nan"), Fraction(1, 2), "1"])
def test_nothing_is_rounded_to_an_integer(n, entry):
    good, bad = [[1] * n] * n, [1] * (n - 1) + [entry]
    for rows in ([bad] * n, np.array([bad] * n), [{0: entry}] * n):
        with pytest.raises(InputError, match="must hold integers"):
            LinearProgram(rows, [1] * n, n)
    with pytest.raises(InputError, match="must hold integers"):
        LinearProgram(good, [1] * n).minimise(bad)


@both_sizes
def test_malformed_programs_are_refused(n):
    rows, bounds = [[1] * n] * n, [1] * n
    for message, make in {
        "as many bounds": lambda: LinearProgram(rows, [1]),
        "a row has 1 entries": lambda: LinearProgram([*rows[1:], [1]], bounds),
        "a row has 2 entries": lambda: LinearProgram(rows, bounds).minimise([1, 1]),
        "number of columns": lambda: LinearProgram([{0: 1}] * n, bounds),
        "no column -1": lambda: LinearProgram([{-1: 1}] * n, bounds, n),
        f"no column {n}": lambda: LinearProgram(rows, bounds).minimise({n: 1}),
        f"no row {n}": lambda: LinearProgram(rows, bounds, equalities=[n]),
    }.items():
        with pytest.raises(InputError, match=message):
            make()


def test_programs_without_rows_or_columns():
    assert solved(Program([], [], 1000), [1] * 1000).value == 0
    assert isinstance(solved(Program([[]] * 1000, [1] * 1000, 0), []), Infeasible)


def test_a_negative_upper_limit():
    assert isinstance(LinearProgram([], [], 1, upper={0: -1}).minimise([1]), Infeasible)
    assert solved(Program([], [], 1, free={0}, upper={0: -1}), [-1]).value == 1


@both_sizes
def test_results_do_not_depend_on_history_threads_or_pickling(n):
    given = credal_program(n, families.events(n, n, 2))
    objectives = [gamble for gamble, _ in families.events(n, 24, 3)]
    expected, lp = [solved(given, objective) for objective in objectives], built(given)
    with ThreadPoolExecutor(4) as pool:
        assert [x.value for x in pool.map(lp.minimum, objectives)] == [x.value for x in expected]
        assert list(pool.map(lp.minimise, objectives)) == expected
    copy, outcomes = pickle.loads(pickle.dumps((lp, expected)))
    assert list(map(copy.minimise, objectives)) == outcomes
    assert list(lp.minimise_each(objectives)) == list(built(given).minimise_each(objectives))


def test_sparse_vectors_compare_by_value():
    assert SparseVector({1: 2}, 4, 2) == SparseVector({1: 1}, 2, 2) != SparseVector({1: 1}, 2, 3)
    assert SparseVector({1: 6 * 10**700}, 4 * 10**700, 2)[-1] == Fraction(3, 2)


def test_small_programs_import_no_library():
    code = (
        "import sys; from polyhedra.linear import LinearProgram;"
        "LinearProgram([[1, 2], [3, 1]], [1, 1]).minimise([1, 1]);"
        "print(*{'numpy', 'gmpy2', 'flint', 'highspy'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "\n"


def slow_program():
    rows = np.random.default_rng(1).integers(-99, 99, (900, 900))
    rows[0] = 1
    return LinearProgram(rows, [1] + [-3] * 899, equalities=[0]), rows[1] * rows[2]


def test_a_deadline_stops_highs():
    lp, objective = slow_program()
    with pytest.raises(TimeoutError), deadline(time.monotonic() + 0.1):
        lp.minimise(objective)


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs interval timers")
def test_ctrl_c_stops_highs():
    lp, objective = slow_program()
    previous = signal.signal(signal.SIGVTALRM, signal.default_int_handler)
    try:
        start = time.thread_time()
        with pytest.raises(KeyboardInterrupt):
            signal.setitimer(signal.ITIMER_VIRTUAL, 0.3)
            lp.minimum(objective)
        assert time.thread_time() - start < 2
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, previous)
