"""The permutations of a cone's rows that linear maps bring about.

They are the permutations that keep the matrix A(AᵀA)⁻¹Aᵀ (Bremner, Dutour Sikirić, Pasechnik, Rehn
and Schürmann, "Computing symmetry groups of polyhedra"). They are found by individualising rows
(McKay and Piperno, "Practical graph isomorphism, II"): each row is coloured by a hash of its
entries against the rows that are fixed so far. A basis tells all rows apart, so few lines of that
matrix are ever needed. The hashes only propose: each permutation is confirmed in integers.
"""

from collections.abc import Sequence

import numpy as np

from polyhedra.enumeration.matrices import product
from polyhedra.enumeration.race import Run, Status
from polyhedra.linear.matrices import Array

PRIME = 33_554_393
_TERMS = 8192  # so many products of residues fit in int64


def symmetries(rows: Array, basis: Sequence[int]) -> Run[tuple[list[Array], int]]:
    """Generators of a group of symmetries, and its order.

    The rows at the places of the `basis` are one positive multiple of the identity matrix.

    >>> from polyhedra.enumeration.race import finish
    >>> square = np.array([[1, 0, 0], [0, 1, 0], [0, 0, 1], [1, 1, -1]])
    >>> finish(symmetries(square, [0, 1, 2]), memory=10**6)[1]
    8
    """
    residues = (rows % PRIME).astype(np.int64)
    blocks = np.array_split(residues, 1 + len(rows) // _TERMS)
    solved = _solved(np.sum([x.T @ x % PRIME for x in blocks], axis=0) % PRIME, residues.T)
    if solved is None:
        return [], 1
    return (yield from _Search(rows, basis, residues, solved).generators())


class _Search:
    """The symmetries of the rows A, given A and (AᵀA)⁻¹Aᵀ modulo the prime."""

    def __init__(self, rows: Array, basis: Sequence[int], residues: Array, solved: Array) -> None:
        self._rows, self._basis, self._residues, self._solved = rows, basis, residues, solved
        self._status = Status(0, 0, 64 * rows.size, handicap=2)
        self._base: list[int] = []
        self._path: list[Array] = []  # the colours of the rows, as those of the base are fixed

    def generators(self) -> Run[tuple[list[Array], int]]:
        """Go up the chain of stabilisers, and send each base row wherever it can go."""
        colours = _hashed(np.einsum("ij,ji->i", self._residues, self._solved))
        while True:
            self._path.append(colours)
            _, places, counts = np.unique(colours, return_index=True, return_counts=True)
            if counts.max() == 1:
                break
            self._base.append(int(places[counts.argmax()]))
            colours = yield from self._fixing(colours, self._base[-1])
        found, order = list[Array](), 1
        for level, row in reversed(list(enumerate(self._base))):
            colours, orbit = self._path[level], {row}
            for target in (colours == colours[row]).nonzero()[0].tolist():
                if target not in orbit:
                    permutation = yield from self._sending(level, colours, target)
                    if permutation is not None:
                        found.append(permutation)
                        orbit = _orbit(row, found)
            order *= len(orbit)
        return found, order

    def _sending(self, level: int, colours: Array, target: int) -> Run[Array | None]:
        """An automorphism that gives these colours, and sends the next base row to the target."""
        colours, level = (yield from self._fixing(colours, target)), level + 1
        wanted = self._path[level]
        if (np.sort(colours) != np.sort(wanted)).any():
            return None
        if level == len(self._base):
            permutation = np.empty(len(colours), np.intp)
            permutation[wanted.argsort()] = colours.argsort()
            return permutation if self._is_linear(permutation) else None
        for following in (colours == wanted[self._base[level]]).nonzero()[0].tolist():
            found = yield from self._sending(level, colours, following)
            if found is not None:
                return found
        return None

    def _fixing(self, colours: Array, row: int) -> Run[Array]:
        """Give one row a colour of its own, and tell the others apart by how they stand to it."""
        yield self._status
        colours = _mixed(colours + _hashed(self._residues[row] @ self._solved))
        colours[row] = ~colours[row]
        return colours

    def _is_linear(self, permutation: Array) -> bool:
        """Whether the map that takes the basis to its image does so with every row."""
        rows, basis = self._rows, self._basis
        images = product(rows, rows[permutation[basis]])
        return bool((images == product(rows[permutation], rows[basis])).all())


def _orbit(row: int, permutations: Sequence[Array]) -> set[int]:
    orbit, fresh = {row}, [row]
    while fresh:
        fresh = list({image for p in permutations for image in p[fresh].tolist()} - orbit)
        orbit.update(fresh)
    return orbit


def _hashed(numbers: Array) -> Array:
    """A hash of each number's residue."""
    return _mixed((numbers % PRIME).astype(np.uint64))


def _mixed(words: Array) -> Array:
    """A hash of each word."""
    words = (words ^ (words >> np.uint64(31))) * np.uint64(0x9E3779B97F4A7C15) + np.uint64(1)
    mixed: Array = words ^ (words >> np.uint64(29))
    return mixed


def _solved(square: Array, right: Array) -> Array | None:
    """The solution modulo the prime, by Gauss and Jordan; None in the rare case of a zero pivot."""
    table = np.hstack([square, right])
    for k in range(len(square)):
        if not table[k, k]:
            return None
        pivot = table[k] * pow(int(table[k, k]), -1, PRIME) % PRIME
        table = (table - np.outer(table[:, k], pivot)) % PRIME
        table[k] = pivot
    return table[:, len(square) :]
