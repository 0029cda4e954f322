"""The engines of credal sets that are derived from others, and list their points only if asked."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction

from exact.core.assessments import LOWER
from exact.core.certificates import Verdict
from exact.core.gambles import Event, Gamble, MassFunction
from exact.core.spaces import Space
from exact.models import NATURAL, REGULAR, Engine, OutcomeMap, Query, Real, Route, View
from exact.models.queries import no_regular_extension


class Shortcut(View):
    """A quick way to the unconditional lower prevision, in front of an engine for all the rest.

    That engine may be dear to make, so it comes from a function, which should keep it.
    """

    def __init__(self, lower: Callable[[Gamble], Fraction], rest: Callable[[], Engine]) -> None:
        self._lower = lower
        self._rest = rest

    @property
    def source(self) -> Engine:
        return self._rest()

    def route(self, query: Query) -> Route:
        return Route(self.source, query.given, query.rule)

    def value(self, query: Query) -> Real:
        if query.given is None:
            return query.sign * self._lower(query.objective())
        return super().value(query)

    def values(self, queries: Sequence[Query]) -> Iterator[Real]:
        if queries and queries[0].given is None:
            return map(self.value, queries)
        return super().values(queries)

    def statement(self) -> dict[str, object]:
        return self.source.statement()

    def is_coherent(self) -> Verdict:
        return self.source.is_coherent()

    def require_no_loss(self) -> None:
        """A model that has such a shortcut is consistent."""


class ImageView(View):
    """The members of an `original` credal set, conditioned on `given` where they can be, and then
    mapped. Only what is not a query by Bayes' rule needs the `listed` points of the image."""

    def __init__(
        self, original: Engine, function: OutcomeMap, given: Event, listed: Callable[[], Engine]
    ) -> None:
        self._original = original
        self._function = function
        self._given = given
        self._listed = listed

    @property
    def source(self) -> Engine:
        return self._listed()

    def route(self, query: Query) -> Route:
        if self._is_vacuous(query):
            return Route(self.source, query.given, query.rule)
        return self._by_bayes_rule(query)

    def value(self, query: Query) -> Real:
        return next(self.values([query]))

    def values(self, queries: Sequence[Query]) -> Iterator[Real]:
        if not queries or self._is_vacuous(queries[0]):
            return (query.sign * query.objective().min(query.given) for query in queries)
        route = self._by_bayes_rule(queries[0])
        if len(queries) == 1:  # a single query starts from the last one's optimum
            return iter([route.engine.value(route.query(queries[0]))])
        return route.engine.values(list(map(route.query, queries)))

    def push(self, masses: MassFunction) -> MassFunction:
        """The image of a member of the original that allows the condition."""
        return self._function.push(masses.given(self._given))

    def statement(self) -> dict[str, object]:
        return self.source.statement()

    def is_coherent(self) -> Verdict:
        return self.source.is_coherent()

    def require_no_loss(self) -> None:
        """A set with a member incurs no loss."""

    def _is_vacuous(self, query: Query) -> bool:
        return query.given is not None and not self.obeys_bayes_rule(query.given, query.rule)

    def _by_bayes_rule(self, query: Query) -> Route:
        given, pull = self._given, self._function.pull
        if query.given is not None:
            given = given & pull(query.given)
            if given.is_empty():
                raise no_regular_extension(query.given)
        if given.is_certain():
            return Route(self._original, None, NATURAL, (), pull, self.push)
        return Route(self._original, given, REGULAR, (), pull, self.push)


def probed(space: Space, engine: Engine, given: Event | None = None) -> tuple[MassFunction, ...]:
    """Points whose hull is an engine's credal set, from its minimisers alone.

    With an event, the set is that of the natural extension given it.
    """
    from polyhedra.projection import hull_by_oracle

    def lowest(values: tuple[int, ...]) -> tuple[int, ...] | None:
        gamble = Gamble(space, values)
        point = engine.minimiser(Query(LOWER, gamble, given))
        if given is not None:
            point = point.given(given)
        return point.numerators if point.dot(gamble) < 0 else None

    return tuple(MassFunction(space, ray, sum(ray)) for ray in hull_by_oracle(lowest, space.size))
