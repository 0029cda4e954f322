"""The facets of a polytope of mass functions, as the assessments that a person would write."""

from collections import Counter
from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import partial
from math import gcd
from typing import Any, TypeAlias

from exact.core.assessments import Assessment
from exact.core.gambles import Event, Gamble
from exact.core.spaces import Space
from exact.previsions.sequences import LazySequence
from polyhedra.polyhedron import Polyhedron

Gain: TypeAlias = tuple[int, ...]
"""The values of a gamble whose expectation is at least zero, or exactly zero."""


def facets(space: Space, polytope: Polyhedron, **options: Any) -> Sequence[Assessment]:
    """A minimal list of assessments. It leaves out what holds for every mass function."""
    equations = _echelon_form(_gains(polytope.equalities(**options)))
    units = [tuple(int(i == j) for j in range(space.size)) for i in range(space.size)]
    signs = [_reduced(unit, equations) for unit in units]
    null = tuple(int(not any(sign)) for sign in signs)
    # One assessment rules out all the impossible outcomes; no equation need mention them again.
    precise = [null] * any(null) + [gain for j, gain in equations.items() if not null[j]]
    trivial = set(signs)
    gains = (_reduced(gain, equations) for gain in _gains(polytope.inequalities(**options)))
    # A single point has no facets; otherwise a constant is the inequality 1 >= 0.
    is_point = len(equations) == space.size - 1
    lower = [] if is_point else [gain for gain in gains if gain not in trivial]
    keys = [(gain, True) for gain in precise] + [(gain, False) for gain in lower]
    return LazySequence(partial(_assessment, space), keys)


def _gains(rows: Any) -> Iterable[Gain]:
    """Masses sum to 1, so b + a·p is the expectation of b + a."""
    for index in range(len(rows)):
        (constant, *coefficients), _ = rows.integers(index)
        yield tuple([constant + a for a in coefficients])


def _echelon_form(gains: Iterable[Gain]) -> dict[int, Gain]:
    """A reduced basis of the same span, by the position that each member alone uses."""
    basis: dict[int, Gain] = {}
    for gain in gains:
        if any(gain := _reduced(gain, basis)):
            pivot = max(j for j, x in enumerate(gain) if x)
            new = {pivot: gain if gain[pivot] > 0 else tuple(-x for x in gain)}
            basis = {j: _reduced(old, new) for j, old in basis.items()} | new
    return basis


def _reduced(gain: Gain, equations: dict[int, Gain]) -> Gain:
    """The one representative of a gain's positive multiples, modulo the equations."""
    for j, equation in equations.items():
        if gain[j]:
            gain = tuple([equation[j] * x - gain[j] * e for x, e in zip(gain, equation)])
    common = gcd(*gain)
    return gain if common <= 1 else tuple([x // common for x in gain])


def _assessment(space: Space, key: tuple[Gain, bool]) -> Assessment:
    """Move the commonest value to the price, which leaves the gamble with the fewest terms."""
    gain, is_precise = key
    tally = Counter(gain)
    shift = max(tally, key=lambda x: (tally[x], x == 0, -x))
    sign = 1 if max(gain) > shift else -1
    unit = sign * gcd(*(x - shift for x in gain))
    levels, price = tuple([(x - shift) // unit for x in gain]), Fraction(-shift, unit)
    gamble = (Event if set(levels) <= {0, 1} else Gamble)(space, levels)
    lower = price if is_precise or sign > 0 else None
    return Assessment(gamble, None, lower, price if is_precise or sign < 0 else None)
