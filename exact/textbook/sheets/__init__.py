"""Exercise sheets: the topics, and the seeded choice of problems from them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from itertools import cycle, islice

from exact.core.errors import InputError, LimitError, LossError, Undecided, unknown
from exact.core.inputs import natural_number, several
from exact.documents.disk import FileName, file_name
from exact.textbook.search import Dice
from exact.textbook.sheets import (
    beliefs,
    consistency,
    decisions,
    desirability,
    dirichlet,
    discoveries,
    polynomials,
    previsions,
    sequences,
    triangles,
)
from exact.textbook.sheets.problems import LEVELS, Draft, Form, Level, Problem, Unsuitable
from exact.textbook.sheets.sheet import Sheet
from exact.textbook.sheets.stories import OUR_STORIES, PEOPLE, Story, read_stories
from polyhedra.progress import progress
from polyhedra.time_limits import check_time

__all__ = ["LEVELS", "TOPICS", "Sheet", "exercises"]

TOPICS: dict[str, Sequence[Form]] = {
    "sure-loss": consistency.SURE_LOSS,
    "coherence": consistency.COHERENCE,
    "natural-extension": previsions.NATURAL_EXTENSION,
    "credal-sets": triangles.FORMS,
    "conditioning": previsions.CONDITIONING,
    "desirability": desirability.FORMS,
    "belief-functions": beliefs.FORMS,
    "decisions": decisions.FORMS,
    "exchangeability": sequences.FORMS,
    "bernstein": polynomials.FORMS,
    "dirichlet": dirichlet.FORMS,
    "extended": discoveries.FORMS,
}
MAX_PROBLEMS, USUAL_COUNT = 200, 5
ATTEMPTS, MOST_REPEATS, MOST_FAILURES = 1500, 5, 3
"""A form fails after so many candidates, or so many that are already on the sheet. After so many
failures in a row it is used up."""


def exercises(
    topic: str | Iterable[str],
    count: int | None = None,
    seed: int = 0,
    *,
    difficulty: str = "medium",
    stories: FileName | None = None,
    encoding: str = "utf-8",
) -> Sheet:
    """Different problems on a topic, the same for one seed on every machine.

    Several topics take turns. There are five problems by default, or one for each topic if that is
    more. The `difficulty` is "easy", "medium" or "hard". `stories` names a TOML file of stories,
    which replace ours in every topic that one of them fits.

    >>> sheet = exercises(["coherence", "dirichlet"], count=3, seed=1)
    >>> [problem.topic for problem in sheet.problems]
    ['coherence', 'dirichlet', 'coherence']
    >>> sheet.key()
    Notation. ... Problem 1 ... Solution. ...
    """
    topics = _checked_topics(topic)
    count = _checked_count(count, len(topics))
    if not isinstance(difficulty, str) or difficulty not in LEVELS:
        raise unknown("difficulty", difficulty, LEVELS)
    seed = natural_number(seed, "the seed")
    own = [] if stories is None else read_stories(stories, TOPICS, encoding)
    told: Counter[str] = Counter()
    setters = {
        name: _Setter(name, Dice(name, seed, difficulty), LEVELS[difficulty], own, told)
        for name in topics
    }
    unfitted = [name for name, setter in setters.items() if own and setter.stories is not own]
    if stories is not None and len(unfitted) == len(setters):
        needs = " or ".join(dict.fromkeys(x.need.words() for x in TOPICS[topics[0]] if x.need))
        raise InputError(f"{file_name(stories)}: no story fits {topics[0]}, which takes {needs}")
    turns = progress(islice(cycle(topics), count), "problems", count)
    problems = tuple(setters[name].problem() for name in turns)
    return Sheet(tuple(setters), seed, problems, tuple(unfitted))


class _Setter:
    """Sets the problems of one topic. Its forms take turns, in an order that the seed chooses."""

    def __init__(
        self, topic: str, dice: Dice, level: Level, own: Sequence[Story], told: Counter[str]
    ) -> None:
        self.topic, self.dice, self.level = topic, dice, level
        forms = TOPICS[topic]
        self.stories = own if any(self._fitting(x, own) for x in forms) else OUR_STORIES
        self._forms = [x for x in forms if x.need is None or self._fitting(x, self.stories)]
        self._round: list[Form] = []
        self._failures: Counter[Form] = Counter()
        self._seen: set[tuple[Form, Hashable]] = set()
        self._told = told

    def problem(self) -> Problem:
        """A problem whose numbers are new."""
        while True:
            usable = [form for form in self._forms if self._failures[form] < MOST_FAILURES]
            self._round = self._round or self.dice.shuffled(usable)
            if not self._round:
                raise Undecided(f"only {len(self._seen)} problems on {self.topic} were found")
            form = self._round.pop()
            problem = self._of_form(form)
            self._failures[form] = self._failures[form] + 1 if problem is None else 0
            if problem is not None:
                problem.topic = self.topic
                return problem

    def _of_form(self, form: Form) -> Problem | None:
        story, verdict = self._story(form), self.dice.one_of([True, False])
        person, repeats = story.person or self.dice.one_of(PEOPLE), 0
        for _ in range(ATTEMPTS):
            check_time()
            denominator = self.dice.one_of(self.level.denominators)
            draft = Draft(self.dice, self.level, story, person, verdict, denominator)
            try:
                problem = form.make(draft)
            except (Unsuitable, LossError):
                continue
            numbers = form, problem.numbers()
            if numbers not in self._seen:
                self._seen.add(numbers)
                if form.need is not None:
                    self._told[story.text] += 1
                return problem
            repeats += 1
            if repeats == MOST_REPEATS:
                break
        return None

    def _story(self, form: Form) -> Story:
        """One of those told least so far. Ours come in several sizes, and the level chooses."""
        stories = self._fitting(form, self.stories) or OUR_STORIES
        if self.stories is OUR_STORIES:
            largest = max(story.space.size for story in stories)
            sizes = self.level.sizes if largest > min(self.level.sizes) else [largest]
            stories = [story for story in stories if story.space.size in sizes] or stories
        fewest = min(self._told[story.text] for story in stories)
        return self.dice.one_of([story for story in stories if self._told[story.text] == fewest])

    def _fitting(self, form: Form, stories: Sequence[Story]) -> list[Story]:
        return [x for x in stories if form.need and form.need.is_met_by(x, self.topic)]


def _checked_topics(topic: str | Iterable[str]) -> list[str]:
    topics = [topic] if isinstance(topic, str) else list(several(topic, "topics"))
    if not topics:
        raise InputError("a sheet has at least one topic")
    for name in topics:
        if not isinstance(name, str) or name not in TOPICS:
            raise unknown("topic", name, TOPICS)
    return topics


def _checked_count(count: int | None, topics: int) -> int:
    count = max(USUAL_COUNT, topics) if count is None else natural_number(count, "the count")
    if count < topics:
        raise InputError("a sheet has at least one problem on each of its topics: raise the count")
    if count > MAX_PROBLEMS:
        raise LimitError(f"a sheet has at most {MAX_PROBLEMS} problems")
    return count
