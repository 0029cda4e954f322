"""Spaces, gambles and events from the values that TOML gives."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Hashable, Iterator, Mapping
from fractions import Fraction
from typing import Any, TypeVar

from exact.core.errors import InputError, unknown
from exact.core.gambles import Event, Gamble
from exact.core.spaces import Space
from exact.core.vectors import balanced
from exact.files.disk import located
from exact.language import Scope, arithmetic
from polyhedra.errors import shorten
from polyhedra.numbers import over_one_denominator, rational
from polyhedra.progress import progress

T = TypeVar("T")


def read_list(data: Any, noun: str, read: Callable[[Any], T]) -> list[T]:
    """Read each item of an array; an error names the item, as in "assessment 3"."""
    if not isinstance(data, list):
        raise expected(f"a list in square brackets, with one {noun} an item", data)
    items = []
    for number, item in enumerate(progress(data, "reading", len(data)), start=1):
        with located(f"{noun} {number}"):
            items.append(read(item))
    return items


def read_table(data: Any, keys: Collection[str] | None = None) -> Mapping[str, Any]:
    """A table, checked to have no other keys than these, if they are given."""
    if not isinstance(data, dict):
        raise expected("a table of names and values", data)
    for key in data:
        if keys is not None and key not in keys:
            raise unknown("key", key, sorted(keys))
    return data


def read_space(data: Any) -> Space:
    """A list of outcomes, a table of variables, or `{ categories = […], draws = n }`."""
    if not isinstance(data, dict):
        if not isinstance(data, list):
            raise expected('a list of outcomes, such as ["win", "loss"]', data)
        return Space([x if type(x) is str else _outcome(x) for x in data])
    if data.keys() == {"categories", "draws"} and isinstance(data["draws"], int):
        return read_space(data["categories"]).counts(data["draws"])
    return Space.product(dict(_variables(data)))


def read_gamble(scope: Scope, data: Any) -> Any:
    """An expression, a list of values in outcome order, or a table of the non-zero ones.

    A value may be an expression too. If one is symbolic, so is the gamble.
    """
    if isinstance(data, str):
        return scope.read(data, scope.gamble)
    if not isinstance(data, list | dict):
        raise expected("a gamble: a list of values, a table of values or an expression", data)
    space = scope.space
    if isinstance(data, list):
        if len(data) != space.size:
            space.gamble(data)  # which says how many values are wanted
        values = dict(enumerate(data))
    elif len(values := {scope.labels.position(x): data[x] for x in data}) < len(data):
        raise InputError("two keys name the same outcome")
    for position, value in values.items():
        if type(value) is not int:
            values[position] = _value_at(scope, position, value)
    if all(type(value) in (int, Fraction) for value in values.values()):
        levels, denominator = over_one_denominator(values.values())
        return Gamble.sparse(space, dict(zip(values, levels)), denominator)
    terms = [arithmetic.multiply(Event.sparse(space, {k: 1}), x) for k, x in values.items()]
    return balanced(arithmetic.add, terms)


def read_event(scope: Scope, data: Any) -> Any:
    """An expression, or a list of outcomes."""
    if isinstance(data, str):
        return scope.read(data, scope.event)
    if not isinstance(data, list):
        raise expected("an event: a list of outcomes or an expression", data)
    labels = (scope.space.label(_outcome(x)) for x in data)
    if len(members := dict.fromkeys(map(scope.labels.position, labels), 1)) < len(data):
        raise InputError("an outcome is listed twice; an event lists outcomes, not zeros and ones")
    return Event.sparse(scope.space, members)


def read_number(scope: Scope, data: Any) -> Any:
    """A number, or an expression for one, which is symbolic if it uses a parameter."""
    if isinstance(data, bool) or not isinstance(data, str | int | Fraction):
        raise expected("a number", data)
    try:
        return rational(data)
    except InputError as error:
        if not isinstance(data, str) or not (scope.names or any(x in data for x in "+-*/^")):
            raise
        if re.fullmatch(r"\d{4}-\d\d-\d\d|\d\d?/\d\d?/(?:19|20)\d\d", data):
            raise InputError(f"{data!r} looks like a date, not a number") from None
        value = scope.read(data, scope.quantity)
        if isinstance(value, Gamble) or hasattr(value, "gamble"):
            raise error from None
        return value


def expected(what: str, data: Any) -> InputError:
    kinds = {dict: "a table", list: "a list", bool: "true or false", int: "a number"}
    found = (
        shorten(repr(data)) if isinstance(data, str) else kinds.get(type(data), "a date or time")
    )
    return InputError(f"expected {what}, but got {found}")


def _value_at(scope: Scope, position: int, data: Any) -> Any:
    try:
        return read_number(scope, data)
    except InputError:
        with located(shorten(scope.space.quoted(scope.space.outcome(position)))):
            raise


def _variables(data: Mapping[str, Any]) -> Iterator[tuple[str, Space]]:
    for name, values in data.items():
        with located(f"variable {shorten(name)!r}"):
            yield name, read_space(values)


def _outcome(data: Any) -> Hashable:
    if isinstance(data, list):
        return tuple(map(_outcome, data))
    if isinstance(data, dict) and data.keys() == {"number"}:
        return rational(data["number"])
    if not isinstance(data, str | int):
        raise expected("an outcome: a name in quotes, a whole number or a list of those", data)
    return data
