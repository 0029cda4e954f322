"""Caprio and Mukherjee on discovery and its limit: section 3.2 and Appendix A.

A claim about two times is about the ordinary prior P, with the actual parts Now and Later.
"""

from __future__ import annotations

from fractions import Fraction
from functools import partial

import sympy

from exact.extended import (
    NATURALS,
    CountableExtendedProbability,
    ExtendedProbability,
    GeometricFamily,
)
from proofs.catalogue.checks import Claim, Example, Identities, Instance, Sampled
from proofs.catalogue.sources.extended_measures import (
    ABSOLUTE_MASSES,
    ADDITIVE,
    BY_INDUCTION,
    EMPTY,
    HALVING,
    SIGNS,
    TOTAL_PROBABILITY,
    TWO,
    UNIT_VARIATION,
    A,
    Signed,
    drawn,
    states,
)
from proofs.catalogue.statements import Repair
from proofs.catalogue.trials import Trial
from proofs.identities import Identity, verify_for_all

THROUGH_THE_PRIOR = (
    "Values are written through the ordinary prior P and an actual part, by equations (7) and (8)."
)
Prior = partial(Claim, models="precise", notation=THROUGH_THE_PRIOR)

GROWS = "Now <= Later"
CHANCE, TIME = sympy.Symbol("p"), sympy.Symbol("t", integer=True, nonnegative=True)
TAIL = (1 - CHANCE) ** TIME
"""What a geometric prior leaves to the outcomes above t."""


def with_signs(event: str, actual: str) -> str:
    """The gamble whose ordinary prevision is the event's value, by equations (7) and (8)."""
    event, actual = (f"({text})" if " or " in text else text for text in (event, actual))
    return f"({event} and {actual}) - ({event} and not {actual})"


def value(event: str, actual: str) -> str:
    return f"E({with_signs(event, actual)})"


def gap(event: str) -> str:
    return f"({value(event, 'Later')} - {value(event, 'Now')})"


def observing(trial: Trial) -> bool:
    model = drawn(trial)
    seen, event = trial.event(model.space, "observed"), trial.event(model.space, "A")
    later, actual = model.observe(seen), model.actual.union(seen)
    flipped = model.prior(event & actual) - model.prior(event & ~actual)
    is_distance = model.distance(later) == 2 * model.prior(actual & model.latent)
    return later(event) == flipped and later.observe(seen) == later and is_distance


def finite_discovery(trial: Trial) -> bool:
    model = drawn(trial)
    seen = trial.note("observed", trial.random.choices(model.space.outcomes, k=8))
    states, discovered = model.trajectory(seen), model.actual.union(model.space.event(set(seen)))
    last_new = max(map(seen.index, seen)) + 1
    return all(state.actual == discovered for state in list(states)[last_new:])


def halving(trial: Trial) -> bool:
    states = (CountableExtendedProbability(HALVING, range(1, t + 1)) for t in range(1, 62))
    return all(state.distance_to_limit() * 2**k == 1 for k, state in enumerate(states))


def geometric_tails() -> Identity:
    return verify_for_all(TAIL - TAIL.subs(TIME, TIME + 1), CHANCE * (1 - CHANCE) ** TIME)


def geometric_distances(trial: Trial) -> bool:
    """A member is twice its tail from every limit, and each tail tends to 1 as p tends to 0."""
    trial.note("the priors", "all geometric ones; at time t the actual outcomes are 1 to t")
    bounds = [GeometricFamily(range(1, t + 1)).hausdorff_bounds().lower for t in (1, 5, 50)]
    trial.note("the distance at t = 1, 5 and 50", tuple(bounds))
    trial.note("the mass above t", str(TAIL))
    is_constant = geometric_tails() and verify_for_all(2 * TAIL.subs(CHANCE, 0), 2)
    trial.note("for every t, twice that tends to 2 as p tends to 0", bool(is_constant))
    return not (is_constant and min(bounds) == 2)


def whole_mass_actual(trial: Trial) -> bool:
    model = ExtendedProbability(TWO, [1, 0], actual=A)
    trial.note("the prior, with only a actual", model.prior)
    return trial.lower("P*(a)", model, A) < 1


