"""Descriptions written out as Markdown, in which users' text stays text."""

import re
from base64 import b64encode
from collections.abc import Callable, Sequence
from itertools import zip_longest

from exact.core.blocks import (
    Block,
    Drawing,
    Formula,
    Inline,
    Math,
    Table,
)
from exact.core.mathematics import MATHJAX, Typesetting
from exact.core.rendering import TEXT, leaves, printed_width, tabulated

FEW_WORDS = 50
"""In characters. A longer cell stays text, so that it can break."""


class Markdown(Typesetting):
    """With formulas between dollars, as Jupyter and nbconvert read them."""

    # MathJax reads the finished page, and finds no delimiter that has an element to itself.
    escapes = str.maketrans(
        {sign: f"\\{sign}" for sign in "`*_#|~{}!"}
        | {sign: f"&#{ord(sign)};" for sign in "[]<>&"}
        | {sign: f"<span>&#{ord(sign)};</span>" for sign in "$\\"}
    )

    def block(self, block: Block) -> str:
        """Under nbconvert, MathJax breaks a formula at the width of the text in its column, if
        there is any. So a column that has a formula is mathematics throughout."""
        if not isinstance(block, Table):
            return super().block(block)
        columns = [
            list(map(Formula, column)) if _can_break(column) else column
            for column in zip_longest(block.header, *block.rows, fillvalue="")
        ]
        header, *rows = list(zip(*columns)) or [()]
        if any(isinstance(cell, Formula) for cell in header):  # in one font
            header = tuple(map(Formula, header))
        return super().block(Table(header, rows))

    def inline(self, content: Inline) -> str:
        # Touching formulas would open a displayed one.
        return super().inline(content).replace("$$", " ")

    def literal(self, text: str) -> str:
        return text.translate(self.escapes)

    def formula(self, parts: Inline) -> str:
        inside = MATHJAX.inline(parts).strip()
        return f"${inside}$" if inside else ""

    def heading(self, text: str) -> str:
        return f"### {text}"

    def paragraph(self, text: str) -> str:
        text = re.sub(r"\$([^$]+)\$([.,]?)", r"$\1\2$", text)  # or a line might begin with a stop
        text = text.replace("$$", " ")  # the stop may have been all that kept two formulas apart
        return re.sub(r"^(\d*)([-+.)])", r"\1\\\2", text.lstrip())  # or it might open a list

    def items(self, items: list[str]) -> str:
        return "\n".join(f"- {self.paragraph(item)}" for item in items)

    def table(self, header: list[str], rows: list[list[str]]) -> str:
        return tabulated(rows, header, "pipe")

    def equation(self, content: Inline) -> str:
        return f"$${MATHJAX.equation(content)}$$"

    def aligned(self, steps: Sequence[Sequence[Inline]]) -> str:
        return f"$${MATHJAX.aligned(steps)}$$"

    def picture(self, draw: Callable[[], Drawing]) -> str:
        data = b64encode(draw().to_svg().encode()).decode()
        return f"![Figure](data:image/svg+xml;base64,{data})"


def _can_break(column: Sequence[Inline]) -> bool:
    """Whether a column has a formula with a sign in it, or symbols among a few words."""
    parts = [x for cell in column for x in leaves(cell) if not isinstance(x, str)]
    if any(re.search(r"[-+=,<>|*]", TEXT.inline(part)) for part in parts):
        return True
    is_short = max(map(printed_width, column)) <= FEW_WORDS
    return is_short and any(isinstance(part, Math) for part in parts)


MARKDOWN = Markdown()
