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
from exact.core.rendering import TEXT, leaves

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
        body = " \\\\[0.6ex]\n".join(lines)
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
        columns = zip_longest(*table.rows or [table.header], fillvalue="")
        sides = "".join(map(_side, columns))
        header, *rows = (" & ".join(x) + r" \\" for x in self.cells([table.header, *table.rows]))
        if table.totals:
            rows.insert(-table.totals, RULE)
        lines = [HEAVY_RULE, *([header, RULE] if table.header else []), *rows, HEAVY_RULE]
        tabular = "\n".join([rf"\begin{{tabular}}{{{sides}}}", *lines, r"\end{tabular}"])
        if sum(_column_widths([table.header, *table.rows])) > SURE_TO_FIT:
            tabular = _shrunk(tabular)
        return _in_centre(f"\\renewcommand{{\\arraystretch}}{{1.4}}\n{tabular}")

    def inline(self, content: Inline) -> str:
        return re.sub(r"\\\)( ?)\\\(", " ", super().inline(content))

    def literal(self, text: str) -> str:
        escaped = text.translate(self.escapes).replace(",,", ",{},")
        return re.sub(r"[^\x00-\x7f]", lambda character: _latex_character(character[0]), escaped)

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
        limits = range(max(widths, default=0), NARROWEST, -1)
        limit = next((x for x in limits if sum(min(x, w) for w in widths) <= LINE), NARROWEST)
        return [[self._broken(cell, limit) for cell in row] for row in rows]

    def _broken(self, cell: Inline, limit: int) -> str:
        text = TEXT.inline(cell)
        if len(text) <= limit or " " not in text:
            return self.inline(cell)
        ems = max(limit / 2, *_unbroken(cell))
        return rf"\parbox[t]{{{min(ems, 500):.1f}em}}{{\raggedright {self.inline(cell)}\strut}}"


def _side(column: Sequence[Inline]) -> str:
    """Numbers are centred, unless that would put their signs out of line."""
    numbers = [cell for cell in column if isinstance(cell, int | Fraction)]
    if not numbers or len(numbers) + column.count("") < len(column):
        return "l"
    return "r" if min(numbers) < 0 <= max(numbers) else "c"


def _unbroken(content: Inline) -> Iterator[float]:
    """The width in ems of each piece of a cell within which no line can end."""
    match content:
        case str():
            yield from (1.05 * len(word) for word in content.split())  # a W is about an em
        case Formula() | Typeset():
            text = TEXT.inline(list(leaves(content)))
            has_subscript = "_{" in text
            yield from (0.6 * len(x) for x in ([text] if has_subscript else text.split(", ")))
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
    return f"\\begin{{center}}{box}\n\\end{{center}}"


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
    return [2 + max(len(TEXT.inline(cell)) for cell in column) for column in columns]


LATEX, LATEX_MATHEMATICS = Latex(), LatexMathematics()
