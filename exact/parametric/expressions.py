"""Formulas and regions as SymPy objects, in the form in which a paper would print them."""

from __future__ import annotations

from functools import cmp_to_key
from math import prod

import sympy
from flint import fmpq, fmpq_poly
from sympy import Basic, Expr

from exact.parametric.algebra import Polynomial, factors, primitive
from exact.parametric.formulas import (
    ALWAYS,
    NON_NEGATIVE,
    POSITIVE,
    RELATIONS,
    Condition,
    Expression,
    Formula,
    Missing,
    Quotient,
    Sign,
)
from exact.parametric.parameters import Parameter
from exact.parametric.pieces import Pieces, Segments, Span, intervals, spans
from exact.parametric.problems import Variables
from exact.polynomials.algebraic import Algebraic, Real, to_fmpq
from exact.polynomials.reals import sign_at, sign_of

UNDECIDED = sympy.Function("undecided")()
"""What a formula gives where it could not be settled."""
PERHAPS = sympy.Eq(UNDECIDED, 1, evaluate=False)
"""What a region says there. As an equation, it is neither true nor false in an `if`."""

MOST_COMPARED = 12


class _OnlyOfNumbers:
    """SymPy compares all pairs of terms after each substitution, which takes minutes for a hundred.
    A long maximum or minimum waits until its terms are numbers."""

    def __new__(cls, *terms: Expr, **_: object) -> Expr:
        plain = sympy.Max if issubclass(cls, sympy.Max) else sympy.Min
        if all(sympy.sympify(term, strict=True).is_Number for term in terms):
            return (max if plain is sympy.Max else min)(terms)
        return plain.__new__(cls, *terms, evaluate=False)


class Max(_OnlyOfNumbers, sympy.Max):  # type: ignore[misc]
    """The greatest of many terms."""


class Min(_OnlyOfNumbers, sympy.Min):  # type: ignore[misc]
    """The least of many terms."""


