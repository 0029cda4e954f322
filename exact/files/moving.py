"""Standard models as lists of assessments, for bounds that are not numbers yet."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from fractions import Fraction
from itertools import accumulate
from operator import ge, le
from typing import Any

from exact.core.gambles import Event, Symbolic
from exact.core.spaces import Space
from exact.core.terms import P


def at_value(data: Any, value: Fraction) -> Any:
    """Numbers, or lists and tables of them, at one value of the parameter."""
    if isinstance(data, list):
        return [at_value(item, value) for item in data]
    if isinstance(data, dict):
        return {key: at_value(item, value) for key, item in data.items()}
    return data.at(value) if isinstance(data, Symbolic) else data  # type: ignore[attr-defined]


def _linear_vacuous(space: Space, masses: Any, epsilon: Any) -> Iterator[Any]:
    kept = 1 - epsilon if space.size > 1 else 1
    return (P(outcome) >= kept * mass for outcome, mass in zip(space.singletons(), masses))


def _pari_mutuel(space: Space, masses: Any, delta: Any) -> Iterator[Any]:
    """An upper probability stops at 1, and of two bounds the tighter counts."""
    for outcome, mass in zip(space.singletons(), masses):
        yield P(outcome) <= (bound := (1 + delta) * mass)
        if bound.at(delta.parameter.range[0]) > 1 or bound.at(delta.parameter.range[1]) > 1:
            yield P(outcome) <= 1


def _intervals(space: Space, lower: Any, upper: Any) -> Iterator[Any]:
    return _between(space, space.singletons(), lower, upper)


def _p_box(space: Space, lower: Any, upper: Any) -> Iterator[Any]:
    return _between(space, accumulate(space.singletons(), Event.union), lower, upper)


def _between(space: Space, events: Iterable[Event], lower: Any, upper: Any) -> Iterator[Any]:
    """Each side is a list, a mapping by outcome, one bound for all, or None."""
    for position, (outcome, event) in enumerate(zip(space, events)):
        for side, compare in (lower, ge), (upper, le):
            bound = side[position] if isinstance(side, list) else side
            if (bound := side.get(outcome) if isinstance(side, Mapping) else bound) is not None:
                yield compare(P(event), bound)


MOVING_BOUNDS: dict[str, Callable[..., Iterator[Any]]] = {
    "linear-vacuous": _linear_vacuous,
    "pari-mutuel": _pari_mutuel,
    "intervals": _intervals,
    "p-box": _p_box,
}
