"""Credal sets: polytopes of mass functions."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from typing import cast

import polyhedra
from exact.core.assessments import LOWER, Assessment, AssessmentsLike, Bound
from exact.core.certificates import Certificate, Verdict
from exact.core.display import Block, Items, Paragraph, abridged
from exact.core.errors import InputError, LimitError
from exact.core.gambles import Event, MassFunction
from exact.core.inputs import EventLike, GambleLike
from exact.core.spaces import Space, SpaceLike, as_space
from exact.core.terms import P
from exact.models import REGULAR, Definition, Domain, Engine, Model, OutcomeMap
from exact.models.maps import MapLike, Variables
from exact.previsions.assessed import bounds_on, described
from exact.previsions.coherence import corrected, implied_prices
from exact.previsions.explicit import Explicit
from exact.previsions.facets import facets
from exact.previsions.hulls import Envelope, hull_polyhedron, mass_functions
from exact.previsions.images import ImageView, probed
from exact.previsions.inclusion import equality, inclusion
from exact.previsions.inference import Inference, Item
from exact.previsions.linear import Linear, linear
from exact.previsions.lists import Outline, Subject, certify_facets, certify_vertices
from exact.previsions.sequences import Vertices
from polyhedra.cones import Cone, primitive, unit
from polyhedra.inputs import width_for
from polyhedra.numbers import NumberLike, rational

FEW_OUTCOMES = 6
"""Up to this many in an image, probing with queries beats listing the vertices of a larger set."""

LISTING_MEMORY = 100_000_000
"""A larger image is probed too, if its source's vertices need more bytes than this."""


