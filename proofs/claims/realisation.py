"""From a point of a case's program to worlds, which may or may not refute the claim."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from math import prod
from typing import TypeAlias

from polyhedra.linear import SparseVector
from proofs.claims.capacities import Capacity
from proofs.claims.classes import Others
from proofs.claims.evaluation import Values
from proofs.claims.nodes import Name
from proofs.claims.programs import Block, Program, Row
from proofs.claims.translation import Translation
from proofs.claims.worlds import World, allocation

Outcome: TypeAlias = tuple[int, tuple[Fraction, ...]]
"""An atom, and the value of each gamble."""

REPAIRS = 6


def worlds_at(program: Program, point: SparseVector, capacity: Capacity | None) -> Iterator[World]:
    """The worlds of this point; then those of points that more nearly stand for a model."""
    yield from _worlds(program, point, capacity)
    if capacity is None:
        for repaired in _repairs(program, point):
            yield from _worlds(program, repaired, None)


def _repairs(program: Program, point: SparseVector) -> Iterator[SparseVector]:
    """Points in which a number is the same on all cells, and nothing is expected without mass."""
    extra = [*_pinning(program, point)]
    if extra:
        pinned = program.point_with(extra)
        if pinned is None:
            return
        point = pinned
        yield point
    for _ in range(REPAIRS):
        stray = [b.columns[cell] for b in program.blocks for cell in stray_cells(b, point)]
        if not stray:
            return
        massive = [Row.of({own[()]: 1, program.MARGIN: -1}) for own in stray]
        barren = [Row.of({column: 1}, 0, True) for own in stray for column in own.values()]
        for rows in massive, barren:
            repaired = program.point_with(extra + rows)
            if repaired is not None:
                point, extra = repaired, extra + rows
                yield point
                break
        else:
            return


def _pinning(program: Program, point: SparseVector) -> Iterator[Row]:
    """With the terms inside gambles held at their values, their products with masses are linear."""
    values = {k: point[column] for k, column in program.term_columns.items()}
    for block in program.blocks:
        for own in block.columns.values():
            for monomial, column in own.items():
                names = tuple(x for x in monomial if isinstance(x, str))
                if names != monomial and names in own:
                    factor = prod(values.get(k, 0) for k in monomial if isinstance(k, int))
                    yield Row.of({column: 1, own[names]: -factor}, 0, True)


def stray_cells(block: Block, point: SparseVector) -> list[int]:
    """The cells without mass on which a gamble has some expectation all the same."""
    nonzero = point.entries
    return [
        cell
        for cell, own in block.columns.items()
        if own[()] not in nonzero and any(column in nonzero for column in own.values())
    ]


def atoms_at(program: Program, point: SparseVector, capacity: Capacity | None) -> set[int]:
    """The atoms that have an outcome in the worlds of this point."""
    columns = (item for block in program.blocks for item in block.columns.items())
    atoms = {cell for cell, own in columns if own[()] in point.entries}
    return atoms.union(*capacity.mobius) if capacity else atoms


def atoms_of(world: World, translation: Translation) -> list[int]:
    """The atom of each outcome, in a world where the claim is defined."""
    rows = map(world.evaluator(translation.models).row, translation.diagram)
    bits = [[int(x) << k for x in row] for k, row in enumerate(rows)]
    return [*map(sum, zip(*bits))] or [0] * world.size


def _worlds(program: Program, point: SparseVector, capacity: Capacity | None) -> Iterator[World]:
    translation = program.translation
    blocks = sorted(program.blocks, key=lambda block: block.head.kind != "P")
    spreads = [(b.head, _masses(b, point, translation.gambles)) for b in blocks if b.columns]
    nothing = (Fraction(0),) * len(translation.gambles)
    outcomes = {outcome for _, masses in spreads for outcome in masses}
    if capacity:
        outcomes |= {(atom, nothing) for cells in capacity.mobius for atom in cells}
    listed = sorted(outcomes)
    values = _values(program, point, listed)
    if capacity:
        place = {outcome: k for k, outcome in enumerate(listed)}
        focal = [(frozenset(place[a, nothing] for a in s), x) for s, x in capacity.mobius.items()]
        world = World.of(values, [[1] * len(listed)], focal)
        member = [capacity.member.get(a, 0) if x == nothing else 0 for a, x in listed]
        yield World.of(values, [member if any(member) else allocation(world.mobius, member)], focal)
        return
    rows = [(head, [masses.get(x, 0) for x in listed]) for head, masses in spreads]
    points = [x for head, x in rows if head.kind in ("lower", "P") and not head.is_conditional]
    conditioned = [x for head, x in rows if head.is_conditional]
    separating = [x for head, x in rows if head.kind == "mass"]
    yield from translation.models.realise(values, points, Others(conditioned, separating))


def _values(program: Program, point: SparseVector, listed: Sequence[Outcome]) -> dict[str, Values]:
    translation = program.translation
    values: dict[str, Values] = {name: [0] * len(listed) for name in translation.reals}
    for k, column in program.term_columns.items():
        label = program.terms[k].label
        if isinstance(label, Name):
            values[label.name] = [point[column]] * len(listed)
    for k, event in enumerate(translation.diagram):
        if isinstance(event, Name):
            values[event.name] = [atom >> k & 1 for atom, _ in listed]
    for k, name in enumerate(translation.gambles):
        values[name] = [payoffs[k] for _, payoffs in listed]
    return values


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
