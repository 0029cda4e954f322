"""Input that Python would quietly read otherwise than it was meant, and input that is no use."""

import pickle
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from functools import cached_property
from itertools import count
from threading import Barrier

import numpy
import pytest

from exact import (
    Certificate,
    CredalSet,
    DesirableGambles,
    InputError,
    Lexicographic,
    LowerPrevision,
    P,
    RegularGambles,
    Space,
)
from exact.core.immutable import Immutable
from exact.previsions.sequences import LazySequence

GAME = Space(["win", "draw", "loss"])
WIN, DRAW, LOSS = GAME.singletons()
BIT = Space([0, 1])
DAY = Space.product(sky=["sun", "rain"], wind=["calm", "gale"])
MODEL = LowerPrevision(GAME, [P(WIN) >= "2/5", P(LOSS) >= "1/5"])
CREDAL = MODEL.credal_set()


class Series:
    """As in pandas: not a mapping, keyed all the same, and iterating over its values."""

    def __init__(self, *items):
        self._items = items

    def keys(self):
        return [key for key, _ in self._items]

    def items(self):
        return iter(self._items)

    def __iter__(self):
        return (value for _, value in self._items)


def test_a_series_is_read_by_its_keys():
    series = Series(("loss", -1), ("win", 3), ("draw", 0))
    assert list(GAME.gamble(series)) == [3, 0, -1]
    assert CREDAL.image(series).lower({3: 1}) == Fraction(2, 5)


def test_a_gamble_is_a_map_and_reverses_by_position():
    assert CREDAL.image(3 * WIN - LOSS).space == Space([3, 0, -1])
    assert list(reversed(Space([2, 1, 0]).gamble([5, 6, 7]))) == [7, 6, 5]


def test_an_interval_holds_the_numbers_between_its_ends():
    interval = MODEL.interval(WIN)
    assert [x in interval for x in ("1/5", "2/5", 0.5, "4/5", 1)] == [0, 1, 1, 1, 0]


def test_a_verdict_equals_its_truth_value():
    verdict = MODEL.avoids_sure_loss()
    assert [verdict == value for value in (True, False)] == [True, False]
    assert len({verdict, pickle.loads(pickle.dumps(verdict))}) == 1
    assert verdict != MODEL.is_coherent()


def test_a_generator_serves_where_a_list_does():
    bet, given, gambles = [3, 0, -1], ["win", "loss"], DesirableGambles.strict(MODEL)
    assert MODEL.interval(iter(bet), iter(given)) == MODEL.interval(bet, given)
    assert MODEL.upper_each([bet, WIN], iter(given)) == MODEL.upper_each([bet, WIN], given)
    assert MODEL.dilates(iter(bet), iter([given, DRAW])) == MODEL.dilates(bet, [given, DRAW])
    assert gambles.classify(iter(bet)) == gambles.classify(bet)
    assert gambles.is_almost_desirable(iter(bet))


def test_truth_values_can_be_outcomes():
    assert Space([True, False]).event([False]).outcomes == (False,)


def test_long_numbers_can_be_outcomes():
    assert len(repr(Space([10**5000, Fraction(1, 10**5000)]))) > 10_000


def test_regular_extension_gives_a_credal_set_whatever_the_event():
    assert MODEL.condition(GAME.everything(), "regular") == CREDAL


def test_the_variables_of_a_space_never_change():
    with pytest.raises(TypeError):
        DAY.variables["sky"] = BIT
    assert pickle.loads(pickle.dumps(DAY)) == DAY


def test_a_lazy_sequence_of_numbers_prints():
    assert repr(LazySequence(lambda k: Fraction(1, k), [2, 3])) == "[1/2, 1/3]"


@pytest.mark.parametrize(
    "attempt",
    [
        lambda: BIT.event(Series((0, 2), (1, 0))),
        lambda: BIT.event([True]),
        lambda: BIT.event(b"\0"),
        lambda: BIT.counts(1).event(BIT.counts(1).mass_function([1, 0])),
        lambda: GAME.gamble(Series(("win", 1), ("win", 2))),
        lambda: GAME.gamble(count()),
        lambda: GAME.gamble(numpy.array(3)),
        lambda: GAME.gamble(10**5000),
        lambda: GAME.event([10**5000]),
        lambda: Space([10**5000] * 2),
        lambda: DAY.variable(10**5000),
        lambda: P(10**5000),
        lambda: LowerPrevision(GAME, [10**5000]),
        lambda: Certificate({"gamble": (BIT**15000).everything()}, {}).to_json(),
        lambda: P(WIN) or P(DRAW),
        lambda: Space.product([["a"], ["b"]]),
        lambda: Space.product({"x": [1]}, x=[2]),
        lambda: Space.product({"\u00e9": [1], "e\u0301": [2]}),
        lambda: DAY.where({"sky": "sun"}, sky="rain"),
        lambda: DAY.where("sun"),
        lambda: DAY.extend([1, 2, 3, 4], {"sky", "wind"}),
        lambda: DAY.subspace(3),
        lambda: CredalSet(DAY).marginal(["sky", "sky"]),
        lambda: CredalSet(DAY).marginal(0),
        lambda: CREDAL.image({1, 2, 3}),
        lambda: CREDAL.image(list),
        lambda: CREDAL.hull([1, 0, 0]),
        lambda: MODEL.lower_each(5),
        lambda: MODEL.dilates(WIN, 5),
        lambda: RegularGambles([WIN]),
        lambda: DesirableGambles.strict(GAME),
        lambda: Lexicographic("ab", [[1, 0]]),
        lambda: Lexicographic(GAME, 5),
    ],
)
def test_what_could_be_misread_is_refused(attempt):
    with pytest.raises(InputError):
        attempt()


def test_threads_fill_the_caches_of_different_objects_side_by_side():
    """If they took turns, those that probe and that enumerate an image could wait for ever."""
    meeting = Barrier(2, timeout=10)

    class Slow(Immutable):
        @cached_property
        def arrival(self):
            return meeting.wait()

    with ThreadPoolExecutor(2) as pool:
        assert sorted(pool.map(lambda slow: slow.arrival, [Slow(), Slow()])) == [0, 1]


def test_near_misses_for_a_gamble_or_an_assessment_name_their_remedy():
    a, b = Space(["a", "b"]).singletons()
    model = LowerPrevision(a.space)
    with pytest.raises(InputError, match=r"space\.constant"):
        model.lower(3)
    with pytest.raises(InputError, match="leave out the P"):
        model.lower(P(a))
    with pytest.raises(InputError, match=r"write E\(f\) >= c"):
        LowerPrevision(a.space, [a - b >= 0])
