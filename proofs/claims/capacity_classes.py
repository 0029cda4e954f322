"""The classes of 2-monotone models, whose worlds have Möbius masses."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import pairwise
from random import Random
from typing import TYPE_CHECKING, ClassVar, TypeAlias

from exact.core.errors import LimitError
from exact.core.gambles import Event
from exact.core.set_functions import SetFunction
from exact.core.spaces import Space
from exact.core.subsets import mobius, negative_difference, subset_sums, zeta
from polyhedra.bitsets import bitset, members
from polyhedra.numbers import over_one_denominator
from proofs.claims import instances
from proofs.claims.capacities import Reader, capacity_program
from proofs.claims.classes import NO_OTHERS, ModelClass, Others, masses_of, random_weights
from proofs.claims.definitions import Axiom
from proofs.claims.evaluation import Scalar, Values
from proofs.claims.nodes import Node, Not
from proofs.claims.programs import Program
from proofs.claims.steps import Evidence, Fact
from proofs.claims.worlds import World, allocation

if TYPE_CHECKING:
    from exact.models import Model
    from proofs.claims.case import Case

MAX_CHECKED_OUTCOMES = 10
"""To see that a world is in a class takes time exponential in its outcomes."""

Focal: TypeAlias = list[tuple[frozenset[int], Scalar]]
Bounds: TypeAlias = Sequence[Sequence[Fraction]]
"""Mass functions that a model should have as members."""


class TwoMonotone(ModelClass):
    """The natural extensions of 2-monotone lower probabilities."""

    name = "2-monotone"
    is_two_monotone = True
    is_completely_monotone = False

    def programs(
        self, coherent: Program, facts: Sequence[Fact], atoms: Iterable[int] | None
    ) -> Iterator[tuple[Program, Reader | None]]:
        terms = coherent.seen_terms
        if len(coherent.cells) > 1 and any(x.kind == "lower" and x.is_on_events for x in terms):
            yield capacity_program(coherent.translation, facts, atoms, self.is_completely_monotone)

    def axioms(self, case: Case) -> Iterator[Sequence[Axiom]]:
        yield [*instances.monotonicity(case.translation, self.is_completely_monotone)]
        yield [*instances.comonotone_sums(case.translation)]
        yield instances.Integrals(case.translation, ["regular"]).axioms
        yield from super().axioms(case)

    def sample(self, random: Random, size: int, points: int, height: int) -> World:
        world = World.of({}, [[1] * size], self.random_masses(random, size, points, height))
        orders = [random.sample(range(size), size) for _ in range(2)]
        vertices = [allocation(world.mobius, order) for order in orders]
        return World.of({}, [[*map(sum, zip(*vertices))]], world.mobius)

    def random_masses(self, random: Random, size: int, points: int, height: int) -> Focal:
        """Möbius masses of a model of this class."""
        weights = random_weights(random, 2 * points, height)
        masses: Focal = [(frozenset(members(random.randrange(1, 2**size))), x) for x in weights]
        if self.is_completely_monotone or random.random() < 0.3:
            return masses
        # A convex function of an additive one is 2-monotone, and seldom a belief function.
        return (
            PariMutuel().random_masses(random, size, points, height) + masses[: random.randrange(2)]
        )

    def envelopes(self, points: Bounds) -> Iterator[Focal]:
        """Möbius masses of models of this class that are near the hull of these points."""
        yield [(frozenset([k]), x) for k, x in enumerate(points[0])]
        yield [(frozenset(k for k, masses in enumerate(zip(*points)) if any(masses)), 1)]
        if len(points[0]) <= MAX_CHECKED_OUTCOMES:
            yield from LinearVacuous().envelopes(points)
            yield from Possibility().envelopes(points)

    def realise(
        self, values: Mapping[str, Values], points: Sequence[Values], others: Others = NO_OTHERS
    ) -> Iterator[World]:
        for focal in self.envelopes([*map(masses_of, points)]):
            world = World.of(values, points[:1], focal)
            if world.size > MAX_CHECKED_OUTCOMES or not _has_member(world):
                vertex = allocation(world.mobius, [-x for x in points[0]])
                world = World.of(values, [vertex], focal)
            yield world

    def contains(self, world: World) -> bool:
        if self.is_completely_monotone and any(mass < 0 for _, mass in world.mobius):
            return False
        return _has_member(world) and negative_difference(_lower_table(world), 2) is None

    def evidence(self, world: World) -> Evidence:
        masses = [
            ([Fraction(k in outcomes) for k in range(world.size)], mass)
            for outcomes, mass in _masses(world).items()
        ]
        return {"mobius": masses, "member": masses_of(world.points[0])}

    def model(self, space: Space, world: World) -> Model:
        from exact import capacities

        return capacities.TwoMonotone(SetFunction.from_mobius(space, mobius_on(space, world)))


class Belief(TwoMonotone):
    """The natural extensions of belief functions."""

    name = "belief"
    is_completely_monotone = True

    def model(self, space: Space, world: World) -> Model:
        from exact import capacities

        return capacities.BeliefFunction(space, mobius_on(space, world))


class Family(TwoMonotone):
    """A class in which the bounds on single outcomes fix those on all events, by one axiom."""

    has_exact_programs = allows_splitting = False
    axiom: ClassVar[str]
    converse: ClassVar[str]

    def programs(
        self, coherent: Program, facts: Sequence[Fact], atoms: Iterable[int] | None
    ) -> Iterator[tuple[Program, Reader | None]]:
        """The program of the wider class can only prove, and the axiom makes it needless."""
        if all(k < coherent.translation.stated for k in coherent.seen):
            with suppress(LimitError):
                yield from ((x, None) for x, _ in super().programs(coherent, facts, atoms))

    def axioms(self, case: Case) -> Iterator[Sequence[Axiom]]:
        """A linear program knows the converse of the axiom, but algebra needs to be told."""
        integrals = instances.Integrals(case.translation, ["lower", "regular"])
        events = [*integrals.events, 0, case.translation.everything]
        splits = [self.operands(*integrals.cells_of(event)) for event in events]
        is_conditional = any(term.is_conditional for term in case.translation.terms)
        names = (
            [self.axiom] if case.is_linear and not is_conditional else [self.axiom, self.converse]
        )
        axioms = [Axiom(name, tuple(x)) for x in splits if len(x) > 1 for name in names]
        yield [*instances.vacuities(case.translation), *integrals.axioms, *axioms]
        yield from super().axioms(case)

    def operands(self, inside: Sequence[Node], outside: Sequence[Node]) -> Sequence[Node]:
        """Those of the axiom about an event, from the cells inside and outside it."""
        raise NotImplementedError


class Possibility(Family):
    """Normalised possibility measures."""

    name = "possibility"
    is_completely_monotone = True
    axiom, converse = "minitivity", "monotonicity"

    def operands(self, inside: Sequence[Node], outside: Sequence[Node]) -> Sequence[Node]:
        return [*map(Not, outside)]

    def axioms(self, case: Case) -> Iterator[Sequence[Axiom]]:
        """The claim's own intersections make fewer cases than the cells do."""
        if case.is_linear and not any(term.is_conditional for term in case.translation.terms):
            integrals = instances.Integrals(case.translation, ["lower"])
            yield [*integrals.axioms, *(Axiom(self.axiom, x) for x in integrals.intersections())]
        yield from super().axioms(case)

    def random_masses(self, random: Random, size: int, points: int, height: int) -> Focal:
        return _level_sets(random_weights(random, size, height))

    def envelopes(self, points: Bounds) -> Iterator[Focal]:
        highest = [max(masses) for masses in zip(*points)]
        yield _level_sets([1 if x == max(highest) else x for x in highest])

    def contains(self, world: World) -> bool:
        is_nested = all(a <= b for (a, _), (b, _) in pairwise(world.mobius))
        return is_nested and super().contains(world)

    def model(self, space: Space, world: World) -> Model:
        from exact import capacities

        return capacities.Possibility(space, _upper_masses(world))


