"""From a nearly optimal measure to the exact optimum.

At the optimum the residual vanishes, with its gradient along their faces, at the points that carry
weight, and the active rows hold with equality. Newton's method solves these equations to many
digits, elimination or lattice reduction names the points as algebraic numbers, and the weights and
multipliers follow in their field. All that is only a proposal, and `verified` alone decides.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from operator import mul
from typing import NamedTuple

from flint import fmpq, fmpq_mat, fmpq_mpoly, fmpq_mpoly_ctx
from gmpy2 import mpq

from exact.core.errors import LimitError
from exact.polynomials.algebraic import Algebraic, Exact, simplified, to_fmpq
from exact.polynomials.elimination import solved
from exact.polynomials.moments.problems import Mixture, MomentProblem, Solution, integral
from exact.polynomials.multivariate import value_at
from exact.polynomials.nonnegativity import prove_nonnegative
from exact.polynomials.polynomial import Polynomial
from exact.polynomials.recognition import PRECISIONS, recognised
from exact.polynomials.subdivision import Cell, Point, Search
from polyhedra.numbers import over_one_denominator, rational
from polyhedra.time_limits import check_time

MOST_POINTS, MOST_CELLS, MOST_NEWTON_STEPS = 24, 1500, 24


class Optimum(NamedTuple):
    """Exact witnesses, and a subdivision on which the residual is non-negative."""

    value: Exact
    mixture: Mixture
    multipliers: Sequence[Exact]
    subdivision: Cell


def verified(
    problem: MomentProblem,
    mixture: Mixture,
    multipliers: Sequence[Exact],
    shortcuts: bool = True,
) -> Optimum | None:
    """The optimum, if the measure and the multipliers are both feasible and have one value.

    The mixture may list further zeros of the residual, with weight zero.
    """
    if any(x < 0 for weight, point in mixture for x in (weight, *point)):
        return None
    for i, (row, bound) in enumerate(zip(problem.rows, problem.bounds)):
        excess = integral(row, mixture) - bound
        if i in problem.equalities:
            if excess != 0:
                return None
        elif excess < 0 or multipliers[i] < 0:
            return None
    value = integral(problem.objective, mixture)
    if value != sum(map(mul, multipliers, problem.bounds)):
        return None
    residual: list[Exact] = list(problem.objective.coefficients)
    for y, row in zip(multipliers, problem.rows):
        if y:
            residual = [x - y * term for x, term in zip(residual, row.coefficients)]
    is_rational = not any(isinstance(x, Algebraic) for x in residual)
    levels, scale = over_one_denominator(residual) if is_rational else (residual, 1)
    cell = Cell.whole(levels, scale, problem.objective.degree, problem.objective.space.size)
    if not prove_nonnegative(
        cell, [point for _, point in mixture], MOST_CELLS * len(cell.vertices), shortcuts
    ):
        return None
    return Optimum(value, [(w, point) for w, point in mixture if w], multipliers, cell)


class Cluster(NamedTuple):
    """Neighbouring points that stand for one zero of the optimal residual, inside a face."""

    face: list[int]
    centre: list[mpq]
    weight: mpq


def clusters(
    problem: MomentProblem, solution: Solution, search: Search, slack: Fraction, radius: mpq
) -> list[Cluster]:
    """Where the solution has weight, and where else its residual all but vanishes."""
    level = 64 * mpq(slack)
    most = level * mpq(problem.tolerance.coefficients.max())
    near = [p for x, p in search.corners if x <= most and x <= level * mpq(problem.tolerance(p))]
    groups: list[list[tuple[mpq, Point]]] = []
    for weight, point in [*solution.mixture, *((0, p) for p in [*problem.ties(solution), *near])]:
        for group in groups:
            if max(abs(mpq(x - y)) for x, y in zip(point, group[0][1])) < radius:
                group.append((mpq(weight), point))
                break
        else:
            if weight or len(groups) < MOST_POINTS:
                groups.append([(mpq(weight), point)])
    least = radius**2 * sum(mpq(weight) for weight, _ in solution.mixture)
    found = []
    for group in groups:
        total, coordinates = sum(w for w, _ in group), list(zip(*(p for _, p in group)))
        shares = [w / total for w, _ in group] if total else [mpq(1, len(group))] * len(group)
        face = [k for k, xs in enumerate(coordinates) if any(xs)]
        centre = [sum(map(mul, shares, xs)) for xs in coordinates]
        found.append(Cluster(face, centre, total if total > least else 0))
    return found


class Equations:
    """The optimality equations. The unknowns are the coordinates, the weights and the multipliers,
    in that order, the last two in `units` that make them about 1."""

    def __init__(
        self, problem: MomentProblem, solution: Solution, zeros: list[Cluster], radius: mpq
    ) -> None:
        self.problem, self.zeros, self.radius = problem, zeros, to_fmpq(radius)
        sizes = [abs(y) * _size(row) for y, row in zip(solution.multipliers, problem.rows)]
        least = rational(radius) * (_size(problem.objective) or 1)
        self.active = [i for i, x in enumerate(sizes) if x > least or i in problem.equalities]
        coordinates = [zero.centre[k] for zero in zeros for k in zero.face[:-1]]
        linear = [zero.weight for zero in zeros if zero.weight]
        linear += [solution.multipliers[i] for i in self.active]
        self.split = len(coordinates)
        self.units = [fmpq(1)] * self.split + [_magnitude(to_fmpq(x)) for x in linear]
        if problem.equalities:  # the value may well be zero
            typical = (_size(problem.objective) or 1) / _size(problem.normaliser)
            self.units[-1] = _magnitude(to_fmpq(max(typical, abs(linear[-1]))))
        self._bits = 128 + 4 * self.radius.q.bit_length()
        start = map(to_fmpq, [*coordinates, *linear])
        self.values = [_rounded(x / unit, self._bits) for x, unit in zip(start, self.units)]
        self.ring = fmpq_mpoly_ctx.get(("u", len(self.values) or 1), "lex")
        self.equations = [x for x in self._equations(solution.tight) if not x.is_constant()]
        self.accuracy = 0
        self._square()

    def refine(self, bits: int) -> bool:
        """Newton's method, to so many bits; whether it got there and meets every equation."""
        for _ in range(MOST_NEWTON_STEPS):
            check_time()
            precision = min(bits + 32, max(2 * self.accuracy + 96, self._bits))
            jacobian = [_rounded(x(*self.values), precision) for x in self._jacobian]
            errors = [_rounded(x(*self.values), precision) for x in self._chosen]
            size = len(errors)
            try:
                steps = fmpq_mat(size, size, jacobian).solve(fmpq_mat(size, 1, errors)).entries()
            except ZeroDivisionError:
                return False
            for k, step in zip(self._moving, steps):
                self.values[k] = _rounded(self.values[k] - step, precision)
            longest = max(map(abs, steps), default=fmpq(0))
            if longest > 1:
                return False
            reached = 2 * (1 / longest).floor().bit_length() - 16 if longest else precision
            self.accuracy = max(min(reached, precision - 16), 0)
            if self.accuracy >= bits:
                return all(abs(x(*self.values)) * 2 ** (bits // 2) < 1 for x in self.equations)
        return False

    def surrounding_points(self, bits: int) -> Iterator[Point]:
        """Rational points around each zero, 2^-bits apart, whose columns pin the multipliers."""
        coordinates = iter(self.values)
        for zero in self.zeros:
            centre = [
                mpq(int((next(coordinates) * 2**bits).round()), 2**bits) for _ in zero.face[1:]
            ]
            moves = [(k, mpq(sign, 2**bits)) for k in range(len(centre)) for sign in (1, -1)]
            for place, move in [(0, 0), *moves]:
                moved = [x + move if k == place else x for k, x in enumerate(centre)]
                point = self._point(zero, moved, mpq(0))
                if min(point) >= 0:
                    yield point

    def is_plausible(self) -> bool:
        """Whether the weights, the coordinates and the multipliers seem to have the right signs."""
        mixture, multipliers = self._read(self.values, fmpq(0))
        signed = [y for i, y in enumerate(multipliers) if i not in self.problem.equalities]
        numbers = [*signed, *(x for weight, point in mixture for x in (weight, *point))]
        return all(x * 2 ** (self.accuracy // 2) > -1 for x in numbers)

    def proposal(self) -> tuple[Mixture, list[Exact]] | None:
        """Exact weights, points and multipliers that solve the equations, if they are found."""
        for known in self._coordinates():
            values = self._completed(known)
            # Long numbers in the problem can put the true points very near simpler ones.
            if not any(value_at(equation, values) for equation in self._chosen):
                return self._read(list(map(simplified, values)), mpq(0))
        return None

    def _coordinates(self) -> Iterator[list[Algebraic]]:
        """Guesses at the exact coordinates, cheapest first."""
        for attempt, bits in enumerate(x for x in PRECISIONS if x >= self.accuracy - 64):
            if not self.refine(bits + 16):
                return
            if (known := recognised(self.values[: self.split], bits)) is not None:
                yield known
            if attempt == 0 and self.split in (1, 2):
                fixed = {k: x for k, x in enumerate(self.values) if k not in self._moving}
                equations = [equation.subs(fixed) for equation in self._chosen]
                try:
                    known = solved(equations, self.values, self.split, bits)
                except LimitError:
                    return
                if known:
                    yield known

    def _point(self, zero: Cluster, coordinates: Sequence[Exact], nothing: Exact) -> Point:
        chances = dict(zip(zero.face, [*coordinates, 1 - sum(coordinates, nothing)]))
        return tuple(chances.get(k, nothing) for k in range(len(zero.centre)))

    def _read(self, values: Sequence[Exact], nothing: Exact) -> tuple[Mixture, list[Exact]]:
        """The mixture and the multipliers that values of the unknowns stand for."""
        units = map(simplified, self.units) if isinstance(nothing, mpq) else self.units
        unknowns = map(mul, values, units)
        points = [self._point(z, [next(unknowns) for _ in z.face[1:]], nothing) for z in self.zeros]
        weights = [next(unknowns) if zero.weight else nothing for zero in self.zeros]
        multipliers = dict(zip(self.active, unknowns))
        rows = range(len(self.problem.rows))
        return list(zip(weights, points)), [multipliers.get(i, nothing) for i in rows]

    def _equations(self, tight: Sequence[int]) -> Iterator[fmpq_mpoly]:
        problem, nothing = self.problem, self.ring.constant(0)
        mixture, multipliers = self._read(self.ring.gens(), nothing)
        forms = {i: problem.rows[i].rational_form() for i in {*tight, *self.active}}
        totals = {i: nothing - to_fmpq(problem.bounds[i]) for i in sorted(forms)}
        objective, first = problem.objective.rational_form(), 0
        for zero, (weight, point) in zip(self.zeros, mixture):
            residual = objective.compose(*point, ctx=self.ring)
            for i in totals:
                row = forms[i].compose(*point, ctx=self.ring)
                residual -= multipliers[i] * row
                totals[i] += weight * row
            yield residual
            yield from (residual.derivative(first + k) for k in range(len(zero.face) - 1))
            first += len(zero.face) - 1
        yield from totals.values()

    def _square(self) -> None:
        """Choose as many independent equations as can be, by complete pivoting. An unknown that
        they leave free stays at a simple rational."""
        unknowns, rows = range(len(self.values)), {}
        for r, equation in enumerate(self.equations):
            row = [equation.derivative(k)(*self.values) for k in unknowns]
            if largest := max(map(abs, row)):
                self.equations[r] = equation / _magnitude(largest)
                rows[r] = [_rounded(x / largest, self._bits) for x in row]
        pivots: dict[int, int] = {}
        while rows:
            size, r, k = max((abs(row[k]), r, k) for r, row in rows.items() for k in unknowns)
            if size < self.radius:
                break
            pivots[k], top = r, rows.pop(r)
            for r, row in rows.items():
                rows[r] = [_rounded(x - row[k] / top[k] * y, self._bits) for x, y in zip(row, top)]
        for k in (k for k in unknowns if k not in pivots):
            simple = rational(self.values[k]).limit_denominator(int((1 / self.radius).ceil()))
            self.values[k] = to_fmpq(simple)
        self._moving, self._chosen = list(pivots), [self.equations[r] for r in pivots.values()]
        self._jacobian = [x.derivative(k) for x in self._chosen for k in self._moving]

    def _completed(self, coordinates: Sequence[Algebraic]) -> list[Algebraic]:
        """Given the coordinates the equations are linear: solve them in their field."""
        values: list[Algebraic] = [*coordinates, *map(Algebraic.of, self.values[self.split :])]
        sought = [k for k in self._moving if k >= self.split]
        origin = [Algebraic.of(0) if k in sought else x for k, x in enumerate(values)]
        rows = [
            [value_at(x, origin) for x in (*map(equation.derivative, sought), -equation)]
            for equation in self._chosen
        ]
        solved: dict[int, list[Algebraic]] = {}
        for place, k in enumerate(sought):
            check_time()
            if (top := next((row for row in rows if row[place]), None)) is None:
                return values
            inverse = 1 / top[place]
            top = [x * inverse for x in top]
            for row in [*rows, *solved.values()]:
                row[:] = [x - row[place] * y for x, y in zip(row, top)]
            solved[k] = top
        return [solved[k][-1] if k in solved else x for k, x in enumerate(values)]


def _size(polynomial: Polynomial) -> Fraction:
    return Fraction(
        max(map(abs, polynomial.coefficients.levels)), polynomial.coefficients.denominator
    )


def _magnitude(number: fmpq) -> fmpq:
    """A power of two near a number's size."""
    return fmpq(2) ** (number.p.bit_length() - number.q.bit_length())


def _rounded(number: fmpq, bits: int) -> fmpq:
    return fmpq((number * 2**bits).floor(), 2**bits)
