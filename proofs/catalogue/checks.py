"""The ways to check a statement. Each tries the statement itself, and can end in `refuted`."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

from exact.core.certificates import Certificate, to_json
from exact.core.display import Items
from exact.core.errors import ExactError
from proofs import checker
from proofs.catalogue.reports import OUTSIDE, TESTED, Finding
from proofs.catalogue.trials import Irrelevant, Trial
from proofs.claims import prove
from proofs.identities.results import PROVED, REFUTED, UNDECIDED, VERIFIED, Identity

Test = Callable[[Trial], object]
"""True if the statement holds on the trial."""

DRAWS_PER_INSTANCE = 40
"""How many draws may miss the hypotheses for each that meets them."""


class Check(Protocol):
    """Anything that can try a statement."""

    @property
    def what(self) -> str:
        """What is tried, as a report prints it."""

    def run(self) -> Finding:
        """Try it."""


def finding(check: Check) -> Finding:
    """Run a check. An error, or a certificate that the checker rejects, settles nothing."""
    try:
        found = check.run()
        if not isinstance(check, Claim | Fails):  # `prove` has checked those
            _pass_checker(found.certificates)
    except (ExactError, checker.Rejected) as error:
        return Finding(UNDECIDED, check.what, noted=[Items([str(error)])])
    return found


class Findings(dict[Check, Finding]):
    """Those of one run. A check on which several statements rest is tried once."""

    def __missing__(self, check: Check) -> Finding:
        self[check] = finding(check)
        return self[check]


class Claim:
    """A claim for the prover, about every finite space and every model of a class.

    A `notation` says how to read a claim that is not in the statement's own terms. It becomes part
    of the argument of each statement that rests on the claim.
    """

    def __init__(
        self, conclusion: str, *assuming: str, models: str = "coherent", notation: str = ""
    ) -> None:
        self.conclusion, self.assuming = conclusion, assuming
        self.models, self.notation = models, notation

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Claim) and vars(self) == vars(other)

    def __hash__(self) -> int:
        return hash((self.conclusion, self.assuming))

    @property
    def what(self) -> str:
        """The claim as it was declared."""
        if not self.assuming:
            return self.conclusion
        return f"{self.conclusion}, assuming {'; '.join(self.assuming)}"

    def run(self) -> Finding:
        """Prove or refute it, with no time limit, so that no status depends on the machine."""
        result = prove(self.conclusion, self.assuming, self.models, seconds=None)
        noted = [*result.counterexample.describe()] if result.counterexample else []
        certificates = [result.certificate] if result.certificate else []
        extent = f"for {self.models} models"
        if result.status == PROVED:
            extent = f"for all {self.models} models on finite spaces"
        return Finding(result.status, result.claim, extent, noted, certificates)


@dataclass(frozen=True)
class Fails:
    """That a claim is not true of every model, which one counterexample verifies."""

    claim: Claim

    @property
    def what(self) -> str:
        """The claim, as one that can fail."""
        return f"it can fail that {self.claim.what}"

    def run(self) -> Finding:
        """Look for the counterexample."""
        found = self.claim.run()
        status = {REFUTED: VERIFIED, PROVED: REFUTED}.get(found.status, found.status)
        return found._replace(status=status, what=self.what)


class Identities:
    """An identity of `proofs.identities`, at each of some sizes. `extent` names their parts.

    Even one that is proved at symbolic lengths is only verified if some size had to be given.
    With no sizes, `extent` may say in words what its symbols range over.
    """

    def __init__(
        self, what: str, identity: Callable[..., Identity], extent: str = "", *sizes: Sequence[int]
    ) -> None:
        self.what, self.identity, self.extent, self.sizes = what, identity, extent, sizes

    def run(self) -> Finding:
        """Decide the identity at each size, up to the first at which it does not hold."""
        for size in self.sizes or [()]:
            found = self.identity(*size)
            if not found:
                extent = self._at([size]) if size else ""
                return Finding(found.status, self.what, extent, [*found.describe()])
        if self.sizes:
            return Finding(VERIFIED, self.what, self._at(self.sizes))
        scope = f"for all {self.extent}" if self.extent else found.scope
        return Finding(found.status, self.what, scope)

    def _at(self, sizes: Sequence[Sequence[int]]) -> str:
        listed = (str(tuple(size) if len(size) > 1 else size[0]) for size in sizes)
        return f"for {self.extent} = {', '.join(listed)}"


@dataclass(frozen=True)
class Example:
    """One exact instance. It verifies a statement about that instance, and may refute any."""

    what: str
    test: Test
    is_whole_statement: bool = True

    def run(self) -> Finding:
        """Run the test once."""
        trial = Trial()
        status = VERIFIED if self.is_whole_statement else TESTED
        if not self.test(trial):
            status = REFUTED
        return Finding(status, self.what, "by example", trial.noted(), trial.certificates)


def Instance(what: str, test: Test) -> Example:
    """One instance of a general statement, which is only tested if it holds there."""
    return Example(what, test, is_whole_statement=False)


@dataclass(frozen=True)
class Sampled:
    """Seeded random instances. Only those that meet the hypotheses are counted."""

    what: str
    test: Test
    instances: int = 100

    def run(self) -> Finding:
        """Draw until enough instances have held, or one fails."""
        held, sizes = 0, set[int]()
        for draw in range(self.instances * DRAWS_PER_INSTANCE):
            trial = Trial(f"{self.what} {draw}")
            try:
                if not self.test(trial):
                    extent = "on a random instance"
                    return Finding(REFUTED, self.what, extent, trial.noted(), trial.certificates)
            except Irrelevant:
                continue
            _pass_checker(trial.certificates)
            held, sizes = held + 1, sizes | trial.sizes
            if held == self.instances:
                spread = " to ".join(map(str, sorted({min(sizes), max(sizes)})))
                extent = f"on {held} random instances with {spread} outcomes"
                return Finding(TESTED, self.what, extent)
        return Finding(UNDECIDED, self.what, f"as only {held} instances met the hypotheses")


@dataclass(frozen=True)
class Outside:
    """Beyond computation, for the reason given."""

    what: str

    def run(self) -> Finding:
        """Give the reason."""
        return Finding(OUTSIDE, self.what)


def _pass_checker(certificates: Sequence[Certificate]) -> None:
    if certificates:
        checker.check(to_json(certificates))
