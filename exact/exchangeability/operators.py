"""The linear operators of exchangeability, on rational and on symbolic gambles alike.

They are those of De Cooman, Quaeghebeur and Miranda, Representing and assessing exchangeable lower
previsions. Each only adds values and multiplies them by integers, and divides once at the end. A
`Gamble` gives a `Gamble`, and a `SymbolicGamble` gives a `SymbolicGamble`.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cache, lru_cache, partial
from math import comb, lcm, prod
from operator import add, getitem
from typing import TYPE_CHECKING, TypeVar, cast

from exact.core.cylinders import Cylinder, as_cylinder
from exact.core.display import plain
from exact.core.errors import InputError
from exact.core.gambles import Event, Gamble, MassFunction
from exact.core.inputs import natural_number
from exact.core.products import CountSpace, ProductSpace
from exact.core.spaces import Space
from exact.core.vectors import widths
from exact.exchangeability.symbolic import SymbolicGamble, Value, divided
from exact.polynomials.counts import (
    SPARSE,
    Counts,
    atom_size,
    atom_sizes,
    count_space,
    locator,
    positions,
    terms,
)
from polyhedra.errors import shorten
from polyhedra.numbers import NumberLike, spell
from polyhedra.progress import progress

if TYPE_CHECKING:
    from sympy import Expr

FEW_SEQUENCES = 5_000
"""Up to this many, the counts of every sequence are kept for later calls."""
LONG_BITS = 1_000
"""With numbers of this length, a lift is worth the import of GMP."""

G = TypeVar("G", bound=Gamble | SymbolicGamble)


def shape(space: Space) -> tuple[Space, int]:
    """The categories and the length of a space of sequences or of count vectors."""
    if isinstance(space, CountSpace):
        return space.categories, space.length
    if not isinstance(space, ProductSpace):
        return space, 1
    factors = list(space.variables.values())
    if not factors or any(factor != factors[0] for factor in factors):
        raise InputError(f"expected sequences, such as coin ** 2, but got {plain(space.formula())}")
    return factors[0], len(factors)


def count_vector(categories: Space, sequence: Iterable[Hashable]) -> Counts:
    """T(z): how often each category occurs in a sequence.

    >>> count_vector(Space(["a", "b", "c"]), ["c", "a", "c"])
    (1, 0, 2)
    """
    occurrences = Counter(map(categories.index, sequence))
    return tuple(occurrences[position] for position in range(categories.size))


def atom(categories: Space, counts: Sequence[int]) -> Event:
    """[m]: the event that a sequence has these counts.

    >>> atom(Space(["a", "b"]), (1, 1)).outcomes
    (('a', 'b'), ('b', 'a'))
    """
    space = categories.counts(sum(natural_number(count, "a count") for count in counts))
    sequences = on_sequences(space.event([tuple(counts)]))
    return sequences.space.event(sequences)


def permute(gamble: G, permutation: Sequence[int]) -> G:
    """πf, whose value at z is that of f at (z[π[0]], z[π[1]], …); positions count from 0.

    >>> permute((Space(["a", "b"]) ** 3).gamble({("a", "a", "b"): 5}), [2, 0, 1])
    5*"a,b,a"
    """
    categories, length = _sequence_shape(gamble)
    if sorted(permutation) != list(range(length)):
        raise InputError(f"a permutation lists each of the positions 0 to {length - 1} once")
    size, moved = categories.size, {}
    strides = [size ** (length - 1 - place) for place in reversed(permutation)]
    for position, value in gamble.entries().items():
        digits = _digits(position, size, length)
        moved[sum(digit * stride for digit, stride in zip(digits, strides))] = value
    return _like(gamble, gamble.space, moved)


def cylindrical_extension(gamble: G, length: int) -> G:
    """The same gamble on longer sequences, whose later variables it ignores.

    >>> cylindrical_extension(Space(["a", "b"]).gamble([3, 0]), 2)
    3*"a,a" + 3*"a,b"
    """
    categories, own = _sequence_shape(gamble)
    space = categories ** _at_least(own, length)
    repeats = space.size // gamble.space.size
    if isinstance(gamble, Gamble) and space.is_large and repeats > 1:
        cylinder = as_cylinder(categories**own, gamble)
        return cast(G, cylinder.of(space, cylinder.parts, gamble.name))
    if isinstance(gamble, Cylinder):
        return cast(G, gamble)
    if isinstance(gamble, Gamble):
        ends = tuple(end * repeats for end in gamble.ends)
        return cast(G, type(gamble)(space, gamble.levels, gamble.denominator, ends, gamble.name))
    space.require_listable()
    return cast(G, SymbolicGamble(space, (value for value in gamble for _ in range(repeats))))


def on_sequences(gamble: G) -> G:
    """h∘T: a gamble on count vectors as the gamble on sequences that is constant on atoms.

    >>> on_sequences(Space(["a", "b"]).counts(2).gamble([0, 7, 0]))
    7*"a,b" + 7*"b,a"
    """
    categories, length = _count_shape(gamble)
    space, values = categories**length, gamble.entries()
    space.require_listable()
    atoms = enumerate(_atom_positions(categories.size, length))
    return _like(gamble, space, {z: values[m] for z, m in atoms if m in values})


def hypergeometric_mean(gamble: G) -> G:
    """MuHy(f|·): the gamble on count vectors that averages f over each atom.

    >>> hypergeometric_mean((Space(["a", "b"]) ** 2).gamble({("a", "b"): 1}))
    1/2*"1,1"
    """
    categories, length = _sequence_shape(gamble)
    usual = _usual_value(gamble) if isinstance(gamble, Gamble) else 0
    if usual:
        return cast(G, hypergeometric_mean(gamble - usual) + usual)
    space, totals = categories.counts(length), dict[int, Value]()
    entries = gamble.entries()
    is_listed = gamble.space.size <= max(FEW_SEQUENCES, SPARSE * len(entries))
    atoms = _atom_positions(categories.size, length) if is_listed else ()
    for z, value in entries.items():
        m = atoms[z] if is_listed else space.index(_counts_at(z, categories.size, length))
        totals[m] = totals[m] + value if m in totals else value
    listed = atom_sizes(categories.size, length) if is_listed else ()
    sizes = {m: listed[m] if is_listed else atom_size(space.outcome(m)) for m in totals}
    common = lcm(*sizes.values())
    return _like(gamble, space, {m: x * (common // sizes[m]) for m, x in totals.items()}, common)


def lift(gamble: G, length: int) -> G:
    """A gamble on the counts of n draws as one on the counts μ of more: its mean when the n are
    drawn from an urn μ without replacement. On Bernstein coefficients this is degree elevation.

    >>> list(lift(Space(["a", "b"]).counts(1).gamble([3, 0]), 3))
    [Fraction(3, 1), Fraction(2, 1), Fraction(1, 1), Fraction(0, 1)]
    """
    categories, own = _count_shape(gamble)
    space = count_space(categories, _at_least(own, length))
    if own == length:
        return gamble
    all_ways = comb(length, own)
    if isinstance(gamble, Gamble) and all_ways.bit_length() > LONG_BITS:
        return cast(G, _long_lift(gamble, space, all_ways))
    return _like(gamble, space, _sample_totals(gamble, space, 1), all_ways)


def _long_lift(gamble: Gamble, space: CountSpace, all_ways: int) -> Gamble:
    """GMP multiplies long numbers, and cancels their common factor, far sooner than Python."""
    from gmpy2 import divexact, gcd, mpz

    totals, denominator = _sample_totals(gamble, space, mpz(1)), gamble.denominator * all_ways
    common = gcd(denominator, *totals.values())
    numerators = {place: int(divexact(total, common)) for place, total in totals.items()}
    return Gamble.sparse(space, numerators, int(denominator // common))


def _sample_totals(gamble: G, urns: CountSpace, one: int) -> dict[int, Value]:
    """For each urn, the sum of the numerators over all the ways to draw a sample from it."""
    left = urns.length - shape(gamble.space)[1]
    rests, samples = positions(urns.categories.size, left), terms(gamble)
    totals: dict[int, Value] = {}
    place_of = locator(urns, len(rests) * len(samples))
    column = cache(partial(_binomials, most=left, one=one))
    for counts, value in progress(samples, "count vectors"):
        columns = list(map(column, counts))
        for rest in rests:
            place = place_of(tuple(map(add, counts, rest)))
            term = value * prod(map(getitem, columns, rest))
            totals[place] = totals[place] + term if place in totals else term
    return totals


def _binomials(drawn: int, most: int, one: int) -> list[int]:
    """C(drawn + rest, drawn) for each rest up to `most`, in the kind of integer that `one` is."""
    column = [one]
    for rest in range(1, most + 1):
        column.append(column[-1] * (drawn + rest) // rest)
    return column


def ways(urn: Sequence[Value], counts: Counts, choose: Callable[..., Value] = comb) -> Value:
    """The number of samples with these counts that an urn holds."""
    return prod(map(choose, urn, counts))


def marginalise(masses: MassFunction, length: int) -> MassFunction:
    """The distribution of the counts of the first few draws: the transpose of `lift`.

    >>> marginalise(Space(["a", "b"]).counts(4).mass_function({(2, 2): 1}), 2)
    (1/6, 2/3, 1/6)
    """
    categories, own = _count_shape(masses)
    space, urns = categories.counts(length), terms(masses)
    _at_least(length, own)
    totals = tuple(sum(mass * ways(urn, counts) for urn, mass in urns) for counts in space)
    return MassFunction(space, totals, masses.denominator * comb(own, length))


def multinomial(
    gamble: Gamble | SymbolicGamble, chances: Iterable[NumberLike | Expr]
) -> Fraction | Expr:
    """Mn(f|θ): the expectation of a gamble on sequences under independent draws.

    >>> coin = Space(["a", "b"])
    >>> multinomial((coin**2).gamble({("a", "b"): 9}), coin.mass_function(["1/3", "2/3"]))
    Fraction(2, 1)
    """
    categories, length = _sequence_shape(gamble)
    theta = _chances(categories, chances)
    total = sum(
        value * prod(theta[digit] for digit in _digits(z, categories.size, length))
        for z, value in gamble.entries().items()
    )
    return divided(total, gamble.denominator)


def count_multinomial(
    gamble: Gamble | SymbolicGamble, chances: Iterable[NumberLike | Expr]
) -> Fraction | Expr:
    """CoMn(g|θ): the expectation of a gamble on count vectors under independent draws.

    >>> from sympy import symbols
    >>> count_multinomial(Space(["a", "b"]).counts(2).gamble([0, 1, 0]), symbols("p q"))
    2*p*q
    """
    theta = _chances(_count_shape(gamble)[0], chances)
    total = sum(value * (atom_size(m) * prod(map(pow, theta, m))) for m, value in terms(gamble))
    return divided(total, gamble.denominator)


def _like(gamble: G, space: Space, numerators: Mapping[int, Value], denominator: int = 1) -> G:
    """A gamble of the same kind; `numerators` are in the units of its own."""
    if isinstance(gamble, Gamble):
        return cast(G, Gamble.sparse(space, numerators, gamble.denominator * denominator))
    values = (divided(numerators[k], denominator) for k in range(space.size))
    return cast(G, SymbolicGamble(space, values))


def _usual_value(gamble: Gamble) -> Fraction:
    """The value in the longest run of a sparse gamble, which need not be listed."""
    if gamble.space.size <= FEW_SEQUENCES or len(gamble.levels) == gamble.space.size:
        return Fraction(0)
    totals: Counter[int] = Counter()
    for width, level in zip(widths(gamble.ends), gamble.levels):
        totals[level] += width
    return Fraction(max(totals, key=totals.__getitem__), gamble.denominator)


def _digits(position: int, size: int, length: int) -> Iterator[int]:
    """The categories of the sequence at a position, last variable first."""
    for _ in range(length):
        position, digit = divmod(position, size)
        yield digit


def _counts_at(position: int, size: int, length: int) -> Counts:
    counts = [0] * size
    for digit in _digits(position, size, length):
        counts[digit] += 1
    return tuple(counts)


def _atom_positions(size: int, length: int) -> Sequence[int]:
    """For each sequence in turn, the position of its count vector."""
    is_kept = size**length <= FEW_SEQUENCES
    return (_listed_atoms if is_kept else _listed_atoms.__wrapped__)(size, length)


@lru_cache(64)
def _listed_atoms(size: int, length: int) -> Sequence[int]:
    if length == 0:
        return [0]
    places = positions(size, length)
    following = [
        [places[(*m[:x], m[x] + 1, *m[x + 1 :])] for x in range(size)]
        for m in positions(size, length - 1)
    ]
    return [place for m in _atom_positions(size, length - 1) for place in following[m]]


def _sequence_shape(gamble: object) -> tuple[Space, int]:
    if not isinstance(gamble, Gamble | SymbolicGamble) or isinstance(gamble.space, CountSpace):
        raise InputError("expected a gamble on sequences, such as one on coin ** 2")
    return shape(gamble.space)


def _count_shape(gamble: object) -> tuple[Space, int]:
    space = getattr(gamble, "space", None)
    if not isinstance(space, CountSpace):
        raise InputError("expected values on count vectors, such as those of coin.counts(2)")
    return shape(space)


def _at_least(own: int, length: int) -> int:
    if natural_number(length, "the length") < own:
        raise InputError(
            f"{shorten(spell(own))} variables do not fit in the length {shorten(spell(length))}"
        )
    return length


def _chances(categories: Space, chances: Iterable[Value]) -> list[Value]:
    theta = list(chances)
    if len(theta) != categories.size:
        raise InputError(f"expected {categories.size} chances, but got {len(theta)}")
    return theta
