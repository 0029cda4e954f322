"""The models of counterexamples: how each class is written, and what its terms are."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import pairwise

from ..arithmetic import Number, Vector, combination, event, mass_function, number, total
from ..limits import require, spend
from ..reading import Record, pairs_in, sequence
from .trees import BELIEF_CLASSES, TWO_MONOTONE_CLASSES

Moments = tuple[Fraction, Fraction]
"""The expectations of a gamble and of its square."""


class Hull:
    """The hull of some mass functions. The first is the `member` P."""

    def __init__(self, vertices: Sequence[Vector]) -> None:
        require(bool(vertices), "there is no mass function")
        self.vertices, self.member, self.size = vertices, vertices[0], vertices[0].size

    def minimiser(self, gamble: Vector) -> Vector:
        """A member that gives the gamble its least expectation."""
        spend(self.size * len(self.vertices))
        return min(self.vertices, key=lambda vertex: vertex.dot(gamble))

    def natural(self, gamble: Vector, given: Vector) -> Number:
        """The conditional lower prevision, which is vacuous if some member rules out the event."""
        if self.minimiser(given).dot(given) == 0:
            return min(x for x, is_inside in zip(gamble.values, given.values) if is_inside)
        return self.regular(gamble, given)

    def regular(self, gamble: Vector, given: Vector) -> Number:
        """The least conditional expectation among the members that give the event some mass.

        Start with one of them, and go on to another while any expects a loss at that price.
        """
        called_off, masses = gamble.times(given), self.minimiser(given.negated())
        require(masses.dot(given) > 0, "a condition has upper probability zero")
        while True:
            price = masses.dot(called_off) / masses.dot(given)
            gain = combination(self.size, [(1, called_off), (-price, given)])
            masses = self.minimiser(gain)
            if masses.dot(gain) >= 0:
                return price

    def variance(self, gamble: Vector, is_upper: bool) -> Number:
        """The least or the greatest variance of a member.

        The pairs (E(f), E(f^2)) of the members form a polygon, on which the variance y - x^2 is
        concave and rises with y. So it is least at a vertex below, and greatest on an edge above.
        """
        corners = self._boundary(gamble, -1 if is_upper else 1)
        variances = [y - x * x for x, y in corners]
        if not is_upper:
            return min(variances)
        for (a, b), (c, d) in pairwise(corners):
            if a < c and 2 * a < (d - b) / (c - a) < 2 * c:
                peak = (d - b) / (c - a) / 2
                variances.append(b + 2 * peak * (peak - a) - peak * peak)
        return max(variances)

    def _boundary(self, gamble: Vector, sign: int) -> list[Moments]:
        """The corners of that polygon below (1) or above (-1), from left to right."""
        square = gamble.times(gamble)

        def farthest(along: Number, across: int) -> Moments:
            masses = self.minimiser(combination(self.size, [(along, gamble), (across, square)]))
            return masses.dot(gamble), masses.dot(square)

        def between(left: Moments, right: Moments) -> Iterator[Moments]:
            if left[0] < right[0]:
                slope = (right[1] - left[1]) / (right[0] - left[0])
                x, y = farthest(-sign * slope, sign)
                if sign * (y - left[1] - slope * (x - left[0])) < 0:
                    yield from [*between(left, (x, y)), (x, y), *between((x, y), right)]

        left, middle, right = farthest(1, 0), farthest(0, sign), farthest(-1, 0)
        return [left, *between(left, middle), middle, *between(middle, right), right]


class Capacity(Hull):
    """A 2-monotone lower probability with the `mobius` masses, and one `member`."""

    def __init__(self, models: str, evidence: Record, size: int) -> None:
        super().__init__([mass_function(evidence["member"], size)])
        self.focal: list[tuple[list[int], Number]] = []
        for data, mass in pairs_in(evidence["mobius"]):
            inside = event(data, size).numerators
            require(any(inside), "a focal set is empty")
            self.focal.append(([a for a in range(size) if inside[a]], number(mass)))
        require(total(mass for _, mass in self.focal) == 1, "the masses do not sum to 1")
        self._require_class(models, self._lower_probability())

    def minimiser(self, gamble: Vector) -> Vector:
        """Each mass goes to the first outcome of its set at which the gamble is least."""
        spend(self.size * (1 + len(self.focal)))
        masses: list[list[Number]] = [[] for _ in range(self.size)]
        for outcomes, mass in self.focal:
            masses[min(outcomes, key=gamble.numerators.__getitem__)].append(mass)
        return Vector.of(list(map(total, masses)))

    def _lower_probability(self) -> list[int]:
        """Over one denominator, for each event as a bit mask, once P is seen to be a member."""
        masses = Vector.of([*self.member.values, *(mass for _, mass in self.focal)])
        spend(4 * 2**self.size * self.size**2 * masses.bulk)
        events = range(2**self.size)
        lower, chance = [0] * len(events), [0]
        for (outcomes, _), mass in zip(self.focal, masses.numerators[self.size :]):
            lower[sum(2**a for a in outcomes)] += mass
        for a, mass in enumerate(masses.numerators[: self.size]):
            bit = 2**a
            lower = [lower[s] + lower[s - bit] if s & bit else lower[s] for s in events]
            chance += [x + mass for x in chance]
        require(all(0 <= x <= y for x, y in zip(lower, chance)), "P is not a member of the model")
        return lower

    def _require_class(self, models: str, lower: list[int]) -> None:
        events, bits = range(len(lower)), [2**a for a in range(self.size)]
        squares = ((s, a, b) for s in events for a in bits for b in bits if a < b and not s & a + b)
        gaps = (lower[s + a + b] - lower[s + a] - lower[s + b] + lower[s] for s, a, b in squares)
        require(all(gap >= 0 for gap in gaps), "the model is not 2-monotone")
        if models in BELIEF_CLASSES:
            require(all(mass >= 0 for _, mass in self.focal), "a mass is negative")
        sets = sorted((set(outcomes) for outcomes, _ in self.focal), key=len)
        if models == "possibility":
            require(all(a <= b for a, b in pairwise(sets)), "the focal sets are not nested")
        if models == "linear-vacuous":
            is_plain = all(len(outcomes) in (1, self.size) for outcomes in sets)
            require(is_plain, "a focal set is neither one outcome nor all")
        if models == "pari-mutuel":
            upper = [lower[-1] - x for x in reversed(lower)]
            sums = (sum(upper[bit] for bit in bits if s & bit) for s in events)
            is_capped = all(x == min(y, lower[-1]) for x, y in zip(upper, sums))
            require(is_capped, "the upper probability is not additive below 1")


class Systems(Hull):
    """The gambles whose first expectation that is not zero is positive, in each of some lists.

    Each list of mass functions gives some mass to every outcome. So it accepts every gamble that
    can gain and cannot lose, and the set is coherent. The lists' first members span its credal set.
    """

    def __init__(self, data: object, size: int) -> None:
        self.systems = [[mass_function(x, size) for x in sequence(item)] for item in sequence(data)]
        for system in self.systems:
            reach = combination(size, [(1, masses) for masses in system])
            require(reach.is_everywhere_positive(), "a system leaves out an outcome")
        super().__init__([system[0] for system in self.systems])

    def is_desirable(self, gamble: Vector) -> bool:
        """Whether every system accepts the gamble."""
        expectations = ([masses.dot(gamble) for masses in system] for system in self.systems)
        return all(row > [Fraction(0)] * len(row) for row in expectations)

    def natural(self, gamble: Vector, given: Vector) -> Number:
        """In each system, the first mass function that allows the event decides."""
        deciding = (next(p for p in system if p.dot(given)) for system in self.systems)
        return min(masses.dot(gamble.times(given)) / masses.dot(given) for masses in deciding)


def model_of(models: str, evidence: Record, size: int) -> Hull:
    """The model of a counterexample, which is seen to be in the class."""
    if models in TWO_MONOTONE_CLASSES:
        return Capacity(models, evidence, size)
    if models == "desirability":
        return Systems(evidence["systems"], size)
    vertices = sequence(evidence["vertices"], 1 if models == "precise" else None)
    spend(size * len(vertices))
    return Hull([mass_function(data, size) for data in vertices])
