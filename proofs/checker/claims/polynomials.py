"""Polynomials in terms and gambles, whose coefficients vary from one atom to another."""

from collections.abc import Hashable, Sequence
from fractions import Fraction

from ..arithmetic import Number, Vector, combination, constant
from ..limits import require, spend

Monomial = tuple[int | str, ...]
"""Its factors are terms, by number, and gambles, by name."""

Polynomial = dict[Monomial, Vector]


def scalar(vector: Vector) -> Fraction:
    """The value of a constant vector that is not zero."""
    return Fraction(vector.jumps[0], vector.scale)


class Algebra:
    """The arithmetic of polynomials on `size` atoms. No coefficient of a result is zero."""

    def __init__(self, size: int) -> None:
        self.size = size
        self.one: Polynomial = {(): constant(size, 1)}

    def monomial(self, *factors: int | str) -> Polynomial:
        """The product of these unknowns."""
        return {tuple(sorted(factors, key=str)): self.one[()]}

    def multiple(self, x: Number, *factors: int | str) -> Polynomial:
        """A number times the product of these unknowns."""
        return {tuple(sorted(factors, key=str)): constant(self.size, x)} if x else {}

    def negated(self, p: Polynomial) -> Polynomial:
        """With the sign of each coefficient changed."""
        return {monomial: vector.negated() for monomial, vector in p.items()}

    def add(self, *parts: tuple[Number, Polynomial]) -> Polynomial:
        """The sum of these multiples."""
        like: dict[Monomial, list[tuple[Number, Vector]]] = {}
        for factor, polynomial in parts:
            for monomial, vector in polynomial.items():
                spend(20 + len(monomial) + len(vector.jumps))
                like.setdefault(monomial, []).append((factor, vector))
        sums = {monomial: self._sum(terms) for monomial, terms in like.items()}
        return {monomial: vector for monomial, vector in sums.items() if vector.jumps}

    def _sum(self, terms: Sequence[tuple[Number, Vector]]) -> Vector:
        is_unchanged = len(terms) == 1 and terms[0][0] == 1
        return terms[0][1] if is_unchanged else combination(self.size, terms)

    def times(self, p: Polynomial, q: Polynomial) -> Polynomial:
        """The product."""
        if p is self.one or q is self.one:
            return q if p is self.one else p
        for a, b in (p, q), (q, p):
            spend(len(a) * sum(20 + len(m) + len(y.jumps) for m, y in b.items()))
        pairs = ((m + n, x.times(y)) for m, x in p.items() for n, y in q.items())
        return self.add(*((1, {tuple(sorted(m, key=str)): vector}) for m, vector in pairs))

    def key(self, p: Polynomial) -> Hashable:
        """Two polynomials are equal exactly if their keys are."""
        spend(sum(20 + len(monomial) + len(x.jumps) for monomial, x in p.items()))
        return frozenset((monomial, vector.key()) for monomial, vector in p.items())

    def table(self, p: Polynomial) -> Sequence[Number]:
        """The value at each atom of a polynomial without unknowns."""
        require(is_table(p), "an unknown is left where a number is needed")
        spend(self.size * (p[()].bulk ** 2 if p else 1))  # its entries will be compared
        return p[()].values if p else [0] * self.size


def is_table(p: Polynomial) -> bool:
    """Whether it has no unknowns."""
    return set(p) <= {()}


def is_scalar(p: Polynomial) -> bool:
    """Whether it is the same at every outcome."""
    return all(set(x.jumps) == {0} and str not in map(type, m) for m, x in p.items())


def by_terms(p: Polynomial) -> dict[tuple[int, ...], Polynomial]:
    """For each product of terms, the polynomial in gambles that it multiplies."""
    parts: dict[tuple[int, ...], Polynomial] = {}
    for monomial, vector in p.items():
        terms = tuple(x for x in monomial if isinstance(x, int))
        parts.setdefault(terms, {})[tuple(x for x in monomial if isinstance(x, str))] = vector
    return parts


def scalar_terms(p: Polynomial) -> Polynomial:
    """The summands that have a term, and are the same at every outcome."""
    return {monomial: x for monomial, x in p.items() if monomial and is_scalar({monomial: x})}
