"""Finite lists of mass functions, which are not to be confused with their hulls."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Any

from exact.core.certificates import Certificate
from exact.core.display import Block, Items, Paragraph, abridged, counted
from exact.core.gambles import MassFunction
from exact.core.spaces import Space
from exact.previsions.credal_sets import CredalSet
from exact.previsions.hulls import Hull
from exact.previsions.models import Model, Query


class PriorList(Model, Sequence[MassFunction]):
    """Finitely many mass functions. They have the bounds of their hull, but no mixture is a member.

    >>> priors = PriorList(Space(["a", "b"]), [[1, 0], ["1/2", "1/2"]])
    >>> priors[1], priors.lower([1, 0])
    ((1/2, 1/2), Fraction(1, 2))
    """

    def __init__(self, space: Space, masses: Iterable[Any]) -> None:
        self.space = space
        self._hull = Hull(space, masses)

    def credal_set(self) -> CredalSet:
        """The convex hull."""
        return self._hull

    def statement(self) -> dict[str, Any]:
        return {"outcomes": self.space, "priors": self._hull.points}

    def describe(self) -> Iterable[Block]:
        size = counted(len(self), "mass function")
        yield Paragraph(["A list of ", size, " on ", self.space.formula()])
        yield Items(abridged(self, MassFunction.formula))

    def _value(self, query: Query) -> Fraction:
        return self._hull._value(query)

    def _certify(self, query: Query) -> Certificate:
        return self._hull._certify(query)

    def __getitem__(self, index: Any) -> Any:
        return self._hull.points[index]

    def __len__(self) -> int:
        return len(self._hull.points)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, PriorList) and set(self) == set(other)

    def __hash__(self) -> int:
        return hash(frozenset(self))
