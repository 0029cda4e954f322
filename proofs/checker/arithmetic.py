"""Exact numbers and vectors. Each operation counts its own work, by the length of its numbers."""

from collections.abc import Hashable, Iterable, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import accumulate
from math import gcd, lcm
from operator import mul, sub

from .limits import bulk, require, spend
from .reading import count, ratio, sequence

Number = Fraction | int


def quotient(top: int, bottom: int) -> Fraction:
    """In lowest terms, which takes a greatest common divisor."""
    spend((bulk(top) + bulk(bottom)) ** 2 // 4)
    return Fraction(top, bottom)


def number(data: object) -> Number:
    """Read a rational."""
    top, bottom = ratio(data)
    return top if bottom == 1 else quotient(top, bottom)


def times(x: Number, y: Number) -> Fraction:
    """The product of two numbers."""
    return quotient(x.numerator * y.numerator, x.denominator * y.denominator)


def total(numbers: Iterable[Number]) -> Fraction:
    """The sum of numbers, whose common denominator may be far longer than any of them."""
    wholes, scale = over_one_scale([x.as_integer_ratio() for x in numbers])
    return quotient(sum(wholes), scale)


def over_one_scale(ratios: Sequence[tuple[int, int]]) -> tuple[list[int], int]:
    """The numerators over a common denominator, and that denominator."""
    scale = 1
    for bottom in {bottom for _, bottom in ratios} - {1}:
        spend(bulk(scale) * bulk(bottom))
        scale = lcm(scale, bottom)
    length = bulk(scale)
    spend(len(ratios), length, 1)
    if length > 1:  # a long division, and then a long product
        lengths = ((bulk(top), bulk(bottom)) for top, bottom in ratios)
        spend(sum((length - b + 1) * (a + b) for a, b in lengths) // 4)
    return [top * (scale // bottom) for top, bottom in ratios], scale


def bulk_of(numbers: Iterable[Number]) -> int:
    """The `bulk` of the longest numerator or denominator."""
    return bulk(max((abs(x.numerator) | x.denominator for x in numbers), default=0))


def primitive(row: Sequence[int]) -> tuple[int, ...]:
    """The shortest integer vector in the same direction."""
    common = gcd(*row) or 1
    return tuple([x // common for x in row])


def direction(numbers: Iterable[Number]) -> tuple[int, ...]:
    """The same for a vector of rationals."""
    return primitive(over_one_scale([x.as_integer_ratio() for x in numbers])[0])


class Vector:
    """Rationals, as integers over one positive `scale`, in lowest terms.

    Only the `jumps` are held: the first integer, and each difference from the one before that is
    not zero. So a run of equal entries costs nothing, and the zero vector has no jumps.
    """

    def __init__(self, size: int, jumps: dict[int, int], scale: int = 1) -> None:
        self.bulk = bulk(max(scale, 0, *map(abs, jumps.values())))
        spend(20 + len(jumps) * self.bulk * (1 + bulk(scale) // 3))
        common = gcd(scale, *jumps.values())
        self.size, self.scale = size, scale // common
        self.jumps = {at: jump // common for at, jump in jumps.items() if jump}

    @staticmethod
    def of_runs(size: int, starts: Iterable[int], levels: list[int], scale: int) -> "Vector":
        """From the place at which each run starts, and the numerator along it."""
        return Vector(size, dict(zip(starts, map(sub, levels, [0, *levels]))), scale)

    @staticmethod
    def of_numerators(numerators: list[int], scale: int) -> "Vector":
        """From all its entries, over one denominator."""
        return Vector.of_runs(len(numerators), range(len(numerators)), numerators, scale)

    @staticmethod
    def of(values: Sequence[Number]) -> "Vector":
        """From all its entries."""
        return Vector.of_numerators(*over_one_scale([x.as_integer_ratio() for x in values]))

    @staticmethod
    def read(data: object, size: int) -> "Vector":
        """From a list whose entries are numbers, or runs [how many, number]."""
        entries = sequence(data)
        if len(entries) == size and list not in map(type, entries):
            return Vector.of_numerators(*over_one_scale(list(map(ratio, entries))))
        runs = [sequence(x, 2) if type(x) is list else (1, x) for x in entries]
        *starts, end = accumulate([count(width, 1, size) for width, _ in runs], initial=0)
        require(end == size, "a vector has the wrong length")
        return Vector.of_runs(size, starts, *over_one_scale([ratio(x) for _, x in runs]))

    def levels(self, places: Sequence[int] | None = None) -> list[int]:
        """The numerators of the runs, or else at increasing places that include all the jumps."""
        places = sorted({0, *self.jumps}) if places is None else places
        spend(len(places), self.bulk)
        return list(accumulate([self.jumps.get(place, 0) for place in places]))

    def runs(self) -> list[tuple[int, int, int]]:
        """For each run of equal entries: its start, that of the next, and the numerator."""
        starts = sorted({0, *self.jumps})
        return list(zip(starts, [*starts[1:], self.size], self.levels(starts)))

    @cached_property
    def numerators(self) -> list[int]:
        """The entries times `scale`, which have their signs and their order."""
        spend(self.size)
        return self.levels(range(self.size))

    @cached_property
    def values(self) -> Sequence[Number]:
        """The entries."""
        if self.scale == 1:
            return self.numerators
        spend(self.size, self.bulk, self.bulk)
        return [Fraction(x, self.scale) for x in self.numerators]

    @cached_property
    def tails(self) -> list[int]:
        """The sum of the numerators from each place on."""
        return list(accumulate(reversed(self.numerators)))[::-1]

    def is_zero(self) -> bool:
        """Whether every entry is 0."""
        return not self.jumps

    def is_non_negative(self) -> bool:
        """Whether every entry is at least 0."""
        return min(self.levels()) >= 0

    def is_everywhere_positive(self) -> bool:
        """Whether every entry is above 0."""
        return min(self.levels()) > 0

    def is_everywhere_negative(self) -> bool:
        """Whether every entry is below 0."""
        return max(self.levels()) < 0

    def places_above(self, place: int) -> set[int]:
        """Where the entries exceed the one at this place."""
        spend(self.size * self.bulk)
        level = self.numerators[place]
        return {at for at, x in enumerate(self.numerators) if x > level}

    def scaled_dot(self, other: "Vector") -> int:
        """The inner product of the numerators, by summation by parts. It has the sign of `dot`."""
        require(self.size == other.size, "two vectors differ in length")
        spend((8 + len(other.jumps)) * self.bulk * other.bulk)
        return sum(map(mul, map(self.tails.__getitem__, other.jumps), other.jumps.values()))

    def dot(self, other: "Vector") -> Fraction:
        """The inner product."""
        spend((self.bulk + other.bulk) ** 2)
        return Fraction(self.scaled_dot(other), self.scale * other.scale)

    def times(self, other: "Vector") -> "Vector":
        """The product, entry by entry."""
        require(self.size == other.size, "two vectors differ in length")
        places = sorted({*self.jumps, *other.jumps})
        spend(len(places), self.bulk, other.bulk)
        products = list(map(mul, self.levels(places), other.levels(places)))
        return Vector.of_runs(self.size, places, products, self.scale * other.scale)

    def negated(self) -> "Vector":
        """With the sign of each entry changed."""
        return Vector(self.size, {at: -jump for at, jump in self.jumps.items()}, self.scale)

    def key(self) -> Hashable:
        """Two vectors are equal exactly if their keys are."""
        return self.size, self.scale, frozenset(self.jumps.items())


def constant(size: int, value: Number) -> Vector:
    """The vector with one value everywhere."""
    return Vector(size, {0: value.numerator}, value.denominator)


def combination(size: int, terms: Iterable[tuple[Number, Vector]], divisor: int = 1) -> Vector:
    """The sum of these multiples of vectors, over a positive divisor."""
    terms = [(factor, vector) for factor, vector in terms if factor]
    factors, scale = over_one_scale([(x.numerator, x.denominator * v.scale) for x, v in terms])
    jumps: dict[int, int] = {}
    for factor, (_, vector) in zip(factors, terms):
        require(vector.size == size, "two vectors differ in length")
        spend(len(vector.jumps), vector.bulk, bulk(factor))
        for at, jump in vector.jumps.items():
            jumps[at] = jumps.get(at, 0) + factor * jump
    return Vector(size, jumps, scale * divisor)


def common_numerators(vectors: Sequence[Vector]) -> tuple[list[list[int]], int]:
    """The entries of several vectors over a common denominator, and that denominator."""
    factors, scale = over_one_scale([(1, vector.scale) for vector in vectors])
    rows = []
    for factor, vector in zip(factors, vectors):
        spend(vector.size, bulk(factor), vector.bulk)
        rows.append([factor * x for x in vector.numerators])
    return rows, scale


def non_negative(data: object, size: int) -> Vector:
    """Read a vector with no negative entry, such as stakes."""
    vector = Vector.read(data, size)
    require(vector.is_non_negative(), "a stake or mass is negative")
    return vector


def mass_function(data: object, size: int) -> Vector:
    """Read a vector with no negative entry, and the sum 1."""
    masses = non_negative(data, size)
    whole = sum(jump * (size - at) for at, jump in masses.jumps.items())
    require(whole == masses.scale, "the masses do not sum to 1")
    return masses


def event(data: object, size: int) -> Vector:
    """Read the indicator of an event."""
    indicator = Vector.read(data, size)
    require({*indicator.levels()} <= {0, indicator.scale}, "an event is not made of 0 and 1")
    return indicator
