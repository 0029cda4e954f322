"""Labels set as mathematics: italic letters, stacked fractions and raised exponents.

A label is broken into lines of pieces. TikZ hands those to TeX. For the other formats they become
runs of text and fraction bars, at places that are measured in the STIX font. Users' text is never
parsed: it stays one upright run.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cache
from math import isqrt
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from exact.core.display import Inline, Math, plain
from exact.core.mathematics import latex_number
from exact.core.rendering import leaves

if TYPE_CHECKING:
    from matplotlib.ft2font import FT2Font

FONTS = "STIXGeneral", "DejaVu Sans"
"""Both come with Matplotlib. The second is for characters that the first lacks."""
FONT_SIZE, POINT = 10.5, 2.54 / 72
EM = FONT_SIZE * POINT
SMALL, LINE_HEIGHT, FRACTION_HEIGHT = 0.75, 1.2 * EM, 1.55 * EM
BASELINE, AXIS = -0.27 * EM, 0.26 * EM
"""The baseline lies so far from the middle of a line, and a fraction's bar so far above that."""
SUPERSCRIPT, SUBSCRIPT = 0.38 * EM, -0.18 * EM
FORMULA_WIDTH = 48  # in characters: a formula breaks later than words do

SIGNS = {">=": "≥", "<=": "≤", "==": "=", "!=": "≠", "**": "^", "*": "·", "-": "−"}
TOKEN = re.compile(
    r"(?P<top>\d+)/(?P<bottom>\d+)|\^(?P<above>−?\w+)|_(?P<below>\w+)"
    r"|(?P<word>[^\W\d_]+)|(?P<other>\d+|.)"
)

Piece: TypeAlias = str | Math


class Run(NamedTuple):
    """Text from a point on its baseline, which is in centimetres from the middle of its line."""

    text: str
    x: float
    y: float
    size: float = 1  # as a share of the font size
    is_italic: bool = False


class Bar(NamedTuple):
    """That of a fraction."""

    x: float
    y: float
    width: float


class Line:
    """One line of a label."""

    def __init__(self, pieces: Sequence[Piece]) -> None:
        self.pieces = pieces
        self.runs: list[Run] = []
        self.bars: list[Bar] = []
        self.width = 0.0
        self._is_lowered = False  # within the subscript of an indicator
        for piece in pieces:
            if isinstance(piece, str):
                self._add_text(piece)
            elif piece.latex:
                self._is_lowered &= not piece.latex.startswith("}")
                self._add_formula(_spelling(piece))
                self._is_lowered |= piece.latex.endswith("_{")
        self.height = FRACTION_HEIGHT if self.bars else LINE_HEIGHT
        self.runs = [run._replace(x=run.x - self.width / 2) for run in self.runs]
        self.bars = [bar._replace(x=bar.x - self.width / 2) for bar in self.bars]

    def _add_formula(self, text: str) -> None:
        for token in TOKEN.finditer(text):
            if token["top"]:
                self._add_fraction(token["top"], token["bottom"])
            elif token["above"] or token["below"]:
                script = token["above"] or token["below"]
                rise = SUPERSCRIPT if token["above"] else SUBSCRIPT
                self._add_text(script, rise, SMALL, _is_variable(script))
            else:
                self._add_text(token[0], is_italic=_is_variable(token[0]))

    def _add_text(
        self, text: str, rise: float = 0, size: float = 1, is_italic: bool = False
    ) -> None:
        """Viewers of SVG drop the spaces around a run, so those only move it."""
        if self._is_lowered:
            rise, size = rise + SUBSCRIPT, size * SMALL
        indent = _width(text[: len(text) - len(text.lstrip())])
        if text.strip():
            start = self.width + indent
            self.runs.append(Run(text.strip(), start, BASELINE + rise, size, is_italic))
        self.width += size * _width(text, is_italic) + (0.04 * EM if is_italic else 0)

    def _add_fraction(self, top: str, bottom: str) -> None:
        width, margin = SMALL * max(_width(top), _width(bottom)) + 0.08 * EM, 0.1 * EM
        middle, axis = self.width + margin + width / 2, BASELINE + AXIS
        for text, y in (top, axis + 0.13 * EM), (bottom, axis - 0.64 * EM):
            self.runs.append(Run(text, middle - SMALL * _width(text) / 2, y, SMALL))
        self.bars.append(Bar(self.width + margin, axis, width))
        self.width += width + 2 * margin


