"""Fold each part of a network that hangs from one variable into a cone of vectors on it.

A conditional bound is the sign of a sum that is linear in such a part's vector, so only the
extreme rays of those vectors matter. On a polytree these are Pearl's messages as sets (Fagiuoli
and Zaffalon, 2U: an exact interval propagation algorithm for polytrees with binary variables).
"""

from __future__ import annotations

from collections import deque
from collections.abc import Mapping, Sequence
from itertools import product
from math import prod
from typing import NamedTuple

import numpy as np

from exact.elimination.orders import Scope, Sizes
from exact.elimination.tables import Array, spelt
from exact.networks.cones import cover
from exact.networks.factors import Factor, Label, Member, ancestral, by_variable
from exact.networks.recursion import FREE, Pass, Plan, Rows
from polyhedra.cones import Vector, primitive
from polyhedra.time_limits import check_time

BATCH = 500
PRECISION = 20
"""The sums of a cone's rays agree to this many bits, as a free row compares them."""


class Effort(NamedTuple):
    """A fold may take `most` vectors, and keeps them all if they are no more than `few`."""

    most: int
    few: int


QUICK, CAREFUL = Effort(most=3_000, few=40), Effort(most=20_000, few=0)
"""To keep a few vectors spares small queries the import of SciPy."""


class Hanging(NamedTuple):
    """Factors that share only `hook` with the rest. The rows of the `listed` ones are fixed in
    every way, and each other row moves one entry of the vector, between two ends."""

    labels: list[Label]
    listed: list[Label]
    order: list[str]
    hook: str


