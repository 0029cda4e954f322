"""A parameter, the quantities that are affine in it, and the assessments that compare them."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Any, NamedTuple, NoReturn, cast

from exact.core.assessments import LOWER, Assessment, Bound, expectation_formula
from exact.core.display import (
    AT_LEAST,
    AT_MOST,
    MINUS,
    PLUS,
    TIMES,
    Block,
    Displayable,
    Inline,
    Paragraph,
    joined,
    plain,
)
from exact.core.errors import InputError, NotationError
from exact.core.gambles import Gamble, reciprocal
from exact.core.terms import Symbolic, Term
from polyhedra.errors import shorten
from polyhedra.numbers import Number, excerpt, rational

ZERO = Fraction(0)


class Affine(Symbolic, Displayable):
    """`constant + slope·parameter`: a number, a gamble or an expectation, once that has a value."""

    __array_ufunc__ = None  # NumPy scalars must leave arithmetic to us

    def __init__(self, parameter: Parameter, constant: Any, slope: Any) -> None:
        self.parameter = parameter
        self.constant = constant
        self.slope = slope

    def at(self, value: Number) -> Any:
        return self.constant + self.slope * self.parameter.admitted(value)

    def between(self, low: Any, high: Any) -> Any:
        """The assessment `low <= self <= high`."""
        return (self >= low) & (self <= high)

    def __add__(self, other: Any) -> Affine:
        other = self._like(other)
        return Affine(self.parameter, self.constant + other.constant, self.slope + other.slope)

    def __sub__(self, other: Any) -> Affine:
        return self + -self._like(other)

    def __rsub__(self, other: Any) -> Affine:
        return (-self).__add__(other)

    def __neg__(self) -> Affine:
        return Affine(self.parameter, -self.constant, -self.slope)

    def __pos__(self) -> Affine:
        return self

    def __mul__(self, other: Any) -> Affine:
        other = self._like(other)
        varying, fixed = (self, other) if other._is_fixed() else (other, self)
        if not fixed._is_fixed():
            self._refuse("multiplied by itself")
        if isinstance(fixed.constant, Term):
            self._refuse("multiplied by an expectation")
        factor = fixed.constant
        return Affine(self.parameter, varying.constant * factor, varying.slope * factor)

    def __truediv__(self, other: Any) -> Affine:
        if not (other := self._like(other))._is_fixed():
            self._refuse("in a divisor")
        return self * reciprocal(other.constant)

    def __rtruediv__(self, other: Any) -> Affine:
        return self._like(other) / self

    def __pow__(self, exponent: Any) -> Affine:
        if isinstance(exponent, Symbolic) or rational(exponent) != 1:
            self._refuse("raised to a power")
        return self

    def __rpow__(self, base: Any) -> NoReturn:
        self._refuse("in an exponent")

    __radd__ = __add__
    __rmul__ = __mul__

    def __ge__(self, other: Any) -> Any:
        return _at_least(self, self._like(other))

    def __le__(self, other: Any) -> Any:
        return _at_least(self._like(other), self)

    def __eq__(self, other: object) -> Any:
        sides = [x.constant if isinstance(x, Affine) else x for x in (self, other)]
        if any(isinstance(side, Term) for side in sides):
            return self.between(other, other)
        return isinstance(other, Affine) and self._identity() == other._identity()

    def __hash__(self) -> int:
        return hash(self._identity())

    def __gt__(self, other: object) -> NoReturn:
        raise NotationError("a credal set is closed, so an assessment uses >=, <= or ==")

    __lt__ = __gt__

    def formula(self) -> Inline:
        name, constant, slope = self.parameter.name, self.constant, self.slope
        start: Inline = constant if isinstance(constant, Fraction) else repr(constant)
        if isinstance(slope, Gamble):
            return [start, " ", PLUS, " (", slope.formula(), ")", TIMES, name]
        multiple: Inline = name if abs(slope) == 1 else [abs(slope), TIMES, name]
        if not slope:
            return start
        if isinstance(constant, Fraction) and not constant:
            return [MINUS if slope < 0 else "", multiple]
        return [start, " ", MINUS if slope < 0 else PLUS, " ", multiple]

    def describe(self) -> Iterable[Block]:
        yield Paragraph(self.formula())

    def _identity(self) -> Hashable:
        return self.parameter.name, self.parameter.range, self.constant, self.slope

    def _is_fixed(self) -> bool:
        return self.slope.is_zero() if isinstance(self.slope, Gamble) else not self.slope

    def _like(self, other: Any) -> Affine:
        """The other operand as an affine quantity, checked to combine with this one."""
        if not isinstance(other, Affine):
            constant = other if isinstance(other, Term | Gamble) else rational(other)
            other = Affine(self.parameter, constant, ZERO)
        sole_parameter([self.parameter, other.parameter])
        for one, two in (self, other), (other, self):
            if isinstance(one.constant, Term) and isinstance(two.constant, Gamble):
                raise InputError("an event or gamble stands outside P(…) and E(…)")
        return cast(Affine, other)

    def _refuse(self, how: str) -> NoReturn:
        name = shorten(self.parameter.name)
        raise InputError(f"a bound or payoff must be affine in {name}, but here {name} is {how}")


class Parameter(Affine):
    """A real number, known only to lie in a closed interval, for use in bounds and payoffs.

    >>> from exact import P, Space
    >>> win, loss = Space(["win", "loss"]).singletons()
    >>> eps = Parameter("eps", between=(0, 1))
    >>> P(win) >= (1 - eps) / 2
    P(win) >= 1/2 - 1/2*eps
    >>> (3 * win - eps).at("1/2")
    5/2*win - 1/2*loss
    """

    def __init__(self, name: str, between: Sequence[Number]) -> None:
        if not isinstance(name, str) or not name.isidentifier():
            raise InputError(
                f"a parameter's name is one word, such as 'eps', and not {excerpt(name)}"
            )
        if not isinstance(between, list | tuple) or len(between) != 2:
            raise InputError("a parameter lies between two numbers, as in between=[0, 1]")
        self.name = name
        self.range = low, high = rational(between[0]), rational(between[1])
        if low > high:
            raise InputError(plain([f"no value of {name} lies between ", low, " and ", high]))
        super().__init__(self, ZERO, Fraction(1))

    @property
    def symbol(self) -> Any:
        """The plain SymPy symbol that stands for the parameter in formulas."""
        from sympy import Symbol

        return Symbol(self.name)

    def admitted(self, value: Number) -> Fraction:
        """A value of the parameter, checked to be in its range."""
        low, high = self.range
        if not low <= (number := rational(value)) <= high:
            words = [f"{self.name} lies between ", low, " and ", high, ", and so is not ", number]
            raise InputError(shorten(plain(words), 200))
        return number

    def _sympy_(self) -> Any:
        return self.symbol


class MovingBound(NamedTuple):
    """A bound whose price is that of `bound`, plus `slope` times the parameter."""

    bound: Bound
    slope: Fraction

    def at(self, value: Fraction) -> Bound:
        return self.bound._replace(price=self.bound.price + self.slope * value)


class ParametricAssessment(Symbolic, Displayable):
    """Bounds on one unconditional expectation, at prices that are affine in a parameter."""

    def __init__(self, parameter: Parameter, bounds: Iterable[MovingBound]) -> None:
        self.parameter = parameter
        self.bounds = tuple(bounds)

    def named(self, name: str) -> ParametricAssessment:
        renamed = (x._replace(bound=x.bound._replace(name=name)) for x in self.bounds)
        return ParametricAssessment(self.parameter, renamed)

    def __and__(self, other: Assessment | ParametricAssessment) -> ParametricAssessment:
        sole_parameter(parameters_in([self, other]))
        return ParametricAssessment(self.parameter, [*self.bounds, *moving_bounds(other)])

    def __rand__(self, other: Assessment) -> ParametricAssessment:
        return ParametricAssessment(self.parameter, [*moving_bounds(other), *self.bounds])

    __bool__ = Assessment.__bool__

    def formula(self) -> Inline:
        name = self.bounds[0].bound.name
        return [name, ": " * bool(name), joined(map(self._side, self.bounds), " and ")]

    def describe(self) -> Iterable[Block]:
        yield Paragraph(self.formula())

    def _side(self, moving: MovingBound) -> Inline:
        bound, price = moving.bound, Affine(self.parameter, moving.bound.price, moving.slope)
        relation = AT_LEAST if bound.sign == LOWER else AT_MOST
        return joined([expectation_formula(bound.gamble, None), relation, price.formula()], " ")


def moving_bounds(assessment: Assessment | ParametricAssessment) -> Sequence[MovingBound]:
    if isinstance(assessment, ParametricAssessment):
        return assessment.bounds
    if not isinstance(assessment, Assessment):
        raise InputError(
            f"expected an assessment such as P(a) >= eps, but got {excerpt(assessment)}"
        )
    return [MovingBound(bound, ZERO) for bound in assessment.bounds()]


def parameters_in(items: Iterable[Any]) -> list[Parameter]:
    return [x.parameter for x in items if isinstance(x, Affine | ParametricAssessment)]


def sole_parameter(parameters: Sequence[Parameter]) -> Parameter:
    if not parameters:
        raise InputError("there is no parameter here: make one with Parameter('eps', (0, 1))")
    first = parameters[0]
    for other in parameters:
        if (other.name, other.range) != (first.name, first.range):
            how = "two ranges" if other.name == first.name else f"also {shorten(other.name)}"
            raise InputError(f"one parameter at a time: there is {shorten(first.name)}, and {how}")
    return first


def split(gamble: Any) -> tuple[Any, Any, list[Parameter]]:
    """A user's gamble as its constant part and its slope, with the parameters that it mentions.

    Each part is a number or whatever `Space.gamble` reads.
    """
    if isinstance(gamble, Affine):
        return gamble.constant, gamble.slope, [gamble.parameter]
    if not isinstance(gamble, list | tuple | Mapping):
        return gamble, ZERO, []
    values = list(gamble.values() if isinstance(gamble, Mapping) else gamble)
    parts: list[Any] = [
        [x.constant if isinstance(x, Affine) else x for x in values],
        [x.slope if isinstance(x, Affine) else 0 for x in values],
    ]
    if isinstance(gamble, Mapping):
        parts = [dict(zip(gamble, part)) for part in parts]
    return parts[0], parts[1], parameters_in(values)


def _at_least(high: Affine, low: Affine) -> Assessment | ParametricAssessment:
    """The assessment `high >= low`, as a bound on the expectation that the user wrote."""
    slope = low.slope - high.slope
    if not any(isinstance(x.constant, Term) for x in (high, low)):
        raise NotationError("an assessment compares a probability or expectation, as P(a) >= eps")
    if isinstance(slope, Gamble):
        if slope.min() != slope.max():
            raise InputError("the parameter may move an assessment's bound, but not its gamble")
        slope = slope.min()
    fixed: Assessment = high.constant >= low.constant
    if not slope:
        return fixed
    if fixed.given is not None:
        raise InputError(
            f"the parameter may appear only in unconditional bounds, and not in one on"
            f" {plain(expectation_formula(fixed.gamble, fixed.given))}"
        )
    (bound,) = fixed.bounds()
    return ParametricAssessment(high.parameter, [MovingBound(bound, bound.sign * slope)])
