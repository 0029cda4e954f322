"""Real algebraic numbers. Every sign and every equality is decided exactly."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import cached_property, total_ordering
from math import floor
from typing import TYPE_CHECKING, TypeAlias

from flint import arb, fmpq, fmpq_mat, fmpq_poly, fmpz_poly
from gmpy2 import mpq

from exact.core.display import Block, Displayable, Inline, Paragraph
from exact.core.errors import Undecided
from exact.core.immutable import Immutable
from exact.polynomials.modular import characteristic_guesses
from polyhedra.numbers import NumberLike, rational

if TYPE_CHECKING:
    from sympy import Expr

Rational: TypeAlias = "int | Fraction | mpq | fmpq"
Exact: TypeAlias = "Rational | Algebraic"
"""Any number. The same arithmetic serves for the rationals and for one algebraic field."""
Real: TypeAlias = "fmpq | Algebraic"
"""A number of which FLINT holds the rational ones, as those are the common case."""

MAX_DEGREE = 100
"""Past this, single calls to FLINT take too long to wait for."""
RADICAL_BITS = 1_000
"""SymPy tries to factor what is under a square root, so longer numbers become a `CRootOf`."""


class Root(Immutable):
    """A real root of an irreducible integer polynomial, by its rank among the real ones."""

    def __init__(self, coefficients: tuple[int, ...], rank: int, low: fmpq, high: fmpq) -> None:
        self.coefficients = coefficients
        self.rank = rank
        self.isolation = low, high

    @cached_property
    def polynomial(self) -> fmpq_poly:
        """The minimal polynomial."""
        return fmpq_poly(list(self.coefficients))

    @cached_property
    def _narrowest(self) -> list[tuple[fmpq, fmpq]]:
        return [self.isolation]

    def enclosure(self, bits: int) -> tuple[fmpq, fmpq]:
        """An interval around the root, at most 2^-bits wide.

        Newton's step proposes a much narrower one, and a change of sign confirms it.
        """
        f, (low, high) = self.polynomial, self._narrowest[0]
        while (high - low) * 2**bits > 1:
            middle, is_rising = (low + high) / 2, f(high) > 0
            value, rate = f(middle), f.derivative()(middle)
            scale = 2 ** (3 * (1 / (high - low)).ceil().bit_length() // 2 + 2)
            guess = ((middle - value / rate) * scale).floor() if rate else 0
            left, right = fmpq(guess - 1, scale), fmpq(guess + 2, scale)
            if low < left and right < high and (f(left) > 0) != (f(right) > 0):
                low, high = left, right
            else:
                low, high = (low, middle) if (value > 0) == is_rising else (middle, high)
        self._narrowest[0] = low, high
        return low, high

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Root):
            return False
        return self.coefficients == other.coefficients and self.rank == other.rank

    def __hash__(self) -> int:
        return hash((self.coefficients, self.rank))


RATIONALS = Root((0, 1), 0, fmpq(0), fmpq(0))
GENERATOR = fmpq_poly([0, 1])


@total_ordering
class Algebraic(Displayable):
    """A real algebraic number, as a rational polynomial in a root that generates its field.

    Numbers of one field add, multiply and divide, also with rationals; any two compare.

    >>> _, root = real_roots([-2, 0, 1])
    >>> 1 / root, root * root == 2, root < Fraction(99, 70), root.bracket("1/100")
    (sqrt(2)/2 (≈ 0.707107), True, True, (Fraction(141, 100), Fraction(71, 50)))
    """

    __slots__ = ("field", "polynomial")

    def __init__(self, field: Root, polynomial: fmpq_poly) -> None:
        self.field = field
        self.polynomial = polynomial % field.polynomial

    @staticmethod
    def of(number: Exact) -> Algebraic:
        """A number as an algebraic one, unless it is one."""
        if isinstance(number, Algebraic):
            return number
        return Algebraic(RATIONALS, fmpq_poly([to_fmpq(number)]))

    def is_rational(self) -> bool:
        """Whether the number is rational, whatever its field."""
        return bool(self.polynomial.degree() < 1)

    def enclosure(self, bits: int) -> tuple[fmpq, fmpq]:
        """An interval around the number, at most 2^-bits wide."""
        if self.is_rational():
            return self.polynomial[0], self.polynomial[0]
        if self.polynomial == GENERATOR:
            return self.field.enclosure(bits)
        reach = max(map(abs, self.field.isolation)).ceil()
        slopes = self.polynomial.derivative().coeffs()
        steepest = fmpz_poly([abs(x).ceil() for x in slopes])(reach)
        low, high = self.field.enclosure(bits + 1 + steepest.bit_length())
        value, error = self.polynomial(low), steepest * (high - low)
        return value - error, value + error

    def sign(self) -> int:
        """-1, 0 or 1."""
        bits = 32
        while True:  # only a rational can be zero, and its enclosure is a point
            low, high = self.enclosure(bits)
            if low > 0 or high < 0 or low == high:
                return int(low > 0) - int(high < 0)
            bits *= 4

    def bracket(self, width: NumberLike) -> tuple[Fraction, Fraction]:
        """The multiples of the width next to the number, or the number twice if it is rational."""
        if self.is_rational():
            return rational(self.polynomial[0]), rational(self.polynomial[0])
        width = rational(width)
        below = floor(self / width)
        return below * width, (below + 1) * width

    def root(self) -> Root:
        """The number as a root of its minimal polynomial, which equal numbers share."""
        if self.is_rational():
            return real_roots(GENERATOR - self.polynomial)[0].field
        if self.polynomial == GENERATOR:
            return self.field
        guesses = characteristic_guesses(self.polynomial, self.field.polynomial)
        simple = (guess // guess.gcd(guess.derivative()) for guess in guesses)
        vanishing = next(x for x in simple if not self.value_of(x))
        conjugates = real_roots(fmpq_poly(vanishing))
        bits = 32
        while len(conjugates) > 1:
            conjugates = [x for x in conjugates if not self._is_apart(x, bits)]
            bits *= 2
        return conjugates[0].field

    def ratio(self, top: fmpq_poly, bottom: fmpq_poly) -> Algebraic:
        """The ratio of two of FLINT's polynomials at this number."""
        return self.value_of(top) / self.value_of(bottom)

    def value_of(self, polynomial: fmpq_poly) -> Algebraic:
        """One of FLINT's polynomials at this number."""
        if self.polynomial == GENERATOR:
            return Algebraic(self.field, fmpq_poly(polynomial))
        value = fmpq_poly([])
        for coefficient in reversed(polynomial.coeffs()):
            value = (value * self.polynomial + coefficient) % self.field.polynomial
        return Algebraic(self.field, value)

    def exact(self) -> Fraction | Expr:
        """The number as users get it: a Fraction, or else a SymPy radical or `CRootOf`."""
        if self.is_rational():
            return rational(self.polynomial[0])
        import sympy

        root = self.root()
        if len(root.coefficients) > 3 or max(map(abs, root.coefficients)) >> RADICAL_BITS:
            polynomial = sympy.Poly(root.coefficients[::-1], sympy.Symbol("x"))
            return sympy.CRootOf(polynomial, root.rank)
        c, b, a = map(sympy.Integer, root.coefficients)
        return (-b + (2 * root.rank - 1) * sympy.sqrt(b * b - 4 * a * c)) / (2 * a)

    def formula(self) -> Inline:
        return [self.exact()]

    def describe(self) -> Iterable[Block]:
        yield Paragraph(self.formula())

    def _is_apart(self, other: Algebraic, bits: int) -> bool:
        (low, high), (left, right) = self.enclosure(bits), other.enclosure(bits)
        return bool(high < left or right < low)

    def _shares_field(self, other: Algebraic) -> bool:
        return self.field == other.field or self.is_rational() or other.is_rational()

    def _joined(self, other: Exact) -> tuple[Root, fmpq | fmpq_poly]:
        """The field that holds both numbers, and the other one in it."""
        if not isinstance(other, Algebraic):
            return self.field, to_fmpq(other)
        if not self._shares_field(other):
            raise ArithmeticError("the numbers lie in different fields")
        return other.field if self.is_rational() else self.field, other.polynomial

    def __add__(self, other: Exact) -> Algebraic:
        field, theirs = self._joined(other)
        return Algebraic(field, self.polynomial + theirs)

    def __mul__(self, other: Exact) -> Algebraic:
        field, theirs = self._joined(other)
        return Algebraic(field, self.polynomial * theirs)

    __radd__ = __add__
    __rmul__ = __mul__

    def __neg__(self) -> Algebraic:
        return Algebraic(self.field, -self.polynomial)

    def __sub__(self, other: Exact) -> Algebraic:
        return self.__add__(-other)

    def __rsub__(self, other: Exact) -> Algebraic:
        return (-self).__add__(other)

    def __truediv__(self, other: Exact) -> Algebraic:
        field, divisor = self._joined(Algebraic.of(other))
        if divisor.is_zero():
            raise ZeroDivisionError("division by zero")
        if divisor.degree() < 1:
            return Algebraic(field, self.polynomial / divisor[0])
        # A linear system costs what its solution needs; Euclid's algorithm, what it might need.
        multiples = [divisor]
        while len(multiples) < field.polynomial.degree():
            multiples.append(multiples[-1] * GENERATOR % field.polynomial)
        size, columns = len(multiples), [x.numer() for x in multiples]
        matrix = fmpq_mat([[x[k] for x in columns] for k in range(size)])
        dividend = fmpq_mat([[self.polynomial[k]] for k in range(size)])
        solution = matrix.solve(dividend, algorithm="dixon").entries()
        return Algebraic(field, fmpq_poly([x * y.denom() for x, y in zip(solution, multiples)]))

    def __rtruediv__(self, other: Exact) -> Algebraic:
        return Algebraic.of(other) / self

    def __pow__(self, exponent: int) -> Algebraic:
        if exponent < 2:
            return self if exponent else Algebraic.of(1)
        half = self ** (exponent // 2)
        return half * half * self if exponent % 2 else half * half

    def __bool__(self) -> bool:
        return not self.polynomial.is_zero()

    def __floor__(self) -> int:
        above = int(self.enclosure(1)[1].floor())
        return above - 1 if self < above else above

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Algebraic) and not hasattr(other, "denominator"):
            return NotImplemented
        if not isinstance(other, Algebraic):
            return self.is_rational() and bool(self.polynomial[0] == to_fmpq(other))
        if self._shares_field(other):
            return bool(self.polynomial == other.polynomial)
        return (
            not any(self._is_apart(other, bits) for bits in (32, 128))
            and self.root() == other.root()
        )

    def __lt__(self, other: Exact) -> bool:
        return self._compared(other) < 0

    def __gt__(self, other: Exact) -> bool:
        return self._compared(other) > 0

    def _compared(self, other: Exact) -> int:
        """The sign of the difference, which need not lie in either field."""
        if self.polynomial == GENERATOR and not isinstance(other, Algebraic):
            low, high = self.field.isolation
            if not low <= to_fmpq(other) <= high:
                return 1 if to_fmpq(other) < low else -1
        other = Algebraic.of(other)
        if self._shares_field(other):
            return self.__sub__(other).sign()
        bits = 32
        if self == other:
            return 0
        while not self._is_apart(other, bits):
            bits *= 2
        return 1 if self.enclosure(bits)[0] > other.enclosure(bits)[0] else -1

    def __hash__(self) -> int:
        return hash(self.polynomial[0] if self.is_rational() else self.root())

    def __reduce__(self) -> tuple[object, ...]:
        return _restored, (self.field, self.polynomial.coeffs())


