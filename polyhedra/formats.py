"""The `.ine` and `.ext` files of cdd and lrs."""

import re
import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import chain, islice, takewhile
from os import PathLike, fspath
from pathlib import Path

from polyhedra.cones import Cone, Vector, primitive, unit
from polyhedra.errors import InputError, LimitError
from polyhedra.inputs import MAX_DIMENSION
from polyhedra.numbers import excerpt, over_one_denominator, rational
from polyhedra.polyhedron import Polyhedron
from polyhedra.progress import progress
from polyhedra.text import decoded, read_bytes

MAX_FILE_BYTES = 500_000_000

_BEGIN = re.compile(r"begin(\s*$|\s+[\d*%#])")
_LINEARITY = re.compile(r"(linearity|equality|partial_enum)([\s,]+\d|$)")
_MATRIX = re.compile(
    r"^[ \t]*begin\s+(?:[*%#].*\n\s*)*?(?:\d+|\*+)\s+\d+\s+(?:integer|rational|real)\b",
    re.MULTILINE | re.IGNORECASE,
)
_PROJECTION = re.compile(r"(project|eliminate)([\s,]+[-+]?\d|$)")
_OTHER_SET = re.compile(
    r"(strict_inequality|preprojection|extract|voronoi|truncate|bound)([\s,]+[-+]?\d|$)"
)
_SIZE = re.compile(r"(\d{1,12}|\*{2,}) (\d{1,12}) (integer|rational|real)")
_KIND = re.compile(r"([hv])(-representation\b|[\W_]*representation\W*$)")
_STRAY_LINEARITY = re.compile(r"\b(linea[lr][a-z]*|equalit[a-z]+|partial_enum)\W*\d+[\s,]+\d")
_COMMENT = re.compile(
    r"^\s*(%|\*(?!\*+\s+\d+\s+(integer|rational|real)\b)).*|#.*|\s[*%](\s.*|[a-z].*)?$"
)

_Word = tuple[str, int]
"""A word and the number of its line."""


def read(path: str | PathLike[str]) -> Polyhedron:
    """The polyhedron of an `.ine` or `.ext` file; docs/polyhedra.md says what is understood.

    >>> read("examples/cube.ine").vertices()[:2]
    [(-1, -1, -1), (-1, -1, 1)]
    """
    if not isinstance(path, str | PathLike):
        raise InputError(f"expected the name of a file, but got {excerpt(path)}")
    try:
        content = read_bytes(path, MAX_FILE_BYTES)
        return parse(text_of(content), expects_points=Path(path).suffix.lower() == ".ext")
    except InputError as error:
        raise error.at(fspath(path)) from None


def text_of(content: bytes) -> str:
    """Only comments may hold anything but ASCII, so their encoding does not matter."""
    return decoded(content, errors="replace").replace("\r\n", "\n").replace("\r", "\n")


def has_matrix(text: str) -> bool:
    """Whether a text is a polyhedron, whatever its name: the size of a matrix follows `begin`."""
    return _MATRIX.search(text) is not None


def parse(text: str, expects_points: bool = False) -> Polyhedron:
    """The polyhedron of a file's text."""
    lines = [_COMMENT.sub("", line).strip() for line in text.lower().split("\n")]
    is_infeasible = "No feasible solution" in text
    if is_infeasible and not any(map(_BEGIN.match, lines)):
        raise InputError("lrs found the set to be empty, and wrote no matrix")
    start, end = _matrix_span(lines)
    rows, numbers, width = _rows(_words(lines, start, end), start + 1)
    before = lines[:start]
    outside = [*before, *[""] * (end - start), lines[end].partition("end")[2].strip()]
    outside += lines[end + 1 :]
    is_generated = _is_generated(outside, expects_points)
    # Above the matrix of an empty set, lrs lists lines that it then does not write.
    marked = set() if is_infeasible and not rows else _linearity(outside, len(rows))
    if is_generated:
        rows = _generators(rows, numbers, marked, width)
    elif "nonnegative" in before:
        rows += [unit(j, width) for j in range(1, width)]
    elif "nonnegative" in outside:
        line = outside.index("nonnegative") + 1
        message = f"line {line}: 'nonnegative' after 'end' is skipped, as lrs skips it"
        warnings.warn(f"{message}; above 'begin' it adds x >= 0", stacklevel=2)
    plain = [row for k, row in enumerate(rows) if k not in marked]
    cone = Cone(plain, [rows[k] for k in sorted(marked)], width)
    _refuse_other_sets(outside)
    if (kept := _kept_coordinates(outside, width - 1)) is not None:
        shadow = Polyhedron(cone, is_generated).project(kept)
        cone, is_generated = shadow.cone, shadow.is_generated
    return Polyhedron(cone, is_generated, [line for line in outside[end:] if line])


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
    inequalities, equalities = _checked(shape).constraints()
    rows = chain(equalities.lines(), inequalities.lines())
    whole_space = "1" + " 0" * shape.ambient_dimension
    return _written(
        "H", shape, len(equalities), rows if inequalities or equalities else [whole_space]
    )


