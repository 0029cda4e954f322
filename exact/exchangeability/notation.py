"""The notation for exchangeable variables in statements: X1, count(a, n) and theta(a)."""

from __future__ import annotations

import re
from fractions import Fraction
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, cast

from exact.core.assessments import LOWER
from exact.core.errors import InputError
from exact.core.gambles import Event, Gamble
from exact.core.inputs import natural_number
from exact.core.products import CountSpace
from exact.core.spaces import Space
from exact.core.terms import Term
from exact.exchangeability.domain import Sequences
from exact.exchangeability.draws import Draws, Length, is_infinite
from exact.language import Scope, arithmetic, tree
from exact.language.arithmetic import Quantity
from exact.language.labels import Labels
from exact.language.scope import Value
from exact.polynomials.counts import count_space

if TYPE_CHECKING:
    from exact.polynomials.polynomial import Polynomial

VARIABLE = re.compile(r"X([1-9][0-9]{0,5})")
COMBINATIONS = tree.Chain, tree.And, tree.Or, tree.Implies, tree.Iff


class DrawScope(Scope):
    """Statements about the variables X1, X2, …, their counts and their chances.

    Each part is about as few variables as it names, and parts move to one space when they meet.
    """

    def __init__(self, categories: Space, length: Length) -> None:
        super().__init__(categories)
        self.draws, self.length = Draws(categories), length
        self.remaining = length  # what count(a) is about; an observation shortens it for queries
        self.functions |= {"count": self.count, "theta": self.chance}
        self._ready: dict[int, Value] = {}
        self._reach = 0

    def define(self, name: str, value: object) -> None:
        if self._index(name):
            raise InputError(f"the name {name!r} is taken by a variable")
        super().define(name, value)

    def is_free(self, name: str) -> bool:
        """Whether no gamble, category or variable has this name."""
        return not (name in self.names or name in self.labels.positions or self._index(name))

    def value(self, node: tree.Node) -> Value:
        if id(node) in self._ready:
            return self._ready[id(node)]
        if isinstance(node, tree.Comparison) and any(map(self.values_of, node.operands)):
            names = (x.name for x in node.walk() if isinstance(x, tree.Name))
            outer, self._reach = self._reach, max(self._reach, *map(self._index, names))
            try:
                return super().value(node)
            finally:
                self._reach = outer
        if not isinstance(node, (*COMBINATIONS, tree.Power)):
            return super().value(node)
        parts = [x for x in node.children() if not isinstance(x, tree.Number)]
        ready = dict(zip(map(id, parts), self.together([self.value(x) for x in parts])))
        self._ready |= ready
        try:
            self._require_small(node)
            return super().value(node)
        finally:
            self._ready = {key: x for key, x in self._ready.items() if key not in ready}

    def values_of(self, node: tree.Node) -> Labels | None:
        return self.labels if isinstance(node, tree.Name) and self._index(node.name) else None

    def takes(self, variable: str, label: str) -> Event:
        return cast(Event, self._variable(variable, self.labels.singleton(label)))

    def lookup(self, name: str) -> Quantity:
        if not self._index(name):
            return super().lookup(name)
        return self._variable(name, Scope(self.space**1).gamble(tree.Name("X1")))

    def outcome(self, node: tree.Node) -> Event:
        """A tuple gives the values of the first variables, unless it is itself a category."""
        if not isinstance(node, tree.Tuple) or all(isinstance(x, tuple) for x in self.space):
            return super().outcome(node)
        return Scope(self.sequences(len(node.items))).outcome(node)

    def term(self, subject: Gamble, given: Event | None) -> Term:
        if all(
            isinstance(x, Event) and x.space == self.space and x.support_size() == 1
            for x in (subject, given)
        ):
            raise InputError(
                "a category alone is about X1, so the condition settles this one:"
                " name the variables, as in P(X2 = a | X1 = a)"
            )
        query = self._domain.query(LOWER, subject, given)
        return Term(query.gamble, query.given)

    def count(self, call: tree.Call) -> Gamble:
        """`count(a)` in all the variables, or `count(a, n)` in the first n; `a` is any event."""
        fewest = 2 if is_infinite(self.length) else 1
        if call.given or not fewest <= len(call.arguments) <= 2:
            raise InputError("write count(a, n) for the first n variables, or count(a) for all")
        inside = self.space.event(self.event(call.arguments[0])).numerators
        draws = (
            whole_number(self.number(call.arguments[1]))
            if call.arguments[1:]
            else int(self.remaining)
        )
        return self.counts(draws).gamble(lambda m: sum(x for x, kept in zip(m, inside) if kept))

    def chance(self, call: tree.Call) -> Polynomial:
        """`theta(a)`, the chance of an event, as a polynomial."""
        from exact.polynomials import Polynomial

        if call.given or len(call.arguments) != 1:
            raise InputError("theta takes one category or event, as in theta(a)")
        return Polynomial(self.draws.counts(self.space.event(self.event(call.arguments[0]))))

    def sequences(self, draws: int) -> Space:
        """The space of the first few variables, if the model has so many."""
        self._domain.require_room(natural_number(draws, "the number of variables"))
        return self.space**draws

    def counts(self, draws: int) -> CountSpace:
        """The space of their counts."""
        self._domain.require_room(natural_number(draws, "the number of variables"))
        return count_space(self.space, draws)

    @cached_property
    def _domain(self) -> Sequences:
        return Sequences(self.space, length=self.length)

    def _index(self, name: str) -> int:
        """k for the variable Xk, and otherwise 0."""
        match = VARIABLE.fullmatch(name)
        return int(match[1]) if match and name not in self.labels.positions else 0

    def _variable(self, name: str, gamble: Gamble) -> Gamble:
        """A gamble on one draw as one on this variable."""
        return self._extended(self.draws.later(gamble, self._index(name) - 1), self._reach)

    def _extended(self, gamble: Gamble, length: int) -> Gamble:
        length = max(length, self.draws.length(gamble))
        self.sequences(length)
        return self.draws.extended(gamble, length)

    def together(self, values: list[Any]) -> list[Any]:
        """The operands, with their gambles and expectations on one space."""
        terms = [x for x in values if isinstance(x, Term)]
        gambles = [x for x in values if isinstance(x, Gamble)]
        if gambles and any(hasattr(x, "coefficients") for x in values):
            raise InputError("chances and variables do not mix within one gamble")
        gambles += [x for term in terms for x in (term.gamble, term.given) if x is not None]
        if len({gamble.space for gamble in gambles}) < 2:
            return values
        length = max(map(self.draws.length, gambles))
        is_plain = len(gambles) == len(terms) and any(map(self.draws.is_on_counts, gambles))
        move = partial(self.draws.lifted if is_plain else self._extended, length=length)

        def moved(x: Any) -> Any:
            if isinstance(x, Term):
                return Term(move(x.gamble), moved(x.given), x.constant)
            return move(x) if isinstance(x, Gamble) else x

        return list(map(moved, values))

    def _require_small(self, node: tree.Node) -> None:
        """Refuse a power or product of chances before it is expanded."""
        factors = [self._ready.get(id(x)) for x in node.children()]
        polynomials: list[Any] = [x for x in factors if hasattr(x, "coefficients")]
        if polynomials and isinstance(node, tree.Power | tree.Product):
            from exact.polynomials.moments.problems import require_tractable

            times = whole_number(self.number(node.exponent)) if isinstance(node, tree.Power) else 1
            require_tractable(self.space.size, times * sum(x.degree for x in polynomials))
            arithmetic.power(polynomials[0].coefficients, Fraction(times))


def whole_number(number: Fraction) -> int:
    """A number in a statement, checked to be whole and not negative."""
    if number.denominator != 1 or number < 0:
        raise InputError("expected a whole number from 0 up")
    return int(number)
