"""The data of a certificate about parameters, as mathematics in the user's names for them."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from math import prod

from sympy import Expr, Integer, Rational, Symbol, cancel, factor

from exact.core.certificates import Part
from exact.core.display import Inline, Math
from exact.core.symbols import math
from exact.parametric import displays
from exact.textbook.solutions.prose import Data, bracketed, in_words

RELATIONS = {">=": r"\geq", ">": ">", "<=": r"\leq", "<": "<", "==": "=", "=": "=", "!=": r"\neq"}
MIRRORED = {">=": "<=", ">": "<", "<=": ">=", "<": ">"}

Polynomial = Sequence[Sequence[Part]]
"""Monomials, each a coefficient and then the positions of its parameters."""


def number(value: Fraction | int) -> Expr:
    """A rational as SymPy's."""
    return Rational(value.numerator, value.denominator)


def written(expression: Expr) -> Inline:
    """A polynomial as a sum, and a ratio in lowest terms."""
    top, bottom = cancel(expression).as_numer_denom()
    if bottom.is_number:
        return math("@", displays.math((top / bottom).expand()))
    sign = _leading_sign(bottom)
    return math("@", displays.math((sign * top).expand() / (sign * bottom).expand()))


def _leading_sign(polynomial: Expr) -> int:
    """That of its term of the lowest degree, so that we write 1 - a and not -(a - 1)."""
    if polynomial.is_number:
        return -1 if polynomial < 0 else 1
    _, lowest = min(polynomial.as_poly().terms(), key=lambda term: sum(term[0]))
    return -1 if lowest < 0 else 1


def multiple(coefficient: Expr, term: Inline | None) -> tuple[int, Inline | None]:
    """A term of a sum with its sign, as `notation.summands` takes it."""
    coefficient = factor(coefficient)
    if coefficient == 0:
        return 0, None
    sign = prod(map(_leading_sign, coefficient.as_numer_denom()))
    size = sign * coefficient
    is_sum = size.is_polynomial() and size.expand().is_Add
    if is_sum and term is None:
        return 1, written(coefficient)
    shown = bracketed(written(size)) if is_sum else written(size)
    if term is None:
        return sign, shown
    return sign, term if size == 1 else [shown, Math("*", r"\,"), term]


class Parameters:
    """The symbols of a model."""

    def __init__(self, model: Data) -> None:
        self.symbols = [Symbol(parameter["name"]) for parameter in model["parameters"]]

    def expression(self, monomials: Polynomial) -> Expr:
        """A polynomial as SymPy's."""
        terms = (
            prod((self.symbols[k] for k in places), start=number(x)) for x, *places in monomials
        )
        return sum(terms, Integer(0))

    def polynomial(self, monomials: Polynomial) -> Inline:
        """A polynomial as it is printed."""
        return written(self.expression(monomials))

    def ratios(self, value: Data | str) -> list[Expr]:
        """Those of which a value is the greatest or the least."""
        if isinstance(value, str):
            return []
        ((key, parts),) = value.items()
        if key == "ratio":
            return [factor(self.expression(parts[0]) / self.expression(parts[1]))]
        return [ratio for part in parts for ratio in self.ratios(part)]

    def value(self, value: Data) -> list[Inline]:
        """A formula in pieces, between which a line may end."""
        ((key, parts),) = value.items()
        if key == "ratio":
            return [written(self.ratios(value)[0])]
        first, *others = map(self.value, parts)
        pieces: list[Inline] = [math(f"\\{key}\\lbrace@", first), *others]
        return [*([x, math(", ")] for x in pieces[:-1]), [pieces[-1], math(r"\rbrace")]]

    def strongest(self, inequalities: Sequence[Data]) -> list[Data]:
        """Without any that another implies, as a > 3/4 does a > 0."""
        sides = [
            self.expression(x["sign of"]) * (1 if ">" in x["is"] else -1) for x in inequalities
        ]
        sides = [x / abs(x.as_poly().LC()) for x in sides]
        implied = [any((x - y).is_number and x - y > 0 for y in sides) for x in sides]
        return [x for x, is_implied in zip(inequalities, implied) if not is_implied]

    def condition(self, condition: Data, is_part: bool = False) -> Inline:
        """Inequalities, joined by words."""
        if "sign of" in condition:
            return self._comparison(condition["sign of"], condition["is"])
        ((key, parts),) = condition.items()
        if not parts:
            return "always" if key == "all" else "never"
        words = in_words(
            (self.condition(x, True) for x in parts), " and " if key == "all" else " or "
        )
        return ["(", words, ")"] if is_part and len(parts) > 1 else words

    def _comparison(self, monomials: Polynomial, relation: str) -> Inline:
        """With the positive terms on one side, and a parameter on the left."""
        left: Polynomial = [x for x in monomials if x[0] > 0]
        right: Polynomial = [[-x, *places] for x, *places in monomials if x < 0]
        if all(len(x) == 1 for x in left):
            left, right, relation = right, left, MIRRORED.get(relation, relation)
        if len(left) == 1:
            left, right = (
                [[Fraction(1), *left[0][1:]]],
                [[x / left[0][0], *places] for x, *places in right],
            )
        return math(f"@ {RELATIONS[relation]} @", self.polynomial(left), self.polynomial(right))
