"""The errors that all three packages share."""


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


class LimitError(InputError):
    """The input is past a stated limit.

    >>> from polyhedra.numbers import rational
    >>> rational("1e999999999")
    Traceback (most recent call last):
    polyhedra.errors.LimitError: the exponent 999999999 is past the limit of ...
    """


def shorten(text: str, length: int = 60) -> str:
    """Cut the middle out of a long text, so that a message stays readable.

    >>> shorten("0123456789", 7)
    '012…789'
    """
    half = length // 2
    return text if len(text) <= length else f"{text[:half]}…{text[-half:]}"
