"""The evidence for a list of a cone's generators or constraints, as JSON data."""

from collections.abc import Mapping, Sequence

import numpy as np

from polyhedra.bitsets import members
from polyhedra.certificates.cells import cells, flag, maximal
from polyhedra.certificates.limits import MAX_BYTES, MAX_STEPS, STEPS_PER_BYTE, bulk, past_limits
from polyhedra.certificates.replay import replay
from polyhedra.cones import Cone, Vector, bit_length, echelon_form, modulo, negated, rank, unit
from polyhedra.enumeration.adjacency import as_integers, incidences, packed, unpacked
from polyhedra.enumeration.degenerate import Order, as_given, most_cutting
from polyhedra.errors import ExactError
from polyhedra.linear import Optimal, Outcome
from polyhedra.numbers import spell
from polyhedra.progress import progress
from polyhedra.redundancy import functionals, polar

Evidence = dict[str, object]

WORK_A_RAY = 200
"""A triangulation that takes no more is the first choice, since it is checked in linear time."""

MOST_WORK = 20_000_000
"""On a triangulation, when nothing else will do. It takes a few seconds."""


def of_generators(cone: Cone, is_generated: bool, listed: Cone) -> Evidence:
    """That the list has the extreme rays of a cone, and a basis of its lines."""
    return _of_sublist(cone, listed) if is_generated else _of_extreme_rays(cone, listed)


def of_constraints(
    cone: Cone, is_generated: bool, listed: Cone, sides: Mapping[int, Vector]
) -> Evidence:
    """That the list has the facets and equations of a cone, once the numbered `sides` are added."""
    whole = listed._replace(rows=[*listed.rows, *sides.values()])
    return {"sides": list(sides), **of_generators(cone, not is_generated, whole)}


def of_emptiness(cone: Cone) -> Evidence:
    """That constraints, of which the first is x0 >= 0, allow no point."""
    outcome = polar(cone, 0).minimise(negated(cone.rows[0]))
    return {"contradiction": _spelled(_weights(outcome, len(cone.rows)))}


def _of_extreme_rays(cone: Cone, listed: Cone) -> Evidence:
    entries = sum(cone.width - row.count(0) + 1 for row in cone.rows)
    length = bulk(bit_length(cone.rows)) * bulk(bit_length(listed.rows))
    _require_room(listed, steps=len(listed.rows) * entries * length)
    is_tight = unpacked(incidences(cone.rows, listed.rows))[:, : len(cone.rows)]
    flat = np.flatnonzero(is_tight.all(axis=0)).tolist()
    equations = [*cone.linear, *(cone.rows[k] for k in flat)]
    dimension = cone.width - rank(equations) - len(listed.linear)
    evidence: Evidence = {"flat": _cancelling(cone, flat)}
    if dimension < 2:
        return evidence
    is_tight[:, flat] = 0
    implied = is_tight.sum(axis=1) < dimension  # the checker finds the cells of simple rays
    rays_on = {rays: k for k, rays in enumerate(as_integers(packed(is_tight.T))) if k not in flat}
    needed = sorted(rays_on[rays] for rays in maximal(rays_on))
    sets = packed(is_tight[:, needed])
    _require_room(listed, steps=int(is_tight.sum()) * 2 * (1 + (int((~implied).sum()) >> 11)))

    def by_cells(most: int) -> Evidence | None:
        found = cells(sets, (~implied).nonzero()[0], dimension, most)
        if found is None:
            return None
        listing = [[ray, [needed[k] for k in members(cell)]] for ray, cell in found]
        return {"flag": flag(as_integers(sets), (1 << len(needed)) - 1), "cells": listing}

    irredundant = Cone([cone.rows[k] for k in needed], equations, cone.width)
    proof = (
        by_cells(WORK_A_RAY * (len(listed.rows) + 100))
        or _by_replay(irredundant, needed, as_given)
        or _by_replay(irredundant, needed, most_cutting)
        or by_cells(MOST_WORK)
    )
    if proof is None:
        raise past_limits("the set is too large for how degenerate it is")
    return evidence | proof


def _by_replay(cone: Cone, places: Sequence[int], order: Order) -> Evidence | None:
    if (found := replay(cone, order, MAX_STEPS * 3 // 4)) is None:
        return None
    rows, start = found
    place_of = dict(zip(cone.rows, places))
    return {"order": [place_of[row] for row in rows], "start": [_numbers(ray) for ray in start]}


def _of_sublist(cone: Cone, listed: Cone) -> Evidence:
    count, width = len(listed.rows), cone.width
    _require_room(listed, steps=count**2 * (width + 1) * bulk(width * bit_length(listed.rows)))
    lines = echelon_form(listed.linear)
    given = [modulo(row, lines) for row in cone.rows]
    kept = {modulo(row, lines) for row in listed.rows}
    dropped = [row for row in given if any(row) and row not in kept]
    outcomes = progress(polar(listed, 0).minimise_each(dropped), "Certifying", len(dropped))
    separators = (_separator(listed, k) for k in progress(range(count), "Certifying", count))
    return {
        "flat": _cancelling(cone, [k for k, row in enumerate(given) if not any(row)]),
        "sums": [_spelled(_weights(outcome, count)) for outcome in outcomes],
        "inner": _numbers(_optimal(polar(listed, 1).minimise({})).point.numerators()),
        "separators": [_numbers(functional) for functional in separators],
    }


def _separator(cone: Cone, place: int) -> Vector:
    """A functional that is negative at one row, and at no other."""
    rows = [*cone.rows[:place], negated(cone.rows[place]), *cone.rows[place + 1 :]]
    program = functionals(cone._replace(rows=rows), unit(place, len(rows) + len(cone.linear)))
    return _optimal(program.minimise({})).point.numerators()


def _cancelling(cone: Cone, places: Sequence[int]) -> list[list[int | str]]:
    """Positive weights with which these rows add up to zero, modulo the linear ones."""
    if not places:
        return []
    rows = [cone.rows[k] for k in places]
    less_all = [-sum(column) for column in zip(*rows)]
    weights = _optimal(polar(cone._replace(rows=rows), 0).minimise(less_all)).multipliers
    return _spelled({k: weights.denominator + w for k, w in zip(places, weights.numerators())})


def _require_room(listed: Cone, steps: int) -> None:
    """Refuse at once if the list alone is too long to be read, or needs too many steps."""
    sample = listed.rows[:: len(listed.rows) // 100 + 1]
    digits = sum(x.bit_length() * 3 // 10 + 4 for row in sample for x in row if x)
    least = digits * len(listed.rows) // max(len(sample), 1)
    if 2 * least > MAX_BYTES:  # a vertex has denominators too
        raise past_limits(f"it would have more than {MAX_BYTES:,} bytes")
    if steps > MAX_STEPS + STEPS_PER_BYTE * least // 2:
        raise past_limits(f"it would take {steps:,} steps to check")


def _optimal(outcome: Outcome) -> Optimal:
    if not isinstance(outcome, Optimal):
        raise ExactError("the list failed its check; please report this as a bug")
    return outcome


def _weights(outcome: Outcome, count: int) -> dict[int, int]:
    """The multipliers of the first so many rows."""
    return {k: w for k, w in sorted(_optimal(outcome).multipliers.entries.items()) if k < count}


def _spelled(weights: Mapping[int, int]) -> list[list[int | str]]:
    return [[place, spell(weight)] for place, weight in weights.items()]


def _numbers(vector: Vector) -> list[str]:
    return [spell(int(x)) for x in vector]
