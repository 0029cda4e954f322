"""What the models that are given by a list of assessments have in common."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence

from exact.core.assessments import Assessment, Bound, Pair, tightest
from exact.core.display import Block, Inline, Items, Paragraph, abridged
from exact.core.gambles import Gamble
from exact.core.spaces import Space
from exact.core.vectors import MOST_RUNS


def bounds_on(space: Space, assessments: Sequence[Assessment]) -> tuple[Bound, ...]:
    """The sides of assessments, which must be about this space."""
    for assessment in assessments:
        if assessment.gamble.space is not space:
            space.require_same(assessment.gamble.space)
    return tuple([bound for assessment in assessments for bound in assessment.bounds()])


def prices(bounds: Iterable[Bound]) -> Hashable:
    """What some bounds say, whatever their order and spelling, without those that repeat it."""
    kept = tightest(bounds).items()
    return frozenset((subject, bound.sign * bound.price) for subject, bound in kept)


def described(heading: Inline, items: Sequence[Assessment | Bound | Pair]) -> Iterable[Block]:
    """A model's heading, and what it is made from."""
    yield Paragraph([heading, ", from" if items else ", vacuous"])
    if items:
        yield Items(abridged(items, lambda item: item.formula()))


def is_listed(gamble: Gamble | None) -> bool:
    """Whether a gamble comes as a long list of values, so that nothing is gained on it."""
    if gamble is None or gamble.is_cylinder or not gamble.space.is_listable():
        return False
    return gamble.is_unscaled or len(gamble.levels) > MOST_RUNS
