"""What the common operations mean, on every kind of model."""

import inspect
import pickle
import random
from fractions import Fraction

import pytest

import exact
from exact import InputError, Model
from tests.support import checked, random_gamble
from tests.test_public_names import MODELS, Samples

DERIVED = {
    "given an event": lambda s: s.model.condition(~s.first).condition(~s.first),
    "mapped": lambda s: s.model.image(str.upper),
    "gambles given an event": lambda s: MODELS["desirable gambles"](s).condition(~s.first),
    "marginal of a product": lambda s: exact.independent_natural_extension(
        x=s.model, y=s.model
    ).marginal("y"),
    "exchangeable, given an event": lambda s: MODELS["exchangeable"](s).condition(
        (s.space**2).where(X2="w0")
    ),
    "prior list": lambda s: MODELS["extended list"](s).priors,
    "2-monotone": lambda s: exact.TwoMonotone(s.model.lower_probability()),
}
EVERY = {name: make for name, make in (MODELS | DERIVED).items() if name != "parametric"}
COMMON = [name for name, _ in inspect.getmembers(Model, inspect.isfunction) if name[0] != "_"]
VERDICTS = "avoids_sure_loss", "avoids_partial_loss", "is_coherent"


@pytest.fixture(params=EVERY)
def model(request):
    return EVERY[request.param](Samples(3))


def gambles(model, count=3):
    rng = random.Random(1)
    return [random_gamble(rng, model.space, 4) for _ in range(count)]


def likely_event(model):
    """All outcomes but the least likely one; or those whose signs cannot cancel."""
    if model.domain.is_signed:
        return model.latent
    singletons = model.space.singletons()
    return ~min(reversed(singletons), key=lambda event: abs(model.upper(event)))


def test_the_common_operations_have_one_signature(model):
    for name in COMMON:
        ours, base = (inspect.signature(getattr(x, name)).parameters for x in (type(model), Model))
        shared = list(ours.values())[: len(base)]
        assert [(x.name, x.kind, x.default) for x in shared] == [
            (x.name, x.kind, x.default) for x in base.values()
        ], name
        assert all(x.default is not x.empty for x in list(ours.values())[len(base) :]), name


def test_the_definition_makes_an_equal_model(model):
    kind, fields = model.definition()
    assert kind
    if kind != "conditioned":  # which a set of gambles shares with every other model
        assert type(model)(**fields) == model
        assert hash(type(model)(**fields)) == hash(model)


def test_no_engine_is_pickled(model):
    model.lower(gambles(model)[0])
    assert not {"engine", "domain"} & vars(pickle.loads(pickle.dumps(model))).keys()


def test_all_ways_to_ask_for_a_bound_agree(model):
    asked = gambles(model)
    for given in None, likely_event(model):
        lows = [model.lower(f, given) for f in asked]
        highs = [model.upper(f, given) for f in asked]
        assert model.lower_each(asked, given) == lows
        assert model.upper_each(asked, given) == highs
        assert [-model.lower(-f, given) for f in asked] == highs
        assert [tuple(model.interval(f, given)) for f in asked] == list(zip(lows, highs))
        assert checked(model.certify_lower(asked[0], given)).value == lows[0]
        assert checked(model.certify_upper(asked[0], given)).value == highs[0]
        low, high = model.bracket_lower(asked[0], "1/100", given)
        assert low <= lows[0] <= high <= low + Fraction(1, 100)


def test_bounds_are_superadditive_and_homogeneous(model):
    f, g, _ = gambles(model)
    assert model.lower(f + g) >= model.lower(f) + model.lower(g)
    assert model.lower(3 * f) == 3 * model.lower(f)


def test_the_verdicts_have_certificates(model):
    for name in VERDICTS:
        assert checked(getattr(model, name)())


@pytest.mark.parametrize("rule", [None, "natural", "regular"])
def test_to_condition_is_to_ask_given_the_event(model, rule):
    event = likely_event(model)
    conditioned = model.condition(event, rule)
    for f in gambles(model):
        # One extended probability conditions to signed masses, which need not be a model.
        found = conditioned.lower(f) if isinstance(conditioned, Model) else conditioned(f)
        assert found == model.lower(f, event, rule)


def test_an_image_values_a_gamble_as_the_model_does_its_composition(model):
    first = model.space.outcome(0)
    image = model.image(lambda outcome: outcome == first, [False, True])
    composed = model.space.gamble(lambda outcome: 5 if outcome == first else -1)
    assert image.interval([-1, 5]) == model.interval(composed)
    assert checked(image.certify_lower([-1, 5])).value == model.lower(composed)


