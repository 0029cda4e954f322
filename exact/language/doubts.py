"""Statements that parse, but whose author may well have meant something else."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable
from unicodedata import normalize

from exact.core.errors import InputError, unknown
from exact.language import tree
from exact.language.errors import StatementError
from exact.language.writing import written
from polyhedra.errors import shorten

_SIGN = re.compile(r"\w[-+−–<>]")
_PHRASE = re.compile(r"^not | (?:or|and) ")
_WORD = re.compile(r"""([-+−–<>\w]+)|"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|“[^”]*”""")
_ELSEWHERE = {
    "X[1-9][0-9]*|count|theta": "an exchangeable model needs a key such as length = 10",
    "lower|upper": "a lower bound is written P(a) >= 1/2, and an upper one P(a) <= 1/2",
}


class Doubts:
    """The outcomes that read as expressions unless they are quoted, such as `a-b` or `not sure`."""

    def __init__(self, labels: Collection[str]) -> None:
        odd = [label for label in labels if not label.isidentifier()]
        self.signed = set(filter(_SIGN.search, odd))
        # Of two outcomes, the one that is called `not a` is the event `not a`.
        self.phrases = set(filter(_PHRASE.search, odd)) if len(labels) > 2 else set()

    def require_quotes(self, text: str, root: tree.Node) -> None:
        for word in _WORD.finditer(normalize("NFC", text)) if self.signed else ():
            if (bare := (word[1] or "").lstrip("-+−–")) in self.signed:
                raise _needs_quotes(bare, word.start())
        for node in root.walk() if self.phrases else ():
            if isinstance(node, tree.Not | tree.And | tree.Or) and written(node) in self.phrases:
                names = (x for x in node.walk() if isinstance(x, tree.Name))
                if not any(name.quoted for name in names):
                    raise _needs_quotes(written(node), node.place)


def require_no_exponent(letter: str, root: tree.Node) -> None:
    """Where `e` is a name, `2e-1` may mean twice `e`, less one."""
    for node in root.walk():
        if isinstance(node, tree.Number) and re.search(f"{letter}[-+−]", node.text):
            problem = f"{letter!r} is a name here: write this number in decimals, or put in a `*`"
            raise StatementError(problem, node.place)


def unknown_name(kind: str, name: str, known: Iterable[str]) -> InputError:
    """The error for an unknown name, which may belong to another kind of statement."""
    error = unknown(kind, name, known)
    for pattern, advice in _ELSEWHERE.items():
        if re.fullmatch(pattern, name) and not str(error).endswith("?"):
            return InputError(f"unknown {kind} {shorten(name)!r}: {advice}")
    return error


def _needs_quotes(label: str, place: int) -> StatementError:
    return StatementError(f"the outcome {shorten(label)!r} needs quotes", place)
