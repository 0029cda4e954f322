"""The engines of the standard models."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING

from exact.capacities.forms.closed_form import ClosedForm
from exact.capacities.forms.inference import ClosedConditioning, ClosedInference
from exact.capacities.rules import RATIO_RULES, by_ratio
from exact.core.certificates import Certificate, Verdict
from exact.core.gambles import MassFunction
from exact.core.spaces import Space
from exact.models import REGULAR, Engine, Query, Route, View
from exact.previsions.coherence import COHERENT, not_coherent
from exact.previsions.linear import Linear
from exact.previsions.programs import SureLoss

if TYPE_CHECKING:
    from exact.capacities.standard import StandardModel

MAX_COHERENCE_CERTIFICATE = 500_000
"""A certificate of coherence has a mass function for each bound: at most this many masses."""


class Greedy(Linear):
    """Natural extension by a closed form, with the same certificates as by linear programs."""

    def __init__(self, form: ClosedForm) -> None:
        super().__init__(form.space, ClosedInference(form))
        self.form = form

    def value(self, query: Query) -> Fraction:
        if query.given is None:
            return super().value(query)
        conditioning = ClosedConditioning(self.form, query.given, query.rule == REGULAR)
        found = conditioning.lowest(query.objective() * query.given)
        if found is None:
            self.refuse(query)
        return query.sign * found[0]

    def values(self, queries: Sequence[Query]) -> Iterator[Fraction]:
        return map(self.value, queries)

    def is_coherent(self) -> Verdict:
        """A very large model's verdict has no certificate."""
        if self.form.sure_loss or len(self.items) * self.space.size <= MAX_COHERENCE_CERTIFICATE:
            return super().is_coherent()
        corrections = tuple(self.form.corrections())
        reason = not_coherent(corrections) if corrections else COHERENT
        return Verdict(not corrections, reason, None, corrections)

    def require_no_loss(self) -> None:
        if self.form.sure_loss:
            super().require_no_loss()


class StandardView(View):
    """Values come from the closed form. So do certificates, unless the form has a restatement, or
    the rule is one that leads to another standard model."""

    def __init__(self, model: StandardModel) -> None:
        self._model = model
        self._greedy = model.explicit

    @cached_property
    def source(self) -> Engine:
        restatement = self._model.form.restatement
        return self._greedy if restatement is None else Greedy(restatement.form)

    def route(self, query: Query) -> Route:
        if query.rule in RATIO_RULES and query.given is not None:
            return Route(self._model.condition(query.given, query.rule).engine)
        restatement = self._model.form.restatement
        if restatement is None:
            return Route(self._greedy, query.given, query.rule)
        if query.rule == REGULAR:
            self.value(query)  # any refusal must name our own outcomes
        function = restatement.function
        given = None if query.given is None else function.pull(query.given)
        return Route(self.source, given, query.rule, (), function.pull, function.push)

    def certify(self, query: Query) -> Certificate:
        asked = {"gamble": query.gamble, "given": query.given, "rule": query.rule}
        return super().certify(query).about(model=self._model, **asked)

    def value(self, query: Query) -> Fraction:
        if query.rule in RATIO_RULES:
            return by_ratio(self._greedy, query)
        return self._greedy.value(query)

    def values(self, queries: Sequence[Query]) -> Iterator[Fraction]:
        return map(self.value, queries)

    def lowest(self, space: Space, rows: Iterable[tuple[int, ...]]) -> Iterator[Fraction]:
        return self._greedy.lowest(space, rows)

    def statement(self) -> dict[str, object]:
        return self._greedy.statement()

    def avoids_sure_loss(self) -> Verdict:
        verdict = self.source.avoids_sure_loss()
        return self._restated(verdict, "avoids sure loss", self._member)

    def avoids_partial_loss(self) -> Verdict:
        verdict = self.source.avoids_partial_loss()
        return self._restated(verdict, "avoids partial loss", (self._member,))

    def is_coherent(self) -> Verdict:
        return self._restated(self.source.is_coherent(), "is coherent", ())

    def require_no_loss(self) -> None:
        self._greedy.require_no_loss()

    @property
    def _member(self) -> MassFunction | SureLoss:
        return self._greedy.inference.member

    def _restated(self, verdict: Verdict, words: str, witness: object) -> Verdict:
        """A verdict on a restatement, which is always coherent, in our own terms."""
        if verdict.certificate is not None:
            verdict = replace(verdict, certificate=verdict.certificate.about(model=self._model))
        if self.source is self._greedy:
            return verdict
        reason = f"The model {words}, like every {self._model.name.lower()}."
        return replace(verdict, reason=reason, witness=witness)
