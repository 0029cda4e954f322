"""TOML with exact numbers. A decimal is read as its text, never as a float."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import Any

from polyhedra.errors import InputError, LimitError, shorten
from polyhedra.numbers import spell

MAX_NESTING = 20
WIDTH = 100

_QUOTED = (
    r'''"""(?:\\.|[^\\])*?"{3,5}|\'\'\'.*?\'{3,5}|"(?:\\.|[^"\\\n])*+"?|'[^'\n]*+'?|#[^\n]*+'''
)
_LONG_INTEGER = r"(?<![\w.])(?<![eE][-+])(?P<digits>[0-9][0-9_]{600,}+)(?![\w.]|[ \t]*=)"
_KEY_PART = r"""(?:[\w-]++|"(?:\\.|[^"\\\n])*+"|'[^'\n]*+')"""
_LONG_KEY = rf"(?<![\w-])(?P<key>(?:{_KEY_PART}[ \t]*+\.[ \t]*+){{{MAX_NESTING}}})"

_ADVICE = {
    r"[0-9] ?(?:/ ?[0-9]|%)$": 'a fraction or percentage needs quotes, as in "1/3"',
    r"[−–].?$": "a typeset minus needs quotes around its number",
    r"[“”‘’].?$": 'TOML needs straight quotes, "like these"',
    r"[\xa0\u202f]$": "this is a no-break space: type an ordinary one",
    r"\r$": "lines must end in LF or CRLF",
    r"[^\x00-\x7f].?$": "a name with an accent or a symbol needs quotes",
    r"(?<![0-9])\.[0-9]$": "a decimal needs a digit before its point, as in 0.5",
    r"""^\s?["']$""": "a comma may be missing before this item",
    r"^[\s\[,=][A-Za-z]$": "a name or a statement needs quotes",
}


def from_toml(text: str) -> dict[str, Any]:
    """The keys of a TOML text.

    >>> from_toml("bet = [1, 0.10000000000000000001]")
    {'bet': [1, '0.10000000000000000001']}
    """
    # tomllib takes quadratic time on long dotted keys, and `int` refuses long integers.
    if re.search(rf"[0-9_]{{600}}|\.(?:[^.,=\n]*+\.){{{MAX_NESTING - 1}}}", text):
        text = re.sub(f"{_LONG_KEY}|{_QUOTED}|{_LONG_INTEGER}", _prepared, text, flags=re.DOTALL)
    try:
        document = tomllib.loads(text, parse_float=lambda number: number.replace("_", ""))
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"not valid TOML: {_explained(str(error), text)}") from None
    except RecursionError:
        raise _too_deep() from None
    _require_shallow(document)
    return document


def as_toml(document: Mapping[str, Any]) -> str:
    """The text of these keys, with the tables last. Fractions are written as text."""
    tables = {key: value for key, value in document.items() if isinstance(value, Mapping)}
    lines = [*_lines({key: value for key, value in document.items() if key not in tables})]
    for key, table in tables.items():
        lines += ["", f"[{_key(key)}]", *_lines(table)]
    return "\n".join(lines).lstrip() + "\n"


def _prepared(match: re.Match[str]) -> str:
    if match["key"]:
        raise _too_deep()
    return f"{match[0]}e0" if match["digits"] else match[0]


def _require_shallow(document: dict[str, Any]) -> None:
    level: list[Any] = [document]
    for _ in range(MAX_NESTING):
        parts = (x.values() if type(x) is dict else x for x in level)
        if not (level := [x for part in parts for x in part if type(x) in (list, dict)]):
            return
    raise _too_deep()


def _too_deep() -> LimitError:
    return LimitError(f"lists and tables are nested past the limit of {MAX_NESTING} levels")


def _explained(message: str, text: str) -> str:
    message = shorten(message[0].lower() + message[1:], 160)
    if place := re.search(r"line (\d+), column (\d+)\)$", message):
        line, column = text.split("\n")[int(place[1]) - 1], int(place[2])
        for end in (column, column + 1, column + 2):
            for pattern, advice in _ADVICE.items():
                if re.search(pattern, line[max(column - 2, 0) : end]):
                    return f"{message}; {advice}"
    return message


def _lines(table: Mapping[str, Any]) -> Iterator[str]:
    for key, value in table.items():
        line = f"{_key(key)} = {_value(value)}"
        is_long = len(line) > WIDTH and isinstance(value, list) and key != "outcomes"
        if is_long and not all(isinstance(x, int | Fraction) for x in value):
            yield from [f"{_key(key)} = [", *(f"    {_value(x)}," for x in value), "]"]
        else:
            yield line


def _key(key: str) -> str:
    return key if re.fullmatch(r"[A-Za-z0-9_-]{1,100}", key) else _value(key)


def _value(value: Any) -> str:
    match value:
        case bool():
            return str(value).lower()
        case int() | Fraction():
            is_plain = value.denominator == 1 and abs(value.numerator) < 2**63
            return spell(value) if is_plain else f'"{spell(value)}"'
        case str():
            if '"' in value and "'" not in value and value.isprintable():
                return f"'{value}'"
            escaped = re.sub(r'[\x00-\x1f\x7f"\\]', lambda x: f"\\u{ord(x[0]):04x}", value)
            return f'"{escaped}"'
        case Mapping():
            return "{ " + ", ".join(f"{_key(k)} = {_value(v)}" for k, v in value.items()) + " }"
        case _:
            return "[" + ", ".join(map(_value, value)) + "]"
