"""A claim as a formula about polynomials in its terms, on the atoms of its Venn diagram.

Every comparison is one about a minimum, because f >= g says that min(f - g) >= 0, and a number is
its own minimum. A level set of a gamble is one more event of the diagram.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence
from fractions import Fraction
from functools import reduce
from operator import and_, or_
from typing import NamedTuple, TypeAlias

from exact.core.errors import InputError, LimitError
from exact.core.gambles import Event
from exact.core.spaces import Space
from polyhedra.time_limits import check_time
from proofs.claims import nodes
from proofs.claims.claim import ACTUAL, Claim
from proofs.claims.definitions import Axiom, primitive, primitive_statement
from proofs.claims.nodes import Call, Function, LevelSet, Name, Node, Pointwise, call, is_on_events
from proofs.claims.polynomials import (
    ONE,
    ZERO,
    Coefficient,
    Monomial,
    Polynomial,
    Ratio,
    add_ratios,
    is_scalar,
)
from proofs.claims.terms import FUNCTIONS, Term, mask_of, tables_of

MAX_TERMS, MAX_EVENTS = 160, 12


class Conjunction(NamedTuple):
    """All the parts hold or, if it `is_denied`, not all of them do."""

    parts: tuple[Formula, ...]
    is_denied: bool = False


Formula: TypeAlias = Polynomial | Conjunction
"""A polynomial stands for the statement that it is at least zero."""

Known: TypeAlias = Axiom | Node
"""What a proof may use besides the claim: an axiom, or a hint that has been proved."""


def denial(formula: Formula) -> Formula:
    """The negation."""
    return Conjunction((formula,), is_denied=True)


def mentions(formula: Formula, comparison: Polynomial) -> bool:
    """Whether a formula compares this polynomial with zero."""
    if isinstance(formula, Polynomial):
        return formula == comparison
    return any(mentions(part, comparison) for part in formula.parts)


class Translation:
    """`counterexample` says that the claim is defined and false.

    Terms are numbered as they appear. The first `stated` come from the claim, and a proof may add
    more. Atom number a lies in event number k if bit k of a is set.
    """

    def __init__(self, claim: Claim, hints: Sequence[Node] = ()) -> None:
        self.claim, self.models, self.hints = claim, claim.models, hints
        self.gambles, self.reals = claim.names_of("gamble"), claim.names_of("real")
        hinted = [x for hint in hints for x in hint.walk()]
        self.written = [x for x in claim.nodes + hinted if isinstance(x, Function | LevelSet)]
        """The functions and level sets of the claim and its hints."""
        parts = [*claim.hypotheses, claim.conclusion]
        plain = [primitive_statement(x, self.models.name) for x in [*parts, *hints]]
        self._draw_diagram([*claim.names, *hinted], (statement for statement, _ in plain))
        self.terms: list[Term] = []
        self._numbers: dict[Hashable, int] = {}
        self._values: dict[Node, Ratio] = {}
        self.known: dict[Known, Formula] = {}
        """The axioms and hints that have been translated."""
        self.signs = self.value(ACTUAL)[0] * 2 - ONE if self.models.is_signed else ONE
        self.member = Term("P", ONE, ONE, self.signs, self.size)
        self.stated = 0
        self._is_reading_claim = True
        *self.hypotheses, self.conclusion = map(self._statement, parts)
        needed = dict.fromkeys(x for _, provisos in plain[: len(parts)] for x in provisos)
        self.provisos = [*map(self._statement, needed)]
        self.counterexample = Conjunction(
            (*self.hypotheses, *self.provisos, denial(self.conclusion))
        )
        self.stated, self._is_reading_claim = len(self.terms), False

    def _draw_diagram(self, names: Iterable[Node], statements: Iterable[Node]) -> None:
        level_sets = dict.fromkeys(x for statement in statements for x in _level_sets(statement))
        named = [*dict.fromkeys(x for x in names if isinstance(x, Name) and x.kind == "event")]
        self.level_sets: list[LevelSet] = list(level_sets)
        self.diagram: list[Node] = [*named, *level_sets]
        self.events = [x.name for x in named] + [f"#{k}" for k in range(len(level_sets))]
        """A name for each event of the diagram."""
        if len(self.diagram) > MAX_EVENTS:
            counting = ", counting its comparisons of gambles" if level_sets else ""
            raise LimitError(
                f"the claim has {len(self.diagram)} events{counting},"
                f" which is past the limit of {MAX_EVENTS}"
            )
        self.size = 2 ** len(self.diagram)
        self.atoms = Space(range(self.size))
        self.everything: int = (1 << self.size) - 1
        """A set of atoms is held as the bits of a number, and this has them all."""
        self.masks = {
            event: mask_of(a >> k & 1 for a in range(self.size))
            for k, event in enumerate(self.diagram)
        }

    @property
    def stated_terms(self) -> dict[int, Term]:
        """The terms of the claim itself, by their numbers."""
        return dict(enumerate(self.terms[: self.stated]))

    def can_state(self, known: Known) -> bool:
        """Whether the diagram has all the events of a statement."""
        statement, _ = primitive_statement(known, self.models.name)
        return all(x in self.diagram for x in _level_sets(statement))

    def formula_of(self, known: Known) -> Formula:
        """That a statement holds wherever it is defined."""
        if known not in self.known:
            check_time()
            statement, provisos = primitive_statement(known, self.models.name)
            formula = self._statement(statement if isinstance(known, Axiom) else known)
            if provisos:
                formula = Conjunction((*map(self._statement, provisos), denial(formula)), True)
            self.known[known] = formula
        return self.known[known]

    def source_of(self, comparison: Polynomial) -> Known | None:
        """The first axiom or hint that compares this polynomial with zero."""
        return next((x for x, part in self.known.items() if mentions(part, comparison)), None)

    def is_definition(self, comparison: Polynomial) -> bool:
        """Whether a comparison only says what a level set is."""
        source = self.source_of(comparison)
        return isinstance(source, Axiom) and source.name.endswith("level set")

    def indicator(self, atoms: int) -> Polynomial:
        """The event whose atoms are the bits of this number."""
        bits = reversed(f"{atoms:0{self.size}b}")
        return Polynomial.of(Event(self.atoms, tuple(map(int, bits))))

    def unknown(
        self,
        kind: str,
        gamble: Polynomial,
        given: Polynomial = ONE,
        source: Node | None = None,
        sign: int = 1,
        *,
        other: Polynomial = ZERO,
        label: Hashable = None,
    ) -> Polynomial:
        """The term with these parts, as a polynomial. Equal parts make the same term."""
        number = self._numbers.setdefault((kind, gamble, given, other, label), len(self.terms))
        if number == len(self.terms):
            if self._is_reading_claim and number == MAX_TERMS:
                raise LimitError(f"the claim is past the limit of {MAX_TERMS} terms")
            if kind == "real":
                gamble = Polynomial.unknown(number)
            elif not (self._is_reading_claim or gamble.degree or kind == "comonotone"):
                source = None  # an axiom's way to write an event is seldom the shortest
            signed = gamble * self.signs if kind in ("lower", "P") else gamble
            term = Term(kind, gamble, given, signed, self.size, source, sign, other, label)
            self.terms.append(term)
        return Polynomial.unknown(number)

    def gamble_of(self, linear: Polynomial) -> Polynomial:
        """The same sum with each term's gamble in its place."""
        parts = [self.terms[k].signed * x for k, x in linear.linear_part().items()]
        return Polynomial.sum([Polynomial.of(linear.constant), *parts])

    def value(self, node: Node) -> Ratio:
        """An expression as a numerator over a positive scalar."""
        if not isinstance(node, Name | nodes.Product | Pointwise):  # these are what repeats
            return self._fraction(node)
        if node not in self._values:
            self._values[node] = self._fraction(node)
        return self._values[node]

    def _fraction(self, node: Node) -> Ratio:
        match node:
            case nodes.Number(value):
                return Polynomial.of(value), ONE
            case Name(name, "gamble"):
                return Polynomial.unknown(name), ONE
            case nodes.Negative(operand):
                top, bottom = self.value(operand)
                return -top, bottom
            case nodes.Sum(operands):
                fractions = [*map(self.value, operands)]
                if all(bottom is ONE for _, bottom in fractions):
                    return Polynomial.sum(top for top, _ in fractions), ONE
                return reduce(add_ratios, fractions)
            case nodes.Product(operands):
                return reduce(_multiplied, map(self.value, operands))
            case nodes.Power(base, nodes.Number(exponent)):
                return reduce(_multiplied, [self.value(base)] * int(exponent))
            case nodes.Quotient(left, right):
                (a, b), (c, d) = self.value(left), self.value(right)
                top, bottom = self._divide(a * d, c)
                return top, b * bottom
            case Call(name) if name not in ("var", "cov", "epsilon", "centre"):
                return self._call(node)
        if nodes.is_event(node):
            return self.indicator(self._atoms_in(node)), ONE
        plain = primitive(node, self.models.name)
        if isinstance(plain, Name | Pointwise | Call):
            for argument in plain.children:
                self.value(argument)
            return self.unknown("real", ZERO, source=node, label=plain), ONE
        return self.value(plain)

    def _atoms_in(self, event: Node) -> int:
        match event:
            case Name():
                return self.masks[event]
            case nodes.Certain():
                return self.everything
            case nodes.Not(operand):
                return self.everything - self._atoms_in(operand)
            case nodes.And(operands):
                return reduce(and_, map(self._atoms_in, operands))
            case nodes.Or(operands):
                return reduce(or_, map(self._atoms_in, operands))
        plain = primitive(event, self.models.name)
        if not isinstance(plain, LevelSet):
            return self._atoms_in(plain)
        difference = self.value(plain.left - plain.right)[0]
        if is_on_events(plain):
            return mask_of(x >= 0 for x in tables_of(difference, self.size)[()])
        return self.masks[plain]

    def _divide(self, top: Polynomial, divisor: Polynomial) -> Ratio:
        if not divisor:
            raise InputError("the claim divides by something that is always zero")
        if divisor.degree == 0:
            return top * (1 / divisor.constant), ONE
        factors = [self.terms[k] for monomial in divisor for k in monomial]
        is_positive_sum = min(divisor.values()) > 0
        if is_positive_sum and all(t.is_on_events and min(t.tables[()]) >= 0 for t in factors):
            return top, divisor
        return top * divisor, divisor * divisor

    def _call(self, node: Call) -> Ratio:
        name, argument, given = node.name, node.arguments[0], node.given
        if name in ("P", "E") and given:
            return self.value(nodes.Quotient(call("P", argument * given), call("P", given)))
        top, bottom = self.value(argument)
        source = argument if bottom == ONE else None
        if name in ("lower_var", "upper_var"):
            return self.unknown(name, top, source=source), bottom * bottom
        if name in ("P0", "separator"):
            return self._expectation(top, source, "mass", node.arguments[1:]), bottom
        kind, sign = FUNCTIONS[name]
        if kind == "P" or (kind == "lower" and self.models.is_precise and not given):
            return self._expectation(top, source), bottom
        gamble, condition = top if sign > 0 else -top, self.value(given)[0] if given else ONE
        if kind == "min" and gamble.is_scalar():
            return top, bottom
        shift = Polynomial((m, x) for m, x in gamble.items() if m and is_scalar(m, x))
        if not shift or (kind != "min" and self.models.is_signed):
            return self.unknown(kind, gamble, condition, source, sign) * sign, bottom
        return (shift + self.unknown(kind, gamble - shift, condition, None, sign)) * sign, bottom

    def _expectation(
        self,
        gamble: Polynomial,
        source: Node | None = None,
        kind: str = "P",
        label: Hashable = None,
    ) -> Polynomial:
        """Terms inside an expectation are numbers, and come out as factors."""
        parts: dict[Monomial, list[tuple[Monomial, Coefficient]]] = {}
        for monomial, x in gamble.items():
            factor = tuple(k for k in monomial if type(k) is int)
            parts.setdefault(factor, []).append((tuple(k for k in monomial if type(k) is str), x))
        source = source if list(parts) == [()] else None
        return Polynomial.sum(
            Polynomial([(m, 1)])
            * self.unknown(kind, Polynomial(parts[m]), ONE, source, label=label)
            for m in sorted(parts)
        )

    def _statement(self, node: Node) -> Formula:
        match node:
            case nodes.And(operands):
                return Conjunction(tuple(map(self._statement, operands)))
            case nodes.Or(operands):
                return Conjunction(tuple(denial(self._statement(x)) for x in operands), True)
            case nodes.Not(operand):
                return denial(self._statement(operand))
            case nodes.Implies(premise, conclusion):
                return self._statement(nodes.Or((nodes.Not(premise), conclusion)))
            case nodes.Iff(left, right):
                both = nodes.Implies(left, right), nodes.Implies(right, left)
                return self._statement(nodes.And(both))
            case nodes.Comparison(left, right, "=="):
                return Conjunction((self._least(left, right), self._least(right, left)))
            case nodes.Comparison(left, right, relation):
                least = self._least(*((left, right) if relation[0] == ">" else (right, left)))
                return least if relation.endswith("=") else denial(-least)
            case nodes.Predicate("comonotone", (first, second)) if not all(
                map(nodes.is_event, node.arguments)
            ):
                f, g = self.value(first)[0], self.value(second)[0]
                return self.unknown("comonotone", f, source=node, other=g)
            case nodes.Predicate("desirable", (gamble,)):
                return denial(-self.unknown("real", ZERO, source=node, label=self.value(gamble)[0]))
        return self._statement(primitive_statement(node, self.models.name)[0])

    def _least(self, left: Node, right: Node) -> Polynomial:
        is_zero = right == nodes.Number(Fraction(0))
        return self.value(call("min", left if is_zero else left - right))[0]


def _level_sets(statement: Node) -> Iterable[LevelSet]:
    return (x for x in statement.walk() if isinstance(x, LevelSet) and not is_on_events(x))


def _multiplied(left: Ratio, right: Ratio) -> Ratio:
    return left[0] * right[0], left[1] * right[1]
