"""Making a new cell ready for a task: simple sides, no hidden equation, and a point inside."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import islice

from exact.parametric.algebra import Equation, Polynomial, degrees, factors, key, primitive
from exact.parametric.cells.cell import Cell
from exact.parametric.cells.intervals import Intervals
from exact.parametric.cells.products import Proof
from exact.parametric.cells.steps import Empty, Fact, Product, make_positive
from exact.polynomials.multivariate import coefficients
from polyhedra.time_limits import check_time

CHEAP_SUMS = 3
BUDGETS = (200, 1500)
"""The sizes of the linear programs with which the general prover tries to show a cell empty."""


class IsEmpty(Exception):
    """The steps so far show that the cell has no point."""


def prepare(cell: Cell) -> Empty | None:
    """Give the cell a locus with points, or show it empty. If both fail, it has no locus."""
    try:
        if cell.locus is None:
            _simplify(cell)
        if isinstance(cell.locus, Intervals):
            return None if cell.locus.ends else Empty()
        return _find_points(cell)
    except IsEmpty:
        return Empty()


def _simplify(cell: Cell) -> None:
    """Make the sides irreducible, and solve the equations that opposite sides state."""
    while True:
        check_time()
        way = _way_to_solve(cell)
        # Factors are given signs by opening sides, which is of no use while a face is zero.
        if way is None or not coefficients(*way)[1].is_constant():
            _factor_sides(cell)
            way = _way_to_solve(cell)
        if way is None:
            break
        _eliminate(cell, *way)
    zeros = _zeros(cell)
    free = cell.free
    cell.minimal_polynomial = zeros[0] if zeros else None
    if len(free) <= 1:
        sides = [side.polynomial for side in cell.sides.values()]
        variable = free[0] if free else None
        cell.locus = Intervals.of(cell.box, variable, sides, cell.minimal_polynomial)
    else:
        from exact.parametric.cells.clouds import Cloud
        from exact.parametric.cells.surfaces import Surface

        sides = [side.polynomial for side in cell.inner_sides]
        if zeros:
            sides = [side for side in sides if side not in (zeros[0], -zeros[0])]
            cell.locus = Surface(cell.agenda.floats, free, sides, zeros[0])
        else:
            cell.locus = Cloud(cell.agenda.floats, free, sides)


def _zeros(cell: Cell) -> list[Polynomial]:
    """The polynomials that are sides with both signs."""
    zeros = []
    for side in cell.sides.values():
        if side.polynomial.leading_coefficient() > 0:
            opposite = cell.sides.get(key(-side.polynomial))
            if opposite and (side.is_strict or opposite.is_strict):
                raise IsEmpty
            if opposite:
                zeros.append(side.polynomial)
    return zeros


def _way_to_solve(cell: Cell) -> tuple[Polynomial, int] | None:
    """An equation, and a parameter in which it is linear with a slope that need not be zero."""
    zeros = _zeros(cell)
    ways = [
        (zero, k)
        for zero in zeros
        for k, degree in enumerate(degrees(zero))
        if degree == 1 and all(coefficients(zero, k)[1] % other for other in zeros)
    ]
    return min(ways, key=lambda way: _difficulty(*way), default=None)


def _difficulty(polynomial: Polynomial, variable: int) -> tuple[int, ...]:
    """Later parameters are eliminated first, by short equations that need no division."""
    slope = coefficients(polynomial, variable)[1]
    return int(slope.total_degree()), len(polynomial), len(slope), -variable


def _eliminate(cell: Cell, polynomial: Polynomial, variable: int) -> None:
    level, slope = coefficients(polynomial, variable)
    if slope.is_constant():
        equation = Equation(variable, -level / slope, cell.box.one)
    else:
        parts = [(_signed(cell, factor) or cell.cut(factor), n) for factor, n in factors(slope)]
        make_positive([[fact for fact, _ in parts]])
        cell.steps.append(Product([(fact.polynomial, n) for fact, n in parts]))
        sign = _sign_of_rest(slope, parts)
        equation = Equation(variable, -sign * level, sign * slope)
    cell.steps.append(equation)
    cell.equations = [*cell.equations, equation]
    sides = []
    for side in cell.sides.values():
        (reduced,) = equation.substituted([side.polynomial])
        if not reduced.is_constant():
            sides.append(Fact(primitive(reduced), side.is_strict))
        elif reduced.leading_coefficient() < 0 or (side.is_strict and not reduced):
            raise IsEmpty
    cell.sides, cell.known = {}, {}
    cell.add_sides(sides)


def _factor_sides(cell: Cell) -> None:
    """Put in place of each reducible side what it says about its factors."""
    for side in list(cell.sides.values()):
        if side.polynomial.total_degree() > 1:
            parts = factors(side.polynomial)
            if len(parts) > 1 or parts[0][1] > 1:
                _replace_by_factors(cell, side, parts)


def _replace_by_factors(cell: Cell, side: Fact, parts: Sequence[tuple[Polynomial, int]]) -> None:
    """All factors but one get a sign, by a cut if need be, and that fixes the sign of the last."""
    if any(factor in _zeros(cell) for factor, _ in parts):
        cell.steps.append(Product(parts))
        if side.is_strict:
            raise IsEmpty
        del cell.sides[side.key], cell.known[side.key]
        return
    signed = [_signed(cell, factor) for factor, _ in parts]
    unknown = [k for k, fact in enumerate(signed) if fact is None and parts[k][1] % 2]
    last = unknown[-1] if unknown else None
    others = [
        (fact or cell.cut(factor), power)
        for k, (fact, (factor, power)) in enumerate(zip(signed, parts))
        if k != last
    ]
    sign = _sign_of_rest(side.polynomial, others)
    premises = [fact for fact, _ in others]
    if last is not None:
        conclusion = [sign * parts[last][0]]
    else:  # either the side says nothing new, or a factor that is not negative is zero
        conclusion = [] if sign > 0 else [-premises.pop().polynomial]
    if conclusion and not side.is_strict:
        make_positive([premises])
    cell.steps.append(Product(parts))
    if side.is_strict:
        conclusion += [fact.polynomial for fact in premises]
    del cell.sides[side.key], cell.known[side.key]
    cell.add_sides([Fact(x, side.is_strict) for x in conclusion])


def _signed(cell: Cell, polynomial: Polynomial) -> Fact | None:
    """The fact that a polynomial or its opposite is not negative, if that is known or plain."""
    for signed in polynomial, -polynomial:
        if fact := cell.known.get(key(signed)):
            return fact
    for signed in polynomial, -polynomial:
        if proof := cell.agenda.prover.on_box(signed, cell.known, strict=True):
            return cell.add_lemma(signed, proof)
    return None


def _sign_of_rest(polynomial: Polynomial, parts: Sequence[tuple[Fact, int]]) -> int:
    """The sign of the leading coefficient, once these factors are divided out."""
    negatives = sum(n for fact, n in parts if fact.polynomial.leading_coefficient() < 0)
    return -1 if (polynomial.leading_coefficient() < 0) != (negatives % 2 == 1) else 1


def _find_points(cell: Cell) -> Empty | None:
    """Look for a point and for a proof that there is none, in turn and the cheaper ways first."""
    cloud = cell.locus
    if cloud is None or isinstance(cloud, Intervals):
        return None
    cloud.replenish()
    if any(cloud.points()):
        return None
    if not cell.minimal_polynomial:
        sums = cell.agenda.prover.vanishing_sums(cell.inner_sides, cell.known)
        if proof := next(filter(None, islice(sums, CHEAP_SUMS)), None):
            return _without_inside(cell, proof)
        cloud.search()
        cloud.replenish()
        if any(cloud.points()):
            return None
        if proof := next(filter(None, sums), None):
            return _without_inside(cell, proof)
    cell.locus = None
    return _refuted(cell)


def _without_inside(cell: Cell, proof: Proof) -> Empty:
    """Products that add up to zero leave no point, once one of them is made positive."""
    _, products = cell.add_sum(proof)
    make_positive(products)
    return Empty()


def _refuted(cell: Cell) -> Empty | None:
    """Ask the general prover to show that the sides are never all positive."""
    from exact.polynomials.positivity import facts, search, systems

    zeros = {key(sign * x) for x in _zeros(cell) for sign in (1, -1)}
    sides = {
        facts.Fact(side.polynomial, "==" if name in zeros else ">"): side
        for name, side in cell.sides.items()
    }
    name = frozenset(cell.sides)
    if name in cell.agenda.unrefuted:
        return None
    goal = search.Goal(systems.System(list(sides)))
    for budget in BUDGETS:
        if refutation := goal.refutation(budget):
            premises = [fact for fact in sides if fact in refutation.assumptions]
            make_positive([[sides[fact] for fact in premises if fact.is_strict]])
            return Empty(refutation, premises)
    cell.agenda.unrefuted.add(name)
    return None
