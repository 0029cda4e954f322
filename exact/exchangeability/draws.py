"""Gambles about the first few draws: as gambles on counts, and as rows of the count program."""

from __future__ import annotations

import math
from collections.abc import Sequence
from fractions import Fraction
from operator import add
from typing import TYPE_CHECKING, NamedTuple, TypeAlias, cast

from exact.core.assessments import SIDES, Bound
from exact.core.cylinders import Cylinder
from exact.core.display import Inline, plain
from exact.core.errors import InputError
from exact.core.gambles import Event, Gamble
from exact.core.products import CountSpace, ProductSpace
from exact.core.spaces import Space
from exact.core.vectors import balanced
from exact.exchangeability.operators import (
    cylindrical_extension,
    hypergeometric_mean,
    lift,
    on_sequences,
    shape,
)
from exact.models import Query
from exact.polynomials.counts import SPARSE, Counts, atom_size, count_space, terms
from polyhedra.linear import Row
from polyhedra.numbers import over_one_denominator

if TYPE_CHECKING:
    from polyhedra.linear.matrices import Array

Length: TypeAlias = int | float
"""A whole number of variables, or `math.inf`."""

LIGHT_WORK = 1_500
"""Lifts with at most this many terms in all are not worth an import."""
MOST_ARRAY_TERMS, MOST_ARRAY_LENGTH = 256, 32


