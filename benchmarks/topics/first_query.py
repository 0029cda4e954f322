"""Whole processes on both sides: start, read a model, answer one query, and stop."""

import json
from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import exact
from benchmarks import families, peers
from benchmarks.harness import Case
from benchmarks.topics.commands import model_of, python

SCRIPT = """
import json, sys
from exact import E, LowerPrevision, Space
with open(sys.argv[1]) as file:
    assessments, query = json.load(file)
space = Space(range(len(query)))
model = LowerPrevision(space, [E(space.gamble(f)) >= price for f, price in assessments])
print(model.lower(space.gamble(query)))
"""


def cases(seed: int) -> Iterator[Case]:
    yield Case("start Python and import exact", partial(python, "-c", "from exact import E"))
    with TemporaryDirectory() as folder:
        data, model = Path(folder, "model.json"), Path(folder, "model.toml")
        for size in 16, 32, 64, 128:
            assessments, query = families.dense(size, size, seed), families.query(size, seed)
            program = peers.credal_program(size, assessments)
            others = peers.minimum_by([peers.QSOPT, peers.SOPLEX], program, query)
            data.write_text(json.dumps([assessments, query], default=str))
            yield Case(
                f"a script with one query, dense {size}×{size}",
                lambda: Fraction(python("-c", SCRIPT, data)),
                others,
            )
            yield Case(
                f"exact solve, dense {size}×{size}",
                partial(python, "-m", "exact", "solve", saved(assessments, query, model)),
                others,
                agree=lambda report, minimum: str(minimum) in report,
                note="ours also decides coherence",
            )


def saved(assessments: families.Assessments, query: list[int], path: Path) -> Path:
    terms = " + ".join(f"({value})*o{k}" for k, value in enumerate(query))
    exact.save(model_of(assessments), path, [f"E({terms})"])
    return path
