"""A hundred exercises on each topic, with their solutions. No other tool makes them."""

from collections.abc import Iterator
from functools import partial

from benchmarks.harness import Case
from exact.textbook.sheets import TOPICS, exercises


def sheet_and_key(topic: str, seed: int) -> tuple[str, str]:
    sheet = exercises(topic, 100, seed)
    return sheet.to_document(), sheet.key().to_document()


def cases(seed: int) -> Iterator[Case]:
    for topic in TOPICS:
        yield Case(f"100 exercises, {topic}", partial(sheet_and_key, topic, seed))
