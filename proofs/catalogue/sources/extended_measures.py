"""Caprio and Mukherjee on one extended probability: sections 2.2, 2.3 and 3.1.

In a claim about extended models P is the signed value, and `Actual` is the actual part.
"""

from __future__ import annotations

from functools import partial

from exact import Space
from exact.extended import (
    CountableEvent,
    CountableExtendedProbability,
    CountablePrior,
    ExtendedProbability,
    SignedMasses,
)
from proofs.catalogue.checks import Claim, Example, Fails, Instance, Outside, Sampled
from proofs.catalogue.statements import EXTENDED, Repair
from proofs.catalogue.trials import Trial

states = EXTENDED.states
Signed = partial(Claim, models="extended")

TWO, THREE = Space(["a", "b"]), Space(["a", "b", "c"])
A, B = TWO.singletons()
BOTH = TWO.everything()
HALVING = CountablePrior.geometric("1/2")

DISJOINT = "(A and B) == 0"
INDIVISIBLE = "(W <= A or (W and A) == 0)"
"""All that matters about a singleton W: it lies inside A or outside it."""

ADDITIVE = Signed("P(A or B) == P(A) + P(B)", DISJOINT)
EMPTY = Signed("P(A) == 0", "A == 0")
SIGNS = Signed("P(A and Actual) >= 0 >= P(A and not Actual)")
UNIT_VARIATION = Signed("P(Actual) - P(not Actual) == 1")
RANGE = Signed("-1 <= P(A) <= 1")
MONOTONE = (
    Signed("P(A) <= P(B)", "A <= B", "P(A) >= 0", "P(B) >= 0", "P(B and not A) >= 0"),
    Signed("P(A) >= P(B)", "A <= B", "P(A) <= 0", "P(B) <= 0", "P(B and not A) <= 0"),
)
TOTAL_PROBABILITY = (
    EMPTY,
    Signed("P(A | W) * P(W) == P(A and W)", "P(W) != 0"),
    Signed("P(A and W) == 0", "P(W) == 0", INDIVISIBLE),
    Signed("P(A and (S or W)) == P(A and S) + P(A and W)", "(S and W) == 0"),
)
BY_INDUCTION = "These claims are the base and the step of an induction on the number of outcomes."
ABSOLUTE_MASSES = f"The absolute mass of an outcome is its mass times its sign. {BY_INDUCTION}"


def signed(trial: Trial, *masses: object) -> ExtendedProbability:
    model = ExtendedProbability.from_masses(TWO, masses)
    trial.note("P*", model.masses)
    return model


def drawn(trial: Trial) -> ExtendedProbability:
    space = trial.space()
    return ExtendedProbability(space, trial.masses(space, "prior"), trial.event(space, "actual"))


def coarsest_partition(trial: Trial) -> bool:
    return abs(trial.lower("P*({a, b})", signed(trial, "1/2", "-1/2"), BOTH)) == 1


def conditional_in_range(trial: Trial) -> bool:
    return -1 <= trial.lower("P*(a | {a, b})", signed(trial, "2/3", "-1/3"), A, BOTH) <= 1


def signed_distribution(trial: Trial) -> object:
    masses = trial.note("masses of total 1", SignedMasses.of(TWO.gamble([2, -1])))
    return trial.note("verdict", masses.is_extended_probability())


def rescaling(trial: Trial) -> bool:
    masses = SignedMasses.of(trial.gamble(trial.space(), "masses"))
    trial.assume(not masses.is_zero())
    scaled = masses.rescaled()
    return sum(map(abs, scaled)) == 1 and scaled * masses.total_variation() == masses


def midpoint(trial: Trial) -> object:
    first, second = signed(trial, "1/2", "-1/2"), signed(trial, "-1/2", "1/2")
    mean = trial.note("their mean", SignedMasses.of((first.masses + second.masses) / 2))
    return trial.note("verdict", mean.is_extended_probability())


def mixed_cover(trial: Trial) -> bool:
    model = signed(trial, "1/2", "-1/2")
    values = [
        trial.lower(f"P*({name})", model, x) for name, x in (("a", A), ("b", B), ("∅", A & B))
    ]
    cover = model(A) + model(B)
    return values[1] < cover < values[0] and cover == values[2]


def tails(trial: Trial) -> bool:
    model = CountableExtendedProbability(HALVING, actual=~CountableEvent.of(1))
    return all(model(~CountableEvent.of(range(1, t + 1))) * 2**t == 1 for t in range(1, 61))


