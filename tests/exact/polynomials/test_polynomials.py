"""Polynomials against SymPy, which shares no code with them."""

import itertools
import json
import math
import pickle
import random
from fractions import Fraction

import pytest
import sympy
from flint import fmpq_poly

from exact import InputError, LimitError, Space, Undecided
from exact.polynomials import Algebraic, Polynomial, real_roots, searches
from exact.polynomials.reals import between, roots_of
from exact.polynomials.recognition import recognised
from exact.polynomials.simplex import optimal_basis
from polyhedra.linear import LinearProgram, Optimal
from proofs import checker
from tests.support import checked

TWO, THREE = Space(["a", "b"]), Space(["a", "b", "c"])


def random_polynomial(rng, space, degree, lift=0):
    counts = space.counts(degree)
    values = [Fraction(rng.randint(-9, 9), rng.randint(1, 3)) + lift * m.count(0) for m in counts]
    return Polynomial(counts.gamble(values))


def random_point(rng, space):
    weights = [rng.randint(0, 9) for _ in space]
    weights[0] += 1
    return [Fraction(x, sum(weights)) for x in weights]


def bernstein_sum(polynomial, point):
    return sum(
        value
        * math.factorial(sum(m))
        * math.prod(x**k / math.factorial(k) for x, k in zip(point, m))
        for m, value in polynomial.coefficients.items()
    )


@pytest.mark.parametrize("seed", range(20))
def test_every_form_has_the_same_values(seed):
    rng = random.Random(seed)
    space = Space(range(rng.randint(1, 4)))
    p, q = (random_polynomial(rng, space, rng.randint(0, 4)) for _ in range(2))
    point = random_point(rng, space)
    x, y = bernstein_sum(p, point), bernstein_sum(q, point)
    assert p(point) == p.at(point) == x == bernstein_sum(p.elevate(7), point)
    assert sum(c * math.prod(map(pow, point, m)) for m, c in p.powers().items()) == x
    assert bernstein_sum((p * q - 2 * q + 1) ** 2 / 3, point) == (x * y - 2 * y + 1) ** 2 / 3
    symbols = sympy.symbols(f"x:{space.size}")
    assert p.to_sympy(symbols).subs(dict(zip(symbols, point))) == x
    for same in (
        Polynomial.from_powers(space, p.powers()),
        Polynomial.from_sympy(space, p.to_sympy()),
    ):
        assert same == p and hash(same) == hash(p)
    assert p.elevate(7).reduced().degree <= p.degree


@pytest.mark.parametrize("seed", range(5))
def test_the_parts_of_a_subdivision_are_the_polynomial(seed):
    rng = random.Random(seed)
    p, (u, v, w) = random_polynomial(rng, THREE, 4), random_point(rng, THREE)
    near, far = p.subdivide("c", "a", "1/3")
    assert near([u, v, w]) == p([u / 3, v, w + 2 * u / 3])
    assert far([u, v, w]) == p([u + w / 3, v, 2 * w / 3])


@pytest.mark.parametrize("seed", range(10))
def test_the_minimum_of_two_categories_is_at_an_end_or_a_root_of_the_derivative(seed):
    p, x = random_polynomial(random.Random(seed), TWO, 2 + seed % 4, lift=4), sympy.Symbol("x")
    function = sympy.Poly(p.to_sympy().subs({"theta_a": x, "theta_b": 1 - x}), x)
    places = [0, 1, *(root for root in function.diff().real_roots() if 0 < root < 1)]
    values = [function.as_expr().subs(x, sympy.N(place, 50)) for place in places]
    assert abs(sympy.N(p.minimum(), 50) - min(values)) < 1e-40
    assert abs(sympy.N(p.maximum(), 50) - max(values)) < 1e-40


