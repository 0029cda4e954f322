"""The lemmas of a case: inequalities among terms that hold in every model with the case's facts.

Each function takes the lemma's data, and returns the polynomial that is at least zero.
"""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from ..arithmetic import Number, non_negative, total
from ..limits import require, spend
from ..reading import Record, item_of, pairs_in, sequence
from .polynomials import Polynomial, is_table, scalar
from .translation import Term, Translation
from .trees import BELIEF_CLASSES, TWO_MONOTONE_CLASSES

LINEAR_KINDS = ("lower", "P", "mass", "min")
"""The kinds of term that some mass function attains as an expectation."""


class Fact(NamedTuple):
    """A polynomial in the terms is at least zero, or above it."""

    polynomial: Polynomial
    is_strict: bool


class Bound(NamedTuple):
    """The fact at some `place` is about one term alone, which has this `number` and `slope`.

    The `gamble` is its polynomial with the term's gamble for the term.
    """

    place: int
    number: int
    slope: Fraction
    term: Term
    gamble: Polynomial
    is_strict: bool


class Case:
    """The facts on the way to a leaf, and the atoms that they do not show to be empty."""

    def __init__(self, proof: Translation, facts: Sequence[Fact]) -> None:
        self.proof, self.facts = proof, facts
        self.bounds = sorted(self._bounds(), key=lambda bound: bound.slope < 0)
        self.atoms = list(range(proof.size))
        for *_, slope, term, gamble, is_strict in self.bounds:
            if slope > 0 and term.kind == "min" and is_table(gamble):
                x = proof.table(gamble)
                self.atoms = [a for a in self.atoms if x[a] > 0 or (x[a] == 0 and not is_strict)]

    def _bounds(self) -> Iterator[Bound]:
        spend(sum(2 + 2 * len(p) for p, _ in self.facts))
        for place, (p, is_strict) in enumerate(self.facts):
            match [monomial for monomial in p if monomial]:
                case [(int() as k,)] if self.proof.terms[k].kind in LINEAR_KINDS:
                    gamble = linear(self.proof, p)[1]
                    yield Bound(place, k, scalar(p[k,]), self.proof.terms[k], gamble, is_strict)


class Attainer(NamedTuple):
    """A mass function that attains the `heads`, or else P if there are none."""

    proof: Translation
    heads: Sequence[Term]

    @property
    def head(self) -> Term:
        """The term that says of which set it is a member."""
        return self.heads[0] if self.heads else Term("P", {}, self.proof.one, {})

    def attains(self, term: Term) -> bool:
        """Whether it expects the term's gamble to be the term."""
        is_same_measure = (term.kind, term.label) == (self.head.kind, self.head.label)
        is_head = any(term is x for x in self.heads)
        return is_head or (is_same_measure and term.kind in ("P", "mass"))

    def knows(self, term: Term, slope: Number) -> bool:
        """Whether it expects this multiple of the term's gamble to be at least that of the term."""
        if self.attains(term):
            return True
        if term.kind != "lower" or self.head.kind not in ("lower", "P"):
            return slope > 0 and term.kind == "min"
        return slope > 0 and self.proof.key(self.head.given) == self.proof.key(term.given)


def linear(proof: Translation, p: Polynomial) -> tuple[list[tuple[Number, Term]], Polynomial]:
    """The coefficient of each term, and the same sum with each term's gamble in its place."""
    require(all(len(monomial) <= 1 for monomial in p), "a lemma is not linear")
    parts: list[tuple[Number, Term]] = [
        (scalar(x), proof.terms[int(m[0])]) for m, x in p.items() if m
    ]
    require(all(term.kind in LINEAR_KINDS for _, term in parts), "a term has no place in a lemma")
    offset = {m: x for m, x in p.items() if not m}
    return parts, proof.add((1, offset), *((c, term.gamble) for c, term in parts))


