"""Numbers and gambles with parameters as polynomials, and the choice of a method."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from fractions import Fraction
from math import prod

from exact.core.gambles import Gamble
from exact.parametric.algebra import Box, Polynomial
from exact.parametric.derivations import Derivation, prevision
from exact.parametric.linear import Projection
from exact.parametric.parameters import Monomial, Parameter, Quantity
from exact.parametric.programs import Row
from exact.parametric.witnesses import Problem
from exact.polynomials.algebraic import to_fmpq
from polyhedra.time_limits import default_time_limit

SECONDS = 30


class Variables:
    """Parameters, with their box and its polynomials."""

    def __init__(self, parameters: Sequence[Parameter]) -> None:
        self.parameters = parameters
        self.box = Box([parameter.range for parameter in parameters])
        self._by_name = dict(zip((x.name for x in parameters), self.box.variables))

    def monomial(self, names: Monomial) -> Polynomial:
        """The product of some parameters."""
        return prod((self._by_name[name] for name in names), start=self.box.one)

    def polynomial(self, number: Quantity) -> Polynomial:
        """A number with parameters."""
        terms = (self.monomial(names) * to_fmpq(x) for names, x in number.parts.items())
        return sum(terms, self.box.zero)

    def row(self, gamble: Quantity, lift: Callable[[Gamble], Gamble]) -> Row:
        """A gamble with parameters, lifted to the states."""
        return self.combination(
            (self.monomial(names), lift(x)) for names, x in gamble.parts.items()
        )

    def combination(self, terms: Iterable[tuple[Polynomial, Gamble]]) -> Row:
        """The sum of multiples of gambles on the states."""
        scalars, gambles = zip(*terms)
        scaled = [x / gamble.denominator for x, gamble in zip(scalars, gambles)]
        return Row(scaled, [gamble.numerators for gamble in gambles])

    def values(self, point: Sequence[Fraction]) -> dict[str, Fraction]:
        """A point of the box, by the names of the parameters."""
        return dict(zip(self._by_name, point))


def solved(problem: Problem) -> Projection | Derivation:
    """The minimum of a problem throughout its box."""
    return Projection.of(problem) or Derivation(problem.box, problem.settle, prevision)


def solved_each(problem: Problem, objectives: Iterable[Row]) -> Iterator[Projection | Derivation]:
    """The same for other objectives, which share their work."""
    linear = Projection.of(problem.with_objective(problem.weights.times(0)))
    for objective in objectives:
        projection = linear and linear.with_objective(objective)
        yield projection or solved(problem.with_objective(objective))


def limited(box: Box) -> AbstractContextManager[None]:
    """The default time limit. The work in a sole parameter is modest, and has none."""
    return default_time_limit(SECONDS, cpu=True) if box.size > 1 else nullcontext()
