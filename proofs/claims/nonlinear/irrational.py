"""Counterexamples in algebraic numbers, for claims that may have none in fractions."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, NoReturn

from exact.core.certificates import Certificate
from exact.core.display import (
    Block,
    Displayable,
)
from exact.core.errors import InputError, Undecided, unknown
from exact.polynomials.algebraic import Algebraic, Root
from exact.polynomials.positivity.rounding import Exact
from polyhedra.numbers import rational
from proofs.claims.certificates import checked
from proofs.claims.nodes import Name
from proofs.claims.nonlinear.sketches import Sketch, evaluated
from proofs.claims.notation import Notation
from proofs.claims.steps import Evidence

if TYPE_CHECKING:
    from sympy import Expr

PRECISIONS = (16, 64, 256, 1024)
"""The bits of the root's interval. The checker needs enough to tell every sign."""


class IrrationalCounterexample(Displayable):
    """A model with algebraic numbers in which a claim fails, as the checker has confirmed.

    `values` gives each name a row, and `members` are the mass functions whose hull is the model,
    with P first. Each number is a Fraction, or an exact SymPy number. Indexing by a name gives its
    row. This is no `Model`, as those are rational.
    """

    def __init__(self, sketch: Sketch, numbers: Sequence[Exact]) -> None:
        self._translation = sketch.cells.translation
        algebraic = [x if isinstance(x, Algebraic) else Algebraic.of(x) for x in numbers]
        self._values = {name: evaluated(row, algebraic) for name, row in sketch.rows().items()}
        self._members = [evaluated(member, algebraic) for member in sketch.members]
        self._terms = {k: algebraic[place] for k, place in sketch.places.items()}
        self.certificate = self._certified(next(x.field for x in algebraic if not x.is_rational()))

    @property
    def values(self) -> Mapping[str, tuple[Fraction | Expr, ...]]:
        """The value of each event, gamble and real at each outcome."""
        return {name: tuple(x.exact() for x in row) for name, row in self._values.items()}

    @property
    def members(self) -> list[tuple[Fraction | Expr, ...]]:
        """The vertices of the credal set, of which the first is P."""
        return [tuple(x.exact() for x in member) for member in self._members]

    def __getitem__(self, name: str) -> tuple[Fraction | Expr, ...]:
        if name not in self._values:
            raise unknown("name", name, self._values)
        return self.values[name]

    def save(self, path: object) -> NoReturn:
        """A model file holds only fractions, so this raises `InputError`."""
        raise InputError(
            "the counterexample has irrational numbers, which a model file cannot hold;"
            " its certificate has them"
        )

    def describe(self) -> Iterable[Block]:
        from proofs.claims.printing.refutations import irrational_in_words

        translation = self._translation
        notation, terms = Notation(translation), translation.terms
        stated = [k for k in self._terms if k < translation.stated and terms[k].is_linear]
        values = [(notation.term(k), (self._terms[k] * terms[k].sign).exact()) for k in stated]
        return irrational_in_words(translation.claim, self.values, self.members, values)

    def _certified(self, root: Root) -> Certificate:
        claim = self._translation.claim
        evidence: Evidence = {
            "size": len(self._members[0]),
            "values": {name.name: self._row(name) for name in claim.names},
            "vertices": [[*map(_coefficients, member)] for member in self._members],
        }
        for bits in PRECISIONS:
            ends = [*map(rational, root.enclosure(bits))]
            evidence["root"] = {"polynomial": [*map(Fraction, root.coefficients)], "between": ends}
            try:
                return checked("refuted", claim, evidence)
            except Undecided:
                continue
        raise Undecided("the checker did not accept a counterexample in algebraic numbers")

    def _row(self, name: Name) -> object:
        row = self._values[name.name]
        if name.kind == "event":
            return [x.exact() for x in row]
        return _coefficients(row[0]) if name.kind == "real" else [*map(_coefficients, row)]


def _coefficients(x: Algebraic) -> list[Fraction]:
    return [*map(rational, x.polynomial.coeffs())]
