"""What `prove` returns."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from time import monotonic
from typing import TYPE_CHECKING, TypeVar

from exact.core.certificates import Certificate
from exact.core.display import (
    Block,
    Displayable,
    Inline,
    Paragraph,
    most_shown,
)
from exact.core.immutable import Immutable
from polyhedra.numbers import spell
from polyhedra.time_limits import time_limit
from proofs.claims import sharpening
from proofs.claims.case import Refutation
from proofs.claims.certificates import Theorem, certify_proof, certify_world
from proofs.claims.claim import Claim
from proofs.claims.hints import Hint
from proofs.claims.nodes import Node
from proofs.claims.notation import quantified, source
from proofs.claims.worlds import World

if TYPE_CHECKING:
    from proofs.claims.counterexamples import Counterexample
    from proofs.claims.nonlinear.irrational import IrrationalCounterexample

T = TypeVar("T")

MAX_UNSHRUNK = 8
"""Checking a capacity takes time exponential in its outcomes, so a larger one is shrunk first."""


class Result(Immutable, Displayable):
    """The answer about a claim. It prints as a proof or a counterexample, and is true if proved.

    `status` is "proved", "refuted" or "undecided". The first two have a `certificate`.

    >>> from proofs import prove
    >>> hypotheses = ["lower(A) >= 2/3", "lower(B) >= 2/3", "A <= C"]
    >>> result = prove("lower(A and B) >= 1/4", assuming=hypotheses)
    >>> result.status, result.best_constant, result.unneeded
    ('proved', Fraction(1, 3), ('A <= C',))
    """

    status: str

    def __init__(self, claim: Claim, moment: float) -> None:
        self._claim, self._seconds_left = claim, moment - monotonic()

    @property
    def claim(self) -> str:
        """The claim with its hypotheses and the kinds of its names, as it was understood."""
        return quantified(self._claim)

    @property
    def models(self) -> str:
        """The class of models."""
        return self._claim.models.name

    @property
    def certificate(self) -> Certificate | None:
        """The evidence for `proofs check`, unless the claim is undecided."""
        return None

    @property
    def counterexample(self) -> Counterexample | IrrationalCounterexample | None:
        """A small model in which a refuted claim fails."""
        return None

    @property
    def unneeded(self) -> tuple[str, ...]:
        """Hypotheses without all of which the claim is still proved."""
        return ()

    @property
    def is_vacuous(self) -> bool:
        """Whether the claim was shown to hold only because no model meets its hypotheses."""
        return False

    @property
    def open_case(self) -> tuple[str, ...]:
        """For an undecided claim, what holds in a case that was neither excluded nor realised."""
        return ()

    @property
    def would_help(self) -> tuple[str, ...]:
        """For an undecided claim, further hypotheses with which it is proved, if any were found."""
        return ()

    @property
    def best_constant(self) -> Fraction | None:
        """The sharpest number in the conclusion, if that is one inequality and it is found."""
        return self._best_bound.constant if self._best_bound else None

    def summary(self) -> dict[str, object]:
        """The verdict as JSON data. A counterexample is in the form that certificates have."""
        data: dict[str, object] = {
            "status": self.status,
            "claim": self.claim,
            "models": self.models,
        }
        if self.status == "proved":
            return data | {"vacuous": self.is_vacuous}
        if self.certificate:
            return data | {"counterexample": self.certificate.as_data()["evidence"]}
        return data | {"open_case": [*self.open_case], "would_help": [*self.would_help]}

    def as_data(self) -> dict[str, object]:
        """What `proofs prove --json` prints: the summary, and how the claim can be sharpened."""
        best = None if self.best_constant is None else spell(self.best_constant)
        return self.summary() | {"unneeded": [*self.unneeded], "best_constant": best}

    def __bool__(self) -> bool:
        return self.status == "proved"

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and self._claim == other._claim

    def __hash__(self) -> int:
        return hash(self._claim)

    def __getstate__(self) -> dict[str, object]:
        """What was worked out later travels too, since it took time and may depend on it."""
        return {name: value for name, value in vars(self).items() if name != "counterexample"}

    def __repr__(self) -> str:
        from exact.core.decimals import Decimals
        from exact.core.rendering import TEXT
        from proofs.claims.printing.propositions import verdict_line

        first = verdict_line(self._claim, self.status, self.is_vacuous)
        return TEXT.document([first, *map(Decimals().block, self._after_claim())])

    def describe(self) -> Iterable[Block]:
        from proofs.claims.printing.propositions import proposition

        yield from proposition(self._claim, self.status, self.is_vacuous)
        yield from self._after_claim()

    def _after_claim(self) -> Iterator[Block]:
        from proofs.claims.printing.propositions import sharpness

        yield from self._details()
        yield from sharpness(self._claim, self._best_bound, self._attaining)

    def _details(self) -> Iterator[Block]:
        raise NotImplementedError

    def _in_time(self, task: Callable[..., T], *arguments: object) -> T:
        """At most four things are worked out later, and they share the time that was left."""
        with time_limit(max(self._seconds_left / 4, 0)):
            return task(self._claim, *arguments)

    @cached_property
    def _best_bound(self) -> sharpening.BestBound | None:
        if self.status == "undecided":
            return None
        return self._in_time(sharpening.best_bound)

    @cached_property
    def _attaining(self) -> World | None:
        """A model in which a proved bound, or the best one, holds with equality."""
        return None


class Proved(Result):
    """The checker has accepted the proof. It took this `effort`, and so may related claims."""

    status = "proved"

    def __init__(
        self, claim: Claim, moment: float, theorem: Theorem, hints: Sequence[Hint], effort: int
    ) -> None:
        super().__init__(claim, moment)
        self._theorem, self._hints, self._effort = theorem, hints, effort
        self._certificate = certify_proof(theorem, [x.theorem for x in hints if x.theorem])

    @property
    def certificate(self) -> Certificate:
        return self._certificate

    @cached_property
    def unneeded(self) -> tuple[str, ...]:
        return tuple(map(source, self._unneeded))

    @cached_property
    def _unneeded(self) -> list[Node]:
        return self._in_time(sharpening.unneeded, self._effort)

    @cached_property
    def is_vacuous(self) -> bool:
        return self._in_time(sharpening.is_vacuous, self._effort)

    @cached_property
    def _attaining(self) -> World | None:
        from proofs.claims.printing.attaining import attaining

        return None if self.is_vacuous else self._in_time(attaining, self._best_bound, self._effort)

    def _details(self) -> Iterator[Block]:
        from proofs.claims.printing import propositions

        yield from propositions.provisos_in_words(self._claim)
        blocks, most = self._proof, most_shown()
        yield from blocks[:most]
        if most and len(blocks) > most:
            yield Paragraph("The proof goes on, and to_markdown() or to_latex() gives all of it.")
        if not self.is_vacuous and self._unneeded:
            yield propositions.spared(self._unneeded)

    @cached_property
    def _proof(self) -> list[Block]:
        from proofs.claims.printing.explanation import proof_in_words

        return proof_in_words(self._theorem, self._hints, self._effort)

    def __getstate__(self) -> dict[str, object]:
        """A proof travels as its words and its certificate: FLINT's polynomials cannot."""
        state = super().__getstate__() | {"_proof": self._proof}
        return {name: x for name, x in state.items() if name not in ("_theorem", "_hints")}


