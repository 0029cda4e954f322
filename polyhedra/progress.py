"""Progress bars for long work, on standard error and only when that is a terminal."""

from collections.abc import Iterable, Iterator
from time import monotonic
from typing import TypeVar

T = TypeVar("T")

PATIENCE = 0.5
"""Seconds before a bar appears; shorter work does not even import tqdm."""


def progress(steps: Iterable[T], description: str, total: int | None = None) -> Iterator[T]:
    """Yield the steps, under a progress bar once they have taken a while."""
    remaining, deadline = iter(steps), monotonic() + PATIENCE
    for done, step in enumerate(remaining, start=1):
        yield step
        if monotonic() > deadline:
            from tqdm import tqdm

            yield from tqdm(remaining, description, total, leave=False, initial=done, disable=None)
            return
