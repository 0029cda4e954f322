"""Bounds after some steps: the lower transition operator, applied so many times (de Cooman,
Hermans and Quaeghebeur, Imprecise Markov chains and their limit behavior)."""

from __future__ import annotations

from fractions import Fraction
from math import gcd, lcm

from exact.chains.graphs import Graph
from exact.core.errors import LimitError
from exact.core.gambles import Gamble
from polyhedra.numbers import MAX_DIGITS, fraction
from polyhedra.progress import progress

STRIDE = 64
"""So many steps pass between two looks for a common factor, or for a fixed point."""
MOST_BITS = MAX_DIGITS * 10 // 3


def lowest_after(graph: Graph, gamble: Gamble, steps: int) -> list[Fraction]:
    """For each starting state, the lower prevision of a gamble on the state after these steps."""
    rows = graph.rows
    unit = lcm(*(row.scale for row in rows))
    factors = [unit // row.scale for row in rows]
    values, denominator = list(gamble.numerators), gamble.denominator
    # The other states cannot yet reach one where the gamble is not zero.
    frontier, moving = set(gamble.entries()), set(gamble.entries())
    start = denominator.bit_length()
    for step in progress(range(1, steps + 1), "steps", steps):
        if frontier:
            frontier = {x for state in frontier for x in graph.predecessors[state]} - moving
            moving |= frontier
        earlier, values = values, [0] * len(rows)
        for state in moving:
            values[state] = rows[state].least(earlier) * factors[state]
        denominator *= unit
        if step % STRIDE == 0:
            is_fixed = all(new == unit * old for new, old in zip(values, earlier))
            common = gcd(denominator, *values)
            values, denominator = [value // common for value in values], denominator // common
            if is_fixed:
                break
            if step > len(rows) + STRIDE:  # a chain without cycles has settled by now
                _require_short(denominator.bit_length() - start, step, steps, unit)
    return [fraction(value, denominator) for value in values]


def _require_short(growth: int, step: int, steps: int, unit: int) -> None:
    """Refuse if the denominator has kept growing, at a rate that will take it past the limit."""
    is_growing = unit > 1 and growth > (step - STRIDE) // 2
    if is_growing and growth * steps > MOST_BITS * step:
        raise LimitError(
            f"after so many steps the exact bounds would have more than {MAX_DIGITS:,} digits"
        )
