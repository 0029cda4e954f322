"""Oracles: what the criteria may ask about some options, under a model and a condition."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import pairwise
from math import lcm
from operator import mul, sub
from typing import NamedTuple, TypeAlias

from exact.core.assessments import LOWER
from exact.core.certificates import Certificate
from exact.core.errors import Undecided
from exact.core.gambles import Gamble, MassFunction
from exact.core.immutable import Immutable
from exact.core.spaces import Space
from exact.models import Engine, Polytope, Query, Real, Route
from exact.previsions.programs import Constraint, CredalProgram, SureLoss
from polyhedra.progress import progress

Mixture: TypeAlias = Mapping[int, Fraction]
"""Positive weights with sum 1, by the positions of options."""

MOST_PROBES = 200
SMALLEST_STEP = Fraction(1, 2**64)


class Member(NamedTuple):
    """A member of the credal set, by the options' expectations under it, up to a positive factor.

    `mass` is the member itself, on the polytope's states and before conditioning, if it is known.
    """

    expectations: Sequence[Fraction | int]
    mass: MassFunction | None = None


class Oracle(Immutable):
    """A model of any kind, known only by its lower and upper previsions.

    It asks the engine at the end of a route, and its `options` are as that engine sees them.
    """

    def __init__(self, route: Route, options: Sequence[Gamble]) -> None:
        self.route = route
        self.options = options

    def bounds(self, sign: int) -> list[Real]:
        """The options' lower (`sign` 1) or upper (-1) previsions."""
        return self._values(sign, self.options)

    def certify(self, sign: int, gamble: Gamble) -> Certificate:
        """The certificate of a lower (`sign` 1) or upper (-1) prevision."""
        return self.route.engine.certify(self._query(sign, gamble))

    def exchange(self, option: int, mixture: Mixture) -> Gamble:
        """The gain from giving up an option for a mixture of options."""
        parts = [self.options[k] if w == 1 else self.options[k] * w for k, w in mixture.items()]
        return sum(parts[1:], parts[0] - self.options[option])

    def member(self) -> Member | None:
        """Some member, if the model names its members."""
        return None

    def challenge(self, option: int, rival: int) -> tuple[Real, Member | None]:
        """A number with the sign of the lower prevision of exchanging an option for a rival. If it
        is not positive, also a member that shows so, if the model names its members."""
        return self.margin(option, {rival: Fraction(1)}), None

    def margin(self, option: int, mixture: Mixture) -> Real:
        """The lower prevision of exchanging an option for a mixture."""
        return self.route.engine.value(self._query(LOWER, self.exchange(option, mixture)))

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
            *values, middle = self._values(LOWER, [*corners, centre])
            if not all(isinstance(x, Fraction) for x in (*values, middle)):
                break
            if middle * len(values) == sum(values):
                rises = enumerate(pairwise(values), start=1)
                return Member([(after - before) / step**k for k, (before, after) in rises])
            step *= step
        raise _curved()

    def _query(self, sign: int, gamble: Gamble) -> Query:
        return Query(sign, gamble, self.route.given, self.route.rule, self.route.observed)

    def _values(self, sign: int, gambles: Sequence[Gamble]) -> list[Real]:
        values = self.route.engine.values([self._query(sign, gamble) for gamble in gambles])
        return list(progress(values, "previsions", len(gambles)))


class ListOracle(Oracle):
    """A finite list of members, of which no mixture is a member."""

    def __init__(self, route: Route, options: Sequence[Gamble], members: Sequence[Member]) -> None:
        super().__init__(route, options)
        self.members = members

    def contest(self, option: int, rivals: Sequence[int]) -> Member | Mixture:
        """The mixture is empty if the option is best only under mixtures of the members."""
        for member in self.members:
            if member.expectations[option] == max(member.expectations):
                return member
        found = _contest_among(self.members, option, rivals)
        return {} if isinstance(found, MassFunction) else found


class PolytopeOracle(Oracle):
    """A model whose conditional credal set is a polytope, and which so names its members."""

    def __init__(self, route: Route, options: Sequence[Gamble], polytope: Polytope) -> None:
        super().__init__(route, options)
        self.polytope = polytope

    def member(self) -> Member:
        if self.polytope.is_simplex:
            return self._corner(next(iter(self.polytope.weights.entries())))
        return self._attaining(self.options[0])

    def challenge(self, option: int, rival: int) -> tuple[Real, Member | None]:
        if self.polytope.is_simplex:
            leads = map(sub, self._payoffs[rival], self._payoffs[option])
            chances = self.polytope.weights.numerators
            least, state = min((x, i) for i, x in enumerate(leads) if chances[i])
            return least, None if least > 0 else self._corner(state)
        margin, mass = self.polytope.least(self.options[rival] - self.options[option])
        return margin, None if margin > 0 else self._member(mass)

    def contest(self, option: int, rivals: Sequence[int]) -> Member | Mixture:
        polytope = self.polytope
        if polytope.has_closed_form and polytope.states.size > len(rivals):
            return super().contest(option, rivals)
        found = _contest(polytope.gains, self._lifted, polytope.weights, option, rivals)
        return self._member(found) if isinstance(found, MassFunction) else found

    def shown(self, mass: MassFunction) -> MassFunction:
        """A member as the user sees it: given the condition, on the space that was asked about."""
        return self.route.push(self.polytope.push(mass))

    def _attaining(self, gamble: Gamble) -> Member:
        return self._member(self.polytope.least(gamble)[1])

    def _corner(self, state: int) -> Member:
        return self._member(MassFunction.sparse(self.polytope.states, {state: 1}))

    @cached_property
    def _lifted(self) -> Sequence[Gamble]:
        return list(map(self.polytope.lift, self.options))

    @cached_property
    def _payoffs(self) -> Sequence[Sequence[int]]:
        """A row for each option, on one scale."""
        scale = lcm(*{f.denominator for f in self._lifted})
        return [f.numerators_over(scale) for f in self._lifted]

    def _member(self, mass: MassFunction) -> Member:
        if 4 * mass.support_size() < mass.space.size:
            entries = mass.entries().items()
            return Member([sum([row[i] * p for i, p in entries]) for row in self._payoffs], mass)
        masses = mass.numerators
        return Member([sum(map(mul, row, masses)) for row in self._payoffs], mass)


def oracle_for(engine: Engine, queries: Sequence[Query]) -> Oracle:
    """The oracle on the gambles of queries that share their condition and rule."""
    route = engine.resolve(queries[0])
    routed = list(map(route.query, queries))
    options = [query.gamble for query in routed]
    if listed := route.engine.listed(routed):
        return ListOracle(route, options, list(map(Member, listed)))
    polytope = None if route.engine.is_local else route.engine.polytope(routed[0])
    return Oracle(route, options) if polytope is None else PolytopeOracle(route, options, polytope)


def _contest(
    gains: Sequence[Gamble],
    weighted: Sequence[Gamble],
    weights: Gamble,
    option: int,
    rivals: Sequence[int],
) -> MassFunction | Mixture:
    """Assess that no rival is better: if that incurs loss, its stakes on the rivals say why."""
    leads = [weighted[option] - weighted[rival] for rival in rivals]
    constraints = [Constraint(gain.row(), 0, gain.denominator) for gain in (*leads, *gains)]
    found = CredalProgram(weights.space, constraints, weights).member()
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
    return _contest([], weighted, states.everything(), option, rivals)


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
