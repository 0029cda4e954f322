"""One case of a claim: its linear programs, what a tactic is given, and what it may answer."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from polyhedra.linear import SparseVector
from polyhedra.time_limits import check_time
from proofs.claims.capacities import Capacity, Reader
from proofs.claims.claim import Claim
from proofs.claims.definitions import Axiom
from proofs.claims.polynomials import ONE
from proofs.claims.programs import Program, coherent_program
from proofs.claims.realisation import worlds_at
from proofs.claims.steps import Closed, Fact, Leaf
from proofs.claims.translation import Known, Translation
from proofs.claims.worlds import World

if TYPE_CHECKING:
    from proofs.claims.nonlinear.irrational import IrrationalCounterexample
    from proofs.claims.nonlinear.proving import Algebra

GUESSES = 4


class Solution(NamedTuple):
    """A point of a program, and the capacity that it stands for, if any."""

    program: Program
    point: SparseVector
    capacity: Capacity | None


class Solver:
    """Solves the linear programs of one claim, and counts them."""

    def __init__(self, translation: Translation) -> None:
        self.translation, self.programs = translation, 0
        self.may_sample = True
        self.reserve: World | None = None
        """A counterexample that rests on a vacuous conditional term, in case no other is found."""
        self.near_miss: World | None = None
        """A world that meets the linear facts of a case, from which a search can start."""
        self.searched: set[tuple[frozenset[Fact], int]] = set()
        """The facts and the efforts with which the numerical search has run."""
        self.algebra: dict[frozenset[Fact], Algebra] = {}
        self.irrational: IrrationalCounterexample | None = None
        """A counterexample in algebraic numbers, for want of one in fractions."""

    def programs_of(
        self, facts: Sequence[Fact], atoms: Iterable[int] | None = None
    ) -> Iterator[tuple[Program, Reader | None]]:
        """The program for coherence, whose proofs are plainest; then that of a narrower class."""
        program = coherent_program(self.translation, facts, atoms)
        yield program, None
        yield from self.translation.models.programs(program, facts, atoms)

    def solve(self, facts: Sequence[Fact], atoms: Iterable[int] | None = None) -> Solution | Closed:
        """A point with these facts, on these atoms if any are listed; or the proof of none."""
        solutions: list[Solution] = []
        for program, read in self.programs_of(facts, atoms):
            check_time()
            self.programs += 1
            point = program.solve()
            if isinstance(point, Closed):
                return point
            if read or not solutions:
                solutions.append(Solution(program, point, read(point) if read else None))
        return solutions[-1]

    def realise(self, solution: Solution) -> World | None:
        """A real counterexample at or near a solution."""
        for world in worlds_at(*solution):
            if world.refutes(self.translation.claim) and self.is_regular(world):
                return world
            self.near_miss = self.near_miss or world
        return None

    def is_regular(self, counterexample: World) -> bool:
        """Whether its conditions have positive lower probability. If not, it is kept in reserve."""
        claim = self.translation.claim
        if not claim.has_conditions or counterexample.refutes(claim, allow_null=False):
            return True
        self.reserve = self.reserve or counterexample
        return False

    def unconditional(self, facts: tuple[Fact, ...]) -> tuple[Fact, ...]:
        """Stronger facts, with no bound on a single conditional term.

        If lower(B) > 0, then lower(f | B) - c has the sign of lower(B*(f - c)).
        """
        translation, stronger = self.translation, []
        kind = translation.models.lower_kind
        for fact in facts:
            polynomial = fact.polynomial
            k, slope = polynomial.lone_term()
            if slope and translation.terms[k].is_conditional:
                term = translation.terms[k]
                called_off = (term.gamble + ONE * (polynomial.constant / slope)) * term.given
                polynomial = translation.unknown(kind, called_off) * slope
                stronger.append(Fact(translation.unknown(kind, term.given), True))
            stronger.append(Fact(polynomial, fact.is_strict))
        return tuple(stronger)


@dataclass(frozen=True)
class Case:
    """Facts that would make the claim false, and a `solution` of those that are linear."""

    solver: Solver
    facts: tuple[Fact, ...]
    solution: Solution
    known: tuple[Known, ...]
    """The axioms and hints that the facts obey."""
    has_assumed: bool
    """Whether a tactic has brought in some of them."""
    effort: int
    """From 0 up. The cases that stay open are tried again with more."""
    guesses: int
    """How many more cuts this branch may make that are not sure to bring it nearer an answer."""
    is_provable: bool
    """False once another case has stayed open at this effort, so that only a refutation helps."""
    is_refutable: bool
    """False if only a proof is wanted, and no greater effort will follow."""

    @property
    def translation(self) -> Translation:
        """The terms that the facts are about."""
        return self.solver.translation

    @property
    def claim(self) -> Claim:
        """The claim as it was stated."""
        return self.translation.claim

    @property
    def is_linear(self) -> bool:
        """Whether the solution meets all the facts."""
        return all(fact.polynomial.degree <= 1 for fact in self.facts)

    def is_settled(self, fact: Fact) -> bool:
        """Whether the case has this fact or its negation."""
        return fact in self.facts or fact.negation() in self.facts


class Refutation(NamedTuple):
    """A world in which the claim is false, and the facts of its case."""

    world: World
    facts: tuple[Fact, ...] = ()


class Cut(NamedTuple):
    """Split the case on a fact."""

    fact: Fact
    is_guess: bool = False


class Assumption(NamedTuple):
    """Go on with the case, knowing these axioms too."""

    axioms: tuple[Axiom, ...]


Move: TypeAlias = Closed | Leaf | Cut | Assumption | Refutation
Tactic: TypeAlias = Callable[[Case], Move | None]
"""It closes a case, splits it, adds to it or refutes the claim; or it passes."""
