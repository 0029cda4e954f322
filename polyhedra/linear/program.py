"""Linear programs, and the choice of a method for each."""

from __future__ import annotations

import sys
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import islice
from operator import index
from typing import TYPE_CHECKING, Protocol, cast

from polyhedra.errors import InputError
from polyhedra.linear.outcomes import Infeasible, Optimal, Outcome, SparseVector
from polyhedra.linear.system import Limits, Matrix, Row, check_places, copied, is_sparse, listed
from polyhedra.linear.tableau import Tableau
from polyhedra.numbers import LONG, over_one_denominator

if TYPE_CHECKING:
    from polyhedra.linear.batch import Batch
    from polyhedra.linear.matrices import Array, Stored
    from polyhedra.linear.vertex import System

SMALL = 330
"""Up to this many entries, exact pivoting is done before HiGHS would have started."""

MANY, CHUNK, BATCH_COLUMNS, BATCH_ROWS = 48, 2048, 16, 250
"""From `MANY` to `CHUNK` objectives are solved at once, on programs up to this size."""


class _Method(Protocol):
    def minimise(self, objective: Row) -> Outcome: ...


class LinearProgram:
    """A polyhedron, over which linear objectives are minimised exactly.

    It is the set of x with `rows[i]·x >= bounds[i]`, or `==` for i in `equalities`; with
    `x[j] >= 0` unless j is in `free`; and with `x[j] <= upper[j]` for j in `upper`. The rows hold
    integers. Sparse rows need the number of `columns`. An array of int64 is not copied, so it must
    not change afterwards.

    If it `starts_inside`, an interior point method proposes the first basis. That pays on large
    sparse programs where the simplex method stalls.

    >>> program = LinearProgram([[1, 1], [3, -1]], [1, Fraction(1, 2)], equalities=[0])
    >>> best = program.minimise([1, 0])
    >>> best.value, list(best.point)
    (Fraction(3, 8), [Fraction(3, 8), Fraction(5, 8)])
    >>> list(best.multipliers)
    [Fraction(1, 4), Fraction(1, 4)]
    """

    def __init__(
        self,
        rows: Matrix,
        bounds: Sequence[int | Fraction],
        columns: int | None = None,
        *,
        equalities: Collection[int] = (),
        free: Collection[int] = (),
        upper: Mapping[int, int | Fraction] | None = None,
        starts_inside: bool = False,
    ) -> None:
        self._starts_inside = starts_inside
        try:
            m, n = len(rows), _width(rows) if columns is None else index(columns)
            has_bounds = len(bounds) == m
        except (TypeError, KeyError):
            raise InputError(
                "a program takes a list of rows, a list of bounds, and a whole number of columns"
            ) from None
        if not has_bounds:
            raise InputError(f"a program of {m} rows needs as many bounds, but got {len(bounds)}")
        upper = upper or {}
        numbers, scale = over_one_denominator([*bounds, *upper.values()])
        self._limits = Limits(
            n,
            numbers[:m],
            _places(equalities, m, "row"),
            _places(free, n, "column"),
            dict(zip(_places(upper, n, "column"), numbers[m:])),
            scale,
        )
        self._matrix: list[Row] | Stored
        if m * n <= SMALL:
            self._matrix = [listed(row, n) for row in rows]
        elif _is_cold(self._limits):
            self._matrix = [copied(row, n) for row in rows]
        else:
            from polyhedra.linear.matrices import stored

            self._matrix = stored(rows, n)
        self._forget()

    def minimise(self, objective: Row) -> Outcome:
        """Minimise `objective·x`. The result never depends on earlier calls.

        >>> LinearProgram([[1], [-1]], [2, -1]).minimise([1])
        Infeasible(multipliers=SparseVector({0: 1, 1: 1}, 1, 2))
        """
        return self._while_cold(objective, True) or self._method().minimise(objective)

    def minimum(self, objective: Row) -> Outcome:
        """Like `minimise`, but it starts from the last call's basis, so the witnesses may vary.

        >>> program = LinearProgram([[1, 2]], [4])
        >>> program.minimum([1, 1]).value, program.minimum([1, 3]).value
        (Fraction(2, 1), Fraction(4, 1))
        """
        return self._continued("outcomes", objective)

    def least_value(self, objective: Row) -> Fraction | None:
        """The minimum alone, or None if there is none. Earlier calls speed it up.

        >>> LinearProgram([[1, 2]], [4]).least_value([1, 3])
        Fraction(4, 1)
        """
        return _value(self._while_cold(objective, False) or self._continued("values", objective))

    def minimise_each(self, objectives: Iterable[Row]) -> Iterator[Outcome]:
        """Minimise many objectives, which share their work. The same list gives the same results.

        The objectives may be read ahead of the results.

        >>> [best.value for best in LinearProgram([[1, 2]], [4]).minimise_each([[1, 1], [1, 3]])]
        [Fraction(2, 1), Fraction(4, 1)]
        """
        if isinstance(objectives, list) and len(objectives) == 1:
            yield self.minimise(objectives[0])  # which may need no library
            return
        method = self._method()
        for chunk, batch in self._batches(objectives):
            yield from batch.outcomes(method.minimise) if batch else map(method.minimise, chunk)

    def minima(self, objectives: Iterable[Row]) -> Iterator[Fraction | None]:
        """The values alone of `minimise_each`, with None where there is no minimum.

        >>> list(LinearProgram([[1, 2]], [4]).minima([[1, 1], [1, -3]]))
        [Fraction(2, 1), None]
        """
        method = self._method()

        def value(objective: Row) -> Fraction | None:
            return _value(method.minimise(objective))

        for chunk, batch in self._batches(objectives):
            yield from batch.minima(value) if batch else map(value, chunk)

    def __getstate__(self) -> tuple[Limits, list[Row] | Stored, bool]:
        return self._limits, self._matrix, self._starts_inside

    def __setstate__(self, state: tuple[Limits, list[Row] | Stored, bool]) -> None:
        self._limits, self._matrix, self._starts_inside = state
        self._forget()

    def _forget(self) -> None:
        self._is_small = self._limits.rows * self._limits.columns <= SMALL
        self._warm: dict[str, _Method] = {}
        self._system: System | None = None

    def _continued(self, series: str, objective: Row) -> Outcome:
        """The outcome from the basis at which this series of calls last ended."""
        # The method is taken out while it works: no other thread sees it, and Ctrl-C discards it.
        method = self._warm.pop(series, None) or self._method()
        outcome = method.minimise(objective)
        self._warm[series] = method
        return outcome

    def _while_cold(self, objective: Row, must_be_unique: bool) -> Optimal | None:
        """The outcome without the libraries, if it would need them and they are yet to load."""
        if self._is_small or not isinstance(self._matrix, list) or not _is_cold(self._limits):
            return None
        from polyhedra.linear.cold import optimum

        return optimum(self._matrix, self._limits, objective, must_be_unique)

    def _batches(self, objectives: Iterable[Row]) -> Iterator[tuple[Iterable[Row], Batch | None]]:
        """The objectives in chunks, each with the batch that solves it, if one pays."""
        limits, n = self._limits, self._limits.columns
        if not 0 < n <= BATCH_COLUMNS or limits.rows > BATCH_ROWS or limits.free or limits.upper:
            yield objectives, None
            return
        for chunk in _chunks(objectives):
            # A batch computes every slack in full, so it does not pay with long bounds.
            pays = len(chunk) >= MANY and sum(map(abs, limits.bounds)).bit_length() < LONG
            first = self.minimise(chunk[0]) if pays else None
            if isinstance(first, Optimal):
                from polyhedra.linear.batch import Batch

                yield chunk, Batch(self._matrix, limits, first.basis, chunk)
            else:
                yield chunk, None

    def _method(self) -> _Method:
        """A solver that has seen no objective yet."""
        limits = self._limits
        if limits.upper and min(limits.widths.values(), default=0) < 0:
            return _NoRange(limits)
        if self._is_small:
            return Tableau(cast("list[list[int]]", self._matrix), limits)
        from polyhedra.linear.matrices import stored
        from polyhedra.linear.scaling import Scaled
        from polyhedra.linear.solver import Solver
        from polyhedra.linear.vertex import System

        if isinstance(self._matrix, list):
            self._matrix = stored(self._matrix, limits.columns)
        self._system = self._system or System(Scaled.of(self._matrix), limits)
        return Solver(self._system, self._starts_inside)


