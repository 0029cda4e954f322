"""The search for small examples."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from exact import InputError, Undecided, find_example


def test_the_search_finds_a_smallest_example():
    """On three outcomes every coherent lower probability is 2-monotone."""

    def breaks_monotonicity(model):
        return not model.lower_probability().is_monotone(2)

    model = find_example(breaks_monotonicity, attempts=60)
    assert len(model.space) == 4
    assert breaks_monotonicity(model)
    with ThreadPoolExecutor(2) as pool:
        assert find_example(breaks_monotonicity, attempts=60, executor=pool) == model
    with pytest.raises(Undecided, match="up to 3 outcomes"):
        find_example(breaks_monotonicity, outcomes=3, attempts=20)


@pytest.mark.parametrize("property", [5, lambda: True, lambda model, other: True])
def test_a_property_is_a_function_of_one_model(property):
    with pytest.raises(InputError, match="one argument"):
        find_example(property)


def test_no_assessment_of_an_example_is_trivial():
    seen = []
    with pytest.raises(Undecided):
        find_example(seen.append, 3, 2, conditional=True, attempts=100)
    for assessment in (x for model in seen for x in model.assessments):
        gamble, given = assessment.gamble, assessment.given
        low, high = gamble.min(given), gamble.max(given)
        if assessment.lower is None:
            assert low <= assessment.upper < high
        else:
            assert low < assessment.lower <= high
