"""Claims, terms and polynomials as formulas, in text and in LaTeX."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import reduce
from operator import and_

from exact.core.display import Math
from exact.core.rendering import latex_number
from polyhedra.numbers import spell
from proofs.claims.polynomials import Monomial, Polynomial
from proofs.claims.syntax import FUNCTIONS, RELATIONS, Tree, combined
from proofs.claims.translation import Table, Translation, tables_of

LOWER_P, MEMBER = Math("lower", r"\underline{P}"), Math("P", "P")

WITNESS = "Q"
"""The expectation under a mass function that attains a term."""

_FUNCTIONS = {"lower": LOWER_P.latex, "upper": r"\overline{P}", "min": r"\min", "max": r"\max"}
_INFIXES = {
    "implies": (0, r"\Rightarrow"),
    "or": (1, r"\lor"),
    "and": (2, r"\land"),
    **{relation: (4, x) for relation, x in zip(RELATIONS, [r"\leq", r"\geq", "<", ">", "="])},
    "+": (5, "+"),
    "*": (6, r"\cdot"),
    "/": (6, "/"),
}
_NOT, SUM, PRODUCT, _SIGN = 3, 5, 6, 7


def source(node: Tree) -> str:
    """A tree as text that reads back to the same meaning.

    >>> source((">=", ("+", "f", ("-", ("or", "A", "B"))), Fraction(-1, 2)))
    'f - (A or B) >= -1/2'
    """
    return formula(node).text


def formula(node: Tree, tightness: int = 0) -> Math:
    """In brackets if it binds less tightly than its place asks."""
    binding, parts = _parts(node)
    return _math(["(", *parts, ")"] if binding < tightness else parts)


def _parts(node: Tree) -> tuple[int, list[Math | str]]:
    if isinstance(node, Fraction):
        is_compound = node < 0 or node.denominator > 1
        return PRODUCT if is_compound else _SIGN + 1, [Math(spell(node), latex_number(node))]
    if isinstance(node, str):
        # A name is an identifier, so its only sign that LaTeX could misread is the underscore.
        escaped = node.replace("_", r"\_")
        return _SIGN + 1, [
            Math(node, node if len(node) == 1 and node.isascii() else rf"\textit{{{escaped}}}")
        ]
    operator, first, *others = node
    if operator in FUNCTIONS or operator == WITNESS:
        given = [part for x in others for part in (Math(" | ", r" \mid "), formula(x))]
        name = Math(operator, _FUNCTIONS.get(operator, operator))
        return _SIGN + 1, [name, "(", formula(first), *given, ")"]
    if operator == "not":
        return _NOT, [Math("not ", r"\neg "), formula(first, SUM)]
    if operator == "-":
        return PRODUCT, ["-", formula(first, PRODUCT)]
    binding, latex = _INFIXES[operator]
    parts: list[Math | str] = [formula(first, binding + (binding < SUM))]
    for other in others:
        if operator == "+" and (opposite := _subtracted(other)) is not None:
            parts += [" - ", formula(opposite, PRODUCT)]
        else:
            text = operator if operator == "*" else f" {operator} "
            parts += [Math(text, f" {latex} "), formula(other, binding + 1)]
    return binding, parts


def _subtracted(node: Tree) -> Tree:
    if isinstance(node, Fraction):
        return -node if node < 0 else None
    return node[1] if isinstance(node, tuple) and node[0] == "-" else None


def _math(parts: Iterable[Math | str]) -> Math:
    pairs = [(part, part) if isinstance(part, str) else part for part in parts]
    return Math("".join(text for text, _ in pairs), "".join(latex for _, latex in pairs))


def summed(parts: Iterable[tuple[Fraction, Sequence[Tree]]]) -> Tree:
    """A sum of products, each with a coefficient."""
    summands = []
    for x, factors in parts:
        product = combined("*", [abs(x)] * (abs(x) != 1 or not factors) + [*factors])
        summands.append(product if x > 0 else ("-", product))
    return combined("+", summands or [Fraction(0)])


def balanced(parts: Sequence[tuple[Fraction, Sequence[Tree]]], relation: str) -> Tree:
    """A sum compared with zero, with its negative summands on the right."""
    right = [(-x, factors) for x, factors in parts if x < 0]
    return relation, summed(part for part in parts if part[0] > 0), summed(right)


class Notation:
    """Writes polynomials in the words of the claim: upper(f), and not minus lower(-f)."""

    def __init__(self, translation: Translation) -> None:
        self.translation = translation

    def term(self, number: int) -> Tree:
        """The term times its sign."""
        term = self.translation.terms[number]
        if term.kind == "P":
            name = "P" if term.is_on_events else "E"
        else:
            name = next(x for x, meaning in FUNCTIONS.items() if meaning == (term.kind, term.sign))
        gamble = term.source
        match gamble:
            case ("+", left, ("-", 0)):
                gamble = left
            case None | ("*", *_) if gamble is None or term.is_on_events:
                gamble = self.gamble(term.gamble * term.sign)
        return (name, gamble, self.gamble(term.given)) if term.is_conditional else (name, gamble)

    def polynomial(self, polynomial: Polynomial) -> Tree:
        return summed(self.summands(polynomial))

    def comparison(self, polynomial: Polynomial, relation: str) -> Tree:
        return balanced(self.summands(polynomial), relation)

    def pointwise(self, polynomial: Polynomial, relation: str) -> Tree:
        """As `comparison`, but min(f - g) >= 0 is written f >= g."""
        match comparison := self.comparison(polynomial, relation):
            case (">=" | ">", ("min", ("+", left, ("-", right))), 0):
                return relation, left, right
            case (">=" | ">", ("min", gamble), 0):
                return relation, gamble, Fraction(0)
        return comparison

    def gamble(self, gamble: Polynomial) -> Tree:
        parts = []
        for monomial, table in tables_of(gamble, self.translation.size).items():
            for level in sorted(set(table) - {0}, reverse=True):
                events = [] if len(set(table)) == 1 else [self._event(table, level)]
                x, factors = self._summand(monomial, Fraction(level))
                parts.append((x, events + factors))
        return summed(sorted(parts, key=lambda part: not part[1]))

    def summands(self, polynomial: Polynomial) -> list[tuple[Fraction, list[Tree]]]:
        ordered = sorted(polynomial, key=lambda monomial: (-len(monomial), monomial))
        return [self._summand(monomial, polynomial[monomial]) for monomial in ordered]

    def _summand(self, monomial: Monomial, x: Fraction) -> tuple[Fraction, list[Tree]]:
        for k in monomial:
            x *= 1 if isinstance(k, str) else self.translation.terms[k].sign
        return x, [k if isinstance(k, str) else self.term(k) for k in monomial]

    def _event(self, table: Table, level: Fraction | int) -> Tree:
        return combined(
            "or", self._intersections(sum(1 << a for a, x in enumerate(table) if x == level))
        )

    def _intersections(self, atoms: int) -> Iterator[Tree]:
        """Cover a set of atoms by intersections, each of as few events as will keep it inside."""
        size, left = self.translation.size, atoms
        everything = (1 << size) - 1
        masks = {
            name: sum(1 << a for a in range(size) if a >> k & 1)
            for k, name in enumerate(self.translation.events)
        }
        while left:
            atom = left & -left
            kept: dict[Tree, int] = {}
            for name, mask in masks.items():
                kept |= {name: mask} if mask & atom else {("not", name): everything - mask}
            for literal in list(kept):
                others = (mask for x, mask in kept.items() if x != literal)
                if not reduce(and_, others, everything) & ~atoms:
                    del kept[literal]
            left &= ~reduce(and_, kept.values())
            yield combined("and", kept)
