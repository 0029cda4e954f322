"""The symbols of the theory, in one table, and the templates in which our formulas use them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache

from exact.core.blocks import Formula, Inline, Math
from polyhedra.errors import InputError

STANDARD = {
    "prevision": Math("P", "P"),
    "lower": Math("lower P", r"\underline{P}"),
    "upper": Math("upper P", r"\overline{P}"),
    "lower_natural": Math("lower E", r"\underline{E}"),
    "upper_natural": Math("upper E", r"\overline{E}"),
    "lower_regular": Math("lower R", r"\underline{R}"),
    "upper_regular": Math("upper R", r"\overline{R}"),
    "lower_variance": Math("lower V", r"\underline{V}"),
    "upper_variance": Math("upper V", r"\overline{V}"),
    "lower_transition": Math("lower T", r"\underline{T}"),
    "upper_transition": Math("upper T", r"\overline{T}"),
    "credal_set": Math("M", r"\mathcal{M}"),
    "space": Math("Ω", r"\Omega"),
    "indicator": Math("I", "I"),
    "mass": Math("p", "p"),
    "given": Math("|", r"\mid"),
    "complement": Math("^c", "^{c}"),
    "extended": Math("^ex", r"^{\mathit{ex}}"),
    "chance": Math("θ", r"\theta"),
    "hypergeometric": Math("MuHy", r"\mathrm{MuHy}"),
    "multinomial": Math("Mn", r"\mathrm{Mn}"),
}
"""A formula writes one of these as `<name>`, and a page looks it up when it is rendered."""

_chosen: dict[str, str] = {}

_SYMBOL = re.compile("<({})>".format("|".join(STANDARD)))
_PLAIN = {
    "geq": ">=",
    "leq": "<=",
    "neq": "!=",
    "cdot": "*",
    "times": "×",
    "dots": "…",
    "cdots": "…",
    "lbrace": "{",
    "rbrace": "}",
    "cup": "∪",
    "cap": "∩",
    "setminus": "\\",
    "mid": "|",
    "mu": "μ",
    "alpha": "α",
    "varepsilon": "ε",
    "Gamma": "Γ",
    "sum": "Σ",
    "int": "∫",
    "infty": "inf",
    "underline": "lower ",
    "overline": "upper ",
    "approx": "≈",
    "delta": "δ",
    "lambda": "λ",
    "pi": "π",
    "neg": "¬",
    "vee": "∨",
    "wedge": "∧",
    "subseteq": "⊆",
    "emptyset": "{}",
    "quad": " ",
    "qquad": " ",
    "to": "->",
    **dict.fromkeys(["bigl", "bigr", "big", "allowbreak", "mathrm", ","], ""),
}
"""How plain text spells a command of LaTeX, if not by its name."""


def set_symbols(**latex: str) -> None:
    r"""Choose the LaTeX for symbols, on every page from now on. The others return to standard.

    docs/teaching.md lists their names.

    >>> from exact import P, Space
    >>> set_symbols(prevision=r"\Pr")
    >>> print((P(Space(["a", "b"]).event("a", name="A")) >= 1).to_markdown())
    $\Pr(A) \geq 1$
    >>> set_symbols()
    """
    for name, formula in latex.items():
        if name not in STANDARD:
            raise InputError(f"unknown symbol {name!r}; the symbols are {', '.join(STANDARD)}")
        if not isinstance(formula, str) or not formula.strip() or "$" in formula:
            raise InputError(f"the symbol {name!r} is LaTeX without dollars, such as r'\\Pi'")
    _chosen.clear()
    _chosen.update(latex)


def expanded(latex: str) -> str:
    """A formula of ours, with the LaTeX that is now chosen for each symbol."""
    return _SYMBOL.sub(lambda found: _chosen.get(found[1], STANDARD[found[1]].latex), latex)


def math(template: str, *parts: Inline) -> Formula:
    r"""One formula from our own LaTeX, in which each `@` stands for the next part.

    >>> from exact.core.display import plain
    >>> plain(math(r"<lower>(@) \geq @", "win", 1))
    'lower P(win) >= 1'
    """
    return Formula(_filled(template, iter(parts), is_math=True))


def words(template: str, *parts: Inline) -> Inline:
    """Our own sentences, with formulas between dollars, and `@` for each part."""
    remaining = iter(parts)
    return [
        Formula(_filled(piece, remaining, True)) if k % 2 else _filled(piece, remaining, False)
        for k, piece in enumerate(template.split("$"))
    ]


def _filled(template: str, parts: Iterator[Inline], is_math: bool) -> list[Inline]:
    first, *others = (_own(piece) if is_math else piece for piece in template.split("@"))
    filled: list[Inline] = [first]
    for piece in others:
        filled += [next(parts), piece]
    return filled


@cache
def _own(latex: str) -> Inline:
    """Our LaTeX with its plain spelling."""
    text = _SYMBOL.sub(lambda found: STANDARD[found[1]].text, latex)
    text = re.sub(r"(?<=[_^])\{([^{}]*[-^][^{}]*)\}", r"(\1)", text)  # as in q^(k - 1)
    text = re.sub(r"\\([A-Za-z]+|,)|[{}]", lambda x: _PLAIN.get(x[1], x[1]) if x[1] else "", text)
    text = text.replace("{ ", "{")  # that space only ended a command
    return Math(text, latex) if latex else ""