def real_roots(polynomial: Sequence[Rational] | fmpq_poly) -> list[Algebraic]:
    """The distinct real roots, in order, of a polynomial given by its coefficients from x⁰ up.

    >>> real_roots([2, -1, -2, 1]), real_roots([-1, -1, 0, 1])
    ([-1, 1, 2], [CRootOf(x**3 - x - 1, 0) (≈ 1.32472)])
    """
    if not isinstance(polynomial, fmpq_poly):
        polynomial = fmpq_poly([to_fmpq(x) for x in polynomial])
    roots = []
    for factor, _ in polynomial.numer().factor()[1]:
        if factor.degree() > MAX_DEGREE:
            raise Undecided(f"this needs algebraic numbers of a degree above {MAX_DEGREE}")
        coefficients = tuple(map(int, factor.coeffs()))
        if factor.degree() == 1:
            intervals = [(fmpq(-coefficients[0], coefficients[1]),) * 2]
        else:  # FLINT's balls are disjoint, and those of real roots are exactly real
            balls = [z.real for z, _ in factor.complex_roots() if z.imag.is_zero()]
            spans = ((_dyadic(ball.mid()), _dyadic(ball.rad())) for ball in balls)
            intervals = sorted((middle - radius, middle + radius) for middle, radius in spans)
        fields = (Root(coefficients, rank, *ends) for rank, ends in enumerate(intervals))
        roots += [Algebraic(field, GENERATOR) for field in fields]
    return sorted(roots)


def simplified(number: Exact) -> mpq | Algebraic:
    """A rational as gmpy2's, which is quicker; any other algebraic number as it is."""
    number = Algebraic.of(number)
    return mpq(number.exact()) if number.is_rational() else number


def to_fmpq(number: Rational) -> fmpq:
    """A rational as FLINT's."""
    return number if isinstance(number, fmpq) else fmpq(*rational(number).as_integer_ratio())


def as_fraction(number: fmpq) -> Fraction:
    """FLINT's rational as Python's."""
    return Fraction(int(number.p), int(number.q))


def _dyadic(ball: arb) -> fmpq:
    mantissa, exponent = ball.man_exp()
    return mantissa * fmpq(2) ** int(exponent)


def _restored(field: Root, coefficients: list[fmpq]) -> Algebraic:
    return Algebraic(field, fmpq_poly(coefficients))
