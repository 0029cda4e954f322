"""What is known on a cell, and the steps by which a checker comes to know it too."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from exact.parametric.algebra import Equation, Point, Polynomial, key, sign_at

if TYPE_CHECKING:
    from exact.parametric.cells.cell import Cell
    from exact.polynomials.positivity import facts as positivity


class Fact:
    """A polynomial is not negative on a cell, and is positive if the fact `is_strict`.

    A fact is either a side of the cell, or a lemma: a sum of `products` of other facts, as its
    `step` shows. A side is made strict by giving its boundary away, which `on_opening` arranges.
    """

    __slots__ = ("_is_open", "key", "on_opening", "polynomial", "products", "step")

    def __init__(
        self,
        polynomial: Polynomial,
        is_strict: bool = False,
        products: Sequence[Sequence[Fact]] = (),
        step: Sum | Product | None = None,
    ) -> None:
        self.polynomial = polynomial
        self.key = key(polynomial)
        self.products = products
        self.step = step
        self.on_opening: Callable[[Fact], None] | None = None
        self._is_open = is_strict

    @property
    def is_strict(self) -> bool:
        """Whether the polynomial is known to be positive by now."""
        return self._is_open or any(all(x.is_strict for x in each) for each in self.products)

    def holds_at(self, point: Point) -> bool:
        """Whether the polynomial is not negative at a point."""
        return sign_at(self.polynomial, point) >= 0

    def sides_to_open(self) -> set[Fact]:
        """The fewest sides that must be strict for this fact to be so."""
        if self._is_open:
            return set()
        return fewest_sides(self.products) if self.products else {self}

    def open(self) -> None:
        """Make a side strict."""
        self._is_open = True
        if self.on_opening:
            self.on_opening(self)


def fewest_sides(products: Sequence[Sequence[Fact]]) -> set[Fact]:
    """The fewest sides that must be strict for one of these products to be positive."""
    choices = ({side for x in product for side in x.sides_to_open()} for product in products)
    return min(choices, key=len)


def make_positive(products: Sequence[Sequence[Fact]]) -> None:
    """Open as few sides as make one of these products positive."""
    for side in sorted(fewest_sides(products), key=lambda side: side.key):
        side.open()


class Sum(NamedTuple):
    """A sum of positive multiples of products of polynomials that are not negative."""

    summands: Sequence[tuple[Fraction, Sequence[Polynomial]]]


class Product(NamedTuple):
    """The sign of a product of powers is tied to the signs of these factors."""

    factors: Sequence[tuple[Polynomial, int]]


class Cut(NamedTuple):
    """The steps go on where the `side` holds, and the `other` steps cover the rest."""

    side: Fact
    other: list[Step]


@dataclass
class Boundaries:
    """The place at which some sides arose. Each that is opened later gets its cut here.

    The `weak_lemmas` were shown before this place, and must be shown again if they become strict.
    """

    cuts: list[Cut] = field(default_factory=list)
    weak_lemmas: list[Fact] = field(default_factory=list)

    def steps(self) -> list[Step]:
        """What the checker is told at this place."""
        return [*self.cuts, *(x.step for x in self.weak_lemmas if x.step and x.is_strict)]


class Empty(NamedTuple):
    """The cell has no point: the steps so far show it, or else a `refutation` of some facts."""

    refutation: positivity.Refutation | None = None
    premises: Sequence[positivity.Fact] = ()


@dataclass
class Leaf:
    """What a task found on a cell. The `result` is None if that stayed undecided."""

    cell: Cell
    result: object = None


Step: TypeAlias = Sum | Product | Equation | Cut | Boundaries | Empty | Leaf
