"""Convex polyhedra with rational data."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from operator import mul
from typing import Any

from polyhedra.enumeration import Row, generate, primitive
from polyhedra.errors import InputError
from polyhedra.numbers import Number, over_one_denominator

Table = Iterable[Iterable[Number]]


class Rows(Sequence[tuple[Fraction, ...]]):
    """Rows of integers, each with its denominator in front."""

    def __init__(self, rows: Iterable[Row]) -> None:
        self._rows = tuple(rows)

    def __len__(self) -> int:
        return len(self._rows)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return Rows(self._rows[index])
        tops, bottom = self.integers(index)
        return tuple(Fraction(top, bottom) for top in tops)

    def integers(self, index: int) -> tuple[Row, int]:
        return self._rows[index][1:], self._rows[index][0] or 1


def _integral(table: Table, *front: int) -> list[Row]:
    return [primitive(over_one_denominator([*front, *row])[0]) for row in table]


class Polyhedron:
    """A convex polyhedron."""

    def __init__(
        self, rows: list[Row], linear: list[Row], dimension: int | None, generated: bool
    ) -> None:
        widths = {len(row) - 1 for row in rows + linear} | ({dimension} - {None})
        if len(widths) != 1:
            raise InputError("the rows must have one length")
        self.ambient_dimension: int = widths.pop()  # type: ignore[assignment]
        self._rows, self._linear, self._generated = rows, linear, generated
        self._one = (1,) + (0,) * self.ambient_dimension
        self._v: tuple[list[Row], list[Row]] | None = None

    @classmethod
    def from_inequalities(
        cls, inequalities: Table, equalities: Table = (), *, ambient_dimension: int | None = None
    ) -> "Polyhedron":
        return cls(_integral(inequalities), _integral(equalities), ambient_dimension, False)

    @classmethod
    def from_generators(
        cls,
        points: Table,
        rays: Table = (),
        lines: Table = (),
        *,
        ambient_dimension: int | None = None,
    ) -> "Polyhedron":
        return cls(
            _integral(points, 1) + _integral(rays, 0), _integral(lines, 0), ambient_dimension, True
        )

    def _constraints(self) -> tuple[list[Row], list[Row]]:
        rows, linear = (self._rows, self._linear) if self._generated else self._generators()
        if not any(row[0] for row in rows):
            return [(-1, *self._one[1:])], []
        facets, equations = generate(rows, linear, len(self._one))
        return [f for f in facets if any(r[0] and not sum(map(mul, f, r)) for r in rows)], equations

    def _generators(self) -> tuple[list[Row], list[Row]]:
        if self._v is None:
            rows, linear = self._constraints() if self._generated else (self._rows, self._linear)
            rays, lines = generate([self._one, *rows], linear, len(self._one))
            self._v = (rays, lines) if any(ray[0] for ray in rays) else ([], [])
        return self._v

    def vertices(self, engine: str = "auto", memory: int | None = None) -> Rows:
        return Rows(row for row in self._generators()[0] if row[0])

    def rays(self, engine: str = "auto", memory: int | None = None) -> Rows:
        return Rows(row for row in self._generators()[0] if not row[0])

    def lines(self, engine: str = "auto", memory: int | None = None) -> Rows:
        return Rows(self._generators()[1])

    def inequalities(self, engine: str = "auto", memory: int | None = None) -> Rows:
        return Rows((1, *row) for row in self._constraints()[0])

    def equalities(self, engine: str = "auto", memory: int | None = None) -> Rows:
        return Rows((1, *row) for row in self._constraints()[1])
