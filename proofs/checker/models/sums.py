"""Bounds on a product space that is never listed: each gamble is a sum of small tables.

A part of a gamble may also be a decision diagram, which reads its variables in turn. The node
that it has reached after each is one more, auxiliary, variable. So the part is a table on the
last of those, and an outcome fixes them all.
"""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import chain
from math import prod
from operator import add, mul
from typing import NamedTuple

from ..arithmetic import Number, mass_function, number, over_one_scale, quotient, total
from ..limits import bulk, require, spend
from ..reading import (
    Record,
    count,
    item_of,
    listing,
    one_of,
    ratio,
    record,
    records,
    sequence,
    show,
)
from ..tables import Scope, Table, Variables, least_sum
from ..words import number_in_words
from .assessments import SIGNS, side_of

Sum = list[tuple[Number, Table]]
"""Multiples of tables, to be added."""

ONE: Sum = [(1, Table((), [1]))]


def scaled(factor: Number, gamble: Sum) -> Sum:
    """A multiple of a sum."""
    spend(sum(bulk(x.numerator * x.denominator) for x, _ in gamble), bulk(factor.numerator), 1)
    return [(factor * x, table) for x, table in gamble]


class Term(NamedTuple):
    """A gamble f given an event B, as f·1_B and 1_B."""

    weighted: Sum
    weights: Sum
    words: str
    is_conditional: bool = False


class Bound(NamedTuple):
    """The lower or upper prevision of a term has this value, as an assessment or as a claim."""

    term: Term
    side: str
    value: Number

    @property
    def subject(self) -> tuple[Sum, Sum]:
        """What it bounds from below, at `price`: an upper bound is on the opposite gamble."""
        return scaled(SIGNS[self.side], self.term.weighted), self.term.weights

    @property
    def price(self) -> Number:
        """The value, times the sign of the side."""
        return SIGNS[self.side] * self.value

    @property
    def gain(self) -> Sum:
        """From trading at the value. As an assessment, it is accepted with ε·1_B added."""
        weighted, weights = self.subject
        return weighted + scaled(-self.price, weights)

    def in_words(self) -> str:
        """As an assessment."""
        relation = ">=" if self.side == "lower" else "<="
        return f"E[{self.term.words}] {relation} {number_in_words(self.value)}"


class Move(NamedTuple):
    """The auxiliary variable `state` is this function of the variables of a table."""

    state: str
    successors: Table


