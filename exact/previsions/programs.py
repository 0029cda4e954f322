"""The linear program of natural extension, read back in probability."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple, Protocol, TypeAlias

from exact.core.assessments import LOWER, Bound, Pair
from exact.core.errors import ExactError
from exact.core.gambles import Gamble, MassFunction
from exact.core.spaces import Space
from polyhedra.linear import Infeasible, LinearProgram, Optimal, Outcome, Row, SparseVector

Stakes: TypeAlias = SparseVector
"""A non-negative number for each assessment, in their order."""

NO_STAKES = SparseVector({}, 1, 0)


class Constraint(NamedTuple):
    """The expectation of the gamble `row / scale` is at least `bound / scale`."""

    row: Row
    bound: Fraction | int
    scale: int


class Extension(NamedTuple):
    """A lower prevision, with the stakes that force it and the mass function that attains it.

    Conditioning adds the `reserve` and the `layers` of the reduction outside the condition.
    """

    value: Fraction
    stakes: Stakes
    mass: MassFunction
    reserve: Stakes | None = None
    layers: Sequence[MassFunction] = ()

    def forcing(self) -> dict[str, object]:
        """The evidence that the lower prevision is at least the value."""
        return {"stakes": self.stakes} | ({"reserve": self.reserve} if self.reserve else {})

    def attaining(self) -> dict[str, object]:
        """The evidence that it is at most the value."""
        return {"mass": self.mass} | ({"layers": self.layers} if self.layers else {})


class SureLoss(NamedTuple):
    """These stakes lose at least the amount wherever the program has weight."""

    stakes: Stakes
    amount: Fraction


class Program(Protocol):
    """What finds the least expectation over a credal set: a linear program, or a closed form."""

    def member(self) -> MassFunction | SureLoss: ...

    def lowest(self, gamble: Gamble) -> Fraction | None: ...

    def lowest_each(self, rows: Iterable[Row]) -> Iterator[Fraction | None]: ...

    def extend(self, gamble: Gamble) -> Extension | SureLoss: ...

    def extend_each(self, gambles: Sequence[Gamble]) -> Iterator[Extension | SureLoss]: ...


class ConditionalProgram(Protocol):
    """The same under one condition. `usable` are the positions of the items that may be staked."""

    @property
    def usable(self) -> Sequence[int]: ...

    def extend(self, weighted: Gamble) -> Extension | None: ...

    def extend_each(self, weighted: Sequence[Gamble]) -> Iterator[Extension | None]: ...


class CredalProgram:
    """The mass functions that meet the constraints, or else their multiples that give the
    `weights` expectation 1. An expectation under those is a conditional one (Charnes and Cooper).
    """

    def __init__(
        self, space: Space, constraints: Sequence[Constraint], weights: Gamble | None = None
    ) -> None:
        space.require_listable()
        size = self._columns = space.size
        totals: list[Row] = [(1,) * size if weights is None else weights.row()]
        sums = [1 if weights is None else weights.denominator]
        if weights is not None and any(constraint.bound for constraint in constraints):
            # One more variable holds the total mass, by which each bound is multiplied.
            constraints = [_homogeneous(constraint, size) for constraint in constraints]
            totals, sums = [_extended(totals[0], size, 0), (1,) * size + (-1,)], [*sums, 0]
            self._columns += 1
        self._space, self.constraints, count = space, constraints, len(constraints)
        self._bounds = [*[constraint.bound for constraint in constraints], *sums]
        self._program = LinearProgram(
            [*[constraint.row for constraint in constraints], *totals],
            self._bounds,
            self._columns,
            equalities=range(count, count + len(totals)),
        )

    def member(self) -> MassFunction | SureLoss:
        outcome = self._program.minimise({})
        if isinstance(outcome, Infeasible):
            return self._sure_loss(outcome)
        return self._mass(outcome.point)

    def lowest(self, gamble: Gamble) -> Fraction | None:
        """The least expectation, or None if there is no member. Earlier calls speed it up."""
        value = self._program.least_value(self._objective(gamble))
        return value if value is None or gamble.denominator == 1 else value / gamble.denominator

    def lowest_each(self, rows: Iterable[Row]) -> Iterator[Fraction | None]:
        """The same for many gambles with integer values, which need no witnesses."""
        return self._program.minima(rows)

    def extend(self, gamble: Gamble) -> Extension | SureLoss:
        return self._read(self._program.minimise(self._objective(gamble)), gamble)

    def extend_each(self, gambles: Sequence[Gamble]) -> Iterator[Extension | SureLoss]:
        outcomes = self._program.minimise_each(list(map(self._objective, gambles)))
        return map(self._read, outcomes, gambles)

    def _objective(self, gamble: Gamble) -> Row:
        size = self._space.size
        return gamble.row() if self._columns == size else _extended(gamble.row(), size, 0)

    def _read(self, outcome: Outcome, gamble: Gamble) -> Extension | SureLoss:
        if isinstance(outcome, Infeasible):
            return self._sure_loss(outcome)
        if not isinstance(outcome, Optimal):
            raise ExactError("a gamble to be conditioned must vanish wherever the weights do")
        multipliers, scale = outcome.multipliers, gamble.denominator
        stakes = SparseVector(
            self._rescaled(multipliers), multipliers.denominator * scale, len(self.constraints)
        )
        return Extension(outcome.value / scale, stakes, self._mass(outcome.point))

    def _sure_loss(self, outcome: Infeasible) -> SureLoss:
        y, count = outcome.multipliers.entries, len(self.constraints)
        numerators = self._rescaled(outcome.multipliers)
        stakes = smallest_stakes(numerators.items(), count)
        gap = sum(y[i] * self._bounds[i] for i in y)
        shrinkage = next((Fraction(x, numerators[i]) for i, x in stakes.entries.items()), 1)
        return SureLoss(stakes, Fraction(gap) * shrinkage)

    def _rescaled(self, multipliers: SparseVector) -> dict[int, int]:
        """From multipliers of integer rows to stakes on the gambles behind them."""
        constraints, count = self.constraints, len(self.constraints)
        return {i: y * constraints[i].scale for i, y in multipliers.entries.items() if i < count}

    def _mass(self, point: SparseVector) -> MassFunction:
        masses = dict(point.entries)
        masses.pop(self._space.size, None)
        return MassFunction.sparse(self._space, masses, sum(masses.values()))


def constraint(item: Bound | Pair) -> Constraint:
    """What an assessment asks of a mass function.

    An unconditional price stays on the right-hand side: multiplied into the row, its denominator
    would swell every determinant.
    """
    if isinstance(item, Pair) or item.given is not None:
        gain = item.pair().gamble
        return Constraint(gain.row(), 0, gain.denominator)
    gamble, price = item.gamble, item.price
    if item.sign != LOWER:
        gamble, price = -gamble, -price
    scale = gamble.denominator
    return Constraint(gamble.row(), price if scale == 1 else price * scale, scale)


def _homogeneous(constraint: Constraint, size: int) -> Constraint:
    top, bottom = constraint.bound.as_integer_ratio()
    return Constraint(_extended(constraint.row, size, -top, bottom), 0, constraint.scale * bottom)


def _extended(row: Row, size: int, last: int, factor: int = 1) -> Row:
    """A multiple of a row, with one more entry."""
    if isinstance(row, Mapping):
        return {j: factor * x for j, x in row.items()} | ({size: last} if last else {})
    return [*[factor * x for x in (row.tolist() if hasattr(row, "tolist") else row)], last]


def smallest_stakes(numerators: Iterable[tuple[int, int]], count: int) -> Stakes:
    """The smallest whole stakes in these proportions."""
    entries = list(numerators)
    stakes = SparseVector.reduced(entries, sum(x for _, x in entries) or 1, count)
    return SparseVector(stakes.entries, 1, count)