class Refuted(Result):
    """The first counterexample settles the claim. A small one is made when it is asked for."""

    status = "refuted"

    def __init__(self, claim: Claim, moment: float, refutation: Refutation) -> None:
        super().__init__(claim, moment)
        world = refutation.world
        stated = world._replace(values={x.name: world.values[x.name] for x in claim.names})
        self._refutation = refutation._replace(world=stated)
        is_large = world.mobius and world.size > MAX_UNSHRUNK
        certify_world(claim, self._world if is_large else stated)

    @cached_property
    def certificate(self) -> Certificate:
        return certify_world(self._claim, self._world)

    @cached_property
    def counterexample(self) -> Counterexample:
        from proofs.claims.counterexamples import Counterexample

        return Counterexample(self._claim, self._world)

    @cached_property
    def _world(self) -> World:
        from proofs.claims.shrinking import smallest

        return self._in_time(smallest, self._refutation)

    def _details(self) -> Iterator[Block]:
        yield from self.counterexample.describe()


class RefutedIrrationally(Result):
    """Only a counterexample in algebraic numbers was found. There may be none in fractions."""

    status = "refuted"

    def __init__(self, claim: Claim, moment: float, example: IrrationalCounterexample) -> None:
        super().__init__(claim, moment)
        self._example = example

    @property
    def certificate(self) -> Certificate:
        return self._example.certificate

    @property
    def counterexample(self) -> IrrationalCounterexample:
        return self._example

    def _details(self) -> Iterator[Block]:
        yield from self._example.describe()


class Unsettled(Result):
    """Neither a proof nor a counterexample, with an `account` of what was tried."""

    status = "undecided"

    def __init__(
        self,
        claim: Claim,
        moment: float,
        account: Inline,
        open_case: Sequence[Node],
        would_help: Sequence[Node],
        hints: Sequence[Hint],
    ) -> None:
        super().__init__(claim, moment)
        self._account, self._failures = account, [x for x in hints if not x.theorem]
        self._open_case, self._would_help = open_case, would_help

    @property
    def open_case(self) -> tuple[str, ...]:
        return tuple(map(source, self._open_case))

    @property
    def would_help(self) -> tuple[str, ...]:
        return tuple(map(source, self._would_help))

    def _details(self) -> Iterator[Block]:
        from proofs.claims.printing import propositions

        yield Paragraph(self._account)
        yield from propositions.failures(self._failures)
        yield from propositions.advice(self._open_case, self._would_help)