@pytest.mark.parametrize("seed", range(8))
def test_the_exact_minimum_lies_in_a_certified_bracket(seed):
    rng = random.Random(seed)
    p = random_polynomial(rng, Space(range(3 + seed // 6)), 2 + seed % 3, lift=12)
    low, high = checked(p.certify_minimum("1e-12")).claim["between"]
    assert low <= p.minimum() <= high <= low + Fraction(1, 10**12)
    assert (low, high) == p.bracket_minimum("1e-12")
    low, high = checked(p.certify_maximum()).claim["between"]
    assert low <= p.maximum() <= high


def test_critical_points_may_fill_curves():
    a, b, c = Polynomial.chances(THREE)
    assert ((a - b) ** 2).minimum() == ((2 * a * a - 1) ** 2).minimum() == 0
    assert ((a * b - c * c) ** 2 + 5).minimum() == 5
    assert (a * a * b * c).maximum() == Fraction(1, 64)
    assert (a * (b + c) * (a - b - c)).minimum() == -sympy.sqrt(3) / 18


def test_a_line_of_minima_needs_few_cells():
    a, b, c = Polynomial.chances(THREE)
    certificate = checked(((7 * a - 3 * b - 2 * c) ** 2 * (1 + a)).certify_minimum("1e-12"))
    assert len(certificate.evidence["forcing"][0]["subdivision"]) < 5000


def test_a_tangent_plane_bounds_only_a_convex_cell():
    chances = Polynomial.chances(Space(range(5)))
    squares = sum(x * x for x in chances)
    data = checked(squares.certify_minimum()).as_data()
    assert data["evidence"]["forcing"][0]["subdivision"] == [[["1/5"] * 5]]
    data["claim"] |= {"kind": "upper bracket"}
    data["evidence"]["forcing"][0]["price"] = "-1/5"
    with pytest.raises(checker.Rejected, match="convex"):
        checker.check(json.dumps(data))


def test_values_too_close_for_floats_are_told_apart():
    a, b = Polynomial.chances(TWO)
    wells = (3 * a - 1) ** 2 * (3 * a - 2) ** 2
    assert (wells + Fraction(1, 10**60) * (3 * a - 1) ** 2).minimum() == 0
    assert (a * b * 10**5000).maximum() == Fraction(10**5000, 4)
    root = real_roots([-2, 0, 1])[1]
    low, high = root.bracket("1e-400")
    assert low < root < high and low**2 < 2 < high**2


def test_algebraic_numbers_compare_across_fields():
    square, fourth = real_roots([-2, 0, 1])[1], real_roots([-2, 0, 0, 0, 1])[1]
    assert fourth * fourth == square != fourth and hash(fourth**2) == hash(square)
    assert -square < Algebraic.of(1) < fourth < square
    assert (1 / (1 + square)).exact() == sympy.sqrt(2) - 1
    assert pickle.loads(pickle.dumps(fourth + 1)) == fourth + 1


def test_recognition_finds_a_common_field():
    near = [real_roots([-k, 0, 1])[1].enclosure(800)[0] for k in (2, 3)]
    two, three = recognised(near, 768)
    assert two * two == 2 and three * three == 3 and (two * three).exact() == sympy.sqrt(6)


def test_polynomials_pickle_after_use():
    p = random_polynomial(random.Random(1), THREE, 3)
    p.minimum()
    assert pickle.loads(pickle.dumps(p)) == p


def test_running_out_of_time_leaves_a_bracket(monkeypatch):
    a, b = Polynomial.chances(TWO)
    monkeypatch.setattr(searches, "SECONDS", -1)
    for question in Polynomial.maximum, Polynomial.bracket_maximum:
        with pytest.raises(Undecided) as caught:
            question(a * a * b)
        assert caught.value.bracket[0] <= Fraction(4, 27) <= caught.value.bracket[1]


def test_too_many_categories_are_undecided_at_once():
    counts = Space(range(60)).counts(2)
    with pytest.raises(Undecided, match="too many") as caught:
        Polynomial(counts.event(lambda m: 2 in m)).minimum()
    assert caught.value.bracket[0] <= Fraction(1, 60) <= caught.value.bracket[1]


def test_bad_input():
    a, _ = Polynomial.chances(TWO)
    x, y = sympy.symbols("theta_a y")
    for bad in "theta_a", x * y, 1 / x, sympy.sqrt(2) * x, 0.5 * x, sympy.sin(x):
        with pytest.raises(InputError, match="SymPy polynomial"):
            Polynomial.from_sympy(TWO, bad)
    for attempt in (
        lambda: Polynomial(TWO.gamble([1, 2])),
        lambda: Polynomial.from_powers(TWO, {(1,): 1}),
        lambda: (a * a).elevate(1),
        lambda: a + Polynomial.chances(THREE)[0],
        lambda: a**-1,
        lambda: a.bracket_minimum(0),
        lambda: a.subdivide("a", "a"),
    ):
        with pytest.raises(InputError):
            attempt()
    with pytest.raises(LimitError):
        a**10**9


def test_a_quotient_is_the_right_one_of_its_conjugates():
    x = sympy.Symbol("x")
    top, bottom = fmpq_poly([1, 2, 0, 3]), fmpq_poly([5, 0, -1])
    for rank, root in enumerate(real_roots([1, -3, 0, 1])):
        at = sympy.CRootOf(x**3 - 3 * x + 1, rank)
        expected = (1 + 2 * at + 3 * at**3) / (5 - at**2)
        found = root.value_of(top) / root.value_of(bottom)
        assert found * root.value_of(bottom) == root.value_of(top)
        assert abs(found.exact().evalf(40) - expected.evalf(40)) < 1e-30


@pytest.mark.parametrize("seed", range(20))
def test_the_algebraic_simplex_method_against_the_rational_one(seed):
    """Scaling the columns by a positive root changes no basis."""
    dice, root = random.Random(seed), real_roots([-2, 0, 1])[1]
    rows = [*([dice.randint(-3, 4) for _ in range(4)] for _ in range(3)), [1] * 4]
    bounds, costs = [0, 0, 0, 1], [dice.randint(-5, 5) for _ in range(4)]
    *scaled, objective = ([root * x for x in row] for row in (*rows, costs))
    basis = optimal_basis(scaled, bounds, [3], objective)
    best = LinearProgram(rows, bounds, equalities=[3]).minimise(costs)
    assert (basis is not None) == isinstance(best, Optimal)
    if basis is not None:
        outside = dict.fromkeys(set(range(4)) - set(basis.columns), 0)
        vertex = LinearProgram(rows, bounds, equalities=basis.rows, upper=outside)
        assert vertex.minimise(costs).value == best.value


def test_a_rational_lies_between_any_two_roots():
    close = fmpq_poly([-2, 0, 1]) * fmpq_poly([-2 * 10**60 - 1, 0, 10**60]) * fmpq_poly([0, -1, 1])
    roots = roots_of(close)
    assert len(roots) == 6
    for low, high in itertools.pairwise(roots):
        middle = sympy.Rational(str(between(low, high)))
        assert Algebraic.of(low).exact() < middle < Algebraic.of(high).exact()