class CredalSet(Model):
    """A non-empty, closed and convex set of mass functions (Levi, The Enterprise of Knowledge).

    It is given by assessments or by `from_vertices`. Queries never enumerate anything. A
    conditional assessment only constrains the members that give its condition positive probability.

    >>> game = Space(["win", "draw", "loss"])
    >>> win, draw, loss = game.singletons()
    >>> credal = CredalSet(game, [P(win) <= "1/2", P(win) >= P(draw), P(draw) >= P(loss)])
    >>> sorted(map(repr, credal.vertices()))
    ['(1/2, 1/2, 0)', '(1/2, 1/4, 1/4)', '(1/3, 1/3, 1/3)']
    """

    has_credal_set = True
    assessments: Sequence[Assessment]
    items: Sequence[Bound]

    def __init__(self, space: SpaceLike, assessments: AssessmentsLike = ()) -> None:
        self.space = space = as_space(space)
        self.assessments = tuple(unconditional(Domain(space).assessments(assessments)))
        self.items = bounds_on(space, self.assessments)
        self.require_no_loss()

    @staticmethod
    def from_vertices(space: SpaceLike, masses: Iterable[GambleLike]) -> CredalSet:
        """The convex hull of some mass functions, which need not all be extreme.

        >>> game = Space(["win", "draw", "loss"])
        >>> CredalSet.from_vertices(game, [[1, 0, 0], [0, "1/2", "1/2"]]).lower([3, 0, -1])
        Fraction(-1, 2)
        """
        return Hull(space, masses)

    @staticmethod
    def of(space: Space, items: Iterable[Item]) -> CredalSet:
        """The mass functions under which these bounds and pairs have no expected loss."""
        return CredalSet(space, map(_as_assessment, items))

    @staticmethod
    def solved_by(engine: Linear, assessments: Sequence[Assessment]) -> CredalSet:
        """The set of consistent, unconditional assessments that already have an engine."""
        credal = CredalSet.__new__(CredalSet)
        credal.space, credal.assessments = engine.space, assessments
        vars(credal).update(items=engine.items, _assessed=engine)
        return credal

    def definition(self) -> Definition:
        return Definition("credal set", {"space": self.space, "assessments": self.assessments})

    @cached_property
    def engine(self) -> Engine:
        return self.explicit

    @property
    def explicit(self) -> Explicit:
        """An engine whose certificates speak of the set itself, and not of a source."""
        return self._assessed

    @property
    def inference(self) -> Inference:
        """The solver for the assessments, which also conditions on likelihoods."""
        return self._assessed.inference

    @cached_property
    def _assessed(self) -> Linear:
        return linear(self.space, self.items)

    def natural_extension(self) -> CredalSet:
        """The same set, with each bound at the price that it attains."""
        return CredalSet(self.space, corrected(implied_prices(self._assessed), self.assessments))

    def credal_set_given(self, event: Event) -> CredalSet:
        return self.condition(event)

    @cached_property
    def polyhedron(self) -> polyhedra.Polyhedron:
        """The set as a `polyhedra.Polyhedron`, with one coordinate for each outcome."""
        width = width_for(self.space.size)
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
        return facets(self.space, self.polyhedron, engine, memory)

    def certify_vertices(self, engine: str = "auto", memory: int | None = None) -> Certificate:
        """A certificate that `vertices` lists every extreme point, and nothing else.

        It raises `LimitError` if the checker would refuse the certificate for its size.

        >>> heads, tails = Space(["heads", "tails"]).singletons()
        >>> CredalSet(heads.space, [P(heads) >= "2/5"]).certify_vertices().claim["vertices"]
        [['2/5', '3/5'], ['1', '0']]
        """
        vertices = self.vertices(engine, memory)
        return certify_vertices(self._subject(), vertices)

    def certify_facets(self, engine: str = "auto", memory: int | None = None) -> Certificate:
        """A certificate that `facets` gives the same set, and that none of them can be left out."""
        listed = self.facets(engine, memory)
        return certify_facets(self._subject(), listed, self.polyhedron)

    def _subject(self) -> Subject:
        return Subject.of_bounds(self.explicit, self.space, self.items)

    def generators(self) -> Sequence[MassFunction]:
        """Mass functions whose hull is the set: those it was made from, or else its vertices."""
        return self.vertices()

    def minimiser(self, gamble: GambleLike, given: EventLike | None = None) -> MassFunction:
        """A member that attains the lower prevision, under the regular rule if conditional."""
        return self.engine.minimiser(self.domain.query(LOWER, gamble, given, REGULAR))

    def contains(self, masses: GambleLike) -> Verdict:
        """Whether a mass function is a member. If not, the witness is a gamble that separates it.

        >>> heads, tails = Space(["heads", "tails"]).singletons()
        >>> CredalSet(heads.space, [P(heads) >= "2/5"]).contains(["1/3", "2/3"])
        Not contained: the lower prevision of heads is 1/3, and in the set around it 2/5.
        """
        return CredalSet.from_vertices(self.space, [masses]).issubset(self)

    def issubset(self, other: Model) -> Verdict:
        """Whether every member is in the other set. If not, the witness is a separating gamble."""
        return inclusion(self, self._peer(other))

    def equals(self, other: Model) -> Verdict:
        """Whether the sets are the same. If not, the witness is a separating gamble."""
        return equality(self, self._peer(other))

    def conjunction(self, *others: Model) -> CredalSet:
        """The intersection, or `LossError` if that is empty."""
        sets = [self, *map(self._peer, others)]
        return CredalSet(self.space, [a for credal in sets for a in credal.assessments])

    def hull(self, *others: Model) -> CredalSet:
        """The convex hull of the union: what all the sets agree on."""
        sets = [self, *map(self._peer, others)]
        return CredalSet.from_vertices(self.space, [p for s in sets for p in s.generators()])

    def mixture(self, other: Model, weight: NumberLike = "1/2") -> CredalSet:
        """All the (1 - weight)·p + weight·q, for p in this set and q in the other."""
        weight = rational(weight)
        if not 0 <= weight <= 1:
            raise InputError("the weight of a mixture is between 0 and 1")
        ours = [p.as_gamble() * (1 - weight) for p in self.vertices()]
        theirs = [q.as_gamble() * weight for q in self._peer(other).vertices()]
        return CredalSet.from_vertices(self.space, [p + q for p in ours for q in theirs])

    def image(self, function: MapLike, space: SpaceLike | None = None) -> CredalSet:
        """The distributions of a function of the outcome, by default on the values it takes."""
        return cast(CredalSet, super().image(function, space))

    def marginal(self, variables: Variables) -> CredalSet:
        """The distributions of one variable, of a list of them, or of the first few."""
        return cast(CredalSet, super().marginal(variables))

    def under(self, function: OutcomeMap) -> CredalSet:
        return Image(self, function)

    def condition(self, event: EventLike, rule: str | None = None) -> CredalSet:
        """The credal set after observing an event, on the same space; `lower` explains the rules.

        >>> red, blue, white = Space(["red", "blue", "white"]).singletons()
        >>> CredalSet(red.space, [P(blue) == P(white)]).condition(~red, "regular").vertices()
        [(0, 1/2, 1/2)]
        """
        rule, given = self.domain.rule(rule), self.domain.condition(event)
        if given is None:
            return self
        if self.engine.obeys_bayes_rule(given, rule):
            return Image(self, OutcomeMap.identity(self.space), given)
        return CredalSet(self.space, [P(~given) <= 0])

    def describe(self) -> Iterable[Block]:
        return described(["Credal set on ", self.space.formula()], self.assessments)

    def identity(self) -> Hashable:
        """Equal sets can be given in many ways, so only `==` tells sets on one space apart."""
        return "credal set", self.space

    def _peer(self, other: Model) -> CredalSet:
        credal = credal_set_of(other)
        self.space.require_same(credal.space)
        return credal

    def __contains__(self, masses: GambleLike) -> bool:
        return bool(self.contains(masses))

    def __and__(self, other: Model) -> CredalSet:
        return self.conjunction(other)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, CredalSet):
            return NotImplemented
        return self is other or (
            self.space == other.space and bool(equality(self, other, certifies=False))
        )

    __hash__ = Model.__hash__


