"""The methods for degenerate cones, against published counts and the plain method."""

import random
from functools import partial
from itertools import permutations, product
from math import comb, factorial

import gmpy2
import numpy as np
import pytest

from benchmarks import polytopes
from polyhedra import InputError, LimitError, Polyhedron
from polyhedra.cones import Cone, in_order, primitive, products
from polyhedra.enumeration import adjacency, engines, matrices, orbits, race
from polyhedra.enumeration.columns import Columns
from polyhedra.enumeration.degenerate import as_given, degenerate_rays
from polyhedra.enumeration.perturbed import perturbed_rays
from polyhedra.enumeration.race import Entrant, Status, finish
from polyhedra.enumeration.symmetry import PRIME, symmetries
from polyhedra.errors import OutOfTime
from polyhedra.projection import hull_by_oracle
from polyhedra.time_limits import time_limit

MEMORY = 10**9


def plainly(cone):
    problem = engines._Problem(cone, MEMORY)
    problem._plain.advance()
    return in_order(problem.rays())


def listed(columns):
    return [primitive(x) for x in columns.in_order().vectors(range(len(columns)))]


def by_orbits(cone):
    problem = engines._Problem(cone, MEMORY)
    smaller = partial(engines._columns, memory=MEMORY)
    return finish(orbits.symmetric_rays(problem.pointed(), problem.start, smaller), MEMORY)


