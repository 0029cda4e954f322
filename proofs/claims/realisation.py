"""From a point of a case's program to a world, which may or may not refute the claim."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from typing import TypeAlias

from polyhedra.linear import SparseVector
from proofs.claims.capacities import Capacity
from proofs.claims.programs import Block, Program, Row
from proofs.claims.syntax import CAPACITIES
from proofs.claims.worlds import World, allocation

Outcome: TypeAlias = tuple[int, tuple[Fraction, ...]]
"""An atom, and the value of each gamble."""

REPAIRS = 6


def worlds_at(program: Program, point: SparseVector, capacity: Capacity | None) -> Iterator[World]:
    """The world of this point; then those of points that expect nothing where there is no mass."""
    yield world_at(program, point, capacity)
    extra: list[Row] = []
    for _ in range(REPAIRS if capacity is None else 0):
        stray = [b.columns[cell] for b in program.blocks for cell in stray_cells(b, point)]
        if not stray:
            return
        massive = [Row.of({own[()]: 1, program.MARGIN: -1}) for own in stray]
        barren = [Row.of({column: 1}, 0, True) for own in stray for column in own.values()]
        for rows in massive, barren:
            if (repaired := program.point_with(extra + rows)) is not None:
                point, extra = repaired, extra + rows
                break
        else:
            return
        yield world_at(program, point, None)


def stray_cells(block: Block, point: SparseVector) -> list[int]:
    """The cells without mass on which a gamble has some expectation all the same."""
    nonzero = point.entries
    return [
        cell
        for cell, own in block.columns.items()
        if own[()] not in nonzero and any(column in nonzero for column in own.values())
    ]


def world_at(program: Program, point: SparseVector, capacity: Capacity | None) -> World:
    claim = program.translation.claim
    events, gambles = program.translation.events, claim.gambles
    blocks = sorted(program.blocks, key=lambda block: block.head.kind != "P")
    spreads = [(b.head, _masses(b, point, gambles)) for b in blocks if b.columns]
    points = [masses for head, masses in spreads if head.kind != "min" and not head.is_conditional]
    outcomes = {outcome for _, masses in spreads for outcome in masses}
    focal: dict[frozenset[Outcome], Fraction] = {}
    if capacity:
        nothing = (Fraction(0),) * len(gambles)
        focal = {frozenset((a, nothing) for a in s): x for s, x in capacity.mobius.items()}
        points = [{(a, nothing): x for a, x in capacity.member.items()}]
        outcomes = outcomes.union(*focal)
    elif claim.models in CAPACITIES:
        # Only these two are sure to be in the class: a precise model, and one vacuous on a set.
        support = frozenset(outcome for masses in points for outcome in masses)
        precise = {frozenset([outcome]): x for outcome, x in points[0].items()}
        focal, points = precise if len(points) == 1 else {support: Fraction(1)}, points[:1]
    listed = sorted(outcomes)
    place = {outcome: k for k, outcome in enumerate(listed)}
    values: dict[str, Sequence[Fraction | int]] = {
        **{name: [atom >> k & 1 for atom, _ in listed] for k, name in enumerate(events)},
        **{name: [payoffs[k] for _, payoffs in listed] for k, name in enumerate(gambles)},
    }
    mobius = [(frozenset(map(place.__getitem__, s)), x) for s, x in focal.items()]
    if not points[0]:
        return World.of(values, [allocation(mobius, [0] * len(listed))], mobius)
    return World.of(values, ([masses.get(x, 0) for x in listed] for masses in points), mobius)


def atoms_of(world: World, events: Sequence[str]) -> list[int]:
    """The atom of each outcome."""
    return [
        sum(int(world.values[name][place]) << k for k, name in enumerate(events))
        for place in range(world.size)
    ]


def _masses(
    block: Block, point: SparseVector, gambles: Sequence[str]
) -> Mapping[Outcome, Fraction]:
    """One outcome for each cell with mass, at which each gamble has its mean on that cell.

    Expectation on cells without mass moves to the first with some. Unless events multiply gambles,
    that changes no term; and it breaks no pointwise fact, as it is a direction that they all allow.
    """
    masses: dict[Outcome, Fraction] = {}
    moved = stray_cells(block, point)
    for cell, own in block.columns.items():
        if own[()] in point.entries:
            sources = [own, *(block.columns[other] for other in moved)]
            means = [
                sum((point[s[name,]] for s in sources if (name,) in s), Fraction(0))
                / point[own[()]]
                for name in gambles
            ]
            masses[cell, tuple(means)], moved = point[own[()]], []
    return masses
