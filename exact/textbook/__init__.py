"""Pages for teaching: worked solutions, figures and exercise sheets."""

from typing import TYPE_CHECKING

from polyhedra.lazy import lazy_names

if TYPE_CHECKING:
    from exact.textbook.figures import Figure, plot
    from exact.textbook.search import find_example
    from exact.textbook.sheets import Sheet, exercises
    from exact.textbook.solutions import Solution, explain

    __all__ = ["Figure", "Sheet", "Solution", "exercises", "explain", "find_example", "plot"]
else:
    __all__, __getattr__, __dir__ = lazy_names(
        __name__,
        {
            ".figures": "Figure plot",
            ".search": "find_example",
            ".sheets": "Sheet exercises",
            ".solutions": "Solution explain",
        },
    )
