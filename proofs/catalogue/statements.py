"""Statements as declarations: words, a source, and the checks to run. None holds a status."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from proofs.catalogue.checks import Check, finding
from proofs.catalogue.reports import Report
from proofs.identities.results import REFUTED


class Repair:
    """What to say instead, should the printed statement fail."""

    def __init__(self, words: str, *checks: Check, argument: str = "") -> None:
        self.words, self.checks, self.argument = words, checks, argument

    def report(self) -> Report:
        return Report("", "", "", self.words, tuple(map(finding, self.checks)), (), self.argument)


class Statement(NamedTuple):
    id: str
    source: str
    place: str
    words: str
    checks: Sequence[Check]
    support: Sequence[Check]
    argument: str
    repairs: Sequence[Repair]
    reading: str

    def report(self) -> Report:
        findings, support = (tuple(map(finding, checks)) for checks in (self.checks, self.support))
        known = self.id, self.source, self.place, self.words, findings, support, self.argument
        if all(found.status != REFUTED for found in findings):
            return Report(*known)
        return Report(*known, tuple(repair.report() for repair in self.repairs), self.reading)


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
        repairs: Sequence[Repair] = (),
        reading: str = "",
    ) -> Statement:
        """A statement that holds if all its checks do. An `argument` says why, where a change of
        notation or an induction lies between them; nothing checks it but the reader."""
        known = f"{self.key}.{name}", f"{self.authors}, {self.title}", place, words
        return Statement(*known, checks, support, argument, repairs, reading)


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
