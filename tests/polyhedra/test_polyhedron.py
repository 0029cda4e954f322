"""Polyhedra, against brute force, known counts and each other's engines."""

import json
import pickle
import random
import signal
import subprocess
import sys
import time
from fractions import Fraction
from importlib.util import find_spec
from itertools import combinations, product
from math import comb, factorial
from pathlib import Path

import pytest
from flint import fmpz_mat

from benchmarks import families
from benchmarks.topics.vertices import birkhoff, middle_intervals, squared_capacity, vertices
from polyhedra import InputError, LimitError, LinearProgram, Polyhedron, read, to_ine
from polyhedra.enumeration import engines, graph
from polyhedra.enumeration.degenerate import as_given, degenerate_rays, most_cutting
from polyhedra.enumeration.perturbed import perturbed_rays
from polyhedra.enumeration.race import Entrant
from polyhedra.formats import parse

EXAMPLES = Path(__file__).parents[3] / "shared" / "polytopes"
needs_cdd = pytest.mark.skipif(not find_spec("cdd"), reason="pycddlib is not installed")


METHODS = {
    "as given": lambda problem: degenerate_rays(problem._plain, as_given),
    "most cutting": lambda problem: degenerate_rays(problem._plain, most_cutting),
    "perturbed": lambda problem: perturbed_rays(problem.pointed(), problem._memory),
}


def only(method, monkeypatch):
    """Race this method alone, from the first row on."""
    monkeypatch.setattr(engines, "FEW_RAYS", 0)
    monkeypatch.setattr(engines, "FEW_RAYS_COLD", 0)
    monkeypatch.setattr(engines._Problem, "_entrants", lambda problem: [Entrant(method(problem))])


@pytest.fixture(
    params=["incidences", *METHODS, "colliding hashes", pytest.param("cdd", marks=needs_cdd)]
)
def engine(request, monkeypatch):
    """Each method by itself, whatever the size."""
    if request.param == "incidences":
        monkeypatch.setattr(engines, "FEW_RAYS", 10**9)
    elif request.param == "colliding hashes":
        only(METHODS["perturbed"], monkeypatch)
        monkeypatch.setattr(graph, "HASH_BITS", 2)
    elif request.param in METHODS:
        only(METHODS[request.param], monkeypatch)
    return "cdd" if request.param == "cdd" else "tuned"


def random_rows(rng, count, width, size=2):
    return [[rng.randint(-size, size) for _ in range(width)] for _ in range(count)]


def brute_force_vertices(rows):
    """Solve every square subsystem."""
    found = set()
    for chosen in combinations(rows, len(rows[0]) - 1):
        kernel, nullity = fmpz_mat(list(chosen)).nullspace()
        scale, *point = (int(kernel[j, 0]) for j in range(len(rows[0])))
        if nullity == 1 and scale:
            point = [Fraction(x, scale) for x in point]
            if all(b + sum(a * x for a, x in zip(row, point)) >= 0 for b, *row in rows):
                found.add(tuple(point))
    return sorted(found)


@pytest.mark.parametrize("bits", [1, 7, 11, 12, 13, 16, 24, 26, 27, 28, 40, 52, 53, 64, 111, 500])
def test_vertices_on_both_sides_of_each_machine_range(engine, bits):
    """Cofactors have about four times these bits, which crosses the limits at 49 and 111."""
    for seed in range(4):
        rng = random.Random(seed)
        rows = [[2**bits + b, *row] for b, *row in random_rows(rng, 9, 5, 2**bits)]
        rows += [[x << 70 * (seed == 3) for x in rows[0]], [x + y for x, y in zip(*rows[1:3])]]
        assert Polyhedron.from_inequalities(rows).vertices(engine) == brute_force_vertices(rows)


