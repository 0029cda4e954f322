"""The stories that problems are set in: our own, and those in a lecturer's file."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple
from unicodedata import category, normalize

from exact.core.errors import InputError, unknown
from exact.core.spaces import Space
from exact.documents.disk import FileName, file_name
from exact.documents.errors import expected, located
from exact.documents.toml import from_toml
from exact.documents.values import read_list, read_table, read_text
from polyhedra.numbers import excerpt
from polyhedra.text import decoded, read_bytes

OUTCOME, CONTEST, TRIALS, PAIR, DECISION = KINDS = (
    "outcome",
    "contest",
    "trials",
    "pair",
    "decision",
)
KEYS = "text", "kind", "outcomes", "variables", "options", "person", "topics"
MAX_NAMES = 6
PEOPLE = "Ada Bruno Chidi Dana Emil Farah Goran Hana Ines Jonas Kavya Luis Mei Noor".split()


class Story(NamedTuple):
    """An opening text and its outcomes. If it lists `topics`, it is for those alone."""

    text: str
    space: Space
    kind: str = OUTCOME
    topics: Sequence[str] = ()
    options: Sequence[str] = ()
    person: str = ""


class Need(NamedTuple):
    """The kinds of story that a form of question can be set in, and their numbers of outcomes."""

    kinds: Sequence[str]
    sizes: Sequence[int]

    def is_met_by(self, story: Story, topic: str) -> bool:
        """Whether the story fits such a question on this topic."""
        is_allowed = not story.topics or topic in story.topics
        return is_allowed and story.kind in self.kinds and story.space.size in self.sizes

    def words(self) -> str:
        """The need, for a message."""
        fewest, most = min(self.sizes), max(self.sizes)
        sizes = f" with {fewest} to {most} outcomes" if fewest < most else f" with {most} outcomes"
        return f"the kind {self.kinds[0]!r}{'' if PAIR in self.kinds else sizes}"


SEVERAL = range(3, MAX_NAMES + 1)
ONE_OUTCOME = Need((OUTCOME, CONTEST), SEVERAL)
THREE_OUTCOMES = Need((OUTCOME, CONTEST), (3,))
TWO_CATEGORIES = Need((TRIALS,), (2,))


def read_stories(path: FileName, topics: Collection[str], encoding: str = "utf-8") -> list[Story]:
    """The stories in a TOML file, each under `[[stories]]`."""
    name = file_name(path)
    with located(name):
        document = read_table(from_toml(decoded(read_bytes(name), encoding)), ["stories"])
        if not document.get("stories"):
            raise InputError("there is no story: begin each with the line [[stories]]")
        return read_list(document["stories"], "story", partial(_story, topics))


def _story(known_topics: Collection[str], data: object) -> Story:
    table = read_table(data, KEYS)
    implied = PAIR if "variables" in table else DECISION if "options" in table else OUTCOME
    kind = read_text(table.get("kind", implied), "a kind in quotes")
    if kind not in KINDS:
        raise unknown("kind of story", kind, KINDS)
    _require_keys(table, kind)
    topics = read_list(table.get("topics", []), "topic", _words)
    for topic in topics:
        if topic not in known_topics:
            raise unknown("topic", topic, known_topics)
    if kind == PAIR:
        space = _pair(table["variables"])
    else:
        space = Space(_names(table["outcomes"], "outcome", 2 if kind in (TRIALS, DECISION) else 3))
    options = _names(table["options"], "option", 3) if kind == DECISION else []
    person = _words(table["person"]) if "person" in table else ""
    text = _words(table["text"])
    is_sentence = re.search(r"[.!?…。][\"'”’)]*$", text)
    return Story(text if is_sentence else f"{text}.", space, kind, topics, options, person)


def _require_keys(table: Mapping[str, object], kind: str) -> None:
    needed = {PAIR: ["variables"], DECISION: ["outcomes", "options"]}.get(kind, ["outcomes"])
    for key in "text", *needed:
        if key not in table:
            raise InputError(f"a story of the kind {kind!r} needs the key {key!r}")
    for key in "outcomes", "variables", "options":
        if key in table and key not in needed:
            raise InputError(f"a story of the kind {kind!r} has no use for the key {key!r}")


def _pair(data: object) -> Space:
    variables = {_words(x): _names(values, "value", 2) for x, values in read_table(data).items()}
    if [len(values) for values in variables.values()] != [2, 2]:
        raise InputError("a pair has two variables, with two values each")
    return Space.product(variables)


def _names(data: object, noun: str, fewest: int) -> list[str]:
    names = read_list(data, noun, lambda item: _words(str(item) if type(item) is int else item))
    if not fewest <= len(names) <= MAX_NAMES:
        raise InputError(f"this story takes {fewest} to {MAX_NAMES} {noun}s, not {len(names)}")
    for name in names:
        if names.count(name) > 1:
            raise InputError(f"the {noun} {excerpt(name)} is listed twice")
    return names


def _words(data: object) -> str:
    """Text on one line, without characters that a page or XML cannot hold."""
    words = normalize("NFC", " ".join(read_text(data, "text in quotes").split()))
    if not words:
        raise expected("some words", data)
    for character in words:
        if category(character) in ("Cc", "Cs") or character in "\ufffe\uffff":
            raise InputError(f"the character {character!r} cannot be printed")
    return words


def _told(kind: str, texts: Mapping[str, str], topics: Sequence[str] = ()) -> Iterator[Story]:
    """None of our texts names its outcomes, so each serves with the first few of them."""
    for text, outcomes in texts.items():
        names = outcomes.split()
        for size in range(2, len(names) + 1):
            yield Story(text, Space(names[:size]), kind, topics)


_HIDDEN = {
    "A doctor looks for the cause of a cough.": "cold flu asthma allergy smoke",
    "One part of an old radio has broken.": "fuse valve dial cable switch",
    "A bird sings at dawn, out of sight.": "robin wren thrush finch lark",
    "A coin found in a field has yet to be dated.": "Greek Roman Celtic Saxon Norman",
    "One of the staff has taken the silver.": "cook maid butler groom nanny",
}
_FUTURE = {
    "Tomorrow’s weather is in doubt.": "sun rain snow fog hail",
    "A marble is drawn from an unfamiliar bag.": "red green blue white black",
    "A test well is about to be drilled.": "oil gas water rock salt",
    "The next customer at a café orders one drink.": "tea coffee cocoa juice milk",
}
_CONTESTS = {
    "One crew will win the boat race.": "Oslo Lima Cairo Delhi Perth",
    "One horse will win the last race of the day.": "Ace Blaze Comet Dusk Echo",
    "One player will win the chess tournament.": "Ito Khan Lund Mora Novak",
}
# Only results from a finite stock can be exchangeable up to some length and no further.
_FINITE = {
    "Marbles are drawn from an urn, and not put back.": "red blue",
    "Bulbs from one small box are tested in turn.": "good faulty",
    "The members of a committee are polled in random order.": "yes no",
    "Cards are dealt from a small shuffled pile.": "red black",
}
_ENDLESS = {
    "A bent coin is tossed again and again.": "heads tails",
    "Seeds from one supplier are grown, and each flower’s colour noted.": "red white pink blue",
    "Marbles are drawn from a bag, and put back each time.": "red green blue white",
    "A new treatment is given to one patient after another.": "cured uncured",
    "A trap is opened each morning, and its catch is set free.": "mouse vole shrew rat",
    "Calls to a help desk are sorted by their subject.": "bills faults orders returns",
    "Passers-by are asked how they came to town.": "bus car bicycle train",
}
_SURVEYS = {
    "A naturalist records the birds on an unexplored island.": "robin wren thrush finch lark",
    "A diver notes the fish on a newly found reef.": "wrasse goby eel ray bream",
    "An archaeologist sorts the finds from a new trench.": "flint bone clay bronze glass",
}
_PAIRS = {
    "Two bent coins are tossed, and the tosses may be linked.": {
        "the first coin": ["heads", "tails"],
        "the second coin": ["heads", "tails"],
    },
    "A patient is given an untried test.": {
        "the test": ["positive", "negative"],
        "the patient": ["ill", "well"],
    },
    "A stranger offers a weather forecast.": {
        "the forecast": ["gloomy", "bright"],
        "the day": ["wet", "dry"],
    },
}
_DECISIONS = {
    "A farmer must choose a crop before the summer.": ("wet dry mild", "wheat oats maize beans"),
    "A saver picks one investment for the year.": ("boom slump calm", "shares bonds gold land"),
    "A stallholder can stock one dish for the fair.": ("warm cold wet", "pies crêpes nuts fruit"),
}
_ON_PREVISIONS = "sure-loss coherence natural-extension conditioning desirability credal-sets"

OUR_STORIES = [
    *_told(OUTCOME, _HIDDEN),
    *_told(OUTCOME, _FUTURE, _ON_PREVISIONS.split()),
    *_told(CONTEST, _CONTESTS, _ON_PREVISIONS.split()),
    *_told(TRIALS, _FINITE, ["exchangeability"]),
    *_told(TRIALS, _ENDLESS, ["bernstein", "dirichlet"]),
    *_told(TRIALS, _SURVEYS, ["extended"]),
    *(Story(text, Space.product(variables), PAIR) for text, variables in _PAIRS.items()),
    *(
        story._replace(options=options.split())
        for text, (outcomes, options) in _DECISIONS.items()
        for story in _told(DECISION, {text: outcomes})
    ),
]
