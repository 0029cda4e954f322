"""Engines answer the queries that a domain has read. A view is one that asks another."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from functools import partial
from typing import NamedTuple, TypeVar

from exact.core.assessments import LOWER, SIDES, UPPER, query_data
from exact.core.certificates import Certificate, Verdict
from exact.core.errors import InputError
from exact.core.gambles import Event, Gamble, MassFunction
from exact.core.immutable import Immutable
from exact.core.spaces import Space
from exact.models.polytopes import Polytope
from exact.models.queries import NATURAL, Interval, Query, Real, no_regular_extension

T = TypeVar("T")


class Engine(Immutable, ABC):
    """How a model is solved. Only `certify` is needed; the rest have defaults or are refused."""

    is_local = False
    """Whether it finds bounds without listing the space, so that `polytope` is a last resort."""

    @abstractmethod
    def certify(self, query: Query) -> Certificate:
        """The answer, as the `value` of a certificate."""

    def value(self, query: Query) -> Real:
        """The answer alone. An engine overrides this to spare the evidence."""
        return self.certify(query).value

    def values(self, queries: Sequence[Query]) -> Iterator[Real]:
        """The answers to queries that share their condition and rule."""
        return map(self.value, queries)

    def lowest(self, space: Space, rows: Iterable[tuple[int, ...]]) -> Iterator[Real]:
        """The lower previsions of very many gambles on a space, given by their integer values."""
        return self.values([Query(LOWER, Gamble(space, row)) for row in rows])

    def bracket(self, query: Query, width: Fraction) -> Interval:
        """Two rational numbers around the answer, at most `width` apart."""
        value = self.value(query)
        return Interval(value, value)

    def certify_bracket(self, query: Query, width: Fraction) -> Certificate:
        """A certificate that places the answer within `width`."""
        return self.certify(query)

    def minimiser(self, query: Query) -> MassFunction:
        """A member that attains the answer. It need not be conditioned on what is given."""
        raise lacks("list of members")

    def polytope(self, query: Query) -> Polytope | None:
        """The credal set under the query's condition and rule, if it is known as a polytope."""
        return None

    def listed(self, queries: Sequence[Query]) -> list[list[Fraction]] | None:
        """If the model is a finite list of members and not their hull, the answers of each."""
        return None

    def resolve(self, query: Query) -> Route:
        """The way through all views to the engine that answers under the query's condition."""
        return Route(self, query.given, query.rule, query.observed)

    def avoids_sure_loss(self) -> Verdict:
        raise lacks("verdict on sure loss")

    def avoids_partial_loss(self) -> Verdict:
        raise lacks("verdict on partial loss")

    def is_coherent(self) -> Verdict:
        raise lacks("verdict on coherence")

    def require_no_loss(self) -> None:
        """Raise `LossError`, with its certificate, if the model incurs sure or partial loss."""

    def obeys_bayes_rule(self, given: Event, rule: str) -> bool:
        """Whether conditioning a credal set applies Bayes' rule to its members, or is vacuous."""
        if rule == NATURAL:
            return bool(self.value(Query(LOWER, given)) > 0)
        if self.value(Query(UPPER, given)) == 0:
            raise no_regular_extension(given)
        return True

    def statement(self) -> dict[str, object]:
        """The keys by which a certificate's claim states the model."""
        raise lacks("certificates of its own")

    def certificate(self, kind: str, evidence: dict[str, object], **claim: object) -> Certificate:
        """A certificate of some kind about the model."""
        return Certificate({"kind": kind, **self.statement(), **claim}, evidence)

    def bound_certificate(
        self, query: Query, lowest: Fraction, evidence: dict[str, object]
    ) -> Certificate:
        """The certificate for a query whose objective has this lower prevision."""
        asked = query_data(query.gamble, query.given)
        if query.given is not None:
            asked["rule"] = query.rule
        return self.certificate(SIDES[query.sign], evidence, **asked, value=query.sign * lowest)


def unchanged(item: T) -> T:
    return item


class Route(NamedTuple):
    """Where queries under one condition go: to an engine, under the condition as it sees it.

    `pull` takes a gamble there, and `push` brings a member back.
    """

    engine: Engine
    given: Event | None = None
    rule: str = NATURAL
    observed: tuple[int, ...] = ()
    pull: Callable[[Gamble], Gamble] = unchanged
    push: Callable[[MassFunction], MassFunction] = unchanged

    def query(self, query: Query) -> Query:
        """The same question, as the engine at the end of the route sees it."""
        return Query(query.sign, self.pull(query.gamble), self.given, self.rule, self.observed)


class View(Engine):
    """The engine of a derived model. It routes each query to an engine of the model's source,
    and so its certificates speak of that source."""

    @abstractmethod
    def route(self, query: Query) -> Route:
        """The route for the query's condition and rule, whatever its gamble."""

    @property
    @abstractmethod
    def source(self) -> Engine:
        """The engine that says whether the model incurs loss."""

    def certify(self, query: Query) -> Certificate:
        route = self.route(query)
        return route.engine.certify(route.query(query))

    def value(self, query: Query) -> Real:
        route = self.route(query)
        return route.engine.value(route.query(query))

    def values(self, queries: Sequence[Query]) -> Iterator[Real]:
        if not queries:
            return iter(())
        route = self.route(queries[0])
        return route.engine.values(list(map(route.query, queries)))

    def bracket(self, query: Query, width: Fraction) -> Interval:
        route = self.route(query)
        return route.engine.bracket(route.query(query), width)

    def certify_bracket(self, query: Query, width: Fraction) -> Certificate:
        route = self.route(query)
        return route.engine.certify_bracket(route.query(query), width)

    def minimiser(self, query: Query) -> MassFunction:
        route = self.route(query)
        return route.push(route.engine.minimiser(route.query(query)))

    def resolve(self, query: Query) -> Route:
        first = self.route(query)
        rest = first.engine.resolve(first.query(query))
        pull, push = partial(_both, first.pull, rest.pull), partial(_both, rest.push, first.push)
        return rest._replace(pull=pull, push=push)

    def avoids_sure_loss(self) -> Verdict:
        return self.source.avoids_sure_loss()

    def avoids_partial_loss(self) -> Verdict:
        return self.source.avoids_partial_loss()

    def is_coherent(self) -> Verdict:
        """The certificate shows that the source avoids partial loss, which is all that it takes."""
        consistent = self.avoids_partial_loss()
        if not consistent:
            return consistent
        reason = "The model is coherent, as it derives from one that avoids partial loss."
        if consistent.certificate is None:
            reason += " This has no certificate."
        return Verdict(True, reason, consistent.certificate, ()).concluding(reason)

    def require_no_loss(self) -> None:
        self.source.require_no_loss()


def _both(first: Callable[[T], T], second: Callable[[T], T], item: T) -> T:
    """One function and then another; unlike a lambda, this can be pickled."""
    return second(first(item))


def lacks(what: str) -> InputError:
    """The one error for an operation that a kind of model cannot answer."""
    return InputError(f"this kind of model has no {what}")
