"""Decision trees, and their strategies as gambles."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from copy import copy
from itertools import product
from math import prod
from numbers import Number
from typing import NamedTuple, Self, TypeAlias, cast

from exact.core.display import Block, Displayable, Inline, Paragraph, abridged, joined, plain
from exact.core.errors import InputError, LimitError
from exact.core.gambles import Event, Gamble
from exact.core.inputs import EventLike, GambleLike
from exact.models import Domain
from polyhedra.numbers import NumberLike, excerpt
from polyhedra.time_limits import check_time

MAX_STRATEGIES = 100_000
MAX_TREE_DEPTH = 100

Reward: TypeAlias = "GambleLike | NumberLike"
TreeLike: TypeAlias = "Choice | Chance | Reward"
Path: TypeAlias = tuple[Hashable, ...]
"""The options taken and the events observed, from the root on."""


class Tree(Displayable):
    """A node with its branches. Adding a gamble or a number adds it to every leaf."""

    def __init__(self, branches: Mapping[Hashable, TreeLike]) -> None:
        if not isinstance(branches, Mapping) or not branches:
            name = type(self).__name__
            raise InputError(f"{name} needs a mapping with one branch at least")
        self.branches = dict(branches)
        self.rewards: tuple[tuple[int, Reward], ...] = ()

    def __add__(self, reward: Reward) -> Self:
        return self._with(1, reward)

    __radd__ = __add__

    def __sub__(self, cost: Reward) -> Self:
        return self._with(-1, cost)

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and vars(self) == vars(other)

    def __hash__(self) -> int:
        return hash(frozenset(self.branches))

    def describe(self) -> Iterable[Block]:
        yield Paragraph(self.formula())

    def formula(self) -> Inline:
        """The tree on one line, as it is made."""
        branches = abridged(self.branches.items(), lambda x: [_shown(x[0]), ": ", _shown(x[1])])
        rewards = ([" + " if sign == 1 else " - ", _shown(x)] for sign, x in self.rewards)
        return [type(self).__name__, "(", joined(branches), ")", *rewards]

    def _with(self, sign: int, reward: Reward) -> Self:
        if isinstance(reward, Tree):
            raise InputError("two trees cannot be added: put one at the leaves of the other")
        tree = copy(self)
        tree.rewards = (*self.rewards, (sign, reward))
        return tree


class Choice(Tree):
    """A decision node: a mapping from the name of each option to a tree, a gamble or a number.

    >>> Choice({"stay in": 4, "go out": Chance({"rain": 0, "sun": 10})}) - 1
    Choice(stay in: 4, go out: Chance(rain: 0, sun: 10)) - 1
    """


class Chance(Tree):
    """A chance node: a mapping from each event that may be observed to what follows it.

    Given the events that lead to the node, exactly one of them must occur.

    >>> Chance({"rain": Choice({"walk": 0, "drive": 3}), "sun": 10})
    Chance(rain: Choice(walk: 0, drive: 3), sun: 10)
    """

    def __init__(self, branches: Mapping[EventLike, TreeLike]) -> None:
        super().__init__(branches)  # type: ignore[arg-type]


def _shown(part: object) -> Inline:
    return part.formula() if isinstance(part, Tree | Gamble) else str(part)


class Branch(NamedTuple):
    """An option, or else an `event`, and what follows."""

    label: Hashable
    event: Event | None
    node: Node


class Node(NamedTuple):
    """A checked tree, which is reached where `reached` occurs. A leaf has the whole `reward`."""

    path: Path
    reached: Event
    reward: Gamble
    branches: Sequence[Branch] = ()

    @property
    def is_choice(self) -> bool:
        """Whether its branches are options."""
        return bool(self.branches) and self.branches[0].event is None

    def strategy_count(self) -> int:
        """How many strategies it has."""
        counts = (branch.node.strategy_count() for branch in self.branches)
        return sum(counts) if self.is_choice else prod(counts)

    def as_data(self) -> dict[str, object]:
        """As a certificate states it."""
        if not self.branches:
            return {"gamble": self.reward}
        if self.is_choice:
            options = ({"name": str(x.label), "then": x.node.as_data()} for x in self.branches)
            return {"choose": list(options)}
        return {"observe": [{"event": x.event, "then": x.node.as_data()} for x in self.branches]}


def checked_tree(tree: TreeLike, domain: Domain) -> Node:
    """A user's tree, with its events and gambles read, and all rewards moved to the leaves."""

    def node(part: TreeLike, path: Path, reached: Event, reward: Gamble) -> Node:
        check_time()
        if len(path) > MAX_TREE_DEPTH:
            raise LimitError(f"a decision tree may be {MAX_TREE_DEPTH} nodes deep")
        with _at(path):
            rewards = part.rewards if isinstance(part, Tree) else [(1, part)]
            reward = sum((_gamble(x, domain) * sign for sign, x in rewards), reward)
            if not isinstance(part, Tree):
                return Node(path, reached, reward)
            cases = _cases(part, reached, domain)
        branches = [
            Branch(label, event, node(then, (*path, label), within, reward))
            for (label, event, within), then in zip(cases, part.branches.values())
        ]
        return Node(path, reached, reward, branches)

    return node(tree, (), domain.space.everything(), domain.space.constant(0))


