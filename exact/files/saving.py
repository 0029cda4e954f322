"""From a model to a file that loads back equal."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from exact.core.errors import InputError, LossError
from exact.core.gambles import Gamble
from exact.core.inputs import one_or_several
from exact.core.spaces import Space
from exact.documents.disk import FileName, file_name, write_file
from exact.documents.fields import Fields
from exact.documents.kinds import Kind
from exact.documents.questions import FileModel
from exact.documents.sources import Contents, Source
from exact.documents.toml import as_toml, from_toml
from exact.documents.values import read_text
from exact.documents.writer import Writer
from exact.files.formats import OTHER_FORMATS, Request, suffix_of
from exact.files.kinds import FORMATS, KINDS, RESERVED, STEPS
from exact.files.pipeline import read_file
from exact.files.tables import writing
from polyhedra.numbers import excerpt


class Layer(NamedTuple):
    """The fields of a kind or a step, with their values."""

    fields: Fields
    values: Mapping[str, object]


def save(
    model: object,
    path: FileName,
    queries: Iterable[str] = (),
    names: Mapping[str, Gamble] | None = None,
) -> None:
    """Write a model, with any queries, to a file from which `load` returns an equal model.

    The file is TOML, unless its suffix is that of a table. It is replaced in one step. `names`
    are events and gambles that it defines, for the queries to use. A result of `decide` or
    `optimal_strategies` is saved as its model, with the question for `solve` to answer again.

    >>> from exact import load
    >>> path = getfixture("tmp_path") / "model.toml"
    >>> save(model := load("examples/football.toml"), path)
    >>> load(path) == model
    True
    """
    name = file_name(path)
    suffix = suffix_of(name)
    if suffix in writing.SUFFIXES:
        if queries or names:
            raise InputError("a table holds no queries or names: save to a .toml file")
        write_file(path, _table(model, name))
    elif suffix in FORMATS or suffix in OTHER_FORMATS:
        raise InputError(f"a model is not saved as {suffix}: save to a .toml file")
    else:
        write_file(path, to_toml(model, queries, names))


def _table(model: FileModel, name: str) -> bytes:
    """The content of a table that loads back equal to the model, if there is one."""
    rows = _table_rows(model)
    if rows is not None:
        content = writing.table_bytes(rows, suffix_of(name))
        with suppress(InputError):
            if Request(Source(name, content)).read().model == model:
                return content
    raise InputError(
        "a table holds only a lower prevision, probability intervals or a hull of mass functions,"
        " on outcomes that are plain names: save to a .toml file"
    )


def _table_rows(model: FileModel) -> Iterable[Sequence[writing.Cell]] | None:
    values: Mapping[str, FileModel] = _layers(model)[1][-1].values
    if values.keys() == {"vertices"}:
        return writing.mass_function_rows(model.space, values["vertices"])
    if values.keys() == {"standard"}:
        table = _written_part(model)["standard"]
        if isinstance(table, dict) and table["kind"] == "intervals":
            return writing.interval_rows(model.space, table)
    if values.keys() <= {"assessments", "standard"} and hasattr(model, "assessments"):
        return writing.assessment_rows(model.space, model.assessments)
    return None


def to_toml(
    model: object, queries: Iterable[str] = (), names: Mapping[str, Gamble] | None = None
) -> str:
    """The text of a model's file.

    >>> from exact import LowerPrevision, P
    >>> heads, tails = Space(["heads", "tails"]).singletons()
    >>> print(to_toml(LowerPrevision(heads.space, [P(heads) >= "2/5"]), ["P(tails)"]))
    outcomes = ["heads", "tails"]
    assessments = ["P(heads) >= 2/5"]
    queries = ["P(tails)"]
    """
    if not isinstance(names, Mapping | None):
        raise InputError("expected a mapping from names to gambles")
    asked = [
        read_text(x, 'a query in quotes, such as "P(a)"')
        for x in one_or_several(queries, "queries")
    ]
    writer, keys = _written(model, names or {})
    space = writer.space_keys() if hasattr(model, "space") else {}
    if not asked:
        return as_toml(space | keys)
    text = as_toml(space | keys | {"queries": asked})
    with suppress(LossError):
        read_file(Contents(from_toml(text)))  # a bad query would keep the file from loading
    return text


def _written(model: FileModel, names: Mapping[str, Gamble]) -> tuple[Writer, dict[str, object]]:
    """A model's keys, all but the space, and the writer that made them."""
    kind, layers = _layers(model)
    # A model on countably many outcomes has no `Space`, and its fields need none.
    writer = kind.writer(getattr(model, "space", Space([0])), RESERVED, _written_part)
    for name, gamble in names.items():
        writer.define(read_text(name, "a name"), writer.space.gamble(gamble))
    keys: dict[str, object] = {}
    for fields, values in layers:
        for key in (key for key, value in values.items() if value is not None):
            data = fields[key].write(writer, values[key])
            earlier = keys.pop(key, None)
            is_joined = isinstance(earlier, list) and isinstance(data, list)
            keys[key] = [*earlier, *data] if is_joined else data  # type: ignore[misc]
            keys |= writer.name_keys()
    return writer, keys


def _written_part(model: object) -> Mapping[str, object]:
    return _written(model, {})[1]


def _layers(model: FileModel) -> tuple[Kind, list[Layer]]:
    """The kind of file that holds a model, and the values of that kind and of each step."""
    if isinstance(model, type):
        raise InputError(f"expected a model to save, but got the class {model.__name__}")
    name = _kind_of(model)
    for step in (entry.load() for entry in STEPS if entry.may_save(name)):
        found = step.values(model)
        if found is not None:
            kind, layers = _layers(found[0])
            return kind, [*layers, Layer(step.fields, found[1])]
    for kind in (entry.load() for entry in KINDS if entry.may_save(name)):
        values = kind.values_of(model)
        if values is not None:
            return kind, [Layer(kind.fields, values)]
    if not hasattr(model, "definition"):
        raise InputError(f"expected a model to save, but got {excerpt(model)}")
    fields = model.definition().fields
    if fields.keys() == {"model"}:  # it stands for that, as a counterexample does
        return _layers(fields["model"])
    raise InputError(
        f"no file holds a model of the kind {name!r}: save the model that it comes from,"
        " or its credal set"
    )


def _kind_of(model: FileModel) -> str:
    return str(model.definition().kind) if hasattr(model, "definition") else type(model).__name__
