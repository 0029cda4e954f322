"""Rational functions on a possibility space: what gambles and mass functions have in common."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import accumulate, chain, compress, repeat
from operator import mul, ne, sub
from typing import TYPE_CHECKING, Self, TypeVar

from exact.core.display import Displayable
from polyhedra.numbers import common_factor

if TYPE_CHECKING:
    from exact.core.spaces import Space

T = TypeVar("T")

MOST_RUNS = 1_000
"""A gamble that lists more values than this is not worth searching for its variables."""


class Vector(Displayable):
    """Integers over one denominator, in runs of consecutive outcomes.

    The outcomes at positions `ends[k - 1] <= i < ends[k]` have the value `levels[k] / denominator`.
    A dense vector has one run an outcome, and a singleton or an interval at most three, so the
    same code serves both. The constructor trusts its arguments: users go through `Space`.
    """

    __slots__ = ("denominator", "ends", "levels", "name", "space")
    __array_ufunc__ = None  # NumPy scalars must leave arithmetic to us
    is_cylinder = False  # one that is lists its values only on demand: see `cylinders`
    is_unscaled = False  # one that is finds a common denominator only on demand: see `unscaled`

    def __init__(
        self,
        space: Space,
        levels: tuple[int, ...],
        denominator: int = 1,
        ends: Sequence[int] | None = None,
        name: str = "",
    ) -> None:
        common = 1 if denominator == 1 else common_factor(denominator, levels)
        if common != 1:
            levels, denominator = tuple([x // common for x in levels]), denominator // common
        self.space = space
        self.levels = levels
        self.denominator = denominator
        self.ends = range(1, len(levels) + 1) if ends is None else ends
        self.name = name

    @classmethod
    def sparse(cls, space: Space, entries: Mapping[int, int], denominator: int = 1) -> Self:
        """The vector with these numerators at these positions, and zero elsewhere."""
        if space.size <= 4 * len(entries) + 16:
            return cls(space, tuple(map(entries.get, range(space.size), repeat(0))), denominator)
        level_until: dict[int, int] = {}
        for position in sorted(entries):
            level_until.setdefault(position, 0)
            level_until[position + 1] = entries[position]
        level_until.setdefault(space.size, 0)
        level_until.pop(0, None)
        return cls(space, tuple(level_until.values()), denominator, tuple(level_until))

    @property
    def numerators(self) -> tuple[int, ...]:
        """One integer for each outcome, over `denominator`."""
        if len(self.levels) == self.space.size:
            return self.levels
        self.space.require_listable()
        return tuple(chain.from_iterable(map(repeat, self.levels, widths(self.ends))))

    def numerators_over(self, scale: int) -> Sequence[int]:
        """One integer for each outcome, over a multiple of `denominator`."""
        factor = scale // self.denominator
        return self.numerators if factor == 1 else [factor * x for x in self.numerators]

    def entries(self) -> dict[int, int]:
        """The non-zero numerators by position."""
        self.space.require_listable(self.support_size())
        return dict(self._entries())

    def row(self) -> Sequence[int] | Mapping[int, int]:
        """The numerators as a row of a linear program, sparse if that is much shorter."""
        size = self.space.size
        is_sparse = len(self.levels) < size and 8 * self.support_size() < size
        return self.entries() if is_sparse else self.numerators

    def support_size(self) -> int:
        """How many values are not zero."""
        return sum(compress(widths(self.ends), self.levels))

    def runs(self) -> tuple[tuple[int, ...], tuple[int, ...]]:
        """The ends and levels of the longest runs, which equal vectors share."""
        changes = [*map(ne, self.levels, self.levels[1:]), True]
        return tuple(compress(self.ends, changes)), tuple(compress(self.levels, changes))

    def aligned(self, other: Vector) -> tuple[Sequence[int], Sequence[int], Sequence[int]]:
        """Runs on which both vectors are constant: their ends, and the levels of each."""
        self.space.require_same(other.space)
        if self.ends == other.ends:
            return self.ends, self.levels, other.levels
        if self.space.size in (len(self.levels), len(other.levels)):
            return range(1, self.space.size + 1), self.numerators, other.numerators
        ends = tuple(sorted({*self.ends, *other.ends}))
        mine = [self.numerator_at(end - 1) for end in ends]
        return ends, mine, [other.numerator_at(end - 1) for end in ends]

    def dot(self, other: Vector) -> Fraction:
        """The sum of the products of the values."""
        if other.is_cylinder or other.is_unscaled:
            return other.dot(self)
        ends, mine, theirs = self.aligned(other)
        products = map(mul, mine, theirs)
        total = sum(products if len(ends) == self.space.size else map(mul, products, widths(ends)))
        return Fraction(total, self.denominator * other.denominator)

    def dot_each(self, others: Iterable[Vector]) -> Iterator[Fraction]:
        """Many products on this space; each costs the other's runs or, if dense, this support."""
        entries, sums = self.entries(), [0, *accumulate(self.numerators)]
        for other in others:
            if len(other.levels) == self.space.size:
                total = sum(map(mul, map(other.levels.__getitem__, entries), entries.values()))
            else:
                total = sum(map(mul, other.levels, widths([sums[end] for end in other.ends])))
            yield Fraction(total, self.denominator * other.denominator)

    def total(self) -> Fraction:
        """The sum of the values."""
        return Fraction(self.total_numerator(), self.denominator)

    def total_numerator(self) -> int:
        """That sum times `denominator`."""
        is_dense = len(self.levels) == self.space.size
        return sum(self.levels if is_dense else map(mul, self.levels, widths(self.ends)))

    def numerator_at(self, position: int) -> int:
        """The value at a position, times `denominator`."""
        if len(self.levels) == self.space.size:
            return self.levels[position]
        return self.levels[bisect_right(self.ends, position)]

    def named(self, name: str) -> Self:
        """The same vector under a name, which only displays use."""
        return type(self)(self.space, self.levels, self.denominator, self.ends, name)

    def items(self) -> Iterator[tuple[Hashable, Fraction]]:
        """The outcomes with their values, zeros included."""
        return zip(self.space, self)

    def nonzero_items(self) -> Iterator[tuple[Hashable, Fraction]]:
        """The outcomes whose values are not zero, with those values."""
        outcome = self.space.outcome
        return ((outcome(i), Fraction(x, self.denominator)) for i, x in self._entries())

    def __getitem__(self, outcome: Hashable) -> Fraction:
        return Fraction(self.numerator_at(self.space.index(outcome)), self.denominator)

    def __iter__(self) -> Iterator[Fraction]:
        zero, unit = Fraction(0), self.denominator  # a Fraction is slow to make
        return (Fraction(level, unit) if level else zero for level in self.numerators)

    def __reversed__(self) -> Iterator[Fraction]:
        return reversed(list(self))  # Python would take positions for outcomes

    def __len__(self) -> int:
        return self.space.size

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Vector):
            return NotImplemented
        if other.is_cylinder:
            return other == self
        same_scale = self.space == other.space and self.denominator == other.denominator
        return same_scale and self.runs() == other.runs()

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (self.space, self.levels, self.denominator, self.ends, self.name)

    def __hash__(self) -> int:
        return self.space.hash_of(self)

    def _entries(self) -> Iterator[tuple[int, int]]:
        for start, end, level in zip(chain((0,), self.ends), self.ends, self.levels):
            if level:
                yield from zip(range(start, end), repeat(level))


def widths(ends: Sequence[int]) -> Iterable[int]:
    """The lengths of the runs with these ends."""
    return map(sub, ends, chain((0,), ends))


def balanced(combine: Callable[[T, T], T], values: Sequence[T]) -> T:
    """Combine neighbours in rounds, so that a long sum of sparse gambles is not quadratic."""
    while len(values) > 1:
        unpaired = values[-1:] if len(values) % 2 else ()
        values = [*map(combine, values[::2], values[1::2]), *unpaired]
    return values[0]
