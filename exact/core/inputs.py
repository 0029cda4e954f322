"""What users pass for a gamble, an event or a list of them, as plain lists and positions.

Whatever has labels is read by its labels, and whatever has two readings is refused. `Space`
makes its gambles and events from these functions, so every model reads the same forms.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence, Set
from fractions import Fraction
from itertools import compress, islice
from numbers import Integral, Real
from os import PathLike
from typing import TYPE_CHECKING, TypeAlias, TypeVar, cast

from exact.core.errors import InputError, NotationError, unknown
from exact.core.vectors import Vector
from polyhedra.arrays import (
    Frame,
    Keyed,
    Labelled,
    first_repeated,
    is_array,
    is_frame,
    is_iterable,
    is_keyed,
    is_numbering,
    keyed_items,
    labelled,
    unpacked,
)
from polyhedra.numbers import NumberLike, excerpt, is_truth, rational, spell

if TYPE_CHECKING:
    from exact.core.spaces import Space

T = TypeVar("T")

GambleLike: TypeAlias = Vector | str | Iterable[object] | Callable[..., object]
"""A gamble; its values as a list, array, mapping, series or function; or its text."""

EventLike: TypeAlias = Vector | Hashable | Iterable[object] | Callable[..., object]
"""An event; one outcome or several; a mask or a predicate; or its text."""


WIDTH = "1e-9"
"""That of a bracket around a bound, unless the user asks for another."""


def bracket_width(width: NumberLike) -> Fraction:
    """A user's width, which must be positive."""
    if (number := rational(width)) <= 0:
        raise InputError("the width of a bracket is positive")
    return number


def natural_number(number: object, role: str) -> int:
    """A whole number from 0 up, or an error that says what it was to be."""
    if isinstance(number, bool) or not isinstance(number, Integral) or int(number) < 0:
        raise InputError(f"{role} is a whole number from 0 up, not {excerpt(number)}")
    return int(number)


def several(items: Iterable[T], role: str) -> Iterable[T]:
    """Check that a user's argument is a list or the like, and not one gamble or one name."""
    if type(items) is list:
        return items
    # The keys of a mapping would pass for the texts of gambles.
    has_names = isinstance(items, Mapping) and any(isinstance(key, str | int) for key in items)
    if has_names or isinstance(items, Vector) or is_frame(items) or not is_iterable(items):
        advice = "; pass its values()" if has_names else ""
        raise InputError(f"expected a list of {role}, but got {excerpt(items)}{advice}")
    return cast("Iterable[T]", unpacked(items)) if is_array(items) else items


def one_or_several(items: Iterable[T], role: str) -> tuple[T, ...]:
    """The same for texts or paths, of which one stands for a list of one."""
    return (cast(T, items),) if isinstance(items, str | PathLike) else tuple(several(items, role))


def rows_in(space: Space, table: Iterable[T], role: str) -> Iterable[T | list[object]]:
    """The gambles or mass functions in a list, in an array or in a data frame."""
    return framed(space, table).rows if is_frame(table) else several(table, role)


def named_rows(space: Space, frame: Frame) -> dict[Hashable, list[object]]:
    """The gambles in a data frame, by the labels that it gives them."""
    names, _, rows = framed(space, frame)
    if (twice := first_repeated(names)) is not None:
        raise InputError(f"the data frame has two rows {excerpt(names[twice])}")
    return dict(zip(names, rows))


def framed(space: Space, frame: Frame, has_names: bool = True) -> Labelled:
    """A data frame with a column for each outcome, in the order of the space.

    The outcomes may label its columns or its rows. Columns that are merely numbered stand for the
    outcomes in order. If it `has_names`, a column of text is not data, but labels the rows.
    """
    table = _with_names(space, labelled(frame), has_names)
    # Rows that are merely numbered match numbered outcomes by chance, unless the cells are names.
    is_telling = not has_names or not is_numbering(table.names)
    has_outcomes_as_rows = is_telling and _are_outcomes(space, table.names)
    if has_outcomes_as_rows and not _are_outcomes(space, table.columns):
        table = table.transposed()
    columns = dict(zip(positions_of(space, table.columns), range(len(table.columns))))
    if len(columns) < space.size:
        missing = space.outcome(next(k for k in range(space.size) if k not in columns))
        raise InputError(f"the data frame has no column for the outcome {excerpt(missing)}")
    rows = [[row[columns[k]] for k in range(space.size)] for row in table.rows]
    return Labelled(table.names, list(space), rows)


