"""Parameters, the quantities that are polynomials in them, and the values that users give them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from fractions import Fraction
from itertools import chain
from math import prod
from typing import TYPE_CHECKING, Any, NoReturn, TypeAlias

from exact.core import notation
from exact.core.assessments import LOWER, UPPER, Assessment, Bound
from exact.core.display import (
    TIMES,
    Block,
    Displayable,
    Inline,
    Paragraph,
    joined,
    plain,
)
from exact.core.errors import InputError, LimitError, NotationError, unknown
from exact.core.gambles import Event, Gamble, reciprocal
from exact.core.symbols import math
from exact.core.terms import E, Symbolic, Term
from exact.parametric.assessments import ParametricAssessment, ParametricBound, sides_of
from polyhedra.errors import shorten
from polyhedra.numbers import NumberLike, excerpt, rational

if TYPE_CHECKING:
    from sympy import Symbol

MAX_PARAMETERS, MAX_DEGREE, MAX_MONOMIALS = 20, 20, 1_000

Monomial: TypeAlias = tuple[str, ...]
"""The names of its parameters in alphabetical order, each as often as its exponent."""
Coefficient: TypeAlias = Any
"""A Fraction, a Gamble or a Term. Which of them may meet is checked as a quantity is made."""
Values: TypeAlias = "NumberLike | Mapping[Any, NumberLike]"
"""A number for each parameter or its name; for a sole parameter, just the number."""


class Quantity(Symbolic, Displayable):
    """A polynomial in parameters: a number, a gamble or an expectation, once they have values."""

    __array_ufunc__ = None  # NumPy scalars must leave arithmetic to us

    def __init__(
        self, parameters: Sequence[Parameter], parts: Mapping[Monomial, Coefficient]
    ) -> None:
        self.parameters = tuple(parameters)
        self.parts: dict[Monomial, Coefficient] = {(): Fraction(0)}
        self.parts |= {
            monomial: x for monomial, x in parts.items() if not (monomial and _is_zero(x))
        }
        zero = next((x for x in parts.values() if isinstance(x, Gamble)), None)
        if zero is not None and not self.has(Gamble):  # a multiple of a zero gamble is a gamble
            self.parts[()] += zero

    @staticmethod
    def of(value: object) -> Quantity:
        """A number, a gamble or an expectation as a quantity, unless it is one."""
        if isinstance(value, Quantity):
            return value
        return Quantity((), {(): value if isinstance(value, Term | Gamble) else rational(value)})

    def at(self, values: Values) -> Coefficient:
        """The number, gamble or expectation for some values of the parameters."""
        numbers = read_values(self.parameters, values, allow_others=True)
        return sum(x * prod(numbers[name] for name in names) for names, x in self.parts.items())

    def between(self, low: object, high: object) -> Assessment | ParametricAssessment:
        """The assessment `low <= self <= high`."""
        return (self >= low) & (self <= high)

    def numbers(self) -> Iterable[Coefficient]:
        return self.parts.values()

    def expectation(self, given: object, term: Callable[..., Term] = E) -> Quantity:
        """The expectation of a gamble with parameters, by a function such as `E`."""
        if self.has(Term):
            raise InputError("expected an event or gamble, without P or E")
        if not self.has(Gamble):
            raise InputError("P and E take an event or gamble, but got a number with a parameter")
        return self.mapped(lambda x: term(x, given) if isinstance(x, Gamble) else x)

    def condition(self) -> Event | None:
        """What is given in an expectation with parameters."""
        first, *others = (x.given for x in self.parts.values() if isinstance(x, Term))
        if any(other != first for other in others):
            raise InputError("expectations under different conditions do not combine linearly")
        return first

    def mapped(self, function: Callable[[Coefficient], Coefficient]) -> Quantity:
        """With a linear function applied to each coefficient."""
        return Quantity(self.parameters, {names: function(x) for names, x in self.parts.items()})

    def has(self, kind: type) -> bool:
        """Whether some coefficient is of this kind."""
        return any(isinstance(x, kind) for x in self.parts.values())

    @property
    def is_fixed(self) -> bool:
        """Whether no parameter makes a difference."""
        return len(self.parts) == 1

    def identity(self) -> Hashable:
        """What equal numbers or gambles have in common."""
        return frozenset(self.parts.items())

    def __add__(self, other: object) -> Quantity:
        addend, parts = self._beside(other), dict(self.parts)
        for monomial, x in addend.parts.items():
            parts[monomial] = _sum(parts.get(monomial, 0), x)
        return Quantity(merged(self.parameters, addend.parameters), parts)

    def __sub__(self, other: object) -> Quantity:
        return self + -self._beside(other)

    def __rsub__(self, other: object) -> Quantity:
        return -self + other

    def __neg__(self) -> Quantity:
        return self.mapped(lambda x: -x)

    def __pos__(self) -> Quantity:
        return self

    def __mul__(self, other: object) -> Quantity:
        if type(other) in (int, Fraction):
            return self.mapped(lambda x: x * other)
        factor = self._beside(other)
        if self.has(Term) and factor.has(Term):
            raise InputError("an assessment is linear: multiply an expectation by a number only")
        if max(map(len, self.parts)) + max(map(len, factor.parts)) > MAX_DEGREE:
            raise LimitError(f"the degree in the parameters is past the limit of {MAX_DEGREE}")
        parts: dict[Monomial, Coefficient] = {}
        for names, x in self._summands():
            for others, y in factor._summands():
                monomial = tuple(sorted(names + others))
                parts[monomial] = _sum(parts.get(monomial, 0), x * y)
            if len(parts) > MAX_MONOMIALS:
                raise LimitError(f"this has more than {MAX_MONOMIALS:,} terms in the parameters")
        return Quantity(merged(self.parameters, factor.parameters), parts)

    def __truediv__(self, other: object) -> Quantity:
        divisor = self._beside(other)
        if not divisor.is_fixed:
            raise divisor._no_polynomial("in a divisor; multiply both sides by that instead")
        return self * reciprocal(divisor.parts[()])

    def __rtruediv__(self, other: object) -> Quantity:
        return self._beside(other) / self

    def __pow__(self, exponent: NumberLike) -> Quantity:
        if isinstance(exponent, Quantity):
            raise exponent._no_polynomial("in an exponent")
        power = rational(exponent)
        if power < 0 or power.denominator != 1:
            raise self._no_polynomial("raised to a negative or fractional power")
        if power > MAX_DEGREE:
            raise LimitError(f"the degree in the parameters is past the limit of {MAX_DEGREE}")
        return prod([self] * int(power), start=Quantity(self.parameters, {(): Fraction(1)}))

    def __rpow__(self, base: object) -> NoReturn:
        raise self._no_polynomial("in an exponent")

    __radd__ = __add__
    __rmul__ = __mul__

    def __ge__(self, other: object) -> Assessment | ParametricAssessment:
        return _at_least(self, self._beside(other))

    def __le__(self, other: object) -> Assessment | ParametricAssessment:
        return _at_least(self._beside(other), self)

    def __eq__(self, other: object) -> Any:
        if self.has(Term) or isinstance(other, Term):
            return self.between(other, other)
        if not isinstance(other, Quantity):
            return False
        if other.has(Term):
            return other.between(self, self)
        return self.identity() == other.identity() and self._ranges() == other._ranges()

    def __hash__(self) -> int:
        return hash(self.identity())

    def __gt__(self, other: object) -> NoReturn:
        raise NotationError("a credal set is closed, so an assessment uses >=, <= or ==")

    __lt__ = __gt__

    def formula(self) -> Inline:
        """The terms by rising degree, as in `1/2 - 1/2*eps`."""
        monomials = sorted((x for x in self.parts if not _is_zero(self.parts[x])), key=len)
        return notation.combination(_summand(names, self.parts[names]) for names in monomials)

    def describe(self) -> Iterable[Block]:
        yield Paragraph(self.formula())

    def _summands(self) -> list[tuple[Monomial, Coefficient]]:
        """The parts, without a constant that is the number 0 unless that is all."""
        is_needless = isinstance(self.parts[()], Fraction) and not self.parts[()]
        return list(self.parts.items())[1 if is_needless and not self.is_fixed else 0 :]

    def _ranges(self) -> Hashable:
        return frozenset((x.name, x.range) for x in self.parameters)

    def _beside(self, other: object) -> Quantity:
        """The other operand as a quantity, checked to combine with this one."""
        quantity = Quantity.of(other)
        if type(other) in (int, Fraction):
            return quantity
        if (self.has(Term) and quantity.has(Gamble)) or (self.has(Gamble) and quantity.has(Term)):
            raise InputError("an event or gamble stands outside P(…) and E(…)")
        return quantity

    def _no_polynomial(self, how: str) -> InputError:
        name = shorten(self.parameters[0].name)
        return InputError(f"a bound or payoff is a polynomial in {name}, but here {name} is {how}")


class Parameter(Quantity):
    """A real number, known only to lie in a closed interval, for use in bounds and payoffs.

    >>> from exact import P, Space
    >>> win, loss = Space(["win", "loss"]).singletons()
    >>> eps = Parameter("eps", between=(0, 1))
    >>> P(win) >= (1 - eps) / 2
    P(win) >= 1/2 - 1/2*eps
    >>> (3 * win - eps).at("1/2")
    5/2*win - 1/2*loss
    """

    def __init__(self, name: str, between: Sequence[NumberLike]) -> None:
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
        super().__init__([self], {(name,): Fraction(1)})

    @property
    def symbol(self) -> Symbol:
        """The plain SymPy symbol that stands for the parameter in formulas."""
        from sympy import Symbol

        return Symbol(self.name)

    def admitted(self, value: NumberLike) -> Fraction:
        """A value of the parameter, checked to be in its range."""
        low, high = self.range
        if not low <= (number := rational(value)) <= high:
            words = [f"{self.name} lies between ", low, " and ", high, ", and so is not ", number]
            raise InputError(shorten(plain(words), 200))
        return number

    def __reduce__(self) -> tuple[object, ...]:
        return Parameter, (self.name, self.range)

    def _sympy_(self) -> Symbol:
        return self.symbol


def merged(*groups: Iterable[Parameter]) -> tuple[Parameter, ...]:
    """The distinct parameters, in the order of their first mention."""
    found: dict[str, Parameter] = {}
    for parameter in chain(*groups):
        first = found.setdefault(parameter.name, parameter)
        if first is not parameter and first.range != parameter.range:
            raise InputError(f"the parameter {shorten(parameter.name)} has two ranges")
        if len(found) > MAX_PARAMETERS:
            raise LimitError(f"there are more parameters than the limit of {MAX_PARAMETERS}")
    return tuple(found.values())


def read_values(
    parameters: Sequence[Parameter], values: Values, allow_others: bool = False
) -> dict[str, Fraction]:
    """A user's value for each parameter, by its name."""
    if not isinstance(values, Mapping):
        if len(parameters) > 1:
            example = ", ".join(f"{x.name!r}: …" for x in parameters)
            raise InputError(f"give a value for each parameter, as in {{{shorten(example, 200)}}}")
        return {x.name: x.admitted(values) for x in parameters}
    given = {getattr(name, "name", name): value for name, value in values.items()}
    names = [parameter.name for parameter in parameters]
    for name in () if allow_others else given:
        if name not in names:
            raise unknown("parameter", name, names)
    for name in names:
        if name not in given:
            raise InputError(f"the parameter {shorten(name)} has no value")
    return {x.name: x.admitted(given[x.name]) for x in parameters}


