"""Lean source text: numbers, comments, strings, and the needed parts of the library."""

import re
from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from gmpy2 import mpq

_DECLARED = re.compile(r"^(?:def|abbrev|theorem|inductive) (?:\w+\.)?(\w+)", re.MULTILINE)
_COMMENT = re.compile(r"/-.*?-/|--[^\n]*", re.DOTALL)
_FIXED = re.compile(r"^(?:open (?!Classical)|variable|attribute .*[^n]$)", re.MULTILINE)


class NotExported(Exception):
    """The certificate is valid, but the export does not cover it. The message says why."""


class Theorem(NamedTuple):
    """A proposition, the definitions of its data, and the tactics that prove it.

    The `family` is the namespace of the library that it rests on. Other theorems may have
    some of the same `data`.
    """

    family: str
    data: Sequence[str]
    statement: str
    proof: Sequence[str]


def position(data: object) -> int:
    """A position in evidence that the checker has accepted."""
    return int(str(data))


def numeral(x: Fraction | int) -> str:
    """As p or p/q, however long it is."""
    return str(mpq(x))


def comment(text: str) -> str:
    """Lines that Lean ignores, whatever characters the text has."""
    lines = ("".join(c if c.isprintable() else ascii(c)[1:-1] for c in x) for x in text.split("\n"))
    return "\n".join(f"-- {line}".rstrip() for line in lines)


def string(text: str) -> str:
    """A string literal."""

    def escaped(c: str) -> str:
        if c in '"\\':
            return f"\\{c}"
        return c if c.isprintable() or ord(c) > 0xFFFF else f"\\u{ord(c):04x}"

    return f'"{"".join(map(escaped, text))}"'


@cache
def library(name: str) -> str:
    """The text of one file of the library."""
    return (files(__package__) / "library" / f"{name}.lean").read_text(encoding="utf-8").strip()


def declared(text: str) -> list[str]:
    """The names that a text defines, without their namespaces."""
    return _DECLARED.findall(text)


def needed(names: Sequence[str], users: Iterable[str]) -> list[str]:
    """The paragraphs of these library files on which some texts depend, in order.

    A paragraph is needed if a text, or a later paragraph that is needed, has its name as a word.
    One that declares no name, or that changes how the rest is read, is always needed.
    """
    words = {word for text in users for word in _words(text)}
    kept = []
    for paragraph in reversed([x for name in names for x in library(name).split("\n\n")]):
        own = declared(paragraph)
        if not own or _FIXED.search(paragraph) or words.intersection(own):
            kept.append(paragraph)
            words |= _words(paragraph)
    return kept[::-1]


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", _COMMENT.sub("", text)))
