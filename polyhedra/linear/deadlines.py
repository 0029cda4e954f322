"""A limit on the time that the linear programs within a block may take."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from math import inf
from time import monotonic

_DEADLINE = ContextVar("deadline", default=inf)


@contextmanager
def deadline(moment: float) -> Iterator[None]:
    """Within the block, a long solve raises `TimeoutError` once `time.monotonic()` passes this.

    >>> from polyhedra.linear import LinearProgram
    >>> with deadline(monotonic() - 1):
    ...     LinearProgram([[1] * 1000], [1]).minimise({})
    Traceback (most recent call last):
    TimeoutError: the linear program was not solved in time
    """
    token = _DEADLINE.set(min(moment, _DEADLINE.get()))
    try:
        yield
    finally:
        _DEADLINE.reset(token)


def seconds_left() -> float:
    """The time to the deadline; raises `TimeoutError` if there is none left."""
    if (seconds := _DEADLINE.get() - monotonic()) <= 0:
        raise TimeoutError("the linear program was not solved in time")
    return seconds
