"""Lower previsions."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, TypeGuard, cast

from exact.core.assessments import Assessment, AssessmentsLike, Bound
from exact.core.display import Block
from exact.core.gambles import Event
from exact.core.inputs import EventLike
from exact.core.products import ProductSpace
from exact.core.spaces import Space, SpaceLike, as_space
from exact.models import Definition, Domain, Engine, Model, OutcomeMap
from exact.models.maps import Projection
from exact.previsions.assessed import bounds_on, described, is_listed, prices
from exact.previsions.inference import Inference
from exact.previsions.linear import Linear, linear

if TYPE_CHECKING:
    from exact.previsions.credal_sets import CredalSet
    from exact.previsions.local.engine import Local

MOST_LISTED = 4_096
"""On a product space with more outcomes, a lower prevision computes locally."""
MOST_CONDITIONED = 2**18
"""With more, its regular extension does so too, and is not made a credal set."""


class LowerPrevision(Model):
    """Bounds on probabilities and expectations, conditional or not, and all that they imply.

    Queries are answered by natural extension (Walley, Statistical Reasoning with Imprecise
    Probabilities), and raise `LossError` if the bounds incur loss. On a large product space they
    are answered by local computation, which never lists the outcomes.

    >>> from exact import P, Space
    >>> game = Space(["win", "draw", "loss"])
    >>> win, draw, loss = game.singletons()
    >>> model = LowerPrevision(game, [P(win) >= "2/5", P(loss) <= "1/4", P(draw) >= P(loss)])
    >>> model.lower(3 * win - loss), model.lower(win, given=~draw)
    (Fraction(19, 20), Fraction(8, 13))
    """

    has_credal_set = True
    assessments: Sequence[Assessment]
    items: Sequence[Bound]

    def __init__(self, space: SpaceLike, assessments: AssessmentsLike = ()) -> None:
        self.space = space = as_space(space)
        self.assessments = Domain(space).assessments(assessments)
        self.items = bounds_on(space, self.assessments)

    def definition(self) -> Definition:
        return Definition("lower prevision", {"space": self.space, "assessments": self.assessments})

    def identity(self) -> Hashable:
        return "lower prevision", self.space, prices(self.items)

    @cached_property
    def engine(self) -> Engine:
        if not _is_local(self.space, self.items):
            return self.explicit
        from exact.previsions.local.engine import Local

        return Local(self.space, self.items)

    @cached_property
    def explicit(self) -> Linear:
        """An engine whose certificates speak of the assessments themselves."""
        return linear(self.space, self.items)

    @property
    def inference(self) -> Inference:
        """The solver for the assessments, which also conditions on likelihoods."""
        return self.explicit.inference

    def natural_extension(self) -> LowerPrevision:
        """The coherent model with the same consequences: each bound at its implied price.

        >>> from exact import P, Space
        >>> a, b = Space(["a", "b"]).singletons()
        >>> LowerPrevision(a.space, [P(a) >= "2/5", P(b).between(0, 1)]).natural_extension()
        Lower prevision on {a, b}, from
          P(a) >= 2/5
          0 <= P(b) <= 3/5
        """
        from exact.previsions.coherence import corrected, implied_prices

        engine = self.engine
        implied = cast("Local", engine).prices if engine.is_local else implied_prices(self.explicit)
        return LowerPrevision(self.space, corrected(implied, self.assessments))

    def credal_set_given(self, event: Event) -> CredalSet:
        from exact.previsions.credal_sets import CredalSet, usable_credal_set

        if not event.is_certain() or not self.inference.is_unconditional:
            return usable_credal_set(self.explicit, event)
        self.require_no_loss()
        return CredalSet.solved_by(self.explicit, self.assessments)

    def condition(self, event: EventLike, rule: str | None = None) -> Model:
        if self.space.size <= MOST_CONDITIONED or not self.engine.is_local:
            return super().condition(event, rule)
        rule, given = self.domain.rule(rule), self.domain.condition(event)
        self.require_no_loss()
        return self if given is None else self.conditioned(given, rule)

    def under(self, function: OutcomeMap) -> Model:
        if not isinstance(function.positions, Projection) or not self.engine.is_local:
            return super().under(function)
        from exact.previsions.local.marginals import LocalMarginal

        return LocalMarginal(self, function)

    def describe(self) -> Iterable[Block]:
        return described(["Lower prevision on ", self.space.formula()], self.assessments)


def _is_local(space: Space, bounds: Iterable[Bound]) -> TypeGuard[ProductSpace]:
    if not isinstance(space, ProductSpace) or space.size <= MOST_LISTED:
        return False
    return not any(is_listed(bound.gamble) or is_listed(bound.given) for bound in bounds)
