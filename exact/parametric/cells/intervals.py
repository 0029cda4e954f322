"""The points of a cell that has at most one free parameter, where real roots decide every sign."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import count, pairwise

from flint import fmpq, fmpq_poly

from exact.parametric.algebra import Box, Point, Polynomial
from exact.polynomials.algebraic import Real
from exact.polynomials.multivariate import univariate
from exact.polynomials.reals import between, enclosure, inner_rationals, roots_of, sign_at

SHARES = [fmpq(*share) for share in [(25, 53), (3, 59), (58, 61), (19, 67), (52, 71)]]
"""Places in an interval at which a polynomial hardly ever vanishes by chance."""

SHORTEST, LONGEST = 1e-300, 10**300
"""Lengths are floats, which must neither vanish nor overflow."""


class Intervals:
    """Closed intervals of one parameter: all of positive length, or else all single points."""

    def __init__(self, box: Box, variable: int | None, ends: Sequence[tuple[Real, Real]]) -> None:
        self.box = box
        self.variable = variable
        self.ends = ends

    @classmethod
    def of(
        cls, box: Box, variable: int | None, sides: Iterable[Polynomial], zero: Polynomial | None
    ) -> Intervals:
        """Where no side is negative, among the roots of `zero` if that is given."""
        ends = [(fmpq(0), fmpq(0)) if variable is None else box.ends[variable]]
        if zero is not None:
            ends = [(root, root) for root in roots_of(univariate(zero))]
        intervals = cls(box, variable, ends)
        for side in sides:
            intervals = intervals.within(side)
        return intervals

    def within(self, side: Polynomial) -> Intervals:
        """The part on which an irreducible polynomial is not negative."""
        polynomial = univariate(side)
        roots, kept = roots_of(polynomial), []
        for low, high in self.ends:
            for start, end in pairwise([low, *(x for x in roots if low < x < high), high]):
                if _sign_between(polynomial, start, end) >= 0:
                    kept.append((start, end))
        return Intervals(self.box, self.variable, kept)

    def share_below(self, side: Polynomial) -> float:
        """About how much of the intervals the polynomial is negative on; 0 exactly if on none."""
        lengths = (high - low for low, high in self.within(-side)._enclosures)
        return sum(max(float(min(length, LONGEST)), SHORTEST) for length in lengths)

    def plainly_has_sign(self, side: Polynomial, strict: bool) -> bool:
        """Whether the polynomial is seen to be positive, or not negative, without finding roots."""
        polynomial = univariate(side)
        bounds = [
            x for low, high in self._enclosures for x in _bernstein_multiples(polynomial, low, high)
        ]
        return all(x > 0 for x in bounds) if strict else all(x >= 0 for x in bounds)

    def touches(self, side: Polynomial) -> bool:
        """Whether the polynomial vanishes at an end."""
        polynomial = univariate(side)
        return any(sign_at(polynomial, end) == 0 for ends in self.ends for end in ends)

    def points(self) -> Iterator[Point]:
        """Points inside, from each interval in turn and without end, unless they are few."""
        if all(low == high for low, high in self.ends):
            yield from (self._point(low) for low, _ in self.ends)
            return
        for attempt in count():
            rounds, place = divmod(attempt, len(SHARES))
            for low, high in self.ends:
                start, end = inner_rationals(low, high)
                yield self._point(_short_rational(start, end, SHARES[place] / (1 + rounds)))

    @cached_property
    def _enclosures(self) -> list[tuple[fmpq, fmpq]]:
        """Rational intervals that hold these."""
        return [(enclosure(low)[0], enclosure(high)[1]) for low, high in self.ends]

    def _point(self, value: Real) -> Point:
        return tuple(value if k == self.variable else fmpq(0) for k in range(self.box.size))


def without_implied_lines(polynomials: Iterable[Polynomial]) -> list[Polynomial]:
    """Polynomials in one parameter that say the same if none is negative: of the rising lines only
    the one with the last root is kept, and of the falling ones that with the first."""
    kept = []
    tightest: dict[bool, tuple[fmpq, Polynomial]] = {}
    for polynomial in polynomials:
        if polynomial.total_degree() == 1:
            slope, *level = polynomial.coeffs()
            is_rising, height = slope > 0, level[0] / abs(slope) if level else 0
            if is_rising not in tightest or height < tightest[is_rising][0]:
                tightest[is_rising] = height, polynomial
        elif polynomial:
            kept.append(polynomial)
    return [*kept, *(line for _, line in tightest.values())]


def _short_rational(low: fmpq, high: fmpq, share: fmpq) -> fmpq:
    """A point near a share of the way. Ends with long numbers would slow a linear program down."""
    offset = (high - low) * share
    scale = share.q * 2 ** (4 / (offset * share.q)).ceil().bit_length()
    return fmpq((scale * (low + offset)).floor(), scale)


def _bernstein_multiples(polynomial: fmpq_poly, low: fmpq, high: fmpq) -> list[fmpq]:
    """Positive multiples of the Bernstein coefficients, of which each value is an average."""
    degree = polynomial.degree()
    if degree <= 1 or low == high:
        return [polynomial(low), polynomial(high)]
    stretched = polynomial(fmpq_poly([low, high - low]))
    shifted = fmpq_poly(stretched.coeffs()[::-1])(fmpq_poly([1, 1]))
    return [shifted[k] for k in range(degree + 1)]


def _sign_between(polynomial: fmpq_poly, low: Real, high: Real) -> int:
    """The sign on an interval that has no root inside."""
    if low == high:
        return sign_at(polynomial, low)
    return sign_at(polynomial, between(low, high))
