"""Descriptions written out as plain text, which every other format builds on."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from typing import cast

from exact.core.blocks import (
    Aligned,
    Block,
    Deferred,
    Drawing,
    Equation,
    Formula,
    Heading,
    Inline,
    Items,
    Math,
    Paragraph,
    Picture,
    Table,
    Typeset,
)
from polyhedra.numbers import spell

_UNPRINTED = re.compile(r"(lower|upper) (?=[A-Z])|[*^]")
_SUBSCRIPT = re.compile(r"_(\{[^{}]*\})")
_PART = r"((?<!\d)\d+|(?<!\w)\w*\([^()]*\))"  # from its start alone, or a long number is slow
_FRACTION = re.compile(f"{_PART}/{_PART}")


class Text:
    """Plain text; the other formats override what they write differently."""

    separator = "\n"

    def document(self, blocks: Iterable[Block]) -> str:
        """Several blocks, one after another."""
        return self.separator.join(filter(None, map(self.block, blocks))).lstrip("\n")

    def block(self, block: Block) -> str:
        """One block."""
        match block:
            case Heading(content):
                return self.heading(self.inline(content))
            case Paragraph(content):
                return self.paragraph(self.inline(content))
            case Items(items):
                return self.items([self.inline(item) for item in items])
            case Table(header, rows):
                head, *body = self.cells([header, *rows])
                return self.table(head, body)
            case Equation(content):
                return self.equation(content)
            case Aligned(steps):
                return self.aligned(steps)
            case Picture(draw):
                return self.picture(draw)

    def inline(self, content: Inline) -> str:
        """The parts of a line, run together."""
        match content:
            case str():
                return self.literal(content if content.isprintable() else _visible(content))
            case Math():
                return self.math(content)
            case Formula(parts):
                return self.formula(parts)
            case Typeset():
                return self.typeset(content)
            case Deferred(make):
                return self.inline(make())
            case int() | Fraction():
                return self.number(content)
            case list() | tuple():
                return "".join(map(self.inline, content))
            case _:
                return self.math(_irrational(content))

    def literal(self, text: str) -> str:
        """Users' text, so that it stays text."""
        return text

    def math(self, formula: Math) -> str:
        """A formula of our own."""
        return formula.text

    def formula(self, parts: Inline) -> str:
        """One piece of mathematics."""
        return self.inline(parts)

    def typeset(self, content: Typeset) -> str:
        """What is typed in one way and printed in another."""
        return self.inline(content.typed)

    def number(self, number: Fraction | int) -> str:
        """An exact number."""
        return spell(number)

    def heading(self, text: str) -> str:
        """A heading, from its written content."""
        return f"\n{text}"

    def paragraph(self, text: str) -> str:
        """A paragraph, from its written content."""
        return text

    def items(self, items: list[str]) -> str:
        """A bulleted list, from its written items."""
        return "\n".join(f"  {item}" for item in items)

    def table(self, header: list[str], rows: list[list[str]]) -> str:
        """A table, from its written cells."""
        return tabulated(rows, header, "simple")

    def equation(self, content: Inline) -> str:
        """A formula on a line of its own."""
        return f"  {self.inline(content)}"

    def aligned(self, steps: Sequence[Sequence[Inline]]) -> str:
        """A derivation."""
        return self.items(tabulated(self.cells(steps), (), "plain").splitlines())

    def picture(self, draw: Callable[[], Drawing]) -> str:
        """A figure. Plain text has none, and no sentence relies on one."""
        return ""

    def cells(self, rows: Iterable[Sequence[Inline]]) -> list[list[str]]:
        """The written cells of a table or derivation."""
        return [[self.inline(cell) for cell in row] for row in rows]


def leaves(content: Inline) -> Iterator[Inline]:
    """The strings, numbers and symbols of a formula, in order."""
    pending: list[object] = [content]
    while pending:
        match part := pending.pop():
            case str() | Math():
                if part:
                    yield part
            case list() | tuple():
                pending += reversed(part)
            case Formula():
                pending.append(part.parts)
            case Typeset():
                pending.append(part.printed())
            case Deferred():
                pending.append(part.make())
            case _:
                yield cast(Inline, part)


def printed_width(content: Inline) -> int:
    """Roughly how many characters wide something is on a page, where a fraction is stacked, a
    subscript is small, and neither a product nor a lower or upper prevision takes a word."""
    text = _UNPRINTED.sub("", "".join(map(TEXT.inline, leaves(content))))
    text = _SUBSCRIPT.sub(lambda found: "x" * (len(found[1]) * 3 // 4), text)
    return len(_FRACTION.sub(lambda found: max(found.groups(), key=len), text))


def _irrational(number: object) -> Math:
    """An infinite bound, or an algebraic number or formula of SymPy's."""
    if isinstance(number, float):
        return Math(str(number), r"-\infty" if number < 0 else r"\infty")
    from sympy.printing.latex import LatexPrinter
    from sympy.printing.str import StrPrinter

    def printed(printer: StrPrinter | LatexPrinter) -> str:
        printer._print_Integer = lambda x: spell(int(x))  # its own fails on thousands of digits
        return str(printer.doprint(number))

    return Math(printed(StrPrinter()), printed(LatexPrinter()))


def _visible(text: str) -> str:
    """Control characters as escapes, so that they neither break a line nor steer a terminal."""
    return "".join(repr(x)[1:-1] if unicodedata.category(x) == "Cc" else x for x in text)


def tabulated(rows: list[list[str]], header: Sequence[str], style: str) -> str:
    """A table in one of the styles of the library `tabulate`."""
    from tabulate import tabulate

    return tabulate(rows, header, style, disable_numparse=True)


TEXT = Text()
