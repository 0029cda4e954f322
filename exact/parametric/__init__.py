"""Bounds and payoffs that are affine in a parameter, and answers as formulas in it.

Only the parameter itself is loaded at once: the rest needs FLINT and SymPy.
"""

from typing import TYPE_CHECKING

from polyhedra.lazy import lazy_names

if TYPE_CHECKING:
    from exact.parametric.decisions import where_optimal
    from exact.parametric.models import ParametricPrevision
    from exact.parametric.parameters import Parameter

    __all__ = ["Parameter", "ParametricPrevision", "where_optimal"]
else:
    __all__, __getattr__, __dir__ = lazy_names(
        __name__,
        {
            ".decisions": "where_optimal",
            ".models": "ParametricPrevision",
            ".parameters": "Parameter",
        },
    )