RESCALING = Sampled("signed masses are a multiple of an extended probability", rescaling)

STATEMENTS = [
    states(
        "axiom-iii",
        "Section 2.2, axiom (iii*)",
        "Over any partition, the absolute values of an extended probability sum to 1.",
        Instance("the partition {Ω} gives 1, for a model made by (7) and (8)", coarsest_partition),
        Signed("P(1) == 1 or P(1) == -1"),
        repairs=[
            Repair(
                "They sum to 1 over the finest partition: the total variation is 1.",
                SIGNS,
                UNIT_VARIATION,
                EMPTY,
                ADDITIVE,
                argument=ABSOLUTE_MASSES,
            )
        ],
        reading="From section 3 on the paper uses only the finest partition, as we do. Asked of"
        " every partition, the axiom would leave just the probabilities and their negatives.",
    ),
    states(
        "generalises",
        "Section 2.2",
        "Every probability is an extended probability, and every extended probability is a finite"
        " signed measure.",
        Claim("0 <= P(A) <= 1 and P(A) + P(not A) == 1", models="precise"),
        Claim("P(A or B) == P(A) + P(B)", DISJOINT, models="precise"),
        RANGE,
        ADDITIVE,
        argument="The first two claims are about a probability, and the last two about an"
        " extended one. Additivity over any partition follows by induction on the number"
        " of its parts, and a probability's values are their own absolute values.",
    ),
    states(
        "eq1",
        "Equation (1)",
        "The complement has the value of the space less that of the event. So the empty event has"
        " the value 0, and the values of a partition sum to that of the space.",
        Signed("P(not A) == P(1) - P(A)"),
        EMPTY,
        ADDITIVE,
        argument="The last two claims are the base and the step of an induction on the number of"
        " parts.",
    ),
    states(
        "prop2",
        "Proposition 2",
        "Equal events have equal values.",
        Signed("P(A) == P(B)", "A == B"),
    ),
    states(
        "prop3",
        "Proposition 3",
        "If A lies in B and none of A, B and B − A is negative, then A has at most the value of"
        " B. If none of the three is positive, it has at least that.",
        *MONOTONE,
        by_clause=True,
        support=[Signed("P(A) <= P(B) iff P(B and not A) >= 0", "A <= B")],
    ),
    states(
        "cor4",
        "Corollary 4",
        "Along events that shrink to nothing and have no negative value, the values tend to 0.",
        Instance("for a geometric prior, the outcomes above t halve in value up to t = 60", tails),
        support=[
            Signed(
                "P(not Actual and A) - P(Actual and A) <= P(A)"
                " <= P(Actual and A) - P(not Actual and A)"
            )
        ],
        argument="No limit is computed. The bound below is the event's ordinary probability, which"
        " tends to 0 by countable additivity. The sign condition is not needed.",
    ),
    states(
        "prop5",
        "Proposition 5",
        "Inclusion and exclusion hold for two events.",
        Signed("P(A or B) == P(A) + P(B) - P(A and B)"),
    ),
    states(
        "prop5-three",
        "After Proposition 5",
        "Inclusion and exclusion hold within a third event.",
        Signed("P((A or B) and C) == P(A and C) + P(B and C) - P(A and B and C)"),
    ),
    states(
        "eq2-range",
        "Equation (2)",
        "The conditional value P*(A ∩ B)/P*(B) lies between −1 and 1.",
        Instance("the ratio is in that range", conditional_in_range),
        Signed("P(A and B) <= P(B)", "P(B) > 0"),
        repairs=[
            Repair(
                "It lies between 0 and 1 if B is wholly actual or wholly latent.",
                Signed("0 <= P(A | B) <= 1", "B <= Actual or B <= (not Actual)"),
            )
        ],
        reading="The paper's results condition only on single outcomes, which have one sign.",
    ),
    states(
        "burgin",
        "Section 2.3",
        "Further conditions turn extended probabilities into those of Burgin's two frameworks.",
        Outside("it is an informal comparison with another theory, whose axioms are not given"),
    ),
    states(
        "signed-distribution",
        "Section 2.3",
        "A signed distribution is an extended probability.",
        Instance("signed masses of total 1 are an extended probability", signed_distribution),
        repairs=[Repair("It is one after division by its total variation.", RESCALING)],
        reading="The two notions agree up to a positive factor.",
    ),
    states(
        "literature",
        "Section 2.3 and Appendix C",
        "Extended probabilities relate to other accounts of negative probability and of betting.",
        Outside("these are interpretations, and results that the paper cites"),
    ),
    states(
        "prop11",
        "Proposition 11, equation (5)",
        "The law of total probability holds over the outcomes whose mass is not 0.",
        *TOTAL_PROBABILITY,
        argument=f"W is one outcome. {BY_INDUCTION}",
    ),
    states(
        "critical-zero",
        "Section 3",
        "An event whose actual and latent parts cancel has the value 0.",
        Signed("P(A) == 0", "P(A and not Actual) == -P(A and Actual)"),
        support=[Signed("P(A and not Actual) == -P(A and Actual)", "P(A) == 0")],
    ),
    states(
        "prop12",
        "Proposition 12",
        "Unions, intersections and differences can be taken apart in the actual and latent parts.",
        *[
            Signed(
                f"(A {joins} B) == (((A and Actual) {joins} (B and Actual))"
                f" or ((A and not Actual) {joins} (B and not Actual)))"
            )
            for joins in ("or", "and", "and not")
        ],
        by_clause=True,
    ),
    states(
        "prop13",
        "Proposition 13",
        "The subsets of the actual part form an algebra: they are closed under"
        " intersection and symmetric difference, and have that part as their unit. So do"
        " those of the latent part.",
        *[
            Signed(
                f"(A and B) <= {part} and ((A and not B) or (B and not A)) <= {part}"
                f" and (A and {part}) == A",
                f"A <= {part}",
                f"B <= {part}",
            )
            for part in ("Actual", "(not Actual)")
        ],
        by_clause=True,
    ),
    states(
        "finite-sum",
        "Section 3.1",
        "The value of a finite event is the sum of its outcomes' masses.",
        EMPTY,
        ADDITIVE,
        argument=BY_INDUCTION,
    ),
    states(
        "monotone-parts",
        "Section 3.1",
        "Values grow with the event inside the actual part, and fall inside the latent part.",
        Signed("P(A) <= P(B)", "A <= B <= Actual"),
        Signed("P(A) >= P(B)", "A <= B <= (not Actual)"),
        by_clause=True,
    ),
    states(
        "prop14",
        "Proposition 14",
        "The values of an actual cover sum to at least that of the event, and those of a latent"
        " cover to at most that. A mixed cover gives no bound.",
        Signed("P(A) <= P(B) + P(C)", "A <= (B or C)", "(B or C) <= Actual"),
        Signed("P(A) >= P(B) + P(C)", "A <= (B or C)", "(B or C) <= (not Actual)"),
        argument="These claims are the step of an induction on the size of a finite cover. The"
        " example below settles mixed ones.",
        support=[
            Example("the cover {a}, {b} is below, above and equal to an event", mixed_cover),
            Fails(Signed("P(A) <= P(B) + P(C)", "A <= (B or C)")),
        ],
    ),
    states(
        "eq6",
        "Equation (6)",
        "The value of a complement is the sum of those of its actual and latent parts.",
        Signed(
            "P(not A) == P(Actual and not (Actual and A))"
            " + P(not Actual and not (not Actual and A))"
        ),
    ),
    states(
        "total-sign",
        "Section 3.2",
        "The space has a positive, zero or negative value as the actual mass is above, at or below"
        " the latent mass.",
        *[
            Signed(f"P(1) {sign} 0", f"P(Actual) {sign} abs(P(not Actual))")
            for sign in (">", "==", "<")
        ],
        by_clause=True,
    ),
    states(
        "linear-space",
        "Section 3.2",
        "The extended probabilities on a space form a linear space.",
        Instance("the mean of two extended probabilities is one", midpoint),
        repairs=[Repair("They are the unit sphere of the space of signed measures.", RESCALING)],
        reading="The linear space is their span, the finite signed measures.",
    ),
    states(
        "banach",
        "Section 3.2",
        "The extended probabilities will be shown to form a Banach lattice and a dual space.",
        Outside(
            "it is announced for later work, on infinite spaces, and can only be about their span"
        ),
    ),
    states(
        "eq29",
        "Equation (29)",
        "A union's value is the sum of those of its three disjoint pieces.",
        Signed("P(A or B) == P(A and not B) + P(A and B) + P(B and not A)"),
    ),
    states(
        "eq30",
        "Equation (30)",
        "The chain of equalities that proves (5) holds.",
        *TOTAL_PROBABILITY,
        Signed("P(A) == P(A and Actual) + P(A and not Actual)"),
        argument=f"W is one outcome. {BY_INDUCTION}",
    ),
]