def positions_of(space: Space, labels: Sequence[Hashable]) -> list[int]:
    """The outcomes that the labels of a series or a data frame stand for."""
    found = _found(space, labels)
    if len(labels) == space.size and is_numbering(labels) and set(found) == {None}:
        return list(range(space.size))
    for label, position in zip(labels, found):
        if position is None:
            raise unknown("outcome", label, space)
    if (twice := first_repeated(found)) is not None:
        raise InputError(f"two labels name the outcome {excerpt(labels[twice])}")
    return cast("list[int]", found)


def values_by_position(space: Space, values: Keyed) -> dict[int, object]:
    """The values of a mapping or a series, by the positions of their outcomes."""
    items = keyed_items(values)
    keys = [key for key, _ in items]
    positions = positions_of(space, keys) if is_array(values) else map(space.index, keys)
    entries = dict(zip(positions, (value for _, value in items)))
    if len(entries) < len(items):
        raise InputError("two keys of the gamble name the same outcome")
    return entries


def leaves_out_outcomes(space: Space, values: object) -> bool:
    """Whether this is a mapping or a series without a value for some outcome."""
    if not is_keyed(values) or is_frame(values):
        return False
    return len(values_by_position(space, values)) < space.size


def values_in_order(space: Space, values: object) -> list[object]:
    """The values of a gamble that gives one for each outcome in turn."""
    if is_frame(values):
        rows = framed(space, values).rows
        if len(rows) != 1:
            raise InputError(f"expected one gamble, but this data frame holds {len(rows)}")
        return rows[0]
    if not is_iterable(values) or isinstance(values, Set):
        raise InputError(
            "expected a gamble, a list of values or a mapping from outcomes to values,"
            f" but got {excerpt(values)}{_remedy(values)}"
        )
    space.require_listable()
    if is_array(values):
        return _flattened(space, values)
    listed = list(islice(values, space.size + 1))
    if len(listed) > space.size:
        raise InputError(f"expected {space.size} values, one for each outcome, but got more")
    return listed


def applied(function: Callable[..., T], arguments: Iterable[object], noun: str) -> list[T]:
    """The values of a user's function. An error inside it stays the user's own."""
    try:
        return [function(argument) for argument in arguments]
    except (TypeError, ValueError) as error:
        inner = error.__traceback__
        while inner and inner.tb_frame.f_code.co_filename == __file__:
            inner = inner.tb_next
        if inner is not None:
            raise
        problem = f"expected a function of one argument, the {noun}, but calling it failed: {error}"
        raise NotationError(problem) from None


def members(space: Space, event: object) -> Iterable[int]:
    """The positions of the outcomes in an event: one outcome, several, or a mask."""
    if type(event) is range or (type(event) is list and event and type(event[0]) is str):
        return [_position(space, outcome) for outcome in event]
    if is_frame(event):
        raise InputError("expected an event, but got a data frame: take one of its columns")
    if is_keyed(event):
        return _marked_keys(space, event)
    if not is_iterable(event):
        return [_position(space, event)]
    if isinstance(event, tuple) and event in space and not all(x in space for x in event):
        return [space.index(event)]
    if not isinstance(event, list | tuple) and not is_array(event):
        return [_position(space, outcome) for outcome in event]
    entries = _flattened(space, event) if is_array(event) else list(event)
    if _is_mask(space, entries, may_list_truths=not is_array(event)):
        return compress(range(space.size), entries)
    return [_position(space, outcome) for outcome in entries]


def _remedy(values: object) -> str:
    """What a user who passed this for a gamble may have meant."""
    if isinstance(values, Real):
        return "; a sure amount is written space.constant(…)"
    return "; leave out the P(…) or E(…)" if hasattr(values, "between") else ""


