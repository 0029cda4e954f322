"""Descriptions written out as LaTeX, in which users' text stays text and fits the page."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import zip_longest

from exact.core.blocks import (
    Block,
    Deferred,
    Drawing,
    Formula,
    Inline,
    Table,
    Typeset,
)
from exact.core.mathematics import Mathematics, Typesetting
from exact.core.rendering import TEXT, leaves, printed_width

LATEX_PREAMBLE = (
    "\\usepackage[T1]{fontenc}\n\\usepackage{lmodern,graphicx,amsmath,amssymb}\n"
    "\\setlength{\\emergencystretch}{6em}\n"
)
RULE, HEAVY_RULE = (rf"\noalign{{\vskip1pt\hrule height{x}pt\vskip1pt}}" for x in (0.4, 0.8))

SURE_TO_FIT, LINE, NARROWEST = 50, 90, 16
"""Widths in characters: of a table that needs no scaling, of a page, and of a broken cell."""

ROWS_TOGETHER = 30
"""A longer table or derivation comes in parts, between which a page may end."""

_SYMBOLS = dict(zip("≥≤≠·∞∈∩∪∅→", "geq leq neq cdot infty in cap cup emptyset to".split()))
_SYMBOLS |= dict(zip("∘∖⊆⊂√↦⇒", "circ setminus subseteq subset surd mapsto Rightarrow".split()))
_SYMBOLS |= {x: unicodedata.name(x).split()[-1].lower() for x in "αβγδεζηθικμνξπρστυφχψω"}
_SYMBOLS |= {x: unicodedata.name(x).split()[-1].title() for x in "ΓΔΘΞΠΣΥΦΨΩ"}
_SYMBOLS |= {"λ": "lambda", "Λ": "Lambda", "−": "mathord{-}", "ς": "varsigma"}
_SYMBOLS |= {x: f"mathrm{{{y}}}" for x, y in zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧο", "ABEZHIKMNOPTXo")}
_ACCENTS = {"\u0301": "acute", "\u0308": "ddot"}


class LatexMathematics(Mathematics):
    """The inside of a formula, for LaTeX without any package."""

    may_break = True

    def literal(self, text: str) -> str:
        if re.fullmatch(r"[A-Za-z0-9 ]+", text):  # this font shrinks in a subscript
            return r"\mathrm{" + text.replace(" ", r"\ ") + "}"
        return rf"\textnormal{{{LATEX.literal(text)}}}"

    def aligned(self, steps: Sequence[Sequence[Inline]]) -> str:
        lines = []
        for left, relation, right, reason in self.cells(steps):
            why = rf"\qquad {reason}" if reason.strip() else ""
            lines.append(rf"{{}}{left} & {{}}{relation} {right} & {why}")
        gap = "2ex" if any(r"\displaystyle" in line for line in lines) else "0.7ex"
        body = f" \\\\[{gap}]\n".join(lines)
        return f"\\begin{{array}}{{@{{}}r@{{}}l@{{}}l@{{}}}}\n{body}\n\\end{{array}}"


class Latex(Typesetting):
    """For a document with `LATEX_PREAMBLE`."""

    escapes = str.maketrans(
        {sign: rf"\{sign}" for sign in "_%&#${}"}
        | {sign: f"{{{sign}}}" for sign in "[]*-"}  # neither options of \\ nor ligatures
        | {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}"}
        | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"}
        | {'"': r"\textquotedbl{}", "'": r"\textquotesingle{}", "`": r"\textasciigrave{}"}
    )

    def document(self, blocks: Iterable[Block]) -> str:
        """A displayed formula is part of its paragraph, so no blank line stands around it."""
        text = super().document(blocks)
        return text.replace("\n\n\\[", "\n\\[").replace("\\]\n\n", "\\]\n")

    def block(self, block: Block) -> str:
        if not isinstance(block, Table):
            return super().block(block)
        *earlier, last = _pages(block.rows)
        parts = [*(Table(block.header, rows) for rows in earlier), block._replace(rows=last)]
        return self.separator.join(map(self._centred, parts))

    def _centred(self, table: Table) -> str:
        """With the three rules of a book's tables, and one more above any totals."""
        sides = _sides(table)
        header, *rows = (" & ".join(x) + r" \\" for x in self.cells([table.header, *table.rows]))
        if table.totals:
            rows.insert(-table.totals, RULE)
        lines = [HEAVY_RULE, *([header, RULE] if table.header else []), *rows, HEAVY_RULE]
        tabular = "\n".join([rf"\begin{{tabular}}{{{sides}}}", *lines, r"\end{tabular}"])
        if sum(_column_widths([table.header, *table.rows])) > SURE_TO_FIT:
            tabular = _shrunk(tabular)
        return _in_centre(f"\\renewcommand{{\\arraystretch}}{{1.4}}\n{tabular}")

    def inline(self, content: Inline) -> str:
        """Neighbouring formulas are one."""
        return super().inline(content).replace(r"\)\(", " ").replace(r"\) \(", " ")

    def literal(self, text: str) -> str:
        escaped = text.translate(self.escapes).replace(",,", ",{},")
        return escaped if escaped.isascii() else "".join(map(_latex_character, escaped))

    def formula(self, parts: Inline) -> str:
        return rf"\({LATEX_MATHEMATICS.inline(parts).strip()}\)"

    def heading(self, text: str) -> str:
        return rf"\subsection*{{{text}}}"

    def items(self, items: list[str]) -> str:
        lines = [r"\begin{itemize}", *(rf"\item {item}" for item in items), r"\end{itemize}"]
        return "\n".join(lines) if items else ""

    def equation(self, content: Inline) -> str:
        return _displayed(LATEX_MATHEMATICS.equation(content), [[content]])

    def aligned(self, steps: Sequence[Sequence[Inline]]) -> str:
        return "\n".join(_displayed(LATEX_MATHEMATICS.aligned(x), x) for x in _pages(steps))

    def picture(self, draw: Callable[[], Drawing]) -> str:
        """A document that has not loaded TikZ does without."""
        return f"\\ifdefined\\tikzpicture\n{_in_centre(_shrunk(draw().to_tikz()))}\n\\fi"

    def cells(self, rows: Iterable[Sequence[Inline]]) -> list[list[str]]:
        """In a table that is wider than a line, long cells break between their words."""
        rows = list(rows)
        widths = _column_widths(rows)
        if sum(widths) <= LINE:
            return super().cells(rows)
        limits = range(max(widths, default=0), NARROWEST, -1)
        limit = next((x for x in limits if sum(min(x, w) for w in widths) <= LINE), NARROWEST)
        return [[self._broken(cell, limit) for cell in row] for row in rows]

    def _broken(self, cell: Inline, limit: int) -> str:
        if printed_width(cell) <= limit or " " not in TEXT.inline(cell):
            return self.inline(cell)
        ems = max(limit / 2, *_unbroken(cell))
        lines = r"\raggedright\lineskiplimit=3pt\lineskip=3pt"  # so that fractions do not touch
        return rf"\parbox[t]{{{min(ems, 500):.1f}em}}{{{lines}\relax {self.inline(cell)}\strut}}"


