"""The definitions by which the whole language of claims comes down to a few primitives."""

from collections.abc import Iterator, Sequence
from itertools import combinations

from ..limits import spend
from .trees import EVENT, NUMBER, REGULAR, ZERO, Tree, apply, joined, where


def primitive(tree: Tree) -> Tree:
    """The same number, event, gamble or statement, with each definition written out.

    What is left has arithmetic without powers; `not`, `and` and `or`; comparisons, of which only
    `>=` makes events; `min` and `max` over the space, or of several numbers; `P` without a
    condition; the lower and upper terms; and `comonotone` and `desirable`.
    """
    if tree.is_plain:
        return tree
    parts = [primitive(part) for part in tree.operands]
    match tree.operator, parts:
        case "implies", [premise, conclusion]:
            return implication(premise, conclusion)
        case "iff", [left, right]:
            return apply("and", implication(left, right), implication(right, left))
        case "<=" | "<" | ">" | "==", [left, right] if tree.sort == EVENT:
            return _level_set(tree.operator, left, right)
        case "^", [base, exponent]:
            return joined("*", [base] * int(exponent.text))
        case "abs", [x] if tree.sort == NUMBER:
            return apply("max", x, -x)
        case "abs", [x]:
            return _choice(where(x, ZERO), x, -x)
        case "min" | "max", _ if tree.sort != NUMBER:
            return _extreme(tree.operator == "max", parts)
        case "P" | "E", [gamble, *given]:
            return _expectation(gamble, given)
        case "var", [gamble, *given]:
            return _covariance(gamble, gamble, given)
        case "cov", [first, second, *given]:
            return _covariance(first, second, given)
        case "independent", events:
            return joined("and", _product_rules(events, []))
        case "independent given", [given, *events]:
            rules = [*_product_rules(events, [given])]
            return joined("and", [*rules, *_product_rules(events, [apply("not", given)])])
        case "comonotone", [first, second] if first.sort == second.sort == EVENT:
            return apply("or", apply("<=", first, second), apply("<=", second, first))
        case "exchangeable", events:
            return joined("and", _symmetries(events))
    is_same = all(part is operand for part, operand in zip(parts, tree.operands))
    return tree if is_same else Tree(tree.operator, parts, tree.sort)


def implication(premise: Tree, conclusion: Tree) -> Tree:
    """In primitives, between statements or between events."""
    return apply("or", apply("not", premise), conclusion)


def provisos(tree: Tree) -> list[Tree]:
    """The statements without which a primitive tree is undefined.

    A divisor must not be zero, and regular extension needs a condition of positive upper
    probability. That no other condition is empty is left to the callers.
    """
    found = []
    for part in tree.walk():
        if part.operator == "/" and part.operands[1].operator != "constant":
            found.append(apply("not", apply("==", part.operands[1], ZERO)))
        elif part.operator in REGULAR:
            found.append(apply(">", apply("upper", part.operands[1]), ZERO))
    return list(dict.fromkeys(found))


def _level_set(relation: str, left: Tree, right: Tree) -> Tree:
    at_least, at_most = where(left, right), where(right, left)
    if relation == "==":
        return apply("and", at_least, at_most)
    return {"<=": at_most, "<": apply("not", at_least), ">": apply("not", at_most)}[relation]


def _choice(event: Tree, inside: Tree, outside: Tree) -> Tree:
    return event * inside + apply("not", event) * outside


def _extreme(is_maximum: bool, gambles: Sequence[Tree]) -> Tree:
    """The first gamble where it is as extreme as all the others, and elsewhere their extreme.

    The gambles are put in one order, so that every pair is always compared by the same event.
    """
    *others, result = sorted(gambles, key=_rank)
    later = [result]
    for gamble in reversed(others):
        above = [where(gamble, other) for other in later]
        wins = joined("and", above) if is_maximum else apply("not", joined("or", above))
        result = _choice(wins, gamble, result)
        later.append(gamble)
    return result


def _rank(tree: Tree) -> tuple[bool, list[str]]:
    spend(20 * tree.size)
    return tree.sort == NUMBER, [part.text or part.operator for part in tree.walk()]


def _expectation(gamble: Tree, given: Sequence[Tree]) -> Tree:
    if not given:
        return apply("P", gamble)
    return apply("/", apply("P", gamble * given[0]), apply("P", given[0]))


def _covariance(first: Tree, second: Tree, given: Sequence[Tree]) -> Tree:
    product = _expectation(first, given) * _expectation(second, given)
    return _expectation(first * second, given) - product


def _product_rules(events: Sequence[Tree], given: list[Tree]) -> Iterator[Tree]:
    """P(A and B and C)*P(C) == P(A and C)*P(B and C), and so on for each group of the events."""
    for size in range(2, len(events) + 1):
        for group in combinations(events, size):
            joint = apply("P", joined("and", [*group, *given]))
            scales = [apply("P", condition) for condition in given] * (size - 1)
            marginals = [apply("P", joined("and", [event, *given])) for event in group]
            yield apply("==", joined("*", [joint, *scales]), joined("*", marginals))


def _symmetries(events: Sequence[Tree]) -> Iterator[Tree]:
    """In a cycle of the patterns with one count, no member prefers a pattern to the one before."""
    places = range(len(events))
    for count in range(1, len(events)):
        patterns = [
            joined("and", [events[k] if k in group else apply("not", events[k]) for k in places])
            for group in combinations(places, count)
        ]
        for pattern, following in zip(patterns, patterns[1:] + patterns[:1]):
            yield apply(">=", apply("lower", pattern - following), ZERO)
