"""Formulas and sets against the ordinary engine, at random values and at each breakpoint."""

import pickle
import random
from fractions import Fraction

import pytest
import sympy

from exact import (
    CredalSet,
    E,
    Exchangeable,
    InputError,
    Lexicographic,
    LossError,
    LowerPrevision,
    P,
    Parameter,
    Space,
    optimal,
)
from exact.capacities import LinearVacuous
from exact.decisions import CRITERIA
from exact.parametric import ParametricPrevision, where_optimal
from exact.parametric.displays import as_text
from tests.support import checked, random_assessment, random_event, random_gamble, random_space

GAME = Space(["win", "draw", "loss"])
WIN, DRAW, LOSS = GAME.singletons()
EPS = Parameter("eps", between=(0, 1))
T = Parameter("t", between=(-1, "3/2"))


def random_family(rng, space):
    moving = [
        E(rng.choice([random_gamble(rng, space), random_event(rng, space)]))
        >= Fraction(rng.randint(-2, 1), 3) + T * rng.choice([-1, 1, "1/2", "-1/3"])
        for _ in range(rng.randint(1, 3))
    ]
    fixed = [random_assessment(rng, space, True) for _ in range(rng.randint(0, 2))]
    return ParametricPrevision(space, [*moving, *fixed])


def values_for(rng, *answers):
    """The ends, some random values, and each breakpoint with its near neighbours."""
    marks = {Fraction(x.p, x.q) for answer in answers for x in answer.atoms(sympy.Rational)}
    sets = [x for answer in answers for x in answer.atoms(sympy.Interval)]
    marks |= {
        Fraction(str(end.evalf(20))) for x in sets for end in x.args[:2] if not end.is_Rational
    }
    near = {x + Fraction(k, 10**9) for x in marks for k in (-1, 0, 1)}
    chance = {Fraction(rng.randint(-12, 18), 12) for _ in range(4)}
    return [x for x in {*T.range, *near, *chance} if T.range[0] <= x <= T.range[1]]


def has(values, value):
    return bool(values.contains(sympy.Rational(value.numerator, value.denominator)))


def is_answered(model, given, rule):
    return model.avoids_partial_loss() and (rule == "natural" or model.upper(given) > 0)


@pytest.mark.parametrize("seed", range(40))
def test_loss_and_coherence(seed):
    rng = random.Random(seed)
    family = random_family(rng, random_space(rng))
    sets = (
        family.where_avoids_sure_loss(),
        family.where_avoids_partial_loss(),
        family.where_coherent(),
    )
    for verdict in family.avoids_sure_loss(), family.avoids_partial_loss(), family.is_coherent():
        checked(verdict)
    for value in values_for(rng, *sets):
        model = family.at(value)
        verdicts = model.avoids_sure_loss(), model.avoids_partial_loss(), model.is_coherent()
        assert [has(x, value) for x in sets] == list(map(bool, verdicts))


@pytest.mark.parametrize("seed", range(70))
def test_previsions(seed):
    rng = random.Random(seed)
    family = random_family(rng, space := random_space(rng))
    gamble = random_gamble(rng, space, 5) + T * random_gamble(rng, space) * int(seed % 3 == 0)
    given, rule = random_event(rng, space), rng.choice(["natural", "regular"])
    side = rng.choice(["lower", "upper"])
    try:
        formula = getattr(family, side)(gamble, given, rule)
    except (LossError, InputError):
        formula = sympy.nan
    else:
        checked(getattr(family, f"certify_{side}")(gamble, given, rule))
    assert not formula.has(sympy.Float)
    for value in values_for(rng, formula):
        model, found = family.at(value), formula.subs(T, value)
        if is_answered(model, given, rule):
            assert found == getattr(model, side)(gamble.at(value), given, rule)
        else:
            assert found is sympy.nan


@pytest.mark.parametrize("seed", range(24))
def test_where_options_are_optimal(seed):
    rng = random.Random(seed)
    space = random_space(rng)
    while not (family := random_family(rng, space)).where_avoids_partial_loss():
        pass
    model, consistent = family, family.where_avoids_partial_loss()
    if seed % 3 == 1:
        model = family.at(next(x for x in values_for(rng, consistent) if has(consistent, x)))
        model = rng.choice([model, CredalSet.from_vertices(space, model.credal_set().vertices())])
    slopes = [random_gamble(rng, space) * min(seed % 3, 1) for _ in range(4)]
    options = [random_gamble(rng, space, 4) + T * slope for slope in slopes]
    given = rng.choice([None, random_event(rng, space)])
    for criterion in CRITERIA:
        sets = where_optimal(model, options, criterion, given)
        for value in values_for(rng, *sets.values()):
            fixed, kept = model.at(value) if model is family else model, []
            if fixed.avoids_partial_loss():
                kept = optimal(fixed, [f.at(value) for f in options], criterion, given)
            assert [k for k, x in sets.items() if has(x, value)] == kept


