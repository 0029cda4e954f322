"""Inference without linear programs, on a closed form."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import compress

from exact.capacities.forms.closed_form import ClosedForm, in_parts, share
from exact.core.assessments import Bound
from exact.core.gambles import Event, Gamble, MassFunction
from exact.previsions.inference import Inference
from exact.previsions.programs import ConditionalProgram, Extension, Program, SureLoss
from exact.previsions.ratios import least_ratio
from polyhedra.linear import Row, SparseVector
from polyhedra.linear.system import listed


class ClosedInference(Inference):
    """It answers as `Inference` does, but lists the bounds only if need be."""

    def __init__(self, form: ClosedForm) -> None:
        self.space = form.space
        self.form = form
        self.is_unconditional = True

    @cached_property
    def items(self) -> Sequence[Bound]:  # type: ignore[override]
        return self.form.bounds

    @cached_property
    def program(self) -> Program:
        return ClosedProgram(self.form)

    def condition(self, weights: Gamble, regular: bool = False) -> ConditionalProgram:
        return ClosedConditioning(self.form, weights, regular)


class ClosedProgram(Program):
    """Stands in for a `CredalProgram`."""

    def __init__(self, form: ClosedForm) -> None:
        self.form = form

    def member(self) -> MassFunction | SureLoss:
        return self.form.sure_loss or self.form.minimiser(self.form.space.everything())

    def lowest(self, gamble: Gamble) -> Fraction | None:
        return None if self.form.sure_loss else self.form.lowest(gamble)

    def lowest_each(self, rows: Iterable[Row]) -> Iterator[Fraction | None]:
        space = self.form.space
        return (self.lowest(Gamble(space, tuple(listed(row, space.size)))) for row in rows)

    def extend(self, gamble: Gamble) -> Extension | SureLoss:
        if self.form.sure_loss:
            return self.form.sure_loss
        mass, stakes = self.form.witnesses(gamble)
        return Extension(mass.dot(gamble), stakes, mass)

    def extend_each(self, gambles: Sequence[Gamble]) -> Iterator[Extension | SureLoss]:
        return map(self.extend, gambles)


class ClosedConditioning(ConditionalProgram):
    """Stands in for a `Conditioning`.

    Natural extension is vacuous if some member gives the weights expectation zero. Otherwise the
    answer is the least ratio of two expectations.
    """

    def __init__(self, form: ClosedForm, weights: Gamble, regular: bool) -> None:
        self.form, self.weights, self.regular = form, weights, regular
        # The member that makes the condition most likely for regular extension, and else least.
        self.start = None if form.sure_loss else form.minimiser(-weights if regular else weights)
        self.obeys_bayes_rule = self.start is not None and self.start.dot(weights) > 0

    @property
    def usable(self) -> Sequence[int]:
        return range(len(self.form.bounds) if self.regular or self.obeys_bayes_rule else 0)

    def lowest(self, weighted: Gamble) -> tuple[Fraction, MassFunction] | None:
        """The answer and a mass function that attains it, if there is an answer."""
        if self.start is None or (self.regular and not self.obeys_bayes_rule):
            return None
        is_unscaled = weighted.is_unscaled or self.start.is_unscaled
        if self.obeys_bayes_rule and is_unscaled and isinstance(self.weights, Event):
            from exact.capacities.forms.unscaled import least_conditional

            return least_conditional(self.form, weighted, self.weights, self.start)
        if self.obeys_bayes_rule:
            value, mass, _ = least_ratio(self.form.minimiser, weighted, self.weights, self.start)
            return None if value is None else (value, mass)
        mass = self._worst_outcome(weighted)
        return mass.dot(weighted) / mass.dot(self.weights), mass

    def extend(self, weighted: Gamble) -> Extension | None:
        found = self.lowest(weighted)
        if self.start is None or found is None:
            return None
        value, mass = found
        if not self.obeys_bayes_rule:
            nothing = SparseVector({}, 1, len(self.form.bounds))
            return Extension(value, nothing, mass, layers=(self.start,))
        stakes = self.form.stakes(weighted - self.weights * value)
        # The stakes that make the condition possible lose wherever it fails.
        return Extension(
            value, stakes, mass, None if self.regular else self.form.stakes(self.weights)
        )

    def extend_each(self, weighted: Sequence[Gamble]) -> Iterator[Extension | None]:
        return map(self.extend, weighted)

    def _worst_outcome(self, weighted: Gamble) -> MassFunction:
        (tops,), _ = in_parts(weighted)
        bottoms = self.weights.numerators
        inside = compress(range(len(tops)), bottoms)
        if self.weights.is_indicator():
            worst = min(inside, key=tops.__getitem__)
        else:
            worst = min(inside, key=lambda i: share(tops[i], 1) / bottoms[i])
        return MassFunction.sparse(self.form.space, {worst: 1})
