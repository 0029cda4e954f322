"""From a file to its model, and to its report."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from os import PathLike, fspath
from pathlib import Path
from typing import Any

from exact.core.errors import InputError
from exact.files.disk import FileName, located, read_text
from exact.files.kinds import class_for
from exact.files.model_file import ModelFile
from exact.files.reports import Report
from exact.files.toml import from_toml
from polyhedra.errors import shorten

TABLE_SUFFIXES = ".csv", ".tsv", ".tab", ".txt"
POLYHEDRON_SUFFIXES = ".ine", ".ext"


def load(path: FileName) -> Any:
    """The model of a TOML file, or of a table of assessments; docs/model-files.md has the formats.

    >>> model = load("examples/football.toml")
    >>> model.lower({"win": 3, "loss": -1})
    Fraction(19, 20)
    """
    with opened(path) as file:
        file.questions()
        return file.model


def solve(path: FileName, queries: Iterable[str] = ()) -> Report:
    """What `exact solve` prints: the verdicts, and the answers to the file's queries and to these.

    >>> solve("examples/football.toml", ["P(loss)"]).as_data()["answers"][-1]
    {'query': 'P(loss)', 'lower': '0', 'upper': '1/4'}
    """
    with opened(path) as file:
        return file.report([queries] if isinstance(queries, str) else queries)


@contextmanager
def opened(path: FileName) -> Iterator[ModelFile]:
    """A file by its kind. Bad input within the block is reported under the file's name."""
    if not isinstance(path, str | PathLike):
        raise InputError(f"expected the name of a file, but got {shorten(repr(path))}")
    with located(fspath(path)):
        text, suffix = read_text(path), Path(path).suffix.lower()
        if suffix in POLYHEDRON_SUFFIXES:
            raise InputError("this is a polyhedron, not a model: list its vertices or facets")
        if suffix in TABLE_SUFFIXES:
            from exact.files.tables import TableFile

            yield TableFile(text)
        else:
            document = from_toml(text)
            yield class_for(document)(document)
