"""The small stories that problems are set in."""

from typing import NamedTuple

from exact.core.display import Inline, joined
from exact.core.spaces import Space
from exact.textbook.search import Dice

NAMES = "Ada Bruno Chidi Dana Emil Farah Goran Hana Ines Jonas Kavya Luis Mei Noor".split()

SCENES = [
    ("forecasts tomorrow's weather", "sun rain snow fog"),
    ("is asked who will win the boat race", "Oslo Lima Cairo Delhi"),
    ("looks for the cause of a cough", "cold flu asthma allergy"),
    ("guesses how a colleague came to work", "bus bicycle train car"),
    ("wonders what has broken in the old radio", "fuse valve dial cable"),
    ("draws a marble from an unfamiliar bag", "red green blue white"),
    ("hears a bird at dawn", "robin wren thrush finch"),
    ("drills a test well", "oil gas water rock"),
    ("predicts the next order at the café", "tea coffee cocoa juice"),
    ("dates a coin found in a field", "Greek Roman Celtic Saxon"),
]

REPEATS = [
    ("tosses a bent coin", "heads tails"),
    ("tests bulbs from one box", "good faulty"),
    ("draws marbles from an urn", "red blue"),
    ("polls the members of a club", "yes no"),
    ("opens pea pods from one plant", "smooth wrinkled"),
]

PAIRS = [
    ("tosses two coins, glued in an unknown way", "first H T", "second H T"),
    ("gives a patient an untried test", "test positive negative", "patient ill well"),
    ("reads a stranger's forecast", "forecast wet dry", "day wet dry"),
]


class Story(NamedTuple):
    person: str
    opening: Inline
    space: Space


def story(dice: Dice, size: int) -> Story:
    person, (scene, outcomes) = dice.one_of(NAMES), dice.one_of(SCENES)
    names = outcomes.split()[:size]
    listed = [joined(names[:-1]), " or ", names[-1]]
    return Story(person, [person, " ", scene, ": ", listed, ". "], Space(names))


def story_of_repeats(dice: Dice) -> Story:
    person, (scene, outcomes) = dice.one_of(NAMES), dice.one_of(REPEATS)
    listed = joined(outcomes.split(), " or ")
    return Story(
        person, [person, " ", scene, "; each result is ", listed, ". "], Space(outcomes.split())
    )


def story_of_two_variables(dice: Dice) -> Story:
    person, (scene, *variables) = dice.one_of(NAMES), dice.one_of(PAIRS)
    named = {name: values for name, *values in map(str.split, variables)}
    listed = joined(
        ([f"the {x} is ", joined(values, " or ")] for x, values in named.items()), ", and "
    )
    return Story(person, [person, " ", scene, ": ", listed, ". "], Space.product(named))