@pytest.mark.parametrize(
    ("shape", "count"),
    [  # Deza and Laurent, Geometry of cuts and metrics; Pitowsky and Svozil; Gale's evenness
        (polytopes.correlation(5), 368),
        (polytopes.correlation(6), 116_764),
        (polytopes.bell(3, 3), 684),
        (polytopes.bell(3, 4), 12_480),
        (polytopes.metric(6), 544),
        (polytopes.cyclic(24, 10), 24 * comb(19, 5) // 19),
        (polytopes.couplings(6, 6), factorial(6)),
        (polytopes.permutahedron(5), 2**5 - 2),
    ],
)
def test_published_counts(shape, count):
    assert len(shape.inequalities() if shape.is_generated else shape.vertices()) == count


@pytest.mark.parametrize("seed", range(12))
def test_adjacency_in_blocks(seed, monkeypatch):
    """With tiny thresholds, every path of the test runs; some cones have many words of rows."""
    for name, value in (
        ("FEW", 10),
        ("BLOCK", 5),
        ("MANY_SIMPLE", seed % 2),
        ("_LIKELY", 3),
        ("_CACHED_WORDS", 64),
    ):
        monkeypatch.setattr(adjacency, name, value)
    rng = random.Random(seed)
    points = rng.sample(list(product(range(-2, 3), repeat=4)), 300)
    shape = Polyhedron.from_generators(points) if seed % 3 == 0 else polytopes.zero_one(22, 7, seed)
    start = engines._Problem(shape.cone, MEMORY)._plain
    assert listed(finish(degenerate_rays(start, as_given), MEMORY)) == plainly(shape.cone)


def test_clashing_hashes_of_ridges_lose_no_edge(monkeypatch):
    shape = polytopes.sphere(80, 3, 1)
    monkeypatch.setattr(adjacency, "MANY_SIMPLE", 0)
    monkeypatch.setattr(adjacency, "FEW", 0)
    monkeypatch.setattr(adjacency.Random, "randbytes", lambda _, count: bytes(count))
    start = engines._Problem(shape.cone, MEMORY)._plain
    assert listed(finish(degenerate_rays(start, as_given), MEMORY)) == plainly(shape.cone)


@pytest.mark.parametrize("seed", range(40))
def test_orbits_of_flat_unbounded_and_long_cones(seed):
    rng, size = random.Random(seed), 2 ** random.Random(seed).choice([1, 1, 1, 20, 40, 70])
    seeds = [[rng.randint(-size, size) for _ in range(4)] for _ in range(rng.randint(1, 3))]
    rows = [(rng.randint(0, 3) * size, *row) for row in seeds]
    rows = {primitive((b, *p, *[0] * (seed % 2))) for b, *a in rows for p in permutations(a)}
    equations = [(-1, 1, 1, 1, 1, *[0] * (seed % 2))] if seed % 3 == 0 else []
    cone = Cone([row for row in rows if any(row)], equations, 5 + seed % 2)
    if (found := by_orbits(cone)) is not None:
        assert listed(found) == plainly(cone)
    else:
        assert len(plainly(cone)) <= 1


@pytest.mark.parametrize(
    ("shape", "order"),
    [
        (polytopes.correlation(5), 2**5 * factorial(6)),
        (polytopes.bell(3, 3), 2**6 * factorial(3) ** 2 * 2),
        (polytopes.box(5), 2**5 * factorial(5)),
        (polytopes.permutahedron(7), 2 * factorial(7)),
        (polytopes.sphere(30, 3, 1), 1),
    ],
)
def test_the_order_of_the_group(shape, order):
    problem = engines._Problem(shape.cone, MEMORY)
    rows = matrices.matrix([products(row, problem.start.rays) for row in problem.pointed().rows])
    assert finish(symmetries(rows, problem.start.basis), MEMORY)[1] == order


def test_a_symmetry_modulo_the_prime_alone_is_not_used():
    rows = np.array([[1, 0, 0], [0, 1, 0], [0, 0, 1], [1 + PRIME, 1 + 2 * PRIME, -1]])
    group, order = finish(symmetries(rows, [0, 1, 2]), MEMORY)
    assert (order, [p.tolist() for p in group]) == (2, [[0, 1, 3, 2]])


@pytest.mark.parametrize("bits", [3, 24, 25, 26, 29, 30, 31, 32, 45, 55, 61, 62, 63, 64, 1100])
def test_matrices_on_both_sides_of_each_guard(bits):
    rng = random.Random(bits)
    rows = [
        [rng.choice([-1, 1]) * (2**bits - rng.randint(0, 3)) for _ in "wxyz"] for _ in range(40)
    ]
    left, right = matrices.matrix(rows), matrices.matrix(rows).T
    exact = [products(tuple(row), rows) for row in rows]
    assert matrices.product(left, right).tolist() == exact
    for row, values in zip(left, exact):
        assert matrices.product(row, right[:, :1]).tolist() == values[:1]
        assert matrices.signs(row, right, matrices.rough(right)).tolist() == list(np.sign(values))
    a, b = np.abs(left[:, 0]), np.abs(left[:, 1]) + 5
    sums = [[int(p) * x + int(q) * y for x, y in zip(r, rows[0])] for p, q, r in zip(a, b, rows)]
    found = matrices.combination(a, right, b, right[:, :1]).T.tolist()
    assert list(map(tuple, found)) == list(map(primitive, sums))


@pytest.mark.parametrize("size", [1, 3, 1023, 1024])
def test_the_order_of_small_rays(size):
    rng = random.Random(size)
    values = [0, 0, 1, size, size - 1, -size, size // 2]
    rays = {primitive([rng.choice(values) for _ in range(9)]) for _ in range(500)} - {(0,) * 9}
    assert listed(Columns.of(np.array(list(rays)).T)) == in_order(list(rays))


def steps(count, answer, memory=0, left=0):
    for done in range(count):
        sum(range(2000))
        yield Status(done + 1, left, memory)
    return answer


def test_a_method_that_looks_hopeless_still_gets_its_share():
    entrants = [Entrant(steps(10**9, "never")), Entrant(steps(20, "found", left=10**9))]
    assert finish(race.race(entrants, MEMORY), MEMORY) == "found"


def test_the_methods_share_one_memory_budget(monkeypatch):
    entrants = [Entrant(steps(50, "found", memory=60)) for _ in range(3)]
    assert max(status.memory for status in race.race(entrants, 100)) == 60
    quitting = [Entrant(steps(1, None)), Entrant(steps(9, "big", 101)), Entrant(steps(9, "small"))]
    assert finish(race.race(quitting, 100), 100) == "small"
    monkeypatch.setattr(race, "GRACE", 0.01)
    with pytest.raises(LimitError):
        finish(race.race([Entrant(steps(9, "big", 101)), Entrant(steps(10**9, ""))], 100), 100)


def test_the_limits_hold_on_a_symmetric_input(monkeypatch):
    monkeypatch.setattr(race, "GRACE", 0.1)
    with pytest.raises(LimitError, match="memory budget"):
        polytopes.correlation(6).inequalities(memory=2_000_000)
    with pytest.raises(OutOfTime), time_limit(0.2):
        polytopes.correlation(7).inequalities()


def test_the_precision_of_gmp_floats_changes_nothing():
    """Its integers divide into floats of that precision, which once gave false signs."""
    rng = random.Random(1)
    rows = [(10**90, *(rng.randint(-(10**90), 10**90) for _ in range(5))) for _ in range(24)]
    cone = Polyhedron.from_inequalities(rows).cone
    with gmpy2.context(precision=2):
        start = engines._Problem(cone, MEMORY)._plain
        runs = degenerate_rays(start, as_given), perturbed_rays(cone, MEMORY)
        found = [listed(finish(run, MEMORY)) for run in runs]
    assert found == [plainly(cone)] * 2


def test_a_projection_asks_the_same_questions_whichever_method_enumerates(monkeypatch):
    """The method depends on the clock and on whether NumPy is loaded; a certificate must not."""
    points, asked = polytopes.sphere(40, 4, 1).cone.rows, {}
    for few in 4, 10**6:
        monkeypatch.setattr(engines, "FEW_RAYS", few)
        asked[few] = questions = []

        def oracle(functional, questions=questions):
            questions.append(functional)
            value, point = min(zip(products(functional, points), points))
            return point if value < 0 else None

        hull_by_oracle(oracle, 5)
    assert asked[4] == asked[10**6]


def test_an_engine_that_is_no_text_is_refused():
    with pytest.raises(InputError, match="the engine is"):
        polytopes.box(2).vertices(engine=np.array([1, 2]))
