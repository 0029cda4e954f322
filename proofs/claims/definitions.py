"""Nodes as the checker reads them, and the checker's definitions and axioms as nodes.

What `var`, `independent` or an axiom says is written once, in the checker. The prover works with
exactly that, while `evaluation` gives the same words their meaning independently.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TypeAlias

from exact.core.errors import LimitError
from exact.language.tree import Kind
from polyhedra.numbers import rational, spell
from proofs.checker import Rejected
from proofs.checker.claims import axioms, definitions, trees
from proofs.claims import nodes
from proofs.claims.nodes import Name, Node, Number

Data: TypeAlias = "str | list[Data]"

MAX_SYMBOLS = 100_000

_KINDS: dict[str, Kind] = {trees.EVENT: "event", trees.GAMBLE: "gamble", trees.NUMBER: "real"}
_CHAINS = {"+": nodes.Sum, "*": nodes.Product, "and": nodes.And, "or": nodes.Or}


@dataclass(frozen=True)
class Axiom:
    """An instance of one of the checker's axioms."""

    name: str
    operands: tuple[Node, ...]


def data_of(node: Node) -> Data:
    """A node as a certificate holds it."""
    if isinstance(node, Name):
        return node.name
    if isinstance(node, Number):
        return spell(node.value)
    return [node.operator, *map(data_of, node.children)]


def unusual_kinds(roots: Iterable[Node]) -> dict[str, object]:
    """The kinds that a certificate must state, as they do not follow from the first letter."""
    names = {x for root in roots for x in root.walk() if isinstance(x, Name)}
    return {
        x.name: x.kind
        for x in sorted(names, key=lambda x: x.name)
        if x.kind != ("event" if x.name[0].isupper() else "gamble")
    }


def primitive(node: Node, models: str, sort: str = trees.GAMBLE) -> Node:
    """An expression with each definition written out."""
    with _within_limits():
        return _node_of(definitions.primitive(_language(models, [node]).read(data_of(node), sort)))


def primitive_statement(known: Node | Axiom, models: str) -> tuple[Node, list[Node]]:
    """A statement with each definition written out, and its provisos."""
    if isinstance(known, Node) and all(map(_is_plain, known.walk())):
        return known, []
    with _within_limits():
        if isinstance(known, Axiom):
            operands: list[object] = [*map(data_of, known.operands)]
            tree = axioms.instance(_language(models, known.operands), known.name, operands)
        else:
            tree = _language(models, [known]).read(data_of(known), trees.STATEMENT)
        tree = definitions.primitive(tree)
        return _node_of(tree), [*map(_node_of, definitions.provisos(tree))]


def _is_plain(node: Node) -> bool:
    """Whether the node is always defined, and is no longer when it is written out."""
    if isinstance(node, nodes.Call):
        return node.given is None and node.name not in ("var", "cov")
    if isinstance(node, nodes.Quotient):
        return isinstance(node.right, Number)
    return not isinstance(node, (nodes.Function, nodes.LevelSet, nodes.Iff))


def _language(models: str, roots: Iterable[Node]) -> trees.Language:
    return trees.Language(models, unusual_kinds(roots), is_evidence=True)


@contextmanager
def _within_limits() -> Iterator[None]:
    """The reader has checked the sorts, so only a size can be wrong."""
    try:
        yield
    except Rejected:
        raise _too_long() from None


def _too_long() -> LimitError:
    return LimitError(
        f"with its definitions written out, the claim is past the limit of {MAX_SYMBOLS:,} symbols"
    )


def _node_of(tree: trees.Tree) -> Node:
    """The node of a primitive tree."""
    if tree.size > MAX_SYMBOLS:
        raise _too_long()
    operator, parts = tree.operator, tuple(map(_node_of, tree.operands))
    match operator:
        case "constant":
            return Number(rational(tree.text))
        case "name":
            return Name(tree.text, _KINDS[tree.sort])
        case "True":
            return nodes.Certain()
        case "-" | "not":
            return (nodes.Negative if operator == "-" else nodes.Not)(parts[0])
        case "/":
            return nodes.Quotient(*parts)
    if operator in _CHAINS:
        return _CHAINS[operator](parts)
    if operator in trees.RELATIONS:
        relation = nodes.LevelSet if tree.sort == trees.EVENT else nodes.Comparison
        return relation(parts[0], parts[1], operator)
    if operator in trees.PREDICATES:
        return nodes.Predicate(operator, parts)
    if operator in trees.TERMS:
        return nodes.call(operator, *parts)
    return (nodes.Call if trees.is_term(tree) else nodes.Pointwise)(operator, parts)
