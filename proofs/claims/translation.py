"""A claim as a formula about polynomials in its terms, on the atoms of its Venn diagram.

There are three kinds of term: lower, P and min. Every comparison is one about a minimum, because
f >= g says that min(f - g) >= 0, and a number is its own minimum.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, reduce
from operator import and_
from typing import Any, TypeAlias

from exact.core.errors import InputError, LimitError
from exact.core.gambles import Event, Gamble
from exact.core.spaces import Space
from proofs.claims.polynomials import ONE, Monomial, Polynomial, is_scalar
from proofs.claims.syntax import ACTUAL, EXTENDED, FUNCTIONS, PRECISE, Claim, Tree, is_event

Formula: TypeAlias = Any
"""A polynomial, which is said to be at least zero; or ("not", formula); or ("and", formulas...)."""

Table: TypeAlias = Sequence[Fraction | int]
"""A value for each atom. Atom number a lies in event number k if bit k of a is set."""

MAX_TERMS = 64


@dataclass(frozen=True)
class Term:
    """An unknown: the lower prevision, the expectation under P, or the minimum of a gamble.

    An extended model is an ordinary one that sees the `signed` gamble, negated outside `Actual`.
    `source` is the gamble as it was written, if it was, and `sign` says which of the two it is.
    """

    kind: str
    gamble: Polynomial
    given: Polynomial
    signed: Polynomial
    size: int
    source: Tree = None
    sign: int = 1

    @cached_property
    def tables(self) -> dict[Monomial, Table]:
        return tables_of(self.signed, self.size)

    @property
    def is_on_events(self) -> bool:
        return self.signed.degree == 0

    @property
    def is_conditional(self) -> bool:
        return self.given != ONE

    def respects(self, other: Term) -> bool:
        """Whether a mass function that attains this term keeps the other as a lower bound."""
        if other.kind == "lower":
            return self.kind != "min" and self.given == other.given
        return other.kind in ("min", self.kind)


def tables_of(gamble: Polynomial, size: int) -> dict[Monomial, Table]:
    """The coefficient of each monomial at each atom; that of the empty monomial is always there."""
    return {m: _table(x, size) for m, x in {(): Fraction(0), **gamble}.items()}


def _table(x: Gamble | Fraction, size: int) -> Table:
    if isinstance(x, Gamble):
        return x.numerators if x.denominator == 1 else tuple(x)
    return (x.numerator if x.denominator == 1 else x,) * size


class Translation:
    """`counterexample` says that the claim is defined and false.

    Terms are numbered as they appear. The first `stated` come from the claim, and a proof may add
    more.
    """

    def __init__(self, claim: Claim) -> None:
        self.claim, self.models, self.events = claim, claim.models, claim.events
        self.size = 2 ** len(self.events)
        self.atoms = Space(range(self.size))
        self.terms: list[Term] = []
        self.divisors: list[Polynomial] = []
        self._numbers: dict[tuple[str, Polynomial, Polynomial], int] = {}
        self._known: dict[str, Polynomial] = {}
        self.signs = self._named(ACTUAL) * 2 - ONE if self.models == EXTENDED else ONE
        self.member = Term("P", ONE, ONE, self.signs, self.size)
        self.hypotheses = [*map(self._statement, claim.hypotheses)]
        self.conclusion = self._statement(claim.conclusion)
        defined = [("not", ("and", divisor, -divisor)) for divisor in self.divisors]
        self.counterexample: Formula = "and", *self.hypotheses, *defined, ("not", self.conclusion)
        self.stated = len(self.terms)
        if self.stated > MAX_TERMS:
            raise LimitError(
                f"the claim has {self.stated} terms, which is past the limit of {MAX_TERMS}"
            )

    def indicator(self, atoms: int) -> Polynomial:
        """The event whose atoms are the bits of this number."""
        return Polynomial.of(Event(self.atoms, tuple(atoms >> a & 1 for a in range(self.size))))

    def unknown(
        self,
        kind: str,
        gamble: Polynomial,
        given: Polynomial = ONE,
        source: Tree = None,
        sign: int = 1,
    ) -> Polynomial:
        number = self._numbers.setdefault((kind, gamble, given), len(self.terms))
        if number == len(self.terms):
            signed = gamble if kind == "min" else gamble * self.signs
            self.terms.append(Term(kind, gamble, given, signed, self.size, source, sign))
        return Polynomial.unknown(number)

    def gamble_of(self, linear: Polynomial) -> Polynomial:
        """The same sum with each term's gamble in its place."""
        parts = [self.terms[k].signed * x for k, x in linear.linear_part().items()]
        return Polynomial.sum([Polynomial.of(linear.constant), *parts])

    def gain(self, number: int) -> Polynomial:
        """P(B*(f - lower(f | B))), or P(f - lower(f)): at least zero, and zero for some member.

        That is the generalised Bayes rule (Walley, Statistical Reasoning with Imprecise
        Probabilities, 6.4.1).
        """
        term = self.terms[number]
        chance = self._expectation(term.given) if term.is_conditional else ONE
        return self._expectation(term.gamble * term.given) - Polynomial.unknown(number) * chance

    def value(self, node: Tree) -> tuple[Polynomial, Polynomial]:
        """An expression as a numerator over a positive scalar."""
        if not isinstance(node, tuple):
            return self._named(node) if isinstance(node, str) else Polynomial.of(node), ONE
        operator, *operands = node
        if operator in FUNCTIONS:
            return self._call(operator, *operands)
        if operator in ("not", "and", "or"):
            return Polynomial.of(self._event(node)), ONE
        a, b = self.value(operands[0])
        if operator == "-":
            return -a, b
        for c, d in map(self.value, operands[1:]):
            if operator == "/":
                a, bottom = self._divide(a * d, c)
                b *= bottom
            elif operator == "*":
                a, b = a * c, b * d
            else:
                a, b = (a + c, b) if b == d else (a * d + c * b, b * d)
        return a, b

    def _named(self, name: str) -> Polynomial:
        if name not in self._known:
            if is_event(name):
                bit = self.events.index(name)
                levels = tuple([a >> bit & 1 for a in range(self.size)])
                self._known[name] = Polynomial.of(Event(self.atoms, levels))
            else:
                self._known[name] = Polynomial.unknown(name)
        return self._known[name]

    def _event(self, node: Tree) -> Event:
        if isinstance(node, str):
            return self._named(node).constant  # type: ignore[no-any-return]
        parts = [*map(self._event, node[1:])]
        if node[0] == "not":
            return ~parts[0]
        return reduce(and_, parts) if node[0] == "and" else Event.union(*parts)

    def _divide(self, top: Polynomial, divisor: Polynomial) -> tuple[Polynomial, Polynomial]:
        if not divisor:
            raise InputError("the claim divides by something that is always zero")
        if divisor.degree == 0:
            return top * (1 / divisor.constant), ONE
        self.divisors.append(divisor)
        factors = [self.terms[k] for monomial in divisor for k in monomial]
        is_positive_sum = min(divisor.values()) > 0
        if is_positive_sum and all(t.is_on_events and min(t.tables[()]) >= 0 for t in factors):
            return top, divisor
        return top * divisor, divisor * divisor

    def _call(self, name: str, source: Tree, given: Tree = None) -> tuple[Polynomial, Polynomial]:
        kind, sign = FUNCTIONS[name]
        if kind == "P" and given:
            return self.value(("/", ("P", ("*", source, given)), ("P", given)))
        if kind == "lower" and self.models == PRECISE and not given:
            kind, sign = "P", 1
        top, bottom = self.value(source)
        gamble, condition = top if sign > 0 else -top, self.value(given)[0] if given else ONE
        if int in (type(x) for monomial in top for x in monomial) or bottom != ONE:
            source = None
        if kind == "P":
            return self._expectation(gamble, source), bottom
        if kind == "min" and gamble.is_scalar():
            return top, bottom
        shift = Polynomial((m, x) for m, x in gamble.items() if m and is_scalar(m, x))
        if not shift or (kind == "lower" and self.models == EXTENDED):
            return self.unknown(kind, gamble, condition, source, sign) * sign, bottom
        return (shift + self.unknown(kind, gamble - shift, condition, None, sign)) * sign, bottom

    def _expectation(self, gamble: Polynomial, source: Tree = None) -> Polynomial:
        """Terms inside an expectation are numbers, and come out as factors."""
        parts: dict[Monomial, list[tuple[Monomial, Any]]] = {}
        for monomial, x in gamble.items():
            factor = tuple(k for k in monomial if type(k) is int)
            parts.setdefault(factor, []).append((tuple(k for k in monomial if type(k) is str), x))
        return Polynomial.sum(
            Polynomial([(m, 1)]) * self.unknown("P", Polynomial(parts[m]), ONE, source)
            for m in sorted(parts)
        )

    def _statement(self, node: Tree) -> Formula:
        match node:
            case ("and" | "not" as operator, *parts):
                return operator, *map(self._statement, parts)
            case ("or", *parts):
                return "not", ("and", *(("not", self._statement(part)) for part in parts))
            case ("implies", premise, conclusion):
                return self._statement(("or", ("not", premise), conclusion))
            case ("==", left, right):
                return self._statement(("and", (">=", left, right), (">=", right, left)))
            case ("<=" | "<" as relation, left, right):
                return self._statement((relation.replace("<", ">"), right, left))
        relation, left, right = node
        least = self.value(("min", ("+", left, ("-", right))))[0]
        return least if relation == ">=" else ("not", -least)
