"""Cones as rows of integers, and the linear algebra that lists of vertices and facets need."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from .arithmetic import primitive
from .limits import bulk, require, spend
from .reading import count, pairs_in, sequence, whole

Row = Sequence[int]


class Cone(NamedTuple):
    """Two lists of vectors of one width, which can be read in two dual ways.

    As constraints they allow the x with row·x >= 0 and linear·x = 0. As generators they give the
    non-negative combinations of `rows`, plus any combination of `linear`. By Farkas's lemma, each
    of these two cones consists of the vectors that are nowhere negative on the other.
    """

    rows: Sequence[Row]
    linear: Sequence[Row]
    width: int


def units(places: Iterable[int], width: int) -> list[Row]:
    """The unit vectors with their 1 at these places."""
    places = list(places)
    spend(len(places) * width)
    return [(0,) * place + (1,) + (0,) * (width - place - 1) for place in places]


def longest(rows: Iterable[Row]) -> int:
    """The `bulk` of the longest entry."""
    return bulk(max(map(abs, chain.from_iterable(rows)), default=0))


def added(a: int, first: Row, b: int, second: Row) -> tuple[int, ...]:
    """The direction of a·first + b·second."""
    length = longest([(a, b), first, second])
    spend(4 * len(first) * length**2)
    return primitive([a * x + b * y for x, y in zip(first, second)])


def products(rows: Sequence[Row], vectors: Sequence[Row]) -> Iterator[list[int]]:
    """For each row in turn, its inner product with each vector."""
    columns, length = list(zip(*vectors)), longest(rows) * longest(vectors)
    for row in rows:
        terms = [map(x.__mul__, column) for x, column in zip(row, columns) if x]
        spend(len(row) + len(vectors) * (1 + len(terms) * length))
        yield list(map(sum, zip(*terms))) if terms else [0] * len(vectors)


def are_orthogonal(rows: Sequence[Row], vectors: Sequence[Row]) -> bool:
    """Whether every product of a row and a vector is zero."""
    return not any(map(any, products(rows, vectors)))


class Span:
    """The linear span of some vectors, by Gaussian elimination."""

    def __init__(self, vectors: Iterable[Row]) -> None:
        self._basis: dict[int, Row] = {}  # each is zero at the pivots of those before it
        for vector in vectors:
            rest = self.residue(vector)
            if any(rest):
                pivot = next(place for place, x in enumerate(rest) if x)
                self._basis[pivot] = rest if rest[pivot] > 0 else [-x for x in rest]
        self.dimension = len(self._basis)

    def residue(self, vector: Row) -> tuple[int, ...]:
        """It is the same for two vectors just if, up to the span, they have the same direction."""
        spend(len(self._basis) + len(vector) * longest([vector]) ** 2)
        for pivot, row in self._basis.items():
            if vector[pivot]:
                vector = added(row[pivot], vector, -vector[pivot], row)
        return primitive(vector)

    def __contains__(self, vector: Row) -> bool:
        return not any(self.residue(vector))


def integer_rows(data: object, width: int, length: int | None = None) -> list[Row]:
    """Read a list of vectors of integers."""
    return [[whole(x) for x in sequence(row, width)] for row in sequence(data, length)]


def positions(data: object, size: int) -> list[int]:
    """Read distinct positions in a list of this size."""
    places = [count(x, 0, size - 1) for x in sequence(data)]
    require(len(set(places)) == len(places), "a position appears twice")
    return places


def positive_sum(data: object, rows: Sequence[Row], width: int) -> tuple[set[int], Row]:
    """Read pairs of a row's position and a positive weight; give the positions and the sum."""
    pairs = pairs_in(data)
    places = positions([place for place, _ in pairs], len(rows))
    weights = [whole(weight) for _, weight in pairs]
    require(all(weight > 0 for weight in weights), "a weight is not positive")
    columns = [[rows[place][j] for place in places] for j in range(width)]
    return set(places), next(products([weights], columns))


def flat_rows(cone: Cone, data: object) -> set[int]:
    """Read the positions of rows that act as linear ones.

    Premises: with positive weights, these rows add up to a vector in the span of the linear ones.
    Conclusion: as constraints, they are zero throughout the cone; as generators, they give lines.
    Why: the negative of each is a non-negative combination of the others, up to that span.
    """
    places, total = positive_sum(data, cone.rows, cone.width)
    require(total in Span(cone.linear), "the flat rows do not cancel")
    return places
