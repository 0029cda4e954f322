"""Polynomials on the simplex: Bernstein forms, algebraic numbers and exact optimisation."""

from typing import TYPE_CHECKING

from polyhedra.lazy import lazy_names

if TYPE_CHECKING:
    from exact.polynomials.algebraic import Algebraic, real_roots
    from exact.polynomials.polynomial import Polynomial

    __all__ = ["Algebraic", "Polynomial", "real_roots"]
else:
    __all__, __getattr__, __dir__ = lazy_names(
        __name__, {".algebraic": "Algebraic real_roots", ".polynomial": "Polynomial"}
    )
