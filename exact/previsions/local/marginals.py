"""The marginal of a model that computes locally, whose credal set is found by asking for bounds."""

from __future__ import annotations

from exact.core.gambles import Event
from exact.models import Mapped
from exact.previsions.credal_sets import CredalSet
from exact.previsions.images import probed


class LocalMarginal(Mapped):
    """Its credal set is the hull of the members that attain its bounds."""

    def credal_set_given(self, event: Event) -> CredalSet:
        self.space.require_listable()
        given = None if event.is_certain() else event
        return CredalSet.from_vertices(self.space, probed(self.space, self.engine, given))
