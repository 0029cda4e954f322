"""The one door for data that comes as floats: rounding it to decimals, on purpose."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping, Sequence, Set
from fractions import Fraction
from math import isqrt
from typing import TypeVar, overload

from exact.core.decimals import Decimals
from exact.core.errors import InputError, LimitError
from exact.core.inputs import is_name, natural_number
from polyhedra.arrays import (
    Array,
    Frame,
    is_array,
    is_frame,
    is_iterable,
    is_keyed,
    keyed_items,
    labelled,
    unpacked,
)
from polyhedra.errors import shorten
from polyhedra.numbers import (
    NumberLike,
    excerpt,
    rational,
    relative_error,
    spell,
    spelt_ratio,
)

MAX_ROUNDING_DIGITS = 1_000
MAX_ROUNDING_DEPTH = 32

_FINE = 10**24
"""Entries are balanced in whole numbers, this many to a unit of the last digit."""

Key = TypeVar("Key", bound=Hashable)
Table = TypeVar("Table", bound=Frame)


@overload
def rounded(values: Table, digits: int = 9, total: NumberLike | None = None) -> Table: ...
@overload
def rounded(  # type: ignore[overload-overlap]
    values: Mapping[Key, NumberLike], digits: int = 9, total: NumberLike | None = None
) -> dict[Key, Fraction]: ...
@overload
def rounded(  # type: ignore[overload-overlap]
    values: NumberLike, digits: int = 9, total: NumberLike | None = None
) -> Fraction: ...
@overload
def rounded(  # type: ignore[overload-overlap]
    values: Iterable[NumberLike], digits: int = 9, total: NumberLike | None = None
) -> list[Fraction]: ...
@overload
def rounded(
    values: Iterable[Iterable[NumberLike]] | Array, digits: int = 9, total: NumberLike | None = None
) -> list[list[Fraction]]: ...
def rounded(values: object, digits: int = 9, total: NumberLike | None = None) -> object:
    """Numbers rounded to `digits` decimal places, as Fractions; a tie goes to the even digit.

    A number gives a number, a list or array gives lists, a mapping gives a dictionary, and a series
    or data frame of pandas gives another with the same labels.

    With `total`, each row is made to sum to exactly that. Its entries move as little as possible,
    none changes its sign, and zeros stay zero. A row that is further off than rounding to `digits`
    places, or the precision of its floats, can explain is refused.

    >>> rounded(1 - 0.7)
    Fraction(3, 10)
    >>> rounded({"a": 1 / 3, "b": 2 / 3, "c": 0.0}, digits=2, total=1)
    {'a': Fraction(33, 100), 'b': Fraction(67, 100), 'c': Fraction(0, 1)}
    >>> rounded([[0.5, 0.5], [0.5, 0.4]], total=1)
    Traceback (most recent call last):
    polyhedra.errors.InputError: row 2: the entries sum to 0.9, which is further from 1 than ...
    """
    if natural_number(digits, "`digits`") > MAX_ROUNDING_DIGITS:
        raise LimitError(f"`digits` is past the limit of {MAX_ROUNDING_DIGITS:,}")
    rounding = _Rounding(int(digits), None if total is None else rational(total))
    if _has_entries(values):
        return rounding.collection(values, depth=0)
    if total is not None:
        raise InputError("`total` is the sum of a row, but this is one number")
    return rounding.row([values])[0]


class _Rounding:
    """Rounds rows to one number of digits and, if there is one, to one total."""

    def __init__(self, digits: int, total: Fraction | None) -> None:
        self.digits, self.scale, self.total = digits, 10**digits, total
        if total is not None and (total * self.scale).denominator != 1:
            raise InputError(f"no numbers of {digits} decimals sum to {shorten(spell(total))}")

    def collection(self, values: object, depth: int) -> object:
        """The same collection with rounded entries."""
        if depth > MAX_ROUNDING_DEPTH:
            raise LimitError(f"the lists are nested past the limit of {MAX_ROUNDING_DEPTH} levels")
        if is_frame(values):
            return self._frame(values)
        if is_keyed(values):
            items = keyed_items(values)
            keys = [key for key, _ in items]
            entries = self._entries([value for _, value in items], keys, depth)
            labels = {"index": values.keys(), "name": getattr(values, "name", None)}
            if is_array(values):
                return _like(values, entries, **labels)
            return dict(zip(keys, entries))
        if isinstance(values, Set) or not is_iterable(values):
            raise InputError(f"expected a number, or a list of numbers, but got {excerpt(values)}")
        listed = unpacked(values)
        return self._entries(listed, range(1, len(listed) + 1), depth)

    def row(self, entries: Sequence[object]) -> list[Fraction]:
        """One row of numbers, rounded."""
        ratios = [spelt_ratio(entry) for entry in entries]
        if self.total is None:
            units = [_nearest(top * self.scale, bottom) for top, bottom in ratios]
        else:
            sizes = [top * self.scale * _FINE // bottom or int(top > 0) for top, bottom in ratios]
            self._require_near(self.total, sizes, entries)
            units = _apportioned(sizes, int(self.total * self.scale))
        return [Fraction(count, self.scale) for count in units]

    def _entries(
        self, entries: Sequence[object], labels: Iterable[Hashable], depth: int
    ) -> Sequence[object]:
        if not any(_has_entries(x) for x in entries if type(x) is not float):
            return self.row(entries)
        rows: list[object] = []
        for label, entry in zip(labels, entries):
            try:
                is_number = self.total is None and not _has_entries(entry)
                rows.append(
                    self.row([entry])[0] if is_number else self.collection(entry, depth + 1)
                )
            except LimitError:
                raise
            except InputError as error:
                raise error.at(f"row {excerpt(label)}") from None
        return rows

    def _frame(self, frame: Frame) -> object:
        """Columns of names stay as they are."""
        index, columns, rows = labelled(frame)
        numeric = [k for k in range(len(columns)) if not all(is_name(row[k]) for row in rows)]
        numbers = [[row[k] for k in numeric] for row in rows]
        for label, row, entries in zip(index, rows, numbers):
            try:
                for k, value in zip(numeric, self.row(entries)):
                    row[k] = value
            except InputError as error:
                raise error.at(f"row {excerpt(label)}") from None
        if not hasattr(type(frame), "index"):  # a frame of Polars cannot compute with Fractions
            return [dict(zip(columns, row)) for row in rows]
        return _like(frame, rows, index=frame.index, columns=frame.columns)  # type: ignore[attr-defined]

    def _require_near(self, total: Fraction, sizes: list[int], entries: Sequence[object]) -> None:
        gap = abs(sum(sizes) - total * self.scale * _FINE)
        if gap <= len(sizes) or gap < _rounding_error(sizes, _FINE):
            return
        # The errors of floating arithmetic add up about as a random walk does.
        precision = max(map(relative_error, entries), default=0)
        if gap <= precision * (4 + isqrt(len(sizes))) * sum(map(abs, sizes)):
            return
        fewer = (
            digits
            for digits in range(self.digits - 1, 1, -1)
            if gap < _rounding_error(sizes, _FINE * 10 ** (self.digits - digits))
        )
        digits = next(fewer, None)
        advice = (
            "if the entries are weights, divide them by their sum"
            if digits is None
            else f"if the entries have only {digits} good decimal places, round to {digits} digits"
        )
        found, _ = Decimals(12).nearest(Fraction(sum(sizes), self.scale * _FINE))
        raise InputError(
            f"the entries sum to {shorten(found)}, which is further from {shorten(spell(total))}"
            f" than rounding explains; {advice}"
        )


def _rounding_error(sizes: Iterable[int], unit: int) -> int:
    """How far a sum can have moved when each entry was rounded to this unit."""
    return sum(min(unit, abs(size)) for size in sizes) // 2


def _apportioned(sizes: Sequence[int], total: int) -> list[int]:
    """The whole units nearest to the sizes, in least squares, that have this total.

    All entries shift alike until the total is right, but none past zero. Then the largest
    remainders are rounded up (Balinski and Young, Fair Representation: Hamilton's method).
    """
    # What is negative by less than half a unit is a zero with noise.
    moving = {k: size for k, size in enumerate(sizes) if size > 0 or -2 * size > _FINE}
    gap = total * _FINE - sum(moving.values())
    for k in sorted((k for k in moving if moving[k] * gap < 0), key=lambda k: abs(moving[k])):
        if abs(moving[k]) * len(moving) >= abs(gap):
            break
        gap += moving.pop(k)
    units, remainders = [0] * len(sizes), {}
    for k, size in moving.items():
        units[k], remainders[k] = divmod(size * len(moving) + gap, _FINE * len(moving))
    for k in sorted(moving, key=lambda k: -remainders[k])[: total - sum(units)]:
        units[k] += 1
    return units


def _nearest(top: int, bottom: int) -> int:
    whole, remainder = divmod(top, bottom)
    rounds_up = 2 * remainder > bottom or (2 * remainder == bottom and whole % 2 == 1)
    return whole + 1 if rounds_up else whole


def _has_entries(values: object) -> bool:
    return is_iterable(values) or is_frame(values)


def _like(original: object, contents: object, **labels: object) -> object:
    """A series or data frame of the same library, which holds Fractions."""
    return type(original)(contents, dtype=object, **labels)  # type: ignore[call-arg]
