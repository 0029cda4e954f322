"""Tables of integers over named variables, and the least value of their sum."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import reduce
from operator import add
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from exact.core.cylinders import Cylinder
from exact.elimination.orders import Bucket, Scope, Sizes
from polyhedra.numbers import spell
from polyhedra.time_limits import check_time

Array: TypeAlias = NDArray[Any]
"""Of Python's integers, or of floats or machine integers where a caller can vouch for them."""


class Table(NamedTuple):
    """A number for each joint value of some variables, which are the first axes of `values`.

    Any further axes hold a batch of such tables.
    """

    variables: Scope
    values: Array

    @staticmethod
    def of(gamble: Cylinder) -> Table:
        """A gamble on its own variables, times its denominator."""
        shape = tuple(gamble.space.sizes_of(gamble.variables).values())
        numerators = np.array(gamble.table().numerators, object)
        return Table(gamble.variables, numerators.reshape(shape))

    def spread(self, scope: Scope) -> Array:
        """The values with an axis for each variable of a larger scope, ready to broadcast.

        >>> Table(("b",), np.array([1, 2, 3])).spread(("a", "b", "c")).shape
        (1, 3, 1)
        """
        if scope == self.variables:
            return self.values
        axes = {variable: axis for axis, variable in enumerate(self.variables)}
        batch = range(len(axes), self.values.ndim)
        moved = self.values.transpose([*(axes[x] for x in scope if x in axes), *batch])
        return moved[(*(slice(None) if x in axes else None for x in scope), ...)]

    def filled(self, scope: Scope, sizes: Sizes) -> Table:
        """The same function as a table on a larger scope."""
        shape = [sizes[x] for x in scope] + list(self.values.shape[len(self.variables) :])
        return Table(scope, np.broadcast_to(self.spread(scope), shape))

    def at(self, assignment: Mapping[str, int]) -> Table:
        """The table on the other variables, when these have these values."""
        index = tuple(assignment.get(x, slice(None)) for x in self.variables)
        others = tuple(x for x in self.variables if x not in assignment)
        return Table(others, self.values[(*index, ...)])

    def as_data(self) -> dict[str, object]:
        """As a certificate holds it, with the last variable changing fastest."""
        return {"variables": self.variables, "values": spelt(self.values)}


def spelt(values: Array) -> list[str]:
    """Integers as the texts of a certificate."""
    return [spell(int(value)) for value in values.flat]


def least_sum(
    tables: Sequence[Table], steps: Sequence[Bucket]
) -> tuple[int | float, dict[str, int]]:
    """The least value of a sum of tables, in their own kind of number, and where it is taken.

    The steps are the `buckets` of the tables' scopes, for an order of all their variables.

    >>> from exact.elimination.orders import buckets
    >>> tables = [Table(("a", "b"), np.array([[0, 5], [2, 1]], object)),
    ...           Table(("b",), np.array([3, 0], object))]
    >>> least_sum(tables, buckets([table.variables for table in tables], ["a", "b"]))
    (1, {'b': 1, 'a': 1})
    """
    *eliminations, last = steps
    known, choices = dict(enumerate(tables)), {}
    for number, (variable, inputs, scope) in enumerate(eliminations, start=len(tables)):
        check_time()
        whole = (str(variable), *scope)
        total = reduce(add, (known.pop(k).spread(whole) for k in inputs))
        best = np.asarray(total.argmin(axis=0))
        choices[whole[0]] = Table(scope, best.astype(np.min_scalar_type(len(total))))
        known[number] = Table(scope, total.min(axis=0, keepdims=True)[0, ...])
    assignment: dict[str, int] = {}
    for name, choice in reversed(choices.items()):
        assignment[name] = int(choice.at(assignment).values)
    return sum(known[k].values.item() for k in last.inputs), assignment