class Draws(NamedTuple):
    """Gambles about the first few draws from some categories."""

    categories: Space

    def length(self, gamble: Gamble) -> int:
        """How many variables a gamble is about."""
        space = gamble.space
        if space == self.categories:
            return 1
        if isinstance(space, CountSpace) and space.categories == self.categories:
            return space.length
        if isinstance(space, ProductSpace):
            first = [(f"X{k + 1}", self.categories) for k in range(len(space.variables))]
            if first and list(space.variables.items()) == first:
                return len(first)
        raise InputError(
            f"expected a gamble on {plain(self.categories.formula())}, on its sequences"
            f" (space ** n) or on their counts (space.counts(n)), not on {plain(space.formula())}"
        )

    def is_on_counts(self, gamble: Gamble) -> bool:
        """Whether a gamble is on count vectors, and those are not themselves the categories."""
        return isinstance(gamble.space, CountSpace) and gamble.space != self.categories

    def described(self, gamble: Gamble) -> list[object]:
        """The space of a gamble, as a certificate states it."""
        return ["counts" if self.is_on_counts(gamble) else "sequences", self.length(gamble)]

    def sequences(self, gamble: Gamble) -> Gamble:
        """The gamble on `categories ** n`."""
        if self.is_on_counts(gamble):
            whole = on_sequences(gamble).named(gamble.name)
            return whole.space.event(whole) if isinstance(gamble, Event) else whole
        if gamble.space != self.categories:
            return gamble
        space = self.categories**1
        return type(gamble)(space, gamble.levels, gamble.denominator, gamble.ends, gamble.name)

    def counts(self, gamble: Gamble) -> Gamble:
        """The gamble on counts that every exchangeable model values the same."""
        if self.is_on_counts(gamble):
            return gamble
        if not isinstance(gamble, Cylinder):
            return hypergeometric_mean(self.sequences(gamble))
        means = []
        for term in gamble.terms():
            _, (packed,) = self.packed([term])
            means.append(hypergeometric_mean(packed))
        length = max(map(length_of, means))
        total: Gamble = balanced(add, [lifted(mean, length) for mean in means])
        return total

    def packed(self, gambles: Sequence[Gamble]) -> tuple[list[int], list[Gamble]]:
        """The variables that gambles on one space of sequences mention, counted from 1, and the
        gambles on those alone. An exchangeable model values them as it does the first few."""
        space = self.categories ** self.length(gambles[0])
        cylinders = [space.cylinder(gamble) for gamble in gambles]
        numbers = sorted({space.number(x) for own in cylinders for x in own.variables}) or [0]
        places = {number: place for place, number in enumerate(numbers)}
        few = self.categories ** len(numbers)
        moved = (own.of(few, [part.renumbered(places) for part in own.parts]) for own in cylinders)
        return [number + 1 for number in numbers], [own.listed() for own in moved]

    def extended(self, gamble: Gamble, length: int) -> Gamble:
        """The gamble on the sequences of a length."""
        return cylindrical_extension(self.sequences(gamble), length)

    def lifted(self, gamble: Gamble, length: int) -> Gamble:
        """The gamble on the counts of a length that every exchangeable model values the same."""
        return lifted(self.counts(gamble), length)

    def later(self, gamble: Gamble, skipped: int) -> Gamble:
        """The same gamble on the variables that follow the first few."""
        own = self.sequences(gamble).named("")
        space = self.categories ** (skipped + self.length(own))
        if not space.is_large:
            return type(own)(space, own.numerators * self.categories.size**skipped, own.denominator)
        cylinder = (self.categories ** self.length(own)).cylinder(own)
        numbers = range(skipped, len(space.names))
        return cylinder.of(space, [part.renumbered(numbers) for part in cylinder.parts])

    def aligned(self, first: Gamble, second: Gamble) -> tuple[Gamble, Gamble]:
        """Two gambles on one space, unless the one on more variables is on counts."""
        length = max(self.length(first), self.length(second))
        is_counted = any(self.is_on_counts(x) and self.length(x) == length for x in (first, second))
        if is_counted or first.space == second.space:
            return first, second
        return self.extended(first, length), self.extended(second, length)

    def product(self, first: Gamble, second: Gamble) -> Gamble:
        """The product of two gambles, on counts.

        A function of the counts is constant on atoms, so it passes through their averages.
        """
        first, second = self.aligned(first, second)
        if first.space == second.space:
            return self.counts(first * second)
        length = max(self.length(first), self.length(second))
        return self.lifted(first, length) * self.lifted(second, length)

    def called_off(self, gamble: Gamble | None, given: Gamble | None) -> Gamble:
        """f·1_B on counts, where None stands for the constant 1."""
        if gamble is not None and given is not None:
            return self.product(gamble, given)
        factor = given if gamble is None else gamble
        return self.categories.counts(0).everything() if factor is None else self.counts(factor)

    def weighed(
        self, gamble: Gamble, given: Gamble | None, observed: Counts = ()
    ) -> tuple[Gamble, Gamble]:
        """f·1_B and 1_B on counts, where B also says that the observed values came first."""
        weighted, weights = self.called_off(gamble, given), self.called_off(None, given)
        return after(observed, weighted), after(observed, weights)

    def statement(self, length: Length, bounds: Sequence[Bound]) -> dict[str, object]:
        """The keys by which a certificate states the natural extension of some bounds."""
        stated = [self._stated(x.gamble, x.given) | {SIDES[x.sign]: x.price} for x in bounds]
        written = "infinite" if is_infinite(length) else length
        return {"outcomes": self.categories, "length": written, "assessments": stated}

    def stated_query(self, query: Query) -> dict[str, object]:
        """The keys by which it states a query."""
        if query.given is None:
            data = self._stated(query.gamble, None)
        else:
            data = self._stated(*self.aligned(query.gamble, query.given))
        if any(query.observed):
            data["observed"] = query.observed
        return data | ({"rule": query.rule} if query.is_conditional() else {})

    def _stated(self, gamble: Gamble, given: Gamble | None) -> dict[str, object]:
        if given is None:
            space, (gamble,) = self._listed([gamble])
            return {"on": space, "gamble": gamble}
        if gamble.space == given.space:
            space, (gamble, given) = self._listed([gamble, given])
            return {"on": space, "gamble": gamble, "given on": space, "given": given}
        space, (given,) = self._listed([given])
        return self._stated(gamble, None) | {"given on": space, "given": given}

    def _listed(self, gambles: list[Gamble]) -> tuple[list[object], list[Gamble]]:
        """The space of some gambles as a certificate states it, and the values that it lists."""
        space = self.described(gambles[0])
        if not any(gamble.is_cylinder for gamble in gambles):
            return space, gambles
        variables, packed = self.packed(gambles)
        if len(variables) == self.length(gambles[0]):
            return space, packed
        return ["sequences", len(variables), space[1], variables], packed


