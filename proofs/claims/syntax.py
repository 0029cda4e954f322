"""Claims as typed syntax trees, in the form that certificates carry."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from fractions import Fraction
from math import prod
from typing import Any, NamedTuple, TypeAlias

from exact.core.errors import InputError, LimitError, unknown
from exact.language import StatementError, parse, reading, tree
from polyhedra.numbers import MAX_DIGITS

Tree: TypeAlias = Any
"""A name, a Fraction, or a tuple of an operator and its operands. "-" has one operand."""

COHERENT, PRECISE, TWO_MONOTONE, BELIEF, EXTENDED = CLASSES = (
    "coherent",
    "precise",
    "2-monotone",
    "belief",
    "extended",
)
CAPACITIES = TWO_MONOTONE, BELIEF
ACTUAL = "Actual"

FUNCTIONS = {
    "lower": ("lower", 1),
    "upper": ("lower", -1),
    "P": ("P", 1),
    "E": ("P", 1),
    "min": ("min", 1),
    "max": ("min", -1),
}
"""Each function is `sign` times one of three kinds of term, taken of `sign` times its gamble."""

RELATIONS = "<=", ">=", "<", ">", "=="
MAX_EVENTS, MAX_NODES, MAX_COMPARISONS, MAX_EXPONENT = 12, 4000, 100, 16

NUMBER, EVENT, GAMBLE, STATEMENT = "a number", "an event", "a gamble", "a statement"


class Claim(NamedTuple):
    """For every model of a class, the hypotheses imply the conclusion."""

    hypotheses: tuple[Tree, ...]
    conclusion: Tree
    models: str

    @property
    def statement(self) -> Tree:
        if not self.hypotheses:
            return self.conclusion
        return "implies", combined("and", self.hypotheses), self.conclusion

    @property
    def names(self) -> list[str]:
        found = {part for part in walk(self.statement) if isinstance(part, str)}
        return sorted(found | {ACTUAL} if self.models == EXTENDED else found)

    @property
    def events(self) -> list[str]:
        return [name for name in self.names if is_event(name)]

    @property
    def gambles(self) -> list[str]:
        return [name for name in self.names if not is_event(name)]

    @property
    def terms(self) -> list[Tree]:
        """The terms as they are written, each once."""
        calls = (x for x in walk(self.statement) if isinstance(x, tuple) and x[0] in FUNCTIONS)
        return list(dict.fromkeys(calls))


def is_event(name: str) -> bool:
    return name[0].isupper()


def is_number(node: Tree) -> bool:
    """Whether an expression has no event or gamble outside its terms."""
    if isinstance(node, tuple):
        return node[0] in FUNCTIONS or all(map(is_number, node[1:]))
    return isinstance(node, Fraction)


def combined(operator: str, parts: Iterable[Tree]) -> Tree:
    first, *others = parts
    return (operator, first, *others) if others else first


def walk(node: Tree) -> Iterator[Tree]:
    pending = [node]
    while pending:
        yield (node := pending.pop())
        if isinstance(node, tuple):
            pending += node[:0:-1]


def provisos(node: Tree) -> list[Tree]:
    """What must not be zero for a tree to be defined: divisors, and conditions or their chances."""
    found = []
    for part in walk(node):
        match part:
            case ("P" | "E", _, given):
                found.append(("P", given))
            case ("lower" | "upper" | "/", _, other) if not isinstance(other, Fraction):
                found.append(other)
    return list(dict.fromkeys(found))


def read_claim(text: str, assuming: str | Iterable[str] = (), models: str = COHERENT) -> Claim:
    """Read a claim. The premises of an implication at its top count as hypotheses.

    >>> read_claim("f <= g implies lower(f) <= upper(g)").hypotheses
    (('<=', 'f', 'g'),)
    """
    if models not in CLASSES:
        raise unknown("class of models", models, CLASSES)
    if isinstance(assuming, str):
        assuming = [assuming]
    if not isinstance(assuming, Iterable):
        raise InputError("the hypotheses are a list of statements, each as text")
    reader = _Reader(models)
    conclusion, hypotheses = reader.statement(text), [*map(reader.statement, assuming)]
    while conclusion[0] == "implies":
        _, premise, conclusion = conclusion
        hypotheses += premise[1:] if premise[0] == "and" else [premise]
    claim = Claim(tuple(hypotheses), conclusion, models)
    if (count := len(claim.events)) > MAX_EVENTS:
        raise LimitError(f"the claim has {count} events, which is past the limit of {MAX_EVENTS}")
    return claim


class _Reader:
    """Gives each node of the shared grammar its type, and does the arithmetic of numbers."""

    def __init__(self, models: str) -> None:
        self.models, self.nodes, self.comparisons = models, 0, 0

    def statement(self, text: str) -> Tree:
        root = parse(text)
        with reading(text):
            result, kind = self.read(root)
            if kind != STATEMENT:
                raise StatementError(f"expected a comparison, but this is {kind}", root.place)
        return result

    def read(self, node: tree.Node) -> tuple[Tree, str]:
        self.nodes += 1
        if self.nodes > MAX_NODES:
            raise _past_limit(f"{MAX_NODES:,} symbols", node)
        match node:
            case tree.Number(value):
                return value, NUMBER
            case tree.Name(name):
                if not name.isidentifier() or name in ("and", "or", "not", "implies"):
                    raise StatementError("a name in a claim is one word, as A1 or f", node.place)
                return name, EVENT if is_event(name) else GAMBLE
            case tree.Call():
                return self.term(node), NUMBER
            case tree.Negative(operand):
                return self.arithmetic("+", [operand], ["-"])
            case tree.Sum(operands, operators):
                return self.arithmetic("+", operands, ["+", *operators])
            case tree.Product(operands, operators):
                return self.arithmetic("*", operands, ["*", *operators])
            case tree.Power(base, exponent):
                return self.power(base, exponent)
            case tree.Comparison():
                return self.comparison(node), STATEMENT
            case tree.Not(operand):
                return self.logic("not", [operand])
            case tree.And(operands):
                return self.logic("and", operands)
            case tree.Or(operands):
                return self.logic("or", operands)
            case tree.Implies(premise, conclusion):
                parts = [self.typed(part, STATEMENT)[0] for part in (premise, conclusion)]
                return ("implies", *parts), STATEMENT
        raise StatementError("a claim has no lists; join statements with `and`", node.place)

    def typed(self, node: tree.Node, *kinds: str) -> tuple[Tree, str]:
        result, kind = self.read(node)
        if kind not in kinds:
            hint = " (names of events begin with a capital)" * (
                kinds[0] == EVENT and kind == GAMBLE
            )
            raise StatementError(f"expected {kinds[0]}, but this is {kind}{hint}", node.place)
        return result, kind

    def quantity(self, node: tree.Node) -> tuple[Tree, str]:
        return self.typed(node, GAMBLE, EVENT, NUMBER)

    def term(self, call: tree.Call) -> Tree:
        name = call.function
        if name not in FUNCTIONS:
            raise StatementError.of(unknown("function", name, FUNCTIONS), call.place)
        if len(call.arguments) != 1:
            raise StatementError(f"{name} takes one gamble or event", call.place)
        gamble = self.quantity(call.arguments[0])[0]
        if call.given is None:
            return name, gamble
        if FUNCTIONS[name][0] == "min":
            raise StatementError(f"{name} takes no condition", call.given.place)
        if FUNCTIONS[name][0] == "lower" and self.models == EXTENDED:
            raise StatementError(
                f"for extended models {name} takes no condition: write P(A | B) for a member,"
                " or the geometric rule as lower(A and B) / lower(B)",
                call.given.place,
            )
        return name, gamble, self.typed(call.given, EVENT)[0]

    def arithmetic(
        self, operator: str, operands: Iterable[tree.Node], marks: Iterable[str]
    ) -> tuple[Tree, str]:
        parts: list[Tree] = []
        divisors: list[Tree] = []
        kinds = set()
        for node, mark in zip(operands, marks):
            part, kind = self.typed(node, NUMBER) if mark == "/" else self.quantity(node)
            kinds.add(kind)
            if mark == "/" and part == 0:
                raise StatementError("division by zero", node.place)
            if mark == "-":
                part = -part if isinstance(part, Fraction) else ("-", part)
            (divisors if mark == "/" else parts).append(part)
            numbers = [x for x in (*parts[-2:], *divisors[-1:]) if isinstance(x, Fraction)]
            if sum(map(_bits, numbers)) > 8 * MAX_DIGITS:
                raise _past_limit(f"{MAX_DIGITS:,} digits", node)
            if len(parts) == 1 and isinstance(parts[0], Fraction) and divisors == numbers[1:] != []:
                parts[0] /= divisors.pop()
            elif len(parts) == 2 and all(isinstance(x, Fraction) for x in parts):
                parts = [sum(parts) if operator == "+" else prod(parts)]
        result = combined(operator, parts)
        if divisors:
            result = "/", result, combined("*", divisors)
        return result, NUMBER if kinds == {NUMBER} else GAMBLE

    def power(self, base: tree.Node, exponent: tree.Node) -> tuple[Tree, str]:
        times = self.read(exponent)[0]
        if not isinstance(times, Fraction) or times not in range(1, MAX_EXPONENT + 1):
            problem = f"an exponent is a whole number from 1 to {MAX_EXPONENT}"
            raise StatementError(problem, exponent.place)
        return self.arithmetic("*", [base] * int(times), "*" * int(times))

    def comparison(self, node: tree.Comparison) -> Tree:
        self.comparisons += len(node.operators)
        if self.comparisons > MAX_COMPARISONS:
            raise _past_limit(f"{MAX_COMPARISONS} comparisons", node)
        sides, links = [*map(self.quantity, node.operands)], []
        for relation, (left, kind), (right, other) in zip(node.operators, sides, sides[1:]):
            if relation == "!=" and {kind, other} != {NUMBER}:
                raise StatementError(
                    "`!=` could mean somewhere or everywhere: for somewhere, write not (f == g)",
                    node.place,
                )
            is_negated = relation == "!="
            links.append(("not", ("==", left, right)) if is_negated else (relation, left, right))
        return combined("and", links)

    def logic(self, operator: str, operands: Iterable[tree.Node]) -> tuple[Tree, str]:
        read = [(*self.typed(node, EVENT, STATEMENT), node) for node in operands]
        if len({kind for _, kind, _ in read}) > 1:
            place = next(node.place for _, kind, node in read if kind == EVENT)
            raise StatementError(
                f"`{operator}` joins an event and a statement here:"
                " a compound event needs brackets, as in (A and B) == 0",
                place,
            )
        return (operator, *(part for part, _, _ in read)), read[0][1]


def _bits(number: Fraction) -> int:
    return max(number.numerator.bit_length(), number.denominator.bit_length())


def _past_limit(limit: str, node: tree.Node) -> StatementError:
    return StatementError.of(LimitError(f"the claim is past the limit of {limit}"), node.place)
