"""Many objectives over few columns: one simplex method, run on all of them at once in NumPy.

Here the signs of the variables are constraints like the rows, so the program reads G·x >= h with
G = (I, A) stacked, and constraint v belongs to variable v. A vertex is n tight constraints, with
the determinant and the adjugate of their matrix. Doubles hold these exactly up to about 48 bits;
past that FLINT solves the basis found. Either way, each point and its multipliers are then checked.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from polyhedra.linear.dense_equations import DenseEquations
from polyhedra.linear.matrices import BLOCK, Array, Stored, integers, stored
from polyhedra.linear.outcomes import Basis, Optimal, Outcome, SparseVector
from polyhedra.linear.scaling import Floats, underflowing
from polyhedra.linear.system import Limits, Matrix, Row

SCOUTS = 12
"""Every so many objectives, one goes ahead, and the others start from the best of their ends."""


class _Vertices(NamedTuple):
    tight: Array
    edges: Array  # edges[:, k] / determinant raises the slack of tight[:, k] alone, by one
    determinants: Array

    def at(self, places: Array) -> "_Vertices":
        return _Vertices(*(array[places] for array in self))


class _Guesses(NamedTuple):
    """For the objectives in `places`: points x / below_x, and multipliers y / below_y of G."""

    places: Array
    tight: Array
    x: Array
    below_x: Array
    y: Array
    below_y: Array


class Batch:
    """Objectives over a program whose variables are non-negative, given one optimal basis."""

    @underflowing
    def __init__(
        self,
        rows: list[Row] | Stored,
        limits: Limits,
        start: Basis,
        objectives: Matrix,
    ) -> None:
        n, self._limits, self._objectives = limits.columns, limits, objectives
        matrix = stored(rows, n) if isinstance(rows, list) else rows
        self._matrix = np.vstack([np.eye(n, dtype=np.int64), matrix.dense()])
        self._bounds = integers([0] * n + list(limits.bounds))
        self._costs = stored(objectives, n).dense()
        self._is_equality = np.zeros(len(self._matrix), bool)
        self._is_equality[list(limits.fixed)] = True
        self._tight = np.array(
            [j for j in range(n) if j not in start.columns] + [n + i for i in start.rows]
        )
        self._found: list[tuple[int, int, _Guesses, int] | None] = [None] * len(objectives)
        if object in (self._matrix.dtype, self._costs.dtype):
            return
        self._floats, self._float_bounds = self._matrix.astype(float), self._floated_bounds()
        with np.errstate(all="ignore"):
            vertices = self._search()
            if self._bounds.dtype != object:
                self._confirm(self._read_off(vertices))
        rest = [place for place, found in enumerate(self._found) if found is None]
        if rest:
            guesses = self._solve(rest, vertices.tight[rest])
            step = BLOCK // (8 * len(self._matrix))  # every slack is a Python integer
            for k in range(0, len(rest), step):
                self._confirm(_Guesses(*(array[k : k + step] for array in guesses)))

    def minima(self, otherwise: Callable[[Row], Fraction | None]) -> Iterator[Fraction | None]:
        """The minimum of each objective; those that were not confirmed are solved `otherwise`."""
        for k, found in enumerate(self._found):
            yield Fraction(found[0], found[1]) if found else otherwise(self._objectives[k])

    def outcomes(self, otherwise: Callable[[Row], Outcome]) -> Iterator[Outcome]:
        """The outcome of each objective; those that were not confirmed are solved `otherwise`."""
        for k, found in enumerate(self._found):
            yield self._optimal(*found) if found else otherwise(self._objectives[k])

    def _floated_bounds(self) -> Array:
        """The bounds as floats, all divided by a power of two if they are beyond int64."""
        bounds = Floats.of(self._bounds)
        return bounds.over(max(0, bounds.top() - 64), ceiling=64)

    def _search(self) -> _Vertices:
        """A vertex for each objective, as a rule the optimal one."""
        costs, square = self._costs.astype(float), self._floats[self._tight]
        determinant = np.rint(abs(np.linalg.det(square)))
        inverse = np.linalg.inv(square) if determinant > 0 else square
        start = _Vertices(
            self._tight[None], np.rint(determinant * inverse.T)[None], determinant[None]
        )
        if len(costs) < SCOUTS * 40:
            return self._descend(start.at(np.zeros(len(costs), int)), costs)
        ends = self._descend(start.at(np.zeros(len(costs[::SCOUTS]), int)), costs[::SCOUTS])
        # An end in rounded numbers would spoil all that start from it.
        ends = ends.at(np.flatnonzero(ends.determinants <= max(2**44, ends.determinants.min())))
        if not len(ends.tight):
            ends = start
        return self._descend(ends.at((costs @ self._points(ends).T).argmin(axis=1)), costs)

    def _points(self, vertices: _Vertices) -> Array:
        points = np.einsum("tk,tkj->tj", self._float_bounds[vertices.tight], vertices.edges)
        return np.asarray(points / vertices.determinants[:, None])

    def _descend(self, vertices: _Vertices, costs: Array) -> _Vertices:
        """The primal simplex method with steepest edges, on those that still have a way down."""
        ends, moving = _Vertices(*map(np.copy, vertices)), np.arange(len(costs))
        slacks = self._points(vertices) @ self._floats.T - self._float_bounds
        for _ in range(2 * len(self._matrix)):
            tight, edges, _ = vertices
            slopes = np.einsum("tkj,tj->tk", edges, costs)
            slopes /= np.sqrt(np.einsum("tkj,tkj->tk", edges, edges))
            slopes[self._is_equality[tight]] = 0
            going = slopes.min(axis=1) < -1e-13
            for array, final in zip(vertices, ends):
                final[moving[~going]] = array[~going]
            if not going.any():
                break
            moving, costs, slacks = moving[going], costs[going], slacks[going]
            vertices = self._pivot(vertices.at(going), slopes[going].argmin(axis=1), slacks)
        return ends

    def _pivot(self, vertices: _Vertices, released: Array, slacks: Array) -> _Vertices:
        """Follow one edge of each vertex to its end, and update the slacks."""
        (tight, edges, determinants), each = vertices, np.arange(len(released))
        edge = edges[each, released]
        rates = edge @ self._floats.T
        rates[each[:, None], tight] = 0
        rates[each, tight[each, released]] = determinants
        # The nearest constraint is approached fastest for its slack.
        blocking = (
            rates / (np.abs(slacks) + 1e-11 * np.abs(self._float_bounds).max(initial=1))
        ).argmin(axis=1)
        pivots = -rates[each, blocking]
        pivots[pivots <= 0] = np.nan  # an edge without end: this search stops
        slacks += rates * (slacks[each, blocking] / pivots)[:, None]
        row = np.einsum("tkj,tj->tk", edges, self._floats[blocking])
        edges *= (pivots / determinants)[:, None, None]
        edges += np.einsum("tk,tj->tkj", row / determinants[:, None], edge)
        edges[each, released], tight[each, released] = -edge, blocking
        return _Vertices(tight, np.rint(edges, out=edges), pivots)

    def _read_off(self, vertices: _Vertices) -> _Guesses:
        """Points and multipliers from the adjugates: right, unless rounded or wrapped."""
        tight, each = vertices.tight, np.arange(len(self._costs))
        edges, d = vertices.edges.astype(np.int64), vertices.determinants.astype(np.int64)
        y = np.zeros((len(each), len(self._matrix)), np.int64)
        y[each[:, None], tight] = np.einsum("tkj,tj->tk", edges, self._costs)
        x = np.einsum("tk,tkj->tj", self._bounds[tight], edges)
        # Keep those whose check stays within int64. The floats err by far less than the spare bit.
        x_size, y_size, costs, matrix = (np.abs(a * 1.0) for a in (x, y, self._costs, self._floats))
        reaches = (
            x_size @ matrix.T + np.outer(d, np.abs(self._float_bounds)),
            y_size @ matrix + d[:, None] * costs,
            (x_size * costs).sum(axis=1, keepdims=True),
        )
        safe = (d > 0) & (np.hstack(reaches).max(axis=1) < 2**62)
        return _Guesses(each[safe], tight[safe], x[safe], d[safe], y[safe], d[safe])

    def _solve(self, places: list[int], tight: Array) -> _Guesses:
        """Points and multipliers in integers of any size, from the equations of each basis."""
        n, bounds = self._limits.columns, self._bounds.tolist()
        x, y = np.zeros((len(places), n), object), np.zeros((len(places), len(bounds)), object)
        below_x, below_y = np.zeros((2, len(places)), object)
        alike = defaultdict(list)
        for t, constraints in enumerate(np.sort(tight).tolist()):
            alike[tuple(constraints)].append(t)
        for constraints, members in alike.items():
            with suppress(ZeroDivisionError):
                square = DenseEquations(self._matrix[list(constraints)])
                point = square.solve([bounds[v] for v in constraints])
                for t in members:
                    x[t], below_x[t] = point
                    y[t, constraints], below_y[t] = square.solve(
                        self._costs[places[t]].tolist(), True
                    )
        return _Guesses(np.array(places), tight, x, below_x, y, below_y)

    def _confirm(self, guesses: _Guesses) -> None:
        """Keep the guesses where x and y are feasible, and y weighs tight constraints alone."""
        places, tight, x, below_x, y, below_y = guesses
        n, costs = self._limits.columns, self._costs[places]
        rows = self._matrix[n:].astype(x.dtype)
        slacks = np.hstack([x, x @ rows.T - np.outer(below_x, self._bounds[n:])])
        must_be_tight = (y != 0) | self._is_equality
        must_be_tight[np.arange(len(places))[:, None], tight] = True
        sound = (
            (below_x > 0)
            & (below_y > 0)
            & np.where(must_be_tight, slacks == 0, slacks >= 0).all(axis=1)
            & ((y >= 0) | self._is_equality).all(axis=1)
            & (y[:, :n] + y[:, n:] @ rows == below_y[:, None] * costs).all(axis=1)
        )
        values = zip((x * costs).sum(axis=1).tolist(), below_x.tolist())
        for t, (place, is_sound, value) in enumerate(zip(places.tolist(), sound.tolist(), values)):
            if is_sound:
                self._found[place] = value[0], value[1] * self._limits.scale, guesses, t

    def _optimal(self, numerator: int, denominator: int, guesses: _Guesses, t: int) -> Optimal:
        m, n = self._limits.rows, self._limits.columns
        tight, x, y = guesses.tight[t].tolist(), guesses.x[t].tolist(), guesses.y[t].tolist()
        columns = tuple([j for j in range(n) if j not in tight])
        rows = tuple(sorted([v - n for v in tight if v >= n]))
        return Optimal(
            Fraction(numerator, denominator),
            SparseVector({j: x[j] for j in columns if x[j]}, denominator, n),
            SparseVector({i: y[n + i] for i in rows if y[n + i]}, int(guesses.below_y[t]), m),
            Basis(columns, rows),
        )
