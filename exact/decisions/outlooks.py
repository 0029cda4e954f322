"""A model, a condition and some options: what the criteria ask their questions of."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import pairwise
from math import lcm
from operator import mul
from typing import Any, NamedTuple, TypeAlias

from exact.core.certificates import Certificate
from exact.core.errors import Undecided
from exact.core.gambles import Event, Gamble, MassFunction
from exact.core.immutable import Immutable
from exact.core.spaces import Space
from exact.previsions.assessed import AssessedModel
from exact.previsions.conditioning import Conditionable, Conditioned
from exact.previsions.desirability import RegularGambles
from exact.previsions.hulls import Hull
from exact.previsions.images import Image
from exact.previsions.inference import Inference
from exact.previsions.models import NATURAL, REGULAR, RULES, Model, Query
from exact.previsions.programs import Constraint, CredalProgram, SureLoss
from polyhedra.linear import SparseVector

Mixture: TypeAlias = Mapping[int, Fraction]
"""Positive weights with sum 1, by the positions of options."""

MOST_PROBES = 200
SMALLEST_STEP = Fraction(1, 2**64)


class Member(NamedTuple):
    """A member of the credal set, by the options' expectations under it, up to a positive factor.

    `mass` is the member itself, on the outlook's states and before conditioning, if it is known.
    """

    expectations: Sequence[Any]
    mass: MassFunction | None = None

    def favours(self, option: int) -> bool:
        return bool(self.expectations[option] == max(self.expectations))


class Outlook(Immutable):
    """A model of any kind, known only by its lower and upper previsions."""

    def __init__(
        self, model: Model, options: Sequence[Gamble], given: Event | None, rule: str
    ) -> None:
        self.model = model
        self.options = options
        self.given = given
        self.rule = rule

    def bounds(self, sign: int) -> list[Any]:
        """The options' lower (`sign` 1) or upper (-1) previsions."""
        gambles = self.options if sign > 0 else [-option for option in self.options]
        return [sign * x for x in self.model.lower_each(gambles, self.given, self.rule)]

    def certify(self, sign: int, gamble: Gamble) -> Certificate:
        certify = self.model.certify_lower if sign > 0 else self.model.certify_upper
        return certify(gamble, self.given, self.rule)

    def exchange(self, option: int, mixture: Mixture) -> Gamble:
        """The gain from giving up an option for a mixture of options."""
        parts = [self.options[k] if w == 1 else self.options[k] * w for k, w in mixture.items()]
        return sum(parts[1:], parts[0] - self.options[option])

    def support(self, gamble: Gamble) -> tuple[Any, Member | None]:
        """A lower prevision, and a member that attains it if that comes at no cost."""
        return self.model.lower(gamble, self.given, self.rule), None

    def contest(self, option: int, rivals: Sequence[int]) -> Member | Mixture:
        """A member under which no rival is better, or else a mixture of rivals that beats it.

        By the minimax theorem there is exactly one of the two. This is Kelley's cutting plane
        method: the members found so far propose a mixture, and the model refutes or confirms it.
        """
        members = [self._probe(-self.options[option])]
        for _ in range(MOST_PROBES):
            states = Space(range(len(members)))
            weighted = [states.gamble(x) for x in zip(*(m.expectations for m in members))]
            found = _contest(states, [], weighted, states.everything(), option, rivals)
            if isinstance(found, MassFunction):
                return Member([found.dot(gamble) for gamble in weighted])
            if self.support(exchange := self.exchange(option, found))[0] > 0:
                return found
            members.append(self._probe(exchange))
        raise _curved()

    def _probe(self, gamble: Gamble) -> Member:
        """A member that attains a lower prevision, from lower previsions alone.

        A concave function that is affine at the centre of a simplex is affine all over it, and its
        slopes there are expectations under one member. For a polytope, a small enough simplex with
        ever shorter edges is such a one.
        """
        step = Fraction(1, 16)
        while step >= SMALLEST_STEP:
            corners = [gamble]
            for power, option in enumerate(self.options, start=1):
                corners.append(corners[-1] + option * step**power)
            centre = sum(corners[1:], gamble) / len(corners)
            *values, middle = self.model.lower_each([*corners, centre], self.given, self.rule)
            if not all(isinstance(x, Fraction) for x in (*values, middle)):
                break
            if middle * len(values) == sum(values):
                rises = enumerate(pairwise(values), start=1)
                return Member([(after - before) / step**k for k, (before, after) in rises])
            step *= step
        raise _curved()


