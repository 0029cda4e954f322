"""Spaces that list their outcomes only on demand: products of variables, and count vectors."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Hashable, Iterable, Iterator, KeysView, Mapping, Sequence, Set
from functools import cached_property
from itertools import product
from math import comb, prod
from types import MappingProxyType
from typing import TYPE_CHECKING
from unicodedata import normalize

from exact.core.display import Formula, Inline, Math, abridged, joined, plain
from exact.core.errors import InputError, LimitError, unknown
from exact.core.fingerprints import digit_weights, fingerprint_of_runs
from exact.core.gambles import Event, Gamble
from exact.core.inputs import GambleLike, natural_number, several
from exact.core.names import name as symbol_for
from exact.core.spaces import Outcome, Space, as_space, by_variable
from exact.core.vectors import Vector
from polyhedra.errors import shorten
from polyhedra.numbers import excerpt, spell

if TYPE_CHECKING:
    from exact.core.cylinders import Cylinder

MOST_LISTED_AT_ONCE = 1_024
"""On a space with more outcomes, a gamble on some variables stays on them, as a cylinder."""

MAX_JOINT_NUMBERS = 20_000_000
"""The most numbers in the assessments or the vertices of a joint model."""


class ProductSpace(Space, made_by="product"):
    """The joint outcomes of named variables, as tuples; the last variable changes fastest.

    >>> day = Space.product(sky=["sun", "rain"], wind=["calm", "gale"])
    >>> day.extend(day.variables["wind"].gamble([0, 5]), "wind")
    5*"sun,gale" + 5*"rain,gale"
    """

    def __init__(self, variables: Mapping[str, Space | Iterable[Hashable]]) -> None:
        self._factors = {_name(x): as_space(values) for x, values in variables.items()}
        if len(self._factors) < len(variables):
            raise InputError("two variables have the same name")
        self.size = prod(factor.size for factor in self._factors.values())
        self.is_large = self.size > MOST_LISTED_AT_ONCE

    @property
    def variables(self) -> Mapping[str, Space]:
        """The space of each variable, by its name."""
        return MappingProxyType(self._factors)

    @cached_property
    def names(self) -> tuple[str, ...]:
        """The names of the variables. A variable's number is its place here."""
        return tuple(self._factors)

    @cached_property
    def sizes(self) -> tuple[int, ...]:
        """How many values each variable has."""
        return tuple(factor.size for factor in self._factors.values())

    def number(self, name: str) -> int:
        """The place of a variable, counted from 0."""
        if (name := _name(name)) not in self._numbers:
            raise unknown("variable", name, self.names)
        return self._numbers[name]

    def sizes_of(self, names: Iterable[str]) -> dict[int, int]:
        """The sizes of these variables, by their numbers."""
        return {number: self.sizes[number] for number in map(self.number, names)}

    def assignment(self, values: Mapping[str, Hashable]) -> dict[int, int]:
        """Values of named variables, as positions by the numbers of the variables."""
        names = names_in(list(values))
        return {self.number(x): self.variable(x).index(v) for x, v in zip(names, values.values())}

    def values_at(self, assignment: Mapping[int, int]) -> dict[str, Hashable]:
        """The inverse of `assignment`."""
        named = ((self.names[number], digit) for number, digit in assignment.items())
        return {name: self._factors[name].outcome(digit) for name, digit in named}

    def digits(self, position: int) -> list[int]:
        """The position of each variable's value in the outcome at this position."""
        digits = []
        for size in reversed(self.sizes):
            position, digit = divmod(position, size)
            digits.append(digit)
        return digits[::-1]

    def position(self, digits: Iterable[int]) -> int:
        """The inverse of `digits`."""
        position = 0
        for size, digit in zip(self.sizes, digits):
            position = position * size + digit
        return position

    def outcome(self, position: int) -> tuple[Hashable, ...]:
        factors = self._factors.values()
        digits = self.digits(self.checked_position(position))
        return tuple([x.outcome(digit) for x, digit in zip(factors, digits)])

    def index(self, outcome: Hashable) -> int:
        position = 0
        for factor, value in zip(self._factors.values(), _parts(outcome, len(self._factors))):
            position = position * factor.size + factor.index(value)
        return position

    def variable(self, name: str) -> Space:
        """The space of one variable."""
        return self._factors[self.names[self.number(name)]]

    def subspace(self, variables: str | Iterable[str]) -> Space:
        """The space of one variable, given by its name, or the product of a list of them."""
        if isinstance(variables, str):
            return self.variable(variables)
        return ProductSpace({name: self.variable(name) for name in names_in(variables)})

    def projection(self, variables: str | Iterable[str]) -> list[int]:
        """For each joint outcome in turn, the position of its image in `subspace(variables)`."""
        self.require_listable()
        strides, stride = {}, 1
        for name in reversed(names_in(variables)):
            strides[name], stride = stride, stride * self.variable(name).size
        positions = [0]
        for name, factor in self.variables.items():
            steps = [digit * strides.get(name, 0) for digit in range(factor.size)]
            positions = [position + step for position in positions for step in steps]
        return positions

    def extend(self, gamble: GambleLike, variables: str | Iterable[str] | None = None) -> Gamble:
        """The cylindrical extension of a gamble on some variables, by default its own."""
        if variables is None:
            variables = self._variables_of(gamble)
        elif not isinstance(variables, str):
            variables = names_in(variables)
        marginal = self.subspace(variables).gamble(gamble)
        if self.is_large:
            from exact.core.cylinders import extension

            return extension(self, marginal, variables)
        levels = tuple(map(marginal.numerators.__getitem__, self.projection(variables)))
        return type(marginal)(self, levels, marginal.denominator, None, marginal.name)

    def where(self, values: Mapping[str, Hashable] | None = None, /, **named: Hashable) -> Event:
        """The event that these variables take these values."""
        values = by_variable(values, named)
        if self.is_large:
            from exact.core.cylinders import taking

            return taking(self, values)
        alone = self.subspace(list(values)).event([tuple(values.values())])
        return self.event(self.extend(alone, list(values)))

    def cylinder(self, gamble: GambleLike) -> Cylinder:
        """Any gamble on this space, as one that knows its variables and its table on them.

        >>> day = Space.product(sky=["sun", "rain"], wind=["calm", "gale"])
        >>> day.cylinder([0, 5, 0, 5]).variables
        ('wind',)
        """
        from exact.core.cylinders import as_cylinder

        return as_cylinder(self, self.gamble(gamble))

    def hash_of(self, vector: Vector) -> int:
        return fingerprint_of_runs(vector) if self.is_large else super().hash_of(vector)

    def hashing_weights(self, number: int) -> Sequence[int]:
        """The weights of a variable's values in a fingerprint."""
        if number not in self._weights:
            stride = prod(self.sizes[number + 1 :])
            self._weights[number] = digit_weights(self.sizes[number], stride)
        return self._weights[number]

    @cached_property
    def _weights(self) -> dict[int, list[int]]:
        return {}

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {name: number for number, name in enumerate(self._factors)}

    def has_many_propositions(self) -> bool:
        """Whether it is large, and every variable has just the values 0 and 1."""
        truth_values = Space([0, 1])
        return self.is_large and all(x == truth_values for x in self._factors.values())

    def formula(self) -> Inline:
        if self.has_many_propositions():
            names = joined(abridged(self.names, self.mention))
            return ["the ", len(self.names), " propositions ", names]
        factors = abridged(self.variables, self._factor)
        return joined(factors, [" ", Math("×", r"\times"), " "])

    def _factor(self, variable: str) -> Inline:
        within = Math(" in ", r" \in ")
        return Formula([symbol_for(variable), within, self.variables[variable].formula()])

    def _variables_of(self, gamble: GambleLike) -> str | list[str]:
        space = gamble.space if isinstance(gamble, Gamble) else None
        if isinstance(space, ProductSpace) and space.variables.keys() <= self.variables.keys():
            return list(space.variables)
        names = [name for name, factor in self.variables.items() if factor == space]
        if len(names) != 1:
            raise InputError(f"say which variables of {plain(self.formula())} the gamble is about")
        return names[0]

    def _identity(self) -> Hashable:
        return tuple(self.variables.items())

    def __contains__(self, outcome: Hashable) -> bool:
        factors = self.variables.values()
        if not isinstance(outcome, tuple) or len(outcome) != len(factors):
            return False
        return all(value in factor for value, factor in zip(outcome, factors))

    def __iter__(self) -> Iterator[tuple[Outcome, ...]]:
        return product(*self.variables.values())


