"""What the standard models share. Each is 2-monotone, so a greedy rule extends it."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence
from functools import cached_property

from exact.capacities.engines import Greedy, StandardView
from exact.capacities.forms.closed_form import ClosedForm
from exact.capacities.rules import ALL_RULES, RATIO_RULES
from exact.core.assessments import Assessment, Bound
from exact.core.display import Block, Inline, Paragraph, abridged_table
from exact.core.errors import InputError, LimitError
from exact.core.gambles import Event, Gamble
from exact.core.inputs import GambleLike
from exact.core.spaces import Space, SpaceLike, as_space
from exact.models import Domain, Engine, Model
from exact.previsions.credal_sets import CredalSet
from exact.previsions.lower_previsions import LowerPrevision
from exact.previsions.sequences import LazySequence
from polyhedra.errors import shorten
from polyhedra.numbers import spell


class StandardModel(LowerPrevision):
    """A lower prevision with a closed form. Besides the natural and the regular rule of
    conditioning it has `rule="dempster"` and `rule="geometric"`.

    Each kind checks its parameters, and turns them into a closed `form`. It refuses numbers outside
    [0, 1], masses that do not sum to 1, and a lower bound above its upper one.

    >>> from exact import LinearVacuous
    >>> urn = LinearVacuous(Space(["a", "b", "c"]), ["1/2", "1/4", "1/4"], "1/5")
    >>> [str(urn.lower({"a": 1}, ["a", "b"], rule)) for rule in ("natural", "geometric")]
    ['1/2', '2/3']
    """

    name: str
    form: ClosedForm

    @property
    def items(self) -> Sequence[Bound]:  # type: ignore[override]
        """The same assessments as one-sided bounds, which the stakes of a certificate go with."""
        return self.form.bounds

    @cached_property
    def assessments(self) -> Sequence[Assessment]:  # type: ignore[override]
        """Assessments that have this model as their natural extension, made as they are read."""
        return LazySequence(Bound.assessment, self.items)

    @cached_property
    def domain(self) -> Domain:
        return Domain(self.space, ALL_RULES)

    @cached_property
    def engine(self) -> Engine:
        return StandardView(self)

    @cached_property
    def explicit(self) -> Greedy:
        return Greedy(self.form)

    def require_no_loss(self) -> None:
        if self.form.sure_loss:
            self.explicit.require_no_loss()

    def natural_extension(self) -> LowerPrevision:
        return self

    def credal_set_given(self, event: Event) -> CredalSet:
        try:
            return super().credal_set_given(event)
        except LimitError:  # the bounds are too many to list
            if self.form.restatement is None:
                raise
        form, function = self.form.restatement
        restated = CredalSet.solved_by(Greedy(form), LazySequence(Bound.assessment, form.bounds))
        return restated.under(function).condition(event)

    def conditioned(self, event: Event, rule: str) -> Model:
        if rule not in RATIO_RULES:
            return super().conditioned(event, rule)
        self.lower(event, event, rule)  # refuses a condition for which the rule is undefined
        return self.updated(event, rule)

    def updated(self, given: Event, rule: str) -> StandardModel:
        """The model after Dempster or geometric conditioning, which must be defined."""
        raise NotImplementedError

    def describe(self) -> Iterable[Block]:
        yield Paragraph([self.name, " on ", self.space.formula(), self._summary()])
        if columns := self._columns():
            labels = map(self.space.label, self.space)
            yield abridged_table(["outcome", *columns], zip(labels, *columns.values()))

    def _parameters(self) -> Hashable:
        """Equal for two models of one kind on one space exactly if their bounds are."""
        raise NotImplementedError

    def _summary(self) -> Inline:
        return ""

    def _columns(self) -> dict[str, Iterable[Inline]]:
        return {}

    def __eq__(self, other: object) -> bool:
        if type(other) is type(self):
            return self.space == other.space and self._parameters() == other._parameters()
        return isinstance(other, LowerPrevision) and super().__eq__(other)

    __hash__ = LowerPrevision.__hash__


def listable(space: SpaceLike) -> Space:
    """A user's space, checked to be small enough for a number on each outcome."""
    space = as_space(space)
    space.require_listable()
    return space


def probabilities(space: Space, values: GambleLike, role: str) -> Gamble:
    """Numbers from 0 to 1, one for each outcome, given as a gamble is."""
    vector = space.gamble(values)
    levels, one = (list(vector), 1) if vector.is_unscaled else (vector.levels, vector.denominator)
    if min(levels) < 0 or max(levels) > one:
        outcome, value = next(item for item in vector.nonzero_items() if not 0 <= item[1] <= 1)
        raise InputError(
            f"{role} of {space.quoted(outcome)} is {shorten(spell(value))}, not between 0 and 1"
        )
    if vector.is_unscaled:
        return vector.named("")
    return Gamble(space, vector.numerators, vector.denominator)