class Hull(CredalSet):
    """The convex hull of `points`. Its assessments are its facets, found only if they are read."""

    points: Sequence[MassFunction]

    def __init__(self, space: SpaceLike, masses: Iterable[GambleLike]) -> None:
        self.space = space = as_space(space)
        self.points = mass_functions(space, masses)

    def definition(self) -> Definition:
        return Definition("hull", {"space": self.space, "masses": self.points})

    @cached_property
    def explicit(self) -> Envelope:
        return Envelope(self.space, self.points)

    def _subject(self) -> Subject:
        return Subject.of_points(self.explicit)

    @cached_property
    def assessments(self) -> Sequence[Assessment]:  # type: ignore[override]
        return tuple(self.facets())

    @cached_property
    def items(self) -> Sequence[Bound]:  # type: ignore[override]
        return bounds_on(self.space, self.assessments)

    @cached_property
    def polyhedron(self) -> polyhedra.Polyhedron:
        return hull_polyhedron(self.space, self.points)

    def generators(self) -> Sequence[MassFunction]:
        return self.points

    def natural_extension(self) -> CredalSet:
        return self

    def describe(self) -> Iterable[Block]:
        yield Paragraph(["Credal set on ", self.space.formula(), ", the hull of"])
        yield Items(abridged(self.points, MassFunction.formula))


class Image(Hull):
    """The members of `source`, conditioned on `given` where they can be, and then mapped."""

    def __init__(self, source: CredalSet, function: OutcomeMap, given: Event | None = None) -> None:
        self.source = source
        self.function = function
        self.space = function.target
        self.given = source.space.everything() if given is None else given

    def definition(self) -> Definition:
        fields = {"source": self.source, "function": self.function, "given": self.given}
        return Definition("image", fields)

    @cached_property
    def engine(self) -> ImageView:
        return ImageView(self.source.engine, self.function, self.given, self._listed)

    @cached_property
    def points(self) -> Sequence[MassFunction]:  # type: ignore[override]
        reached = {self.function.positions[i] for i in self.given.entries()}
        is_small = len(reached) <= min(FEW_OUTCOMES, self.source.space.size // 2)
        if is_small and type(self.source) is not Hull:
            return probed(self.space, self.engine)
        if isinstance(self.source, Hull):
            points = self.source.points
        else:
            try:
                points = self.source.vertices(memory=LISTING_MEMORY)
            except LimitError:
                return probed(self.space, self.engine)
        return tuple(dict.fromkeys(self.engine.push(p) for p in points if p.dot(self.given)))

    def _subject(self) -> Subject:
        source, function, given = self.source, self.function, self.given
        while isinstance(source, Image):
            positions = [function.positions[k] for k in source.function.positions]
            given = source.given & source.function.pull(given)
            source, function = source.source, OutcomeMap(given.space, self.space, positions)
        outline = Outline.of(self.space, self.items, self.vertices())
        return Subject.of_image(source.explicit, function, given, outline)

    def describe(self) -> Iterable[Block]:
        condition = "" if self.given.is_certain() else [", given ", self.given.formula()]
        yield Paragraph(["Credal set on ", self.space.formula(), condition, ", derived from:"])
        yield from self.source.describe()

    def _listed(self) -> Engine:
        return self.explicit


def credal_set_of(model: object) -> CredalSet:
    """The credal set of a user's model."""
    if not isinstance(model, Model):
        raise InputError("expected a credal set, or a model that has one")
    return model.credal_set()


def usable_credal_set(engine: Linear, given: Event) -> CredalSet:
    """The credal set of the natural extension of an engine's items, given an event."""
    engine.require_no_loss()
    if given.is_certain():
        return CredalSet.of(engine.space, engine.items)
    usable = [engine.items[i] for i in engine.inference.condition(given).usable]
    return CredalSet.of(engine.space, usable).condition(given, REGULAR)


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
