"""Formulas in the parameters, as data: what is printed, and what a certificate claims."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple, TypeAlias

from exact.parametric.algebra import (
    Box,
    Point,
    Polynomial,
    content,
    primitive,
    sign_at,
    without_common_factor,
)
from exact.polynomials.algebraic import Real
from exact.polynomials.multivariate import value_at

POSITIVE, ZERO, NEGATIVE = frozenset([1]), frozenset([0]), frozenset([-1])
NON_NEGATIVE, ANY_SIGN = POSITIVE | ZERO, POSITIVE | ZERO | NEGATIVE
RELATIONS = {
    POSITIVE: ">",
    NON_NEGATIVE: ">=",
    ZERO: "==",
    ZERO | NEGATIVE: "<=",
    NEGATIVE: "<",
    POSITIVE | NEGATIVE: "!=",
}
"""How a polynomial with these signs compares with zero."""


@dataclass(frozen=True)
class Sign:
    """The condition that a polynomial has one of some signs."""

    polynomial: Polynomial
    signs: frozenset[int]

    def holds_at(self, point: Point) -> bool:
        """Whether the point meets the condition."""
        return sign_at(self.polynomial, point) in self.signs

    def negated(self) -> Sign:
        """The opposite condition."""
        return Sign(self.polynomial, ANY_SIGN - self.signs)

    def atoms(self) -> Iterator[Sign]:
        """The conditions on single polynomials."""
        yield self


@dataclass(frozen=True)
class Junction:
    """The condition that all the parts hold, or else that one does."""

    is_all: bool
    parts: Sequence[Condition]

    def holds_at(self, point: Point) -> bool:
        """Whether the point meets the condition."""
        return (all if self.is_all else any)(part.holds_at(point) for part in self.parts)

    def negated(self) -> Junction:
        """The opposite condition."""
        return Junction(not self.is_all, [part.negated() for part in self.parts])

    def atoms(self) -> Iterator[Sign]:
        """The conditions on single polynomials."""
        return (atom for part in self.parts for atom in part.atoms())


Condition: TypeAlias = Sign | Junction


def all_of(parts: Iterable[Condition]) -> Condition:
    """The conjunction, without needless nesting."""
    return _junction(True, parts)


def any_of(parts: Iterable[Condition]) -> Condition:
    """The disjunction, without needless nesting."""
    return _junction(False, parts)


def _junction(is_all: bool, parts: Iterable[Condition]) -> Condition:
    flat: list[Condition] = []
    for part in parts:
        flat += part.parts if isinstance(part, Junction) and part.is_all == is_all else [part]
    return flat[0] if len(flat) == 1 else Junction(is_all, flat)


def tidied(box: Box, condition: Condition) -> Condition:
    """The same condition on the box, where no face is negative, with each polynomial said once."""
    if isinstance(condition, Sign):
        for sign in 1, -1:
            if any(primitive(sign * condition.polynomial) in faces for faces in box.faces):
                return Sign(condition.polynomial, condition.signs - {-sign} or condition.signs)
        return condition
    parts: dict[Hashable, Condition] = {}
    for part in (tidied(box, part) for part in condition.parts):
        if not isinstance(part, Sign) or not condition.is_all:
            parts[canonical(part)] = part
            continue
        monic = part.polynomial / part.polynomial.leading_coefficient()
        sign = 1 if part.polynomial.leading_coefficient() > 0 else -1
        signs, earlier = frozenset(sign * x for x in part.signs), parts.get(str(monic))
        if isinstance(earlier, Sign) and not earlier.signs & signs:
            parts[canonical(part)] = part
        else:
            parts[str(monic)] = Sign(
                primitive(monic), earlier.signs & signs if isinstance(earlier, Sign) else signs
            )
    return _junction(condition.is_all, parts.values())


def conjuncts(condition: Condition) -> Sequence[Condition]:
    """The conditions that this one is the conjunction of."""
    return condition.parts if isinstance(condition, Junction) and condition.is_all else [condition]


def canonical(condition: Condition) -> Hashable:
    """What conditions have in common that differ only in order and by multiples."""
    if isinstance(condition, Junction):
        return condition.is_all, frozenset(map(canonical, condition.parts))
    unit = condition.polynomial.leading_coefficient() or 1
    signs = frozenset(x if unit > 0 else -x for x in condition.signs)
    return str(condition.polynomial / unit), signs


ALWAYS, NEVER = all_of([]), any_of([])


@dataclass(frozen=True)
class Quotient:
    """A quotient of polynomials. Make one with `of`, so that equal ones look the same."""

    numerator: Polynomial
    denominator: Polynomial

    @classmethod
    def of(cls, numerator: Polynomial, denominator: Polynomial) -> Quotient:
        """In lowest terms."""
        return cls.scaled(*without_common_factor([numerator, denominator]))

    @classmethod
    def scaled(cls, top: Polynomial, bottom: Polynomial) -> Quotient:
        """With the denominator 1, or else with the smallest whole coefficients."""
        unit = bottom.leading_coefficient()
        if not bottom.is_constant():
            unit *= content([x / unit for x in (*top.coeffs(), *bottom.coeffs())])
        return cls(top / unit, bottom / unit)

    def at(self, point: Point) -> Real | None:
        """The value, if it is defined."""
        bottom = value_at(self.denominator, point)
        return value_at(self.numerator, point) / bottom if bottom else None

    def negated(self) -> Quotient:
        """The opposite."""
        return Quotient(-self.numerator, self.denominator)

    def terms(self) -> Iterator[Quotient]:
        """The quotients in an expression."""
        yield self


@dataclass(frozen=True)
class Extremum:
    """The greatest (`sign` 1) or the least (-1) of some expressions."""

    sign: int
    parts: Sequence[Expression]

    def at(self, point: Point) -> Real | None:
        """The value, if every part is defined."""
        values = [x for part in self.parts if (x := part.at(point)) is not None]
        if len(values) < len(self.parts):
            return None
        return max(values) if self.sign > 0 else min(values)

    def negated(self) -> Extremum:
        """The opposite."""
        return Extremum(-self.sign, [part.negated() for part in self.parts])

    def terms(self) -> Iterator[Quotient]:
        """The quotients in an expression."""
        return (term for part in self.parts for term in part.terms())


Expression: TypeAlias = Quotient | Extremum


def extremum(sign: int, parts: Sequence[Expression]) -> Expression:
    """The greatest or the least of one part or more."""
    return parts[0] if len(parts) == 1 else Extremum(sign, parts)


class Missing(Enum):
    """Why a formula gives no number."""

    NO_VALUE = "none"
    """The model incurs loss, or the rule of conditioning is undefined."""
    UNDECIDED = "undecided"


class Branch(NamedTuple):
    """What a formula gives where a condition holds and those of earlier branches do not."""

    value: Expression | Missing
    condition: Condition


Formula: TypeAlias = Sequence[Branch]
"""There is no value where no branch's condition holds."""


def negated(formula: Formula) -> Formula:
    """The formula for the opposite quantity."""
    return [
        Branch(value if isinstance(value, Missing) else value.negated(), condition)
        for value, condition in formula
    ]
