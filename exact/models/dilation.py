"""Dilation: whatever is observed, the interval of a gamble widens."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from exact.core.assessments import LOWER, expectation_formula
from exact.core.certificates import Certificate, Verdict, conjunction, if_any
from exact.core.display import enumerated
from exact.core.errors import InputError
from exact.core.gambles import Event, Gamble
from exact.core.inputs import EventLike, several
from exact.models.queries import Interval

if TYPE_CHECKING:
    from exact.models.model import Model


class DilationCertificate(Certificate):
    """The lower and upper bound, first without a condition and then given each cell."""


def dilation(
    model: Model, gamble: Gamble, partition: Iterable[EventLike], rule: str | None
) -> Verdict:
    """The verdict of `Model.dilates`."""
    events = several(partition, "events")
    cells = checked_partition(
        [model.domain.query(LOWER, gamble, cell, rule).given for cell in events]
    )
    found, certificate = _intervals(model, gamble, [None, *cells], rule)
    low, high = found[None]
    holds = bool(cells) and all(found[c].lower < low and high < found[c].upper for c in cells)
    lines = [[expectation_formula(gamble, c), " in ", x.formula()] for c, x in found.items()]
    reason = ["Dilation: " if holds else "No dilation: ", enumerated(lines, list, "; "), "."]
    return Verdict(holds, reason, certificate, found)


def _intervals(
    model: Model, gamble: Gamble, cells: Sequence[Event | None], rule: str | None
) -> tuple[dict[Event | None, Interval], Certificate | None]:
    """The gamble's interval given each cell, and one certificate of them all, if each has one."""
    sides = model.certify_lower, model.certify_upper
    proofs = if_any(lambda: {x: [certify(gamble, x, rule) for certify in sides] for x in cells})
    if proofs is None:
        return {cell: model.interval(gamble, cell, rule) for cell in cells}, None
    found = {cell: Interval(low.value, high.value) for cell, (low, high) in proofs.items()}
    bounds = conjunction(proof for pair in proofs.values() for proof in pair)
    return found, DilationCertificate(bounds.claim, bounds.evidence, origin=bounds.origin)


def checked_partition(cells: Sequence[Event | None]) -> list[Event]:
    """The cells, checked to be a partition; the whole space, written None, is left out."""
    events = [cell for cell in cells if cell is not None]
    if list(cells) != [None]:
        cover = sum(events[1:], events[0] - 1) if events and None not in cells else None
        if cover is None or not cover.is_zero():
            raise InputError("the events of a partition hold each outcome exactly once")
    return events