def is_infinite(length: object) -> bool:
    """Whether a length is `math.inf`."""
    return isinstance(length, float) and length == math.inf


def length_in_words(length: Length) -> Inline:
    """As in "a model of length 5"."""
    return "infinite length" if is_infinite(length) else ["length ", length]


def impossible_condition() -> InputError:
    """The error of regular extension given what no member allows."""
    return InputError(
        "regular extension is undefined, because what is given has upper probability zero;"
        " natural extension is defined"
    )


def after(observed: Counts, gamble: Gamble) -> Gamble:
    """A gamble on the counts of the next draws, called off unless a given sequence comes first."""
    if not any(observed):
        return gamble
    space = _counts_like(gamble, length_of(gamble) + sum(observed))
    values = {}
    for counts, numerator in terms(gamble):
        whole = tuple(map(add, counts, observed))
        values[space.index(whole)] = Fraction(numerator * atom_size(counts), atom_size(whole))
    numerators, common = over_one_denominator(values.values())
    return Gamble.sparse(space, dict(zip(values, numerators)), common * gamble.denominator)


def length_of(gamble: Gamble) -> int:
    """The length of a gamble on counts."""
    return cast(CountSpace, gamble.space).length


def _counts_like(gamble: Gamble, length: int) -> CountSpace:
    """The count vectors of another length, on the categories of a gamble on counts."""
    return CountSpace(cast(CountSpace, gamble.space).categories, length)


def lifted(gamble: Gamble, length: int) -> Gamble:
    """What `lift` gives, by the quickest route."""
    if length_of(gamble) == length:
        return gamble
    work = _work(gamble, length)
    result = _lifted_without_arrays(gamble, length, work, work <= LIGHT_WORK)
    if result is not None:
        return result
    ((row, scale),) = _lifted_by_arrays([gamble], length)
    return Gamble(_counts_like(gamble, length), tuple(row.tolist()), scale)


def lifted_rows(gambles: Sequence[Gamble], length: int) -> list[tuple[Row, int]]:
    """The lift of each gamble on counts, as a row of integers and their denominator."""
    rows: dict[int, tuple[Row, int]] = {}
    by_length: dict[int, list[int]] = {}
    works = [_work(gamble, length) for gamble in gambles]
    is_light = sum(works) <= LIGHT_WORK
    for number, gamble in enumerate(gambles):
        result = _lifted_without_arrays(gamble, length, works[number], is_light)
        if result is None:
            by_length.setdefault(length_of(gamble), []).append(number)
        else:
            rows[number] = result.row(), result.denominator
    for numbers in by_length.values():
        rows.update(zip(numbers, _lifted_by_arrays([gambles[k] for k in numbers], length)))
    return [rows[number] for number in range(len(gambles))]


def _work(gamble: Gamble, length: int) -> int:
    """How many terms `lift` adds up."""
    rests = count_space(shape(gamble.space)[0], length - length_of(gamble))
    return gamble.support_size() * rests.size


def _lifted_without_arrays(gamble: Gamble, length: int, work: int, is_light: bool) -> Gamble | None:
    """The lift term by term, or as a product of polynomials; None if arrays are quicker."""
    own, support = length_of(gamble), gamble.support_size()
    if is_light or work == support:
        return lift(gamble, length)
    is_sparse = SPARSE * work < _counts_like(gamble, length).size
    has_few_long_terms = own > MOST_ARRAY_LENGTH and support < MOST_ARRAY_LENGTH
    if is_sparse or has_few_long_terms:
        return lift(gamble, length)
    if own <= MOST_ARRAY_LENGTH and support <= MOST_ARRAY_TERMS:
        return None
    from exact.polynomials.polynomial import Polynomial

    return Polynomial(gamble).elevate(length).coefficients


def _lifted_by_arrays(gambles: Sequence[Gamble], length: int) -> list[tuple[Array, int]]:
    """For gambles on one space of counts."""
    from exact.exchangeability.arrays import lift_together

    all_ways = math.comb(length, length_of(gambles[0]))
    rows = zip(lift_together(gambles, length), gambles)
    return [(row, gamble.denominator * all_ways) for row, gamble in rows]
