"""The identities behind De Cooman, Quaeghebeur and Miranda, Representing and assessing exchangeable
lower previsions. Each runs the operators that the models use, on indeterminates."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import permutations, product
from math import comb, factorial, prod
from typing import Any

from flint import fmpz

from exact.core.errors import InputError, LimitError
from exact.core.products import natural_number
from exact.core.spaces import Space
from exact.exchangeability import SymbolicGamble, operators
from exact.polynomials.counts import atom_size
from proofs.identities.results import Identity
from proofs.identities.sized import Chances, verify

MAX_PERMUTED_VALUES = 2_000_000


def representation(categories: int, length: int) -> Identity:
    """The mean of all the permuted gambles πf is MuHy(f)∘T, the heart of Theorem 2.

    >>> representation(2, 4).status
    'verified'
    """
    space = _categories(categories) ** length
    if length > 10 or space.size * factorial(length) > MAX_PERMUTED_VALUES:
        raise LimitError(f"the permuted gambles have more than {MAX_PERMUTED_VALUES:,} values")

    def sides(f: SymbolicGamble) -> tuple[Any, Any]:
        permuted = (operators.permute(f, order) for order in permutations(range(length)))
        mean = [sum(values) / factorial(length) for values in zip(*permuted)]
        return SymbolicGamble(space, mean), operators.on_sequences(operators.hypergeometric_mean(f))

    return verify(sides, f=space)


def multinomial_factorisation(categories: int, length: int) -> Identity:
    """Mn(f|θ) = CoMn(MuHy(f)|θ).

    >>> multinomial_factorisation(3, 4).status
    'verified'
    """

    def sides(f: SymbolicGamble, theta: SymbolicGamble) -> tuple[Any, Any]:
        on_counts = operators.hypergeometric_mean(f)
        return operators.multinomial(f, theta), operators.count_multinomial(on_counts, theta)

    space = _categories(categories)
    return verify(sides, f=space**length, theta=Chances(space))


def time_consistency(categories: int, length: int, longer: int) -> Identity:
    """A gamble h on the counts of the first draws is worth `lift(h)` on the counts of more: the
    mean of its cylindrical extension over each atom. This lists the longer sequences.

    >>> time_consistency(3, 2, 4).status
    'verified'
    """

    def sides(h: SymbolicGamble) -> tuple[Any, Any]:
        extended = operators.cylindrical_extension(operators.on_sequences(h), longer)
        return operators.hypergeometric_mean(extended), operators.lift(h, longer)

    return verify(sides, h=_categories(categories).counts(length))


def degree_elevation(categories: int, length: int, longer: int) -> Identity:
    """CoMn(lift(h)|θ) = CoMn(h|θ): the multinomial count distributions are time consistent, and
    raising the degree of a Bernstein form keeps the polynomial.

    >>> degree_elevation(4, 6, 10).status
    'verified'
    """

    def sides(h: SymbolicGamble, theta: SymbolicGamble) -> tuple[Any, Any]:
        raised = operators.count_multinomial(operators.lift(h, longer), theta)
        # The factor is 1, and makes the sides equal term by term.
        return raised, operators.count_multinomial(h, theta) * sum(theta) ** (longer - length)

    space = _categories(categories)
    return verify(sides, theta=Chances(space), h=space.counts(length))


def frequency_moments(categories: int, degree: int, draws: int) -> Identity:
    """For every form h of a degree, CoMn(h(·/n)|θ) is the closed form of `count_moment`.

    >>> frequency_moments(2, 3, 8).status
    'verified'
    """
    space = _categories(categories)
    monomials, counts = space.counts(degree), space.counts(draws)
    if not draws:
        raise InputError("frequencies need at least one draw")

    def sides(h: SymbolicGamble, theta: SymbolicGamble) -> tuple[Any, Any]:
        terms = list(zip(monomials, h))
        at_frequencies = [
            sum(c * Fraction(prod(map(pow, m, powers)), draws**degree) for powers, c in terms)
            for m in counts
        ]
        moments = sum(c * count_moment(powers, draws, theta.values) for powers, c in terms)
        mean = operators.count_multinomial(SymbolicGamble(counts, at_frequencies), theta)
        return mean, moments / draws**degree

    return verify(sides, h=monomials, theta=Chances(space))


def count_moment(powers: Sequence[int], draws: Any, chances: Sequence[Any]) -> Any:
    """The mean of Π T(x)^powers(x) in independent draws, whose number may be a symbol.

    >>> from sympy import symbols
    >>> n, p = symbols("n p")
    >>> count_moment([2], n, [p])
    n*p**2*(n - 1) + n*p
    """
    return sum(
        int(prod(map(fmpz.stirling_s2, powers, fewer)))
        * prod(draws - k for k in range(sum(fewer)))
        * prod(map(pow, chances, fewer))
        for fewer in _below(powers)
    )


def atom_sizes(categories: int, length: int) -> Identity:
    """Σ h(T(z)) over the sequences is Σ ν(m)·h(m) over the count vectors.

    >>> atom_sizes(3, 5).status
    'verified'
    """
    space = _categories(categories)
    (space**length).require_listable()

    def sides(h: SymbolicGamble) -> tuple[Any, Any]:
        listed = Counter(operators.count_vector(space, z) for z in space**length)
        return sum(h[m] * n for m, n in listed.items()), sum(h[m] * atom_size(m) for m in h.space)

    return verify(sides, h=space.counts(length))


def elevation_coefficient(categories: int) -> Identity:
    """For all lengths, the weight in `lift` is the paper's ν(μ − m)·ν(m)/ν(μ).

    >>> elevation_coefficient(2)
    Proved for all m0, m1, r0, r1 at which both sides are defined.
    """
    from sympy import binomial

    from proofs.identities.symbolic import verify_for_all

    sample, rest = _sizes("m", categories), _sizes("r", categories)
    urn = [m + r for m, r in zip(sample, rest)]
    weight = operators.ways(urn, sample, binomial) / binomial(sum(urn), sum(sample))
    return verify_for_all(weight, _nu(rest) * _nu(sample) / _nu(urn))


def atom_recurrence(categories: int) -> Identity:
    """For all lengths, ν counts sequences as they do themselves: by their last value. A category
    that does not occur drops out of ν, which leaves the same identity for fewer categories.

    >>> atom_recurrence(3).status
    'proved'
    """
    from proofs.identities.symbolic import verify_for_all

    counts = [m + 1 for m in _sizes("m", categories)]
    shorter = ([m - int(x == last) for x, m in enumerate(counts)] for last in range(categories))
    return verify_for_all(_nu(counts), sum(map(_nu, shorter)))


def moments_for_all_draws(categories: int, degree: int) -> Identity:
    """For every number of draws n, `count_moment` is right for all monomials up to a degree, and
    its leading term in n is the monomial at nθ. So the moments of the frequencies converge.

    The proof is by induction on n: it is right at 0, and one more draw adds 1 to one count.

    >>> moments_for_all_draws(2, 3).status
    'proved'
    """
    from sympy import Poly, Symbol, symbols, sympify

    from proofs.identities.symbolic import verify_for_all

    n, marker = Symbol("n", integer=True, nonnegative=True), Symbol("z")
    free = symbols(f"theta1:{_categories(categories).size}")
    theta = [1 - sum(free), *free]
    pairs: list[tuple[Any, Any]] = []
    for powers in _below([natural_number(degree, "the degree")] * categories):
        if sum(powers) <= degree:
            moment = sympify(count_moment(powers, n, theta))
            one_more = sum(
                chance
                * comb(powers[x], k)
                * count_moment((*powers[:x], k, *powers[x + 1 :]), n, theta)
                for x, chance in enumerate(theta)
                for k in range(powers[x] + 1)
            )
            leading = Poly(moment, n).LT()
            pairs += [
                (moment.subs(n, 0), int(not any(powers))),
                (moment.subs(n, n + 1), one_more),
                (
                    leading[0].as_expr() * leading[1],
                    prod((n * x) ** k for x, k in zip(theta, powers)),
                ),
            ]
    # The powers of a further indeterminate keep the equations apart.
    return verify_for_all(*(sum(x * marker**k for k, x in enumerate(side)) for side in zip(*pairs)))


def _categories(count: int) -> Space:
    if not 1 <= natural_number(count, "the number of categories") <= 26:
        raise InputError("the number of categories is between 1 and 26")
    return Space(list("abcdefghijklmnopqrstuvwxyz"[:count]))


def _below(powers: Sequence[int]) -> Iterator[tuple[int, ...]]:
    return product(*(range(power + 1) for power in powers))


def _sizes(letter: str, categories: int) -> Any:
    from sympy import symbols

    return symbols(f"{letter}:{_categories(categories).size}", integer=True, nonnegative=True)


def _nu(counts: Sequence[Any]) -> Any:
    import sympy

    return sympy.factorial(sum(counts)) / prod(map(sympy.factorial, counts))
