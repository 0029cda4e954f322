"""Sets of natural numbers as integers: bit i says whether i is a member."""

from collections.abc import Iterable


def bitset(elements: Iterable[int]) -> int:
    """The set of some distinct numbers.

    >>> bin(bitset([0, 1, 3])), members(0b1011)
    ('0b1011', [0, 1, 3])
    """
    return sum(1 << element for element in elements)


def members(bits: int) -> list[int]:
    """The elements of a set, in increasing order."""
    # A shift for each element would take quadratic time on a long set.
    return [element for element, digit in enumerate(reversed(f"{bits:b}")) if digit == "1"]
