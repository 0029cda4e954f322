"""The same claim, with its outcomes listed in another order."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import product

from exact.core.subsets import subset_sums
from proofs.checker.counting import count_vectors
from proofs.checker.models.assessments import FIRST_FORMS
from proofs.comparison.meaning import VECTORS, Data, as_vector, fields_of, items_of

MOST_REORDERED = 2_000_000
"""A few runs can state a gamble on more sequences than can be put in another order."""


class _Fixed(Exception):
    """The order of the outcomes cannot be changed."""


def in_order_of(claim: Data, outcomes: object) -> Data:
    """Unchanged, unless the claim has these outcomes in an order that is no part of its meaning.

    The order is a part of a lexicographic model, whose ties it breaks. It is also kept for a kind
    of model that is not known here, since then nothing says which lists are on the outcomes.
    """
    model = fields_of(claim.get("model")) or claim
    own, wanted = items_of(model.get("outcomes")), items_of(outcomes)
    is_known = model is claim or model.get("kind") in FIRST_FORMS
    if own == wanted or not is_known or "lexicographic" in model:
        return claim
    if sorted(map(str, own)) != sorted(map(str, wanted)):
        return claim
    place = {outcome: at for at, outcome in enumerate(own)}
    try:
        return _reordered(claim, [place[outcome] for outcome in wanted])
    except _Fixed:
        return claim


def _reordered(fields: Data, order: Sequence[int]) -> Data:
    """Entry k of each vector becomes what its entry `order[k]` was."""

    def moved(data: object, key: str) -> object:
        if isinstance(data, dict):
            return _reordered(data, order)
        if not isinstance(data, list):
            return data
        if key in ("outcomes", "observed"):
            return [data[at] for at in order]
        if key == "values":
            return [data[mask] for mask in _events(order)]
        vector = as_vector(data, "gamble" if key == "events" else key)
        if vector is None:
            has_vectors = key in (*VECTORS, "assessments", "events")
            return [moved(item, key) for item in data] if has_vectors else data
        if vector.size > MOST_REORDERED:
            raise _Fixed
        space = fields.get("given on" if key == "given" else "on")
        return _taken(data, order if space is None else _draws(items_of(space), order))

    return {key: moved(part, key) for key, part in fields.items()}


def _taken(vector: list[object], places: Sequence[int]) -> list[object]:
    listed: list[object] = []
    for entry in vector:
        listed += [entry[1]] * entry[0] if isinstance(entry, list) else [entry]
    if len(listed) != len(places):
        raise _Fixed
    return [listed[at] for at in places]


def _events(order: Sequence[int]) -> list[int]:
    """For each event by its new bit mask, its old one."""
    return subset_sums([1 << at for at in order])


def _draws(space: list[object], order: Sequence[int]) -> list[int]:
    """For each sequence or count vector in its new position, its old one."""
    kind, length, parts = space[0], int(str(space[1])), len(order)
    if kind == "sequences":
        powers = [parts**k for k in reversed(range(length))]
        sequences = product(order, repeat=length)
        return [sum(x * power for x, power in zip(draws, powers)) for draws in sequences]
    listed = count_vectors(parts, length)
    old = {tuple(counts[at] for at in order): k for k, counts in enumerate(listed)}
    return [old[counts] for counts in listed]
