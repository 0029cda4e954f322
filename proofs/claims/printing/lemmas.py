"""Why a lemma of a linear proof holds: a mass function, and an inequality between gambles."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from exact.core.display import Inline, Table
from exact.core.symbols import words
from proofs.claims import nodes
from proofs.claims.capacities import focal_sets
from proofs.claims.nodes import Name, Node
from proofs.claims.notation import SEPARATOR, Notation, balanced
from proofs.claims.polynomials import Polynomial, terms_in
from proofs.claims.printing.arguments import Argument, Choice, Link, Words, listed
from proofs.claims.printing.typesetting import formula
from proofs.claims.programs import Program
from proofs.claims.steps import Attained, Fact, Lemma
from proofs.claims.terms import Term, tables_of
from proofs.claims.translation import Translation

MOST_FOCAL_SETS = 10
"""More kinds of focal set than this get no table."""


class Premised(NamedTuple):
    """A lemma, with its weight in the proof and the facts that it needs at each outcome."""

    weight: Fraction
    lemma: Lemma
    needs: tuple[Fact, ...]
    permuted: tuple[Node, ...] = ()
    """Exchangeable events, if the gambles obey the lemma only on average over their orders."""


def head_of(translation: Translation, lemma: Attained) -> Term:
    """The term that decides which mass function the lemma is about."""
    return translation.terms[lemma.attaining[0]] if lemma.attaining else translation.member


def needs_of(translation: Translation, lemma: Lemma, facts: Sequence[Fact]) -> tuple[Fact, ...]:
    """Few of the facts that give the lemma, with the earlier ones dropped first."""
    staked = [fact for fact, _ in lemma.stakes] if isinstance(lemma, Attained) else []
    kept = [fact for fact in facts if _may_exclude_atoms(translation, fact)]
    for fact in list(kept):
        others = [x for x in kept if x != fact]
        if _follows(translation, lemma, others):
            kept = others
    return tuple(dict.fromkeys([*staked, *kept]))


def _may_exclude_atoms(translation: Translation, fact: Fact) -> bool:
    numbers = terms_in([fact.polynomial])
    is_bound = len(numbers) == fact.polynomial.degree == 1
    return is_bound and translation.terms[numbers[0]].is_on_events


def _follows(translation: Translation, lemma: Lemma, facts: Sequence[Fact]) -> bool:
    if not isinstance(lemma, Attained):
        return all(a >= b for _, a, b in _counts(translation, lemma.polynomial, facts))
    size = translation.size
    gamble = translation.gamble_of(lemma.polynomial - lemma.numbers) + lemma.numbers
    rest = {m: list(table) for m, table in tables_of(gamble, size).items()}
    for fact, stakes in lemma.stakes:
        for m, table in tables_of(translation.gamble_of(fact.polynomial), size).items():
            rest[m] = [x - s * y for x, s, y in zip(rest.get(m, [0] * size), stakes, table)]
    failing = [a for a in range(size) if any(x[a] if m else x[a] < 0 for m, x in rest.items())]
    head = head_of(translation, lemma)
    inside = tables_of(head.given, size)[()]
    failing = [a for a in failing if inside[a]]
    if not failing:
        return True
    program = Program(translation, facts, [a for a in range(size) if inside[a]])
    return not any(set(failing) & set(program.cells[cell]) for cell in program.support(head))


def choice_for(notation: Notation, lemma: Attained, needs: Sequence[Fact]) -> Choice | None:
    """The mass function to introduce, unless the claim has a name for it."""
    translation = notation.translation
    head, attained = head_of(translation, lemma), tuple(map(notation.term, lemma.attaining))
    if head.kind == "mass":
        return None
    if head.kind == "min":
        return Choice("outcome", attained)
    if head.kind == "lower":
        return Choice("conditioned" if head.is_conditional else "member", attained)
    mentioned = terms_in([lemma.polynomial, *(fact.polynomial for fact in needs)])
    if not any(translation.terms[k].kind == "P" for k in mentioned):
        return Choice("member")
    return Choice("P") if translation.models.is_signed else None


def name_of(term: Term) -> str:
    """What the claim or its axioms call the expectation that a term takes."""
    if term.kind != "mass":
        return "E"
    return SEPARATOR if term.label else "P0"


def gamble_in(notation: Notation, k: int) -> Node:
    """The gamble of a term as a mass function sees it: in an extended model, with its signs."""
    translation, term = notation.translation, notation.translation.terms[k]
    if term.kind == "real":
        return notation.term(k)
    gamble = notation.term(k).children[0]
    if translation.models.is_signed and term.kind in ("lower", "P"):
        return gamble * notation.gamble(translation.signs)
    return gamble


def pointwise(argument: Argument, lemma: Attained, premised: Premised, name: str) -> Words:
    """A sentence with the lemma's inequality among gambles, unless these just cancel."""
    notation, translation = argument.notation, argument.translation
    about = lemma.polynomial - lemma.numbers
    gamble = translation.gamble_of(about) + lemma.numbers
    if not gamble:
        return ""
    parts = [
        (x * translation.terms[k].sign, [gamble_in(notation, k)])
        for k, x in about.linear_part().items()
    ]
    parts += notation.summands(lemma.numbers + Polynomial.of(about.constant))
    inequality, head = balanced(parts, ">="), head_of(translation, lemma)
    needs = premised.needs
    if premised.permuted:
        events = listed([*map(formula, premised.permuted)])
        return ["On average over the orders of ", events, ", we have ", formula(inequality), "."]
    stated = [x for x in needs if not translation.is_definition(x.comparison)]
    because = argument.statements(stated)
    if because == [inequality]:
        return ["Recall that ", inequality, "."]
    opening: Words = ["Since ", listed(because), ", we have "] if because else "We have "
    if head.is_conditional or not all(_is_pointwise(translation, x) for x in needs):
        measure = formula(Name("P" if name == "E" else name, "real"))
        return [opening, argument.asserted(inequality, name), " wherever ", measure, " has mass."]
    return [opening, inequality, " everywhere."]


