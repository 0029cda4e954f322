"""A layout drawn with Matplotlib, for PNG and PDF."""

from io import BytesIO

import matplotlib.style
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from exact.core.errors import InputError
from exact.textbook.figures.fonts import FONT_SIZE, FONTS, POINT, has_glyph
from exact.textbook.figures.layout import Box, Layout
from exact.textbook.figures.scenes import DASHES, STYLES, TINT, Dot, Patch, Shape, Stroke

HATCHES = "", "////", "\\\\\\\\", "...."
TIMELESS = {"pdf": {"CreationDate": None}, "png": {}}
SETTINGS: list[str | dict[str, object]] = [
    "default",
    {"pdf.fonttype": 42, "lines.scale_dashes": False, "hatch.linewidth": 0.5},
    {"font.family": list(FONTS), "text.parse_math": False, "text.hinting": "no_hinting"},
]
"""Matplotlib's own defaults, whatever the user has set, and then ours. Type 42 is TrueType:
publishers refuse the Type 3 fonts that are the default."""


def to_matplotlib(layout: Layout) -> Figure:
    """A new figure, whose coordinates are centimetres."""
    low, high = layout.corners()
    with matplotlib.style.context(SETTINGS):
        size = (high.x - low.x) / 2.54, (high.y - low.y) / 2.54
        figure = Figure(figsize=size, facecolor="white")
        axes = figure.add_axes((0, 0, 1, 1), xlim=(low.x, high.x), ylim=(low.y, high.y))
        axes.set_axis_off()
        for depth, shape in enumerate(layout.shapes):
            _draw(axes, layout, shape, depth)
        for box in layout.boxes:
            _write(axes, box, len(layout.shapes))
    return figure


def to_bytes(layout: Layout, kind: str) -> bytes:
    """A PNG or PDF file, the same each time."""
    runs = (run for box in layout.boxes for line in box.lines for run in line.runs)
    for character in "".join(run.text for run in runs):
        if not has_glyph(character):
            raise InputError(
                f"the fonts of PNG and PDF figures have no {character!r}: save this one as SVG"
            )
    buffer = BytesIO()
    with matplotlib.style.context(SETTINGS):
        to_matplotlib(layout).savefig(buffer, format=kind, dpi=200, metadata=TIMELESS[kind])
    return buffer.getvalue()


def _draw(axes: Axes, layout: Layout, shape: Shape, depth: int) -> None:
    ink, on_paper = f"#{layout.ink(shape)}", layout.scene.on_paper
    match shape:
        case Patch(places, style):
            xs, ys = zip(*map(on_paper, places))
            face = "none" if style else (ink, TINT)
            axes.fill(xs, ys, fc=face, ec=ink, lw=0, hatch=HATCHES[style % STYLES], zorder=depth)
        case Stroke(places, dash, width):
            xs, ys = zip(*map(on_paper, places))
            pattern = (0, DASHES[dash]) if dash else "-"
            axes.plot(xs, ys, ls=pattern, lw=width, color=ink, solid_capstyle="butt", zorder=depth)
        case Dot(place, style, is_filled):
            x, y = on_paper(place)
            xs, ys = zip(*((x + dx * POINT, y + dy * POINT) for dx, dy in shape.corners()))
            axes.fill(xs, ys, fc=ink if is_filled else "white", ec=ink, lw=0.7, zorder=depth)


def _write(axes: Axes, box: Box, depth: int) -> None:
    for line, (x, y) in box.placed_lines():
        for run in line.runs:
            style = "italic" if run.is_italic else "normal"
            size = FONT_SIZE * run.size
            axes.text(x + run.x, y + run.y, run.text, size=size, style=style, zorder=depth)
        for rule in line.rules:
            ends = x + rule.x, x + rule.x + rule.width
            axes.hlines(y + rule.y, *ends, color="black", linewidth=0.5, zorder=depth)
