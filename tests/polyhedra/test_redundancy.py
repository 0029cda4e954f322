"""Extreme rays by linear programs, against the definition."""

import random
from itertools import pairwise, product

import pytest

from polyhedra import Polyhedron, Undecided, time_limit
from polyhedra.cones import Cone, primitive, products, simplex_around, unit
from polyhedra.enumeration import engines
from polyhedra.redundancy import generates, minimal


def test_the_facets_of_a_cube_among_their_sums():
    signs = [x for x in product((-1, 0, 1), repeat=3) if any(x)]
    rows = [(slack + x.count(-1), *x) for slack in (1, 0) for x in signs]
    facets = [row for row in rows[len(signs) :] if row[1:].count(0) == 2]
    assert sorted(minimal(Cone(rows, (), 4)).rows) == sorted(facets)


@pytest.mark.parametrize("seed", range(60))
def test_a_ray_is_extreme_if_the_others_do_not_generate_it(seed):
    """Small entries make many ties, and the positive coordinate is not always the first."""
    rng, width = random.Random(seed), 3 + seed % 3
    rows = set()
    for _ in range(rng.randrange(3, 30)):
        row = [rng.randint(-1, 2) for _ in range(width)]
        row[-1] = row[-1] if seed % 4 else row[0]
        row[seed % 2] = rng.randint(1, 2)
        rows.add(primitive(row))
    extreme = {x for x in rows if not generates(Cone(list(rows - {x}), (), width), [x])}
    assert sorted(minimal(Cone(sorted(rows), (), width)).rows) == sorted(extreme)


@pytest.mark.parametrize("seed", range(60))
def test_counting_facets_agrees_with_linear_programs(seed, monkeypatch):
    """Degenerate cones of up to five dimensions, some flat, some with lines, some long."""
    monkeypatch.setattr(engines, "MANY_ROWS", 1)
    rng, size = random.Random(seed), 2 ** (400 * (seed % 4 // 3) + 1)
    dimension, width = rng.randint(1, 5), rng.randint(5, 6)
    axes = [[rng.randint(-size, size) for _ in range(dimension)] for _ in range(width)]
    points = [
        (rng.choice([0, 1, 1, 1, 1]), *(rng.randint(-(seed % 2), 2) for _ in range(dimension - 1)))
        for _ in range(rng.choice([3, 12, 60]))
    ]
    rows = {primitive(products(point, axes)) for point in points}
    cone = Cone(sorted(filter(any, rows)), [unit(0, width)] * (seed % 5 // 4), width)
    assert engines.irredundant(cone) == minimal(cone)


def test_few_points_in_many_dimensions():
    rng = random.Random(1)
    corners = [[2 * rng.randint(0, 99) for _ in range(1000)] for _ in range(12)]
    middles = [[(x + y) // 2 for x, y in zip(p, q)] for p, q in pairwise(corners)]
    for points in corners, middles + corners:
        shape = Polyhedron.from_generators(points)
        assert shape.vertices() == sorted(map(tuple, corners)) and shape.dimension() == 11


def test_the_first_elimination_keeps_to_the_time_limit():
    with pytest.raises(Undecided), time_limit(0):
        simplex_around(Cone([(1, 2), (3, 4)], (), 2))
