"""Finite lists of mass functions, which are not to be confused with their hulls."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Any

from exact.core.certificates import Certificate, Verdict
from exact.core.display import Block, Items, Paragraph, abridged, counted
from exact.core.gambles import Gamble, MassFunction
from exact.core.spaces import Space
from exact.previsions.credal_sets import CredalSet
from exact.previsions.hulls import Hull
from exact.previsions.models import NATURAL, Model, Query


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

    def avoids_sure_loss(self) -> Verdict:
        return self._hull.avoids_sure_loss()

    def avoids_partial_loss(self) -> Verdict:
        return self._hull.avoids_partial_loss()

    def is_coherent(self) -> Verdict:
        return self._hull.is_coherent()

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

    def _listed_values(
        self, queries: Sequence[Query], signs: Gamble | int = 1
    ) -> list[list[Fraction]] | None:
        """Each member's answers to queries that share their condition; None if the rule makes
        those vacuous. With `signs`, the members are extended probabilities."""
        given, rule = queries[0].given, queries[0].rule
        weights = signs if given is None else given * signs
        gambles = [query.gamble * weights for query in queries]
        divisors = [1 if given is None else prior.dot(given * signs) for prior in self]
        if rule == NATURAL and not all(divisors):
            return None
        return [[prior.dot(f) / x for f in gambles] for prior, x in zip(self, divisors) if x]

    def __getitem__(self, index: Any) -> Any:
        return self._hull.points[index]

    def __len__(self) -> int:
        return len(self._hull.points)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, PriorList) and set(self) == set(other)

    def __hash__(self) -> int:
        return hash(frozenset(self))
