"""Spaces and the vectors on them, against plain lists."""

import operator
import pickle
from fractions import Fraction
from itertools import product

import numpy
import pytest
from hypothesis import given
from hypothesis import strategies as st

from exact import E, InputError, LimitError, P, Space

ABC = Space(["a", "b", "c"])
A, B, C = ABC.singletons()
LONG = Space(range(60))

entries = st.dictionaries(st.integers(0, 59), st.fractions(-3, 3, max_denominator=3), max_size=14)


@given(entries, entries)
def test_sparse_and_dense_gambles_agree(first, second):
    f, g = ([x.get(k, 0) for k in LONG] for x in (first, second))
    assert hash(LONG.gamble(first)) == hash(LONG.gamble(f))
    for left, right in product(map(LONG.gamble, (first, f)), map(LONG.gamble, (second, g))):
        for operation in operator.add, operator.sub, operator.mul:
            assert list(operation(left + 1, right)) == [operation(x + 1, y) for x, y in zip(f, g)]
        assert left.dot(1 - right) == sum(x * (1 - y) for x, y in zip(f, g))
        assert (left == right) == (f == g)
        assert [left[k] for k in LONG] == f
        assert (left.min(), left.max(), left.total()) == (min(f), max(f), sum(f))


@given(st.sets(st.integers(0, 59)), st.sets(st.integers(0, 59)))
def test_events_are_sets(first, second):
    a, b = LONG.event(first), LONG.event(second)
    assert (a & ~b).outcomes == tuple(sorted(first - second))
    assert a.union(b) == LONG.event(first | second) == a + b - a * b
    assert a.issubset(b) == (first <= second)


@pytest.mark.parametrize(("categories", "length"), [(1, 3), (2, 0), (2, 5), (3, 4), (5, 3)])
def test_count_vectors(categories, length):
    space = Space(range(categories)).counts(length)
    every = product(range(length, -1, -1), repeat=categories)
    vectors = [counts for counts in every if sum(counts) == length]
    assert list(space) == [space.outcome(k) for k in range(len(space))] == vectors
    assert list(map(space.index, vectors)) == list(range(len(vectors)))


def test_products_of_named_variables():
    space = Space.product(x=ABC, y=[0, 1], z=["u", "v"])
    assert [space.outcome(space.index(outcome)) for outcome in space] == list(space)
    assert space.where(z="v", x="b") == space.event(lambda w: (w[0], w[2]) == ("b", "v"))
    assert space.extend(A) == space.where(x="a")
    swapped = space.subspace(["z", "x"]).gamble(range(6))
    assert space.extend(swapped) == space.gamble(lambda w: swapped[w[2], w[0]])


def test_a_huge_space_holds_sparse_gambles():
    space = Space(["H", "T"]) ** 200
    run = ("H",) * 199 + ("T",)
    gamble = pickle.loads(pickle.dumps(2 * space.event([run]) - 1))
    assert (gamble[run], gamble[("T",) * 200]) == (1, -1)
    assert "…" in repr(gamble)
    with pytest.raises(LimitError, match="limit is 10,000,000"):
        space.singletons()


def test_accents_in_either_form_are_one_name():
    assert Space(["cafe\u0301"]).event("caf\u00e9") == Space(["caf\u00e9"]).event("cafe\u0301")


def test_terms_combine_linearly():
    assert (2 * P(A) + 1 >= P(B) / 2) == (E(2 * A - B / 2) >= -1)
    assert (1 - P(A) <= "1/4") == (E(-A) <= "-3/4")
    assert (numpy.int64(1) >= numpy.int64(2) * P(A)) == (E(numpy.int64(2) * A) <= 1)
    assert (Fraction(1, 2) == P(A)) == P(A).between("50%", 0.5)
    assert (P(A, given=ABC.everything()) >= 0) == (P(A) >= 0)


@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        (lambda: Space([]), "at least one"),
        (lambda: Space("abc"), "list of outcomes"),
        (lambda: Space({"a", "b"}), "list of outcomes"),
        (lambda: Space(["a", "b", "a"]), "'a' is listed twice"),
        (lambda: ABC.event(["a", "d"]), "unknown outcome 'd'"),
        (lambda: ABC.gamble({"A": 1}), "unknown outcome 'A'; did you mean 'a'"),
        (lambda: ABC.gamble([1, 2, 3, 4]), "expected 3 values"),
        (lambda: ABC.gamble(123), "expected a gamble"),
        (lambda: ABC.gamble([1 / 3, 0, 0]), "'1/3'"),
        (lambda: ABC.mass_function([-1, -3, 0]), "negative"),
        (lambda: A + LONG.constant(1), "another space"),
        (lambda: A / 0, "division by zero"),
        (lambda: A | B, r"given=.*\.union"),
        (lambda: P(A or B), "union"),
        (lambda: "1/4" <= P(A) <= "1/2", "between"),
        (lambda: P(A) > 0, ">="),
        (lambda: P(A) * P(B), "linear"),
        (lambda: P(A, ~C) >= P(B), "different conditions"),
        (lambda: P("a"), "made by a space"),
        (lambda: (ABC**2).event([("a",)]), "tuple of length 2"),
        (lambda: ABC.counts(2).event([(1, 1, 1)]), "sum to 2"),
        (lambda: ABC**-1, "whole number"),
        (lambda: Space.product(sky=ABC).where(ski="a"), "did you mean 'sky'"),
    ],
)
def test_bad_input(mistake, cause):
    with pytest.raises(InputError, match=cause):
        mistake()


@pytest.mark.parametrize("space", [ABC, ABC**2, ABC.counts(2)])
def test_a_position_outside_a_space_is_refused(space):
    assert space.outcome(-1) == space.outcome(numpy.int64(space.size - 1)) == list(space)[-1]
    for position in space.size, -space.size - 1, "a", 0.0, slice(1):
        with pytest.raises(InputError, match="a position here is from 0 to"):
            space.outcome(position)
