"""Where in the box a model avoids loss or is coherent, or an option is optimal."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, partial

import sympy

from exact.core.display import Inline
from exact.parametric import displays, expressions
from exact.parametric.algebra import sign_at
from exact.parametric.cells.cell import Cell
from exact.parametric.cells.partitions import leaves, partition, whole
from exact.parametric.derivations import Derivation
from exact.parametric.formulas import (
    ALWAYS,
    NEVER,
    Branch,
    Condition,
    Missing,
    Quotient,
    all_of,
    any_of,
)
from exact.parametric.inequalities import intersection
from exact.parametric.linear import Projection
from exact.parametric.piecewise import condition_of, where
from exact.parametric.problems import Variables
from exact.parametric.programs import Row, products
from exact.parametric.verification import agrees
from exact.parametric.witnesses import Loss, Problem, Signs, Value
from exact.polynomials.algebraic import as_fraction


@dataclass(frozen=True)
class Region:
    """The values of the parameters that meet a condition, and perhaps some `undecided` others."""

    variables: Variables
    condition: Condition
    undecided: Condition = NEVER

    @classmethod
    def of(cls, variables: Variables, solution: Derivation | Projection) -> Region:
        """Where a solution has a value."""
        if isinstance(solution, Projection):
            return cls(variables, solution.region)
        if solution.has_value_throughout:
            return cls(variables, ALWAYS)
        valued, undecided, reached = [], [], ALWAYS
        for value, condition in solution.formula:
            if not isinstance(value, Missing):
                valued.append(all_of([reached, condition]))
                continue
            if value is Missing.UNDECIDED:
                undecided.append(all_of([reached, condition]))
            reached = all_of([reached, condition.negated()])
        return cls(variables, any_of(valued), any_of(undecided))

    @classmethod
    def of_truth(cls, variables: Variables, task: Callable[[Cell], bool]) -> Region:
        """Where a task for the cells says yes."""
        box = variables.box
        derivation = Derivation(box, task, lambda holds: (box.zero, box.one) if holds else None)
        return cls.of(variables, derivation)

    @classmethod
    def common_to(cls, variables: Variables, conditions: Iterable[Condition]) -> Region:
        """Where all these hold. In several parameters, each must be linear and convex."""
        box, found = variables.box, []
        for condition in conditions:
            if cls(variables, condition).is_empty:
                return cls(variables, NEVER)  # and the later ones need not be found
            found.append(condition)
        if box.size == 1:
            return cls(variables, condition_of(box, where(box, all_of(found))))
        return cls(variables, found[0] if len(found) == 1 else intersection(box, found))

    @property
    def is_settled(self) -> bool:
        """Whether it is known of every point whether it belongs."""
        return self.undecided == NEVER

    @property
    def is_whole(self) -> bool:
        """Whether it is known to be the whole box."""
        return self.condition == ALWAYS

    @property
    def is_empty(self) -> bool:
        """Whether it is known to have no point."""
        corner = tuple(low for low, _ in self.variables.box.ends)
        is_constant = all(x.polynomial.is_constant() for x in self.condition.atoms())
        return self.is_settled and is_constant and not self.condition.holds_at(corner)

    @cached_property
    def expression(self) -> sympy.Basic:
        """For SymPy: a set of values of a sole parameter, and a condition on several."""
        parameters = self.variables.parameters
        if not self.is_settled:
            known, rest = (x.expression for x in self._known_and_undecided())
            if len(parameters) > 1:
                return known | (rest & expressions.PERHAPS)
            rest = sympy.ConditionSet(parameters[0].symbol, expressions.PERHAPS, rest)
            return sympy.Union(known, rest, evaluate=False) if known.is_empty is False else rest
        if len(parameters) == 1:
            return expressions.as_set(where(self.variables.box, self.condition))
        return expressions.Notation(self.variables).condition(self.condition)

    def formula(self) -> Inline:
        """The region in words, to follow "for"."""
        parameters = self.variables.parameters
        if not self.is_settled:
            known, rest = self._known_and_undecided()
            return [known.formula(), " (but undecided for ", rest.formula(), ")"]
        if len(parameters) == 1:
            return displays.shown_segments(where(self.variables.box, self.condition), parameters[0])
        if self.is_whole or self.is_empty:
            return [("all" if self.is_whole else "no"), " values of the parameters"]
        return displays.shown_condition(self.expression)

    def point_outside(self) -> dict[str, Fraction] | None:
        """Rational values that are known not to belong, if some are found."""
        box = self.variables.box
        one = box.one, box.one
        formula = [Branch(Quotient(*one), any_of([self.condition, self.undecided]))]
        for leaf in leaves(partition(whole(box), partial(agrees, formula, one))):
            if leaf.result is False and not leaf.cell.minimal_polynomial:
                return self.variables.values(list(map(as_fraction, leaf.cell.sample)))
        return None

    def _known_and_undecided(self) -> tuple[Region, Region]:
        return Region(self.variables, self.condition), Region(self.variables, self.undecided)


def where_not_positive(variables: Variables, groups: Sequence[Sequence[Problem]]) -> Region:
    """Where in each group some problem has a minimum that is at most zero."""
    return Region.of_truth(variables, partial(_is_met, list(groups)))


def _is_met(groups: list[Sequence[Problem]], cell: Cell) -> bool:
    """The task. It needs only half of the witnesses: a member shows that a minimum is at most zero,
    and stakes that it is positive. One member often serves many problems."""
    members: list[tuple[Row, Value]] = []
    signs = Signs()
    for place, group in enumerate(groups):
        positive = []
        for problem in group:
            known = (value for weights, value in members if weights is problem.weights)
            if any(_serves(value, problem, cell, signs) for value in known):
                break
            found = problem.witnesses(cell)
            if isinstance(found, Loss):
                found.signs.require(cell)
                return False
            if _serves(found, problem, cell, signs):
                members.append((problem.weights, found))
                break
            positive += [found.at_least, Signs(positive=[found.stakes.numerator])]
        else:
            Signs().require(cell, *positive)
            groups.insert(0, groups.pop(place))  # it is likely to fail on the next cell too
            return False
    signs.require(cell, *(value.at_most for _, value in members))
    return True


def _serves(member: Value, problem: Problem, cell: Cell, signs: Signs) -> bool:
    """Whether a member keeps a minimum at most zero at the sample. If so, `signs` gains why."""
    means = products(problem.rivals or [problem.objective], member.masses)
    if any(sign_at(mean, cell.sample) > 0 for mean in means):
        return False
    signs.non_negative += [-mean for mean in means]
    return True
