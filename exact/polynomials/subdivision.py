"""Subdividing the simplex. On each cell a polynomial is at least its least Bernstein coefficient,
and the coefficients at the corners are values of it."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from heapq import heappop, heappush, heapreplace
from itertools import combinations, count, pairwise
from math import comb
from operator import ge, itemgetter, le, mul, sub
from typing import NamedTuple, TypeAlias

from gmpy2 import mpq

from exact.core.errors import Undecided
from exact.polynomials.algebraic import Algebraic, Exact
from exact.polynomials.convexity import is_convex, newton_step, tangent
from exact.polynomials.counts import positions
from polyhedra.numbers import rational

Picker: TypeAlias = Callable[[Sequence[Exact]], tuple[Exact, ...]]
Point: TypeAlias = tuple[Exact, ...]

HALF = mpq(1, 2)
PATIENCE = 100
"""After this many halvings for each dimension past the first, a search suspects a valley."""
FEWEST_TANGENT_VERTICES = 4
"""On fewer, subdivision is quicker than looking for a tangent plane."""
MOST_WORK = 30_000_000
"""A cell whose edges, times its count vectors' entries, are more would stall a single step."""
MOST_ASKEW = 4
"""After this many splits at a valley comes a halving, so that every cell shrinks."""


class Split(NamedTuple):
    """A cell is cut in two at (1 - t)·V_i + t·V_j."""

    i: int
    j: int
    t: Exact = HALF


class Drop(NamedTuple):
    """The polynomial never falls from the `kept` vertex towards the `dropped` one."""

    kept: int
    dropped: int


class Tangent(NamedTuple):
    """The polynomial is convex on a cell, and so at least its tangent plane at a point."""

    point: Point


class Cell:
    """A simplex, with the Bernstein `coefficients / scale` of a polynomial on it.

    The coefficients are integers, or numbers of one algebraic field.
    """

    __slots__ = ("children", "coefficients", "degree", "scale", "step", "vertices")

    def __init__(
        self, coefficients: Sequence[Exact], scale: int, degree: int, vertices: Sequence[Point]
    ) -> None:
        self.coefficients = coefficients
        self.scale = scale
        self.degree = degree
        self.vertices = vertices
        self.step: Split | Drop | Tangent | None = None
        self.children: Sequence[Cell] = ()

    @staticmethod
    def whole(coefficients: Sequence[Exact], scale: int, degree: int, parts: int) -> Cell:
        """The simplex of all chances for so many categories."""
        units = [tuple(mpq(int(x == y)) for y in range(parts)) for x in range(parts)]
        return Cell(coefficients, scale, degree, units)

    def corners(self) -> list[Exact]:
        """The coefficients at the vertices."""
        return [self.coefficients[k] for k in _corners(len(self.vertices), self.degree)]

    def on_edge(self, i: int, j: int) -> list[Exact]:
        """The coefficients from V_i to V_j."""
        line = max(_lines(len(self.vertices), self.degree, i, j), key=len)
        return [self.coefficients[k] for k in line]

    def split(self, step: Split) -> Sequence[Cell]:
        """De Casteljau's algorithm. The new point replaces V_j in one part, V_i in the other."""
        i, j, t = step
        b, whole = (t, 1) if isinstance(t, Algebraic) else (int(t.numerator), int(t.denominator))
        a, degree = whole - b, self.degree
        powers = [whole**k for k in range(degree, -1, -1)]
        first, second = list(self.coefficients), list(self.coefficients)
        for line in _lines(len(self.vertices), degree, i, j):
            row = [first[k] for k in line]
            for near, far, power in zip(line, reversed(line), powers):
                first[near], second[far] = row[0] * power, row[-1] * power
                row = [a * x + b * y for x, y in pairwise(row)]
        point = tuple(x + t * (y - x) for x, y in zip(self.vertices[i], self.vertices[j]))
        self.step, scale = step, self.scale * powers[0]
        self.children = [
            Cell(half, scale, degree, [*self.vertices[:k], point, *self.vertices[k + 1 :]])
            for half, k in ((first, j), (second, i))
        ]
        return self.children

    def drop(self) -> Drop | None:
        """If the polynomial never falls from V_i towards V_j, the facet without V_j has its
        minimum, and becomes the only child."""
        parts, values = self._tractable_parts(), self.coefficients
        for i, j in combinations(range(parts), 2):
            near, far = (pick(values) for pick in _neighbours(parts, self.degree, i, j))
            for low, high, order in (i, j, le), (j, i, ge):
                if all(map(order, near, far)):
                    kept = [x for x, m in zip(values, positions(parts, self.degree)) if not m[high]]
                    vertices = [*self.vertices[:high], *self.vertices[high + 1 :]]
                    self.step = Drop(low, high)
                    self.children = [Cell(kept, self.scale, self.degree, vertices)]
                    return self.step
        return None

    def may_use_tangents(self) -> bool:
        """Whether the polynomial is seen to be convex here, and a tangent plane would pay."""
        parts = self._tractable_parts()
        return parts >= FEWEST_TANGENT_VERTICES and is_convex(self.coefficients, parts, self.degree)

    def _tractable_parts(self) -> int:
        parts = len(self.vertices)
        if parts**3 * len(self.coefficients) > MOST_WORK:
            raise Undecided(f"{parts} categories are too many to subdivide at degree {self.degree}")
        return parts

    def halving(self) -> Split:
        """The split in the middle of the longest edge."""

        def length(edge: tuple[int, int]) -> Exact:
            return sum((x - y) ** 2 for x, y in zip(self.vertices[edge[0]], self.vertices[edge[1]]))

        edges = list(combinations(range(len(self.vertices)), 2))
        return Split(*(edges[0] if len(edges) == 1 else max(edges, key=length)))

    def walk(self) -> Iterator[Cell]:
        """This cell and all its parts, each before its own parts."""
        pending = [self]
        while pending:
            cell = pending.pop()
            yield cell
            pending += reversed(cell.children)

    def steps(self) -> list[tuple[object, ...]]:
        """A rational subdivision, as a certificate states it."""
        return [_stated(cell.step) for cell in self.walk()]


