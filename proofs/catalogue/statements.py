"""Statements as declarations: words, a source, and the checks to run. None holds a status."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from exact.core.errors import InputError
from proofs.catalogue.checks import Check, Claim, finding
from proofs.catalogue.reports import Finding, Report
from proofs.identities.results import PROVED, REFUTED

UNSTATED = "The statement follows from these steps together."
"""The argument of several proved checks that come with none, and are not declared to be clauses."""


class Assertion:
    """Words, and the checks that bear on them.

    One claim is taken to be the words in the prover's language. Several are taken to be steps of
    an `argument`, unless `by_clause` says that each is one clause of the words. So to leave out
    the argument that joins them never makes them a proof.
    """

    def __init__(
        self,
        words: str,
        *checks: Check,
        support: Sequence[Check] = (),
        argument: str = "",
        by_clause: bool = False,
    ) -> None:
        if not checks:
            raise InputError("a statement needs at least one check")
        self.words, self.checks, self.support = words, checks, support
        self.argument, self.by_clause = argument, by_clause

    def report(self, find: Callable[[Check], Finding] = finding) -> Report:
        """Run the checks and the support."""
        findings, support = tuple(map(find, self.checks)), tuple(map(find, self.support))
        return Report("", "", "", self.words, findings, support, self._prose(findings))

    def _prose(self, findings: Sequence[Finding]) -> str:
        """All that lies between the findings and the words."""
        notations = [check.notation for check in self.checks if isinstance(check, Claim)]
        sentences = [text for text in dict.fromkeys([*notations, self.argument]) if text]
        are_steps = len(findings) > 1 and not self.by_clause
        if are_steps and not sentences and all(found.status == PROVED for found in findings):
            return UNSTATED
        return " ".join(sentences)


class Repair(Assertion):
    """What to say instead, should the printed statement fail."""


class Statement(NamedTuple):
    """An assertion at a place in a publication."""

    id: str
    source: str
    place: str
    assertion: Assertion
    repairs: Sequence[Repair]
    reading: str

    @property
    def checks(self) -> Sequence[Check]:
        """Those that decide the status."""
        return self.assertion.checks

    def report(self, find: Callable[[Check], Finding] = finding) -> Report:
        """Run the checks and the support, and the repairs if the statement is refuted."""
        report = self.assertion.report(find)
        report = replace(report, id=self.id, source=self.source, place=self.place)
        if report.status != REFUTED:
            return report
        repairs = tuple(repair.report(find) for repair in self.repairs)
        return replace(report, repairs=repairs, reading=self.reading)


class Source(NamedTuple):
    """A publication, whose `key` begins the ids of its statements."""

    key: str
    authors: str
    title: str

    def states(
        self,
        name: str,
        place: str,
        words: str,
        *checks: Check,
        support: Sequence[Check] = (),
        argument: str = "",
        by_clause: bool = False,
        repairs: Sequence[Repair] = (),
        reading: str = "",
    ) -> Statement:
        """A statement that holds if all its checks do.

        An `argument` says why, where a change of notation, a definition or an induction lies
        between them. Only the reader checks it, so the statement is then at most "reduced".
        `by_clause` says that each check is one clause of the words, with nothing to join.
        """
        assertion = Assertion(
            words, *checks, support=support, argument=argument, by_clause=by_clause
        )
        id, source = f"{self.key}.{name}", f"{self.authors}, {self.title}"
        return Statement(id, source, place, assertion, repairs, reading)


EXCHANGEABLE = Source(
    "exch",
    "De Cooman, Quaeghebeur and Miranda",
    "Representing and assessing exchangeable lower previsions",
)
DESIRABLE = Source("desir", "Couso and Moral", "Sets of Desirable Gambles and Credal Sets")
EXTENDED = Source(
    "ext",
    "Caprio and Mukherjee",
    "Extended Probabilities and their Application to Statistical Inference",
)
WALLEY = Source("walley", "Walley", "Statistical Reasoning with Imprecise Probabilities")
