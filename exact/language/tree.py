"""The syntax tree. It has no types and no meaning: each interpreter gives it those.

Nodes are immutable and hashable. Each has its `place`, the offset in the text of its first token,
which equality ignores. Brackets leave no node, and a run of one operator is one flat node.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from fractions import Fraction


@dataclass(frozen=True)
class Node:
    place: int = field(kw_only=True, default=0, compare=False, repr=False)

    def children(self) -> Iterator[Node]:
        for part in vars(self).values():
            yield from (x for x in (part if type(part) is tuple else [part]) if isinstance(x, Node))

    def walk(self) -> Iterator[Node]:
        """This node and all those below it, in the order of the text."""
        pending = [self]
        while pending:
            yield (node := pending.pop())
            pending += reversed([*node.children()])


@dataclass(frozen=True)
class Number(Node):
    """A number without a sign, and how it was typed. `2/5` is a product of two."""

    value: Fraction
    text: str = field(default="", compare=False, repr=False)


@dataclass(frozen=True)
class Name(Node):
    name: str
    quoted: bool = field(default=False, compare=False, repr=False)


@dataclass(frozen=True)
class Tuple(Node):
    items: tuple[Node, ...]


@dataclass(frozen=True)
class Call(Node):
    """`function(arguments | given)`"""

    function: str
    arguments: tuple[Node, ...]
    given: Node | None = None


@dataclass(frozen=True)
class Negative(Node):
    operand: Node


@dataclass(frozen=True)
class Power(Node):
    base: Node
    exponent: Node


@dataclass(frozen=True)
class Chain(Node):
    """Two or more operands, with `operators[k]` between `operands[k]` and `operands[k + 1]`."""

    operands: tuple[Node, ...]
    operators: tuple[str, ...]


class Sum(Chain):
    """The operators are `+` and `-`."""


class Product(Chain):
    """The operators are `*` and `/`."""


class Comparison(Chain):
    """The operators are `<=`, `>=`, `==`, `<`, `>` and `!=`, however they were typed."""


@dataclass(frozen=True)
class Not(Node):
    operand: Node


@dataclass(frozen=True)
class And(Node):
    operands: tuple[Node, ...]


@dataclass(frozen=True)
class Or(Node):
    operands: tuple[Node, ...]


@dataclass(frozen=True)
class Implies(Node):
    premise: Node
    conclusion: Node
