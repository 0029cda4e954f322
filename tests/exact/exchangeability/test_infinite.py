"""Infinite lengths: the stored cases, closed forms, and finite lengths as outer bounds."""

import json
import math
import pickle
import random
from fractions import Fraction

import pytest
import sympy

from exact import E, Exchangeable, InputError, LimitError, LossError, P, Space, Undecided
from exact.polynomials import Polynomial, budget
from tests.proofs.alterations import accepted_alterations
from tests.support import bound, cases, checked

COIN, DIE = Space(["H", "T"]), Space(["a", "b", "c"])
HEADS = COIN.event(["H"])
H, T = Polynomial.chances(COIN)
A, B, C = Polynomial.chances(DIE)
IRRATIONAL = {"sqrt(2)/2": sympy.sqrt(2) / 2, "-sqrt(3)/18": -sympy.sqrt(3) / 18}
NANO = Fraction(1, 10**9)


def infinite(*assessments, space=COIN):
    return Exchangeable(space, math.inf, assessments)


def bracketed(model, side, gamble, **options):
    """A certified bracket, after seeing that the plain one meets it."""
    low, high = checked(getattr(model, f"certify_bracket_{side}")(gamble, **options)).claim[
        "between"
    ]
    plain = getattr(model, f"bracket_{side}")(gamble, **options)
    assert 0 <= high - low <= NANO and 0 <= plain.upper - plain.lower <= NANO
    assert max(low, plain.lower) <= min(high, plain.upper)
    return low, high


def exactly(model, side, gamble, **options):
    value = getattr(model, side)(gamble, **options)
    low, high = bracketed(model, side, gamble, **options)
    assert low <= value <= high
    return value


@pytest.mark.parametrize("case", cases("papers", topic="exchangeability"))
def test_stored_cases(case):
    space = Space(case["categories"])

    def gamble(item):
        values = {tuple(key.split(",")): x for key, x in item["gamble"].items()}
        return (space ** item["on"]).gamble(values)

    length = math.inf if case["length"] == "infinite" else case["length"]
    model = Exchangeable(space, length, [E(gamble(x)) >= x["lower"] for x in case["assessments"]])
    for item in case["expect"]:
        if item["query"] == "consistent":
            verdict = model.avoids_sure_loss()
            assert bool(verdict) == item["value"]
            assert "no certificate" in repr(verdict) or checked(verdict) is verdict
        else:
            value = IRRATIONAL.get(item["value"]) or Fraction(item["value"])
            low, high = model.bracket_lower(gamble(item))
            assert model.lower(gamble(item)) == value and low <= value <= high <= low + NANO


def test_an_irrational_bound_has_brackets_and_no_certificate():
    model = infinite(P((COIN**2).event([("H", "H")])) <= "1/2")
    assert exactly(model, "upper", HEADS) == sympy.sqrt(2) / 2
    with pytest.raises(Undecided, match=r"is sqrt\(2\)/2, but it has no certificate"):
        model.certify_upper(HEADS)
    low, high = checked(model.certify_bracket_upper(HEADS, "1e-60")).claim["between"]
    assert 2 * low**2 < 1 < 2 * high**2 and high - low <= Fraction(1, 10**60)


def test_the_sharp_bounds_for_two_moments():
    """With mean m and second moment s, the third lies in [s²/m, s - (m - s)²/(1 - m)]."""
    m, s = Fraction(2, 7), Fraction(1, 9)
    model = infinite(E(H) == m, E(H**2) == s)
    assert bound(model, "lower", H**3) == s * s / m
    assert bound(model, "upper", H**3) == s - (m - s) ** 2 / (1 - m)
    assert checked(model.is_coherent())


@pytest.mark.parametrize("moments", [2, 3, 4, 5])
def test_moments_without_variance_pin_the_chance(moments):
    model = infinite(*(E(H**k) == Fraction(1, 3**k) for k in range(1, moments + 1)))
    assert checked(model.avoids_sure_loss())
    assert model.interval(H**6 + T) == (Fraction(1, 729) + Fraction(2, 3),) * 2
    assert model.observe(["H", "H"]).lower(HEADS) == Fraction(1, 3)


