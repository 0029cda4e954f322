"""For a sole parameter: from cells to segments, and between segments and conditions."""

from __future__ import annotations

from collections.abc import Iterator

from flint import fmpq_poly

from exact.parametric.algebra import Box, Polynomial, sign_at
from exact.parametric.cells.cell import Cell
from exact.parametric.cells.intervals import Intervals
from exact.parametric.formulas import (
    NON_NEGATIVE,
    POSITIVE,
    Branch,
    Condition,
    Formula,
    Quotient,
    Sign,
    all_of,
    any_of,
)
from exact.parametric.pieces import Pieces, Segment, Segments, Span, intervals, segments, spans
from exact.polynomials.algebraic import Algebraic, Real
from exact.polynomials.multivariate import univariate
from exact.polynomials.reals import between, roots_of


def segments_of(cell: Cell) -> Iterator[Segment]:
    """The open intervals and the points that make up a cell."""
    if cell.equations:
        yield Segment(cell.sample[0], cell.sample[0])
    elif isinstance(cell.locus, Intervals):
        strict = [side.polynomial for side in cell.sides.values() if side.is_strict]
        for low, high in cell.locus.ends:
            yield Segment(low, high)
            for end in low, high:
                if all(sign_at(side, (end,)) for side in strict):
                    yield Segment(end, end)


def where(box: Box, condition: Condition) -> Segments:
    """The values that meet a condition."""
    ((low, high),) = box.ends
    roots = (x for atom in condition.atoms() for x in roots_of(univariate(atom.polynomial)))
    cuts = sorted({low, high, *(root for root in roots if low < root < high)})
    return [x for x in segments(cuts) if condition.holds_at((x.inside(),))]


def branches(box: Box, pieces: Pieces) -> Formula:
    """A branch for each piece, with both its ends, unless they are those of the interval."""
    return [
        Branch(Quotient.scaled(*(_polynomial(box, x) for x in span.value)), _within(box, span))
        for span in spans(pieces)
    ]


def condition_of(box: Box, region: Segments) -> Condition:
    """The condition that the parameter lies in a region."""
    return any_of(_within(box, span) for span in intervals(region))


def _within(box: Box, span: Span) -> Condition:
    ((low, high),) = box.ends
    ends = [(span.low, span.has_low, 1, low), (span.high, span.has_high, -1, high)]
    return all_of(
        _beyond(box, end, side, is_closed)
        for end, is_closed, side, limit in ends
        if not (is_closed and end == limit)
    )


def _beyond(box: Box, end: Real, side: int, is_closed: bool) -> Condition:
    """The condition that the parameter is above an end (`side` 1) or below it."""
    (x,), signs = box.variables, NON_NEGATIVE if is_closed else POSITIVE
    if not isinstance(end, Algebraic):
        return Sign(side * (x - end), signs)
    # Between two rationals that have no other root between them, the minimal polynomial tells.
    minimal = end.root().polynomial
    others = [root for root in roots_of(minimal) if root != end]
    below = between(max((r for r in others if r < end), default=end - 1), end)
    above = between(end, min((r for r in others if r > end), default=end + 1))
    near, far = (below, above) if side > 0 else (above, below)
    polynomial = _polynomial(box, minimal)
    rising = Sign(polynomial * sign_at(polynomial, (far,)), signs)
    past_near, past_far = (_beyond(box, mark, side, True) for mark in (near, far))
    return any_of([past_far, all_of([past_near, rising])])


def _polynomial(box: Box, polynomial: fmpq_poly) -> Polynomial:
    return box.ring.from_dict({(k,): x for k, x in enumerate(polynomial.coeffs())})
