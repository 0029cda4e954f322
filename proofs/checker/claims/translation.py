"""A primitive statement as a formula about polynomials in its terms.

The outcomes of any space fall into the atoms of the Venn diagram of a proof's events, and any atom
may be empty. Atom number a lies in event number k if bit k of a is set. A comparison of gambles is
one about a minimum, since f >= g says that min(f - g) >= 0, and a number is its own minimum.
"""

from __future__ import annotations

import re
from collections.abc import Hashable, Sequence
from functools import reduce
from operator import and_, or_
from typing import NamedTuple

from ..arithmetic import Vector, number
from ..limits import require, spend
from ..reading import count, item_of, sequence
from .polynomials import Algebra, Polynomial, by_terms, is_scalar, is_table, scalar, scalar_terms
from .trees import EVENT, GAMBLE, ZERO, Tree, apply

MAX_EVENTS = 14

FUNCTIONS = {
    "lower": ("lower", 1),
    "upper": ("lower", -1),
    "min": ("min", 1),
    "max": ("min", -1),
    "regular_lower": ("regular", 1),
    "regular_upper": ("regular", -1),
    "P": ("P", 1),
}
"""Each is `sign` times a kind of term, taken of `sign` times its gamble."""


class Term(NamedTuple):
    """An unknown number, of one of these kinds.

    "lower", "regular"         the lower prevision of the gamble, given an event that is not empty
    "P"                        its expectation under P
    "mass"                     its expectation under any one mass function, which `label` names
    "min"                      its least value
    "lower_var", "upper_var"   its least and its greatest variance over the model
    "comonotone"               the least product of its change and that of `other`, over all pairs
                               of outcomes
    "real"                     any number; its gamble is the term itself

    An extended model is an ordinary one that sees gambles negated outside `Actual`. For "lower" and
    "P" the gamble has those signs in it.
    """

    kind: str
    gamble: Polynomial
    given: Polynomial
    other: Polynomial
    label: Hashable = None


class Conjunction(NamedTuple):
    """All the parts hold or, if it `is_denied`, not all of them do."""

    parts: Sequence[Formula]
    is_denied: bool = False


Formula = Polynomial | Conjunction
"""A polynomial in the terms stands for the statement that it is at least zero."""


def denial(formula: Formula) -> Formula:
    """The negation."""
    return Conjunction([formula], is_denied=True)


