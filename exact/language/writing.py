"""The one printer: from syntax tree back to text, and to LaTeX."""

from __future__ import annotations

import re
from collections.abc import Hashable, Mapping
from fractions import Fraction
from itertools import groupby

from exact.core.cylinders import Cylinder
from exact.core.display import Math
from exact.core.gambles import Gamble
from exact.core.latex import LATEX
from exact.core.mathematics import latex_number
from exact.core.spaces import Space
from exact.language import tree
from exact.language.spellings import is_bare
from polyhedra.numbers import spell

_LOOSEST_FIRST = (
    tree.ForAll,
    tree.Iff,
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
_BINDING: dict[type[tree.Node], int] = {kind: k for k, kind in enumerate(_LOOSEST_FIRST)}


def written(node: tree.Node) -> str:
    """Text that parses to this tree.

    >>> from exact.language import parse
    >>> written(parse("((P(a|(not b))))≥2*(x+'y z')"))
    'P(a | not b) >= 2*(x + "y z")'
    """
    return _Text().node(node)


def typeset(node: tree.Node) -> Math:
    r"""A tree as a formula for displays, in text and in LaTeX.

    >>> from exact.language import parse
    >>> print(typeset(parse("lower(f | not A) <= x^2")).latex)
    \underline{P}(f \mid \neg A) \leq x^{2}
    """
    return Math(written(node), _Latex().node(node))


def spelt_out(gamble: Gamble) -> tree.Node:
    """A gamble as a union or a sum of its outcomes, or of values of its few variables.

    >>> from exact import Space
    >>> written(spelt_out(Space(["a", "b", 1]).gamble(["-1/2", 1, -2])))
    '-1/2*a + b - 2*"1"'
    """
    space = gamble.space
    if isinstance(gamble, Cylinder):
        terms = [(value, _equations(space, values)) for values, value in gamble.cases()]
    else:
        terms = [(value, _outcome(space, x)) for x, value in gamble.nonzero_items()]
    if not terms:
        return tree.Not(tree.Certain())
    if gamble.is_indicator():
        return tree.Or(tuple(name for _, name in terms)) if len(terms) > 1 else terms[0][1]
    (value, name), *others = terms
    summands = [_multiple(value, name), *(_multiple(abs(x), name) for x, name in others)]
    signs = tuple("+" if x > 0 else "-" for x, _ in others)
    return tree.Sum(tuple(summands), signs) if others else summands[0]


def _outcome(space: Space, outcome: Hashable) -> tree.Node:
    if isinstance(outcome, tuple) and hasattr(space, "variables"):
        return tree.Tuple(tuple(tree.Name(space.label(x)) for x in outcome))
    return tree.Name(space.label(outcome))


def _equations(space: Space, values: Mapping[str, Hashable]) -> tree.Node:
    """The event that some variables have these values."""
    sides = ((tree.Name(name), tree.Name(space.label(x))) for name, x in values.items())
    equations = tuple(tree.Comparison(pair, ("==",)) for pair in sides)
    if not equations:
        return tree.Certain()
    return tree.And(equations) if len(equations) > 1 else equations[0]


def _multiple(factor: Fraction, node: tree.Node) -> tree.Node:
    if abs(factor) == 1:
        return node if factor > 0 else tree.Negative(node)
    return tree.Product((tree.Number(factor), node), ("*",))


def _binding(node: tree.Node) -> int:
    if isinstance(node, tree.Number) and not node.text:  # computed, so perhaps like -2/5
        if node.value.denominator > 1:
            return _BINDING[tree.Product]
        if node.value < 0:
            return _BINDING[tree.Negative]
    if isinstance(node, tree.Not) and isinstance(node.operand, tree.Certain):
        return len(_BINDING)
    return _BINDING.get(type(node), len(_BINDING))


class _Text:
    """The text of a tree; LaTeX overrides how the single symbols are written."""

    def node(self, node: tree.Node, tightness: int = 0) -> str:
        """In brackets if it binds less tightly than its place asks."""
        binding = _binding(node)
        text = self._bare(node, binding)
        return f"({text})" if binding < tightness else text

    def symbol(self, text: str) -> str:
        return text

    def number(self, number: tree.Number) -> str:
        return number.text or spell(number.value)

    def name(self, name: str) -> str:
        return name if is_bare(name) else '"' + re.sub(r'["\\]', r"\\\g<0>", name) + '"'

    def function(self, name: str) -> str:
        return name

    def words(self, text: str) -> str:
        return text

    def negation(self, operand: tree.Node) -> str:
        return f"not {self.node(operand, _BINDING[tree.Not])}"

    def exponent(self, exponent: tree.Node) -> str:
        text = self.node(exponent, _BINDING[tree.Negative])
        return f"({text})" if text[0] in "cC" else text  # or it would be a complement

    def _bare(self, node: tree.Node, binding: int) -> str:
        match node:
            case tree.Number():
                return self.number(node)
            case tree.Name(name):
                return self.name(name)
            case tree.Certain():
                return self.symbol("Ω")
            case tree.Not(tree.Certain()):
                return self.symbol("∅")
            case tree.Not(operand):
                return self.negation(operand)
            case tree.Tuple((only,)):
                return f"({self.node(only)},)"
            case tree.Tuple(items):
                return f"({', '.join(map(self.node, items))})"
            case tree.Call(function, arguments, given):
                condition = "" if given is None else f" {self.symbol('|')} {self.node(given)}"
                return (
                    f"{self.function(function)}({', '.join(map(self.node, arguments))}{condition})"
                )
            case tree.Negative(operand):
                return f"-{self.node(operand, binding)}"
            case tree.Power(base, exponent):
                return f"{self.node(base, binding + 1)}^{self.exponent(exponent)}"
            case tree.Implies(premise, conclusion):
                arrow = self.symbol("implies")
                return f"{self.node(premise, binding + 1)} {arrow} {self.node(conclusion, binding)}"
            case tree.Chain():
                return self._chain(node, binding)
            case tree.ForAll(declarations, body):
                return f"{self._declared(declarations)}: {self.node(body)}"
        word = self.symbol(type(node).__name__.lower())  # and, or, iff
        return f" {word} ".join(self.node(x, binding + 1) for x in node.children())

    def _chain(self, chain: tree.Chain, binding: int) -> str:
        gap = "" if isinstance(chain, tree.Product) else " "
        first, *others = chain.operands
        # A fraction at the head of a product needs no brackets: 2/5*x.
        parts = [self.node(first, binding if isinstance(first, tree.Number) else binding + 1)]
        for operator, operand in zip(chain.operators, others):
            parts += [self.symbol(operator), self.node(operand, binding + 1)]
        return gap.join(parts)

    def _declared(self, declarations: tuple[tree.Declaration, ...]) -> str:
        groups = []
        for kind, group in groupby(declarations, key=lambda x: x.kind):
            names = [self.name(x.name) for x in group]
            groups.append(
                self.words(f"{kind}s " if len(names) > 1 else f"{kind} ") + ", ".join(names)
            )
        return self.words("for ") + self.words(", ").join(groups)


_LATEX_SYMBOLS = {
    "iff": r"\Leftrightarrow",
    "implies": r"\Rightarrow",
    "or": r"\lor",
    "and": r"\land",
    "<=": r"\leq",
    ">=": r"\geq",
    "==": "=",
    "!=": r"\neq",
    "*": r" \cdot ",
    "|": r"\mid",
    "Ω": r"\Omega",
    "∅": r"\emptyset",
}
_LATEX_FUNCTIONS = {
    "lower": r"\underline{P}",
    "upper": r"\overline{P}",
    "min": r"\min",
    "max": r"\max",
}


class _Latex(_Text):
    def symbol(self, text: str) -> str:
        return _LATEX_SYMBOLS.get(text, text)

    def number(self, number: tree.Number) -> str:
        is_decimal = re.fullmatch(r"[0-9.]+", number.text)
        return number.text if is_decimal else latex_number(number.value)

    def name(self, name: str) -> str:
        if len(name) == 1 and name.isascii() and name.isalpha():
            return name
        escaped = LATEX.inline(name)
        greek = re.fullmatch(r"\\ensuremath\{(\\[a-zA-Z]+)\}", escaped)
        return f"{{{greek[1]}}}" if greek else rf"\textit{{{escaped}}}"

    def function(self, name: str) -> str:
        if name in _LATEX_FUNCTIONS:
            return _LATEX_FUNCTIONS[name]
        return self.name(name) if len(name) == 1 else self.words(name)

    def words(self, text: str) -> str:
        return rf"\textrm{{{LATEX.inline(text)}}}"

    def negation(self, operand: tree.Node) -> str:
        return rf"\neg {self.node(operand, _BINDING[tree.Negative])}"

    def exponent(self, exponent: tree.Node) -> str:
        return f"{{{self.node(exponent)}}}"
