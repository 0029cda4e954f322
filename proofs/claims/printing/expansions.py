"""A derivation multiplied out, so that it is one sum of products of the facts that it starts from.

Equations add nothing to such a sum. They are only noted, and the sum is right wherever they hold.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable
from functools import reduce
from math import prod
from operator import and_

from flint import fmpq, fmpq_mpoly

from exact.polynomials.positivity.facts import Antisymmetry, Fact, Substitution, Sum
from polyhedra.numbers import rational
from proofs.claims.polynomials import ONE, ZERO, Polynomial

Ratio = tuple[Polynomial, Polynomial]


class Expansion:
    """Writes facts as ratios of polynomials in the `premises`, with positive coefficients.

    A premise is a fact that is assumed, a square, or one that `is_kept` as a lemma.
    """

    def __init__(self, is_kept: Callable[[Fact], bool]) -> None:
        self.is_kept = is_kept
        self.premises: list[Fact] = []
        self.equations: dict[Fact, None] = {}
        self._ratios: dict[Fact, Ratio] = {}

    def derivation(self, fact: Fact) -> Ratio:
        """What a fact's own reason makes of it."""
        match fact.reason:
            case Substitution(source, solved):
                for _, equation in solved:
                    self.ratio(equation)
                return self.ratio(source)
            case Sum(summands, multiplier):
                total = ZERO, ONE
                for weight, factors in summands:
                    if equations := [x for x in factors if x.is_equation]:
                        self.ratio(equations[0])
                        continue
                    top, bottom = self.product(factors)
                    top *= rational(weight.leading_coefficient())
                    total = _added(total, (top, bottom))
                top, bottom = self.product(multiplier)
                return total[0] * bottom, total[1] * top
        return self._premise(fact)

    def ratio(self, fact: Fact) -> Ratio:
        """A fact as it enters a sum."""
        if fact not in self._ratios:
            self._ratios[fact] = self._entry(fact)
        return self._ratios[fact]

    def product(self, facts: Iterable[Fact]) -> Ratio:
        """The same for a product."""
        ratios = [*map(self.ratio, facts)]
        return prod((x for x, _ in ratios), start=ONE), prod((x for _, x in ratios), start=ONE)

    def is_strict(self, polynomial: Polynomial) -> bool:
        """Whether one of the products is positive."""
        return any(all(self.premises[k].is_strict for k in monomial) for monomial in polynomial)

    def common_strict_factor(self, polynomial: Polynomial) -> Counter[int]:
        """The positive premises that divide each product."""
        common = reduce(and_, map(Counter, polynomial)) if polynomial else Counter()
        return Counter({k: n for k, n in common.items() if self.premises[k].is_strict})

    def constant_value(self, polynomial: Polynomial, known: Iterable[Fact]) -> fmpq | None:
        """The value of a sum, if the linear equations that are noted or `known` fix it."""
        parts = (
            prod((self.premises[k].polynomial for k in m), start=fmpq(*x.as_integer_ratio()))
            for m, x in polynomial.items()
        )
        value = sum(parts, 0 * self.premises[0].polynomial)
        solved: list[fmpq_mpoly] = []
        for equation in (x for x in [*known, *self.equations] if x.degree == 1):
            rest = reduce(lambda a, b: a % b, solved, equation.polynomial)
            if not rest.is_constant():
                solved.append(rest)
                value %= rest
        return value.leading_coefficient() if value.is_constant() and value else None

    def _entry(self, fact: Fact) -> Ratio:
        if not fact.is_equation:
            return self._premise(fact) if self.is_kept(fact) else self.derivation(fact)
        if fact.reason is None or is_quotient(fact) or isinstance(fact.reason, Antisymmetry):
            self.equations[fact] = None
        else:
            self.derivation(fact)
        return ZERO, ONE

    def _premise(self, fact: Fact) -> Ratio:
        twins = (k for k, x in enumerate(self.premises) if _are_the_same(x, fact))
        number = next(twins, len(self.premises))
        if number == len(self.premises):
            self.premises.append(fact)
        return Polynomial.unknown(number), ONE


def is_quotient(fact: Fact) -> bool:
    """Whether a fact is derived by dividing."""
    return isinstance(fact.reason, Sum) and bool(fact.reason.multiplier)


def divided(polynomial: Polynomial, factor: Counter[int]) -> Polynomial:
    """By a product of unknowns that is in each monomial."""
    return Polynomial(
        (tuple(sorted((Counter(m) - factor).elements(), key=str)), x) for m, x in polynomial.items()
    )


def _are_the_same(first: Fact, second: Fact) -> bool:
    is_equal = first.relation == second.relation and first.polynomial == second.polynomial
    return is_equal and first.assumptions == second.assumptions


def _added(left: Ratio, right: Ratio) -> Ratio:
    (a, b), (c, d) = left, right
    return (a + c, b) if b == d else (a * d + c * b, b * d)
