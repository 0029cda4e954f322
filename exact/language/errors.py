"""Errors that point at their place in a statement."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from unicodedata import normalize

from exact.language.spellings import ADVICE
from polyhedra.errors import InputError, LimitError, shorten

MAX_NESTING = 100
"""The most brackets inside one another, and the most levels of a tree; so interpreters recurse."""

SHOWN = 40
"""How many characters of a statement a message shows on each side of the place."""


class StatementError(InputError):
    """Something is wrong at the offset `place` of a statement, whose text `reading` fills in."""

    def __init__(self, problem: str, place: int = 0, text: str | None = None) -> None:
        super().__init__(problem)
        self.problem = problem
        self.place = place
        self.text = text

    @staticmethod
    def of(error: InputError, place: int) -> StatementError:
        """The same error at this place, unless it already has one."""
        if isinstance(error, StatementError):
            return error
        kind = StatementLimitError if isinstance(error, LimitError) else StatementError
        return kind(str(error), place)

    def at(self, place: object) -> InputError:
        """The statement is quoted by now, so the result has no offset of its own."""
        kind = LimitError if isinstance(self, LimitError) else InputError
        return kind(str(self)).at(place)

    def __str__(self) -> str:
        if self.text is None:
            return self.problem
        start, end = max(self.place - SHOWN, 0), self.place + SHOWN
        before, after = "…" if start > 0 else "", "…" if end < len(self.text) else ""
        shown = before + self.text[start:end] + after
        where = f"column {self.place + 1} of {shown!r}"
        if self.problem.endswith("?"):
            problem, semicolon, suggestion = self.problem.rpartition("; ")
            return f"{problem}, at {where}{semicolon}{suggestion}"
        return f"{self.problem}, at {where}"


class StatementLimitError(StatementError, LimitError):
    """A statement is past a stated limit."""


def too_deep(place: int) -> StatementError:
    """The error for nesting past the limit."""
    return StatementLimitError(f"the nesting is past the limit of {MAX_NESTING} levels", place)


def unexpected(found: str, place: int) -> StatementError:
    """The error for a symbol that cannot stand here, with what to write in its place."""
    advice = f" ({ADVICE[found]})" if found in ADVICE else ""
    return StatementError(f"unexpected {shorten(found)!r}{advice}", place)


@contextmanager
def reading(text: str) -> Iterator[None]:
    """Make each `StatementError` raised in this block quote the statement.

    >>> with reading("P(wn)"):
    ...     raise StatementError("unknown name", 2)
    Traceback (most recent call last):
    exact.language.errors.StatementError: unknown name, at column 3 of 'P(wn)'
    """
    try:
        yield
    except StatementError as error:
        if error.text is None:
            error.text = normalize("NFC", text)
        raise
