"""A conclusion taken apart as a mathematician would, before anything is proved.

The prover treats a maximum as an unknown, and `iff` as a formula to refute. A reader expects the
two directions, and a bound on each argument of the maximum. So those parts are proved anew.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from exact.core.display import Inline, Math, listed
from proofs.claims import nodes
from proofs.claims.nodes import Comparison, Node, Pointwise
from proofs.claims.printing.typesetting import formula
from proofs.claims.printing.wording import NOUGHT, difference


class Part(NamedTuple):
    """A statement to prove under some suppositions, after the words that lead to it."""

    opening: Inline
    suppositions: tuple[Node, ...]
    statement: Node
    case: tuple[int, ...]
    """The numbers of the case within which it stands."""


def parts_of(statement: Node, case: tuple[int, ...] = ()) -> Iterator[Part]:
    """Statements that together give this one, which stands within a case with these numbers."""
    match statement:
        case nodes.And(operands):
            for operand in operands:
                yield from parts_of(operand, case)
        case nodes.Iff(left, right):
            yield from _under(["Suppose that ", formula(left), ". "], [left], right, case)
            opening = ["Conversely, suppose that ", formula(right), ". "]
            yield from _under(opening, [right], left, case)
        case Comparison() if extremes := [*_extremes(statement)]:
            yield from _without(extremes[0], statement, case)
        case _:
            yield Part("", (), statement, case)


def _without(extreme: Pointwise, statement: Comparison, case: tuple[int, ...]) -> Iterator[Part]:
    """Put each value that a minimum, a maximum or an absolute value may have in its place."""
    values = extreme.arguments
    if extreme.name == "abs":
        values = values[0], _negated(values[0])
    relation = "<=" if extreme.name == "min" else ">="
    statements = [_replaced(statement, extreme, x) for x in values]
    below, above = statement.children[:: 1 if statement.relation[0] == "<" else -1]
    if statement.relation != "==" and extreme == (above if extreme.name == "min" else below):
        opening: Inline = ["It is enough to show that ", listed(map(formula, statements)), ". "]
        yield from _under(opening, [], nodes.And.of(statements), case)
        return
    for place, (value, replaced) in enumerate(zip(values, statements), start=1):
        others = [NOUGHT] if extreme.name == "abs" else [x for x in values if x != value]
        supposed = [Comparison(value, x, relation) for x in others]
        if extreme.name == "abs" and place == 2:
            supposed = [Comparison(values[0], NOUGHT, "<=")]
        opening = [case_label((*case, place)), listed(map(formula, supposed)), ". "]
        yield from _under(opening if supposed else "", supposed, replaced, (*case, place))


def _under(
    opening: Inline, supposed: Sequence[Node], statement: Node, case: tuple[int, ...]
) -> Iterator[Part]:
    for part in parts_of(statement, case):
        words = [opening, part.opening] if opening else part.opening
        yield Part(words, (*supposed, *part.suppositions), part.statement, part.case)
        opening = ""


def _extremes(node: Node) -> Iterator[Pointwise]:
    """Those of numbers, outside any term."""
    if isinstance(node, Pointwise) and nodes.is_number(node):
        yield node
    elif not isinstance(node, nodes.Function | nodes.LevelSet):
        for part in node.children:
            yield from _extremes(part)


def _replaced(node: Node, old: Node, new: Node) -> Node:
    if node == old:
        return new
    if isinstance(node, nodes.Call):
        return node
    return nodes.rebuilt(node, lambda part: _replaced(part, old, new))


def _negated(node: Node) -> Node:
    match node:
        case nodes.Sum((left, nodes.Negative(right))):
            return difference(right, left)
    return difference(NOUGHT, node)


def case_label(case: Sequence[int]) -> Inline:
    """The heading of a case, indented by its depth."""
    depth, label = len(case) - 1, f"Case {'.'.join(map(str, case))}:"
    return [Math("  " * depth + label, r"\quad" * depth + rf"\textit{{{label}}}\enspace"), " "]
