"""Independent pieces of work, on any executor, with the results in order."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, TypeVar

from exact.core.errors import InputError

if TYPE_CHECKING:
    from concurrent.futures import Executor, Future

T = TypeVar("T")
R = TypeVar("R")

MAX_JOBS = 256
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


@contextmanager
def workers(jobs: int) -> Iterator[Executor | None]:
    """The processes of a command's `--jobs`; one job needs none. None outlives the block."""
    if not 1 <= jobs <= MAX_JOBS:
        raise InputError(f"the number of jobs is between 1 and {MAX_JOBS}")
    if jobs == 1:
        yield None
        return
    import signal
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import active_children, get_context

    others = set(active_children())
    # Ctrl-C reaches every process of the terminal, and only the first should answer it.
    deaf = signal.SIGINT, signal.SIG_IGN
    pool = ProcessPoolExecutor(jobs, get_context("spawn"), signal.signal, deaf)
    try:
        yield pool
    except BaseException:
        for worker in set(active_children()) - others:
            worker.kill()
        raise
    finally:
        pool.shutdown(cancel_futures=True)