@pytest.mark.parametrize("rule", ["natural", "regular"])
@pytest.mark.parametrize("seed", range(3))
def test_one_member_serves_many_cells(seed, rule):
    """As the bounds loosen, a conditional one turns vacuous, and many members attain it."""
    rng, space = random.Random(seed), Space(range(8))
    gambles = [space.gamble([rng.randint(-9, 9) for _ in space]) for _ in range(13)]
    bounds = [E(f) >= (1 - EPS) * sum(f) / 8 + EPS * min(f) for f in gambles[1:]]
    family, given = ParametricPrevision(space, bounds), space.event(range(5))
    certificate = family.certify_lower(gambles[0], given, rule)
    checked(certificate)
    (symbol,) = certificate.value.free_symbols
    for value in (Fraction(k, 20) for k in range(21)):
        expected = family.at(value).lower(gambles[0], given, rule)
        assert certificate.value.subs(symbol, sympy.Rational(value)) == expected


def test_coherence_is_certified_when_that_is_asked(monkeypatch):
    family = ParametricPrevision(GAME, [P(WIN) >= EPS / 2, P(LOSS) >= "1/4"])
    with monkeypatch.context() as patch:
        patch.setattr(type(family.engine), "_claim", None)
        verdict = family.is_coherent()
    assert verdict
    checked(verdict)
    copy = pickle.loads(pickle.dumps(verdict))
    assert copy == verdict and type(copy.certificate.claim) is dict
    assert copy.certificate.to_json() == verdict.certificate.to_json()


def test_the_lake_district_thresholds():
    """improb's decision tree, in normal form: the forecast is worth 29/50, and at most 79/50."""
    space = Space(["rR", "rS", "sR", "sS"])
    least = ["189/500", "81/500", "9/125", "36/125"]
    model = LowerPrevision(space, [P(x) >= p for x, p in zip(space.singletons(), least)])
    cost = Parameter("cost", between=(0, 2))
    plans = [[10, 15, 10, 15], [10, 15, 5, 20], [5, 20, 10, 15], [5, 20, 5, 20]]
    options = [*([x - cost for x in plan] for plan in plans), plans[0], plans[3]]
    maximin, maximal = (where_optimal(model, options, x) for x in ("gamma-maximin", "maximality"))
    assert maximin[1] == sympy.Interval(0, sympy.Rational(29, 50))
    assert maximin[4] == maximal[4] == sympy.Interval(sympy.Rational(29, 50), 2)
    assert maximal[1] == sympy.Interval(0, sympy.Rational(79, 50))


def test_an_irrational_threshold():
    """The conditional lower probability is eps / (eps + 1/2), and the rival is worth 1 - eps."""
    model = ParametricPrevision(GAME, [P(WIN) == EPS / 2, P(LOSS) == "1/4"])
    sets = where_optimal(model, [WIN, 1 - EPS], "gamma-maximin", given=~DRAW)
    assert sets[0].inf == Fraction(1, 2) == sets[1].sup
    sets = where_optimal(model, [WIN, 1 - 2 * EPS], "e-admissibility", given=~DRAW)
    root = (sympy.sqrt(5) - 1) / 4
    assert sets == {0: sympy.Interval(root, 1), 1: sympy.Interval(0, root)}


def test_a_conditional_bound_jumps():
    model = ParametricPrevision(GAME, [P(WIN) >= EPS / 2, P(WIN) >= P(LOSS)])
    natural, regular = (model.lower(WIN, ~DRAW, rule) for rule in ("natural", "regular"))
    assert [natural.subs(EPS, x) for x in (0, Fraction(1, 10**40))] == [0, Fraction(1, 2)]
    assert regular.subs(EPS, 0) == Fraction(1, 2)


