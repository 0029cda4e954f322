"""Exact linear programs and polyhedra."""

from typing import TYPE_CHECKING

from polyhedra.lazy import lazy_names

if TYPE_CHECKING:
    from polyhedra.errors import ExactError, InputError, LimitError  # noqa: F401
    from polyhedra.formats import read, to_ext, to_ine  # noqa: F401
    from polyhedra.linear import *  # noqa: F403
    from polyhedra.polyhedron import Polyhedron  # noqa: F401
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
