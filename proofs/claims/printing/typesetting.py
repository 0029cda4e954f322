"""Nodes in LaTeX, as the literature sets them.

A node knows its sort, which a syntax tree does not. So events get cups, caps and complements, and
become indicators in arithmetic, while statements are joined by words.
"""

from __future__ import annotations

import re
from functools import lru_cache

from exact.core.display import Math
from exact.core.mathematics import latex_number
from exact.language import tree, typeset
from proofs.claims import nodes
from proofs.claims.nodes import Name, Node, Number
from proofs.claims.notation import source

SUM, PRODUCT, POWER, ATOM = range(4)
"""How tightly an expression binds."""

LINE = 70
"""The `width` of a line."""

LONGEST_UNBROKEN = 60
"""A line may break inside a term only if its LaTeX is longer than this."""

RELATIONS = {"<=": r"\leq", ">=": r"\geq", "==": "=", "<": "<", ">": ">"}

_FUNCTIONS = {
    "lower": "<lower>",
    "upper": "<upper>",
    "P": "<prevision>",
    "regular_lower": "<lower_regular>",
    "regular_upper": "<upper_regular>",
    "lower_var": "<lower_variance>",
    "upper_var": "<upper_variance>",
    "min": r"\min",
    "max": r"\max",
    "separator": "R",
}
_GREEK = (
    "alpha beta gamma delta epsilon zeta eta theta kappa lambda mu nu xi pi rho sigma tau phi chi"
    " psi omega"
).split()
_SPACE = r"\allowbreak\ "
_CONNECTIVES = {"and": "and", "or": "or", "implies": "implies", "iff": "if and only if"}


def formula(node: Node) -> Math:
    """A node in text and in LaTeX."""
    text = source(node)
    if "'" in text:  # a prime on a name is ours, and needs no quotes
        text = re.sub(r'''"(\w+'+)"''', r"\1", text)
    return Math(text, latex(node))


def sign_of(relation: str) -> Math:
    """The sign of a relation."""
    return Math(relation, RELATIONS[relation])


@lru_cache(maxsize=4096)
def width(node: Node) -> float:
    """About how many letters wide a node is on a page."""
    text = re.sub(
        r"\\(big[lr]|math\w+|frac)|<complement>|[{}_^ ]",
        "",
        latex(node).replace(r"\allowbreak", ""),
    )
    text = re.sub(r"\\(cap|cup|[lg]eq)|[-+=]|<given>", "ooo", text)
    text = re.sub(r"<[a-z_]+>|\\[a-z]+", "o", text)
    return (
        len(text)
        - (text.count("ooo") * 0.7 + text.count("(") * 0.5)
        + len(re.findall("[A-Z]", text)) * 0.4
    )


def latex(node: Node) -> str:
    r"""A statement, an event or an expression.

    >>> A, f = Name("A", "event"), Name("f", "gamble")
    >>> print(latex(nodes.call("lower", A * f, nodes.Not(A))))
    {<lower>(<indicator>_{A} f <given> A<complement>)}
    """
    if is_statement(node):
        return _statement(node)
    return _event(node) if nodes.is_event(node) else _expression(node)


def is_statement(node: Node) -> bool:
    """Whether a node is true or false, rather than an event or a gamble."""
    if isinstance(node, nodes.Not | nodes.And | nodes.Or | nodes.Implies | nodes.Iff):
        return any(map(is_statement, node.children))
    return isinstance(node, nodes.Comparison | nodes.Predicate)


def _statement(node: Node, is_part: bool = False) -> str:
    match node:
        case nodes.Comparison(left, right, relation):
            return _comparison(left, right, relation)
        case nodes.Not(nodes.Comparison(left, right, "==")) if nodes.is_number(left - right):
            return rf"{_expression(left)} \neq {_expression(right)}"
        case nodes.Not(nodes.Comparison(left, nodes.Not(nodes.Certain()), "==")):
            return rf"{_event(left)} \neq \emptyset "
        case nodes.Not(nodes.Comparison(left, Number(1), "==" | ">=")) if nodes.is_event(left):
            return rf"{_event(left)} \neq <space>"
        case nodes.Not(nodes.Predicate() as predicate):
            return _predicate(predicate, "not ")
        case nodes.Not(operand):
            return rf"\textrm{{not }}{_bracketed(latex(operand))}"
        case nodes.Predicate():
            return _predicate(node)
    if not is_statement(node):
        return _event(node)
    text = _words(_CONNECTIVES[node.operator]).join(
        _statement(x, is_part=True) for x in node.children
    )
    return f"[{text}]" if is_part else text


def _predicate(node: nodes.Predicate, denial: str = "") -> str:
    verb = "are" if len(node.arguments) > 1 else "is"
    text = ", ".join(f"{{{latex(x)}}}" for x in node.arguments) + _words(
        f"{verb} {denial}{node.name}"
    )
    if node.given is None:
        return text.removesuffix(_SPACE)
    other = _event(nodes.Not(node.given))
    return (
        text
        + _words("given").removeprefix(_SPACE)
        + _event(node.given)
        + _words("and given")
        + other
    )


def _words(text: str) -> str:
    """Words inside a formula, between any two of which a line may end."""
    return _SPACE + "".join(rf"\textrm{{{word}}}{_SPACE}" for word in text.split())


