"""A derivation multiplied out, so that it is one sum of products of the facts that it starts from.

Equations add nothing to such a sum. They are only noted, and the sum is right wherever they hold.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from math import prod

from exact.polynomials.positivity.facts import (
    Antisymmetry,
    Fact,
    Refutation,
    Split,
    Square,
    Substitution,
    Sum,
    square,
)
from polyhedra.numbers import rational
from proofs.claims.polynomials import ONE, ZERO, Polynomial, Ratio, add_ratios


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
                    total = add_ratios(total, (top, bottom))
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


def squares_in(proof: Refutation) -> list[Fact]:
    """The squares that a proof uses, and those of what it splits on, which may save the cases."""
    seen: dict[Refutation, None] = {}
    pending = [proof]
    while pending:
        step = pending.pop()
        if step in seen:
            continue
        seen[step] = None
        if isinstance(step, Split):
            pending += [case for _, case in step.cases]
        elif step.reason:
            pending += [x for x in step.reason.premises() if isinstance(x, Fact)]
    used = [x for x in seen if isinstance(x, Fact) and isinstance(x.reason, Square)]
    splits = (x.polynomial for x in seen if isinstance(x, Split))
    return used + [square(x) for x in splits if len(x) > 1]


def _are_the_same(first: Fact, second: Fact) -> bool:
    is_equal = first.relation == second.relation and first.polynomial == second.polynomial
    return is_equal and first.assumptions == second.assumptions
