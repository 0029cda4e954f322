"""Problems on extended probabilities, as outcomes are discovered."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from fractions import Fraction

from exact.core import notation
from exact.core.display import Block, Inline, Paragraph, Table, listed
from exact.core.gambles import Event
from exact.core.symbols import words
from exact.extended import ExtendedCredalSet, ExtendedProbability
from exact.extended.trajectories import Trajectory
from exact.textbook import wording
from exact.textbook.sheets.previsions import coherent_model
from exact.textbook.sheets.problems import Answer, Draft, Form, Problem, numbers_of
from exact.textbook.sheets.stories import SEVERAL, TRIALS, Need
from exact.textbook.solutions import explain

SIGNS = "An actual outcome carries its prior mass, and a latent one carries minus that mass."


def values_in_turn(draft: Draft) -> Problem | None:
    """The value of an event at each time, during which it changes sign."""
    path, question = _discovery(draft)
    event = draft.dice.event(draft.space).named("A")
    values = [state(event) for state in path]
    if values[0] >= 0 or values[-1] <= 0:
        return None
    ask = words("Find the extended probability of @ at each time.", wording.defined(event))
    name = notation.argument(event)
    conclusion = words("The last column sums the outcomes in @.", name)
    return Problem(
        [*question, Paragraph(ask)],
        Answer.of(*((["Time ", time], value) for time, value in enumerate(values))),
        [Paragraph(SIGNS), _table(path, event), Paragraph(conclusion)],
        [state.certify_lower(event) for state in path],
        _numbers(path, event),
    )


def first_positive(draft: Draft) -> Problem | None:
    """When the value of an event first becomes positive."""
    path, question = _discovery(draft)
    event = draft.dice.event(draft.space).named("A")
    values = [state(event) for state in path]
    if values[0] >= 0 or values[-1] <= 0 or event.support_size() < 2:
        return None
    time = next(time for time, value in enumerate(values) if value > 0)
    ask = ["At what time does the extended probability of ", wording.defined(event)]
    conclusion = words(
        "So the value of @ is first positive at time @", notation.argument(event), time
    )
    return Problem(
        [*question, Paragraph([ask, " first become positive?"])],
        Answer.of(("Time", time)),
        [Paragraph(SIGNS), _table(path, event), Paragraph([conclusion, "."])],
        [state.certify_lower(event) for state in path],
        _numbers(path, event),
    )


def step_with_priors(draft: Draft) -> Problem | None:
    """What one observation does to a lower extended probability."""
    priors, event = coherent_model(draft), draft.dice.event(draft.space).named("A")
    known, seen = draft.dice.some_of(draft.space.outcomes, 2)
    if priors is None or seen not in event or event.support_size() < 2:
        return None
    path = ExtendedCredalSet(priors, [known]).trajectory([seen])
    before, after = (state.certify_lower(event) for state in path)
    if before.value in (-1, after.value) or not draft.is_simple(before.value, after.value):
        return None
    lead = [draft.opening(), "The priors are the mass functions that satisfy"]
    ask = words(
        "@Find the lower extended probability of @ at both times.",
        _course(known, [seen]),
        wording.defined(event),
    )
    return Problem(
        [Paragraph(lead), wording.displayed(priors.assessments), Paragraph(ask)],
        Answer.of(("Time 0", before.value), ("Time 1", after.value)),
        explain(before, after).blocks,
        [before, after],
        numbers_of(priors.assessments, event, map(draft.space.index, (known, seen))),
    )


def _discovery(draft: Draft) -> tuple[Trajectory[ExtendedProbability], list[Block]]:
    """Above the easiest level, one observation is of an outcome that is already actual."""
    prior = draft.masses()
    known, *new = draft.dice.some_of(draft.space.outcomes, min(3 + draft.level.step, len(prior)))
    seen = list(new)
    if draft.level.step > 0:
        place = draft.dice.between(0, len(new))
        seen.insert(place, draft.dice.one_of([known, *new[:place]]))
    text = words("@The prior is $p = @$. ", draft.opening(), notation.listed(prior))
    path = ExtendedProbability(draft.space, prior, [known]).trajectory(seen)
    return path, [Paragraph([text, _course(known, seen)])]


def _course(known: Hashable, seen: Sequence[Hashable]) -> Inline:
    times = listed(range(1, len(seen) + 1))
    if len(seen) == 1:
        later: Inline = words("At time @, @ is observed. ", times, str(seen[0]))
    else:
        later = words("The observations at times @ are @. ", times, listed(list(map(str, seen))))
    return words("At time $0$ only @ is actual, and the others are latent. @", str(known), later)


def _table(path: Trajectory[ExtendedProbability], event: Event) -> Table:
    rows: list[list[Inline]] = [[t, *state.masses, state(event)] for t, state in enumerate(path)]
    return Table(["Time", *wording.labels(event.space), notation.argument(event)], rows)


def _numbers(path: Trajectory[ExtendedProbability], event: Event) -> Hashable:
    masses: list[Sequence[Fraction]] = [list(state.masses) for state in path]
    return numbers_of((), event, *masses)


FORMS = [
    Form(make, Need((TRIALS,), SEVERAL))
    for make in (values_in_turn, first_positive, step_with_priors)
]
