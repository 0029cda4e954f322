"""Formulas for unconditional bounds that are affine in the parameters.

The members and the parameters then form one polytope. Its shadow on the parameters and the
expectation, extended upwards, is the epigraph of the lower prevision. So its lower facets are the
terms of a maximum, and its upright ones bound the region that avoids loss. Stakes prove each facet,
and a member at each vertex shows that nothing is missing.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from itertools import pairwise
from operator import mul
from typing import NamedTuple

from flint import fmpq

from exact.core.errors import ExactError
from exact.parametric.algebra import Box, Polynomial
from exact.parametric.formulas import (
    Branch,
    Condition,
    Formula,
    Quotient,
    extremum,
)
from exact.parametric.inequalities import (
    as_polynomial,
    condition_of,
    dot,
    least,
    length,
    not_implied,
    short_constraints,
)
from exact.parametric.pieces import Pieces, Segment
from exact.parametric.programs import Row
from exact.parametric.witnesses import Constraint, Problem
from exact.polynomials.multivariate import univariate
from exact.polynomials.rational_functions import RationalFunction
from polyhedra.cones import Cone, Vector, negated, primitive, unit
from polyhedra.linear import Infeasible, LinearProgram, Optimal, SparseVector
from polyhedra.numbers import over_one_denominator
from polyhedra.polyhedron import Polyhedron
from polyhedra.progress import progress
from polyhedra.projection import hull_by_oracle
from polyhedra.time_limits import check_time


class Affine(NamedTuple):
    """The gamble `(values + slopes·parameters) / scale`, in integers."""

    values: Sequence[int]
    slopes: Sequence[int]
    scale: int

    @classmethod
    def of(cls, row: Row, box: Box) -> Affine | None:
        """The row in this form, unless a parameter moves its entries by different amounts."""
        common, parts, _ = row.expansion
        values, slopes = [0] * len(row.vectors[0]), [0] * box.size
        multiple = int(common.p)
        for powers, vector in parts.items():
            if not any(powers):
                values = [multiple * x for x in vector]
            elif sum(powers) == 1 and vector.count(vector[0]) == len(vector):
                slopes[powers.index(1)] = multiple * vector[0]
            elif any(vector):
                return None
        return cls(values, slopes, int(common.q))


class Projection:
    """The epigraph of a linear problem's minimum. Its coordinates are 1, the parameters and z."""

    is_complete = True
    needs_layers = False

    def __init__(self, problem: Problem, gains: Sequence[Affine], objective: Affine) -> None:
        self.box, self._problem = problem.box, problem
        self._gains, self._objective = gains, objective
        self._states = len(problem.states)
        self._members: dict[Vector, SparseVector] = {}
        self._whole_lows = over_one_denominator([low for low, _ in self.box.ranges])

    @classmethod
    def of(cls, problem: Problem) -> Projection | None:
        """The projection, if the problem is linear."""
        size, weights = len(problem.states), problem.weights.distinct_entries(problem.states)
        if problem.rivals or weights != [problem.box.one]:
            return None
        if any(len(x.condition) < size for x in problem.constraints):
            return None
        rows = [problem.objective, *(x.gain for x in problem.constraints)]
        forms = list(filter(None, (Affine.of(row, problem.box) for row in rows)))
        return cls(problem, forms[1:], forms[0]) if len(forms) == len(rows) else None

    def with_objective(self, objective: Row) -> Projection | None:
        """The projection for another gamble, if that is affine. The two share their program, so
        each starts from the other's last basis."""
        form = Affine.of(objective, self.box)
        if form is None:
            return None
        other = Projection(self._problem.with_objective(objective), self._gains, form)
        other._program = self._program
        return other

    def with_equality(self, position: int) -> Projection:
        """The projection of the problem in which one constraint is an equality."""
        constraints = list(self._problem.constraints)
        constraints[position] = constraints[position]._replace(is_equality=True)
        problem = replace(self._problem, constraints=constraints)
        return Projection(problem, self._gains, self._objective)

    def with_gains(self, gains: Sequence[Row]) -> Projection:
        """The projection of the members that also accept these gambles, which must be affine."""
        forms = list(filter(None, (Affine.of(gain, self.box) for gain in gains)))
        if len(forms) < len(gains):
            raise ExactError("only affine gambles keep the members a polytope")
        added = (Constraint(gain, self._problem.given, False) for gain in gains)
        problem = replace(self._problem, constraints=[*self._problem.constraints, *added])
        return Projection(problem, [*self._gains, *forms], self._objective)

    @cached_property
    def has_value(self) -> bool:
        """Whether the model avoids loss somewhere."""
        return self._lowest((0, 1, *[0] * self.box.size)) is not None

    @cached_property
    def formula(self) -> Formula:
        """The greatest of the terms, in the region."""
        terms = [Quotient(self._term(facet), self.box.one) for facet in self._lower_facets]
        return [Branch(extremum(1, terms or [Quotient(self.box.zero, self.box.one)]), self.region)]

    @cached_property
    def region(self) -> Condition:
        """Where the model avoids loss."""
        return condition_of(self.box, *self._upright)

    def pieces(self) -> Pieces:
        """The formula in a sole parameter. The terms take turns in the order of their slopes."""
        if not self.has_value:
            return []
        lines = sorted((univariate(self._term(x)) for x in self._lower_facets), key=lambda x: x[1])
        ends = [fmpq(x[1], x[0]) for x in self._members]
        crossings = [(x[0] - y[0]) / (y[1] - x[1]) for x, y in pairwise(lines)]
        functions = [RationalFunction(line, line**0) for line in lines]
        pieces = [(Segment(min(ends), min(ends)), functions[0])]
        for (low, high), function in zip(pairwise([min(ends), *crossings, max(ends)]), functions):
            if low < high:
                pieces += [(Segment(low, high), function), (Segment(high, high), function)]
        return pieces

    def evidence(self) -> dict[str, object]:
        """Stakes for each term and each side of the region, and the members that were met."""
        inequalities, equations = self._upright
        sides = [*inequalities, *(x for row in equations for x in (row, negated(row)))]
        members = [
            {"at": [Fraction(x, point[0]) for x in point[1:-1]], "mass": masses}
            for point, masses in self._members.items()
        ]
        terms = [self._stakes(x, x[-1]) for x in progress(self._lower_facets, "terms")]
        return {
            "terms": terms or [[Fraction(0)] * len(self._gains)],
            "region": [self._stakes((*x, 0), 1) for x in progress(sides, "inequalities")],
            "members": members,
        }

    @cached_property
    def _program(self) -> LinearProgram:
        """The unknowns are the masses, and how far each parameter is above its lowest value."""
        (lows, common), gains = self._whole_lows, self._gains
        equalities = [i for i, x in enumerate(self._problem.constraints) if x.is_equality]
        return LinearProgram(
            [*([*x.values, *x.slopes] for x in gains), [1] * self._states + [0] * self.box.size],
            [*(Fraction(-sum(map(mul, x.slopes, lows)), common) for x in gains), 1],
            equalities=[*equalities, len(gains)],
            upper={self._states + k: high - low for k, (low, high) in enumerate(self.box.ranges)},
        )

    @cached_property
    def _constraints(self) -> tuple[list[Vector], list[Vector]]:
        """The epigraph's facets, each as short as its equations allow, and those."""
        if self.box.size == 1 and (chords := self._chords()):
            return chords, []
        width = self.box.size + 2
        shape = Polyhedron(Cone(hull_by_oracle(self._below, width), (), width), True)
        return short_constraints(shape)

    @cached_property
    def _lower_facets(self) -> list[Vector]:
        facets = [x for x in self._constraints[0] if x[-1]] if self.has_value else []
        return sorted(facets, key=lambda x: (length(x[1:-1]), length(x[:1]), x[1:]))

    @cached_property
    def _upright(self) -> tuple[list[Vector], list[Vector]]:
        """The inequalities and equations of the region, but for those that the box implies."""
        if not self.has_value:
            return [(-1, *[0] * self.box.size)], []
        facets, equations = self._constraints
        return not_implied(
            self.box, [x[:-1] for x in facets if not x[-1]], [x[:-1] for x in equations]
        )

    def _chords(self) -> list[Vector]:
        """In the plane, the facets are the two ends and each chord that has no point below it."""
        first, last = next(iter(self._members)), self._lowest((0, -1, 0))
        if last is None or first[1] * last[0] == last[1] * first[0]:
            return []
        facets: list[Vector] = [(-first[1], first[0], 0), (last[1], -last[0], 0)]
        pending = [(first, last)]
        while pending:
            check_time()
            left, right = pending.pop()
            chord = primitive(
                [left[k - 2] * right[k - 1] - left[k - 1] * right[k - 2] for k in range(3)]
            )
            if chord[-1] == 0:  # one of them lies straight above the other
                continue
            if point := self._below(chord):
                pending += [(left, point), (point, right)]
            else:
                facets.append(chord)
        return list(dict.fromkeys(map(primitive, facets)))

    def _term(self, facet: Vector) -> Polynomial:
        return as_polynomial(self.box, facet[:-1]) / -facet[-1]

    def _costs(self, functional: Vector) -> list[int]:
        """The functional on the unknowns, times the objective's scale and less a constant."""
        _, *slopes, height = functional
        values, shifts, scale = self._objective
        moves = [scale * slope + height * shift for slope, shift in zip(slopes, shifts)]
        return [*(height * x for x in values), *moves]

    def _below(self, functional: Vector) -> Vector | None:
        """A point or direction of the epigraph at which the functional is negative."""
        if functional[-1] < 0:
            return unit(self.box.size + 1, self.box.size + 2)
        point = self._lowest(functional)
        return point if point and sum(map(mul, functional, point)) < 0 else None

    def _lowest(self, functional: Vector) -> Vector | None:
        """A point of the epigraph at which the functional is least, unless there is no point."""
        outcome = self._program.minimum(self._costs(functional))
        if not isinstance(outcome, Optimal):
            return None
        entries, whole = outcome.point.entries, outcome.point.denominator
        masses = {j: x for j, x in entries.items() if j < self._states}
        lows, common = self._whole_lows
        moves = (entries.get(self._states + k, 0) for k in range(self.box.size))
        parameters = [whole * low + common * move for low, move in zip(lows, moves)]
        values, slopes, scale = self._objective
        mean = common * sum(values[j] * x for j, x in masses.items())
        mean += sum(map(mul, slopes, parameters))
        point = primitive([whole * common * scale, *(x * scale for x in parameters), mean])
        self._members[point] = SparseVector(masses, whole, self._states)
        return point

    def _stakes(self, functional: Vector, divisor: int) -> list[Fraction]:
        """Stakes that never pay more than the functional over the divisor, with z the objective."""
        outcome = self._program.minimum(self._costs(functional))
        if isinstance(outcome, Optimal):
            factor = Fraction(1, divisor * self._objective.scale)
        elif isinstance(outcome, Infeasible):
            factor = 1 / self._sure_loss(outcome.multipliers)
        else:
            raise ExactError("a polytope has a lowest point, yet none was found")
        return [y * gain.scale * factor for y, gain in zip(outcome.multipliers, self._gains)]

    def _sure_loss(self, multipliers: SparseVector) -> Fraction:
        """The least that these multiples of the gains lose, in any state and at any parameters."""
        stakes = list(multipliers)
        payoffs = (dot(stakes, column) for column in zip(*(x.values for x in self._gains)))
        slopes = [-dot(stakes, column) for column in zip(*(x.slopes for x in self._gains))]
        return least(self.box, [-max(payoffs), *slopes])
