"""Exact linear programs and polyhedra."""

from typing import TYPE_CHECKING

from polyhedra.lazy import lazy_names

if TYPE_CHECKING:
    from polyhedra.errors import ExactError, InputError, LimitError
    from polyhedra.formats import read, to_ext, to_ine
    from polyhedra.linear import Infeasible, LinearProgram, Optimal, SparseVector, Unbounded
    from polyhedra.polyhedron import Polyhedron

    __all__ = [
        "ExactError",
        "Infeasible",
        "InputError",
        "LimitError",
        "LinearProgram",
        "Optimal",
        "Polyhedron",
        "SparseVector",
        "Unbounded",
        "read",
        "to_ext",
        "to_ine",
    ]
else:
    __all__, __getattr__, __dir__ = lazy_names(
        __name__,
        {
            ".errors": "ExactError InputError LimitError",
            ".formats": "read to_ext to_ine",
            ".linear": "Infeasible LinearProgram Optimal SparseVector Unbounded",
            ".polyhedron": "Polyhedron",
        },
    )
