"""A user's parents and local models, checked: no cycle, and one model for each row."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from graphlib import CycleError, TopologicalSorter
from math import prod
from typing import Any, TypeAlias

from exact.core.errors import InputError, LimitError, LossError, unknown
from exact.core.products import ProductSpace, names_in
from exact.core.spaces import Space
from exact.elimination.orders import Scope
from exact.models import Model
from polyhedra.errors import shorten
from polyhedra.numbers import excerpt, spell

MAX_ROWS = 1_000_000

LocalModels: TypeAlias = Model | Mapping[Any, Model] | Callable[[Any], Model]
"""One model for every row, or else one for each value, or tuple of values, of the parents."""


def checked_parents(
    variables: Sequence[str], parents: Mapping[str, str | Iterable[str]] | None
) -> dict[str, Scope]:
    """The parents of every variable, in the order of the variables."""
    if not isinstance(parents, Mapping | None):
        raise InputError('the parents are a mapping, such as {"grass": ["sky"]}')
    found: dict[str, Scope] = dict.fromkeys(variables, ())
    for child, own in zip(names_in(list(parents or {})), (parents or {}).values()):
        try:
            scope = tuple(names_in(own))
            stranger = next((name for name in (child, *scope) if name not in found), None)
            if stranger is not None:
                raise unknown("variable", stranger, variables)
        except InputError as error:
            raise error.at(f"the parents of {excerpt(child)}") from None
        found[child] = scope
    return found


def topological_order(parents: Mapping[str, Scope]) -> list[str]:
    """The variables, each after its parents."""
    try:
        return list(TopologicalSorter(parents).static_order())
    except CycleError as error:
        cycle = " -> ".join(map(shorten, error.args[1]))
        raise InputError(f"the graph has a cycle: {shorten(cycle, 300)}") from None


def require_forest(parents: Mapping[str, Scope]) -> None:
    """Refuse a variable with several parents, for epistemic irrelevance."""
    for child, own in parents.items():
        if len(own) > 1:
            raise InputError(
                f"epistemic irrelevance needs a tree, but {excerpt(child)} has {len(own)} parents;"
                " the strong extension takes any acyclic graph"
            )


def local_rows(name: str, models: LocalModels, parents: Mapping[str, Space]) -> tuple[Model, ...]:
    """A variable's models, one for each joint value of its parents; the last changes fastest."""
    count = prod(space.size for space in parents.values())
    require_few_rows(name, count)
    if isinstance(models, Model):
        return (_usable(models, excerpt(name)),) * count
    if not parents and isinstance(models, Mapping):
        raise InputError(
            f"{excerpt(name)} has no parents, so it needs one model, such as a CredalSet"
        )
    if not parents or not (isinstance(models, Mapping) or callable(models)):
        raise InputError(f"{excerpt(name)} needs a model, such as a CredalSet, for each row")
    values = ProductSpace(parents)
    if isinstance(models, Mapping):
        listed = _in_order(name, models, values)
    else:
        listed = [models(row if len(parents) > 1 else row[0]) for row in values]
    for row, model in zip(values, listed):
        place = row_in_words(name, values, row)
        if _usable(model, place).space != listed[0].space:
            raise InputError(
                f"{place} is on {excerpt(model.space)}, but its first row on"
                f" {excerpt(listed[0].space)}"
            )
    return tuple(listed)


def require_few_rows(name: str, count: int) -> None:
    """Refuse a variable whose parents have too many joint values."""
    if count > MAX_ROWS:
        raise LimitError(
            f"{excerpt(name)} has {shorten(spell(count))} rows, and the limit is {MAX_ROWS:,}"
        )


def row_in_words(name: str, parents: ProductSpace, row: Sequence[Hashable]) -> str:
    """As `'grass' given sky = rain`."""
    equations = (f"{x} = {parents.label(value)}" for x, value in zip(parents.names, row))
    return f"{excerpt(name)} given {shorten(', '.join(equations), 200)}" if row else excerpt(name)


def _in_order(name: str, models: Mapping[Any, Model], parents: ProductSpace) -> list[Model]:
    found: dict[int, Model] = {}
    (first, *others) = parents.variables.values()
    for key, model in models.items():
        is_bare = not others and (key in first or not isinstance(key, tuple))
        try:
            position = parents.index((key,) if is_bare else key)
        except InputError as error:
            listed = shorten(", ".join(parents.names), 200)
            raise error.at(f"the rows of {excerpt(name)} go by {listed}") from None
        if position in found:
            place = row_in_words(name, parents, parents.outcome(position))
            raise InputError(f"{place} has two models")
        found[position] = model
    if len(found) < parents.size:
        missing = next(k for k in range(parents.size) if k not in found)
        raise InputError(
            f"a row is missing: {row_in_words(name, parents, parents.outcome(missing))}"
            " has no model"
        )
    return [found[position] for position in range(parents.size)]


def _usable(model: object, place: str) -> Model:
    if not isinstance(model, Model) or not model.has_credal_set:
        raise InputError(f"{place} needs a model that has a credal set, not {excerpt(model)}")
    try:
        model.require_no_loss()
    except LossError as error:
        raise error.at(place) from None
    return model
