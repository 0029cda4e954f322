"""The layout of a table: its delimiter, its header, and what each column holds.

A stray column that passed for an outcome would change every answer, so doubtful ones are refused.
"""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from difflib import get_close_matches
from unicodedata import normalize

from exact.core.errors import InputError
from exact.files.cells import unguarded
from polyhedra.errors import shorten

BOUNDS = "lower", "upper"
ROLES = "name", *BOUNDS, "given"
NOTES = re.compile("notes?|comments?|remarks?|sources?|description")
ROW_NUMBERS = re.compile(r"#|№|id|no\.|nr\.?|row|index|number|unnamed:0")
SYNONYMS = {"lower": "min|minimum|inf|lb", "upper": "max|maximum|sup|ub"}
SHAPE = "each outcome is a column, and each assessment a row"

Row = tuple[int, list[str]]
"""The number of a line, and its cells."""


def folded(title: str) -> str:
    """Without letter case, spaces and invisible characters."""
    return re.sub(r"[\s\u200b-\u200f\u2060\ufeff]", "", title).casefold()


def split(text: str) -> tuple[str, Row, list[Row]]:
    """The delimiter is the one under which a row has a cell `lower` or `upper`: the header."""
    text = normalize("NFC", text)
    for delimiter in "\t;,":
        if delimiter in text:
            with suppress(csv.Error):
                header = next(filter(_is_header, _rows(text, delimiter)), None)
                if header is not None:
                    return delimiter, header, _body(text, delimiter, header)
    raise InputError("no row is a header, with the outcomes and a column 'lower' or 'upper'")


def _body(text: str, delimiter: str, header: Row) -> list[Row]:
    rows: list[Row] = []
    try:
        for row in _rows(text, delimiter, strict=True):
            rows.append(row)
    except csv.Error as error:
        line = rows[-1][0] + 1 if rows else 1
        raise InputError(
            f"line {line}: a cell is too long, or its quotes are wrong ({error})"
        ) from None
    body = [row for row in rows if row[0] > header[0]]
    is_last = all(folded(cells[0]) in BOUNDS for _, cells in body)
    if is_last and rows[0][0] < header[0] and folded(header[1][0]) in BOUNDS:
        raise InputError(f"line {header[0]}: the bounds are rows, so transpose the table: {SHAPE}")
    return body


def _rows(text: str, delimiter: str, strict: bool = False) -> Iterator[Row]:
    reader = csv.reader(
        io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True, strict=strict
    )
    for row in reader:
        if any(cells := list(map(unguarded, row))):
            yield reader.line_num, cells


def _is_header(row: Row) -> bool:
    cells = [folded(cell) for cell in row[1] if cell]
    return len(cells) > 1 and any(side in cells for side in BOUNDS)


def columns(header: list[str], rows: list[Row]) -> tuple[dict[str, int], list[int]]:
    """The positions of the columns with a role, and of the outcomes."""
    titles = [*map(folded, header)]
    roles: dict[str, int] = {}
    runs: list[list[int]] = [[]]  # of the other columns, between those of the bounds
    for position, title in enumerate(titles):
        if title in ROLES:
            if roles.setdefault(title, position) != position:
                raise InputError(f"two columns are named {title!r}")
            runs += [[]] if title in BOUNDS else []
        elif not title and not _may_ignore(position, rows):
            raise InputError(f"column {position + 1} has values but no name")
        elif title and (not NOTES.fullmatch(title) or _has_numbers(position, rows)):
            runs[-1].append(position)
    runs = [run for run in runs if not all(NOTES.fullmatch(titles[k]) for k in run)]
    for role in BOUNDS:
        if role not in roles:
            _require_no_misspelling(role, [header[k] for run in runs for k in run])
    return roles, _outcomes(sorted(runs, key=len, reverse=True), header, rows)


def _outcomes(runs: list[list[int]], header: list[str], rows: list[Row]) -> list[int]:
    """The longest run of columns, if nothing shows that it is more, or less, than the outcomes."""
    if len(runs) > 1:
        raise InputError(
            f"a bound stands between the column {shorten(header[runs[1][0]])!r} and the outcomes:"
            " move it beside them if it is one, and otherwise head it 'given', 'name' or 'notes'"
        )
    if not runs or len(runs[0]) < 2:
        raise InputError(f"there are fewer than two outcomes: {SHAPE}")
    first = runs[0][0]
    cells = _column(first, rows)
    is_numbered = ROW_NUMBERS.fullmatch(folded(header[first])) and _counts(cells)
    if is_numbered or (cells and all(x.isidentifier() for x in cells)):
        raise InputError(
            f"the column {shorten(header[first])!r} seems to label the rows: head it 'name'"
        )
    return runs[0]


def _column(position: int, rows: list[Row]) -> list[str]:
    return [cell for _, row in rows for cell in row[position : position + 1] if cell]


def _has_numbers(position: int, rows: list[Row]) -> bool:
    return any(re.fullmatch("[-+−–0-9./,% ]+", x) for x in _column(position, rows))


def _counts(cells: list[str]) -> bool:
    return all(map(str.isdigit, cells)) and len({*cells}) == len(cells) > 0


def _may_ignore(column: int, rows: list[Row]) -> bool:
    """Whether a column is empty, or is the first and labels the rows as data frames do."""
    cells = _column(column, rows)
    counts = [[str(k + start) for k in range(len(cells))] for start in (0, 1)]
    return not cells or (column == 0 and (cells in counts or all(x[0].isalpha() for x in cells)))


def _require_no_misspelling(role: str, titles: list[str]) -> None:
    """Or else a column of bounds would silently become an outcome."""
    short = {folded(title): title for title in titles if len(title) < 30}
    pattern = rf"{role}[\W_]*(bound|limit|prev|prob|price|%).*|{SYNONYMS[role]}"
    near = [x for x in short if re.fullmatch(pattern, x)]
    if near := near or get_close_matches(role, short, n=1, cutoff=0.8):
        raise InputError(
            f"did you mean {role!r} for the column {short[near[0]]!r}? If that is an outcome,"
            f" add an empty column {role!r}"
        )
