"""Certificates about what exchangeable models say of their first few draws.

Each compares marginals with an outline of the shorter model's count distribution. The stakes and
members that show a marginal to be that outline come from certificates of bounds.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from exact.core.certificates import Certificate
from exact.core.errors import Undecided
from exact.core.gambles import Gamble
from exact.exchangeability.draws import Length, is_infinite
from exact.previsions.lists import Outline
from polyhedra.progress import progress

if TYPE_CHECKING:
    from exact.exchangeability.models import Exchangeable

MODEL_KEYS = "outcomes", "length", "assessments", "priors"


def outline_of(model: Exchangeable) -> Outline:
    """The count distribution of a model of finite length."""
    credal = model.count_distribution()
    return Outline.of(credal.space, credal.items, credal.vertices())


def certify_consistency(short: Exchangeable, long: Exchangeable, outline: Outline) -> Certificate:
    """That both models have this outline of the first as their marginal."""
    claim = {"kind": "time consistent", **_stated(short), "draws": short.length}
    claim["longer"] = _stated(long)
    evidence = outline.evidence()
    evidence["each"] = [
        {"inside": _inside(model, outline), "reached": _reached(model, outline)}
        for model in (short, long)
    ]
    return Certificate(claim, evidence)


def certify_extension(
    model: Exchangeable, length: Length, outline: Outline, extended: Sequence[Certificate]
) -> Certificate:
    """That the model extends, given that each vertex of its outline does without sure loss."""
    written = "infinite" if is_infinite(length) else length
    claim = {"kind": "extendable", **_stated(model), "draws": model.length, "to": written}
    evidence = outline.evidence()
    evidence |= {"inside": _inside(model, outline), "reached": [*map(_member, extended)]}
    return Certificate(claim, evidence)


def _stated(model: Exchangeable) -> dict[str, object]:
    """The model that certificates about this one speak of: itself, or one with more variables."""
    claim = model.certify_lower(model.space.constant(0)).claim
    if "observed" in claim:
        raise Undecided("the marginal of an updated model has no certificate")
    return {key: claim[key] for key in MODEL_KEYS if key in claim}


def _inside(model: Exchangeable, outline: Outline) -> list[object]:
    proofs = _bounds(model, outline.gains)
    return [_either(proof.evidence, "forcing", "stakes") for proof in proofs]


def _reached(model: Exchangeable, outline: Outline) -> list[object]:
    return [*map(_member, _bounds(model, map(outline.exposing, outline.vertices)))]


def _bounds(model: Exchangeable, gambles: Iterable[Gamble]) -> Iterator[Certificate]:
    for gamble in progress(gambles, "Certifying"):
        proof = model.certify_lower(gamble)
        if proof.value is None:
            raise Undecided("a bound is certified only within a bracket")
        yield proof


def _member(proof: Certificate) -> object:
    return _either(proof.evidence, "mixture", "mass")


def _either(evidence: Mapping[str, object], infinite: str, finite: str) -> object:
    return evidence[infinite if infinite in evidence else finite]
