"""Other exact enumerators. Each takes a cone's integer rows, and gives its rays as a set."""

import shutil
import subprocess
import tempfile
from collections.abc import Iterable, Sequence
from importlib.util import find_spec
from pathlib import Path

from benchmarks.harness import Task, Timed, cpu_seconds
from polyhedra.cones import Cone, Vector, primitive
from polyhedra.numbers import over_one_denominator, spell

LRS, NORMALIZ, CDD = "lrs", "Normaliz", "cdd.gmp"


def rays_by(names: Iterable[str], cone: Cone, is_generated: bool = False) -> dict[str, Task | None]:
    """The `Case.peers` for the vertices of a polytope, or the facets of a full-dimensional hull."""
    peers = {
        LRS: (shutil.which("lrs"), _lrs),
        NORMALIZ: (shutil.which("normaliz"), _normaliz),
        CDD: (find_spec("cdd"), _cdd),
    }
    return {
        name: (lambda run=peers[name][1]: run(cone, is_generated)) if peers[name][0] else None
        for name in names
    }


def as_set(rows: Iterable[Sequence[object]]) -> set[Vector]:
    return {primitive(over_one_denominator(row)[0]) for row in rows}


def _table(rows: Iterable[Sequence[int]]) -> str:
    return "".join(" ".join(map(spell, row)) + "\n" for row in rows)


def _timed(command: list[str], name: str, text: str, result: str) -> tuple[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, name).write_text(text)
        start = cpu_seconds()
        subprocess.run(command, cwd=folder, capture_output=True, check=True)
        seconds = cpu_seconds() - start
        return Path(folder, result).read_text(), seconds


def _lrs(cone: Cone, is_generated: bool) -> Timed:
    rows, count = [*cone.linear, *cone.rows], len(cone.linear)
    marks = f"linearity {count} {' '.join(map(str, range(1, count + 1)))}\n" * bool(count)
    header = f"{'HV'[is_generated]}-representation\n{marks}begin\n{len(rows)} {cone.width} rational"
    text, seconds = _timed(["lrs", "in", "out"], "in", f"{header}\n{_table(rows)}end\n", "out")
    lines = text.rpartition("begin\n")[2].partition("\nend")[0].splitlines()
    return Timed([line.split() for line in lines if line.strip() and line[0] != "*"], seconds)


def _normaliz(cone: Cone, is_generated: bool) -> Timed:
    text = f"amb_space {cone.width}\ninequalities {len(cone.rows)}\n{_table(cone.rows)}"
    text += f"equations {len(cone.linear)}\n{_table(cone.linear)}" * bool(cone.linear)
    command = ["normaliz", "-x=1", "--ExtremeRays", "--ext", "cone"]
    rays, seconds = _timed(command, "cone.in", text, "cone.ext")
    return Timed([line.split() for line in rays.splitlines()[2:] if line.strip()], seconds)


def _cdd(cone: Cone, is_generated: bool) -> object:
    import cdd.gmp

    kind = cdd.RepType.GENERATOR if is_generated else cdd.RepType.INEQUALITY
    matrix = cdd.gmp.matrix_from_array(
        [*cone.linear, *cone.rows], lin_set=set(range(len(cone.linear))), rep_type=kind
    )
    return cdd.gmp.copy_output(cdd.gmp.polyhedron_from_matrix(matrix)).array