def test_only_the_roots_of_a_nowhere_positive_gain_carry_weight():
    roots = (2 * H**2 - 1) ** 2 * (3 * H - 1) ** 2
    assert infinite(E(roots) <= 0).interval(H) == (Fraction(1, 3), sympy.sqrt(2) / 2)
    assert infinite(E(roots) <= 0, E(H) <= "1/2").upper(H) == Fraction(1, 2)
    assert infinite(E((2 * H**2 - 1) ** 4) <= 0).lower(H) == sympy.sqrt(2) / 2
    twins = infinite(E((8 * H * T - 1) ** 2) <= 0)
    assert twins.lower(H) == Fraction(1, 2) - sympy.sqrt(2) / 4
    apart = infinite(E((2 * H**2 - 1) ** 2 * (3 * H**2 - 1) ** 2) <= 0)
    assert apart.interval(H) == (sympy.sqrt(3) / 3, sympy.sqrt(2) / 2)
    with pytest.raises(Undecided, match="no certificate"):
        apart.certify_bracket_lower(H)


def test_a_loss_too_small_for_any_short_sequence():
    for excess in Fraction(1, 100), Fraction(1, 10**30):
        model = infinite(E(H**2 * (1 - H**2)) >= Fraction(1, 4) + excess)
        assert not checked(model.avoids_sure_loss())
        assert not checked(infinite(E(H * T) >= Fraction(1, 4) + excess).avoids_sure_loss())
        with pytest.raises(LossError):
            model.lower(HEADS)
    assert checked(infinite(E(H**2 * (1 - H**2)) >= Fraction(1, 4) - excess).avoids_sure_loss())
    assert not checked(infinite(P(HEADS) >= "3/5", P(~HEADS) >= "3/5").is_coherent())


@pytest.mark.parametrize("seed", range(18))
def test_random_models_lie_between_a_member_and_a_finite_length(seed):
    rng = random.Random(seed)
    space = DIE if seed % 3 == 2 else COIN
    counts, weights = space.counts(rng.randint(2, 4)), [rng.randint(1, 9) for _ in space]
    theta = [Fraction(x, sum(weights)) for x in weights]
    f, *gambles = (
        Polynomial(counts.gamble([rng.randint(-9, 9) for _ in counts])) for _ in range(4)
    )
    bounds = [E(g) >= Fraction(math.floor(4 * g(theta)) - 1, 4) for g in gambles]
    model, finite = infinite(*bounds, space=space), Exchangeable(space, 12, bounds)
    if seed % 2:
        model, finite = (x.observe([space.outcome(0)], "regular") for x in (model, finite))
    low, high = bracketed(model, "lower", f)
    assert finite.lower(f) <= high and low <= f(theta)
    if space == COIN:
        assert low <= model.lower(f) <= high


def test_three_categories_are_exact_where_that_is_verified():
    assert bound(infinite(space=DIE), "upper", A * B * C) == Fraction(1, 27)
    model = infinite(E(A * A) <= "1/2", space=DIE)
    assert exactly(model, "upper", A) == sympy.sqrt(2) / 2
    uniform = infinite(E(A) == "1/3", E(B) == "1/3", space=DIE)
    assert bound(uniform, "lower", A * A + B * B + C * C) == Fraction(1, 3)
    assert (
        exactly(infinite(E(A * A + B * B) <= "1/4", space=DIE), "upper", A + B) == sympy.sqrt(2) / 2
    )
    assert infinite(E(A * B * C) >= "1/27", space=DIE).interval(A * A) == (Fraction(1, 9),) * 2


@pytest.mark.parametrize("faces", [4, 6, 12])
def test_a_loaded_die(faces):
    """Two throws differ most often if the other faces share what is left evenly."""
    die = Space(range(faces))
    model = infinite(P(die.event([0])) >= "1/3", space=die)
    differ = (die**2).event(lambda z: z[0] != z[1])
    assert bound(model, "upper", differ) == 1 - Fraction(1, 9) - Fraction(4, 9 * (faces - 1))
    assert exactly(model, "upper", differ) < bound(infinite(space=die), "upper", differ)


