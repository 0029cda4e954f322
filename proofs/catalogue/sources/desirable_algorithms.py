"""Couso and Moral on computing with desirable gambles."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from functools import partial
from itertools import product

from exact import DesirableGambles, Event, Gamble, Space
from exact.previsions.desirable_gambles import Accepted
from polyhedra.linear import Infeasible, LinearProgram, Optimal
from proofs.catalogue.checks import Claim, Instance, Sampled
from proofs.catalogue.sources.desirable_gambles import STEP, Desirable, pairs, states
from proofs.catalogue.statements import Repair
from proofs.catalogue.trials import Trial

Pairs = Sequence[tuple[Gamble, Event]]

POINT = Space(["a"])
SURE_GAIN = [(POINT.gamble([1]), POINT.event([]))]


def solves(chosen: Pairs, space: Space) -> bool:
    """Whether Σ λ(X + ε·B) ≤ 0 for some ε > 0 and stakes λ that are all positive.

    After scaling, the stakes are at least 1, and Σ λX is at most -1 on each B.
    """
    if not chosen:
        return True  # the empty sum is 0
    margin = space.event([]).union(*(event for _, event in chosen))
    rows = [*zip(*((-gamble).numerators for gamble, _ in chosen))]
    rows += [tuple(int(i == j) for j in range(len(chosen))) for i in range(len(chosen))]
    program = LinearProgram(rows, [*margin, *[1] * len(chosen)])
    return not isinstance(program.minimise([0] * len(chosen)), Infeasible)


def subsets(assessed: Pairs) -> list[Pairs]:
    """The pairs that may have a positive stake, beginning with none."""
    choices = product([False, True], repeat=len(assessed))
    return [[pair for pair, is_in in zip(assessed, choice) if is_in] for choice in choices]


def printed_algorithm(assessed: Pairs, caps_by_stake: bool = False) -> bool:
    """Whether the slides' loop answers "consistent", as printed or with τ ≤ λ added."""
    while assessed:
        count = len(assessed)
        columns = [gamble for gamble, _ in assessed] + [event for _, event in assessed]
        rows = [dict(enumerate(row)) for row in zip(*((-x).numerators for x in columns))]
        if caps_by_stake:
            rows += [{k: 1, count + k: -1} for k in range(count)]
        limits = {count + k: 1 for k in range(count)}
        program = LinearProgram(rows, [0] * len(rows), 2 * count, upper=limits)
        best = program.minimise([0] * count + [-1] * count)
        taus = list(best.point)[count:] if isinstance(best, Optimal) else []
        kept = [pair for pair, tau in zip(assessed, taus) if tau == 1]
        if len(kept) == count:
            return False
        assessed = kept
    return True


def is_consistent(trial: Trial, space: Space, assessed: Sequence[Accepted]) -> bool:
    return bool(trial.note("in fact", DesirableGambles(space, assessed).avoids_partial_loss()))


def finitely_many(trial: Trial) -> bool:
    space = trial.space()
    model = DesirableGambles(space, [trial.gamble(space) for _ in trial.several()])
    trial.assume(model.avoids_partial_loss())
    return all(trial.upper("upper", model, outcome) > 0 for outcome in space.singletons())


def membership(trial: Trial, space: Space, assessed: Pairs, gamble: Gamble) -> bool:
    """The checker confirms each verdict from its certificate, whichever way it was found."""
    member = trial.note("membership", DesirableGambles(space, assessed).contains(gamble))
    refusing = DesirableGambles(space, [*assessed, -gamble])
    return bool(member) != bool(trial.note("with -X", refusing.avoids_partial_loss()))


def zero_membership(trial: Trial) -> bool:
    zero = trial.note("one outcome, nothing assessed, and X", POINT.gamble([0]))
    return membership(trial, POINT, [], zero)


def nonzero_membership(trial: Trial) -> bool:
    space, assessed, gamble = with_gamble(trial)
    return membership(trial, space, assessed, gamble)


def with_gamble(trial: Trial) -> tuple[Space, Pairs, Gamble]:
    """Consistent pairs, and a gamble that is not zero."""
    space = trial.space()
    assessed = pairs(trial, space)
    gamble = trial.gamble(space)
    trial.assume(not gamble.is_zero() and DesirableGambles(space, assessed).avoids_partial_loss())
    return space, assessed, gamble


def zero_stakes(trial: Trial) -> bool:
    trial.note("one outcome, and the gamble", SURE_GAIN[0][0])
    is_solvable = any(solves(chosen, POINT) for chosen in subsets(SURE_GAIN))
    trial.note("the system has a solution, λ = 0", is_solvable)
    return is_solvable != is_consistent(trial, POINT, SURE_GAIN)


def nonzero_stakes(trial: Trial) -> bool:
    space = trial.space()
    assessed = pairs(trial, space)
    is_solvable = any(solves(chosen, space) for chosen in subsets(assessed)[1:])
    return is_solvable != is_consistent(trial, space, assessed)


def empty_margin(trial: Trial) -> bool:
    trial.note("one outcome, and the pair", SURE_GAIN[0])
    answer = trial.note("the loop finds it consistent", printed_algorithm(SURE_GAIN))
    return answer == is_consistent(trial, POINT, SURE_GAIN)


