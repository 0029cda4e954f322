"""Assessments whose bounds, and perhaps whose gambles, have parameters."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple, NoReturn

from exact.core.assessments import LOWER, Assessment, Bound, expectation_formula
from exact.core.display import (
    AT_LEAST,
    AT_MOST,
    EQUALS,
    GIVEN,
    Block,
    Displayable,
    Formula,
    Inline,
    Math,
    Paragraph,
    joined,
)
from exact.core.errors import InputError, NotationError
from exact.core.gambles import Event, Symbolic
from exact.core.symbols import math
from polyhedra.numbers import excerpt

if TYPE_CHECKING:
    from exact.parametric.parameters import Quantity, Values


class ParametricBound(NamedTuple):
    """One side of an assessment, whose `price` and perhaps `gamble` have parameters."""

    gamble: Quantity
    given: Event | None
    sign: int
    price: Quantity
    name: str = ""

    def at(self, values: Values) -> Bound:
        """The ordinary bound for some values of the parameters."""
        gamble = self.gamble.parts[()] if self.gamble.is_fixed else self.gamble.at(values)
        return Bound(gamble, self.given, self.sign, self.price.at(values), self.name)

    def statement(self) -> Hashable:
        """What the bound is about and its price, whichever its side."""
        return self.gamble.identity(), self.given, self.price.identity()

    def subject(self) -> Hashable:
        """What is bounded from below; two bounds on the same subject compete."""
        factor = self.sign if self.given is None else self.sign * self.given
        return (self.gamble * factor).identity(), self.given

    def formula(self, relation: Math | None = None) -> Inline:
        """The bound, by its own relation unless another is given."""
        if self.gamble.is_fixed:
            term = expectation_formula(self.gamble.parts[()], self.given)
        elif self.given is None:
            term = math("E(@)", self.gamble.formula())
        else:
            term = math("E(@)", joined([self.gamble.formula(), GIVEN, self.given.formula()], " "))
        relation = relation or (AT_LEAST if self.sign == LOWER else AT_MOST)
        return Formula(joined([term, relation, self.price.formula()], " "))


class ParametricAssessment(Symbolic, Displayable):
    """Bounds that have parameters. Make one by comparing `P` and `E` terms with those."""

    def __init__(self, bounds: Iterable[Bound | ParametricBound]) -> None:
        self.bounds = tuple(bounds)

    @property
    def name(self) -> str:
        """The name that displays use, which may be empty."""
        return self.bounds[0].name

    @property
    def equality(self) -> ParametricBound | None:
        """The first side, if the assessment says that one expectation equals one price."""
        match self.bounds:
            case ParametricBound() as first, ParametricBound() as second:
                if first.sign != second.sign and first.statement() == second.statement():
                    return first
        return None

    def named(self, name: str) -> ParametricAssessment:
        """The same assessment under a name."""
        return ParametricAssessment(bound._replace(name=name) for bound in self.bounds)

    def __and__(self, other: Assessment | ParametricAssessment) -> ParametricAssessment:
        return ParametricAssessment([*self.bounds, *sides_of(other)])

    def __rand__(self, other: Assessment) -> ParametricAssessment:
        return ParametricAssessment([*sides_of(other), *self.bounds])

    def __bool__(self) -> NoReturn:
        raise NotationError(
            "an assessment is neither true nor false, and Python would drop one bound of"
            " low <= P(a) <= high: write P(a).between(low, high)"
        )

    def formula(self) -> Inline:
        """The bounds, after any name."""
        sides = [bound._replace(name="").formula() for bound in self.bounds]
        if self.equality:
            sides = [self.equality.formula(EQUALS)]
        return [f"{self.name}: " if self.name else "", joined(sides, " and ")]

    def describe(self) -> Iterable[Block]:
        yield Paragraph(self.formula())


def sides_of(assessment: Assessment | ParametricAssessment) -> Sequence[Bound | ParametricBound]:
    """The bounds of a user's assessment, with or without parameters."""
    if isinstance(assessment, ParametricAssessment):
        return assessment.bounds
    if isinstance(assessment, Assessment):
        return assessment.bounds()
    raise InputError(f"expected an assessment such as P(a) >= eps, but got {excerpt(assessment)}")