def _gamble(reward: object, domain: Domain) -> Gamble:
    if isinstance(reward, Number):
        return domain.space.constant(cast(NumberLike, reward))
    if isinstance(reward, Mapping) and any(isinstance(x, Tree) for x in reward.values()):
        raise InputError("say whether this mapping is a Choice or a Chance")
    return domain.gamble(reward)  # type: ignore[arg-type]


def _cases(
    tree: Tree, reached: Event, domain: Domain
) -> list[tuple[Hashable, Event | None, Event]]:
    """The label and the event of each branch, and the event on which it is reached."""
    if not isinstance(tree, Chance):
        if len(set(map(str, tree.branches))) < len(tree.branches):
            raise InputError("two options are written alike")
        return [(label, None, reached) for label in tree.branches]
    cases: list[tuple[Hashable, Event | None, Event]] = []
    left = reached
    for key in tree.branches:
        event = domain.event(key)
        label, within = plain(key.formula()) if isinstance(key, Event) else key, event & reached
        if within.is_empty():
            raise InputError(f"the event {excerpt(label)} cannot occur here")
        if within & left != within:
            raise InputError(f"the event {excerpt(label)} overlaps an earlier one")
        cases.append((label, event, within))
        left &= ~event
    if not left.is_empty():
        raise InputError(f"no branch is for {plain(left.formula())}")
    if len({label for label, _, _ in cases}) < len(cases):
        raise InputError("two events have the same name")
    return cases


@contextmanager
def _at(path: Path) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        place = f"after {', '.join(map(str, path))}" if path else "at the root"
        raise error.at(f"in the tree, {place}") from None


class Plan(NamedTuple):
    """A strategy for a part of a tree. Its gamble is zero wherever that part is not reached."""

    choices: tuple[tuple[Path, Hashable], ...]
    gamble: Gamble


Pruning: TypeAlias = Callable[[list[Plan]], list[Plan]]


def plans(node: Node, pruned: Pruning) -> list[Plan]:
    """The strategies of a tree, in order, that are made of parts which survive the pruning.

    The events of a chance node are joined one at a time, so that pruning keeps the lists short.
    """
    if not node.branches:
        return [Plan((), node.reward * node.reached)]
    found: list[Plan] = []
    for branch in node.branches:
        later = pruned(plans(branch.node, pruned))
        if node.is_choice:
            require_few(len(found) + len(later))
            found += [Plan(((node.path, branch.label), *x.choices), x.gamble) for x in later]
        else:
            found = _joined(pruned(found), later) if found else later
    return found


def _joined(earlier: Sequence[Plan], later: Sequence[Plan]) -> list[Plan]:
    require_few(len(earlier) * len(later))
    joint = []
    for first, second in product(earlier, later):
        check_time()
        joint.append(Plan(first.choices + second.choices, first.gamble + second.gamble))
    return joint


def require_few(count: int) -> None:
    """Refuse to list so many strategies."""
    if count > MAX_STRATEGIES:
        raise LimitError(f"more than {MAX_STRATEGIES:,} strategies would have to be compared")