def to_ext(shape: Polyhedron) -> str:
    """The minimal V-representation. That of the empty set has no rows, which lrs does not read.

    >>> print(to_ext(Polyhedron.from_inequalities([[-1, 2]])))
    V-representation
    begin
    2 2 rational
    1 1/2
    0 1
    end
    """
    vertices, rays, lines = _checked(shape).generators()
    parts = ("0", lines), ("1", vertices), ("0", rays)
    rows = (f"{front} {row}".rstrip() for front, part in parts for row in part.lines())
    return _written("V", shape, len(lines), rows)


def _checked(shape: object) -> Polyhedron:
    if not isinstance(shape, Polyhedron):
        raise InputError(f"expected a Polyhedron, but got {excerpt(shape)}")
    return shape


def _written(kind: str, shape: Polyhedron, linear: int, rows: Iterable[str]) -> str:
    body = list(progress(rows, "writing"))
    marks = [" ".join(map(str, ["linearity", linear, *range(1, linear + 1)]))] if linear else []
    size = f"{len(body)} {shape.ambient_dimension + 1} rational"
    return "\n".join([f"{kind}-representation", *marks, "begin", size, *body, "end\n"])


def _matrix_span(lines: Sequence[str]) -> tuple[int, int]:
    """The lines of `begin` and `end`. When lrs restarts in wider integers, it begins again."""
    start = None
    for index, line in enumerate(lines):
        if _BEGIN.match(line):
            if start is not None and not lines[start + 1].startswith("**"):
                raise InputError(f"line {start + 1}: this 'begin' has no 'end'")
            start = index
        if start is not None and "end" in line and "end" in line.split():
            again = [k for k in range(index + 1, len(lines)) if _BEGIN.match(lines[k])]
            if again:
                raise InputError(f"line {again[0] + 1}: a second matrix begins; a file holds one")
            return start, index
    if start is not None:
        raise InputError(f"line {start + 1}: this 'begin' has no 'end'")
    raise InputError("there is no line 'begin' before a matrix")


def _words(lines: Sequence[str], start: int, end: int) -> Iterator[_Word]:
    for index in range(start, end + 1):
        for word in lines[index].split():
            if word == "end":
                return
            yield word, index + 1


def _rows(words: Iterator[_Word], line: int) -> tuple[list[Vector], list[int], int]:
    """The rows, the line on which each starts, and their width. Rows may wrap, so words count."""
    head = list(islice(words, 1, 4))
    line = head[0][1] if head else line
    size = _SIZE.fullmatch(" ".join(text for text, _ in head))
    if not size:
        raise InputError(f"line {line}: expected the size and number type, such as '6 4 rational'")
    width = int(size[2])
    if width == 0:
        raise InputError(f"line {line}: a matrix has at least one column")
    if width > MAX_DIMENSION + 1:
        raise LimitError(f"line {line}: a polyhedron has at most {MAX_DIMENSION:,} coordinates")
    rows, starts, crowded, number = [], [], 0, lru_cache(4096)(rational)
    lengths: Counter[int] = Counter()
    for row in progress(iter(lambda: list(islice(words, width)), []), "reading"):
        rows.append(_row(row, number))
        starts.append(row[0][1])
        if not crowded and starts[-1] in lengths:
            crowded = starts[-1]  # a row starts within this line
        lengths.update([place for _, place in row])
    count = int(size[1]) if size[1].isdigit() else len(rows)
    if lengths.total() != count * width:
        raise InputError(
            f"line {crowded or line}: {count} rows of {width} need {count * width} numbers,"
            f" but the matrix has {lengths.total()}"
        )
    # Two slips that leave the total right: the sizes swapped, and a number in the wrong row.
    if crowded and len(lengths) > 1 and set(lengths.values()) == {count}:
        raise InputError(
            f"line {line}: the size says {count} rows of {width}, but the lines hold {width} rows"
            f" of {count}: give the number of rows first, and start each row on a new line"
        )
    if crowded and len(lengths) == count:
        place = next(place for place, length in lengths.items() if length != width)
        raise InputError(f"line {place}: a row has {width} numbers, not {lengths[place]}")
    return rows, starts, width


