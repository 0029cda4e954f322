"""A line of LaTeX set as runs of text and rules, for the formats that have no TeX.

It knows what labels and users' symbols are made of: signs, scripts, fractions, alphabets and
accents. Users' text is never parsed: it stays one upright run. Lengths are in centimetres.
"""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from exact.core.display import Math
from exact.core.symbols import expanded
from exact.textbook.figures.fonts import EM, width_of

SMALL, AXIS = 0.75, 0.26 * EM
"""The size of scripts and fractions, and the height of a fraction's rule."""
RISES = {"^": 0.38 * EM, "_": -0.18 * EM}
RULES = {r"\overline": 0.8 * EM, r"\bar": 0.8 * EM, r"\underline": -0.13 * EM}
ACCENTS = {r"\hat": "ˆ", r"\widehat": "ˆ", r"\tilde": "˜", r"\widetilde": "˜", r"\dot": "˙"}
FRACTIONS = r"\frac", r"\tfrac", r"\dfrac"
SPACES = {r"\,": 0.17, r"\:": 0.22, r"\;": 0.28, "\\ ": 0.25, r"\!": -0.17, r"\quad": 1}  # in ems
SIGNS = {"-": "−", "*": "∗", "'": "′", r"\lbrace": "{", r"\rbrace": "}", r"\{": "{", r"\}": "}"}
SIGNS |= {r"\geq": "≥", r"\leq": "≤", r"\mid": "|", r"\cdot": "·", r"\dots": "…"}
RELATIONS, OPERATIONS, OPENINGS = set("=<>≥≤≠≈∈|"), set("+−·×∩∪∖"), set("([{,")
ALPHABETS = {r"\mathbb": "DOUBLE-STRUCK", r"\mathcal": "SCRIPT", r"\mathscr": "SCRIPT"}
ALPHABETS |= {r"\mathfrak": "FRAKTUR", r"\mathsf": "SANS-SERIF", r"\mathbf": "BOLD"}
ALPHABETS |= {r"\boldsymbol": "BOLD ITALIC", r"\mathrm": "", r"\mathtt": "MONOSPACE"}
"""By their names in Unicode."""
UNSEEN = re.compile(
    r"\\(left|right|[bB]igg?[lrm]?|allowbreak|mbox|itshape|ensuremath|math\w+|\w+style)"
)
"""Commands that change at most a size or a font."""
TOKEN = re.compile(r"\\(?:text\w*|operatorname|mathrm)\{([^{}\\]*)\}|\\[A-Za-z]+|\\.|\d[\d.]*|\S")


class Run(NamedTuple):
    """Text from a point on its baseline."""

    text: str
    x: float
    y: float
    size: float = 1  # as a share of the font size
    is_italic: bool = False


class Rule(NamedTuple):
    """A level line, such as that of a fraction."""

    x: float
    y: float
    width: float


class Token(NamedTuple):
    """A command or character of LaTeX, or else text that stands for itself."""

    command: str
    text: str = ""


@dataclass
class Row:
    """Type from left to right, measured from the left end of its baseline."""

    runs: list[Run] = field(default_factory=list)
    rules: list[Rule] = field(default_factory=list)
    width: float = 0

    def put(self, other: Row, x: float, y: float = 0, size: float = 1) -> None:
        """Add another row at a place and a size."""
        self.runs += [
            Run(run.text, x + size * run.x, y + size * run.y, size * run.size, run.is_italic)
            for run in other.runs
        ]
        self.rules += [Rule(x + size * a, y + size * b, size * c) for a, b, c in other.rules]
        self.width = max(self.width, x + size * other.width)


def typeset(pieces: Iterable[str | Math]) -> Row:
    """Text and formulas in a row. A group of TeX's may span several pieces."""
    return _row(_tokens(pieces))


def _tokens(pieces: Iterable[str | Math]) -> Iterator[Token]:
    for piece in pieces:
        if isinstance(piece, Math):
            for found in TOKEN.finditer(expanded(piece.latex)):
                if found[1] is not None:
                    yield Token("", found[1])
                elif found[0] in ALPHABETS or not UNSEEN.fullmatch(found[0]):
                    yield Token(found[0])
        elif piece.strip(" "):  # as in TeX, a mere space is left to the signs
            yield Token("", piece)


