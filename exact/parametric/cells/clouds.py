"""Points of a cell that has several free parameters, found in floating point.

They only suggest where to cut and where to work. A point is checked exactly before it is used,
and a cell in which none is found must be proved empty.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from copy import copy
from fractions import Fraction
from itertools import cycle

import numpy as np
from flint import fmpq, fmpz
from numpy.typing import NDArray

from exact.parametric.algebra import Box, Point, Polynomial, key
from exact.polynomials.algebraic import as_fraction, to_fmpq
from polyhedra.linear import LinearProgram, Optimal
from polyhedra.numbers import over_one_denominator
from polyhedra.time_limits import check_time

Array = NDArray[np.float64]
Rationals = tuple[fmpq, ...]

FIRST_POINTS, FEW_POINTS, NEW_POINTS = 600, 60, 400
SEARCH_ROUNDS, LINEAR_ROUNDS = 12, 16
NEGLIGIBLE = 1e-12
PRIMES = [n for n in range(101, 200) if fmpz(n).is_prime()]
"""Each coordinate has its own denominator, so that a point is on no simple surface by chance."""


class Floats:
    """Polynomials on many points of the unit cube at once, which stands for the box."""

    def __init__(self, box: Box) -> None:
        self.box = box
        self.random = np.random.default_rng(0)
        self._terms: dict[str, list[tuple[float, list[int]]]] = {}
        shape = box.size, FIRST_POINTS // 2
        # Half of the points lie near the faces, where thin cells are.
        self.first = np.hstack([self.random.random(shape), self.random.beta(0.35, 0.35, shape)])

    def values(self, polynomial: Polynomial, points: Array) -> Array:
        """The values of a positive multiple whose greatest coefficient is 1."""
        name = key(polynomial)
        if name not in self._terms:
            scaled = self.box.on_unit_cube(polynomial)
            scaled /= max(map(abs, scaled.coeffs()), default=1)
            self._terms[name] = [
                (float(as_fraction(x)), [k for k, n in enumerate(powers) for _ in range(n)])
                for powers, x in scaled.terms()
            ]
        total = np.zeros(points.shape[1])
        for coefficient, variables in self._terms[name]:
            term: Array | float = coefficient
            for k in variables:
                term = term * points[k]
            total += term
        return total

    def around(self, points: Array) -> Array:
        """New points in the cube, at all distances from these."""
        centres = points[:, self.random.integers(points.shape[1], size=NEW_POINTS)]
        distances = 10 ** self.random.uniform(-3.5, -0.3, NEW_POINTS)
        moved = centres + self.random.normal(size=centres.shape) * distances
        reflected: Array = np.abs(1 - np.abs(1 - np.abs(moved)))
        return reflected


class Cloud:
    """Points at which the `sides` of a cell seem positive. The box's own faces are not listed."""

    def __init__(self, floats: Floats, free: Sequence[int], sides: Sequence[Polynomial]) -> None:
        self.floats = floats
        self.free = free
        self.sides = sides
        self.columns = self.inside(floats.first)
        self._exact: list[Rationals] = []

    def within(self, side: Polynomial) -> Cloud:
        """The part on which a polynomial is positive."""
        part = copy(self)
        part.sides = [*self.sides, side]
        part.columns = self.columns[:, self.floats.values(side, self.columns) > NEGLIGIBLE]
        part._exact = [point for point in self._exact if side(*point) > 0]
        return part

    def share_below(self, side: Polynomial) -> float:
        """At how many points the polynomial seems negative."""
        return int(np.count_nonzero(self.floats.values(side, self.columns) < -NEGLIGIBLE))

    def replenish(self) -> None:
        """Add points if few are left."""
        for _ in range(2):
            if 0 < self.columns.shape[1] < FEW_POINTS:
                more = self.inside(self.floats.around(self.columns))
                self.columns = np.hstack([self.columns, more])

    def points(self) -> Iterator[Point]:
        """Rational points at which every side is positive, exactly."""
        for column in self.columns.T:
            for fineness in 1, 2**10, 2**36:
                point = self.rounded(column, fineness)
                if self._has(point):
                    yield point
                    break
        yield from self._exact

    def search(self) -> None:
        """Look for points by moving those at which the worst side is least bad."""
        best = self.floats.first
        for _ in range(SEARCH_ROUNDS):
            check_time()
            margins = self._margins(best)
            if margins.max() > NEGLIGIBLE:
                self.columns = best[:, margins > NEGLIGIBLE]
                return
            best = best[:, np.argsort(-margins)[:12]]
            best = np.hstack([best, self.floats.around(best)])
        self._descend(self.rounded(best[:, 0], 2**10))

    def _descend(self, point: Rationals) -> None:
        """Follow the centres of the sides' tangent planes. With linear sides this is exact."""
        is_linear = all(side.total_degree() == 1 for side in self.sides)
        for step in range(LINEAR_ROUNDS):
            centre = self._centre(point, Fraction(1, 2**step))
            if centre is None:
                return
            if self._has(centre):
                self._keep(centre)
                return
            if is_linear:
                return
            point = tuple(fmpq((x * 2**60).floor(), 2**60) for x in centre)

    def _centre(self, point: Rationals, radius: Fraction) -> Rationals | None:
        """The point within a radius that is deepest inside the tangent planes, if it is inside."""
        box, rows, bounds = self.floats.box, [], []
        widths = [box.ranges[k][1] - box.ranges[k][0] for k in self.free]
        for side in [*self.sides, *(face for k in self.free for face in box.faces[k])]:
            slopes = [
                as_fraction(side.derivative(k)(*point)) * w for k, w in zip(self.free, widths)
            ]
            depth = sum(map(abs, slopes)) or Fraction(1)
            *row, level = over_one_denominator([*slopes, -depth, as_fraction(side(*point))])[0]
            rows.append(row)
            bounds.append(sum(row[:-1]) * radius - level)
        size = len(self.free)
        limits = dict.fromkeys(range(size), 2 * radius)
        outcome = LinearProgram(rows, bounds, size + 1, upper=limits).minimise({size: -1})
        if not isinstance(outcome, Optimal):
            return None
        moves = {k: (x - radius) * w for k, x, w in zip(self.free, outcome.point, widths)}
        return tuple(x + to_fmpq(moves.get(k, 0)) for k, x in enumerate(point))

    def _keep(self, centre: Rationals) -> None:
        """A cell too thin for floats gets points by ever smaller exact moves from its centre."""
        for column in self.floats.first.T[:6]:
            far = self.rounded(column, 1)
            for bits in (2**k for k in range(22)):
                point = tuple(x + (y - x) / 2**bits for x, y in zip(centre, far))
                if self._has(point):
                    self._exact.append(point)
                    break

    def _has(self, point: Rationals) -> bool:
        faces = (face for k in self.free for face in self.floats.box.faces[k])
        return all(side(*point) > 0 for side in (*self.sides, *faces))

    def rounded(self, column: Array, fineness: int) -> Rationals:
        """A rational point of the box near a point of the unit cube."""
        shares = []
        for x, prime in zip(column.tolist(), cycle(PRIMES)):
            scale = prime * fineness
            shares.append(fmpq(min(max(round(x * scale), 1), scale - 1), scale))
        return self.floats.box.from_unit_cube(shares)

    def _margins(self, points: Array) -> Array:
        margins = np.ones(points.shape[1])
        for side in self.sides:
            margins = np.minimum(margins, self.floats.values(side, points))
        return margins

    def inside(self, points: Array) -> Array:
        """Those at which every side seems positive."""
        return points[:, self._margins(points) > NEGLIGIBLE]
