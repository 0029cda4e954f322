"""Count vectors, which are the exponents of the Bernstein basis."""

from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from math import comb
from typing import Protocol, TypeAlias, TypeVar, cast

from exact.core.errors import LimitError
from exact.core.inputs import natural_number
from exact.core.products import CountSpace
from exact.core.spaces import Space
from polyhedra.errors import shorten
from polyhedra.numbers import spell

Numerator_co = TypeVar("Numerator_co", covariant=True)
Counts: TypeAlias = tuple[int, ...]

MAX_COUNT_VECTORS = 6_000_000
SPARSE = 16
"""Listing a space pays only if at least one outcome in so many is wanted."""
MOST_REMEMBERED = 5_000
"""Tables of up to this many count vectors are kept for later calls."""


def atom_size(counts: Iterable[int]) -> int:
    """ν(m), the number of sequences with these counts; zero if one is negative.

    >>> atom_size((2, 1, 1)), atom_size((3, -1))
    (12, 0)
    """
    size, length = 1, 0
    for count in filter(None, counts):
        if count < 0:
            return 0
        length += count
        size *= comb(length, count)
    return size


def count_space(categories: Space, length: int) -> CountSpace:
    """The count vectors of a length, which must be few enough to list."""
    length, size = natural_number(length, "the length"), 1
    few, many = sorted((categories.size - 1, length))
    for step in range(1, few + 1):  # the size in stages, as all of it may take long to compute
        size = size * (many + step) // step
        if size > MAX_COUNT_VECTORS and (step == few or size.bit_length() > 200):
            more = "more than " if step < few else ""
            raise LimitError(
                f"{categories.size} categories at length {shorten(spell(length))} have"
                f" {more}{shorten(spell(size), 70)} count vectors,"
                f" and the limit is {MAX_COUNT_VECTORS:,}"
            )
    return CountSpace(categories, length)


def positions(parts: int, total: int) -> Mapping[Counts, int]:
    """The count vectors with so many parts and this total, in order, with their positions."""
    is_small = comb(total + parts - 1, total) <= MOST_REMEMBERED
    return (_positions if is_small else _positions.__wrapped__)(parts, total)


def atom_sizes(parts: int, total: int) -> tuple[int, ...]:
    """ν(m) for each of those count vectors."""
    is_small = comb(total + parts - 1, total) <= MOST_REMEMBERED
    return (_atom_sizes if is_small else _atom_sizes.__wrapped__)(parts, total)


def locator(space: CountSpace, uses: int) -> Callable[[Counts], int]:
    """What finds the position of a count vector, by a table if it will be used enough."""
    if SPARSE * uses < space.size:
        return space.index
    return positions(space.categories.size, space.length).__getitem__


class OnCounts(Protocol[Numerator_co]):
    """A gamble or a mass function on count vectors. Its numerators may be symbolic."""

    @property
    def space(self) -> Space:
        """The count vectors."""

    def entries(self) -> Mapping[int, Numerator_co]:
        """The numerators that may be non-zero, by position."""


def terms(gamble: OnCounts[Numerator_co]) -> list[tuple[Counts, Numerator_co]]:
    """The count vectors at which a gamble may be non-zero, each with its numerator."""
    space, entries = cast(CountSpace, gamble.space), gamble.entries()
    if SPARSE * len(entries) < space.size:
        return [(space.outcome(m), value) for m, value in entries.items()]
    return [(counts, entries[m]) for m, counts in enumerate(space) if m in entries]


@lru_cache(256)
def _positions(parts: int, total: int) -> Mapping[Counts, int]:
    return {counts: k for k, counts in enumerate(count_space(Space(range(parts)), total))}


@lru_cache(256)
def _atom_sizes(parts: int, total: int) -> tuple[int, ...]:
    return tuple(map(atom_size, positions(parts, total)))
