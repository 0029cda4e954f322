"""A formula with the names of its parameters, in the forms that users ask for."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

from exact.core.assessments import LOWER
from exact.core.certificates import Certificate
from exact.core.display import Block, Paragraph
from exact.parametric import displays, expressions
from exact.parametric.derivations import Derivation
from exact.parametric.formulas import (
    Condition,
    Formula,
    Missing,
    all_of,
    canonical,
    conjuncts,
    negated,
)
from exact.parametric.linear import Projection
from exact.parametric.pieces import Pieces, scaled
from exact.parametric.problems import Variables

if TYPE_CHECKING:
    from sympy import Basic, Expr


@dataclass(frozen=True)
class Answer:
    """A lower (`sign` 1) or upper (-1) prevision, from the `solution` for its objective."""

    variables: Variables
    sign: int
    solution: Projection | Derivation

    @property
    def is_piece_by_piece(self) -> bool:
        """Whether it is complete and in a sole parameter, and so is given by its `pieces`."""
        return self.variables.box.size == 1 and self.solution.is_complete

    @cached_property
    def pieces(self) -> Pieces:
        """A rational function for each part of a sole parameter's interval."""
        pieces = self.solution.pieces()
        return pieces if self.sign == LOWER else scaled(pieces, -1)

    @cached_property
    def formula(self) -> Formula:
        """The branches that a certificate claims."""
        return self.solution.formula if self.sign == LOWER else negated(self.solution.formula)

    @cached_property
    def expression(self) -> Expr:
        """The answer for SymPy."""
        if self.is_piece_by_piece:
            return expressions.from_pieces(self.pieces, self.variables.parameters[0])
        return expressions.Notation(self.variables).formula(self.formula)

    def cases(self, granted: Condition) -> list[displays.Case]:
        """The branches for a reader who takes a condition for granted, such as that of no loss."""
        notation, parts = expressions.Notation(self.variables), conjuncts(granted)
        return [
            (
                notation.expression(value),
                notation.condition(
                    all_of(x for x in conjuncts(condition) if not _is_among(x, parts))
                ),
            )
            for value, condition in self.formula
            if value is not Missing.NO_VALUE or not _is_among(condition.negated(), [granted])
        ]


def _is_among(condition: Condition, others: Sequence[Condition]) -> bool:
    return any(canonical(condition) == canonical(other) for other in others)


@dataclass(frozen=True, repr=False)
class FormulaCertificate(Certificate):
    """A certificate of a whole formula or region, which is its `value`."""

    expression: Basic = field(default=None, compare=False)

    @property
    def value(self) -> Basic:
        """The formula or the region that is claimed."""
        return self.expression

    def describe(self) -> Iterable[Block]:
        kind = self.claim.get("property", self.claim["kind"])
        yield Paragraph(["Certificate: ", kind, ", ", displays.math(self.expression)])
