"""The errors that users meet."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import islice
from typing import TYPE_CHECKING

from polyhedra.errors import ExactError, InputError, LimitError, OutOfTime, Undecided, shorten
from polyhedra.numbers import excerpt

if TYPE_CHECKING:
    from exact.core.certificates import Certificate

__all__ = [
    "ExactError",
    "InputError",
    "LimitError",
    "LossError",
    "NotationError",
    "OutOfTime",
    "Undecided",
    "unknown",
]


class NotationError(InputError, TypeError):
    """Python would read this notation otherwise than a probabilist does.

    >>> from exact import P, Space
    >>> 0 <= P(Space(["a", "b"]).event("a")) <= 1
    Traceback (most recent call last):
    exact.core.errors.NotationError: ... write P(a).between(low, high)
    """


class LossError(ExactError):
    """The model incurs loss, so the query has no answer. `certificate` proves the loss.

    >>> from exact import LowerPrevision, P, Space
    >>> heads, tails = Space(["heads", "tails"]).singletons()
    >>> LowerPrevision(heads.space, [P(heads) >= "3/5", P(tails) >= "3/5"]).lower(heads)
    Traceback (most recent call last):
    exact.core.errors.LossError: The model incurs sure loss: ...
    """

    def __init__(self, message: str, certificate: Certificate | None = None) -> None:
        super().__init__(message)
        self.certificate = certificate

    def at(self, place: object) -> LossError:
        """The same error, with the place of the model before its message."""
        return LossError(f"{place}: {self}", self.certificate)


def unknown(kind: str, name: object, known: Iterable[object]) -> InputError:
    """The error for a name that does not exist, with the nearest one that does.

    >>> print(unknown("outcome", "Wn", ["win", "loss"]))
    unknown outcome 'Wn'; did you mean 'win'?
    >>> print(unknown("rule", "x", ["natural", "regular"]))
    unknown rule 'x'; expected one of 'natural', 'regular'
    """
    from difflib import get_close_matches

    candidates = {_spelling(other): other for other in islice(known, 100_000)}
    message = f"unknown {kind} {excerpt(name)}"
    if nearest := get_close_matches(_spelling(name), candidates, n=1):
        return InputError(f"{message}; did you mean {excerpt(candidates[nearest[0]])}?")
    listed = ", ".join(excerpt(other) for other in islice(candidates.values(), 12))
    more = ", …" if len(candidates) > 12 else ""
    return InputError(f"{message}; expected one of {listed}{more}" if listed else message)


def _spelling(name: object) -> str:
    return (shorten(name) if isinstance(name, str) else excerpt(name)).casefold()
