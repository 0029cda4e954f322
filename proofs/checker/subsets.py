"""The arithmetic of events as bit masks, in which bit i is set if the event holds outcome i."""

from collections.abc import Iterator, Sequence

from .arithmetic import Number, Vector
from .limits import spend


def singleton(size: int, at: int) -> Vector:
    """The indicator of one outcome."""
    return Vector(size, {at: 1, at + 1: -1} if at + 1 < size else {at: 1})


def singletons(size: int) -> list[Vector]:
    """The indicator of each outcome."""
    spend(size * size)  # what each will cost once it is used
    return [singleton(size, at) for at in range(size)]


def bit_mask(indicator: Vector) -> int:
    """The mask of an event."""
    return sum(1 << at for at, x in enumerate(indicator.numerators) if x)


def nested_events(size: int, length: int) -> Iterator[tuple[int, int]]:
    """Every part of every event, with that event, for a test on numbers with this `bulk`."""
    spend(3**size * (4 + length))
    for whole in range(2**size):
        part = whole
        while part:
            yield part, whole
            part = (part - 1) & whole  # the next smaller part
        yield 0, whole


def unions(disjoint: Sequence[tuple[int, Number]], length: int) -> list[tuple[int, Number]]:
    """Every union of disjoint events, with the sum of their masses, which have this `bulk`."""
    found: list[tuple[int, Number]] = [(0, 0)]
    for atom, mass in disjoint:
        spend(len(found), length, length)
        found += [(mask | atom, chance + mass) for mask, chance in found]
    return found
