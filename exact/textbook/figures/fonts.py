"""The fonts in which labels are measured, and drawn in PNG and PDF."""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from matplotlib.ft2font import FT2Font

FONTS = "STIXGeneral", "DejaVu Sans"
"""Both come with Matplotlib. The second is for characters that the first lacks."""
FONT_SIZE, POINT = 10.5, 2.54 / 72
EM = FONT_SIZE * POINT


def has_glyph(character: str) -> bool:
    """Whether one of our fonts can draw the character."""
    return any(_font(family, False).get_char_index(ord(character)) for family in FONTS)


def width_of(text: str, is_italic: bool = False) -> float:
    """In centimetres."""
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
    """Matplotlib's own copy, so that no installed font or setting changes a figure."""
    from matplotlib import get_data_path
    from matplotlib.ft2font import FT2Font

    name = f"{family}Italic" if is_italic and family == FONTS[0] else family.replace(" ", "")
    return FT2Font(f"{get_data_path()}/fonts/ttf/{name}.ttf")
