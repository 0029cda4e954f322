"""What `exact solve` finds, as data: display blocks, JSON, certificates and an exit status."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from itertools import groupby
from typing import Any, TypeAlias

from exact.core.certificates import Certificate, Verdict
from exact.core.display import Block, Displayable, Paragraph, Table
from polyhedra.numbers import spell


class Status(IntEnum):
    """The exit statuses of all commands."""

    ANSWERED = 0
    NEGATIVE = 1
    BAD_INPUT = 2
    UNDECIDED = 3


@dataclass(frozen=True)
class Finding:
    """One part of a report. `data` is JSON, except that Fractions in it are written as text."""

    blocks: Sequence[Block] = ()
    data: Mapping[str, Any] = field(default_factory=dict)
    certificates: Sequence[Certificate | None] = ()
    status: Status = Status.ANSWERED
    explained: Sequence[Any] = ()
    """What a worked solution is about, if not the certificates."""

    @staticmethod
    def of(verdict: Verdict, key: str, otherwise: Status = Status.ANSWERED) -> Finding:
        """A verdict under a JSON key, with the status that its failure gives."""
        status = Status.ANSWERED if verdict else otherwise
        blocks = [Paragraph(verdict.reason)]
        return Finding(blocks, {key: bool(verdict)}, [verdict.certificate], status)


Question: TypeAlias = Callable[[], Finding]
"""A query that has been read and checked, and is not yet answered."""


@dataclass(frozen=True, repr=False)
class Report(Displayable):
    """The verdicts on a model, the answers to its queries, and any further results.

    >>> from exact.files import solve
    >>> report = solve("examples/football.toml")
    >>> report.as_data()["answers"][0], len(report.certificates)
    ({'query': 'P(draw)', 'lower': '0', 'upper': '3/5'}, 8)
    """

    verdicts: Sequence[Finding]
    answers: Sequence[Finding] = ()
    results: Sequence[Finding] = ()

    @property
    def findings(self) -> list[Finding]:
        return [*self.verdicts, *self.answers, *self.results]

    @property
    def status(self) -> Status:
        """A loss outweighs an undecided query."""
        return min((x.status for x in self.findings if x.status), default=Status.ANSWERED)

    @property
    def certificates(self) -> list[Certificate]:
        """One for each verdict and bound, in the order of the report."""
        return [c for finding in self.findings for c in finding.certificates if c is not None]

    def as_data(self) -> dict[str, Any]:
        """The report as JSON holds it."""
        answers = Finding(data={"answers": [answer.data for answer in self.answers]})
        parts = *self.verdicts, answers, *self.results
        return {key: _as_json(value) for part in parts for key, value in part.data.items()}

    def to_json(self) -> str:
        import json

        return json.dumps(self.as_data(), indent=2)

    def describe(self) -> Iterable[Block]:
        """Neighbouring tables with one header become one table."""
        blocks = (block for finding in self.findings for block in finding.blocks)
        for header, group in groupby(blocks, lambda x: x.header if isinstance(x, Table) else None):
            if header is None:
                yield from group
            else:
                yield Table(header, [row for x in group if isinstance(x, Table) for row in x.rows])


def _as_json(item: Any) -> Any:
    if item is None or isinstance(item, str | int):
        return item
    if isinstance(item, Mapping):
        return {key: _as_json(value) for key, value in item.items()}
    return list(map(_as_json, item)) if isinstance(item, Iterable) else spell(item)
