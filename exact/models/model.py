"""The questions that every model answers, and the two derived models that every theory has."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from itertools import chain, islice, product
from typing import TYPE_CHECKING, TypeVar, cast

from exact.core.assessments import LOWER, UPPER
from exact.core.certificates import Certificate, Verdict
from exact.core.display import Block, Displayable, Paragraph
from exact.core.gambles import Event
from exact.core.immutable import Immutable
from exact.core.inputs import WIDTH, EventLike, GambleLike, bracket_width, rows_in
from exact.core.spaces import MAX_OUTCOMES, Space, SpaceLike
from exact.models.definitions import Definition
from exact.models.domains import Domain
from exact.models.engines import Engine, lacks
from exact.models.maps import MapLike, OutcomeMap, Variables
from exact.models.queries import REGULAR, RULES, Interval, Query, Real
from exact.models.views import GivenEvent, UnderMap
from polyhedra.numbers import NumberLike
from polyhedra.progress import progress

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from exact.core.set_functions import SetFunction
    from exact.models.variances import Squares
    from exact.previsions.credal_sets import CredalSet

T = TypeVar("T")

BATCHES = 64
"""An executor gets many queries in this many batches, each of which starts a solver afresh."""


class Model(Immutable, Displayable):
    """An uncertainty model on a finite space.

    A kind of model says what it is (`definition`), how it reads gambles (`domain`) and how it is
    solved (`engine`). The last two are made when first needed, and are never pickled.

    >>> from exact import CredalSet, Space
    >>> model = CredalSet.from_vertices(Space(["a", "b"]), [["1/4", "3/4"], ["1/2", "1/2"]])
    >>> isinstance(model, Model), model.upper([4, 0])
    (True, Fraction(2, 1))
    """

    space: Space
    has_credal_set = False
    """Whether `credal_set` answers: the members are a polytope of mass functions on the space."""

    def definition(self) -> Definition:
        """The kind of the model, and the arguments that make it."""
        raise NotImplementedError

    @cached_property
    def domain(self) -> Domain:
        """What reads the gambles, events and rules of a query."""
        return Domain(self.space)

    @cached_property
    def engine(self) -> Engine:
        """What answers the queries."""
        raise NotImplementedError

    def identity(self) -> Hashable:
        """What equal models have in common: by default, their definition."""
        kind, fields = self.definition()
        return kind, *fields.values()

    # Bounds

    def lower(
        self, gamble: GambleLike, given: EventLike | None = None, rule: str | None = None
    ) -> Real:
        """The lower prevision of a gamble, given any non-empty event.

        The rules differ only if that event has lower probability zero: `"natural"` extension
        draws just the conclusions that the model forces, and `"regular"` extension applies Bayes'
        rule to every mass function that allows it (Walley, Statistical Reasoning with Imprecise
        Probabilities). The default is natural extension, except for the imprecise Dirichlet model.

        >>> from exact import LowerPrevision, P, Space
        >>> red, blue, white = Space(["red", "blue", "white"]).singletons()
        >>> urn = LowerPrevision(red.space, [P(blue) == P(white)])
        >>> urn.lower(blue, given=~red), urn.lower(blue, given=~red, rule="regular")
        (Fraction(0, 1), Fraction(1, 2))
        """
        return self.engine.value(self.domain.query(LOWER, gamble, given, rule))

    def upper(
        self, gamble: GambleLike, given: EventLike | None = None, rule: str | None = None
    ) -> Real:
        """The upper prevision: minus the lower prevision of minus the gamble."""
        return self.engine.value(self.domain.query(UPPER, gamble, given, rule))

    def interval(
        self, gamble: GambleLike, given: EventLike | None = None, rule: str | None = None
    ) -> Interval:
        """The lower and the upper prevision."""
        query = self.domain.query(LOWER, gamble, given, rule)
        return Interval(self.engine.value(query), self.engine.value(query._replace(sign=UPPER)))

    def certify_lower(
        self, gamble: GambleLike, given: EventLike | None = None, rule: str | None = None
    ) -> Certificate:
        """The lower prevision as the `value` of a certificate."""
        return self.engine.certify(self.domain.query(LOWER, gamble, given, rule))

    def certify_upper(
        self, gamble: GambleLike, given: EventLike | None = None, rule: str | None = None
    ) -> Certificate:
        """The upper prevision as the `value` of a certificate."""
        return self.engine.certify(self.domain.query(UPPER, gamble, given, rule))

    def lower_each(
        self,
        gambles: Iterable[GambleLike],
        given: EventLike | None = None,
        rule: str | None = None,
        executor: Executor | None = None,
    ) -> list[Real]:
        """The lower previsions of many gambles, which share their work, on any executor."""
        return self._each(LOWER, gambles, given, rule, executor)

    def upper_each(
        self,
        gambles: Iterable[GambleLike],
        given: EventLike | None = None,
        rule: str | None = None,
        executor: Executor | None = None,
    ) -> list[Real]:
        """The upper previsions of many gambles."""
        return self._each(UPPER, gambles, given, rule, executor)

    def bracket_lower(
        self,
        gamble: GambleLike,
        width: NumberLike = WIDTH,
        given: EventLike | None = None,
        rule: str | None = None,
    ) -> Interval:
        """Two Fractions around the lower prevision, at most `width` apart. They differ only where
        the exact value is dear or irrational, as it can be for an infinite sequence."""
        query = self.domain.query(LOWER, gamble, given, rule)
        return self.engine.bracket(query, bracket_width(width))

    def bracket_upper(
        self,
        gamble: GambleLike,
        width: NumberLike = WIDTH,
        given: EventLike | None = None,
        rule: str | None = None,
    ) -> Interval:
        """Two Fractions around the upper prevision, at most `width` apart.

        >>> import math
        >>> from exact import Exchangeable, P
        >>> coin = Space(["H", "T"])
        >>> model = Exchangeable(coin, math.inf, [P((coin**2).event([("H", "H")])) <= "1/2"])
        >>> low, high = model.bracket_upper(coin.event(["H"]), width="1e-9")
        >>> 2 * low**2 <= 1 <= 2 * high**2, (high - low) * 10**9 <= 1
        (True, True)
        """
        query = self.domain.query(UPPER, gamble, given, rule)
        return self.engine.bracket(query, bracket_width(width))

    def certify_bracket_lower(
        self,
        gamble: GambleLike,
        width: NumberLike = WIDTH,
        given: EventLike | None = None,
        rule: str | None = None,
    ) -> Certificate:
        """A certificate that places the lower prevision within `width`."""
        query = self.domain.query(LOWER, gamble, given, rule)
        return self.engine.certify_bracket(query, bracket_width(width))

    def certify_bracket_upper(
        self,
        gamble: GambleLike,
        width: NumberLike = WIDTH,
        given: EventLike | None = None,
        rule: str | None = None,
    ) -> Certificate:
        """A certificate that places the upper prevision within `width`."""
        query = self.domain.query(UPPER, gamble, given, rule)
        return self.engine.certify_bracket(query, bracket_width(width))

    def lower_variance(
        self, gamble: GambleLike, given: EventLike | None = None, rule: str | None = None
    ) -> Fraction:
        """The least variance of a gamble over the members, given an event as in `lower`.

        >>> from exact import LowerPrevision, P, Space
        >>> heads, tails = Space(["heads", "tails"]).singletons()
        >>> coin = LowerPrevision(heads.space, [P(heads).between("1/4", "2/3")])
        >>> coin.lower_variance(heads), coin.upper_variance(heads)
        (Fraction(3, 16), Fraction(1, 4))
        """
        return self._squares(LOWER, gamble, given, rule).variance().value

    def upper_variance(
        self, gamble: GambleLike, given: EventLike | None = None, rule: str | None = None
    ) -> Fraction:
        """The greatest variance of a gamble over the members and their mixtures."""
        return self._squares(UPPER, gamble, given, rule).variance().value

    def certify_lower_variance(
        self, gamble: GambleLike, given: EventLike | None = None, rule: str | None = None
    ) -> Certificate:
        """The lower variance as the `value` of a certificate."""
        return self._squares(LOWER, gamble, given, rule).certify_variance()

    def certify_upper_variance(
        self, gamble: GambleLike, given: EventLike | None = None, rule: str | None = None
    ) -> Certificate:
        """The upper variance as the `value` of a certificate."""
        return self._squares(UPPER, gamble, given, rule).certify_variance()

    def lower_probability(self) -> SetFunction:
        """The lower probability of every event; its `conjugate()` is the upper probability.

        >>> from exact import LowerPrevision, P, Space
        >>> a, b = Space(["a", "b"]).singletons()
        >>> LowerPrevision(a.space, [P(a) >= "1/4"]).lower_probability().mobius()[a.union(b)]
        Fraction(3, 4)
        """
        from exact.core.set_functions import SetFunction, event_count

        count = event_count(self.space)
        indicators = (bits[::-1] for bits in product((0, 1), repeat=self.space.size))
        values = self.engine.lowest(self.space, indicators)
        return SetFunction(self.space, list(progress(values, "events", count)))

    # Verdicts

    def avoids_sure_loss(self) -> Verdict:
        """Whether some member meets every assessment (Walley, Statistical Reasoning with
        Imprecise Probabilities). The witness is one, or else the stakes that lose for sure.

        >>> from exact import LowerPrevision, P, Space
        >>> a, b, c = Space(["a", "b", "c"]).singletons()
        >>> LowerPrevision(a.space, [P(a) >= "3/5", P(b) >= "3/5"]).avoids_sure_loss()
        The model incurs sure loss: staking 1 on P(a) >= 3/5; 1 on P(b) >= 3/5 loses at least 1/5
        whatever happens.
        """
        return self.engine.avoids_sure_loss()

    def avoids_partial_loss(self) -> Verdict:
        """Whether no combination of accepted bets is nowhere positive (Couso and Moral, Sets of
        Desirable Gambles and Credal Sets). The witness is the layers, or else the stakes.

        >>> from exact import LowerPrevision, P, Space
        >>> a, b, c = Space(["a", "b", "c"]).singletons()
        >>> model = LowerPrevision(a.space, [P(a, ~c) >= "3/5", P(b, ~c) >= "3/5"])
        >>> bool(model.avoids_sure_loss()), bool(model.avoids_partial_loss())
        (True, False)
        """
        return self.engine.avoids_partial_loss()

    def is_coherent(self) -> Verdict:
        """Whether the model avoids loss and every bound equals its natural extension (Walley,
        Statistical Reasoning with Imprecise Probabilities). Of several bounds on one gamble and
        condition the tightest counts. The witness lists a `Correction` for each that is loose.

        >>> from exact import LowerPrevision, P, Space
        >>> a, b = Space(["a", "b"]).singletons()
        >>> LowerPrevision(a.space, [P(a) >= "2/5", P(b) <= "9/10"]).is_coherent()
        The model is not coherent: P(b) <= 9/10 tightens to 3/5.
        """
        return self.engine.is_coherent()

    def dilates(
        self, gamble: GambleLike, partition: Iterable[EventLike], rule: str | None = None
    ) -> Verdict:
        """Whether every event of the partition widens the gamble's interval at both ends.

        This is strict dilation (Seidenfeld and Wasserman, Dilation for sets of probabilities). The
        witness maps None, for no condition, and each event to its interval.

        >>> from exact import LowerPrevision, P, Space
        >>> coins = Space(["H", "T"]) ** 2
        >>> first, second = coins.where(X1="H"), coins.where(X2="H")
        >>> fair = LowerPrevision(coins, [P(first) == "1/2", P(second) == "1/2"])
        >>> fair.dilates(second, [first, ~first]).witness[first]
        [0, 1]
        """
        from exact.models.dilation import dilation

        return dilation(self, self.domain.gamble(gamble), partition, rule)

    def require_no_loss(self) -> None:
        """Raise `LossError`, with its certificate, if the model incurs sure or partial loss."""
        self.engine.require_no_loss()

    def statement(self) -> dict[str, object]:
        """The keys by which a certificate's claim states this model."""
        return self.engine.statement()

    # Other models

    def credal_set(self) -> CredalSet:
        """The mass functions under which no accepted bet has an expected loss."""
        return self.credal_set_given(self.space.everything())

    def credal_set_given(self, event: Event) -> CredalSet:
        """The credal set of the natural extension given a non-empty event."""
        raise lacks("credal set of mass functions on its space")

    def condition(self, event: EventLike, rule: str | None = None) -> Model:
        """The model given an event, on the same space; `lower` explains the rules.

        Natural extension keeps the model and the event. Regular extension depends on the credal
        set alone, and gives a credal set if the model has one.

        >>> from exact import LowerPrevision, P, Space
        >>> a, b, c = Space(["a", "b", "c"]).singletons()
        >>> model = LowerPrevision(a.space, [P(a) == 1, P(b, given=~a) >= "1/3"])
        >>> model.condition(~a).upper(c)
        Fraction(2, 3)
        """
        rule, given = self.domain.rule(rule), self.domain.condition(event)
        self.require_no_loss()
        if rule == REGULAR and self.has_credal_set:
            return self.credal_set().condition(event if given is None else given, REGULAR)
        return self if given is None else self.conditioned(given, rule)

    def conditioned(self, event: Event, rule: str) -> Model:
        """What `condition` returns, once it has checked the event and the rule."""
        if rule not in RULES:
            raise lacks(f"model after conditioning by the rule {rule!r}")
        if rule == REGULAR or self.domain.is_signed:
            self.upper(self.space.everything(), event, rule)  # refuses an impossible condition
        return Conditioned(self, event, rule)

    def observe(self, *observations: EventLike, rule: str | None = None) -> Model:
        """The model of what is still uncertain, after these observations are made in turn.

        About one outcome, an observation is an event, and this is to condition on each. In a
        sequence it is the value of the next variable, and in a discovery an outcome that is seen.

        >>> from exact import LowerPrevision, P, Space
        >>> a, b, c = Space(["a", "b", "c"]).singletons()
        >>> LowerPrevision(a.space, [P(a) >= "1/2", P(b) >= "1/4"]).observe(~c).lower(a)
        Fraction(1, 2)
        """
        if not self.domain.is_one_outcome:
            raise lacks("observations: observe first, and derive this model afterwards")
        model = self
        for observation in observations:
            model = model.condition(observation, rule)
        return model

    def image(self, function: MapLike, space: SpaceLike | None = None) -> Model:
        """The model of a function of the outcome, by default on the values that it takes.

        >>> from exact import CredalSet, P
        >>> die = Space([1, 2, 3, 4])
        >>> parity = CredalSet(die, [P(die.event([2])) >= "1/3"]).image(lambda x: x % 2)
        >>> parity.upper(parity.space.event([1]))
        Fraction(2, 3)
        """
        read = self.domain.gamble(function) if isinstance(function, str) else function
        return self.under(OutcomeMap.of(read, self.space, space))

    def marginal(self, variables: Variables) -> Model:
        """The model of one variable, given by its name, of a list of them, or of the first few."""
        return self.under(OutcomeMap.onto(variables, self.space))

    def under(self, function: OutcomeMap) -> Model:
        """What `image` and `marginal` return, once they have read the map."""
        return Mapped(self, function)

    def _squares(
        self, sign: int, gamble: GambleLike, given: EventLike | None, rule: str | None
    ) -> Squares:
        from exact.models.variances import Squares

        return Squares(self.engine, self.domain.variance_query(sign, gamble, given, rule))

    def _each(
        self,
        sign: int,
        gambles: Iterable[GambleLike],
        given: EventLike | None,
        rule: str | None,
        executor: Executor | None,
    ) -> list[Real]:
        given, read = rereadable(given), self.domain.query
        queries = [
            read(sign, gamble, given, rule) for gamble in rows_in(self.space, gambles, "gambles")
        ]
        if executor is None:
            values = self.engine.values(queries)
        else:
            from exact.core.batches import in_order

            size = -(-len(queries) // BATCHES) or 1
            batches = (queries[start : start + size] for start in range(0, len(queries), size))
            values = chain.from_iterable(in_order(self._batch, batches, executor))
        return list(progress(values, "previsions", len(queries)))

    def _batch(self, queries: Sequence[Query]) -> list[Real]:
        return list(self.engine.values(queries))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Model):
            return NotImplemented
        return self is other or self.identity() == other.identity()

    def __hash__(self) -> int:
        return hash(self.identity())


