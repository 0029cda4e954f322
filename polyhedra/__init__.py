"""Exact linear programs and polyhedra."""

from typing import TYPE_CHECKING

from polyhedra.lazy import lazy_names

__version__ = "0.1.0"
"""That of all three packages, which are released together."""

if TYPE_CHECKING:
    from polyhedra.errors import ExactError, InputError, LimitError, Undecided
    from polyhedra.formats import read, to_ext, to_ine
    from polyhedra.linear import Infeasible, LinearProgram, Optimal, SparseVector, Unbounded
    from polyhedra.polyhedron import Polyhedron
    from polyhedra.time_limits import time_limit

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
        "Undecided",
        "read",
        "time_limit",
        "to_ext",
        "to_ine",
    ]
else:
    __all__, __getattr__, __dir__ = lazy_names(
        __name__,
        {
            ".errors": "ExactError InputError LimitError Undecided",
            ".formats": "read to_ext to_ine",
            ".linear": "Infeasible LinearProgram Optimal SparseVector Unbounded",
            ".polyhedron": "Polyhedron",
            ".time_limits": "time_limit",
        },
    )