def test_a_credal_set_has_the_unconditional_bounds(model):
    if model.has_credal_set:
        assert model.credal_set().lower_each(gambles(model)) == model.lower_each(gambles(model))


def test_what_a_model_lacks_is_an_input_error(model):
    event = likely_event(model)
    for ask in (
        model.credal_set,
        lambda: model.marginal("x"),
        lambda: model.marginal(1),
        lambda: model.observe(model.space.outcome(1)),
        lambda: model.lower_variance(event),
        lambda: model.image(str).observe(str(model.space.outcome(1))),
        lambda: model.lower(event, event, "dempster"),
    ):
        try:
            assert ask() is not None
        except InputError as error:
            assert len(str(error).split()) > 3


def test_a_marginal_of_any_joint_model_is_its_factor():
    coin = exact.ProbabilityIntervals(exact.Space(["H", "T"]), {"H": "2/5"}, {"H": "1/2"})
    for product in (
        exact.unknown_dependence,
        exact.independent_natural_extension,
        exact.strong_product,
        exact.marginal_extension,
    ):
        joint = product(x=coin, y=coin)
        assert joint.marginal("y").credal_set() == coin.credal_set()
        assert joint.marginal(1).interval({("H",): 1}) == coin.interval({"H": 1})


def test_a_marginal_keeps_what_is_said_given_an_event_of_probability_zero():
    space = exact.Space.product(x=["a", "b", "c"], y=[0, 1])
    a, b = space.where(x="a"), space.where(x="b")
    model = exact.LowerPrevision(space, [exact.P(a) == 1, exact.P(b, ~a) >= "1/3"])
    assert model.marginal("x").lower({"b": 1}, given=["b", "c"]) == Fraction(1, 3)


def test_an_extended_credal_set_conditions_member_by_member():
    members = [["-1/4", "-1/4", "1/2"], ["-1/8", "-3/8", "1/2"]]
    two = exact.ExtendedCredalSet.from_masses(exact.Space(["a", "b", "c"]), members)
    assert two.condition(["a", "b"]).interval([1, 0, 0]) == (Fraction(1, 4), Fraction(1, 2))
    with pytest.raises(InputError, match="both events at once"):
        two.condition(["a", "b"]).lower([1, 0, 0], given=["a"])


def test_observations_may_come_one_by_one_or_together():
    coin = exact.Space(["H", "T"])
    urn = exact.Exchangeable.from_counts(coin.counts(5).mass_function({(3, 2): 1}))
    for model in (
        urn.observe("H", "T"),
        urn.observe(["H", "T"]),
        urn.observe({"H": 1}, "T", rule="regular"),
        urn.observe(["H", "T"], "regular"),
        urn.observe("H").observe("T"),
    ):
        assert model.lower({"H": 1}) == Fraction(2, 3)


def test_the_imprecise_dirichlet_model_has_one_default_rule():
    coin = exact.Space(["H", "T"])
    prior, pairs = exact.ImpreciseDirichlet(coin, 2), coin**2
    first, second = pairs.where(X1="H"), pairs.where(X2="H")
    expected = Fraction(1, 3), 1  # Walley's n/(N + s) and (n + s)/(N + s)
    assert prior.observe(["H"]).interval({"H": 1}) == expected
    assert prior.interval(second, given=first) == expected
    assert prior.condition(first).interval(second) == expected
    assert prior.marginal(2).interval(second, given=first) == expected
    assert prior.marginal(2).observe("H").interval({"H": 1}) == expected
    assert prior.interval(second, given=first, rule="natural") == (0, 1)


def test_an_exchangeable_model_given_an_event_aligns_each_gamble_with_it():
    coin = exact.Space(["H", "T"])
    urn = exact.Exchangeable.from_counts(coin.counts(5).mass_function({(3, 2): 1}))
    given = urn.condition((coin**2).where(X2="H"))
    asked = [coin.event("H"), (coin**2).where(X2="H"), (coin**3).where(X1="H", X3="H")]
    assert given.lower_each(asked) == [Fraction(1, 2), 1, Fraction(1, 6)]
    assert [checked(given.certify_lower(f)).value for f in asked] == given.lower_each(asked)
    assert given.lower(asked[0], given=(coin**3).where(X3="T")) == Fraction(2, 3)


def test_an_image_may_be_under_a_gamble_in_text():
    space = exact.Space(["a", "b", "c"])
    for kind in exact.LowerPrevision, exact.CredalSet:
        assert kind(space, ["P(a) >= 1/4"]).image("2*a - b").lower({2: 1}) == Fraction(1, 4)
