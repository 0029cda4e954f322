"""Identities at given sizes, for all values: both sides are expanded as polynomials."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from inspect import signature
from itertools import chain, count, repeat
from typing import NamedTuple, TypeAlias, TypeGuard

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx

from exact.core.display import MOST_SHOWN, plain
from exact.core.errors import InputError, LimitError
from exact.core.gambles import Gamble, MassFunction
from exact.core.notation import combination
from exact.core.spaces import Space
from exact.exchangeability import SymbolicGamble
from exact.polynomials.algebraic import as_fraction
from polyhedra.numbers import NumberLike
from proofs.identities.expressions import Expression, operand
from proofs.identities.results import REFUTED, VERIFIED, Identity, Value

MAX_INDETERMINATES = 10_000

Side: TypeAlias = Expression | NumberLike | Iterable["Side"]
"""A number, a gamble or a list of those, whose values may be indeterminate."""
Sides: TypeAlias = tuple[Side, Side]


class Chances(NamedTuple):
    """An unknown mass function on a space: its values sum to 1.

    >>> verify(lambda theta: (sum(theta) ** 2, 1), theta=Chances(Space(["a", "b"])))
    Verified for every mass function theta on {a, b}.
    """

    space: Space


def verify(
    sides: Callable[..., Sides], /, **unknowns: Space | Chances | type[Fraction]
) -> Identity:
    """Decide whether the two sides that a function returns are equal for all its arguments.

    Each keyword names an argument and says what it ranges over: the gambles on a `Space`, the
    mass functions `Chances(space)`, or the numbers, `Fraction`. The function is called once, on
    indeterminates. A side is a number, a gamble or a list of those.

    >>> from exact.exchangeability import hypergeometric_mean, permute
    >>> pairs = Space(["H", "T"]) ** 2
    >>> bool(verify(lambda f: (hypergeometric_mean(permute(f, [1, 0])), hypergeometric_mean(f)),
    ...             f=pairs))
    True
    >>> verify(lambda f: (permute(f, [1, 0]), f), f=pairs)
    Refuted: the residual at ('H', 'T') is -f[H,T] + f[T,H]
    The left side is 0 and the right side is 1, for
      f = "H,T"
    """
    ring = _Ring(unknowns)
    try:
        pair = sides(**ring.arguments())
    except TypeError:
        _require_arguments(sides, unknowns)
        raise
    if not isinstance(pair, tuple) or len(pair) != 2:
        raise InputError("the function returns the two sides of the identity, as (left, right)")
    for outcome, first, second in _entries(None, *pair):
        left, right = ring.element(first), ring.element(second)
        if left == right:
            continue
        residual = ring.reduced(left - right)
        if not residual.is_zero():
            point = ring.point_where_nonzero(residual)
            values = as_fraction(left(*point)), as_fraction(right(*point))
            witness = ring.witness(point)
            return Identity(REFUTED, ring.scope(), ring.spelled(residual), witness, values, outcome)
    return Identity(VERIFIED, ring.scope())


def _require_arguments(sides: Callable[..., Sides], unknowns: Mapping[str, object]) -> None:
    try:
        signature(sides).bind(**unknowns)
    except (TypeError, ValueError) as error:
        complaint = f"expected a function with one argument for each unknown: {error}"
        raise InputError(complaint) from None


class _Unknown(NamedTuple):
    """An argument, and the places of its indeterminates. A number has no space."""

    name: str
    space: Space | None
    is_mass_function: bool
    places: range

    def scope(self) -> str:
        if self.space is None:
            return f"every number {self.name}"
        kind = "mass function" if self.is_mass_function else "gamble"
        return f"every {kind} {self.name} on {plain(self.space.formula())}"


class _Ring:
    """The polynomials in all the unknowns' values, modulo the sums of the mass functions."""

    def __init__(self, declared: Mapping[str, object]) -> None:
        self.unknowns: list[_Unknown] = []
        size = 0
        for name, kind in declared.items():
            space = kind.space if isinstance(kind, Chances) else kind
            if isinstance(space, Space):
                places = range(size, size + space.size)
                self.unknowns.append(_Unknown(name, space, isinstance(kind, Chances), places))
            elif kind is Fraction:
                self.unknowns.append(_Unknown(name, None, False, range(size, size + 1)))
            else:
                raise InputError(f"{name} ranges over a Space, Chances(space) or Fraction")
            size = self.unknowns[-1].places.stop
        if size > MAX_INDETERMINATES:
            raise LimitError(f"the unknowns have more than {MAX_INDETERMINATES:,} values in all")
        self.context = fmpq_mpoly_ctx.get(("x", size or 1), "lex")
        self.generators = self.context.gens()

    def arguments(self) -> dict[str, Side]:
        arguments: dict[str, Side] = {}
        for name, space, _, places in self.unknowns:
            values = [Expression(self.generators[k]) for k in places]
            arguments[name] = values[0] if space is None else SymbolicGamble(space, values)
        return arguments

    def element(self, value: Side) -> fmpq_mpoly:
        if isinstance(value, Expression):
            return value.polynomial
        if isinstance(value, bool):
            raise InputError("a side of an identity is a number or a gamble, not a truth value")
        return self.context.constant(operand(value))

    def reduced(self, polynomial: fmpq_mpoly) -> fmpq_mpoly:
        """The normal form, in which no mass function's first value occurs."""
        for unknown in self.unknowns:
            if unknown.is_mass_function:
                polynomial %= sum(self.generators[k] for k in unknown.places) - 1
        return polynomial

    def point_where_nonzero(self, residual: fmpq_mpoly) -> list[fmpq]:
        """Zero outside one short term. A non-zero polynomial in one value has few roots, so the
        others are chosen in turn, and those of a mass function so that they sum to at most 1."""
        point = [fmpq(0)] * len(self.generators)
        some_terms = map(residual.monomial, range(min(len(residual), 100)))
        term = max(some_terms, key=lambda exponents: exponents.count(0))
        residual = residual.subs({k: 0 for k, power in enumerate(term) if not power})
        for _, _, is_mass_function, places in self.unknowns:
            used = [k for k in places if term[k]]
            for k in used:
                shares = (fmpq(1, n) for n in count(len(used)))
                tries = chain([fmpq(0)], shares if is_mass_function else map(fmpq, count(1)))
                point[k] = next(x for x in tries if not residual.subs({k: x}).is_zero())
                residual = residual.subs({k: point[k]})
            if is_mass_function:
                point[places[0]] = 1 - sum((point[k] for k in used), fmpq(0))
        return point

    def witness(self, point: Sequence[fmpq]) -> dict[str, Value]:
        witness: dict[str, Value] = {}
        for name, space, is_mass_function, places in self.unknowns:
            values = [as_fraction(point[k]) for k in places]
            if space is None:
                witness[name] = values[0]
            elif is_mass_function:
                witness[name] = space.mass_function(values)
            else:
                witness[name] = space.gamble(values)
        return witness

    def spelled(self, polynomial: fmpq_mpoly) -> str:
        """Its first terms, in the unknowns' own names."""
        terms = []
        for k in range(min(len(polynomial), MOST_SHOWN)):
            powers = [(self._name(i), n) for i, n in enumerate(polynomial.monomial(k)) if n]
            product = "*".join(name if n == 1 else f"{name}^{n}" for name, n in powers)
            terms.append((as_fraction(polynomial.coefficient(k)), product or None))
        rest = f" + … ({len(polynomial):,} terms)" if len(polynomial) > MOST_SHOWN else ""
        return plain(combination(terms)) + rest

    def scope(self) -> str:
        ranges = [unknown.scope() for unknown in self.unknowns]
        return "for " + " and ".join(ranges) if ranges else "exactly"

    def _name(self, place: int) -> str:
        name, space, _, places = next(x for x in self.unknowns if place in x.places)
        return name if space is None else f"{name}[{space.label(space.outcome(place - places[0]))}]"


