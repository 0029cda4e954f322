"""From text to syntax tree."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache
from typing import Any
from unicodedata import normalize

from lark import Lark, Token, Transformer, UnexpectedCharacters, UnexpectedToken
from lark.lark import PostLex

from exact.language import tree
from exact.language.errors import StatementError, StatementLimitError, reading
from polyhedra.errors import InputError, shorten
from polyhedra.numbers import excerpt, rational

MAX_NESTING = 100
"""The most brackets inside one another, and the most levels of a tree; so interpreters recurse."""

_OPERATORS = {"=": "==", "≤": "<=", "⩽": "<=", "≥": ">=", "⩾": ">=", "≠": "!=", "×": "*"}
_OPERATORS |= {"−": "-", "–": "-"}
_ADVICE = {
    "|": "`|` conditions, once, as in P(a | b); a union is written with `or`",
    **dict.fromkeys("&∩∧", "write `and`"),
    **dict.fromkeys("∪∨", "write `or`"),
    **dict.fromkeys("~!¬", "write `not`"),
    **dict.fromkeys("·⋅", "write `*`"),
    **dict.fromkeys("<>", "write `<=` or `>=`"),
    "{": "a set of outcomes is written `a or b`",
    "[": "brackets are round, and an interval is written 0.1 <= P(a) <= 0.2",
    ",": "a decimal is written with a point, as in 0.25",
    ")": "no bracket is open, or something is missing before it",
    '"': "this quote is never closed",
    "'": "this quote is never closed",
}


def parse(text: str) -> tree.Node:
    """The syntax tree of a statement, query or claim.

    >>> parse("P(win | not draw)")
    Call(function='P', arguments=(Name(name='win'),), given=Not(operand=Name(name='draw')))
    >>> parse("P(win) >= >= 1")
    Traceback (most recent call last):
    exact.language.errors.StatementError: unexpected '>=', at column 11 of 'P(win) >= >= 1'
    """
    if not isinstance(text, str):
        raise InputError(f"expected a statement as text, but got {excerpt(text)}")
    with reading(text):
        if isinstance(root := _tree_or_error(text), StatementError):
            raise root
        if len(text) > MAX_NESTING:
            _require_shallow(root)
    return root


def _tree_or_error(text: str) -> tree.Node | StatementError:
    """An error raised here would have Lark's as its context, which Dask then fails to pickle."""
    try:
        root: Any = _parser().parse(normalize("NFC", text))
    except UnexpectedCharacters as error:
        return _unexpected(error.char, error.pos_in_stream or 0)
    except UnexpectedToken as error:
        return _misplaced(error, text)
    return root  # type: ignore[no-any-return]


@cache
def _parser() -> Lark:
    return Lark.open(
        "grammar.lark",
        rel_to=__file__,
        start="implication",
        parser="lalr",
        lexer="basic",
        transformer=_Builder(),
        postlex=_BracketCounter(),
    )


class _BracketCounter(PostLex):
    """Refuses deep brackets at once, without reading on."""

    def process(self, stream: Iterator[Token]) -> Iterator[Token]:
        depth = 0
        for token in stream:
            depth += (token.type == "LPAR") - (token.type == "RPAR")
            if depth > MAX_NESTING:
                raise _too_deep(token.start_pos or 0)
            yield token


class _Builder(Transformer[Token, tree.Node]):
    """One method for each rule of the grammar."""

    def number(self, parts: list[Any]) -> tree.Node:
        (token,) = parts
        try:
            return tree.Number(rational(token.value), token.value, place=token.start_pos)
        except InputError as error:
            raise StatementError.of(error, token.start_pos) from None

    def name(self, parts: list[Any]) -> tree.Node:
        (token,) = parts
        if not token.isidentifier():
            raise StatementError(f"the name {shorten(token.value)!r} needs quotes", token.start_pos)
        return tree.Name(token.value, place=token.start_pos)

    def quoted(self, parts: list[Any]) -> tree.Node:
        (token,) = parts
        return tree.Name(re.sub(r"""\\(["'\\])""", r"\1", token[1:-1]), True, place=token.start_pos)

    def arguments(self, parts: list[Any]) -> tuple[tree.Node, ...]:
        return tuple(parts)

    def call(self, parts: list[Any]) -> tree.Node:
        function, arguments, given = parts
        return tree.Call(function.value, arguments or (), given, place=function.start_pos)

    def bracketed_list(self, parts: list[Any]) -> tree.Node:
        first, rest = parts
        return tree.Tuple((first, *(rest or ())), place=first.place)

    def power(self, parts: list[Any]) -> tree.Node:
        return tree.Power(*parts, place=parts[0].place)

    def signed(self, parts: list[Any]) -> Any:
        sign, operand = parts
        return operand if sign == "+" else tree.Negative(operand, place=sign.start_pos)

    def product(self, parts: list[Any]) -> tree.Node:
        for sign, factor in zip(parts[1::2], parts[2::2]):
            if sign == "/" and isinstance(factor, tree.Number) and factor.text.endswith("%"):
                problem = "it is unclear what this `%` applies to: write decimals in its place"
                raise StatementError(problem, factor.place)
        return _chain(tree.Product, parts)

    def sum(self, parts: list[Any]) -> tree.Node:
        return _chain(tree.Sum, parts)

    def comparison(self, parts: list[Any]) -> tree.Node:
        return _chain(tree.Comparison, parts)

    def negation(self, parts: list[Any]) -> tree.Node:
        return tree.Not(parts[1], place=parts[0].start_pos)

    def conjunction(self, parts: list[Any]) -> tree.Node:
        return tree.And(tuple(parts), place=parts[0].place)

    def disjunction(self, parts: list[Any]) -> tree.Node:
        return tree.Or(tuple(parts), place=parts[0].place)

    def implication(self, parts: list[Any]) -> tree.Node:
        return tree.Implies(*parts, place=parts[0].place)


def _chain(kind: type[tree.Chain], parts: list[Any]) -> tree.Node:
    operators = tuple([_OPERATORS.get(token.value, token.value) for token in parts[1::2]])
    return kind(tuple(parts[::2]), operators, place=parts[0].place)


def _require_shallow(root: tree.Node) -> None:
    level = [root]
    for _ in range(MAX_NESTING):
        if not (level := [child for node in level for child in node.children()]):
            return
    raise _too_deep(level[0].place)


def _too_deep(place: int) -> StatementError:
    return StatementLimitError(f"the nesting is past the limit of {MAX_NESTING} levels", place)


def _misplaced(error: UnexpectedToken, text: str) -> StatementError:
    token = error.token
    if token.type == "$END":
        unclosed = text.count("(") > text.count(")")
        problem = "a bracket is never closed" if unclosed else "the statement ends too soon"
        return StatementError(problem, len(normalize("NFC", text).rstrip()))
    if token.type in ("NAME", "NUMBER", "QUOTED") and "SCALE" in error.expected:
        return StatementError(
            f"an operator is missing before {shorten(token.value)!r}"
            " (a product needs `*`, and a name that is not an identifier needs quotes)",
            token.start_pos,
        )
    return _unexpected(token.value, token.start_pos)


def _unexpected(found: str, place: int) -> StatementError:
    advice = f" ({_ADVICE[found]})" if found in _ADVICE else ""
    return StatementError(f"unexpected {shorten(found)!r}{advice}", place)
