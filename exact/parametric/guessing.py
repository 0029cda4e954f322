"""A short formula that fits exact values at sample points. It is a guess until it is verified.

Sets of samples are held as the bits of an integer.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from itertools import islice
from math import log
from operator import and_, or_
from typing import NamedTuple

from exact.parametric.algebra import Box, Point, Polynomial, factors, key, sign_at
from exact.parametric.cells.cell import Cell
from exact.parametric.formulas import (
    ANY_SIGN,
    NEGATIVE,
    NON_NEGATIVE,
    POSITIVE,
    ZERO,
    Branch,
    Condition,
    Expression,
    Formula,
    Junction,
    Missing,
    Quotient,
    Sign,
    all_of,
    any_of,
    conjuncts,
    extremum,
    tidied,
)
from exact.polynomials.algebraic import Real
from polyhedra.bitsets import bitset, members
from polyhedra.time_limits import check_time

MOST_TERMS = 40
"""More terms than this are not compared with each other."""


class Inseparable(Exception):
    """The polynomials at hand do not tell two samples apart."""


class Sample(NamedTuple):
    """A point of a cell, with the cell's term and its value there; None if it has no value."""

    point: Point
    cell: Cell
    term: Quotient | None
    value: Real | None


class Samples:
    """Samples from every cell of a partition. Those from one cell are never told apart."""

    def __init__(self, box: Box) -> None:
        self.box = box
        self.samples: list[Sample] = []
        self.cells: dict[Cell, int] = {}
        self._faces = {key(face): face for faces in box.faces for face in faces}
        self._signs: dict[str, tuple[int, dict[int, int]]] = {}
        self._comparisons: dict[str, tuple[int, dict[int | None, int]]] = {}

    def add(self, cell: Cell, term: Quotient | None, points: Iterable[Point]) -> None:
        """Add points of a cell."""
        for point in points:
            self.cells[cell] = self.cells.get(cell, 0) | 1 << len(self.samples)
            self.samples.append(Sample(point, cell, term, term and term.at(point)))

    def guess(self, with_extrema: bool) -> Formula:
        """Branches, from the cells of most dimensions down. Where the model has no value is said
        once after the first branch, if that is shorter than to repeat it in the later ones."""
        everything = (1 << len(self.samples)) - 1
        valueless = bitset(k for k, x in enumerate(self.samples) if x.term is None)
        first = list(islice(self._branches(everything, with_extrema), 1))
        left = everything & ~self.where(first[0].condition) if first else 0
        rest = list(self._branches(left, with_extrema))
        if len(rest) > 1 and left & valueless:
            loss = Branch(Missing.NO_VALUE, self._separating(left & valueless, left & ~valueless))
            shorter = [loss, *self._branches(left & ~valueless, with_extrema)]
            rest = min(rest, shorter, key=lambda x: sum(_size(y.condition) for y in x))
        return self._narrowed([*first, *rest])

    def _narrowed(self, formula: list[Branch]) -> Formula:
        """Without the alternatives in a condition whose samples later branches get right too."""
        for place, (value, _) in enumerate(formula[:-1]):
            for spare in _alternatives_in(formula[place].condition):
                narrower = Branch(value, _without(formula[place].condition, spare))
                if self._fits([*formula[:place], narrower, *formula[place + 1 :]]):
                    formula[place] = narrower
        return formula

    def _fits(self, formula: Formula) -> bool:
        left = (1 << len(self.samples)) - 1
        valueless = bitset(k for k, x in enumerate(self.samples) if x.term is None)
        for value, condition in formula:
            right = valueless if isinstance(value, Missing) else self._compared(value)[0]
            if left & self.where(condition) & ~right:
                return False
            left &= ~self.where(condition)
        return not left & ~valueless

    def where(self, condition: Condition) -> int:
        """The samples that meet a condition."""
        if isinstance(condition, Sign):
            masks = self._sign_masks(condition.polynomial)
            return sum(masks[sign] for sign in condition.signs)
        parts = map(self.where, condition.parts)
        return reduce(and_, parts, -1) if condition.is_all else reduce(or_, parts, 0)

    def _branches(self, left: int, with_extrema: bool) -> Iterator[Branch]:
        while valued := [k for k in members(left) if self.samples[k].term]:
            check_time()
            first = max((self.samples[k].cell for k in valued), key=lambda cell: cell.dimension)
            surface = _surface(first)
            cells = dict.fromkeys(self.samples[k].cell for k in valued)
            group = left & sum(self.cells[cell] for cell in cells if _surface(cell) == surface)
            expression = self._expression(group, with_extrema)
            fitting = self._compared(expression)[0]
            provisos = self._provisos(expression, fitting & group)
            allowed = left & self.where(provisos)
            good = sum(
                x & left for x in self.cells.values() if x & left & ~(fitting & allowed) == 0
            )
            condition = tidied(
                self.box, all_of([self._separating(good, allowed & ~good), provisos])
            )
            if not good:
                raise Inseparable
            yield Branch(expression, condition)
            left &= ~good

    def _expression(self, group: int, with_extrema: bool) -> Expression:
        """One that fits the whole group if there is one, or else the term that fits the most."""
        each = (self.samples[k].term for k in members(group))
        terms = sorted({str(term): term for term in each if term}.values(), key=_complexity)
        if with_extrema and 1 < len(terms) <= MOST_TERMS:
            defined = [x for x in terms if not self._compared(x)[None] & group]
            found = [x for sign in (1, -1) if (x := self._lattice(defined, group, sign))]
            shortest = min(found, key=lambda x: len(list(x.terms())), default=None)
            if shortest and len(list(shortest.terms())) <= len(terms) + 2:
                return shortest
        return max(terms, key=lambda term: (self._compared(term)[0] & group).bit_count())

    def _lattice(self, terms: Sequence[Quotient], group: int, sign: int) -> Expression | None:
        """A maximum of minima (`sign` 1) or the reverse. No minimum may ever exceed the value, and
        at each sample one must reach it."""
        masks = [self._compared(term) for term in terms]
        reaching = [group & (x[0] | x[sign]) for x in masks]
        within = [group & (x[0] | x[-sign]) for x in masks]
        minima, left = [], group
        while left:
            candidates = [k for k, mask in enumerate(reaching) if mask & left & -left]
            chosen = _cover(group, {k: within[k] for k in candidates})
            if chosen is None:
                return None
            minima.append(sorted(chosen))
            left &= ~reduce(and_, (reaching[k] for k in chosen))
        reached = {k: reduce(and_, (reaching[j] for j in x)) for k, x in enumerate(minima)}
        needed = sorted(minima[k] for k in _cover(group, reached) or ())
        return extremum(sign, [extremum(-sign, [terms[k] for k in x]) for x in needed])

    def _provisos(self, expression: Expression, samples: int) -> Condition:
        """No factor of a denominator is zero, and each has a sign that it has at these samples."""
        divisors = {key(x): x for term in expression.terms() for x, _ in factors(term.denominator)}
        provisos = []
        for divisor in divisors.values():
            if not any(self.box.is_plainly_positive(sign * divisor) for sign in (1, -1)):
                masks = self._sign_masks(divisor)
                provisos.append(Sign(divisor, frozenset(s for s in (1, -1) if masks[s] & samples)))
        return all_of(provisos)

    def _separating(self, good: int, bad: int) -> Condition:
        """A short condition that the good samples meet and the bad ones do not."""
        excluding = all_of(
            any_of(x.negated() for x in each) for each in self._alternatives(bad, good)
        )
        if _size(excluding) > 1:
            including = any_of(map(all_of, self._alternatives(good, bad)))
            excluding = min(excluding, including, key=_size)
        return tidied(self.box, excluding)

    def _alternatives(self, wanted: int, avoided: int) -> list[list[Sign]]:
        """Conjunctions that between them hold at the wanted samples, and at no avoided one."""
        found, left = [], wanted
        while left:
            check_time()
            seed = max(members(left), key=lambda k: self.samples[k].cell.dimension)
            try:
                atoms = self._conjunction(seed, left, avoided, [self.samples[seed].cell])
            except Inseparable:
                atoms = self._conjunction(seed, left, avoided, self.cells)
            found.append(atoms)
            left &= ~self.where(all_of(atoms))
        masks = {k: self.where(all_of(atoms)) for k, atoms in enumerate(found)}
        return [found[k] for k in sorted(_cover(wanted, masks) or ())]

    def _conjunction(
        self, seed: int, wanted: int, avoided: int, cells: Iterable[Cell]
    ) -> list[Sign]:
        """Conditions from these cells that hold at the seed, by Quinlan's information gain
        (Learning logical definitions from relations)."""
        atoms = [(x, mask) for x in self._atoms(cells) if (mask := self.where(x)) >> seed & 1]
        chosen, left = {}, avoided
        while left:
            gains = [_gain(wanted, left, mask) for _, mask in atoms]
            if max(gains, default=0) <= -1 or not atoms:
                raise Inseparable
            best = gains.index(max(gains))
            chosen[best] = ~atoms[best][1]
            wanted, left = wanted & atoms[best][1], left & atoms[best][1]
        return [atoms[k][0] for k in sorted(_irredundant(avoided, chosen))]

    def _atoms(self, cells: Iterable[Cell]) -> list[Sign]:
        """The conditions that bound the cells, as they stand and then with other relations."""
        own = [atom for cell in cells for atom in _bounding(cell)]
        own = sorted({(key(x.polynomial), x.signs): x for x in own}.values(), key=_length)
        others = {
            key(x.polynomial): x.polynomial for x in own if key(x.polynomial) not in self._faces
        }
        relations = NON_NEGATIVE, POSITIVE, ZERO, ZERO | NEGATIVE, NEGATIVE
        variants = [Sign(x, signs) for x in self._faces.values() for signs in (POSITIVE, ZERO)]
        variants += [Sign(x, signs) for x in others.values() for signs in relations]
        return own + variants

    def _sign_masks(self, polynomial: Polynomial) -> dict[int, int]:
        """The samples at which a polynomial has each sign."""
        done, masks = self._signs.get(name := key(polynomial), (0, dict.fromkeys(ANY_SIGN, 0)))
        for k in range(done, len(self.samples)):
            masks[sign_at(polynomial, self.samples[k].point)] |= 1 << k
        self._signs[name] = len(self.samples), masks
        return masks

    def _compared(self, expression: Expression) -> dict[int | None, int]:
        """The samples at which an expression is above, at or below the value, or either is none."""
        name = str(expression)
        done, masks = self._comparisons.get(name, (0, dict.fromkeys([*ANY_SIGN, None], 0)))
        for k, (point, _, _, value) in enumerate(self.samples[done:], start=done):
            own = None if value is None else expression.at(point)
            masks[None if own is None else int(own > value) - int(own < value)] |= 1 << k
        self._comparisons[name] = len(self.samples), masks
        return masks


