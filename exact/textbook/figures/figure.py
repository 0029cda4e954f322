"""The figure that users hold."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from exact.core.errors import unknown
from exact.core.immutable import Immutable
from exact.documents.disk import FileName, file_name, write_file
from exact.textbook.figures import svg, tikz
from exact.textbook.figures.layout import Layout
from exact.textbook.figures.scenes import Scene

if TYPE_CHECKING:
    import matplotlib.figure

SUFFIXES = ".svg", ".png", ".pdf", ".tex"


class Figure(Immutable):
    """What `plot` draws. It shows in Jupyter, and saves as SVG, PNG, PDF or TikZ.

    >>> from exact import CredalSet, Space, plot
    >>> figure = plot(CredalSet.from_vertices(Space(["a", "b", "c"]), [["1/2", "1/3", "1/6"]]))
    >>> figure.kind, r"(\\fpeval{1/3}, \\fpeval{1/6})" in figure.to_tikz()
    ('triangle', True)
    """

    def __init__(self, kind: str, scene: Scene, has_colour: bool = True) -> None:
        self.kind = kind
        self.scene = scene
        self.has_colour = has_colour

    @property
    def layout(self) -> Layout:
        """The scene, with a place for every label, in the symbols that are chosen now."""
        return Layout(self.scene, self.has_colour)

    def save(self, path: FileName) -> None:
        """Write the format that the suffix names; `.tex` is a document that holds the TikZ."""
        suffix = checked_suffix(path)
        if suffix in (".png", ".pdf"):
            from exact.textbook.figures.canvas import to_bytes

            write_file(path, to_bytes(self.layout, suffix[1:]))
        else:
            write_file(path, self.to_svg() if suffix == ".svg" else tikz.document(self.layout))

    def to_svg(self) -> str:
        """The text of an SVG file."""
        return svg.document(self.layout)

    def to_tikz(self) -> str:
        """The `tikzpicture` alone, after a comment that lists the packages that it needs."""
        return tikz.picture(self.layout)

    def to_matplotlib(self) -> matplotlib.figure.Figure:
        """A new Matplotlib figure, whose coordinates are centimetres."""
        from exact.textbook.figures.canvas import to_matplotlib

        return to_matplotlib(self.layout)

    def _repr_svg_(self) -> str:
        return self.to_svg()

    def __repr__(self) -> str:
        return f"Figure: {self.kind}"


def checked_suffix(path: FileName) -> str:
    """The suffix of a file's name, which must be that of a figure."""
    suffix = Path(file_name(path)).suffix.lower()
    if suffix not in SUFFIXES:
        raise unknown("figure format", suffix, SUFFIXES)
    return suffix
