"""Credal sets, lower previsions and sets of desirable gambles, on one reduction routine."""

from typing import TYPE_CHECKING

from polyhedra.lazy import lazy_names

if TYPE_CHECKING:
    from exact.previsions.credal_sets import CredalSet as CredalSet
    from exact.previsions.desirability import RegularGambles as RegularGambles
    from exact.previsions.desirable_gambles import DesirableGambles as DesirableGambles
    from exact.previsions.lexicographic import Lexicographic as Lexicographic
    from exact.previsions.lower_previsions import LowerPrevision as LowerPrevision
else:
    __all__, __getattr__, __dir__ = lazy_names(
        __name__,
        {
            ".credal_sets": "CredalSet",
            ".desirability": "RegularGambles",
            ".desirable_gambles": "DesirableGambles",
            ".lexicographic": "Lexicographic",
            ".lower_previsions": "LowerPrevision",
        },
    )
