"""How a claim's model and question are put on a worksheet."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any

from exact.core.assessments import Bound, query_data
from exact.core.display import Block
from exact.textbook.solutions.bounds import Goal
from exact.textbook.solutions.worksheet import Worksheet


class Setting:
    """A model given by assessments on its own outcomes."""

    bounds: Sequence[Bound]

    def __init__(self, claim: Mapping[str, Any]) -> None:
        self.bounds = claim["assessments"]
        self.sheet = Worksheet.of(claim)

    def introduction(self) -> Iterator[Block]:
        return self.sheet.introduction()

    def goal(self, claim: Mapping[str, Any], sign: int, value: Fraction) -> Goal:
        return Goal.of(claim, sign, value)

    def goal_of(self, bound: Bound) -> Goal:
        return self.goal(query_data(bound.gamble, bound.given), bound.sign, bound.price)