def _stated(step: Split | Drop | Tangent | None) -> tuple[object, ...]:
    match step:
        case Split(i, j, t):
            return i, j, rational(t)
        case Tangent(point):
            return (list(map(rational, point)),)
    return tuple(step or ())


class Corner(NamedTuple):
    """A value of the polynomial, and a point at which it is taken."""

    value: mpq
    point: Point


class Search:
    """Branch and bound: the minimum lies between `lower()` and the value of the `best` corner."""

    def __init__(self, root: Cell) -> None:
        self.root = root
        self.corners = [
            Corner(mpq(x, root.scale), v) for x, v in zip(root.corners(), root.vertices)
        ]
        self.best = min(self.corners)
        self._order = count()
        self._leaves: list[tuple[mpq, int, Cell, int]] = []
        self._keep(root, 0)

    def lower(self) -> mpq:
        """The least bound on any cell."""
        return self._leaves[0][0]

    def bracket(self) -> tuple[Fraction, Fraction]:
        """Two rationals around the minimum."""
        return rational(self.lower()), rational(self.best.value)

    def is_closed(self) -> bool:
        """Whether the best corner is known to be the minimum."""
        return bool(self.lower() == self.best.value)

    def leaves(self, below: mpq) -> list[Cell]:
        """The cells on which the polynomial may fall below a level."""
        return [cell for least, _, cell, _ in self._leaves if least < below]

    def step(self) -> None:
        """Refine the cell with the least coefficient; the search must not be closed."""
        least, _, cell, askew = self._leaves[0]  # it stays until its parts are ready
        if cell.step or not cell.drop():
            if self._touch(cell, least):
                return
            askew = self._split(cell, least, askew)
        heappop(self._leaves)
        for child in cell.children:
            self._keep(child, askew)
        cell.coefficients = ()

    def _split(self, cell: Cell, least: mpq, askew: int) -> int:
        """Split a cell; return how many splits in a row have now been no halvings."""
        dimension = len(cell.vertices) - 1
        is_slow = dimension > 1 and len(self.corners) > PATIENCE * (dimension - 1)
        level = (least + self.best.value) / 2 * cell.scale
        valley = _valley(cell, level) if is_slow and askew < MOST_ASKEW else None
        step = valley or cell.halving()
        half = cell.split(step)[0]
        self._see(Corner(mpq(half.corners()[step.j], half.scale), half.vertices[step.j]))
        return askew + 1 if valley else 0

    def _touch(self, cell: Cell, least: mpq) -> bool:
        """Keep a convex cell under a tangent plane near its minimum, if that gains enough."""
        if not (cell.step or cell.may_use_tangents()):
            return False
        parts, degree = len(cell.vertices), cell.degree
        point = cell.step.point if isinstance(cell.step, Tangent) else (mpq(1, parts),) * parts
        bits = 32 + max(mpq(x).denominator for x in point).bit_length()
        for _ in range(4):
            point = newton_step(cell.coefficients, degree, point, bits)
            value, bound = (x / cell.scale for x in tangent(cell.coefficients, degree, point))
            if 16 * (value - bound) <= value - least:
                self._see(
                    Corner(value, tuple(sum(map(mul, point, x)) for x in zip(*cell.vertices)))
                )
                cell.step = Tangent(point)
                heapreplace(self._leaves, (bound, next(self._order), cell, 0))
                return True
        return False

    def _see(self, corner: Corner) -> None:
        self.corners.append(corner)
        self.best = min(self.best, corner)

    def _keep(self, cell: Cell, askew: int) -> None:
        least = mpq(min(cell.coefficients), cell.scale)
        heappush(self._leaves, (least, next(self._order), cell, askew))


