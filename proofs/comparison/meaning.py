"""What the JSON of a claim means as it is stated, apart from order and spelling.

Two parts with the same `meaning` state the same thing. The converse does not hold: a model with an
assessment that the others imply is another model. A key that is not listed here is compared entry
by entry, so a new kind of model needs nothing of its own.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterator, Mapping
from typing import TypeAlias

from proofs.checker.arithmetic import Vector, number
from proofs.checker.models.assessments import FIRST_FORMS
from proofs.checker.reading import NUMBER

Data: TypeAlias = Mapping[str, object]

MODEL_KEYS = (
    *("outcomes", "length", "assessments", "vertices", "lexicographic"),
    *("priors", "values", "actual"),
)
"""The keys by which a claim of the first forms states its model."""

VECTORS = frozenset(
    "gamble given margin actual prior priors vertices lexicographic options".split()
)
"""Under these keys, a list of numbers is a vector, and may have runs."""

SETS = frozenset({"assessments", "vertices", "priors"})
"""Under these keys, neither the order of a list nor a repeated entry makes a difference."""

NAMES = frozenset({"outcomes", "states", "variables", "name", "kind"})
"""Under these keys, text is never a number."""


def items_of(data: object) -> list[object]:
    """The entries of a JSON list."""
    return data if isinstance(data, list) else []


def fields_of(data: object) -> Data:
    """The fields of a JSON object."""
    return data if isinstance(data, dict) else {}


def single_claims(claim: object) -> Iterator[Data]:
    """A claim, or the parts of a conjunction."""
    fields = fields_of(claim)
    if fields["kind"] != "all":
        yield fields
    else:
        for part in items_of(fields["claims"]):
            yield from single_claims(part)


def model_in(claim: Data) -> Data:
    """The part of a claim that states its model, which is empty if there is none."""
    if isinstance(claim.get("model"), dict):
        model = {key: claim[key] for key in ("outcomes", "actual") if key in claim}
        model |= fields_of(claim["model"])
        if model.get("kind") in FIRST_FORMS:
            del model["kind"]
        return model
    model = {key: claim[key] for key in MODEL_KEYS if key in claim}
    return model | {"priors": [claim["prior"]]} if "prior" in claim else model


def is_number(data: object) -> bool:
    """Whether this is a number as a certificate writes it."""
    return isinstance(data, str) and NUMBER.fullmatch(data) is not None


def as_vector(data: object, key: str) -> Vector | None:
    """The vector that this is under this key, if it is one."""
    if key not in VECTORS or not isinstance(data, list) or not data:
        return None
    size = 0
    for entry in data:
        match entry:
            case [int() as width, value] if width > 0 and is_number(value):
                size += width
            case str() if is_number(entry):
                size += 1
            case _:
                return None
    return Vector.read(data, size)


def meaning(data: object, key: str = "") -> Hashable:
    """A value that is the same for all ways to write this part of a claim."""
    if isinstance(data, dict):
        bound = _bound(data) if key == "assessments" else None
        return bound or frozenset((name, meaning(part, name)) for name, part in data.items())
    if not isinstance(data, list):
        return ("number", number(data)) if key not in NAMES and is_number(data) else data
    vector = as_vector(data, key)
    if vector is not None:
        return "vector", vector.key()
    if key in SETS:
        return "set", frozenset(_entry(item, key) for item in data)
    return "list", *(meaning(item, key) for item in data)


def _entry(item: object, key: str) -> Hashable:
    """An entry of a set. If it is a list, its order matters unless it is a mixture of urns."""
    if not isinstance(item, list) or as_vector(item, key) is not None:
        return meaning(item, key)
    if all("weight" in fields_of(part) for part in item):
        return "mixture", frozenset(Counter(map(meaning, item)).items())
    return meaning(item)


def entries(data: object, key: str) -> dict[Hashable, int]:
    """The meaning of each entry of a set, with the first position that has it."""
    found: dict[Hashable, int] = {}
    for position, item in enumerate(items_of(data)):
        found.setdefault(_entry(item, key), position)
    return found


def _bound(assessment: Data) -> Hashable | None:
    """As the checker reads a bound: a lower one, on a gamble that is zero outside the condition."""
    sides = [side for side in ("lower", "upper") if is_number(assessment.get(side))]
    gamble = as_vector(assessment.get("gamble"), "gamble")
    if len(sides) != 1 or gamble is None:
        return None
    given = as_vector(assessment.get("given", [[gamble.size, "1"]]), "given")
    if given is None or given.size != gamble.size:
        return None
    weighted, price = gamble.times(given), number(assessment[sides[0]])
    if sides == ["upper"]:
        weighted, price = weighted.negated(), -price
    rest = {key: x for key, x in assessment.items() if key not in ("gamble", "given", *sides)}
    if "given on" in rest and rest["given on"] == rest.get("on"):
        del rest["given on"]
    return "bound", weighted.key(), given.key(), price, meaning(rest)
