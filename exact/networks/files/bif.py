"""The Bayesian Interchange Format, as bnlearn, pgmpy and JavaBayes write it."""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterator, Mapping
from typing import NamedTuple
from unicodedata import normalize

from exact.core.errors import InputError, unknown
from exact.core.products import ProductSpace
from exact.core.spaces import Space
from exact.documents.errors import located
from exact.documents.sources import Contents, Source
from exact.networks.files.kinds import Rows, contents
from exact.networks.files.rows import row_model
from exact.networks.structure import require_few_rows, row_in_words
from polyhedra.numbers import excerpt
from polyhedra.time_limits import check_time

TOKEN = re.compile(
    r"""
    (?P<skipped> [\s,|]+ | //.* | /\*[\s\S]*?(?:\*/|\Z) )
    | " (?P<quoted> [^"]* ) "
    | (?P<mark> [][(){};] )
    | (?P<word> (?: (?!//|/\*) [^][(){};\s,|] )+ )
    """,
    re.VERBOSE,
)


class _Token(NamedTuple):
    text: str
    kind: str
    line: int


class _Table(NamedTuple):
    """A block `probability`: its rows, and the rows that are given all at once or by default."""

    parents: list[str]
    rows: list[tuple[list[str], list[str]]]
    others: dict[str, list[str]]


class _Reader:
    """The blocks of a file. Commas and bars only separate, as spaces do."""

    def __init__(self, text: str) -> None:
        self.tokens = list(_tokens("\n".join(text.splitlines())))[::-1]
        self.line = 1
        self.spaces: dict[str, Space] = {}
        self.tables: dict[str, _Table] = {}
        blocks = {"network": self._network, "variable": self._variable, "probability": self._table}
        try:
            while self.tokens:
                check_time()
                keyword = self._next().text
                if keyword not in blocks:
                    raise unknown("block", keyword, blocks)
                blocks[keyword]()
        except InputError as error:
            raise error.at(f"line {self.line}") from None

    def _network(self) -> None:
        self._until("{")
        for keyword in self._entries():
            raise unknown("entry", keyword, ["property"])

    def _variable(self) -> None:
        name = " ".join(self._until("{"))
        for keyword in self._entries():
            if keyword != "type" or self._until("[") != ["discrete"]:
                raise InputError(f"expected `type discrete` for the variable {excerpt(name)}")
            size, gap, values = self._until("]"), self._until("{"), self._until("}")
            if gap or size != [str(len(values))]:
                raise InputError(
                    f"{excerpt(name)} should have {excerpt(' '.join(size))} values, but lists"
                    f" {len(values)}; a value with a space in it needs quotes"
                )
            if name in self.spaces:
                raise InputError(f"the variable {excerpt(name)} is declared twice")
            self.spaces[name] = Space(values)

    def _table(self) -> None:
        before, family, after = self._until("("), self._until(")"), self._until("{")
        if before or after or not family:
            raise InputError("expected `probability ( variable | parents ) {`")
        name, *parents = family
        if name in self.tables:
            raise InputError(f"{excerpt(name)} has two tables")
        table = self.tables[name] = _Table(parents, [], {})
        for keyword in self._entries():
            if keyword == "(":
                table.rows.append((self._until(")"), self._until(";")))
            elif keyword not in ("table", "default"):
                raise InputError(f"expected a row, `table` or `default`, not {excerpt(keyword)}")
            elif keyword in table.others:
                raise InputError(f"{excerpt(name)} has `{keyword}` twice")
            else:
                table.others[keyword] = self._until(";")

    def _entries(self) -> Iterator[str]:
        """The first word of each entry of a block, but for properties."""
        while True:
            keyword = self._next().text
            if keyword == "}":
                return
            if keyword == "property":
                while self._next()[:2] != (";", "mark"):
                    pass
            elif keyword != ";":
                yield keyword

    def _until(self, mark: str) -> list[str]:
        """The words before a mark, which is passed too."""
        words = []
        while True:
            token = self._next()
            if token.kind != "mark":
                words.append(normalize("NFC", token.text))
            elif token.text == mark:
                return words
            else:
                raise InputError(f"expected {mark!r}, not {token.text!r}")

    def _next(self) -> _Token:
        if not self.tokens:
            raise InputError("the file ends within a block")
        self.line = self.tokens[-1].line
        return self.tokens.pop()


def read_bif(source: Source) -> Contents:
    """A precise network, with the file's names for the variables and their values."""
    reader = _Reader(source.text())
    spaces, tables = reader.spaces, reader.tables
    if not spaces:
        raise InputError("the file declares no variable")
    for name, table in tables.items():
        for mentioned in (name, *table.parents):
            if mentioned not in spaces:
                raise unknown("variable", mentioned, spaces)
    for name in spaces:
        if name not in tables:
            raise InputError(f"the variable {excerpt(name)} has no block `probability`")
    rows = {name: _rows(name, tables[name], spaces, source.digits) for name in spaces}
    return contents(spaces, {name: tables[name].parents for name in spaces}, rows)


def _tokens(text: str) -> Iterator[_Token]:
    line = 1
    for match in TOKEN.finditer(text):
        kind = str(match.lastgroup)
        if kind != "skipped":
            yield _Token(match[kind], kind, line)
        line += match[0].count("\n")


def _rows(name: str, table: _Table, spaces: Mapping[str, Space], digits: int | None) -> Rows:
    space, parents = spaces[name], ProductSpace({x: spaces[x] for x in table.parents})
    require_few_rows(name, parents.size)
    with located(f"the table of {excerpt(name)}"):
        if len(parents.names) < len(table.parents):
            raise InputError("a parent is listed twice")
        listed = _listed(table, space, parents)
    rows = {}
    for row in parents:
        check_time()
        numbers = listed.get(row, table.others.get("default"))
        if numbers is None:
            raise InputError(f"a row is missing: {row_in_words(name, parents, row)} has no masses")
        with located(row_in_words(name, parents, row)):
            if len(numbers) != space.size:
                raise InputError(f"expected {space.size} masses, but got {len(numbers)}")
            rows[row] = row_model(space, numbers, digits)
    return rows


def _listed(table: _Table, space: Space, parents: ProductSpace) -> dict[Hashable, list[str]]:
    """The masses by row. In a `table`, the variable changes slowest and the last parent fastest."""
    listed: dict[Hashable, list[str]] = {}
    if "table" in table.others:
        numbers, wanted = table.others["table"], space.size * parents.size
        if len(numbers) != wanted:
            raise InputError(f"expected {wanted:,} masses, but got {len(numbers):,}")
        listed = {row: numbers[k :: parents.size] for k, row in enumerate(parents)}
    for values, numbers in table.rows:
        row = parents.outcome(parents.index(tuple(values)))
        if row in listed:
            raise InputError(f"the row {excerpt(parents.label(row))} is given twice")
        listed[row] = numbers
    return listed