def _is_pointwise(translation: Translation, fact: Fact) -> bool:
    """Whether a fact speaks of every outcome, as it bounds no term but a minimum, from below."""
    kinds = ((translation.terms[k].kind, x) for k, x in fact.polynomial.linear_part().items())
    return all(kind == "real" or (kind == "min" and x > 0) for kind, x in kinds)


def count_focal_sets(argument: Argument, lemma: Lemma, needs: Sequence[Fact]) -> None:
    """Compare the sides of a lemma about a belief function, one Möbius mass at a time."""
    notation, translation = argument.notation, argument.translation
    numbers = terms_in([lemma.polynomial])
    inequality = balanced(notation.summands(lemma.polynomial), ">=")
    rows = _counts(translation, lemma.polynomial, needs)
    sentence = (
        r"Write $<lower>(f) = \sum_{F} m(F)\, \min_{F} f$ with Möbius masses $m(F) \geq 0$"
        " that add up to $1$"
    )
    has_member = any(translation.terms[k].kind == "P" for k in numbers)
    sharing = (
        "; a member shares each mass among the outcomes of its focal set." if has_member else "."
    )
    argument.say_plainly(words(sentence + sharing))
    if needs:
        argument.say("Use that ", listed([*map(argument.statement, needs)]), ".")
    if len(rows) > MOST_FOCAL_SETS:
        pairs = sorted({(a, b) for _, a, b in rows})
        shown = [
            formula(nodes.Comparison(nodes.number(a), nodes.number(b), ">=")) for a, b in pairs
        ]
        argument.say(f"The terms tell apart {len(rows)} kinds of focal set.")
        argument.say("On these, the coefficients of a mass on the two sides of")
        argument.chain(inequality.left, [Link(">=", inequality.right)], "")
        argument.say("compare as ", listed(shown), ".")
        return
    argument.say_plainly(words("Each kind of focal set $F$ has a row of coefficients of $m(F)$:"))
    header: list[Inline] = [*(formula(notation.term(k)) for k in numbers), "left", "right"]
    argument.display(Table(header, [[*values, a, b] for values, a, b in rows]))
    argument.say("No mass counts for less on the left than on the right, so ", inequality, ".")


def _counts(
    translation: Translation, polynomial: Polynomial, facts: Sequence[Fact]
) -> list[tuple[list[Fraction], Fraction, Fraction]]:
    """For each kind of focal set, what it adds to each term, and to each side of an inequality."""
    terms, slopes = translation.terms, polynomial.linear_part()
    lowers, members = ([k for k in slopes if terms[k].kind == kind] for kind in ("lower", "P"))
    program = Program(translation, [*facts, Fact(polynomial)])
    rows = []
    for values in focal_sets(program, lowers, members):
        value = dict(zip(lowers + members, map(Fraction, values)))
        parts = [(x * terms[k].sign, value[k] * terms[k].sign) for k, x in slopes.items()]
        parts.append((polynomial.constant, Fraction(1)))
        left = sum((x * y for x, y in parts if x > 0), Fraction(0))
        right = sum((-x * y for x, y in parts if x < 0), Fraction(0))
        rows.append(([value[k] * terms[k].sign for k in sorted(value)], left, right))
    return sorted(rows, reverse=True)