class LinearVacuous(Family):
    """Mixtures of a mass function with the vacuous model."""

    name = "linear-vacuous"
    is_completely_monotone = True
    axiom, converse = "additivity", "superadditivity"

    def operands(self, inside: Sequence[Node], outside: Sequence[Node]) -> Sequence[Node]:
        return inside

    def axioms(self, case: Case) -> Iterator[Sequence[Axiom]]:
        yield from super().axioms(case)
        yield [*instances.contaminations(case.translation)]

    def random_masses(self, random: Random, size: int, points: int, height: int) -> Focal:
        *singles, share = random_weights(random, size + 1, height)
        return _contaminated(singles, share)

    def envelopes(self, points: Bounds) -> Iterator[Focal]:
        lowest = [min(masses) for masses in zip(*points)]
        yield _contaminated(lowest, 1 - sum(lowest))

    def contains(self, world: World) -> bool:
        return all(len(s) in (1, world.size) for s, _ in world.mobius) and super().contains(world)

    def model(self, space: Space, world: World) -> Model:
        from exact import capacities

        singles = [_masses(world).get(frozenset([k]), 0) for k in range(world.size)]
        masses = masses_of(singles if any(singles) else world.points[0])
        return capacities.LinearVacuous(space, masses, 1 - sum(singles))


