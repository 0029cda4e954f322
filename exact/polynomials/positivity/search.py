"""The search for a proof that a system has no real solution.

Each goal is simplified, and then tries identities of rising degree. Failing that, it makes one
move: it splits on the sign of a factor, or eliminates an unknown. A goal remembers its work, so
that a larger budget only adds to it.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property

from flint import fmpq_mpoly

from exact.polynomials.positivity.cones import Cone
from exact.polynomials.positivity.facts import (
    Fact,
    Refutation,
    Split,
    Sum,
    Summand,
    absurdity,
    factors_of,
    truth,
)
from exact.polynomials.positivity.identities import vanishing_sum
from exact.polynomials.positivity.signs import product_of
from exact.polynomials.positivity.simplification import simplified, vanishing
from exact.polynomials.positivity.systems import System, TooLarge

BUDGETS = (200, 1500, 8000, 40000)
"""The columns that one linear program may have, at each level of effort."""
MOST_DEGREE, MOST_DEPTH, MOST_MONOMIALS = 12, 40, 20000


class Goal:
    """To show that a system has no real solution."""

    def __init__(self, system: System, depth: int = 0) -> None:
        self._given, self._depth = system, depth
        self._proof: Refutation | None = None
        self._degrees = {False: 1, True: 1}
        self._lesson: Goal | None = None

    @cached_property
    def simplified(self) -> System | Fact:
        """The system after the steps that lose nothing, or the contradiction that they meet."""
        try:
            return simplified(self._given)
        except TooLarge:
            return System([])

    def refutation(self, budget: int) -> Refutation | None:
        """A proof, if one is found by linear programs of so many columns."""
        system = self.simplified
        if isinstance(system, Fact):
            return system
        if not self._proof and system.active and self._depth < MOST_DEPTH:
            self._proof = self._search(system, budget)
        return self._proof

    def _search(self, system: System, budget: int) -> Refutation | None:
        if _factor_of_equation(system) is not None:
            return self._move.refutation(budget) if self._move else None
        for squares in False, True:
            if absurd := self._identity(system, budget, squares):
                return absurd
            if self._lesson:
                return self._lesson.refutation(budget)
            if not squares and self._move and (proof := self._move.refutation(budget)):
                return proof
        return None

    def _identity(self, system: System, budget: int, squares: bool) -> Fact | None:
        """An absurd sum. One that only shows some products to be zero is kept as a lesson."""
        most = MOST_DEGREE
        if squares:  # with few unknowns they fit any budget, long after they have ceased to help
            most = min(most, max(fact.degree for fact in system.active) + budget.bit_length() // 3)
        while not self._lesson and self._degrees[squares] <= most:
            try:
                cone = Cone(
                    system, self._degrees[squares], budget * _allowance(system, squares), squares
                )
            except TooLarge:
                break
            self._degrees[squares] += 1
            summands = vanishing_sum(cone, strict=False) if cone.blocks or not squares else None
            if not summands:
                continue
            if not _is_absurd(summands):
                summands = vanishing_sum(cone, strict=True) or summands
            if _is_absurd(summands):
                return absurdity(summands)
            facts = [*system.facts, *_zero_products(summands, system)]
            self._lesson = Goal(system.having(facts), self._depth + 1)
        return None

    @cached_property
    def _move(self) -> Goal | _Cases | None:
        system, depth = self.simplified, self._depth + 1
        if isinstance(system, Fact):
            return None
        factor = _factor_of_equation(system) or _factor_of_inequality(system)
        if factor is None and (pivot := _pivot(system)):
            k, equation = pivot
            slope = equation.polynomial.derivative(k)
            factor = next(_doubtful(factors_of(slope), system), None)
            if factor is None:
                with suppress(TooLarge):
                    return Goal(system.eliminated(k, equation, _sign_of(slope, system)), depth)
        if factor is None:
            factor = _unsigned_parameter(system)
        return None if factor is None else _Cases(system, factor, depth)


class _Cases:
    """The three goals in which a polynomial is positive, zero and negative."""

    def __init__(self, system: System, polynomial: fmpq_mpoly, depth: int) -> None:
        self._polynomial = polynomial
        signs = [Fact(polynomial, ">"), Fact(polynomial, "=="), Fact(-polynomial, ">")]
        self._goals = [
            (sign, Goal(system.having([*(_modulo(x, sign) for x in system.facts), sign]), depth))
            for sign in signs
        ]

    def refutation(self, budget: int) -> Refutation | None:
        cases = []
        for sign, goal in self._goals:
            proof = goal.refutation(budget)
            if not proof or sign not in proof.assumptions:
                return proof  # a proof that does without the sign serves for all the cases
            cases.append((sign, proof))
        return Split(self._polynomial, cases)


def _allowance(system: System, squares: bool) -> int:
    """Most columns of a block are struck at once, and linear systems give sparse programs."""
    return (4 if squares else 1) * (5 if system.linear else 1)


def _is_absurd(summands: Sequence[Summand]) -> bool:
    return any(all(factor.is_strict for factor in x.factors) for x in summands)


def _zero_products(summands: list[Summand], system: System) -> list[Fact]:
    """The products that leave the fewest cases, as equations."""
    doubts = {
        place: len({factor for factor in factors if not factor.is_strict})
        for place, (_, factors) in enumerate(summands)
        if all(factor in system.facts and not factor.is_equation for factor in factors)
    }
    places = [place for place, count in doubts.items() if count == 1]
    return [vanishing(summands, k) for k in places or [min(doubts, key=doubts.__getitem__)]]


def _doubtful(factors: list[tuple[fmpq_mpoly, int]], system: System) -> Iterator[fmpq_mpoly]:
    """The factors that are not known to be positive or negative, the shortest first."""
    for factor, _ in sorted(factors, key=lambda x: (x[0].total_degree(), len(x[0]))):
        sign = system.signs.of(factor)
        if not sign or sign.relation == ">=":
            yield factor


def _is_reducible(fact: Fact) -> bool:
    return len(fact.factors) > 1 or fact.factors[0][1] > 1


def _factor_of_equation(system: System) -> fmpq_mpoly | None:
    equations = (x for x in system.active if x.is_equation and _is_reducible(x))
    return next((x for fact in equations for x in _doubtful(fact.factors, system)), None)


def _factor_of_inequality(system: System) -> fmpq_mpoly | None:
    facts = sorted(filter(_is_reducible, system.active), key=lambda x: not x.is_strict)
    return next((x for fact in facts for x in _doubtful(fact.factors, system)), None)


def _unsigned_parameter(system: System) -> fmpq_mpoly | None:
    """An unknown of a linear system that could be a multiplier, if only its sign were known."""
    unknowns = {k for fact in system.active for k in fact.unknowns} if system.linear else set()
    unsigned = unknowns - system.linear - system.signs.of_unknowns.keys()
    return system.active[0].polynomial.context().gen(min(unsigned)) if unsigned else None


def _pivot(system: System) -> tuple[int, Fact] | None:
    """An unknown and an equation that is linear in it, at best with a coefficient of known sign."""
    if sum(len(fact.polynomial) for fact in system.facts) > MOST_MONOMIALS:
        return None
    ways = []
    for equation in (fact for fact in system.active if fact.is_equation):
        polynomial = equation.polynomial
        for k in equation.unknowns:
            slope = polynomial.derivative(k)
            if slope.derivative(k):
                continue
            signs = [system.signs.of(factor) for factor, _ in factors_of(slope)]
            if any(sign and sign.is_equation for sign in signs):
                continue
            doubt = max((2 if not x else 0 if x.is_strict else 1 for x in signs), default=0)
            rest = polynomial - slope * polynomial.context().gen(k)
            is_mixed = system.signs.evident(rest) is None
            ways.append(((doubt, is_mixed, len(polynomial), len(slope), k), (k, equation)))
    return min(ways, key=lambda way: way[0])[1] if ways else None


def _sign_of(polynomial: fmpq_mpoly, system: System) -> Fact:
    """A multiple of the polynomial is positive, as each of its factors has a strict sign."""
    signs = (system.signs.of(x) for x, power in factors_of(polynomial) for _ in range(power))
    return product_of([*filter(None, signs)] or [truth(polynomial.context())])


def _modulo(fact: Fact, equation: Fact) -> Fact:
    """The remainder of a fact under a nonlinear equation, if that is shorter."""
    if not equation.is_equation or equation.degree == 1:
        return fact
    quotient, rest = divmod(fact.polynomial, equation.polynomial)
    if not rest or len(rest) >= len(fact.polynomial):
        return fact
    summands = [Summand(rest.context().constant(1), (fact,)), Summand(-quotient, (equation,))]
    return Fact(rest, fact.relation, lambda: Sum(summands))
