"""Altered certificates of formulas: whatever the checker still accepts must be true."""

import copy
import json
import random
from fractions import Fraction
from itertools import product
from math import prod

import pytest
from flint import fmpq_poly

from benchmarks.sharp_bounds import PUBLISHED
from exact import E, LossError, LowerPrevision, P, Parameter, ParametricPrevision, Space
from exact.core.errors import InputError
from exact.polynomials.algebraic import to_fmpq
from exact.polynomials.reals import between, roots_of, sign_at
from proofs.checker.univariate import sign_patterns
from tests.proofs.alterations import alterations, rewordings, verdict

ABC = Space(["a", "b", "c"])
a, b, c = ABC.singletons()
X, Y = Parameter("x", (0, 1)), Parameter("y", (0, 1))
HOLDS = {">": {1}, ">=": {0, 1}, "==": {0}, "<=": {-1, 0}, "<": {-1}, "!=": {-1, 1}}


def number(polynomial, point):
    return sum(Fraction(x) * prod(point[k] for k in places) for x, *places in polynomial)


def holds(condition, point):
    if "sign of" in condition:
        value = number(condition["sign of"], point)
        return (value > 0) - (value < 0) in HOLDS[condition["is"]]
    ((word, parts),) = condition.items()
    return (all if word == "all" else any)(holds(part, point) for part in parts)


def value(expression, point):
    if isinstance(expression, str):
        return expression
    ((word, parts),) = expression.items()
    if word == "ratio":
        return number(parts[0], point) / Fraction(number(parts[1], point))
    return (max if word == "max" else min)(value(part, point) for part in parts)


def is_true(claim):
    """By the ordinary engine, on a grid with the faces and corners."""
    space, stated = Space(range(len(claim["model"]["outcomes"]))), claim["model"]

    def term(data, point):
        gamble = sum(number(x, point) * space.gamble(values) for x, values in data["gamble"])
        return gamble, space.event(space.gamble(data["given"])) if "given" in data else None

    ranges = [list(map(Fraction, x["between"])) for x in stated["parameters"]]
    for point in product(*([low + (high - low) * k / 4 for k in range(5)] for low, high in ranges)):
        bounds = []
        for item in stated["assessments"]:
            mean = E(*term(item, point))
            bounds += [mean >= number(item[k], point) for k in ("lower", "equals") if k in item]
            bounds += [mean <= number(item[k], point) for k in ("upper", "equals") if k in item]
        model = LowerPrevision(space, bounds)
        if claim["kind"] == "region":
            truth = getattr(model, claim["property"].replace(" ", "_"))()
            if bool(truth) != holds(claim["where"], point):
                return False
            continue
        branches = (value(x["value"], point) for x in claim["formula"] if holds(x["where"], point))
        try:
            truth = getattr(model, claim["kind"].split()[0])(*term(claim, point), claim.get("rule"))
        except (LossError, InputError):
            truth = "none"
        if next(branches, "none") not in (truth, "undecided"):
            return False
    return True


LINEAR = ParametricPrevision(ABC, [P(a) >= X, P(b) == Y / 2, P(c) <= "3/4"])
CONDITIONAL = ParametricPrevision(ABC, [P(a) <= X, P(a, ~c) >= Y, P(c) <= "1/2"])
MAY_BE_NULL = ParametricPrevision(ABC, [P(c) == X, P(a) >= Y * P(b)])
CERTIFICATES = {
    "linear": lambda: LINEAR.certify_lower(a),
    "linear upper": lambda: LINEAR.certify_upper(c),
    "linear region": lambda: LINEAR.avoids_sure_loss().certificate,
    "conditional": lambda: CONDITIONAL.certify_upper(b),
    "natural": lambda: MAY_BE_NULL.certify_lower(a, ~c),
    "regular": lambda: MAY_BE_NULL.certify_lower(a, ~c, "regular"),
    "region": lambda: CONDITIONAL.avoids_partial_loss().certificate,
    "irrational": lambda: ParametricPrevision(ABC, [P(a, ~c) >= 2 * X**2]).certify_lower(a, ~c),
}


