"""The engine for assessments about an infinite sequence."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple, cast

from exact.core.assessments import LOWER, Assessment, Bound, staked, tightest
from exact.core.certificates import Certificate, Verdict, conjunction
from exact.core.display import Inline, abridged, enumerated, joined, plain
from exact.core.errors import LossError, OutOfTime, Undecided
from exact.core.inputs import WIDTH
from exact.core.spaces import Space
from exact.exchangeability.represented import Piece, Represented
from exact.models import NATURAL, REGULAR, Query, Real
from exact.polynomials.algebraic import Algebraic
from exact.polynomials.moments.mixtures import Loss, Mixtures
from exact.polynomials.moments.problems import (
    ASSESSMENT_LIMITS,
    Mixture,
    integral,
    require_tractable,
)
from exact.polynomials.moments.ratios import LeastRatio, rational_points, stated
from exact.polynomials.polynomial import Polynomial
from exact.polynomials.searches import limited_search
from exact.previsions.coherence import COHERENT, Correction
from polyhedra.numbers import over_one_denominator, rational

NO_CERTIFICATE = " This has no certificate, as the witnesses that were found are irrational."


class Implied(NamedTuple):
    """A price that the model implies for a bound, and whether it is the natural extension."""

    price: Real
    is_exact: bool

    def rational(self) -> Fraction | None:
        """The price, if it is exact and rational."""
        return self.price if self.is_exact and isinstance(self.price, Fraction) else None


class Moments(Represented):
    """The bounds, as constraints on the moments of a mixture of independent draws."""

    def __init__(self, space: Space, bounds: Sequence[Bound]) -> None:
        super().__init__(space)
        self.items = bounds
        self.gains = [self.polynomial(bound.pair().gamble) for bound in bounds]
        for gain in self.gains:  # loss is decided on a grid with a point for each coefficient
            require_tractable(space.size, gain.degree, ASSESSMENT_LIMITS)

    @cached_property
    def mixtures(self) -> Mixtures:
        """The measures on the chances that meet the bounds."""
        return Mixtures(self.space, self.gains)

    @property
    def pieces(self) -> Sequence[Piece]:
        return [Piece(self.mixtures, lambda polynomial: polynomial)]

    def statement(self) -> dict[str, object]:
        return self.draws.statement(math.inf, self.items)

    def avoids_sure_loss(self) -> Verdict:
        """Whether some mixture of independent draws meets every assessment. The witness is one,
        as pairs of a weight and chances, or else the stakes that lose for sure.

        >>> import math
        >>> from exact import Exchangeable, P
        >>> coin = Space(["H", "T"])
        >>> unequal = (coin**2).event([("H", "T")])
        >>> Exchangeable(coin, math.inf, [P(unequal) >= "1/4"]).avoids_sure_loss()
        The model avoids sure loss: the mixture of 1 on (1/2, 1/2) meets every assessment.
        """
        found = self.mixtures.member
        if not isinstance(found, Loss):
            return self._consistent("avoids sure loss", found)
        whole, scale = over_one_denominator(found.stakes)
        largest = Fraction(max(whole), scale)
        stakes, amount = [x / largest for x in found.stakes], found.amount / largest
        bets = staked(zip(stakes, self.items))
        reason = [
            ["The model incurs sure loss: staking ", bets, " has an expected loss"],
            [" of at least ", amount, " whatever the chances."],
        ]
        evidence = {"price": amount, "stakes": stakes, "subdivision": found.subdivision.steps()}
        return Verdict(
            False, reason, self.certificate("infinite sure loss", evidence), tuple(stakes)
        )

    def avoids_partial_loss(self) -> Verdict:
        if isinstance(self.mixtures.member, Loss):
            return self.avoids_sure_loss()
        return self._consistent("avoids partial loss", self._inner_member)

    def is_coherent(self) -> Verdict:
        """Whether the model avoids loss and every bound is attained. The witness lists a
        `Correction` for each that is loose: the implied price, or one on the way to it."""
        consistent = self.avoids_partial_loss()
        if not consistent:
            return consistent
        bounds = list(tightest(self.items).values())
        implied = {bound: self._implied(bound) for bound in bounds}
        loose = [Correction(b, x.price) for b, x in implied.items() if x.price != b.price]
        certificate = consistent.concluding(COHERENT).certificate  # enough if there is no bound
        note = "" if certificate else NO_CERTIFICATE
        try:
            asked = [correction.bound for correction in loose] or bounds
            if proofs := [self._placing(bound, implied[bound].price) for bound in asked]:
                certificate, note = conjunction(proofs), ""
        except OutOfTime:
            certificate, note = None, " This has no certificate, as the time ran out."
        except Undecided:
            certificate, note = None, NO_CERTIFICATE

        def shown(correction: Correction) -> list[Inline]:
            bound, price = correction
            words = " tightens to " if implied[bound].is_exact else " tightens at least to "
            return [bound.formula(), words, price]

        changes = enumerated(list(map(shown, loose)), list, "; ")
        reason = ["The model is not coherent: ", changes, "."]
        return Verdict(not loose, [reason if loose else COHERENT, note], certificate, tuple(loose))

    def corrected(self, assessments: Iterable[Assessment]) -> Iterator[Assessment]:
        """The assessments that the bounds came from, each at its implied price.

        A loose bound adds nothing, so it is left out if that price is not known to be rational.
        """
        self.require_no_loss()

        def tightened(assessment: Assessment) -> Assessment:
            prices = (self._implied(bound).rational() for bound in assessment.bounds())
            sides = assessment.lower, assessment.upper
            lower, upper = (None if x is None else next(prices) for x in sides)
            return Assessment(assessment.gamble, assessment.given, lower, upper, assessment.name)

        return (x for x in map(tightened, assessments) if (x.lower, x.upper) != (None, None))

    def require_no_loss(self) -> None:
        if isinstance(self.mixtures.member, Loss):
            verdict = self.avoids_sure_loss()
            raise LossError(plain(verdict.reason), verdict.certificate)
        _ = self._inner_member

    @cached_property
    def _conditions(self) -> list[Polynomial]:
        events = dict.fromkeys(bound.given for bound in self.items if bound.given is not None)
        return [self.polynomial(event) for event in events]

    @cached_property
    def _inner_member(self) -> Mixture:
        """A member under which the condition of every assessment may happen, which rules out
        partial loss."""
        member = cast(Mixture, self.mixtures.member)
        members = [member]
        for condition in (x for x in self._conditions if not integral(x, member)):
            question = LeastRatio(
                self.mixtures, -condition, self.mixtures.one, rational_points(member)
            )
            with limited_search():
                found = question.sign()
            if found.high == 0:
                raise Undecided(
                    "the condition of an assessment has upper probability zero, and at infinite"
                    " length it is open whether such a model avoids partial loss"
                )
            members.append(found.mixture)
        return [(weight / len(members), point) for x in members for weight, point in x]

    def _consistent(self, kind: str, mixture: Mixture) -> Verdict:
        witness = [
            (Algebraic.of(weight).exact(), tuple(Algebraic.of(x).exact() for x in point))
            for weight, point in mixture
        ]

        def shown(part: tuple[Real, Sequence[Real]]) -> Inline:
            return [part[0], " on (", joined(part[1]), ")"]

        parts = joined(abridged(witness, shown))
        reason = [f"The model {kind}: the mixture of ", parts, " meets every assessment."]
        if not rational_points(mixture):
            return Verdict(True, [reason, NO_CERTIFICATE], None, witness)
        certificate = self.certificate(f"infinite {kind}", {"mixture": stated(mixture)})
        return Verdict(True, reason, certificate, witness)

    def _implied(self, bound: Bound) -> Implied:
        """The natural extension of a bound, or at least a tighter price that it implies.

        It lies between the price and the regular extension, which is more often found.
        """
        regular = self._extended(bound, REGULAR)
        is_settled = bound.given is None or regular.price == bound.price
        return regular if is_settled else self._extended(bound, NATURAL)

    def _extended(self, bound: Bound, rule: str) -> Implied:
        query, found = Query(bound.sign, bound.gamble, bound.given, rule), None
        try:
            low, high = self.bracket(query, rational(WIDTH))
            near, far = (low, high) if bound.sign == LOWER else (high, low)
            if bound.sign * far <= bound.sign * bound.price:
                return Implied(bound.price, True)
            if bound.sign * near > bound.sign * bound.price:
                found = Implied(near, near == far)
                if self.space.size > 2:  # the exact price may take long, and settles nothing more
                    return found
            return Implied(self.value(query), True)
        except Undecided as error:
            if found and not isinstance(error, OutOfTime):
                return found
            message = f"for {plain(bound.formula())}, {error}"
            raise type(error)(message, error.bracket) from None

    def _placing(self, bound: Bound, price: Real) -> Certificate:
        """A certificate that a bound is attained, or that its natural extension lies beyond it."""
        query = Query(bound.sign, bound.gamble, bound.given)
        if price == bound.price:
            return self.witnessed(query._replace(rule=REGULAR), None)
        width = rational(WIDTH)
        while True:
            proof = self.witnessed(query, width)
            if not proof.claim["between"][0] <= bound.price <= proof.claim["between"][1]:
                return proof
            width *= width

    def require_vacuous(self, null: Mixture) -> None:
        if not all(integral(condition, null) for condition in self._conditions):
            raise Undecided(
                "what is given has lower probability zero, and at infinite length it is open what"
                " the conditional assessments then imply by the natural rule; try the regular one"
            )

    def consistency(self) -> dict[str, object]:
        return {"consistency": stated(self._inner_member)} if self._conditions else {}
