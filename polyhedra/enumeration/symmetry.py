"""The permutations of a cone's rows that linear maps bring about.

They are the permutations that keep the matrix A(AᵀA)⁻¹Aᵀ (Bremner, Dutour Sikirić, Pasechnik, Rehn
and Schürmann, "Computing symmetry groups of polyhedra"). They are found on hashes of its entries,
by individualising rows and refining colours (McKay and Piperno, "Practical graph isomorphism, II").
That search only proposes: each permutation is then confirmed in integers.
"""

from collections.abc import Sequence

import numpy as np

from polyhedra.enumeration.matrices import product
from polyhedra.enumeration.race import Run, Status
from polyhedra.linear.matrices import Array

MOST_ROWS = 4000
PRIME = 33_554_393  # below 2**25, so that int64 holds a sum of 8,192 products


def symmetries(rows: Array, basis: Sequence[int]) -> Run[tuple[list[Array], int]]:
    """Generators of a group of symmetries, and about its order.

    The rows at the places of the `basis` are one positive multiple of the identity matrix.

    >>> from polyhedra.enumeration.race import finish
    >>> square = np.array([[1, 0, 0], [0, 1, 0], [0, 0, 1], [1, 1, -1]])
    >>> finish(symmetries(square, [0, 1, 2]), memory=10**6)[1]
    8
    """
    residues = (rows % PRIME).astype(np.int64)
    solved = _solved(residues.T @ residues % PRIME, residues.T)
    if solved is None or _distinct(np.einsum("ij,ji->i", residues, solved) % PRIME) == len(rows):
        return [], 1
    status = Status(0, 0, 32 * len(rows) ** 2, handicap=2)
    yield status
    search = _Search(_mixed((residues @ solved % PRIME).astype(np.uint64)), status)
    proposals, order = yield from search.generators()
    scaled = rows.astype(object) * int(rows[basis[0], 0])
    return [p for p in proposals if (product(rows, rows[p[basis]]) == scaled[p]).all()], order


class _Search:
    """The automorphisms of a complete graph with coloured edges."""

    def __init__(self, edges: Array, status: Status) -> None:
        self._edges, self._status = edges, status
        self._base: list[int] = []
        self._path: list[Array] = []  # the colours of the rows, as those of the base are fixed

    def generators(self) -> Run[tuple[list[Array], int]]:
        """Go up the chain of stabilisers, and send each base row wherever it can go."""
        colours = yield from self._refined(self._edges.diagonal())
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
            is_kept = (self._edges[permutation][:, permutation] == self._edges).all()
            return permutation if is_kept else None
        for following in (colours == wanted[self._base[level]]).nonzero()[0].tolist():
            found = yield from self._sending(level, colours, following)
            if found is not None:
                return found
        return None

    def _fixing(self, colours: Array, row: int) -> Run[Array]:
        """Give one row a colour of its own, and refine."""
        colours = _mixed(colours + self._edges[row])
        colours[row] = ~colours[row]
        return self._refined(colours)

    def _refined(self, colours: Array) -> Run[Array]:
        """Tell rows apart by the colours around them, until that tells no more."""
        before, count = 0, _distinct(colours)
        while before < count < len(colours):
            yield self._status
            colours = _mixed(colours + self._edges @ _mixed(colours))
            before, count = count, _distinct(colours)
        return colours


def _orbit(row: int, permutations: Sequence[Array]) -> set[int]:
    orbit, fresh = {row}, [row]
    while fresh:
        fresh = list({image for p in permutations for image in p[fresh].tolist()} - orbit)
        orbit.update(fresh)
    return orbit


def _distinct(words: Array) -> int:
    return len(set(words.tolist()))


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