class _NoRange:
    """A non-negative variable has a negative upper limit, so no row is needed for a conflict."""

    def __init__(self, limits: Limits) -> None:
        self._rows = limits.rows

    def minimise(self, objective: Row) -> Outcome:
        return Infeasible(SparseVector({}, 1, self._rows))


def _is_cold(limits: Limits) -> bool:
    """Whether the program is solved sooner than the libraries are loaded."""
    if "numpy" in sys.modules:
        return False
    from polyhedra.linear.cold import is_affordable

    return is_affordable(limits)


def _value(outcome: Outcome) -> Fraction | None:
    return outcome.value if isinstance(outcome, Optimal) else None


def _chunks(objectives: Iterable[Row]) -> Iterator[Matrix]:
    if hasattr(objectives, "shape"):
        array = cast("Array", objectives)
        return (array[k : k + CHUNK] for k in range(0, len(array), CHUNK))
    rest = iter(objectives)
    return iter(lambda: list(islice(rest, CHUNK)), [])


def _width(rows: Matrix) -> int:
    if hasattr(rows, "shape"):
        return int(rows.shape[-1])
    if rows and is_sparse(rows[0]):
        raise InputError("a program with sparse rows needs its number of columns")
    return len(rows[0]) if rows else 0


def _places(places: Iterable[int], count: int, kind: str) -> list[int]:
    numbers = list(map(index, places))
    check_places(numbers, count, kind)
    return numbers
