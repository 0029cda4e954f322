"""The tables that tie files to theories. A module is imported only when a file or a model needs it.

A new kind of file, step, query or suffix is one line here. docs/architecture.md says how.
"""

from __future__ import annotations

from collections.abc import Mapping
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Generic, NamedTuple, TypeVar

if TYPE_CHECKING:
    from exact.documents.kinds import Kind, Step

T = TypeVar("T")


class Entry(NamedTuple, Generic[T]):
    """Where a `Kind` or a `Step` is declared, and what calls for it."""

    place: str
    keys: str
    """Any of these marks a file. With `=`, the key must have that value."""
    models: str = ""
    """What it may save, between commas: kinds of `Definition`, or classes that have none."""

    def marks(self) -> list[str]:
        """The keys that may mark a file."""
        return self.keys.partition("=")[0].split()

    def matches(self, data: Mapping[str, object]) -> bool:
        """Whether a file has one of the marks."""
        value = self.keys.partition("=")[2]
        return any(key in data and (not value or data[key] == value) for key in self.marks())

    def may_save(self, kind: str) -> bool:
        """Whether it is the place to ask about a model of this kind."""
        return kind in self.models.split(", ")

    def load(self) -> T:
        """Import it."""
        declared: T = resolve_name(f"exact.{self.place}")
        return declared


EXCHANGEABLE_MODELS = (
    "exchangeable, posterior, independent draws, dirichlet mixture, imprecise dirichlet"
)
STANDARD_MODELS = (
    "vacuous, precise, linear-vacuous, pari-mutuel, intervals, possibility, p-box, belief-function,"
    " lower-probability, strong-product"
)

KINDS: list[Entry[Kind]] = [
    Entry("chains.files:CHAIN", "transitions", "Markov chain"),
    Entry("exchangeability.files.kinds:EXCHANGEABLE", "length exchangeable", EXCHANGEABLE_MODELS),
    Entry(
        "extended.files.set_functions:SET_FUNCTION", "extended=set function", "ExtendedSetFunction"
    ),
    Entry("extended.files.species:SPECIES", "extended=species", "GeometricFamily"),
    Entry("extended.files.discoveries:PRIOR", "prior", "extended probability"),
    Entry("extended.files.discoveries:PRIORS", "priors", "extended credal set"),
    Entry("extended.files.discoveries:SIGNED_MASSES", "masses"),
    Entry("networks.files.kinds:NETWORK", "independence parents", "credal network"),
    Entry("capacities.files.standard:STANDARD", "standard", STANDARD_MODELS),
    Entry("previsions.files.kinds:VERTICES", "vertices", "hull, image"),
    Entry("previsions.files.kinds:LEXICOGRAPHIC", "lexicographic", "lexicographic"),
    Entry("previsions.files.kinds:DESIRABLE", "desirable", "desirable gambles"),
    Entry(
        "previsions.files.kinds:LOWER_PREVISION",
        "assessments",
        "lower prevision, marginal-extension",
    ),
]
"""A file is of the first kind that it matches, or else of the last."""

STEPS: list[Entry[Step]] = [
    Entry("previsions.files.steps:THEN", "then", "image, conditioned, regular gambles, credal set"),
    Entry("extended.files.discoveries:ACTUAL", "actual", "extended credal set"),
    Entry("decisions.tree_files:TREE", "tree", "strategies"),
    Entry("decisions.files:OPTIONS", "options decision", "decision"),
    Entry("parametric.files:PARAMETERS", "parameter parameters", "parametric"),
]
"""Those that a file matches are applied in this order."""

QUESTIONS = {
    "desirable": "previsions.files.questions:desirability",
    "dilation": "previsions.files.questions:dilation",
    "contains": "previsions.files.questions:membership",
    "lower_probability": "capacities.files.questions:lower_probability",
    "mobius": "capacities.files.questions:mobius",
    "monotone": "capacities.files.questions:monotonicity",
    "choquet": "capacities.files.questions:choquet",
    "rules": "capacities.files.questions:rules",
}
"""The `QuestionReader` of each query that any ordinary model answers."""

FORMATS = {
    ".csv": "files.tables.layouts:read_text_table",
    ".tsv": "files.tables.layouts:read_text_table",
    ".tab": "files.tables.layouts:read_text_table",
    ".txt": "files.tables.layouts:read_text_table",
    ".uai": "networks.files.uai:read_uai",
    ".bif": "networks.files.bif:read_bif",
    ".xlsx": "files.tables.workbooks:read_workbook",
    ".xlsm": "files.tables.workbooks:read_workbook",
}
"""By suffix, the function from a `Source` to its `Contents`. Any other file is TOML."""

RESERVED = frozenset(
    """title outcomes variables events gambles queries length exchangeable extended prior priors
    masses standard vertices lexicographic desirable assessments parameter options decision actual
    then""".split()
)
"""No event, gamble, option or variable has one of these names, so one that does is a key that
slipped into a table. This list never grows: stored files may use any other name."""

MARKS = frozenset(key for entry in KINDS for key in entry.marks()).union(
    *(entry.marks() for entry in STEPS)
)
