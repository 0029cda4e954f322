"""Errors that say where in a file they arose."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, time

from polyhedra.errors import InputError, shorten
from polyhedra.numbers import excerpt


class UnroundedError(InputError):
    """Numbers that rounding may mend. Whoever reads the whole file finds out, and says how."""


@contextmanager
def located(place: object) -> Iterator[None]:
    """Put a place, such as a file or a key, before the message of any `InputError`."""
    try:
        yield
    except InputError as error:
        raise error.at(place) from None


def expected(what: str, data: object) -> InputError:
    """The error for a value of the wrong type."""
    if isinstance(data, str):
        return InputError(f"expected {what}, but got {shorten(repr(data))}")
    if isinstance(data, date | time):
        return InputError(f"expected {what}, but got a date or time")
    kinds = {dict: "a table", list: "a list", bool: "true or false", int: "a number"}
    return InputError(f"expected {what}, but got {kinds.get(type(data)) or excerpt(data)}")