def lines(content: Inline, width: int) -> list[Line]:
    """A label in lines of about so many characters; a very long one gets longer lines."""
    pieces = list(map(_piece, leaves(content)))
    if any(isinstance(piece, Math) for piece in pieces):
        width = max(width, FORMULA_WIDTH)
    width = max(width, isqrt(4 * sum(map(_length, pieces))))
    rows: list[list[Piece]] = [[]]
    for word in _words(pieces, width):
        if rows[-1] and sum(map(_length, [*rows[-1], *word])) > width + 1:
            rows.append([])
        rows[-1] += word
    return [Line(_tidied(row)) for row in rows]


def has_glyph(character: str) -> bool:
    """Whether one of our fonts can draw the character."""
    return any(_font(family, False).get_char_index(ord(character)) for family in FONTS)


def _piece(leaf: Inline) -> Piece:
    if isinstance(leaf, int | Fraction):
        return Math(plain(leaf), latex_number(leaf))
    return leaf if isinstance(leaf, Math) else plain(leaf)  # which escapes control characters


def _spelling(formula: Math) -> str:
    """Its plain text, with the signs and subscripts of print."""
    text = formula.text.removesuffix("_")
    for sign, symbol in SIGNS.items():
        text = text.replace(sign, symbol)
    if re.search(r"\\in\b", formula.latex):
        text = text.replace("in", "∈")
    return re.sub(r"^([A-Za-z])(\d+)$", r"\1_\2", text)


def _words(pieces: Sequence[Piece], longest: int) -> Iterator[list[Piece]]:
    """The stretches between which a line may break, each with the space after it.

    It may break in users' text and after a comma or a sign, but not within one of TeX's groups.
    """
    word: list[Piece] = []
    depth = 0
    for piece in pieces:
        if isinstance(piece, Math):
            depth += piece.latex.count("{") - piece.latex.count("}")
        if isinstance(piece, Math) or depth:
            word.append(piece)
            if not depth and plain(piece).endswith((", ", " + ", " - ")):
                yield word
                word = []
            continue
        for text in re.findall(rf"[^ ]{{1,{longest}}} ?| ", piece):
            word.append(text)
            if text.endswith(" ") or len(text) == longest:
                yield word
                word = []
    if word:
        yield word


def _tidied(row: Sequence[Piece]) -> list[Piece]:
    """Neighbouring texts as one, and no space at the end."""
    pieces: list[Piece] = []
    for piece in row:
        last = pieces[-1] if pieces else None
        if isinstance(piece, str) and isinstance(last, str):
            pieces[-1] = last + piece
        else:
            pieces.append(piece)
    if pieces and isinstance(last := pieces[-1], str):
        pieces[-1] = last.rstrip()
    return pieces


def _length(piece: Piece) -> int:
    """In characters, of which a stacked fraction takes about half."""
    if isinstance(piece, str):
        return len(piece)
    return len(re.sub(r"\d+/(?=\d)", "", piece.text))


def _is_variable(text: str) -> bool:
    """A single letter is italic, unless it is a Greek capital."""
    return len(text) == 1 and text.isalpha() and (text.isascii() or text.islower())


def _width(text: str, is_italic: bool = False) -> float:
    return EM * sum(_advance(character, is_italic) for character in text)


@cache
def _advance(character: str, is_italic: bool) -> float:
    """In ems. For a character that our fonts lack, a viewer's own is taken to be one em wide."""
    for family in FONTS:
        font = _font(family, is_italic)
        if font.get_char_index(ord(character)):
            font.set_size(100, 72)
            return float(font.load_char(ord(character)).linearHoriAdvance) / 2**16 / 100
    return 1


@cache
def _font(family: str, is_italic: bool) -> FT2Font:
    from matplotlib.ft2font import FT2Font

    return FT2Font(_font_file(family, is_italic))


def _font_file(family: str, is_italic: bool) -> str:
    """Matplotlib's own copy of a font, so that no installed font or setting changes a figure."""
    from matplotlib import get_data_path

    name = f"{family}Italic" if is_italic and family == FONTS[0] else family.replace(" ", "")
    return f"{get_data_path()}/fonts/ttf/{name}.ttf"
