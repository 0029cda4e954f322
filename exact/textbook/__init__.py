"""Pages for teaching: worked solutions, figures and exercise sheets."""

from typing import TYPE_CHECKING

from polyhedra.lazy import lazy_names

if TYPE_CHECKING:
    from exact.textbook.solutions import Solution, explain

    __all__ = ["Solution", "explain"]
else:
    __all__, __getattr__, __dir__ = lazy_names(__name__, {".solutions": "Solution explain"})