def zero_chance(trial: Trial) -> bool:
    mass = trial.note("the mass of t + 1", CHANCE * TAIL)
    vanishes = verify_for_all(mass.subs(CHANCE, 0), 0)
    first = GeometricFamily(NATURALS).expression(range(1, 11)).subs(CHANCE, 0)
    trial.note("at p = 0, the mass of 1 to 10", first)
    return not (trial.note("at p = 0 every mass is 0", bool(vanishes)) and first == 0)


def birds(trial: Trial) -> bool:
    posterior = GeometricFamily([1]).observe(2, 3).induced().posterior([1, 2, 3])
    ranges = [trial.note(f"{k} species", tuple(posterior.interval({k: 1}))) for k in (1, 2, 3)]
    return ranges == [(Fraction(1, 6), 1), (0, (sympy.sqrt(3) - 1) / 2), (0, Fraction(1, 2))]


ENGINE = [Sampled("`observe` and `distance` follow these formulas", observing)]
TWO_TIMES = "Now and Later are the actual parts at two times."
IN_THE_LIMIT = "Now is the actual part, and Later all that is ever discovered."
LEFT_TO_FIND = "2 * P(Later and not Now)"

STATEMENTS = [
    states(
        "eq4",
        "Equation (4)",
        "If only finitely many outcomes are ever discovered, they are all actual from"
        " some time on.",
        Claim("S <= Now", "S == 0"),
        Claim("(S or W) <= Later", "S <= Now", "W <= Later", GROWS),
        Claim("(S or W) <= Later", "W <= Now", "S <= Later", GROWS),
        Claim("Later == S", "S <= Now", GROWS, "Later <= S"),
        argument="By induction on its size, each finite set S of discovered outcomes is actual"
        " at some time: S and one more outcome W are both actual at the later of their"
        " two times. In the last claim S is all that is ever discovered.",
        support=[
            Sampled("the actual part is constant after the last new outcome", finite_discovery)
        ],
    ),
    states(
        "eq9",
        "Equation (9)",
        "At every time, the absolute masses of the outcomes sum to 1.",
        SIGNS,
        UNIT_VARIATION,
        EMPTY,
        ADDITIVE,
        argument=ABSOLUTE_MASSES,
    ),
    states(
        "eq11",
        "Equation (11)",
        "The law of total probability still holds after an observation.",
        *TOTAL_PROBABILITY,
        argument=f"The new state is again an extended probability. {BY_INDUCTION}",
        support=ENGINE,
    ),
    states(
        "eq12",
        "Equation (12)",
        "After an observation, an event's value is the sum of its outcomes' new masses.",
        Prior(f"{value('A', 'Now or W')} == 0", "A == 0"),
        Prior(
            f"{value('A or B', 'Now or W')} == {value('A', 'Now or W')} + {value('B', 'Now or W')}",
            "(A and B) == 0",
        ),
        argument=f"W is observed when Now is actual. {BY_INDUCTION}",
        support=ENGINE,
    ),
    states(
        "flip-event",
        "Section 3.2",
        "An event that goes from wholly latent to wholly actual takes its absolute value.",
        Prior(f"{value('A', 'Later')} == -{value('A', 'Now')} >= 0", "A <= (Later and not Now)"),
        argument=TWO_TIMES,
        support=ENGINE,
    ),
    states(
        "detv-metric",
        "Section 3.2",
        "The largest difference on any event is a metric on extended probabilities.",
        Claim("max(abs(f - g)) == max(abs(g - f)) >= 0"),
        Claim("max(abs(f - g)) == 0 iff f == g"),
        Claim("max(abs(f - h)) <= max(abs(f - g)) + max(abs(g - h))"),
        argument="Here the outcomes are the events, and f, g and h their values under three"
        " extended probabilities.",
    ),
    states(
        "prop15",
        "Proposition 15",
        "The updated extended probabilities converge to their limit in that metric.",
        Instance("for a geometric prior, each of 60 discoveries halves the distance", halving),
        argument="No limit is computed. In the claims below P is the prior, Now the actual part,"
        " and Later all that is ever discovered. By them the distance is twice the mass"
        " still to be discovered, which tends to 0 by countable additivity.",
        support=[
            Prior(f"0 <= {gap('A')} <= {LEFT_TO_FIND}", GROWS),
            Prior(f"{gap('A')} == {LEFT_TO_FIND}", GROWS, "A == Later"),
            *ENGINE,
        ],
    ),
    states(
        "prop16",
        "Proposition 16",
        "If everything is discovered, the limit gives the space the value 1.",
        Signed("P(1) == 1", "Actual == 1"),
        argument="The limit is the extended probability whose actual part is all that is ever"
        " discovered.",
    ),
    states(
        "hausdorff",
        "After equation (14)",
        "The updated sets converge to the set of limits in Hausdorff distance.",
        Instance("the distance tends to 0", geometric_distances),
        repairs=[
            Repair(
                "The distance from a member to its own limit is at most twice the upper"
                " probability of what is still to be discovered.",
                Claim(f"0 <= {gap('A')} <= 2 * upper(Later and not Now)", GROWS),
                argument=f"The model is the set of priors. {THROUGH_THE_PRIOR} {IN_THE_LIMIT}",
            )
        ],
        reading="Each member converges. So does the set if that upper probability tends to 0: if"
        " the space or the set is finite, or if discovery stops, as it does in Example 18.",
    ),
    states(
        "actual-mass-below-one",
        "Section 3.2",
        "If only a proper part of the space is discovered, its mass is below 1.",
        Instance("the actual mass is below 1", whole_mass_actual),
        Signed("P(Actual) < 1", "not (Actual == 1)"),
        repairs=[
            Repair(
                "It is below 1 if the latent part has some mass.",
                Signed("P(Actual) < 1", "P(not Actual) != 0"),
            )
        ],
        reading="The authors are right for priors that give every outcome positive mass.",
    ),
    states(
        "induced",
        "Section 3.2",
        "Division by the actual mass, which must be positive, gives a probability on the actual"
        " part that keeps the ratios of the values.",
        Signed("P(Actual | Actual) == 1 and P(A | Actual) >= 0", "P(Actual) > 0"),
        Signed(
            "P(A or B | Actual) == P(A | Actual) + P(B | Actual)", "(A and B) == 0", "P(Actual) > 0"
        ),
        Signed(
            "P(A | Actual) * P(B and Actual) == P(B | Actual) * P(A and Actual)", "P(Actual) > 0"
        ),
        by_clause=True,
    ),
    states(
        "rem17",
        "Remark 17",
        "Full discovery gives back the prior. Otherwise the induced probability is proportional to"
        " the extended one on the actual part.",
        Prior(f"{value('A', 'Later')} == P(A)", "Later == 1"),
        Signed("P(A | Actual) * P(Actual) == P(A and Actual)", "P(Actual) > 0"),
    ),
    states(
        "with-replacement",
        "Section 3.2",
        "Observing an outcome again does not change its sign again.",
        Prior(f"{value('A', 'Now or W')} == {value('A', 'Now')}", "W <= Now"),
        argument="W is observed when Now is actual.",
        support=ENGINE,
    ),
    states(
        "ex18",
        "Example 18",
        "The geometric priors with p from 0 to 1 describe the number of bird species. Discovery of"
        " 1 to m gives ordinary probabilities for a robust Bayesian analysis.",
        Instance("every p gives a probability", zero_chance),
        repairs=[
            Repair(
                "It works for p above 0. With m = 3 and a likelihood proportional to the number,"
                " the posteriors run from 1/6 to 1, from 0 to (sqrt(3) − 1)/2, and from 0 to 1/2.",
                Identities(
                    "the masses up to t sum to 1 − (1 − p)^t, by induction", geometric_tails
                ),
                Example("the posteriors have those ranges", birds),
            )
        ],
        reading="The end p = 0 is a slip that affects nothing else. The likelihood is ours.",
    ),
    states(
        "eq31",
        "Equation (31)",
        "The gap to the limit on an event is the sum of the gaps on the part that is ever"
        " discovered and on the rest.",
        Prior(f"{gap('A')} == {gap('A and Later')} + {gap('A and not Later')}", GROWS),
        argument=IN_THE_LIMIT,
    ),
    states(
        "eq32",
        "Equation (32)",
        "The part that is never discovered adds nothing to the gap.",
        Prior(f"{gap('A')} == {gap('A and Later')}", GROWS),
        argument=IN_THE_LIMIT,
    ),
    states(
        "eq33",
        "Equation (33)",
        "The gap is twice the prior mass of the event's part that is still to be discovered.",
        Prior(f"{gap('A')} == 2 * P(A and Later and not Now)", GROWS),
        argument=IN_THE_LIMIT,
    ),
]
