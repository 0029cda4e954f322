"""A model, a condition and some options: what the criteria ask their questions of."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import pairwise
from math import lcm
from operator import mul, sub
from typing import Any, NamedTuple, TypeAlias

from exact.core.certificates import Certificate
from exact.core.errors import Undecided
from exact.core.gambles import Event, Gamble, MassFunction
from exact.core.immutable import Immutable
from exact.core.spaces import Space
from exact.previsions.assessed import AssessedModel
from exact.previsions.hulls import Hull
from exact.previsions.images import Image
from exact.previsions.inference import Inference
from exact.previsions.models import REGULAR, Model
from exact.previsions.programs import Constraint, CredalProgram, SureLoss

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

    def member(self) -> Member | None:
        """Some member, if the model names its members."""
        return None

    def challenge(self, option: int, rival: int) -> tuple[Any, Member | None]:
        """A number with the sign of the lower prevision of exchanging an option for a rival. If it
        is not positive, also a member that shows so, if the model names its members."""
        return self.margin(option, {rival: Fraction(1)}), None

    def margin(self, option: int, mixture: Mixture) -> Any:
        return self.model.lower(self.exchange(option, mixture), self.given, self.rule)

    def contest(self, option: int, rivals: Sequence[int]) -> Member | Mixture:
        """A member under which no rival is better, or else a mixture of rivals that beats it.

        By the minimax theorem there is exactly one of the two. This is Kelley's cutting plane
        method: the members found so far propose a mixture, and the model refutes or confirms it.
        """
        members = [self._attaining(-self.options[option])]
        while members[0].mass is not None or len(members) <= MOST_PROBES:
            found = _contest_among(members, option, rivals)
            if isinstance(found, MassFunction):
                return _blend(members, found.numerators)
            if self.margin(option, found) > 0:
                return found
            members.append(self._attaining(self.exchange(option, found)))
        raise _curved()

    def _attaining(self, gamble: Gamble) -> Member:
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


class ListOutlook(Outlook):
    """A finite list of members, of which no mixture is a member."""

    members: Sequence[Member]

    def contest(self, option: int, rivals: Sequence[int]) -> Member | Mixture:
        """The mixture is empty if the option is best only under mixtures of the members."""
        for member in self.members:
            if member.expectations[option] == max(member.expectations):
                return member
        found = _contest_among(self.members, option, rivals)
        return {} if isinstance(found, MassFunction) else found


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

    def member(self) -> Member:
        return self._attaining(self.options[0])

    def challenge(self, option: int, rival: int) -> tuple[Any, Member | None]:
        exchange = self.options[rival] - self.options[option]
        bound = self.certify(1, exchange)
        return bound.value, None if bound.value > 0 else self._member(bound.evidence["mass"])

    def contest(self, option: int, rivals: Sequence[int]) -> Member | Mixture:
        has_closed_form = not isinstance(self._inference.program, CredalProgram)
        if has_closed_form and self.states.size > len(rivals):
            return super().contest(option, rivals)
        found = _contest(self.states, self.gains, self.weighted, self.weights, option, rivals)
        return self._member(found) if isinstance(found, MassFunction) else found

    def _attaining(self, gamble: Gamble) -> Member:
        return self._member(self.certify(1, gamble).evidence["mass"])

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
    """The states are the hull's points, each scaled to integers; Bayes' rule applies to them."""

    model: Hull

    def member(self) -> Member:
        return self._point(next(iter(self.weights.entries())))

    def challenge(self, option: int, rival: int) -> tuple[Any, Member | None]:
        leads = map(sub, self._payoffs[rival], self._payoffs[option])
        chances = self.weights.numerators
        least, position = min((x, i) for i, x in enumerate(leads) if chances[i])
        return least, None if least > 0 else self._point(position)

    @cached_property
    def _inference(self) -> Inference:
        return Inference(Space(range(len(self.model.points))), ())

    def _lift(self, gamble: Gamble) -> Gamble:
        values = gamble.numerators
        levels = tuple([sum(map(mul, p.numerators, values)) for p in self.model.points])
        return Gamble(self._inference.space, levels, gamble.denominator)

    def _point(self, position: int) -> Member:
        return self._member(MassFunction.sparse(self.states, {position: 1}))

    def _member(self, mass: MassFunction) -> Member:
        """A certificate weighs the points themselves, and not their multiples."""
        shares = {i: x * self.model.points[i].denominator for i, x in mass.entries().items()}
        stated = MassFunction.sparse(self.states, shares, sum(shares.values()))
        return super()._member(mass)._replace(mass=stated)

    def _conditioned(self, mass: MassFunction) -> MassFunction:
        parts = [self.model.points[i].as_gamble() * w for i, w in mass.entries().items()]
        return MassFunction.proportional_to(sum(parts[1:], parts[0])).given(self.given)


class VacuousOutlook(LinearOutlook):
    """A hull that natural extension leaves vacuous, given an event of lower probability zero."""

    @cached_property
    def _inference(self) -> Inference:
        return Inference(self.model.space, ())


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


def _contest_among(
    members: Sequence[Member], option: int, rivals: Sequence[int]
) -> MassFunction | Mixture:
    """The contest in the hull of some members; a mass function gives their shares."""
    states = Space(range(len(members)))
    weighted = [states.gamble(x) for x in zip(*(m.expectations for m in members))]
    return _contest(states, [], weighted, states.everything(), option, rivals)


def _blend(members: Sequence[Member], shares: Sequence[int]) -> Member:
    expectations = [sum(map(mul, x, shares)) for x in zip(*(m.expectations for m in members))]
    masses = [
        m.mass.as_gamble() * (m.mass.denominator * share)
        for m, share in zip(members, shares)
        if m.mass is not None
    ]
    mass = MassFunction.proportional_to(sum(masses[1:], masses[0])) if masses else None
    return Member(expectations, mass)


def _curved() -> Undecided:
    return Undecided(
        "E-admissibility could not be settled, because this model's credal set does not behave as"
        " a polytope; maximality keeps every E-admissible option"
    )
