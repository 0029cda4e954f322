"""The `.ine` and `.ext` files of cdd and lrs."""

import re
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import islice, takewhile
from os import PathLike, fspath
from pathlib import Path
from typing import NamedTuple

from polyhedra.cones import Cone, Vector, primitive, unit
from polyhedra.errors import InputError, LimitError
from polyhedra.numbers import over_one_denominator, rational, spell
from polyhedra.polyhedron import MAX_DIMENSION, Polyhedron
from polyhedra.progress import progress

MAX_FILE_BYTES = 500_000_000

_BEGIN = re.compile(r"begin(\s*$|\s+[\d*%#])")
_LINEARITY = re.compile(r"(linearity|equality|partial_enum)([\s,]+\d|$)")
_SIZE = re.compile(r"(\d{1,12}|\*{2,}) (\d{1,12}) (integer|rational|real)")
_COMMENT = re.compile(
    r"^\s*(%|\*(?!\*+\s+\d+\s+(integer|rational|real)\b)).*|#.*|\s[*%](\s.*|[a-z].*)?$"
)


class _Word(NamedTuple):
    text: str
    line: int


def read(path: str | PathLike[str]) -> Polyhedron:
    """The polyhedron of an `.ine` or `.ext` file; docs/polyhedra.md says what is understood.

    >>> read("examples/cube.ine").vertices()[:2]
    [(-1, -1, -1), (-1, -1, 1)]
    """
    try:
        if Path(path).stat().st_size > MAX_FILE_BYTES:
            raise LimitError(f"the file is past the limit of {MAX_FILE_BYTES:,} bytes")
        # Only comments may hold anything but ASCII, so their encoding does not matter.
        text = Path(path).read_text("utf-8-sig", errors="replace")
        return parse(text, expects_points=Path(path).suffix.lower() == ".ext")
    except OSError as error:
        raise InputError(f"{fspath(path)}: {error.strerror}") from None
    except InputError as error:
        raise type(error)(f"{fspath(path)}: {error}") from None


def parse(text: str, expects_points: bool = False) -> Polyhedron:
    """The same from a file's text."""
    if "\0" in text:
        raise InputError("this is not UTF-8 text; save it as that, and not as UTF-16")
    lines = [_COMMENT.sub("", line).strip() for line in text.lower().split("\n")]
    start, end = _matrix_span(lines)
    words = list(_words(lines, start, end))[1:]
    rows, numbers = _rows(words, start + 1)
    outside = [*lines[:start], *[""] * (end + 1 - start), *lines[end + 1 :]]
    keywords = {line.split()[0] for line in outside if len(line.split()) == 1}
    keywords |= {x for line in outside for x in line.split()[:1] if x.endswith("-representation")}
    is_generated = _is_generated(keywords, expects_points)
    marked, width = _linearity(outside, len(rows)), int(words[1].text)
    if is_generated:
        rows = _generators(rows, numbers, marked, width)
    elif "nonnegative" in keywords:
        rows += [unit(j, width) for j in range(1, width)]
    plain = [row for k, row in enumerate(rows) if k not in marked]
    cone = Cone(plain, [rows[k] for k in sorted(marked)], width)
    return Polyhedron(cone, is_generated, [line for line in lines[end + 1 :] if line])


def to_ine(shape: Polyhedron) -> str:
    """The minimal H-representation, which cdd and lrs both read.

    >>> print(to_ine(Polyhedron.from_generators([[0, 1], ["1/2", 1]])))
    H-representation
    linearity 1 1
    begin
    3 3 rational
    -1 0 1
    0 1 0
    1 -2 0
    end
    """
    inequalities, equalities = shape.constraints()
    whole_space = [] if inequalities or equalities else [unit(0, shape.ambient_dimension + 1)]
    return _written("H", shape, len(equalities), [*equalities, *inequalities, *whole_space])


def to_ext(shape: Polyhedron) -> str:
    """The minimal V-representation. That of the empty set has no rows, which lrs does not read."""
    vertices, rays, lines = shape.generators()
    parts = (0, lines), (1, vertices), (0, rays)
    return _written(
        "V", shape, len(lines), ((front, *row) for front, rows in parts for row in rows)
    )


def _written(
    kind: str, shape: Polyhedron, linear: int, rows: Iterable[Sequence[Fraction | int]]
) -> str:
    body = [" ".join(map(spell, row)) for row in progress(rows, "writing")]
    marks = [" ".join(map(str, ["linearity", linear, *range(1, linear + 1)]))] if linear else []
    size = f"{len(body)} {shape.ambient_dimension + 1} rational"
    return "\n".join([f"{kind}-representation", *marks, "begin", size, *body, "end\n"])


