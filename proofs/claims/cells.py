"""The terms that matter to a case, on cells of atoms.

A cell gathers the atoms on which all those terms' gambles have the same formula.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import cached_property

from proofs.claims.polynomials import Polynomial, terms_in
from proofs.claims.steps import Fact
from proofs.claims.terms import Term, tables_of
from proofs.claims.translation import Translation

Names = tuple[str, ...]
"""A product of gambles."""

VARIANCES = ("lower_var", "upper_var")


class Cells:
    """The `terms` of some facts, inner ones first, and the atoms of each cell.

    Atoms that the facts in `emptying` show to be empty are in no cell, and if some `atoms` are
    listed, nor are the others.
    """

    def __init__(
        self, translation: Translation, facts: Sequence[Fact], atoms: Iterable[int] | None = None
    ) -> None:
        self.translation, self.facts = translation, facts
        self.terms: dict[int, Term] = {}
        self._gather(fact.polynomial for fact in facts)
        self.emptying: list[Fact] = []
        gambles = {x for term in self.terms.values() for x in (*gambles_of(term), term.given)}
        self._tables = {gamble: tables_of(gamble, translation.size) for gamble in gambles}
        columns = [table for tables in self._tables.values() for table in tables.values()]
        formulas = list(zip(*columns)) or [()] * translation.size
        cells: dict[tuple[Fraction | int, ...], list[int]] = {}
        for atom in self._possible(range(translation.size) if atoms is None else atoms):
            cells.setdefault(formulas[atom], []).append(atom)
        self.atoms = list(cells.values())

    def __len__(self) -> int:
        return len(self.atoms)

    def on(self, gamble: Polynomial, cell: int) -> Polynomial:
        """The formula of a term's gamble on one cell, in terms and names."""
        atom = self.atoms[cell][0]
        return Polynomial((m, table[atom]) for m, table in self._tables[gamble].items())

    def inside(self, term: Term) -> list[int]:
        """The cells of a term's condition."""
        table = self._tables[term.given][()]
        return [cell for cell, atoms in enumerate(self.atoms) if table[atoms[0]]]

    @cached_property
    def names(self) -> list[str]:
        """The gambles that the terms mention."""
        return sorted({name for gamble in self._tables for m in gamble for name in names_in(m)})

    @cached_property
    def nested(self) -> list[int]:
        """The terms that stand inside the gambles of others."""
        return terms_in(gamble for term in self.terms.values() for gamble in gambles_of(term))

    @cached_property
    def degree(self) -> int:
        """The greatest degree in the gambles of an expectation that defines a term."""
        degrees = [0]
        for term in self.terms.values():
            degree = sum(map(degree_in_names, gambles_of(term)))
            degrees.append(2 * degree if term.kind in VARIANCES else degree)
        return max(degrees)

    def _gather(self, polynomials: Iterable[Polynomial]) -> None:
        for k in terms_in(polynomials):
            if k not in self.terms:
                term = self.translation.terms[k]
                self._gather(gambles_of(term))
                self.terms[k] = term

    def _possible(self, atoms: Iterable[int]) -> list[int]:
        """A lower bound on a minimum over events leaves no outcome in the atoms below it."""
        possible = list(atoms)
        for fact in self.facts:
            k, slope = fact.polynomial.lone_term()
            if slope > 0 and self.terms[k].kind == "min" and self.terms[k].is_on_events:
                table, floor = self.terms[k].tables[()], -fact.polynomial.constant / slope
                allowed = {x for x in set(table) if (x > floor if fact.is_strict else x >= floor)}
                kept = [atom for atom in possible if table[atom] in allowed]
                if len(kept) < len(possible):
                    possible = kept
                    self.emptying.append(fact)
        return possible


def gambles_of(term: Term) -> list[Polynomial]:
    """The gambles of which a term is taken."""
    if term.kind == "real":
        return []
    return [term.signed, term.other] if term.kind == "comonotone" else [term.signed]


def names_in(monomial: Iterable[int | str]) -> Names:
    """The factors of a monomial that are gambles."""
    return tuple(factor for factor in monomial if isinstance(factor, str))


def degree_in_names(gamble: Polynomial) -> int:
    """The degree of a gamble, if its terms are taken as numbers."""
    return max((len(names_in(monomial)) for monomial in gamble), default=0)