def _alternatives_in(condition: Condition) -> list[Condition]:
    """The parts of the disjunctions that a condition requires."""
    disjunctions = (x for x in conjuncts(condition) if isinstance(x, Junction))
    return [part for disjunction in disjunctions for part in disjunction.parts]


def _without(condition: Condition, spare: Condition) -> Condition:
    return all_of(
        any_of(part for part in x.parts if part is not spare) if isinstance(x, Junction) else x
        for x in conjuncts(condition)
    )


def _bounding(cell: Cell) -> Iterator[Sign]:
    for equation in cell.equations:
        yield Sign(equation.polynomial, ZERO)
    if cell.minimal_polynomial:
        yield Sign(cell.minimal_polynomial, ZERO)
    for side in cell.inner_sides:
        yield Sign(side.polynomial, POSITIVE if side.is_strict else NON_NEGATIVE)


def _surface(cell: Cell) -> frozenset[str]:
    """What cells on the same equations have in common."""
    return frozenset(key(x.polynomial) for x in _bounding(cell) if x.signs == ZERO)


def _gain(wanted: int, avoided: int, mask: int) -> float:
    """How much a further condition helps; -1 if it excludes nothing."""
    before, wrong = wanted.bit_count(), avoided.bit_count()
    kept, still_wrong = (wanted & mask).bit_count(), (avoided & mask).bit_count()
    if still_wrong == wrong:
        return -1
    gain = kept * (log(kept / (kept + still_wrong)) - log(before / (before + wrong)))
    return max(gain, -0.5) + (before if kept == before else 0) * (wrong + 1)


def _cover(wanted: int, masks: dict[int, int]) -> list[int] | None:
    """A few of the masks that cover what is wanted, or None if they all do not."""
    chosen, left = {}, wanted
    while left:
        best = max(masks, key=lambda k: (masks[k] & left).bit_count(), default=None)
        if best is None or not masks[best] & left:
            return None
        chosen[best] = masks[best]
        left &= ~masks[best]
    return _irredundant(wanted, chosen)


def _irredundant(wanted: int, masks: dict[int, int]) -> list[int]:
    """Masks that cover what is wanted, less those that the others make needless."""
    kept = dict(masks)
    for name in masks:
        if wanted & ~reduce(or_, (x for other, x in kept.items() if other != name), 0) == 0:
            del kept[name]
    return list(kept)


def _size(condition: Condition) -> int:
    return sum(1 for _ in condition.atoms())


def _length(atom: Sign) -> tuple[int, int]:
    return int(atom.polynomial.total_degree()), len(atom.polynomial)


def _complexity(term: Quotient) -> tuple[int, int, str]:
    top, bottom = term.numerator, term.denominator
    return int(top.total_degree() + bottom.total_degree()), len(top) + len(bottom), str(top)