def test_unconditional_pieces_are_certified():
    model = ParametricPrevision(GAME, [P(WIN) >= 2 * EPS - "1/2", P(LOSS) >= "1/4"])
    formula = checked(model.certify_lower(WIN)).value
    values = [formula.subs(EPS, Fraction(k, 16)) for k in (0, 4, 7, 10, 11)]
    assert values == [0, 0, Fraction(3, 8), Fraction(3, 4), sympy.nan]


@pytest.mark.parametrize("name", "eps E S N I Q O lambda beta gamma pi re max Symbol ε x _".split())
def test_text_reads_back_under_any_name(name):
    p = Parameter(name, between=(0, 1))
    model = ParametricPrevision(GAME, [P(WIN) >= 2 * p - "1/2", P(LOSS).between("1/8", "1/4")])
    for answer in model.lower(WIN, ~DRAW), model.where_coherent():
        assert sympy.sympify(as_text(answer)) == answer


def test_numbers_of_5000_digits():
    tiny = Fraction(1, 10**5000 + 1)
    model = ParametricPrevision(GAME, [P(WIN) >= EPS - tiny, P(LOSS).between(tiny, "1/2")])
    formula = model.lower(WIN, ~DRAW)
    assert formula.subs(EPS, 2 * tiny) == model.at(2 * tiny).lower(WIN, ~DRAW)
    assert len(as_text(formula)) > 10_000


@pytest.mark.parametrize("seed", range(20))
def test_a_formula_is_as_sympy_would_build_it(seed):
    rng = random.Random(seed)
    bounds = [P(x) >= Fraction(rng.randint(0, 3), 9) * (1 - EPS) for x in GAME.singletons()]
    gamble = random_gamble(rng, GAME) + EPS * random_gamble(rng, GAME)
    formula = ParametricPrevision(GAME, bounds, EPS).lower(gamble, ~DRAW)
    for part in sympy.preorder_traversal(formula):
        assert not part.args or part.func(*part.args) == part


def test_a_plain_bound_joins_one_with_a_parameter():
    both = ((P(WIN) <= "1/2") & (P(WIN) >= EPS)).named("both")
    assert str(both) == "both: P(win) <= 1/2 and P(win) >= eps"
    assert ParametricPrevision(GAME, both).where_avoids_sure_loss().sup == Fraction(1, 2)


def test_ways_to_write_one_model():
    forms = [
        [P(WIN).between(EPS, 2 * EPS)],
        [EPS <= P(WIN), P(WIN) - 2 * EPS <= 0],  # noqa: SIM300
        [(P(WIN) - EPS).between(0, EPS)],
        [E(-WIN) <= -EPS, 2 * EPS >= P(WIN)],  # noqa: SIM300
    ]
    models = [ParametricPrevision(GAME, form) for form in forms]
    assert len(set(models)) == 1 and models[0].upper(WIN).subs(EPS, "1/3") == Fraction(2, 3)
    assert pickle.loads(pickle.dumps(models[0])) == models[0]


@pytest.mark.parametrize(
    ("mistake", "words"),
    [
        (lambda: P(WIN) >= 1 / (1 + EPS), "eps is in a divisor"),
        (lambda: P(WIN) >= EPS ** "1/2", "fractional power"),
        (lambda: P(WIN) >= EPS**21, "degree"),
        (lambda: EPS * P(WIN) * P(LOSS), "linear"),
        (lambda: EPS * P(WIN, ~DRAW) >= P(LOSS), "different conditions"),
        (lambda: P(WIN) >= EPS + Parameter("eps", (0, 2)), "two ranges"),
        (lambda: sum(Parameter(f"p{k}", (0, 1)) for k in range(21)), "limit of 20"),
        (lambda: ParametricPrevision(GAME, [P(WIN) >= EPS * T]).at(0), "a value for each"),
        (lambda: ParametricPrevision(GAME, [P(WIN) >= EPS * T]).at({T: 0}), "eps has no value"),
        (lambda: ParametricPrevision(GAME, [P(WIN) >= EPS]).at({"esp": 0}), "mean 'eps'"),
        (lambda: ParametricPrevision(GAME, [P(WIN) >= EPS]).lower_probability(), "model.at"),
        (lambda: ParametricPrevision(Space(["a", "b"]), [P(WIN) >= EPS]), "space|outcomes"),
        (lambda: P(WIN) > EPS, "uses >="),
        (lambda: EPS <= P(WIN) <= 1, "between"),
        (lambda: Parameter("a b", (0, 1)), "one word"),
        (lambda: Parameter("a", (1, 0)), "no value of a"),
        (lambda: ParametricPrevision(GAME, [P(WIN) >= EPS]).at(2), "lies between 0 and 1"),
        (lambda: ParametricPrevision(GAME, [P(WIN) >= 0]), "no parameter"),
        (lambda: optimal(LowerPrevision(GAME), [[EPS, 0, 0]]), "where_optimal"),
        (lambda: optimal(ParametricPrevision(GAME, [], EPS), [WIN]), "where_optimal"),
    ],
)
def test_bad_input(mistake, words):
    with pytest.raises(InputError, match=words):
        mistake()


