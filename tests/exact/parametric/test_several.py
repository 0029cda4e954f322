"""Formulas in several parameters, against published terms and against the ordinary engine."""

import itertools
import json
import pickle
import random
from fractions import Fraction

import pytest
import sympy

import exact
from benchmarks.sharp_bounds import PUBLISHED, grid, instrument, random_conditional
from exact import E, Exchangeable, InputError, LossError, P, Parameter, ParametricPrevision, Space
from exact.decisions import CRITERIA
from exact.documents.reports import Status
from exact.files import solve
from exact.parametric import decisions, problems, regions, verification
from exact.parametric.algebra import sign_at
from exact.parametric.cells.partitions import leaves
from exact.parametric.displays import as_text
from exact.parametric.expressions import UNDECIDED
from exact.parametric.witnesses import Problem
from proofs.cli import main as proofs_main
from tests.support import checked, random_event, random_gamble

SQUARE = Space.product(A=[0, 1], B=[0, 1])
A, B = SQUARE.where(A=1), SQUARE.where(B=1)
X, Y = Parameter("x", (0, 1)), Parameter("y", (0, 1))
ENDS_AND_MIDDLE = [Fraction(0), Fraction(1, 2), Fraction(1)]


def points_of(model, dice, count):
    """Corners, points on faces and on simple surfaces, and points anywhere."""
    special = grid(model, ENDS_AND_MIDDLE) if len(model.parameters) < 7 else []
    yield from dice.sample(special, min(count, len(special)))
    for _ in range(count // 2):
        shares = {x.name: Fraction(dice.randint(0, 12), 12) for x in model.parameters}
        yield {
            x.name: x.range[0] + shares[x.name] * (x.range[1] - x.range[0])
            for x in model.parameters
        }


def at(formula, point):
    return formula.xreplace({sympy.Symbol(k): sympy.Rational(x) for k, x in point.items()})


def value_at(formula, point):
    """Branch by branch, which is far quicker than `subs`."""
    branches = formula.args if isinstance(formula, sympy.Piecewise) else [(formula, sympy.true)]
    return next((at(x, point) for x, condition in branches if at(condition, point)), sympy.nan)


def agrees_with_the_engine(model, gamble, given=None, rule="natural", side="lower", count=16):
    formula = checked(getattr(model, f"certify_{side}")(gamble, given, rule)).value
    for point in points_of(model, random.Random(1), count):
        payoff = gamble.at(point) if hasattr(gamble, "parameters") else gamble
        try:
            expected = getattr(model.at(point), side)(payoff, given, rule)
        except (LossError, InputError):
            expected = sympy.nan
        assert value_at(formula, point) in (expected, UNDECIDED), point
    return formula


def terms_of(formula):
    first = formula.args[0].expr if isinstance(formula, sympy.Piecewise) else formula
    terms = first.args if isinstance(first, sympy.Max | sympy.Min) else [first]
    return {sympy.cancel(term) for term in terms}


@pytest.mark.parametrize("name", PUBLISHED)
def test_published_bounds(name):
    model, gamble, given = PUBLISHED[name].question()
    for side in "lower", "upper":
        formula = agrees_with_the_engine(model, gamble, given, side=side)
        text = getattr(PUBLISHED[name], side).replace("Max", "").replace("Min", "")
        published = sympy.flatten([sympy.sympify(text)])
        assert terms_of(formula) == set(map(sympy.cancel, published))
        assert not formula.has(UNDECIDED)


@pytest.mark.parametrize("seed", range(16))
def test_random_conditional_models(seed):
    model, gamble, given = random_conditional(6, 3, seed)
    rule, side = ("natural", "regular")[seed % 2], ("lower", "upper")[seed // 2 % 2]
    assert not agrees_with_the_engine(model, gamble, given, rule, side).has(UNDECIDED)


def test_a_lemma_that_becomes_strict_in_a_comparison_is_shown_again():
    agrees_with_the_engine(*random_conditional(8, 4, 7000), count=4)


def random_polynomial_model(dice):
    space = Space(range(4))
    s, t = Parameter("s", ("-1/2", 1)), Parameter("t", ("1/4", 2))
    prices = [s, t / 2, s * t, 1 - s * s, (s + t) / 3, Fraction(1, 3)]
    assessments = [P(random_event(dice, space)) * t >= P(random_event(dice, space)) / 2]
    for price in dice.sample(prices, 2):
        term = P(random_event(dice, space), dice.choice([None, random_event(dice, space)]))
        assessments.append(dice.choice([term >= price, term <= price]))
    model = ParametricPrevision(space, assessments, [s, t])
    if model.where_avoids_partial_loss() is sympy.false:
        return random_polynomial_model(dice)
    return model, random_gamble(dice, space) * s + t


@pytest.mark.parametrize("seed", range(8))
def test_polynomial_bounds_and_payoffs_on_other_intervals(seed):
    dice = random.Random(seed)
    model, gamble = random_polynomial_model(dice)
    agrees_with_the_engine(model, gamble, random_event(dice, model.space))
    found = (
        model.where_avoids_sure_loss(),
        model.where_avoids_partial_loss(),
        model.where_coherent(),
    )
    for point in points_of(model, dice, 10):
        fixed = model.at(point)
        verdicts = fixed.avoids_sure_loss(), fixed.avoids_partial_loss(), fixed.is_coherent()
        assert [bool(at(x, point)) for x in found] == list(map(bool, verdicts))
    checked(model.avoids_sure_loss())


def test_a_multiple_of_a_zero_gamble_stays_a_gamble():
    assert (X * (A - A) + Y).at({X: 1, Y: "1/2"}) == SQUARE.constant("1/2")


def test_a_cancelled_factor_hides_no_exception():
    model = ParametricPrevision(SQUARE, [P(A) == X, P(B, A) == Y, P(B, ~A) == Y])
    lower, upper = model.interval(A, B)
    assert [f.subs({X: "1/3", Y: "1/9"}) for f in (lower, upper)] == [Fraction(1, 3)] * 2
    assert [f.subs({X: "1/3", Y: 0}) for f in (lower, upper)] == [0, 1]
    assert model.lower(A, B, "regular").subs({X: "1/3", Y: 0}) is sympy.nan


def test_a_jump_at_an_irrational_value():
    """Up to 1/√2 the condition may be null, and then nothing is known about what follows it."""
    model = ParametricPrevision(SQUARE, [P(A) >= 2 * X**2 - 1, P(A & B) >= P(A & ~B)])
    formula, root = checked(model.certify_lower(B, A)).value, sympy.sqrt(2) / 2
    assert [formula.subs(X, x) for x in (root, root + Fraction(1, 10**30))] == [0, Fraction(1, 2)]


def test_a_jump_on_a_circle():
    """Off the circle A has positive probability, so the two sides of it both exclude it."""
    excess = X**2 + Y**2 - Fraction(1, 2)
    model = ParametricPrevision(
        SQUARE, [P(A) >= excess / 2, P(A) >= -excess, P(A & B) >= P(A & ~B)]
    )
    formula = agrees_with_the_engine(model, B, A)
    assert not formula.has(UNDECIDED)
    assert [formula.subs({X: "1/10", Y: y}) for y in ("7/10", "1/2")] == [0, Fraction(1, 2)]


def test_a_region_without_inside_and_a_fixed_parameter():
    z, half = Parameter("z", (0, 1)), Parameter("half", ("1/2", "1/2"))
    model = ParametricPrevision(SQUARE, [P(A) == X, P(~A) == Y, P(B) == z, P(A & B) <= half])
    assert model.where_avoids_sure_loss().has(sympy.Eq(X.symbol + Y.symbol, 1))
    for given in None, A:
        agrees_with_the_engine(model, A & B, given, count=40)


def test_a_cell_too_thin_for_floats():
    tiny = Fraction(1, 10**400)
    model = ParametricPrevision(
        SQUARE,
        [P(B, A).between(X, Y), P(B, A).between(Y - tiny, X + tiny), P(A) >= X - Y + tiny / 2],
    )
    formula = checked(model.certify_upper(B, A)).value
    assert (
        value_at(formula, {"x": Fraction(1, 3), "y": Fraction(1, 3) + tiny})
        == Fraction(1, 3) + tiny
    )


@pytest.mark.parametrize("rule", ["natural", "regular"])
def test_exchangeable_models(rule):
    coin = Space(["H", "T"])
    first, second = ((coin**2).where({name: "H"}) for name in ("X1", "X2"))
    model = ParametricPrevision(Exchangeable(coin, 3), [P(first) == X, P(second, first) >= Y])
    agrees_with_the_engine(model, (coin**3).where(X3="H"), first & second, rule)
    agrees_with_the_engine(model, coin.counts(3).event([(3, 0)]) * Y, side="upper")


@pytest.mark.parametrize("criterion", CRITERIA)
def test_where_options_are_optimal(criterion):
    model = ParametricPrevision(SQUARE, [P(A).between(X / 2, X), P(B, A) >= Y])
    options = [B * 1, Y * A + "1/8", SQUARE.constant("1/3")]
    found = exact.where_optimal(model, options, criterion)
    for point in points_of(model, random.Random(2), 16):
        payoffs = [f.at(point) if hasattr(f, "parameters") else f for f in options]
        expected = exact.optimal(model.at(point), payoffs, criterion)
        assert [k for k, region in found.items() if at(region, point)] == expected


@pytest.mark.parametrize("seed", range(6))
def test_regions_of_linear_models(seed):
    dice = random.Random(seed)
    prices = [X / 2, Y / 3, (X + Y) / 4, (1 - X) / 2]
    events = dice.sample([A, B, ~A, ~B, A & B, A & ~B], 3)
    model = ParametricPrevision(
        SQUARE, [P(event) >= price for event, price in zip(events, dice.sample(prices, 3))], [X, Y]
    )
    options = [random_gamble(dice, SQUARE) + shift for shift in (X, Y - X, 0 * X)]
    criteria = "maximality", "e-admissibility"
    found = {name: exact.where_optimal(model, options, name) for name in criteria}
    for point in points_of(model, dice, 16):
        fixed, payoffs = model.at(point), [f.at(point) for f in options]
        assert truth_at(model.where_coherent(), point) == bool(fixed.is_coherent())
        for name in criteria:
            kept = exact.optimal(fixed, payoffs, name) if fixed.avoids_sure_loss() else []
            assert [k for k, region in found[name].items() if truth_at(region, point)] == kept


def test_what_time_does_not_reach_is_undecided_and_the_rest_is_right(monkeypatch):
    kinds = set()
    for checks in 30, 90, 200:
        monkeypatch.setattr("polyhedra.time_limits.thread_time", itertools.count().__next__)
        monkeypatch.setattr(problems, "SECONDS", 3 * checks)
        model, gamble, given = PUBLISHED["the quantified syllogism"].question()
        formula = agrees_with_the_engine(model, gamble, given, side="upper")
        values = {value_at(formula, point) for point in grid(model, ENDS_AND_MIDDLE)[::4]}
        kinds.add((UNDECIDED in values, bool(values - {UNDECIDED})))
    assert (True, True) in kinds


def truth_at(region, point):
    """True, False, or None where it is undecided."""
    if isinstance(region, sympy.Set):
        found = region.contains(sympy.Rational(*point.values()))
    else:
        found = at(region, point)
    if not found.has(UNDECIDED):
        return bool(found)
    with pytest.raises(TypeError):
        bool(found)
    return None


def slanted_model(y):
    return ParametricPrevision(SQUARE, [P(A) == X, P(B, A) >= y, P(B) <= "1/4", P(B, ~A) >= y / 8])


@pytest.mark.parametrize("y", [Y, 1 - X / 2])
def test_a_region_gives_what_is_settled(y, monkeypatch):
    def giving_up(task):
        """It settles nothing where x is above 3/4."""

        def attempt(*arguments):
            cell = arguments[-1]
            excess = 4 * cell.box.variables[0] - 3
            if sign_at(excess, cell.sample) > 0:
                return cell.require(positive=[excess])
            cell.require([-excess])
            return task(*arguments)

        return attempt

    for owner, name in (regions, "_is_met"), (decisions, "_has_best_score"), (Problem, "settle"):
        monkeypatch.setattr(owner, name, giving_up(getattr(owner, name)))
    model, options = slanted_model(y), [B * 1, SQUARE.constant("1/5")]
    verdict = model.avoids_partial_loss()
    assert not checked(verdict) and "but undecided for" in str(verdict)
    found = [verdict.witness, model.where_coherent()]
    for criterion in "maximality", "gamma-maximin":
        found.append(exact.where_optimal(model, options, criterion)[0])
    assert all(sympy.sympify(as_text(x)).has(UNDECIDED) for x in pickle.loads(pickle.dumps(found)))
    for point in grid(model, [Fraction(k, 8) for k in (0, 1, 3, 6, 7, 8)]):
        fixed, expected = model.at(point), [False] * 4
        if fixed.avoids_partial_loss():
            kept = (exact.optimal(fixed, options, x) for x in ("maximality", "gamma-maximin"))
            expected = [True, bool(fixed.is_coherent()), *(0 in x for x in kept)]
        if point["x"] > Fraction(3, 4):
            expected = [None] * 4
        assert [truth_at(region, point) for region in found] == expected, point
    with pytest.raises(exact.Undecided, match=r"avoids partial loss for .* undecided for"):
        ParametricPrevision(SQUARE, [P(A) == X, P(B, A) >= y]).avoids_partial_loss()


def test_a_region_leaves_out_a_loss_on_which_no_guess_was_verified(monkeypatch):
    def unverified_on_losses(box, steps, read):
        formula, comparisons = verification.simplified(box, steps, read)
        kept = {x.cell: comparisons[x.cell] for x in leaves(steps) if read(x.result)}
        return verification._completed(box, steps, read, verification.Verified(formula, kept))

    monkeypatch.setattr("exact.parametric.derivations.simplified", unverified_on_losses)
    model = slanted_model(Y)
    region = model.where_avoids_partial_loss()
    for point in grid(model, ENDS_AND_MIDDLE):
        assert truth_at(region, point) == bool(model.at(point).avoids_partial_loss())


def test_a_long_formula_is_evaluated_and_pickled():
    model, effect, _ = instrument(3)
    formula = pickle.loads(pickle.dumps(checked(model.certify_lower(effect)).value))
    point = {x.name: Fraction(3 + k % 4, 20) for k, x in enumerate(model.parameters)}
    assert formula.subs(point) == model.at(point).lower(effect)


def test_text_files_and_saving(tmp_path):
    k = Parameter("k", (1, 3))
    built = [P(B, A) == X * (1 - Y), P(A) >= k * P(B & ~A), E(X * A - B) <= "1/2"]
    model, path = ParametricPrevision(SQUARE, built), tmp_path / "model.toml"
    texts = [
        "P(B = 1 | A = 1) = x*(1 - y)",
        "P(A = 1) >= k*P(B = 1 and A = 0)",
        "E(x*A - B) <= 1/2",
    ]
    assert ParametricPrevision(SQUARE, texts, [X, Y, k]) == model
    exact.save(model, path)
    assert exact.load(path) == model == pickle.loads(pickle.dumps(model))


@pytest.mark.parametrize("name", ["balke-pearl", "system-p"])
def test_the_examples_are_tied_to_their_certificates(name, tmp_path):
    report, proof = solve(path := f"examples/{name}.toml"), tmp_path / "proof.json"
    assert report.status == Status.ANSWERED and r"\max" in report.to_latex()
    model, (answer, *_) = exact.load(path), json.loads(report.to_json())["answers"]
    assert sympy.sympify(answer["lower"]).free_symbols == {x.symbol for x in model.parameters}
    proof.write_text(json.dumps([x.as_data() for x in report.certificates]))
    assert proofs_main(["check", str(proof), "--model", path]) == 0
    with open(path) as file:
        (tmp_path / "other.toml").write_text(file.read().replace("= [0, 1]", "= [0, 0.5]", 1))
    assert proofs_main(["check", str(proof), "--model", str(tmp_path / "other.toml")]) == 1


def test_a_pari_mutuel_model_is_coherent_past_probability_one(tmp_path):
    (path := tmp_path / "model.toml").write_text(
        'outcomes = ["a", "b", "c"]\nparameters = { d = [0, 3], e = [0, 1] }\n[standard]\n'
        'kind = "pari-mutuel"\nmasses = [0.5, 0.25, 0.25]\ndelta = "d*e"'
    )
    assert solve(path).as_data()["coherent"] is True


def test_the_figure_names_each_term():
    model = ParametricPrevision(SQUARE, [P(A) == X, P(B) == Y, P(A.union(B)) <= "9/10"])
    picture = exact.plot(model, gamble=A & B).to_tikz()
    assert r"x + y - \frac{9}{10}" in picture and "no value" in picture
    with pytest.raises(InputError, match="one parameter or two"):
        exact.plot(PUBLISHED["weak transitivity"].question().model)
