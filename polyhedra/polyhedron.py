"""Convex polyhedra with rational data."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from polyhedra import redundancy
from polyhedra.cones import Cone, Vector, negated, primitive, products, rank, unit
from polyhedra.enumeration import check_settings, extreme_rays, irredundant
from polyhedra.errors import InputError
from polyhedra.inputs import (
    Labels,
    Point,
    Table,
    read_constraints,
    read_coordinates,
    read_generators,
    read_map,
    width_for,
)
from polyhedra.numbers import excerpt
from polyhedra.projection import graph_of, projection
from polyhedra.rows import IntegerMatrix, Listed, Rows, directions_in, near_facets

if TYPE_CHECKING:
    from polyhedra.certificates.claims import ListCertificate


class Generators(NamedTuple):
    """The minimal description of a polyhedron from within."""

    vertices: Rows
    rays: Rows
    lines: Rows


class Constraints(NamedTuple):
    """The minimal description of a polyhedron by rows [b, a…]."""

    inequalities: Rows
    equalities: Rows


class Polyhedron:
    """An immutable polyhedron, given by constraints or by generators.

    Either description is computed when first asked for. It is minimal, and it depends on the set
    alone: not on the input or the engine. Inside, the polyhedron is the slice x0 = 1 of a cone.

    >>> wedge = Polyhedron.from_inequalities([[0, 1, 0], [0, 0, 1], ["-1/2", 1, 1]])
    >>> wedge.vertices(), wedge.rays(), wedge.dimension()
    ([(0, 1/2), (1/2, 0)], [(0, 1), (1, 0)], 2)
    >>> Polyhedron.from_generators([[0], [1], [2]]).inequalities()
    [(0, 1), (2, -1)]
    """

    def __init__(
        self,
        cone: Cone,
        is_generated: bool = False,
        options: Sequence[str] = (),
        labels: Labels = None,
    ) -> None:
        """From primitive integer rows; users go through the two constructors below."""
        if not isinstance(cone, Cone):
            raise InputError(
                "make a polyhedron with Polyhedron.from_inequalities or from_generators"
            )
        rows = cone.rows if is_generated else [unit(0, cone.width), *cone.rows]
        self._cone = Cone(
            [*filter(any, dict.fromkeys(rows))], [*filter(any, cone.linear)], cone.width
        )
        self._is_generated, self._options, self._labels = is_generated, tuple(options), labels
        self._generators: Generators | None = None
        self._constraints: Constraints | None = None
        self._has_far_facet = False  # whether x0 >= 0 is one, once the constraints are known

    @classmethod
    def from_inequalities(
        cls, inequalities: Table, equalities: Table = (), *, ambient_dimension: int | None = None
    ) -> Polyhedron:
        """The x with b + a·x >= 0, or = 0, for each row [b, a…]."""
        cone, labels = read_constraints(inequalities, equalities, ambient_dimension)
        return cls(cone, False, labels=labels)

    @classmethod
    def from_generators(
        cls,
        points: Table,
        rays: Table = (),
        lines: Table = (),
        *,
        ambient_dimension: int | None = None,
    ) -> Polyhedron:
        """The hull of the points, plus the cone of the rays and the span of the lines."""
        cone, labels = read_generators((points, rays, lines), ambient_dimension)
        return cls(cone, True, labels=labels)

    @property
    def ambient_dimension(self) -> int:
        """The number of coordinates."""
        return self._cone.width - 1

    @property
    def cone(self) -> Cone:
        """The integer rows that the polyhedron was given by, each with a leading coordinate x0."""
        return self._cone

    @property
    def is_generated(self) -> bool:
        """Whether the polyhedron was given by generators, and not by constraints."""
        return self._is_generated

    @property
    def options(self) -> tuple[str, ...]:
        """The lines after `end` in the file that this was read from."""
        return self._options

    def vertices(self, engine: str = "auto", memory: int | None = None) -> Rows:
        """The extreme points, or one point of each minimal face if there are lines.

        The `engine` is `"auto"`, `"tuned"` or `"cdd"`, and `memory` a budget in bytes.
        """
        return self.generators(engine, memory).vertices

    def rays(self, engine: str = "auto", memory: int | None = None) -> Rows:
        """The extreme directions, up to the lines."""
        return self.generators(engine, memory).rays

    def lines(self, engine: str = "auto", memory: int | None = None) -> Rows:
        """A basis of the directions in which the polyhedron holds whole lines."""
        return self.generators(engine, memory).lines

    def inequalities(self, engine: str = "auto", memory: int | None = None) -> Rows:
        """One row [b, a…] for each facet; the empty set has the one row -1 >= 0."""
        return self.constraints(engine, memory).inequalities

    def equalities(self, engine: str = "auto", memory: int | None = None) -> Rows:
        """Independent rows [b, a…] that give the affine hull."""
        return self.constraints(engine, memory).equalities

    def generators(self, engine: str = "auto", memory: int | None = None) -> Generators:
        """The vertices, the rays and the lines."""
        check_settings(engine, memory)
        if self._generators is None:
            rays, lines = self._minimal(self._is_generated, engine, memory)
            count = directions_in(rays)
            if count == len(rays):  # without a point, the set is empty
                rays, lines, count = Listed(), Listed(), 0
            self._generators = Generators(
                Rows(rays, "points")[count:],
                Rows(rays, "directions")[:count],
                Rows(lines, "directions"),
            )
        return self._generators

    def constraints(self, engine: str = "auto", memory: int | None = None) -> Constraints:
        """The inequalities and the equalities."""
        check_settings(engine, memory)
        if self._constraints is None:
            one = unit(0, self._cone.width)
            facets: IntegerMatrix = Listed([negated(one)])
            equations = Listed()
            if not self.is_empty():
                facets, equations = self._minimal(not self._is_generated, engine, memory)
            self._constraints = Constraints(
                near_facets(facets, one), Rows(equations, "constraints")
            )
            self._has_far_facet = len(self._constraints.inequalities) < len(facets)
        return self._constraints

    def certify_vertices(self, engine: str = "auto", memory: int | None = None) -> ListCertificate:
        """A certificate that the vertices, rays and lines are right, complete and not redundant.

        It raises `LimitError` if the checker would refuse the certificate for its size.

        >>> Polyhedron.from_inequalities([[0, 1, 0], [0, 0, 1], [-1, 1, 1]]).certify_vertices()
        Certificate: polyhedron vertices (vertices: 2, rays: 2)
        """
        from polyhedra.certificates.claims import of_vertices

        self.generators(engine, memory)
        return of_vertices(self._cone, self._is_generated, self._described(True, minimal=True))

    def certify_facets(self, engine: str = "auto", memory: int | None = None) -> ListCertificate:
        """The same for the inequalities and equalities."""
        from polyhedra.certificates.claims import of_facets

        self.constraints(engine, memory)
        listed = self._described(False, minimal=True)
        return of_facets(self._cone, self._is_generated, listed, self._has_far_facet)

    def is_empty(self) -> bool:
        """Whether there is no point. It takes one linear program."""
        if self._is_generated:
            return not any(row[0] for row in self._cone.rows)
        return redundancy.generates(self._cone, [negated(unit(0, self._cone.width))])

    def is_bounded(self) -> bool:
        """Whether there is no ray and no line. It takes no enumeration."""
        if self._is_generated:
            directions = [*self._cone.linear, *(row for row in self._cone.rows if not row[0])]
            return self.is_empty() or not any(map(any, directions))
        width = self._cone.width
        axes = Cone((), [unit(j, width) for j in range(1, width)], width)
        at_infinity = self._cone._replace(linear=[unit(0, width), *self._cone.linear])
        return self.is_empty() or redundancy.generates(at_infinity, redundancy.as_rays(axes))

    def dimension(self) -> int:
        """That of the affine hull, or -1 for the empty set."""
        if self.is_empty():
            return -1
        if self._is_generated:
            return rank([*self._cone.linear, *self._cone.rows]) - 1
        return self.ambient_dimension - len(redundancy.pointed(self._cone).linear)

    def without_redundancy(self) -> Polyhedron:
        """The same set, given by the minimal form of the description that it was given by."""
        cone = self._described(self._is_generated, minimal=True)
        return Polyhedron(cone, self._is_generated, labels=self._labels)

    def edges(self) -> list[tuple[int, int]]:
        """The positions in `vertices()` of the ends of each bounded edge.

        >>> Polyhedron.from_generators([[0, 0], [0, 1], [1, 0], [1, 1]]).edges()
        [(0, 1), (0, 2), (1, 3), (2, 3)]
        """
        from polyhedra.enumeration.adjacency import adjacent_pairs

        count, rays = len(self.vertices()), self._described(True, minimal=True)
        rows = [unit(0, rays.width), *self._described(False).rows]
        dimension = self.dimension() + 1 - len(rays.linear)
        return adjacent_pairs(rows, rays.rows, dimension, count) if count else []

    def issubset(self, other: Polyhedron) -> bool:
        """Only a set given by constraints, inside one given by generators, needs an enumeration."""
        other = self._peer(other)
        if self.is_empty() or other.is_empty():
            return self.is_empty()
        if not self._is_generated and not other._is_generated:
            return redundancy.generates(self._cone, redundancy.as_rays(other._cone))
        mine = redundancy.as_rays(self._described(True))
        if other._is_generated:
            return redundancy.generates(other._cone, set(mine).difference(other._cone.rows))
        return all(min(products(row, mine)) >= 0 for row in redundancy.as_rays(other._cone))

    def intersection(self, *others: Polyhedron) -> Polyhedron:
        """The points that are in all of them."""
        return self._joined(others, is_generated=False)

    def hull(self, *others: Polyhedron) -> Polyhedron:
        """The closed convex hull of the union."""
        return self._joined(others, is_generated=True)

    def image(
        self, matrix: Table, offset: Point | None = None, *, memory: int | None = None
    ) -> Polyhedron:
        """The points matrix·x + offset. The vertices of this polyhedron are not needed.

        >>> Polyhedron.from_generators([[0, 0], [1, 0], [0, 1]]).image([[1, 2]], [1]).vertices()
        [(1), (3)]
        """
        rows, names = read_map(matrix, offset, self.ambient_dimension, self._labels)
        return self._mapped(rows, names, memory)

    def project(self, coordinates: Iterable[int | str], *, memory: int | None = None) -> Polyhedron:
        """The shadow on these coordinates, which are counted from 0 and kept in the order given.

        >>> triangle = Polyhedron.from_inequalities([[0, 1, -1], [-1, 0, 1], [3, -1, 0]])
        >>> triangle.project([0]).vertices()
        [(1), (3)]
        """
        kept = read_coordinates(coordinates, self.ambient_dimension, self._labels)
        rows = [unit(0, self._cone.width), *(unit(j + 1, self._cone.width) for j in kept)]
        return self._mapped(rows, self._labels and tuple(self._labels[j] for j in kept), memory)

    def _mapped(self, matrix: Sequence[Vector], labels: Labels, memory: int | None) -> Polyhedron:
        """The image of the cone under a matrix whose first row is (scale, 0, …)."""
        check_settings("auto", memory)
        width = width_for(len(matrix) - 1)
        if not self._is_generated and self._generators is None:
            cone, is_generated = projection(graph_of(self._cone, matrix), width, memory)
            return Polyhedron(cone, is_generated, labels=labels)
        cone = self._described(True)
        rows, linear = (
            [*map(primitive, zip(*(products(row, part) for row in matrix)))]
            for part in (cone.rows, cone.linear)
        )
        return Polyhedron(Cone(rows, linear, width), True, labels=labels)

    def _minimal(
        self, is_given: bool, engine: str, memory: int | None
    ) -> tuple[IntegerMatrix, Listed]:
        """The extreme rays and lines of the given cone, or else of its dual."""
        if not is_given:
            return extreme_rays(self._cone, engine, memory)
        rows, linear, _ = irredundant(self._cone, memory)
        return Listed(rows), Listed(linear)

    def _described(self, is_generated: bool, minimal: bool = False) -> Cone:
        """The cone by generators or by constraints; the given one if that will do."""
        if (
            is_generated == self._is_generated
            and not minimal
            and not (is_generated and self.is_empty())
        ):
            return self._cone
        *plain, linear = self.generators() if is_generated else self.constraints()
        rows = [row for part in plain for row in part.homogeneous()]
        return Cone(rows, list(linear.homogeneous()), self._cone.width)

    def _joined(self, others: Sequence[Polyhedron], is_generated: bool) -> Polyhedron:
        cones = [self._peer(shape)._described(is_generated) for shape in (self, *others)]
        rows, linear = [x for c in cones for x in c.rows], [x for c in cones for x in c.linear]
        return Polyhedron(Cone(rows, linear, self._cone.width), is_generated, labels=self._labels)

    def _peer(self, other: Polyhedron) -> Polyhedron:
        """Another polyhedron in the same space, with its coordinates in our order."""
        if not isinstance(other, Polyhedron) or other.ambient_dimension != self.ambient_dimension:
            raise InputError(f"expected a polyhedron with {self.ambient_dimension} coordinates")
        ours, theirs = self._labels, other._labels
        if ours is None or theirs is None or ours == theirs:
            return other
        if set(ours) != set(theirs):
            raise InputError(f"expected the coordinates {excerpt(ours)}, not {excerpt(theirs)}")
        return other.project([theirs.index(name) for name in ours])

    def __contains__(self, point: Point) -> bool:
        cone, _ = read_generators(([point], (), ()), self.ambient_dimension, self._labels)
        return Polyhedron(cone, True).issubset(self)

    def __and__(self, other: Polyhedron) -> Polyhedron:
        return self.intersection(other)

    def __le__(self, other: Polyhedron) -> bool:
        return self.issubset(other)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Polyhedron):
            return NotImplemented
        if self._labels and other._labels and set(self._labels) != set(other._labels):
            return False
        return self.ambient_dimension == other.ambient_dimension and self <= other and other <= self

    def __hash__(self) -> int:
        return hash(self.ambient_dimension)

    def __reduce__(self) -> tuple[type[Polyhedron], tuple[Cone, bool, Sequence[str], Labels]]:
        return Polyhedron, (self._cone, self._is_generated, self._options, self._labels)

    def __repr__(self) -> str:
        count, given = len(self._cone.rows) + len(self._cone.linear), "generators"
        if not self._is_generated:
            count, given = count - 1, "constraints"  # the row x0 >= 0 is ours
        return f"Polyhedron with {self.ambient_dimension} coordinates, from {count:,} {given}"
