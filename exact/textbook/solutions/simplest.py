"""Of the proofs of one claim, the one with the fewest terms and the smallest integers."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import chain, combinations, islice
from math import lcm

from exact.core.assessments import Pair
from exact.previsions.inference import Inference
from exact.previsions.programs import Stakes
from exact.textbook.solutions.worksheet import Wager, Worksheet

MOST_SUBSETS, MOST_OUTCOMES, MOST_BETS = 300, 30, 30
"""Past these sizes nobody follows a proof by hand, and the certificate's own stakes are shown."""


def as_wager(stakes: Stakes, positions: Sequence[int] | None = None) -> Wager:
    positions = range(len(stakes)) if positions is None else positions
    return {positions[k]: stakes[k] for k in sorted(stakes.entries)}


def simplest(sheet: Worksheet, known: Stakes, prove: Callable[[Inference], Stakes | None]) -> Wager:
    """Try small subsets of the bets; `prove` gives stakes if a subset suffices for the claim."""
    best = as_wager(known)
    if sheet.space.size > MOST_OUTCOMES or len(sheet.pairs) > MOST_BETS:
        return best
    subsets = (combinations(range(len(sheet.pairs)), size) for size in range(len(best) + 1))
    for subset in islice(chain.from_iterable(subsets), MOST_SUBSETS):
        if len(subset) > len(best):
            break
        pairs: list[Pair] = [sheet.pairs[i] for i in subset]
        if (stakes := prove(Inference(sheet.space, pairs))) is not None:
            best = min(best, as_wager(stakes, subset), key=_effort)
    return best


def in_integers(wager: Wager) -> tuple[Wager, int]:
    """Whole stakes, and the factor that made them whole."""
    factor = lcm(*(stake.denominator for stake in wager.values()))
    return {i: int(stake * factor) for i, stake in wager.items()}, factor


def _effort(wager: Wager) -> tuple[int, Fraction | int]:
    whole, factor = in_integers(wager)
    return len(whole), factor + sum(whole.values())
