"""Programs that defeat floating point, and large ones of every shape."""

import random
import tracemalloc
from fractions import Fraction

import numpy as np
import pytest
from flint import fmpz_mat

from benchmarks import families
from benchmarks.peers import Program, credal_program
from benchmarks.topics import previsions
from polyhedra.linear import (
    Infeasible,
    Optimal,
    SparseVector,
    dense_equations,
    equations,
    highs,
    program,
)
from polyhedra.linear.dense_equations import DenseEquations
from polyhedra.linear.matrices import Dense, indices, integers
from polyhedra.linear.scaling import Scaled
from polyhedra.linear.screen import Target, excess
from polyhedra.linear.sparse_equations import SparseEquations
from tests.polyhedra.linear.witnesses import built, random_program, solved, verified


@pytest.fixture
def through_highs(monkeypatch):
    monkeypatch.setattr(program, "SMALL", 0)


@pytest.fixture
def without_exact_pivots(monkeypatch):
    monkeypatch.delattr("polyhedra.linear.revised.Revised.solve")


@pytest.mark.usefixtures("through_highs")
@pytest.mark.parametrize(
    "big", [10**9, 10**15, 10**20, 2**63, 10**400], ids=lambda x: x.bit_length()
)
class TestWhatHighsGetsWrong:
    def test_small_entries_are_not_dropped(self, big):
        assert solved(Program([[1, -big]], [big], 2), [1, 0]).value == big

    def test_large_entries_are_not_refused(self, big):
        assert solved(Program([[big, 1], [1, big]], [1, 1], 2), [1, 1]).value == Fraction(
            2, big + 1
        )

    def test_large_bounds_are_not_infinite(self, big):
        assert solved(Program([[-1], [1]], [-big, 1], 1), [-1]).value == -big
        assert solved(Program([[1]], [1], 1, upper={0: big}), [-1]).value == -big

    def test_slight_infeasibility_is_found(self, big):
        outcome = solved(Program([[1, 1], [-1, -1]], [1, Fraction(10, big) - 1], 2), [1, 1])
        assert isinstance(outcome, Infeasible)

    def test_close_costs_are_told_apart(self, big):
        for costs in ([big, big + 1], [big + 1, big]):
            assert solved(Program([[1, 1]], [1], 2, {0}), costs).value == big


def test_a_matrix_of_zeros(through_highs):
    assert isinstance(solved(Program([[0, 0]], [1], 2), [1, 1]), Infeasible)


def test_random_programs_with_wild_scales_and_perturbations(through_highs):
    for seed in range(150):
        (given, objective), rng = random_program(seed), random.Random(seed)
        big = 10 ** rng.choice([9, 18, 40, 400])

        def shaken(row, rng=rng, big=big):
            scale = rng.choice([1, big])
            return [x * scale + rng.choice([0, 0, 0, 1, -1]) for x in row]

        rows = [shaken(row) for row in given.rows]
        bounds = [bound * rng.choice([1, big]) + Fraction(1, big) for bound in given.bounds]
        shaken_program = Program(
            rows, bounds, given.columns, given.equalities, given.free, given.upper
        )
        solved(shaken_program, shaken(objective))


@pytest.mark.parametrize("family", ["hairline", "thin", "scaled", "degenerate", "sparse"])
def test_hard_families_need_no_exact_pivots(family, without_exact_pivots):
    given = credal_program(48, getattr(previsions, family)(48, 48, 3))
    assert isinstance(solved(given, families.query(48, 3)), Optimal)


def test_nearly_parallel_rows():
    assert isinstance(
        solved(credal_program(32, previsions.wedges(32, 32, 2)), [*range(32)]), Optimal
    )


@pytest.mark.parametrize("outcomes", [3, 21])
def test_entries_of_5000_digits(outcomes):
    rng = random.Random(1)
    assessments = families.events(outcomes, outcomes, 1)
    assessments.append(([rng.randint(0, 10**5000) for _ in range(outcomes)], 4 * 10**4999))
    outcome = solved(credal_program(outcomes, assessments), assessments[-1][0])
    assert outcome.value >= 4 * 10**4999
    assert "SparseVector" in repr(outcome.point)


