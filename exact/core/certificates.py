"""Certificates and verdicts, as data."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cache
from itertools import groupby
from typing import Any, TypeAlias, TypeVar, cast

from exact.core.assessments import Bound, Pair, expectation_formula
from exact.core.display import Block, Displayable, Inline, Items, Paragraph, abridged, joined
from exact.core.errors import LimitError, Undecided
from exact.core.gambles import Gamble
from exact.core.spaces import Space
from exact.core.vectors import Vector, widths
from polyhedra.errors import giving_up_on
from polyhedra.linear import SparseVector
from polyhedra.numbers import spell

Json: TypeAlias = Any
"""What `json.loads` returns."""

Part: TypeAlias = Any
"""A part of a claim or of evidence, or a witness. Its type depends on the kind of claim."""

T = TypeVar("T")

FORMAT = "exact-certificate/1"
SHORTEST_RUN = 8
"""A vector is written in full, except for runs of at least this many equal numbers."""


@dataclass(frozen=True, repr=False)
class Certificate(Displayable):
    """A claim, stated in probability, with evidence that `proofs check` verifies.

    Both are mappings of spaces, gambles, numbers and the like; docs/certificate-format.md
    has the keys.

    >>> from exact import LowerPrevision, P, Space
    >>> heads, tails = Space(["heads", "tails"]).singletons()
    >>> certificate = LowerPrevision(heads.space, [P(heads) >= "2/5"]).certify_upper(tails)
    >>> certificate.value, certificate.as_data()["evidence"]
    (Fraction(3, 5), {'stakes': ['1'], 'mass': ['2/5', '3/5']})
    """

    claim: Mapping[str, Part]
    evidence: Mapping[str, Part]
    captions: Sequence[Inline] = field(default=(), compare=False)
    """For worked solutions only: what the parts of a conjunction, or the options, are called."""
    origin: Mapping[str, Part] = field(default_factory=dict, compare=False, kw_only=True)
    """Likewise: the user's own `model`, `gamble`, `given`, `rule` or `assessments`, where the claim
    states them in another form; the length that was to be `extended`; or the `conclusion` that
    leads from the claim to what was asked. A conjunction has that of `each` part."""

    def about(self, **origin: object) -> Certificate:
        """The same certificate, with more of its `origin`."""
        return replace(self, origin={**self.origin, **origin})

    @property
    def value(self) -> Part:
        """The bound that is claimed, or None if the claim is a verdict."""
        return self.claim.get("value")

    def as_data(self) -> dict[str, Json]:
        """The certificate as JSON holds it."""
        return {"format": FORMAT, "claim": encode(self.claim), "evidence": encode(self.evidence)}

    def to_json(self) -> str:
        """The text of a certificate file."""
        return to_json(self)

    def describe(self) -> Iterable[Block]:
        claim = self.claim
        title: list[Inline] = ["Certificate: ", claim["kind"]]
        if isinstance(claim.get("gamble"), Gamble):
            title += [" ", expectation_formula(claim["gamble"], claim.get("given"))]
        if isinstance(self.value, Fraction):
            title += [" = ", self.value]
        yield Paragraph(title)
        yield Items([[key, ": ", _summary(part)] for key, part in self.evidence.items()])


class Postponed(Certificate):
    """A certificate that costs more than its answer, and so is made when first read or called.

    Work in progress may not pickle, so one that leaves its process arrives as what it made.
    """

    def __init__(self, make: Callable[[], Certificate]) -> None:
        self._make = cache(make)

    def __call__(self) -> Certificate:
        return self._make()

    def about(self, **origin: object) -> Certificate:
        return self().about(**origin)

    def __getattr__(self, name: str) -> Part:
        if name not in ("claim", "evidence", "origin"):
            raise AttributeError(name)
        return getattr(self(), name)

    def __eq__(self, other: object) -> bool:
        return self() == other

    def __reduce__(self) -> tuple[object, ...]:
        return copy, (self(),)


@dataclass(frozen=True, repr=False, eq=False)
class Verdict(Displayable):
    """The answer to a yes-or-no question: true or false in `if`, and printed with its reason.

    `witness` is the object that settles the question, such as a mass function or losing stakes.

    >>> from exact import LowerPrevision, P, Space
    >>> heads, tails = Space(["heads", "tails"]).singletons()
    >>> verdict = LowerPrevision(heads.space, [P(heads) == "2/5"]).avoids_sure_loss()
    >>> bool(verdict), verdict.witness
    (True, (2/5, 3/5))
    """

    holds: bool
    reason: Inline
    certificate: Certificate | None = None
    witness: Part = None

    def concluding(self, conclusion: str) -> Verdict:
        """The same verdict. If it holds, its worked solution ends with this sentence."""
        if not self.holds or self.certificate is None:
            return self
        return replace(self, certificate=self.certificate.about(conclusion=conclusion))

    def __bool__(self) -> bool:
        return self.holds

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Verdict):
            return vars(self) == vars(other)
        return self.holds == other if isinstance(other, bool) else NotImplemented

    def __hash__(self) -> int:
        return hash(self.holds)

    def describe(self) -> Iterable[Block]:
        yield Paragraph(self.reason)


def if_any(certify: Callable[[], T]) -> T | None:
    """The result of certifying, or None for a bound that is known without a certificate."""
    with giving_up_on(Undecided):  # as when the bound is only a limit of the model's members
        return certify()
    return None


def conjunction(
    certificates: Iterable[Certificate], captions: Iterable[Inline] = ()
) -> Certificate:
    """One certificate for the claims of all these."""
    parts = list(certificates)
    claim = {"kind": "all", "claims": [part.claim for part in parts]}
    evidence = {"each": [part.evidence for part in parts]}
    origin = {"each": [part.origin for part in parts]}
    return Certificate(claim, evidence, tuple(captions), origin=origin)


def to_json(certificates: Certificate | Sequence[Certificate]) -> str:
    """The text of a certificate file, which holds one certificate or a list."""
    import json

    if isinstance(certificates, Certificate):
        data = certificates.as_data()
        try:
            return json.dumps(data)
        except ValueError:  # counts are JSON integers, and Python writes only so many digits
            raise LimitError("this certificate has too many outcomes to write as JSON") from None
    return "[\n" + ",\n".join(map(to_json, certificates)) + "\n]"


def encode(item: object) -> Json:
    """Part of a certificate as JSON data. Fractions become text; ints are counts and positions."""
    match item:
        case Fraction():
            return spell(item)
        case Vector(is_unscaled=True):
            return _encode_runs((len(list(run)), value) for value, run in groupby(item))
        case Vector():
            ends, levels = item.runs()
            scale = item.denominator
            values = levels if scale == 1 else (Fraction(level, scale) for level in levels)
            return _encode_runs(zip(widths(ends), values))
        case SparseVector():
            return _encode_runs((len(list(run)), stake) for stake, run in groupby(item))
        case Space():
            return _distinct_labels(item)
        case Bound() | Pair():
            return encode(item.as_data())
        case Mapping():
            return {key: encode(part) for key, part in item.items()}
        case str() | int():
            return item
        case _:
            return [encode(part) for part in cast("Iterable[object]", item)]


def _distinct_labels(space: Space) -> list[str]:
    """The outcomes as text. If two look alike, as 1 and "1" do, all are written as in Python."""
    labels = [space.label(outcome) for outcome in space.outcomes]
    return labels if len(set(labels)) == len(labels) else list(map(repr, space.outcomes))


def _encode_runs(runs: Iterable[tuple[int, Fraction | int]]) -> list[Json]:
    entries: list[Json] = []
    for width, value in runs:
        entries += [[width, spell(value)]] if width >= SHORTEST_RUN else [spell(value)] * width
    return entries


def _summary(part: object) -> Inline:
    if hasattr(part, "formula"):
        return cast(Inline, part.formula())
    if isinstance(part, str | int | Fraction):
        return part
    if isinstance(part, Mapping):
        return ["(", joined([key, ": ", _summary(value)] for key, value in part.items()), ")"]
    return ["(", joined(abridged(cast("Iterable[object]", part), _summary)), ")"]
