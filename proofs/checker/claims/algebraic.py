"""A counterexample whose numbers are algebraic, for claims that may have no rational one.

Each number is a polynomial in one real `root`, which is any zero of a polynomial in an interval at
whose ends that polynomial has opposite signs. Every sign is shown to be the same at all such zeros.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import reduce
from itertools import combinations
from operator import mul

from ..arithmetic import Number, bulk_of, number
from ..limits import Rejected, require, spend
from ..polynomial import ONE, ZERO, Polynomial
from ..reading import Record, record, sequence
from .evaluation import Evaluation
from .trees import EVENT, NUMBER, Tree


class Root:
    """By the intermediate value theorem, the polynomial is zero somewhere between the ends."""

    def __init__(self, data: Record) -> None:
        self.polynomial = _in_root(data["polynomial"])
        self.low, self.high = map(number, sequence(data["between"], 2))
        ends = [_range(self.polynomial, x, x)[0] for x in (self.low, self.high)]
        require(self.low < self.high and ends[0] * ends[1] < 0, "the interval may have no root")
        self.leading = max(self.polynomial.coefficients)

    def reduced(self, p: Polynomial) -> Polynomial:
        """The remainder of a polynomial, which has the same value at the root."""
        while len(top := max(p.coefficients, default=())) >= len(self.leading):
            x = Fraction(p.coefficients[top]) / self.polynomial.coefficients[self.leading]
            p -= Polynomial([(top[len(self.leading) :], x)]) * self.polynomial
        return p

    def sign(self, p: Polynomial) -> int:
        """Of a reduced polynomial: 0 if it is 0, and otherwise its sign on the whole interval."""
        if p == ZERO:
            return 0
        least, greatest = _range(p, self.low, self.high)
        require(least > 0 or greatest < 0, "the interval is too wide to tell a sign")
        return 1 if least > 0 else -1


class Real:
    """A quotient of two polynomials in the root, of which the second is not zero there."""

    def __init__(self, root: Root, top: Polynomial, bottom: Polynomial = ONE) -> None:
        self.root, self.top, self.bottom = root, root.reduced(top), root.reduced(bottom)

    def sign(self) -> int:
        """1, 0 or -1."""
        return self.root.sign(self.top) * self.root.sign(self.bottom)

    def __add__(self, other: Real) -> Real:
        if self.bottom == other.bottom:
            return Real(self.root, self.top + other.top, self.bottom)
        top = self.top * other.bottom + other.top * self.bottom
        return Real(self.root, top, self.bottom * other.bottom)

    def __neg__(self) -> Real:
        return Real(self.root, -self.top, self.bottom)

    def __sub__(self, other: Real) -> Real:
        return self + -other

    def __mul__(self, other: Real) -> Real:
        return Real(self.root, self.top * other.top, self.bottom * other.bottom)

    def __truediv__(self, other: Real) -> Real:
        require(other.sign() != 0, "a divisor is zero")
        return Real(self.root, self.top * other.bottom, self.bottom * other.top)

    def __lt__(self, other: Real) -> bool:
        return (self - other).sign() < 0


Values = Sequence[Real]


class InAlgebraicNumbers(Evaluation[Values]):
    """The hull of the `vertices`, which are mass functions, and of which P is the first."""

    def __init__(self, models: str, evidence: Record) -> None:
        require(models in ("coherent", "precise"), "this class has no algebraic counterexamples")
        super().__init__(evidence)
        self.root = Root(record(evidence["root"]))
        self.one = self._constant(1)
        rows = sequence(evidence["vertices"], 1 if models == "precise" else None)
        self.vertices = [self._read(row) for row in rows]
        require(bool(rows), "there is no mass function")
        for masses in self.vertices:
            is_whole = (_sum(masses) - self.one).sign() == 0
            require(is_whole and all(x.sign() >= 0 for x in masses), "a vertex is no mass function")

    def computed(self, tree: Tree) -> Values:
        spend(20 * self.size)
        if tree.sort == EVENT:
            return [self._constant(int(x)) for x in self.holds(tree)]
        parts = [self.value(x) for x in tree.operands]
        match tree.operator:
            case "name":
                data = self.named(tree)
                return self._read([data] * self.size if tree.sort == NUMBER else data)
            case "constant":
                return [self._constant(number(tree.text))] * self.size
            case "+":
                return [_sum(values) for values in zip(*parts)]
            case "-":
                return [-x for x in parts[0]]
            case "*":
                return [reduce(mul, values) for values in zip(*parts)]
            case "/":
                return [x / y for x, y in zip(*parts)]
        return [self._term(tree.operator, parts)] * self.size

    def signs(self, values: Values) -> Sequence[int]:
        return [x.sign() for x in values]

    def predicate(self, name: str, gambles: Sequence[Values]) -> bool:
        """These classes of models have no predicate but `comonotone`."""
        pairs = combinations(zip(*gambles), 2)
        return all(((f - u) * (g - v)).sign() >= 0 for (f, g), (u, v) in pairs)

    def _term(self, name: str, parts: Sequence[Values]) -> Real:
        gamble = parts[0]
        match name:
            case "min" | "max":
                values = [x for part in parts for x in part]
                return min(values) if name == "min" else max(values)
            case "P":
                return _dot(self.vertices[0], gamble)
            case "lower" | "regular_lower":
                return self._lower(gamble, parts[1:], is_natural=name == "lower")
            case "upper" | "regular_upper":
                return -self._lower([-x for x in gamble], parts[1:], is_natural=name == "upper")
        raise Rejected("a term is not evaluated in algebraic numbers")

    def _lower(self, gamble: Values, conditions: Sequence[Values], is_natural: bool) -> Real:
        """Some vertex with mass on the condition attains the least conditional expectation. Natural
        extension is vacuous if any vertex has no mass there."""
        given = conditions[0] if conditions else [self.one] * self.size
        inside = [x for x, indicator in zip(gamble, given) if indicator.sign()]
        allowing = [masses for masses in self.vertices if _dot(masses, given).sign()]
        require(bool(inside if is_natural else allowing), "a conditional term is undefined")
        if is_natural and len(allowing) < len(self.vertices):
            return min(inside)
        called_off = list(map(mul, gamble, given))
        return min(_dot(masses, called_off) / _dot(masses, given) for masses in allowing)

    def _read(self, data: object) -> Values:
        return [Real(self.root, _in_root(x)) for x in sequence(data, self.size)]

    def _constant(self, value: Number) -> Real:
        return Real(self.root, Polynomial.constant(value))


def _in_root(data: object) -> Polynomial:
    """A polynomial from its coefficients, with the constant first."""
    spend(len(sequence(data)) ** 2)
    return Polynomial(((0,) * power, number(x)) for power, x in enumerate(sequence(data)))


def _range(p: Polynomial, low: Number, high: Number) -> tuple[Number, Number]:
    """Bounds on a polynomial over an interval, by Horner's scheme on intervals."""
    least: Number = 0
    greatest: Number = 0
    for power in range(max(map(len, p.coefficients), default=0), -1, -1):
        products = [x * y for x in (least, greatest) for y in (low, high)]
        spend(320 * bulk_of(products) ** 2)
        coefficient = p.coefficients.get((0,) * power, 0)
        least, greatest = min(products) + coefficient, max(products) + coefficient
    return least, greatest


def _sum(values: Iterable[Real]) -> Real:
    return reduce(Real.__add__, values)


def _dot(masses: Values, gamble: Values) -> Real:
    return _sum(map(mul, masses, gamble))