@pytest.mark.parametrize("scale", [1, 2**70])
def test_a_wide_program_with_ties_everywhere(scale):
    # With mean n/2 on 0..n, the second moment runs from n²/4 to n²/2.
    n = 3000
    k = np.arange(n + 1).astype(object if scale > 1 else np.int64)
    given = Program(np.array([k**0, k * scale]), [1, n // 2 * scale], n + 1, {0, 1})
    assert solved(given, k * k).value == n * n // 4
    assert solved(given, -k * k).value == -n * n // 2
    assert solved(given, k * scale + 1).value == n // 2 * scale + 1


def test_a_solver_that_is_used_again_has_forgotten_its_past(through_highs):
    cases = [random_program(seed, 12, 12) for seed in range(60)]
    for seed in range(30):
        ties = [random.Random(seed + 99 * j).randint(0, seed % 2) for j in range(16)]
        cases.append((credal_program(16, previsions.degenerate(16, 16, seed)), ties))
    fresh = []
    for given, objective in cases:
        highs._IDLE.clear()
        fresh.append(built(given).minimise(objective))
    assert highs._IDLE
    assert [built(given).minimise(objective) for given, objective in cases[::-1]] == fresh[::-1]


def test_a_tall_program():
    assert isinstance(
        solved(credal_program(5, families.dense(5, 900, 1)), [3, 1, 4, 1, 5]), Optimal
    )


def test_a_long_chain_of_sparse_rows():
    # Decreasing masses are mixtures of uniform ones on the first outcomes.
    n = 400
    rows = [{j: 1, j + 1: -1} for j in range(n - 1)] + [[1] * n]
    given = Program(rows, [0] * (n - 1) + [1], n, {n - 1})
    assert solved(given, [-j for j in range(n)]).value == Fraction(1 - n, 2)


def test_intervals_as_sparse_rows(without_exact_pivots):
    n = 300
    rows = [{j: sign} for j in range(n) for sign in (1, -1)] + [[1] * n]
    bounds = [Fraction(1, 2 * n), Fraction(-3, 2 * n)] * n + [1]
    masses = [Fraction(3 if j < n // 2 else 1, 2 * n) for j in range(n)]
    given = Program(rows, bounds, n, {2 * n})
    assert list(verified(given, range(n), built(given).minimise(range(n))).point) == masses


def test_the_screen_gives_exact_signs():
    for seed in range(200):
        rng = random.Random(seed)

        def number(rng=rng, seed=seed):
            return rng.randint(-9, 9) << rng.choice([0, 0, 30, 52, 60, 1100][: 2 + seed % 5])

        rows = [[number() + rng.randint(-1, 1) for _ in range(5)] for _ in range(8)]
        x = {j: entry for j in range(5) if (entry := number() + rng.randint(0, 1))}
        below = abs(number()) + 1
        sums = [sum(row[j] * entry for j, entry in x.items()) for row in rows]
        targets = [total // below + rng.choice([0, 1, -1, number()]) for total in sums]
        matrix = Scaled.of(Dense(integers(np.array(rows, object))))
        target = Target.of(integers(targets), matrix.row_shifts)
        signs = np.sign(excess(matrix, SparseVector(x, below, 5), target, indices(())))
        assert signs.tolist() == [(s > t * below) - (s < t * below) for s, t in zip(sums, targets)]


def test_inverses_from_doubles_agree_with_flint():
    kinds = set()
    for seed in range(120):
        rng, n = random.Random(seed), 12 + seed % 29
        entries = rng.choice([[0, 1], [-1, 1], [0, 0, 0, 0, 0, 1]])
        array = np.array([[rng.choice(entries) for _ in range(n)] for _ in range(n)])
        if seed % 10 == 8:  # the determinant is 1, and the inverse has entries up to 2^(n - 2)
            array = np.eye(n, dtype=int) - np.tri(n, k=-1, dtype=int)
        system, flint = equations.equations(Dense(array)), DenseEquations(array)
        kinds.add(type(system))
        if not flint.determinant():
            assert not isinstance(system, equations.Inverse)
            continue
        for bits in range(0, 70, 3):
            right = [rng.randint(-(2**bits), 2**bits) for _ in range(n)]
            assert system.solve(right, bits % 2) == flint.solve(right, bits % 2)
    assert kinds == {equations.Inverse, DenseEquations}


def test_a_wrong_inverse_from_doubles_is_caught(monkeypatch):
    monkeypatch.setattr(np.linalg, "inv", lambda square: square)
    assert equations.Inverse.guessed(np.tri(12, dtype=int)) is None


def test_long_bounds_reach_flint_in_pieces_and_the_result_prints(monkeypatch):
    """FLINT cannot be interrupted, and takes time quadratic in the length of a right-hand side."""
    lengths = []

    def recording(m, n, entries):
        lengths.append(max(map(abs, entries), default=0).bit_length())
        return fmpz_mat(m, n, entries)

    monkeypatch.setattr(dense_equations, "fmpz_mat", recording)
    hair = Fraction(1, 10**5000)
    given = credal_program(20, [(g, b - hair) for g, b in families.dense(20, 20, 1)])
    best = solved(given, families.query(20, 1))
    assert max(lengths) <= dense_equations.PIECE
    assert len(repr(best)) > 10_000


def test_many_objectives_over_long_bounds_take_little_memory():
    hair = Fraction(1, 10**5000)
    given = credal_program(8, [(g, b - hair) for g, b in families.dense(8, 100, 1)])
    objectives = [families.query(8, seed) for seed in range(200)]
    expected = solved(given, objectives[0]).value
    tracemalloc.start()
    try:
        assert next(built(given).minima(objectives)) == expected
        assert tracemalloc.get_traced_memory()[1] < 10**7
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("method", ["sparse", "modular", "halves"])
def test_equations_agree_with_flint(method, monkeypatch):
    monkeypatch.setattr(dense_equations, "PATIENCE", -1 if method == "modular" else 10**9)
    monkeypatch.setattr(SparseEquations, "FILL", 0)
    monkeypatch.setattr(dense_equations, "PIECE", 8)
    for seed in range(60):
        rng = random.Random(seed)
        n, entries = rng.randint(1, 16), [0] * (seed % 9) + [1, -2, 2**61 - 1, 10**30]
        *rows, right = ([rng.choice(entries) for _ in range(n)] for _ in range(n + 1))
        array, matrix = np.array(rows, object), fmpz_mat(rows)
        if method == "halves":
            right = [rng.randint(-(2**9000), 2**9000) * b for b in right]

        def system(array=array):
            if method == "sparse":
                return SparseEquations(Dense(array).sparse())
            return DenseEquations(array)

        if not matrix.det():
            with pytest.raises(ZeroDivisionError):
                system().solve(right)
            continue
        assert system().determinant() == abs(matrix.det())
        for transposed, square in enumerate((array, array.T)):
            x, below = system().solve(right, transposed)
            assert below > 0
            assert (square @ np.array(x, object)).tolist() == [b * below for b in right]
