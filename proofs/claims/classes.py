"""The classes of models. Each is one object, with all that the prover knows of that class."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from random import Random
from typing import TYPE_CHECKING, ClassVar, NamedTuple

from exact.core.gambles import Event, MassFunction
from exact.core.spaces import Space
from proofs.claims import instances
from proofs.claims.evaluation import Values
from proofs.claims.worlds import World

if TYPE_CHECKING:
    from exact.extended import ExtendedProbability
    from exact.models import Model
    from proofs.claims.capacities import Reader
    from proofs.claims.case import Case
    from proofs.claims.definitions import Axiom
    from proofs.claims.programs import Program
    from proofs.claims.steps import Evidence, Fact


class Others(NamedTuple):
    """The mass functions of a solution that need not be members of its model."""

    conditioned: Sequence[Values] = ()
    separating: Sequence[Values] = ()


NO_OTHERS = Others()


@dataclass(frozen=True)
class ModelClass:
    """All credal sets. A subclass says how its models differ."""

    name: ClassVar[str] = "coherent"
    is_precise: ClassVar[bool] = False
    is_signed: ClassVar[bool] = False
    """Whether its models see each gamble negated outside the event `Actual`."""
    is_two_monotone: ClassVar[bool] = False
    """If so, its worlds have Möbius masses."""
    has_exact_programs: ClassVar[bool] = True
    """Whether each solution of a linear case on events is a model of this class."""
    allows_splitting: ClassVar[bool] = True
    """Whether a world stays in the class if each outcome becomes two, in any proportions."""

    @property
    def lower_kind(self) -> str:
        """The kind of term that a lower prevision without a condition is."""
        return "P" if self.is_precise else "lower"

    def objection(self, function: str, is_conditional: bool) -> str | None:
        """Why a function has no meaning for these models, if it has none."""
        if function == "desirable":
            return 'desirable is about sets of desirable gambles: take the models "desirability"'
        return None

    def programs(
        self, coherent: Program, facts: Sequence[Fact], atoms: Iterable[int] | None
    ) -> Iterable[tuple[Program, Reader | None]]:
        """Programs that may show more than the `coherent` one, with how to read their points."""
        return ()

    def axioms(self, case: Case) -> Iterator[Sequence[Axiom]]:
        """Groups of axioms that may help with a case, the cheapest first."""
        yield [*instances.regular_extensions(case.translation)]
        yield [*instances.variance_envelopes(case.translation)]
        yield [*instances.vacuities(case.translation)]

    def sample(self, random: Random, size: int, points: int, height: int) -> World:
        """A model on so many outcomes, of about so many `points`, with weights up to `height`."""
        return World.of({}, [random_weights(random, size, height) for _ in range(points)])

    def realise(
        self, values: Mapping[str, Values], points: Sequence[Values], others: Others = NO_OTHERS
    ) -> Iterator[World]:
        """Worlds of this class that are near the hull of these points, of which the first is P."""
        yield World.of(values, points)

    def contains(self, world: World) -> bool:
        """Whether a world that has this class's form is in it."""
        return True

    def evidence(self, world: World) -> Evidence:
        """The model in a certificate."""
        return {"vertices": [*map(masses_of, world.points)]}

    def model(self, space: Space, world: World) -> Model:
        """The model as the engine has it."""
        from exact.previsions import CredalSet

        return CredalSet.from_vertices(space, [*map(masses_of, world.points)])

    def member(self, space: Space, world: World) -> MassFunction | ExtendedProbability:
        """P as the engine has it."""
        return MassFunction(space, world.points[0], sum(world.points[0]))


class Precise(ModelClass):
    """Single mass functions."""

    name = "precise"
    is_precise = True

    def sample(self, random: Random, size: int, points: int, height: int) -> World:
        return super().sample(random, size, 1, height)

    def realise(
        self, values: Mapping[str, Values], points: Sequence[Values], others: Others = NO_OTHERS
    ) -> Iterator[World]:
        yield World.of(values, points[:1])


class Extended(ModelClass):
    """Sets of extended probabilities (Caprio and Mukherjee, Extended probabilities and their
    application to statistical inference)."""

    name = "extended"
    is_signed = True

    def objection(self, function: str, is_conditional: bool) -> str | None:
        if function.endswith(("lower", "upper")) and is_conditional:
            return (
                f"for extended models {function} takes no condition: write P(A | B) for a member,"
                " or the geometric rule as lower(A and B) / lower(B)"
            )
        if function in ("var", "cov", "lower_var", "upper_var", "independent"):
            return f"extended models have no {function}, as E(1) need not be 1: write it out"
        return super().objection(function, is_conditional)

    def model(self, space: Space, world: World) -> Model:
        from exact.extended import ExtendedCredalSet
        from exact.previsions import CredalSet

        priors = CredalSet.from_vertices(space, [*map(masses_of, world.points)])
        return ExtendedCredalSet(priors, _actual(space, world))

    def member(self, space: Space, world: World) -> ExtendedProbability:
        from exact.extended import ExtendedProbability

        return ExtendedProbability(space, masses_of(world.points[0]), _actual(space, world))


def _actual(space: Space, world: World) -> Event:
    return space.event(space.gamble(world.values["Actual"]))


def masses_of(weights: Values) -> list[Fraction]:
    """The mass function in these proportions."""
    total = sum(weights)
    return [Fraction(x, total) for x in weights]


def random_weights(random: Random, size: int, height: int) -> list[int]:
    """Whole numbers up to `height`, which are not all zero."""
    weights = random.choices(range(height + 1), k=size)
    place = random.randrange(size)
    weights[place] = weights[place] or 1
    return weights