class CountSpace(Space, made_by="counts"):
    """How often each category occurs in `length` draws, in descending lexicographic order.

    >>> urn = Space(["a", "b", "c"]).counts(1000)
    >>> urn.size, urn.outcome(urn.index((1, 2, 997)))
    (501501, (1, 2, 997))
    """

    def __init__(self, categories: Space, length: int) -> None:
        self.categories = categories
        self.length = natural_number(length, "the length")
        self.size = comb(self.length + categories.size - 1, self.length)

    def outcome(self, position: int) -> tuple[int, ...]:
        counts, left, position = [], self.length, self.checked_position(position)
        for later in range(self.categories.size - 1, 0, -1):
            rest = _largest_rest(position, left, later)
            position -= _vectors_below(rest, later)
            counts.append(left - rest)
            left = rest
        return (*counts, left)

    def index(self, outcome: Hashable) -> int:
        counts = [natural_number(x, "a count") for x in _parts(outcome, self.categories.size)]
        if sum(counts) != self.length:
            raise InputError(f"the counts {excerpt(outcome)} do not sum to {self.length}")
        position, rest = 0, self.length
        for later, count in zip(range(len(counts) - 1, 0, -1), counts):
            rest -= count
            position += _vectors_below(rest, later)
        return position

    def formula(self) -> Inline:
        return ["the counts of ", self.categories.formula(), " in ", self.length, " draws"]

    def _identity(self) -> Hashable:
        return self.categories, self.length

    def __contains__(self, outcome: Hashable) -> bool:
        try:
            return self.index(outcome) >= 0
        except InputError:
            return False

    def __iter__(self) -> Iterator[tuple[int, ...]]:
        counts = [self.length] + [0] * (self.categories.size - 1)
        while True:
            yield tuple(counts)
            donor = len(counts) - 2
            while donor >= 0 and not counts[donor]:
                donor -= 1
            if donor < 0:
                return
            last, counts[-1] = counts[-1], 0
            counts[donor] -= 1
            counts[donor + 1] = last + 1


