"""Arrays, series and data frames as plain lists with their labels.

They are recognised by what they can do, so neither NumPy nor pandas is imported for other data.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence, Set
from typing import NamedTuple, Protocol, TypeGuard

from polyhedra.errors import InputError
from polyhedra.numbers import excerpt


class Array(Protocol):
    """An array of NumPy, or whatever converts to one."""

    def __array__(self) -> object: ...
    def __iter__(self) -> Iterator[object]: ...


class Keyed(Protocol):
    """Values that come with keys: a mapping, or a series of pandas."""

    def keys(self) -> Iterable[Hashable]: ...
    def items(self) -> Iterable[tuple[Hashable, object]]: ...


class Frame(Protocol):
    """A data frame of pandas or Polars."""

    @property
    def columns(self) -> Iterable[Hashable]: ...
    def __len__(self) -> int: ...
    def __iter__(self) -> Iterator[object]: ...
    def __getitem__(self, column: Hashable, /) -> Array: ...


class Labelled(NamedTuple):
    """The cells of a data frame, row by row, with the names of its rows and its columns."""

    names: list[Hashable]
    columns: list[Hashable]
    rows: list[list[object]]

    def transposed(self) -> Labelled:
        """The same cells, with a row for each column."""
        rows = [[row[k] for row in self.rows] for k in range(len(self.columns))]
        return Labelled(self.columns, self.names, rows)


def is_frame(values: object) -> TypeGuard[Frame]:
    """Whether this is a table with labelled columns."""
    return hasattr(values, "__array__") and hasattr(type(values), "columns")


def is_keyed(values: object) -> TypeGuard[Keyed]:
    """Whether values come with keys, as in a mapping or a series, and not by position."""
    return hasattr(values, "keys") and hasattr(values, "items") and not isinstance(values, type)


def is_array(values: object) -> TypeGuard[Array]:
    """Whether this is an array or a series, and not one of NumPy's scalars."""
    return (
        hasattr(values, "__array__")
        and not isinstance(values, type)
        and getattr(values, "ndim", 1) != 0
    )


def is_iterable(values: object) -> TypeGuard[Iterable[object]]:
    """Whether this holds several values. Text is one value."""
    is_single = isinstance(values, str | bytes) or getattr(values, "ndim", 1) == 0
    return isinstance(values, Iterable) and not is_single


def is_numbering(labels: Sequence[Hashable]) -> bool:
    """Whether these are the labels 0, 1, 2, … that pandas gives to what has none."""
    return all(type(label) is int and label == k for k, label in enumerate(labels))


def unpacked(values: Iterable[object]) -> list[object]:
    """The entries of a list or array, or the rows of a matrix.

    Python would widen a float of single precision, and 0.1 would become 0.10000000149; so those
    stay as they are.

    >>> import numpy
    >>> unpacked(numpy.array([1, 2])), unpacked(numpy.float32([0.1]))
    ([1, 2], [np.float32(0.1)])
    """
    if not hasattr(values, "__array__"):
        return list(values)
    import numpy

    try:
        array = numpy.asarray(values)
    except (TypeError, ValueError, RuntimeError) as error:
        raise InputError(f"this {type(values).__name__} is not an array: {error}") from None
    if hasattr(values, "recordmask") and numpy.ma.is_masked(values):
        raise InputError("the array has masked entries: fill them in, or leave them out")
    is_narrow = array.dtype.kind == "f" and array.dtype != numpy.float64
    if array.ndim != 1 or is_narrow or array.dtype.kind in "mM":
        return list(array)
    entries: list[object] = array.tolist()
    return entries


def keyed_items(values: Keyed) -> list[tuple[Hashable, object]]:
    """The keys of a mapping, or the labels of a series, each with its value."""
    if is_array(values):
        return list(zip(values.keys(), unpacked(values)))  # type: ignore[attr-defined]
    return list(values.items())


def first_repeated(labels: Sequence[Hashable]) -> int | None:
    """The place of the first label that comes again later, if any does.

    >>> first_repeated("abcb"), first_repeated("abc")
    (1, None)
    """
    if len(set(labels)) == len(labels):
        return None
    counts = Counter(labels)
    return next(place for place, label in enumerate(labels) if counts[label] > 1)


def labelled(frame: Frame) -> Labelled:
    """The contents of a data frame. Each column keeps the precision of its own floats."""
    columns = list(frame.columns)
    if (twice := first_repeated(columns)) is not None:
        raise InputError(f"the data frame has two columns {excerpt(columns[twice])}")
    index = list(frame.index if hasattr(type(frame), "index") else range(len(frame)))  # type: ignore[attr-defined]
    return Labelled(columns, index, [unpacked(frame[label]) for label in columns]).transposed()


def matrices(*tables: object) -> list[list[list[object]]]:
    """The rows of some tables with the same columns: lists of rows, arrays or data frames.

    Labelled columns are matched by their labels. They keep the order in which they first come,
    unless the labels are the numbers from 0.

    >>> matrices([{"x": 1, "y": 2}], [{"y": 4, "x": 3}, (5, 6)]), matrices([{1: 7, 0: 5}])
    ([[[1, 2]], [[3, 4], [5, 6]]], [[[5, 7]]])
    """
    order: list[Hashable] = []

    def cells(row: object) -> list[object]:
        if type(row) is list:
            return row
        if type(row) is tuple:
            return list(row)
        if not is_keyed(row):
            return _ordered(row, "a row, as a list of numbers")
        by_label = dict(keyed_items(row))
        if not order:
            numbers = range(len(by_label))
            order.extend(numbers if by_label.keys() == set(numbers) else by_label)
            if type(row) is dict and order != list(numbers) and all(type(x) is int for x in order):
                raise InputError(f"the row {excerpt(row)} leaves out coordinates: list them all")
        if by_label.keys() != set(order):
            raise InputError(f"expected the columns {excerpt(order)}, not {excerpt([*by_label])}")
        return [by_label[label] for label in order]

    return [[cells(row) for row in _rows(table)] for table in tables]


def _rows(table: object) -> Iterable[object]:
    if is_frame(table):
        _, columns, rows = labelled(table)
        return [_Row(zip(columns, row)) for row in rows]
    if isinstance(table, Set):  # the order of the rows does not matter
        return table
    return _ordered(table, "a list of rows, each a list of numbers")


class _Row(dict[Hashable, object]):
    """A row of a data frame, which has a cell under every label."""


def _ordered(values: object, expected: str) -> list[object]:
    if not is_iterable(values) or isinstance(values, Set | Mapping):
        why = ": a set has no order" if isinstance(values, Set) else ""
        raise InputError(f"expected {expected}, but got {excerpt(values)}{why}")
    return unpacked(values)
