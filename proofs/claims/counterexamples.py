"""Counterexamples as real models, which the ordinary engine has evaluated."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from fractions import Fraction
from itertools import count, islice
from os import PathLike
from typing import Any

from exact.core.display import (
    Block,
)
from exact.core.errors import InputError, Undecided, unknown
from exact.core.gambles import Event, Gamble, MassFunction
from exact.core.spaces import Space
from exact.models import Definition, Domain, Engine, Model
from proofs.claims import nodes
from proofs.claims.claim import Claim
from proofs.claims.evaluation import Evaluator, Values
from proofs.claims.notation import source
from proofs.claims.systems import Systems
from proofs.claims.worlds import World


class Counterexample(Model):
    """A model in which a claim fails. It answers queries as its `model` does.

    Indexing by a name gives that event, gamble or real, and `member` is the P of the claim.

    >>> from proofs import prove
    >>> found = prove("lower(A) + lower(not A) == 1").counterexample
    >>> found.space.size, found.lower(found["A"]), found.model.upper(found["A"])
    (2, Fraction(0, 1), Fraction(1, 1))
    """

    values: Mapping[str, Gamble]
    """The events and the gambles."""
    reals: Mapping[str, Fraction]

    def __init__(self, claim: Claim, world: World) -> None:
        self._claim, self._world = claim, world
        labels = (f"w{k}" for k in count(1) if f"w{k}" not in world.values)
        self.space = space = Space(list(islice(labels, world.size)))
        gambles = {x: space.gamble(world.values[x.name]) for x in claim.names if x.kind != "real"}
        self.values = {
            x.name: (space.event(gamble) if x.kind == "event" else gamble).named(x.name)
            for x, gamble in gambles.items()
        }
        self.reals = {name: Fraction(world.values[name][0]) for name in claim.names_of("real")}
        self.model = claim.models.model(space, world)
        self.member = claim.models.member(space, world)
        is_member = not world.mobius or self._members()[0] in self.model.credal_set()
        if not is_member or self._evaluate(claim.statement):
            raise Undecided("the engine did not confirm the counterexample")

    def __getitem__(self, name: str) -> Gamble | Fraction:
        named: dict[str, Gamble | Fraction] = {**self.values, **self.reals}
        if name not in named:
            raise unknown("name", name, named)
        return named[name]

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Counterexample):
            return NotImplemented
        return (self._claim, self._world) == (other._claim, other._world)

    def __hash__(self) -> int:
        return hash(self._claim)

    def __getattr__(self, name: str) -> Any:
        """Whatever else the model's own theory offers."""
        if name == "model" or name.startswith("_"):
            raise AttributeError(name)
        return getattr(self.model, name)

    def definition(self) -> Definition:
        return Definition("counterexample", {"model": self.model})

    @property
    def domain(self) -> Domain:
        return self.model.domain

    @property
    def engine(self) -> Engine:
        return self.model.engine

    def save(self, path: str | PathLike[str]) -> None:
        """Write a model file with the claim's events and gambles, and its bounds as queries.

        Each real becomes a constant gamble.
        """
        from exact.files import save

        if isinstance(self.model, Systems):
            raise InputError(
                "no model file holds this set of desirable gambles: the certificate does"
            )
        terms = [x for x in self._claim.terms if x.name in ("lower", "upper") and _is_query(x)]
        queries = dict.fromkeys(source(nodes.Call("E", x.arguments, x.given)) for x in terms)
        constants = {name: self.space.constant(value) for name, value in self.reals.items()}
        save(self.model, path, list(queries), names={**self.values, **constants})

    def describe(self) -> Iterable[Block]:
        from proofs.claims.printing.refutations import in_words

        return in_words(self._claim, self._world, self._evaluate)

    def _members(self) -> list[MassFunction]:
        return [MassFunction(self.space, point, sum(point)) for point in self._world.points]

    def _evaluate(self, node: nodes.Node) -> Fraction:
        valuation = _ByEngine(self)
        return Evaluator(self._world.values, self.space.size, valuation).number(node)


class _ByEngine:
    """The `Valuation` that asks the ordinary engine."""

    def __init__(self, found: Counterexample) -> None:
        self.space, self.model, self.member = found.space, found.model, found.member

    def _event(self, given: Values | None) -> Event | None:
        return None if given is None else self.space.event(self.space.gamble(given))

    def expectation(self, gamble: Values) -> Fraction:
        return self.member(self.space.gamble(gamble))

    def lower(self, gamble: Values, given: Values | None = None) -> Fraction:
        return Fraction(self.model.lower(self.space.gamble(gamble), self._event(given)))

    def regular(self, gamble: Values, given: Values) -> Fraction:
        return Fraction(self.model.lower(self.space.gamble(gamble), self._event(given), "regular"))

    def variance(self, gamble: Values, is_upper: bool) -> Fraction:
        credal = self.model.credal_set() if isinstance(self.model, Systems) else self.model
        variance = credal.upper_variance if is_upper else credal.lower_variance
        return Fraction(variance(self.space.gamble(gamble)))

    def is_desirable(self, gamble: Values) -> bool:
        return isinstance(self.model, Systems) and self.space.gamble(gamble) in self.model


def _is_query(term: nodes.Call) -> bool:
    """A model file's queries have no terms inside terms, and divide by constants only."""
    inner = [x for part in term.children for x in part.walk()]
    divisors = [x.right for x in inner if isinstance(x, nodes.Quotient)]
    is_plain = all(isinstance(x, nodes.Number) for x in divisors)
    return is_plain and not any(isinstance(x, nodes.Call) for x in inner)