def attained(case: Case, data: Record) -> Polynomial:
    """An inequality among terms, from the same one among their gambles.

    Premises: Q is a mass function that is `attaining` the listed terms, or P if none is listed.
    Each term of the `inequality` is attained by Q, or has a negative coefficient and is at most
    its gamble's expectation under Q; but the part called `numbers` is left as it is. With the
    gambles in place of the terms, and less the `stakes` on pointwise facts, the inequality holds
    on every atom where Q can have mass.
    Conclusion: the inequality holds.
    Why: take expectations under Q. A credal set is compact, so some member attains a lower
    prevision, and the same holds of the credal set given a condition. An outcome attains a minimum.
    """
    proof = case.proof
    inequality = proof.polynomial(data["inequality"])
    numbers = proof.polynomial(data.get("numbers", []))
    parts, gamble = linear(proof, proof.add((1, inequality), (-1, numbers)))
    heads = [proof.terms[proof.term_number(k)] for k in sequence(data["attaining"])]
    if len(heads) > 1:
        require_comonotone(proof, heads, case.atoms)
    attainer = Attainer(proof, heads)
    require(attainer.head.kind in LINEAR_KINDS, "no mass function attains this term")
    is_bounded = all(attainer.knows(term, -coefficient) for coefficient, term in parts)
    require(is_bounded, "a term of a lemma has the wrong sign")
    spend(proof.size + len(case.bounds))
    acceptable = [bound.gamble for bound in case.bounds if attainer.knows(bound.term, bound.slope)]
    inside = proof.table(attainer.head.given)
    support = [a for a in _support(proof, case.atoms, acceptable) if inside[a]]
    rest = proof.add((1, gamble), (1, numbers), *((-1, x) for x in _stakes(case, data)))
    for monomial, vector in rest.items():
        x = proof.table({(): vector})
        holds = all(x[a] == 0 if monomial else x[a] >= 0 for a in support)
        require(holds, "a lemma fails at some outcome")
    return inequality


def _support(proof: Translation, atoms: list[int], acceptable: Iterable[Polynomial]) -> list[int]:
    """If a gamble never gains and is not expected to lose, there is no mass where it loses."""
    for gamble in filter(is_table, acceptable):
        x = proof.table(gamble)
        if all(x[a] <= 0 for a in atoms):
            atoms = [a for a in atoms if x[a] == 0]
    return atoms


def _stakes(case: Case, data: Record) -> Iterable[Polynomial]:
    """Gambles that are nowhere negative.

    A fact stays true at every outcome if the gamble takes the place of each minimum that has a
    positive coefficient, and if it is then multiplied by a stake that is not negative.
    """
    proof = case.proof
    for place, stakes in pairs_in(data.get("stakes", [])):
        fact = item_of(case.facts, place)
        parts: list[tuple[Number, Polynomial]] = []
        for monomial, x in fact.polynomial.items():
            term = proof.terms[int(monomial[0])] if len(monomial) == 1 else None
            if term and term.kind == "min" and scalar(x) > 0:
                parts.append((scalar(x), term.gamble))
            else:
                parts.append((1, {monomial: x}))
        yield proof.times({(): non_negative(stakes, proof.size)}, proof.add(*parts))


def require_comonotone(proof: Translation, heads: Sequence[Term], atoms: Sequence[int]) -> None:
    """One member of a 2-monotone model attains any gambles that rise and fall together.

    It is the member that attains the lower probabilities of all their level sets, which are nested
    (Walley, Coherent lower (and upper) probabilities).
    """
    is_plain = all(term.kind == "lower" and term.given is proof.one for term in heads)
    require(proof.models in TWO_MONOTONE_CLASSES and is_plain, "too many terms are attained")
    tables = [proof.table(term.gamble) for term in heads]
    rows = sorted([x[a] for x in tables] for a in atoms)
    require(all(list(x) == sorted(x) for x in zip(*rows)), "the gambles are not comonotone")


