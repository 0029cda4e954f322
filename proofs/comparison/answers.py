"""What a model would claim in the place of a given claim.

A model does not always appear in its certificates as it does in its file: a standard model is
written as bounds, and a conditioned one as its source and a condition. So the model is asked to
certify a bound on the zero gamble, under the claim's condition. The claim is about that model if it
states the same model, condition, rule and observations as this answer does.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from functools import cached_property

from exact.core.certificates import Certificate, encode
from exact.core.errors import ExactError, LossError
from exact.core.spaces import Space
from polyhedra.errors import giving_up_on
from proofs.comparison.meaning import Data, as_vector, model_in, single_claims
from proofs.comparison.order import in_order_of

ABOUT_CREDAL_SETS = ("included", "not included", "vertices", "facets")
ABOUT_DESIRABILITY = ("desirable", "not desirable")


def claims_of(certificate: Certificate | None) -> list[Data]:
    """The single claims of a certificate, as JSON holds them."""
    return [] if certificate is None else list(single_claims(encode(certificate.claim)))


def _answered(certify: Callable[[], Certificate | None]) -> list[Data]:
    """The claims of an answer, or of the loss that prevents it; none if it has no certificate."""
    with giving_up_on(ExactError):
        try:
            return claims_of(certify())
        except LossError as loss:
            return claims_of(loss.certificate)
    return []


class Answers:
    """A file may hold any kind of model, and each is asked only what it offers."""

    def __init__(self, model: object) -> None:
        self.model = model
        self._conditional: dict[Hashable, list[Data]] = {}

    def in_place_of(self, claim: Data) -> Iterator[Data]:
        """The model's own claims, one of which a claim about it must match."""
        if claim["kind"] in ABOUT_DESIRABILITY and "sense" not in claim and self._senses:
            yield from self._senses
            return
        if "given" in claim and self.is_on_outcomes:
            yield from self._under_condition_of(claim)
        yield from self.unconditional
        if claim["kind"] in ABOUT_CREDAL_SETS:
            yield from self._of_credal_set

    @cached_property
    def unconditional(self) -> list[Data]:
        """The claims by which it certifies the lower prevision of zero."""
        return self._bound_on_zero()

    @cached_property
    def is_on_outcomes(self) -> bool:
        """Whether the conditions in its certificates are events of its own space."""
        first = self.unconditional[0] if self.unconditional else {}
        if "outcomes" not in first or "length" in first:
            return False
        return bool(first["outcomes"] == encode(self._space))

    @property
    def _space(self) -> Space | None:
        return getattr(self.model, "space", None)

    def _bound_on_zero(self, *condition: object) -> list[Data]:
        certify, space = getattr(self.model, "certify_lower", None), self._space
        if certify is None or space is None:
            return []
        return _answered(lambda: certify(space.constant(0), *condition))

    def _under_condition_of(self, claim: Data) -> list[Data]:
        outcomes, space = self.unconditional[0]["outcomes"], self._space
        if "given on" in claim or space is None:
            return []
        own = {"outcomes": model_in(claim).get("outcomes"), "given": claim["given"]}
        stated = in_order_of(own, outcomes)
        given, rule = as_vector(stated["given"], "given"), claim.get("rule", "natural")
        if given is None or stated["outcomes"] != outcomes:
            return []
        key = given.key(), rule
        if key not in self._conditional:
            event = space.event(space.gamble(given.numerators))
            self._conditional[key] = self._bound_on_zero(event, rule)
        return self._conditional[key]

    @cached_property
    def _of_credal_set(self) -> list[Data]:
        credal_set = None
        with giving_up_on(ExactError):
            credal_set = getattr(self.model, "credal_set", lambda: None)()
        return Answers(credal_set).unconditional

    @cached_property
    def _senses(self) -> list[Data]:
        """A model that judges desirability by its bounds is not the model of its assessments."""
        contains, space = getattr(self.model, "contains", None), self._space
        if contains is None or space is None or not hasattr(self.model, "is_almost_desirable"):
            return []
        claims = _answered(lambda: contains(space.constant(0)).certificate)
        return [claim for claim in claims if "sense" in claim]
