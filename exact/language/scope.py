"""The meaning of assessments and queries: a tree evaluated with Python's operators."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import chain
from operator import and_
from typing import TypeAlias, TypeVar, cast, overload
from unicodedata import normalize

from exact.core.assessments import Assessment
from exact.core.errors import InputError
from exact.core.gambles import Event, Gamble
from exact.core.spaces import Space
from exact.core.terms import E, Symbolic, Term
from exact.core.vectors import balanced
from exact.language import arithmetic, tree
from exact.language.ambiguities import require_no_exponent, unknown_name
from exact.language.arithmetic import Quantity
from exact.language.bounds import Link, linear_links
from exact.language.errors import StatementError, reading
from exact.language.names import Names, union
from exact.language.parser import parse
from exact.language.writing import written

MOST_LISTED, LONGEST_CAPTION = 6, 80
_EXPONENT = re.compile("[0-9.][eE]")


class Statements(tuple[Assessment, ...]):
    """What a comparison of expectations means: one or more assessments, perhaps with parameters."""


Value: TypeAlias = Quantity | Statements
"""The meaning of any part of a statement."""

T = TypeVar("T")


class Scope(Names):
    """The names and functions that statements about a space may use.

    Numbers are Fractions, outcomes are events, and `P` and `E` give terms. A theory adds to
    `names` any values that overload the operators, adds to `functions`, or overrides a method.

    >>> scope = Scope(Space.product(sky=["sun", "rain"], wind=["calm", "gale"]))
    >>> scope.define("wet", scope.read("sky = rain").named("wet"))
    >>> scope.assessments("1/4 ≤ P((rain, gale) | wet) ≤ 50%")
    [1/4 <= P((rain, gale) | wet) <= 1/2]
    """

    def __init__(self, space: Space) -> None:
        super().__init__(space)
        self.functions: dict[str, Callable[[tree.Call], Quantity]] = {
            "P": self.expectation,
            "E": self.expectation,
            "abs": self.absolute,
            "min": self.extreme,
            "max": self.extreme,
        }

    def parse(self, text: str) -> tree.Node:
        """The tree of a text, unless the names here give it a second reading."""
        root = parse(text, self.knows)
        with reading(text):
            self.odd_labels.require_quotes(normalize("NFC", text))
            if _EXPONENT.search(text):
                require_no_exponent(root, lambda x: isinstance(self.names.get(x), Symbolic))
        return root

    @overload
    def read(self, text: str) -> Value: ...
    @overload
    def read(self, text: str, meaning: Callable[[tree.Node], T]) -> T: ...
    def read(self, text: str, meaning: Callable[[tree.Node], object] | None = None) -> object:
        """The value of a text, or what `meaning`, such as `self.event`, makes of its tree."""
        with reading(text):
            root = self.parse(text)
            try:
                return (meaning or self.value)(root)
            except InputError as error:
                raise StatementError.of(error, root.place) from None

    def assessments(self, text: str) -> list[Assessment]:
        """The assessments that a statement makes."""
        return list(self.read(text, self.statements))

    def value(self, node: tree.Node) -> Value:
        """The meaning of a tree. An error points at the smallest part that causes it."""
        try:
            return self._evaluate(node)
        except InputError as error:
            raise StatementError.of(error, node.place) from None
        except TypeError:
            raise StatementError("these values cannot be combined", node.place) from None

    def statements(self, node: tree.Node) -> Statements:
        """The assessments that a tree makes."""
        value = self.value(node)
        if not isinstance(value, Statements):
            raise StatementError("expected an assessment, such as P(a) >= 1/2", node.place)
        return value

    def quantity(self, node: tree.Node) -> Quantity:
        """Any value that arithmetic applies to."""
        value = self.value(node)
        if isinstance(value, Statements):
            raise StatementError("an assessment can only be joined to another by `and`", node.place)
        return value

    def number(self, node: tree.Node) -> Fraction:
        """The number that a tree comes to."""
        value = self.value(node)
        if not isinstance(value, Fraction):
            raise StatementError("expected a number", node.place)
        return value

    def gamble(self, node: tree.Node) -> Gamble:
        """A gamble, or a theory's own value. A number is constant, unless it may be an outcome."""
        value = self.quantity(node)
        if isinstance(value, Term):
            raise StatementError("expected an event or gamble, without P or E", node.place)
        if not isinstance(value, Fraction):
            return cast(Gamble, value)
        if self.has_numeric_labels:
            raise StatementError("expected a gamble; an outcome here needs quotes", node.place)
        return self.space.constant(value)

    def event(self, node: tree.Node) -> Event:
        """An event, or a theory's own value. A number alone names an outcome."""
        value = self._operand(node)
        if isinstance(value, Statements):
            raise StatementError("an assessment can only be joined to another by `and`", node.place)
        return self._as_event(value, node)

    def condition(self, call: tree.Call) -> Event | None:
        """The event after the bar of a call, or None."""
        return None if call.given is None else self.captioned(self.event(call.given), call.given)

    def expectation(self, call: tree.Call) -> Quantity:
        """`P(…)` or `E(…)`. In `P(6)`, the number names an outcome."""
        argument = only_argument(call)
        if not isinstance(argument, tree.Name):
            require_no_exponent(argument, self.knows)
        names_outcome = call.function == "P" and isinstance(argument, tree.Number)
        subject = self.event(argument) if names_outcome else self.gamble(argument)
        return self.term(self.captioned(subject, argument), self.condition(call))

    def absolute(self, call: tree.Call) -> Gamble | Fraction:
        """`abs(x)`, of a number or outcome by outcome."""
        require_no_condition(call)
        value = self._listed(only_argument(call), call)
        return value.mapped(abs) if isinstance(value, Gamble) else abs(value)

    def extreme(self, call: tree.Call) -> Gamble | Fraction:
        """`min(x, y, …)` outcome by outcome, or the least value `min(f)`; and likewise `max`."""
        values = self.together([self._listed(node, call) for node in call.arguments])
        if call.given is not None or not values:
            raise InputError(f"{call.function}(…) takes gambles or numbers, and no condition")
        if len(values) > 1:
            return balanced(
                arithmetic.least if call.function == "min" else arithmetic.greatest, values
            )
        gamble = self.space.constant(values[0]) if isinstance(values[0], Fraction) else values[0]
        return gamble.min() if call.function == "min" else gamble.max()

    def together(self, values: list[Gamble | Fraction]) -> list[Gamble | Fraction]:
        """Operands on one space, for a theory whose gambles have several."""
        return values

    def _listed(self, node: tree.Node, call: tree.Call) -> Gamble | Fraction:
        value = self.quantity(node)
        if not isinstance(value, Gamble | Fraction):
            raise StatementError(f"{call.function}(…) takes a gamble of numbers", node.place)
        return value

    def captioned(self, value: T, node: tree.Node) -> T:
        """A gamble that displays as it was typed, where its outcomes would be hard to read."""
        if not isinstance(value, Gamble) or value.name or value.space is not self.space:
            return value
        if not self.variables and value.support_size() <= MOST_LISTED:
            return value
        text = written(node)
        if len(text) > LONGEST_CAPTION:
            return value
        return value.named(f"({text})" if isinstance(node, tree.Sum) else text)

    def term(self, subject: Gamble, given: Event | None) -> Quantity:
        """What `P(subject | given)` and `E(subject | given)` mean."""
        return E(subject, given)

    def _evaluate(self, node: tree.Node) -> Value:
        match node:
            case tree.Number():
                return node.value
            case tree.Name():
                return self.lookup(node.name)
            case tree.Call():
                if node.function not in self.functions:
                    raise unknown_name("function", node.function, self.functions)
                return self.functions[node.function](node)
            case tree.Product():
                product = self.quantity(node.operands[0])
                for sign, factor in zip(node.operators, map(self.quantity, node.operands[1:])):
                    operation = arithmetic.multiply if sign == "*" else arithmetic.divide
                    product = operation(product, factor)
                return product
            case tree.Sum():
                terms = zip(("+", *node.operators), map(self.quantity, node.operands))
                signed = [x if sign == "+" else arithmetic.negative(x) for sign, x in terms]
                return balanced(arithmetic.add, signed)
            case tree.Comparison():
                return self._conjunction(list(self._comparisons(node)), node)
            case tree.Negative():
                return arithmetic.negative(self.quantity(node.operand))
            case tree.Power():
                return arithmetic.power(self.quantity(node.base), self.quantity(node.exponent))
            case tree.Not():
                return ~self.event(node.operand)
            case tree.And():
                return self._conjunction([self._operand(x) for x in node.operands], node)
            case tree.Or():
                return balanced(union, [self.event(x) for x in node.operands])
            case tree.Implies():
                return union(~self.event(node.premise), self.event(node.conclusion))
            case tree.Iff():
                left, right = self.event(node.left), self.event(node.right)
                return union(left & right, ~left & ~right)
            case tree.Certain():
                return self.space.everything()
            case tree.ForAll():
                raise InputError("`for` declares the names of a claim, and a model has its own")
            case _:
                return self.outcome(node)

    def _operand(self, node: tree.Node) -> Value:
        """A value where an event may stand."""
        if not isinstance(node, tree.Number):
            return self.value(node)
        try:
            return self.outcome(node)
        except InputError as error:
            raise StatementError.of(error, node.place) from None

    def _as_event(self, value: Value, node: tree.Node) -> Event:
        if isinstance(value, Gamble) and value.is_indicator():
            return value.space.event(value)
        if isinstance(value, Gamble | Fraction | Term | Statements | Symbolic):
            raise StatementError("expected an event", node.place)
        return cast(Event, value)

    def _conjunction(self, values: list[Value], node: tree.Node) -> Value:
        statements = [value for value in values if isinstance(value, Statements)]
        if len(statements) < len(values):
            return balanced(and_, [self._as_event(value, node) for value in values])
        return Statements(_merged(chain.from_iterable(statements)))

    def _comparisons(self, node: tree.Comparison) -> Iterator[Value]:
        # Each operand is evaluated once, or nested chains would take exponential time.
        known: dict[int, tuple[tree.Node, Quantity]] = {}  # holding a node keeps its id its own
        links = map(Link, node.operands, node.operators, node.operands[1:])
        for first, relation, second in chain.from_iterable(map(linear_links, links)):
            pair = first, second
            same = self.same_value(*pair) if relation in ("==", "!=") else None
            if same is not None:
                yield same if relation == "==" else ~same
                continue
            known |= {id(x): (x, self.quantity(x)) for x in pair if id(x) not in known}
            left, right = (known[id(x)][1] for x in pair)
            result = arithmetic.compare(left, relation, right)
            if isinstance(result, bool):
                raise InputError("these values cannot be compared")
            is_event = hasattr(result, "union")
            yield cast(Event, result) if is_event else Statements([cast(Assessment, result)])


def require_no_condition(call: tree.Call) -> None:
    """Refuse a call that has a bar, and point at what follows it."""
    if call.given is not None:
        raise StatementError(f"{call.function}(…) takes no condition", call.given.place)


def only_argument(call: tree.Call) -> tree.Node:
    """The one argument of a call that takes one."""
    if len(call.arguments) != 1:
        advice = "; join events with `and` or `or`" if call.arguments else ""
        raise StatementError(f"{call.function}(…) takes one argument{advice}", call.place)
    return call.arguments[0]


def _merged(assessments: Iterator[Assessment]) -> list[Assessment]:
    """Neighbouring bounds on one expectation become one assessment."""
    merged = [next(assessments)]
    for item in assessments:
        last = merged[-1]
        have_numbers = isinstance(item, Assessment) and isinstance(last, Assessment)
        if have_numbers and (last.gamble, last.given) == (item.gamble, item.given):
            merged[-1] = last & item
        else:
            merged.append(item)
    return merged
