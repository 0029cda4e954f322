"""Polynomials in the chances of some categories."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import product
from math import perm, prod
from typing import TYPE_CHECKING, TypeVar

from flint import fmpq_mpoly, fmpq_mpoly_ctx, fmpz, fmpz_mpoly

from exact.core import notation
from exact.core.certificates import Certificate
from exact.core.display import (
    Block,
    Displayable,
    Inline,
    Math,
    Paragraph,
    joined,
)
from exact.core.errors import InputError, Undecided
from exact.core.gambles import Gamble, reciprocal
from exact.core.immutable import Immutable
from exact.core.inputs import WIDTH, GambleLike, bracket_width, natural_number, several
from exact.core.products import CountSpace
from exact.core.spaces import Space, SpaceLike, as_space
from exact.polynomials import extrema
from exact.polynomials.algebraic import Algebraic, Exact
from exact.polynomials.counts import Counts, count_space
from exact.polynomials.forms import coefficients_of, form_of, homogenised, ring, unit
from exact.polynomials.searches import limited_search, mirrored, steps
from exact.polynomials.subdivision import Cell, Search, Split
from polyhedra.errors import shorten
from polyhedra.numbers import NumberLike, excerpt, over_one_denominator, rational

if TYPE_CHECKING:
    from sympy import Expr, Symbol

Answer = TypeVar("Answer")


class Polynomial(Immutable, Displayable):
    """A polynomial on the simplex, held as its Bernstein `coefficients`: the gamble h on count
    vectors for which it is Σ h(m)·ν(m)·θ^m. Polynomials are equal if they agree on the simplex.

    >>> a, b = Polynomial.chances(Space(["a", "b"]))
    >>> p = a * a * b - a * b * b
    >>> p, list(map(str, p.coefficients)), p(["1/4", "3/4"]), p.minimum()
    (θ(a)^2*θ(b) - θ(a)*θ(b)^2, ['0', '1/3', '-1/3', '0'], Fraction(-3, 32), -sqrt(3)/18)
    """

    __array_ufunc__ = None  # NumPy scalars must leave arithmetic to us

    def __init__(self, coefficients: Gamble) -> None:
        if not isinstance(coefficients, Gamble) or not isinstance(coefficients.space, CountSpace):
            raise InputError("Bernstein coefficients are a gamble on space.counts(degree)")
        self.coefficients = coefficients
        self.space = coefficients.space.categories
        self.degree = coefficients.space.length

    @staticmethod
    def chances(space: SpaceLike) -> tuple[Polynomial, ...]:
        """θ(x), the chance of the category x, for each in turn."""
        return tuple(map(Polynomial, as_space(space).counts(1).singletons()))

    @staticmethod
    def constant(space: SpaceLike, value: NumberLike) -> Polynomial:
        """The polynomial of degree 0 that has this value at all chances."""
        return Polynomial(as_space(space).counts(0).gamble([value]))

    @staticmethod
    def from_powers(space: SpaceLike, terms: Mapping[Counts, NumberLike]) -> Polynomial:
        """Σ c·θ^m, from a mapping of exponents m, one for each category, to numbers c.

        >>> Polynomial.from_powers(Space(["a", "b"]), {(2, 0): 1, (0, 0): "-1/2"}).coefficients
        1/2*"2,0" - 1/2*"1,1" - 1/2*"0,2"
        """
        space = as_space(space)
        if not isinstance(terms, Mapping):
            raise InputError(f"expected a mapping from exponents to numbers, not {excerpt(terms)}")
        for exponents in terms:
            if not isinstance(exponents, tuple) or len(exponents) != space.size:
                raise InputError(
                    f"expected a tuple of {space.size} exponents, not {excerpt(exponents)}"
                )
        powers = [tuple([natural_number(x, "an exponent") for x in m]) for m in terms]
        degree = count_space(space, max(map(sum, powers), default=0)).length
        values, denominator = over_one_denominator(terms.values())
        form = homogenised(space.size, dict(zip(powers, values)), degree)
        return Polynomial(coefficients_of(space, form, degree, denominator))

    def powers(self) -> dict[Counts, Fraction]:
        """The power form, which is unique because it does without the last chance.

        >>> a, b = Polynomial.chances(Space(["a", "b"]))
        >>> (a * b).powers()
        {(2, 0): Fraction(-1, 1), (1, 0): Fraction(1, 1)}
        """
        *others, last = ring(self.space.size).gens()
        return self._terms(self.form.compose(*others, 1 + last - unit(self.space.size)))

    @staticmethod
    def from_sympy(
        space: SpaceLike, expression: Expr, symbols: Iterable[Symbol] | None = None
    ) -> Polynomial:
        """From a SymPy expression in one symbol for each category, by default `theta_a` for a.

        >>> from sympy import symbols
        >>> p, q = symbols("p q")
        >>> Polynomial.from_sympy(Space(["a", "b"]), p * (1 - p), [p, q]).to_sympy()
        theta_a*theta_b
        """
        import sympy

        space = as_space(space)
        symbols = _symbols(space, symbols)
        complaint = InputError(
            "expected a SymPy polynomial with rational coefficients in"
            f" {shorten(str(symbols))}, but got {excerpt(expression)}"
        )
        if not isinstance(expression, sympy.Expr | sympy.Poly):
            raise complaint
        try:
            terms = sympy.Poly(expression.as_expr(), *symbols).terms()
        except sympy.polys.polyerrors.BasePolynomialError:
            raise complaint from None
        if not all(value.is_Rational for _, value in terms):
            raise complaint
        return Polynomial.from_powers(space, dict(terms))

    def to_sympy(self, symbols: Iterable[Symbol] | None = None) -> Expr:
        """The homogeneous form, as a SymPy expression."""
        import sympy

        terms = {
            m: sympy.Rational(*x.as_integer_ratio()) for m, x in self._terms(self.form).items()
        }
        return sympy.Poly.from_dict(terms, *_symbols(self.space, symbols)).as_expr()

    @cached_property
    def form(self) -> fmpz_mpoly:
        """The homogeneous form times the denominator of the coefficients, in FLINT."""
        return form_of(self.coefficients)

    def rational_form(self) -> fmpq_mpoly:
        """The homogeneous form with its true, rational coefficients, in FLINT."""
        rationals = fmpq_mpoly_ctx.get(("t", self.space.size), "lex")
        return rationals.from_dict(self.form.to_dict()) / self.coefficients.denominator

    def elevate(self, degree: int) -> Polynomial:
        """The same polynomial, with the Bernstein coefficients of a higher degree.

        >>> a, b = Polynomial.chances(Space(["a", "b"]))
        >>> list(map(str, (a * b).elevate(4).coefficients))
        ['0', '1/4', '1/3', '1/4', '0']
        """
        if count_space(self.space, degree).length < self.degree:
            raise InputError(f"the degree is already {self.degree}, so it cannot rise to {degree}")
        return self if degree == self.degree else self._with(self._form_at(degree), degree)

    def reduced(self) -> Polynomial:
        """The same polynomial, with the Bernstein coefficients of the least degree."""
        form, degree = self.form, self.degree
        while degree:
            quotient, remainder = divmod(form, unit(self.space.size))
            if not remainder.is_zero():
                break
            form, degree = quotient, degree - 1
        return self if degree == self.degree else self._with(form, degree)

    def subdivide(
        self, first: Hashable, second: Hashable, at: NumberLike = "1/2"
    ) -> tuple[Polynomial, Polynomial]:
        """The polynomial on the two parts of the simplex that a point on an edge makes, each in its
        own barycentric coordinates. The point lies `at` this share of the way from the first
        category to the second, and replaces the second in one part and the first in the other.

        >>> a, b = Polynomial.chances(Space(["a", "b"]))
        >>> [list(map(str, half.coefficients)) for half in (a * b).subdivide("a", "b")]
        [['0', '1/4', '1/4'], ['1/4', '1/4', '0']]
        """
        i, j, share = self.space.index(first), self.space.index(second), rational(at)
        if i == j or not 0 < share < 1:
            raise InputError("subdivide between two different categories, at a share in (0, 1)")
        one, other = (
            Polynomial(self.coefficients.space.gamble(part.coefficients) / part.scale)
            for part in self.cell().split(Split(i, j, share))
        )
        return one, other

    def bernstein_approximation(self, draws: int) -> Polynomial:
        """The expectation of the polynomial at the relative frequencies of independent draws.

        >>> a, b = Polynomial.chances(Space(["a", "b"]))
        >>> (a * a).bernstein_approximation(10) == a * a + a * b / 10
        True
        """
        if not natural_number(draws, "the number of draws"):
            raise InputError("frequencies need at least one draw")
        terms: dict[Counts, Fraction] = {}
        for exponents, value in self._terms(self.form).items():
            # Stirling numbers turn powers of counts into falling factorials, whose means are known.
            for fewer in product(*(range(min(x, 1), min(x, draws) + 1) for x in exponents)):
                if ways := perm(draws, sum(fewer)):
                    ways *= int(prod(map(fmpz.stirling_s2, exponents, fewer)))
                    terms[fewer] = terms.get(fewer, 0) + value * ways
        return Polynomial.from_powers(self.space, terms) * Fraction(1, draws**self.degree)

    def minimum(self) -> Fraction | Expr:
        """The least value on the simplex: a Fraction, or a SymPy algebraic number."""
        return extrema.minimum(self).exact()

    def maximum(self) -> Fraction | Expr:
        """The greatest value on the simplex."""
        return -self._negated(Polynomial.minimum)

    def bracket_minimum(self, width: NumberLike = WIDTH) -> tuple[Fraction, Fraction]:
        """Two Fractions around the minimum, at most `width` apart.

        >>> a, b = Polynomial.chances(Space(["a", "b"]))
        >>> low, high = (a * a * b).bracket_maximum("1/100")
        >>> low <= Fraction(4, 27) <= high <= low + Fraction(1, 100)
        True
        """
        return self._search(width).bracket()

    def bracket_maximum(self, width: NumberLike = WIDTH) -> tuple[Fraction, Fraction]:
        """Two Fractions around the maximum, at most `width` apart."""
        low, high = self._negated(lambda opposite: opposite.bracket_minimum(width))
        return -high, -low

    def certify_minimum(self, width: NumberLike = WIDTH) -> Certificate:
        """A bracket for the minimum, as one for the lower prevision of the vacuous model."""
        return self._certificate("lower bracket", self._search(width), 1)

    def certify_maximum(self, width: NumberLike = WIDTH) -> Certificate:
        """A bracket for the maximum, as one for the upper prevision of the vacuous model."""
        search = self._negated(lambda opposite: opposite._search(width))
        return self._certificate("upper bracket", search, -1)

    def cell(self) -> Cell:
        """The whole simplex, ready for subdivision."""
        numerators, scale = self.coefficients.numerators, self.coefficients.denominator
        return Cell.whole(numerators, scale, self.degree, self.space.size)

    def at(self, point: Sequence[Exact]) -> Fraction | Algebraic:
        """The value at chances that are rational or of one algebraic field."""
        point = list(several(point, "chances"))
        if len(point) != self.space.size:
            raise InputError(f"expected {self.space.size} chances, one for each category")
        if not any(isinstance(x, Algebraic) for x in point):
            whole, scale = over_one_denominator(point)
            scale = self.coefficients.denominator * scale**self.degree
            return Fraction(int(self.form(*whole)), scale)
        values = (x * prod(map(pow, point, m)) for m, x in self._terms(self.form).items())
        return sum(values, Fraction(0))

    def formula(self) -> Inline:
        """The polynomial as it is displayed: the terms of its homogeneous form."""
        terms = self._terms(self.form).items()
        return notation.summands((value, self._monomial(m)) for m, value in terms)

    def describe(self) -> Iterable[Block]:
        yield Paragraph(self.formula())

    def __call__(self, chances: GambleLike) -> Fraction:
        return rational(self.at(list(self.space.mass_function(chances))))

    def __add__(self, other: Polynomial | NumberLike) -> Polynomial:
        other = self._peer(other)
        degree = max(self.degree, other.degree)
        return Polynomial(self.elevate(degree).coefficients + other.elevate(degree).coefficients)

    def __mul__(self, other: Polynomial | NumberLike) -> Polynomial:
        if not isinstance(other, Polynomial):
            return Polynomial(self.coefficients * rational(other))
        degree = count_space(self.space, self.degree + self._peer(other).degree).length
        return self._with(self.form * other.form, degree, other.coefficients.denominator)

    __radd__ = __add__
    __rmul__ = __mul__

    def __pow__(self, exponent: int) -> Polynomial:
        exponent = natural_number(exponent, "an exponent")
        degree = count_space(self.space, self.degree * exponent).length
        scale = self.coefficients.denominator**exponent
        return Polynomial(coefficients_of(self.space, self.form**exponent, degree, scale))

    def __neg__(self) -> Polynomial:
        return Polynomial(-self.coefficients)

    def __sub__(self, other: Polynomial | NumberLike) -> Polynomial:
        return self + -self._peer(other)

    def __rsub__(self, other: NumberLike) -> Polynomial:
        return (-self).__add__(other)

    def __truediv__(self, number: NumberLike) -> Polynomial:
        return self * reciprocal(number)

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Polynomial) and other.space != self.space:
            return False
        if isinstance(other, Polynomial | int | Fraction):
            return (self - other).coefficients.is_zero()
        return NotImplemented

    def __hash__(self) -> int:
        least = self.reduced()
        return hash(least.coefficients if least.degree else least.coefficients.min())

    def _peer(self, other: Polynomial | NumberLike) -> Polynomial:
        if not isinstance(other, Polynomial):
            return Polynomial.constant(self.space, other)
        self.space.require_same(other.space)
        return other

    def _form_at(self, degree: int) -> fmpz_mpoly:
        return self.form * unit(self.space.size) ** (degree - self.degree)

    def _with(self, form: fmpz_mpoly, degree: int, divisor: int = 1) -> Polynomial:
        scale = self.coefficients.denominator * divisor
        return Polynomial(coefficients_of(self.space, form, degree, scale))

    def _terms(self, form: fmpz_mpoly) -> dict[Counts, Fraction]:
        scale = self.coefficients.denominator
        return {tuple(map(int, m)): Fraction(int(x), scale) for m, x in form.terms()}

    def _monomial(self, exponents: Counts) -> Inline | None:
        factors: list[Inline] = [
            [Math("θ(", r"\theta("), self.space.quoted(x), Math(")", ")"), _raised(power)]
            for x, power in zip(self.space, exponents)
            if power
        ]
        return joined(factors, notation.BESIDE) if factors else None

    def _search(self, width: NumberLike) -> Search:
        width, search = bracket_width(width), Search(self.cell())
        try:
            with limited_search():
                for _ in steps("cells"):
                    if search.best.value - search.lower() <= width:
                        break
                    search.step()
        except Undecided as error:
            raise Undecided(f"the bracket is still too wide: {error}", search.bracket()) from None
        return search

    def _negated(self, question: Callable[[Polynomial], Answer]) -> Answer:
        try:
            return question(-self)
        except Undecided as error:
            raise mirrored(error) from None

    def _certificate(self, kind: str, search: Search, sign: int) -> Certificate:
        claim = {"kind": kind, "outcomes": self.space, "length": "infinite", "assessments": []}
        asked = {"on": ["counts", self.degree], "gamble": self.coefficients}
        point = {"weight": Fraction(1), "chances": list(map(rational, search.best.point))}
        forcing = {"price": search.bracket()[0], "stakes": [], "subdivision": search.root.steps()}
        return Certificate(
            {**claim, **asked, "between": sorted(sign * x for x in search.bracket())},
            {"forcing": [forcing], "mixture": [point]},
        )


def _raised(power: int) -> Inline:
    return notation.raised(power) if power > 1 else ""


def _symbols(space: Space, symbols: Iterable[Symbol] | None) -> tuple[Symbol, ...]:
    from sympy import Symbol

    if symbols is None:
        symbols = (Symbol(f"theta_{space.label(x)}") for x in space)
    symbols = tuple(several(symbols, "SymPy symbols"))
    if not all(isinstance(x, Symbol) for x in symbols) or len(set(symbols)) != space.size:
        raise InputError(f"expected {space.size} different SymPy symbols, one for each category")
    return tuple(symbols)
