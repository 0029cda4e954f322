"""The errors that all three packages share."""


class ExactError(Exception):
    """The base of every error that is raised on purpose."""


class InputError(ExactError, ValueError):
    """The input is malformed or ambiguous; the message names the cause."""


class LimitError(InputError):
    """The input is past a stated limit."""


def shorten(text: str, length: int = 60) -> str:
    """Cut the middle out of a long text, so that a message stays readable.

    >>> shorten("0123456789", 7)
    '012…789'
    """
    half = length // 2
    return text if len(text) <= length else f"{text[:half]}…{text[-half:]}"