def _is_mask(space: Space, entries: Sequence[object], may_list_truths: bool) -> bool:
    """Whether these say for each outcome if it is in the event, rather than list those that are."""
    if not entries or not all(map(_is_zero_or_one, entries)):
        return False
    are_truths = all(map(is_truth, entries))
    rivals = [space.outcome(space.index(x)) for x in (0, 1) if x in space]
    if not rivals or (are_truths and not any(map(is_truth, rivals))):
        if tuple(entries) in space and not are_truths:
            raise InputError(f"this may be a mask or an outcome: write [{tuple(entries)}] for one")
        if len(entries) != space.size and (are_truths or len(entries) > 1):
            raise InputError(
                f"a mask has {spell(space.size)} entries, one for each outcome,"
                f" but this has {len(entries)}"
            )
        return len(entries) == space.size
    is_repeated = len(set(entries)) < len(entries)
    if is_repeated or (are_truths and not may_list_truths and len(entries) == space.size):
        advice = "a mapping from outcomes" if any(map(is_truth, rivals)) else "a list of booleans"
        raise InputError(
            f"{excerpt(entries)} looks like a mask, but {excerpt(rivals[0])} is an outcome here:"
            f" list each outcome of the event once, or give the mask as {advice}"
        )
    return False


def _marked_keys(space: Space, event: Keyed) -> Iterable[int]:
    """A mapping or series says which keys are in the event; a series may also list outcomes."""
    items = keyed_items(event)
    keys, marks = [key for key, _ in items], [mark for _, mark in items]
    is_mask = all(map(_is_zero_or_one, marks))
    if not is_array(event):
        if not is_mask and not all(isinstance(mark, Real | str) and mark for mark in marks):
            raise InputError("it is unclear which keys are in the event: list the outcomes alone")
        return compress([_position(space, key) for key in keys], marks)
    lists_outcomes = all(mark in space for mark in marks)
    if is_mask and (not lists_outcomes or all(map(is_truth, marks))):
        return compress(positions_of(space, keys), marks)
    if lists_outcomes and (is_numbering(keys) or not _are_outcomes(space, keys)):
        return members(space, marks)
    raise InputError(
        "it is unclear which outcomes this series puts in the event:"
        " list them, or give True or False for each"
    )


def _flattened(space: Space, array: Iterable[object]) -> list[object]:
    """The entries of an array. On a product space it may have an axis for each variable."""
    entries = unpacked(array)
    sizes = tuple(factor.size for factor in getattr(space, "variables", {}).values())
    if tuple(getattr(array, "shape", ())) == sizes:
        for _ in sizes[1:]:
            entries = [entry for part in entries for entry in unpacked(cast("list[object]", part))]
    return entries


def _position(space: Space, outcome: object) -> int:
    """As `Space.index`, but a truth value does not pass for the outcome 1 or 0."""
    if type(outcome) is str or type(outcome) is int:
        return space.index(outcome)
    if is_array(outcome):  # a row of an array of joint outcomes
        outcome = tuple(unpacked(outcome))
    position = space.index(outcome)
    if is_truth(outcome) and not is_truth(space.outcome(position)):
        raise InputError("an event lists its outcomes, or has a truth value for every one")
    return position


def _is_zero_or_one(entry: object) -> bool:
    return is_truth(entry) or (isinstance(entry, Real) and entry in (0, 1))


def _found(space: Space, labels: Sequence[Hashable]) -> list[int | None]:
    """The position of each label's outcome. A header that was read from a file is text."""
    found = [space.index(label) if label in space else None for label in labels]
    if None not in found or not space.is_listable():
        return found
    by_text = {space.label(outcome): k for k, outcome in enumerate(space)}
    return [by_text.get(space.label(x)) if k is None else k for x, k in zip(labels, found)]


def _are_outcomes(space: Space, labels: Sequence[Hashable]) -> bool:
    return len(labels) == space.size and set(_found(space, labels)) == set(range(space.size))


def _with_names(space: Space, table: Labelled, has_names: bool) -> Labelled:
    """The table with its column of outcomes or of names, if any, as the names of its rows."""
    others = [k for k, position in enumerate(_found(space, table.columns)) if position is None]
    textual = [k for k in others if table.rows and all(is_name(row[k]) for row in table.rows)]
    listing = [k for k in textual if _are_outcomes(space, [row[k] for row in table.rows])]
    if listing and not _are_outcomes(space, table.names):
        k = listing[0]
    elif has_names and len(textual) == 1:
        k = textual[0]
    else:
        return table
    names = [cast(str, row[k]) for row in table.rows]
    rows = [row[:k] + row[k + 1 :] for row in table.rows]
    return Labelled([*names], table.columns[:k] + table.columns[k + 1 :], rows)


def is_name(cell: object) -> bool:
    """Whether a cell of a data frame is a word, and not a number."""
    return isinstance(cell, str) and cell.lstrip()[:1].isalpha()
