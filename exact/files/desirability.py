"""Files that list desirable gambles and pairs, beside any assessments."""

from typing import Any

from exact.core.errors import InputError
from exact.files.model_file import ModelFile
from exact.files.values import read_table
from exact.language import parse, tree
from exact.previsions import DesirableGambles


class File(ModelFile):
    keys = "desirable", "assessments"

    def build(self) -> Any:
        accepted = self.read_each("desirable", "desirable gamble", self._accepted)
        return DesirableGambles(self.space, [*accepted, *self.assessments])

    def _accepted(self, data: Any) -> Any:
        """A gamble, or `{ gamble = X, margin = B }` for all the X + εB."""
        if isinstance(data, str) and isinstance(parse(data), tree.Comparison):
            raise InputError(
                "a comparison is an event, which is desirable anyway: give the gamble alone,"
                " or put E(f) >= 0 under 'assessments'"
            )
        if not isinstance(data, dict) or not isinstance(data.get("gamble"), str | list | dict):
            return self.space.gamble(self.listed_gamble(data))
        read_table(data, ("gamble", "margin"))
        return self.space.gamble(self.gamble(data["gamble"])), self.event(data.get("margin", []))
