"""Lower previsions whose bounds are polynomials in parameters."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, NoReturn

from exact.core.assessments import Assessment
from exact.core.display import Block, Inline, Items, Paragraph, abridged, joined
from exact.core.errors import InputError
from exact.core.inputs import several
from exact.core.spaces import SpaceLike
from exact.core.terms import Symbolic
from exact.models import Definition, Domain, Model
from exact.parametric.assessments import ParametricAssessment, ParametricBound
from exact.parametric.domains import extended, needs_values
from exact.parametric.engine import COHERENCE, PARTIAL_LOSS, SURE_LOSS, Formulas, with_assessments
from exact.parametric.parameters import Parameter, Quantity, Values, bounds_of, merged, read_values
from exact.previsions.lower_previsions import LowerPrevision
from polyhedra.numbers import excerpt

if TYPE_CHECKING:
    from sympy import Basic


class ParametricPrevision(Model, Symbolic):
    """A lower prevision for all values of some parameters, whose answers are SymPy formulas.

    A formula is `nan` where the model incurs loss or the rule of conditioning is undefined. A
    verdict says whether something holds for all values, and its witness is where it does.

    The `parameter`, or a list of them, need be named only if no assessment mentions it. In place of
    the space may stand a lower prevision or an exchangeable model of finite length, which gains the
    assessments.

    >>> from exact import P, Space
    >>> a, b = Parameter("a", between=(0, 1)), Parameter("b", between=(0, 1))
    >>> space = Space.product(A=[0, 1], B=[0, 1])
    >>> A, B = space.where(A=1), space.where(B=1)
    >>> ParametricPrevision(space, [P(A) == a, P(B) == b]).lower(A & B)
    Max(0, a + b - 1)
    >>> ParametricPrevision(space, [P(A) == a, P(B, given=A) == b]).interval(B)
    [a*b, a*b - a + 1]
    """

    def __init__(
        self,
        space: SpaceLike | Model,
        assessments: Iterable[Assessment | ParametricAssessment | str] = (),
        parameter: Parameter | Iterable[Parameter] | None = None,
    ) -> None:
        if isinstance(assessments, str | Assessment | ParametricAssessment):
            assessments = [assessments]
        listed = list(several(assessments, "assessments"))
        self.blank, earlier = _blank_and_assessments(space)
        self.space = self.blank.space
        bounds = (x for item in listed if not isinstance(item, str) for x in bounds_of(item))
        mentioned = (x.parameters for bound in bounds for x in (bound.gamble, bound.price))
        self.parameters = merged(_declared(parameter), *mentioned)
        if not self.parameters:
            raise InputError("there is no parameter here: make one with Parameter('eps', (0, 1))")
        self.assessments = (*earlier, *(x for item in listed for x in self._read(item)))
        self.bounds = tuple(self._checked(x) for item in self.assessments for x in bounds_of(item))

    @property
    def parameter(self) -> Parameter:
        """The parameter of a model that has only one."""
        if len(self.parameters) > 1:
            raise InputError("this model has several parameters: they are in model.parameters")
        return self.parameters[0]

    def definition(self) -> Definition:
        fields = {
            "space": self.blank,
            "assessments": self.assessments,
            "parameter": self.parameters,
        }
        return Definition("parametric", fields)

    def identity(self) -> Hashable:
        prices = frozenset((x.subject(), (x.price * x.sign).identity()) for x in self.bounds)
        return "parametric", self.blank, frozenset(self.parameters), prices

    @cached_property
    def domain(self) -> Domain:
        return extended(self.blank.domain, self.parameters)

    @cached_property
    def engine(self) -> Formulas:
        return Formulas(self.blank, self.bounds, self.parameters)

    def at(self, values: Values) -> Model:
        """The ordinary model for a rational value of each parameter, given by a mapping from the
        parameters or their names. For a sole parameter, the number will do."""
        return self.engine.at(read_values(self.parameters, values))

    def where_avoids_sure_loss(self) -> Basic:
        """Where the model avoids sure loss: a SymPy set for a sole parameter, and a SymPy
        condition on several, which takes their own intervals for granted.

        >>> from exact import P, Space
        >>> a, b = Space(["a", "b"]).singletons()
        >>> eps, delta = Parameter("eps", between=(0, 1)), Parameter("delta", between=(0, 1))
        >>> model = ParametricPrevision(a.space, [P(a) >= eps, P(b).between("1/4", "1/2")])
        >>> model.where_avoids_sure_loss(), model.where_coherent()
        (Interval(0, 3/4), {1/2})
        >>> ParametricPrevision(a.space, [P(a) >= eps, P(b) >= delta]).where_avoids_sure_loss()
        delta + eps <= 1
        """
        return self.engine.region(SURE_LOSS).expression

    def where_avoids_partial_loss(self) -> Basic:
        """Where queries have answers; conditional bounds can make that a smaller region."""
        return self.engine.region(PARTIAL_LOSS).expression

    def where_coherent(self) -> Basic:
        """Where the model avoids loss and attains its tightest bounds."""
        return self.engine.region(COHERENCE).expression

    def dilates(self, *_: object, **__: object) -> NoReturn:
        """Dilation is asked of the model at some values."""
        raise needs_values()

    def _read(
        self, item: Assessment | ParametricAssessment | str
    ) -> Sequence[Assessment | ParametricAssessment]:
        return self.domain.reader.scope.assessments(item) if isinstance(item, str) else [item]

    def _checked(self, bound: ParametricBound) -> ParametricBound:
        """The bound with its gambles and its condition on one space, which must be the model's."""
        domain, parts = self.blank.domain, bound.gamble.parts
        given = [] if bound.given is None else [bound.given]
        aligned = domain.align([domain.gamble(x) for x in (*parts.values(), *given)])
        gamble = Quantity(bound.gamble.parameters, dict(zip(parts, aligned)))
        return bound._replace(
            gamble=gamble, given=aligned[-1].space.event(aligned[-1]) if given else None
        )

    def describe(self) -> Iterable[Block]:
        length = self.blank.definition().fields.get("length")
        title: Inline = (
            "Lower prevision" if length is None else ["Exchangeable model of length ", length]
        )
        ranges = joined(
            [x.name, " between ", x.range[0], " and ", x.range[1]] for x in self.parameters
        )
        ending = ", from" if self.assessments else ", vacuous"
        yield Paragraph([title, " on ", self.space.formula(), ", for ", ranges, ending])
        if self.assessments:
            yield Items(abridged(self.assessments, lambda item: item.formula()))


def _blank_and_assessments(start: SpaceLike | Model) -> tuple[Model, Sequence[Assessment]]:
    """The model without any assessments, which reads gambles and events, and those that it had."""
    if not isinstance(start, Model):
        return LowerPrevision(start), ()
    kind, fields = start.definition()
    if kind == "exchangeable" and isinstance(fields["length"], int):
        return with_assessments(start, ()), fields["assessments"]
    if isinstance(start, LowerPrevision):
        return LowerPrevision(start.space), start.assessments
    raise InputError(
        "bounds with a parameter go with a space, a lower prevision or an exchangeable model"
        " of finite length"
    )


def _declared(parameter: Parameter | Iterable[Parameter] | None) -> list[Parameter]:
    if parameter is None:
        return []
    listed = list(parameter) if isinstance(parameter, Iterable) else [parameter]
    for item in listed:
        if not isinstance(item, Parameter):
            raise InputError(f"expected a Parameter, but got {excerpt(item)}")
    return listed
