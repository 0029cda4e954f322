"""Strict reading of JSON: whatever is missing, repeated, inexact or left unread is rejected.

Data that has not been read has the type `object`, so it cannot be used before a function of this
module, or of `arithmetic`, has said what it is.
"""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence, Sized
from itertools import pairwise
from typing import NoReturn, TypeVar

from .limits import MAX_DIGITS, RUN, Rejected, require, spend

MOST_SHOWN = 12
LONGEST_SHOWN, END_SHOWN = 200, 40
NUMBER = re.compile(r"(-?[0-9]+)(?:/([1-9][0-9]*))?")
PLAIN_TEXT = re.compile(r"[-\w/]+")

T = TypeVar("T")


class Record(dict[str, object]):
    """A JSON object that remembers which keys were read, so that none goes unchecked."""

    def __init__(self, items: Sequence[tuple[str, object]]) -> None:
        super().__init__(items)
        require(len(self) == len(items), "a key appears twice")
        self.unread = set(self)

    def __getitem__(self, key: str) -> object:
        if key not in self:
            raise Rejected(f"the key {show(key)} is missing")
        self.unread.discard(key)
        return super().__getitem__(key)

    def get(self, key: str, default: object = None) -> object:
        """The value of an optional key, which then counts as read."""
        return self[key] if key in self else default  # noqa: SIM401


def parse(text: str | bytes) -> object:
    """JSON data, with a `Record` for each object and no floats."""
    return json.loads(
        text,
        object_pairs_hook=Record,
        parse_int=integer,
        parse_float=_refuse_inexact,
        parse_constant=_refuse_inexact,
    )


def _refuse_inexact(text: str) -> NoReturn:
    raise Rejected(f"{show(text)} is not an exact number")


def record(data: object) -> Record:
    """A JSON object."""
    if not isinstance(data, Record):
        raise Rejected(f"expected an object, not {show(data)}")
    return data


def sequence(data: object, length: int | None = None) -> list[object]:
    """A JSON list, of this length if one is given."""
    if type(data) is not list or length not in (None, len(data)):
        wanted = "a list" if length is None else f"a list of length {length}"
        raise Rejected(f"expected {wanted}, not {show(data)}")
    return data


def records(data: object, length: int | None = None) -> list[Record]:
    """A JSON list of objects."""
    return [record(item) for item in sequence(data, length)]


def pairs_in(data: object) -> list[list[object]]:
    """A JSON list of lists of two."""
    return [sequence(item, 2) for item in sequence(data)]


def count(data: object, low: int, high: int) -> int:
    """A length or position, which JSON holds as an integer."""
    if type(data) is not int or not low <= data <= high:
        raise Rejected(f"the count or position {show(data)} is out of range")
    return data


def place_in(items: Sized, data: object) -> int:
    """A position among these items."""
    return count(data, 0, len(items) - 1)


def item_of(items: Sequence[T], data: object) -> T:
    """The item that a position refers to."""
    return items[place_in(items, data)]


def one_of(data: object, what: str, *words: str) -> str:
    """One of these words; `what` says what they are, for the complaint."""
    if data not in words:
        raise Rejected(f"unknown {what} {show(data)}")
    return str(data)


def names(data: object, what: str) -> list[str]:
    """A list of distinct texts that is not empty, such as the outcomes."""
    items = sequence(data)
    texts = [item for item in items if type(item) is str]
    require(
        bool(items) and len(texts) == len(items), f"the {what} are not a non-empty list of texts"
    )
    if len(set(texts)) < len(texts):
        repeated = next(x for x, y in pairwise(sorted(texts)) if x == y)
        raise Rejected(f"{show(repeated)} appears twice among the {what}")
    return texts


def integer(digits: str) -> int:
    """Convert by halves, as Python refuses long strings of digits."""
    if len(digits) <= 600:
        return int(digits)
    require(len(digits) <= MAX_DIGITS, f"a number has more than {MAX_DIGITS:,} digits")
    half = len(digits) // 2
    spend((half // 150) ** 2)
    magnitude: int = abs(integer(digits[:-half])) * 10**half + integer(digits[-half:])
    return -magnitude if digits[0] == "-" else magnitude


def ratio(data: object) -> tuple[int, int]:
    """The numerator and the positive denominator of a rational, held as text: p or p/q."""
    parts = NUMBER.fullmatch(data) if type(data) is str else None
    if parts is None:
        raise Rejected(f'expected a number as text, such as "2/5", not {show(data)}')
    return integer(parts[1]), integer(parts[2]) if parts[2] else 1


def whole(data: object) -> int:
    """An integer that is held as text."""
    top, bottom = ratio(data)
    require(bottom == 1, "expected a whole number")
    return top


def records_in(data: Iterable[object]) -> Iterator[Record]:
    """Every object, however deep. Booleans are rejected, since Python takes them for 0 and 1."""
    pending = [data]
    while pending:
        parts = pending.pop()
        if isinstance(parts, Record):
            yield parts
            parts = parts.values()
        types = set(map(type, parts))
        if not types <= {str, int}:
            require(bool not in types, "true and false have no place in a certificate")
            pending += [part for part in parts if isinstance(part, (list, Record))]


def require_all_read(data: Iterable[object]) -> None:
    """A key that no rule has read could pass for a part of the claim."""
    for part in records_in(data):
        if part.unread:
            raise Rejected(f"unknown key {show(min(part.unread))}")


def listing(items: Sequence[T], words: Callable[[T], str], separator: str = ", ") -> str:
    """The words for each item, or for the first few if the check abridges."""
    if not RUN.abridges or len(items) <= MOST_SHOWN:
        return separator.join(map(words, items))
    return separator.join([*map(words, items[:MOST_SHOWN]), f"and {len(items) - MOST_SHOWN} more"])


def show(data: object) -> str:
    """JSON data for a person, with nothing that could pose as our own words."""
    match data:
        case str() if RUN.abridges and len(data) > LONGEST_SHOWN:
            return f"{show(data[:END_SHOWN])}...{show(data[-END_SHOWN:])}"
        case str():
            return data if PLAIN_TEXT.fullmatch(data) else repr(data)
        case [int() as width, str() as value]:
            return f"{show(value)} [{show(width)} times]"
        case list():
            return f"({listing(data, show)})"
        case dict():
            return "{...}"
        case int() if data.bit_length() > 600:
            return f"[a number of {data.bit_length()} bits]"
    return json.dumps(data)
