"""Which extreme rays of a cone are adjacent, from the rows that are tight at each.

Two rays are adjacent when no third is tight at all the rows that they share (Fukuda and Prodon,
"Double description method revisited"). In a cone of dimension d they then share at least d - 2
rows, and so would the third. That count is also enough if either ray is *simple*, with only d - 1
tight rows, as those are independent. A set of rows is a column of 64-bit words.
"""

from collections.abc import Iterator, Sequence
from random import Random

import numpy as np

from polyhedra.cones import Vector
from polyhedra.enumeration.matrices import distinct, matrix, product
from polyhedra.linear.matrices import Array
from polyhedra.progress import progress

FEW = 2500
"""Up to this many rays, all are tried as the third; beyond, only those near a block of rays."""

MANY_SIMPLE = 40
"""From so many simple rays for each dimension, hashing finds their edges faster than pairs do."""

BLOCK = 64
_PAIRS = 1 << 22  # between two pauses
_LIKELY = 128
_CACHED_WORDS = 1 << 15
_BITS = np.array([[1 << bit] for bit in range(8)], np.uint8)


def packed(is_tight: Array) -> Array:
    """The sets of a Boolean matrix that has a line for each ray and a column for each row."""
    count, rows = is_tight.shape
    octets = np.zeros((count, (rows + 63) // 64 * 8 or 8), np.uint8)
    octets[:, : (rows + 7) // 8] = np.packbits(is_tight, axis=1, bitorder="little")
    return np.ascontiguousarray(octets.view("<u8").T)


def unpacked(sets: Array) -> Array:
    """The inverse of `packed`, with zeros up to a multiple of 64 rows."""
    return np.unpackbits(_octets(sets), axis=1, bitorder="little")


def as_integers(sets: Array) -> list[int]:
    """Each set as the bits of one integer."""
    octets = _octets(sets)
    return [int.from_bytes(x, "little") for x in octets.view(f"V{octets.shape[1]}")[:, 0].tolist()]


def sizes(sets: Array) -> Array:
    """The number of rows in each set."""
    counts = np.bitwise_count(sets)
    total: Array = counts[0] if len(sets) == 1 else counts.sum(axis=0, dtype=np.int32)
    return total


def neighbours(
    tight: Array, firsts: Array, is_wanted: Array, dimension: int
) -> Iterator[tuple[int, Array, Array]]:
    """The pairs of one of `firsts` and a wanted ray that are adjacent, a block at a time.

    Each block gives its number of first rays, then the two ends of its pairs.

    >>> square = np.array([[0b0011, 0b0110, 0b1100, 0b1001]], np.uint64)
    >>> list(neighbours(square, np.array([0]), np.ones(4, bool), 3))
    [(1, array([0, 0]), array([1, 3]))]
    """
    least, is_simple = max(dimension - 2, 0), sizes(tight) < dimension
    if not len(firsts):
        return
    if tight.shape[1] <= FEW and len(tight) <= 2:
        yield len(firsts), *_adjacent(tight, firsts, is_wanted, is_simple, least)
        return
    if np.count_nonzero(is_simple[firsts]) > MANY_SIMPLE * dimension:
        simple, firsts = firsts[is_simple[firsts]], firsts[~is_simple[firsts]]
        yield 0, *_by_ridges(tight, simple, (is_wanted & is_simple).nonzero()[0], least)
        seconds = (is_wanted & ~is_simple).nonzero()[0]
        others, step = tight.take(seconds, axis=1), _PAIRS // (len(seconds) + 1) + 1
        for start in range(0, len(simple), step):
            block = simple[start : start + step]
            i, j = sharing(tight.take(block, axis=1), others, least)
            yield len(block), block[i], seconds[j]
    if len(firsts) > BLOCK:  # similar rays, which have few rows between them, go in one block
        firsts = firsts[np.lexsort(tight.take(firsts, axis=1))]
    for start in range(0, len(firsts), BLOCK):
        block = firsts[start : start + BLOCK]
        near, sets = _near(tight, np.bitwise_or.reduce(tight.take(block, axis=1), axis=1), least)
        i, j = _adjacent(sets, near.searchsorted(block), is_wanted[near], is_simple[near], least)
        yield len(block), near[i], near[j]


def incidences(rows: Sequence[Vector], rays: Sequence[Vector]) -> Array:
    """For each ray, the set of rows that are tight at it."""
    normals, step = matrix(rows), _CACHED_WORDS * 8 // len(rows) + 1
    sets = [packed(np.zeros((0, len(rows)), bool))]
    for start in progress(range(0, len(rays), step), "Incidences"):
        sets.append(packed(product(matrix(rays[start : start + step]), normals.T) == 0))
    return np.concatenate(sets, axis=1)


def adjacent_pairs(
    rows: Sequence[Vector], rays: Sequence[Vector], dimension: int, count: int
) -> list[tuple[int, int]]:
    """The adjacent pairs among the first so many of a cone's extreme rays, in order."""
    is_wanted, pairs = np.arange(len(rays)) < count, list[tuple[int, int]]()
    blocks = neighbours(incidences(rows, rays), np.arange(count), is_wanted, dimension)
    for _, i, j in progress(blocks, "Edges"):
        pairs += zip(i[i < j].tolist(), j[i < j].tolist())
    return sorted(pairs)


def _by_ridges(tight: Array, firsts: Array, seconds: Array, least: int) -> tuple[Array, Array]:
    """The adjacent pairs of simple rays, without trying all: they agree but for one row each.

    So each ray leaves out each of its rows in turn, and equal hashes of the rest are compared.
    """
    rays = np.concatenate([firsts, seconds])
    sets, bits = tight.take(rays, axis=1), np.uint64(len(rays).bit_length())
    salts = np.frombuffer(Random(0).randbytes(8 * len(sets)), np.uint64) | np.uint64(1)
    whole, parts = np.einsum("i,ij->j", salts, sets), []
    for salt, words in zip(salts, sets):
        places = words.nonzero()[0]
        while len(places):
            rest = words[places]
            row = rest & -rest
            # The low bits of a key say whose it is.
            parts.append((whole[places] - salt * row) >> bits << bits | places.astype(np.uint64))
            words[places] = rest = rest ^ row
            places = places[rest != 0]
    keys = np.sort(np.concatenate(parts))
    hashes, owners = keys >> bits, (keys & (np.uint64(1) << bits) - np.uint64(1)).astype(np.intp)
    found, gap, places = [firsts[:0]], 1, (hashes[1:] == hashes[:-1]).nonzero()[0]
    while len(places):
        i, j = owners[places], owners[places + gap]
        is_across = (i < len(firsts)) & (j >= len(firsts))
        found.append(i[is_across] * len(rays) + j[is_across])
        gap, places = gap + 1, places[places + gap + 1 < len(keys)]
        places = places[hashes[places] == hashes[places + gap]]
    i, j = (rays[ends] for ends in np.divmod(distinct(np.concatenate(found)), len(rays)))
    is_edge = (sizes(tight.take(i, axis=1) & tight.take(j, axis=1)) >= least) & (i != j)
    return i[is_edge], j[is_edge]


def _adjacent(
    sets: Array, firsts: Array, is_wanted: Array, is_simple: Array, least: int
) -> tuple[Array, Array]:
    """The same among rays that include every possible third."""
    own, thirds = sets.take(firsts, axis=1), np.arange(sets.shape[1])
    if sets.shape[1] <= FEW or is_simple[firsts].all():
        seconds = is_wanted.nonzero()[0]
        i, j = sharing(own, sets.take(seconds, axis=1), least)
        j = seconds[j]
    else:
        i, j = sharing(own, sets, least)
        thirds, wanted = np.bincount(j).nonzero()[0], is_wanted[j]
        i, j = i[wanted], j[wanted]
    i = firsts[i]
    is_edge = (is_simple[i] | is_simple[j]) & (i != j)
    doubtful = (~is_edge & (i != j)).nonzero()[0]
    if len(doubtful) > 4 * _LIKELY and len(thirds) > 3 * _LIKELY:
        # The rays with the most tight rows spoil most of the pairs that are no edges.
        likely = thirds[sizes(sets.take(thirds, axis=1)).argsort(kind="stable")[-_LIKELY:]]
        doubtful = doubtful[_has_no_third(sets, i[doubtful], j[doubtful], likely)]
    if len(doubtful):
        is_edge[doubtful] = _has_no_third(sets, i[doubtful], j[doubtful], thirds)
    return i[is_edge], j[is_edge]


def _has_no_third(sets: Array, i: Array, j: Array, thirds: Array) -> Array:
    """For each pair, whether none of these rays but its own two has all the rows that it shares."""
    is_tried = np.zeros(sets.shape[1], np.uint8)
    is_tried[thirds] = 1
    shared = sets.take(i, axis=1) & sets.take(j, axis=1)
    is_alone: Array = _supersets(shared, sets.take(thirds, axis=1)) == is_tried[i] + is_tried[j]
    return is_alone


def sharing(firsts: Array, seconds: Array, least: int) -> tuple[Array, Array]:
    """The pairs of sets that share so many rows."""
    count = max(seconds.shape[1], 1)
    step, found = max(1, 2 * _CACHED_WORDS // count), []
    for start in range(0, firsts.shape[1], step):
        part = firsts[:, start : start + step, None]
        shared = np.bitwise_count(part[0] & seconds[0])
        if len(firsts) > 3:
            shared = shared.astype(np.int32)
        for word in range(1, len(firsts)):
            shared += np.bitwise_count(part[word] & seconds[word])
        found.append((shared.ravel() >= least).nonzero()[0] + start * count)
    places = np.concatenate(found)
    i = places // count
    return i, places - i * count


def _supersets(asked: Array, sets: Array) -> Array:
    """For each asked set, how many of the sets contain it.

    A table gives, for each eight rows and each subset of them, the sets that contain the subset.
    """
    octets = _octets(asked).T
    used = _octets(np.bitwise_or.reduce(asked, axis=1, keepdims=True))[0].nonzero()[0]
    if not len(used):
        return np.full(asked.shape[1], sets.shape[1])
    padded = np.zeros((len(used), 1, (sets.shape[1] + 63) // 64 * 64), np.uint8)
    padded[:, 0, : sets.shape[1]] = _octets(sets).T[used]
    members = np.packbits(padded & _BITS, axis=2).view(np.uint64)
    table = np.empty((len(used), 256, members.shape[2]), np.uint64)
    table[:, 0] = np.packbits(np.arange(padded.shape[2]) < sets.shape[1]).view(np.uint64)
    for bit in range(8):
        np.bitwise_and(table[:, : 1 << bit], members[:, bit, None], table[:, 1 << bit : 2 << bit])
    step, counts = max(1, _CACHED_WORDS // table.shape[2]), []
    for start in range(0, asked.shape[1], step):
        subsets = octets[used, start : start + step]
        containing = table[0].take(subsets[0], axis=0)
        for entries, subset in zip(table[1:], subsets[1:]):
            containing &= entries.take(subset, axis=0)
        counts.append(np.einsum("ij->i", np.bitwise_count(containing), dtype=np.uint32))
    return np.concatenate(counts)


def _near(tight: Array, rows: Array, least: int) -> tuple[Array, Array]:
    """The rays that have enough of these rows, and their sets within those, in few words."""
    if len(rows) > 1 and rows.any():
        tight, rows = tight[rows != 0], rows[rows != 0]
    near = (sizes(tight & rows[:, None]) >= least).nonzero()[0]
    sets, places = tight.take(near, axis=1), unpacked(rows[:, None])[0].nonzero()[0]
    if len(sets) == 1 or len(places) > 64 * (len(sets) - 1):
        return near, sets
    return near, packed(unpacked(sets).take(places, axis=1))


def _octets(sets: Array) -> Array:
    return np.ascontiguousarray(sets.T, "<u8").view(np.uint8)
