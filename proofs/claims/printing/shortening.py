"""A plainer identity among the premises of a proof, found by one exact linear program.

The search for a proof takes whatever route comes first, often through equations that hold only
because the case is impossible. The same premises usually clash in a few products of two.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import reduce
from itertools import combinations_with_replacement
from math import lcm, prod

from flint import fmpq_mpoly

from exact.polynomials.positivity.facts import Fact, Refutation, Split, Square, square
from polyhedra.linear import LinearProgram, Optimal
from polyhedra.numbers import rational
from proofs.claims.polynomials import Polynomial

MOST_PREMISES, MOST_ENTRIES = 24, 20_000

Products = list[tuple[int, ...]]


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


class Shortener:
    """Finds sums of products of `premises` that vanish wherever the `equations` hold."""

    def __init__(self, premises: Sequence[Fact], equations: Sequence[Fact]) -> None:
        self.premises = premises
        self._solved: list[fmpq_mpoly] = []
        for equation in (x for x in equations if x.degree == 1):
            if not (rest := self._reduced(equation.polynomial)).is_constant():
                self._solved.append(rest)
        self._values = [self._reduced(x.polynomial) for x in premises]
        others = [self._reduced(x.polynomial) for x in equations if x.degree > 1]
        self._positive = [k for k, x in enumerate(premises) if x.is_strict and x.degree == 1]
        for factor in (
            self._values[k] for k in self._positive if not self._values[k].is_constant()
        ):
            others = [x if x % factor else x / factor for x in others]
        self._vanishing = [*others, *(x * y for x in others for y in self._values)]

    def products(self, once: int | None = None) -> Products:
        """Those of at most two premises, but not the square of one that may come only `once`."""
        numbers = range(len(self.premises))
        pairs = (x for x in combinations_with_replacement(numbers, 2) if x != (once, once))
        return [(), *((k,) for k in numbers), *pairs]

    def multiples(self, k: int) -> Products:
        """A premise times two positive ones, as clearing two denominators makes it."""
        others = [j for j in self._positive if j != k]
        return [(k, *pair) for pair in combinations_with_replacement(others, 2)]

    def identity(self, products: Products, needed: Sequence[Products]) -> Polynomial | None:
        """A short sum of these products that vanishes, and has one of each `needed` list."""
        if len(self.premises) > MOST_PREMISES or not all(needed):
            return None
        one = self._values[0] ** 0
        columns = [prod((self._values[k] for k in x), start=one) for x in products]
        columns += self._vanishing
        if sum(map(len, columns)) > MOST_ENTRIES:
            return None
        vanishing = list(_rows(columns))
        places = {x: place for place, x in enumerate(products)}
        program = LinearProgram(
            [*vanishing, *({places[x]: 1 for x in some} for some in needed)],
            [0] * len(vanishing) + [1] * len(needed),
            len(columns),
            equalities=range(len(vanishing)),
            free=range(len(products), len(columns)),
        )
        outcome = program.minimise({place: 1 + len(x) ** 2 for x, place in places.items()})
        if not isinstance(outcome, Optimal):
            return None
        return Polynomial((tuple(sorted(x, key=str)), outcome.point[places[x]]) for x in products)

    def _reduced(self, polynomial: fmpq_mpoly) -> fmpq_mpoly:
        return reduce(lambda rest, equation: rest % equation, self._solved, polynomial)


def _rows(columns: Sequence[fmpq_mpoly]) -> Iterator[dict[int, int]]:
    """For each monomial, whole numbers in proportion to its coefficients."""
    rows: dict[tuple[int, ...], dict[int, Fraction]] = defaultdict(dict)
    for place, column in enumerate(columns):
        for powers, x in column.terms():
            rows[powers][place] = rational(x)
    for row in rows.values():
        scale = lcm(*(x.denominator for x in row.values()))
        yield {place: int(x * scale) for place, x in row.items()}
