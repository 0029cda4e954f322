"""Credal sets: polytopes of mass functions."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any

import polyhedra
from exact.core.assessments import LOWER, Assessment, Bound, assessments_in
from exact.core.certificates import Verdict
from exact.core.errors import InputError
from exact.core.gambles import Event, MassFunction
from exact.core.spaces import Space, as_space
from exact.core.terms import P
from exact.previsions.assessed import AssessedModel, BoundedModel, bounds_on
from exact.previsions.facets import facets
from exact.previsions.inference import Item
from exact.previsions.models import NATURAL, REGULAR, no_regular_extension
from exact.previsions.sequences import Vertices
from polyhedra.cones import Cone, primitive, unit
from polyhedra.numbers import Number, rational


class CredalSet(BoundedModel):
    """A non-empty, closed and convex set of mass functions (Levi, The Enterprise of Knowledge).

    It is given by assessments or by `from_vertices`. Queries never enumerate anything. A
    conditional assessment only constrains the members that give its condition positive probability.

    >>> game = Space(["win", "draw", "loss"])
    >>> win, draw, loss = game.singletons()
    >>> credal = CredalSet(game, [P(win) <= "1/2", P(win) >= P(draw), P(draw) >= P(loss)])
    >>> sorted(map(repr, credal.vertices()))
    ['(1/2, 1/2, 0)', '(1/2, 1/4, 1/4)', '(1/3, 1/3, 1/3)']
    """

    title = "Credal set"
    assessments: Sequence[Assessment]

    def __init__(self, space: Space, assessments: Iterable[Assessment] = ()) -> None:
        self.space = space
        self.assessments = tuple(unconditional(assessments_in(assessments)))
        self.items = bounds_on(space, self.assessments)
        self.require_no_loss()

    @staticmethod
    def from_vertices(space: Space, masses: Iterable[Any]) -> CredalSet:
        """The convex hull of some mass functions, which need not all be extreme.

        >>> game = Space(["win", "draw", "loss"])
        >>> CredalSet.from_vertices(game, [[1, 0, 0], [0, "1/2", "1/2"]]).lower([3, 0, -1])
        Fraction(-1, 2)
        """
        from exact.previsions.hulls import Hull

        return Hull(space, masses)

    @staticmethod
    def of(space: Space, items: Iterable[Item]) -> CredalSet:
        """The mass functions under which these bounds and pairs have no expected loss."""
        return CredalSet(space, map(_as_assessment, items))

    @staticmethod
    def sharing(model: AssessedModel) -> CredalSet:
        """The credal set of a consistent unconditional model, on that model's own solver."""
        credal = CredalSet.__new__(CredalSet)
        shared = "space", "assessments", "items", "inference"
        vars(credal).update({name: getattr(model, name) for name in shared})
        return credal

    def natural_extension(self) -> CredalSet:
        """The same set, with each bound at the price that it attains."""
        return CredalSet(self.space, self._corrected(self.assessments))

    def credal_set(self) -> CredalSet:
        return self

    @cached_property
    def polyhedron(self) -> polyhedra.Polyhedron:
        """The set as a `polyhedra.Polyhedron`, with one coordinate for each outcome."""
        width = polyhedra.Polyhedron.width_for(self.space.size)
        rows = [*(unit(k, width) for k in range(1, width)), *map(_inequality, self.items)]
        total = (-1,) + (1,) * self.space.size
        return polyhedra.Polyhedron(Cone(rows, [total], width), is_generated=False)

    def vertices(self, engine: str = "auto", memory: int | None = None) -> Sequence[MassFunction]:
        """The extreme points, in a stable order. The options are those of `Polyhedron.vertices`."""
        return Vertices(self.space, self.polyhedron.vertices(engine=engine, memory=memory))

    def facets(self, engine: str = "auto", memory: int | None = None) -> Sequence[Assessment]:
        """A minimal list of assessments that gives the same set.

        >>> CredalSet.from_vertices(Space(["a", "b", "c"]), [[1, 0, 0], ["1/2", "1/2", 0]]).facets()
        [P(c) == 0, P(a) >= P(b)]
        """
        return facets(self.space, self.polyhedron, engine=engine, memory=memory)

    def generators(self) -> Sequence[MassFunction]:
        """Mass functions whose hull is the set: those it was made from, or else its vertices."""
        return self.vertices()

    def minimiser(self, gamble: Any, given: Any = None) -> MassFunction:
        """A member that attains the lower prevision, under the regular rule if conditional."""
        return self._extend(self._query(LOWER, gamble, given, REGULAR)).mass

    def contains(self, masses: Any) -> Verdict:
        """Whether a mass function is a member. If not, the witness is a gamble that separates it.

        >>> heads, tails = Space(["heads", "tails"]).singletons()
        >>> CredalSet(heads.space, [P(heads) >= "2/5"]).contains(["1/3", "2/3"])
        Not contained: the lower prevision of heads is 1/3, and in the set around it 2/5.
        """
        return CredalSet.from_vertices(self.space, [masses]).issubset(self)

    def issubset(self, other: CredalSet) -> Verdict:
        """Whether every member is in the other set. If not, the witness is a separating gamble."""
        from exact.previsions.inclusion import inclusion

        return inclusion(self, self._peer(other))

    def equals(self, other: CredalSet) -> Verdict:
        """Whether the sets are the same. If not, the witness is a separating gamble."""
        from exact.previsions.inclusion import equality

        return equality(self, self._peer(other))

    def conjunction(self, *others: CredalSet) -> CredalSet:
        """The intersection, or `LossError` if that is empty."""
        sets = [self, *map(self._peer, others)]
        return CredalSet(self.space, [a for credal in sets for a in credal.assessments])

    def hull(self, *others: CredalSet) -> CredalSet:
        """The convex hull of the union: what all the sets agree on."""
        sets = [self, *map(self._peer, others)]
        return CredalSet.from_vertices(self.space, [p for s in sets for p in s.generators()])

    def mixture(self, other: CredalSet, weight: Number = "1/2") -> CredalSet:
        """All the (1 - weight)·p + weight·q, for p in this set and q in the other."""
        if not 0 <= (weight := rational(weight)) <= 1:
            raise InputError("the weight of a mixture is between 0 and 1")
        ours = [p.as_gamble() * (1 - weight) for p in self.vertices()]
        theirs = [q.as_gamble() * weight for q in self._peer(other).vertices()]
        return CredalSet.from_vertices(self.space, [p + q for p in ours for q in theirs])

    def image(self, function: Any, space: Any = None) -> CredalSet:
        """The distributions of a function of the outcome, by default on the values it takes.

        >>> die = Space([1, 2, 3, 4])
        >>> parity = CredalSet(die, [P(die.event([2])) >= "1/3"]).image(lambda x: x % 2)
        >>> parity.upper(parity.space.event([1]))
        Fraction(2, 3)
        """
        from exact.previsions.images import Image, values_of

        values = values_of(function, self.space)
        try:
            target = as_space(list(dict.fromkeys(values)) if space is None else space)
        except TypeError:
            raise InputError("the map gives outcomes: names, numbers or tuples of those") from None
        return Image(self, target, [target.index(value) for value in values])

    def marginal(self, variables: str | Iterable[str]) -> CredalSet:
        """The distributions of one variable of a product space, or of a list of them."""
        from exact.core.products import ProductSpace, names_in
        from exact.previsions.images import Image

        if not isinstance(self.space, ProductSpace):
            raise InputError("a marginal needs a product space; on this one, use image")
        variables = variables if isinstance(variables, str) else names_in(variables)
        return Image(self, self.space.subspace(variables), self.space.projection(variables))

    def condition(self, event: Any, rule: str = NATURAL) -> CredalSet:
        """The credal set after observing an event, on the same space; `lower` explains the rules.

        >>> red, blue, white = Space(["red", "blue", "white"]).singletons()
        >>> CredalSet(red.space, [P(blue) == P(white)]).condition(~red, "regular").vertices()
        [(0, 1/2, 1/2)]
        """
        from exact.previsions.images import Image

        given = self._query(LOWER, self.space.everything(), event, rule).given
        if given is None:
            return self
        if self.obeys_bayes_rule(given, rule):
            return Image(self, self.space, range(self.space.size), given)
        return CredalSet(self.space, [P(~given) <= 0])

    def obeys_bayes_rule(self, given: Event, rule: str) -> bool:
        """Whether conditioning applies Bayes' rule to the members; if not, it is vacuous."""
        if rule == NATURAL:
            return self.lower(given) > 0
        if self.upper(given) == 0:
            raise no_regular_extension(given)
        return True

    def _explicit(self) -> CredalSet:
        """The set in a form whose certificates speak of the set itself, and not of a source."""
        return self

    def _peer(self, other: Any) -> CredalSet:
        credal = credal_set_of(other)
        self.space.require_same(credal.space)
        return credal

    def _shown(self) -> Iterable[Any]:
        return self.assessments

    def __contains__(self, masses: Any) -> bool:
        return bool(self.contains(masses))

    def __and__(self, other: CredalSet) -> CredalSet:
        return self.conjunction(other)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, CredalSet):
            return NotImplemented
        return self is other or (self.space == other.space and bool(self.equals(other)))

    def __hash__(self) -> int:
        return hash(self.space)


def credal_set_of(model: Any) -> CredalSet:
    credal = model.credal_set() if hasattr(model, "credal_set") else None
    if not isinstance(credal, CredalSet):
        raise InputError("expected a credal set, or a model that has one")
    return credal


def unconditional(assessments: Iterable[Assessment]) -> Iterator[Assessment]:
    """What the assessments ask of a mass function: a called-off bet has no expected loss."""
    for item in assessments:
        yield from [item] if item.given is None else map(_as_assessment, item.bounds())


def _as_assessment(item: Item) -> Assessment:
    if isinstance(item, Bound) and item.given is None:
        return item.assessment()
    return Assessment(item.pair().gamble, None, Fraction(0), None)


def _inequality(bound: Bound) -> tuple[int, ...]:
    top, bottom = bound.price.as_integer_ratio()
    constant, factor = -bound.sign * top * bound.gamble.denominator, bound.sign * bottom
    return primitive([constant, *[factor * x for x in bound.gamble.numerators]])
