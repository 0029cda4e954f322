"""Bounds and payoffs that are polynomials in parameters, and answers as formulas in them.

`parameters` and `assessments` are the notation, and `models` the model. Its `engine` puts a query
as a problem (`witnesses`), which `linear` solves by projection if it can, and `derivations` by
cutting the box into `cells` otherwise. `regions` and `decisions` say where something holds.
`expressions` and `displays` print the `formulas`.

Only the notation is loaded at once: the rest needs FLINT and SymPy.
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