def _valley(cell: Cell, level: mpq) -> Split | None:
    """A split at the bottom of the edge that dips furthest below a level.

    Where minima fill a line, halving would have to follow it with ever more cells.
    """
    parts, degree = len(cell.vertices), cell.degree
    edges = {edge: cell.on_edge(*edge) for edge in combinations(range(parts), 2)}
    edge, row = min(edges.items(), key=lambda item: min(item[1]))
    rises = list(map(sub, row[1:], row))
    if min(row) > level or not rises[0] < 0 < rises[-1] or degree > 100:
        return None
    largest = max(map(abs, rises))
    slope = [comb(degree - 1, k) * (x / largest) for k, x in enumerate(rises)]
    low, high = 0.0, 1.0
    for _ in range(50):
        t = (low + high) / 2
        is_rising = sum(x * t**k * (1 - t) ** (degree - 1 - k) for k, x in enumerate(slope)) > 0
        low, high = (low, t) if is_rising else (t, high)
    return Split(*edge, mpq(t))


@lru_cache(1024)
def _lines(parts: int, degree: int, i: int, j: int) -> list[list[int]]:
    """The positions of the coefficients, in rows that run from V_i towards V_j."""
    lines: dict[tuple[int, ...], dict[int, int]] = {}
    for counts, position in positions(parts, degree).items():
        others = tuple(x for k, x in enumerate(counts) if k not in (i, j))
        lines.setdefault(others, {})[counts[j]] = position
    return [[line[k] for k in range(len(line))] for line in lines.values()]


@lru_cache(1024)
def _neighbours(parts: int, degree: int, i: int, j: int) -> tuple[Picker, Picker]:
    """What picks each coefficient that has a next one towards V_j, and what picks that one."""
    lines = _lines(parts, degree, i, j)
    near, far = ([k for line in lines for k in line[part]] for part in (slice(-1), slice(1, None)))
    return itemgetter(0, 0, *near), itemgetter(0, 0, *far)  # the zeros make any result a tuple


@lru_cache(256)
def _corners(parts: int, degree: int) -> list[int]:
    places = positions(parts, degree)
    return [places[tuple(degree * (x == y) for y in range(parts))] for x in range(parts)]
