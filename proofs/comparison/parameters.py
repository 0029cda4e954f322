"""The values of a parameter at which a family may be the model of a claim.

These are guesses, each of which is then compared in full. They are right if some numbers of the
model are affine in the one parameter.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import islice
from typing import TYPE_CHECKING, cast

from exact.core.gambles import Symbolic
from proofs.checker.arithmetic import Number, number
from proofs.comparison.answers import Answers
from proofs.comparison.meaning import SETS, Data, as_vector, fields_of, is_number, model_in
from proofs.comparison.order import MOST_REORDERED, in_order_of

if TYPE_CHECKING:
    from exact.parametric import ParametricPrevision

MOST_CONSULTED, MOST_GUESSES = 30, 5

Place = tuple[object, ...]


class Family:
    """A model with one parameter, which lies between two numbers."""

    def __init__(self, at: Callable[[Fraction], object], low: Fraction, high: Fraction) -> None:
        self._at, self.low, self.high = at, low, high
        self._answers: dict[Fraction, Answers] = {}

    @staticmethod
    def of(model: object) -> Family | None:
        """None, unless the model has exactly one parameter."""
        if not isinstance(model, Symbolic):  # which spares other models the import of SymPy
            return None
        family = cast("ParametricPrevision", model)
        return Family(family.at, *family.parameter.range) if len(family.parameters) == 1 else None

    def at(self, value: Fraction) -> Answers:
        """The model at one value."""
        if value not in self._answers:
            self._answers[value] = Answers(self._at(value))
        return self._answers[value]

    def candidates_for(self, claim: Data) -> list[Answers]:
        """Two values show how each number moves, and the claim's numbers vote for a third."""
        start, step = self.low + (self.high - self.low) / 101, (self.high - self.low) / 103
        before, after = (self.at(value).unconditional for value in (start, start + step))
        if not before or not after:
            return []
        first, second = model_in(before[0]), model_in(after[0])
        stated: dict[Place, set[Number]] = {}
        for place, value in _numbers(in_order_of(model_in(claim), first.get("outcomes"))):
            stated.setdefault(place, set()).add(value)
        pairs = zip(_numbers(first), _numbers(second))
        moving = ((place, x, y) for (place, x), (other, y) in pairs if place == other and x != y)
        votes = Counter(
            start + step * (value - x) / (y - x)
            for place, x, y in islice(moving, MOST_CONSULTED)
            for value in stated.get(place, ())
        )
        inside = (value for value, _ in votes.most_common() if self.low <= value <= self.high)
        return [self.at(value) for value in list(islice(inside, MOST_GUESSES)) or [start]]


def _numbers(data: object, place: Place = (), key: str = "") -> Iterator[tuple[Place, Number]]:
    """Each number with its place, which leaves out its position in a set."""
    vector = as_vector(data, key)
    if vector is not None:
        if vector.size <= MOST_REORDERED:
            yield from (((*place, at), value) for at, value in enumerate(vector.values))
    elif isinstance(data, list):
        for at, item in enumerate(data):
            yield from _numbers(item, place if key in SETS else (*place, at), key)
    elif is_number(data):
        yield place, number(data)
    else:
        for name, part in fields_of(data).items():
            yield from _numbers(part, (*place, name), name)
