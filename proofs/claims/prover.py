"""`prove`: from a text to a checked verdict, within a time limit."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import closing, suppress
from time import monotonic
from types import EllipsisType
from typing import TYPE_CHECKING

from exact.core.display import Inline, counted, joined
from exact.core.errors import InputError, OutOfTime, Undecided
from exact.language.tree import Kind
from polyhedra.progress import progress
from polyhedra.time_limits import default_time_limit, seconds_left, time_limit
from proofs.claims import advice, sharpening
from proofs.claims.case import Refutation
from proofs.claims.certificates import Theorem
from proofs.claims.claim import Claim
from proofs.claims.exploration import EFFORTS, Exploration, Finding
from proofs.claims.hints import Hint, require_same_conditions, usable
from proofs.claims.names import ambiguity
from proofs.claims.nodes import with_kinds
from proofs.claims.reading import Reading, read, statements
from proofs.claims.results import Proved, Refuted, RefutedIrrationally, Result, Unsettled
from proofs.claims.search import batch_length, batches, search

if TYPE_CHECKING:
    from concurrent.futures import Executor

SECONDS, MAX_INDICATORS = 30, 4
SHARE_FOR_ADVICE, SECONDS_FOR_ADVICE = 1 / 10, 3


def prove(
    claim: str,
    assuming: str | Iterable[str] = (),
    models: str = "coherent",
    *,
    using: str | Iterable[str] = (),
    seconds: float | EllipsisType | None = ...,
    executor: Executor | None = None,
) -> Result:
    """Prove a claim for every finite space and every model of a class, or refute it.

    `CLASSES` lists the classes of models, and docs/claims.md has the language. The statements in
    `using` are hints: each is proved first, from the hypotheses, and may then be used. After
    `seconds` (by default the `time_limit`, or else 30) the answer is `undecided`. An `executor`
    shares out the search for a counterexample and does not change the result.

    >>> prove("for real c: lower(f + c) <= lower(g) + c", assuming=["f <= g"]).status
    'proved'
    >>> claim = "lower(A or B) + lower(A and B) >= lower(A) + lower(B)"
    >>> prove(claim).status, prove(claim, models="belief").status
    ('refuted', 'proved')
    """
    limit = default_time_limit(SECONDS) if seconds is ... else time_limit(seconds)
    texts = claim, statements(assuming, "hypotheses"), statements(using, "hints")
    reading = read(*texts, models)
    with limit:
        result = _decide(reading, executor)
        if result.status != "refuted" or not reading.narrower:
            return result
        # A refutation counts only if it does not depend on how a doubtful name is read.
        if _decide(read(*texts, models, reading.narrower), executor).status == "refuted":
            return result
    kind = next(iter(reading.narrower.values()))
    raise ambiguity([name for name, x in reading.narrower.items() if x == kind], "gamble", kind)


def _decide(reading: Reading, executor: Executor | None) -> Result:
    """Each hint has at most half of the time that is left."""
    claim = reading.claim
    hints: list[Hint] = []
    for statement in reading.hints:
        require_same_conditions(statement, claim)
    for statement in reading.hints:
        lemma = Claim(claim.hypotheses, statement, claim.models)
        with time_limit(_time_left() / 2):
            hints.append(Hint.of(statement, _Attempt(lemma, hints, executor).finding()))
    return _Attempt(claim, hints, executor).result()


def _time_left() -> float:
    try:
        return seconds_left()
    except OutOfTime:
        return 0


class _Attempt:
    """The work on one claim, and an account of it."""

    def __init__(self, claim: Claim, hints: Sequence[Hint], executor: Executor | None) -> None:
        self.claim, self.hints, self.executor = claim, tuple(hints), executor
        self.exploration = Exploration(claim, usable(hints, claim))
        self.worlds_tried = 0
        self.obstacle = "neither a proof nor a counterexample was found"

    def finding(self) -> Theorem | Refutation | None:
        """A proof or a counterexample, which is yet to be checked; or else the `obstacle`."""
        try:
            found = self._look()
        except Undecided as obstacle:
            is_late = isinstance(obstacle, OutOfTime)
            self.obstacle = "the time limit was reached" if is_late else str(obstacle)
            return None
        if found is None or isinstance(found, Refutation):
            return found
        return Theorem(self.exploration.translation, found)

    def _look(self) -> Finding:
        for effort in EFFORTS:
            found = self.exploration.attempt(effort)
            if found is None and effort == 0:
                found = _among_indicators(self.claim)
            if found is None and effort == 1:
                found = self._search()
            if found or (effort and self.exploration.solver.irrational):
                return found
        return None

    def _search(self) -> Refutation | None:
        planned = batches(self.claim, self.exploration.solver.near_miss)
        with closing(search(self.claim, planned, self.executor)) as found:
            for world in progress(found, "small models", len(planned)):
                if world:
                    return Refutation(world)
                self.worlds_tried += batch_length(self.claim)
        return None

    def result(self) -> Result:
        """The verdict. A part of the time is kept back, to find advice if there is none."""
        claim, seconds = self.claim, _time_left()
        moment = monotonic() + seconds
        reserve = min(seconds * SHARE_FOR_ADVICE, SECONDS_FOR_ADVICE)
        with time_limit(seconds - reserve):
            found = self.finding()
        try:
            if isinstance(found, Refutation):
                return Refuted(claim, moment, found)
            if not found and self.exploration.solver.irrational:
                return RefutedIrrationally(claim, moment, self.exploration.solver.irrational)
            if found:
                _require_defined(claim)
                return Proved(claim, moment, found, self.hints, self.exploration.effort)
        except Undecided as obstacle:
            self.obstacle = str(obstacle)
        with time_limit(reserve):
            helpful = advice.what_would_help(claim)
        open_case = advice.open_case(self.exploration)
        return Unsettled(claim, moment, self._account(), open_case, helpful, self.hints)

    def _account(self) -> Inline:
        attempts = [counted(self.exploration.solver.programs, "linear program")]
        if self.exploration.effort:
            attempts.append("products of inequalities, squares, a numerical search")
        if self.worlds_tried:
            attempts.append(counted(self.worlds_tried, "small exact model"))
        return [self.obstacle[0].upper() + self.obstacle[1:], ". Tried: ", joined(attempts), "."]


def _among_indicators(claim: Claim) -> Refutation | None:
    """For capacities only the programs on events are exact, and events are gambles too."""
    kinds: dict[str, Kind] = dict.fromkeys(claim.names_of("gamble"), "event")
    if not claim.models.is_two_monotone or not kinds or len(claim.names) > MAX_INDICATORS:
        return None
    *hypotheses, conclusion = (with_kinds(x, kinds) for x in (*claim.hypotheses, claim.conclusion))
    with suppress(InputError):
        exploration = Exploration(Claim(tuple(hypotheses), conclusion, claim.models))
        found = exploration.attempt(0, proves=False)
        if isinstance(found, Refutation):
            return Refutation(found.world)
    return None


def _require_defined(claim: Claim) -> None:
    if sharpening.is_never_defined(claim):
        raise InputError(
            "the claim says nothing: wherever its hypotheses hold, a divisor is zero"
            " or a condition is impossible"
        )
