"""The programs for belief functions and for 2-monotone lower probabilities.

Both are exact for the terms on events. Other terms are bound by coherence alone.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from functools import partial, reduce
from itertools import combinations, pairwise
from operator import and_, or_
from typing import NamedTuple, TypeAlias

from exact.core.errors import LimitError
from polyhedra.bitsets import bitset
from polyhedra.linear import SparseVector
from proofs.claims.polynomials import ONE, ZERO, Polynomial
from proofs.claims.programs import Block, Program, coherent_program
from proofs.claims.steps import Attained, Fact
from proofs.claims.terms import mask_of
from proofs.claims.translation import Translation

MAX_FOCAL_SETS, MAX_LATTICE = 20_000, 256

Values: TypeAlias = tuple[Fraction | int, ...]
State: TypeAlias = tuple[frozenset[int], int]
"""A focal set of cells, and the one among them to which P sends its mass."""


class Capacity(NamedTuple):
    """Möbius masses on sets of cells, and the masses of P if the facts are about it."""

    mobius: dict[frozenset[int], Fraction]
    member: dict[int, Fraction]


Reader: TypeAlias = Callable[[SparseVector], Capacity]
"""How to read a model from a point of its program."""


def capacity_program(
    translation: Translation, facts: Sequence[Fact], atoms: Iterable[int] | None, is_belief: bool
) -> tuple[Program, Reader]:
    """The program of a case for belief functions, or else for all 2-monotone models."""
    program = Program(translation, facts, atoms)
    terms = {k: program.terms[k] for k in program.seen if program.terms[k].kind in ("lower", "P")}
    plain = [k for k, term in terms.items() if term.is_on_events and not term.is_conditional]
    if len(plain) < len(terms):
        program = coherent_program(translation, facts, atoms)
    else:
        program.add_witnesses(["min"])
    lowers = [k for k in plain if terms[k].kind == "lower"]
    members = [k for k in plain if terms[k].kind == "P"]
    add_capacity = _add_belief_function if is_belief else _add_two_monotone
    return program, add_capacity(program, lowers, members)


def _add_belief_function(program: Program, lowers: list[int], members: list[int]) -> Reader:
    """One unknown for each focal set and each cell in it to which P may send that mass.

    All members arise so (Dempster, Upper and lower probabilities induced by a multivalued mapping).
    The terms see only their minima on a focal set, so one set stands for all with those minima.
    """
    states = focal_sets(program, lowers, members)
    columns = {values: program.new_column() for values in states}
    total = program.add_row(dict.fromkeys(columns.values(), 1), 1, True)
    block = Block(program.translation.member, None, {}, total)
    program.blocks.append(block)
    for place, k in enumerate(lowers + members):
        entries = {column: values[place] for values, column in columns.items()}
        block.term_rows[k] = program.add_row({**entries, program.column_of(k): -1}, 0, True)
    return partial(_belief_function, {columns[values]: state for values, state in states.items()})


def focal_sets(program: Program, lowers: list[int], members: list[int]) -> dict[Values, State]:
    """For each list of values that the terms can take on one focal set, such a set."""
    tables = {k: program.terms[k].tables[()] for k in lowers + members}
    # With each value's rank written in unary, a minimum is a bitwise `and`.
    codes = dict.fromkeys(program.cells, 0)
    for k in lowers:
        ranks = {x: rank for rank, x in enumerate(sorted({tables[k][cell] for cell in codes}))}
        codes = {
            a: code << len(ranks) | (1 << ranks[tables[k][a]]) - 1 for a, code in codes.items()
        }
    payoffs = {cell: tuple(tables[k][cell] for k in members) for cell in codes}
    states = {(codes[cell], payoffs[cell]): (frozenset([cell]), cell) for cell in codes}
    minima: set[int] = set()
    for cell in sorted(codes, key=codes.__getitem__, reverse=True):
        if (code := codes[cell]) not in minima:  # otherwise some earlier cells do as much together
            minima |= {code, *(code & other for other in minima)}
            for (other, payoff), (cells, chosen) in list(states.items()):
                if (code & other, payoff) not in states:
                    states[code & other, payoff] = cells | {cell}, chosen
        if len(states) > MAX_FOCAL_SETS:
            raise LimitError(
                f"the terms tell apart more than {MAX_FOCAL_SETS:,} focal sets,"
                " which is past the limit for belief functions"
            )
    return {
        (*(min(tables[k][a] for a in cells) for k in lowers), *payoffs[chosen]): (cells, chosen)
        for cells, chosen in states.values()
    }


def _belief_function(states: dict[int, State], point: SparseVector) -> Capacity:
    capacity = Capacity({}, {})
    for column, (cells, cell) in states.items():
        if column in point.entries:
            capacity.mobius[cells] = capacity.mobius.get(cells, 0) + point[column]
            capacity.member[cell] = capacity.member.get(cell, 0) + point[column]
    return capacity


def _add_two_monotone(program: Program, lowers: list[int], members: list[int]) -> Reader:
    """One unknown for each union and intersection of the terms' level sets.

    A monotone and supermodular function on that lattice extends to all events, by giving each the
    value of the largest element inside it. Sets are bit masks of atoms.
    """
    translation, live = program.translation, bitset(program.cells)
    levels = {k: _level_sets(program, k) for k in lowers}
    generators = [mask for _, steps in levels.values() for _, mask in steps]
    everything = translation.everything
    around = (
        reduce(and_, (s for s in generators if s >> a & 1), everything) for a in program.cells
    )
    irreducible = {mask & live: mask for mask in around}
    lattice = {0: 0}
    for key, mask in irreducible.items():
        lattice |= {s | key: t | mask for s, t in lattice.items() if s | key not in lattice}
        if len(lattice) > MAX_LATTICE:
            raise LimitError(
                f"the terms' events have more than {MAX_LATTICE} unions and intersections,"
                " which is past the limit for 2-monotone models"
            )
    lattice |= {mask & live: mask for mask in generators}
    value = {0: ZERO, live: ONE}
    for key in sorted(lattice.keys() - value.keys()):
        value[key] = translation.unknown("lower", translation.indicator(lattice[key]))
    inequalities = [*_supermodularity(value, list(irreducible))]
    for k, (least, steps) in levels.items():
        integral = Polynomial.sum([ONE * least, *(value[s & live] * rise for rise, s in steps)])
        inequalities += [integral - Polynomial.unknown(k), Polynomial.unknown(k) - integral]
    for inequality in filter(None, inequalities):
        attaining = tuple(k for k, x in inequality.linear_part().items() if x > 0)
        program.add_inequality(Attained(inequality, attaining))
    member = None
    if members:
        added = [k for term in value.values() for k in term.linear_part()]
        program.add_member([*program.high, *added])
        member = program.blocks[-1]
    return partial(_two_monotone, program, value, member)


def _level_sets(program: Program, k: int) -> tuple[Fraction, list[tuple[Fraction, int]]]:
    """A term's least value, and each further rise with the set on which it happens."""
    table = program.terms[k].tables[()]
    levels = sorted({Fraction(table[cell]) for cell in program.cells})
    return levels[0], [
        (high - low, mask_of(x >= high for x in table)) for low, high in pairwise(levels)
    ]


def _supermodularity(value: dict[int, Polynomial], irreducible: list[int]) -> Iterator[Polynomial]:
    """The smallest steps and squares of the lattice, from which the others follow."""
    below = {
        s: reduce(or_, (t for t in irreducible if t != s and t & s == t), 0) for s in irreducible
    }
    for s in irreducible:
        yield value[s] - value[below[s]]
    for base in value:
        covers = [base | s for s in irreducible if s & ~base and not below[s] & ~base]
        for a, b in combinations(covers, 2):
            yield Polynomial.sum([value[a | b], value[base], -value[a], -value[b]])


def _two_monotone(
    program: Program, value: dict[int, Polynomial], member: Block | None, point: SparseVector
) -> Capacity:
    masses: dict[int, Fraction] = {}
    for key in sorted(value):
        parts = [point[program.column_of(k)] for k in value[key].linear_part()]
        inner = sum(mass for s, mass in masses.items() if s & key == s)
        if mass := value[key].constant + sum(parts) - inner:
            masses[key] = mass
    mobius = {frozenset(a for a in program.cells if s >> a & 1): x for s, x in masses.items()}
    columns = member.columns.items() if member else ()
    return Capacity(mobius, {cell: point[own[()]] for cell, own in columns if point[own[()]]})
