"""The order in which a tree of cases is told.

The tree refutes a counterexample. But a branch that refutes one fact proves its negation, so most
trees can be read forwards: as a few passages, each of which shows one inequality.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from math import inf, prod
from typing import Literal

from proofs.claims.prospects import prospect
from proofs.claims.steps import ByLogic, Closed, Fact, Leaf, Proof, Split
from proofs.claims.terms import Term
from proofs.claims.translation import Conjunction, Formula, Known, Translation, mentions


@dataclass(eq=False)
class Ground:
    """Why a fact may be used. A "case" is only supposed, and so is a "denial" of the conclusion."""

    fact: Fact
    kind: Literal["hypothesis", "proviso", "known", "evident", "shown", "case", "denial"]
    premises: tuple[Ground, ...] = ()
    known: Known | None = None

    def suppositions(self) -> set[Ground]:
        """What is supposed anywhere among the reasons for the fact."""
        return {self} if self.kind in ("case", "denial") else suppositions_of(self.premises)


def suppositions_of(grounds: Iterable[Ground]) -> set[Ground]:
    """What is supposed for any of these."""
    return {x for ground in grounds for x in ground.suppositions()}


@dataclass
class Passage:
    """A leaf, with the facts on the way to it. It shows that the fact `refuted` fails."""

    leaf: Closed | ByLogic | Leaf
    grounds: Mapping[Fact, Ground]
    refuted: Ground | None = None

    @property
    def used(self) -> list[Ground]:
        """The grounds of the facts that the leaf needs, in the order in which they came."""
        return [ground for fact, ground in self.grounds.items() if fact in self.leaf.uses]

    @property
    def theorems(self) -> list[Known]:
        """Those that the leaf cites, or that lie behind the facts that it needs."""
        needed = self.used
        for ground in needed:
            needed += [x for x in ground.premises if ground.known and x not in needed]
        own = self.leaf.known if isinstance(self.leaf, ByLogic) else None
        return [known for known in (*(x.known for x in needed), own) if known]

    @property
    def suppositions(self) -> list[Ground]:
        """The cases and denials on which the leaf rests, in the same order."""
        supposed = suppositions_of(self.used)
        return [ground for ground in self.grounds.values() if ground in supposed]


def passages(translation: Translation, proof: Proof) -> list[Passage]:
    """The leaves that need words. Each uses only what is given, supposed, or shown before it."""
    found = _Outline(translation).passages(proof, {})
    for passage in found:
        denials = [x for x in passage.suppositions if x.kind == "denial"]
        if denials and passage.refuted is None:
            passage.refuted = denials[-1]
    return found


def sides_of(translation: Translation) -> tuple[tuple[Formula, ...], Formula]:
    """The hypotheses and the conclusion. The premise of an implication is one more hypothesis."""
    premises, conclusion = [*translation.hypotheses], translation.conclusion
    for _ in translation.claim.premises[len(premises) :]:
        # An implication is translated as: not (not not premise, and not conclusion).
        match conclusion:
            case Conjunction((premise, Conjunction((consequence,), True)), True):
                premises.append(premise)
                conclusion = consequence
    return tuple(premises), conclusion


class _Outline:
    def __init__(self, translation: Translation) -> None:
        self.translation = translation
        _, self.conclusion = sides_of(translation)

    def passages(self, proof: Proof, grounds: Mapping[Fact, Ground]) -> list[Passage]:
        if not isinstance(proof, Split):
            return [Passage(proof, grounds)]
        logical = [(x, case) for x, case in proof.cases.items() if isinstance(case, ByLogic)]
        if logical:
            fact, leaf = min(logical, key=lambda item: item[1].known is not None)
            forced = self._forced(fact.negation(), leaf, grounds)
            is_cited = any(x.known for x in grounds.values() if x.fact in leaf.uses)
            if forced.kind == "denial" and is_cited:  # a theorem has given a part of the conclusion
                return [Passage(leaf, grounds), *self._under(forced, proof, grounds)]
            return self._under(forced, proof, grounds)
        for fact in proof.cases:
            if self._supposed(fact) == "case" and is_evident(self.translation, fact.negation()):
                return self._under(Ground(fact.negation(), "evident"), proof, grounds)
        first, second = (Ground(fact, self._supposed(fact)) for fact in proof.cases)
        opening = self._under(first, proof, grounds)
        if _refute(opening, first, second, grounds):
            return opening + self._under(second, proof, grounds)
        closing = self._under(second, proof, grounds)
        if _refute(closing, second, first, grounds):
            return closing + opening
        return opening + closing

    def _under(self, ground: Ground, split: Split, grounds: Mapping[Fact, Ground]) -> list[Passage]:
        return self.passages(split.cases[ground.fact], {**grounds, ground.fact: ground})

    def _supposed(self, fact: Fact) -> Literal["case", "denial"]:
        return "denial" if mentions(self.conclusion, fact.comparison) else "case"

    def _forced(self, fact: Fact, other: ByLogic, grounds: Mapping[Fact, Ground]) -> Ground:
        """The ground of a fact whose negation logic rules out."""
        premises = tuple(ground for x, ground in grounds.items() if x in other.uses)
        if other.known:
            return Ground(fact, "known", premises, other.known)
        if not prospect(self.conclusion, False, other.uses).ways:
            return Ground(fact, "denial")
        if any(not prospect(x, True, other.uses).ways for x in self.translation.provisos):
            return Ground(fact, "proviso", premises)
        return Ground(fact, "hypothesis", premises)


def _refute(
    found: list[Passage], ground: Ground, other: Ground, grounds: Mapping[Fact, Ground]
) -> bool:
    """If some passages need no other denial, let them refute this fact and so show the `other`."""
    supposed = {x for passage in found for x in passage.suppositions} - {ground}
    if any(x.kind == "denial" for x in supposed):
        return False
    for passage in found:
        if passage.refuted is None and ground in passage.suppositions:
            passage.refuted = ground
    other.kind, other.premises = "shown", tuple(x for x in grounds.values() if x in supposed)
    return True


def is_evident(translation: Translation, fact: Fact) -> bool:
    """Whether a fact follows from the values that the gambles of its terms can take."""
    least = Fraction(0)
    for monomial, x in fact.polynomial.items():
        odd = [k for k, n in Counter(monomial).items() if n % 2]
        ranges = [_range_of(translation.terms[k]) for k in odd]
        signs = [1 if low >= 0 else -1 if high <= 0 else 0 for low, high in ranges]
        if len(monomial) == 1 and isinstance(end := ranges[0][x < 0], Fraction | int):
            least += x * end
        elif not monomial:
            least += x
        elif x * prod(signs) <= 0:
            return False
    return least > 0 if fact.is_strict else least >= 0


def _range_of(term: Term) -> tuple[Fraction | float, Fraction | float]:
    """Bounds on a term, which may be infinite."""
    if term.kind.endswith("_var"):
        return 0, inf
    if term.kind in ("real", "comonotone"):
        return -inf, inf
    if term.is_on_events:
        return min(term.tables[()]), max(term.tables[()])
    values = [x for table in term.tables.values() for x in table]
    if any(n % 2 for monomial in term.signed for n in Counter(monomial).values()):
        return -inf, inf
    return 0 if min(values) >= 0 else -inf, 0 if max(values) <= 0 else inf
