"""Refutations of polynomial systems, each confirmed by the checker, and exact solutions."""

import json
from fractions import Fraction
from itertools import product
from random import Random

import numpy as np
import pytest

from exact.polynomials.multivariate import ring_of
from exact.polynomials.positivity.evidence import Writer
from exact.polynomials.positivity.facts import Fact, Matrix
from exact.polynomials.positivity.points import Constraint, Problem
from exact.polynomials.positivity.rounding import exact_solution
from exact.polynomials.positivity.search import Goal
from exact.polynomials.positivity.systems import System
from polyhedra.linear.highs import Ending
from proofs.checker import Rejected, polynomial, reading

RING = ring_of(4)
x, y, z, w = RING.gens()
WRITER = Writer(range(4))


def stored(data):
    return reading.parse(json.dumps(data, default=str))


def read(p):
    return polynomial.Polynomial.read(stored(WRITER.polynomial(p)))


def check(data, facts, matrices=()):
    premises = [polynomial.Fact(read(fact.polynomial), fact.relation) for fact in facts]
    entries = [[[*map(read, row)] for row in matrix.entries] for matrix in matrices]
    polynomial.refute(stored(data), premises, entries)


def checked_refutation(pairs, matrices=(), budget=1500):
    facts = [Fact(p, relation) for p, relation in pairs]
    proof = Goal(System(facts, matrices).with_minors()).refutation(budget)
    if proof is not None:
        check(WRITER.proof(proof, facts, matrices), facts, matrices)
    return proof


IMPOSSIBLE = {
    "product of positives": [(x, ">"), (y, ">"), (-x * y, ">=")],
    "means of two": [(x + y - 1, "=="), (4 * x * y - 1, ">")],
    "means of three": [(x, ">="), (y, ">="), (z, ">="), (27 * x * y * z - (x + y + z) ** 3, ">")],
    "zero product": [(x * y, "=="), (x**2, ">"), (y**2, ">")],
    "Cauchy-Schwarz": [((x * z + y * w) ** 2 - (x**2 + y**2) * (z**2 + w**2), ">")],
    "discriminant": [(x * w**2 + y * w + z, "=="), (4 * x * z - y**2, ">")],
    "disc and hyperbola": [(1 - x**2 - y**2, ">="), (x * y - 1, ">=")],
    "monotone cubes": [(x - y, ">"), (y**3 - x**3, ">=")],
    "sum of squares is zero": [((x - y) ** 2 + (y - z) ** 2, "=="), (x - z, ">")],
    "box": [(x, ">="), (1 - x, ">="), (y, ">="), (1 - y, ">="), (x + y - 1 - x * y, ">")],
}


@pytest.mark.parametrize("name", IMPOSSIBLE)
def test_classical_inequalities(name):
    assert checked_refutation(IMPOSSIBLE[name])


def test_a_floating_run_that_ends_with_no_weights_proves_nothing(monkeypatch):
    point = Ending.point
    monkeypatch.setattr(Ending, "point", lambda ending: 0 * point(ending))
    assert checked_refutation(IMPOSSIBLE["disc and hyperbola"], budget=200) is None


def test_a_semidefinite_matrix_has_no_large_corner():
    matrix = Matrix([[x, y], [y, z]])
    assert checked_refutation([(2 * y - x - z, ">")], [matrix])
    assert checked_refutation([(x, "=="), (y, ">")], [matrix])
    assert not checked_refutation([(2 * y - x - z, ">=")], [matrix])


def random_polynomial(random):
    def linear():
        return sum(random.choice([-1, 0, 0, 1, 2]) * v for v in (x, y, z, RING.constant(1)))

    return random.choice(
        [linear(), linear() * linear(), linear() ** 2 * linear(), linear() * linear() + linear()]
    )


def test_random_systems_are_refuted_only_if_no_grid_point_solves_them():
    random, refuted = Random(1), 0
    for _ in range(50):
        pairs = [(random_polynomial(random), random.choice([">", ">=", "=="])) for _ in range(4)]
        if checked_refutation(pairs, budget=50):
            refuted += 1
            for point in product(range(-2, 3), repeat=3):
                values = [(p(*point, 0), relation) for p, relation in pairs]
                assert not all({">": v > 0, ">=": v >= 0, "==": v == 0}[r] for v, r in values)
    assert refuted > 5


