"""The errors that all three packages share."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction


class ExactError(Exception):
    """The base of every error that is raised on purpose.

    >>> issubclass(LimitError, InputError), issubclass(InputError, ExactError)
    (True, True)
    """


class InputError(ExactError, ValueError):
    """The input is malformed or ambiguous; the message names the cause.

    >>> from polyhedra.numbers import rational
    >>> rational("1/0")
    Traceback (most recent call last):
    polyhedra.errors.InputError: '1/0' divides by zero
    """

    def at(self, place: object) -> InputError:
        """An error of the same kind, with a place such as a file or a key before its message.

        >>> LimitError("too long").at("line 3")
        LimitError('line 3: too long')
        """
        return type(self)(f"{place}: {self}")


class LimitError(InputError):
    """The input is past a stated limit.

    >>> from polyhedra.numbers import rational
    >>> rational("1e999999999")
    Traceback (most recent call last):
    polyhedra.errors.LimitError: the exponent 999999999 is past the limit of ...
    """


class Undecided(ExactError):
    """The question could not be settled. `bracket` holds the best bounds on its answer, if any.

    >>> Undecided("the bracket did not close", (Fraction(0), Fraction(1, 2))).bracket
    (Fraction(0, 1), Fraction(1, 2))
    """

    def __init__(self, message: str, bracket: tuple[Fraction, Fraction] | None = None) -> None:
        super().__init__(message)
        self.bracket = bracket


class OutOfTime(Undecided, TimeoutError):
    """A time limit was reached. More time might give an answer, so no code may answer otherwise
    on account of this error."""


@contextmanager
def giving_up_on(*kinds: type[ExactError]) -> Iterator[None]:
    """Leave the block on an error of these kinds, unless it is that the time ran out."""
    try:
        yield
    except OutOfTime:
        raise
    except kinds:
        pass


def shorten(text: str, length: int = 60) -> str:
    """Cut the middle out of a long text, so that a message stays readable.

    >>> shorten("0123456789", 7)
    '012…789'
    """
    half = length // 2
    return text if len(text) <= length else f"{text[:half]}…{text[-half:]}"
