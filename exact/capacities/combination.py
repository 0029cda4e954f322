"""Rules that combine the belief functions of independent sources.

Each takes one focal set from every source, and gives the product of their masses to some set.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial, reduce

from exact.capacities.forms.focal_sets import Focal, Weights
from exact.core import subsets
from exact.core.errors import InputError
from exact.core.set_functions import MAX_SET_FUNCTION_OUTCOMES
from polyhedra.bitsets import bitset, members
from polyhedra.progress import progress

EMPTY: Focal = frozenset()


def conjunctive(sources: Sequence[Weights], size: int) -> Weights:
    """To their intersection, even if that is empty."""
    return reduce(partial(_conjoin, size=size), sources)


def dempster(sources: Sequence[Weights], size: int) -> Weights:
    """To their intersection; what conflicts is dropped, and the rest rescaled."""
    weights = conjunctive(sources, size)
    if not any(focal and weight for focal, weight in weights.items()):
        raise InputError(
            "Dempster's rule is undefined, because the evidence is in total conflict:"
            " no focal sets have an outcome in common"
        )
    return weights


def yager(sources: Sequence[Weights], size: int) -> Weights:
    """To their intersection, or else to the whole space (Yager, On the Dempster-Shafer framework
    and new combination rules)."""
    weights = Counter(conjunctive(sources, size))
    weights[frozenset(range(size))] += weights.pop(EMPTY, 0)
    return weights


def dubois_prade(sources: Sequence[Weights], size: int) -> Weights:
    """To their intersection, or else to their union (Dubois and Prade, Representation and
    combination of uncertainty with belief functions and possibility measures)."""
    # The rule is not associative, so each choice keeps both sets until the last source.
    choices = {(frozenset(range(size)), EMPTY): 1}
    for source in sources:
        extended: Counter[tuple[Focal, Focal]] = Counter()
        for (common, union), weight in progress(choices.items(), "focal sets", len(choices)):
            for focal, factor in source.items():
                extended[common & focal, union | focal] += weight * factor
        choices = extended
    weights: Counter[Focal] = Counter()
    for (common, union), weight in choices.items():
        weights[common or union] += weight
    return weights


def disjunctive(sources: Sequence[Weights], size: int) -> Weights:
    """To their union, for when at least one source is reliable (Smets, Belief functions: the
    disjunctive rule of combination and the generalized Bayesian theorem)."""
    return reduce(partial(_disjoin, size=size), sources)


COMBINATIONS: dict[str, Callable[[Sequence[Weights], int], Weights]] = {
    "dempster": dempster,
    "yager": yager,
    "dubois-prade": dubois_prade,
    "disjunctive": disjunctive,
}


def table_of(weights: Weights, count: int) -> list[int]:
    """The weight of every event, by its bit mask."""
    table = [0] * count
    for focal, weight in weights.items():
        table[bitset(focal)] = weight
    return table


def _conjoin(first: Weights, second: Weights, size: int) -> Weights:
    if not _are_dense(first, second, size):
        return _pairwise(first, second, frozenset.intersection)
    # Commonalities multiply. Reversing a table complements its sets, and so turns sums over
    # subsets into sums over supersets.
    mine, theirs = (table_of(x, 1 << size)[::-1] for x in (first, second))
    return _weights_of(_of_unions(mine, theirs)[::-1])


def _disjoin(first: Weights, second: Weights, size: int) -> Weights:
    if not _are_dense(first, second, size):
        return _pairwise(first, second, frozenset.union)
    return _weights_of(_of_unions(table_of(first, 1 << size), table_of(second, 1 << size)))


def _are_dense(first: Weights, second: Weights, size: int) -> bool:
    """Whether tables of all events are less work than all pairs of focal sets."""
    return size <= MAX_SET_FUNCTION_OUTCOMES and len(first) * len(second) > 4 << size


def _of_unions(first: list[int], second: list[int]) -> list[int]:
    """The weights of the unions: their beliefs are the products of the two sources' beliefs."""
    return subsets.mobius([x * y for x, y in zip(subsets.zeta(first), subsets.zeta(second))])


def _weights_of(table: Sequence[int]) -> Weights:
    return {frozenset(members(mask)): x for mask, x in enumerate(table) if x}


def _pairwise(first: Weights, second: Weights, meet: Callable[[Focal, Focal], Focal]) -> Weights:
    weights: Counter[Focal] = Counter()
    for focal, weight in progress(first.items(), "focal sets", len(first)):
        for other, factor in second.items():
            weights[meet(focal, other)] += weight * factor
    return weights
