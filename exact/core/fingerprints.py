"""Hashes for gambles on a large product space, which agree however the gamble is held.

The fingerprint is the mean of the values, weighted by BASE ** position, modulo a prime. Those
weights sum in closed form over a run of outcomes, and they are a product over the variables.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise
from operator import mul
from typing import TYPE_CHECKING

from exact.core.vectors import Vector

if TYPE_CHECKING:
    from exact.core.diagrams import Diagram

PRIME = 2**61 - 2373
"""(PRIME - 1) / 2 is prime too, so the powers of BASE do not repeat early."""
BASE = 0x123_4567_89AB_CDEF


def fingerprint_of_runs(vector: Vector) -> int:
    """The fingerprint of listed values."""
    ends, levels = vector.runs()
    powers = [1]
    for start, end in pairwise((0, *ends)):
        powers.append(powers[-1] * _power(end - start) % PRIME)
    total = sum(level * (y - x) for level, (x, y) in zip(levels, pairwise(powers)))
    return total * pow((powers[-1] - 1) * vector.denominator, -1, PRIME) % PRIME


def fingerprint_of_sum(parts: Iterable[Diagram], weights: Callable[[int], Sequence[int]]) -> int:
    """The fingerprint of a sum of diagrams, given the `digit_weights` of each variable."""

    def mean(variable: int, children: list[int]) -> int:
        return sum(map(mul, weights(variable), children)) % PRIME

    total = 0
    for part in parts:
        residues = [x.numerator * pow(x.denominator, -1, PRIME) for x in part.values]
        total += part.folded(residues, mean)
    return total % PRIME


def digit_weights(size: int, stride: int) -> list[int]:
    """The share of each value of a variable in the weights of the outcomes."""
    powers = [_power(digit * stride) for digit in range(size)]
    scale = pow(sum(powers), -1, PRIME)
    return [power * scale % PRIME for power in powers]


def _power(exponent: int) -> int:
    return pow(BASE, exponent % (PRIME - 1), PRIME)