@pytest.mark.parametrize("seed", range(40))
def test_both_descriptions_depend_on_the_set_alone(engine, seed):
    """Small entries make empty, flat, unbounded and degenerate sets common."""
    rng = random.Random(seed)
    size = rng.randint(1, 4)
    rows = [[rng.randint(-1, 3), *row] for row in random_rows(rng, rng.randint(0, 9), size)]
    equalities = random_rows(rng, rng.randint(0, 3) // 3, size + 1)
    given = Polyhedron.from_inequalities(rows, equalities, ambient_dimension=size)
    points, rays, lines = given.generators(engine)
    extra = [[(x + y) / 2 for x, y in zip(*two)] for two in combinations(points, 2)][:4]
    moved = [[x + sum(line[j] for line in lines) for j, x in enumerate(p)] for p in points]
    both_ways = [[s * x for x in line] for line in lines for s in (2, -1)]
    back = Polyhedron.from_generators(extra + moved, [*rays, *both_ways], ambient_dimension=size)
    assert back.generators() == given.generators()
    assert back.constraints(engine) == given.constraints()
    assert back == given == given.without_redundancy() == pickle.loads(pickle.dumps(back))
    assert (back.dimension(), back.edges()) == (given.dimension(), given.edges())
    assert given.is_empty() == back.is_empty() == (given.dimension() == -1) == (not points)
    assert given.is_bounded() == back.is_bounded() == (not rays and not lines)
    for point in product(range(-1, 2), repeat=size):
        values = [b + sum(a * x for a, x in zip(row, point)) for b, *row in rows + equalities]
        holds = min(values, default=0) >= 0 and not any(values[len(rows) :])
        assert (point in given) == (point in back) == holds


def test_known_polytopes(engine):
    cross = Polyhedron.from_inequalities([(1, *signs) for signs in product((1, -1), repeat=5)])
    assert (len(cross.vertices(engine)), len(cross.edges())) == (10, 40)
    permutations = Polyhedron.from_inequalities(*birkhoff(4))
    assert (len(permutations.vertices(engine)), permutations.dimension()) == (24, 9)
    cyclic = Polyhedron.from_generators([[t**k for k in range(1, 5)] for t in range(12)])
    assert (len(cyclic.inequalities(engine)), len(cyclic.edges())) == (12 * 9 // 2, comb(12, 2))


@pytest.mark.parametrize("size", range(3, 8))
def test_credal_sets_with_known_counts(size):
    assert len(vertices(squared_capacity(size))) == factorial(size)
    assert len(vertices(middle_intervals(size))) == size * comb(size - 1, (size - 1) // 2)
    heads = [[int(j <= k) for j in range(size)] for k in range(size - 1)]
    possibility = [([-x for x in a], Fraction(-sum(a), size)) for a in heads]
    assert len(vertices(possibility)) == 2 ** (size - 1)
    box = [(a, Fraction(sum(a), 2 * size)) for a in heads]
    box += [([-x for x in a], Fraction(-size - sum(a), 2 * size)) for a in heads]
    assert len(vertices(box)) == {3: 5, 4: 12, 5: 28, 6: 64, 7: 144}[size]


@pytest.mark.parametrize("seed", range(4))
def test_the_hull_of_many_vertices(seed):
    """Inserting these points one by one takes minutes. Some sets here are flat, or have a line."""
    rows = [[-price, *gamble] for gamble, price in families.dense(8, 16, seed)]
    rows += [[0] + [int(i == j) for j in range(8)] for i in range(8)]
    given = Polyhedron.from_inequalities(
        [[*x, 0][: 9 + seed % 2] for x in rows], [[-1, *[1] * 8, 0][: 9 + seed % 2]]
    )
    back = Polyhedron.from_generators(*given.generators())
    assert back.constraints() == given.constraints()


@needs_cdd
@pytest.mark.parametrize("family", [families.dense, families.events])
def test_the_engines_agree_on_larger_sets(family):
    rows = [[-price, *gamble[1:]] for gamble, price in family(7, 16, 5)]
    tuned, cdd = (Polyhedron.from_inequalities(rows).generators(x) for x in ("tuned", "cdd"))
    assert tuned == cdd
    assert len(tuned.vertices) + len(tuned.rays) > 60


@pytest.mark.skipif(not EXAMPLES.exists(), reason="cddlib's example files are not at hand")
def test_the_example_files_of_cddlib():
    for name, counts in json.loads((EXAMPLES / "expected.json").read_text()).items():
        found = parse((EXAMPLES / name).read_text().replace("\nproject ", "\n* ")).generators()
        assert list(map(len, found)) == [counts[x] for x in ("vertices", "rays", "lines")], name


def test_a_zero_equality_says_nothing(engine):
    rows = [[101, *(4 * x for x in row)] for row in random_rows(random.Random(1), 12, 3, 9)]
    shape = Polyhedron.from_inequalities(rows, [[0] * 4])
    assert shape.vertices(engine) == brute_force_vertices(rows)


def test_operations():
    square = Polyhedron.from_generators(product((0, 2), repeat=2))
    below = Polyhedron.from_inequalities([[1, -1, -1]])
    assert (square & below).vertices() == [(0, 0), (0, 1), (1, 0)]
    assert square.hull(below).inequalities() == [(4, -1, -1)]
    assert square.image([["1/2", "1/2"]], [-1]).vertices() == [(-1,), (1,)]
    assert below.image([[1, 1]]).generators() == ([(1,)], [(-1,)], [])
    assert square & below <= square
    assert not square <= below
    empty = Polyhedron.from_generators([], [[1, 0]])
    assert empty.hull(square) == square != empty == empty & square == empty.image([[1, 0], [0, 1]])


def test_numbers_of_5000_digits(engine):
    tiny = Fraction(1, 10**5000)
    corner = Polyhedron.from_inequalities([[0, 1, 0], [0, 0, 1], [tiny, -1, -1], [1, -1, 0]])
    assert corner.vertices(engine) == [(0, 0), (0, tiny), (tiny, 0)]


def test_the_memory_budget(engine):
    cube = [[1, *(s * (i == j) for j in range(24))] for i in range(24) for s in (1, -1)]
    if engine == "cdd":
        pytest.skip("cdd takes minutes to fill even a small budget")
    with pytest.raises(LimitError, match="ask queries instead"):
        Polyhedron.from_inequalities(cube).vertices(engine, memory=3_000_000)


def test_ctrl_c_stops_an_enumeration():
    # A shell starts its background jobs with Ctrl-C ignored, and their children inherit that.
    program = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler);"
    program += "from benchmarks.topics.vertices import *; print(flush=True);"
    program += "vertices(families.dense(18, 40, 1))"
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", program], **pipes) as child:
        child.stdout.readline()
        time.sleep(0.5)
        child.send_signal(signal.SIGINT)
        assert b"KeyboardInterrupt" in child.communicate(timeout=20)[1]


@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        (lambda: Polyhedron.from_inequalities([[1, 2], [1]]), "same number"),
        (lambda: Polyhedron([[1, 2]]), "from_inequalities"),
        (lambda: read(None), "name of a file"),
        (lambda: to_ine(5), "expected a Polyhedron"),
        (lambda: LinearProgram(5, [1]), "a list of rows"),
        (lambda: Polyhedron.from_generators([[1]]).image(5), "a list of rows"),
        (lambda: Polyhedron.from_inequalities([]), "ambient_dimension"),
        (lambda: Polyhedron.from_generators([1, 2]), "expected a row"),
        (lambda: Polyhedron.from_generators(["12"]), "expected a row"),
        (lambda: Polyhedron.from_generators([[1]]).vertices("fast"), "engine"),
        (lambda: Polyhedron.from_generators([[1]]).image([[1, 2]]), "column"),
        (lambda: [1, 2] in Polyhedron.from_generators([[1]]), "same number"),
    ],
)
def test_bad_input(mistake, cause):
    with pytest.raises(InputError, match=cause):
        mistake()
