"""Points of a cell that lies on a surface whose equation is linear in no parameter."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from exact.parametric.algebra import Point, Polynomial, degrees, sign_at
from exact.parametric.cells.clouds import Array, Cloud, Floats
from exact.polynomials.multivariate import univariate
from exact.polynomials.reals import roots_of


class Surface(Cloud):
    """Points at which `zero` vanishes. One coordinate is solved for, and so may be irrational."""

    def __init__(
        self, floats: Floats, free: Sequence[int], sides: Sequence[Polynomial], zero: Polynomial
    ) -> None:
        self.zero = zero
        _, self._variable = min((degree, k) for k, degree in enumerate(degrees(zero)) if degree)
        super().__init__(floats, free, sides)

    def points(self) -> Iterator[Point]:
        for column in self.columns.T:
            point = self.rounded(column, 2**10)
            others = {k: x for k, x in enumerate(point) if k != self._variable}
            faces = self.floats.box.faces[self._variable]
            for root in roots_of(univariate(self.zero.subs(others))):
                moved = tuple(others.get(k, root) for k in range(len(point)))
                if all(sign_at(side, moved) > 0 for side in (*faces, *self.sides)):
                    yield moved

    def inside(self, points: Array) -> Array:
        """The points are first moved onto the surface, where it crosses a grid along one axis."""
        grid = np.linspace(0, 1, 17)
        low = np.repeat(points, len(grid) - 1, axis=1)
        high = low.copy()
        low[self._variable] = np.tile(grid[:-1], points.shape[1])
        high[self._variable] = np.tile(grid[1:], points.shape[1])
        signs = np.sign(self.floats.values(self.zero, low))
        crosses = signs != np.sign(self.floats.values(self.zero, high))
        low, high, signs = low[:, crosses], high[:, crosses], signs[crosses]
        for _ in range(48):
            middle = (low + high) / 2
            is_before = np.sign(self.floats.values(self.zero, middle)) == signs
            low, high = np.where(is_before, middle, low), np.where(is_before, high, middle)
        return super().inside(low)