class Notation:
    """Writes polynomials in some parameters."""

    def __init__(self, variables: Variables) -> None:
        self._symbols = [parameter.symbol for parameter in variables.parameters]
        self._box = variables.box
        ends = enumerate(self._box.ends)
        self._near_centre = [low + (high - low) * 50 / (101 + k) for k, (low, high) in ends]

    def formula(self, formula: Formula) -> Expr:
        """A `Piecewise`, unless the first branch holds throughout the box."""
        if formula[0].condition == ALWAYS:
            return self.expression(formula[0].value)
        branches = [(self.expression(x.value), self.condition(x.condition)) for x in formula]
        return sympy.Piecewise(*branches, evaluate=False)

    def expression(self, expression: Expression | Missing) -> Expr:
        """SymPy is kept from comparing the terms, which are all needed and may be many."""
        if isinstance(expression, Missing):
            return sympy.nan if expression is Missing.NO_VALUE else UNDECIDED
        if isinstance(expression, Quotient):
            return self._quotient(expression.numerator, expression.denominator)
        is_long = len(expression.parts) > MOST_COMPARED
        greatest, least = (Max, Min) if is_long else (sympy.Max, sympy.Min)
        extreme = greatest if expression.sign > 0 else least
        return extreme(*map(self.expression, expression.parts), evaluate=False)

    def condition(self, condition: Condition) -> Basic:
        """A relation, or a conjunction or disjunction."""
        if isinstance(condition, Sign):
            return self._relation(condition.polynomial, condition.signs)
        return (sympy.And if condition.is_all else sympy.Or)(*map(self.condition, condition.parts))

    def _relation(self, polynomial: Polynomial, signs: frozenset[int]) -> Basic:
        """With no minus. A constant side stands on the right, and else the smaller on the left."""
        if polynomial.is_constant():
            return sympy.S(sign_of(polynomial.leading_coefficient()) in signs)
        polynomial = primitive(polynomial)
        if (mixture := self._mixture(self._oriented(polynomial))) is not None:
            sign = 1 if self._oriented(polynomial) == polynomial else -1
            return sympy.Rel(
                mixture, 0, RELATIONS[frozenset(sign * x for x in signs)], evaluate=False
            )
        if sum(map(any, polynomial.monoms())) == 1:
            polynomial /= abs(polynomial.leading_coefficient())
        ring, terms = self._box.ring, polynomial.to_dict().items()
        left, right = (
            ring.from_dict({m: sign * x for m, x in terms if sign * x > 0}) for sign in (1, -1)
        )
        is_descending = signs in (POSITIVE, NON_NEGATIVE) and not right.is_constant()
        if left.is_constant() or is_descending:
            left, right, signs = right, left, frozenset(-sign for sign in signs)
        return sympy.Rel(
            self._expanded(left), self._expanded(right), RELATIONS[signs], evaluate=False
        )

    def _quotient(self, top: Polynomial, bottom: Polynomial) -> Expr:
        """As one fraction, or with its whole part apart if that takes fewer letters."""
        if bottom.is_constant():
            top /= bottom
            is_product = _letters(top) < _spelt(top)
            return self._factored(top, self._box.one) if is_product else self._short(top)
        whole, rest = divmod(top, bottom)
        if len(bottom) == 1 and _spelt(whole) + _letters(rest) + 1 < _letters(top):
            return self._expanded(whole) + self._factored(rest, bottom)
        return self._factored(top, bottom)

    def _factored(self, top: Polynomial, bottom: Polynomial) -> Expr:
        """With factors that are positive in the middle of the box, as 1 - a is, but for the
        longest of the numerator, which takes up a minus."""
        if not top:
            return sympy.S.Zero
        above, below = ([(self._oriented(x), n) for x, n in factors(p)] for p in (top, bottom))
        unit = _unit(top, above) / _unit(bottom, below)
        odd = [k for k, (x, power) in enumerate(above) if power % 2 and not self._keeps_sign(x)]
        if unit < 0 and odd:
            longest = max(odd, key=lambda k: len(above[k][0]))
            above[longest], unit = (-above[longest][0], above[longest][1]), -unit
        powers = [*above, *((x, -n) for x, n in below)]
        return sympy.Mul(number(unit), *(self._short(x) ** n for x, n in powers))

    def _short(self, polynomial: Polynomial) -> Expr:
        mixture = self._mixture(polynomial)
        return self._expanded(polynomial) if mixture is None else mixture

    def _mixture(self, polynomial: Polynomial) -> Expr | None:
        """As x·p + (1 - x)·q for a probability x, if that takes fewer letters."""
        for k, degree in enumerate(polynomial.degrees() if polynomial.total_degree() > 1 else ()):
            if degree == 1 and self._box.ranges[k][0] >= 0 and self._box.ranges[k][1] <= 1:
                p, q = polynomial.subs({k: 1}), polynomial.subs({k: 0})
                is_mixed = not p.is_constant() and not q.is_constant()
                if is_mixed and _letters(p) + _letters(q) + 2 < _spelt(polynomial):
                    x, one = self._symbols[k], self._box.one
                    return x * self._factored(p, one) + (1 - x) * self._factored(q, one)
        return None

    def _oriented(self, polynomial: Polynomial) -> Polynomial:
        is_negative = len(polynomial) > 1 and polynomial(*self._near_centre) < 0
        return -polynomial if is_negative else polynomial

    def _keeps_sign(self, polynomial: Polynomial) -> bool:
        """Whether a factor reads best as it is: a single parameter, or a face of the box."""
        return len(polynomial) == 1 or any(polynomial in faces for faces in self._box.faces)

    def _expanded(self, polynomial: Polynomial) -> Expr:
        monomials = (
            sympy.Mul(number(x), *(s ** int(n) for s, n in zip(self._symbols, powers) if n))
            for powers, x in polynomial.terms()
        )
        return sympy.Add(*monomials)


def _unit(polynomial: Polynomial, parts: list[tuple[Polynomial, int]]) -> fmpq:
    return polynomial.leading_coefficient() / prod(x.leading_coefficient() ** n for x, n in parts)