def test_prediction():
    model = infinite(P(HEADS).between("1/3", "1/2"))
    # By Jensen's inequality a head never lowers the chance of the next.
    assert bound(model.observe(["H"]), "lower", HEADS) == Fraction(1, 3)
    second = (COIN**2).event(lambda z: z[1] == "H")
    assert bound(model, "lower", second, HEADS) == model.lower(H, HEADS) == Fraction(1, 3)
    assert model.lower(HEADS, HEADS) == 1
    for rule in "natural", "regular":  # the ends are limits that no mixture attains
        surprised = model.observe(["H", "T"], rule)
        assert (exactly(surprised, "lower", HEADS), exactly(surprised, "upper", HEADS)) == (0, 1)
    never = infinite(P(HEADS) == 0)
    assert never.observe(["H"]).upper(H * T) == Fraction(1, 4)
    with pytest.raises(InputError, match="upper probability zero"):
        never.observe(["H"], "regular").lower(HEADS)


def test_conditional_assessments():
    two = COIN**2
    first, second = (two.event(lambda z, k=k: z[k] == "H") for k in (0, 1))
    model = infinite(P(second, given=first) <= "1/2")
    assert bound(model, "upper", HEADS) == Fraction(1, 2) and checked(model.avoids_partial_loss())
    clash = infinite(P(second, given=first) <= "2/5", P(second, given=first) >= "3/5")
    assert checked(clash.avoids_sure_loss())
    with pytest.raises(Undecided, match="partial loss"):
        clash.lower(HEADS)


def test_incoherence_names_the_exact_price():
    verdict = checked(infinite(E(H * H) <= "1/2", E(H) <= "3/4").is_coherent())
    assert not verdict and [x.price for x in verdict.witness] == [sympy.sqrt(2) / 2]
    assert "tightens to sqrt(2)/2" in repr(verdict)


@pytest.mark.parametrize("draws", [1, 2, 7, 10**6])
def test_frequencies_close_in_on_the_chances(draws):
    frequencies = infinite(P(HEADS) == "1/2").frequencies(draws)
    assert (
        frequencies.gap_lower(H**2) == Fraction(1, 4 * draws) and frequencies.gap_upper(H**2) == 0
    )
    if draws < 10:
        assert frequencies.upper(H**2 * T) == frequencies.upper(lambda x: x[0] ** 2 * x[1])


def test_running_out_of_time_leaves_a_bracket(monkeypatch):
    model = infinite(E(H * H) <= "1/2")
    model.lower(H)
    monkeypatch.setattr(budget, "SECONDS", -1)
    with pytest.raises(Undecided) as caught:
        model.upper(H)
    assert caught.value.bracket[0] <= sympy.sqrt(2) / 2 <= caught.value.bracket[1]


def test_altered_certificates_fail_or_stay_true():
    model = infinite(E(H * H) <= "1/2")
    for altered in accepted_alterations(model.certify_bracket_upper(HEADS, "1/10")):
        claim = altered["claim"]
        assert claim["kind"] == "upper bracket"
        (item,), ends = claim["assessments"], map(Fraction, claim["between"])
        gamble, query = (
            (COIN.counts(n) if kind == "counts" else COIN**n).gamble(x["gamble"])
            for x in (item, claim)
            for kind, n in [x["on"]]
        )
        assert next(ends) <= infinite(E(gamble) <= item["upper"]).upper(query) <= next(ends)
    loss = infinite(E(H * T) >= "3/10").avoids_sure_loss().certificate
    assert all("avoids" not in json.dumps(altered) for altered in accepted_alterations(loss))


def test_models_pickle_after_use():
    model = infinite(E(H**2 * (1 - H**2)) >= "1/4")
    value = model.lower(H)
    copy, verdict = pickle.loads(pickle.dumps((model, model.avoids_sure_loss())))
    assert copy == model and copy.lower(H) == value and verdict


def test_bad_input():
    with pytest.raises(LimitError, match="degree 5000"):
        infinite().lower(COIN.counts(5000).event([(1, 4999)]))
    with pytest.raises(LimitError, match="degree 400"):
        infinite(E(H**400) >= 0)
    for attempt in (
        lambda: infinite().bracket_lower(HEADS, 0),
        lambda: infinite().lower(A),
        lambda: infinite().count_distribution(),
        lambda: infinite().frequencies(0),
        lambda: Exchangeable(COIN, 5).frequencies(2).gap_lower(H),
    ):
        with pytest.raises(InputError):
            attempt()
