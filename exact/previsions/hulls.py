"""The engine for the convex hull of some mass functions, which answers from those alone."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from operator import mul

import polyhedra
from exact.core.assessments import LOWER
from exact.core.certificates import Certificate, Verdict
from exact.core.errors import InputError
from exact.core.gambles import Gamble, MassFunction
from exact.core.inputs import GambleLike, rows_in
from exact.core.spaces import Space
from exact.models import Polytope, Query
from exact.models.queries import no_regular_extension
from exact.previsions.explicit import Explicit
from exact.previsions.linear import linear
from exact.previsions.programs import NO_STAKES, Extension
from polyhedra.cones import Cone
from polyhedra.inputs import width_for


class Envelope(Explicit):
    """The lower envelope of `points`. A linear or conditional expectation is least at one of them.

    The mass function of an `Extension` weighs the points, as that of a certificate does.
    """

    def __init__(self, space: Space, points: Sequence[MassFunction]) -> None:
        self.space = space
        self.points = points

    @cached_property
    def positions(self) -> Space:
        """The positions of the points, as a space."""
        return Space(range(len(self.points)))

    def statement(self) -> dict[str, object]:
        return {"outcomes": self.space, "vertices": self.points}

    def value(self, query: Query) -> Fraction:
        if self._is_vacuous(query):
            return query.sign * query.objective().min(query.given)
        return query.sign * self._least(query)[0]

    def certify(self, query: Query) -> Certificate:
        if self._is_vacuous(query):
            vacuous = linear(self.space).certify(query)
            return self.bound_certificate(query, query.sign * vacuous.value, dict(vacuous.evidence))
        extension = self.extend(query)
        evidence = extension.forcing() | extension.attaining()
        return self.bound_certificate(query, extension.value, evidence)

    def extend(self, query: Query) -> Extension:
        lowest, position = self._least(query)
        return Extension(lowest, NO_STAKES, self._only(position))

    def member(self, masses: MassFunction) -> MassFunction:
        parts = [self.points[k].as_gamble() * weight for k, weight in masses.entries().items()]
        return MassFunction.proportional_to(sum(parts[1:], parts[0]))

    def minimiser(self, query: Query) -> MassFunction:
        return self.points[self._least(query)[1]]

    def polytope(self, query: Query) -> Polytope | None:
        if self._is_vacuous(query):
            return linear(self.space).polytope(query)
        return HullPolytope(self, query)

    def avoids_sure_loss(self) -> Verdict:
        certificate = self.certificate("avoids sure loss", {"mass": self._only(0)})
        return Verdict(True, _always("avoids sure loss"), certificate, self.points[0])

    def avoids_partial_loss(self) -> Verdict:
        certificate = self.certificate("avoids partial loss", {"consistency": []})
        return Verdict(True, _always("avoids partial loss"), certificate, (self.points[0],))

    def is_coherent(self) -> Verdict:
        certificate = self.certificate("coherent", {"consistency": [], "attained": []})
        return Verdict(True, _always("is coherent"), certificate, ())

    def _is_vacuous(self, query: Query) -> bool:
        return query.given is not None and not self.obeys_bayes_rule(query.given, query.rule)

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

    def _only(self, position: int) -> MassFunction:
        return MassFunction.sparse(self.positions, {position: 1})


class HullPolytope(Polytope):
    """The states are the hull's points, each scaled to integers; Bayes' rule applies to them."""

    is_simplex = True

    def __init__(self, engine: Envelope, query: Query) -> None:
        self._engine = engine
        self._query = query

    @cached_property
    def weights(self) -> Gamble:
        return self.lift(self._engine.space.everything())

    @property
    def gains(self) -> Sequence[Gamble]:
        return ()

    def lift(self, gamble: Gamble) -> Gamble:
        if self._query.given is not None:
            gamble = gamble * self._query.given
        values = gamble.numerators
        levels = tuple([sum(map(mul, p.numerators, values)) for p in self._engine.points])
        return Gamble(self._engine.positions, levels, gamble.denominator)

    def least(self, gamble: Gamble) -> tuple[Fraction, MassFunction]:
        extension = self._engine.extend(self._query._replace(sign=LOWER, gamble=gamble))
        return extension.value, extension.mass

    def push(self, masses: MassFunction) -> MassFunction:
        return self._engine.member(self.stated(masses)).given(self._query.given)

    def stated(self, masses: MassFunction) -> MassFunction:
        """A certificate weighs the points themselves, and not their multiples."""
        points = self._engine.points
        shares = {k: x * points[k].denominator for k, x in masses.entries().items()}
        return MassFunction.sparse(self.states, shares, sum(shares.values()))


def mass_functions(space: Space, masses: Iterable[GambleLike]) -> tuple[MassFunction, ...]:
    """A user's list of mass functions, checked. It is not empty."""
    points = tuple(_numbered(space, rows_in(space, masses, "mass functions")))
    if not points:
        raise InputError("a credal set needs at least one mass function")
    return points


def hull_polyhedron(space: Space, points: Iterable[MassFunction]) -> polyhedra.Polyhedron:
    """The hull as a polyhedron, with one coordinate for each outcome."""
    width = width_for(space.size)
    rows = [(point.denominator, *point.numerators) for point in points]
    return polyhedra.Polyhedron(Cone(rows, (), width), is_generated=True)


def _numbered(space: Space, masses: Iterable[GambleLike]) -> Iterator[MassFunction]:
    for number, point in enumerate(masses, start=1):
        try:
            yield space.mass_function(point)
        except InputError as error:
            raise error.at(f"mass function {number}") from None


def _always(words: str) -> str:
    return f"The model {words}, as the lower envelope of mass functions always does."
