"""The probability measures on the simplex under which some polynomials have no expected loss."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import combinations
from operator import mul
from typing import NamedTuple

from gmpy2 import mpq

from exact.core.errors import Undecided
from exact.core.immutable import Immutable
from exact.core.spaces import Space
from exact.polynomials import extrema
from exact.polynomials.algebraic import Algebraic, Exact
from exact.polynomials.moments.column_generation import Stage, stages
from exact.polynomials.moments.optimality import MOST_CELLS, verified
from exact.polynomials.moments.problems import (
    Mixture,
    MomentProblem,
    Solution,
    Unsatisfiable,
    integral,
    lattice,
)
from exact.polynomials.nonnegativity import isolated_zeros, prove_nonnegative
from exact.polynomials.polynomial import Polynomial
from exact.polynomials.searches import limited_search
from exact.polynomials.subdivision import Cell, Point
from polyhedra.linear import LinearProgram, Optimal
from polyhedra.numbers import over_one_denominator, rational
from polyhedra.time_limits import check_time

RESERVE_WIDTH = Fraction(1, 2**24)


class Bounds(NamedTuple):
    """The least ∫p/∫w lies between `low` and `high`, which may be one algebraic number.

    The `mixture` attains `high`. On the `subdivision`, p - low·w - Σ stakes·gains is non-negative.
    """

    low: Exact
    high: Exact
    mixture: Mixture = ()
    stakes: Sequence[Exact] = ()
    subdivision: Cell | None = None


class Loss(NamedTuple):
    """On the `subdivision`, the `stakes` lose at least the `amount`."""

    stakes: Sequence[Fraction]
    amount: Fraction
    subdivision: Cell


class Mixtures(Immutable):
    """The engine under every model of infinite length. It returns witnesses, and no words."""

    def __init__(self, space: Space, gains: Sequence[Polynomial] = ()) -> None:
        self.space = space
        self.gains = gains
        self.one = Polynomial.constant(space, 1)

    @cached_property
    def member(self) -> Mixture | Loss:
        """A measure that meets the assessments, rational if one is found; or else a sure loss."""
        with limited_search():
            return self._member()

    def _member(self) -> Mixture | Loss:
        try:
            problem = self._room()
            if (solution := problem.solve()).value <= 1:
                return self._filled(solution)
            for stage in stages(problem, exactly=True):
                if found := self._settled(stage):
                    return found
            if self.extremes:
                return self.extremes[0]
            for stage in stages(problem, exactly=False):
                if found := self._settled(stage):
                    return found
        except Unsatisfiable as proof:  # then the stakes lose the same amount everywhere
            total = sum(map(mul, self.gains, proof.multipliers), 0 * self.one)
            return Loss(proof.multipliers, -total.coefficients.max(), (0 * self.one).cell())
        except Undecided as error:
            raise type(error)(f"it is open whether the model avoids sure loss: {error}") from None
        raise Undecided("it is open whether the model avoids sure loss")

    @cached_property
    def extremes(self) -> list[Mixture] | None:
        """The extreme members, if a combination of the gains is nowhere positive and has finitely
        many roots: only those can carry weight, and no multipliers need exist."""
        if not self.gains:
            return None
        with limited_search():
            problem = self._room()
            if problem.solve().value < 1:
                return None
            for stage in stages(problem, exactly=True):
                if stage.solution.value < 1 or (stage.optimum and stage.optimum.value < 1):
                    break
                if roots := self._roots_of(problem, stage):
                    return self._extreme_on(roots)
        return None

    def bounds(
        self,
        weighted: Polynomial,
        weights: Polynomial,
        width: Fraction | None = None,
        points: Sequence[Point] = (),
    ) -> Iterator[Bounds]:
        """Ever narrower bounds with their witnesses: down to a width, or else to the exact value
        if that is found. The `points` must carry a rational member with positive weights."""
        parts, degree = self.space.size, max(weighted.degree, weights.degree)
        start = [*points, *lattice(parts, min(degree, 8 if parts < 3 else 3 if parts < 6 else 1))]
        start.append((mpq(1, parts),) * parts)
        # A common level would drown small differences in the floating suggestions.
        level, top = coefficient_ratios(weighted, weights)
        bounds = [Fraction(0)] * len(self.gains)
        objective, reserve = weighted - weights * level, self._reserve(weights, points)
        problem = MomentProblem(objective, self.gains, bounds, weights, start, reserve)
        for stage in stages(problem, not width, width or Fraction(), top - level):
            solution, slack, cell, optimum = stage
            if optimum:
                value, mixture, multipliers, cell = optimum
                yield Bounds(value + level, value + level, mixture, multipliers[:-1], cell)
            else:
                high, stakes = solution.value + level, solution.multipliers[:-1]
                if reserve:
                    stakes = [x + slack * y for x, y in zip(stakes, reserve)]
                yield Bounds(high - slack, high, solution.mixture, stakes, cell)

    def among_extremes(self, weighted: Polynomial, weights: Polynomial) -> Bounds:
        """The exact value from the extreme members, of which one must have positive weights."""
        ratios = [
            (Algebraic.of(integral(weighted, mixture)) / total, mixture)
            for mixture in self.extremes or ()
            if (total := integral(weights, mixture))
        ]
        value, mixture = min(ratios, key=lambda ratio: ratio[0])
        return Bounds(value, value, mixture)

    def is_idle_given(self, weights: Polynomial) -> bool:
        """Whether any point at all becomes a member by adding mass where the weights vanish.

        It is enough that each Bernstein coefficient of the gains can be made up for.
        """
        degree = max((gain.degree for gain in self.gains), default=0)
        nulls = [point for point in lattice(self.space.size, degree) if not weights(point)]
        rows = [over_one_denominator(map(gain, nulls)) for gain in self.gains]
        for column in zip(*(gain.elevate(degree).coefficients for gain in self.gains)):
            needs = [-x * scale for x, (_, scale) in zip(column, rows)]
            program = LinearProgram([row for row, _ in rows], needs, len(nulls))
            if not isinstance(program.minimise({}), Optimal):
                return False
        return True

    def _reserve(self, weights: Polynomial, points: Sequence[Point]) -> Sequence[Fraction]:
        """Stakes whose gains are below the weights everywhere, if the weights need and allow them.

        Where the weights vanish, they forgive no error in the multipliers. If that is on a whole
        edge, no finite set of points would make the multipliers exact there.
        """
        if self.space.size > 2 and self.gains and weights.coefficients.min() <= 0:
            for low, high, _, stakes, _ in self.bounds(weights, self.one, RESERVE_WIDTH, points):
                if high <= 0:
                    break
                if low > 0 and not any(isinstance(x, Algebraic) for x in stakes):
                    return list(map(rational, stakes))
        return ()

    @cached_property
    def _grid(self) -> Mixture:
        degree = max((gain.degree for gain in self.gains), default=0)
        points = lattice(self.space.size, degree)
        return [(Fraction(1, len(points)), point) for point in points]

    def _room(self) -> MomentProblem:
        """The least mass s that, with 1 - s spread evenly over the grid, meets the assessments.

        Below 1 the members have room on all sides, and above 1 there are none. At exactly 1 the
        multipliers combine the gains into a polynomial that is nowhere positive, yet not zero.
        """
        means = [rational(integral(gain, self._grid)) for gain in self.gains]
        rows = [gain - mean for gain, mean in zip(self.gains, means)]
        return MomentProblem(self.one, rows, [-x for x in means], None, (p for _, p in self._grid))

    def _filled(self, solution: Solution) -> Mixture:
        masses = {point: (1 - solution.value) * weight for weight, point in self._grid}
        for weight, point in solution.mixture:
            masses[point] = masses.get(point, 0) + weight
        return [(weight, point) for point, weight in masses.items() if weight]

    def _settled(self, stage: Stage) -> Mixture | Loss | None:
        solution, slack, subdivision, optimum = stage
        if solution.value <= 1:
            return self._filled(solution)
        if optimum and optimum.multipliers == solution.multipliers:
            slack, subdivision = Fraction(0), optimum.subdivision
        if solution.value - 1 - slack > 0:
            return Loss(solution.multipliers, solution.value - 1 - slack, subdivision)
        return optimum.mixture if optimum and optimum.value == 1 else None

    def _roots_of(self, problem: MomentProblem, stage: Stage) -> list[Point] | None:
        """All the roots of a combination of gains that is nowhere positive, if they are few."""
        if optimum := stage.optimum:
            leaves = (cell for cell in optimum.subdivision.walk() if not cell.children)
            zeros = (v for cell in leaves for x, v in zip(cell.corners(), cell.vertices) if not x)
            hints = [*optimum.mixture, *((0, point) for point in zeros)]
            whole = verified(problem, hints, optimum.multipliers, shortcuts=False)
            if whole and (roots := isolated_zeros(whole.subdivision)):
                return roots
        if self.space.size != 2 or not (largest := max(stage.solution.multipliers)):
            return None
        # Simple stakes near the multipliers also find roots too flat for Newton's method.
        stakes = [(y / largest).limit_denominator(1000) for y in stage.solution.multipliers]
        loss = -sum(map(mul, self.gains, stakes), 0 * self.one)
        cell, suspects = loss.cell(), [] if loss == 0 else extrema.roots_on_edge(loss)
        if suspects and prove_nonnegative(cell, suspects, MOST_CELLS, shortcuts=False):
            return isolated_zeros(cell)
        return None

    def _extreme_on(self, points: Sequence[Point]) -> list[Mixture]:
        """The double description method, in the field of the points."""
        size = len(points)
        rays = [([mpq(j == k) for j in range(size)], set(range(size)) - {k}) for k in range(size)]
        for place, gain in enumerate(self.gains, start=size):
            row = [gain.at(point) for point in points]
            values = [sum(map(mul, row, ray)) for ray, _ in rays]
            cuts = []
            for (x, (first, on_first)), (y, (second, on_second)) in combinations(
                zip(values, rays), 2
            ):
                check_time()
                shared = on_first & on_second
                if x * y < 0 and sum(shared <= tight for _, tight in rays) == 2:
                    share = x / (x - y)
                    cuts.append(
                        ([a + share * (b - a) for a, b in zip(first, second)], {*shared, place})
                    )
            kept = ((x, ray) for x, ray in zip(values, rays) if x >= 0)
            rays = [(ray, tight if x else {*tight, place}) for x, (ray, tight) in kept] + cuts
        return [
            [(weight, point) for weight, point in zip(ray, points) if weight] for ray, _ in rays
        ]


def coefficient_ratios(weighted: Polynomial, weights: Polynomial) -> tuple[Fraction, Fraction]:
    """The least and greatest ratio of Bernstein coefficients. They bound the ratio for a gamble
    and an event, but need not once a degree is reduced, which can make coefficients negative."""
    degree = max(weighted.degree, weights.degree)
    pairs = zip(*(x.elevate(degree).coefficients for x in (weighted, weights)))
    ratios = [x / weight for x, weight in pairs if weight]
    return min(ratios), max(ratios)