def bounds_of(assessment: Assessment | ParametricAssessment) -> list[ParametricBound]:
    """The sides of an assessment, in which even a plain number is a quantity."""
    return [
        ParametricBound(Quantity.of(x.gamble), x.given, x.sign, Quantity.of(x.price), x.name)
        for x in sides_of(assessment)
    ]


def _at_least(high: Quantity, low: Quantity) -> Assessment | ParametricAssessment:
    """The assessment `high >= low`, as a bound on the expectation that the user wrote."""
    if not (high.has(Term) or low.has(Term)):
        raise NotationError("an assessment compares a probability or expectation, as P(a) >= eps")
    sign, excess = (LOWER, high - low) if high.has(Term) else (UPPER, low - high)
    gambles = {names: x.gamble for names, x in excess.parts.items() if isinstance(x, Term)}
    if () not in gambles:
        gambles[()] = next(iter(gambles.values())) * 0
    price = excess.mapped(lambda x: -Fraction(x.constant) if isinstance(x, Term) else -x)
    bound = ParametricBound(Quantity(excess.parameters, gambles), excess.condition(), sign, price)
    if bound.gamble.is_fixed and price.is_fixed:
        return Bound(gambles[()], excess.condition(), sign, price.parts[()]).assessment()
    return ParametricAssessment([bound])


def _is_zero(coefficient: Coefficient) -> bool:
    if isinstance(coefficient, Gamble):
        return coefficient.is_zero()
    return not isinstance(coefficient, Term) and coefficient == 0


def _sum(first: Coefficient, second: Coefficient) -> Coefficient:
    """To add nothing keeps an event an event, with its name."""
    for one, other in (first, second), (second, first):
        if isinstance(one, int | Fraction) and one == 0:
            return other
    return first + second


def _summand(monomial: Monomial, coefficient: Coefficient) -> tuple[Fraction | int, Inline | None]:
    """A term as it is displayed: a number, and what that multiplies."""
    factors: list[Inline] = [
        [notation.name(name), notation.raised(power) if power > 1 else ""]
        for name, power in Counter(monomial).items()
    ]
    if isinstance(coefficient, Fraction):
        return coefficient, joined(factors, TIMES) if factors else None
    shown = repr(coefficient) if isinstance(coefficient, Term) else coefficient.formula()
    return 1, joined([math("(@)", shown), *factors], TIMES) if factors else shown
