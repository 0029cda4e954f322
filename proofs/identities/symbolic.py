"""Identities at symbolic sizes, between closed forms in factorials, binomials and powers.

Nothing is left to a heuristic simplifier. Factorials and powers whose arguments differ by a whole
number are written through the least of them, which then stands as one more indeterminate. The
identity is proved if what remains cancels as a rational function.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import islice, product
from math import prod

import sympy
from sympy import Dummy, Expr, Rational, Symbol, binomial, factorial

from exact.core.errors import InputError, LimitError
from polyhedra.numbers import NumberLike, rational
from proofs.identities.results import PROVED, REFUTED, UNDECIDED, Identity

MAX_SHIFT = 200
POINTS_PER_LAYER = 40
VALUES = [Rational(x) for x in (0, 1, 2, 3, -1, 4, -2, 5)] + [Rational(1, 3), Rational(-1, 2)]


def verify_for_all(left: Expr | NumberLike, right: Expr | NumberLike) -> Identity:
    """Decide an identity of SymPy expressions, for all values that their symbols may take.

    A size is a symbol declared `integer=True, nonnegative=True`. Write each binomial so that
    both parts are evidently not negative: `binomial(a + b, a)`, not `binomial(n, k)`. What neither
    cancels nor fails at small values is `undecided`.

    >>> a, b = sympy.symbols("a b", integer=True, nonnegative=True)
    >>> pascal = binomial(a + b + 1, a) + binomial(a + b + 1, a + 1)
    >>> verify_for_all(binomial(a + b + 2, a + 1), pascal)
    Proved for all a, b at which both sides are defined.
    >>> verify_for_all(factorial(a + b), factorial(a) * factorial(b)).sides
    (Fraction(2, 1), Fraction(1, 1))
    """
    left, right = _expression(left), _expression(right)
    symbols = sorted(left.free_symbols | right.free_symbols, key=str)
    names = list(map(str, symbols))
    if len(set(names)) < len(names):
        raise InputError("two different symbols share a name: declare each symbol once")
    scope = f"for all {', '.join(names)} at which both sides are defined" if names else "exactly"
    residual = _residual(left - right)
    if residual == 0:
        return Identity(PROVED, scope)
    for point in _points(symbols):
        first, second = (side.subs(point, simultaneous=True).doit() for side in (left, right))
        if first.is_Rational and second.is_Rational and first != second:
            witness = {str(symbol): rational(value) for symbol, value in point.items()}
            sides: tuple[Fraction, Fraction] = rational(first), rational(second)
            return Identity(REFUTED, scope, str(residual), witness, sides)
    return Identity(UNDECIDED, scope, str(residual))


def _expression(side: Expr | NumberLike) -> Expr:
    """Text is read as a number and never by SymPy, which would run it."""
    if not isinstance(side, Expr):
        number = rational(side)
        return Rational(number.numerator, number.denominator)
    if side.has(sympy.Float, sympy.nan, sympy.zoo, sympy.oo, -sympy.oo):
        raise InputError("a side holds a float or an infinity: write numbers as Rational(1, 3)")
    return side


def _residual(difference: Expr) -> Expr:
    """The difference in lowest terms, if it is a rational function of its factorials and powers."""
    written = difference.xreplace({x: _by_factorials(x) for x in difference.atoms(binomial)})
    atoms = written.atoms(factorial) | {x for x in written.atoms(sympy.Pow) if not x.exp.is_Integer}
    families: dict[tuple[Expr | None, Expr], dict[Expr, int]] = {}
    for atom in atoms:
        base, size = (None, atom.args[0]) if isinstance(atom, factorial) else atom.args
        if _is_size(size) or (base is not None and base.is_positive):
            shift, rest = sympy.expand(size).as_coeff_Add()
            families.setdefault((base, rest + shift % 1), {})[atom] = int(shift // 1)
    replaced, meanings = {}, {}
    for (base, rest), shifts in families.items():
        least, symbol = min(shifts.values()), Dummy()
        if max(shifts.values()) - least > MAX_SHIFT:
            raise LimitError(f"two factorials or powers are more than {MAX_SHIFT} steps apart")
        meanings[symbol] = min(shifts, key=shifts.__getitem__)
        for atom, shift in shifts.items():
            steps = range(least + 1, shift + 1)
            replaced[atom] = symbol * prod(rest + k if base is None else base for k in steps)
    divisors = (power.base for power in written.atoms(sympy.Pow) if power.exp.is_negative)
    if any(sympy.cancel(divisor.xreplace(replaced)) == 0 for divisor in divisors):
        return difference  # it is defined nowhere
    written = written.xreplace(replaced)
    unknown_parts = written.atoms(sympy.Function, sympy.Sum, sympy.Product)
    if unknown_parts or not written.is_rational_function():
        return difference
    with suppress(ValueError):  # a polynomial is expanded far more quickly within its ring
        polynomials, *_ = sympy.ring(list(written.free_symbols), sympy.QQ)
        if polynomials.from_expr(written) == 0:
            return sympy.S.Zero
    return sympy.cancel(sympy.together(written)).xreplace(meanings)


def _by_factorials(term: Expr) -> Expr:
    whole, part = term.args
    if part.is_Integer and 0 <= part <= MAX_SHIFT:
        return prod(whole - k for k in range(part)) / factorial(part)
    rest = sympy.expand(whole - part)
    if _is_size(part) and _is_size(rest):
        return factorial(whole) / (factorial(part) * factorial(rest))
    return term


def _is_size(expression: Expr) -> bool:
    return bool(expression.is_integer and expression.is_nonnegative)


def _points(symbols: list[Symbol]) -> Iterator[dict[Symbol, Rational]]:
    """Values that meet each symbol's assumptions, the simplest first."""
    allowed = [[x for x in VALUES if sympy.check_assumptions(x, symbol)] for symbol in symbols]
    if not all(allowed):
        return
    for reach in range(len(VALUES)):
        ranks = product(*(range(min(reach + 1, len(values))) for values in allowed))
        layer = (chosen for chosen in ranks if max(chosen, default=0) == reach)
        for chosen in islice(layer, POINTS_PER_LAYER):
            yield {symbol: values[k] for symbol, values, k in zip(symbols, allowed, chosen)}
    # With many symbols those are mostly zero, so try some that are not.
    for turn in range(len(VALUES)):
        yield {x: v[(turn + k) % len(v) or -1] for k, (x, v) in enumerate(zip(symbols, allowed))}
