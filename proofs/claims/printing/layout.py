"""Formulas that are displayed, and broken or abbreviated so that they fit on a line."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from typing import TypeGuard

from exact.core.display import Aligned, Block, Equation, Inline, Math
from proofs.claims import nodes
from proofs.claims.nodes import Comparison, Name, Node
from proofs.claims.printing.typesetting import LINE, formula, sign_of, width

LONGEST_TEXT = 120
"""A chain stays on one line only if its plain text fits in so many characters too."""

REASON = 20
"""The `width` that is kept for the reason of a step."""

Row = tuple[Inline, Inline, Inline, Inline]


def chain_block(start: Node, steps: Sequence[tuple[str, Node, Inline]], end: str = ".") -> Block:
    """A chain on one line, or else with a line for each relation, value and reason."""
    values, stop = [start, *(value for _, value, _ in steps)], Math(end, end)
    is_short = sum(len(formula(x).text) + 4 for x in values) <= LONGEST_TEXT
    if is_short and sum(width(x) + 2 for x in values) <= LINE:
        rest = [[" ", sign_of(relation), " ", formula(value)] for relation, value, _ in steps]
        return Equation([formula(start), rest, stop])
    is_beside = width(start) < min(LINE / 3, LINE - 4 - max(map(_widest_summand, values[1:])))
    room = LINE - 4 - (width(start) if is_beside else 0)
    has_reasons = all(width(x) < room - REASON for x in values[1 if is_beside else 0 :])
    rows = [] if is_beside else _rows("", "", start, room)
    for relation, value, reason in steps:
        rows += _rows("" if rows else formula(start), sign_of(relation), value, room)
        rows[-1] = (*rows[-1][:3], reason if has_reasons else "")
    left, sign, right, why = rows[-1]
    last = (left, sign, right, [why, stop]) if why else (left, sign, [right, stop], why)
    return Aligned([*rows[:-1], last])


def are_long(statements: Sequence[Node]) -> TypeGuard[Sequence[Comparison]]:
    """Whether some statements are comparisons that read better when they are `stacked`."""
    if not all(isinstance(x, Comparison) and width(x) < LINE for x in statements):
        return False
    return sum(map(width, statements)) > max(LINE, len(statements) * LINE / 3)


def stacked(comparisons: Sequence[Comparison], stop: str = ".") -> Block:
    """Some comparisons, one below the other."""
    rows: list[Row] = []
    room = LINE - 4 - max(width(x.left) for x in comparisons)
    for x in comparisons:
        rows += _rows(formula(x.left), sign_of(x.relation), x.right, room)
        end = stop if x is comparisons[-1] else ","
        rows[-1] = (*rows[-1][:2], [rows[-1][2], Math(end, end)], "")
    return Aligned(rows)


def _rows(left: Inline, sign: Inline, value: Node, room: float) -> list[Row]:
    """A long sum is broken between its summands."""
    lines: list[list[Node]] = [[]]
    for summand in summands_of(value):
        if lines[-1] and width(nodes.Sum((*lines[-1], summand))) > room:
            lines.append([])
        lines[-1].append(summand)
    # A line that continues a sum is written after a zero, which is then left out.
    later = (formula(nodes.Sum((nodes.number(0), *line))) for line in lines[1:])
    rest = [Math(x.text[2:], rf"\quad{{}}{x.latex[1:]}") for x in later]
    return [(left, sign, formula(nodes.Sum.of(lines[0])), ""), *(("", "", x, "") for x in rest)]


def summands_of(value: Node) -> Sequence[Node]:
    """Those of a sum, or else the value itself."""
    return value.operands if isinstance(value, nodes.Sum) else [value]


def _widest_summand(value: Node) -> float:
    return max(map(width, summands_of(value)))


class Abbreviations:
    """Letters for sums in brackets that do not fit on a line. None is a name that is `taken`."""

    def __init__(self, taken: Iterable[str]) -> None:
        names = set(taken)
        self._fresh = (Name(f"u{k}", "real") for k in count(1) if f"u{k}" not in names)
        self._letters: dict[Node, Name] = {}

    def shorten(self, values: Iterable[Node]) -> list[Comparison]:
        """The definitions of the new letters that these values need."""
        return [definition for value in values for definition in self._shorten(value)]

    def applied(self, node: Node) -> Node:
        """A node with letters for its abbreviated sums."""
        if not self._letters or isinstance(node, nodes.Function):
            return node
        return self._letters.get(node) or nodes.rebuilt(node, self.applied)

    def _shorten(self, node: Node) -> Iterator[Comparison]:
        """Inner sums come first, and then the longest factors of a product."""
        if isinstance(node, nodes.Function) or node in self._letters:
            return
        for part in node.children:
            yield from self._shorten(part)
        for part in sorted(node.children, key=lambda x: -width(self.applied(x))):
            value = self.applied(part)
            unbroken = value if isinstance(node, nodes.Sum) else self.applied(node)
            is_long = isinstance(value, nodes.Sum) and width(value) > LINE / 4
            if is_long and width(unbroken) > LINE - 6:
                self._letters[part] = next(self._fresh)
                yield Comparison(self._letters[part], value, "==")
