"""Users' names and outcomes as a page sets them, alone or in tuples and sets."""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterable
from fractions import Fraction
from functools import partial
from itertools import zip_longest
from typing import TYPE_CHECKING

from exact.core.display import Formula, Inline, Math, Typeset, abridged, joined, plain
from exact.core.symbols import math

if TYPE_CHECKING:
    from exact.core.gambles import Event
    from exact.core.spaces import Space

COMMA = Math(", ", r",\allowbreak ")
"""A comma after which a line may end."""

UNBROKEN = 32
"""A tuple or set of so few characters stays on one line."""

_GREEK = dict(
    zip(
        "αβγδεζηθκλμνξπρστφχψω",
        "alpha beta gamma delta varepsilon zeta eta theta kappa lambda mu nu xi pi rho sigma tau"
        " varphi chi psi omega".split(),
    )
)
_RELATIONS = {"==": "=", "!=": r"\neq", ">=": r"\geq", "<=": r"\leq", "<": "<", ">": ">"}
_COMPARISON = r"(\w+) ?(==|!=|>=|<=|<|>) ?(\w+)"
_ARITHMETIC = r"[-(]*\w+(/\d+)?\)*((\*| [-+*] )\(*\w+(/\d+)?\)*)+"


def name(text: str) -> Inline:
    """A letter, with any digits as its subscript, is a symbol; any other name stays text."""
    if found := re.fullmatch(r"([A-Za-z])([0-9]*)", text):
        return Math(text, f"{found[1]}_{{{found[2]}}}" if found[2] else text)
    return Math(text, rf"\{_GREEK[text]}") if text in _GREEK else text


def outcome(space: Space, value: Hashable) -> Formula:
    """An outcome; a sequence of letters is written as a word, as in HTH."""
    if not isinstance(value, tuple):
        is_number = type(value) is int or type(value) is Fraction
        return Formula([value] if is_number else name(space.label(value)))
    parts = [outcome(space, part) for part in value]
    if all(isinstance(part, str) and len(part) == 1 and part.isalpha() for part in value):
        return Formula(parts)
    return Formula(parts) if len(parts) == 1 else listed(parts)


def listed(parts: Iterable[Inline]) -> Formula:
    """A tuple."""
    return math("(@)", _with_commas(parts))


def braces(parts: Iterable[Inline]) -> Formula:
    """A set."""
    return Formula([Math("{", r"\lbrace"), _with_commas(parts), Math("}", r"\rbrace")])


def mentioned(space: Space, value: Hashable) -> Typeset:
    """An outcome within a formula, which a page sets without the quotes that one would type."""
    return Typeset(space.mention(value), partial(outcome, space, value))


def singleton(space: Space, value: Hashable) -> Formula:
    """The indicator of one outcome."""
    return math("<indicator>_{@}", braces([outcome(space, value)]))


def outcomes(subset: Event) -> Formula:
    """An event as the set of its outcomes, whatever its name."""
    space = subset.space
    if subset.is_empty():
        return math(r"\emptyset")
    return braces(abridged(subset.nonzero_items(), lambda item: outcome(space, item[0])))


def named(text: str) -> Formula:
    """A name. One that was read from a formula, such as `not A` or `2*a - b`, is set as one."""
    if re.fullmatch(r"(not )?[A-Z]( and (not )?[A-Z])*|(not )?[A-Z]( or (not )?[A-Z])+", text):
        letters = re.findall("(not )?([A-Z])", text)
        sets = (math("@<complement>" if no else "@", name(x)) for no, x in letters)
        return Formula(joined(sets, math(r" \cup " if " or " in text else r" \cap ")))
    pieces = re.split("( and | or )", text)
    comparisons = [re.fullmatch(_COMPARISON, piece) for piece in pieces[::2]]
    parts: list[Inline] = list(pieces)
    for k, found in enumerate(comparisons):
        if found is None:
            return Formula(_arithmetic(text) if re.fullmatch(_ARITHMETIC, text) else name(text))
        parts[2 * k] = math(f"@ {_RELATIONS[found[2]]} @", name(found[1]), name(found[3]))
    return Formula(parts)


def _arithmetic(text: str) -> Inline:
    if re.fullmatch(r"\([^()]*\)", text):
        text = text[1:-1]
    pieces = re.split(r"([-+*/() ]+)", text)
    signs = (Math(x, x.replace("*", r" \cdot ")) for x in pieces[1::2])
    names = (Math(x, x) if x.isdecimal() and x.isascii() else name(x) for x in pieces[::2])
    return list(zip_longest(names, signs, fillvalue=""))


def _with_commas(parts: Iterable[Inline]) -> Inline:
    parts = list(parts)
    is_short = len(parts) < UNBROKEN and len(plain(joined(parts))) <= UNBROKEN
    return joined(parts, Math(", ", ", ") if is_short else COMMA)