def algorithm_agrees(caps_by_stake: bool, trial: Trial) -> bool:
    space = trial.space()
    assessed = pairs(trial, space)
    trial.assume(caps_by_stake or not any(event.is_empty() for _, event in assessed))
    return printed_algorithm(assessed, caps_by_stake) == is_consistent(trial, space, assessed)


def conditional_program(trial: Trial) -> bool:
    space, assessed, gamble = with_gamble(trial)
    given = trial.event(space)
    price = trial.lower("lower(X|B)", DesirableGambles(space, assessed), gamble, given)

    def is_feasible(alpha: Fraction) -> bool:
        bought = (alpha - gamble) * given, space.event([])
        return any(solves([*chosen, bought], space) for chosen in subsets(assessed))

    return is_feasible(price - STEP) and not is_feasible(price + STEP)


SCALING_AND_ADDING = Desirable(
    "for real c: desirable(g + c*f)", "desirable(g) or g == 0", "desirable(f)", "c > 0"
)
NOT_BOTH = Desirable("not (desirable(f) and desirable(-f))")
STAYS_COHERENT = (
    Desirable("for real c: not (g + c*f == 0)", "not desirable(-f)", "desirable(g)", "c >= 0"),
    Claim("for real c: not (c*f == 0)", "not (f == 0)", "c > 0"),
    SCALING_AND_ADDING,
)
WITH_ONE_MORE = (
    "With f added, the natural extension holds the g + c·f with g desirable and c ≥"
    " 0, and the c·f with c > 0, since these are closed under scaling and sums. None"
    " of them is 0 if f is not 0 and −f is not desirable."
)

STATEMENTS = [
    states(
        "finite-not-enough",
        "Finitely generated sets",
        "No coherent set that finitely many gambles generate gives an event upper probability 0.",
        Sampled("every outcome keeps a positive upper probability", finitely_many),
        argument="By the claim below, such a set would hold each ε − B and not their limit −B."
        " But a cone that finitely many gambles generate is closed, which is a theorem"
        " that is not checked here.",
        support=[
            Desirable(
                "for real ε: desirable(ε - B) and not desirable(-B)", "upper(B) == 0", "ε > 0"
            )
        ],
    ),
    states(
        "thm-membership",
        "Basic reasoning tasks, theorem",
        "X follows from consistent gambles exactly if adding −X makes them inconsistent.",
        Instance("X is a member just when -X cannot be added", zero_membership),
        repairs=[
            Repair(
                "It holds for X ≠ 0.",
                *STAYS_COHERENT,
                NOT_BOTH,
                argument=f"Take −X for f. {WITH_ONE_MORE} If X is desirable, −X cannot be too.",
                support=[Sampled("X is a member just when -X cannot be added", nonzero_membership)],
            )
        ],
        reading="The zero gamble is tacitly left out, as the later lemma on maximal sets"
        " does openly.",
    ),
    states(
        "consistency-system",
        "Checking consistency",
        "The pairs (X, B) are consistent exactly if Σ λ(X + ε·B) ≤ 0 has no solution with λ ≥ 0 and"
        " ε > 0.",
        Instance("consistent pairs leave the system without a solution", zero_stakes),
        repairs=[
            Repair(
                "It holds if the stakes λ may not all be 0.",
                Sampled("the system is solvable just for inconsistent pairs", nonzero_stakes),
            )
        ],
        reading="A solution is meant to be one that stakes something.",
    ),
    states(
        "consistency-lp",
        "Checking consistency, algorithm",
        "Consistency is decided by maximising Σ τ under Σ (λX + τ·B) ≤ 0 and 0 ≤ τ ≤ 1, keeping the"
        " pairs with τ = 1, and repeating until none is left or none drops out.",
        Instance("the loop gives the right answer", empty_margin),
        repairs=[
            Repair(
                "It is right for all pairs once τ ≤ λ is added.",
                Sampled("the amended loop is right", partial(algorithm_agrees, True)),
            ),
            Repair(
                "It is right as printed if no B is empty.",
                Sampled("the printed loop is right", partial(algorithm_agrees, False)),
            ),
        ],
        reading="The algorithm is meant for conditional assessments, whose B is never empty."
        " A plain gamble, such as the −X of the membership test, has an empty one.",
    ),
    states(
        "conditional-program",
        "Checking consistency",
        "The lower prevision of X given B is the supremum α with Σ λ(X' + ε·B') ≤ (X − α)·B, over"
        " the assessed pairs (X', B').",
        SCALING_AND_ADDING,
        Desirable(
            "for reals a, b: desirable(B*(f - b))",
            "desirable(g) or g == 0",
            "g <= B*(f - a)",
            "b < a",
            "not (B == 0)",
        ),
        Desirable("for real b: b <= lower(f | B)", "desirable(B*(f - b))"),
        Desirable("for real a: desirable(B*(f - a))", "a < lower(f | B)"),
        Claim("for reals c, δ, ε: c*(f + δ*B) <= c*(f + ε*B)", "c >= 0", "δ <= ε"),
        argument="By induction on the pairs, the sum g is desirable or 0. So if a is feasible,"
        " no b below it exceeds lower(f | B). Conversely, for a below that, B·(f − a) is"
        " in the natural extension. It then dominates a sum in which each term has its"
        " own ε, and by the last claim the least ε serves for all.",
        support=[
            Sampled(
                "α is feasible 1e-9 below lower(X|B), and not 1e-9 above it", conditional_program
            )
        ],
    ),
]
