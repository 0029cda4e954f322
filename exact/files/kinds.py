"""The kinds of model file. A module is imported only for a file that has one of its keys."""

from __future__ import annotations

from collections.abc import Mapping
from importlib import import_module
from typing import Any

KINDS = {
    "exchangeability": ("length", "exchangeable"),
    "extended": ("extended", "prior", "priors", "masses"),
    "capacities": ("standard",),
    "vertices": ("vertices",),
    "lexicographic": ("lexicographic",),
    "desirability": ("desirable",),
    "previsions": ("assessments",),
}
"""The first module with a key in the file, or else the last, gives its class `File`."""

LAYERS = {
    "parametric": ("parameter",),
    "decisions": ("options", "decision"),
    "extended": ("actual",),
    "steps": ("then",),
}
"""Each module with a key in the file puts its class `Layer` on top; the first is outermost."""

MARKS = frozenset(key for keys in (*KINDS.values(), *LAYERS.values()) for key in keys)


def class_for(document: Mapping[str, Any]) -> Any:
    """The subclass of `ModelFile` that reads these keys."""
    kinds, layers = (
        [name for name, keys in table.items() if any(key in document for key in keys)]
        for table in (KINDS, LAYERS)
    )
    base = module([*kinds, "previsions"][0]).File
    return type("File", (*(module(name).Layer for name in layers), base), {}) if layers else base


def module(name: str) -> Any:
    return import_module(f"exact.files.{name}")
