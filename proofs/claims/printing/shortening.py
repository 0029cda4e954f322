"""The plainest identity among the premises of a proof, found by exact linear programs.

The search for a proof takes whatever route comes first, often through equations that hold only
because the case is impossible. The same premises usually give the goal in a few products.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import combinations_with_replacement
from math import ceil, lcm, prod

from flint import fmpq_mpoly

from polyhedra.linear import LinearProgram, Optimal
from polyhedra.numbers import rational
from proofs.claims.claim import provisos
from proofs.claims.nodes import Node, Number, call, is_number
from proofs.claims.polynomials import Monomial, Polynomial, monomial_of, terms_in
from proofs.claims.printing.arguments import Argument
from proofs.claims.printing.ideals import fractions, modulo
from proofs.claims.printing.meanings import leaves_of
from proofs.claims.printing.sums import Kind, Premise, Premises
from proofs.claims.printing.typesetting import width
from proofs.claims.printing.unfolding import factors

MOST_PRODUCTS, MOST_ENTRIES = 2500, 30_000
"""The size of one linear program."""

MOST_FACTORS, MOST_SUMMANDS = 3, 18
"""The size of an identity that counts as plain."""

SHORT = 4
"""An identity of so many products is not worth shortening."""

FEW = 12
"""The factors of no more offered products than this may combine in other ways too."""

Products = list[Monomial]


class Shortener:
    """Finds sums of products of the `usable` premises, in which equations may have any factor.

    Linear equations are only substituted. Products that are `offered` are always tried.
    """

    def __init__(
        self,
        argument: Argument,
        premises: Premises,
        usable: Iterable[int],
        target: Node,
        offered: Collection[Monomial] = (),
    ) -> None:
        self.argument, self.premises, self.offered = argument, premises, offered
        numbers = list(dict.fromkeys(usable))
        equations = [premises[k].excess for k in numbers if premises.is_zero((k,))]
        leaves = {x: None for node in [target, *equations] for x in leaves_of(node)}
        free = [Premise(x, relation="") for x in leaves if equations and not isinstance(x, Number)]
        numbers += [k for x in free for (k,) in premises.unknown(x)]
        attained = [term - value for term, value, _ in argument.attained]
        every = [target, *attained, *(x.excess for x in premises)]
        (goal, _), *values = fractions(argument.meaning, every)
        zeros, values = [x for x, _ in values[: len(attained)]], values[len(attained) :]
        reduced = modulo([*zeros, *(values[k][0] for k in numbers if premises.is_zero((k,)))])
        self.target, self.one = reduced(goal), goal**0
        self.values = {k: reduced(x) for k, (x, bottom) in enumerate(values) if bottom.is_one()}
        self.numbers = self._distinct(k for k in numbers if self.values.get(k))
        self._degrees = {k: int(x.total_degree()) for k, x in self.values.items()}
        self._costs = [round(width(x.excess)) + 2 for x in premises]

    def forwards(self, is_strict: bool) -> tuple[Polynomial, Polynomial] | None:
        """A multiplier, and the sum that is the target times that."""
        degree = max(int(self.target.total_degree()), 1)
        positive = [k for k in self.numbers if self.premises.is_strict((k,)) and self._degrees[k]]
        for most in range(degree, degree + 4):
            multipliers = self._products(positive, most - degree)
            columns = [-self._value(m) * self.target for m in multipliers]
            count, found = len(columns), []
            for products in self._choices(most):
                strict = [k for k, m in enumerate(products, count) if self.premises.is_strict(m)]
                needed = [range(count), strict] if is_strict else [range(count)]
                if weights := self._solve(columns, [*multipliers, *products], needed):
                    found.append((_sum(multipliers, weights), _sum(products, weights[count:])))
                if found and sum(map(len, found[-1])) <= SHORT:
                    break
            if found:
                return min(found, key=lambda pair: sum(self._cost(m) for x in pair for m in x))
        return None

    def contradiction(self, partitions: Sequence[Sequence[int]]) -> Polynomial | None:
        """A positive sum that is zero. Masses add up to 1 over each of the `partitions`, so it is
        enough that each of them has a positive factor."""
        for products in (x for most in range(1, 5) for x in self._choices(most)):
            strict = {m for m in products if self.premises.is_strict(m)}
            options = [[[k for k, m in enumerate(products) if m in strict]]]
            for masses in filter(None, partitions):
                twins = (
                    [k for k in self.numbers if self.values[k] == self.values[j]] for j in masses
                )
                sums = [{monomial_of((*m, k)) for m in strict for k in x} for x in twins]
                options.append([[k for k, m in enumerate(products) if m in x] for x in sums])
            for needed in options:
                if found := self._solve([], products, needed):
                    return _sum(products, found)
        return None

    def _distinct(self, numbers: Iterable[int]) -> list[int]:
        """Of premises that say the same, the strongest and shortest."""
        best: dict[tuple[str, bool], int] = {}

        def rank(k: int) -> tuple[int, bool, float]:
            premise = self.premises[k]
            strength = ["==", ">", ">=", ""].index(premise.relation)
            return strength, premise.is_expectation, width(premise.excess)

        for k in sorted(numbers, key=rank):
            value, is_equation = self.values[k], self.premises.is_zero((k,))
            scale = value.leading_coefficient()
            best.setdefault((str(value / (scale if is_equation else abs(scale))), is_equation), k)
        return sorted(best.values())

    def _choices(self, most: int) -> Iterator[Products]:
        """The products up to a degree: of few premises, and then of more and more masses."""
        premises = self.premises
        masses = {k for k in self.numbers if premises.atoms_of(premises[k])}
        masses -= {k for k in masses if premises.is_strict((k,))}
        cells = {k for k in masses if premises[k].is_expectation}
        offered = [m for m in self.offered if self._degree(m) <= most and {*m} <= {*self.values}]
        kept = {k for m in offered for k in m} if len(offered) <= FEW else set()
        for left_out in dict.fromkeys(frozenset(x - kept) for x in (masses, cells, set[int]())):
            numbers = [k for k in self.numbers if k not in left_out]
            signed = [k for k in numbers if premises[k].relation in (">", ">=")]
            plain = [k for k in numbers if self._degrees[k] == 1 and self._is_factor(k)]
            for size in range(MOST_FACTORS, 1, -1):
                multiples = (
                    monomial_of((k, *m))
                    for k in numbers
                    if premises.is_zero((k,))
                    for m in self._products(plain, most - self._degrees[k], size - 1)
                )
                found = dict.fromkeys([*self._products(signed, most, size), *multiples, *offered])
                if len(found) <= MOST_PRODUCTS:
                    yield list(found)
                    break

    def _is_factor(self, k: int) -> bool:
        """Whether a premise is simple enough to multiply an equation."""
        premise = self.premises[k]
        return premise.kind == Kind.EVIDENT or bool(self.premises.atoms_of(premise))

    def _products(self, numbers: Sequence[int], most: int, size: int = MOST_FACTORS) -> Products:
        varying = [k for k in numbers if 0 < self._degrees[k] <= most]
        return [
            monomial_of(m)
            for n in range(min(size, most) + 1)
            for m in combinations_with_replacement(varying, n)
            if self._degree(m) <= most
        ] + [(k,) for k in numbers if not self._degrees[k] and most >= 0]

    def _cost(self, product: Monomial) -> int:
        return 1 + sum(self._costs[k] for k in product)

    def _degree(self, product: Monomial) -> int:
        return sum(self._degrees.get(k, 0) for k in product)

    def _value(self, product: Monomial) -> fmpq_mpoly:
        return prod((self.values[k] for k in product), start=self.one)

    def _solve(
        self, first: list[fmpq_mpoly], products: Products, needed: Sequence[Sequence[int]]
    ) -> list[Fraction] | None:
        """The cheapest weights under which the columns cancel, with one of each `needed` list.

        The `first` columns are given, and the others are the values of their products.
        """
        columns = [*first, *map(self._value, products[len(first) :])]
        zeros = [k for k, m in enumerate(products) if self.premises.is_zero(m)]
        columns += [-columns[k] for k in zeros]
        entries = sum(map(len, columns))
        if not all(needed) or entries > min(MOST_ENTRIES, self.argument.entries_left):
            return None
        self.argument.entries_left -= entries
        rows = list(_rows(columns))
        program = LinearProgram(
            [*rows, *(dict.fromkeys(some, 1) for some in needed)],
            [0] * len(rows) + [1] * len(needed),
            len(columns),
            equalities=range(len(rows)),
        )
        costs = [*map(self._cost, products)]
        costs += [costs[k] for k in zeros]
        # A product with large coefficients needs little weight, which may or may not be a merit.
        sizes = [rational(max(map(abs, x.coeffs()), default=1)) for x in columns]
        found = []
        for objective in costs, [ceil(x * y) for x, y in zip(costs, sizes)]:
            outcome = program.minimise(dict(enumerate(objective)))
            if not isinstance(outcome, Optimal):
                return None
            weights = [Fraction(outcome.point[k]) for k in range(len(products))]
            for place, k in enumerate(zeros, start=len(products)):
                weights[k] -= outcome.point[place]
            found.append(weights)
        best = min(found, key=lambda weights: sum(x for x, y in zip(costs, weights) if y))
        return best if sum(map(bool, best)) <= MOST_SUMMANDS else None


def evident_premises(argument: Argument, premises: Premises, names: Iterable[str]) -> list[int]:
    """The provisos, and the probabilities of the claim's events under some mass functions."""
    notation, translation = argument.notation, argument.translation
    divisors = [
        translation.value(x)[0] for x in provisos(translation.claim.statement) if is_number(x)
    ]
    either = (
        y for divisor in divisors if divisor.degree for x, _ in factors(divisor)[1] for y in (x, -x)
    )
    found = [Premise(*notation.sides(x), ">") for x in either if argument.is_nonnegative(x)]
    events = [notation.atoms(x) for x in notation.named_events() if x & ~premises.empty]
    found += [Premise(call(name, event)) for name in names for event in events]
    return terms_in(map(premises.unknown, found))


def _sum(products: Products, weights: Sequence[Fraction]) -> Polynomial:
    return Polynomial(zip(products, weights))


def _rows(columns: Sequence[fmpq_mpoly]) -> Iterator[dict[int, int]]:
    """For each monomial, whole numbers in proportion to its coefficients."""
    rows: dict[tuple[int, ...], dict[int, Fraction]] = defaultdict(dict)
    for place, column in enumerate(columns):
        for powers, x in column.terms():
            rows[powers][place] = rational(x)
    for row in rows.values():
        scale = lcm(*(x.denominator for x in row.values()))
        yield {place: int(x * scale) for place, x in row.items()}
