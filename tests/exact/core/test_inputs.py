"""Arrays, masks, series and data frames, wherever a list is taken."""

from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

from exact import InputError, LimitError, Space, rounded
from exact.core.inputs import named_rows, rows_in
from polyhedra.arrays import matrices

GAME = Space(["win", "draw", "loss"])
DIGITS = Space([0, 1, 2])
GRID = Space.product(x=["a", "b"], y=["c", "d", "e"])


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        (np.float32([0.1, 0.5, 2]), ["1/10", "1/2", 2]),
        (np.array([True, False, True]), [1, 0, 1]),
        ([True, np.False_, 3], [1, 0, 3]),
        (pd.Series(np.float32([0.1, 2]), ["loss", "win"]), [2, 0, "1/10"]),
        (pd.Series([3, 2, 1]), [3, 2, 1]),
        (pd.DataFrame({"loss": [1], "win": [3], "draw": [2]}), [3, 2, 1]),
        ("draw", [0, 1, 0]),
    ],
)
def test_gambles(values, expected):
    assert list(GAME.gamble(values)) == list(map(Fraction, expected))


@pytest.mark.parametrize(
    ("space", "event", "outcomes"),
    [
        (GAME, np.array([3, 0, -1]) >= 0, ("win", "draw")),
        (GAME, [0, 1, 1], ("draw", "loss")),
        (GAME, {"loss": True, "win": False}, ("loss",)),
        (GAME, pd.Series([True, False, False], ["loss", "win", "draw"]), ("loss",)),
        (GAME, pd.Series(["loss", "win"], [7, 3]), ("win", "loss")),
        (GAME, np.array(["loss"]), ("loss",)),
        (DIGITS, [False, True, True], (1, 2)),
        (DIGITS, np.array([0, 1]), (0, 1)),
        (Space([False, True]), [True], (True,)),
        (GRID, np.array([[0, 0, 1], [1, 0, 0]]) > 0, (("a", "e"), ("b", "c"))),
        (GRID, ("b", "d"), (("b", "d"),)),
    ],
)
def test_events(space, event, outcomes):
    assert space.event(event).outcomes == outcomes


@pytest.mark.parametrize(
    ("attempt", "words"),
    [
        (lambda: DIGITS.event([0, 1, 1]), "looks like a mask"),
        (lambda: DIGITS.event(np.array([1.0, 0.0, 0.0])), "looks like a mask"),
        (lambda: DIGITS.event(pd.Series([0, 1, 1])), "looks like a mask"),
        (lambda: Space([1, 2, 3]).event((1, 1, 1)), "looks like a mask"),
        (lambda: Space([False, True]).event(np.array([False, True])), "looks like a mask"),
        (lambda: GAME.event([True, False]), "a mask has 3 entries"),
        (lambda: GAME.event({"win": 0.5, "draw": 0}), "unclear"),
        (lambda: GAME.gamble(np.ma.masked_less([1, 2, 3], 2)), "masked"),
        (lambda: GAME.gamble(pd.Series([1, 2, 3], [2, 0, 1])), "unknown outcome 2"),
        (lambda: Space([1, 2, 3]).gamble(pd.Series([5, 6, 7])), "unknown outcome 0"),
        (lambda: rows_in(GAME, pd.DataFrame({"win": [1], "draw": [0]}), ""), "outcome 'loss'"),
        (lambda: rows_in(GAME, {"win": [1], "draw": [0], "loss": [0]}, ""), "values"),
        (lambda: matrices([{1, 2}]), "no order"),
        (lambda: matrices([{"x": 1}, {"y": 1}]), "expected the columns"),
    ],
)
def test_what_has_two_readings_is_refused(attempt, words):
    with pytest.raises(InputError, match=words):
        attempt()


def test_frames_are_read_by_their_labels():
    frame = pd.DataFrame({"loss": [3, 6], "win": [1, 4], "draw": [2, 5]}, index=["p", "q"])
    for table in frame, frame.T, frame.reset_index(), frame.T.reset_index():
        assert named_rows(GAME, table) == {"p": [1, 2, 3], "q": [4, 5, 6]}
    assert rows_in(DIGITS, pd.DataFrame({"2": [7], "0": [5], "1": [6]}), "") == [[5, 6, 7]]
    assert matrices(frame, frame[["win", "draw", "loss"]]) == [[[3, 1, 2], [6, 4, 5]]] * 2


def test_the_advice_on_rounded_masses_works():
    with pytest.raises(InputError, match=r"rounded\(data, digits=3, total=1\)"):
        GAME.mass_function([0.333] * 3)
    assert GAME.mass_function(rounded([0.333] * 3, digits=3, total=1))["win"] == Fraction("0.334")


def test_a_limit_in_a_row_of_a_frame_stays_a_limit():
    with pytest.raises(LimitError, match="row 0: the exponent"):
        rounded(pd.DataFrame([[0.5, "1e999999999"], [0.5, 0.5]]), 3)


def test_a_repeated_label_is_found_without_comparing_all_pairs():
    comparisons = []

    class Label(str):
        __hash__ = str.__hash__

        def __eq__(self, other):
            comparisons.append(other)
            return str.__eq__(self, other)

    labels = [*map(Label, range(500)), Label(499)]
    frame = pd.DataFrame([[1, 2, 3]] * len(labels), pd.Index(labels, dtype=object), list(GAME))
    with pytest.raises(InputError, match="two rows '499'"):
        named_rows(GAME, frame)
    assert len(comparisons) < 20 * len(labels)
