"""The stored answers of other libraries and of the papers."""

from fractions import Fraction

import pytest

from exact import CredalSet, DesirableGambles, LossError, Space
from tests.support import assessments_of, bound, cases, checked, expected, model_of, points


@pytest.mark.parametrize("case", cases("peers"))
def test_loss_coherence_and_bounds(case):
    model = model_of(case)
    for answer in expected(case, "avoids_sure_loss", "avoids_partial_loss", "coherent"):
        question = getattr(model, answer["query"].replace("coherent", "is_coherent"))
        assert bool(checked(question())) == answer["value"]
    for answer in expected(case, "lower", "upper"):
        value = bound(model, answer["query"], answer["gamble"], answer["given"])
        assert value == Fraction(answer["value"])
    if checked(model.avoids_partial_loss()):
        assert checked(model.natural_extension().is_coherent())
    else:
        with pytest.raises(LossError) as error:
            model.lower(model.space.everything())
        checked(error.value)


@pytest.mark.parametrize("case", cases("peers", "vertices"))
def test_vertices_and_back(case):
    credal = model_of(case).credal_set()
    vertices = expected(case, "vertices")[0]["value"]
    assert points(credal.vertices()) == points(vertices)
    facets = CredalSet.from_vertices(credal.space, vertices).facets()
    assert points(CredalSet(credal.space, facets).vertices()) == points(vertices)


@pytest.mark.parametrize("case", cases("papers", topic="desirability"))
def test_desirability(case):
    space = Space(case["outcomes"])
    model = DesirableGambles(space, [*case["desirable"], *assessments_of(case, space)])
    for answer in expected(case, "avoids_partial_loss"):
        assert bool(checked(model.avoids_partial_loss())) == answer["value"]
    for answer in expected(case, "desirable"):
        assert bool(checked(model.contains(answer["gamble"]))) == answer["value"]
    for answer in expected(case, "lower"):
        value = bound(model, "lower", answer["gamble"], answer["given"], answer["rule"])
        assert value == Fraction(answer["value"])