RIVALS = [
    list(HOLDS),
    ["max", "min"],
    ["all", "any"],
    ["lower", "upper", "equals"],
    ["lower formula", "upper formula"],
    ["avoids sure loss", "avoids partial loss"],
]


@pytest.mark.parametrize("name", CERTIFICATES)
def test_an_altered_claim_is_rejected_or_true(name):
    data = CERTIFICATES[name]().as_data()
    assert verdict(data) and is_true(data["claim"])
    altered = list(alterations(data["claim"]))
    claims = [*rewordings(data["claim"], RIVALS), *random.Random(1).sample(altered, 150)]
    accepted = {json.dumps(x): x for x in claims if verdict({**data, "claim": x})}
    assert len(accepted) < len(claims) / 3
    assert all(map(is_true, accepted.values()))


@pytest.mark.parametrize("name", CERTIFICATES)
def test_altered_evidence_never_crashes_the_checker(name):
    data = CERTIFICATES[name]().as_data()
    altered = list(alterations(data["evidence"]))
    verdicts = [verdict({**data, "evidence": x}) for x in random.Random(1).sample(altered, 100)]
    assert verdicts.count(None) > 60


def cuts_in(steps):
    for step in steps:
        if "cut" in step:
            yield steps, step
            yield from cuts_in(step["rest"])


def test_no_cut_can_be_left_out_or_called_empty():
    model, gamble, given = PUBLISHED["Wagner's modus tollens"].question()
    data = model.certify_lower(gamble, given).as_data()
    count = len(list(cuts_in(data["evidence"]["steps"])))
    assert count > 3
    for place, is_dropped in product(range(count), (True, False)):
        altered = copy.deepcopy(data)
        steps, cut = list(cuts_in(altered["evidence"]["steps"]))[place]
        if cut["rest"][-1]["end"] == "formula":
            cut["rest"] = [{"end": "empty"}]
            if is_dropped:
                steps.remove(cut)
            assert verdict(altered) is None


def test_a_cell_without_points_needs_no_value():
    data = CONDITIONAL.certify_upper(b).as_data()
    data["evidence"]["polynomials"].append([["1", 0]])
    cut = {"cut": len(data["evidence"]["polynomials"]) - 1, "rest": [{"end": "formula"}]}
    for kept, is_empty in (">=", True), (">", False):
        steps = [{**cut, "keep": kept}, *data["evidence"]["steps"]]
        altered = {**data, "evidence": {**data["evidence"], "steps": steps}}
        assert (verdict(altered) is not None) == is_empty


def test_a_formula_with_a_term_or_a_side_left_out_is_rejected():
    model, effect, _ = PUBLISHED["Balke and Pearl's instrument"].question()
    data = model.certify_lower(effect).as_data()
    for key, path in ("terms", ("value", "max")), ("region", ("where", "all")):
        for place in range(len(data["evidence"][key])):
            altered = copy.deepcopy(data)
            del altered["claim"]["formula"][0][path[0]][path[1]][place]
            del altered["evidence"][key][place]
            assert verdict(altered) is None


def test_an_exception_cannot_be_left_out():
    data = MAY_BE_NULL.certify_lower(a, ~c).as_data()
    data["claim"]["formula"] = [{**data["claim"]["formula"][0], "where": {"all": []}}]
    assert not is_true(data["claim"]) and verdict(data) is None


@pytest.mark.parametrize("seed", range(30))
def test_sign_patterns_against_real_roots(seed):
    dice = random.Random(seed)
    pool = [
        fmpq_poly([dice.randint(-3, 3) for _ in range(dice.randint(1, 2))] + [2]) for _ in range(3)
    ]
    polynomials = [prod(dice.choices(pool, k=dice.randint(1, 3))) for _ in range(3)]
    low, high = Fraction(dice.randint(-3, 0), 2), Fraction(dice.randint(1, 3), 2)
    start, end = to_fmpq(low), to_fmpq(high)
    roots = [x for x in roots_of(prod(polynomials)) if start < x < end]
    points = [*roots, *map(between, [start, *roots], [*roots, end])]
    expected = {tuple(sign_at(p, x) for p in polynomials) for x in points}
    wholes = [[int(x.p) for x in p.coeffs()] for p in polynomials]
    assert set(map(tuple, sign_patterns(wholes, low, high))) == expected
