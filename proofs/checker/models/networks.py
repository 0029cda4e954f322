"""Credal networks as a certificate states them, and their rows as factors of integers."""

from collections.abc import Iterable, Mapping
from graphlib import CycleError, TopologicalSorter
from itertools import product
from typing import NamedTuple

from ..arithmetic import Vector, mass_function, over_one_scale
from ..limits import Rejected, bulk, require, spend
from ..reading import Record, count, listing, one_of, record, records, sequence, show
from ..tables import Scope, Table, Variables
from ..words import vector_in_words, vectors_in_words

Vertex = list[int]


class Factor(NamedTuple):
    """For each joint value of the parents, the vectors on the subject of which one is chosen.

    An observed variable has no subject, and its vectors are single likelihoods. No entry is
    negative. The true numbers are these over `scale`.
    """

    parents: Scope
    subject: str | None
    rows: list[list[Vertex]]
    scale: int

    def scope(self) -> Scope:
        """The parents, and then the subject."""
        return self.parents if self.subject is None else (*self.parents, self.subject)


class Network:
    """An acyclic graph, and the vertices of a credal set for each value of a node's parents."""

    def __init__(self, data: object) -> None:
        stated = record(data)
        one_of(stated["kind"], "kind of model", "credal network")
        self.independence = one_of(stated["independence"], "independence", "strong", "epistemic")
        entries = records(stated["variables"])
        self.variables = Variables(entries)
        self.parents: dict[str, Scope] = {}
        self.rows: dict[str, list[list[Vector]]] = {}
        for (name, size), entry in zip(self.variables.sizes.items(), entries):
            self.parents[name] = self.variables.scope(entry["parents"])
            rows = sequence(entry["rows"], self.variables.cells(self.parents[name]))
            self.rows[name] = [[mass_function(x, size) for x in sequence(row)] for row in rows]
            require(all(self.rows[name]), f"a row of {show(name)} has no vertex")
        try:
            self.order = list(TopologicalSorter(self.parents).static_order())
        except CycleError:
            raise Rejected("the graph has a cycle") from None
        is_forest = all(len(own) <= 1 for own in self.parents.values())
        require(is_forest or self.independence == "strong", "the graph is not a forest")

    def ancestral(self, names: Iterable[str]) -> set[str]:
        """These variables and their ancestors. Summed over its values, any other has total 1."""
        found = set(names)
        spend(len(self.order))
        for name in reversed(self.order):
            if name in found:
                found.update(self.parents[name])
        return found

    def factor(self, name: str, known: Mapping[str, int]) -> Factor:
        """A variable's rows that agree with known values.

        If its own value is known, a member's likelihood is a mixture of the least and the
        greatest of the row, and those two are members.
        """
        parents, sizes = self.parents[name], self.variables.sizes
        scales = {vertex.scale for row in self.rows[name] for vertex in row}
        _, scale = over_one_scale([(1, own) for own in scales])
        rows = []
        for values, row in zip(product(*(range(sizes[x]) for x in parents)), self.rows[name]):
            spend(len(parents) + len(row) * sizes[name], bulk(scale), 1)
            if all(known.get(x, value) == value for x, value in zip(parents, values)):
                rows.append([[x * (scale // own.scale) for x in own.numerators] for own in row])
        others = tuple(x for x in parents if x not in known)
        if name not in known:
            return Factor(others, name, rows, scale)
        likelihoods = ([vertex[known[name]] for vertex in row] for row in rows)
        ends = [[[x] for x in sorted({min(row), max(row)})] for row in likelihoods]
        return Factor(others, None, ends, scale)

    def in_words(self) -> str:
        """The graph and its rows."""

        def family(name: str) -> str:
            parents = f" given {show(list(self.parents[name]))}" if self.parents[name] else ""
            rows = listing(self.rows[name], vectors_in_words, " | ")
            return f"{show(name)} in {show(list(self.variables.values[name]))}{parents}: {rows}"

        kind = "strong independence" if self.independence == "strong" else "epistemic irrelevance"
        return (
            f"for the credal network under {kind} whose rows are the hulls of"
            f" [{listing(list(self.parents), family, '; ')}]"
        )


class LocalGamble:
    """A table over `scale`, where some other variables have given values, and 0 elsewhere."""

    def __init__(self, variables: Variables, data: object) -> None:
        self.variables = variables
        self.table, self.scale = variables.table(data)
        where: Record = record(record(data)["where"])
        self.where = {
            name: count(where[name], 0, variables.sizes[name] - 1)
            for name in variables.scope(list(where))
        }
        require(self.where.keys().isdisjoint(self.table.scope), "a variable is given twice")

    def in_words(self) -> str:
        """As `(0, 1) on (sky) where grass = wet`."""
        values = vector_in_words(Vector.of_numerators(self.table.numbers, self.scale))
        table = f"{values} on {show(list(self.table.scope))}"
        if not self.where:
            return table
        if not self.table.scope and self.table.numbers == [self.scale]:
            return self.variables.in_words(self.where)
        return f"{table} where {self.variables.in_words(self.where)}"


def restricted(variables: Variables, table: Table, known: Mapping[str, int]) -> Table:
    """A table on its other variables, when some have known values."""
    fixed = tuple(name for name in table.scope if name in known)
    others = tuple(name for name in table.scope if name not in known)
    numbers = variables.spread(table, (*fixed, *others))
    size = variables.cells(others)
    start = variables.at(Table(fixed, list(range(0, len(numbers), size))), known)
    return Table(others, numbers[start : start + size])
