"""Which lengths an exchangeable model extends to."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from exact.core.assessments import Bound
from exact.core.certificates import Certificate, Verdict, conjunction
from exact.core.errors import InputError, LimitError, OutOfTime, Undecided, unknown
from exact.core.inputs import natural_number
from exact.exchangeability.assessed import engine_for, precise_assessments
from exact.exchangeability.draws import Length, is_infinite, length_in_words
from exact.exchangeability.marginals import certify_extension, outline_of
from exact.previsions.lists import Outline
from polyhedra.errors import giving_up_on
from polyhedra.numbers import spell
from polyhedra.progress import progress

if TYPE_CHECKING:
    from exact.exchangeability.models import Exchangeable

MARGINAL, DOMINATED = SENSES = ("marginal", "dominated")
MOST_SEARCHED = 600_000
"""The search for the longest length gives up at this many count vectors."""


def extension(model: Exchangeable, length: Length, sense: str) -> Verdict:
    """Whether the model extends to this length."""
    demands, outline = _demands(model, sense)
    verdict = _extension(model, demands, length, sense)
    if not verdict or outline is None or verdict.certificate is None:
        return verdict
    # So far each listed vertex extends. It remains to show that those are all.
    certificate = verdict.certificate
    with giving_up_on(Undecided, LimitError):
        extended = [*map(Certificate, certificate.claim["claims"], certificate.evidence["each"])]
        certificate = conjunction([*extended, certify_extension(model, length, outline, extended)])
    return replace(verdict, certificate=certificate)


def longest_length(model: Exchangeable, sense: str) -> Length:
    """A model that extends to a length extends to every shorter one, and one that extends to all
    finite lengths extends to infinity."""
    demands, _ = _demands(model, sense)

    def extends(length: Length) -> bool:
        return bool(_extension(model, demands, length, sense))

    with giving_up_on(Undecided, LimitError):  # a finite length may still fail
        if extends(math.inf):
            return math.inf
    low = int(model.length)
    high = low + 1
    while extends(high):
        low, high = high, 2 * high
        if model.space.counts(high).size > MOST_SEARCHED:
            raise Undecided(f"the model extends to length {low}, and the search stops there")
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if extends(middle) else (low, middle)
    return low


def _demands(model: Exchangeable, sense: str) -> tuple[list[Sequence[Bound]], Outline | None]:
    """Lists of bounds, each of which some longer mass function must meet.

    If there is one for each vertex of the count distribution, its outline comes with them.
    """
    if sense not in SENSES:
        raise unknown("sense", sense, SENSES)
    if is_infinite(model.length):
        raise InputError("the model is already of infinite length")
    model.require_no_loss()
    if sense == DOMINATED:
        stated = model.definition().fields.get("assessments")
        assessments = model.count_distribution().assessments if stated is None else stated
        return [model.domain.bounds(assessments)], None
    counts, outline = model.space.counts(int(model.length)), outline_of(model)
    precise = (precise_assessments(counts, vertex) for vertex in outline.vertices)
    return [*map(model.domain.bounds, precise)], outline


def _extension(
    model: Exchangeable, demands: Sequence[Sequence[Bound]], length: Length, sense: str
) -> Verdict:
    own = int(model.length)
    if not is_infinite(length) and natural_number(length, "the length") < own:
        raise InputError(f"the length is already {spell(own)}: take a marginal")
    relation = "dominated by" if sense == DOMINATED else "the marginal of"
    longer_one = [f" {relation} an exchangeable model of ", length_in_words(length)]
    proofs, doubt = [], None
    for bounds in progress(demands, "vertices", len(demands)):
        longer = engine_for(model.space, length, bounds)
        try:
            verdict = longer.avoids_sure_loss()
        except OutOfTime:
            raise
        except Undecided as error:
            doubt = error
            continue
        if not verdict:
            gains = (model.domain.draws.lifted(b.pair().gamble, own) for b in bounds)
            bets = [-stake * gain for stake, gain in zip(verdict.witness, gains)]
            gamble = sum(bets[1:], bets[0])
            reason = [
                ["The model is not", longer_one],
                ": each of those gives a positive expectation to ",
                [gamble.formula(), ", on the counts of the first ", model.length],
                [", whose lower prevision here is ", model.lower(gamble), "."],
            ]
            certificate = verdict.certificate and verdict.certificate.about(extended=model.length)
            return Verdict(False, reason, certificate, gamble)
        proofs.append(verdict)
    if doubt:
        raise doubt
    certificates = [proof.certificate for proof in proofs if proof.certificate]
    certificate = conjunction(certificates) if len(certificates) == len(proofs) else None
    members = [proof.witness for proof in proofs]
    return Verdict(True, ["The model is", longer_one, "."], certificate, members)