def step(p, relation, **reason):
    return {"fact": WRITER.polynomial(RING.constant(0) + p), "is": relation, **reason}


def summand(weight, *facts):
    return {"weight": WRITER.polynomial(RING.constant(0) + weight), "facts": list(facts)}


PREMISES = [Fact(x, ">="), Fact(x * y, ">="), Fact(z, "=="), Fact(w, ">"), Fact(-x * y, ">=")]
UNSOUND = {
    "not positive": [
        step(-x, ">=", sum=[summand(-1, 0)]),
        step(x * y, ">=", sum=[summand(y, 0)]),
        step(0, ">", sum=[summand(0, 3)]),
    ],
    "sign that is stated": [
        step(x * w, ">", sum=[summand(1, 0, 3)]),
        step(x + z, "==", sum=[summand(1, 0), summand(1, 2)]),
        step(z * w, ">", sum=[summand(1, 2, 3)]),
        step(0, ">", sum=[]),
    ],
    "may be zero": [
        step(y, ">=", times=[0], sum=[summand(1, 1)]),
        step(y, "==", times=[2], sum=[summand(y, 2)]),
    ],
    "sum is not": [step(x + 1, ">=", sum=[summand(1, 0)])],
    "square is not": [
        step(y**2, ">", square=[WRITER.polynomial(y)]),
        step(y, ">=", square=[WRITER.polynomial(y)]),
    ],
    "not opposite": [step(x, "==", opposites=[0, 0]), step(x * y, ">", opposites=[1, 4])],
    "no equation": [step(0, ">", substitute=[[3, 3]], **{"from": 3})],
    "substitution is wrong": [
        step(x + z, ">", substitute=[[2, 2]], **{"from": 0}),
        step(y, ">=", substitute=[[2, 2]], **{"from": 0}),
    ],
    "out of range": [step(0, ">", sum=[summand(1, 5)])],
    "does not end": [step(0, ">=", sum=[])],
}


@pytest.mark.parametrize("complaint", UNSOUND)
def test_unsound_steps_are_rejected(complaint):
    for unsound in UNSOUND[complaint]:
        with pytest.raises(Rejected, match=complaint):
            check({"steps": [unsound]}, PREMISES)


def test_every_case_of_a_split_is_needed():
    facts = [Fact(p, relation) for p, relation in IMPOSSIBLE["zero product"]]
    split = {"steps": [], "split": WRITER.polynomial(w)}
    whole = WRITER.proof(Goal(System(facts)).refutation(200), [*facts, Fact(w, ">")])
    cases = dict.fromkeys(["positive", "zero", "negative"], whole)
    check(split | cases, facts)
    for name in cases:
        with pytest.raises(Rejected, match="does not end"):
            check(split | cases | {name: {"steps": []}}, facts)


def solution(constraints, start):
    problem = Problem(
        len(start), [Constraint({m: Fraction(c) for m, c in p.items()}, r) for p, r in constraints]
    )
    point = problem.solve(np.array(start), 0.01, np.ones(len(start), bool))
    return exact_solution(problem, point, 0.01, range(len(start)))


def test_a_solution_respects_equations_exactly():
    a, b = solution([({(0, 1): 1234567, (): -1}, "=="), ({(0,): 1, (): -7}, ">")], [7.7, 0.1])
    assert isinstance(b, Fraction) and 1234567 * a * b == 1 and a > 7


def test_a_point_of_tangency_is_found():
    disc, line = {(): 2, (0, 0): -9, (1, 1): -9}, {(0,): 3, (1,): 3, (): -2}
    assert solution([(disc, ">="), (line, ">=")], [0.5, 0.1]) == [Fraction(1, 3)] * 2


def test_an_irrational_solution_is_algebraic():
    [root] = solution([({(0, 0): 1, (): -2}, "==")], [1.0])
    assert root * root == 2 and root > 0


def test_a_substitution_with_millions_of_monomials_is_not_begun():
    unknown, *others = ring_of(30).gens()
    facts = [Fact(unknown - sum(others), "=="), Fact(unknown**12 + others[0], ">")]
    assert Goal(System(facts, kept=frozenset(range(1, 30)))).refutation(200) is None