class Conditioned(Model):
    """A model, and an event that is known to occur."""

    def __init__(self, model: Model, event: Event, rule: str) -> None:
        self.model = model
        self.event = event
        self.rule = rule
        self.space = model.space
        self.has_credal_set = model.has_credal_set

    def definition(self) -> Definition:
        fields = {"model": self.model, "event": self.event, "rule": self.rule}
        return Definition("conditioned", fields)

    @cached_property
    def domain(self) -> Domain:
        return replace(self.model.domain, rules=RULES, default_rule=self.rule)

    @cached_property
    def engine(self) -> Engine:
        return GivenEvent(self.model, self.event, self.rule)

    def credal_set_given(self, event: Event) -> CredalSet:
        if not self.has_credal_set:
            return super().credal_set_given(event)
        both = event & self.event
        if both.is_empty():
            return self.credal_set().condition(event)
        return self.model.credal_set_given(both)

    def describe(self) -> Iterable[Block]:
        rule = ", by regular extension" if self.rule == REGULAR else ""
        yield Paragraph(["Given ", self.event.formula(), rule, ":"])
        yield from self.model.describe()


class Mapped(Model):
    """The model of a function of another model's outcome."""

    def __init__(self, model: Model, function: OutcomeMap) -> None:
        self.model = model
        self.function = function
        self.space = function.target
        self.has_credal_set = model.has_credal_set

    def definition(self) -> Definition:
        return Definition("mapped", {"model": self.model, "function": self.function})

    @cached_property
    def domain(self) -> Domain:
        source = self.model.domain
        return Domain(self.space, RULES, source.default_rule, source.is_signed)

    @cached_property
    def engine(self) -> Engine:
        return UnderMap(self.model, self.function)

    def credal_set_given(self, event: Event) -> CredalSet:
        pulled = self.function.pull(event)
        if pulled.is_empty():
            return self.credal_set().condition(event)
        return self.model.credal_set_given(pulled).under(self.function)

    def describe(self) -> Iterable[Block]:
        yield Paragraph(["Model on ", self.space.formula(), ", derived from:"])
        yield from self.model.describe()


def rereadable(argument: T) -> T:
    """A generator's items as a list, for an argument that is read more than once."""
    if isinstance(argument, Iterator):
        return cast(T, list(islice(argument, MAX_OUTCOMES + 1)))
    return argument
