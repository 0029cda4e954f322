"""Formulas written in the language of TeX, for every format that typesets them."""

import re
from collections.abc import Sequence
from fractions import Fraction
from itertools import groupby

from exact.core.blocks import (
    Inline,
    Math,
    Typeset,
)
from exact.core.rendering import Text, leaves
from exact.core.symbols import expanded
from polyhedra.numbers import spell


class Mathematics(Text):
    """The inside of a formula, for MathJax. A `Typesetting` puts delimiters around it."""

    may_break = False
    """Whether a line may end after a comma."""

    # Versions of MathJax disagree on escapes within \text, so these stand outside it.
    signs = (
        {sign: rf"\{sign}" for sign in "_%&#"}
        | {sign: rf"\unicode{{{ord(sign)}}}" for sign in "$`^"}
        | {"{": r"\lbrace ", "}": r"\rbrace ", "[": r"\lbrack ", "]": r"\rbrack "}
        | {"\\": r"\backslash ", "|": r"\vert ", "*": r"{\ast}", "~": r"{\sim}"}
        | {"<": r"{\lt}", ">": r"{\gt}"}
    )

    def inline(self, content: Inline) -> str:
        """Neighbouring strings are one piece of text, and a mere space is left to TeX."""
        pieces: list[str] = []
        for is_text, group in groupby(leaves(content), lambda part: isinstance(part, str)):
            if not is_text:
                pieces += map(super().inline, group)
                continue
            text = "".join(map(str, group))
            pieces.append(super().inline(text) if text.strip(" ") else " ")
        return "".join(pieces)

    def literal(self, text: str) -> str:
        runs = groupby(text, lambda character: character in self.signs)
        return "".join(
            "".join(self.signs[x] for x in run) if are_signs else rf"\text{{{''.join(run)}}}"
            for are_signs, run in runs
        )

    def math(self, formula: Math) -> str:
        latex = expanded(formula.latex)
        if not self.may_break:
            latex = latex.replace(r"\allowbreak", "")
        # A letter after a final command would prolong its name.
        return f"{latex} " if re.search(r"\\[A-Za-z]+$", latex) else latex

    def number(self, number: Fraction | int) -> str:
        return latex_number(number)

    def equation(self, content: Inline) -> str:
        return rf"\textstyle {self.inline(content)}"

    def aligned(self, steps: Sequence[Sequence[Inline]]) -> str:
        lines = []
        for left, relation, right, reason in self.cells(steps):
            why = rf" && \textstyle {reason}" if reason.strip() else ""
            lines.append(rf"\textstyle {left} & \textstyle {{}} {relation} {right}{why}")
        return r"\begin{aligned} " + r" \\ ".join(lines) + r" \end{aligned}"


class Typesetting(Text):
    """A format in which every number and symbol is a formula."""

    separator = "\n\n"

    def math(self, formula: Math) -> str:
        return self.formula(formula)

    def typeset(self, content: Typeset) -> str:
        return self.formula(content)

    def number(self, number: Fraction | int) -> str:
        return self.formula(number)


def latex_number(number: Fraction | int) -> str:
    r"""A rational as LaTeX mathematics.

    >>> print(latex_number(Fraction(-2, 5)))
    -\frac{2}{5}
    """
    if number.denominator == 1:
        return spell(number)
    sign = "-" if number < 0 else ""
    return rf"{sign}\frac{{{spell(abs(number.numerator))}}}{{{spell(number.denominator)}}}"


MATHJAX = Mathematics()