def _row(words: Sequence[_Word], number: Callable[[str], Fraction]) -> Vector:
    numbers = []
    for text, line in words:
        try:
            numbers.append(number(text))
        except InputError as error:
            raise error.at(f"line {line}") from None
    return primitive(over_one_denominator(numbers)[0])


def _is_generated(lines: Sequence[str], expects_points: bool) -> bool:
    kinds = {kind[1] for kind in map(_KIND.match, lines) if kind}
    if kinds == {"h", "v"}:
        raise InputError("the file says both 'H-representation' and 'V-representation'")
    if "hull" in lines and "h" in kinds:
        line = lines.index("hull") + 1
        raise InputError(f"line {line}: 'hull' means points, but the file says 'H-representation'")
    if kinds or "hull" in lines:
        return "h" not in kinds
    stray = [k for k, line in enumerate(lines) if "v-representation" in line]
    if stray:
        raise InputError(
            f"line {stray[0] + 1}: put 'H-representation' or 'V-representation' on its own line"
        )
    if expects_points:
        raise InputError("put 'V-representation' above 'begin', or cdd and lrs read inequalities")
    return False


def _linearity(lines: Sequence[str], count: int) -> set[int]:
    """The positions of the rows that are equalities or lines. Their list may wrap."""
    for index, line in enumerate(lines):
        if _STRAY_LINEARITY.search(line) and not _LINEARITY.match(line):
            raise InputError(
                f"line {index + 1}: name the linear rows on a line like 'linearity 2 1 3',"
                " or put '*' before a remark"
            )
    marked: set[int] = set()
    for index in (k for k, line in enumerate(lines) if _LINEARITY.match(line)):
        marked.update(_counted_list(lines, index, "row", count))
    return marked


def _refuse_other_sets(lines: Sequence[str]) -> None:
    """These options of cdd and lrs ask about another set than the rows describe."""
    for number, line in enumerate(lines, start=1):
        if option := _OTHER_SET.match(line):
            raise InputError(
                f"line {number}: the option '{option[1]}' changes the question, and is not"
                " supported; remove it to get the polyhedron of the rows"
            )


def _kept_coordinates(lines: Sequence[str], count: int) -> list[int] | None:
    """Those that `project` or `eliminate` leaves. As in lrs, they stay in the file's order."""
    places = [index for index, line in enumerate(lines) if _PROJECTION.match(line)]
    if not places:
        return None
    if len(places) > 1:
        raise InputError(f"line {places[1] + 1}: a file holds one 'project' or 'eliminate'")
    listed = _counted_list(lines, places[0], "coordinate", count)
    is_kept = lines[places[0]].startswith("project")
    return sorted(listed if is_kept else set(range(count)) - listed)


def _counted_list(lines: Sequence[str], index: int, noun: str, count: int) -> set[int]:
    """The positions in an option like `linearity 2 1 3`, from 0. The list may wrap."""
    words = (word for line in islice(lines, index, None) for word in line.replace(",", " ").split())
    numbers = [*map(int, takewhile(re.compile("[0-9]{1,12}").fullmatch, islice(words, 1, None)))]
    if not numbers or numbers[0] != len(numbers) - 1:
        raise InputError(f"line {index + 1}: expected how many {noun}s follow, then their numbers")
    for number in numbers[1:]:
        if not 1 <= number <= count:
            raise InputError(f"line {index + 1}: there is no {noun} {number}")
    return {number - 1 for number in numbers[1:]}


def _generators(rows: list[Vector], lines: list[int], marked: set[int], width: int) -> list[Vector]:
    for position, (row, line) in enumerate(zip(rows, lines)):
        if row[0] < 0 or (row[0] and position in marked):
            raise InputError(f"line {line}: a point starts with 1, and a ray or a line with 0")
    is_cone = rows and not any(row[0] for row in rows)  # cdd leaves out the apex
    return [*rows, unit(0, width)] if is_cone else rows