def _sides(table: Table) -> str:
    """Numbers are centred, unless that would put the signs in some column out of line."""
    columns = list(map(_numbers, zip_longest(*table.rows or [table.header], fillvalue="")))
    is_signed = any(min(column) < 0 <= max(column) for column in columns if column)
    return "".join(("r" if is_signed else "c") if column else "l" for column in columns)


def _numbers(column: Sequence[Inline]) -> list[int | Fraction]:
    """Those of a column, if it holds nothing else."""
    cells = [parts for cell in column if (parts := list(leaves(cell)))]
    numbers = [x[0] for x in cells if len(x) == 1 and isinstance(x[0], int | Fraction)]
    return numbers if len(numbers) == len(cells) else []


def _unbroken(content: Inline) -> Iterator[float]:
    """The width in ems of each piece of a cell within which no line can end."""
    match content:
        case str():
            yield from (1.05 * len(word) for word in content.split())  # a W is about an em
        case Formula() | Typeset():
            text = TEXT.inline(list(leaves(content)))
            is_whole = "_{" in text or "allowbreak" not in LATEX_MATHEMATICS.inline(content)
            yield from (0.6 * printed_width(x) for x in ([text] if is_whole else text.split(", ")))
        case Deferred(make):
            yield from _unbroken(make())
        case list():
            for part in content:
                yield from _unbroken(part)
        case _:
            yield 0.6 * len(TEXT.inline(content))


def _pages(rows: Sequence[Sequence[Inline]]) -> Iterator[Sequence[Sequence[Inline]]]:
    for start in range(0, len(rows) or 1, ROWS_TOGETHER):
        yield rows[start : start + ROWS_TOGETHER]


def _in_centre(box: str) -> str:
    """On the same page as the sentence that leads to it."""
    return f"\\par\\nopagebreak\\medskip{{\\centering{box}\\par}}\\medskip"


def _shrunk(box: str) -> str:
    """No wider than the line."""
    width = r"\ifdim\width>\linewidth\linewidth\else\width\fi"
    return f"\\resizebox{{{width}}}{{!}}{{% needs the package graphicx\n{box}}}"


def _displayed(latex: str, rows: Sequence[Sequence[Inline]]) -> str:
    is_wide = sum(_column_widths(rows)) > SURE_TO_FIT
    inside = _shrunk(f"${latex}$") if is_wide else latex
    return f"\\[ {inside} \\]"


def _latex_character(character: str) -> str:
    """pdfLaTeX knows accented Latin letters, but Greek ones and symbols only as mathematics."""
    parts = character if character in _SYMBOLS else unicodedata.normalize("NFD", character)
    letter, accents = parts[0], parts[1:]
    if letter not in _SYMBOLS or not set(accents) <= _ACCENTS.keys():
        return character
    formula = f"\\{_SYMBOLS[letter]}"
    for accent in accents:
        formula = f"\\{_ACCENTS[accent]}{{{formula}}}"
    return f"\\ensuremath{{{formula}}}"


def _column_widths(rows: Sequence[Sequence[Inline]]) -> list[int]:
    """In characters, with the space between the columns."""
    columns = zip_longest(*rows, fillvalue="")
    return [2 + max(map(printed_width, column)) for column in columns]


LATEX, LATEX_MATHEMATICS = Latex(), LatexMathematics()
