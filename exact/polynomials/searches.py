"""Open-ended searches, which end when their time is up."""

from collections.abc import Iterator
from contextlib import AbstractContextManager
from itertools import count

from exact.core.errors import Undecided
from polyhedra.progress import progress
from polyhedra.time_limits import check_time, default_time_limit

SECONDS = 20


def limited_search() -> AbstractContextManager[None]:
    """The block of one search, which has `SECONDS` of CPU time unless the user set a limit."""
    return default_time_limit(SECONDS, cpu=True)


def steps(description: str) -> Iterator[int]:
    """Count without end, until the time is up."""
    check_time()
    return progress(count(), description)


def mirrored(error: Undecided) -> Undecided:
    """The same failure, for the opposite quantity."""
    return type(error)(str(error), error.bracket and (-error.bracket[1], -error.bracket[0]))
