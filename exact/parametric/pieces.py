"""Functions of a sole parameter that are rational piece by piece, and sets of its values."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple, TypeAlias

from flint import fmpq_poly

from exact.polynomials.algebraic import Real
from exact.polynomials.rational_functions import RationalFunction
from exact.polynomials.reals import between, roots_of


class Segment(NamedTuple):
    """An open interval, or a single point if its ends are equal."""

    low: Real
    high: Real

    @property
    def is_point(self) -> bool:
        """Whether the ends are equal."""
        return bool(self.low == self.high)

    def inside(self) -> Real:
        """A value in the segment, which is rational unless the segment is an irrational point."""
        return self.low if self.is_point else between(self.low, self.high)

    def meet(self, other: Segment) -> Segment | None:
        """What two segments have in common."""
        for point, segment in ((self, other), (other, self)):
            if point.is_point:
                return point if point == segment or segment.low < point.low < segment.high else None
        low, high = max(self.low, other.low), min(self.high, other.high)
        return Segment(low, high) if low < high else None


Segments: TypeAlias = list[Segment]
"""A set of values, as disjoint segments in increasing order."""

Pieces: TypeAlias = list[tuple[Segment, RationalFunction]]
"""A function on a region."""


def segments(cuts: Iterable[Real]) -> Segments:
    """The closed interval from the first of some increasing cuts to the last, cut at each."""
    cuts = list(cuts)
    later = (
        segment
        for low, high in pairwise(cuts)
        for segment in (Segment(low, high), Segment(high, high))
    )
    return [Segment(cuts[0], cuts[0]), *later] if cuts else []


def overlay(
    first: Sequence[Segment], second: Sequence[Segment]
) -> Iterator[tuple[Segment, int, int]]:
    """The segments in which two regions meet, with the position of each in both."""
    i = j = 0
    while i < len(first) and j < len(second):
        if common := first[i].meet(second[j]):
            yield common, i, j
        if (first[i].high, first[i].is_point) < (second[j].high, second[j].is_point):
            i += 1
        else:
            j += 1


def region_of(pieces: Pieces) -> Segments:
    """Where a function is defined."""
    return [segment for segment, _ in pieces]


def scaled(pieces: Pieces, factor: Fraction | int) -> Pieces:
    """A multiple of a function."""
    return [(segment, function.scaled(factor)) for segment, function in pieces]


def added(first: Pieces, second: Pieces) -> Pieces:
    """The sum, where both are defined."""
    common = overlay(region_of(first), region_of(second))
    return [(segment, first[i][1].plus(second[j][1])) for segment, i, j in common]


def highest(first: Pieces, second: Pieces) -> Pieces:
    """The pointwise maximum."""
    pieces = []
    for segment, i, j in overlay(region_of(first), region_of(second)):
        functions = first[i][1], second[j][1]
        lead = functions[1].plus(functions[0].scaled(-1))
        pieces += [(part, functions[1 if sign > 0 else 0]) for part, sign in _signs(segment, lead)]
    return [(segment, span.value) for span in spans(pieces) for segment in span.segments()]


def where_not_positive(pieces: Pieces) -> Segments:
    """Where a function is at most zero."""
    return [
        part
        for segment, function in pieces
        for part, sign in _signs(segment, function)
        if sign <= 0
    ]


def _signs(segment: Segment, function: RationalFunction) -> list[tuple[Segment, int]]:
    """The segment, cut wherever the function is zero, with the sign on each part."""
    parts = [segment]
    if not segment.is_point:
        roots = [x for x in roots_of(function.numerator) if segment.low < x < segment.high]
        parts = segments([segment.low, *roots, segment.high])[1:-1]
    return [(part, function.sign_at(part.inside())) for part in parts]


class Span(NamedTuple):
    """An interval whose ends may belong to it, and what holds there."""

    low: Real
    high: Real
    has_low: bool
    has_high: bool
    value: RationalFunction

    def segments(self) -> Segments:
        """The inside, and the ends that belong to it."""
        closed = segments([self.low] if self.low == self.high else [self.low, self.high])
        start, stop = 0 if self.has_low else 1, None if self.has_high else -1
        return closed[start:stop]


def spans(pieces: Pieces) -> list[Span]:
    """Join neighbouring segments, as far as one function serves for them all."""
    joined: list[Span] = []
    for segment, function in pieces:
        span = Span(segment.low, segment.high, segment.is_point, segment.is_point, function)
        if joined and (longer := _join(joined[-1], span)):
            joined[-1] = longer
        else:
            joined.append(span)
    return joined


def intervals(region: Segments) -> list[Span]:
    """The longest intervals in a region, and its lone points."""
    zero = RationalFunction(fmpq_poly([]), fmpq_poly([1]))
    return spans([(segment, zero) for segment in region])


def _join(left: Span, right: Span) -> Span | None:
    if left.high != right.low or not (left.has_high or right.has_low):
        return None
    point, rest = (left, right) if left.low == left.high else (right, left)
    is_point = point.low == point.high
    if left.value == right.value or (is_point and point.value.agrees(rest.value, point.low)):
        return Span(left.low, right.high, left.has_low, right.has_high, rest.value)
    return None
