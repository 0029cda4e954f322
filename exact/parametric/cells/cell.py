"""One cell: its sides, its equations, and the signs that are proved on it."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from functools import cached_property, partial
from typing import TYPE_CHECKING

from exact.parametric.algebra import (
    Box,
    Equation,
    Point,
    Polynomial,
    factors,
    key,
    primitive,
    sign_at,
)
from exact.parametric.cells.intervals import Intervals, without_implied_lines
from exact.parametric.cells.products import Proof, Prover
from exact.parametric.cells.steps import Boundaries, Cut, Fact, Product, Step, Sum, make_positive
from exact.polynomials.multivariate import value_at
from polyhedra.time_limits import check_time

if TYPE_CHECKING:
    from exact.parametric.cells.clouds import Cloud, Floats


class Coincidence(Exception):
    """The sample point is special in its cell, so the task must start again from another."""


class Agenda:
    """What the cells of one box share: the work that is left, and the work that can be reused.

    A boundary waits until no other cell does, since by then it is known which sides are strict.
    """

    def __init__(self, box: Box) -> None:
        self.box = box
        self.prover = Prover(box)
        self.cells: list[Cell] = []
        self.boundaries: deque[Boundary] = deque()
        self.unrefuted: set[frozenset[str]] = set()
        self.face_keys = {name for names in self.prover.faces for name in names}

    @cached_property
    def floats(self) -> Floats:
        """NumPy is loaded only if a cell has several free parameters."""
        from exact.parametric.cells.clouds import Floats

        return Floats(self.box)


class Cell:
    """The points of the box that meet some equations, and at which no side is negative.

    The sides are in the parameters that the `equations` leave free. The cell may also lie on the
    roots of a `minimal_polynomial` in those. The `locus` is None until the sides have
    been simplified, and holds the cell's points after that.
    """

    sample: Point

    def __init__(self, agenda: Agenda, equations: Sequence[Equation] = (), depth: int = 0) -> None:
        self.depth = depth
        self.agenda = agenda
        self.box = agenda.box
        self.equations = equations
        self.minimal_polynomial: Polynomial | None = None
        self.sides: dict[str, Fact] = {}
        self.known: dict[str, Fact] = {}
        self.steps: list[Step] = []
        self.locus: Intervals | Cloud | None = None

    @property
    def free(self) -> list[int]:
        """The parameters that no equation has eliminated."""
        eliminated = {equation.variable for equation in self.equations}
        return [k for k in range(self.box.size) if k not in eliminated]

    @property
    def dimension(self) -> int:
        """The dimension of a cell that has a sample."""
        return len(self.free) - (1 if self.minimal_polynomial else 0)

    @property
    def inner_sides(self) -> list[Fact]:
        """The sides other than the faces of the box."""
        return [side for name, side in self.sides.items() if name not in self.agenda.face_keys]

    def points(self) -> Iterator[Point]:
        """Points inside the cell, with a value for every parameter."""
        for free in self.locus.points() if self.locus else ():
            point = list(free)
            for variable, top, bottom in reversed(self.equations):
                point[variable] = value_at(top, tuple(point)) / value_at(bottom, tuple(point))
            yield tuple(point)

    def reduced(self, polynomial: Polynomial) -> Polynomial:
        """A polynomial in the free parameters that has the same sign throughout the cell."""
        return self.reduced_together([polynomial])[0]

    def reduced_together(self, polynomials: Sequence[Polynomial]) -> Sequence[Polynomial]:
        """The same for several, which are all multiplied by one positive polynomial."""
        for equation in self.equations:
            polynomials = equation.substituted(polynomials)
        if self.minimal_polynomial is None:
            return polynomials
        remainders = [x % self.minimal_polynomial for x in polynomials]
        if isinstance(self.locus, Intervals):
            return remainders
        # On a surface the checker takes no remainders, and is only shown what is zero.
        return [x if remainder else remainder for x, remainder in zip(polynomials, remainders)]

    def is_known_positive(self, polynomial: Polynomial) -> bool:
        """Whether that takes no further proof."""
        polynomial = self.reduced(polynomial)
        if polynomial.is_constant():
            return bool(polynomial.leading_coefficient() > 0)
        fact = self.known.get(key(polynomial))
        return fact is not None and fact.is_strict

    def plainly_has_sign(self, polynomial: Polynomial, strict: bool) -> bool:
        """Whether a glance shows that requiring this sign would leave the cell as it is."""
        polynomial = self.reduced(polynomial)
        if polynomial.is_constant():
            level = polynomial.leading_coefficient()
            return bool(level > 0 if strict else level >= 0)
        return self._is_plain(polynomial, strict)

    def doubt(self, polynomial: Polynomial, strict: bool) -> float:
        """A guess at the work of requiring a sign that holds at the sample; 0 if it is known."""
        polynomial = self.reduced(polynomial)
        if polynomial.is_constant() or self.locus is None:
            return 0
        if fact := self.known.get(key(polynomial)):
            return 2 * len(fact.sides_to_open()) if strict else 0
        return 100 if self.locus.share_below(polynomial) else 1 + strict

    def require(
        self,
        non_negative: Sequence[Polynomial] = (),
        positive: Sequence[Polynomial] = (),
        zero: Sequence[Polynomial] = (),
    ) -> None:
        """Shrink the cell until these signs, which hold at its sample, hold throughout."""
        if any(map(self.reduced, zero)):
            raise Coincidence
        self._show_zeros([*non_negative, *zero])
        if self.box.size == 1:
            non_negative = without_implied_lines(non_negative)
        wanted = self._unknown(non_negative, False) | self._unknown(positive, True)
        parts = {name: self._factors(polynomial) for name, (polynomial, _) in wanted.items()}
        irreducible: dict[str, tuple[Polynomial, bool]] = {}
        for name, (_, strict) in sorted(wanted.items(), key=lambda item: item[1][1]):
            irreducible |= {key(factor): (factor, strict) for factor, _ in parts[name]}
        self._cut_along([x for name, (x, _) in irreducible.items() if name not in self.known])
        for name, (factor, strict) in irreducible.items():
            self._establish(name, factor, strict)
        if not isinstance(self.locus, Intervals):
            for name, (polynomial, _) in wanted.items():
                if name not in irreducible:
                    step = Product(parts[name])
                    self.steps.append(step)
                    premises = [self.known[key(factor)] for factor, _ in parts[name]]
                    self.known[name] = Fact(primitive(polynomial), products=[premises], step=step)

    def cut(self, polynomial: Polynomial) -> Fact:
        """Keep the part where an irreducible polynomial is not negative, and put the rest aside."""
        other, side, opposite = self.copy(), Fact(polynomial), Fact(-polynomial)
        other.add_sides([opposite], side)
        self.sides[side.key] = self.known[side.key] = side
        self.steps.append(Cut(side, other.steps))
        if self.locus:
            other.locus = self.locus.within(-polynomial)
            self.locus = self.locus.within(polynomial)
        self.agenda.cells.append(other)
        return side

    def add_sides(self, sides: Iterable[Fact], across: Fact | None = None) -> Boundaries:
        """Add sides that the checker already knows. The boundary of one that is opened later goes
        to the cell `across` the cut, unless that is open too."""
        added = []
        for side in sides:
            rival = self.sides.get(side.key)
            if rival is None or (side.is_strict and not rival.is_strict):
                self.sides[side.key] = self.known[side.key] = side
                added.append(side)
        place, closed = Boundaries(), {side for side in added if not side.is_strict}
        self.steps.append(place)
        sides_then = tuple(self.sides.values())
        boundary = partial(
            Boundary, self.equations, self.depth + 1, sides_then, closed, place, across
        )
        for side in closed:
            side.on_opening = lambda opened: self.agenda.boundaries.append(boundary(opened))
        return place

    def add_lemma(self, polynomial: Polynomial, proof: Proof) -> Fact:
        """Record that a polynomial is a sum of products of known facts."""
        step, products = self.add_sum(proof)
        lemma = Fact(polynomial, products=products, step=step)
        self.known[lemma.key] = lemma
        return lemma

    def add_sum(self, proof: Proof) -> tuple[Sum, list[list[Fact]]]:
        """Record a sum, and return it with its products."""
        products = [[self.known[name] for name in names] for _, names in proof]
        polynomials = ([fact.polynomial for fact in each] for each in products)
        step = Sum([(weight, x) for (weight, _), x in zip(proof, polynomials)])
        self.steps.append(step)
        return step, products

    def copy(self) -> Cell:
        """The same cell with no steps of its own yet."""
        twin = copy(self)
        twin.depth += 1
        twin.sides, twin.known, twin.steps = dict(self.sides), dict(self.known), []
        return twin

    def restarted(self) -> Cell:
        """A finished cell as the start of a further task, which leaves its own partition alone."""
        twin = self.copy()
        twin.sides, twin.known = {}, {}
        place = twin.add_sides([Fact(x.polynomial, x.is_strict) for x in self.sides.values()])

        def carried(fact: Fact) -> Fact:
            if not fact.products:
                return twin.sides[fact.key]
            if fact not in lemmas:
                products = [list(map(carried, each)) for each in fact.products]
                lemmas[fact] = Fact(fact.polynomial, products=products, step=fact.step)
                if not fact.is_strict:
                    place.weak_lemmas.append(lemmas[fact])
            return lemmas[fact]

        lemmas: dict[Fact, Fact] = {}
        twin.known = {name: carried(fact) for name, fact in self.known.items()}
        return twin

    def _show_zeros(self, polynomials: Iterable[Polynomial]) -> None:
        """On a surface, record which polynomials are multiples of its own."""
        if self.minimal_polynomial and not isinstance(self.locus, Intervals):
            for polynomial in polynomials:
                for equation in self.equations:
                    (polynomial,) = equation.substituted([polynomial])
                factor, remainder = divmod(polynomial, self.minimal_polynomial)
                if factor and not remainder:
                    self.steps.append(Product([(self.minimal_polynomial, 1), (factor, 1)]))

    def _unknown(
        self, polynomials: Iterable[Polynomial], strict: bool
    ) -> dict[str, tuple[Polynomial, bool]]:
        """Those whose signs are yet to be shown, reduced and by their keys."""
        unknown = {}
        for polynomial in polynomials:
            if not polynomial.is_constant():
                polynomial = self.reduced(polynomial)
            if polynomial.is_constant():
                level = polynomial.leading_coefficient()
                if level < 0 or (strict and level == 0):
                    raise Coincidence
                continue
            if self._is_plain(polynomial, strict):
                continue
            fact = self.known.get(name := key(polynomial))
            if fact is None or (strict and not fact.is_strict):
                if name not in unknown and sign_at(polynomial, self.sample) <= 0:
                    raise Coincidence
                unknown[name] = polynomial, strict
        return unknown

    def _is_plain(self, polynomial: Polynomial, strict: bool) -> bool:
        """On intervals, a sign that holds takes no step, since the checker decides it alone."""
        return isinstance(self.locus, Intervals) and self.locus.plainly_has_sign(polynomial, strict)

    def _factors(self, polynomial: Polynomial) -> list[tuple[Polynomial, int]]:
        """The irreducible factors, each positive at the sample."""
        return [(x * sign_at(x, self.sample), power) for x, power in factors(polynomial)]

    def _cut_along(self, polynomials: list[Polynomial]) -> None:
        """Cut along those that are seen to be negative. The deepest cut spares the most others."""
        while polynomials and self.locus:
            check_time()
            shares = [self.locus.share_below(x) for x in polynomials]
            if max(shares) == 0:
                return
            deepest = shares.index(max(shares))
            self.cut(polynomials[deepest])
            if not isinstance(self.locus, Intervals):
                self.locus.replenish()
            polynomials = [x for k, x in enumerate(polynomials) if k != deepest and shares[k]]

    def _establish(self, name: str, polynomial: Polynomial, strict: bool) -> None:
        """Prove the sign of an irreducible polynomial. Failing that, cut off where it may fail."""
        fact = self.known.get(name)
        if isinstance(self.locus, Intervals):
            if strict and name in self.sides and self.locus.touches(polynomial):
                make_positive([[self.sides[name]]])
            return
        if fact is None or (strict and fact.products and not fact.is_strict):
            check_time()
            proof = self.agenda.prover.on_cell(polynomial, self.inner_sides, self.known, strict)
            if proof:
                fact = self.add_lemma(polynomial, proof)
        fact = fact or self.cut(polynomial)
        if strict:
            make_positive([[fact]])


class Boundary:
    """Where a side that has been opened is zero. It was `closed` when it arose at some `place`."""

    def __init__(
        self,
        equations: Sequence[Equation],
        depth: int,
        sides: Sequence[Fact],
        closed: set[Fact],
        place: Boundaries,
        across: Fact | None,
        side: Fact,
    ) -> None:
        self._equations, self._sides, self._closed = equations, sides, closed
        self._depth, self._place, self._across, self._side = depth, place, across, side

    def cell(self, agenda: Agenda) -> Cell | None:
        """The boundary as a cell, unless the cell across the cut holds it."""
        if self._across is not None and not self._across.is_strict:
            return None
        # Sides that arose at the same place are strict only after their own cuts.
        sides = [Fact(x.polynomial, x.is_strict and x not in self._closed) for x in self._sides]
        self._closed.discard(self._side)
        cell = Cell(agenda, self._equations, self._depth)
        cell.add_sides([*sides, Fact(-self._side.polynomial)])
        self._place.cuts.append(Cut(self._side, cell.steps))
        return cell