def _row(tokens: Iterator[Token], alphabet: str | None = None) -> Row:
    """Up to the end of the group."""
    row, last, base_end = Row(), "(", 0.0
    for token in tokens:
        if token.command == "}":
            break
        if token.command in RISES:
            row.put(_argument(tokens, alphabet), base_end, RISES[token.command], SMALL)
            continue
        atom = _atom(token, tokens, alphabet)
        sign = atom.runs[0].text if len(atom.runs) == 1 and token.command else ""
        is_binary = sign in OPERATIONS and last not in RELATIONS | OPERATIONS | OPENINGS
        space = 0.25 * EM if sign in RELATIONS or is_binary else 0
        row.put(atom, row.width + (space if row.runs else 0))
        row.width += (0.2 * EM if sign == "," else space) + SPACES.get(token.command, 0) * EM
        last, base_end = sign, row.width
    return row


def _argument(tokens: Iterator[Token], alphabet: str | None) -> Row:
    return _atom(next(tokens, Token("")), tokens, alphabet)


def _atom(token: Token, tokens: Iterator[Token], alphabet: str | None) -> Row:
    """What a token sets, with its arguments."""
    command = token.command
    if not command or command in SPACES:
        return _text(token.text)
    if command == "{":
        return _row(tokens, alphabet)
    if command in ALPHABETS:
        return _argument(tokens, ALPHABETS[command])
    if command in FRACTIONS:
        return _fraction(_argument(tokens, alphabet), _argument(tokens, alphabet))
    if command in RULES or command in ACCENTS:
        return _accented(_argument(tokens, alphabet), command)
    text = _spelling(command)
    if alphabet is not None:
        return _text("".join(_in_alphabet(character, alphabet) for character in text))
    is_variable = len(text) == 1 and text.isalpha() and (text.isascii() or text.islower())
    return _text(text, is_italic=is_variable)


def _text(text: str, is_italic: bool = False) -> Row:
    """Viewers of SVG drop the spaces around a run, so those only move it."""
    indent = width_of(text.removesuffix(text.lstrip()))
    runs = [Run(text.strip(), indent, 0, 1, is_italic)] if text.strip() else []
    return Row(runs, [], width_of(text, is_italic) + (0.04 * EM if is_italic else 0))


def _fraction(top: Row, bottom: Row) -> Row:
    width, margin = SMALL * max(top.width, bottom.width) + 0.08 * EM, 0.1 * EM
    row = Row([], [Rule(margin, AXIS, width)], width + 2 * margin)
    depth = -SMALL * min((run.y - _descent(run) for run in top.runs), default=0)
    height = SMALL * max((run.y for run in bottom.runs), default=0)
    for part, y in (top, AXIS + 0.13 * EM + depth), (bottom, AXIS - 0.64 * EM - height / 2):
        row.put(part, (row.width - SMALL * part.width) / 2, y, SMALL)
    return row


def _descent(run: Run) -> float:
    return 0.16 * EM * run.size if set(run.text) & set("fgjpqy()") else 0


def _accented(row: Row, command: str) -> Row:
    if command in RULES:
        row.rules.append(Rule(0, RULES[command], row.width))
    else:
        accent = _text(ACCENTS[command])
        row.put(accent, (row.width - accent.width) / 2 + 0.08 * EM, 0.22 * EM)
    return row


def _spelling(command: str) -> str:
    r"""The character of a command; or its name, which is how TeX sets \Pr and \max."""
    if command in SIGNS or not command.startswith("\\"):
        return SIGNS.get(command, command)
    from matplotlib.mathtext import get_unicode_index

    try:
        return chr(get_unicode_index(command))
    except ValueError:
        return command[1:]


def _in_alphabet(character: str, alphabet: str) -> str:
    """Unicode had a few of these letters first, and keeps them under shorter names."""
    name = unicodedata.name(character, "").removeprefix("LATIN ").replace(" LETTER", "")
    for prefix in "MATHEMATICAL ", "":
        with suppress(KeyError):
            return unicodedata.lookup(f"{prefix}{alphabet} {name}")
    return character