class PariMutuel(Family):
    """The upper probability is a multiple of a probability, up to 1."""

    name = "pari-mutuel"
    axiom, converse = "capped additivity", "subadditivity"

    def operands(self, inside: Sequence[Node], outside: Sequence[Node]) -> Sequence[Node]:
        return outside

    def random_masses(self, random: Random, size: int, points: int, height: int) -> Focal:
        weights = random_weights(random, size, height)
        return _capped(weights, random.randint(1, sum(weights)))

    def envelopes(self, points: Bounds) -> Iterator[Focal]:
        if len(points[0]) <= MAX_CHECKED_OUTCOMES:
            yield _capped(*over_one_denominator(max(masses) for masses in zip(*points)))

    def contains(self, world: World) -> bool:
        if not super().contains(world):
            return False
        focal = _capped(*over_one_denominator(_upper_masses(world)))
        return World.of({}, world.points, focal).mobius == world.mobius

    def model(self, space: Space, world: World) -> Model:
        from exact import capacities

        highest = _upper_masses(world)
        return capacities.PariMutuel(space, masses_of(highest), sum(highest) - 1)


def mobius_on(space: Space, world: World) -> dict[Event, Fraction]:
    """The Möbius masses of a world, on events of this space."""
    return {Event.sparse(space, dict.fromkeys(s, 1)): x for s, x in _masses(world).items()}


def _masses(world: World) -> dict[frozenset[int], Fraction]:
    sets, masses = zip(*world.mobius)
    return dict(zip(sets, masses_of(masses)))


def _upper_masses(world: World) -> list[Fraction]:
    masses = _masses(world).items()
    return [sum((x for s, x in masses if k in s), Fraction(0)) for k in range(world.size)]


def _lower_table(world: World) -> list[int]:
    table = [0] * 2**world.size
    for outcomes, mass in world.mobius:
        table[bitset(outcomes)] = mass
    return zeta(table)


def _has_member(world: World) -> bool:
    lower, chances = _lower_table(world), subset_sums(world.points[0])
    is_above = all(0 <= x * chances[-1] <= y * lower[-1] for x, y in zip(lower, chances))
    return lower[-1] > 0 and is_above


def _level_sets(degrees: Values) -> Focal:
    steps = pairwise(sorted({0, *degrees}))
    return [(frozenset(k for k, x in enumerate(degrees) if x >= b), b - a) for a, b in steps]


def _contaminated(singles: Values, share: Scalar) -> Focal:
    everything = frozenset(range(len(singles)))
    return [*((frozenset([k]), x) for k, x in enumerate(singles)), (everything, share)]


def _capped(weights: Sequence[int], cap: int) -> Focal:
    """The upper probability is in proportion to the sum of the weights, up to the cap."""
    sums = subset_sums(weights)
    masses = mobius([max(x - sums[-1] + cap, 0) for x in sums])
    return [(frozenset(members(mask)), mass) for mask, mass in enumerate(masses) if mass]
