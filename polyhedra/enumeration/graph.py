"""The edge graph of a simple cone, and how a new row changes it. No coordinates occur here."""

from random import Random
from typing import NamedTuple

import numpy as np

from polyhedra.linear.matrices import Array

HASH_BITS = 64


class Crossings(NamedTuple):
    """Edges from a ray that is cut off to one that is kept."""

    kept: Array
    cut: Array
    place: Array  # in the basis of the cut end, of the row that the edge leaves
    left: Array  # that row


class Graph:
    """Every ray has a basis of d - 1 tight rows, and one neighbour for each row that it may leave.

    Rays live in numbered slots, which are used again. Rays that coincide in the unperturbed cone
    are copies of one `original`.
    """

    def __init__(self, basis: list[int], rows: int) -> None:
        count = len(basis)
        others = np.nonzero(~np.eye(count, dtype=bool))[1].reshape(count, count - 1)
        self.neighbours: Array = others.astype(np.int32)
        self.bases: Array = np.array(basis, np.int32)[others]
        self.original: Array = np.arange(count)
        self.alive: Array = np.ones(count, bool)
        self.used = self.size = self.distinct = count
        self._salts = np.frombuffer(Random(0).randbytes(8 * rows), np.uint64)

    def originals(self) -> Array:
        """One slot for each ray of the unperturbed cone."""
        slots = self.alive.nonzero()[0]
        return slots.compress(self.original[slots] == slots)

    def crossings(self, is_cut: Array, cut: Array) -> Crossings:
        """The edges that leave the cut rays, which are given both as a mask and as slots."""
        ends = self.neighbours.take(cut, axis=0).ravel()
        crossing = (~is_cut).take(ends).nonzero()[0]
        degree = self.neighbours.shape[1]
        which = crossing // degree
        cut, place = cut[which], crossing - which * degree
        left = self.bases.take(cut * degree + place)
        return Crossings(ends[crossing].astype(np.intp), cut, place, left.astype(np.intp))

    def capacity_for(self, count: int) -> int:
        """The number of slots to have before adding so many rays."""
        needed, capacity = self.size + count, len(self.alive)
        return capacity if needed <= capacity else needed + min(needed, 20_000 + needed // 4)

    def allocate(self, count: int) -> Array:
        """Free slots for new rays."""
        extra = self.capacity_for(count) - len(self.alive)
        if extra:
            self.neighbours, self.bases, self.original, self.alive = (
                np.concatenate([array, np.zeros((extra, *array.shape[1:]), array.dtype)])
                for array in (self.neighbours, self.bases, self.original, self.alive)
            )
        self.used = max(self.used, self.size + count)
        return (~self.alive[: self.used]).nonzero()[0][:count]

    def replace(self, cut: Array, edges: Crossings, slots: Array, touching: Array) -> None:
        """Drop the cut rays for one ray on each edge; `touching` marks kept ends on the new row."""
        originals, dropped = slots, len(cut)
        if self.size > self.distinct or touching.any():
            # An edge between distinct rays lies on d - 2 independent rows, so it is a true edge,
            # and the ray on it depends only on the originals of its ends.
            kept = self.original[edges.kept]
            true_edges = kept * self.used + self.original[edges.cut]
            order = true_edges.argsort()
            first = np.diff(true_edges[order], prepend=-1) != 0
            originals = np.empty_like(slots)
            originals[order] = slots[order[first]][first.cumsum() - 1]
            originals[touching] = kept[touching]
            dropped = int(np.count_nonzero(self.original[cut] == cut))
        self.original[slots] = originals
        self.alive[cut], self.alive[slots] = False, True
        self.size += len(slots) - len(cut)
        self.distinct += int(np.count_nonzero(originals == slots)) - dropped

    def link(self, row: int, edges: Crossings, slots: Array) -> None:
        """Give the new rays their bases, with the new row last, and their neighbours."""
        degree = self.neighbours.shape[1]
        starts = np.arange(0, len(slots) * degree, degree)
        bases = self.bases.take(edges.cut, axis=0)
        bases.ravel()[starts + edges.place] = bases[:, -1]
        bases[:, -1] = row
        back = (self.neighbours.take(edges.kept, axis=0) == edges.cut[:, None]).ravel().nonzero()[0]
        self.neighbours.ravel()[edges.kept * degree + back - starts] = slots
        neighbours = np.empty_like(bases)
        neighbours[:, :-1] = self._partners(bases[:, :-1], slots)
        neighbours[:, -1] = edges.kept
        self.bases[slots], self.neighbours[slots] = bases, neighbours

    def _partners(self, bases: Array, slots: Array) -> Array:
        """For each basis and each of its rows, the other ray whose basis has all the rest.

        Such a rest occurs exactly twice, at the two ends of an edge. So a hash that occurs only
        twice proves the match, and the rests behind any other hash are compared in full.
        """
        bits = bases.size.bit_length()
        salts = (self._salts << np.uint64(max(bits, 64 - HASH_BITS))).take(bases)
        keys = np.subtract(np.einsum("ij->i", salts)[:, None], salts, out=salts).ravel()
        keys += np.arange(bases.size, dtype=np.uint64)  # the low bits say where a key came from
        keys.sort()
        low = np.uint64((1 << bits) - 1)
        clashes = ((keys[1:-1:2] ^ keys[2::2]) <= low).nonzero()[0]
        places = np.bitwise_and(keys, low, out=keys).view(np.int64)
        if len(clashes):
            doubtful = np.unique(2 * clashes[:, None] + np.arange(4))
            places[doubtful] = _paired_exactly(bases, places[doubtful])
        owners = slots.astype(np.int32).take(places // bases.shape[1])
        partners = np.empty(bases.size, np.int32)
        partners[places[::2]], partners[places[1::2]] = owners[1::2], owners[::2]
        return partners.reshape(bases.shape)


def _paired_exactly(bases: Array, places: Array) -> Array:
    """Order places in the bases so that equal rests stand side by side."""
    which, left = np.divmod(places, bases.shape[1])
    rests = bases[which]
    rests[np.arange(len(places)), left] = -1
    rests.sort(axis=1)
    return places[np.lexsort(rests.T)]
