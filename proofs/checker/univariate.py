"""The signs that polynomials in one unknown take together on an interval, by Sturm's theorem."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import pairwise

from .arithmetic import Number, bulk_of
from .limits import spend

Coefficients = Sequence[Number]
"""From the constant up. The last is not zero, so the zero polynomial has none."""


def sign_at(polynomial: Coefficients, x: Number) -> int:
    """-1, 0 or 1."""
    value: Number = 0
    spend(8 * len(polynomial), len(polynomial) * bulk_of([x]), bulk_of(polynomial))
    for coefficient in reversed(polynomial):
        value = value * x + coefficient
    return int(value > 0) - int(value < 0)


def sign_patterns(
    polynomials: Sequence[Coefficients], low: Number, high: Number
) -> Iterator[list[int]]:
    """Each list of signs that the polynomials, none of them zero, have strictly between the ends.

    The interval is halved until a part has no root of their product, or has one and none at its
    ends. Without a root, no sign changes. With one, the ends show the signs on its two sides, and
    at the root each polynomial is zero or else has the sign that it has throughout.
    """
    product: Coefficients = [1]
    for polynomial in polynomials:
        product = _times(product, polynomial)
    chain, parts = _sturm_chain(product), [(low, high)]
    while parts:
        low, high = parts.pop()
        roots, middle = _roots_between(chain, low, high), Fraction(low + high, 2)
        if roots == 1 and sign_at(product, low) != 0 and sign_at(product, high) != 0:
            yield from ([sign_at(p, end) for p in polynomials] for end in (low, high))
            yield [
                0 if _roots_between(_sturm_chain(p), low, high) else sign_at(p, low)
                for p in polynomials
            ]
        else:
            yield [sign_at(p, middle) for p in polynomials]
            if roots > 0:
                parts += [(low, middle), (middle, high)]


def _sturm_chain(polynomial: Coefficients) -> list[Coefficients]:
    """Divided by its last member, so that it counts each root once and may be used at a root."""
    chain = [polynomial, [k * x for k, x in enumerate(polynomial)][1:]]
    while chain[-1]:
        rest = _divided(chain[-2], chain[-1])[1]
        chain.append([-x / abs(rest[-1]) for x in rest])
    return [_divided(member, chain[-2])[0] for member in chain[:-1]]


def _roots_between(chain: Sequence[Coefficients], low: Number, high: Number) -> int:
    """The changes of sign that the chain loses count the roots above `low`, up to `high`."""

    def changes(x: Number) -> int:
        signs = filter(None, (sign_at(member, x) for member in chain))
        return sum(first != second for first, second in pairwise(signs))

    return changes(low) - changes(high) - int(sign_at(chain[0], high) == 0)


def _times(first: Coefficients, second: Coefficients) -> Coefficients:
    spend(8 * len(first) * len(second), bulk_of(first), bulk_of(second))
    product: list[Number] = [0] * (len(first) + len(second) - 1)
    for i, x in enumerate(first):
        for j, y in enumerate(second):
            product[i + j] += x * y
    return product


def _divided(top: Coefficients, bottom: Coefficients) -> tuple[Coefficients, list[Fraction]]:
    """The quotient and the remainder."""
    rest, quotient = list(map(Fraction, top)), list[Number]()
    while len(rest) >= len(bottom):
        spend(16 * len(bottom), bulk_of(rest), bulk_of(bottom))
        quotient.insert(0, rest.pop() / bottom[-1])
        for k, x in enumerate(bottom[:-1], start=len(rest) + 1 - len(bottom)):
            rest[k] -= quotient[0] * x
    while rest and rest[-1] == 0:
        rest.pop()
    return quotient, rest
