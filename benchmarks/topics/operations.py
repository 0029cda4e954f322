"""The operations without a peer, on a small and a large model, in Python and through commands."""

import random
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import exact
from benchmarks import families
from benchmarks.harness import Case
from benchmarks.topics.commands import python
from exact import CredalSet, DesirableGambles, E, LowerPrevision, RegularGambles, Space

SIZES = (5, 8), (60, 60)


class Inputs:
    """Each model is made afresh, so that no run finds the work of an earlier one."""

    def __init__(self, outcomes: int, count: int, seed: int) -> None:
        self.space = space = Space([f"o{k}" for k in range(outcomes)])
        bounds = [(space.gamble(f), price) for f, price in families.dense(outcomes, count, seed)]
        self.assessments = [E(gamble) >= price for gamble, price in bounds]
        self.gains = [gamble - price for gamble, price in bounds]
        weights = families.random_weights(random.Random(seed), outcomes, count)
        self.points = [[Fraction(x, sum(row)) for x in row] for row in weights]
        self.gamble = space.gamble(families.query(outcomes, seed), "f")
        self.half = space.event(space.outcomes[::2], "A")

    def prevision(self) -> LowerPrevision:
        return LowerPrevision(self.space, self.assessments)

    def credal(self, step: int = 1) -> CredalSet:
        return CredalSet(self.space, self.assessments[::step])

    def hull(self, count: int | None = None) -> CredalSet:
        return CredalSet.from_vertices(self.space, self.points[:count])

    def desirable(self) -> DesirableGambles:
        return DesirableGambles(self.space, self.gains)


IN_PYTHON: dict[str, Callable[[Inputs], object]] = {
    "natural extension of every bound": lambda x: x.prevision().natural_extension(),
    "lower variance, certified": lambda x: x.prevision().certify_lower_variance(x.gamble),
    "upper variance, certified": lambda x: x.prevision().certify_upper_variance(x.gamble),
    "dilation": lambda x: x.prevision().dilates(x.gamble, [x.half, ~x.half]),
    "inclusion of credal sets": lambda x: x.credal().issubset(x.credal(step=2)),
    "membership of a hull": lambda x: x.hull().contains(x.points[0][::-1]),
    "mixture of two hulls": lambda x: x.hull().mixture(x.hull(3)).lower(x.gamble),
    "desirability in three senses": lambda x: x.desirable().classify(x.gamble),
    "regular desirability": lambda x: RegularGambles(x.credal()).contains(x.gamble),
    "a maximal superset": lambda x: x.desirable().maximal_superset().lower(x.gamble),
}
QUERIES = "E(f | A)", "var(f)", "dilation(f, A)", "desirable(f)", "lower(f)/upper(f) < 1"


def cases(seed: int) -> Iterator[Case]:
    for outcomes, count in SIZES:
        inputs, size = Inputs(outcomes, count, seed), f"{outcomes}×{count}"
        for name, operation in IN_PYTHON.items():
            yield Case(f"{name}, {size}", partial(operation, inputs))
        with TemporaryDirectory() as folder:
            yield from through_commands(inputs, size, Path(folder))


def through_commands(inputs: Inputs, size: str, folder: Path) -> Iterator[Case]:
    model, proof = folder / "model.toml", folder / "proof.json"
    exact.save(inputs.prevision(), model, QUERIES, {"f": inputs.gamble, "A": inputs.half})
    solve = partial(python, "-m", "exact", "solve", model)
    solve("--certificate", proof)
    yield Case(f"exact solve, five queries, {size}", solve)
    yield Case(f"exact solve --certificate, {size}", partial(solve, "--certificate", proof))
    yield Case(f"exact solve --explain --latex, {size}", partial(solve, "--explain", "--latex"))
    check = partial(python, "-m", "proofs", "check", proof, "--model", model)
    yield Case(f"proofs check --model, {size}", check)
    plot = partial(python, "-m", "exact", "plot", model, "--kind", "intervals", "-o")
    for suffix in "svg", "pdf":
        yield Case(f"exact plot to {suffix}, {size}", partial(plot, folder / f"figure.{suffix}"))
