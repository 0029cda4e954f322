"""Problems on extended probabilities, as outcomes are discovered."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from fractions import Fraction

from exact.core import notation
from exact.core.display import Block, Inline, Table, listed
from exact.core.symbols import math
from exact.extended import ExtendedCredalSet, ExtendedProbability
from exact.textbook import wording
from exact.textbook.sheets import phrases
from exact.textbook.sheets.problems import (
    Answer,
    Draft,
    Form,
    Problem,
    coherent,
    explained,
    require,
)
from exact.textbook.sheets.stories import SEVERAL, TRIALS, Need
from exact.textbook.solutions.prose import say


class Discovery:
    """A prior and observations, during which the value of an event turns positive.

    Above the easiest level, one observation is of an outcome that is already actual.
    """

    def __init__(self, draft: Draft) -> None:
        dice, space, prior = draft.dice, draft.space, draft.masses()
        known, *seen = dice.some_of(space.outcomes, min(3 + draft.level.step, space.size))
        if draft.level.step > 0:
            place = dice.between(0, len(seen))
            seen.insert(place, dice.one_of([known, *seen[:place]]))
        self.event = draft.event("A")
        self.term = math("<prevision><extended>(@)", notation.event(self.event))
        self.path = ExtendedProbability(space, prior, [known]).trajectory(seen)
        self.values: list[Fraction] = [state(self.event) for state in self.path]
        require(self.values[0] < 0 < self.values[-1] and self.event.support_size() > 1)
        stated = say("The prior is $<mass> = @$.", notation.listed(prior))
        self.setting = [draft.opening(), stated, *_observations(known, seen)]

    def problem(self, ask: str, answer: Answer, conclusion: Block) -> Problem:
        """The problem that a table of the signed masses solves. `ask` has an @ for the event."""
        rows: list[list[Inline]] = [
            [time, *state.masses, state(self.event)] for time, state in enumerate(self.path)
        ]
        solution = [
            say("An actual outcome carries its prior mass, and a latent one minus that mass."),
            say("The last column adds up the outcomes in @.", notation.event(self.event)),
            Table(["Time", *wording.labels(self.event.space), self.term], rows),
            conclusion,
        ]
        question = [*self.setting, say(ask, phrases.defined(self.event))]
        return Problem(question, answer, solution, [x.certify_lower(self.event) for x in self.path])


def values_in_turn(draft: Draft) -> Problem:
    """The value of an event at each time."""
    discovery = Discovery(draft)
    answer = Answer.of(*((["Time ", time], x) for time, x in enumerate(discovery.values)))
    conclusion = say("So @ takes the values @ in turn.", discovery.term, listed(discovery.values))
    return discovery.problem("Find the extended probability of @ at each time.", answer, conclusion)


def first_positive(draft: Draft) -> Problem:
    """When the value of an event first becomes positive."""
    discovery = Discovery(draft)
    time = next(time for time, value in enumerate(discovery.values) if value > 0)
    ask = "At what time does the extended probability of @ first become positive?"
    conclusion = say("So @ is first positive at time @.", discovery.term, time)
    return discovery.problem(ask, Answer.of(("Time", time)), conclusion)


def step_with_priors(draft: Draft) -> Problem:
    """What one observation does to a lower extended probability."""
    event = draft.event("A")
    known, seen = draft.dice.some_of(draft.space.outcomes, 2)
    require(seen in event and event.support_size() > 1)
    priors = draft.model()
    path = ExtendedCredalSet(priors, [known]).trajectory([seen])
    before, after = (state.certify_lower(event) for state in path)
    require(-1 < before.value < after.value)
    draft.require_simple(before.value, after.value)
    question = [
        draft.opening(),
        say("The priors are the mass functions that satisfy"),
        phrases.displayed(coherent(priors)),
        *_observations(known, [seen]),
        say("Find the lower extended probability of @ at both times.", phrases.defined(event)),
    ]
    answer = Answer.of(("Time 0", before.value), ("Time 1", after.value))
    order = say("We take the times $0$ and $1$ in turn.")
    conclusion = say("So the observation raises the bound from @ to @.", before.value, after.value)
    return explained(question, answer, before, after, before=[order], after=[conclusion])


def _observations(known: Hashable, seen: Sequence[Hashable]) -> list[Block]:
    times, names = listed(range(1, len(seen) + 1)), listed(map(str, seen))
    later = (
        "The observation at time @ is @."
        if len(seen) == 1
        else "The observations at times @ are @."
    )
    start = say("At time $0$ only the outcome @ is actual, and the others are latent.", str(known))
    return [start, say(later, times, names)]


FORMS = [
    Form(make, Need((TRIALS,), SEVERAL))
    for make in (values_in_turn, first_positive, step_with_priors)
]
