"""Spaces, gambles, events and assessments as the values of a file: the inverse of `values`."""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Mapping
from contextlib import suppress
from fractions import Fraction
from functools import cached_property
from itertools import count
from numbers import Integral, Rational
from unicodedata import normalize

from exact.core.assessments import Assessment
from exact.core.cylinders import Cylinder
from exact.core.errors import InputError
from exact.core.gambles import Event, Gamble
from exact.core.products import CountSpace, ProductSpace
from exact.core.spaces import Space
from exact.core.vectors import Vector
from exact.language import Labels, Scope
from exact.language.writing import spelt_out, written
from polyhedra.numbers import excerpt, spell

MOST_TERMS = 6
"""A gamble with more non-zero values is defined under a name, and not written out."""


class Writer:
    """Turns the parts of a model into the values of a file, and collects the names they need.

    `reserved` are the keys that cannot be names. `write_part` gives the keys, all but the space,
    of a model that stands in a table inside the file.
    """

    def __init__(
        self,
        space: Space,
        reserved: Collection[str],
        write_part: Callable[[object], Mapping[str, object]],
    ) -> None:
        self.space = space
        self.reserved = reserved
        self.write_part = write_part
        self.events: dict[str, object] = {}
        self.gambles: dict[str, object] = {}
        self.names: dict[Gamble, str] = {}
        self._numbers = count(1)

    @cached_property
    def scope(self) -> Scope:
        """The names so far, as a reader will have them."""
        return Scope(self.space)

    def space_keys(self) -> dict[str, object]:
        """The key `outcomes`, `variables` or `propositions`."""
        space = self.space
        if isinstance(space, ProductSpace) and space.has_many_propositions():
            return {"propositions": list(space.names)}
        is_table = isinstance(space, ProductSpace) and space.variables.keys().isdisjoint(
            self.reserved
        )
        return {"variables" if is_table else "outcomes": space_data(self.scope.labels)}

    def name_keys(self) -> dict[str, object]:
        """The keys `events` and `gambles`, if any name was defined."""
        tables = {"events": self.events, "gambles": self.gambles}
        return {key: table for key, table in tables.items() if table}

    def assessment(self, assessment: Assessment) -> object:
        """A statement, in a table with its name if it has one."""
        term = self.term(assessment.gamble, assessment.given)
        lower, upper = (x if x is None else spell(x) for x in (assessment.lower, assessment.upper))
        if lower is None or upper is None:
            text = f"{term} <= {upper}" if lower is None else f"{term} >= {lower}"
        else:
            text = f"{term} == {lower}" if lower == upper else f"{lower} <= {term} <= {upper}"
        return {"name": assessment.name, "statement": text} if assessment.name else text

    def term(self, gamble: Gamble, given: Gamble | None = None) -> str:
        """`P(…)` or `E(…)`."""
        condition = "" if given is None else f" | {self.expression(given)}"
        return f"{'P' if gamble.is_indicator() else 'E'}({self.expression(gamble)}{condition})"

    def expression(self, gamble: Gamble) -> str:
        """A short gamble or event written out, and any other by a name that the file defines."""
        name = gamble.name if gamble.name.isidentifier() else ""
        if gamble.is_cylinder and name in self.scope.variables:
            name = ""  # a proposition is written out, as its name is taken by its variable
        if not name and gamble not in self.names and not self.scope.odd_labels.phrases:
            if gamble.is_cylinder:
                return written(spelt_out(gamble))
            shown = self.space.event(gamble) if gamble.is_indicator() else gamble
            if 0 < shown.support_size() <= MOST_TERMS:
                return written(spelt_out(shown))
            if shown.is_indicator() and self.space.size - shown.support_size() == 1:
                return f"not {written(spelt_out(self.space.event(1 - shown)))}"
        while gamble not in self.names:
            with suppress(InputError):
                self.define(name, self.space.event(gamble) if gamble.is_indicator() else gamble)
            name = f"{'A' if gamble.is_indicator() else 'f'}{next(self._numbers)}"
        return self.names[gamble]

    def define(self, name: str, gamble: Gamble) -> None:
        """Put an event or gamble in the file under this name."""
        if not name or name in self.reserved:
            raise InputError(f"a file cannot give an event or gamble the name {name!r}")
        self.scope.define(name, gamble)
        self.names.setdefault(gamble, self.space.quoted(name))
        if isinstance(gamble, Event):
            self.events[name] = self.outcomes(gamble)
        else:
            self.gambles[name] = self.values(gamble)

    def values(self, vector: Vector) -> object:
        """A list of all the values, or a table of the few that are not zero."""
        if isinstance(vector, Cylinder):
            return written(spelt_out(vector))
        if 4 * vector.support_size() < self.space.size:
            return {self.label(outcome): value for outcome, value in vector.nonzero_items()}
        return list(vector.numerators if vector.denominator == 1 else vector)

    def outcomes(self, event: Vector) -> object:
        """The list of an event's outcomes."""
        if isinstance(event, Cylinder):
            return written(spelt_out(event))
        return [self.label(outcome) for outcome, _ in event.nonzero_items()]

    def label(self, outcome: Hashable) -> str:
        """An outcome as the key of a table."""
        return normalize("NFC", self.space.label(outcome))


def space_data(labels: Labels) -> object:
    """What `read_space` reads, for the space of these labels."""
    space = labels.space
    if isinstance(space, ProductSpace):
        return {name: space_data(Labels(values)) for name, values in space.variables.items()}
    if isinstance(space, CountSpace):
        return {"categories": space_data(Labels(space.categories)), "draws": space.length}
    # Making the positions refuses outcomes that are written alike.
    return [_outcome(outcome) for outcome, _ in zip(space, labels.positions)]


def _outcome(outcome: object) -> object:
    if isinstance(outcome, str | bool):
        return outcome
    if isinstance(outcome, tuple):
        return [_outcome(part) for part in outcome]
    if isinstance(outcome, Integral) and abs(int(outcome)) < 2**63:
        return int(outcome)
    if isinstance(outcome, Rational):
        return {"number": Fraction(int(outcome.numerator), int(outcome.denominator))}
    raise InputError(
        f"the outcome {excerpt(outcome)} cannot be saved:"
        " a file holds names, whole numbers, fractions and tuples of those"
    )
