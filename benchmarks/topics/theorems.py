"""Identities beside SymPy's `expand`, and the whole catalogue of theorems."""

from collections.abc import Iterator
from functools import partial
from math import factorial, prod

import sympy

from benchmarks.harness import Case
from exact import Space
from proofs.catalogue import theorems
from proofs.identities import exchangeability as identities


def cases(seed: int) -> Iterator[Case]:
    for sizes, target in (((4, 6, 10), 50), ((3, 8, 14), 2), ((2, 3, 5), 2)):
        yield Case(
            "time consistency of CoMn, {} categories, length {} to {}".format(*sizes),
            partial(_holds, identities.degree_elevation, *sizes),
            {"SymPy expand": partial(_elevation, *sizes)},
            target,
        )
    for sizes in ((3, 5), (4, 5)):
        yield Case(
            "Mn = CoMn∘MuHy, {} categories, length {}".format(*sizes),
            partial(_holds, identities.multinomial_factorisation, *sizes),
            {"SymPy expand": partial(_factorisation, *sizes)},
            2,
        )
    yield Case(
        "time consistency over all 4¹⁰ sequences",
        partial(_holds, identities.time_consistency, 4, 6, 10),
    )
    yield Case("the whole catalogue", theorems, note="target: about 30 s")


def _holds(identity, *sizes: int) -> bool:
    return bool(identity(*sizes))


def _nu(counts) -> int:
    if min(counts) < 0:
        return 0
    return factorial(sum(counts)) // prod(map(factorial, counts))


def _count_multinomial(values, theta):
    return sympy.Add(*(sympy.Mul(x, _nu(m), *map(pow, theta, m)) for m, x in values.items()))


def _elevation(categories: int, length: int, longer: int) -> bool:
    """The paper's formula, with each sum built in one step, as SymPy is fastest."""
    sympy.core.cache.clear_cache()
    space, theta = Space(range(categories)), sympy.symbols(f"theta:{categories}")
    h = {m: sympy.Symbol(f"h{k}") for k, m in enumerate(space.counts(length))}
    lifted = {
        urn: sympy.Add(
            *(
                sympy.Rational(rest * _nu(m), _nu(urn)) * value
                for m, value in h.items()
                if (rest := _nu([x - y for x, y in zip(urn, m)]))
            )
        )
        for urn in space.counts(longer)
    }
    shorter = _count_multinomial(h, theta) * sum(theta) ** (longer - length)
    return sympy.expand(_count_multinomial(lifted, theta) - shorter) == 0


def _factorisation(categories: int, length: int) -> bool:
    sympy.core.cache.clear_cache()
    space, theta = Space(range(categories)), sympy.symbols(f"theta:{categories}")
    f = {z: sympy.Symbol(f"f{k}") for k, z in enumerate(space**length)}
    atoms = {m: [] for m in space.counts(length)}
    for z, value in f.items():
        atoms[tuple(map(z.count, space))].append(value)
    means = {m: sympy.Add(*values) / len(values) for m, values in atoms.items()}
    multinomial = sympy.Add(*(sympy.Mul(x, *(theta[k] for k in z)) for z, x in f.items()))
    return sympy.expand(multinomial - _count_multinomial(means, theta)) == 0
