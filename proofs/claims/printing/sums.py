"""A sum of products of premises, as short as it can be written without hiding its sign."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import combinations
from math import prod
from typing import TypeAlias

from exact.polynomials.positivity.facts import Fact
from proofs.claims import nodes
from proofs.claims.cells import degree_in_names
from proofs.claims.nodes import Node, Number
from proofs.claims.nonlinear.premises import Source
from proofs.claims.nonlinear.witnesses import Witness
from proofs.claims.notation import summed
from proofs.claims.polynomials import ONE, Monomial, Polynomial, terms_in
from proofs.claims.printing.expansions import divided
from proofs.claims.printing.symbols import Expectation, Symbols
from proofs.claims.printing.typesetting import formula

Part: TypeAlias = tuple[Fraction, tuple[Node, ...]]
"""A coefficient and its factors."""


class Sums:
    """Takes out common factors, and joins the probabilities of disjoint events."""

    def __init__(
        self, symbols: Symbols, premises: Sequence[Fact], sources: Mapping[Fact, Source]
    ) -> None:
        self.symbols, self.premises, self.sources = symbols, premises, sources

    def node(self, polynomial: Polynomial) -> Node:
        """A polynomial in the premises."""
        return summed(self.parts(polynomial))

    def parts(self, polynomial: Polynomial, is_factor: bool = False) -> list[Part]:
        """Its summands."""
        by_cofactor: dict[tuple[Part, ...], Polynomial] = {}
        while polynomial.degree > 1:
            counts = Counter(k for m in polynomial if len(m) > 1 for k in dict.fromkeys(m))
            k = max(counts, key=lambda k: (self._mass(k) is None, counts[k]))
            multiples = Polynomial((m, x) for m, x in polynomial.items() if k in m and len(m) > 1)
            polynomial -= multiples
            scale = multiples.content()
            cofactor = tuple(self.parts(divided(multiples, Counter([k])) * (1 / scale), True))
            by_cofactor[cofactor] = by_cofactor.get(cofactor, Polynomial()) + Polynomial(
                [((k,), scale)]
            )
        products = [times(self._linear(x, True), cofactor) for cofactor, x in by_cofactor.items()]
        return _collected([*products, *self._linear(polynomial, is_factor)])

    def gathered(
        self, polynomial: Polynomial
    ) -> tuple[Polynomial, list[tuple[Fraction, Expectation]]]:
        """Take out the summands that make one inequality between gambles, for each witness."""
        groups: dict[Witness, dict[Monomial, Expectation]] = defaultdict(dict)
        for monomial in polynomial:
            if found := self._as_expectation(monomial):
                groups[found.witness][monomial] = found
        expectations = []
        for witness, group in groups.items():
            taken = Polynomial((m, polynomial[m]) for m in group)
            weights = taken * (1 / taken.content())
            gamble = Polynomial.sum(x.gamble * weights[m] for m, x in group.items())
            written = summed(_part(weights[m], [x.written]) for m, x in group.items())
            lengths = [
                len(formula(x).text) for x in (self.symbols.notation.gamble(gamble), written)
            ]
            if len(group) > 1 and degree_in_names(gamble) and lengths[0] < lengths[1]:
                polynomial -= taken
                expectations.append((taken.content(), Expectation(witness, gamble, written)))
        return polynomial, expectations

    def _as_expectation(self, monomial: Monomial) -> Expectation | None:
        """A product of one expectation and of reals that are not negative."""
        reals, others = [], []
        for k in monomial:
            source = self._source(k)
            stated = source.fact.polynomial if source and source.fact else None
            if stated and all(
                self.symbols.cells.terms[j].kind == "real" for j in terms_in([stated])
            ):
                reals.append((stated, self._premise(k)))
            else:
                others.append(self.symbols.as_expectation(self.premises[k], source))
        if len(others) != 1 or others[0] is None:
            return None
        witness, gamble, written = others[0]
        return Expectation(
            witness,
            prod((x for x, _ in reals), start=gamble),
            nodes.Product.of([*(x for _, x in reals), *_factors(written)]),
        )

    def _source(self, k: int) -> Source | None:
        return self.sources.get(self.premises[k])

    def _premise(self, k: int) -> Node:
        return self.symbols.premise(self.premises[k], self._source(k))

    def _mass(self, k: int) -> tuple[Witness, int] | None:
        source = self._source(k)
        if source and source.rule == "pointwise" and not source.floors:
            return source.witnesses[0], source.cells[0]
        return None

    def _telescoped(self, polynomial: Polynomial) -> tuple[Polynomial, list[Part]]:
        """Take out each two summands, such as x and 1 - x, that add up to one number or term."""
        slopes, parts = polynomial.linear_part(), []
        for j, k in combinations(list(slopes), 2):
            if not slopes[j] or not slopes[k] or (self._mass(j) and self._mass(k)):
                continue
            weight = min(slopes[j], slopes[k])
            total = _single([x for i in (j, k) for x in _summands(self._premise(i))])
            if total is not None:
                parts.append(_part(weight, [total]))
                slopes[j], slopes[k] = slopes[j] - weight, slopes[k] - weight
        rest = Polynomial([((), polynomial.constant), *(((k,), x) for k, x in slopes.items())])
        return rest, parts

    def _linear(self, polynomial: Polynomial, is_factor: bool) -> list[Part]:
        parts: list[Part] = []
        masses: dict[Witness, dict[int, Fraction]] = defaultdict(dict)
        polynomial, joined = self._telescoped(polynomial) if is_factor else (polynomial, [])
        parts += joined
        for k, x in polynomial.linear_part().items():
            if mass := self._mass(k):
                masses[mass[0]][mass[1]] = x
            else:
                parts.append(_part(x, [self._premise(k)]))
        for witness, weights in masses.items():
            below = Fraction(0)
            for level in sorted(set(weights.values())):
                cells = [cell for cell, x in weights.items() if x >= level]
                parts.append((level - below, tuple(self.symbols.mass(witness, cells))))
                below = level
        return _collected([*parts, (polynomial.constant, ())])


def times(first: Sequence[Part], second: Sequence[Part]) -> Part:
    """The product of two sums."""
    (x, left), (y, right) = (
        parts[0] if len(parts) == 1 else (ONE.constant, (summed(parts),))
        for parts in (first, second)
    )
    return _part(x * y, [*left, *right])


def _part(coefficient: Fraction, factors: Sequence[Node]) -> Part:
    """With numbers in the coefficient, and repeated factors as powers."""
    exponents: Counter[Node] = Counter()
    for factor in (x for node in factors for x in _factors(node)):
        match factor:
            case Number(value):
                coefficient *= value
            case nodes.Power(base, Number(exponent)):
                exponents[base] += int(exponent)
            case _:
                exponents[factor] += 1
    powers = (nodes.power(base, n) for base, n in exponents.items())
    return coefficient, tuple(sorted(powers, key=lambda x: isinstance(x, nodes.Sum)))


def _summands(node: Node) -> list[Part]:
    if isinstance(node, nodes.Sum):
        return [part for x in node.operands for part in _summands(x)]
    if isinstance(node, nodes.Negative):
        return [(-x, factors) for x, factors in _summands(node.operand)]
    return [_part(Fraction(1), [node])]


def _single(parts: Sequence[Part]) -> Node | None:
    """A sum, if it comes to one positive summand."""
    left = _collected(parts)
    return summed(left) if len(left) == 1 and left[0][0] > 0 else None


def _factors(node: Node) -> Sequence[Node]:
    if isinstance(node, nodes.Negative):
        return [nodes.number(-1), *_factors(node.operand)]
    return node.operands if isinstance(node, nodes.Product) else [node]


def _collected(parts: Sequence[Part]) -> list[Part]:
    totals: dict[frozenset[Node], Part] = {}
    for x, factors in parts:
        y, first = totals.get(frozenset(factors), (Fraction(0), factors))
        totals[frozenset(factors)] = x + y, first
    return [part for part in totals.values() if part[0]]
