"""The reduction behind consistency, membership and conditioning.

It is the algorithm of Walley, Pelessoni and Vicig (Direct algorithms for checking consistency and
making inferences from conditional probability assessments) as Couso and Moral apply it to pairs
(Sets of Desirable Gambles and Credal Sets), with one repair: the margin needs a stake, τ <= λ.
Without that, any plain gamble would look inconsistent.
"""

from collections.abc import Sequence
from itertools import compress
from typing import NamedTuple

from exact.core.assessments import Pair
from exact.core.errors import ExactError
from exact.core.gambles import Event, Gamble, MassFunction
from exact.previsions.programs import Stakes, smallest_stakes
from polyhedra.linear import LinearProgram, Optimal, SparseVector
from polyhedra.progress import progress


class Reduction(NamedTuple):
    """Which pairs can take part in a combination that gains nothing on some outcomes.

    The `stakes` are positive on exactly those pairs, and are such a combination. Each of the
    `layers` is a mass function on the outcomes that rules out some of the other pairs.
    """

    stakes: Stakes
    layers: tuple[MassFunction, ...]


def reduce(pairs: Sequence[Pair], outcomes: Event) -> Reduction:
    """Find the pairs (X, B) that some Σ λ(X + εB) <= 0 on the outcomes uses.

    Each round writes a stake as λ = ρ + τ, where the part τ <= 1 earns the margin, and maximises
    Σ τ. Stakes scale freely, so every τ comes out 0 or 1, and the dual values are the layer.
    """
    inside = outcomes.numerators
    positions = list(outcomes.entries())
    losses = [_losses(pair, inside) for pair in pairs]
    usable = list(range(len(pairs)))
    layers: list[MassFunction] = []
    for _ in progress(range(len(pairs)), "layers"):
        count = len(usable)
        columns = [losses[i][part] for part in (0, 1) for i in usable]
        # Outcomes that no pair tells apart share a row, and the first of them stands for all.
        rows = dict(reversed(list(zip(zip(*columns), positions))))
        rows.pop((0,) * 2 * count, None)
        optimum = _most_margins(list(rows), count)
        stakes, whole = optimum.point.entries, optimum.point.denominator
        if optimum.value == -count:
            scaled = [
                (i, (stakes.get(k, 0) + whole) * pairs[i].gamble.denominator)
                for k, i in enumerate(usable)
            ]
            return Reduction(smallest_stakes(scaled, len(pairs)), tuple(layers))
        masses = optimum.multipliers.entries
        layer = {position: masses[r] for r, position in enumerate(rows.values()) if r in masses}
        layers.append(MassFunction.sparse(outcomes.space, layer, sum(layer.values())))
        usable = [i for k, i in enumerate(usable) if count + k in stakes]
        if not usable:
            break
    return Reduction(smallest_stakes((), len(pairs)), tuple(layers))


def opposite(gamble: Gamble) -> Pair:
    """The acceptance of minus a gamble, without a margin."""
    return Pair(-gamble, gamble.space.event(()))


def reduce_against(pairs: Sequence[Pair], gamble: Gamble) -> Reduction:
    """A non-zero gamble is a member exactly if accepting its opposite incurs partial loss."""
    return reduce([*pairs, opposite(gamble)], gamble.space.everything())


def per_unit(stakes: Stakes) -> Stakes:
    """The stakes of such a loss on the pairs themselves, for a unit stake on the opposite."""
    ours, last = dict(stakes.entries), len(stakes) - 1
    return SparseVector(ours, ours.pop(last), last)


def _losses(pair: Pair, inside: Sequence[int]) -> tuple[list[int], list[int]]:
    """What a unit stake loses on each outcome inside, without and with the margin, as integers."""
    plain = [-x for x in compress(pair.gamble.numerators, inside)]
    # Any positive multiple of the margin will do; this one is of the gamble's own size.
    factor = max(pair.gamble.denominator // pair.margin.denominator, 1)
    margin = compress(pair.margin.numerators, inside)
    return plain, [x - factor * b for x, b in zip(plain, margin)]


def _most_margins(rows: Sequence[Sequence[int]], count: int) -> Optimal:
    limits = dict.fromkeys(range(count, 2 * count), 1)
    program = LinearProgram(rows, [0] * len(rows), 2 * count, upper=limits)
    optimum = program.minimise([0] * count + [-1] * count)
    if not isinstance(optimum, Optimal):
        raise ExactError("the reduction has an optimum, yet none was found")
    return optimum
