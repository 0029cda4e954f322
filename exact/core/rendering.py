"""Descriptions written out as plain text, Markdown or LaTeX."""

import re
from collections.abc import Iterable
from fractions import Fraction
from typing import cast

from exact.core.display import Block, Heading, Inline, Items, Math, Paragraph, Table
from polyhedra.numbers import spell


class Text:
    """Plain text; the other formats override what they write differently."""

    separator = "\n"
    table_format = "simple"

    def document(self, blocks: Iterable[Block]) -> str:
        return self.separator.join(map(self.block, blocks))

    def block(self, block: Block) -> str:
        match block:
            case Heading(content):
                return self.heading(self.inline(content))
            case Paragraph(content):
                return self.inline(content)
            case Items(items):
                return self.items([self.inline(item) for item in items])
            case Table(header, rows):
                return self.table([[self.inline(cell) for cell in row] for row in (header, *rows)])

    def inline(self, content: Inline) -> str:
        match content:
            case str():
                return self.literal(content)
            case Math():
                return self.math(content)
            case int() | Fraction():
                return self.math(Math(spell(content), latex_number(content)))
            case _:
                return "".join(map(self.inline, cast("Iterable[Inline]", content)))

    def literal(self, text: str) -> str:
        return text

    def math(self, formula: Math) -> str:
        return formula.text

    def heading(self, text: str) -> str:
        return text

    def items(self, items: list[str]) -> str:
        return "\n".join(f"  {item}" for item in items)

    def table(self, cells: list[list[str]]) -> str:
        from tabulate import tabulate

        return tabulate(cells[1:], cells[0], self.table_format, disable_numparse=True)


class Markdown(Text):
    separator = "\n\n"
    table_format = "github"

    def literal(self, text: str) -> str:
        return re.sub(r"[\\`*_{}\[\]<>&#$|~!]", lambda sign: f"&#{ord(sign[0])};", text)

    def math(self, formula: Math) -> str:
        return f"${formula.latex}$"

    def inline(self, content: Inline) -> str:
        # Touching formulas would open a displayed one.
        return super().inline(content).replace("$$", " ").replace("\n", " ")

    def heading(self, text: str) -> str:
        return f"### {text}"

    def items(self, items: list[str]) -> str:
        return "\n".join(f"- {item}" for item in items)


class Latex(Text):
    separator = "\n\n"
    table_format = "latex_raw"
    escapes = str.maketrans(
        {sign: rf"\{sign}" for sign in "_%&#${}"}
        | {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}"}
        | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "]": "{]}"}
    )

    def literal(self, text: str) -> str:
        return text.translate(self.escapes)

    def math(self, formula: Math) -> str:
        return rf"\({formula.latex}\)"

    def heading(self, text: str) -> str:
        return rf"\subsection*{{{text}}}"

    def items(self, items: list[str]) -> str:
        lines = [r"\begin{itemize}", *(rf"\item {item}" for item in items), r"\end{itemize}"]
        return "\n".join(lines) if items else ""


def latex_number(number: Fraction | int) -> str:
    r"""A rational as LaTeX mathematics.

    >>> print(latex_number(Fraction(-2, 5)))
    -\frac{2}{5}
    """
    if number.denominator == 1:
        return spell(number)
    sign = "-" if number < 0 else ""
    return rf"{sign}\frac{{{spell(abs(number.numerator))}}}{{{spell(number.denominator)}}}"


TEXT, MARKDOWN, LATEX = Text(), Markdown(), Latex()
