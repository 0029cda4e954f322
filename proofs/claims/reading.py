"""From text to a claim: each node of the shared grammar gets its sort, and numbers are folded."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from math import prod
from typing import NamedTuple

from exact.core.errors import InputError, LimitError, unknown
from exact.language import StatementError, parse, reading, require_no_condition, tree
from exact.language.ambiguities import require_no_exponent
from exact.language.tree import Kind
from polyhedra.numbers import MAX_DIGITS
from proofs.claims import nodes
from proofs.claims.capacity_classes import (
    Belief,
    LinearVacuous,
    PariMutuel,
    Possibility,
    TwoMonotone,
)
from proofs.claims.claim import ACTUAL, Claim
from proofs.claims.classes import Extended, ModelClass, Precise
from proofs.claims.desirability import Desirability
from proofs.claims.names import kinds_of
from proofs.claims.nodes import MAX_EXPONENT, Node, Number, is_event, is_number

MAX_NODES, MAX_COMPARISONS, MAX_GROUP = 4000, 100, 6

_CLASSES = ModelClass, Precise, TwoMonotone, Belief, Extended
_FAMILIES = Possibility, LinearVacuous, PariMutuel
MODEL_CLASSES = {x.name: x() for x in (*_CLASSES, *_FAMILIES, Desirability)}
CLASSES = tuple(MODEL_CLASSES)

NUMBER, EVENT, GAMBLE, STATEMENT = "a number", "an event", "a gamble", "a statement"

_SYNONYMS = {"inf": "min", "sup": "max"}
_CONDITIONAL = "lower", "upper", "P", "E", "var", "cov", "regular_lower", "regular_upper"
_TERMS = *_CONDITIONAL, "min", "max", "lower_var", "upper_var"
_PREDICATES = "independent", "exchangeable", "comonotone", "desirable"
_KEYWORDS = "and", "or", "not", "implies", "iff"


class Reading(NamedTuple):
    """A claim with its hints, and the names that may have been meant in a `narrower` sense."""

    claim: Claim
    hints: tuple[Node, ...]
    narrower: Mapping[str, Kind]


def read_claim(text: str, assuming: str | Iterable[str] = (), models: str = "coherent") -> Claim:
    """Read a claim. The premises of an implication at its top count as hypotheses.

    >>> claim = read_claim("c >= 0 implies lower(c*X) == c*lower(X)")
    >>> len(claim.hypotheses), claim.names
    (1, [Name(name='X', kind='gamble'), Name(name='c', kind='real')])
    """
    return read(text, statements(assuming, "hypotheses"), (), models).claim


def statements(texts: str | Iterable[str], what: str) -> tuple[str, ...]:
    """One text, or several."""
    if not isinstance(texts, Iterable):
        raise InputError(f"the {what} are a list of statements, each as text")
    return (texts,) if isinstance(texts, str) else tuple(texts)


def read(
    text: str,
    assuming: Sequence[str],
    using: Sequence[str],
    models: str,
    declared: Mapping[str, Kind] | None = None,
) -> Reading:
    """Read a claim with its hypotheses and hints. A declaration in any of them holds for all."""
    if models not in CLASSES:
        raise unknown("class of models", models, CLASSES)
    family, texts, known = MODEL_CLASSES[models], [text, *assuming, *using], dict(declared or {})
    bodies = [_body(text, known) for text in texts]
    is_short = sum(map(len, texts)) < MAX_NODES // 4
    if not is_short and sum(1 for body in bodies for _ in body.walk()) > MAX_NODES:
        raise LimitError(f"the claim is past the limit of {MAX_NODES:,} symbols")
    kinds = kinds_of(bodies[: 1 + len(assuming)], known)
    if family.is_signed and kinds.chosen.setdefault(ACTUAL.name, "event") != "event":
        raise InputError(f"for {family.name} models, {ACTUAL.name} is an event")
    reader = _Reader(family, kinds.chosen)
    conclusion, *others = map(reader.whole, texts, bodies)
    hypotheses, hints = others[: len(assuming)], others[len(assuming) :]
    while isinstance(conclusion, nodes.Implies):
        premise, conclusion = conclusion.children
        hypotheses += premise.operands if isinstance(premise, nodes.And) else [premise]
    return Reading(Claim(tuple(hypotheses), conclusion, family), tuple(hints), kinds.narrower)


def _body(text: str, declared: dict[str, Kind]) -> tree.Node:
    """A statement without its declarations, which are added to the others."""
    root = parse(text)
    if not isinstance(root, tree.ForAll):
        return root
    with reading(text):
        for item in root.declarations:
            if declared.setdefault(item.name, item.kind) != item.kind:
                problem = f"{item.name} is declared as {declared[item.name]} and as {item.kind}"
                raise StatementError(problem, item.place)
    return root.body


class _Reader:
    """Reads each node as the statement or as the expression that its place asks for."""

    def __init__(self, models: ModelClass, kinds: Mapping[str, Kind]) -> None:
        self.models, self.kinds, self.comparisons = models, kinds, 0

    def whole(self, text: str, root: tree.Node) -> Node:
        with reading(text):
            require_no_exponent(root, self.kinds.__contains__)
            if not _is_statement(root):
                sort = _sort(self.expression(root))
                raise StatementError(f"expected a comparison, but this is {sort}", root.place)
            return self.statement(root)

    def statement(self, node: tree.Node) -> Node:
        if isinstance(node, tree.Comparison):
            return self.comparison(node, nodes.Comparison)
        if isinstance(node, tree.Call) and node.function in _PREDICATES:
            return self.predicate(node)
        if not _is_statement(node):
            sort = _sort(self.expression(node))
            problem = f"expected a statement, but this is {sort}"
            if sort == EVENT:
                problem += ": a compound event needs brackets, as in (A and B) == 0"
            raise StatementError(problem, node.place)
        return _connected(node, [self.statement(part) for part in node.children()])

    def expression(self, node: tree.Node) -> Node:
        match node:
            case tree.Number(value):
                return Number(value)
            case tree.Name():
                return self.name(node)
            case tree.Certain():
                return nodes.Certain()
            case tree.Call():
                return self.function(node)
            case tree.Negative(operand):
                return self.sum([operand], ["-"])
            case tree.Sum(operands, operators):
                return self.sum(operands, ["+", *operators])
            case tree.Product(operands, operators):
                return self.product(operands, ["*", *operators])
            case tree.Power(base, exponent):
                return self.power(base, exponent)
            case tree.Comparison():
                return self.comparison(node, nodes.LevelSet)
            case tree.Not(symbol="^c") if "c" in self.kinds:
                problem = "`^c` could be a complement or a power, as c is a name: write `not`"
                raise StatementError(problem, node.place)
            case tree.Not() | tree.And() | tree.Or() | tree.Implies() | tree.Iff():
                return _connected(node, [self.of_sort(part, EVENT) for part in node.children()])
        raise StatementError("a claim has no lists; join statements with `and`", node.place)

    def of_sort(self, node: tree.Node, wanted: str) -> Node:
        result = self.expression(node)
        if _sort(result) != wanted:
            problem = f"expected {wanted}, but this is {_sort(result)}"
            if isinstance(result, nodes.Name) and wanted == EVENT:
                problem += f" (events begin with a capital, or write `for event {result.name}:`)"
            elif isinstance(result, nodes.Name):
                problem += f" (if it is a number, write `for real {result.name}:`)"
            raise StatementError(problem, node.place)
        return result

    def name(self, node: tree.Name) -> Node:
        if not node.name.isidentifier() or node.name in _KEYWORDS:
            raise StatementError("a name in a claim is one word, as A1 or f", node.place)
        if node.name not in self.kinds:
            raise StatementError(f"the claim does not mention {node.name}", node.place)
        return nodes.Name(node.name, self.kinds[node.name])

    def function(self, call: tree.Call) -> Node:
        name = _SYNONYMS.get(call.function, call.function)
        if name in _PREDICATES:
            raise StatementError(f"expected a gamble, but {name} makes a statement", call.place)
        if name != "abs" and name not in _TERMS:
            known = "abs", *_TERMS, *_PREDICATES
            raise StatementError.of(unknown("function", name, known), call.place)
        is_pointwise = name == "abs" or (name in ("min", "max") and len(call.arguments) > 1)
        if name == "cov" and len(call.arguments) != 2:
            raise StatementError("cov takes two gambles", call.place)
        if len(call.arguments) != 1 and name != "cov" and (name == "abs" or not is_pointwise):
            raise StatementError(f"{name} takes one gamble or event", call.place)
        arguments = tuple(map(self.expression, call.arguments))
        if name == "abs" and is_event(arguments[0]):
            raise StatementError("a claim cannot count the outcomes of an event", call.place)
        given = self.condition(call, name in _CONDITIONAL)
        if given is None and name.startswith("regular"):
            raise StatementError(f"{name} needs a condition, as in {name}(f | B)", call.place)
        return (nodes.Pointwise if is_pointwise else nodes.Call)(name, arguments, given)

    def predicate(self, call: tree.Call) -> Node:
        name, count = call.function, len(call.arguments)
        given = self.condition(call, name == "independent")
        if name in ("comonotone", "desirable"):
            if count != (2 if name == "comonotone" else 1):
                wanted = "two gambles" if name == "comonotone" else "one gamble"
                raise StatementError(f"{name} takes {wanted}", call.place)
            return nodes.Predicate(name, tuple(map(self.expression, call.arguments)))
        if count < 2:
            raise StatementError(f"{name} takes two or more events", call.place)
        if count > MAX_GROUP:
            raise _past_limit(f"{MAX_GROUP} {name} events", call)
        return nodes.Predicate(name, tuple(self.of_sort(x, EVENT) for x in call.arguments), given)

    def condition(self, call: tree.Call, is_allowed: bool) -> Node | None:
        """The condition of a function that has a meaning in this class of models."""
        if not is_allowed:
            require_no_condition(call)
        if problem := self.models.objection(call.function, call.given is not None):
            raise StatementError(problem, call.place)
        return None if call.given is None else self.of_sort(call.given, EVENT)

    def sum(self, operands: Sequence[tree.Node], signs: Sequence[str]) -> Node:
        parts = [self.expression(operand) for operand in operands]
        parts = [_negated(part) if sign == "-" else part for part, sign in zip(parts, signs)]
        numbers = _leading_numbers(parts, operands[0])
        return nodes.Sum.of(
            [nodes.number(sum(numbers)), *parts[len(numbers) :]] if numbers else parts
        )

    def product(self, operands: Sequence[tree.Node], marks: Sequence[str]) -> Node:
        """The numbers at its head become one, and the other divisors go under one bar."""
        parts = [
            self.of_sort(operand, NUMBER) if mark == "/" else self.expression(operand)
            for operand, mark in zip(operands, marks)
        ]
        for operand, mark, part in zip(operands, marks, parts):
            if mark == "/" and part == nodes.number(0):
                raise StatementError("division by zero", operand.place)
        numbers = _leading_numbers(parts, operands[0])
        rest = list(zip(parts, marks))[len(numbers) :]
        factors = [part for part, mark in rest if mark == "*"]
        divisors = [part for part, mark in rest if mark == "/"]
        if numbers:
            head = prod(x if mark == "*" else 1 / x for x, mark in zip(numbers, marks))
            factors.insert(0, nodes.number(head))
        top = nodes.Product.of(factors)
        return nodes.Quotient(top, nodes.Product.of(divisors)) if divisors else top

    def power(self, base: tree.Node, exponent: tree.Node) -> Node:
        times = self.expression(exponent)
        if not isinstance(times, Number) or times.value not in range(1, MAX_EXPONENT + 1):
            problem = f"an exponent is a whole number from 1 to {MAX_EXPONENT}"
            raise StatementError(problem, exponent.place)
        factor = self.expression(base)
        if numbers := _leading_numbers([factor] * int(times.value), base):
            return nodes.number(prod(numbers))
        return nodes.Power(factor, times)

    def comparison(self, node: tree.Comparison, kind: type[nodes.Relation]) -> Node:
        self.comparisons += len(node.operators)
        if self.comparisons > MAX_COMPARISONS:
            raise _past_limit(f"{MAX_COMPARISONS} comparisons", node)
        sides = [self.expression(side) for side in node.operands]
        links: list[Node] = []
        for relation, left, right in zip(node.operators, sides, sides[1:]):
            if relation != "!=":
                links.append(kind(left, right, relation))
            elif kind is nodes.LevelSet or (is_number(left) and is_number(right)):
                links.append(nodes.Not(kind(left, right, "==")))
            else:
                raise StatementError(
                    "`!=` could mean somewhere or everywhere: for somewhere, write not (f == g)",
                    node.place,
                )
        return nodes.And.of(links)


def _sort(expression: Node) -> str:
    return EVENT if is_event(expression) else NUMBER if is_number(expression) else GAMBLE


def _is_statement(node: tree.Node) -> bool:
    """Whether a node is a comparison or a predicate, or joins one with something."""
    if isinstance(node, tree.Not | tree.And | tree.Or | tree.Implies | tree.Iff):
        return any(map(_is_statement, node.children()))
    is_predicate = isinstance(node, tree.Call) and node.function in _PREDICATES
    return is_predicate or isinstance(node, tree.Comparison)


def _connected(node: tree.Node, parts: list[Node]) -> Node:
    """The same connective, with these parts."""
    match node:
        case tree.Not():
            return nodes.Not(*parts)
        case tree.Implies():
            return nodes.Implies(*parts)
        case tree.Iff():
            return nodes.Iff(*parts)
    return (nodes.And if isinstance(node, tree.And) else nodes.Or)(tuple(parts))


def _negated(node: Node) -> Node:
    return Number(-node.value) if isinstance(node, Number) else -node


def _leading_numbers(parts: Sequence[Node], place: tree.Node) -> list[Fraction]:
    """The constants with which a sum or a product begins, if they are short enough to combine."""
    numbers = []
    for part in parts:
        if not isinstance(part, Number):
            break
        numbers.append(part.value)
    bits = sum(max(x.numerator.bit_length(), x.denominator.bit_length()) for x in numbers)
    if bits > 8 * MAX_DIGITS:
        raise _past_limit(f"{MAX_DIGITS:,} digits", place)
    return numbers


def _past_limit(limit: str, node: tree.Node) -> StatementError:
    return StatementError.of(LimitError(f"the claim is past the limit of {limit}"), node.place)
