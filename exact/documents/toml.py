"""TOML with exact numbers. A decimal is read as its text, never as a float."""

from __future__ import annotations

import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from threading import Lock

import tomli

from polyhedra.errors import InputError, LimitError, shorten
from polyhedra.numbers import MAX_DIGITS, excerpt, spell

MAX_NESTING = 20
WIDTH = 100

ADVICE = {
    "/%": 'a fraction or percentage needs quotes, as in "1/3"',
    "−–": "a typeset minus needs quotes around its number",
    "“”‘’": 'TOML needs straight quotes, "like these"',
    "\xa0\u202f": "this is a no-break space: type an ordinary one",
    "\r": "lines must end in LF or CRLF",
    ".": "a decimal needs a digit before its point and after it, as in 0.5",
    "\"'": "a comma may be missing before this item",
}
"""By the character at which the parser stopped."""

_ESCAPED = re.compile(r'[\x00-\x1f\x7f"\\]')
_DIGIT_LIMIT = Lock()


def from_toml(text: str) -> dict[str, object]:
    """The keys of a TOML text.

    >>> from_toml("bet = [1, 0.10000000000000000001]")
    {'bet': [1, '0.10000000000000000001']}
    """
    try:
        return _parsed(text)
    except InputError:
        raise
    except ValueError:  # Python reads only so many digits of an integer, unless it is told to
        return _with_long_integers(text)


def as_toml(document: Mapping[str, object]) -> str:
    """The text of these keys, with the tables last. Fractions are written as text."""
    tables = {key: value for key, value in document.items() if isinstance(value, Mapping)}
    lines = [*_lines({key: value for key, value in document.items() if key not in tables})]
    for key, table in tables.items():
        lines += ["", f"[{_key(key)}]", *_lines(table)]
    return "\n".join(lines).lstrip() + "\n"


def _parsed(text: str) -> dict[str, object]:
    try:
        document = tomli.loads(text, parse_float=lambda number: number.replace("_", ""))
    except tomli.TOMLDecodeError as error:
        raise InputError(f"not valid TOML: {_explained(error)}") from None
    except RecursionError:
        raise _too_deep() from None
    _require_shallow(document)
    return document


def _with_long_integers(text: str) -> dict[str, object]:
    with _DIGIT_LIMIT:
        usual = sys.get_int_max_str_digits()
        sys.set_int_max_str_digits(MAX_DIGITS)
        try:
            return _parsed(text)
        except InputError:
            raise
        except ValueError:
            raise LimitError(f"a number is past the limit of {MAX_DIGITS:,} digits") from None
        finally:
            sys.set_int_max_str_digits(usual)


def _require_shallow(document: dict[str, object]) -> None:
    level: list[Iterable[object]] = [document]
    for _ in range(MAX_NESTING):
        parts = (x.values() if isinstance(x, dict) else x for x in level)
        level = [x for part in parts for x in part if isinstance(x, (list, dict))]
        if not level:
            return
    raise _too_deep()


def _too_deep() -> LimitError:
    return LimitError(f"lists and tables are nested past the limit of {MAX_NESTING} levels")


def _explained(error: tomli.TOMLDecodeError) -> str:
    problem = shorten(error.msg[0].lower() + error.msg[1:], 160)
    message = f"{problem} (at line {error.lineno}, column {error.colno})"
    advice = _advice(error.doc[error.pos : error.pos + 1])
    return f"{message}; {advice}" if advice else message


def _advice(character: str) -> str | None:
    if not character:
        return None
    for characters, advice in ADVICE.items():
        if character in characters:
            return advice
    if not character.isascii():
        return "a name with an accent or a symbol needs quotes"
    return "a name or a statement needs quotes" if character.isalpha() else None


def _lines(table: Mapping[str, object]) -> Iterator[str]:
    for key, value in table.items():
        line = f"{_key(key)} = {_value(value)}"
        is_long = len(line) > WIDTH and key != "outcomes"
        if is_long and isinstance(value, list) and not _are_numbers(value):
            yield from [f"{_key(key)} = [", *(f"    {_value(x)}," for x in value), "]"]
        else:
            yield line


def _are_numbers(items: list[object]) -> bool:
    return all(isinstance(x, int | Fraction) for x in items)


def _key(key: str) -> str:
    return key if re.fullmatch(r"[A-Za-z0-9_-]{1,100}", key) else _quoted(key)


def _quoted(text: str) -> str:
    if '"' in text and "'" not in text and text.isprintable():
        return f"'{text}'"
    return '"' + _ESCAPED.sub(lambda found: f"\\u{ord(found[0]):04x}", text) + '"'


def _value(value: object) -> str:
    match value:
        case str():
            return _quoted(value)
        case bool():
            return str(value).lower()
        case int() | Fraction():
            is_plain = value.denominator == 1 and abs(value.numerator) < 2**63
            return spell(value) if is_plain else f'"{spell(value)}"'
        case Mapping():
            return "{ " + ", ".join(f"{_key(k)} = {_value(v)}" for k, v in value.items()) + " }"
        case Iterable():
            return "[" + ", ".join(map(_value, value)) + "]"
    raise InputError(f"a file cannot hold {excerpt(value)}")
