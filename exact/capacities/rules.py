"""Four rules of conditioning, side by side.

Dempster's rule divides upper probabilities by that of the condition (Dempster, Upper and lower
probabilities induced by a multivalued mapping). The geometric rule divides lower probabilities
(Suppes and Zanotti, On using random relations to generate upper and lower probabilities).
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction

from exact.core.assessments import LOWER, UPPER, expectation_formula
from exact.core.certificates import Certificate, conjunction
from exact.core.display import Block, Displayable, Paragraph, Table, plain
from exact.core.errors import InputError, unknown
from exact.core.gambles import Event, Gamble
from exact.core.immutable import Immutable
from exact.core.inputs import EventLike, GambleLike
from exact.core.set_functions import SetFunction, event_count, event_of, mask_of
from exact.core.subsets import subset_sums
from exact.models import NATURAL, RULES, Engine, Interval, Model, Query
from polyhedra.bitsets import members

DEMPSTER, GEOMETRIC = "dempster", "geometric"
RATIO_RULES = {DEMPSTER: UPPER, GEOMETRIC: LOWER}
"""The side that each of these rules divides."""
ALL_RULES = (*RULES, *RATIO_RULES)


def ordinary(model: object) -> Model:
    """A model, checked to be one of ordinary probabilities."""
    if not isinstance(model, Model):
        raise InputError("expected a model; `from_lower_probability` makes one from a set function")
    if model.domain.is_signed:
        raise InputError(
            "this needs ordinary probabilities: ask it of the extended model's `priors`, or use its"
            " own `geometric_rule` or conditional values"
        )
    return model


def by_ratio(engine: Engine, query: Query) -> Fraction:
    """The Choquet integral under a ratio rule, of an event, or of a gamble if 2-monotone."""
    given = query.gamble.space.condition(query.given)
    whole = engine.value(Query(RATIO_RULES[query.rule], given))
    if whole == 0:
        raise _undefined(query.rule, given)
    flip, floor, part = _dividend(query, given)
    value: Fraction = flip * (floor + engine.value(part) / whole)
    return value


def conditional_lower_probability(
    model: Model | SetFunction, given: EventLike, rule: str = NATURAL
) -> SetFunction:
    """The lower probability of every event given one, by any of the four rules.

    A bare set function can be conditioned by Dempster's and the geometric rule only.

    >>> from exact import BeliefFunction, Space
    >>> belief = BeliefFunction(Space(["a", "b", "c"]), {"a": "1/2", ("b", "c"): "1/2"})
    >>> [str(conditional_lower_probability(belief, ["a", "b"], r)("a")) for r in ALL_RULES]
    ['1/2', '1/2', '1/2', '1']
    """
    if rule not in ALL_RULES:
        raise unknown("rule", rule, ALL_RULES)
    if not isinstance(model, SetFunction) or rule in RULES:
        ordinary(model)
    space = model.space
    event = space.condition(given)
    count, inside = event_count(space), mask_of(event)
    if isinstance(model, Model) and rule in RULES:
        masks = subset_sums([1 << position for position in members(inside)])
        found = dict(zip(masks, model.lower_each((event_of(space, x) for x in masks), event, rule)))
        return SetFunction(space, [found[mask & inside] for mask in range(count)])
    lower = model if isinstance(model, SetFunction) else model.lower_probability()
    table = list((lower if rule == GEOMETRIC else lower.conjugate()).values())
    if min(table) < 0:
        raise InputError("these rules need a lower probability, whose values lie between 0 and 1")
    if table[inside] == 0:
        raise _undefined(rule, event)
    divided = SetFunction(space, [table[mask & inside] / table[inside] for mask in range(count)])
    return divided if rule == GEOMETRIC else divided.conjugate()


class Comparison(Immutable, Displayable, Mapping[str, Interval | None]):
    """The interval that each rule of conditioning gives, or None where it is undefined.

    >>> from exact import Space, Vacuous
    >>> compare_rules(Vacuous(Space(["a", "b", "c"])), {"a": 1}, ["a", "b"])["geometric"] is None
    True
    """

    def __init__(self, model: Model, gamble: Gamble, given: Event) -> None:
        self.model = model
        self.gamble = gamble
        self.given = given
        is_possible = model.upper(given) > 0
        defined = {NATURAL: True, GEOMETRIC: model.lower(given) > 0}
        self._intervals = {
            rule: self._interval(rule) if defined.get(rule, is_possible) else None
            for rule in ALL_RULES
        }

    @property
    def certificate(self) -> Certificate:
        """For the natural and regular intervals, and the bounds that the other rules divide."""
        queries = [Query(LOWER, self.given), Query(UPPER, self.given)]
        for rule in filter(self.get, ALL_RULES):
            for sign in (LOWER, UPPER):
                if rule in RULES:
                    queries.append(self.model.domain.query(sign, self.gamble, self.given, rule))
                else:
                    asked = Query(sign, self.gamble, self.given, rule)
                    queries.append(_dividend(asked, self.given)[2])
        return conjunction(map(self.model.engine.certify, queries))

    def describe(self) -> Iterable[Block]:
        yield Paragraph([expectation_formula(self.gamble, self.given), " by each rule:"])
        rows = [[rule, *(found or ["undefined"] * 2)] for rule, found in self.items()]
        yield Table(["rule", "lower", "upper"], rows)

    def _interval(self, rule: str) -> Interval:
        if rule in RULES:
            return self.model.interval(self.gamble, self.given, rule)
        queries = (Query(sign, self.gamble, self.given, rule) for sign in (LOWER, UPPER))
        return Interval(*(by_ratio(self.model.engine, query) for query in queries))

    def __getitem__(self, rule: str) -> Interval | None:
        return self._intervals[rule]

    def __iter__(self) -> Iterator[str]:
        return iter(self._intervals)

    def __len__(self) -> int:
        return len(self._intervals)


def compare_rules(model: Model, gamble: GambleLike, given: EventLike) -> Comparison:
    """What the four rules say of an event or, for a standard model, of any gamble.

    Prisoner a hears that b will be executed; x_y is that x is pardoned and the guard names y.

    >>> from exact import BeliefFunction, Space
    >>> cases = Space(["a_b", "a_c", "b_c", "c_b"])
    >>> prisoners = BeliefFunction(cases, {("a_b", "a_c"): "1/3", "b_c": "1/3", "c_b": "1/3"})
    >>> compare_rules(prisoners, cases.event(["a_b", "a_c"]), given=["a_b", "c_b"])
    P(a_b or a_c | a_b or c_b) by each rule:
    rule       lower  upper
    ---------  -------  -------
    natural    0      1/2
    regular    0      1/2
    dempster   1/2    1/2
    geometric  0      0
    """
    gamble = ordinary(model).domain.gamble(gamble)
    if gamble.is_indicator():
        gamble = model.space.event(gamble)
    elif DEMPSTER not in model.domain.rules:
        raise InputError(
            "Dempster's and the geometric rule extend from events to gambles only for a 2-monotone"
            " model: ask about an event, or use a standard model such as TwoMonotone"
        )
    return Comparison(model, gamble, model.space.condition(model.domain.condition(given)))


def _dividend(query: Query, given: Event) -> tuple[int, Fraction, Query]:
    """The answer is ±(floor + a bound on the excess over that floor / a bound on the condition)."""
    side = RATIO_RULES[query.rule]
    gamble = query.gamble if query.sign == side else -query.gamble
    floor = gamble.min(given)
    return query.sign * side, floor, Query(side, (gamble - floor) * given)


def _undefined(rule: str, given: Event) -> InputError:
    name, side = ("Dempster's", "upper") if rule == DEMPSTER else ("the geometric", "lower")
    return InputError(
        f"{name} rule is undefined, because the condition {plain(given.formula())} has"
        f" {side} probability zero"
    )