def _comparison(left: Node, right: Node, relation: str) -> str:
    inclusions = {"<=": r"\subseteq", ">=": r"\supseteq", "==": "="}
    if nodes.is_event(left) and nodes.is_event(right) and relation in inclusions:
        return f"{_event(left)} {inclusions[relation]} {_event(right)}"
    if nodes.is_event(left) and right == nodes.number(0) and relation in ("<=", "=="):
        return rf"{_event(left)} = \emptyset "
    if nodes.is_event(left) and right == nodes.number(1) and relation in (">=", "=="):
        return f"{_event(left)} = <space>"
    return f"{_expression(left)} {RELATIONS[relation]} {_expression(right)}"


def _event(node: Node, is_part: bool = False) -> str:
    match node:
        case Name(name):
            return _name(name)
        case nodes.Certain():
            return "<space>"
        case nodes.Not(nodes.Certain()):
            return r"\emptyset"
        case nodes.Not(operand):
            base = _event(operand, is_part=True)
            return (
                f"({base})<complement>" if isinstance(operand, nodes.Not) else f"{base}<complement>"
            )
        case nodes.Relation(left, right, relation):
            return (
                rf"\lbrace {_expression(left)} {RELATIONS[relation]} {_expression(right)}\rbrace "
            )
    signs = {"and": r" \cap ", "or": r" \cup ", "implies": r" \to ", "iff": r" \leftrightarrow "}
    text = signs[node.operator].join(_event(x, is_part=True) for x in node.children)
    return f"({text})" if is_part else text


def _expression(node: Node, tightness: int = SUM) -> str:
    text, binding = _bare(node)
    return _bracketed(text) if binding < tightness else text


def _bare(node: Node) -> tuple[str, int]:
    if nodes.is_event(node):
        return f"<indicator>_{{{_event(node)}}}", ATOM
    match node:
        case Number(value):
            binding = SUM if value < 0 else ATOM if value.denominator == 1 else PRODUCT
            return latex_number(value), binding
        case Name(name):
            return _name(name), ATOM
        case nodes.Negative(operand):
            return f"-{_expression(operand, PRODUCT)}", SUM
        case nodes.Sum((first, *others)):
            opening = _expression(first, PRODUCT if isinstance(first, nodes.Sum) else SUM)
            return " ".join([opening, *map(_summand, others)]), SUM
        case nodes.Product(operands):
            return _product(operands), PRODUCT
        case nodes.Quotient(left, right):
            return rf"\frac{{{_expression(left)}}}{{{_expression(right)}}}", PRODUCT
        case nodes.Power(base, exponent):
            return f"{_expression(base, ATOM)}^{{{_expression(exponent)}}}", POWER
        case nodes.Function():
            return _function(node), ATOM
    raise TypeError(f"{node} is not an expression")


def _summand(node: Node) -> str:
    if isinstance(node, Number) and node.value < 0:
        return f"- {latex_number(-node.value)}"
    if isinstance(node, nodes.Negative):
        return f"- {_expression(node.operand, PRODUCT)}"
    return f"+ {_expression(node, PRODUCT)}"


def _product(factors: tuple[Node, ...]) -> str:
    """Side by side, but with a dot before a number and beside a name that is a word."""
    text, *others = (_expression(x, PRODUCT) for x in factors)
    for previous, factor in zip([text, *others], others):
        is_word = any(x.startswith((r"\textit", r"\mathit")) for x in (previous, factor))
        needs_dot = is_word or re.match(r"[0-9]|\\frac", factor)
        gap = r"\," if factor.lstrip("{").startswith(r"\mathrm") else " "
        if len(previous) + len(factor) > LONGEST_UNBROKEN:
            gap += r"\allowbreak "
        text += rf" \cdot {factor}" if needs_dot else gap + factor
    return text


def _function(node: nodes.Function) -> str:
    name, arguments = node.name, node.arguments
    if name == "abs":
        return rf"\vert {_expression(arguments[0])}\vert "
    if name == "epsilon":
        return r"\varepsilon "
    if name in ("min", "max"):
        inside = ", ".join(map(_expression, arguments))
    else:
        inside = ", ".join(map(_argument, arguments[:1] if name == "separator" else arguments))
    if node.given is not None:
        inside += f" <given> {_argument(node.given)}"
    is_symbol = re.fullmatch(r"[A-Z][0-9]*'*", name)
    symbol = _FUNCTIONS.get(name) or (_name(name) if is_symbol else rf"\mathrm{{{name}}}")
    return (
        f"{{{symbol}{_bracketed(inside)}}}"
        if len(inside) < LONGEST_UNBROKEN and " " in inside
        else symbol + _bracketed(inside)
    )


def _argument(node: Node) -> str:
    """Between the brackets of a term, a comparison needs no braces."""
    if isinstance(node, nodes.LevelSet):
        return f"{_expression(node.left)} {RELATIONS[node.relation]} {_expression(node.right)}"
    return latex(node)


def _bracketed(text: str) -> str:
    return rf"\bigl({text}\bigr)" if "(" in text else f"({text})"


def _name(name: str) -> str:
    """Digits are a subscript, and a Greek letter may be spelt. Any other name stays text."""
    found = re.fullmatch(r"([A-Za-z]+)(?:_?([0-9]+))?('*)", name)
    if found and (len(found[1]) == 1 or found[1] in _GREEK):
        letter = found[1] if len(found[1]) == 1 else f"{{\\{found[1]}}}"
        return letter + (f"_{{{found[2]}}}" if found[2] else "") + found[3]
    if re.fullmatch(r"[A-Za-z0-9_]+'*", name):
        return r"\mathit{" + name.replace("_", r"\_") + "}"
    return typeset(tree.Name(name)).latex
