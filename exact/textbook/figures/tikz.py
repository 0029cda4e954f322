"""A layout written as TikZ, with its exact coordinates."""

from collections.abc import Iterator
from fractions import Fraction

from exact.core.rendering import LATEX, LATEX_PREAMBLE
from exact.textbook.figures.layout import FONT_SIZE, Layout
from exact.textbook.figures.scenes import STYLES, Dot, Paper, Patch, Place, Shape, Stroke
from polyhedra.numbers import spell

PREAMBLE = LATEX_PREAMBLE + "\\usepackage{tikz,xfp}\n\\usetikzlibrary{patterns,plotmarks}\n"
DASHES = "solid", "dashed", "dotted", "dashdotted"
MARKERS = "*", "square*", "triangle*", "diamond*", "pentagon*", "star", "x", "+"
FILLS = "fill=black!15", "pattern=north east lines", "pattern=north west lines", "pattern=dots"


def picture(layout: Layout) -> str:
    """The `tikzpicture`, for a document with `PREAMBLE`."""
    return "\n".join(_lines(layout))


def document(layout: Layout) -> str:
    """A document of its own, on a page that just holds the picture."""
    low, high = layout.corners()
    size = f"paperwidth={high.x - low.x + 0.4:.2f}cm,paperheight={high.y - low.y + 0.6:.2f}cm"
    return (
        f"\\documentclass{{article}}\n\\usepackage[{size},margin=0.1cm]{{geometry}}\n{PREAMBLE}"
        f"\\pagestyle{{empty}}\n\\begin{{document}}\n\\noindent\n{picture(layout)}\n\\end{{document}}\n"
    )


def _lines(layout: Layout) -> Iterator[str]:
    axes = ", ".join(f"{name}={{{_place(axis)}}}" for name, axis in zip("xyz", layout.scene.axes))
    font = rf"font=\fontsize{{{FONT_SIZE}}}{{{FONT_SIZE + 2}}}\selectfont"
    yield rf"\begin{{tikzpicture}}[{axes}, {font}, pattern color=black!45, line join=round]"
    yield r"\useasboundingbox {} rectangle {};".format(*map(_place, layout.corners()))
    yield from map(_shape, layout.shapes)
    for box in layout.boxes:
        text = r"\\".join(map(LATEX.inline, box.lines))
        look = "align=center, inner sep=0, fill=white, fill opacity=0.8, text opacity=1"
        yield rf"\node[{look}] at {_place(Paper(box.x, box.y))} {{{text}}};"
    yield r"\end{tikzpicture}"


def _shape(shape: Shape) -> str:
    style = shape.style % STYLES
    match shape:
        case Patch(places):
            return rf"\path[{FILLS[style]}] {' -- '.join(map(_place, places))} -- cycle;"
        case Stroke(places, _, width, grey):
            look = f"{DASHES[style]}, line width={width}pt, black!{100 - round(100 * grey)}"
            return rf"\draw[{look}] {' -- '.join(map(_place, places))};"
        case Dot(place, _, is_filled):
            face = "black" if is_filled else "white"
            look = f"mark={MARKERS[shape.style]}, mark size=1.8pt, fill={face}"
            return rf"\path[{look}] plot coordinates {{{_place(place)}}};"


def _place(place: Place) -> str:
    if isinstance(place, Paper):
        return f"({place.x:.3f}cm, {place.y:.3f}cm)"
    return f"({', '.join(map(_coordinate, place))})"


def _coordinate(number: Fraction | int) -> str:
    # TikZ's own arithmetic overflows at 16,384.
    return spell(number) if number.denominator == 1 else rf"\fpeval{{{spell(number)}}}"