def _entries(place: Hashable, left: Side, right: Side) -> Iterator[tuple[Hashable, Side, Side]]:
    """The pairs of numbers that must be equal, each with its outcome or position."""
    vectors = Gamble | MassFunction | SymbolicGamble
    if not _has_entries(left) and not _has_entries(right):
        yield place, left, right
    elif isinstance(left, vectors) and isinstance(right, vectors):
        left.space.require_same(right.space)
        yield from zip(left.space, left, right)
    elif isinstance(left, vectors) and not _has_entries(right):
        yield from zip(left.space, left, repeat(right))
    elif isinstance(right, vectors) and not _has_entries(left):
        yield from zip(right.space, repeat(left), right)
    else:
        lefts, rights = (list(x) if _has_entries(x) else [x] for x in (left, right))
        if len(lefts) != len(rights) or not lefts:
            raise InputError(f"the sides have {len(lefts)} and {len(rights)} entries")
        for position, pair in enumerate(zip(lefts, rights)):
            yield from _entries(position, *pair)


def _has_entries(side: Side) -> TypeGuard[Iterable[Side]]:
    if isinstance(side, Mapping | set | frozenset):
        raise InputError("a side of an identity is a number, a gamble or a list of those")
    return isinstance(side, Iterable) and not isinstance(side, str)
