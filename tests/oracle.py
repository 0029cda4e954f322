"""A slow method that shares nothing with the engine: try every support of the stakes, and solve
each system of strict and weak inequalities by Fourier-Motzkin elimination.

A pair is two lists, (X, B). A row (coefficients, constant, strict) says that the coefficients
times the unknowns are at most the constant, or below it.
"""

from fractions import Fraction
from itertools import combinations


def eliminate(rows, count):
    for _ in range(count):
        kept = {(a[1:], c, strict) for a, c, strict in rows if a[0] == 0}
        for a, c, strict in (row for row in rows if row[0][0] > 0):
            for b, d, also in (row for row in rows if row[0][0] < 0):
                sums = [x / a[0] - y / b[0] for x, y in zip((*a[1:], c), (*b[1:], d))]
                size = max(map(abs, sums)) or 1
                kept.add((tuple(x / size for x in sums[:-1]), sums[-1] / size, strict or also))
        rows = kept
    return rows


def holds(rows):
    return all(c > 0 or (c == 0 and not strict) for a, c, strict in rows if not any(a))


def supports(pairs):
    return (chosen for k in range(len(pairs) + 1) for chosen in combinations(pairs, k))


def price_rows(chosen, gamble, given, bonus=True):
    """In the unknowns (stakes, α): positive stakes that pay at most (gamble - α)·given."""
    count = len(chosen)
    rows = [(tuple(Fraction(-(i == j)) for j in range(count + 1)), 0, True) for i in range(count)]
    for w, (value, weight) in enumerate(zip(gamble, given)):
        gains = tuple(Fraction(x) for x in (*(X[w] for X, _ in chosen), weight))
        rows.append((gains, Fraction(value * weight), bonus and any(B[w] for _, B in chosen)))
    return eliminate(rows, count)


def avoids_partial_loss(pairs):
    zero = [0] * len(pairs[0][0]) if pairs else []
    return not any(holds(price_rows(s, zero, zero)) for s in supports(pairs) if s)


def avoids_sure_loss(pairs):
    return avoids_partial_loss([(X, [1] * len(X)) for X, _ in pairs])


def lower(pairs, gamble, given, rule="natural"):
    """The supremum price, or None if there is no limit to it."""
    prices = []
    for chosen in supports(pairs):
        rows = price_rows(chosen, gamble, given, bonus=rule == "natural")
        if holds(rows):
            limits = [c / a[0] for a, c, _ in rows if a[0] > 0]
            if not limits:
                return None
            prices.append(min(limits))
    return max(prices)


def is_desirable(pairs, gamble):
    """By the definition: positive, or at least a combination of accepted gambles."""
    if min(gamble) >= 0:
        return any(gamble)
    for chosen in filter(None, supports(pairs)):
        rows = price_rows(chosen, gamble, [1] * len(gamble))
        if holds([((), c, strict) for _, c, strict in rows]):  # at α = 0
            return True
    return False


def pairs_of(model):
    pairs = (item.pair() for item in model.items)
    return [(list(pair.gamble), list(pair.margin)) for pair in pairs]
