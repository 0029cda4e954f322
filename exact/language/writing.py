"""From syntax tree back to text."""

from __future__ import annotations

from exact.core.spaces import Space
from exact.language import tree
from polyhedra.numbers import spell

_LOOSEST_FIRST = (
    tree.Implies,
    tree.Or,
    tree.And,
    tree.Not,
    tree.Comparison,
    tree.Sum,
    tree.Product,
    tree.Negative,
    tree.Power,
)
_BINDING: dict[type, int] = {kind: k for k, kind in enumerate(_LOOSEST_FIRST)}
_quoted = Space([""]).quoted


def written(node: tree.Node, tightness: int = 0) -> str:
    """Text that parses to this tree, in brackets if it binds less tightly than asked.

    >>> from exact.language import parse
    >>> written(parse("((P(a|(not b))))≥2*(x+'y z')"))
    'P(a | not b) >= 2*(x + "y z")'
    """
    binding = _BINDING.get(type(node), len(_BINDING))
    text = _text(node, binding)
    return f"({text})" if binding < tightness else text


def _text(node: tree.Node, binding: int) -> str:
    match node:
        case tree.Number():
            return node.text or spell(node.value)
        case tree.Name():
            return _quoted(node.name)
        case tree.Tuple(items):
            return f"({', '.join(map(written, items))}{',' * (len(items) == 1)})"
        case tree.Call(function, arguments, given):
            condition = "" if given is None else f" | {written(given)}"
            return f"{function}({', '.join(map(written, arguments))}{condition})"
        case tree.Negative(operand) | tree.Not(operand):
            return ("not " if isinstance(node, tree.Not) else "-") + written(operand, binding)
        case tree.Power(base, exponent):
            return f"{written(base, binding + 1)}^{written(exponent, binding - 1)}"
        case tree.Implies(premise, conclusion):
            return f"{written(premise, binding + 1)} implies {written(conclusion)}"
        case tree.Chain(operands, operators):
            gap = "" if isinstance(node, tree.Product) else " "
            first, *rest = (written(x, binding + 1) for x in operands)
            return first + "".join(f"{gap}{sign}{gap}{x}" for sign, x in zip(operators, rest))
    word = " and " if isinstance(node, tree.And) else " or "
    return word.join(written(x, binding + 1) for x in node.children())
