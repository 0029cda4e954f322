"""A layout written as TikZ, with its exact coordinates."""

import re
from collections.abc import Iterator
from fractions import Fraction

from exact.core.display import Formula, plain
from exact.core.latex import LATEX, LATEX_PREAMBLE
from exact.textbook.figures.layout import Layout
from exact.textbook.figures.lettering import Line
from exact.textbook.figures.scenes import (
    DASHES,
    RADIUS,
    STYLES,
    TINT,
    Dot,
    Paper,
    Patch,
    Place,
    Shape,
    Stroke,
)
from polyhedra.numbers import spell

PACKAGES = "\\usepackage{tikz,xfp}\n\\usetikzlibrary{patterns}\n"
HATCHES = "", "north east lines", "north west lines", "dots"
FONT = r"\fontsize{9}{11}\selectfont"
"""TeX's letters are wider than those that the labels were measured in, so they are set smaller."""


def picture(layout: Layout) -> str:
    """The `tikzpicture`, after a comment that lists what its document must load."""
    needs = (f"%   {line}" for line in (LATEX_PREAMBLE + PACKAGES).splitlines())
    return "\n".join(["% This picture needs in the preamble:", *needs, *_lines(layout)])


def document(layout: Layout) -> str:
    """A document of its own, on a page that just holds the picture."""
    low, high = layout.corners()
    size = f"paperwidth={high.x - low.x + 0.4:.2f}cm,paperheight={high.y - low.y + 0.6:.2f}cm"
    return (
        f"\\documentclass{{article}}\n\\usepackage[{size},margin=0.1cm]{{geometry}}\n"
        f"{LATEX_PREAMBLE}{PACKAGES}\\pagestyle{{empty}}\n\\begin{{document}}\n\\noindent\n"
        f"{picture(layout)}\n\\end{{document}}\n"
    )


def _lines(layout: Layout) -> Iterator[str]:
    axes = [f"{name}={{{_place(axis)}}}" for name, axis in zip("xyz", layout.scene.axes)]
    options = [*axes, f"font={FONT}", "line join=round", "inner sep=0"]
    yield rf"\begin{{tikzpicture}}[{', '.join(options)}]"
    for ink in sorted(set(map(layout.ink, layout.shapes))):
        yield rf"\definecolor{{ink{ink}}}{{HTML}}{{{ink}}}"
    yield r"\useasboundingbox {} rectangle {};".format(*map(_place, layout.corners()))
    yield from (_shape(shape, f"ink{layout.ink(shape)}") for shape in layout.shapes)
    for box in layout.boxes:
        yield from (_node(line, middle) for line, middle in box.placed_lines())
    yield r"\end{tikzpicture}"


def _node(line: Line, middle: Paper) -> str:
    """A tuple of numbers is repeated in a comment, by which an editor can find it."""
    text = plain(line.pieces)
    comment = f" % {text}" if re.fullmatch(r"\([-\d/, ]+\)", text) else ""
    is_text = all(isinstance(piece, str) for piece in line.pieces)
    content = LATEX.inline(line.pieces if is_text else Formula(line.pieces))
    return rf"\node[anchor=mid] at {_place(middle)} {{{content}}};{comment}"


def _shape(shape: Shape, ink: str) -> str:
    match shape:
        case Patch(places, style):
            look = f"pattern={HATCHES[style % STYLES]}, pattern color={ink}"
            look = look if style else f"fill={ink}!{round(100 * TINT)}"
            return rf"\path[{look}] {' -- '.join(map(_place, places))} -- cycle;"
        case Stroke(places, dash, width):
            steps = (f"{'off' if k % 2 else 'on'} {x}pt" for k, x in enumerate(DASHES[dash]))
            pattern = f", dash pattern={' '.join(steps)}" if dash else ""
            path = " -- ".join(map(_place, places))
            return rf"\draw[{ink}, line width={width}pt{pattern}] {path};"
        case Dot(place, style, is_filled):
            corners = (f"+({x:z.2f}pt, {y:z.2f}pt)" for x, y in shape.corners())
            path = f"{' -- '.join(corners)} -- cycle" if style else f"circle ({RADIUS}pt)"
            look = f"{ink}, line width=0.7pt, fill={ink if is_filled else 'white'}"
            return rf"\draw[{look}] {_place(place)} {path};"


def _place(place: Place) -> str:
    if isinstance(place, Paper):
        return f"({place.x:.3f}cm, {place.y:.3f}cm)"
    return f"({', '.join(map(_coordinate, place))})"


def _coordinate(number: Fraction | int) -> str:
    # TikZ's own arithmetic overflows at 16,384.
    return spell(number) if number.denominator == 1 else rf"\fpeval{{{spell(number)}}}"