class LocalModel:
    """The variables and the bounds. Reading a term may add auxiliary variables."""

    def __init__(self, claim: Record) -> None:
        stated = record(claim["model"])
        one_of(stated["kind"], "kind of model", "local assessments")
        self.variables = Variables.read(stated["variables"])
        self.names = list(self.variables.sizes)
        self.moves: list[Move] = []
        self._prefix = "#" * (1 + max(map(len, self.names)))  # so no variable has such a name
        self._final_states: dict[object, str] = {}
        self.bounds = [self._bound(item) for item in records(stated["assessments"])]
        self.gains = [bound.gain for bound in self.bounds]

    def term(self, data: Record) -> Term:
        """Read the keys `gamble` and `given`."""
        parts = [self._part(part) for part in records(data["gamble"])]
        words = listing(parts, lambda part: part[2], " + ")
        if "given" not in data:
            return Term([(factor, table) for factor, table, _ in parts], ONE, words)
        unit, given, condition = self._part(record(data["given"]))
        is_event = unit == 1 and {1} <= set(given.numbers) <= {0, 1}
        require(is_event, "a condition is empty, or is not made of 0 and 1")
        weighted: Sum = [(factor, self._product(table, given)) for factor, table, _ in parts]
        return Term(weighted, [(1, given)], f"{words} given {condition}", is_conditional=True)

    def least(self, gamble: Sum, order: object) -> Number:
        """At most the least value of a gamble, by eliminating the variables at these places.

        The auxiliary variables range freely, and a wrong move costs a penalty. Every outcome is
        among the cases, without penalty, so the result cannot be too high.
        """
        factors, scale = over_one_scale([factor.as_integer_ratio() for factor, _ in gamble])
        by_scope: dict[Scope, list[int]] = {}
        for factor, (_, table) in zip(factors, gamble):
            spend(len(table.numbers), bulk(factor), table.bulk())
            multiple = [factor * x for x in table.numbers]
            earlier = by_scope.get(table.scope)
            by_scope[table.scope] = list(map(add, earlier, multiple)) if earlier else multiple
        tables = [Table(*item) for item in by_scope.items()]
        penalty = sum(max(table.numbers) - min(table.numbers) for table in tables)
        tables += [self._penalties(move, penalty) for move in self._moves_behind(tables)]
        names, mentioned = list(self.variables.sizes), {x for t in tables for x in t.scope}
        listed = dict.fromkeys(item_of(names, k) for k in sequence(order))
        lowest = least_sum(self.variables, tables, [x for x in listed if x in mentioned])
        return quotient(lowest, scale)

    @cached_property
    def words(self) -> str:
        """How a sentence about the model begins."""
        values = self.variables.values
        variables = listing(self.names, lambda x: f"{show(x)} in {show(values[x])}")
        assumed = listing(self.bounds, Bound.in_words, "; ")
        return f"on the variables [{variables}], assuming [{assumed}] and no independence"

    def _bound(self, data: Record) -> Bound:
        side = side_of(data)
        return Bound(self.term(data), side, number(data[side]))

    def _part(self, data: Record) -> tuple[Number, Table, str]:
        scope = self.variables.scope(data["variables"])
        require(all(x in self.variables.values for x in scope), "a variable is unknown")
        if "layers" in data:
            values = sequence(data["values"])
            numbers, scale = over_one_scale([ratio(value) for value in values])
            table = Table((self._final_state(scope, data["layers"], len(values)),), numbers)
            shape = f"the diagram {show(data['layers'])} with the values "
        else:
            (table, scale), shape = self.variables.table(data), ""
        shown = listing(table.numbers, lambda x: number_in_words(quotient(x, scale)))
        return quotient(1, scale), table, f"{shape}({shown}) on {show(list(scope))}"

    def _product(self, first: Table, second: Table) -> Table:
        scope = tuple(dict.fromkeys(first.scope + second.scope))
        spend(self.variables.cells(scope), first.bulk(), 1)
        factors = (self.variables.spread(table, scope) for table in (first, second))
        return Table(scope, list(map(mul, *factors)))

    def _final_state(self, scope: Scope, data: object, values: int) -> str:
        """Read the layers of a diagram, in which every node is reached. Equal ones share states."""
        sizes, layers, nodes = self.variables.sizes, [], 1
        for name, layer in zip(scope, sequence(data, len(scope))):
            rows = [sequence(node, sizes[name]) for node in sequence(layer, nodes)]
            successors = [count(k, 0, nodes * sizes[name]) for k in chain.from_iterable(rows)]
            nodes = 1 + max(successors)
            require(len(set(successors)) == nodes, "a node of a diagram is never reached")
            layers.append(tuple(successors))
        require(bool(scope) and nodes == values, "a diagram has the wrong number of values")
        shape = scope, tuple(layers)
        if shape not in self._final_states:
            before: Scope = ()
            for name, moves in zip(scope, layers):
                state = f"{self._prefix}{len(sizes)}"
                sizes[state] = 1 + max(moves)
                self.moves.append(Move(state, Table((*before, name), list(moves))))
                before = (state,)
            self._final_states[shape] = before[0]
        return self._final_states[shape]

    def _moves_behind(self, tables: Sequence[Table]) -> Iterable[Move]:
        needed = {name for table in tables for name in table.scope}
        for move in reversed(self.moves):
            if move.state in needed:
                needed.update(move.successors.scope)
                yield move

    def _penalties(self, move: Move, penalty: int) -> Table:
        (scope, successors), states = move.successors, range(self.variables.sizes[move.state])
        spend(len(successors) * len(states))
        numbers = [0 if state == right else penalty for right in successors for state in states]
        return Table((*scope, move.state), numbers)


class Masses:
    """A mass function on few outcomes, read as a vector whose last variable changes fastest."""

    def __init__(self, model: LocalModel, data: object) -> None:
        self.sizes = sizes = model.variables.sizes
        vector = mass_function(data, prod(sizes[name] for name in model.names))
        runs = [run for run in vector.runs() if run[2]]
        spend(sum(end - start for start, end, _ in runs) * len(sizes), bulk(vector.size))
        positions = [position for start, end, _ in runs for position in range(start, end)]
        self.weights = [weight for start, end, weight in runs for _ in range(start, end)]
        self.bulk = vector.bulk
        self.values: dict[str, list[int]] = {}
        for name in reversed(model.names):
            self.values[name] = [position % sizes[name] for position in positions]
            positions = [position // sizes[name] for position in positions]
        for state, (scope, successors) in model.moves:
            self.values[state] = [successors[place] for place in self._places(scope)]
        self._marginals: dict[Scope, dict[int, int]] = {}

    def total(self, gamble: Sum) -> Number:
        """A positive multiple, the same for all gambles, of the expectation."""
        return total(factor * self._table_total(table) for factor, table in gamble)

    def _table_total(self, table: Table) -> int:
        if table.scope not in self._marginals:
            marginal = self._marginals[table.scope] = {}
            for place, weight in zip(self._places(table.scope), self.weights):
                marginal[place] = marginal.get(place, 0) + weight
        marginal = self._marginals[table.scope]
        spend(len(marginal), self.bulk, table.bulk())
        return sum(table.numbers[place] * weight for place, weight in marginal.items())

    def _places(self, scope: Scope) -> list[int]:
        spend(len(self.weights) * (len(scope) + self.bulk))
        places = [0] * len(self.weights)
        for name in scope:
            size = self.sizes[name]
            places = [place * size + value for place, value in zip(places, self.values[name])]
        return places
