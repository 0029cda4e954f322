"""The truth of a statement in one model, whatever kind of numbers that model has."""

import operator
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Generic, TypeVar

from ..arithmetic import event
from ..limits import spend
from ..reading import Record, count, record
from .trees import STATEMENT, Tree

MAX_OUTCOMES = 10_000
RELATIONS: dict[str, Callable[[int, int], bool]] = {
    "<=": operator.le,
    "<": operator.lt,
    ">=": operator.ge,
    ">": operator.gt,
    "==": operator.eq,
}

Values = TypeVar("Values")


class Evaluation(ABC, Generic[Values]):
    """Evaluates every part of a primitive tree, so that an undefined part is always noticed."""

    def __init__(self, evidence: Record) -> None:
        self.evidence, self.size = evidence, count(evidence["size"], 1, MAX_OUTCOMES)
        self._truths: dict[Tree, Sequence[bool]] = {}
        self._values: dict[Tree, Values] = {}

    def holds(self, tree: Tree) -> Sequence[bool]:
        """The truth of an event or a statement at each outcome."""
        if tree not in self._truths:
            spend((20 + 4 * self.size) * (1 + len(tree.operands)))
            self._truths[tree] = self._truth(tree)
        return self._truths[tree]

    def value(self, tree: Tree) -> Values:
        """That of a number, an event or a gamble at each outcome."""
        if tree not in self._values:
            self._values[tree] = self.computed(tree)
        return self._values[tree]

    def named(self, name: Tree) -> object:
        """What the evidence gives for a name."""
        return record(self.evidence["values"])[name.text]

    def _truth(self, tree: Tree) -> Sequence[bool]:
        match tree.operator, tree.operands:
            case "True", _:
                return [True] * self.size
            case "name", _:
                return [x > 0 for x in event(self.named(tree), self.size).numerators]
            case "not", [part]:
                return [not x for x in self.holds(part)]
            case "and" | "or" as connective, parts:
                return list(map(all if connective == "and" else any, zip(*map(self.holds, parts))))
            case relation, [left, right] if relation in RELATIONS:
                truths = [RELATIONS[relation](x, 0) for x in self.signs(self.value(left - right))]
                return [all(truths)] * self.size if tree.sort == STATEMENT else truths
        return [self.predicate(tree.operator, [self.value(x) for x in tree.operands])] * self.size

    @abstractmethod
    def computed(self, tree: Tree) -> Values:
        """The `value` of a tree, from those of its operands."""

    @abstractmethod
    def signs(self, values: Values) -> Sequence[int]:
        """Integers with the signs of these values."""

    @abstractmethod
    def predicate(self, name: str, gambles: Sequence[Values]) -> bool:
        """Whether the gambles are `comonotone`, or the one gamble is `desirable`."""
