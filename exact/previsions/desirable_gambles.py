"""Sets of desirable gambles in the ε-set representation."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator
from functools import cached_property
from typing import Any, TypeAlias, cast

from exact.core.assessments import Assessment, Bound, Pair, query_data, tightest
from exact.core.certificates import Verdict
from exact.core.display import Block, Inline, plain
from exact.core.errors import InputError
from exact.core.gambles import Event, Gamble
from exact.core.inputs import EventLike, GambleLike, rows_in
from exact.core.spaces import Space, SpaceLike, as_space
from exact.models import Definition, Domain, Model
from exact.previsions.assessed import bounds_on, described
from exact.previsions.credal_sets import CredalSet, credal_set_of, usable_credal_set
from exact.previsions.desirability import (
    DesirableSet,
    RegularGambles,
    called_off,
    is_positive,
    membership_kind,
)
from exact.previsions.inference import Inference, Item
from exact.previsions.lexicographic import Lexicographic
from exact.previsions.linear import Linear, linear, shown_by
from exact.previsions.reduction import per_unit, reduce_against
from polyhedra.numbers import is_number

Accepted: TypeAlias = "GambleLike | Assessment | Bound | Pair | tuple[GambleLike, EventLike]"


class DesirableGambles(DesirableSet):
    """The gambles that follow from accepting some (Couso and Moral, Sets of Desirable Gambles and
    Credal Sets).

    An item is a gamble, an assessment, or a pair (X, B) that stands for every X + ε·1_B with ε > 0.

    >>> draw, win, loss = Space(["draw", "win", "loss"]).singletons()
    >>> bets = [draw - win - loss, 6 * win - 5 * loss, 6 * loss - 5 * win]
    >>> desirable = DesirableGambles(draw.space, bets)
    >>> desirable.lower(~draw), desirable.lower(win, given=~draw), 5 * win - 4 * loss in desirable
    (Fraction(0, 1), Fraction(5, 11), True)
    """

    def __init__(self, space: SpaceLike, items: Iterable[Accepted] = ()) -> None:
        space = as_space(space)
        self.space = space
        self.items = tuple(_items(space, items))

    @classmethod
    def strict(cls, model: Model) -> DesirableGambles:
        """The smallest set with a model's credal set, Couso and Moral's D′: its strictly
        desirable gambles. `RegularGambles` is their larger set D″."""
        credal = credal_set_of(model)
        return cls(credal.space, credal.assessments)

    @staticmethod
    def regular(model: Model) -> RegularGambles:
        """The larger set D″ with a model's credal set."""
        return RegularGambles(model)

    def definition(self) -> Definition:
        return Definition("desirable gambles", {"space": self.space, "items": self.items})

    @cached_property
    def engine(self) -> Linear:
        return linear(self.space, self.items)

    @property
    def inference(self) -> Inference:
        """The solver for the items, which also conditions on likelihoods."""
        return self.engine.inference

    def credal_set_given(self, event: Event) -> CredalSet:
        return usable_credal_set(self.engine, event)

    def describe(self) -> Iterable[Block]:
        return described(["Desirable gambles on ", self.space.formula()], self.items)

    def maximal_superset(self, excluding: GambleLike | None = None) -> Lexicographic:
        """A maximal set that holds all these gambles, and not the non-member `excluding`.

        >>> heads, tails = Space(["heads", "tails"]).singletons()
        >>> maximal = DesirableGambles(heads.space).maximal_superset(excluding=heads - tails)
        >>> heads - tails in maximal, tails - heads in maximal
        (False, True)
        """
        self.require_no_loss()
        gamble = None if excluding is None else self.domain.gamble(excluding)
        if gamble is None or gamble.is_zero():
            return Lexicographic(self.space, self.inference.reduction.layers)
        stakes, layers = reduce_against(self.inference.pairs, gamble)
        if stakes.entries:
            raise InputError(f"{plain(gamble.formula())} is desirable, so every superset holds it")
        return Lexicographic(self.space, layers)

    def contains_given(self, gamble: Gamble, given: Event | None) -> Verdict:
        self.require_no_loss()
        judged = called_off(gamble, given)
        evidence: dict[str, object] = {"consistency": self.inference.reduction.layers}
        witness: object = None
        why: Inline
        if judged.is_zero() or is_positive(judged):
            holds = not judged.is_zero()
            why = "it can gain and cannot lose" if holds else "it never pays anything"
        else:
            stakes, layers = reduce_against(self.inference.pairs, judged)
            holds = bool(stakes.entries)
            if holds:
                evidence["stakes"], witness = stakes, tuple(per_unit(stakes))
                why = ["it pays at least as much as staking ", self.engine.bets(per_unit(stakes))]
            else:
                evidence["layers"] = witness = layers
                why = ["one may also accept its opposite", shown_by(layers)]
        claim = query_data(gamble, given)
        certificate = self.engine.certificate(membership_kind(holds), evidence, **claim)
        reason = [gamble.formula(), f" is {membership_kind(holds)}: ", why, "."]
        return Verdict(holds, reason, certificate, witness)

    def identity(self) -> Hashable:
        bounds = tightest(item for item in self.items if isinstance(item, Bound))
        pairs = (item for item in self.items if isinstance(item, Pair))
        accepted = frozenset([*pairs, *(bound.pair() for bound in bounds.values())])
        return "desirable gambles", self.space, accepted


def _items(space: Space, items: Iterable[Any]) -> Iterator[Item]:
    domain = Domain(space)
    for item in rows_in(space, items, "gambles, pairs (gamble, event) and assessments"):
        if isinstance(item, str) and domain.reader.is_assessment(item):
            yield from bounds_on(space, domain.assessments(item))
        elif isinstance(item, Assessment | Bound):
            yield from bounds_on(space, [item.assessment() if isinstance(item, Bound) else item])
        elif isinstance(item, tuple | list) and len(item) == 2 and _is_gamble(item[0], space):
            yield Pair(domain.gamble(cast(GambleLike, item[0])), domain.event(item[1]))
        else:
            yield Pair(domain.gamble(item), space.event(()))


def _is_gamble(item: object, space: Space) -> bool:
    """Tells the pair (X, B) from the two values of a gamble."""
    if isinstance(item, str):
        return space.size != 2 or not is_number(item)
    return isinstance(item, Iterable) or callable(item)
