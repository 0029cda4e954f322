"""What a printed number means, so that each printed step can be verified exactly.

An expectation is linear in its gamble, and knows nothing else. So a number is a fraction of
polynomials in the terms and in a few independent moments, and two numbers are equal in every model
if these fractions are.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence
from fractions import Fraction
from functools import reduce
from math import prod
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from proofs.claims import nodes
from proofs.claims.nodes import Call, Name, Node
from proofs.claims.polynomials import ONE, ZERO, Polynomial
from proofs.claims.printing.unfolding import constant_of, unfolded
from proofs.claims.terms import Table, tables_of
from proofs.claims.translation import Translation

if TYPE_CHECKING:
    from flint import fmpq_mpoly

T = TypeVar("T", Polynomial, "fmpq_mpoly")

PRIME = "'"
"""It marks a second, independent draw."""

FIRST_MOMENT = 10**6
"""Terms keep their numbers, and the other unknowns are numbered from here."""


class Unverified(Exception):
    """A step could not be verified, and so must not be printed."""


class Choice(NamedTuple):
    """A mass function that attains some terms. Its kind is that of a nonlinear `Witness`."""

    kind: str
    terms: tuple[Node, ...] = ()
    atoms: Sequence[int] | None = None
    """Where it can have mass, if that is used."""


def fraction_of(
    node: Node,
    leaf: Callable[[Node], tuple[T, T]],
    lowest: Callable[[T, T], tuple[T, T]] = lambda top, bottom: (top, bottom),
) -> tuple[T, T]:
    """Do the arithmetic of a node, from the numerator and the denominator of each `leaf`."""

    def added(x: tuple[T, T], y: tuple[T, T]) -> tuple[T, T]:
        if x[1] == y[1]:
            return x[0] + y[0], x[1]
        return lowest(x[0] * y[1] + y[0] * x[1], x[1] * y[1])

    def multiplied(x: tuple[T, T], y: tuple[T, T]) -> tuple[T, T]:
        return lowest(x[0] * y[0], x[1] * y[1])

    if not isinstance(node, _ARITHMETIC):
        return leaf(node)
    parts = [fraction_of(x, leaf, lowest) for x in node.children]
    match node:
        case nodes.Negative():
            return -parts[0][0], parts[0][1]
        case nodes.Power(_, nodes.Number(exponent)):
            return reduce(multiplied, [parts[0]] * int(exponent))
        case nodes.Quotient():
            return multiplied(parts[0], (parts[1][1], parts[1][0]))
    return reduce(added if isinstance(node, nodes.Sum) else multiplied, parts)


_ARITHMETIC = nodes.Negative, nodes.Sum, nodes.Product, nodes.Power, nodes.Quotient


def leaves_of(node: Node) -> list[Node]:
    """The numbers, names and terms on which a node does its arithmetic."""
    if not isinstance(node, _ARITHMETIC):
        return [node]
    return [leaf for part in node.children for leaf in leaves_of(part)]


class Meaning:
    """The numbers of one passage, with its `choices` of mass functions and its possible `atoms`."""

    def __init__(
        self, translation: Translation, choices: Mapping[str, Choice], atoms: Sequence[int]
    ) -> None:
        self.translation, self.choices, self.atoms = translation, choices, atoms
        self._leaves: dict[Node, tuple[Polynomial, Polynomial]] = {}
        self._unknowns: dict[Hashable, Polynomial] = {}
        self._bases: dict[Hashable, list[tuple[int, Table, Polynomial]]] = defaultdict(list)

    def is_spanned(self, number: Node, equations: Sequence[Node]) -> bool:
        """Whether a linear number is a sum of multiples of others."""
        pairs = (fraction_of(x, self.leaf) for x in [number, *equations])
        value, *zeros = (top for top, _ in pairs)
        while zeros:
            zero = zeros.pop()
            for k, slope in list(zero.linear_part().items())[:1]:
                value, *zeros = (x - zero * (x.get((k,), 0) / slope) for x in [value, *zeros])
        return not value

    def is_linear(self, number: Node) -> bool:
        """Whether a number is so in the terms and the moments."""
        match number:
            case nodes.Power():
                return False
            case nodes.Quotient(top, bottom):
                return isinstance(bottom, nodes.Number) and self.is_linear(top)
            case nodes.Product(factors) if sum(map(_has_unknowns, factors)) > 1:
                return False
        if isinstance(number, _ARITHMETIC):
            return all(map(self.is_linear, number.children))
        value, divisor = self.leaf(number)
        return value.degree <= 1 and divisor == ONE

    def leaf(self, node: Node) -> tuple[Polynomial, Polynomial]:
        """The value of a node that is not arithmetic. Only in a gamble does it vary."""
        if node not in self._leaves:
            self._leaves[node] = self._read(node)
        return self._leaves[node]

    def _read(self, node: Node) -> tuple[Polynomial, Polynomial]:
        if isinstance(node, Name) and node.kind == "gamble":
            return Polynomial.unknown(node.name), ONE
        if isinstance(node, nodes.Predicate):
            return self._unknown(node), ONE
        if isinstance(node, Call):
            if (plain := unfolded(node)) != node:
                return fraction_of(plain, self.leaf)
            name = node.name.rstrip(PRIME)
            measure = self._measure(name, node.arguments[1:])
            if (
                measure or name == "mean"
            ) and node.given:  # only a stated equation says what such a mean is
                return self._unknown(node), ONE
            if measure:
                top, bottom = fraction_of(node.arguments[0], self.leaf)
                return self._expectation(top, measure, node.name.count(PRIME)), bottom
        top, bottom = self.translation.value(_unprimed(node))
        return self._in_moments(top), self._in_moments(bottom)

    def _measure(self, name: str, label: tuple[Node, ...]) -> Hashable:
        """Which mass function a name takes expectations under, if any."""
        if name in ("P", "E"):
            return None if self.translation.models.is_signed else "P"
        if name in ("P0", "separator"):
            return "mass", label
        return name if name in self.choices else None

    def _in_moments(self, polynomial: Polynomial) -> Polynomial:
        """With each term that is an expectation written in its moments."""
        return Polynomial.sum(
            prod(map(self._factor, m), start=Polynomial.of(x)) for m, x in polynomial.items()
        )

    def _factor(self, k: int | str) -> Polynomial:
        if (value := constant_of(self.translation, k)) is not None:
            return Polynomial.of(value)
        if isinstance(k, int):
            term = self.translation.terms[k]
            if term.kind == "mass":
                return self._expectation(self._in_moments(term.gamble), ("mass", term.label))
            if term.kind == "P" and not self.translation.models.is_signed:
                return self._expectation(self._in_moments(term.gamble), "P")
        return Polynomial.unknown(k)

    def _expectation(self, gamble: Polynomial, measure: Hashable, primes: int = 0) -> Polynomial:
        """Over the draw that has so many primes. All else comes out as a factor."""
        choice = self.choices.get(measure) if isinstance(measure, str) else None
        atoms = choice.atoms if choice and choice.atoms else self.atoms
        parts = []
        for monomial, table in tables_of(gamble, self.translation.size).items():
            drawn = [k for k in monomial if isinstance(k, str) and k.count(PRIME) == primes]
            names = tuple(sorted(x.rstrip(PRIME) for x in drawn))
            factor = Polynomial([(tuple(k for k in monomial if k not in drawn), 1)])
            if choice and choice.kind.endswith("outcome"):  # its moments are products of values
                factor = prod((self._unknown((measure, x)) for x in names), start=factor)
                names = ()
            parts.append(factor * self._moment(measure, names, [table[a] for a in atoms]))
        return Polynomial.sum(parts)

    def _moment(self, measure: Hashable, names: tuple[str, ...], table: Table) -> Polynomial:
        """That of a table times some gambles: a new unknown, unless earlier tables span this."""
        basis = self._bases[measure, names]
        if not basis and not names:
            basis.append((0, [1] * len(table), ONE))
        value = ZERO
        for pivot, row, known in basis:
            if table[pivot]:
                share = Fraction(table[pivot], row[pivot])
                times = share.numerator if share.denominator == 1 else share
                table = [x - times * y for x, y in zip(table, row)]
                value += known * share
        if not any(table):
            return value
        unknown = self._unknown((measure, names, len(basis)))
        basis.append((next(a for a, x in enumerate(table) if x), table, unknown - value))
        return unknown

    def _unknown(self, key: Hashable) -> Polynomial:
        fresh = Polynomial.unknown(FIRST_MOMENT + len(self._unknowns))
        return self._unknowns.setdefault(key, fresh)


def _has_unknowns(node: Node) -> bool:
    return not all(isinstance(x, nodes.Number) for x in leaves_of(node))


def _unprimed(node: Node) -> Node:
    if isinstance(node, Name):
        return Name(node.name.rstrip(PRIME), node.kind)
    return nodes.rebuilt(node, _unprimed)
