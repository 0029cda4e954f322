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
from polyhedra.cones import echelon_form, modulo, unit
from polyhedra.polyhedron import Polyhedron
from polyhedra.rows import Rows

Gain: TypeAlias = tuple[int, ...]
"""The values of a gamble whose expectation is at least zero, or exactly zero."""


def facets(space: Space, polytope: Polyhedron, **options: Any) -> Sequence[Assessment]:
    """A minimal list of assessments. It leaves out what holds for every mass function."""
    equations = echelon_form(_gains(polytope.equalities(**options)))
    signs = [modulo(unit(j, space.size), equations) for j in range(space.size)]
    null = tuple(int(not any(sign)) for sign in signs)
    # One assessment rules out all the impossible outcomes; no equation need mention them again.
    precise = [null] * any(null) + [gain for j, gain in equations.items() if not null[j]]
    trivial = set(signs)
    gains = (modulo(gain, equations) for gain in _gains(polytope.inequalities(**options)))
    keys = [(gain, True) for gain in precise] + [(g, False) for g in gains if g not in trivial]
    return LazySequence(partial(_assessment, space), keys)


def _gains(rows: Rows) -> Iterable[Gain]:
    """Masses sum to 1, so b + a·p is the expectation of b + a."""
    return (tuple([row[0] + a for a in row[1:]]) for row in rows.homogeneous())


def _assessment(space: Space, key: tuple[Gain, bool]) -> Assessment:
    """Move the commonest value to the price, which leaves the gamble with the fewest terms."""
    gain, is_precise = key
    tally = Counter(gain)
    shift = max(tally, key=lambda x: (tally[x], x == 0, -x))
    sign = 1 if max(gain) > shift else -1
    step = sign * gcd(*(x - shift for x in gain))
    levels, price = tuple([(x - shift) // step for x in gain]), Fraction(-shift, step)
    gamble = (Event if set(levels) <= {0, 1} else Gamble)(space, levels)
    lower = price if is_precise or sign > 0 else None
    return Assessment(gamble, None, lower, price if is_precise or sign < 0 else None)
