"""The mass functions that attain terms, and their expectations as polynomials in their moments.

The atoms that may have outcomes are gathered in cells. The moment of a witness, on a cell, for a
product of gambles, is its expectation of that product times the cell's indicator. Moments are
unknowns, so nothing depends on how many outcomes a cell has.
"""

import itertools
from collections.abc import Hashable, Sequence
from math import prod
from typing import NamedTuple

from ..limits import Rejected, require, spend
from ..polynomial import Polynomial
from ..reading import Record, count, item_of, one_of, place_in, record, records, sequence
from . import polynomials
from .lemmas import Case, require_comonotone
from .translation import Term

OF_MEMBERS = ("lower", "regular", "lower_var", "upper_var")
ATTAINED_BY = {
    "P": (),
    "mass": ("mass",),
    "member": OF_MEMBERS,
    "conditioned": ("lower",),
    "outcome": ("min", "comonotone"),
    "second outcome": ("comonotone",),
}
"""For each kind of witness, the kinds of term that it may attain."""

Names = tuple[str, ...]
Formula = dict[Names, Polynomial]
"""A gamble on one cell: the coefficient of each product of names, which may have terms in it."""


class Witness(NamedTuple):
    """A mass function of one of these kinds, which exists in every counterexample.

    "P"               the member P.
    "mass"            the mass function of which its term is an expectation.
    "member"          a member that attains its terms; see `Space.read_witness`.
    "conditioned"     for lower(f | B), a mass function on B that attains it, and that dominates
                      lower(. | B), which is a coherent lower prevision on B.
    "outcome"         all mass is on an outcome that attains a minimum. For the least product of
    "second outcome"  two gambles' changes, these are the two outcomes of a pair that attains it.
    """

    kind: str
    terms: tuple[int, ...]

    @property
    def is_outcome(self) -> bool:
        """Whether all its mass is on one outcome."""
        return self.kind in ("outcome", "second outcome")


