"""Lower previsions."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from exact.core.assessments import Assessment, assessments_in
from exact.core.spaces import Space
from exact.previsions.assessed import BoundedModel, bounds_on
from exact.previsions.conditioning import ConditionableAssessments
from exact.previsions.credal_sets import CredalSet


class LowerPrevision(BoundedModel, ConditionableAssessments):
    """Bounds on probabilities and expectations, conditional or not, and all that they imply.

    Queries are answered by natural extension (Walley, Statistical Reasoning with Imprecise
    Probabilities), and raise `LossError` if the bounds incur loss.

    >>> from exact import P
    >>> game = Space(["win", "draw", "loss"])
    >>> win, draw, loss = game.singletons()
    >>> model = LowerPrevision(game, [P(win) >= "2/5", P(loss) <= "1/4", P(draw) >= P(loss)])
    >>> model.lower(3 * win - loss), model.lower(win, given=~draw)
    (Fraction(19, 20), Fraction(8, 13))
    """

    title = "Lower prevision"

    def __init__(self, space: Space, assessments: Iterable[Assessment] = ()) -> None:
        self.space = space
        self.assessments = assessments_in(assessments)
        self.items = bounds_on(space, self.assessments)

    def natural_extension(self) -> LowerPrevision:
        """The coherent model with the same consequences: each bound at its implied price.

        >>> from exact import P
        >>> a, b = Space(["a", "b"]).singletons()
        >>> LowerPrevision(a.space, [P(a) >= "2/5", P(b).between(0, 1)]).natural_extension()
        Lower prevision on {a, b}, from
          P(a) >= 2/5
          0 <= P(b) <= 3/5
        """
        return LowerPrevision(self.space, self._corrected(self.assessments))

    def credal_set(self) -> CredalSet:
        """The mass functions that meet every assessment."""
        if not self.inference.is_unconditional:
            return super().credal_set()
        self.require_no_loss()
        return CredalSet.sharing(self)

    def _shown(self) -> Iterable[Any]:
        return self.assessments
