"""The lemmas of a paper, from one file."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from types import EllipsisType
from typing import TYPE_CHECKING, NamedTuple

from exact.core.batches import in_order
from exact.core.certificates import Certificate
from exact.core.display import Block, Displayable, Heading, Paragraph, Table, counted, joined
from exact.core.errors import InputError, unknown
from exact.documents.disk import FileName, file_name
from exact.documents.errors import located
from exact.documents.toml import from_toml
from polyhedra.progress import with_bar
from polyhedra.text import decoded, read_bytes
from proofs.claims.prover import prove
from proofs.claims.reading import read
from proofs.claims.results import Result

if TYPE_CHECKING:
    from concurrent.futures import Executor

MAX_BYTES = 10_000_000
KEYS = "name", "claim", "assuming", "using", "models", "expect"
VERDICTS = "proved", "refuted"


class Entry(NamedTuple):
    """One claim of a file, and the verdict that its author expects."""

    name: str
    claim: str
    assuming: tuple[str, ...]
    using: tuple[str, ...]
    models: str
    expect: str


@dataclass(frozen=True, repr=False)
class Lemmas(Displayable):
    """The results for a file of claims. It is true if each ended as expected.

    >>> from proofs import prove_file
    >>> lemmas = prove_file("examples/claims/lemmas.toml")
    >>> bool(lemmas), lemmas["not 2-monotone"].status, lemmas.surprises
    (True, 'refuted', ())
    """

    entries: tuple[Entry, ...]
    results: tuple[Result, ...]

    def __getitem__(self, name: str) -> Result:
        named = {entry.name: result for entry, result in self._pairs()}
        if name not in named:
            raise unknown("claim", name, named)
        return named[name]

    def __bool__(self) -> bool:
        return not self.surprises and not self.undecided

    @property
    def surprises(self) -> tuple[str, ...]:
        """The names of the claims that got the verdict opposite to the expected one."""
        decided = (pair for pair in self._pairs() if pair[1].status in VERDICTS)
        return tuple(entry.name for entry, result in decided if result.status != entry.expect)

    @property
    def undecided(self) -> tuple[str, ...]:
        """The names of the claims without a verdict."""
        return tuple(entry.name for entry, x in self._pairs() if x.status not in VERDICTS)

    @property
    def certificates(self) -> list[Certificate]:
        """Those of the decided claims, in the order of the file."""
        return [result.certificate for result in self.results if result.certificate]

    def as_data(self) -> dict[str, object]:
        """The results as `proofs prove --file --json` prints them."""
        claims = [{"name": x.name, "expect": x.expect} | y.summary() for x, y in self._pairs()]
        return {"as_expected": bool(self), "claims": claims}

    def describe(self) -> Iterable[Block]:
        """A line for each claim, and in full those that did not end as expected."""
        rows = [[x.name, x.models, _verdict(x, result)] for x, result in self._pairs()]
        yield Table(["claim", "models", "result"], rows)
        for entry, result in self._pairs():
            if result.status != entry.expect:
                yield Heading(entry.name)
                yield from result.describe()
        counts = {
            "as expected": len(rows) - len(self.surprises) - len(self.undecided),
            "the other way": len(self.surprises),
            "undecided": len(self.undecided),
        }
        parts = ([count, " ", words] for words, count in counts.items() if count)
        yield Paragraph([counted(len(rows), "claim"), ": ", joined(parts), "."])

    def _pairs(self) -> Iterator[tuple[Entry, Result]]:
        return zip(self.entries, self.results)


def _verdict(entry: Entry, result: Result) -> str:
    words = "proved vacuously" if result.is_vacuous else result.status
    if result.status == entry.expect:
        return words if entry.expect == "proved" else f"{words}, as expected"
    return f"{words}, but expected to be {entry.expect}"


def prove_file(
    path: FileName,
    *,
    seconds: float | EllipsisType | None = ...,
    executor: Executor | None = None,
) -> Lemmas:
    """Prove or refute each of the `[[claims]]` of a TOML file; docs/claims.md has its keys.

    Each claim has `seconds` of its own. An `executor` shares out the claims.

    >>> prove_file("examples/claims/lemmas.toml")["Markov"].status
    'proved'
    """
    name = file_name(path)
    with located(name):
        entries = _entries(from_toml(decoded(read_bytes(name, MAX_BYTES))))
        results = in_order(partial(_settled, seconds), entries, executor)
        return Lemmas(entries, tuple(with_bar(results, "claims", len(entries))))


def _settled(seconds: float | EllipsisType | None, entry: Entry) -> Result:
    with located(entry.name):
        claim = entry.claim, entry.assuming, entry.models
        result = prove(*claim, using=entry.using, seconds=seconds)
    result.summary()  # so that the worker does what the report will ask for
    return result


def _entries(document: Mapping[str, object]) -> tuple[Entry, ...]:
    """All the claims are read before any is tried, so that a slip shows at once."""
    for key in document.keys() - {"claims", "models"}:
        raise unknown("key", key, ["claims", "models"])
    tables = document.get("claims")
    if not tables or not isinstance(tables, list) or not all(isinstance(x, dict) for x in tables):
        raise InputError("expected one or more claims, each after a line [[claims]]")
    defaults = {"models": _text(document.get("models", "coherent"), "models"), "expect": "proved"}
    entries = tuple(
        _entry({"name": f"claim {number}"} | defaults | table)
        for number, table in enumerate(tables, start=1)
    )
    name, times = Counter(entry.name for entry in entries).most_common(1)[0]
    if times > 1:
        raise InputError(f"{times} claims have the name {name!r}")
    return entries


def _entry(table: Mapping[str, object]) -> Entry:
    name = str(table["name"]) if type(table["name"]) is int else _text(table["name"], "name")
    with located(name):
        for key in table.keys() - KEYS:
            raise unknown("key", key, KEYS)
        if "claim" not in table:
            raise InputError("the key 'claim' is missing")
        claim, models, expect = (_text(table[key], key) for key in ("claim", "models", "expect"))
        if expect not in VERDICTS:
            raise unknown("verdict", expect, VERDICTS)
        assuming, using = (_texts(table.get(key, []), key) for key in ("assuming", "using"))
        read(claim, assuming, using, models)
    return Entry(name, claim, assuming, using, models, expect)


def _text(value: object, key: str) -> str:
    if not isinstance(value, str):
        raise InputError(f"the value of {key!r} is one text in quotes")
    return value


def _texts(value: object, key: str) -> tuple[str, ...]:
    items = value if isinstance(value, list) else [value]
    if not all(isinstance(item, str) for item in items):
        raise InputError(f"the value of {key!r} is a list of statements, each in quotes")
    return tuple(map(str, items))
