"""The facets of a polytope of mass functions, as the assessments that a person would write."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from functools import partial
from itertools import filterfalse, repeat
from math import gcd
from typing import TYPE_CHECKING

from exact.core.assessments import Assessment
from exact.core.gambles import Event, Gamble
from exact.core.spaces import Space
from exact.previsions.sequences import LazySequence
from polyhedra.cones import Vector, echelon_form, modulo, unit

if TYPE_CHECKING:
    from polyhedra.polyhedron import Polyhedron


def facets(
    space: Space, polytope: Polyhedron, engine: str, memory: int | None
) -> Sequence[Assessment]:
    """A minimal list of assessments. It leaves out what holds for every mass function."""
    inequalities, equalities = polytope.constraints(engine, memory)
    affine_hull = echelon_form(equalities.homogeneous())
    sides = [modulo(unit(j + 1, space.size + 1), affine_hull) for j in range(space.size)]
    null = (0, *[int(not any(side)) for side in sides])
    equations = echelon_form(map(_gain, affine_hull.values()))
    # One assessment rules out all the impossible outcomes; no equation need mention them again.
    precise = [null] if any(null) else []
    precise += [(0, *gain) for j, gain in equations.items() if not null[j + 1]]
    proper = filterfalse(set(sides).__contains__, inequalities.homogeneous())
    keys = [*zip(precise, repeat(True)), *zip(proper, repeat(False))]
    return LazySequence(partial(_assessment, space, equations), keys)


def _gain(row: Vector) -> Vector:
    """Masses sum to 1, so b + a·p is the expectation of the gamble b + a."""
    return tuple([row[0] + a for a in row[1:]])


def _assessment(space: Space, equations: dict[int, Vector], key: tuple[Vector, bool]) -> Assessment:
    """Move the commonest value to the price, which leaves the gamble with the fewest terms."""
    row, is_precise = key
    gain = _gain(row) if is_precise else modulo(_gain(row), equations)
    tally = Counter(gain)
    shift = max(tally, key=lambda x: (tally[x], x == 0, -x))
    sign = 1 if max(gain) > shift else -1
    step = sign * gcd(*(x - shift for x in gain))
    levels, price = tuple([(x - shift) // step for x in gain]), Fraction(-shift, step)
    gamble = (Event if set(levels) <= {0, 1} else Gamble)(space, levels)
    lower = price if is_precise or sign > 0 else None
    return Assessment(gamble, None, lower, price if is_precise or sign < 0 else None)
