"""The premises of a passage, and sums of their products, written so that their sign shows."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from enum import IntEnum
from fractions import Fraction
from functools import reduce
from operator import and_
from typing import NamedTuple, TypeAlias

from exact.core.display import Inline
from proofs.claims import nodes
from proofs.claims.nodes import Node, Number
from proofs.claims.notation import WITNESS, summed
from proofs.claims.polynomials import Monomial, Polynomial, monomial_of
from proofs.claims.printing.typesetting import width
from proofs.claims.printing.wording import NOUGHT, Wording, difference
from proofs.claims.steps import Fact

Part: TypeAlias = tuple[Fraction, tuple[Node, ...]]
"""A coefficient and its factors."""


class Kind(IntEnum):
    """What a premise is, in the order in which a chain uses them from its ends inwards."""

    FACT = 0
    """A hypothesis, or what has been shown or supposed."""
    BOUND = 1
    """What the definition of a term says of a mass function."""
    POINTWISE = 2
    """The expectation of an inequality between gambles."""
    EVIDENT = 3
    """That a probability or a square is not negative."""


class Premise(NamedTuple):
    """That `greater` stands in a relation to `lesser`: in ">", ">=" or "==".

    With no relation it is any number, which may multiply an equation.
    """

    greater: Node
    lesser: Node = NOUGHT
    relation: str = ">="
    kind: Kind = Kind.EVIDENT
    reason: Inline = ""
    facts: tuple[Fact, ...] = ()
    """The facts of the case on which it rests."""
    is_expectation: bool = False
    """Whether the greater side is the expectation of a gamble that is evidently not negative."""

    @property
    def excess(self) -> Node:
        """The greater side less the lesser."""
        return difference(self.greater, self.lesser)


class Premises(list[Premise]):
    """The unknowns of a polynomial in the premises are their places here."""

    def __init__(self, notation: Wording, empty: int = 0) -> None:
        super().__init__()
        self.notation, self.empty = notation, empty

    def unknown(self, premise: Premise) -> Polynomial:
        """A premise, which is added if it is new. A proviso needs no other reason."""
        is_proviso = Premise(premise.greater, premise.lesser, ">") in self
        if is_proviso and premise.relation == ">":
            premise = Premise(premise.greater, premise.lesser, ">")
        if premise not in self:
            self.append(premise)
        return Polynomial.unknown(self.index(premise))

    def is_strict(self, product: Monomial) -> bool:
        """Whether a product is positive."""
        return all(self[k].relation == ">" for k in product)

    def is_zero(self, product: Monomial) -> bool:
        """Whether a product has an equation in it."""
        return any(self[k].relation == "==" for k in product)

    def relation(self, polynomial: Polynomial) -> str | None:
        """How a sum stands to zero, or None if that is not evident."""
        others = [m for m in polynomial if not self.is_zero(m)]
        if any(polynomial[m] < 0 or not all(self[k].relation for k in m) for m in others):
            return None
        return "==" if not others else ">" if any(map(self.is_strict, others)) else ">="

    def positive_factor(self, polynomial: Polynomial) -> Counter[int]:
        """The positive premises that divide each product."""
        common = reduce(and_, map(Counter, polynomial)) if polynomial else Counter()
        return Counter({k: n for k, n in common.items() if self.is_strict((k,))})

    def node(self, polynomial: Polynomial) -> Node:
        """A sum, with its common factors taken out."""
        return summed(sorted(self.parts(polynomial), key=lambda part: part[0] < 0))

    def parts(self, polynomial: Polynomial) -> list[Part]:
        """Its summands."""
        by_cofactor: dict[tuple[Part, ...], list[tuple[Monomial, Fraction]]] = {}
        while polynomial.degree > 1:
            counts = Counter(k for m in polynomial if len(m) > 1 for k in dict.fromkeys(m))
            k = min(counts, key=lambda k: (self[k].lesser == NOUGHT, -counts[k]))
            multiples = Polynomial((m, x) for m, x in polynomial.items() if k in m and len(m) > 1)
            polynomial -= multiples
            scale = multiples.content() * (1 if max(multiples.values()) > 0 else -1)
            cofactor = tuple(self.parts(divided(multiples, Counter([k])) * (1 / scale)))
            by_cofactor.setdefault(cofactor, []).append(((k,), scale))
        products = [times(x, self._linear(Polynomial(y))) for x, y in by_cofactor.items()]
        return [*products, *self._linear(polynomial)]

    def _linear(self, polynomial: Polynomial) -> list[Part]:
        """With the probabilities of disjoint events joined, where that is shorter."""
        summands: list[tuple[Fraction, Premise]] = []
        for k, x in polynomial.linear_part().items():
            for place, (y, other) in enumerate(summands):
                if x == y and (union := self._union(self[k], other)):
                    summands[place] = x, union
                    break
            else:
                summands.append((x, self[k]))
        parts = [product(x, [premise.excess]) for x, premise in summands]
        return _collected([*parts, (polynomial.constant, ())])

    def atoms_of(self, premise: Premise) -> int:
        """As bits, if a premise only says that a mass function gives these some probability."""
        match premise.excess:
            case nodes.Call(name, (event,), None) if name[0] in ("P", WITNESS) and name != "P0":
                return self.notation.mask(event) & ~self.empty if nodes.is_event(event) else 0
        return 0

    def _union(self, first: Premise, second: Premise) -> Premise | None:
        some, others = self.atoms_of(first), self.atoms_of(second)
        if not some or not others or some & others:
            return None
        name, event = first.excess.operator, self.notation.event_on(some | others, self.empty)
        chance = nodes.call(name, event)
        if name != second.excess.operator or width(chance) > width(first.excess + second.excess):
            return None
        return Premise(chance)


def divided(polynomial: Polynomial, factor: Counter[int]) -> Polynomial:
    """By a product of unknowns that is in each monomial."""
    return Polynomial(
        (monomial_of((Counter(m) - factor).elements()), x) for m, x in polynomial.items()
    )


def multiplied(*factors: Node) -> Node:
    """A product, with its numbers collected."""
    coefficient, others = product(Fraction(1), factors)
    return summed([(coefficient, others)] if coefficient else [])


def times(first: Sequence[Part], second: Sequence[Part]) -> Part:
    """The product of two sums."""
    (x, left), (y, right) = (
        parts[0] if len(parts) == 1 else (Fraction(1), (summed(parts),))
        for parts in (first, second)
    )
    return product(x * y, [*left, *right])


def product(coefficient: Fraction, factors: Iterable[Node]) -> Part:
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
    return coefficient, tuple(sorted(powers, key=_place))


def _place(factor: Node) -> tuple[bool, bool]:
    """Reals come first in a product, and sums last."""
    base = factor.left if isinstance(factor, nodes.Power) else factor
    return isinstance(factor, nodes.Sum), not (isinstance(base, nodes.Name) and base.kind == "real")


def _factors(node: Node) -> list[Node]:
    if isinstance(node, nodes.Negative):
        return [nodes.number(-1), *_factors(node.operand)]
    if isinstance(node, nodes.Product):
        return [x for operand in node.operands for x in _factors(operand)]
    return [node]


def _collected(parts: Sequence[Part]) -> list[Part]:
    totals: dict[frozenset[Node], Part] = {}
    for x, factors in parts:
        y, first = totals.get(frozenset(factors), (Fraction(0), factors))
        totals[frozenset(factors)] = x + y, first
    return [part for part in totals.values() if part[0]]
