"""Exchangeable models on counts, changes of basis, and brackets on the simplex."""

import math
import random
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import cache, partial
from itertools import product
from typing import Any

from benchmarks.families import price
from benchmarks.harness import Case, Timed, cpu_seconds, peak_memory
from benchmarks.peers import QSOPT, Program, credal_program, if_installed, qsopt_minimum
from exact import E, Exchangeable, Space
from exact.polynomials import Polynomial

VARIABLES = 4
Inputs = tuple[list[tuple[list[int], Fraction]], list[int]]


def cases(seed: int) -> Iterator[Case]:
    for parts, length, target in (2, 2000, 5), (3, 200, 15), (4, 40, 15), (2, 100, 2), (6, 12, 2):
        inputs = assessed(parts, seed)
        peer = partial(_by_qsopt, cache(partial(count_program, parts, length, inputs)))
        name = f"counts, {parts} categories, length {length}"
        yield Case(name, partial(lower, parts, length, inputs), if_installed(QSOPT, peer), target)
    for length in 250, 500, 1000:
        size = math.comb(length + 2, 2)
        ours = partial(lower, 3, length, assessed(3, seed))
        memory = peak_memory(__name__, f"lower(3, {length}, assessed(3, {seed}))")
        note = f"{size:,} count vectors, {memory}"
        yield Case(f"growth, 3 categories, length {length}", ours, note=note)
    yield from _changes_of_basis(seed)
    yield from _brackets(seed)


def assessed(parts: int, seed: int, count: int = 8) -> Inputs:
    """Gambles on the first variables, each priced just below its lowest expectation under eight
    random chances, and a query."""
    rng = random.Random(seed)
    sequences = list(product(range(parts), repeat=VARIABLES))
    chances = [[rng.randint(1, 99) for _ in range(parts)] for _ in range(8)]
    weights = [[math.prod(theta[x] for x in z) for z in sequences] for theta in chances]
    query, *gambles = ([rng.randint(-99, 99) for _ in sequences] for _ in range(count + 1))
    return [(gamble, price(gamble, weights)) for gamble in gambles], query


def model(parts: int, length: Any, inputs: Inputs) -> tuple[Exchangeable, Any]:
    categories = Space(range(parts))
    first = categories**VARIABLES
    bounds = [E(first.gamble(gamble)) >= bound for gamble, bound in inputs[0]]
    return Exchangeable(categories, length, bounds), first.gamble(inputs[1])


def lower(parts: int, length: Any, inputs: Inputs) -> Any:
    exchangeable, query = model(parts, length, inputs)
    return exchangeable.lower(query)


def count_program(parts: int, length: int, inputs: Inputs) -> tuple[Program, list[int], int]:
    """The finished program for a peer, by falling factorials and without our operators."""
    sequences = list(product(range(parts), repeat=VARIABLES))
    types = [tuple(z.count(x) for x in range(parts)) for z in sequences]
    kinds = sorted(set(types))
    urns = Space(range(parts)).counts(length)
    draws = [[math.prod(map(math.perm, urn, kind)) for kind in kinds] for urn in urns]

    def row(gamble: list[int]) -> list[int]:
        sums = [sum(x for x, own in zip(gamble, types) if own == kind) for kind in kinds]
        return [sum(x * y for x, y in zip(sums, ways)) for ways in draws]

    scale = math.perm(length, VARIABLES)
    rows = [(row(gamble), bound * scale) for gamble, bound in inputs[0]]
    return credal_program(urns.size, rows), row(inputs[1]), scale


def _by_qsopt(finished: Any) -> Timed:
    program, objective, scale = finished()
    run = qsopt_minimum(program, objective)
    return Timed(run.answer / scale, run.seconds)


def _changes_of_basis(seed: int, parts: int = 4) -> Iterator[Case]:
    rng, categories = random.Random(seed), Space(range(parts))
    low, high = ({m: rng.randint(-99, 99) for m in categories.counts(n)} for n in (6, 10))

    def bernstein(values: dict[Any, int]) -> Polynomial:
        degree = sum(next(iter(values)))
        return Polynomial(categories.counts(degree).gamble(list(values.values())))

    yield Case(
        "degree elevation, 4 categories, 6 to 10",
        lambda: bernstein(low).elevate(10).coefficients,
        {"SymPy": partial(_expanded, parts, lambda t: _bernstein_sum(low, t) * sum(t) ** 4)},
        50,
        _has_terms,
    )
    for values in low, high:
        degree = sum(next(iter(values)))
        peer = partial(
            _expanded, parts, lambda t, h=values: _bernstein_sum(h, [*t[:-1], 1 - sum(t[:-1])])
        )
        name = f"Bernstein to power form, 4 categories, degree {degree}"
        yield Case(name, lambda values=values: bernstein(values).powers(), {"SymPy": peer}, 50)
    for degree in 6, 10:
        powers = bernstein(low if degree == 6 else high).powers()
        yield Case(
            f"power to Bernstein form, 4 categories, degree {degree}",
            lambda powers=powers: Polynomial.from_powers(categories, powers).coefficients,
            {"SymPy": partial(_expanded, parts, partial(_homogeneous, powers, degree))},
            50,
            _has_terms,
        )


def _bernstein_sum(values: dict[Any, int], basis: Sequence[Any]) -> Any:
    return sum(x * _ways(m) * math.prod(map(pow, basis, m)) for m, x in values.items())


def _homogeneous(powers: dict[Any, Fraction], degree: int, theta: Sequence[Any]) -> Any:
    """The terms of each degree share one power of the sum of the chances."""
    layers = [0] * (degree + 1)
    for m, x in powers.items():
        layers[degree - sum(m)] += int(x) * math.prod(map(pow, theta, m))
    return sum(layer * sum(theta) ** k for k, layer in enumerate(layers))


def _expanded(parts: int, build: Callable[[Any], Any]) -> Timed:
    """SymPy's `expand` alone, from an empty cache, on an expression in the chances."""
    import sympy

    expression = build(theta := sympy.symbols(f"t:{parts}"))
    sympy.core.cache.clear_cache()
    start = cpu_seconds()
    result = sympy.expand(expression)
    seconds = cpu_seconds() - start
    return Timed({m: int(x) for m, x in sympy.Poly(result, *theta).terms()}, seconds)


def _has_terms(coefficients: Any, terms: dict[Any, int]) -> bool:
    return {m: x * _ways(m) for m, x in coefficients.nonzero_items()} == terms


def _brackets(seed: int) -> Iterator[Case]:
    rng, counts = random.Random(seed), Space(range(3)).counts(4)
    # Raised corners and edges put the minimum inside, where it is hardest to find.
    values = [rng.randint(-99, 99) + 200 * m.count(0) for m in counts]
    name = "3 categories, degree 4"
    yield Case(
        f"minimum to 1e-9, {name}", lambda: Polynomial(counts.gamble(values)).bracket_minimum()
    )
    yield Case(f"exact minimum, {name}", lambda: Polynomial(counts.gamble(values)).minimum())
    inputs = assessed(3, seed)

    def bracket() -> Any:
        exchangeable, query = model(3, math.inf, inputs)
        return exchangeable.bracket_lower(query, "1e-9")

    yield Case(f"infinite length to 1e-9, 8 assessments, {name}", bracket)


def _ways(counts: tuple[int, ...]) -> int:
    return math.factorial(sum(counts)) // math.prod(map(math.factorial, counts))