class LinearOutlook(Outlook):
    """A model whose conditional credal set is cut out of a simplex of states by constraints."""

    model: AssessedModel
    images: Sequence[Image] = ()
    """The derived sets that lead from this model to the one that was asked."""

    @cached_property
    def states(self) -> Space:
        return self.weights.space

    @cached_property
    def weights(self) -> Gamble:
        """The probability of the condition in each state."""
        return self._lift(self.options[0].space.everything() if self.given is None else self.given)

    @cached_property
    def weighted(self) -> Sequence[Gamble]:
        """The expectation in each state of each option, called off outside the condition."""
        given = self.given
        return [self._lift(f if given is None else f * given) for f in self.options]

    @cached_property
    def gains(self) -> Sequence[Gamble]:
        """The gambles on the states to which no member gives a negative expectation."""
        inference = self._inference
        if self.given is None:
            return [pair.gamble for pair in inference.pairs]
        usable = inference.condition(self.weights, self.rule == REGULAR).usable
        return [inference.pairs[i].gamble for i in usable]

    def support(self, gamble: Gamble) -> tuple[Fraction, Member]:
        certificate = self.certify(1, gamble)
        mass = certificate.evidence["mass"]
        if isinstance(mass, SparseVector):
            mass = MassFunction.sparse(self.states, mass.entries, mass.denominator)
        return certificate.value, self._member(mass)

    def contest(self, option: int, rivals: Sequence[int]) -> Member | Mixture:
        found = _contest(self.states, self.gains, self.weighted, self.weights, option, rivals)
        return self._member(found) if isinstance(found, MassFunction) else found

    def shown(self, mass: MassFunction) -> MassFunction:
        """A member as the user sees it: given the condition, on the space that was asked about."""
        mass = self._conditioned(mass)
        for image in reversed(self.images):
            mass = image._push(mass)
        return mass

    @property
    def _inference(self) -> Inference:
        return self.model.inference

    def _lift(self, gamble: Gamble) -> Gamble:
        return self.model._lift(gamble)

    def _conditioned(self, mass: MassFunction) -> MassFunction:
        return MassFunction.proportional_to(mass.as_gamble() * self.weights)

    @cached_property
    def _payoffs(self) -> Sequence[Sequence[int]]:
        """A row for each option, on one scale."""
        scale = lcm(*{f.denominator for f in self.weighted})
        return [(f if scale == 1 else f * scale).numerators for f in self.weighted]

    def _member(self, mass: MassFunction) -> Member:
        if 4 * mass.support_size() < self.states.size:
            entries = mass.entries().items()
            return Member([sum([row[i] * p for i, p in entries]) for row in self._payoffs], mass)
        masses = mass.numerators
        return Member([sum(map(mul, row, masses)) for row in self._payoffs], mass)


class HullOutlook(LinearOutlook):
    """The states are the hull's points, or the outcomes if conditioning leaves it vacuous."""

    model: Hull

    @cached_property
    def _is_vacuous(self) -> bool:
        return self.given is not None and not self.model.obeys_bayes_rule(self.given, self.rule)

    @cached_property
    def _inference(self) -> Inference:
        points = Space(range(len(self.model.points)))
        return Inference(self.model.space if self._is_vacuous else points, ())

    def _lift(self, gamble: Gamble) -> Gamble:
        if self._is_vacuous:
            return gamble
        return self._inference.space.gamble([p.dot(gamble) for p in self.model.points])

    def _conditioned(self, mass: MassFunction) -> MassFunction:
        if not self._is_vacuous:
            parts = [self.model.points[i].as_gamble() * w for i, w in mass.entries().items()]
            mass = MassFunction.proportional_to(sum(parts[1:], parts[0]))
        return mass.given(self.given)