def names_in(variables: str | Iterable[str]) -> list[str]:
    """One name or several. Their order is that of the outcomes, so a set will not do."""
    if isinstance(variables, str | Mapping | KeysView):
        variables = [variables] if isinstance(variables, str) else list(variables)
    if isinstance(variables, Set):
        raise InputError("give the variables as a list: a set has no order")
    names = [_name(name) for name in several(variables, "variables")]
    if len(set(names)) < len(names):
        raise InputError("a variable is listed twice")
    return names


def _name(name: object) -> str:
    if not isinstance(name, str):
        raise InputError(f"the name of a variable is text, not {excerpt(name)}")
    return normalize("NFC", name)


def _vectors_below(total: int, parts: int) -> int:
    """How many vectors of this many counts sum to less than the total."""
    return comb(total + parts - 1, parts)


def _largest_rest(position: int, left: int, parts: int) -> int:
    return bisect_right(range(left + 1), position, key=lambda x: _vectors_below(x, parts)) - 1


def _parts(outcome: Hashable, count: int) -> Iterable[Hashable]:
    if not isinstance(outcome, tuple | list) or len(outcome) != count:
        raise InputError(f"an outcome here is a tuple of length {count}, not {excerpt(outcome)}")
    return outcome


def require_few_numbers(count: int, purpose: str = "to list this joint model") -> None:
    """Refuse to build a joint model that holds so many numbers."""
    if count > MAX_JOINT_NUMBERS:
        raise LimitError(
            f"it takes {shorten(spell(count))} numbers {purpose},"
            f" and the limit is {MAX_JOINT_NUMBERS:,}"
        )
