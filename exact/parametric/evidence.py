"""Formulas and their proofs as a certificate's data; docs/certificate-format.md has the keys."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from exact.parametric.algebra import Equation, Polynomial
from exact.parametric.cells.cell import Cell
from exact.parametric.cells.partitions import flattened
from exact.parametric.cells.steps import Cut, Empty, Leaf, Product, Step, Sum
from exact.parametric.formulas import (
    RELATIONS,
    Condition,
    Expression,
    Formula,
    Missing,
    Quotient,
    Sign,
)
from exact.parametric.programs import Sparse
from exact.parametric.witnesses import Loss, Value
from exact.polynomials.multivariate import written_polynomial

Data = dict[str, object]


def written_formula(formula: Formula) -> list[Data]:
    """The branches."""
    return [
        {"value": _written_value(value), "where": written_condition(condition)}
        for value, condition in formula
    ]


def written_condition(condition: Condition) -> Data:
    """A sign, or all or any of some conditions."""
    if isinstance(condition, Sign):
        return {
            "sign of": written_polynomial(condition.polynomial),
            "is": RELATIONS[condition.signs],
        }
    return {"all" if condition.is_all else "any": list(map(written_condition, condition.parts))}


def _written_value(value: Expression | Missing) -> object:
    if isinstance(value, Missing):
        return value.value
    if isinstance(value, Quotient):
        return {
            "ratio": [written_polynomial(value.numerator), written_polynomial(value.denominator)]
        }
    return {"max" if value.sign > 0 else "min": list(map(_written_value, value.parts))}


def written_steps(steps: Sequence[Step], comparisons: Mapping[Cell, Sequence[Step]]) -> Data:
    """The steps of a partition, with those that compare each cell's value with the formula."""
    writer = _Writer(comparisons)
    written = writer.steps(steps)
    return {"polynomials": writer.table, "steps": written}


class _Writer:
    """Each polynomial is written once, and cited by its place in the `table`."""

    def __init__(self, comparisons: Mapping[Cell, Sequence[Step]]) -> None:
        self.table: list[object] = []
        self._places: dict[str, int] = {}
        self._comparisons = comparisons

    def steps(self, steps: Sequence[Step]) -> list[Data]:
        written: list[Data] = []
        for step in flattened(steps):
            match step:
                case Sum(summands):
                    written.append({"sum": [[x, *map(self._place, each)] for x, each in summands]})
                case Product(factors):
                    written.append({"product": [[self._place(x), power] for x, power in factors]})
                case Equation(variable, top, bottom):
                    written.append(
                        {"solve": variable, "as": [self._place(top), self._place(bottom)]}
                    )
                case Cut(side, other):
                    cut: Data = {"cut": self._place(side.polynomial)}
                    cut["keep"] = ">" if side.is_strict else ">="
                    written.append(cut | {"rest": self.steps(other)})
                case Empty():
                    written.append(self._empty(step))
                case Leaf(cell, result):
                    written += self._leaf(cell, result)
        return written

    def _leaf(self, cell: Cell, result: object) -> list[Data]:
        if isinstance(result, Value):
            found: Data = {"value": self._value(result)}
        elif isinstance(result, Loss):
            found = {"impossible" if result.is_on_query else "loss": self._loss(result)}
        else:
            return [{"end": "formula"}]
        return [found, *self.steps(self._comparisons.get(cell, [Leaf(cell)]))]

    def _value(self, value: Value) -> Data:
        stakes, numerator, denominator = value.stakes
        data: Data = {
            "ratio": [self._place(numerator), self._place(denominator)],
            "stakes": self._vector(stakes),
            "layers": list(map(self._vector, value.layers)),
            "mass": self._vector(value.masses),
            "consistency": list(map(self._vector, value.consistency)),
        }
        return data | ({"reserve": self._loss(value.reserve)} if value.reserve else {})

    def _loss(self, loss: Loss) -> Data:
        return {"stakes": self._vector(loss.stakes), "amount": self._place(loss.amount)}

    def _empty(self, step: Empty) -> Data:
        if step.refutation is None:
            return {"end": "empty"}
        from exact.polynomials.positivity.evidence import Writer

        size = step.premises[0].polynomial.context().nvars()
        return {
            "end": "refuted",
            "premises": [[self._place(x.polynomial), x.relation] for x in step.premises],
            "refutation": Writer(range(size)).proof(step.refutation, step.premises),
        }

    def _vector(self, vector: Sparse) -> list[list[int]]:
        return [[place, self._place(x)] for place, x in sorted(vector.items())]

    def _place(self, polynomial: Polynomial) -> int:
        place = self._places.setdefault(str(polynomial), len(self.table))
        if place == len(self.table):
            self.table.append(written_polynomial(polynomial))
        return place
