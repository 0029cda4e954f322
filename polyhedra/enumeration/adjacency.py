"""Which extreme rays of a cone are adjacent, from the rows that are tight at each.

Two rays are adjacent when no third is tight at all the rows that they share (Fukuda and Prodon,
"Double description method revisited"). In a cone of dimension d they then share at least d - 2
rows, and so would the third. That count is also enough if either ray is *simple*, with only d - 1
tight rows, as those are independent. A set of rows is the bits of an integer.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence

Neighbours = Iterator[tuple[int, list[int]]]


def neighbours(
    tight: Sequence[int], firsts: Sequence[int], seconds: Sequence[int], dimension: int
) -> Neighbours:
    """Yield rays of `firsts`, each with the rays of `seconds` that are adjacent to it."""
    if len(tight) > 120 and len(firsts) * len(tight) > 4000:
        from polyhedra.enumeration.bitsets import neighbours_in_bulk

        yield from neighbours_in_bulk(tight, firsts, seconds, dimension)
        return
    least = dimension - 2
    for first in firsts:
        own = tight[first]
        near = [i for i in seconds if (own & tight[i]).bit_count() >= least and i != first]
        if near and own.bit_count() >= dimension:
            # No two rays have the same tight rows, so only `first` shares all of its own.
            shared = [s for rows in tight if (s := own & rows).bit_count() >= least and s != own]
            shared.sort(key=int.bit_count, reverse=True)
            near = [i for i in near if _is_maximal(own & tight[i], shared)]
        yield first, near


def _is_maximal(rows: int, largest_first: Sequence[int]) -> bool:
    """Whether no set strictly contains these rows.

    A face above an edge has an edge at the first ray, whose other end shares strictly more rows.
    """
    for other in largest_first:
        if other & rows == rows:
            return other == rows
    return True


def adjacent_pairs(tight: Sequence[int], dimension: int) -> list[tuple[int, int]]:
    """All the pairs of adjacent rays, in order.

    >>> adjacent_pairs([0b0011, 0b0110, 0b1100, 0b1001], 3)  # the cone over a square
    [(0, 1), (0, 3), (1, 2), (2, 3)]
    """
    ends, degenerate = defaultdict(list), []
    for ray, rows in enumerate(tight):
        if rows.bit_count() >= dimension:
            degenerate.append(ray)
            continue
        rest = rows
        while rest:
            ends[rows ^ (rest & -rest)].append(ray)
            rest &= rest - 1
    pairs = {(pair[0], pair[1]) for pair in ends.values() if len(pair) == 2}
    for ray, near in neighbours(tight, degenerate, range(len(tight)), dimension):
        pairs.update((min(ray, other), max(ray, other)) for other in near)
    return sorted(pairs)