class Space:
    """The cells, the witnesses and the unknowns of one leaf."""

    def __init__(self, case: Case, data: Record) -> None:
        self.case, self.proof = case, case.proof
        last = self.proof.size - 1
        self.cells = [[count(a, 0, last) for a in sequence(x)] for x in sequence(data["cells"])]
        atoms = [a for cell in self.cells for a in cell]
        require(all(self.cells) and len(set(atoms)) == len(atoms), "cells are empty, or overlap")
        require(set(case.atoms) <= set(atoms), "the cells leave out an atom")
        self.witnesses = [self.read_witness(item, atoms) for item in records(data["witnesses"])]
        listed = records(data["unknowns"])
        self._numbers = {self._key(item): k for k, item in enumerate(listed)}
        self._unlisted = itertools.count(len(listed))

    def read_witness(self, data: Record, atoms: Sequence[int]) -> Witness:
        """The credal set is compact, so some member attains a variance, or a lower prevision.

        For lower(f | B) or regular_lower(f | B) = t, to attain is to expect B*(f - t) to be 0. If
        lower(B) is 0, a member that gives B no mass attains the first. The second is attained with
        mass on B if the credal set is a polytope. We may suppose so: the mass functions that meet
        the one linear inequality of each term form a polytope with the same terms. But a lower
        variance gives no linear inequality, and so rules that out.
        """
        kind = one_of(data["kind"], "kind of witness", *ATTAINED_BY)
        numbers = tuple(map(self.proof.term_number, sequence(data["terms"])))
        terms = [self.proof.terms[k] for k in numbers]
        require(all(term.kind in ATTAINED_BY[kind] for term in terms), "a term has a wrong witness")
        if kind == "member" and len(terms) > 1:
            require_comonotone(self.proof, terms, atoms)
        else:
            require(len(terms) == (0 if kind == "P" else 1), "a witness needs one term")
        if any(term.kind == "regular" for term in terms):
            is_curved = any(term.kind == "lower_var" for term in self.proof.terms)
            require(not is_curved, "regular extension may not be attained")
        return Witness(kind, numbers)

    def _key(self, data: Record) -> Hashable:
        kind = one_of(data["kind"], "kind of unknown", "term", "one", "moment", "mean", "value")
        if kind == "term":
            return kind, self.proof.term_number(data["term"])
        if kind == "one":
            return (kind,)
        cell = None if kind == "value" else self.cell(data["cell"])
        return kind, self.witness(data["witness"]), cell, read_names(data["gambles"])

    def witness(self, data: object) -> Witness:
        """Read a reference to a witness."""
        return item_of(self.witnesses, data)

    def cell(self, data: object) -> int:
        """Read a reference to a cell."""
        return place_in(self.cells, data)

    def unknown(self, *key: Hashable) -> Polynomial:
        """The unknown that stands for this number, and for no other."""
        if key not in self._numbers:
            self._numbers[key] = next(self._unlisted)
        return Polynomial.unknown(self._numbers[key])

    def number(self, p: polynomials.Polynomial) -> Polynomial:
        """A polynomial in the terms, which is the same at every atom."""
        return Polynomial.sum(
            self._in_terms(monomial, Polynomial.constant(polynomials.scalar(x)))
            for monomial, x in p.items()
        )

    def _in_terms(self, monomial: polynomials.Monomial, start: Polynomial) -> Polynomial:
        return prod((self.unknown("term", k) for k in monomial if isinstance(k, int)), start=start)

    def formula(self, gamble: polynomials.Polynomial, cell: int) -> Formula:
        """The gamble on a cell, all of whose atoms must agree on it."""
        formula: Formula = {}
        for monomial, vector in gamble.items():
            spend(len(self.cells[cell]) * vector.bulk)
            x, *others = {vector.values[a] for a in self.cells[cell]}
            require(not others, "a gamble varies within a cell")
            if x:
                names = tuple(sorted(name for name in monomial if isinstance(name, str)))
                part = self._in_terms(monomial, Polynomial.constant(x))
                formula[names] = formula.get(names, Polynomial()) + part
        return formula

    def inside(self, term: Term) -> list[int]:
        """The cells of a term's condition."""
        return [cell for cell in range(len(self.cells)) if self.formula(term.given, cell)]

    def support(self, witness: Witness) -> list[int]:
        """The cells on which a witness may have mass."""
        spend(len(self.cells))
        if witness.kind == "conditioned":
            return self.inside(self.proof.terms[witness.terms[0]])
        return list(range(len(self.cells)))

    def moment(self, witness: Witness, cell: int, names: Names = ()) -> Polynomial:
        """At an outcome, it is the mass of the cell times the values of the gambles there."""
        if not witness.is_outcome:
            return self.unknown("moment", witness, cell, names)
        values = (self.unknown("value", witness, None, (name,)) for name in names)
        return prod(values, start=self.unknown("moment", witness, cell, ()))

    def mass(self, witness: Witness, cells: Sequence[int]) -> Polynomial:
        """The probability of some cells."""
        return Polynomial.sum(self.moment(witness, cell) for cell in cells)

    def expectation(self, witness: Witness, cell: int, *factors: Formula) -> Polynomial:
        """Of a product of gambles, called off outside a cell."""
        product: Formula = {(): Polynomial.constant(1)}
        for factor in factors:
            parts = [(m + n, x * y) for m, x in product.items() for n, y in factor.items()]
            product = {}
            for names, x in parts:
                spend(len(names))
                key = tuple(sorted(names))
                product[key] = product.get(key, Polynomial()) + x
        return Polynomial.sum(
            x * self.moment(witness, cell, names) for names, x in product.items() if x.coefficients
        )

    def floor(self, data: object) -> tuple[Term, Polynomial]:
        """A term, and a number that its gamble is nowhere below within its condition.

        A minimum t is such a number, and so is t - p/c, for a fact p >= 0 and any c > 0. So is
        lower(f | B), if a fact says that lower(B) is 0: natural extension is then vacuous.
        """
        item = record(data)
        k = self.proof.term_number(item["term"])
        term = self.proof.terms[k]
        if term.kind == "lower":
            self._require_null(term, self.fact(item["fact"]))
        elif term.kind not in ("min", "comonotone"):
            raise Rejected("a term is no pointwise bound")
        elif "fact" in item:
            p = self.fact(item["fact"])
            require((k,) in p and polynomials.scalar(p[k,]) > 0, "a fact is no lower bound")
            rest = {monomial: x for monomial, x in p.items() if monomial != (k,)}
            return term, self.number(rest) * Polynomial.constant(-1 / polynomials.scalar(p[k,]))
        return term, self.unknown("term", k)

    def fact(self, data: object) -> polynomials.Polynomial:
        """Read a reference to a fact of the case, whose polynomial is not negative."""
        return item_of(self.case.facts, data).polynomial

    def _require_null(self, term: Term, fact: polynomials.Polynomial) -> None:
        proof = self.proof
        require(proof.models not in ("desirability", "extended"), "conditioning is not vacuous")
        match list(fact.items()):
            case [((int() as k,), x)] if polynomials.scalar(x) < 0:
                chance = proof.terms[k]
                is_lower = chance.kind == ("P" if proof.models == "precise" else "lower")
                is_same = proof.key(chance.gamble) == proof.key(term.given)
                if is_lower and is_same and chance.given is proof.one:
                    return
        raise Rejected("a fact does not say that the condition may be null")


def read_names(data: object) -> Names:
    """A product of gambles. A name that the claim lacks is that of any gamble at all."""
    require(all(type(name) is str for name in sequence(data)), "a name is not text")
    return tuple(sorted(map(str, sequence(data))))
