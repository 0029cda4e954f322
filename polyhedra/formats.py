"""The `.ine` and `.ext` files of cdd and lrs."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from polyhedra.numbers import spell
from polyhedra.polyhedron import Polyhedron


def read(path: str | PathLike[str]) -> Polyhedron:
    words = Path(path).read_text().split()
    start, end = words.index("begin"), words.index("end")
    width, body = int(words[start + 2]), words[start + 4 : end]
    rows = [body[i : i + width] for i in range(0, len(body), width)]
    marked = []
    if "linearity" in words:
        at = words.index("linearity")
        marked = [int(word) - 1 for word in words[at + 2 : at + 2 + int(words[at + 1])]]
    plain, linear = [r for i, r in enumerate(rows) if i not in marked], [rows[i] for i in marked]
    if "V-representation" not in words:
        return Polyhedron.from_inequalities(plain, linear, ambient_dimension=width - 1)
    return Polyhedron.from_generators(
        [r[1:] for r in plain if r[0] != "0"],
        [r[1:] for r in plain if r[0] == "0"],
        [r[1:] for r in linear],
    )


def _text(kind: str, linear: Sequence[Any], plain: Sequence[Any], width: int) -> str:
    rows = [" ".join(map(spell, row)) for row in (*linear, *plain)]
    marks = [" ".join(map(str, ["linearity", len(linear), *range(1, len(linear) + 1)]))] * bool(
        linear
    )
    return "\n".join(
        [f"{kind}-representation", *marks, "begin", f"{len(rows)} {width} rational", *rows, "end\n"]
    )


def to_ine(shape: Polyhedron) -> str:
    return _text("H", shape.equalities(), shape.inequalities(), shape.ambient_dimension + 1)


def to_ext(shape: Polyhedron) -> str:
    plain = [(1, *v) for v in shape.vertices()] + [(0, *r) for r in shape.rays()]
    return _text("V", [(0, *r) for r in shape.lines()], plain, shape.ambient_dimension + 1)
