"""The same random programs down every path of the solver."""

import random

import numpy as np
import pytest

from benchmarks import families
from benchmarks.peers import Program, cdd_minimum, credal_program
from polyhedra.linear import Basis, program, sifting, simplex, solver
from polyhedra.linear.matrices import Sparse, stored
from polyhedra.linear.outcomes import Proposal
from tests.polyhedra.linear.witnesses import built, random_program, verified

PATHS = ["tableau", "least index", "highs", "sparse", "sifting", "refinement", "revised"]


def wild_proposal(proposer, objective):
    """Any rows and columns, often singular, with any claim about them."""
    m, n = proposer.system.limits.rows, proposer.system.limits.columns
    rng = random.Random(str(objective.integers) + str(m))
    size = rng.randint(0, min(m, n))
    columns, rows = (tuple(sorted(rng.sample(range(k), size))) for k in (n, m))
    basic = [*columns, *(n + i for i in range(m) if i not in rows)]
    others = [v for v in range(n + m) if v not in basic]
    claims = [(None, None)] * 4 + [(v, None) for v in basic] + [(None, v) for v in others]
    return Proposal(Basis(columns, rows), *rng.choice(claims), rng.choice([1, -1]))


def one_of_many(count, across, lopsided, required):
    return np.arange(count) if count <= across else np.union1d([0], required)


@pytest.fixture(params=PATHS)
def path(request, monkeypatch):
    name = request.param
    monkeypatch.setattr(program, "SMALL", 10**6 if name in ("tableau", "least index") else 0)
    if name == "least index":
        monkeypatch.setattr(simplex.Dictionary, "_stalled", lambda *_: True)
    if name == "sparse":
        monkeypatch.setattr("polyhedra.linear.matrices.stored", lambda *a: stored(*a).sparse())
        monkeypatch.setattr("polyhedra.linear.equations.FEW", 0)
        monkeypatch.setattr("polyhedra.linear.singletons.ENOUGH", 1)
    if name == "sifting":
        monkeypatch.setattr(sifting, "_sample", one_of_many)
    if name in ("refinement", "revised"):
        monkeypatch.setattr(sifting.Proposer, "propose", wild_proposal)
    if name == "revised":
        monkeypatch.setattr(solver, "REFINEMENTS", 0)


def test_witnesses_prove_every_kind_of_outcome(path):
    kinds = set()
    for seed in range(200):
        given, objective = random_program(seed, *[(7, 7), (4, 12), (12, 4)][seed % 3])
        lp = built(given)
        kinds.add(type(verified(given, objective, lp.minimise(objective))))
        for other in ([-x for x in objective], objective[::-1]):
            verified(given, other, lp.minimum(other))
    assert len(kinds) == 3


def test_minima_are_those_of_cdd(path):
    pytest.importorskip("cdd.gmp")
    for seed in range(1000, 1060):
        given, objective = random_program(seed)
        outcome = built(given).minimise(objective)
        assert getattr(outcome, "value", None) == cdd_minimum(given, objective)


def test_beales_cycling_example(path):
    # Beale, "Cycling in the dual simplex algorithm", with rows and costs made whole.
    rows = [[-25, 6000, 4, -900], [-25, 4500, 1, -150], [0, 0, -1, 0]]
    given, objective = Program(rows, [0, 0, -1], 4), [-75, 15000, -2, 600]
    assert verified(given, objective, built(given).minimise(objective)).value == -5


def test_columns_with_upper_limits_are_priced_against_farkas_multipliers(path):
    given = Program([[0, 0, 0, 0], [0, 0, 1, -1]], [0, -1], 4, {0, 1}, upper={0: 5, 2: 5, 3: 4})
    assert verified(given, [-1, 0, -1, -1], built(given).minimise([-1, 0, -1, -1])).value == -12


def batch_programs():
    for family in (families.dense, families.events):
        yield credal_program(9, family(9, 18, 5))
    yield credal_program(9, families.dense(9, 18, 5, -(10**6), 10**6))
    yield credal_program(9, families.dense(9, 12, 5, -(2**62), 2**62))
    yield credal_program(9, [(g, b - b / 10**400) for g, b in families.events(9, 9, 5)])
    yield Program([[1] * 9, [2] * 9, [1, -1] + [0] * 7], [1, 2, 0], 9, {0, 1, 2})
    yield Program([[1, -1, 2] * 3, [0, 1, 1] * 3], [1, 2], 9)


@pytest.mark.parametrize("given", list(batch_programs()))
def test_batches_of_objectives(given):
    objectives = [[(mask >> j & 1) - (mask % 7 == j + 1) for j in range(9)] for mask in range(512)]
    outcomes = list(built(given).minimise_each(objectives))
    assert len(outcomes) == len(objectives)
    for objective, outcome in list(zip(objectives, outcomes))[::3]:
        verified(given, objective, outcome)
    values = [getattr(outcome, "value", None) for outcome in outcomes]
    assert list(built(given).minima(np.array(objectives))) == values


def test_batches_of_random_programs():
    for seed in range(60):
        given, objective = random_program(seed)
        given, rng = (
            Program(given.rows, given.bounds, given.columns, given.equalities),
            random.Random(seed),
        )
        size = 2 ** rng.choice([2, 40, 62])
        objectives = [[abs(x) for x in objective]]
        objectives += [[rng.randint(-size // 4, size) for _ in objective] for _ in range(50)]
        for objective, outcome in zip(objectives, built(given).minimise_each(objectives)):
            verified(given, objective, outcome)


def test_mostly_empty_rows_are_stored_sparsely():
    assert isinstance(stored([{j: 1} for j in range(50)] + [[1] * 50], 50), Sparse)
