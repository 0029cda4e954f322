"""From a file to its model, and to its report."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from exact.core.batches import in_order, require_executor
from exact.core.errors import ExactError
from exact.core.inputs import one_or_several
from exact.documents.disk import FileName
from exact.documents.questions import FileModel
from exact.documents.reports import Report
from exact.documents.sources import Source
from exact.files.formats import Request, read_source
from exact.files.pipeline import ModelFile
from polyhedra.numbers import NumberLike
from polyhedra.progress import with_bar

if TYPE_CHECKING:
    from concurrent.futures import Executor

A = TypeVar("A")
T = TypeVar("T")


def load(
    path: FileName,
    *,
    rounded: bool | int | None = None,
    encoding: str = "utf-8",
    contamination: NumberLike | None = None,
) -> FileModel:
    """The model of a TOML file or of a table; docs/model-files.md has the formats.

    `rounded` is for numbers that were floats: it is True, or a number of decimal places.
    `encoding` is that of a text file without a byte-order mark. `contamination` is the share of
    each row of a network that may be replaced by any mass function.

    >>> model = load("examples/football.toml")
    >>> model.lower({"win": 3, "loss": -1})
    Fraction(19, 20)
    """
    with opened(path, rounded=rounded, encoding=encoding, contamination=contamination) as file:
        return file.model


def solve(
    path: FileName,
    queries: Iterable[str] = (),
    executor: Executor | None = None,
    *,
    rounded: bool | int | None = None,
    encoding: str = "utf-8",
    contamination: NumberLike | None = None,
    certify: bool = False,
) -> Report:
    """What `exact solve` prints: the verdicts, and the answers to the file's queries and to these.

    An `executor` shares out the queries, and does not change the report. The certificates of the
    bounds are made when they are first asked for, or with `certify` at once, which is then faster.

    >>> solve("examples/football.toml", ["P(loss)"]).as_data()["answers"][-1]
    {'query': 'P(loss)', 'lower': '0', 'upper': '1/4'}
    """
    request = Request(
        read_source(path, encoding, rounded, contamination),
        one_or_several(queries, "queries"),
        certify,
    )
    if executor is None:
        return _report(request)
    require_executor(executor)
    from exact.files.parallel import shared_report

    with request.explaining_errors():
        return shared_report(request, executor)


def solve_each(
    paths: Iterable[FileName],
    queries: Iterable[str] = (),
    executor: Executor | None = None,
    *,
    rounded: bool | int | None = None,
    encoding: str = "utf-8",
    contamination: NumberLike | None = None,
    certify: bool = False,
) -> list[Report | ExactError]:
    """The reports on many files, in order. A bad file has its error in place of a report.

    >>> solve_each(["examples/urn.toml", "examples/lost.toml"])[1]
    InputError('examples/lost.toml: cannot read the file: No such file or directory')
    """
    names = one_or_several(paths, "files")
    read = partial(read_source, encoding=encoding, rounded=rounded, contamination=contamination)
    sources = (_or_error(read, name) for name in names)
    work = partial(_report_or_error, one_or_several(queries, "queries"), certify)
    return list(with_bar(in_order(work, sources, executor), "files", len(names)))


@contextmanager
def opened(
    path: FileName,
    *,
    rounded: bool | int | None = None,
    encoding: str = "utf-8",
    contamination: NumberLike | None = None,
) -> Iterator[ModelFile]:
    """A file, read and checked. Bad input within the block is reported under the file's name."""
    request = Request(read_source(path, encoding, rounded, contamination))
    with request.explaining_errors():
        yield request.read()


def _report(request: Request) -> Report:
    with request.explaining_errors():
        return request.read().report()


def _report_or_error(
    queries: tuple[str, ...], certify: bool, source: Source | ExactError
) -> Report | ExactError:
    if isinstance(source, ExactError):
        return source
    return _or_error(_report, Request(source, queries, certify))


def _or_error(work: Callable[[A], T], argument: A) -> T | ExactError:
    try:
        return work(argument)
    except ExactError as error:
        return error
