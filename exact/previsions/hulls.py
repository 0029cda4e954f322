"""Credal sets that are given by mass functions, and answer from those alone."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any

import polyhedra
from exact.core.assessments import LOWER, Assessment, Bound
from exact.core.certificates import Certificate, Verdict
from exact.core.display import Block, Items, Paragraph, abridged
from exact.core.errors import InputError
from exact.core.gambles import MassFunction
from exact.core.spaces import Space, require_space, several
from exact.previsions.assessed import bounds_on
from exact.previsions.credal_sets import CredalSet
from exact.previsions.models import REGULAR, Model, Query, no_regular_extension
from polyhedra.cones import Cone
from polyhedra.linear import SparseVector


class Hull(CredalSet):
    """The convex hull of `points`. A linear or conditional expectation is least at one of them."""

    points: Sequence[MassFunction]

    def __init__(self, space: Space, masses: Iterable[Any]) -> None:
        self.space = space
        self.points = tuple(_mass_functions(space, masses))
        if not self.points:
            raise InputError("a credal set needs at least one mass function")

    @cached_property
    def assessments(self) -> Sequence[Assessment]:  # type: ignore[override]
        return tuple(self.facets())

    @cached_property
    def items(self) -> Sequence[Bound]:  # type: ignore[override]
        return bounds_on(self.space, self.assessments)

    @cached_property
    def polyhedron(self) -> polyhedra.Polyhedron:
        width = polyhedra.Polyhedron.width_for(self.space.size)
        rows = [(point.denominator, *point.numerators) for point in self.points]
        return polyhedra.Polyhedron(Cone(rows, (), width), is_generated=True)

    def generators(self) -> Sequence[MassFunction]:
        return self.points

    def minimiser(self, gamble: Any, given: Any = None) -> MassFunction:
        return self.points[self._least(self._query(LOWER, gamble, given, REGULAR))[1]]

    def avoids_sure_loss(self) -> Verdict:
        return self._always("avoids sure loss", "avoids sure loss", {"mass": self._only(0)})

    def avoids_partial_loss(self) -> Verdict:
        return self._always("avoids partial loss", "avoids partial loss", {"consistency": []})

    def is_coherent(self) -> Verdict:
        return self._always("coherent", "is coherent", {"consistency": [], "attained": []})

    def natural_extension(self) -> CredalSet:
        return self

    def require_no_loss(self) -> None:
        """A set with a member incurs no loss."""

    def statement(self) -> dict[str, Any]:
        return {"outcomes": self.space, "vertices": self.points}

    def describe(self) -> Iterable[Block]:
        yield Paragraph([self.title, " on ", self.space.formula(), ", the hull of"])
        yield Items(abridged(self.points, MassFunction.formula))

    def _value(self, query: Query) -> Fraction:
        return Model._value(self, query)

    def _values(self, queries: Sequence[Query]) -> Iterator[Fraction]:
        return map(self._value, queries)

    def _lowest(self, rows: Iterable[tuple[int, ...]]) -> Iterator[Fraction]:
        return Model._lowest(self, rows)

    def _certify(self, query: Query) -> Certificate:
        if query.given is None or self.obeys_bayes_rule(query.given, query.rule):
            lowest, position = self._least(query)
            return self._bound_certificate(
                query, lowest, {"stakes": [], "mass": self._only(position)}
            )
        vacuous = CredalSet(self.space)._certify(query)
        return self._bound_certificate(query, query.sign * vacuous.value, dict(vacuous.evidence))

    def _least(self, query: Query) -> tuple[Fraction, int]:
        """The least expectation by Bayes' rule, and the position of a point that has it."""
        gamble, given = query.objective(), query.given
        if given is None:
            return min((p.dot(gamble), k) for k, p in enumerate(self.points))
        weighted, chances = gamble * given, (p.dot(given) for p in self.points)
        ratios = [
            (p.dot(weighted) / w, k) for k, (p, w) in enumerate(zip(self.points, chances)) if w
        ]
        if not ratios:
            raise no_regular_extension(given)
        return min(ratios)

    def _explicit(self) -> CredalSet:
        return self if type(self) is Hull else Hull(self.space, self.generators())

    def _only(self, position: int) -> SparseVector:
        return SparseVector({position: 1}, 1, len(self.points))

    def _always(self, kind: str, words: str, evidence: dict[str, Any]) -> Verdict:
        reason = f"The model {words}, as the lower envelope of mass functions always does."
        witness = {"avoids sure loss": self.points[0], "avoids partial loss": (self.points[0],)}
        return Verdict(True, reason, self._certificate(kind, evidence), witness.get(kind, ()))


def _mass_functions(space: Space, masses: Iterable[Any]) -> Iterator[MassFunction]:
    require_space(space)
    for number, point in enumerate(several(masses, "mass functions"), start=1):
        try:
            yield space.mass_function(point)
        except InputError as error:
            raise type(error)(f"mass function {number}: {error}") from None