def _with_bit(k: int, size: int) -> int:
    """The atoms in whose number bit k is set: runs of 2^k outside the event, and inside it."""
    width = 2**k
    return int(("1" * width + "0" * width) * (size // (2 * width)), 2)


class Translation(Algebra):
    """The terms that have been met, numbered in that order, and what trees are in those terms."""

    def __init__(self, models: str, events: Sequence[Tree]) -> None:
        super().__init__(2 ** count(len(events), 0, MAX_EVENTS))
        self.models, self.events = models, events
        self.terms: list[Term] = []
        self.named: Sequence[int] = []
        """The number here of each term that the certificate refers to."""
        self._numbers: dict[Hashable, int] = {}
        self._values: dict[Tree, tuple[Polynomial, Polynomial]] = {}
        self._listed = {event: _with_bit(k, self.size) for k, event in enumerate(events)}
        self._conditions: set[Hashable] | None = None
        self.signs = self.one
        if models == "extended":
            actual = self.indicator(Tree("name", (), EVENT, "Actual"))
            self.signs = self.add((2, actual), (-1, self.one))

    def term_number(self, data: object) -> int:
        """Read a reference to a term."""
        return item_of(self.named, data)

    def polynomial(self, data: object) -> Polynomial:
        """Read a list of monomials, each a coefficient followed by references to terms."""
        parts = (
            self.multiple(number(item[0] if item else None), *map(self.term_number, item[1:]))
            for item in map(sequence, sequence(data))
        )
        return self.add(*((1, part) for part in parts))

    def fix_conditions(self, possible: Sequence[Polynomial]) -> None:
        """Allow no conditions but those met so far, and these events, which are not empty.

        The rules take every conditional term to be defined. That may be supposed of the claim's
        own terms, since it says nothing otherwise, but not of those that a proof brings in.
        """
        self._conditions = {(term.kind, self.key(term.given)) for term in self.terms}
        events = [self.one, *possible, *(term.given for term in self.terms)]
        self._conditions |= {("lower", self.key(event)) for event in events}

    def unknown(
        self,
        kind: str,
        gamble: Polynomial,
        given: Polynomial,
        other: Polynomial | None = None,
        label: Hashable = None,
    ) -> Polynomial:
        """The term with these parts, as a polynomial. Equal parts make the same term."""
        condition = self.key(given)
        key = kind, self.key(gamble), condition, self.key(other or {}), label
        if key not in self._numbers:
            if self._conditions is not None and kind in ("lower", "regular"):
                require((kind, condition) in self._conditions, "a condition is not the claim's")
            self._numbers[key] = len(self.terms)
            if kind == "real":
                gamble = self.monomial(len(self.terms))
            elif kind in ("lower", "P"):
                gamble = self.times(gamble, self.signs)
            given = self.one if condition == self.key(self.one) else given
            self.terms.append(Term(kind, gamble, given, other or {}, label))
        return self.monomial(self._numbers[key])

    def term(
        self, kind: str, gamble: Polynomial, given: Polynomial, label: Hashable = None
    ) -> Polynomial:
        """Terms inside a term are numbers. They leave an expectation as factors, and a lower
        prevision or a minimum as summands."""
        if kind in ("P", "mass"):
            parts = by_terms(gamble)
            inner = [(m, self.unknown(kind, parts[m], given, label=label)) for m in sorted(parts)]
            return self.add(*((1, self.times(self.monomial(*m), term)) for m, term in inner))
        if kind == "min" and is_scalar(gamble):
            return gamble
        shift = scalar_terms(gamble) if kind == "min" or self.models != "extended" else {}
        rest = {m: x for m, x in gamble.items() if m not in shift}
        return self.add((1, shift), (1, self.unknown(kind, rest, given)))

    def indicator(self, event: Tree) -> Polynomial:
        """An event as a polynomial."""
        bits = f"{self._atoms(event):0{self.size}b}"[::-1]
        runs = [run.span() for run in re.finditer("1+", bits)]
        jumps = {start: 1 for start, _ in runs} | {end: -1 for _, end in runs if end < self.size}
        return {(): Vector(self.size, jumps)} if runs else {}

    def _atoms(self, event: Tree) -> int:
        """The atoms of an event, as the bits of a number."""
        spend(20 + self.size)
        operator, parts, everything = event.operator, event.operands, (1 << self.size) - 1
        if operator == "True":
            return everything
        if operator == "not":
            return everything - self._atoms(parts[0])
        if operator in ("and", "or"):
            return reduce(and_ if operator == "and" else or_, map(self._atoms, parts))
        if operator == ">=":
            difference = self.value(parts[0] - parts[1])[0]
            if event.is_fixed:
                return sum(1 << a for a, x in enumerate(self.table(difference)) if x >= 0)
        require(event in self._listed, "an event is not listed")
        return self._listed[event]

    def value(self, tree: Tree) -> tuple[Polynomial, Polynomial]:
        """A numerator, and a denominator that is a positive number wherever the tree is defined."""
        if tree not in self._values:
            self._values[tree] = self._fraction(tree)
        return self._values[tree]

    def _fraction(self, tree: Tree) -> tuple[Polynomial, Polynomial]:
        one = self.one
        if tree.sort == EVENT:
            return self.indicator(tree), one
        match tree.operator, tree.operands:
            case "constant", _:
                return self.multiple(number(tree.text)), one
            case "name", _ if tree.sort == GAMBLE:
                return self.monomial(tree.text), one
            case "-", [part]:
                a, b = self.value(part)
                return self.negated(a), b
            case "+" | "*", parts:
                return self._combined(tree.operator, parts)
            case "/", [left, right]:
                (a, b), (c, d) = self.value(left), self.value(right)
                top, bottom = self._divide(self.times(a, d), c)
                return top, self.times(b, bottom)
            case "name" | "epsilon" | "centre", _:
                return self._real(tree), one
            case "min" | "max", [_, _, *_]:
                return self._real(tree), one
        return self._call(tree)

    def _real(self, tree: Tree) -> Polynomial:
        """A number of which only axioms say anything."""
        for part in tree.operands:
            self.value(part)  # for the conditions in it
        return self.unknown("real", {}, self.one, label=tree)

    def _combined(self, operator: str, parts: Sequence[Tree]) -> tuple[Polynomial, Polynomial]:
        if operator == "+" and all(self.value(part)[1] is self.one for part in parts):
            return self.add(*((1, self.value(part)[0]) for part in parts)), self.one
        a, b = self.value(parts[0])
        for c, d in map(self.value, parts[1:]):
            if operator == "*":
                a, b = self.times(a, c), self.times(b, d)
            elif self.key(b) == self.key(d):
                a = self.add((1, a), (1, c))
            else:
                a, b = self.add((1, self.times(a, d)), (1, self.times(c, b))), self.times(b, d)
        return a, b

    def _divide(self, top: Polynomial, divisor: Polynomial) -> tuple[Polynomial, Polynomial]:
        """A divisor whose sign is not evident is squared."""
        require(bool(divisor), "a divisor is zero")
        if is_table(divisor):
            return self.add((1 / scalar(divisor[()]), top)), self.one
        gambles = [self.terms[int(k)].gamble for monomial in divisor for k in monomial]
        is_positive_sum = all(x.jumps[0] > 0 for x in divisor.values())
        if is_positive_sum and all(is_table(g) and min(self.table(g)) >= 0 for g in gambles):
            return top, divisor
        return self.times(top, divisor), self.times(divisor, divisor)

    def _call(self, tree: Tree) -> tuple[Polynomial, Polynomial]:
        name, (gamble, *others) = tree.operator, tree.operands
        top, bottom = self.value(gamble)
        if name in ("lower_var", "upper_var"):
            return self.unknown(name, top, self.one), self.times(bottom, bottom)
        if name in ("P0", "separator"):
            return self.term("mass", top, self.one, label=tuple(others)), bottom
        kind, sign = FUNCTIONS[name]
        if kind == "lower" and self.models == "precise" and not others:
            kind, sign = "P", 1
        given = self.indicator(others[0]) if others else self.one
        if sign > 0:
            return self.term(kind, top, given), bottom
        return self.negated(self.term(kind, self.negated(top), given)), bottom

    def statement(self, tree: Tree) -> Formula:
        """A formula that has the truth value of the statement, wherever that is defined."""
        match tree.operator, tree.operands:
            case "and", parts:
                return Conjunction([self.statement(part) for part in parts])
            case "not", [part]:
                return denial(self.statement(part))
            case "or", parts:
                return Conjunction([denial(self.statement(part)) for part in parts], True)
            case "==", [left, right]:
                return Conjunction([self._least(left, right), self._least(right, left)])
            case ">=", [left, right]:
                return self._least(left, right)
            case "<=", [left, right]:
                return self._least(right, left)
            case ">", [left, right]:
                return denial(self.negated(self._least(left, right)))
            case "<", [left, right]:
                return denial(self.negated(self._least(right, left)))
            case "desirable", _:
                return denial(self.negated(self.deciding_term(tree)))
        return self.deciding_term(tree)

    def deciding_term(self, predicate: Tree) -> Polynomial:
        """The term "comonotone", or the real that is 1 if a gamble is desirable and otherwise 0."""
        require(predicate.operator in ("comonotone", "desirable"), "a statement is not primitive")
        gamble, *others = (self.value(part)[0] for part in predicate.operands)
        if others:
            return self.unknown("comonotone", gamble, self.one, other=others[0])
        return self.unknown("real", {}, self.one, label=self.key(gamble))

    def _least(self, left: Tree, right: Tree) -> Polynomial:
        return self.value(apply("min", left if right == ZERO else left - right))[0]
