"""Local models as factors: for each row, a few vertices in integers, of which a member picks one.

A member of the strong extension is a mixture of products of vertices, so every bound is the
least of a sum of products, over one choice for each row (Cozman, Credal networks).
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import lcm
from typing import TypeAlias

import numpy as np

from exact.core.gambles import MassFunction
from exact.elimination.orders import Scope, Sizes
from exact.elimination.tables import Array, Table

Label: TypeAlias = str | int
"""The name of a variable for its own factor, or the number of the fold that made a factor."""

Member: TypeAlias = dict[Label, list[int]]
"""For each factor, the vertex that is chosen in each row."""


@dataclass(frozen=True, eq=False)
class Factor:
    """A row for each joint value of the parents. A vertex is a vector on the subject's values.

    An observed variable has no subject, and each vertex is one number, its likelihood. The array
    is indexed by row, vertex and value; a row with fewer vertices than others repeats its first.
    """

    parents: Scope
    subject: str | None
    vertices: Array
    counts: Array
    denominator: int = 1

    @staticmethod
    def of(parents: Scope, subject: str, rows: Sequence[Sequence[MassFunction]]) -> Factor:
        """The factor of a variable, from the vertices of each row."""
        scale = lcm(*{point.denominator for row in rows for point in row})
        most = max(map(len, rows))
        padded = ([*row, *[row[0]] * (most - len(row))] for row in rows)
        numbers = [[point.numerators_over(scale) for point in row] for row in padded]
        counts = np.array([len(row) for row in rows])
        return Factor(parents, subject, np.array(numbers, object), counts, scale)

    @property
    def scope(self) -> Scope:
        """The parents, and then the subject."""
        return self.parents if self.subject is None else (*self.parents, self.subject)

    @cached_property
    def magnitude(self) -> int:
        """The greatest sum of a vertex, or 1 if all are zero."""
        return int(self.vertices.sum(axis=2).max()) or 1

    @cached_property
    def floats(self) -> Array:
        """The vertices over their `magnitude`."""
        return np.array(self.vertices / self.magnitude, float)

    @cached_property
    def is_positive(self) -> bool:
        """Whether no vertex has a zero."""
        return bool(self.vertices.min() > 0)

    def rows_at(self, evidence: Mapping[str, int], sizes: Sizes) -> Table:
        """The numbers of the rows that agree with the evidence, by the other parents."""
        shape = [sizes[parent] for parent in self.parents]
        return Table(self.parents, np.arange(len(self.counts)).reshape(shape)).at(evidence)

    def observed(self, evidence: Mapping[str, int], sizes: Sizes) -> Factor:
        """What is left when some variables have known values.

        Of an observed subject, only the least and the greatest likelihood of each row matter.
        """
        if evidence.keys().isdisjoint(self.scope):
            return self
        parents, rows = self.rows_at(evidence, sizes)
        vertices, counts = self.vertices[rows.ravel()], self.counts[rows.ravel()]
        if self.subject is None or self.subject not in evidence:
            return Factor(parents, self.subject, vertices, counts, self.denominator)
        likelihoods = vertices[:, :, evidence[self.subject]]
        low, high = likelihoods.min(axis=1), likelihoods.max(axis=1)
        ends = np.stack([low, high], axis=1)[:, :, None]
        return Factor(parents, None, ends, 1 + (low < high), self.denominator)


def ancestral(parents: Mapping[str, Scope], variables: Iterable[str]) -> list[str]:
    """These variables and their ancestors, in the order of the network. The rest sum to 1."""
    found, pending = set(), list(variables)
    while pending:
        variable = pending.pop()
        if variable not in found:
            found.add(variable)
            pending += parents[variable]
    return [variable for variable in parents if variable in found]


def by_variable(factors: Mapping[Label, Factor]) -> dict[str, list[Label]]:
    """For each variable, the factors that mention it."""
    mentions: dict[str, list[Label]] = {}
    for label, factor in factors.items():
        for variable in factor.scope:
            mentions.setdefault(variable, []).append(label)
    return mentions


def connected(factors: Mapping[Label, Factor], variables: Scope) -> dict[Label, Factor]:
    """The factors that are linked to these variables. The rest cancel in Bayes' rule."""
    mentions = by_variable(factors)
    found: set[Label] = set()
    pending = list(variables)
    while pending:
        for label in mentions.pop(pending.pop(), []):
            found.add(label)
            pending += factors[label].scope
    return {label: factor for label, factor in factors.items() if label in found}
