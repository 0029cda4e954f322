"""The file of species sampling, with the geometric family of priors on 1, 2, …"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple, NoReturn

from exact.core.display import Block, Inline, abridged_table
from exact.core.errors import InputError
from exact.core.gambles import Gamble
from exact.core.spaces import Space
from exact.documents.document import Document
from exact.documents.errors import located
from exact.documents.fields import AS_WRITTEN, GAMBLE, Field, Fields, list_of, read_fields
from exact.documents.kinds import Kind
from exact.documents.questions import Cell, FileModel, Question
from exact.documents.reports import Finding
from exact.documents.subjects import Subject
from exact.documents.values import read_list
from exact.extended import NATURALS, CountableEvent, GeometricFamily
from exact.extended.files.questions import SignedBounds, read_signed_term
from exact.extended.species import InducedFamily
from exact.language import tree
from polyhedra.numbers import rational

EVENT = Field(lambda _, data: CountableEvent.of(data), lambda _, event: list(event.outcomes))
STATES: Fields = {
    "p": Field(lambda _, data: read_list(data, "number", rational)).optional([0, 1]),
    "actual": EVENT,
    "observations": list_of(EVENT, "observation").optional(()),
}
"""The keys that settle the states, and so the space."""
COLUMNS = "time", "observed", "total", "distance_to_limit"


class SpeciesDocument(Document):
    """Its space is the outcomes that have been discovered in the end."""

    @cached_property
    def states(self) -> list[GeometricFamily]:
        """The family before the observations, and after each."""
        values = read_fields(self, STATES, self.data)
        start = GeometricFamily(values["actual"], values["p"])
        return list(accumulate(values["observations"], GeometricFamily.observe, initial=start))

    def new_space(self) -> Space:
        for key in self.data.keys() & {"outcomes", "variables"}:
            raise InputError(f"the outcomes are 1, 2, …, so the key {key!r} is not wanted")
        return self.states[-1].induced().space


class Extrema(SignedBounds):
    """Bounds over an open range of p, which need not be attained."""

    def cell(self, model: InducedFamily, side: str, rule: str) -> Cell:
        extremum = model.infimum if side == "lower" else model.supremum
        found = extremum(self.gamble, self.given)
        return Cell(found.formula(), {side: found.value, f"{side}_attained": found.attained})


class Answered(NamedTuple):
    """A query with its family. There is no certificate, so a worked solution starts from this."""

    family: InducedFamily
    query: Extrema


@dataclass(eq=False)
class Species(Subject):
    """The queries are about the family's posteriors on the discovered outcomes."""

    document: SpeciesDocument
    likelihood: Gamble | None

    @cached_property
    def posterior(self) -> InducedFamily:
        """The induced probabilities, times the likelihood."""
        ones = self.document.space.constant(1)
        with located("likelihood"):
            induced: InducedFamily = self.model.induced()
            return induced.posterior(ones if self.likelihood is None else self.likelihood)

    def build(self) -> GeometricFamily:
        return self.document.states[-1]

    def description(self) -> Iterable[Block]:
        return self.document.states[0].describe()

    def verdicts(self) -> Iterable[Finding]:
        yield Finding(list(self.posterior.describe()), {"avoids_sure_loss": True, "coherent": True})

    def question(self, text: str, node: tree.Node) -> Question:
        extrema = Extrema(text, *read_signed_term(self.document.scope, node))
        return lambda _: replace(
            extrema(self.posterior), explained=[Answered(self.posterior, extrema)]
        )

    def results(self) -> Iterable[Finding]:
        typed = self.document.data.get("observations")
        seen = [None, *typed] if isinstance(typed, list) else [None]
        rows: list[Sequence[Inline]] = []
        data = []
        for time, state in enumerate(self.document.states):
            formulas = state.expression(NATURALS), state.distance_to_limit(self.model.actual)
            rows.append([time, str(seen[time] or ""), *formulas])
            data.append(dict(zip(COLUMNS, [time, seen[time], *map(str, formulas)])))
        table = abridged_table([column.replace("_", " ") for column in COLUMNS], rows)
        yield Finding([table], {"trajectory": data})

    def history(self) -> NoReturn:
        raise InputError("there is no figure of the geometric family, whose states are formulas")


def _species(document: SpeciesDocument, likelihood: Gamble | None, **_: FileModel) -> Species:
    return Species(document, likelihood)


def _values(model: GeometricFamily) -> Mapping[str, object] | None:
    values = {"extended": "species", "p": [model.low, model.high], "actual": model.actual}
    return values if model.actual.is_finite() else None


SPECIES = Kind(
    {"extended": AS_WRITTEN, **STATES, "likelihood": GAMBLE.optional()},
    _species,
    _values,
    SpeciesDocument,
    takes_steps=False,
)
