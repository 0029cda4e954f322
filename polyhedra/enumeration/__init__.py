"""The generators of a cone that is given by constraints, and by duality the converse."""

from collections.abc import Sequence
from fractions import Fraction
from math import gcd
from operator import mul

Row = tuple[int, ...]


def primitive(row: Sequence[int]) -> Row:
    """The shortest integer vector in the same direction."""
    divisor = gcd(*row)
    return tuple(row) if divisor <= 1 else tuple([x // divisor for x in row])


def _meet(first: Row, a: int, second: Row, b: int) -> Row:
    return primitive([a * y - b * x for x, y in zip(first, second)])


def generate(
    rows: Sequence[Row], equations: Sequence[Row], width: int
) -> tuple[list[Row], list[Row]]:
    """The extreme rays and a basis of the lines of a cone."""
    lines = [tuple(int(i == j) for j in range(width)) for i in range(width)]
    rays: list[tuple[Row, int]] = []
    for k, row in enumerate([*equations, *rows]):
        pivot = next((line for line in lines if sum(map(mul, row, line))), None)
        if pivot is not None:
            lines.remove(pivot)
            a = sum(map(mul, row, pivot))
            if a < 0:
                a, pivot = -a, tuple(-x for x in pivot)
            lines = [_meet(pivot, a, v, sum(map(mul, row, v))) for v in lines]
            rays = [(_meet(pivot, a, v, sum(map(mul, row, v))), z | 1 << k) for v, z in rays]
            if k >= len(equations):
                rays.append((pivot, (1 << k) - 1))
            continue
        valued = [(v, z, sum(map(mul, row, v))) for v, z in rays]
        new = [
            (_meet(u, a, v, b), y & z | 1 << k)
            for u, y, a in valued
            if a > 0
            for v, z, b in valued
            if b < 0
            if (y & z).bit_count() >= width - len(lines) - 2
            and sum(y & z & t == y & z for _, t in rays) == 2
        ]
        rays = [(v, z | (a == 0) << k) for v, z, a in valued if a >= 0] + new
    return sorted(
        (v for v, _ in rays), key=lambda v: [Fraction(x, abs(v[0]) or 1) for x in v]
    ), lines