class Fold:
    """The cone of a hanging part, as a factor with one row."""

    def __init__(
        self, part: Hanging, factors: Mapping[Label, Factor], sizes: Sizes, few: int
    ) -> None:
        self.part = part
        self.rows = Rows({label: factors[label] for label in part.labels}, sizes)
        self.plan = Plan(self.rows, None, part.order)
        self.cases = self._cases()
        sources = self._corners()
        vectors = list(sources)
        self.cover = cover(vectors, few)
        self.sources = [sources[vectors[k]] for k in self.cover.kept]
        rays = np.array([vectors[k] for k in self.cover.kept], object)
        sums = rays.sum(axis=1, keepdims=True)
        scaled = rays * ((sums.max() << PRECISION) // sums)
        self.rays = rays
        self.factor = Factor((), part.hook, scaled[None], np.array([len(rays)]))

    def unfolded(self, ray: int) -> Member:
        """The choices in the part's own factors that give a ray."""
        number, corner = self.sources[ray]
        case = self.cases[:, number : number + 1]
        run = Pass(self.plan, None, case, exact=True)
        ends = zip(run.result[:, 0, 0], corner)
        seed = np.array([[[1], [0]] if low == x else [[0], [-1]] for low, x in ends], object)
        best = self.rows.best(run.regrets(seed))
        return self.rows.member(np.where(case == FREE, best, case)[:, 0])

    def as_data(self) -> dict[str, object]:
        """The evidence of the fold."""
        return {
            "factors": self.part.labels,
            "listed": self.part.listed,
            "order": self.part.order,
            "rays": [spelt(ray) for ray in self.rays],
            "simplices": self.cover.simplices,
            "places": self.cover.places,
        }

    def _cases(self) -> Array:
        choices = [
            range(count) if label in self.part.listed else [FREE]
            for label, factor in zip(self.rows.labels, self.rows.factors)
            for count in factor.counts
        ]
        return np.array(list(product(*choices)), np.int32).T

    def _corners(self) -> dict[Vector, tuple[int, Vector]]:
        """The directions of the corners of all the cases' boxes, each with one that has it."""
        sources: dict[Vector, tuple[int, Vector]] = {}
        for start in range(0, self.cases.shape[1], BATCH):
            check_time()
            boxes = self.plan.bounds(None, self.cases[:, start : start + BATCH], exact=True)
            for number, box in enumerate(boxes.transpose(2, 0, 1).tolist(), start):
                for corner in product(*map(dict.fromkeys, box)):
                    if any(corner):
                        sources.setdefault(primitive(corner), (number, corner))
        return sources


class Folding:
    """Some factors, after every fold that the effort allows."""

    def __init__(
        self, factors: Mapping[Label, Factor], sizes: Sizes, goal: Scope, effort: Effort
    ) -> None:
        self.factors, self.sizes, self.goal, self.effort = dict(factors), sizes, goal, effort
        self.folds: list[Fold] = []
        self.could_improve = False
        """Whether more effort might fold more, or leave fewer rays."""
        self._mentions = by_variable(factors)
        parents = {str(label): factor.parents for label, factor in factors.items()}
        self._upstream = set(ancestral(parents, goal))
        pending = deque(self._mentions)
        while pending:
            variable = pending.popleft()
            if variable in self._mentions:
                self._merge(variable)
                part = self._hanging(variable)
                if part is not None and self._fold(part):
                    pending.append(part.hook)

    def unfolded(self, member: Member) -> Member:
        """A member of the folded factors, as one of the factors that were given."""
        member = dict(member)
        for number, fold in reversed(list(enumerate(self.folds))):
            member |= fold.unfolded(member.pop(number)[0])
        return member

    def _merge(self, variable: str) -> None:
        """Multiply the factors on this variable alone, two at a time, the smallest first."""
        while True:
            alone = [x for x in self._mentions[variable] if self.factors[x].scope == (variable,)]
            is_leaf = len(self._mentions[variable]) - len(alone) <= 1 and variable not in self.goal
            if not is_leaf:  # intervals of likelihood are best left to the signs of the goal
                alone = [x for x in alone if self.factors[x].subject is not None]
            pair = sorted(alone, key=lambda label: _combinations([self.factors[label]]))[:2]
            if len(pair) < 2 or not self._fold(Hanging(pair, pair, [], variable)):
                return

    def _hanging(self, leaf: str) -> Hanging | None:
        """The one factor that links a leaf to the rest, if it leads to just one other variable."""
        if not self._is_leaf(leaf):
            return None
        link = next(x for x in self._mentions[leaf] if len(self.factors[x].scope) > 1)
        factor = self.factors[link]
        hooks = [x for x in factor.scope if not self._is_leaf(x)]
        if len(hooks) != 1:
            return None
        order = [x for x in reversed(factor.scope) if x not in hooks]
        listed = [label for x in order for label in self._mentions[x] if label != link]
        if factor.subject not in hooks:
            return Hanging([link, *listed], listed, order, hooks[0])
        if factor.subject in self._upstream:  # the recursion is already good at those
            return None
        return Hanging([link, *listed], [link, *listed], order, hooks[0])

    def _is_leaf(self, variable: str) -> bool:
        links = (x for x in self._mentions[variable] if len(self.factors[x].scope) > 1)
        return variable not in self.goal and sum(1 for _ in links) == 1

    def _fold(self, part: Hanging) -> bool:
        corners = 1 if part.listed == part.labels else 2 ** self.sizes[part.hook]
        count = corners * _combinations([self.factors[x] for x in part.listed])
        if count > self.effort.most:
            self.could_improve |= count <= CAREFUL.most
            return False
        fold = Fold(part, self.factors, self.sizes, self.effort.few)
        self.could_improve |= self.sizes[part.hook] < len(fold.rays) <= self.effort.few
        for label in part.labels:
            del self.factors[label]
        for variable in part.order:
            del self._mentions[variable]
        others = [label for label in self._mentions[part.hook] if label not in part.labels]
        self._mentions[part.hook] = [*others, len(self.folds)]
        self.factors[len(self.folds)] = fold.factor
        self.folds.append(fold)
        return True


def _combinations(factors: Sequence[Factor]) -> int:
    return prod(count for factor in factors for count in factor.counts.tolist())