def test_loss_at_every_value():
    with pytest.raises(LossError, match="every value of eps") as caught:
        ParametricPrevision(GAME, [P(WIN) >= 2 + EPS]).lower(WIN)
    checked(caught.value)


def test_payoffs_under_other_kinds_of_model():
    coin = Space(["H", "T"])
    differ = (coin**2).event([("H", "T"), ("T", "H")])
    settings = [
        (Exchangeable(coin, 4), differ, None, "2/3"),
        (Lexicographic(GAME, [[0, 1, 0], [1, 0, 2]]), WIN, ~DRAW, "1/3"),
        (LinearVacuous(GAME, ["1/2", "1/4", "1/4"], "1/5"), WIN, None, "3/5"),
    ]
    for model, event, given, upper in settings:
        sets = where_optimal(model, [event, EPS], "e-admissibility", given)
        assert sets[0] == sympy.Interval(0, sympy.Rational(upper))


def test_verdicts_are_about_every_value():
    a, b, c = Space(["a", "b", "c"]).singletons()
    eps = Parameter("eps", between=(0, 1))
    sound = ParametricPrevision(a.space, [P(a) >= eps / 2, P(b) >= "1/4"])
    for verdict in sound.avoids_sure_loss(), sound.avoids_partial_loss(), sound.is_coherent():
        assert checked(verdict) and verdict.witness == sympy.Interval(0, 1)
    # Each of these two bounds tightens the other, unless they are equal.
    loose = ParametricPrevision(a.space, [P(a) >= eps, P(~a) <= "3/4"])
    assert not checked(loose.is_coherent())
    assert loose.is_coherent().witness == sympy.FiniteSet(sympy.Rational(1, 4))
    both = [P(a, ~c) >= "3/5", P(b, ~c) >= "3/5", P(c) <= eps]
    assert not checked(ParametricPrevision(a.space, both).avoids_sure_loss())
    assert not checked(ParametricPrevision(a.space, both).avoids_partial_loss())
    assert sound.interval(a) == (eps.symbol / 2, sympy.Rational(3, 4))
    assert sound.certify_lower(a, given=a.space.everything()) == sound.certify_lower(a)
    assert checked(sound.certify_lower(a, given=~c)).value == eps.symbol / 2


@pytest.mark.parametrize("seed", range(8))
def test_exchangeable_formulas_against_each_member(seed):
    rng, coin, eps = random.Random(seed), Space(["H", "T"]), Parameter("eps", between=(0, 1))
    two = coin**2
    first, gamble = two.where(X1="H"), two.gamble([rng.randint(-2, 2) for _ in two])
    start = Exchangeable(coin, 4, [P(two.where(X2="H"), first) >= Fraction(seed % 3, 4)])
    model = ParametricPrevision(start, [P(first).between(eps - Fraction(seed % 2, 2), eps)])
    for rule in "natural", "regular":
        formula = model.lower(gamble, ~first, rule)
        for value in (Fraction(k, 8) for k in range(8)):
            assert formula.subs(eps, value) == model.at(value).lower(gamble, ~first, rule)


def test_counts_and_sequences_meet_in_one_formula():
    coin, eps = Space(["H", "T"]), Parameter("eps", between=(0, 1))
    model = ParametricPrevision(Exchangeable(coin, 4), [P(coin.event("H")) >= eps])
    heads, second = coin.counts(3).event([(3, 0), (2, 1)]), (coin**2).where(X2="H")
    for gamble, given in (heads, second), (second, heads):
        (formula,) = model.lower_each([gamble], given)
        for value in (Fraction(k, 8) for k in range(9)):
            assert formula.subs(eps, value) == model.at(value).lower(gamble, given)
