"""The Hausdorff distance between sets of extended probabilities, in extended total variation.

The distance of two signed measures is the largest difference on a gamble g - b, where g has its
values in [0, 1] and b is a constant in [0, 1]. So the distance to a convex set is one linear
program, and is convex: over another convex set it is greatest at a vertex.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import product
from math import comb
from operator import sub
from typing import TYPE_CHECKING, cast

from exact.core.errors import LimitError
from exact.core.gambles import Gamble
from exact.extended.masses import SignedMasses
from exact.extended.priors import PriorList
from exact.models import Interval
from exact.previsions.credal_sets import CredalSet, Hull
from polyhedra.linear import LinearProgram, Optimal
from polyhedra.numbers import over_one_denominator
from polyhedra.progress import progress
from polyhedra.time_limits import check_time

if TYPE_CHECKING:
    from exact.extended.discovering import Discovering

FEW_VERTICES = 100_000
MAX_BRANCHES = 20_000
"""The most linear programs that look for the member of a convex set furthest from a list."""


def hausdorff_distance(first: Discovering, second: Discovering) -> Fraction:
    """The greatest distance from a member of either set to the other set."""
    if first.is_precise and second.is_precise:
        return _generators(first)[0].distance(_generators(second)[0])
    least, most = quick_bounds(first, second)
    return most if least == most else _directed(second, first, _directed(first, second, least))


def quick_bounds(first: Discovering, second: Discovering) -> Interval:
    """Bounds on the distance between two states of one discovery, from a few queries.

    No member is further from the other set than from its own update; and on any event the sets'
    lower values, and their upper values, differ by no more than the distance.
    """
    if first.priors is not second.priors:
        return Interval(Fraction(0), Fraction(2))
    changes = first.actual & second.latent, second.actual & first.latent
    least, most = Fraction(0), 2 * max(map(first.priors.upper, changes))
    for event in (first.space.everything(), *changes):
        if least < most:
            least = max(least, *map(abs, map(sub, first.interval(event), second.interval(event))))
    return Interval(least, most)


def has_few_vertices(credal: CredalSet) -> bool:
    """Whether the vertices are known, or surely few by McMullen's upper bound theorem."""
    if isinstance(credal, Hull):
        return True
    dimension, facets = credal.space.size - 1, credal.space.size + len(credal.items)
    return 2 * comb(facets - (dimension + 1) // 2, dimension // 2) <= FEW_VERTICES


def _directed(source: Discovering, target: Discovering, best: Fraction) -> Fraction:
    """The larger of `best` and the greatest distance from a member of the source to the target."""
    members = _generators(source)
    if isinstance(target.priors, PriorList):
        listed = _generators(target)
        nearest = (min(map(x.distance, listed)) for x in members)
        best = max(best, *progress(nearest, "members", len(members)))
        if isinstance(source.priors, PriorList) or len(listed) == 1:
            return best
        return _furthest_from_list(members, listed, best)
    program = _separating_program(target)
    if source.priors is target.priors:
        reach = [x.distance(x.absolute() * target.signs) for x in members]
    else:
        reach = [Fraction(2)] * len(members)
    for k in progress(sorted(range(len(members)), key=lambda k: -reach[k]), "members", len(reach)):
        if reach[k] <= best:
            break
        row = dict(enumerate(_excess(members[k])))
        best = max(best, -cast("Optimal", program.minimum(row)).value / members[k].denominator)
    return best


def _generators(model: Discovering) -> list[SignedMasses]:
    priors = model.priors.credal_set().generators()
    return list(dict.fromkeys(SignedMasses.of(model.signs * p.as_gamble()) for p in priors))


def _excess(masses: SignedMasses) -> list[int]:
    """The row of z less the value of g - b, in the variables (g, b, z)."""
    return [*(-x for x in masses.numerators), sum(masses.numerators), masses.denominator]


def _separating_program(target: Discovering) -> LinearProgram:
    """The (g, b, z) for which z is at least the target's upper value of g - b."""
    size, credal = target.space.size, target.priors.credal_set()
    if isinstance(credal, Hull):
        rows = list(map(_excess, _generators(target)))
    else:  # z covers g - b plus the gains from some stakes, at every outcome
        gains = [item.pair().gamble.numerators for item in credal.items]
        rows = [
            [*(-sign if j == i else 0 for j in range(size)), sign, 1, *(-gain[i] for gain in gains)]
            for i, sign in enumerate(target.signs.numerators)
        ]
    limits = dict.fromkeys(range(size + 1), 1)
    return LinearProgram(rows, [0] * len(rows), free=[size + 1], upper=limits)


def _furthest_from_list(
    vertices: Sequence[SignedMasses], listed: Sequence[SignedMasses], best: Fraction
) -> Fraction:
    """The distance to a list is not convex, so branch on the event that tells the furthest member
    from each listed one, and bound each branch by a linear program."""
    pending: list[list[list[Fraction]]] = [[]]
    branches = 0
    while pending:
        check_time()
        differences = pending.pop()
        bound, member = _maximin(vertices, differences)
        nearest = min(listed, key=member.distance)
        best = max(best, member.distance(nearest))
        for values in _differences(vertices, nearest) if bound > best else ():
            branches += 1
            if branches > MAX_BRANCHES:
                raise LimitError(
                    f"the distance from a convex set to a list needs more than {MAX_BRANCHES:,}"
                    " linear programs; that between two lists or two convex sets needs no search"
                )
            if max(values) > best:
                pending.append([*differences, values])
    return best


def _differences(vertices: Sequence[SignedMasses], other: SignedMasses) -> Iterator[list[Fraction]]:
    """At the vertices, the linear functions whose maximum is the distance to the other."""
    for sign in (1, -1):
        gaps = [sign * (vertex - other) for vertex in vertices]
        choices = [
            [0] if max(column) <= 0 else [1] if min(column) >= 0 else [0, 1]
            for column in zip(*(gap.numerators for gap in gaps))
        ]
        for indicator in product(*choices):
            event = Gamble(other.space, indicator)
            yield [gap.dot(event) for gap in gaps]


def _maximin(
    vertices: Sequence[SignedMasses], functions: Sequence[Sequence[Fraction]]
) -> tuple[Fraction, SignedMasses]:
    """The mixture of the vertices at which the least of the functions is greatest, up to 2."""
    count = len(vertices)
    rows = [over_one_denominator([*values, -1])[0] for values in functions]
    program = LinearProgram(
        [[1] * count + [0], *rows], [1] + [0] * len(rows), equalities=[0], upper={count: 2}
    )
    found = program.minimise({count: -1})
    if not isinstance(found, Optimal):  # some function is negative at every mixture
        return Fraction(0), vertices[0]
    terms = [vertices[k] * found.point[k] for k in found.point.entries if k < count]
    return -found.value, SignedMasses.of(sum(terms[1:], terms[0]))
