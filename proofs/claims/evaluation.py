"""The value of a claim in one model, straight from what its words mean."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from functools import partial, reduce
from itertools import combinations
from math import prod
from typing import Protocol, TypeAlias, cast

from proofs.claims import nodes
from proofs.claims.nodes import Node

Scalar: TypeAlias = Fraction | int
Values: TypeAlias = Sequence[Scalar]
Value: TypeAlias = Scalar | tuple[Scalar, ...]
"""A number or a truth value, or else the value at each outcome."""

Operation: TypeAlias = Callable[[Scalar, Scalar], Scalar]

_OPERATIONS: dict[str, Operation] = {
    "+": operator.add,
    "*": operator.mul,
    "/": Fraction,
    "^": operator.pow,
    "and": operator.and_,
    "or": operator.or_,
    "min": min,
    "max": max,
    "implies": operator.le,
    "iff": operator.eq,
    "<=": operator.le,
    ">=": operator.ge,
    "<": operator.lt,
    ">": operator.gt,
    "==": operator.eq,
}


class Undefined(ZeroDivisionError):
    """A condition is empty, or has probability zero where that is not allowed."""


class Valuation(Protocol):
    """What a model says about gambles, which are given by their values."""

    def expectation(self, gamble: Values) -> Fraction:
        """Under P."""

    def lower(self, gamble: Values, given: Values | None = None) -> Fraction:
        """The lower prevision, by natural extension."""

    def regular(self, gamble: Values, given: Values) -> Fraction:
        """The lower prevision, by regular extension."""

    def variance(self, gamble: Values, is_upper: bool) -> Fraction:
        """The least or the greatest variance of a member."""

    def is_desirable(self, gamble: Values) -> bool:
        """Whether the gamble is in the set of desirable gambles."""


class Evaluator:
    """Evaluates every part of a node, so that `ZeroDivisionError` shows if any is undefined."""

    def __init__(self, values: Mapping[str, Values], size: int, model: Valuation) -> None:
        self.values, self.size, self.model = values, size, model

    def number(self, node: Node) -> Fraction:
        """The value of a number, or 1 for a true statement and 0 for a false one."""
        return Fraction(self.row(node)[0])

    def holds(self, statement: Node) -> bool:
        """Whether a statement is true."""
        return bool(self._value(statement))

    def row(self, node: Node) -> tuple[Scalar, ...]:
        """The value at each outcome."""
        return self._spread(self._value(node))

    def _condition(self, given: Node | None) -> Values | None:
        return None if given is None else self.row(given)

    def _spread(self, value: Value) -> tuple[Scalar, ...]:
        return value if isinstance(value, tuple) else (value,) * self.size

    def _apply(self, operation: Operation, operands: Sequence[Value]) -> Value:
        """From left to right, and at each outcome if some operand varies."""
        if tuple not in map(type, operands):
            return reduce(operation, cast("Sequence[Scalar]", operands))
        rows: Iterable[Iterable[Scalar]] = map(self._spread, operands)
        return tuple(reduce(partial(map, operation), rows))

    def _value(self, node: Node) -> Value:
        match node:
            case nodes.Name():
                values = self.values[node.name]
                return values[0] if node.kind == "real" else tuple(values)
            case nodes.Chain() | nodes.Binary():
                result = self._apply(_OPERATIONS[node.operator], [*map(self._value, node.children)])
                return all(self._spread(result)) if isinstance(node, nodes.Comparison) else result
            case nodes.Unary():
                start = 1 if isinstance(node, nodes.Not) else 0
                return self._apply(operator.sub, [start, self._value(node.operand)])
            case nodes.Call(name, arguments, given):
                return self._term(name, [*map(self.row, arguments)], self._condition(given))
            case nodes.Number(value):
                return value.numerator if value.denominator == 1 else value
            case nodes.Pointwise("abs", (argument,)):
                return self._apply(max, [self._value(argument), self._value(-argument)])
            case nodes.Pointwise(name, arguments):
                return self._apply(_OPERATIONS[name], [*map(self._value, arguments)])
            case nodes.Predicate(name, arguments, given):
                return self._predicate(name, [*map(self.row, arguments)], self._condition(given))
        return 1  # the certain event

    def _term(self, name: str, rows: Sequence[Values], given: Values | None) -> Scalar:
        model, gamble = self.model, rows[0]
        match name:
            case "P" | "E":
                return self._expectation(gamble, given)
            case "lower":
                return model.lower(gamble, given)
            case "upper":
                return -model.lower(_negated(gamble), given)
            case "min" | "max":
                return min(gamble) if name == "min" else max(gamble)
            case "var" | "cov":
                means = self._expectation(gamble, given) * self._expectation(rows[-1], given)
                return self._expectation(_product([gamble, rows[-1]]), given) - means
            case "regular_lower" if given:
                return model.regular(gamble, given)
            case "regular_upper" if given:
                return -model.regular(_negated(gamble), given)
        return model.variance(gamble, is_upper=name == "upper_var")

    def _expectation(self, gamble: Values, given: Values | None) -> Fraction:
        if given is None:
            return self.model.expectation(gamble)
        return self.model.expectation(_product([gamble, given])) / self.model.expectation(given)

    def _predicate(self, name: str, rows: Sequence[Values], given: Values | None) -> bool:
        if name == "desirable":
            return self.model.is_desirable(rows[0])
        if name == "comonotone":
            return all((a - c) * (b - d) >= 0 for (a, b), (c, d) in combinations(zip(*rows), 2))
        if name == "exchangeable":
            return self._are_exchangeable(rows)
        if given is None:
            return self._are_independent(rows, [])
        return all(self._are_independent(rows, [x]) for x in (given, [1 - x for x in given]))

    def _are_independent(self, events: Sequence[Values], given: Sequence[Values]) -> bool:
        def chance(*rows: Values) -> Fraction:
            return self.model.expectation(_product([*rows, *given]))

        scale = chance() if given else 1
        return all(
            chance(*group) * scale ** (size - 1) == prod(map(chance, group))
            for size in range(2, len(events) + 1)
            for group in combinations(events, size)
        )

    def _are_exchangeable(self, events: Sequence[Values]) -> bool:
        """It is enough that no member tells a pattern from one with two neighbours swapped."""
        seen = list(zip(*events))
        for pattern in set(seen):
            for k in range(len(events) - 1):
                swapped = (*pattern[:k], pattern[k + 1], pattern[k], *pattern[k + 2 :])
                gap = [(x == pattern) - (x == swapped) for x in seen]
                if self.model.lower(gap) or self.model.lower(_negated(gap)):
                    return False
        return True


def _negated(gamble: Values) -> Values:
    return [-x for x in gamble]


def _product(rows: Iterable[Values]) -> Values:
    return [*map(prod, zip(*rows))]
