"""Labels broken into lines. TikZ hands those to TeX, and the other formats draw their runs."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from math import isqrt
from typing import TypeAlias

from exact.core.display import Inline, Math, plain
from exact.core.mathematics import latex_number
from exact.core.rendering import leaves
from exact.textbook.figures.fonts import EM
from exact.textbook.figures.typesetting import Row, typeset

LINE_HEIGHT, FRACTION_HEIGHT = 1.2 * EM, 1.55 * EM
BASELINE = -0.27 * EM  # from the middle of a line
FORMULA_WIDTH, SHORTEST_LINE = 48, 6  # in characters: a formula breaks later than words do

Piece: TypeAlias = str | Math


class Line:
    """One line of a label. Its runs and rules are measured from its middle."""

    def __init__(self, pieces: Sequence[Piece]) -> None:
        row, centred = typeset(pieces), Row()
        centred.put(row, -row.width / 2, BASELINE)
        self.pieces, self.runs, self.rules = pieces, centred.runs, centred.rules
        self.width = row.width
        reach = (abs(run.y + 0.3 * EM * run.size) + 0.42 * EM * run.size for run in self.runs)
        self.height = max(LINE_HEIGHT, 2 * max(reach, default=0))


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
    if len(rows) > 1 and sum(map(_length, rows[-1])) < SHORTEST_LINE:
        rows[-2:] = [rows[-2] + rows[-1]]
    return [Line(_tidied(row)) for row in rows]


def _piece(leaf: Inline) -> Piece:
    if isinstance(leaf, int | Fraction):
        return Math(plain(leaf), latex_number(leaf))
    return leaf if isinstance(leaf, Math) else plain(leaf)  # which escapes control characters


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