def _matrix_span(lines: Sequence[str]) -> tuple[int, int]:
    """The lines of `begin` and `end`. When lrs restarts in wider integers, it begins again."""
    start = None
    for index, line in enumerate(lines):
        if _BEGIN.match(line):
            start = index
        if start is not None and "end" in line and "end" in line.split():
            if again := [k for k in range(index + 1, len(lines)) if _BEGIN.match(lines[k])]:
                raise InputError(f"line {again[0] + 1}: a second matrix begins; a file holds one")
            return start, index
    if start is not None:
        raise InputError(f"line {start + 1}: this 'begin' has no 'end'")
    if "no feasible solution" in lines:
        raise InputError("lrs found the set to be empty, and wrote no matrix")
    raise InputError("there is no line 'begin' before a matrix")


def _words(lines: Sequence[str], start: int, end: int) -> Iterator[_Word]:
    for index in range(start, end + 1):
        for word in lines[index].split():
            if word == "end":
                return
            yield _Word(word, index + 1)


def _rows(words: Sequence[_Word], line: int) -> tuple[list[Vector], list[int]]:
    """The rows, and the line on which each starts. Rows may wrap, so only words count."""
    if not (size := _SIZE.fullmatch(" ".join(word.text for word in words[:3]))):
        line = words[0].line if words else line
        raise InputError(f"line {line}: expected the size and number type, such as '6 4 rational'")
    line, width, entries = words[0].line, int(size[2]), words[3:]
    if width == 0:
        raise InputError(f"line {line}: a matrix has at least one column")
    if width > MAX_DIMENSION + 1:
        raise LimitError(f"line {line}: a polyhedron has at most {MAX_DIMENSION:,} coordinates")
    starts = range(0, len(entries), width)
    rows = [_row(entries[k : k + width]) for k in progress(starts, "reading", len(starts))]
    count = int(size[1]) if size[1].isdigit() else len(rows)
    if len(entries) != count * width:
        line = next(
            (entries[k].line for k in starts if k and entries[k - 1].line == entries[k].line), line
        )
        raise InputError(
            f"line {line}: {count} rows of {width} need {count * width} numbers,"
            f" but the matrix has {len(entries)}"
        )
    return rows, [entries[k].line for k in starts]


def _row(words: Sequence[_Word]) -> Vector:
    numbers = []
    for text, line in words:
        try:
            numbers.append(rational(text))
        except InputError as error:
            raise type(error)(f"line {line}: {error}") from None
    return primitive(over_one_denominator(numbers)[0])


def _is_generated(keywords: set[str], expects_points: bool) -> bool:
    is_generated = bool(keywords & {"v-representation", "hull"})
    if {"h-representation", "v-representation"} <= keywords:
        raise InputError("the file says both 'H-representation' and 'V-representation'")
    if expects_points and not is_generated and "h-representation" not in keywords:
        raise InputError("put 'V-representation' above 'begin', or cdd and lrs read inequalities")
    return is_generated


def _linearity(lines: Sequence[str], count: int) -> set[int]:
    """The positions of the rows that are equalities or lines. Their list may wrap."""
    marked: set[int] = set()
    for index in (k for k, line in enumerate(lines) if _LINEARITY.match(line)):
        words = (
            word for k in range(index, len(lines)) for word in lines[k].replace(",", " ").split()
        )
        many, *listed = [
            *takewhile(re.compile("[0-9]{1,12}").fullmatch, islice(words, 1, None))
        ] or ["-1"]
        if int(many) != len(listed):
            raise InputError(
                f"line {index + 1}: expected how many rows are linear, then their numbers"
            )
        if wrong := [x for x in listed if not 1 <= int(x) <= count]:
            raise InputError(f"line {index + 1}: there is no row {wrong[0]}")
        marked.update(int(x) - 1 for x in listed)
    return marked


def _generators(rows: list[Vector], lines: list[int], marked: set[int], width: int) -> list[Vector]:
    for position, (row, line) in enumerate(zip(rows, lines)):
        if row[0] < 0 or (row[0] and position in marked):
            raise InputError(f"line {line}: a point starts with 1, and a ray or a line with 0")
    is_cone = rows and not any(row[0] for row in rows)  # cdd leaves out the apex
    return [*rows, unit(0, width)] if is_cone else rows
