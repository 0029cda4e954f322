"""The outcomes known to be actual, in a form that grows without being copied."""

from __future__ import annotations

from collections.abc import Collection, Hashable, Iterable, Sequence
from functools import cached_property
from itertools import count
from typing import Any, TypeAlias

from exact.core.errors import InputError
from exact.core.gambles import Event, Gamble
from exact.core.immutable import Immutable
from exact.core.spaces import Space

LEAF_BITS, BRANCH_BITS = 9, 4
LEAF, BRANCH = (1 << LEAF_BITS) - 1, (1 << BRANCH_BITS) - 1
NO_BRANCHES = (0,) * (BRANCH + 1)
SEVERAL = Event, list, set

Trie: TypeAlias = Any
"""A tuple of branches or, at the last level, a bit mask. An empty one is 0 at any level."""


class Order(Immutable):
    """The positions that a trajectory discovers, in turn."""

    def __init__(self, positions: Sequence[int] = ()) -> None:
        self.positions = positions

    @cached_property
    def ranks(self) -> dict[int, int]:
        """How many discoveries come before that of each position."""
        return dict(zip(self.positions, count()))


class Discovered:
    """An event and the positions added to it since, in a trie whose leaves are bit masks.

    Adding a position copies one short path, so the states of a discovery share the rest.
    The states of a trajectory need no trie: each has the first `found` of a shared `order`.
    """

    __slots__ = ("_event", "found", "initial", "order", "top", "trie")

    def __init__(
        self, initial: Event, order: Order, found: int = 0, trie: Trie = 0, top: int = 0
    ) -> None:
        self.initial, self.order, self.found, self.trie = initial, order, found, trie
        self._event = None if trie or found else initial
        # How far a position is shifted to choose a branch at the root.
        self.top = top or initial.space.size.bit_length() // BRANCH_BITS * BRANCH_BITS + 1

    def adding(self, position: int) -> Discovered | None:
        """The same with one more position, or None if it is there already."""
        found = self.found
        is_in_order = found > 0 and self.order.ranks.get(position, found) < found
        if is_in_order or self.initial.numerator_at(position):
            return None
        trie = _inserted(self.trie, position, self.top)
        return None if trie is None else Discovered(self.initial, self.order, found, trie, self.top)

    def changes(self, other: Discovered) -> list[int]:
        """Where two states with the same `order` differ; a position listed twice does not."""
        positions: list[int] = []
        if self.found != other.found:
            positions += self.order.positions[slice(*sorted((self.found, other.found)))]
        _compare(positions, self.trie, other.trie, 0, self.top)
        return positions

    def event(self) -> Event:
        """The actual outcomes."""
        if self._event is None:
            levels = list(self.initial.numerators)
            for position in self.changes(Discovered(self.initial, self.order)):
                levels[position] = 1
            self._event = Event(self.initial.space, tuple(levels))
        return self._event

    def signs(self) -> Gamble:
        """1 on the actual outcomes and -1 on the latent ones."""
        actual = self.event()
        return Gamble(actual.space, tuple([2 * x - 1 for x in actual.levels]), 1, actual.ends)


class SignedRows:
    """A vector times the signs of a state. The states of a discovery share this, since each row
    comes from the last one asked for by changing a few signs."""

    __slots__ = ("_latest", "_vector")

    def __init__(self, vector: Gamble) -> None:
        self._vector = vector
        self._latest: tuple[Discovered | None, list[int]] = None, []

    def at(self, state: Discovered) -> Sequence[int]:
        """The numerators of the product."""
        known, row = self._latest
        if known is not state:
            if known and known.order is state.order:
                row = row.copy()
                for position in state.changes(known):
                    row[position] = -row[position]
            else:
                row = list((self._vector * state.signs()).numerators)
            self._latest = state, row
        return row


def observed_outcomes(space: Space, observation: object) -> Collection[Hashable]:
    """An observation is an outcome, or an event or list of them seen at once."""
    if not isinstance(observation, SEVERAL):
        return (observation,)
    return space.event(observation).outcomes if isinstance(observation, Event) else observation


def positions_of(space: Space, observed: Iterable[Hashable]) -> list[int]:
    """The positions of observed outcomes, with advice for one that the space lacks."""
    try:
        return list(map(space.index, observed))
    except InputError as error:
        raise InputError(
            f"an observation lies outside the space ({error}): if it is really new, restart on a"
            " larger Space that holds it, with model.restart(larger_space, new_priors)"
        ) from None


def _inserted(node: Trie, position: int, shift: int) -> Trie | None:
    """A trie with one more position, or None if it is there already."""
    if shift < LEAF_BITS:
        bit = 1 << (position & LEAF)
        return None if node & bit else node | bit
    branches, branch = list(node or NO_BRANCHES), position >> shift & BRANCH
    branches[branch] = child = _inserted(branches[branch], position, shift - BRANCH_BITS)
    return None if child is None else tuple(branches)


def _compare(positions: list[int], one: Trie, other: Trie, start: int, shift: int) -> None:
    """Append the positions that are in just one of two tries, skipping the nodes they share."""
    if shift >= LEAF_BITS:
        for branch, (mine, theirs) in enumerate(zip(one or NO_BRANCHES, other or NO_BRANCHES)):
            if mine is not theirs:
                _compare(positions, mine, theirs, start + (branch << shift), shift - BRANCH_BITS)
        return
    bits = one ^ other
    while bits:
        bit = bits.bit_length() - 1
        positions.append(start + bit)
        bits ^= 1 << bit
