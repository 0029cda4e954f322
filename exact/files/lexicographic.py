"""Files that list the vectors of a maximal set of desirable gambles."""

from typing import Any

from exact.files.model_file import ModelFile
from exact.previsions import Lexicographic


class File(ModelFile):
    keys = ("lexicographic",)

    def build(self) -> Any:
        return Lexicographic(
            self.space, self.read_each("lexicographic", "vector", self.listed_gamble)
        )