def on_focal_sets(case: Case, data: Record) -> Polynomial:
    """A linear inequality about a belief function and its member P.

    Premises: the terms are unconditional and on events. The inequality holds whenever the model
    is vacuous on a set of atoms, and P sits on one atom of that set.
    Conclusion: the inequality holds.
    Why: every belief function with a member is a mixture of such pairs (Dempster, Upper and
    lower probabilities induced by a multivalued mapping), and the terms are linear in the mixture.
    """
    proof = case.proof
    inequality = proof.polynomial(data["inequality"])
    parts, gamble = linear(proof, inequality)
    is_plain = all(term.kind in ("lower", "P") and term.given is proof.one for _, term in parts)
    require(proof.models in BELIEF_CLASSES and is_plain, "the lemma is not about a belief function")
    lowers = [(c, term.gamble) for c, term in parts if term.kind == "lower"]
    rest = proof.add((1, gamble), *((-c, g) for c, g in lowers))  # is least where P is worst
    factors, tables = [1, *(c for c, _ in lowers)], [rest, *(g for _, g in lowers)]
    points = list(zip(*map(proof.table, tables)))
    longest = max(x.bulk for p in [inequality, proof.one, *tables] for x in p.values())
    minima: set[tuple[Number, ...]] = set()
    for point in sorted((points[a] for a in case.atoms), reverse=True):
        if point not in minima:
            spend(8 * (1 + len(minima)) * len(factors) * longest**2)
            minima |= {point, *(tuple(map(min, point, low)) for low in minima)}
    sums = (total(c * x for c, x in zip(factors, low)) for low in minima)
    require(all(x >= 0 for x in sums), "a lemma fails on some focal set")
    return inequality


def gain(case: Case, data: Record, chosen: set[int]) -> Polynomial:
    """The generalised Bayes rule (Walley, Statistical Reasoning with Imprecise Probabilities).

    Premises: `gain` names a term lower(f | B), where B may be the certain event.
    Conclusion: P(B*f) - lower(f | B)*P(B) is at least zero. It is zero if the model is precise, or
    if P is `chosen` to attain the term.
    Why: the lower prevision of B*(f - lower(f | B)) is zero, whether or not lower(B) is.
    """
    proof = case.proof
    k = proof.term_number(data["gain"])
    require(proof.terms[k].kind == "lower", "only a lower prevision has a gain")
    expected, inequality = expected_gain(proof, k), proof.polynomial(data["inequality"])
    signs = (1, -1) if k in chosen or proof.models == "precise" else (1,)
    require(any(not proof.add((x, expected), (-1, inequality)) for x in signs), "a gain is wrong")
    return inequality


def expected_gain(proof: Translation, k: int) -> Polynomial:
    """P(B*f) - t*P(B), for the term t of f given B."""
    term = proof.terms[k]
    called_off = proof.times(proof.times(term.gamble, term.given), proof.signs)
    payoff = proof.term("P", called_off, proof.one)
    chance = proof.one if term.given is proof.one else proof.term("P", term.given, proof.one)
    return proof.add((1, payoff), (-1, proof.times(proof.monomial(k), chance)))


def chosen_terms(case: Case, data: object) -> set[int]:
    """The terms that P is taken to attain.

    Premises: no fact of the case, and no gamble of a term, mentions P. Several terms are
    comonotone, in a 2-monotone model.
    Conclusion: if any model has these facts, then one does in which P attains the terms.
    Why: put in the place of P a member that attains them. No fact changes.
    """
    proof = case.proof
    numbers = {proof.term_number(k) for k in sequence(data)}
    if numbers:
        polynomials = [fact.polynomial for fact in case.facts]
        polynomials += [p for term in proof.terms for p in (term.gamble, term.other)]
        spend(sum(1 + len(m) for p in polynomials for m in p))
        said = {k for p in polynomials for monomial in p for k in monomial if isinstance(k, int)}
        require(all(proof.terms[k].kind != "P" for k in said), "P is not free to be chosen")
    if len(numbers) > 1:
        spend(proof.size * len(numbers))
        require_comonotone(proof, [proof.terms[k] for k in numbers], range(proof.size))
    return numbers
