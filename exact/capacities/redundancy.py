"""The few inequalities that matter among very many, without a look at the vertices."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import compress
from operator import mul

from exact.core.errors import ExactError
from polyhedra.linear import LinearProgram, Optimal, Unbounded
from polyhedra.numbers import over_one_denominator
from polyhedra.progress import progress

Row = tuple[int, ...]
"""An inequality: the constant and then the coefficients of a sum that is not negative."""


def essential(rows: Sequence[Row], centre: Sequence[Fraction]) -> list[Row]:
    """A minimal part of the rows that implies them all. They must have a common solution.

    This is Clarkson's method (More output-sensitive geometric algorithms). When a point meets the
    rows kept so far but not the one at hand, keep the first row that is crossed on the way to it
    from the centre. Any centre gives a right answer, but from one deep inside each such row is a
    facet, and so every linear program stays small.

    >>> essential([(2, -1), (0, 1), (1, -1), (1, 1)], [Fraction(1, 2)])
    [(0, 1), (1, -1)]
    """
    terms = [(list(compress(range(len(row)), row)), list(filter(None, row))) for row in rows]

    def values(point: Sequence[int]) -> list[int]:
        return [sum(map(mul, factors, map(point.__getitem__, places))) for places, factors in terms]

    depths = [max(x << 32, 1) for x in values(over_one_denominator([1, *centre])[0])]
    precision = max(depths, default=0).bit_length() + 32
    kept: list[Row] = []
    program = _program(kept, len(centre))
    for row in progress(rows, "inequalities", len(rows)):
        while (point := _violation(program, row)) is not None:
            crossed = [
                ((x << precision) // depths[k], k) for k, x in enumerate(values(point)) if x < 0
            ]
            kept.append(rows[min(crossed)[1]])
            program = _program(kept, len(centre))
    for row in progress(sorted(kept), "facets", len(kept)):
        others = [other for other in kept if other != row]
        if _violation(_program(others, len(centre)), row) is None:  # kept on a tie
            kept = others
    return sorted(kept)


def _program(rows: Sequence[Row], dimension: int) -> LinearProgram:
    bounds = [-row[0] for row in rows]
    return LinearProgram([row[1:] for row in rows], bounds, dimension, free=range(dimension))


def _violation(program: LinearProgram, row: Row) -> Sequence[int] | None:
    """A point or a direction of the program, in homogeneous integers, on which the row fails."""
    outcome = program.minimum(row[1:])
    if isinstance(outcome, Unbounded):
        return over_one_denominator([0, *outcome.ray])[0]
    if not isinstance(outcome, Optimal):
        raise ExactError("the inequalities have a common solution, yet none was found")
    return over_one_denominator([1, *outcome.point])[0] if outcome.value < -row[0] else None
