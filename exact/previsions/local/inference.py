"""Loss, and natural and regular extension, by linear programs over all joint outcomes.

The steps are those of Walley, Pelessoni and Vicig (Direct algorithms for checking consistency and
making inferences from conditional probability assessments), so that conditions of probability
zero mean what they mean on a listed space.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple, TypeAlias

from exact.core.assessments import Bound
from exact.core.gambles import Event, Gamble
from exact.core.immutable import Immutable
from exact.core.products import ProductSpace
from exact.previsions.inference import CONDITIONS_KEPT
from exact.previsions.local.generation import GeneratedProgram
from exact.previsions.local.junctions import JunctionProgram
from exact.previsions.local.problems import Mixture, Problem, Solution
from exact.previsions.local.sums import ONE, ZERO, Sum, Term, Translation, added

FEW_CELLS = 1_500
"""Up to this many cells in all buckets, the junction tree is the faster however few the rows."""

Stakes: TypeAlias = Mapping[int, Fraction]
"""The positive stakes, by the positions of their bounds."""


class Dominance(NamedTuple):
    """Stakes, and the order of elimination by which to check what they gain."""

    stakes: Stakes
    order: Sequence[str]


class Reduction(NamedTuple):
    """The bounds that can be staked without any gain outside a condition.

    The `layers` rule the others out. The gain of the `reserve`, plus 1 on the condition of each
    usable bound, is at most the `allowance` inside the condition, and at most 0 outside it.
    """

    usable: Sequence[int]
    layers: Sequence[Mixture]
    reserve: Dominance
    allowance: Fraction


class Extension(NamedTuple):
    """A lower prevision, the stakes that force it, and a mixture that attains it."""

    value: Fraction
    forcing: Dominance
    mixture: Mixture
    reduction: Reduction | None = None


class Program:
    """The measures that meet some of the bounds and any `further` rows; see `Problem`."""

    def __init__(
        self,
        translation: Translation,
        gains: Mapping[int, Sum],
        weights: Sum,
        goals: Iterable[Sum] = (),
        further: Sequence[Sum] = (),
    ) -> None:
        self.positions = list(gains)
        rows = [*gains.values(), *further, translation.faithfulness()]
        self.problem = problem = Problem(translation.sizes, rows, weights, goals)
        cells = sum(step.cells(problem.sizes) for step in problem.steps)
        is_narrow = cells <= max(FEW_CELLS, len(rows) ** 2 // 4)
        self.solver = JunctionProgram(problem) if is_narrow else GeneratedProgram(problem)

    def dominance(self, solution: Solution) -> Dominance:
        """The part of a solution's stakes that is on the bounds."""
        stakes = {i: stake for i, stake in zip(self.positions, solution.stakes) if stake}
        return Dominance(stakes, self.problem.order)


class LocalInference(Immutable):
    """What follows from bounds on a product space. It returns witnesses, and no words."""

    def __init__(self, space: ProductSpace, bounds: Sequence[Bound]) -> None:
        self.space, self.bounds = space, bounds
        self.translation = Translation(space)
        self.terms = [self.translation.term(bound.gamble, bound.given) for bound in bounds]
        self.gains = [term.gain(x.sign, x.price) for term, x in zip(self.terms, bounds)]
        self.everything = range(len(bounds))

    @cached_property
    def member(self) -> tuple[Solution, Dominance]:
        """A mixture that meets every bound, or else stakes that lose the solution's value."""
        covered = added(term.weights for term in self.terms).times(-1)
        program = self.program(self.translation, self.everything, ONE, [covered])
        solution = program.solver.minimise(covered)
        return solution, program.dominance(solution)

    @cached_property
    def consistency(self) -> Reduction:
        """No bound is usable, unless the model incurs partial loss."""
        mixture = self.member[0].mixture
        return self.reduce(self.translation, ZERO, [] if mixture is None else [mixture])

    def program(
        self, translation: Translation, usable: Iterable[int], weights: Sum, goals: Iterable[Sum]
    ) -> Program:
        """The program in which these bounds are the rows."""
        return Program(translation, {i: self.gains[i] for i in usable}, weights, goals)

    def reduce(
        self, translation: Translation, condition: Sum, known: Sequence[Mixture] = ()
    ) -> Reduction:
        """Go on from the `known` layers. Each new one lies outside the condition, meets the bounds
        that are left, and rules out those to whose conditions it gives mass."""
        layers, usable = list(known), list(self.everything)
        for layer in layers:
            usable = self._missed(layer, usable)
        while usable:
            margins = added(self.terms[i].weights for i in usable)
            gains = {i: self.gains[i] for i in usable}
            program = Program(translation, gains, margins, [ONE], [condition.times(-1)])
            # The least total mass that gives the margins the integral 1 covers many of them.
            solution = program.solver.minimise(ONE)
            if solution.mixture is None:
                stakes, order = program.dominance(solution)
                scaled = {i: stake / solution.value for i, stake in stakes.items()}
                allowance = solution.stakes[len(usable)] / solution.value
                return Reduction(usable, layers, Dominance(scaled, order), allowance)
            layers.append(solution.mixture)
            usable = self._missed(solution.mixture, usable)
        return Reduction((), layers, Dominance({}, ()), Fraction(0))

    def extend(self, gamble: Gamble, given: Event | None, is_regular: bool) -> Extension | None:
        """The lower prevision, or None if the program has no member. That is so only for a model
        that incurs loss, or for regular extension given an event of upper probability zero."""
        translation = self.translation.continued()
        term = translation.term(gamble, given)
        return self.extend_term(translation, term, None if is_regular else given)

    def extend_term(
        self, translation: Translation, term: Term, given: Event | None
    ) -> Extension | None:
        """The same for a term that has been read. Unless it is `given` one, all bounds count."""
        reduction = None if given is None else self._outside(translation, term.weights, given)
        usable = self.everything if reduction is None else reduction.usable
        program = self.program(translation, usable, term.weights, [term.weighted])
        solution = program.solver.minimise(term.weighted)
        if solution.mixture is None:
            return None
        return Extension(solution.value, program.dominance(solution), solution.mixture, reduction)

    def _outside(self, translation: Translation, weights: Sum, given: Event) -> Reduction:
        if len(translation.sizes) > len(self.translation.sizes):
            return self.reduce(translation, weights)  # its order names the query's own variables
        kept = self._reductions
        if (reduction := kept.get(given)) is None:
            if len(kept) >= CONDITIONS_KEPT:
                kept.clear()
            reduction = kept[given] = self.reduce(translation, weights)
        return reduction

    @cached_property
    def _reductions(self) -> dict[Event, Reduction]:
        return {}

    def _missed(self, layer: Mixture, usable: Iterable[int]) -> list[int]:
        conditional = (i for i in usable if self.bounds[i].given is not None)
        return [i for i in conditional if not self.terms[i].weights.at(layer.worlds).any()]
