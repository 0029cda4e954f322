"""Files that list mass functions, and stand for their convex hull."""

from typing import Any

from exact.files.model_file import ModelFile
from exact.previsions import CredalSet


class File(ModelFile):
    keys = ("vertices",)

    def build(self) -> Any:
        points = self.read_each(
            "vertices", "vertex", lambda x: self.space.mass_function(self.listed_gamble(x))
        )
        return CredalSet.from_vertices(self.space, points)