def outlook_of(model: Model, queries: Sequence[Query], images: Sequence[Image] = ()) -> Outlook:
    """The outlook on the gambles of queries that share their condition and rule.

    A derived model hands the decision to its source, as it does its bounds.
    """
    given, rule = queries[0].given, queries[0].rule
    if isinstance(model, Image) and (given is None or model.obeys_bayes_rule(given, rule)):
        return outlook_of(model.source, [model._pull(q) for q in queries], [*images, model])
    if isinstance(model, Conditioned | RegularGambles):
        source, given, rule = _source(model, given, rule)
        return outlook_of(source, [q._replace(given=given, rule=rule) for q in queries], images)
    if rule not in RULES and isinstance(model, Conditionable):  # Dempster's or the geometric rule
        updated = model.condition(given, rule)
        return outlook_of(updated, [Query(q.sign, q.gamble) for q in queries], images)
    if (other := getattr(model, "_restatement", None)) is not None:
        model._value(queries[0])  # any refusal must name the model's own outcomes
        event = None if given is None else other.pull(given)
        pulled = [q._replace(gamble=other.pull(q.gamble), given=event) for q in queries]
        image = Image(other.model.credal_set(), model.space, other.positions)
        return outlook_of(other.model, pulled, [*images, image])
    options = [query.gamble for query in queries]
    if not isinstance(model, AssessedModel) or (
        given is not None and given.space != options[0].space
    ):
        return Outlook(model, options, given, rule)
    outlook = (HullOutlook if isinstance(model, Hull) else LinearOutlook)(
        model, options, given, rule
    )
    outlook.images = images
    return outlook


def comparable(model: Any, gambles: Sequence[Gamble]) -> Sequence[Gamble]:
    """Gambles on one space. Only those of an exchangeable model can start on several."""
    if all(f.space == gambles[0].space for f in gambles):
        return gambles
    draws = model._draws
    longest = draws.sequences(max(gambles, key=draws.length))
    return [draws.aligned(draws.sequences(f), longest)[0].named(f.name) for f in gambles]


def _source(
    model: Conditioned | RegularGambles, given: Event | None, rule: str
) -> tuple[Model, Event | None, str]:
    if isinstance(model, RegularGambles):
        if given is not None and rule == NATURAL:
            rule = model._rule_given(given)
        return model.credal, given, rule
    if given is None:
        return model.model, model.event, NATURAL
    if rule == REGULAR or (given & model.event).is_empty():
        return model.credal_set(), given, rule
    return model.model, given & model.event, rule


def _contest(
    states: Space,
    gains: Sequence[Gamble],
    weighted: Sequence[Gamble],
    weights: Gamble,
    option: int,
    rivals: Sequence[int],
) -> MassFunction | Mixture:
    """Assess that no rival is better: if that incurs loss, its stakes on the rivals say why."""
    leads = [weighted[option] - weighted[rival] for rival in rivals]
    constraints = [Constraint(gain.row(), 0, gain.denominator) for gain in (*leads, *gains)]
    found = CredalProgram(states, constraints, weights).member()
    if not isinstance(found, SureLoss):
        return found
    stakes = {rivals[i]: x for i, x in sorted(found.stakes.entries.items()) if i < len(rivals)}
    return {rival: Fraction(x, sum(stakes.values())) for rival, x in stakes.items()}


def _curved() -> Undecided:
    return Undecided(
        "E-admissibility could not be settled, because this model's credal set does not behave as"
        " a polytope; maximality keeps every E-admissible option"
    )
