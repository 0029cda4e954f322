"""The linear program of one case, whose Farkas multipliers are its proof.

A model is seen only through the terms. So it is enough to have one mass function for each term
that a case wants low, which attains it and respects the terms that the case wants high.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from math import lcm
from typing import NamedTuple, TypeAlias, cast

from exact.core.errors import LimitError
from polyhedra.linear import Infeasible, LinearProgram, Optimal, Outcome, SparseVector
from proofs.claims.cells import Cells
from proofs.claims.polynomials import Monomial, Polynomial
from proofs.claims.steps import Attained, Closed, Fact, Lemma, OnFocalSets, Summand
from proofs.claims.terms import Table, Term, tables_of
from proofs.claims.translation import Translation

MAX_ENTRIES = 2_500_000

Entries: TypeAlias = Mapping[int, Fraction | int]


class Row(NamedTuple):
    """entries·x >= bound, or ==, after multiplying by `scale` to make the entries whole."""

    entries: Mapping[int, int]
    bound: Fraction | int
    is_equation: bool
    scale: int

    @staticmethod
    def of(entries: Entries, bound: Fraction | int = 0, is_equation: bool = False) -> Row:
        """The row with these entries, which may be fractions or zeros."""
        if Fraction not in map(type, entries.values()) and all(entries.values()):
            return Row(cast("Mapping[int, int]", entries), bound, is_equation, 1)
        scale = lcm(*{x.denominator for x in entries.values()})
        whole = {j: x.numerator * (scale // x.denominator) for j, x in entries.items() if x}
        return Row(whole, bound * scale, is_equation, scale)


class Bound(NamedTuple):
    """A fact that bounds one term, with the same fact about its gamble."""

    fact: Fact
    term: Term
    tables: Mapping[Monomial, Table]


@dataclass
class Block:
    """A mass function on cells, or on focal sets, and the rows that tie it to the terms.

    It is on focal sets if `attaining` is None.
    `columns[cell][()]` holds a mass, and `columns[cell][f]` the expectation of f times the cell.
    """

    head: Term
    attaining: tuple[int, ...] | None
    columns: dict[int, dict[Monomial, int]]
    total_row: int
    term_rows: dict[int, int] = field(default_factory=dict)
    number_rows: dict[int, int] = field(default_factory=dict)
    """For each term inside a gamble: its expectation is itself."""
    stake_rows: dict[tuple[Fact, int], int] = field(default_factory=dict)

    def inequality(self, weights: Mapping[int, Fraction]) -> Polynomial:
        """What these multiples of the rows say of the terms: this is at least zero."""
        constant = Polynomial.of(-weights.get(self.total_row, 0))
        parts = (_weighted(rows, weights) for rows in (self.term_rows, self.number_rows))
        return Polynomial.sum([*parts, constant])


def _weighted(rows: Mapping[int, int], weights: Mapping[int, Fraction]) -> Polynomial:
    return Polynomial(((k,), -weights[i]) for k, i in rows.items() if i in weights)


class Program:
    """The linear facts of a case, as constraints on the terms and on the blocks that are added.

    The first atom of each cell stands for it.
    """

    MARGIN = 0
    """The column of the amount by which all the strict facts hold."""

    def __init__(
        self,
        translation: Translation,
        facts: Sequence[Fact],
        atoms: Iterable[int] | None = None,
    ) -> None:
        self.translation, self.terms = translation, translation.terms
        self.facts = [fact for fact in facts if fact.polynomial.degree <= 1]
        self.rows = [Row.of({self.MARGIN: -1}, -1)]
        self.width, self.entries = 1, 0
        self.free: list[int] = []
        self.term_columns: dict[int, int] = {}
        self.inequality_rows: dict[int, Fact | Lemma] = {}
        self.blocks: list[Block] = []
        for fact in self.facts:
            self.add_inequality(fact)
        parts = [item for fact in self.facts for item in fact.polynomial.linear_part().items()]
        cells = Cells(translation, facts, atoms)
        self.cells = {group[0]: group for group in cells.atoms}
        self.used = set(cells.emptying)
        """The facts that keep mass off some atoms."""
        self.high = sorted({k for k, x in parts if x > 0}.union(cells.nested))
        self.low = sorted({k for k, x in parts if x < 0}.union(cells.nested))
        self.seen = sorted(cells.terms)
        self.bounds, self.ceilings = [*self._bounds(1)], [*self._bounds(-1)]
        self.pointwise = dict(self._pointwise())
        """The facts that say something of each outcome, each as a gamble that is never negative."""

    @property
    def seen_terms(self) -> list[Term]:
        """The terms that the facts are about."""
        return [self.terms[k] for k in self.seen]

    def new_column(self, is_free: bool = False) -> int:
        """One more unknown, which is not negative unless it is free."""
        if is_free:
            self.free.append(self.width)
        self.width += 1
        return self.width - 1

    def column_of(self, term: int) -> int:
        """The unknown that stands for a term."""
        if term not in self.term_columns:
            self.term_columns[term] = self.new_column(is_free=True)
        return self.term_columns[term]

    def add_row(
        self, entries: Entries, bound: Fraction | int = 0, is_equation: bool = False
    ) -> int:
        """Add a constraint, and return its number."""
        self.entries += len(entries)
        if self.entries > MAX_ENTRIES:
            raise LimitError(
                f"the claim's linear program is past the limit of {MAX_ENTRIES:,} entries:"
                " use fewer terms or events"
            )
        self.rows.append(Row.of(entries, bound, is_equation))
        return len(self.rows) - 1

    def add_inequality(self, inequality: Fact | Lemma) -> None:
        """Add a constraint on the terms alone."""
        linear = inequality.polynomial
        entries: dict[int, Fraction | int] = {
            self.column_of(k): x for k, x in linear.linear_part().items()
        }
        if isinstance(inequality, Fact) and inequality.is_strict:
            entries[self.MARGIN] = -1
        self.inequality_rows[self.add_row(entries, -linear.constant)] = inequality

    def add_witnesses(self, kinds: Sequence[str]) -> None:
        """A mass function for each term of these kinds that must be low."""
        for k in self.low:
            if self.terms[k].kind in kinds:
                self.add_mass_function(self.terms[k], (k,), self.high)

    def add_member(self, high: Iterable[int]) -> None:
        """P, which attains all its terms."""
        self.add_mass_function(self.translation.member, (), high)

    def add_mass_function(
        self, head: Term, attaining: tuple[int, ...], high: Iterable[int]
    ) -> None:
        """One that attains the `head`, and respects those of the `high` terms that it must."""
        attained = {*attaining, *(k for k in self.seen if head.shares_measure(self.terms[k]))}
        numbers = sorted({*attained, *(k for k in high if head.respects(self.terms[k]))})
        monomials = dict.fromkeys([(), *(m for k in numbers for m in self.terms[k].tables)])
        inner = [m[0] for m in monomials if len(m) == 1 and isinstance(m[0], int)]
        stakes = self.pointwise | self._about(inner) if len(self.cells) > 1 else {}
        monomials |= dict.fromkeys(m for tables in stakes.values() for m in tables)
        columns = {
            cell: {m: self.new_column(is_free=bool(m)) for m in monomials}
            for cell in self.support(head)
        }
        total = self.add_row({own[()]: 1 for own in columns.values()}, 1, True)
        block = Block(head, attaining, columns, total)
        self.blocks.append(block)
        for k in numbers:
            tables = self.terms[k].tables.items()
            entries = {own[m]: x[a] for m, x in tables for a, own in columns.items() if x[a]}
            block.term_rows[k] = self.add_row({**entries, self.column_of(k): -1}, 0, k in attained)
        for k in (m[0] for m in monomials if len(m) == 1 and isinstance(m[0], int)):
            entries = {own[k,]: 1 for own in columns.values()}
            block.number_rows[k] = self.add_row({**entries, self.column_of(k): -1}, 0, True)
        for fact, gamble in stakes.items():
            for cell, own in columns.items():
                entries = {own[m]: x[cell] for m, x in gamble.items() if x[cell]}
                block.stake_rows[fact, cell] = self.add_row(entries)

    def _about(self, inner: Collection[int]) -> dict[Fact, Mapping[Monomial, Table]]:
        """The facts about these terms inside gambles, which as numbers hold at each outcome too."""
        if not inner:
            return {}
        numbers = {k for k in inner if self.terms[k].kind != "min"}
        facts = (x for x in self.facts if numbers.issuperset(x.polynomial.linear_part()))
        return {fact: tables_of(fact.polynomial, self.translation.size) for fact in facts}

    def minimise(self, objective: Entries, extra: Sequence[Row] = ()) -> Outcome:
        """Solve the program, with these further rows."""
        rows = [*self.rows, *extra]
        program = LinearProgram(
            [row.entries for row in rows],
            [row.bound for row in rows],
            self.width,
            equalities=[i for i, row in enumerate(rows) if row.is_equation],
            free=self.free,
        )
        return program.minimise(Row.of(objective).entries)

    def solve(self) -> SparseVector | Closed:
        """A point at which all the facts hold, or the proof that there is none."""
        outcome = self.minimise({self.MARGIN: -1})
        if isinstance(outcome, Infeasible) or (isinstance(outcome, Optimal) and not outcome.value):
            return self._contradiction(outcome.multipliers)
        return outcome.point

    def lowest(self, linear: Polynomial) -> SparseVector | None:
        """A point where a sum of terms is least, with the strict facts relaxed."""
        outcome = self.minimise({self.column_of(k): x for k, x in linear.linear_part().items()})
        return outcome.point if isinstance(outcome, Optimal) else None

    def value_at(self, point: SparseVector, linear: Polynomial) -> Fraction:
        """The value of a sum of terms."""
        parts = (x * point[self.term_columns[k]] for k, x in linear.linear_part().items())
        return sum(parts, Fraction(linear.constant))

    def is_met(self, point: SparseVector, fact: Fact) -> bool:
        """Whether a linear fact is about this program's terms, and holds at the point."""
        if not fact.polynomial.linear_part().keys() <= self.term_columns.keys():
            return False
        value = self.value_at(point, fact.polynomial)
        return value > 0 or (value == 0 and not fact.is_strict)

    def point_with(self, extra: Sequence[Row]) -> SparseVector | None:
        """A point at which all the facts hold, and these rows too."""
        outcome = self.minimise({self.MARGIN: -1}, extra)
        return outcome.point if isinstance(outcome, Optimal) and outcome.value else None

    def _bounds(self, sign: int) -> Iterator[Bound]:
        """The facts that bound one term from below (1) or from above (-1)."""
        for fact in self.facts:
            k, slope = fact.polynomial.lone_term()
            if slope * sign > 0 and self.terms[k].is_linear:
                gamble = self.translation.gamble_of(fact.polynomial)
                yield Bound(fact, self.terms[k], tables_of(gamble, self.translation.size))

    def _pointwise(self) -> Iterator[tuple[Fact, Mapping[Monomial, Table]]]:
        """A minimum that is at least a number, which may have reals in it, bounds its gamble."""
        for fact in self.facts:
            parts = fact.polynomial.linear_part()
            match [(k, x) for k, x in parts.items() if self.terms[k].kind != "real"]:
                case [(k, x)] if x > 0 and self.terms[k].kind == "min":
                    gamble = self.translation.gamble_of(fact.polynomial)
                    if gamble.degree:
                        yield fact, tables_of(gamble, self.translation.size)

    def support(self, head: Term) -> list[int]:
        """The cells where a mass function that attains this term can have mass."""
        cells = list(self.cells)
        binding = [bound for bound in self.bounds if head.respects(bound.term)]
        binding += [bound for bound in self.ceilings if head.attains(bound.term)]
        for fact, term, tables in binding:
            x = tables[()]
            if term.is_on_events and all(x[a] <= 0 for a in cells):
                if any(x[a] for a in cells):
                    self.used.add(fact)
                cells = [a for a in cells if x[a] == 0]
        inside = tables_of(head.given, self.translation.size)[()]
        return [a for a in cells if inside[a]]

    def _contradiction(self, multipliers: SparseVector) -> Closed:
        """The multipliers of each block's rows make one lemma."""
        weights = {i: multipliers[i] * self.rows[i].scale for i in sorted(multipliers.entries)}
        parts = [
            (x, self.inequality_rows[i]) for i, x in weights.items() if i in self.inequality_rows
        ]
        for block in self.blocks:
            polynomial = block.inequality(weights)
            if polynomial.degree or polynomial.constant < 0:
                scale = (Polynomial(x for x in polynomial.items() if x[0]) or polynomial).content()
                scaled = {i: x / scale for i, x in weights.items()}
                parts.append((scale, self._lemma(block, scaled)))
        unit = next((x for x, part in parts[::-1] if isinstance(part, Fact)), Fraction(1))
        summands = [Summand(x / unit, part) for x, part in parts]
        if gap := -Polynomial.sum(summand.expanded() for summand in summands):
            summands.append(Summand(gap.constant, None))
        lemmas = [part for _, part in parts if isinstance(part, Lemma)]
        uses = {part for _, part in parts if isinstance(part, Fact)}
        uses |= {fact for x in lemmas if isinstance(x, Attained) for fact, _ in x.stakes}
        return Closed(frozenset(uses | self.used if lemmas else uses), tuple(summands))

    def _lemma(self, block: Block, weights: Mapping[int, Fraction]) -> Lemma:
        inequality = block.inequality(weights)
        if block.attaining is None:
            return OnFocalSets(inequality)
        stakes: dict[Fact, list[Fraction]] = {}
        for (fact, cell), i in block.stake_rows.items():
            if i in weights:
                row = stakes.setdefault(fact, [Fraction(0)] * self.translation.size)
                for atom in self.cells[cell]:
                    row[atom] = weights[i]
        rows = tuple((fact, tuple(row)) for fact, row in stakes.items())
        return Attained(inequality, block.attaining, rows, _weighted(block.number_rows, weights))


def coherent_program(
    translation: Translation, facts: Sequence[Fact], atoms: Iterable[int] | None = None
) -> Program:
    """The program for coherent models, and so for precise and extended ones."""
    program = Program(translation, facts, atoms)
    program.add_witnesses(["lower", "min"])
    for k in program.high:  # a conditional model has a member too, even if no term needs one
        term = program.terms[k]
        is_new = all(block.head.given != term.given for block in program.blocks)
        if term.kind == "lower" and term.is_conditional and is_new:
            program.add_mass_function(term, (k,), program.high)
    masses = {program.terms[k].label: k for k in program.seen if program.terms[k].kind == "mass"}
    for k in masses.values():
        program.add_mass_function(program.terms[k], (k,), program.high)
    is_inhabited = any(b.head.kind == "lower" and not b.head.is_conditional for b in program.blocks)
    if not is_inhabited or any(term.kind == "P" for term in program.seen_terms):
        program.add_member(program.high)
    return program
