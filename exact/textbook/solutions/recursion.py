"""The backward recursion in a credal network, on tables that are small enough to print."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import product
from math import prod
from operator import mul
from typing import NamedTuple

from exact.core.assessments import LOWER
from exact.textbook.solutions.prose import Data

MOST_ENTRIES, MOST_CASES = 16, 8

Row = tuple[str, int]
"""A local model: a variable, and the position of its parents' values."""

Fixed = Mapping[Row, int]
"""The vertex that is chosen for some rows."""


class Entries(NamedTuple):
    """A gamble on some variables, by the positions of their values."""

    variables: Sequence[str]
    values: Mapping[tuple[int, ...], Fraction]


class Pass(NamedTuple):
    """The gamble that is left after each variable, and the products in the very first entry.

    In the `torn` rows no one vertex is the best in every context.
    """

    tables: Sequence[Entries]
    instance: Sequence[tuple[Fraction, Fraction]]
    torn: Sequence[Row]

    @property
    def value(self) -> Fraction:
        """What is left at the end."""
        return self.tables[-1].values[()]


class Recursion:
    """Lower or upper previsions, children first, of gambles that are 0 unless the `known` variables
    have their values."""

    def __init__(
        self, nodes: Mapping[str, Data], known: Mapping[str, int], order: Sequence[str]
    ) -> None:
        self.nodes, self.known, self.order = nodes, known, order

    def size(self, name: str) -> int:
        """The number of values of a variable."""
        return len(self.nodes[name]["values"])

    def left_after(self, name: str, variables: Sequence[str]) -> list[str]:
        """On which variables a gamble depends once one is gone."""
        found = {*variables, *self.nodes[name]["parents"]} - {name, *self.known}
        return [x for x in self.nodes if x in found]

    def is_small(self, variables: Sequence[str]) -> bool:
        """Whether every table can be printed."""
        for name in self.order:
            if prod(map(self.size, variables)) > MOST_ENTRIES:
                return False
            variables = self.left_after(name, variables)
        return True

    def run(self, table: Entries, sign: int, fixed: Fixed) -> Pass:
        """Each entry takes the best vertex of its row, unless that is fixed."""
        tables, instance = [], list[tuple[Fraction, Fraction]]()
        suitable: dict[Row, set[int]] = {}
        for name in self.order:
            variables, values = self.left_after(name, table.variables), {}
            for context in product(*(range(self.size(x)) for x in variables)):
                state = {**self.known, **dict(zip(variables, context))}
                row, payoffs = self._row(name, state), self._payoffs(name, state, table)
                vertices = [list(x) for x in self.nodes[name]["rows"][row[1]]]
                choices = [fixed[row]] if row in fixed else range(len(vertices))
                means = {k: sum(map(mul, vertices[k], payoffs), Fraction(0)) for k in choices}
                values[context] = (min if sign == LOWER else max)(means.values())
                best = {k for k in choices if means[k] == values[context]}
                suitable[row] = suitable.get(row, best) & best
                instance = instance or list(zip(vertices[min(best)], payoffs))
            table = Entries(variables, values)
            tables.append(table)
        return Pass(tables, instance, [row for row, own in suitable.items() if not own])

    def cases(self, table: Entries, sign: int, target: Fraction) -> list[tuple[Fixed, Pass]]:
        """Few ways to fix some rows, such that none passes the target and one reaches it with a
        single vertex for each row. That is then a Bayesian network."""
        rows: list[Row] = []
        while True:
            choices = list(product(*(range(len(self.nodes[x]["rows"][k])) for x, k in rows)))
            if len(choices) > MOST_CASES:
                return []
            fixings = [dict(zip(rows, choice)) for choice in choices]
            cases: list[tuple[Fixed, Pass]] = [(x, self.run(table, sign, x)) for x in fixings]
            worst = min((own for _, own in cases), key=lambda x: (sign * x.value, len(x.torn)))
            if not worst.torn:
                return cases if worst.value == target else []
            rows.append(worst.torn[0])

    def _row(self, name: str, state: Mapping[str, int]) -> Row:
        position = 0
        for parent in self.nodes[name]["parents"]:
            position = position * self.size(parent) + state[parent]
        return name, position

    def _payoffs(self, name: str, state: Mapping[str, int], table: Entries) -> list[Fraction]:
        """The table as a gamble on one variable."""
        return [
            table.values[tuple(k if x == name else state[x] for x in table.variables)]
            if self.known.get(name, k) == k
            else Fraction(0)
            for k in range(self.size(name))
        ]
