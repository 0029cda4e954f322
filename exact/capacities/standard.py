"""What the standard models share. Each is 2-monotone, so a greedy rule extends it."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

from exact.capacities.closed_forms import ClosedConditioning, ClosedInference
from exact.capacities.rules import ALL_RULES, RATIO_RULES, by_ratio
from exact.core.assessments import LOWER, Assessment, Bound
from exact.core.certificates import Certificate, Verdict
from exact.core.display import (
    Block,
    Inline,
    Paragraph,
    abridged,
    abridged_table,
    joined,
)
from exact.core.errors import InputError, LimitError, unknown
from exact.core.gambles import Event, Gamble, MassFunction
from exact.core.spaces import Space
from exact.previsions.assessed import Correction
from exact.previsions.credal_sets import CredalSet
from exact.previsions.inference import Inference
from exact.previsions.lower_previsions import LowerPrevision
from exact.previsions.models import NATURAL, REGULAR, Query
from exact.previsions.programs import Stakes, SureLoss
from exact.previsions.sequences import LazySequence
from polyhedra.errors import shorten
from polyhedra.numbers import spell

MAX_COHERENCE_CERTIFICATE = 500_000
"""A certificate of coherence has a mass function for each bound: at most this many masses."""


class Restatement(NamedTuple):
    """A model on another space whose image is ours: its outcome i is our `positions[i]`.

    Certificates are stated there when our own assessments would be far longer than the input.
    """

    model: StandardModel
    positions: Sequence[int]

    def pull(self, gamble: Gamble) -> Any:
        levels = tuple(map(gamble.numerators.__getitem__, self.positions))
        return type(gamble)(self.model.space, levels, gamble.denominator, None, gamble.name)


class StandardModel(LowerPrevision):
    """A lower prevision with a closed form. Besides the natural and the regular rule of
    conditioning it has `rule="dempster"` and `rule="geometric"`.

    A kind of model lists its bounds (`_bounds`), and has formulas for `_minimiser` and `_stakes`.

    >>> from exact import LinearVacuous
    >>> urn = LinearVacuous(Space(["a", "b", "c"]), ["1/2", "1/4", "1/4"], "1/5")
    >>> [str(urn.lower({"a": 1}, ["a", "b"], rule)) for rule in ("natural", "geometric")]
    ['1/2', '2/3']
    """

    name: str

    def __init__(self, space: Space) -> None:
        if not isinstance(space, Space):
            raise InputError("the first argument is a Space, such as Space(['a', 'b'])")
        space.require_listable()
        self.space = space

    @cached_property
    def items(self) -> Sequence[Bound]:  # type: ignore[override]
        return self._bounds()

    @cached_property
    def assessments(self) -> Sequence[Assessment]:  # type: ignore[override]
        return LazySequence(Bound.assessment, self.items)

    @cached_property
    def inference(self) -> Inference:
        return ClosedInference(self)

    def avoids_sure_loss(self) -> Verdict:
        if self._restatement is None:
            return super().avoids_sure_loss()
        proof = self._restatement.model.avoids_sure_loss().certificate
        return Verdict(True, self._always("avoids sure loss"), proof, self.inference.member)

    def avoids_partial_loss(self) -> Verdict:
        if self._restatement is None:
            return super().avoids_partial_loss()
        proof = self._restatement.model.avoids_partial_loss().certificate
        return Verdict(True, self._always("avoids partial loss"), proof, (self.inference.member,))

    def is_coherent(self) -> Verdict:
        """As for any lower prevision, but a very large model's verdict has no certificate."""
        if self._restatement is not None:
            verdict = self._restatement.model.is_coherent()
            return replace(verdict, reason=self._always("is coherent"))
        if self._sure_loss or len(self.items) * self.space.size <= MAX_COHERENCE_CERTIFICATE:
            return super().is_coherent()
        if corrections := tuple(self._corrections()):
            listed = joined(abridged(corrections, Correction.formula), "; ")
            return Verdict(False, ["The model is not coherent: ", listed, "."], None, corrections)
        return Verdict(True, "The model is coherent: every bound is attained.", None, ())

    def require_no_loss(self) -> None:
        if self._sure_loss:
            super().require_no_loss()

    def natural_extension(self) -> LowerPrevision:
        return self

    def credal_set(self) -> CredalSet:
        try:
            return super().credal_set()
        except LimitError:
            if self._restatement is None:
                raise
        from exact.previsions.images import Image

        return Image(self._restatement.model.credal_set(), self.space, self._restatement.positions)

    def condition(self, event: Any, rule: str = NATURAL) -> Any:
        """The model after observing an event; a standard one by Dempster's or geometric rule."""
        query = self._query(LOWER, self.space.everything(), event, rule)
        if query.given is None or rule not in RATIO_RULES:
            return super().condition(event, rule if rule not in RATIO_RULES else NATURAL)
        self._value(query)  # refuses a condition for which the rule is undefined
        return self._updated(query.given, rule)

    def describe(self) -> Iterable[Block]:
        yield Paragraph([self.name, " on ", self.space.formula(), self._summary()])
        if columns := self._columns():
            labels = map(self.space.label, self.space)
            yield abridged_table(["outcome", *columns], zip(labels, *columns.values()))

    # What each kind of model supplies

    def _bounds(self) -> Sequence[Bound]:
        raise NotImplementedError

    def _minimiser(self, gamble: Gamble) -> MassFunction:
        """A member of the credal set under which the gamble's expectation is least."""
        raise NotImplementedError

    def _stakes(self, gamble: Gamble) -> Stakes:
        """Stakes on the bounds that never gain more than the gamble less its lower prevision."""
        raise NotImplementedError

    def _updated(self, given: Event, rule: str) -> StandardModel:
        """The model after Dempster or geometric conditioning, which is defined."""
        raise NotImplementedError

    def _parameters(self) -> Hashable:
        """Equal for two models of one kind on one space exactly if their bounds are."""
        raise NotImplementedError

    @cached_property
    def _sure_loss(self) -> SureLoss | None:
        return None

    @cached_property
    def _restatement(self) -> Restatement | None:
        return None

    def _corrections(self) -> Iterable[Correction]:
        return ()

    def _summary(self) -> Inline:
        return ""

    def _columns(self) -> dict[str, Iterable[Inline]]:
        return {}

    # Queries

    def _query(self, sign: int, gamble: Any, given: Any, rule: str) -> Query:
        if rule not in ALL_RULES:
            raise unknown("rule", rule, ALL_RULES)
        query = super()._query(sign, gamble, given, NATURAL)
        return query if query.given is None else query._replace(rule=rule)

    def _value(self, query: Query) -> Fraction:
        if query.given is None:
            return super()._value(query)
        if query.rule in RATIO_RULES:
            return by_ratio(self, query)
        conditioning = ClosedConditioning(self, query.given, query.rule == REGULAR)
        if (found := conditioning.lowest(query.objective() * query.given)) is None:
            self._refuse(query)
        return query.sign * found[0]

    def _values(self, queries: Sequence[Query]) -> Iterator[Fraction]:
        return map(self._value, queries)

    def _certify(self, query: Query) -> Certificate:
        if query.rule in RATIO_RULES:
            updated: StandardModel = self.condition(query.given, query.rule)
            return updated._certify(Query(query.sign, query.gamble))
        if (other := self._restatement) is None:
            return super()._certify(query)
        if query.rule == REGULAR:
            self._value(query)  # any refusal must name our own outcomes
        given = None if query.given is None else other.pull(query.given)
        return other.model._certify(query._replace(gamble=other.pull(query.gamble), given=given))

    def _always(self, words: str) -> Inline:
        return f"The model {words}, like every {self.name.lower()}."

    def __eq__(self, other: object) -> bool:
        if type(other) is type(self):
            return self.space == other.space and self._parameters() == other._parameters()
        return super().__eq__(other)

    __hash__ = LowerPrevision.__hash__


def probabilities(space: Space, values: Any, role: str) -> Gamble:
    """Numbers from 0 to 1, one for each outcome, given as a gamble is."""
    vector = space.gamble(values)
    if vector.min() < 0 or vector.max() > 1:
        outcome, value = next(item for item in vector.nonzero_items() if not 0 <= item[1] <= 1)
        raise InputError(
            f"{role} of {space.quoted(outcome)} is {shorten(spell(value))}, not between 0 and 1"
        )
    return Gamble(space, vector.numerators, vector.denominator)
