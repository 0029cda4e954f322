"""Reading gambles whose values have parameters."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import partial
from typing import TYPE_CHECKING, cast

from exact.core.errors import InputError
from exact.core.gambles import Event, Gamble
from exact.core.inputs import EventLike, GambleLike
from exact.core.spaces import Space
from exact.core.terms import Term
from exact.models import Domain, Query
from exact.parametric.parameters import Parameter, Quantity, merged

if TYPE_CHECKING:
    from exact.language import Scope


@dataclass
class WithParameters(Domain):
    """The gambles of the domain `plain`, times polynomials in parameters.

    The gamble of a query is a `Quantity` if it has a parameter.
    """

    plain: Domain = field(kw_only=True)

    @property
    def is_one_outcome(self) -> bool:
        return self.plain.is_one_outcome

    def query(
        self, sign: int, gamble: GambleLike, given: EventLike | None = None, rule: str | None = None
    ) -> Query:
        gamble = self.reader.gamble(gamble) if isinstance(gamble, str) else gamble
        quantity = with_parameters(self.plain, gamble)
        if quantity is None:
            return self.plain.query(sign, gamble, given, self.rule(rule))
        query = self.plain.query(sign, quantity.parts[()], given, self.rule(rule))
        aligned = quantity.mapped(lambda part: self.plain.query(sign, part, query.given).gamble)
        return query._replace(gamble=cast(Gamble, aligned))

    def gamble(self, gamble: GambleLike) -> Gamble:
        return self.plain.gamble(gamble)

    def variance_query(
        self, sign: int, gamble: GambleLike, given: EventLike | None, rule: str | None
    ) -> Query:
        raise needs_values()

    def event(self, event: EventLike) -> Event:
        return self.plain.event(event)

    def condition(self, given: EventLike | None) -> Event | None:
        return self.plain.condition(given)


def extended(plain: Domain, parameters: Sequence[Parameter]) -> WithParameters:
    """A domain whose gambles, also those in text, may have these parameters."""
    return WithParameters(plain.space, make_scope=partial(_scope, plain, parameters), plain=plain)


def _scope(plain: Domain, parameters: Sequence[Parameter]) -> Scope:
    from exact.language import Scope

    scope = plain.make_scope() if plain.make_scope else Scope(plain.space)
    define_parameters(scope, parameters)
    return scope


def define_parameters(scope: Scope, parameters: Sequence[Parameter]) -> None:
    """Let statements use parameters, inside `P` and `E` too."""
    for parameter in parameters:
        scope.define(parameter.name, parameter)
    ordinary = cast("Callable[..., Term]", scope.term)
    scope.term = partial(_term, scope.space, ordinary)  # type: ignore[method-assign]


def _term(
    space: Space, ordinary: Callable[..., Term], subject: object, given: Event | Quantity | None
) -> Term | Quantity:
    if isinstance(given, Quantity):
        raise InputError("a condition is an event, and cannot have the parameter")
    if not isinstance(subject, Quantity):
        return ordinary(subject, given)
    is_number = not subject.has(Gamble) and not subject.has(Term)
    return (subject + space.constant(0) if is_number else subject).expectation(given, ordinary)


def expected_gamble(expectation: Term | Quantity) -> tuple[Gamble | Quantity, Event | None]:
    """The gamble and the condition of an expectation, with any number that is added to it."""
    quantity = Quantity.of(expectation)
    gamble = quantity.mapped(_payoff)
    return gamble.parts[()] if gamble.is_fixed else gamble, quantity.condition()


def _payoff(part: Term | Fraction) -> Gamble | Fraction:
    if not isinstance(part, Term):
        return part
    return part.gamble + part.constant if part.constant else part.gamble


def needs_values() -> InputError:
    """The error for a question that has no answer as a formula."""
    return InputError("this needs a value for each parameter: ask it of model.at(…)")


def with_parameters(domain: Domain, gamble: object) -> Quantity | None:
    """A user's gamble as gambles on one space times monomials; None if it has no parameter."""
    quantity = gamble if isinstance(gamble, Quantity) else _from_values(domain, gamble)
    if quantity is None:
        return None
    if quantity.has(Term):
        raise InputError("expected an event or gamble, without P or E")
    gambles = {names: x for names, x in quantity.parts.items() if isinstance(x, Gamble)}
    aligned = dict(zip(gambles, domain.align([domain.gamble(x) for x in gambles.values()])))
    space = next((x.space for x in aligned.values()), domain.space)
    parts = {
        names: aligned[names] if names in aligned else space.constant(x)
        for names, x in quantity.parts.items()
    }
    return Quantity(quantity.parameters, parts)


def _from_values(domain: Domain, gamble: object) -> Quantity | None:
    """From a list or a table of values, of which some have parameters."""
    if getattr(gamble, "dtype", None) == "object" and not hasattr(gamble, "keys"):
        gamble = list(cast("Iterable[object]", gamble))
    if not isinstance(gamble, list | tuple | Mapping):
        return None
    values = list(gamble.values() if isinstance(gamble, Mapping) else gamble)
    if not any(isinstance(x, Quantity) for x in values):
        return None
    quantities = list(map(Quantity.of, values))
    if any(x.has(Gamble) or x.has(Term) for x in quantities):
        raise InputError("each value of a gamble is a number, which may have parameters")
    parts = {}
    for names in dict.fromkeys(names for x in quantities for names in x.parts):
        numbers = [x.parts.get(names, Fraction(0)) for x in quantities]
        parts[names] = domain.gamble(
            dict(zip(gamble, numbers)) if isinstance(gamble, Mapping) else numbers
        )
    return Quantity(merged(*(x.parameters for x in quantities)), parts)
