"""What follows from a list of assessments: loss, and natural and regular extension."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, lru_cache, partial
from typing import TypeAlias, cast

from exact.core.assessments import Bound, Pair
from exact.core.gambles import Gamble, MassFunction
from exact.core.immutable import Immutable
from exact.core.spaces import Space
from exact.previsions.programs import (
    ConditionalProgram,
    CredalProgram,
    Extension,
    Program,
    Stakes,
    SureLoss,
    constraint,
)
from exact.previsions.reduction import Reduction, reduce
from polyhedra.linear import SparseVector

Item: TypeAlias = Bound | Pair

CONDITIONS_KEPT = 64
"""How many conditions keep their reduction and program for later queries."""


class Inference(Immutable):
    """The solver under every assessed model. It returns witnesses, and leaves words to an engine.

    A theory that moves its assessments to another space overrides `pairs` and `program`. One
    whose program is not a `CredalProgram` overrides `condition` too.
    """

    def __init__(self, space: Space, items: Sequence[Item]) -> None:
        self.space = space
        self.items = items
        # Then partial loss is the same as sure loss, and needs no reduction.
        self.is_unconditional = all(type(x) is Bound and x.given is None for x in items)

    @cached_property
    def pairs(self) -> Sequence[Pair]:
        return [item.pair() for item in self.items]

    @cached_property
    def program(self) -> Program:
        """The credal set."""
        return CredalProgram(self.space, [constraint(item) for item in self.items])

    @cached_property
    def member(self) -> MassFunction | SureLoss:
        return self.program.member()

    @cached_property
    def reduction(self) -> Reduction:
        """On all outcomes: no stakes and the layers of consistency, or else a partial loss."""
        if not self.is_unconditional:
            return reduce(self.pairs, self.space.everything())
        if isinstance(self.member, SureLoss):
            return Reduction(self.member.stakes, ())
        return Reduction(SparseVector({}, 1, len(self.items)), (self.member,))

    def reduce_outside(self, weights: Gamble) -> Reduction:
        """The reduction where the weights vanish.

        If every margin is the whole space, one query settles it. Stakes that force the weights'
        expectation above zero lose there, and make room for all the pairs; a member that gives
        them expectation zero lives there, and rules all out.
        """
        if not self.is_unconditional:
            return reduce(self.pairs, ~weights.support())
        found = self.program.extend(weights)
        if isinstance(found, SureLoss) or found.value > 0:
            return Reduction(found.stakes, ())
        return Reduction(SparseVector({}, 1, len(self.items)), (found.mass,))

    def condition(self, weights: Gamble, regular: bool = False) -> ConditionalProgram:
        """Prepare for queries given non-negative weights, such as an event or a likelihood."""
        return self._conditionings(weights, regular)

    @cached_property
    def _conditionings(self) -> Callable[[Gamble, bool], "Conditioning"]:
        return lru_cache(CONDITIONS_KEPT)(partial(Conditioning, self))


class Conditioning:
    """The supremum of the α for which (f - α)·weights is desirable, given f·weights.

    Natural extension may stake only on the pairs that survive the reduction where the weights
    vanish; regular extension stakes on all. The program has no member only if the model is
    inconsistent or, for regular extension, if the weights have upper prevision zero.
    """

    def __init__(self, inference: Inference, weights: Gamble, regular: bool) -> None:
        constraints = cast(CredalProgram, inference.program).constraints
        self._count = len(constraints)
        self.usable: Sequence[int] = range(self._count)
        self._reduction = None
        if not regular and not all(weights.levels):
            self._reduction = inference.reduce_outside(weights)
            if self._reduction.layers:
                self.usable = sorted(self._reduction.stakes.entries)
        usable = [constraints[i] for i in self.usable]
        self._program = CredalProgram(inference.space, usable, weights)

    def extend(self, weighted: Gamble) -> Extension | None:
        return self._complete(self._program.extend(weighted))

    def extend_each(self, weighted: Sequence[Gamble]) -> Iterator[Extension | None]:
        return map(self._complete, self._program.extend_each(weighted))

    def _complete(self, extension: Extension | SureLoss) -> Extension | None:
        if isinstance(extension, SureLoss):
            return None
        extension = extension._replace(stakes=self._on_all_pairs(extension.stakes))
        if self._reduction is None:
            return extension
        reserve = self._reduction.stakes if extension.stakes.entries else None
        return extension._replace(reserve=reserve, layers=self._reduction.layers)

    def _on_all_pairs(self, stakes: Stakes) -> Stakes:
        entries = {self.usable[k]: stake for k, stake in stakes.entries.items()}
        return SparseVector(entries, stakes.denominator, self._count)