def _spelt(polynomial: Polynomial) -> int:
    """How many letters it takes to write a polynomial out."""
    return sum(len(powers) - powers.count(0) for powers in polynomial.monoms())


def _letters(polynomial: Polynomial) -> int:
    """How many it takes to write its factors."""
    return sum(_spelt(factor) for factor, _ in factors(polynomial))


def from_pieces(pieces: Pieces, parameter: Parameter) -> Expr:
    """A `Piecewise` in a sole parameter, whose conditions take its own interval for granted."""
    symbol, (least, most) = parameter.symbol, map(to_fmpq, parameter.range)
    branches, is_gapless, reached = [], True, (least, False)
    for span in spans(pieces):
        is_gapless &= reached == (span.low, not span.has_low)
        reached = span.high, span.has_high
        if is_gapless and reached == (most, True):
            condition = sympy.true
        elif span.low == span.high:
            condition = sympy.Eq(symbol, number(span.low), evaluate=False)
        else:
            ends = [] if is_gapless else [_bound(symbol, ">", span.low, span.has_low)]
            if reached != (most, True):
                ends.append(_bound(symbol, "<", span.high, span.has_high))
            condition = sympy.And(*ends) if len(ends) > 1 else ends[0]
        branches.append((on_span(span, symbol), condition))
    if branches[0][1] is sympy.true:
        return branches[0][0]
    # SymPy joins equal branches, and only those across a gap are not yet joined.
    return sympy.Piecewise(*branches, evaluate=not is_gapless)


def as_set(region: Segments) -> Basic:
    """Values of a sole parameter, as intervals and points."""
    parts = [
        sympy.FiniteSet(number(x.low))
        if x.low == x.high
        else sympy.Interval(number(x.low), number(x.high), not x.has_low, not x.has_high)
        for x in intervals(region)
    ]
    if len(parts) > 1:
        return sympy.Union(*parts, evaluate=False)
    return parts[0] if parts else sympy.EmptySet


def on_span(span: Span, symbol: Expr) -> Expr:
    """A ratio with whole coefficients and a positive denominator, or else a polynomial."""
    top, bottom = span.value
    if span.low == span.high and not isinstance(span.low, Algebraic):
        return number(top(span.low) / bottom(span.low))
    if bottom.degree() == 0:
        return _in_one_variable(top, symbol)
    scale = top.denom().lcm(bottom.denom()) * sign_at(bottom, span.segments()[0].inside())
    above, below = (_in_one_variable(x * scale, symbol) for x in (top, bottom))
    if not below.is_Add:
        return above / below
    inverse = sympy.Pow(below, -1, evaluate=False)
    return _assembled(sympy.Mul, [*sympy.Mul.make_args(above), inverse])


def number(value: Real) -> Expr:
    """A rational, a radical or a `CRootOf`."""
    if isinstance(value, Algebraic):
        return value.exact()
    return sympy.Rational.from_coprime_ints(int(value.p), int(value.q))


def _bound(symbol: Expr, relation: str, end: Real, is_closed: bool) -> sympy.Rel:
    return sympy.Rel(symbol, number(end), relation + "=" if is_closed else relation, evaluate=False)


def _in_one_variable(polynomial: fmpq_poly, variable: Expr) -> Expr:
    terms = [
        _assembled(sympy.Mul, [number(x), variable**k]) if k else number(x)
        for k, x in enumerate(polynomial.coeffs())
        if x
    ]
    return _assembled(sympy.Add, terms)


def _assembled(operation: type[Expr], parts: list[Expr]) -> Expr:
    """The sum or product that SymPy would make of parts that do not combine, in its own order.
    Its search for simplifications would take longer than the derivation of the formula."""
    numbers = [x for x in parts if x.is_Number and x is not operation.identity]
    others = sorted((x for x in parts if not x.is_Number), key=cmp_to_key(Basic.compare))
    return operation(*numbers, *others, evaluate=False)
