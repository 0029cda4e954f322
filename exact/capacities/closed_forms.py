"""Inference without linear programs, from a formula for the mass function that is least
favourable to a gamble and one for the stakes that prove it so."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import compress
from typing import Protocol

from exact.core.assessments import Bound
from exact.core.gambles import Gamble, MassFunction
from exact.core.spaces import Space
from exact.previsions.inference import Inference
from exact.previsions.programs import ConditionalProgram, Extension, Program, Stakes, SureLoss
from polyhedra.linear import Row, SparseVector
from polyhedra.linear.system import listed


class ClosedForm(Protocol):
    """Unconditional bounds whose natural extension has a formula, unless they incur loss."""

    space: Space

    @property
    def items(self) -> Sequence[Bound]: ...

    @property
    def _sure_loss(self) -> SureLoss | None: ...

    def _minimiser(self, gamble: Gamble) -> MassFunction: ...

    def _stakes(self, gamble: Gamble) -> Stakes: ...


class ClosedInference(Inference):
    """The engine's interface on a closed form, whose bounds are listed only if need be."""

    def __init__(self, form: ClosedForm) -> None:
        self.space = form.space
        self.form = form
        self.is_unconditional = True

    @cached_property
    def items(self) -> Sequence[Bound]:  # type: ignore[override]
        return self.form.items

    @cached_property
    def program(self) -> Program:
        return ClosedProgram(self.form)

    def condition(self, weights: Gamble, regular: bool = False) -> ConditionalProgram:
        return ClosedConditioning(self.form, weights, regular)


class ClosedProgram:
    """Stands in for a `CredalProgram`."""

    def __init__(self, form: ClosedForm) -> None:
        self.form = form

    def member(self) -> MassFunction | SureLoss:
        return self.form._sure_loss or self.form._minimiser(self.form.space.everything())

    def lowest(self, gamble: Gamble) -> Fraction | None:
        return None if self.form._sure_loss else self.form._minimiser(gamble).dot(gamble)

    def lowest_each(self, rows: Iterable[Row]) -> Iterator[Fraction | None]:
        space = self.form.space
        return (self.lowest(Gamble(space, tuple(listed(row, space.size)))) for row in rows)

    def extend(self, gamble: Gamble) -> Extension | SureLoss:
        if self.form._sure_loss:
            return self.form._sure_loss
        mass = self.form._minimiser(gamble)
        return Extension(mass.dot(gamble), self.form._stakes(gamble), mass)

    def extend_each(self, gambles: Sequence[Gamble]) -> Iterator[Extension | SureLoss]:
        return map(self.extend, gambles)


class ClosedConditioning:
    """Stands in for a `Conditioning`.

    Natural extension is vacuous if some member gives the weights expectation zero. Otherwise the
    answer is the least ratio of two expectations, which Dinkelbach's method (On nonlinear
    fractional programming) reaches exactly, in a few unconditional queries.
    """

    def __init__(self, form: ClosedForm, weights: Gamble, regular: bool) -> None:
        self.form, self.weights, self.regular = form, weights, regular
        # The member that makes the condition most likely for regular extension, and else least.
        self.start = None if form._sure_loss else form._minimiser(-weights if regular else weights)
        self.obeys_bayes_rule = self.start is not None and self.start.dot(weights) > 0

    @property
    def usable(self) -> Sequence[int]:
        return range(len(self.form.items) if self.regular or self.obeys_bayes_rule else 0)

    def lowest(self, weighted: Gamble) -> tuple[Fraction, MassFunction] | None:
        """The answer and a mass function that attains it, if there is an answer."""
        if self.start is None or (self.regular and not self.obeys_bayes_rule):
            return None
        mass = self.start if self.obeys_bayes_rule else self._worst_outcome(weighted)
        while True:
            value = mass.dot(weighted) / mass.dot(self.weights)
            if not self.obeys_bayes_rule:
                return value, mass
            gain = weighted - self.weights * value
            if (worse := self.form._minimiser(gain)).dot(gain) == 0:
                return value, mass
            mass = worse

    def extend(self, weighted: Gamble) -> Extension | None:
        if self.start is None or (found := self.lowest(weighted)) is None:
            return None
        value, mass = found
        if not self.obeys_bayes_rule:
            nothing = SparseVector({}, 1, len(self.form.items))
            return Extension(value, nothing, mass, layers=(self.start,))
        stakes = self.form._stakes(weighted - self.weights * value)
        # The stakes that make the condition possible lose wherever it fails.
        return Extension(
            value, stakes, mass, None if self.regular else self.form._stakes(self.weights)
        )

    def extend_each(self, weighted: Sequence[Gamble]) -> Iterator[Extension | None]:
        return map(self.extend, weighted)

    def _worst_outcome(self, weighted: Gamble) -> MassFunction:
        tops, bottoms = weighted.numerators, self.weights.numerators
        inside = compress(range(len(tops)), bottoms)
        if self.weights.is_indicator():
            worst = min(inside, key=tops.__getitem__)
        else:
            worst = min(inside, key=lambda i: Fraction(tops[i], bottoms[i]))
        return MassFunction.sparse(self.form.space, {worst: 1})


def ascending(values: Sequence[int]) -> list[int]:
    """The positions from the least value to the greatest; ties stay in order."""
    return sorted(range(len(values)), key=values.__getitem__)
