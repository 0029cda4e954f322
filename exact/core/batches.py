"""Independent pieces of work, on any executor, with the results in order."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from exact.core.display import most_shown, showing
from exact.core.errors import ExactError, InputError
from polyhedra.numbers import excerpt
from polyhedra.time_limits import under_current_limit

if TYPE_CHECKING:
    from concurrent.futures import Executor, Future

T = TypeVar("T")
R = TypeVar("R")

MAX_JOBS = 256
AHEAD = 256
"""How many tasks are submitted beyond the one that is awaited."""


def in_order(
    work: Callable[[T], R], items: Iterable[T], executor: Executor | None
) -> Generator[R, None, None]:
    """What `map(work, items)` gives, errors included. Leaving early cancels what has not begun.

    >>> from concurrent.futures import ThreadPoolExecutor
    >>> with ThreadPoolExecutor(2) as pool:
    ...     list(in_order(abs, [-3, 1, -2], pool))
    [3, 1, 2]
    """
    if executor is None:
        yield from map(work, items)
        return
    require_executor(executor)
    work = under_current_limit(partial(_showing, most_shown(), work))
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


def require_executor(executor: object) -> None:
    """Refuse what a user has passed in the place of an executor."""
    if not hasattr(executor, "submit"):
        raise InputError(
            f"expected an executor, such as ProcessPoolExecutor(), not {excerpt(executor)}"
        )


def _showing(most: int | None, work: Callable[[T], R], item: T) -> R:
    """A worker cuts the lists of its reports where its caller would."""
    with showing(most):
        return work(item)


@contextmanager
def workers(jobs: int = 1) -> Iterator[Executor | None]:
    """A command's work on `--jobs` processes, which Ctrl-C ends at once. None outlives the block.

    One job needs no executor, and Ctrl-C then ends this very process: write no file in the block.
    """
    if not 1 <= jobs <= MAX_JOBS:
        raise InputError(f"the number of jobs is between 1 and {MAX_JOBS}")
    with _alone() if jobs == 1 else _pool(jobs) as executor:
        yield executor


@contextmanager
def _alone() -> Iterator[None]:
    """Python would see Ctrl-C only after a call to FLINT, GMP or HiGHS, which may take minutes."""
    import signal
    from threading import current_thread, main_thread

    handler = signal.getsignal(signal.SIGINT)
    if handler is not signal.default_int_handler or current_thread() is not main_thread():
        yield None
        return
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    try:
        yield None
    finally:
        signal.signal(signal.SIGINT, handler)


@contextmanager
def _pool(jobs: int) -> Iterator[Executor]:
    from concurrent.futures import BrokenExecutor

    from exact.core.processes import Processes

    pool = Processes(jobs)
    try:
        yield pool
    except BrokenExecutor:
        raise ExactError("a worker was killed, perhaps for lack of memory") from None
    finally:
        pool.end()  # whatever still runs is unwanted: a search has ended, or Ctrl-C was pressed
