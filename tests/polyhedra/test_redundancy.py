"""Extreme rays by linear programs, against the definition."""

import random
from itertools import product

import pytest

from polyhedra.cones import Cone, primitive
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
