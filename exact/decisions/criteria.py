"""The six criteria (Troffaes, Decision making under uncertainty using imprecise probabilities).

Each gives one finding for each option. Ties and duplicates are all kept, and an option is never
dropped merely because another is pointwise at least as good.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import cmp_to_key
from operator import gt
from typing import NamedTuple, TypeAlias

from exact.core.assessments import LOWER, UPPER
from exact.core.errors import InputError, unknown
from exact.decisions.oracles import Member, Mixture, Oracle
from exact.models import Real
from polyhedra.numbers import MAX_DIGITS, rational
from polyhedra.progress import progress

CRITERIA = (
    "gamma-maximin",
    "gamma-maximax",
    "hurwicz",
    "interval-dominance",
    "maximality",
    "e-admissibility",
)
MAXIMIN, MAXIMAX, HURWICZ, INTERVAL_DOMINANCE, MAXIMALITY, E_ADMISSIBILITY = CRITERIA

Score: TypeAlias = dict[int, Fraction]
"""A combination of an option's lower and upper previsions: the weight of each, by its sign."""


class Criterion(NamedTuple):
    """The name of a criterion; Hurwicz's has a weight too."""

    name: str
    pessimism: Fraction | None = None

    @classmethod
    def named(cls, name: str, pessimism: object = None) -> Criterion:
        """A user's criterion, checked."""
        if not isinstance(name, str) or name not in CRITERIA:
            close = [x for x in CRITERIA if isinstance(name, str) and name in x]
            raise unknown("criterion", name, close or CRITERIA)
        if name != HURWICZ:
            if pessimism is not None:
                raise InputError(f"pessimism belongs to the criterion 'hurwicz', not to {name!r}")
            return cls(name)
        weight = rational("1/2" if pessimism is None else pessimism)
        if not 0 <= weight <= 1:
            raise InputError("pessimism is the weight of the lower prevision, between 0 and 1")
        return cls(name, weight)

    def scores(self) -> tuple[Score, Score] | None:
        """An option is kept if its first score reaches every option's second; None if the
        criterion compares options otherwise."""
        lower, upper = {LOWER: Fraction(1)}, {UPPER: Fraction(1)}
        if self.pessimism is not None:
            blend = {LOWER: self.pessimism, UPPER: 1 - self.pessimism}
            return blend, blend
        pairs = {
            MAXIMIN: (lower, lower),
            MAXIMAX: (upper, upper),
            INTERVAL_DOMINANCE: (upper, lower),
        }
        return pairs.get(self.name)

    def signs(self) -> list[int]:
        """The sides on which the scores depend, the lower first."""
        return sorted({sign for score in self.scores() or () for sign in score}, reverse=True)

    def judge(self, oracle: Oracle) -> Sequence[Finding]:
        """A finding for each of the oracle's options."""
        if scores := self.scores():
            return _by_scores(oracle, self.signs(), *scores)
        findings, members = _by_maximality(oracle)
        if self.name == E_ADMISSIBILITY:
            return _by_admissibility(oracle, findings, members)
        return findings


class Scored(NamedTuple):
    """An option's score, and the `bar` that the `leader` sets for it."""

    is_kept: bool
    score: Real
    leader: int
    bar: Real


class Beaten(NamedTuple):
    """Exchanging the option for the mixture has a positive lower prevision.

    An empty mixture says only that every member of a finite list prefers some other option.
    """

    mixture: Mixture
    is_kept: bool = False


class Defended(NamedTuple):
    """No rival is better under all of these members."""

    members: Sequence[Member]
    is_kept: bool = True


Finding: TypeAlias = Scored | Beaten | Defended


def _by_scores(oracle: Oracle, signs: list[int], own: Score, rival: Score) -> list[Finding]:
    bounds = {sign: oracle.bounds(sign) for sign in signs}
    if any(isinstance(x, float) for side in bounds.values() for x in side):
        raise InputError("an option's conditional value is unbounded, so it has no score")
    options = range(len(oracle.options))
    scores, bars = (
        [sum(weight * bounds[sign][k] for sign, weight in score.items()) for k in options]
        for score in (own, rival)
    )
    size = cmp_to_key(_compare)
    leader = max(options, key=lambda k: size(bars[k]))
    return [Scored(_compare(x, bars[leader]) >= 0, x, leader, bars[leader]) for x in scores]


def _by_maximality(oracle: Oracle) -> tuple[list[Finding], list[Member]]:
    """Compare few pairs: a comparison that fails yields a member, which clears many others.

    A rival beats an option only if it is better under every member. So under the first member the
    options come after all that beat them, and by transitivity only those kept need be tried.
    """
    options = range(len(oracle.options))
    members: list[Member] = []
    # Each option's expectations under those members.
    records: list[list[Fraction | int]] = [[] for _ in options]

    def note(member: Member | None) -> None:
        if member is not None:
            members.append(member)
            for record, expectation in zip(records, member.expectations):
                record.append(expectation)

    def judge(option: int, rivals: Iterable[int]) -> Finding:
        for rival in rivals:
            if rival != option and all(map(gt, records[rival], records[option])):
                margin, member = oracle.challenge(option, rival)
                if _compare(margin, 0) > 0:
                    return Beaten({rival: Fraction(1)})
                note(member)
        kept.append(option)
        return Defended(members)

    note(oracle.member())
    kept: list[int] = []
    order = sorted(options, key=records.__getitem__, reverse=True)
    findings = {
        option: judge(option, kept if members else options)
        for option in progress(order, "options", len(order))
    }
    return [findings[option] for option in options], members


def _by_admissibility(
    oracle: Oracle, findings: list[Finding], members: list[Member]
) -> list[Finding]:
    """Whatever is best among the maximal options is best among all, so only those compete."""
    maximal = [option for option, finding in enumerate(findings) if finding.is_kept]
    favoured: dict[int, Member] = {}

    def note(member: Member) -> None:
        best = max(member.expectations)
        for option in maximal:
            if member.expectations[option] == best:
                favoured.setdefault(option, member)

    for member in members:
        note(member)
    doubtful = maximal if members else _in_doubt(oracle, maximal)
    for option in progress(doubtful, "maximal options", len(doubtful)):
        if option not in favoured:
            found = oracle.contest(option, [k for k in maximal if k != option])
            if isinstance(found, Member):
                note(found)
            else:
                findings[option] = Beaten(found)
    return [Defended([favoured[k]]) if k in favoured else x for k, x in enumerate(findings)]


def _in_doubt(oracle: Oracle, maximal: list[int]) -> list[int]:
    """Spare a model that names no members the search for them, which may fail: an option is
    E-admissible if it has the highest upper prevision, or is one of only two maximal ones."""
    if len(maximal) <= 2:
        return []
    highest = Criterion(MAXIMAX).judge(oracle)
    return [option for option in maximal if not highest[option].is_kept]


def _compare(left: Real, right: Real) -> int:
    """The sign of a difference of rational or algebraic numbers."""
    if not hasattr(left, "free_symbols") and not hasattr(right, "free_symbols"):
        return int(left > right) - int(left < right)
    from sympy import Dummy, minimal_polynomial, sympify

    # Zero is recognised algebraically; any other number shows its sign at some precision.
    variable = Dummy()
    if minimal_polynomial(left - right, variable) == variable:
        return 0
    difference = sympify(left - right)
    return 1 if difference.evalf(maxn=MAX_DIGITS, strict=True) > 0 else -1
