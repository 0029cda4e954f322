"""What `exact solve` finds, as data: display blocks, JSON, certificates and an exit status."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import IntEnum
from fractions import Fraction
from functools import cached_property
from itertools import groupby
from typing import TypeAlias

from exact.core.certificates import Certificate, Json, Verdict
from exact.core.decimals import Decimals
from exact.core.display import Block, Displayable, Paragraph, Table, plain
from exact.core.errors import LossError
from polyhedra.numbers import spell

Proof: TypeAlias = Certificate | Callable[[], Certificate | None] | None
"""A certificate, or a way to make it if it is wanted, or none."""


class Status(IntEnum):
    """The exit statuses of all commands."""

    ANSWERED = 0
    NEGATIVE = 1
    BAD_INPUT = 2
    UNDECIDED = 3


@dataclass(frozen=True)
class Finding:
    """One part of a report. `data` is JSON, except that its exact numbers are not yet text."""

    blocks: Sequence[Block] = ()
    data: Mapping[str, object] = field(default_factory=dict)
    proofs: Sequence[Proof] = field(default=(), compare=False)
    status: Status = Status.ANSWERED
    explained: Sequence[object] = ()
    """What a worked solution is about, if not the certificates."""

    @staticmethod
    def of(verdict: Verdict, key: str, otherwise: Status = Status.ANSWERED) -> Finding:
        """A verdict under a JSON key, with the status that its failure gives."""
        status = Status.ANSWERED if verdict else otherwise
        blocks = [Paragraph(verdict.reason)]
        return Finding(blocks, {key: bool(verdict)}, [verdict.certificate], status)

    @staticmethod
    def of_loss(error: LossError) -> Finding:
        """A loss that showed while a model was being built or asked."""
        data = {"avoids_partial_loss": False, "coherent": False}
        if error.certificate is not None and error.certificate.claim["kind"].endswith("sure loss"):
            data["avoids_sure_loss"] = False
        return Finding([Paragraph(str(error))], data, [error.certificate], Status.NEGATIVE)

    @cached_property
    def certificates(self) -> list[Certificate]:
        """Those of its proofs, made now if they were put off."""
        made = (proof() if callable(proof) else proof for proof in self.proofs)
        return [certificate for certificate in made if certificate is not None]


@dataclass(frozen=True, repr=False)
class Report(Displayable):
    """A model as it was read, the verdicts on it, the answers to its queries, and other results.

    >>> from exact.files import solve
    >>> report = solve("examples/football.toml")
    >>> report.as_data()["answers"][0], len(report.certificates)
    ({'query': 'P(draw)', 'lower': '0', 'upper': '3/5'}, 8)
    """

    verdicts: Sequence[Finding]
    answers: Sequence[Finding] = ()
    results: Sequence[Finding] = ()
    description: Finding = field(default_factory=Finding)
    decimals: Decimals = field(default_factory=Decimals)

    @property
    def findings(self) -> list[Finding]:
        """All its parts, in order."""
        return [self.description, *self.verdicts, *self.answers, *self.results]

    @property
    def status(self) -> Status:
        """The exit status. A loss outweighs an undecided query."""
        return min((x.status for x in self.findings if x.status), default=Status.ANSWERED)

    @property
    def certificates(self) -> list[Certificate]:
        """One for each verdict and bound, in the order of the report."""
        return [proof for finding in self.findings for proof in finding.certificates]

    def with_decimals(self, digits: int = Decimals().digits) -> Report:
        """The same report with a decimal, of so many significant digits, beside every fraction.

        >>> from exact.files import solve
        >>> solve("examples/football.toml").with_decimals(3)
        Lower prevision on {win, draw, loss}, from
        ...
        P(win | not draw)  8/13 (≈ 0.615)  1
        """
        return replace(self, decimals=Decimals(digits, for_fractions=True))

    def as_data(self) -> dict[str, Json]:
        """The report as JSON holds it."""
        answers = Finding(data={"answers": [answer.data for answer in self.answers]})
        parts = self.description, *self.verdicts, answers, *self.results
        return {key: value for part in parts for key, value in self._entries(part.data)}

    def to_json(self) -> str:
        """The text of `as_data()`."""
        import json

        return json.dumps(self.as_data(), indent=2)

    def describe(self) -> Iterable[Block]:
        """Neighbouring tables with one header become one table."""
        blocks = (self.decimals.block(x) for finding in self.findings for x in finding.blocks)
        for header, group in groupby(blocks, lambda x: x.header if isinstance(x, Table) else None):
            if header is None:
                yield from group
            else:
                yield Table(header, [row for x in group if isinstance(x, Table) for row in x.rows])

    def _entries(self, data: Mapping[str, object]) -> Iterator[tuple[str, Json]]:
        for key, value in data.items():
            yield key, self._as_json(value)
            decimal = self.decimals.data(value)
            if decimal is not None and f"{key}_decimal" not in data:
                yield f"{key}_decimal", decimal

    def _as_json(self, item: object) -> Json:
        if item is None or isinstance(item, str | int):
            return item
        if isinstance(item, Fraction):
            return spell(item)
        if isinstance(item, Mapping):
            return dict(self._entries(item))
        return list(map(self._as_json, item)) if isinstance(item, Iterable) else plain([item])
