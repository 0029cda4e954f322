"""A layout written as SVG, whose labels stay text."""

from collections.abc import Iterable, Iterator
from html import escape

from exact.core.display import plain
from exact.textbook.figures.fonts import FONT_SIZE, POINT
from exact.textbook.figures.layout import Box, Layout
from exact.textbook.figures.scenes import (
    DASHES,
    RADIUS,
    STYLES,
    TINT,
    Dot,
    Paper,
    Patch,
    Shape,
    Stroke,
)

FAMILIES = "STIXGeneral, 'STIX Two Text', 'Times New Roman', 'Liberation Serif', Times, serif"
"""All have nearly the widths of the first, in which the labels were measured."""
HATCHES = "", "M-1 1L1 -1M0 6L6 0M5 7L7 5", "M-1 5L1 7M0 0L6 6M5 -1L7 1", "M2.5 3h1"


def document(layout: Layout) -> str:
    """The text of an SVG file, in points."""
    low, high = layout.corners()
    (left, top), size = _at(Paper(low.x, high.y)), _at(Paper(high.x - low.x, low.y - high.y))
    width, height = size
    opening = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}pt" height="{height}pt"'
        f' viewBox="{left} {top} {width} {height}" font-family="{FAMILIES}"'
        f' font-size="{FONT_SIZE}" stroke-linejoin="round">'
    )
    lines = [
        '<?xml version="1.0" encoding="utf-8"?>',
        opening,
        f'<rect x="{left}" y="{top}" width="{width}" height="{height}" fill="white"/>',
        *(_shape(layout, shape) for shape in layout.shapes),
        *(line for box in layout.boxes for line in _label(box)),
        "</svg>\n",
    ]
    return "\n".join(lines)


def _shape(layout: Layout, shape: Shape) -> str:
    ink, on_paper = layout.ink(shape), layout.scene.on_paper
    match shape:
        case Patch(places, 0):
            points = _points(map(on_paper, places))
            return f'<polygon points="{points}" fill="#{ink}" fill-opacity="{TINT}"/>'
        case Patch(places, style):
            points = _points(map(on_paper, places))
            name = f"hatch-{style}-{ink}"  # pictures on one web page share their names
            return (
                f'<pattern id="{name}" width="6" height="6" patternUnits="userSpaceOnUse">'
                f'<path d="{HATCHES[style % STYLES]}" stroke="#{ink}" stroke-width="0.5"/>'
                f'</pattern><polygon points="{points}" fill="url(#{name})"/>'
            )
        case Stroke(places, dash, width):
            pattern = f' stroke-dasharray="{" ".join(map(str, DASHES[dash]))}"' if dash else ""
            look = f'fill="none" stroke="#{ink}" stroke-width="{width}"{pattern}'
            return f'<polyline points="{_points(map(on_paper, places))}" {look}/>'
        case Dot(place, style, is_filled):
            x, y = on_paper(place)
            look = f'fill="#{ink if is_filled else "FFFFFF"}" stroke="#{ink}" stroke-width="0.7"'
            if style == 0:
                cx, cy = _at(Paper(x, y))
                return f'<circle cx="{cx}" cy="{cy}" r="{RADIUS}" {look}/>'
            corners = (Paper(x + dx * POINT, y + dy * POINT) for dx, dy in shape.corners())
            return f'<polygon points="{_points(corners)}" {look}/>'


def _label(box: Box) -> Iterator[str]:
    """A reader that speaks the page, or a search, finds the whole label in one piece."""
    whole = " ".join(plain(line.pieces) for line in box.lines)
    yield f'<g role="img" aria-label="{_text(whole)}">'
    for line, middle in box.placed_lines():
        for run in line.runs:
            x, y = _at(Paper(middle.x + run.x, middle.y + run.y))
            look = ' font-style="italic"' if run.is_italic else ""
            look += f' font-size="{FONT_SIZE * run.size:.1f}"' if run.size != 1 else ""
            yield f'<text x="{x}" y="{y}"{look}>{_text(run.text)}</text>'
        for rule in line.rules:
            x, y = _at(Paper(middle.x + rule.x, middle.y + rule.y))
            length = rule.width / POINT
            yield f'<path d="M{x} {y}h{length:.2f}" stroke="black" stroke-width="0.5"/>'
    yield "</g>"


def _text(text: str) -> str:
    """XML cannot hold these two characters in any form."""
    return escape(text).replace("\ufffe", r"\ufffe").replace("\uffff", r"\uffff")


def _at(place: Paper) -> tuple[str, str]:
    return f"{place.x / POINT:z.2f}", f"{-place.y / POINT:z.2f}"


def _points(places: Iterable[Paper]) -> str:
    return " ".join(",".join(_at(place)) for place in places)
