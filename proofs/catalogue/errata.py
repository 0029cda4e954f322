"""The page of errata, written from a run of the catalogue."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby

from exact.core.markdown import MARKDOWN
from proofs.catalogue.reports import Report

INTRODUCTION = """\
# Errata

These statements fail as printed. Each has a counterexample that the engine evaluated, a repair with
the [status](theorems.md#statuses) that it reached, and the reading under which its authors are
right. The statements are paraphrased, and vectors list values on the outcomes a, b, c.
`proofs theorems ID` shows all the checks of one, and the argument of each `reduced` repair.

This page is the output of `proofs theorems --errata`."""


def errata(reports: Sequence[Report]) -> str:
    """The refuted statements among these, as Markdown."""
    parts = [INTRODUCTION]
    for source, group in groupby(reports, lambda report: report.source):
        entries = [part for report in group for part in _erratum(report)]
        if entries:
            parts += [f"## {source}", *entries]
    return "\n\n".join(parts) + "\n"


def _erratum(report: Report) -> Iterator[str]:
    counterexample, text = report.counterexample, MARKDOWN.literal
    if counterexample is None:
        return
    yield f"### `{report.id}`"
    yield f"**{text(report.place)}.** {text(report.statement)}"
    yield f"**Counterexample** to the check that {text(counterexample.what)}:"
    yield "\n".join(["```text", *counterexample.details, "```"])
    for repair in report.repairs:
        yield f"**Repair** ({repair.status}). {text(repair.statement)}"
    yield f"**Reading.** {text(report.reading)}"
