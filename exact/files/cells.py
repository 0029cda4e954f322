"""The cells of a spreadsheet: numbers as people type them, and text that is never a formula."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterable, Sequence
from fractions import Fraction

from polyhedra.errors import InputError, LimitError, shorten
from polyhedra.numbers import rational, spell

_GROUPED = re.compile(r"[-+−–]?\s*[1-9][0-9]{0,2}([.,])[0-9]{3}")
_DECIMAL = re.compile(r"[-+−–]?\s*[0-9]*([.,])[0-9]+(?:[eE][-+]?[0-9]+)?\s*%?")
_DATE = re.compile(
    r"\d{1,4}([-/.])\d{1,2}\1\d{1,4}\.?(?:[ T].*)?|\d{1,2}\.\d{1,2}\.|0\d/\d+|\d+/0\d"
    r"|\d{1,2}[-/. ]+[^\W\d]{3,9}\.?(?:[-/ ]\d+)?|[^\W\d]{3,4}[-/. ]+\d{1,4}"
)
_THOUSANDS = re.compile(r"[-+−–]?\d{1,3}(?:[.,'’\s]\d{3})+(?:[.,]\d+)?")
_MIXED = re.compile(r"([-+−–]?)([0-9]+) +([0-9]{1,2}/[1-9][0-9]*)")
_USUAL_MARKS: dict[str, set[str]] = {",": {"."}, ";": {","}, "\t": set()}
_ACTIVE = re.compile(r"\s*[-+=@'＝＋－＠]|[\t\r]")


class NumberReader:
    """Reads the numbers of one table, whose other cells settle what `1,234` or `1.234` means.

    >>> NumberReader(["0,25", "1,234"], ";")("1,234")
    Fraction(617, 500)
    """

    def __init__(self, cells: Iterable[str], delimiter: str) -> None:
        decimals = (_DECIMAL.fullmatch(x) for x in cells if not _GROUPED.fullmatch(x))
        self.marks = {found[1] for found in decimals if found} or _USUAL_MARKS[delimiter]

    def __call__(self, cell: str) -> Fraction:
        if (grouped := _GROUPED.fullmatch(cell)) and self.marks != {grouped[1]}:
            raise InputError(
                f"{cell!r} is ambiguous: write {cell.replace(grouped[1], '')} for the whole number,"
                f" or {cell}0 for the decimal"
            )
        if _DATE.fullmatch(cell):
            raise date_error(cell)
        if mixed := _MIXED.fullmatch(cell):  # 1 1/2, as a spreadsheet formats a fraction
            return rational(mixed[1] + mixed[2]) + rational(mixed[1] + mixed[3])
        try:
            return rational(cell.replace(",", ".") if _DECIMAL.fullmatch(cell) else cell)
        except LimitError:
            raise
        except InputError:
            if _THOUSANDS.fullmatch(cell):
                raise InputError(
                    f"write {shorten(cell)!r} without separators of thousands"
                ) from None
            raise


def date_error(cell: str) -> InputError:
    return InputError(
        f"{shorten(cell)!r} looks like a date, which a spreadsheet makes of a fraction such as 1/3:"
        " format the column as text and type the fraction again"
    )


def as_csv(rows: Iterable[Sequence[str | Fraction | int | None]], delimiter: str = ",") -> str:
    """The text of a table. An apostrophe goes before any cell that a spreadsheet would compute.

    >>> print(as_csv([["=A1", -2, Fraction(-1, 3), None]]))
    '=A1,-2,'-1/3,
    """
    text = io.StringIO()
    # With this terminator, the writer quotes a cell that holds either character.
    writer = csv.writer(text, delimiter=delimiter, lineterminator="\r\n")
    writer.writerows(map(_guarded, row) for row in rows)
    return text.getvalue()


def unguarded(cell: str) -> str:
    """A cell without its spaces, and without the apostrophe that marks text."""
    cell = cell.strip()
    return cell[1:] if cell[:1] == "'" and (_ACTIVE.match(cell, 1) or cell[1:2].isdigit()) else cell


def _guarded(cell: str | Fraction | int | None) -> str:
    text = cell if isinstance(cell, str) else "" if cell is None else spell(cell)
    is_active = _ACTIVE.match(text) and not re.fullmatch("-[0-9]+", text)
    return f"'{text}" if is_active else text
