"""Finite lists of mass functions, which are not to be confused with their hulls."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence
from fractions import Fraction
from functools import cached_property

from exact.core.display import Block, Items, Paragraph, abridged, counted
from exact.core.errors import InputError
from exact.core.gambles import Event, Gamble, MassFunction
from exact.core.inputs import EventLike, GambleLike
from exact.core.spaces import Space
from exact.core.vectors import Vector
from exact.models import NATURAL, Definition, Engine, Model, Polytope, Query
from exact.previsions.credal_sets import CredalSet, Hull
from exact.previsions.hulls import Envelope


class PriorList(Model, Sequence[MassFunction]):
    """Finitely many mass functions. They have the bounds of their hull, but no mixture is a member.

    >>> priors = PriorList(Space(["a", "b"]), [[1, 0], ["1/2", "1/2"]])
    >>> priors[1], priors.lower([1, 0])
    ((1/2, 1/2), Fraction(1, 2))
    """

    def __init__(self, space: Space, masses: Iterable[GambleLike]) -> None:
        self.space = space
        self._hull = Hull(space, masses)

    def definition(self) -> Definition:
        return Definition("prior list", {"space": self.space, "masses": self._hull.points})

    def identity(self) -> Hashable:
        return "prior list", frozenset(self)

    @cached_property
    def engine(self) -> Engine:
        return Unmixed(self.space, self._hull.points)

    def credal_set_given(self, event: Event) -> CredalSet:
        """From the convex hull."""
        return self._hull.condition(event)

    def credal_set(self) -> CredalSet:
        """The convex hull."""
        return self._hull

    def statement(self) -> dict[str, object]:
        return {"outcomes": self.space, "priors": self._hull.points}

    def describe(self) -> Iterable[Block]:
        size = counted(len(self), "mass function")
        yield Paragraph(["A list of ", size, " on ", self.space.formula()])
        yield Items(abridged(self, MassFunction.formula))

    def __getitem__(self, index: int) -> MassFunction:  # type: ignore[override]
        return self._hull.points[index]

    def __len__(self) -> int:
        return len(self._hull.points)


def as_priors(priors: Model | Iterable[GambleLike], actual: EventLike) -> CredalSet | PriorList:
    """A user's priors. A list is on the space that one of them, or the actual event, carries."""
    if isinstance(priors, Model):
        return priors if isinstance(priors, PriorList) else priors.credal_set()
    if isinstance(priors, Iterable):
        priors = list(priors)
        for item in (*priors, actual):
            if isinstance(item, Vector):
                return PriorList(item.space, priors)
    raise InputError(
        "expected a credal set or a list of mass functions; for plain lists of numbers,"
        " use ExtendedCredalSet.from_priors(space, priors, actual)"
    )


class Unmixed(Envelope):
    """The bounds of the hull, while a decision looks at the listed members alone."""

    def polytope(self, query: Query) -> Polytope | None:
        return None

    def listed(self, queries: Sequence[Query]) -> list[list[Fraction]] | None:
        return listed_values(self.points, queries)


def listed_values(
    priors: Sequence[MassFunction], queries: Sequence[Query], signs: Gamble | int = 1
) -> list[list[Fraction]] | None:
    """Each member's answers to queries that share their condition; None if the rule makes those
    vacuous. With `signs`, the members are extended probabilities."""
    given, rule = queries[0].given, queries[0].rule
    weights = signs if given is None else given * signs
    gambles = [query.gamble * weights for query in queries]
    divisors = [1 if given is None else prior.dot(given * signs) for prior in priors]
    if rule == NATURAL and not all(divisors):
        return None
    return [[prior.dot(f) / x for f in gambles] for prior, x in zip(priors, divisors) if x]
