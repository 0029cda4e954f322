"""The outcomes known to be actual, in a form that grows without being copied."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping
from itertools import islice
from math import inf
from typing import Any, NamedTuple

from exact.core.errors import InputError
from exact.core.gambles import Event
from exact.core.spaces import Space

LEAF_BITS, BRANCH_BITS = 9, 4
LEAF, BRANCH = (1 << LEAF_BITS) - 1, (1 << BRANCH_BITS) - 1
NO_BRANCHES = (0,) * (BRANCH + 1)


class Discovered(NamedTuple):
    """An event and the positions added to it since, in a trie whose leaves are bit masks.

    Adding a position copies one short path, so the states of a discovery share the rest.
    The states of a trajectory need no trie: each has the first `found` of the shared `ranks`.
    """

    initial: Event
    trie: Any = 0
    ranks: Mapping[int, int] = {}
    found: int = 0

    def has(self, position: int) -> bool:
        if self.initial.numerator_at(position) or self.ranks.get(position, inf) < self.found:
            return True
        node, shift = self.trie, self._top()
        while node and shift >= LEAF_BITS:
            node, shift = node[position >> shift & BRANCH], shift - BRANCH_BITS
        return bool(node >> (position & LEAF) & 1)

    def adding(self, position: int) -> Discovered:
        trie = _inserted(self.trie, position, self._top())
        return Discovered(self.initial, trie, self.ranks, self.found)

    def event(self) -> Event:
        if not self.trie and not self.found:
            return self.initial
        levels = list(self.initial.numerators)
        for position in islice(self.ranks, self.found):
            levels[position] = 1
        if self.trie:
            _mark(levels, self.trie, 0, self._top())
        return Event(self.initial.space, tuple(levels))

    def _top(self) -> int:
        """How far a position is shifted to choose a branch at the root."""
        return self.initial.space.size.bit_length() // BRANCH_BITS * BRANCH_BITS + 1


def observed_positions(space: Space, observation: Any) -> Iterable[int]:
    """Where an observation lies: it is an outcome, or an event or list of them seen at once."""
    if isinstance(observation, Event):
        return space.event(observation).entries()
    if isinstance(observation, list | set):
        return [_position(space, outcome) for outcome in observation]
    return (_position(space, observation),)


def _position(space: Space, outcome: Hashable) -> int:
    try:
        return space.index(outcome)
    except InputError as error:
        raise InputError(
            f"an observation lies outside the space ({error}): if it is really new, restart on a"
            " larger Space that holds it, with model.restart(larger_space, new_priors)"
        ) from None


def _inserted(node: Any, position: int, shift: int) -> Any:
    if shift < LEAF_BITS:
        return node | 1 << (position & LEAF)
    branches, branch = list(node or NO_BRANCHES), position >> shift & BRANCH
    branches[branch] = _inserted(branches[branch], position, shift - BRANCH_BITS)
    return tuple(branches)


def _mark(levels: list[int], node: Any, start: int, shift: int) -> None:
    if shift >= LEAF_BITS:
        for branch, child in enumerate(node):
            if child:
                _mark(levels, child, start + (branch << shift), shift - BRANCH_BITS)
        return
    while node:
        bit = node.bit_length() - 1
        levels[start + bit] = 1
        node ^= 1 << bit
