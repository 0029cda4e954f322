"""What a nonlinear proof may speak of: mass functions that attain terms, and pointwise bounds."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Literal, NamedTuple

from proofs.claims.cells import VARIANCES, Cells
from proofs.claims.polynomials import Polynomial, terms_in
from proofs.claims.steps import Fact

OF_MEMBERS = ("lower", "regular", *VARIANCES)
"""The kinds of term that are extremes over the members of the model."""


class Witness(NamedTuple):
    """A mass function that attains some `terms`: see `proofs.checker.claims.witnesses`."""

    kind: Literal["P", "mass", "member", "conditioned", "outcome", "second outcome"]
    terms: tuple[int, ...] = ()

    @property
    def is_outcome(self) -> bool:
        """Whether all its mass is on one outcome."""
        return self.kind in ("outcome", "second outcome")


MEMBER = Witness("P")


class Floor(NamedTuple):
    """A term's gamble is nowhere below the term, or below the bound that a `fact` puts on it.

    The term is a minimum, or else a conditional lower prevision that the fact makes vacuous.
    """

    term: int
    fact: Fact | None = None


def witnesses(cells: Cells) -> list[Witness]:
    """All that may help, the least likely first."""
    models, terms = cells.translation.models, cells.terms
    found: list[Witness] = []
    labels = {term.label: k for k, term in terms.items() if term.kind == "mass"}
    has_lower_variance = any(term.kind == "lower_var" for term in cells.translation.terms)
    for k, term in terms.items():
        if not _may_be_too_low(cells, k) and term.kind != "upper_var":
            continue
        if term.kind in ("min", "comonotone"):
            found.append(Witness("outcome", (k,)))
        if term.kind == "comonotone":
            found.append(Witness("second outcome", (k,)))
        is_attained = term.kind != "regular" or not has_lower_variance
        if term.kind in OF_MEMBERS and is_attained and not models.is_precise:
            found.append(Witness("member", _comonotone_with(cells, k)))
        if term.kind == "lower" and term.is_conditional:
            found.append(Witness("conditioned", (k,)))
    found.sort(key=lambda witness: (not witness.is_outcome, witness.kind == "conditioned"))
    found += [Witness("mass", (k,)) for k in labels.values()]
    is_named = models.is_precise or any(term.kind == "P" for term in terms.values())
    return list(dict.fromkeys([*found, MEMBER] if is_named else [MEMBER, *found]))


def _may_be_too_low(cells: Cells, k: int) -> bool:
    """A term needs no witness if lowering it can only make the facts harder to meet."""
    if k in cells.nested:
        return True
    slopes = [_slope(fact, k) for fact in cells.facts if k in terms_in([fact.polynomial])]
    return any(slope is None or slope < 0 for slope in slopes)


def _slope(fact: Fact, k: int) -> Fraction | None:
    """The coefficient of a term that stands alone in a fact."""
    is_alone = all(monomial == (k,) or k not in monomial for monomial in fact.polynomial)
    return fact.polynomial.get((k,)) if is_alone else None


def _comonotone_with(cells: Cells, first: int) -> tuple[int, ...]:
    """In a 2-monotone model, one member attains this term and these others."""
    plain = {
        k: [term.tables[()][atoms[0]] for atoms in cells.atoms]
        for k, term in cells.terms.items()
        if term.kind == "lower" and term.is_on_events and not term.is_conditional
    }
    chain = [first]
    if cells.translation.models.is_two_monotone and first in plain:
        for k in plain:
            if k != first and _are_comonotone([plain[j] for j in (*chain, k)]):
                chain.append(k)
    return tuple(sorted(chain))


def _are_comonotone(tables: Sequence[Sequence[Fraction | int]]) -> bool:
    return all([*column] == sorted(column) for column in zip(*sorted(zip(*tables))))


def floors(cells: Cells) -> Iterator[tuple[Floor, bool]]:
    """The pointwise bounds, each with whether it only adds strictness to another."""
    is_vacuous_if_null = cells.translation.models.name != "desirability"
    for k, term in cells.terms.items():
        if term.kind in ("min", "comonotone"):
            bounds = [fact for fact in cells.facts if (_slope(fact, k) or 0) > 0]
            yield from ((Floor(k, fact), False) for fact in bounds)
            if _may_be_too_low(cells, k):
                yield Floor(k), bool(bounds)
            elif any(fact.is_strict for fact in bounds):
                yield Floor(k), True
        elif term.kind == "lower" and term.is_conditional and is_vacuous_if_null:
            nulls = (fact for fact in cells.facts if _says_null(cells, fact, term.given))
            yield from ((Floor(k, fact), False) for fact in nulls)


def _says_null(cells: Cells, fact: Fact, event: Polynomial) -> bool:
    """Whether the fact is that the event has lower probability zero."""
    k, slope = fact.polynomial.lone_term()
    if slope >= 0 or fact.polynomial.constant:
        return False
    term = cells.terms[k]
    is_chance = term.kind == cells.translation.models.lower_kind and not term.is_conditional
    return is_chance and term.gamble == event
