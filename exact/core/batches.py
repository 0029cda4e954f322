"""Independent pieces of work, on any executor, with the results in order."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from concurrent.futures import Executor, Future

T = TypeVar("T")
R = TypeVar("R")

AHEAD = 256
"""How many tasks are submitted beyond the one that is awaited."""


def in_order(work: Callable[[T], R], items: Iterable[T], executor: Executor | None) -> Iterator[R]:
    """What `map(work, items)` gives, errors included. Leaving early cancels what has not begun.

    >>> from concurrent.futures import ThreadPoolExecutor
    >>> with ThreadPoolExecutor(2) as pool:
    ...     list(in_order(abs, [-3, 1, -2], pool))
    [3, 1, 2]
    """
    if executor is None:
        yield from map(work, items)
        return
    pending: deque[Future[R]] = deque()
    try:
        for item in items:
            pending.append(executor.submit(work, item))
            if len(pending) > AHEAD:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        for future in pending:
            future.cancel()
